//! The page of pictures: adding, naming, sizing and deleting them.

use std::sync::Arc;

use super::{Panels, SpriteEditor, empty_canvas};
use crate::cart::text::quoted;
use crate::cart::{Backdrop, Cart, refuse, words};
use crate::editor::Document;
use crate::editor::easel::pixels;
use crate::editor::kit::*;
use crate::gfx::Image;
use crate::limits::{PICTURE_HEIGHT, PICTURE_WIDTH, described};

const THUMBNAIL_WIDTH: i32 = 48;

const ADD: Command = command("plus", "New picture", "n", "An empty one, as large as the screen.");
const DUPLICATE: Command = command("copy", "Duplicate the picture", "shift+n", "");
const DELETE: Command = command("delete", "Delete the picture", "shift+delete", "Scenes lose it as a backdrop.");
const RENAME: Command = command("", "The picture's name", "f2", "Backdrops follow a new name. Code does not.");
const NEXT: Command = command("", "Next picture", "right pagedown", "");
const PREVIOUS: Command = command("", "Previous picture", "left pageup", "");

impl SpriteEditor {
    pub(super) fn offer_picture(&mut self, ui: &mut Ui, document: &mut Document, area: Rect) {
        let text = "A picture is a title or a backdrop, as large as the screen. This cart has none yet.";
        if empty_canvas(ui, area, text, ADD) {
            self.add_picture(document, "picture", None);
        }
    }

    fn add_picture(&mut self, document: &mut Document, stem: &str, image: Option<Arc<Image>>) {
        let cart = document.cart();
        let stem = stem.trim_end_matches(|last: char| last.is_ascii_digit());
        let mut names = (1..).map(|number| format!("{stem}{number}"));
        let name = names.find(|name| cart.picture(name).is_none()).unwrap_or_default();
        let image = image.unwrap_or_else(|| Arc::new(Image::new(PICTURE_WIDTH, PICTURE_HEIGHT)));
        if document.edit("add a picture", |cart| _ = Arc::make_mut(&mut cart.pictures).insert(name.clone(), image)) {
            self.view.picture = name;
        }
    }

    pub(super) fn show_pictures(&mut self, ui: &mut Ui, document: &mut Document, panels: Panels) {
        let (cart, name, mut header) = (document.cart(), self.view.picture.clone(), panels.header);
        ui.meter(described::PICTURES, cart.pictures.len());
        ui.meter(described::CART_COLOURS, cart.colours.0.iter().flatten().count());
        ui.fill(panels.strip, WELL);
        let Some(image) = cart.pictures.get(&name) else { return };
        self.show_picture_details(ui, document, panels.details, image);
        self.show_gallery(ui, panels.strip, &cart, &name);
        if ui.button(header.cut_left(76), ADD) {
            self.add_picture(document, "picture", None);
        }
        if ui.tool(header.cut_right(BUTTON), DELETE, false) {
            document.edit("delete a picture", |cart| {
                Arc::make_mut(&mut cart.pictures).remove(&name);
                change_backdrops(cart, &name, |backdrops| backdrops.retain(|backdrop| backdrop.picture != name));
            });
        }
        if ui.tool(header.cut_right(BUTTON), DUPLICATE, false) {
            self.add_picture(document, &name, Some(image.clone()));
        }
    }

    fn show_picture_details(&mut self, ui: &mut Ui, document: &mut Document, rows: [Rect; 3], image: &Image) {
        let ([mut name_row, mut size_row, _], old) = (rows, self.view.picture.clone());
        ui.label(name_row.cut_left(26), "Name");
        if ui.command(RENAME) {
            ui.focus_field(name_row, &old);
        }
        if let Some(new) = ui.text_field(name_row, RENAME, &old).map(|typed| typed.trim().to_owned())
            && document.try_edit("rename a picture", |cart| rename(cart, &old, &new))
        {
            self.view.picture = new;
            return;
        }
        ui.label(size_row.cut_left(26), "Size");
        let (width, height) = pixels::size(image);
        let new_width = ui.number_field(size_row.cut_left(30), "Width", width, 1..=PICTURE_WIDTH as i32);
        ui.label(size_row.cut_left(18).moved(4, 0), "by");
        let new_height = ui.number_field(size_row.cut_left(30), "Height", height, 1..=PICTURE_HEIGHT as i32);
        if new_width.or(new_height).is_some() {
            let part = Rect::new(0, 0, new_width.unwrap_or(width), new_height.unwrap_or(height));
            let resized = Arc::new(pixels::crop(image, part));
            document.edit("resize a picture", |cart| _ = Arc::make_mut(&mut cart.pictures).insert(old, resized));
        }
    }

    fn show_gallery(&mut self, ui: &mut Ui, area: Rect, cart: &Cart, name: &str) {
        let (count, step) = (cart.pictures.len() as i32, THUMBNAIL_WIDTH + GAP);
        let current = cart.pictures.keys().position(|other| other == name).unwrap_or(0) as i32;
        let chosen = (current * step, (current + 1) * step);
        let left = area.x - self.gallery_scroll.update(-ui.wheel(area) * step, chosen, area.width, count * step);
        let wanted = current + i32::from(ui.command(NEXT)) - i32::from(ui.command(PREVIOUS));
        ui.clipped(area, |ui| {
            for (index, (other, image)) in (0..).zip(cart.pictures.iter()) {
                let cell = Rect { x: left + index * step, width: step, ..area };
                ui.paint(|canvas| {
                    canvas.checkers(cell.inset(1, 1), 6);
                    canvas.thumbnail(cell.inset(1, 1), image, image.bounds());
                    canvas.rect(cell, if index == current { ACCENT } else { WELL });
                });
                if ui.pressable(cell, other) || (index == wanted && index != current) {
                    self.view.picture.clone_from(other);
                }
            }
        });
    }
}

fn rename(cart: &mut Cart, old: &str, new: &str) -> crate::cart::Result<()> {
    words::within(new.to_owned(), described::NAME_BYTES)?;
    if new.is_empty() {
        refuse!("a picture needs a name");
    }
    let pictures = Arc::make_mut(&mut cart.pictures);
    if pictures.remove(old).and_then(|image| pictures.insert(new.to_owned(), image)).is_some() {
        refuse!("there is already a picture called {}", quoted(new));
    }
    change_backdrops(cart, old, |backdrops| {
        backdrops.iter_mut().filter(|backdrop| backdrop.picture == old).for_each(|it| it.picture = new.to_owned());
    });
    Ok(())
}

/// Changes the backdrops of each scene that shows a picture.
fn change_backdrops(cart: &mut Cart, picture: &str, change: impl Fn(&mut Vec<Backdrop>)) {
    for scene in &mut cart.scenes {
        if scene.setup.backdrops.iter().any(|backdrop| backdrop.picture == picture) {
            change(&mut Arc::make_mut(&mut Arc::make_mut(scene).setup).backdrops);
        }
    }
}
