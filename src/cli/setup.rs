//! `completions` and `desktop`: fitting the program into the user's shell and desktop.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use clap::CommandFactory;
use clap_complete::Shell;

use super::{CommandLine, Failed};
use crate::cart::CartError;
use crate::host::files::{self, Existing, failed};
use crate::host::terminal;

pub fn completions(shell: Shell) -> Result<(), Failed> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "railcart", &mut script);
    std::io::stdout().write_all(&script).ok();
    Ok(())
}

/// Adds the menu entry, its icon and the `.cart` type for this user, or removes them.
pub fn desktop(is_removing: bool) -> Result<(), Failed> {
    let folders = directories::BaseDirs::new().filter(|_| cfg!(all(unix, not(target_os = "macos"))));
    let data = folders.ok_or_else(|| CartError::new("this is for Linux and BSD desktops, and needs a home folder"))?;
    let data = data.data_dir();
    let program = std::env::current_exe().map_err(failed(Path::new("railcart")))?;
    let entry = include_str!("../../bios/desktop/railcart.desktop");
    let entry = entry.replace("Exec=railcart", &format!("Exec={}", exec_word(&program)?));
    for (name, bytes) in [
        ("applications/railcart.desktop", entry.as_bytes()),
        ("mime/packages/railcart.xml", include_bytes!("../../bios/desktop/railcart.xml")),
        ("icons/hicolor/256x256/apps/railcart.png", include_bytes!("../../bios/desktop/railcart.png")),
    ] {
        let path = data.join(name);
        match is_removing.then(|| std::fs::remove_file(&path)) {
            None => files::write(&path, bytes, Existing::Replace)?,
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => continue,
            Some(removed) => removed.map_err(failed(&path))?,
        }
        terminal::out(format_args!("{} {}", if is_removing { "removed" } else { "wrote" }, path.display()));
    }
    for (tool, folder) in [("update-mime-database", "mime"), ("update-desktop-database", "applications")] {
        let status = || Command::new(tool).arg(data.join(folder)).stderr(Stdio::null()).status();
        if data.join(folder).exists() && !status().is_ok_and(|status| status.success()) {
            terminal::warn(&[format!("{tool} could not be run, so the desktop may not know of .cart files yet")]);
        }
    }
    Ok(())
}

/// A path as one word of an `Exec` line, which is quoted as for a shell and then escaped again as a value.
fn exec_word(path: &Path) -> Result<String, CartError> {
    let text = path.to_str().filter(|text| !text.contains(|c: char| c.is_control() || c == '=' || c == '%'));
    let refusal =
        "a desktop entry cannot name this path. Move the program to one without =, % or unprintable characters";
    let text = text.ok_or_else(|| CartError::new(refusal).within(path.display()))?;
    let quoted = ['\\', '"', '`', '$'].iter().fold(text.to_owned(), |text, c| text.replace(*c, &format!("\\{c}")));
    Ok(format!("\"{}\"", quoted.replace('\\', "\\\\")))
}
