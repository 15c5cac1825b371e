//! Slots that hold a moment of the running game, and the page that shows them.

use super::devices::{Command, Ui};
use super::style::*;
use crate::console::{Bookmark, Key, Timeline};
use crate::editor::label_of;
use crate::gfx::{Canvas, Flip, Font, Image, Rect};
use crate::limits::{FRAMES_PER_SECOND, QUICK_SAVES};

/// Each loads its slot, or with Shift saves it.
pub const KEYS: [Key; QUICK_SAVES] = [Key::F1, Key::F2, Key::F3, Key::F4];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Save(usize),
    Load(usize),
}

#[derive(Default)]
pub struct QuickSaves {
    /// Each with its picture, in the shell's colours.
    slots: [Option<(Bookmark, Image)>; QUICK_SAVES],
}

impl QuickSaves {
    /// Gives what to tell the player, or nothing if it must wait for the frame to end.
    pub fn run(&mut self, errand: Errand, timeline: &mut Timeline) -> Option<String> {
        Some(match errand {
            Errand::Save(slot) => {
                self.slots[slot] = Some((timeline.bookmark()?, label_of(timeline.frame())));
                format!("Saved in slot {}", slot + 1)
            }
            Errand::Load(slot) => match &self.slots[slot] {
                None => format!("Slot {0} is empty. Shift+F{0} saves in it", slot + 1),
                Some((bookmark, _)) if timeline.go_to(bookmark) => format!("Loaded slot {}", slot + 1),
                Some(_) => format!("Slot {} is from before the cart was changed", slot + 1),
            },
        })
    }
}

const AREA: Rect = Rect::new(4, 36, WIDTH - 8, 128);

#[derive(Default)]
pub struct QuickSavesPage {
    /// The row of Save buttons comes first, and then that of Load.
    selected: usize,
}

impl QuickSavesPage {
    /// Gives something when the page is to close.
    pub fn step(&mut self, ui: &Ui) -> Option<Option<Errand>> {
        let pointed = ui.pointed((0..2 * QUICK_SAVES).map(button));
        self.selected = pointed.unwrap_or(self.selected);
        let (slot, row) = (self.selected % QUICK_SAVES, self.selected / QUICK_SAVES * QUICK_SAVES);
        match ui.command().or((ui.clicked() && pointed.is_some()).then_some(Command::Confirm))? {
            Command::Back => return Some(None),
            Command::Confirm => return Some(Some(if row == 0 { Errand::Save(slot) } else { Errand::Load(slot) })),
            Command::Left => self.selected = row + (slot + QUICK_SAVES - 1) % QUICK_SAVES,
            Command::Right => self.selected = row + (slot + 1) % QUICK_SAVES,
            Command::Up | Command::Down => self.selected = (self.selected + QUICK_SAVES) % (2 * QUICK_SAVES),
        }
        None
    }

    pub fn draw(&self, canvas: &mut Canvas, saves: &QuickSaves) {
        panel(canvas, AREA, "Quick saves");
        for (slot, saved) in saves.slots.iter().enumerate() {
            let picture = Rect { y: AREA.y + PANEL_TITLE_HEIGHT + 2, height: 45, ..button(slot) };
            canvas.fill_rect(picture, SHADOW);
            let caption = match saved {
                Some((bookmark, image)) => {
                    canvas.blit_scaled(image, image.bounds(), picture, Flip::NONE);
                    let seconds = bookmark.frames() / FRAMES_PER_SECOND as u64;
                    format!("F{}  {}:{:02}", slot + 1, seconds / 60, seconds % 60)
                }
                None => format!("F{}  empty", slot + 1),
            };
            centred_text(canvas, Font::Narrow, &caption, Rect { y: picture.y + 47, height: LINE, ..picture }, TEXT);
            for (index, name) in [(slot, "Save"), (slot + QUICK_SAVES, "Load")] {
                choice(canvas, button(index), Font::Wide, name, index == self.selected);
            }
        }
        let foot = Rect { y: AREA.y + AREA.height - 14, height: LINE, ..AREA };
        centred_text(canvas, Font::Narrow, "Slots last until you restart or leave the cart.", foot, FAINT_TEXT);
    }
}

fn button(index: usize) -> Rect {
    let (column, row) = ((index % QUICK_SAVES) as i32, (index / QUICK_SAVES) as i32);
    Rect::new(AREA.x + 6 + column * 76, AREA.y + 83 + row * 14, 72, 14)
}
