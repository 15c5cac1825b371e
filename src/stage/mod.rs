//! Scenes at play.

pub mod blocks;
pub mod routes;
