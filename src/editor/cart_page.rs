//! The cart page: what a cart says about itself, its label, and how much of each limit it uses.

use std::sync::Arc;

use super::kit::*;
use super::{Document, Editor, Workbench};
use crate::cart::{About, Colours, Image, Usage};
use crate::console::Frame;
use crate::gfx::{Rgb, TED};
use crate::limits::PLAYERS;

const LABEL_WIDTH: i32 = 44;
const LICENCES: [(&str, &str); 5] = [
    ("CC0-1.0", "Anyone may do anything with it"),
    ("CC-BY-4.0", "Anyone may remix it, giving you credit"),
    ("CC-BY-SA-4.0", "Remixes credit you and keep this licence"),
    ("CC-BY-NC-SA-4.0", "Remixes credit you, keep this licence and are not sold"),
    ("MIT", "Anyone may reuse it, keeping your notice"),
];

type Field = (Command<'static>, fn(&mut About) -> &mut String);
const FIELDS: [Field; 4] = [
    (command("", "Title", "", "What the shelf calls the cart."), |about| &mut about.title),
    (command("", "Author", "", "Who made it."), |about| &mut about.author),
    (command("", "About", "", "A sentence or two for the shelf."), |about| &mut about.description),
    (command("", "Controls", "", "What it is played with, in your words."), |about| &mut about.controls),
];
const TAGS: Command = command("", "Tags, with commas between them", "", "Words to find the cart by in a collection.");
const LICENCE: Command =
    command("", "Licence", "", "What others may do with the cart. Type any, or pick from the list.");
const REWIND: Command =
    command("", "Rewind", "", "Whether players may rewind and use quick saves. In a test run you always may.");
const CAPTURE: Command = command(
    "",
    "Make the label from the game",
    "l",
    "Run the cart, press Esc at a moment that shows it well, then press this. Labels have only the TED's colours.",
);

#[derive(Default)]
pub struct CartPage {
    meters: List,
    /// With the revision of the cart and the number of the run that it was measured at.
    usage: Option<((u64, u64), Vec<Usage>)>,
}

impl Editor for CartPage {
    const TAB: Command<'static> = command(
        "cart",
        "Cart",
        "ctrl+0",
        "What the shelf shows of the cart, and how much of each limit it uses. Click a field to change it.",
    );

    type View = List;

    fn view(&mut self) -> &mut List {
        &mut self.meters
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut page = BODY.inset(5, 4);
        show_about(ui, document, page.cut_top(5 * (ROW + GAP)));
        show_label(ui, document, page.cut_left(114));
        page.cut_left(6);
        self.show_usage(ui, document, page);
    }
}

fn show_about(ui: &mut Ui, document: &mut Document, mut form: Rect) {
    let mut about = About::clone(&document.cart().about);
    let mut first = form.cut_top(ROW + GAP);
    let mut halves = [first.cut_left(176), first];
    halves[0].cut_right(6);
    for (index, (command, field)) in FIELDS.into_iter().enumerate() {
        let area = ui.form_row(
            halves.get_mut(index).unwrap_or(&mut form),
            if index == 1 { 34 } else { LABEL_WIDTH },
            command.name,
        );
        if let Some(text) = ui.text_field(area, command, field(&mut about)) {
            *field(&mut about) = text.trim().to_owned();
        }
    }
    let mut row = ui.form_row(&mut form, LABEL_WIDTH, "Tags");
    about.rewind ^= ui.toggle(row.cut_right(50), REWIND, about.rewind);
    row.cut_right(6);
    if let Some(text) = ui.text_field(row, TAGS, &about.tags.join(", ")) {
        about.tags = text.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(str::to_owned).collect();
    }
    let mut row = ui.form_row(&mut form, LABEL_WIDTH, "Licence");
    about.licence = ui.text_field(row.cut_left(113), LICENCE, &about.licence).unwrap_or(about.licence);
    let licences = || LICENCES.map(|(name, meaning)| Item::new(name).help(meaning));
    if let Some(index) = ui.dropdown(row.cut_left(BUTTON).moved(1, 0).inset(1, 0), "Common licences", "", licences) {
        about.licence = LICENCES[index].0.to_owned();
    }
    row.cut_left(6);
    ui.label(row.cut_left(40), "Players");
    let counts: [&str; PLAYERS] = ["1", "2", "3", "4"];
    about.players =
        ui.tabs(row, &counts, usize::from(about.players) - 1).map_or(about.players, |index| index as u8 + 1);
    if about != *document.cart().about {
        document.edit("describe the cart", |cart| cart.about = Arc::new(about));
    }
}

fn show_label(ui: &mut Ui, document: &mut Document, mut area: Rect) {
    let cart = document.cart();
    ui.heading(area.cut_top(ROW), "Label");
    let mut buttons = area.cut_bottom(BUTTON);
    area.cut_bottom(3);
    ui.paint(|canvas| {
        canvas.fill_rect(area, WELL);
        match &cart.label {
            Some(label) => canvas.thumbnail(area, label, label.bounds()),
            None => {
                _ = canvas.paragraph(
                    area.inset(6, 18),
                    "Run the cart, press Esc at a good moment, then Capture.",
                    FAINT,
                )
            }
        }
    });
    if ui.enabled(document.run.machine.is_some(), |ui| ui.button_with(buttons.cut_left(56), "Capture", CAPTURE, false))
    {
        capture_label(ui, document);
    }
    if ui.enabled(cart.label.is_some(), |ui| ui.button_with(buttons.cut_right(56), "Remove", "Remove the label", false))
    {
        document.edit("remove the label", |cart| cart.label = None);
    }
}

fn capture_label(ui: &mut Ui, document: &mut Document) {
    let Some(frame) = document.run.machine.as_ref().map(|machine| machine.frame()) else { return };
    let label = label_of(frame);
    let mut pixels = frame.image.pixels.iter().zip(&label.pixels);
    let news = match pixels.all(|(&seen, &kept)| frame.palette[seen] == TED[usize::from(kept)]) {
        true => "This is the new label. Ctrl+S keeps it, and Ctrl+Z undoes it.",
        false => "In a label the cart's own colours change. Ctrl+S keeps it.",
    };
    document.edit("capture the label", |cart| cart.label = Some(Arc::new(label)));
    ui.notify(news);
}

impl Workbench {
    /// Makes the label from the game that has just been left, and shows it.
    pub fn capture_label(&mut self) {
        let is_the_page = |index: &usize| self.tabs[*index].command().name == CartPage::TAB.name;
        self.go_to_tab((0..self.tabs.len()).find(is_the_page).unwrap_or(self.current));
        self.document.whereabouts = self.whereabouts();
        capture_label(&mut self.ui, &mut self.document);
        self.is_stale = true;
    }
}

/// Luma and chroma, with a clear hue made as strong as the TED's all are. Otherwise grey would be nearest to navy.
fn with_hue_stressed(rgb: Rgb) -> [f32; 3] {
    const TED_CHROMA: f32 = 48.0;
    let [red, green, blue] = rgb.map(f32::from);
    let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
    let (u, v) = (0.492 * (blue - luma), 0.877 * (red - luma));
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let has_clear_hue = most - least >= (most / 3.0).max(20.0);
    let gain = if has_clear_hue { (TED_CHROMA / (u * u + v * v).sqrt()).max(1.0) } else { 1.0 };
    [luma, u * gain, v * gain]
}

/// A frame as it was seen, in the nearest of the TED's colours.
pub fn label_of(frame: &Frame) -> Image {
    let choices = TED.map(with_hue_stressed);
    let nearest = frame.palette.0.map(with_hue_stressed).map(|wanted| {
        let distance = |index: usize| (0..3).map(|at| (wanted[at] - choices[index][at]).powi(2)).sum::<f32>();
        (1..Colours::FIRST).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0) as u8
    });
    Image { pixels: frame.image.pixels.iter().map(|&index| nearest[usize::from(index)]).collect(), ..frame.image }
}

impl CartPage {
    fn show_usage(&mut self, ui: &mut Ui, document: &Document, mut area: Rect) {
        ui.heading(area.cut_top(ROW), "Limits");
        let now = (document.revision(), document.run.number);
        self.usage.take_if(|(measured, _)| *measured != now);
        let running = document.run.machine.iter().flat_map(|machine| machine.meters().usage());
        let (_, usage) =
            self.usage.get_or_insert_with(|| (now, running.chain(document.cart().quick_usage()).collect()));
        ui.list(area, &mut self.meters, (usage.len(), LINE + 1), None, |ui, index, row| {
            let Usage { limit, used, .. } = usage[index];
            ui.label(row.inset(3, 0), limit.name);
            ui.usage_bar(row.inset(3, 0), &super::bars::brief(limit, used), limit, used);
        });
    }
}
