//! The widget kit that every editor is made of.
//!
//! Widgets are immediate: an editor describes its whole screen in one function, and each widget says what was done
//! to it. That function runs once with the frame's input and nothing drawn, then again with no input, to paint. It
//! does not run at all while nothing happens. A widget is known by its area.

mod buttons;
mod clipboard;
mod command;
mod dialogs;
mod fields;
mod icons;
mod keyboard;
mod layout;
mod lists;
mod menu;
mod paint;
mod pickers;
mod pointer;
mod popup;
mod selection;
pub mod theme;
mod ui;

pub use crate::gfx::{columns, shortened, sprite_part, tail, wrapped};
pub use clipboard::{Clipboard, MemoryClipboard};
pub use command::{Command, command, plain_help};
pub use fields::LineEdit;
pub use layout::{Layout, centred, text_width};
pub use lists::List;
pub use menu::{Item, Menu, Picture};
pub use paint::Paint;
pub use pickers::COLOUR_GRID;
pub use pointer::Drag;
pub use popup::{Answer, Id, Outcome, Popup};
pub use selection::Selection;
pub use theme::*;
pub use ui::{Cursor, Ui};
pub(super) use ui::{Hint, Pass, Shown};

pub use crate::console::{Key, MouseButton};
pub use crate::gfx::{Canvas, Font, Rect};
