//! Carts in the shapes that they reach other people in. Nothing here touches a file.

pub mod chain;
pub mod collection;
mod label;
pub mod picture;
pub mod program;
pub mod web;
