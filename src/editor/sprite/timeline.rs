//! The page of animations: choosing a kind and an animation, and its frames in a row.

use std::sync::Arc;

use super::frames::{self, Frame, GAITS, Place};
use super::timing::{Spot, direction_name};
use super::{Panels, STRIP_HEIGHT, Scroll, SpriteEditor, empty_canvas};
use crate::cart::text::quoted;
use crate::cart::{AnimationFrame, Cart, Kind, Mention, refuse};
use crate::editor::easel::{OnionSkin, pixels};
use crate::editor::kit::*;
use crate::editor::object::kinds::counted;
use crate::editor::{Document, Target};
use crate::limits::{DIRECTIONS, described};

const CELL: i32 = STRIP_HEIGHT;

const KIND: Command = command("", "The object to animate", "shift+k", "");
const ANIMATION: Command =
    command("", "Choose or add an animation", "shift+a", "Movements play idle, walk, jump, fall and climb by name.");
const NEW_KIND: Command = command("plus", "New object", "n", "It starts as the sprite chosen on the Sprites page.");
const START: Command = command("plus", "Start animating", "n", "Its sprite becomes the first frame of `idle`.");
const ADD: Command =
    command("plus", "New frame, a copy of this one", "n", "It takes the next empty place in the bank.");
const REUSE: Command = command("search", "Add a sprite as a frame", "shift+n", "Any that is already drawn.");
const REMOVE: Command = command("delete", "Remove this frame", "shift+delete", "Its pixels stay in the bank.");
const EARLIER: Command = command("left", "Move this frame earlier", "shift+,", "Dragging moves it too.");
const LATER: Command = command("right", "Move this frame later", "shift+.", "Dragging moves it too.");
const NEXT: Command = command("", "Next frame", ". right", "");
const PREVIOUS: Command = command("", "Previous frame", ", left", "");
const PLAY: Command = command("", "Play or pause the preview", "enter", "");

#[derive(Default)]
pub struct Timeline {
    scroll: Scroll,
    is_paused: bool,
    pub shows_onion_skin: bool,
    pub is_for_frame: bool,
    /// What a click on the canvas places, while the easel is lent.
    pub spot: Spot,
}

/// What the menu of animations offers.
#[derive(Clone, Copy)]
enum Choice {
    Nothing,
    Show(usize),
    Add(&'static str),
    AddNamed,
    AddDirection,
    Rename,
    Delete,
}

impl SpriteEditor {
    pub(super) fn place(&self, document: &Document) -> Place {
        Place { kind: document.focus.kind, animation: self.view.animation, frame: self.view.frame }
    }

    /// The frames of the animation in view, after bringing the view into line with the cart.
    fn frames(&mut self, document: &mut Document) -> Option<Vec<Frame>> {
        let (cart, view) = (document.cart(), &mut self.view);
        document.focus.kind = document.focus.kind.min(cart.kinds.len().checked_sub(1)?);
        let kind = &cart.kinds[document.focus.kind];
        view.animation = view.animation.min(kind.animations.len().checked_sub(1)?);
        let animation = &kind.animations[view.animation];
        view.frame = view.frame.min(animation.frames.len().saturating_sub(1));
        Some(frames::of(kind, animation).collect())
    }

    pub(super) fn current_frame(&mut self, document: &mut Document) -> Option<Frame> {
        self.frames(document)?.get(self.view.frame).copied()
    }

    /// The frames before and after this one, lined up by their hot spots.
    pub(super) fn onion_skins(&mut self, document: &mut Document) -> Vec<OnionSkin> {
        let is_wanted = self.timeline.shows_onion_skin && self.view.page == super::Page::Animate;
        let frames = if is_wanted { self.frames(document).unwrap_or_default() } else { Vec::new() };
        let (cart, count, current) = (document.cart(), frames.len(), self.view.frame);
        let skin = |(ahead, is_later)| {
            let (Frame { bank, part, hotspot, .. }, own) = (frames[(current + ahead) % count], frames[current].hotspot);
            let offset = (own.0 - hotspot.0, own.1 - hotspot.1);
            OnionSkin { image: pixels::crop(&cart.banks[bank].image, part), offset, is_later }
        };
        [(count > 2).then_some((1, true)), (count > 1).then(|| (count - 1, false))]
            .into_iter()
            .flatten()
            .map(skin)
            .collect()
    }

    pub(super) fn offer_animation(&mut self, ui: &mut Ui, document: &mut Document, area: Rect) {
        let (cart, place) = (document.cart(), self.place(document));
        let Some(kind) = cart.kinds.get(place.kind) else {
            let text =
                "Animations belong to objects, and this cart has none yet. Make one from the sprite that you chose.";
            if empty_canvas(ui, area, text, NEW_KIND) {
                ui.prompt("new kind", "Name the new object", "hero");
            }
            return;
        };
        if place.animation < kind.animations.len() {
            if empty_canvas(ui, area, "This animation has no frames.", Command { name: "Add a frame", ..ADD }) {
                self.add_frame(document);
            }
        } else if empty_canvas(ui, area, &format!("{} has no animations yet.", kind.name), START) {
            let (bank, part) = (document.focus.bank, self.view.sheet.part);
            document.try_edit("add an animation", |cart| {
                let kind = Arc::make_mut(&mut cart.kinds[place.kind]);
                if frames::all(kind).next().is_none() {
                    frames::give_sprite(kind, bank, part);
                }
                frames::wake(kind)
            });
        }
    }

    pub(super) fn show_timeline(&mut self, ui: &mut Ui, document: &mut Document, panels: Panels) {
        let Panels { mut header, mut strip, details } = panels;
        let preview = strip.cut_right(CELL);
        strip.cut_right(GAP);
        let buttons = strip.cut_right(2 * BUTTON);
        ui.fill(strip, WELL);
        ui.fill(preview, WELL);
        self.show_kinds(ui, header.cut_left(76), document);
        header.cut_left(GAP);
        if self.frames(document).is_some() {
            self.show_animations(ui, header, document);
        }
        if let Some(frame) = self.current_frame(document) {
            self.show_timing(ui, details, document, self.place(document), frame);
        }
        let Some(frames) = self.frames(document).filter(|frames| !frames.is_empty()) else { return };
        let (cart, place) = (document.cart(), self.place(document));
        let kind = &cart.kinds[place.kind];
        if frames::still_sprite(kind).is_some() && GAITS.contains(&&*kind.animations[place.animation].name) {
            ui.status("The object's still sprite hides this. A new frame ends that", WARNING);
        }
        ui.meter(described::OBJECT_ANIMATIONS, kind.animation_names().len());
        ui.meter(described::KIND_FRAMES, kind.animations.iter().map(|animation| animation.frames.len()).sum());
        self.show_preview(ui, preview, &cart, &frames, kind.animations[place.animation].once);
        self.show_frames(ui, strip, document, &frames);
        self.show_frame_buttons(ui, buttons, document, &frames);
    }

    fn show_kinds(&mut self, ui: &mut Ui, area: Rect, document: &mut Document) {
        let (cart, current) = (document.cart(), document.focus.kind);
        let item = |kind: &Arc<Kind>| {
            let picture = frames::all(kind).next().map(|art| Picture::Sprite(cart.banks[art.bank].clone(), art.part));
            Item::new(&*kind.name).picture(picture.unwrap_or_default())
        };
        let others = [
            Command { key: "", ..NEW_KIND }.into(),
            Item::new("Edit this object").picture(Picture::Icon("object")).enabled(!cart.kinds.is_empty()),
        ];
        let name = cart.kinds.get(current).map_or("No objects", |kind| &kind.name);
        match ui.dropdown(area, KIND, name, || cart.kinds.iter().map(item).chain(others)) {
            Some(index) if index < cart.kinds.len() => {
                (document.focus.kind, self.view.animation, self.view.frame) = (index, 0, 0);
            }
            Some(index) if index == cart.kinds.len() => ui.prompt("new kind", "Name the new object", ""),
            Some(_) => document.reveal(Target::Kind(current)),
            None => {}
        }
        if let Some(name) = ui.entered("new kind") {
            let mut kind = Kind { name, ..Kind::default() };
            frames::give_sprite(&mut kind, document.focus.bank, self.view.sheet.part);
            if document.try_edit("add an object", |cart| frames::wake(&mut kind).map(|()| cart.kinds.push(kind.into())))
            {
                document.focus.kind = cart.kinds.len();
            }
        }
    }

    fn show_animations(&mut self, ui: &mut Ui, area: Rect, document: &mut Document) {
        let (cart, place) = (document.cart(), self.place(document));
        let kind = &cart.kinds[place.kind];
        let (name, menu) = (&kind.animations[place.animation].name, animation_menu(kind));
        let mention = Mention::Animation { kind: &kind.name, name };
        let face = animation_title(kind, place.animation);
        let chosen = ui.dropdown(area, ANIMATION, &face, || menu.iter().map(|(_, item)| item.clone()));
        let mut added = ui.entered("new animation").map(|name| (name, 0));
        match chosen.and_then(|index| menu.get(index)).map_or(Choice::Nothing, |(choice, _)| *choice) {
            Choice::Nothing => {}
            Choice::Show(index) => (self.view.animation, self.view.frame) = (index, 0),
            Choice::Add(name) => added = Some((name.to_owned(), 0)),
            Choice::AddNamed => ui.prompt("new animation", "Name the new animation", ""),
            Choice::AddDirection => {
                let is_free = |&way: &u8| !kind.animations.iter().any(|it| (&it.name, it.direction) == (name, way));
                let way = [8, 24, 16, 0, 4, 28, 12, 20].into_iter().chain(0..DIRECTIONS as u8).find(is_free);
                added = Some((name.clone(), way.unwrap_or(0)));
            }
            Choice::Rename => ui.prompt("rename animation", "Rename the animation", name),
            Choice::Delete => {
                let mut count = 0;
                document.edit("delete an animation", |cart| {
                    let kind = Arc::make_mut(&mut cart.kinds[place.kind]);
                    kind.animations.remove(place.animation);
                    if !kind.animation_names().contains(&&**name) {
                        count = cart.forget(mention);
                    }
                });
                if count > 0 {
                    ui.warn(format!("Switched off {} that used {name}", counted(count, "event")));
                }
            }
        }
        if let Some((name, direction)) = added {
            let mut index = 0;
            if document.try_edit("add an animation", |cart| place.branch(cart, &name, direction).map(|new| index = new))
            {
                (self.view.animation, self.view.frame) = (index, 0);
            }
        }
        if let Some(new) = ui.entered("rename animation") {
            document.try_edit("rename an animation", |cart| {
                if new != *name && kind.animation_names().contains(&&*new) {
                    refuse!("there is already an animation called {}", quoted(&new));
                }
                cart.rename(mention, &new);
                Ok(())
            });
        }
    }

    fn show_preview(&mut self, ui: &mut Ui, area: Rect, cart: &Cart, frames: &[Frame], is_once: bool) {
        self.timeline.is_paused ^= ui.pressable(area, PLAY);
        let is_playing = !self.timeline.is_paused && frames.len() > 1;
        let (index, left) =
            if is_playing { frames::playing(frames, is_once, ui.frame()) } else { (self.view.frame, 0) };
        if is_playing {
            ui.wake_in(left);
        }
        // A box that holds every frame when their hot spots are together.
        let placed = |frame: &Frame| Rect { x: -frame.hotspot.0, y: -frame.hotspot.1, ..frame.part };
        let bounds = frames.iter().map(placed).fold(placed(&frames[0]), |a, b| {
            Rect::from_corners(a.x.min(b.x), a.y.min(b.y), a.right().max(b.right()) - 1, a.bottom().max(b.bottom()) - 1)
        });
        let (frame, is_paused) = (&frames[index], self.timeline.is_paused);
        ui.paint(|canvas| {
            let mut shown = crate::gfx::Image::new(bounds.width as usize, bounds.height as usize);
            let at = (placed(frame).x - bounds.x, placed(frame).y - bounds.y);
            pixels::put(&mut shown, &pixels::crop(&cart.banks[frame.bank].image, frame.part), at);
            canvas.thumbnail(area, &shown, shown.bounds());
            if is_paused {
                canvas.outlined_icon(area.right() - 9, area.bottom() - 9, "pause", TEXT);
            }
        });
    }

    fn show_frames(&mut self, ui: &mut Ui, area: Rect, document: &mut Document, frames: &[Frame]) {
        let (cart, count, current) = (document.cart(), frames.len(), self.view.frame);
        let chosen = (current as i32 * CELL, (current as i32 + 1) * CELL);
        let left =
            area.x - self.timeline.scroll.update(-ui.wheel(area) * CELL, chosen, area.width, count as i32 * CELL);
        let index_at = |x: i32| ((x.clamp(area.x, area.right() - 1) - left) / CELL) as usize;
        let pointed = Some(index_at(ui.mouse().0)).filter(|&index| index < count && ui.hover(area));
        if let Some(index) = pointed {
            let sprite = super::sheet::sprite_at(frames[index].part);
            ui.hint(area, &format!("Frame {}: sprite {sprite}. Drag to reorder", index + 1));
            ui.cursor(area, Cursor::Hand);
        }
        ui.clipped(area, |ui| {
            ui.paint(|canvas| {
                for (index, frame) in frames.iter().enumerate().skip(index_at(area.x)).take(9) {
                    let cell = Rect { x: left + index as i32 * CELL, width: CELL, ..area };
                    canvas.fill_rect(cell.inset(1, 1), if pointed == Some(index) { RAISED } else { PANEL });
                    canvas.thumbnail(cell, &cart.banks[frame.bank].image, frame.part);
                    canvas.rect(cell, if index == current { ACCENT } else { WELL });
                    let number = (index + 1).to_string();
                    let tag = Rect::new(cell.x, cell.y, text_width(&number) + 2, LINE);
                    canvas.fill_rect(tag, if index == current { ACCENT } else { WELL });
                    canvas.text(FONT, number, tag.x + 1, tag.y, if index == current { WELL } else { FAINT });
                }
            })
        });
        let mut target = (current + usize::from(ui.command(LATER))).saturating_sub(usize::from(ui.command(EARLIER)));
        match ui.drag(area) {
            Some(drag) if drag.began => return self.view.frame = pointed.unwrap_or(current),
            Some(drag) if drag.at != drag.before && index_at(drag.from.0) < count => target = index_at(drag.at.0),
            _ => {}
        }
        let (target, place) = (target.min(count - 1), self.place(document));
        if target != current {
            document.edit("move a frame", |cart| {
                let frames = &mut place.animation_mut(cart).frames;
                let frame = frames.remove(current);
                frames.insert(target, frame);
            });
        }
        self.view.frame = (target + count + usize::from(ui.command(NEXT)) - usize::from(ui.command(PREVIOUS))) % count;
    }

    fn show_frame_buttons(&mut self, ui: &mut Ui, mut area: Rect, document: &mut Document, frames: &[Frame]) {
        let (place, frame) = (self.place(document), frames[self.view.frame]);
        area.cut_left(GAP);
        if ui.button_with(area.cut_top(17), "", ADD, false) {
            return self.add_frame(document);
        }
        area.cut_top(GAP);
        if ui.tool(area.cut_left(area.width / 2), REUSE, false) {
            ui.pick_sprite("frame", frame.bank, frame.size(), super::sheet::sprite_at(frame.part));
        }
        if let Some(sprite) = ui.chosen("frame") {
            self.insert_frame(document, |cart| {
                Ok(AnimationFrame { sprite: sprite as u16, ..place.animation_mut(cart).frames[place.frame].clone() })
            });
        } else if ui.enabled(frames.len() > 1, |ui| ui.tool(area, REMOVE, false)) {
            document.edit("remove a frame", |cart| _ = place.animation_mut(cart).frames.remove(place.frame));
        }
    }

    fn add_frame(&mut self, document: &mut Document) {
        let place = self.place(document);
        self.insert_frame(document, |cart| place.copied(cart));
    }

    /// After the one in view, and then turns to it.
    fn insert_frame(
        &mut self,
        document: &mut Document,
        make: impl FnOnce(&mut Cart) -> crate::cart::Result<AnimationFrame>,
    ) {
        let place = self.place(document);
        let is_added = document.try_edit("add a frame", |cart| {
            let frame = make(cart)?;
            let animation = place.animation_mut(cart);
            animation.frames.insert((place.frame + 1).min(animation.frames.len()), frame);
            match GAITS.contains(&&*animation.name) {
                true => frames::wake(Arc::make_mut(&mut cart.kinds[place.kind])),
                false => Ok(()),
            }
        });
        self.view.frame += usize::from(is_added);
    }
}

/// Its name, and its direction if others share the name.
fn animation_title(kind: &Kind, index: usize) -> String {
    let animation = &kind.animations[index];
    match kind.animations.iter().filter(|other| other.name == animation.name).count() {
        1 => animation.name.clone(),
        _ => format!("{} {}", animation.name, direction_name(animation.direction)),
    }
}

fn animation_menu(kind: &Kind) -> Vec<(Choice, Item)> {
    let existing = kind.animations.iter().enumerate().map(|(index, animation)| {
        let item = Item::new(animation_title(kind, index)).detail(counted(animation.frames.len(), "frame"));
        (Choice::Show(index), item)
    });
    let names = kind.animation_names();
    let usual = GAITS.into_iter().chain(["vanish"]).filter(|name| !names.contains(name));
    existing
        .chain([(Choice::Nothing, Item::heading("Add"))])
        .chain(usual.map(|name| (Choice::Add(name), Item::new(name).help("It is played by itself when it fits"))))
        .chain([
            (Choice::AddNamed, Item::new("Another name...").help("For events or code to play")),
            (Choice::AddDirection, Item::new("Another direction").help("This animation, facing another way")),
            (Choice::Nothing, Item::heading("This one")),
            (Choice::Rename, Item::new("Rename...")),
            (Choice::Delete, Item::new("Delete").help("Its pixels stay in the bank")),
        ])
        .collect()
}
