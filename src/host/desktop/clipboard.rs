//! The system's clipboard.

use crate::editor::kit::{Clipboard, MemoryClipboard};
use crate::host::terminal;

struct SystemClipboard(arboard::Clipboard);

/// Where there is none to be had, copying still works inside the console.
pub fn clipboard() -> Box<dyn Clipboard> {
    match arboard::Clipboard::new() {
        Ok(clipboard) => Box::new(SystemClipboard(clipboard)),
        Err(error) => {
            terminal::err(format_args!("warning: other programs will not see what is copied: {error}"));
            Box::<MemoryClipboard>::default()
        }
    }
}

impl Clipboard for SystemClipboard {
    fn get(&mut self) -> String {
        self.0.get_text().unwrap_or_default()
    }

    fn set(&mut self, text: String) {
        if let Err(error) = self.0.set_text(text) {
            terminal::err(format_args!("warning: nothing was copied: {error}"));
        }
    }
}
