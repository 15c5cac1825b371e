//! The state that widgets share, and the passes that an editor's screen is run in.

use std::ops::Range;
use std::rc::Rc;

use super::clipboard::Clipboard;
use super::command::{Command, key_cap, misspelt};
use super::fields::Focus;
use super::keyboard::Keyboard;
use super::pointer::Pointer;
use super::popup::Popups;
use super::theme::{ACCENT, BAD, GOOD, SCREEN, SOFT};
use crate::cart::Colours;
use crate::console::Input;
use crate::gfx::{Canvas, Rect};
use crate::limits::{FRAMES_PER_SECOND, Limit};

const NOTICE_FRAMES: u64 = 4 * FRAMES_PER_SECOND as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// The only one in a frame that sees presses, typing and the wheel.
    Input,
    /// Hands over what a field or a pop-up ended with.
    Quiet,
    Paint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cursor {
    #[default]
    Arrow,
    /// Over something to click.
    Hand,
    Text,
    Cross,
    Move,
    ResizeAcross,
    ResizeDown,
    /// Any icon, with the pixel of it that points.
    Icon(&'static str, i32, i32),
    Hidden,
}

/// A [`Command`] that has been shown, kept for the hint line and for F1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hint {
    pub icon: String,
    pub name: String,
    pub key: String,
    pub help: String,
}

impl From<Command<'_>> for Hint {
    fn from(Command { icon, name, key, help }: Command) -> Hint {
        Hint { icon: icon.to_owned(), name: name.to_owned(), key: key_cap(key), help: super::plain_help(help) }
    }
}

/// What a pass has for the frame around the editor.
#[derive(Default)]
pub struct Shown {
    pub hint: Option<Hint>,
    /// What the mouse rests on is not explained.
    pub is_mouse_idle: bool,
    pub status: Option<(String, u8)>,
    /// The bytes of the status that stand out.
    pub stress: Range<usize>,
    /// What F1 explains when the mouse is over nothing with help.
    pub topic: Option<Hint>,
    pub meters: Vec<(Limit, usize)>,
    pub cursor: Cursor,
    /// Every command with a key, gathered only when F1 has been pressed.
    pub shortcuts: Option<Vec<Hint>>,
}

pub struct Ui {
    pub(in crate::editor) canvas: Canvas,
    pub(in crate::editor) shown: Shown,
    /// In place of the cart's own.
    pub(in crate::editor) colours: Option<Colours>,
    pub(super) pass: Pass,
    pub(super) pointer: Pointer,
    pub(super) keyboard: Keyboard,
    pub(super) clipboard: Rc<dyn Clipboard>,
    pub(super) focus: Focus,
    pub(super) popups: Popups,
    /// Widgets neither draw nor feel the mouse outside this.
    pub(super) clip: Rect,
    pub(super) is_enabled: bool,
    /// The message, its colour, and the frame it was given in.
    notice: Option<(String, u8, u64)>,
    frame: u64,
    wake_at: u64,
}

impl Ui {
    pub(in crate::editor) fn new(clipboard: Rc<dyn Clipboard>) -> Ui {
        let (shown, pointer, keyboard, focus, popups) = Default::default();
        Ui {
            canvas: Canvas::screen(),
            shown,
            colours: None,
            pass: Pass::Quiet,
            pointer,
            keyboard,
            clipboard,
            focus,
            popups,
            clip: SCREEN,
            is_enabled: true,
            notice: None,
            frame: 0,
            wake_at: 0,
        }
    }

    /// Takes a frame's input, and says whether there is anything to do.
    pub(in crate::editor) fn advance(&mut self, input: &Input) -> bool {
        self.frame += 1;
        let pointed = self.pointer.advance(input.mouse, self.frame, self.popups.top);
        let keyed = self.keyboard.advance(input);
        let is_acting = self.pointer.is_new() || self.keyboard.is_new();
        let expired = self.notice.take_if(|(.., since)| is_acting || self.frame > *since + NOTICE_FRAMES);
        let is_woken = self.frame >= self.wake_at;
        if is_woken {
            self.wake_at = u64::MAX;
        }
        pointed || keyed || is_woken || expired.is_some()
    }

    /// Keeps whatever is down from counting as a press, as when the editors come back from a game.
    pub(in crate::editor) fn ignore_held(&mut self, input: &Input) {
        self.keyboard.ignore_held(input);
        self.pointer.ignore_held(input.mouse);
        self.wake_in(0);
    }

    pub(in crate::editor) fn begin_pass(&mut self, pass: Pass) {
        let wants_help = pass == Pass::Input && self.keyboard.is_next("f1");
        self.shown = Shown { shortcuts: wants_help.then(Vec::new), ..Shown::default() };
        (self.pass, self.colours) = (pass, None);
        self.canvas.reset_clip();
    }

    pub(in crate::editor) fn end_pass(&mut self) {
        self.focus.end_pass();
        self.popups.end_pass();
    }

    /// Draws, if this is the pass for that. Nothing else should happen in `draw`.
    pub fn paint(&mut self, draw: impl FnOnce(&mut Canvas)) {
        if self.pass == Pass::Paint {
            self.canvas.set_clip(self.clip);
            draw(&mut self.canvas);
            self.canvas.camera = (0, 0);
        }
    }

    pub fn fill(&mut self, area: Rect, colour: u8) {
        self.paint(|canvas| canvas.fill_rect(area, colour));
    }

    /// True once a frame, for whatever moves on by itself.
    pub fn is_new_frame(&self) -> bool {
        self.pass == Pass::Input
    }

    /// Sixtieths of a second since the editors opened, idle ones included.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Asks to be run again although nothing has happened. An animation asks each time it is shown.
    pub fn wake_in(&mut self, frames: u64) {
        self.wake_at = self.wake_at.min(self.frame + frames);
    }

    /// Confines drawing and the mouse to an area.
    pub fn clipped<T>(&mut self, area: Rect, show: impl FnOnce(&mut Ui) -> T) -> T {
        let outer = self.clip;
        self.clip = outer.intersection(area);
        let result = show(self);
        self.clip = outer;
        result
    }

    /// Shows widgets greyed out and deaf, unless `is_enabled`.
    pub fn enabled<T>(&mut self, is_enabled: bool, show: impl FnOnce(&mut Ui) -> T) -> T {
        let outer = self.is_enabled;
        self.is_enabled &= is_enabled;
        let result = show(self);
        self.is_enabled = outer;
        result
    }

    /// Whether what is being shown can be used: it is enabled, and no pop-up is over it.
    pub fn is_active(&self) -> bool {
        self.is_enabled && self.popups.is_on_top()
    }

    /// Says what an area is, for the hint line and F1, and gives whether the mouse is over it.
    pub fn hint<'a>(&mut self, area: Rect, command: impl Into<Command<'a>>) -> bool {
        let command = command.into();
        if self.is_under_mouse(area) && !command.name.is_empty() && !self.shown.is_mouse_idle {
            self.shown.hint = Some(command.into());
        }
        self.hover(area)
    }

    /// Keeps the hint line and F1 for the status and the topic in this pass, wherever the mouse has been left.
    pub fn ignore_resting_mouse(&mut self) {
        (self.shown.hint, self.shown.is_mouse_idle) = (None, true);
    }

    /// Whether a command's key was pressed. It also lists the command under F1.
    pub fn command<'a>(&mut self, command: impl Into<Command<'a>>) -> bool {
        let command = command.into();
        if let Some(shortcuts) = &mut self.shown.shortcuts
            && self.popups.is_on_top()
            && !command.key.is_empty()
        {
            debug_assert_eq!(misspelt(command.key), None);
            shortcuts.push(command.into());
        }
        self.key(command.key)
    }

    /// What the hint line says while the mouse is over nothing with a hint.
    pub fn status(&mut self, text: impl Into<String>, colour: u8) {
        (self.shown.status, self.shown.stress) = (Some((text.into(), colour)), 0..0);
    }

    /// A status in which some bytes stand out.
    pub fn status_stressing(&mut self, text: &str, stress: Range<usize>) {
        (self.shown.status, self.shown.stress) = (Some((text.to_owned(), SOFT)), stress);
    }

    /// What F1 explains when the mouse is over nothing with help.
    pub fn topic(&mut self, topic: Command) {
        self.shown.topic = Some(topic.into());
    }

    /// Shows how much of a limit is used, at the right of the hint line. There is room for two.
    pub fn meter(&mut self, limit: Limit, used: usize) {
        self.shown.meters.push((limit, used));
    }

    /// Has entries 128-255 look like these for as long as it is asked, whatever the cart has in them.
    pub fn show_colours(&mut self, colours: Colours) {
        self.colours = Some(colours);
    }

    /// Sets the mouse cursor while it is over an area, or drags from it.
    pub fn cursor(&mut self, area: Rect, cursor: Cursor) {
        if self.hover(area) || self.held(area).is_some() {
            self.shown.cursor = cursor;
        }
    }

    /// Says what has happened, in the hint line, until the next press.
    pub fn notify(&mut self, message: impl Into<String>) {
        self.notice = Some((message.into(), GOOD, self.frame));
        self.wake_in(0);
    }

    /// Says what has gone wrong or cannot be done.
    pub fn warn(&mut self, message: impl Into<String>) {
        self.notice = Some((message.into(), BAD, self.frame));
        self.wake_in(0);
    }

    /// Passes on news from outside the editors, unless the hint line has some of its own. Says whether it did.
    pub fn relay(&mut self, message: &str) -> bool {
        let is_free = self.notice.is_none();
        if is_free {
            self.notice = Some((message.to_owned(), ACCENT, self.frame));
            self.wake_in(0);
        }
        is_free
    }

    pub fn notice(&self) -> Option<(&str, u8)> {
        self.notice.as_ref().map(|(message, colour, _)| (&**message, *colour))
    }
}
