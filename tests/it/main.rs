//! The integration tests, as one program because linking is slow.

mod cart_folders;
mod cart_forms;
mod commands;
mod fonts;
mod hostile_carts;
mod pictures;
mod saved_data;
mod shell;
mod sitting;
mod workspace;
