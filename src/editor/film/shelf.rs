//! The cart's films as wholes: choosing, making, naming, importing, joining, exporting and deleting them.

use std::ops::Range;
use std::sync::Arc;

use super::cutting::{self, GoesOn, Piece};
use super::{FilmEditor, Open, Page, clock, next_row};
use crate::cart::film::Script;
use crate::cart::text::quoted;
use crate::cart::{Cart, Film, Mention, Result, refuse, words};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::object::kinds::{numbered_name, remove_thing};
use crate::flic::{Rate, Settings};
use crate::gfx::{Image, Palette};
use crate::import::export::Part;
use crate::import::film::{self, Colouring, FilmOptions, Fit, Footage};
use crate::limits::{PALETTE_ENTRIES, described};

const NEW: Command = command("plus", "New film", "", "An empty one, to draw frame by frame.");
const IMPORT: Command =
    command("film_import", "Import a film", "", "A video, a GIF, an FLI or FLC, or a folder of frames.");
const MORE: Command = command("menu", "This film", "ctrl+m", "Rename, join, soundtrack, export and delete.");
const SIZES: [(usize, usize); 4] = [(320, 200), (160, 100), (64, 64), (32, 32)];
const DRAWN_RATE: Rate = Rate { frames: 12, seconds: 1 };
const IMPORT_RATES: [&str; 6] = ["Usual", "10", "12", "15", "24", "30"];

#[derive(Clone)]
enum Choice {
    Rename,
    Duplicate,
    Delete,
    Export { is_gif: bool },
    Append(String),
    Soundtrack(Option<String>),
}

fn choices(cart: &Cart, open: &Open) -> Vec<(Item, Option<Choice>)> {
    let plain = |name: &str, choice| (Item::new(name), Some(choice));
    let mut choices = vec![
        plain("Rename...", Choice::Rename),
        plain("Duplicate", Choice::Duplicate),
        plain("Delete", Choice::Delete),
        plain("Export as FLC...", Choice::Export { is_gif: false }),
        plain("Export as GIF...", Choice::Export { is_gif: true }),
        (Item::heading("Add to its end"), None),
    ];
    choices.extend(cart.films.keys().map(|name| plain(name, Choice::Append(name.clone()))));
    choices.push((Item::heading("Soundtrack"), None));
    let recordings = cart.sounds.recordings.keys();
    choices.extend(recordings.map(|name| plain(&format!("Use {name}"), Choice::Soundtrack(Some(name.clone())))));
    let silence = Item::new("No sound").help("To give it some, drop a sound file on the window, then choose it here.");
    choices.push((silence.enabled(open.film.sound.is_some()), Some(Choice::Soundtrack(None))));
    choices
}

fn unused_name(cart: &Cart, stem: &str) -> String {
    numbered_name(stem, |name| cart.film(name).is_some())
}

impl FilmEditor {
    pub(super) fn show_shelf(&mut self, ui: &mut Ui, document: &mut Document, mut row: Rect, open: &Open) {
        let cart = document.cart();
        let (more, import, new) = (row.cut_right(BUTTON), row.cut_right(BUTTON), row.cut_right(BUTTON));
        let items = || cart.films.iter().map(|(name, film)| Item::new(name).detail(clock(film.seconds())));
        if let Some(name) =
            ui.dropdown(row.inset(1, 1), "The film", &open.name, items).and_then(|at| cart.films.keys().nth(at))
        {
            self.turn_to(name.clone());
        }
        self.is_importing |= ui.tool(import, IMPORT, false);
        let wants_new = ui.tool(new, NEW, false);
        self.offer_sizes(ui, document, wants_new.then_some(new));
        if ui.tool(more, MORE, false) {
            ui.open("this film", Menu::new(more, choices(&cart, open).into_iter().map(|(item, _)| item)));
        }
        if let Some(choice) = ui.chosen("this film").and_then(|index| choices(&cart, open).into_iter().nth(index)?.1) {
            self.take_choice(ui, document, open, choice);
        }
        if let Some(new) = ui.entered("film name")
            && document.try_edit("rename a film", |cart| rename(cart, &open.name, &new))
        {
            self.view.film = new;
        }
    }

    fn take_choice(&mut self, ui: &mut Ui, document: &mut Document, open: &Open, choice: Choice) {
        let cart = document.cart();
        match choice {
            Choice::Rename => ui.prompt("film name", "The film's name", &open.name),
            Choice::Duplicate => {
                self.add(document, "duplicate a film", unused_name(&cart, &open.name), open.film.clone())
            }
            Choice::Delete => remove_thing(ui, document, "delete a film", &open.name, |cart| {
                Arc::make_mut(&mut cart.films).remove(&open.name);
                cart.forget(Mention::Film(&open.name))
            }),
            Choice::Export { is_gif } => document.export(Part::Film { name: open.name.clone(), is_gif }, &open.name),
            Choice::Soundtrack(name) => {
                let sound = name.and_then(|name| cart.sounds.recordings.get(&name).cloned());
                self.store(
                    document,
                    open,
                    "change the soundtrack",
                    Ok(Film { sound, ..Film::clone(&open.film) }),
                    open.frame,
                );
            }
            Choice::Append(name) => {
                let (film, other, splicer) = (open.film.clone(), cart.films[&name].clone(), self.splicer.clone());
                self.begin(document, open, "join two films", film.frames(), move |goes_on| {
                    let (like, other) = matched(&cart, &film, other, goes_on)?;
                    let length = ((other.seconds() * film.rate().per_second()).round() as usize).max(1);
                    let added = Piece { length, starts_clip: true, ..Piece::of(&other, 0..other.frames()) };
                    cutting::splice(&like, vec![Piece::of(&film, 0..film.frames()), added], &splicer, goes_on)
                });
            }
        }
    }

    fn add(&mut self, document: &mut Document, step: &str, name: String, film: Arc<Film>) {
        if document.edit(step, |cart| _ = Arc::make_mut(&mut cart.films).insert(name.clone(), film)) {
            self.turn_to(name);
        }
    }

    fn offer_sizes(&mut self, ui: &mut Ui, document: &mut Document, anchor: Option<Rect>) {
        if let Some(anchor) = anchor {
            ui.open(
                "new film",
                Menu::new(anchor, SIZES.map(|(width, height)| Item::new(format!("{width} by {height}")))),
            );
        }
        let Some(&(width, height)) = ui.chosen("new film").and_then(|index| SIZES.get(index)) else { return };
        let (cart, colours) = (document.cart(), Some(PALETTE_ENTRIES..PALETTE_ENTRIES));
        let script = Script { rate: Some(DRAWN_RATE), colours, transparent: Some(0), ..Script::default() };
        if let Ok(film) =
            cutting::still(&Image::new(width, height), &Palette::with_cart_colours(&cart.colours.rgb()), 1, script)
        {
            self.add(document, "add a film", unused_name(&cart, "film"), film.into());
            self.view.page = Page::Paint;
        }
    }

    pub(super) fn show_welcome(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut inside = BODY.middle(250, 100);
        let (icon, text, mut row) =
            (inside.cut_top(20), inside.cut_top(6 * LINE), inside.cut_bottom(BUTTON).middle(200, BUTTON));
        ui.paint(|canvas| {
            canvas.fill_rect(BODY, WELL);
            canvas.icon(icon, "film", ACCENT);
            let words = "This cart has no films yet.\n\nDrop a video, a GIF, an FLI or FLC file or a folder of numbered \
                         frames on the window, or draw a film frame by frame.";
            for (row, line) in (0..).zip(wrapped(words, columns(FONT, text.width), 6)) {
                canvas.centred_label(Rect { y: text.y + row * LINE, height: LINE, ..text }, &line, SOFT);
            }
        });
        self.is_importing |= ui.button(row.cut_left(96), Command { key: "i", ..IMPORT });
        let new = row.cut_right(96);
        let wants_new = ui.button(new, Command { key: "n", ..NEW });
        self.offer_sizes(ui, document, wants_new.then_some(new));
    }

    /// Its settings hold for files that are dropped, too.
    pub(super) fn show_import_dialog(&mut self, ui: &mut Ui, document: &mut Document) {
        let options = &mut document.film_options;
        let pressed = ui.dialog("Import a film", (216, 6 * (ROW + GAP) + BUTTON + 4), |ui, mut area| {
            let pressed = ui.dialog_buttons(&mut area, &["Choose a file...", "Done"], 0);
            let (row, quality) =
                (ui.form_row(&mut area, 44, "Quality"), options.quality.unwrap_or(Settings::USUAL_QUALITY));
            let about = command("", "Quality", "", "50 suits most video. Drawn art is kept exactly at 50 and above.");
            options.quality =
                ui.slider(row, about, quality.into(), 0..=100).map(|quality| quality as u8).or(options.quality);
            let (row, rate) = (ui.form_row(&mut area, 44, "Rate"), options.rate.map(|rate| rate.to_string()));
            let chosen = IMPORT_RATES.iter().position(|name| Some(*name) == rate.as_deref()).unwrap_or(0);
            options.rate =
                ui.tabs(row, &IMPORT_RATES, chosen).map_or(options.rate, |index| IMPORT_RATES[index].parse().ok());
            let (row, fit) = (ui.form_row(&mut area, 44, "Shape"), options.fit.unwrap_or(Fit::Letterbox));
            let chosen = ui.tabs(row, &["Letterbox", "Crop", "Stretch"], fit as usize);
            options.fit = chosen.map_or(options.fit, |index| (index > 0).then(|| Fit::ALL[index]));
            let mut row = || next_row(&mut area);
            options.is_silent ^= ui.toggle(row(), "Keep the sound", !options.is_silent);
            options.dithers ^= ui.toggle(row(), "Dither", options.dithers);
            let own = command(
                "",
                "Keep a palette of its own",
                "",
                "All 256 entries. It recolours whatever is drawn over it.",
            );
            if ui.toggle(row(), own, options.colouring.is_some()) {
                options.colouring = options.colouring.xor(Some(Colouring::All));
            }
            pressed
        });
        self.is_importing = pressed == Some(None);
        if pressed == Some(Some(0)) {
            document.ask_for_import();
        }
    }
}

fn rename(cart: &mut Cart, old: &str, new: &str) -> Result<()> {
    words::within(new.to_owned(), described::NAME_BYTES)?;
    if new.is_empty() {
        refuse!("a film needs a name");
    }
    if cart.film(new).is_some_and(|(other, _)| other != old) {
        refuse!("there is already a film called {}", quoted(new));
    }
    let films = Arc::make_mut(&mut cart.films);
    films.remove(old).map(|film| films.insert(new.to_owned(), film));
    cart.rename(Mention::Film(old), new);
    Ok(())
}

/// `other` at the size of `film`, and a script whose colours serve both. It is encoded again only if it must be.
fn matched(cart: &Cart, film: &Film, other: Arc<Film>, goes_on: GoesOn) -> Result<(Script, Arc<Film>)> {
    let (mut like, size) = (film.script.clone(), (film.reel.width, film.reel.height));
    let (own, theirs) = (film.entries(), other.entries());
    let is_among = |inner: &Range<usize>, outer: &Range<usize>| inner.clone().all(|entry| outer.contains(&entry));
    let is_alike = like.colours.is_some() == other.script.colours.is_some();
    if is_alike && is_among(&own, &theirs) {
        like.colours.clone_from(&other.script.colours);
    }
    let fits = is_alike && (is_among(&own, &theirs) || is_among(&theirs, &own));
    let is_clear_alike = other.script.transparent == like.transparent
        || (like.colours.is_some() && like.transparent.or(other.script.transparent) == Some(0));
    let other = if fits && is_clear_alike && size == (other.reel.width, other.reel.height) {
        other
    } else {
        let footage =
            Footage::of_film(cart, &other, 0..other.frames()).fitted(size, Fit::Letterbox, like.transparent.is_some());
        let options = FilmOptions { quality: Some(Settings::USUAL_QUALITY + 15), ..FilmOptions::default() };
        let made = film::make(cart, footage, &options, like.colours.clone(), goes_on)?;
        let script = Script { transparent: made.script.transparent, ..other.script.clone() };
        Arc::new(Film { reel: made.reel, sound: other.sound.clone(), script })
    };
    like.transparent = like.transparent.or(other.script.transparent);
    Ok((like, other))
}
