//! `--cfg windowed` makes the program that Windows starts with no text console.

#![cfg_attr(windowed, windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    railcart::cli::main(cfg!(windowed))
}
