//! The controls that rewind a game, and what is shown meanwhile.

use super::devices::{Pad, Ui};
use super::settings::Bindings;
use super::style::{self, ACCENT, EDGE, HEIGHT, WIDTH};
use crate::console::{Key, Machine, Timeline};
use crate::gfx::{Canvas, Rect};

/// Whether a rewind control has just been pressed, and whether one is down. A cart or a player may have another use for
/// any of them, but not for Ctrl+Backspace.
pub fn controls(ui: &Ui, bindings: &Bindings, machine: &Machine) -> (bool, bool) {
    let is_taken = machine.claims(Key::Backspace) || bindings.keys.as_flattened().contains(&Key::Backspace);
    let mut shoulders = [Pad::L1, Pad::R1].into_iter().filter(|pad| !bindings.gamepad.contains(pad));
    let by_key = ui.plain(Key::Backspace) && !is_taken || ui.chord(Key::Ctrl, Key::Backspace);
    let is_pressed = by_key || shoulders.clone().any(|pad| ui.pad(pad));
    (is_pressed, ui.is_down(Key::Backspace) || shoulders.any(|pad| ui.is_pad_down(pad)))
}

/// How far back the game has gone, while it is being rewound.
pub fn draw(canvas: &mut Canvas, timeline: &Timeline) {
    let Some((moment, _)) = timeline.rewinding() else { return };
    let (back, room) = (timeline.latest() - moment, timeline.latest() - timeline.earliest());
    style::toast(canvas, &format!("◀◀ {}", style::seconds(back)));
    let left = WIDTH - (back.min(room) * WIDTH as u64 / room.max(1)) as i32;
    canvas.fill_rect(Rect::new(0, HEIGHT - 2, WIDTH, 2), EDGE);
    canvas.fill_rect(Rect::new(0, HEIGHT - 2, left, 2), ACCENT);
}
