//! The object editor: the list of kinds, the settings of one, and an arena to try it in.

mod arena;
mod art_picker;
pub(super) mod families;
pub(super) mod form;
pub(super) mod kinds;
mod pages;
mod panel;
pub(super) mod pictures;
mod placed;
pub(super) mod transfer;
pub(super) mod variables;

use std::sync::Arc;

pub use pictures::portrait;
pub use placed::PlacedPanel;

use self::arena::{ARENA, Arena};
use self::art_picker::ArtPicker;
use self::form::Scroll;
use self::kinds::{PRESETS, counted};
use self::pages::{PAGES, Pages};
use self::pictures::Cut;
use super::kit::*;
use super::{Document, Editor, Target};
use crate::cart::property::{Movement, ObjectType, Property};
use crate::cart::{Cart, Kind, Mention, Setting, refuse};
use crate::limits::described;

const LIST_WIDTH: i32 = 69;
const PORTRAIT: i32 = 2 * ROW + GAP;

const NEW: Command =
    command("plus", "New kind of object", "n", "Starts from a hero, an enemy, a score or a plain object.");
const RENAME: Command =
    command("pencil", "Rename", "f2", "Events, placed objects and calls such as spawn(\"gem\") follow the new name.");
const DUPLICATE: Command = command("copy", "Duplicate", "ctrl+d", "Makes another kind just like this one.");
const COPY: Command = command("copy", "Copy", "ctrl+c", "Copies the kind with its pictures, for this cart or another.");
const PASTE: Command =
    command("paste", "Paste", "ctrl+v", "Pictures that this cart lacks go into empty parts of its banks.");
const RAISE: Command = command("up", "Move up the list", "alt+up", "");
const LOWER: Command = command("down", "Move down the list", "alt+down", "");
const DELETE: Command =
    command("delete", "Delete", "delete", "Its placed objects go too, and the events that name it are switched off.");
const MENU: [Command; 7] = [RENAME, DUPLICATE, COPY, PASTE, RAISE, LOWER, DELETE];
const MORE: Command =
    command("menu", "Rename, duplicate, copy, paste, delete", "", "A right click on a kind opens this too.");
const PREVIOUS: Command = command("", "Previous kind", "pageup", "");
const NEXT: Command = command("", "Next kind", "pagedown", "");
const PICTURE: Command = command("", "Choose its picture", "p", "Any part of a bank, up to 64 pixels a side.");
const DRAW: Command =
    command("pencil", "Draw its picture", "d", "Opens it in the sprite editor, or starts one in an empty place.");

#[derive(Clone, Default)]
pub struct View {
    page: usize,
    list: List,
    scroll: Scroll,
}

#[derive(Default)]
pub struct ObjectEditor {
    view: View,
    arena: Arena,
    picker: Option<ArtPicker>,
}

impl Editor for ObjectEditor {
    const TAB: Command<'static> = command(
        "object",
        "Objects",
        "ctrl+5",
        "Heroes, enemies, gems and scores are kinds of object. Give each a picture and a movement, try it with the \
         arrows and Z, then place it on the map. A setting in yellow has been changed: click its name to put it back.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut page = BODY.inset(GAP, GAP);
        let list = page.cut_left(LIST_WIDTH);
        page.cut_left(GAP + 1);
        let right = page.cut_right(ARENA);
        let name_field = Rect::new(page.x + PORTRAIT + GAP, page.y, page.width - PORTRAIT - GAP - SCROLL_BAR, ROW);
        self.show_list(ui, document, list, name_field);
        let cart = document.cart();
        let Some(index) = current(document) else {
            return show_welcome(ui, Rect { width: page.width + ARENA, ..page });
        };
        self.show_header(ui, document, page.cut_top(PORTRAIT + GAP + 1), name_field);
        let tabs = Rect { width: page.width - SCROLL_BAR, ..page.cut_top(ROW) };
        if let Some(chosen) = ui.tabs(tabs, &PAGES, self.view.page) {
            (self.view.page, self.view.scroll) = (chosen, Scroll::default());
        }
        page.cut_top(GAP + 1);
        let (shown, picker) = (self.view.page, &mut self.picker);
        let help = self.view.scroll.show(ui, page, |form| {
            Pages { cart: &document.cart(), index, document, picker }.show(form, shown);
            form.help
        });
        if shown != 2 {
            ui.meter(described::OBJECT_KINDS, cart.kinds.len() + cart.families().len());
        }
        self.show_arena(ui, &document.cart(), index, right, help);
        self.show_picker(ui, document, index);
    }

    fn reveal(&mut self, target: &Target, _: &Cart) -> bool {
        matches!(target, Target::Kind(_))
    }
}

/// The index of the kind in focus, if the cart has any.
fn current(document: &mut Document) -> Option<usize> {
    document.focus.kind = document.focus.kind.min(document.cart().kinds.len().checked_sub(1)?);
    Some(document.focus.kind)
}

impl ObjectEditor {
    fn show_list(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect, name_field: Rect) {
        let (cart, selected) = (document.cart(), current(document));
        let mut bar = area.cut_top(BUTTON);
        area.cut_top(GAP);
        let more = bar.cut_right(BUTTON);
        bar.cut_right(GAP);
        if ui.button_with(bar, "New", NEW, cart.kinds.is_empty()) {
            ui.open("preset", Menu::new(bar, PRESETS.iter().map(|(about, _)| *about)));
        }
        let mut menu_at = ui.tool(more, MORE, false).then_some(more);
        let mut chosen = None;
        let clicked = ui.list(area, &mut self.view.list, (cart.kinds.len(), BUTTON), selected, |ui, index, mut row| {
            let kind = &cart.kinds[index];
            ui.hint(row, &kind.name);
            if ui.right_clicked(row) {
                (chosen, menu_at) = (Some(index), Some(ui.at_mouse()));
            }
            ui.paint(|canvas| {
                canvas.picture(row.cut_left(BUTTON + 1).inset(1, 1), &portrait(&cart, kind), SOFT);
                canvas.label(row, &kind.name, if selected == Some(index) { TEXT } else { SOFT });
            });
        });
        let count = cart.kinds.len().max(1);
        let step = usize::from(ui.command(NEXT)) + (count - 1) * usize::from(ui.command(PREVIOUS));
        document.focus.kind = clicked.or(chosen).unwrap_or((document.focus.kind + step) % count);
        if let Some(anchor) = menu_at {
            let items = MENU.map(|about| Item::from(about).enabled(selected.is_some() || about == PASTE));
            ui.open("kind", Menu::new(anchor, items));
        }
        if let Some(preset) = ui.chosen("preset") {
            self.add(document, preset);
        }
        let pressed = MENU.into_iter().filter(|about| ui.command(about)).last();
        let pressed = pressed.or(ui.double_clicked(area).then_some(RENAME));
        if let Some(about) = ui.chosen("kind").map(|index| MENU[index]).or(pressed) {
            act(ui, document, about, name_field);
        }
        if let (Some(0), Some(index)) = (ui.chosen("delete kind"), selected) {
            delete(document, &cart.kinds[index]);
        }
    }

    fn add(&mut self, document: &mut Document, preset: usize) {
        let kind = kinds::from_preset(preset);
        let (index, is_active) = (document.cart().kinds.len(), pictures::sort(&kind) == ObjectType::Active);
        if document.edit("add a kind", |cart| kinds::insert(cart, index, kind)) {
            document.focus.kind = index;
            (self.view.page, self.view.scroll) = (usize::from(!is_active), Scroll::default());
            let cart = document.cart();
            let drawn_banks = (0..cart.banks.len()).filter(|&bank| !cart.banks[bank].image.is_blank());
            let bank = drawn_banks.min_by_key(|&bank| bank != document.focus.bank).filter(|_| is_active);
            self.picker = bank.map(|bank| ArtPicker::new(&cart.kinds[index].name, None, None, bank));
        }
    }

    fn show_header(&mut self, ui: &mut Ui, document: &mut Document, area: Rect, name_field: Rect) {
        let (cart, index) = (document.cart(), document.focus.kind);
        let (kind, frame) = (&cart.kinds[index], Rect { width: PORTRAIT, height: PORTRAIT, ..area });
        let (sort, cut) = (pictures::sort(kind), Cut::of_kind(kind));
        let has_art = matches!(sort, ObjectType::Active | ObjectType::Lives);
        let edge = if has_art && ui.hover(frame) { ACCENT } else { EDGE };
        ui.paint(|canvas| {
            canvas.rounded(frame, edge);
            canvas.fill_rect(frame.inset(1, 1), WELL);
            match portrait(&cart, kind) {
                Picture::Colour(_) => canvas.icon(frame, "plus", ACCENT),
                picture => canvas.picture(frame.inset(2, 2), &picture, SOFT),
            }
        });
        if has_art && ui.pressable(frame, PICTURE) {
            match cart.banks.iter().all(|bank| bank.image.is_blank()) {
                true => draw(document, index),
                false => self.picker = Some(ArtPicker::new(&kind.name, None, cut, document.focus.bank)),
            }
        }
        if let Some(name) = ui.text_field(name_field, Command { name: "Its name", key: "", ..RENAME }, &kind.name) {
            document.try_edit("rename a kind", |cart| kinds::rename(cart, &kind.name, name.trim()));
        }
        let mut row = name_field.moved(0, ROW + GAP);
        if ui.enabled(has_art, |ui| ui.tool(row.cut_right(BUTTON), DRAW, false)) {
            draw(document, index);
        }
        row.cut_right(GAP);
        let items =
            || ObjectType::ALL.iter().map(|sort| panel::choice_item(Property::Type, *sort as usize, sort.name()));
        let about = command("", "What sort of object it is", "t", sort.help());
        if let Some(chosen) = ui.dropdown(row, about, sort.name(), items).filter(|chosen| *chosen != sort as usize) {
            let setting = Setting::Number(chosen as i32);
            document.edit("change the type", |cart| {
                _ = Arc::make_mut(&mut cart.kinds[index]).settings.insert(Property::Type, setting)
            });
        }
    }

    fn show_arena(&mut self, ui: &mut Ui, cart: &Arc<Cart>, index: usize, mut area: Rect, help: Option<&str>) {
        let kind = &cart.kinds[index];
        self.arena.show(ui, area.cut_top(ARENA + BUTTON), cart, kind);
        let usual = match self.view.page {
            0 => Movement::ALL[pictures::number(&[&kind.settings], Property::Movement) as usize].help(),
            1 => pictures::sort(kind).help(),
            page => PAGES[page].help,
        };
        ui.paint(|canvas| {
            _ = canvas.paragraph(
                area.moved(0, 1),
                &plain_help(help.unwrap_or(usual)),
                if help.is_some() { SOFT } else { FAINT },
            )
        });
    }

    fn show_picker(&mut self, ui: &mut Ui, document: &mut Document, index: usize) {
        let Some(mut picker) = self.picker.take() else { return };
        let Some(cuts) = picker.show(ui, &document.cart()) else { return };
        if cuts.is_empty() {
            self.picker = Some(picker);
            return;
        }
        document.try_edit("choose pictures", |cart| {
            let kind = Arc::make_mut(&mut cart.kinds[index]);
            match &picker.animation {
                Some((name, direction)) => pictures::set_animation(kind, name, *direction, &cuts),
                None => pictures::set_picture(kind, cuts[0]),
            }
        });
    }
}

/// Does one of [`MENU`].
fn act(ui: &mut Ui, document: &mut Document, about: Command, name_field: Rect) {
    let (cart, index) = (document.cart(), document.focus.kind);
    let below = (index + 1).min(cart.kinds.len());
    if about == PASTE {
        let Some(source) = ui.paste_cart("object") else { return };
        let Some(kind) = source.kinds.first() else { return ui.warn("The clipboard holds no object") };
        let paste = |cart: &mut Cart| transfer::adopt(cart, &source, kind).map(|kind| kinds::insert(cart, below, kind));
        document.focus.kind = if document.try_edit("paste a kind", paste) { below } else { index };
    }
    let Some(kind) = cart.kinds.get(index) else { return };
    match about {
        RENAME => ui.focus_field(name_field, &kind.name),
        DUPLICATE if document.edit("duplicate a kind", |cart| kinds::insert(cart, below, Kind::clone(kind))) => {
            document.focus.kind = below;
        }
        COPY => {
            ui.copy_cart("object", &transfer::alone(&cart, kind));
            ui.notify(format!("Copied {} and its pictures", kind.name));
        }
        RAISE | LOWER => {
            let other = if about == RAISE { index.saturating_sub(1) } else { below.min(cart.kinds.len() - 1) };
            document.edit("reorder the kinds", |cart| cart.kinds.swap(index, other));
            document.focus.kind = other;
        }
        DELETE => {
            match (kinds::placed_count(&cart, &kind.name), Cart::clone(&cart).forget(Mention::Kind(&kind.name))) {
                (0, 0) => delete(document, kind),
                (placed, events) => {
                    let (placed, events) = (counted(placed, "placed object"), counted(events, "event"));
                    let text = format!("This removes {placed} and switches off {events}. It can be undone.");
                    ui.ask("delete kind", &format!("Delete {}?", kind.name), &text, &["Delete", "Keep"]);
                }
            }
        }
        _ => {}
    }
}

/// Opens a kind's picture in the sprite editor. One that has none is first given an empty place.
fn draw(document: &mut Document, index: usize) {
    if Cut::of_kind(&document.cart().kinds[index]).is_none() {
        document.try_edit("start a picture", |cart| {
            let like = Cut::new(0, &[&cart.kinds[index].settings]);
            let spoken_for = transfer::spoken_for(cart, like.bank);
            let is_clear = |part: &Rect| part.intersection(like.part).is_empty();
            let Some(part) = transfer::free_places(&cart.banks[like.bank].image, &spoken_for, like.part).find(is_clear)
            else {
                refuse!("bank {} has no empty room for a picture", like.bank)
            };
            pictures::set_picture(Arc::make_mut(&mut cart.kinds[index]), Cut { part, ..like })
        });
    }
    if let Some(cut) = Cut::of_kind(&document.cart().kinds[index]) {
        document.reveal(Target::Sprite { bank: cut.bank, sprite: cut.sprite().into() });
    }
}

fn delete(document: &mut Document, kind: &Kind) {
    document.edit("delete a kind", |cart| _ = cart.forget(Mention::Kind(&kind.name)));
}

fn show_welcome(ui: &mut Ui, area: Rect) {
    let text = "Everything that moves or can be touched is an object: a hero, an enemy, a gem, the score.\n\n\
                Press New to make the first. Give it a picture and a movement, and try it here at once.";
    ui.paint(|canvas| {
        canvas.label(Rect { height: BUTTON, ..area }, "← Start with New", ACCENT);
        canvas.paragraph(area.middle(190, 80), text, SOFT);
    });
}
