//! The integration tests, as one program because linking is slow.

mod api_art;
mod api_draw;
mod api_helpers;
mod cart_folders;
mod cart_forms;
mod commands;
mod editing;
mod editor_cart_page;
mod editor_code;
mod fonts;
mod hostile_carts;
mod hostile_code;
mod input_scripts;
mod lua;
mod machine;
mod manual;
mod modules;
mod pico8;
mod pictures;
mod running;
mod saved_data;
mod shell;
mod sitting;
mod updraft;
mod workspace;
