//! `railcart lua`

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use crate::host::script::ProcessSystem;
use crate::host::terminal;
use crate::lua::{Tuning, run_script};

/// Exits as the script says through `os.exit`.
pub fn lua(file: &Path, arguments: &[OsString]) -> ExitCode {
    let name = file.display().to_string();
    let arguments: Vec<&[u8]> = arguments.iter().map(|argument| argument.as_encoded_bytes()).collect();
    let outcome = std::fs::read(file).map_err(|error| format!("{name}: {error}")).and_then(|source| {
        let mut system = ProcessSystem::for_script(file);
        run_script(&mut system, &source, &name, &arguments, Tuning::default()).map_err(|failure| failure.to_string())
    });
    outcome.map(|code| ExitCode::from(code as u8)).unwrap_or_else(|message| {
        terminal::err(message);
        ExitCode::FAILURE
    })
}
