//! The VM on its own, without the console.

mod budgets;
mod command;
pub mod dice;
mod fuzz;
mod generated;
mod generator;
mod language;
mod reference;
mod transcript;
