//! The machine: it runs a cart one frame at a time, and touches no window, clock or file.

mod input;

pub use input::{Button, Controls, Held, Input, Key, Keys, Mouse, MouseButton};
