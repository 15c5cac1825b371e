//! The system's clipboard.

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

use crate::editor::kit::{Clipboard, MemoryClipboard};
use crate::host::terminal;

type Connection = Option<RefCell<arboard::Clipboard>>;

/// It connects when it is first used. Where there is none to be had, copying still works inside the console.
struct SystemClipboard(LazyCell<Connection>, MemoryClipboard);

pub fn clipboard() -> Rc<dyn Clipboard> {
    Rc::new(SystemClipboard(LazyCell::new(connect), MemoryClipboard::default()))
}

fn connect() -> Connection {
    let warn = |error| terminal::err(format_args!("warning: other programs will not see what is copied: {error}"));
    arboard::Clipboard::new().map(RefCell::new).map_err(warn).ok()
}

impl Clipboard for SystemClipboard {
    fn get(&self) -> String {
        self.0.as_ref().map_or_else(|| self.1.get(), |system| system.borrow_mut().get_text().unwrap_or_default())
    }

    fn set(&self, text: String) {
        match self.0.as_ref().map(|system| system.borrow_mut().set_text(&text)) {
            Some(Err(error)) => terminal::err(format_args!("warning: nothing was copied: {error}")),
            Some(Ok(())) => {}
            None => self.1.set(text),
        }
    }
}
