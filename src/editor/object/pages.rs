//! The pages of a kind's settings.

use std::sync::Arc;

use super::art_picker::ArtPicker;
use super::form::Form;
use super::panel::{Panel, spoken};
use super::pictures::{AUTOMATIC, Cut, MOVEMENT_ICONS};
use super::variables::Owner;
use crate::cart::property::{COMPASS, Movement, ObjectType, Property};
use crate::cart::{Animation, Cart, Kind, Mention};
use crate::editor::kit::*;
use crate::editor::{Document, Target};
use crate::limits::described;

pub const PAGES: [Command; 4] = [
    command("", "Move", "1", "How it moves. Try each change in the arena."),
    command("", "Look", "2", "Its animations, and how it is drawn."),
    command("", "Values", "3", "Numbers and flags that each object of this kind has for itself."),
    command("", "More", "4", "Its families, what it bumps into, and what happens between scenes."),
];
const MOVEMENT_NAMES: [&str; Movement::ALL.len()] = [
    "Static",
    "Mouse",
    "Eight directions",
    "Race car",
    "Platform",
    "Bouncing ball",
    "Straight on",
    "Bullet",
    "Path",
    "Patrol",
    "Grid walk",
    "Echo",
    "Link",
];
const NEXT_MOVEMENT: Command = command("", "Next movement", "m", "");
const PREVIOUS_MOVEMENT: Command = command("", "Previous movement", "shift+m", "");
const ADD_ANIMATION: Command = command(
    "plus",
    "Add an animation",
    "i",
    "The movement chooses among idle, walk, jump, fall and climb. Events play any others.",
);
const TIMELINE: Command =
    command("clock", "Open its timeline", "", "Frames, timing, directions, hot spot and action point.");
const ADD_PARAGRAPH: Command =
    command("plus", "Add a paragraph", "i", "It shows one paragraph at a time. An event can say them all.");
/// These have to do with touching, not with looks.
const TOUCH: [Property; 3] = [Property::Collision, Property::Box, Property::Obstacle];
const SEEN: [Property; 3] = [Property::Depth, Property::Visible, Property::Fixed];

/// One showing of one kind's pages.
pub struct Pages<'a> {
    pub cart: &'a Cart,
    pub index: usize,
    pub document: &'a mut Document,
    pub picker: &'a mut Option<ArtPicker>,
}

impl<'a> Pages<'a> {
    fn kind(&self) -> &'a Kind {
        &self.cart.kinds[self.index]
    }

    fn edit(&mut self, name: &str, change: impl FnOnce(&mut Kind)) {
        self.document.edit(name, |cart| change(Arc::make_mut(&mut cart.kinds[self.index])));
    }

    pub fn show(&mut self, form: &mut Form, page: usize) {
        let kind = self.kind();
        let mut panel = Panel::new(self.cart, kind, &kind.settings);
        let moving: Vec<Property> =
            panel.movement().properties().iter().copied().chain([Property::Direction]).collect();
        let looking: Vec<Property> = panel
            .sort()
            .properties()
            .iter()
            .chain(&SEEN)
            .copied()
            .filter(|property| !TOUCH.contains(property))
            .collect();
        match page {
            0 => {
                show_movements(form, &mut panel);
                panel.rows(form, moving);
            }
            1 => {
                match panel.sort() {
                    ObjectType::Active => self.show_animations(form),
                    ObjectType::Text => self.show_paragraphs(form),
                    _ => {}
                }
                // The picker sets these, so they seldom need to be typed.
                let is_cut =
                    |property: &Property| [Property::Bank, Property::Sprite, Property::Offset].contains(property);
                let (cut, others): (Vec<_>, Vec<_>) = looking.into_iter().partition(is_cut);
                panel.rows(form, others.into_iter().chain(cut));
            }
            2 => self.show_variables(form),
            _ => {
                super::families::show(form, self.document, self.index);
                let touching = TOUCH.iter().filter(|_| panel.sort() == ObjectType::Active);
                let mut rest: Vec<Property> = touching.chain(Property::COMMON).copied().collect();
                rest.extend(kind.settings.keys().filter(|given| !rest.contains(given)).collect::<Vec<_>>());
                let is_elsewhere = |property: &Property| {
                    [&moving[..], &looking, &[Property::Type, Property::Movement]]
                        .iter()
                        .any(|page| page.contains(property))
                };
                rest.retain(|property| !is_elsewhere(property));
                panel.rows(form, rest);
            }
        }
        let all = Movement::ALL.len();
        let step =
            usize::from(form.ui.command(NEXT_MOVEMENT)) + (all - 1) * usize::from(form.ui.command(PREVIOUS_MOVEMENT));
        if step > 0 {
            panel.set_movement(Movement::ALL[(panel.movement() as usize + step) % all]);
        }
        if panel.own != kind.settings {
            self.edit(&format!("change the settings of {}", kind.name), |kind| kind.settings = panel.own);
        }
    }

    fn show_variables(&mut self, form: &mut Form) {
        let (owner, variables) = (Owner(Some(self.index)), &self.kind().variables);
        owner.show_values(form, self.document);
        if variables.values.is_empty() {
            form.remark("Numbers that each one has, such as health.");
        }
        owner.show_flags(form, self.document);
        if variables.flags.is_empty() {
            form.remark("Things that are on or off, such as armed.");
        }
        form.ui.meter(described::OBJECT_VALUES, variables.values.len());
        form.ui.meter(described::OBJECT_FLAGS, variables.flags.len());
    }

    fn pick_pictures(&mut self, name: &str, direction: u8, current: Option<Cut>) {
        let (kind, animation) = (self.kind(), Some((name.to_owned(), direction)));
        *self.picker =
            Some(ArtPicker::new(&kind.name, animation, current.or(Cut::of_kind(kind)), self.document.focus.bank));
    }

    fn show_animations(&mut self, form: &mut Form) {
        let kind = self.kind();
        if let Some(button) = form.heading_with("Animations", ADD_ANIMATION) {
            let is_new = |name| !kind.animations.iter().any(|animation| animation.name == name);
            let items = AUTOMATIC.map(|(name, help)| Item::new(name).help(help).enabled(is_new(name)));
            let other = Item::new("Another name…").help("For an event to play.");
            form.ui.open("animation", Menu::new(button, items.into_iter().chain([other])));
        }
        match form.ui.chosen("animation").map(|index| AUTOMATIC.get(index)) {
            Some(Some((name, _))) => self.pick_pictures(name, 0, None),
            Some(None) => form.ui.prompt("animation name", "The animation's name", "attack"),
            None => {}
        }
        if let Some(name) = form.ui.entered("animation name").filter(|name| !name.is_empty()) {
            self.pick_pictures(&name, 0, None);
        }
        for (index, animation) in kind.animations.iter().enumerate() {
            if let Some(row) = form.row(BUTTON + 3) {
                self.show_animation(form.ui, row, index, animation);
            }
        }
        form.heading("Drawing");
        form.ui.meter(described::OBJECT_ANIMATIONS, kind.animation_names().len());
    }

    fn show_animation(&mut self, ui: &mut Ui, mut row: Rect, index: usize, animation: &Animation) {
        let (kind, name) = (self.kind(), &*animation.name);
        if ui.tool(row.cut_right(ROW), command("close", "Remove the animation", "", ""), false) {
            let is_last = kind.animations.iter().filter(|other| other.name == name).count() == 1;
            super::kinds::remove_thing(ui, self.document, "remove an animation", name, |cart| {
                Arc::make_mut(&mut cart.kinds[self.index]).animations.remove(index);
                if is_last { cart.forget(Mention::Animation { kind: &kind.name, name }) } else { 0 }
            });
        }
        if ui.tool(row.cut_right(ROW), TIMELINE, false) {
            self.document.reveal(Target::Animations(self.index));
        }
        let cuts = || animation.frames.iter().map(|frame| Cut::of_frame(kind, animation, frame));
        let way = match animation.direction {
            way if way % 4 == 0 => spoken(COMPASS[usize::from(way / 4)]),
            way => format!("direction {way}"),
        };
        let about = format!("{name}, facing {way}: click to choose its pictures");
        let paper = if ui.hover(row) { RAISED } else { WELL };
        ui.paint(|canvas| {
            let mut rest = row.inset(2, 0);
            canvas.rounded(row, paper);
            let arrow = if animation.direction == 0 {
                ""
            } else {
                ["→", "↑", "←", "↓"][usize::from((animation.direction + 4) / 8 % 4)]
            };
            canvas.label(rest.cut_left(37), &format!("{arrow}{name}"), TEXT);
            for cut in cuts().take((rest.width / (row.height + 1)) as usize) {
                let cell = Rect { width: row.height, ..rest.cut_left(row.height + 1) };
                canvas.thumbnail(cell, &self.cart.banks[cut.bank].image, cut.part);
            }
        });
        if ui.pressable(row, &about) {
            self.pick_pictures(name, animation.direction, cuts().next());
        }
    }

    fn show_paragraphs(&mut self, form: &mut Form) {
        let paragraphs = &self.kind().paragraphs;
        if form.heading_with("Paragraphs", ADD_PARAGRAPH).is_some() {
            self.edit("add a paragraph", |kind| kind.paragraphs.push("Hello".to_owned()));
        }
        for (index, paragraph) in paragraphs.iter().enumerate() {
            let Some(mut row) = form.row(ROW) else { continue };
            if form.ui.tool(row.cut_right(ROW), command("close", "Remove the paragraph", "", ""), false) {
                self.edit("remove a paragraph", |kind| _ = kind.paragraphs.remove(index));
            } else if let Some(text) =
                form.ui.text_field(row, "A paragraph. Type \\n for a new line", &paragraph.replace('\n', "\\n"))
            {
                self.edit("change a paragraph", |kind| kind.paragraphs[index] = text.replace("\\n", "\n"));
            }
        }
        form.heading("Drawing");
    }
}

fn show_movements(form: &mut Form, panel: &mut Panel) {
    const ACROSS: usize = 7;
    let current = panel.movement();
    for movements in Movement::ALL.chunks(ACROSS) {
        let Some(mut row) = form.row(BUTTON) else { continue };
        let width = (row.width + 1) / ACROSS as i32;
        for &movement in movements {
            let cell = Rect { width: width - 1, ..row.cut_left(width) };
            let name = format!("{} movement", MOVEMENT_NAMES[movement as usize]);
            form.explain(cell, movement.help());
            form.ui.paint(|canvas| canvas.rounded(cell, RAISED));
            let about = command(MOVEMENT_ICONS[movement as usize], &name, "", movement.help());
            if form.ui.tool(cell, about, movement == current) && movement != current {
                panel.set_movement(movement);
            }
        }
    }
    form.heading(MOVEMENT_NAMES[current as usize]);
}
