//! The VM on its own, without the console.

mod budgets;
mod command;
mod dice;
mod fuzz;
mod generated;
mod generator;
mod language;
mod reference;
mod transcript;
