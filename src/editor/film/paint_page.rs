//! The Paint page: the sprite editor's easel on one frame, and adding and removing frames.

use std::sync::Arc;

use super::cutting::{self, Piece};
use super::display::Shown;
use super::{FilmEditor, Open};
use crate::cart::{Colours, Film};
use crate::editor::Document;
use crate::editor::easel::{Change, OnionSkin, Pose, Subject};
use crate::editor::kit::*;
use crate::gfx::{Image, Palette};

const ONION: Command =
    command("paint_onion", "Onion skin", "k", "Shows the frames before and after through transparent pixels.");
const ADD: Command = command("plus", "New frame", "n", "An empty one, after this.");
const COPY: Command = command("copy", "Duplicate the frame", "shift+n", "Puts a copy after it, to change a little.");
const DELETE: Command = command("delete", "Delete the frame", "shift+delete", "");

impl FilmEditor {
    pub(super) fn show_easel(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        [toolbar, canvas]: [Rect; 2],
        open: &Open,
        shown: &Shown,
    ) {
        let (cart, film) = (document.cart(), &open.film);
        let posed = (open.name.clone(), open.frame);
        if self.view.posed != posed {
            if self.view.posed.0 == posed.0 {
                self.view.pose.deselect()
            } else {
                self.view.pose = Pose::default()
            }
            (self.view.posed, self.stroke) = (posed, None);
        }
        let neighbours = [(open.frame.wrapping_sub(1), false), (open.frame + 1, true)].into_iter();
        let onion_skins: Vec<OnionSkin> = neighbours
            .filter(|(frame, _)| !self.hides_onion_skins && self.playing.is_none() && *frame < film.frames())
            .map(|(frame, is_later)| OnionSkin {
                image: Shown::frame(&mut self.viewer, &cart, film, frame).image,
                offset: (0, 0),
                is_later,
            })
            .collect();
        self.stroke.take_if(|stroke| stroke.image.bounds() != shown.image.bounds());
        let (image, reserved) =
            (self.stroke.as_ref().map_or(&shown.image, |stroke| &stroke.image), &cart.film_colours());
        let subject =
            Subject { image, colours: &shown.colours, reserved, onion_skins: &onion_skins, grid: (8, 8), flags: &[] };
        let (can_paint, pose) = (film.script.colours.is_some(), &mut self.view.pose);
        let change = ui.enabled(can_paint, |ui| {
            self.easel.show_canvas(ui, canvas, pose, &subject).or(self.easel.show_toolbar(ui, toolbar, pose, &subject))
        });
        if !can_paint {
            ui.status("To paint on it, give it some of the cart's colours on the Quality page", WARNING);
        }
        if change.is_some() {
            (self.stroke, self.playing) = (change, None);
        }
        // Storing a frame remakes its block, so that waits for the end of the stroke.
        if let Some(change) =
            self.stroke.take_if(|_| ui.held(canvas).is_none()).filter(|change| change.image != shown.image)
        {
            store(document, open, change);
        }
    }

    pub(super) fn show_frame_tools(&mut self, ui: &mut Ui, document: &mut Document, mut row: Rect, open: &Open) {
        let (film, frame) = (&open.film, open.frame);
        if ui.enabled(film.frames() > 1, |ui| ui.tool(row.cut_right(BUTTON), DELETE, false)) {
            self.splice(document, open, "delete a frame", cutting::replacing(film, frame..frame + 1, []), frame);
        }
        let after = |piece| cutting::replacing(film, frame + 1..frame + 1, [Piece { starts_clip: false, ..piece }]);
        if ui.tool(row.cut_right(BUTTON), COPY, false) {
            self.splice(document, open, "duplicate a frame", after(Piece::of(film, frame..frame + 1)), frame + 1);
        }
        if ui.tool(row.cut_right(BUTTON), ADD, false) {
            let palette =
                self.viewer.picture(&film.reel, frame).map_or(Palette::ted(), |picture| picture.palette.clone());
            let mut blank = Image::new(film.reel.width, film.reel.height);
            blank.pixels.fill(film.script.transparent.unwrap_or(0));
            if let Ok(blank) = cutting::still(&blank, &palette, 1, Default::default()) {
                self.splice(document, open, "add a frame", after(Piece::of(&Arc::new(blank), 0..1)), frame + 1);
            }
        }
        row.cut_right(2 * GAP);
        self.hides_onion_skins ^= ui.tool(row.cut_right(BUTTON), ONION, !self.hides_onion_skins);
        row.cut_right(2 * GAP);
        self.easel.show_swatch(ui, row.cut_right(30).inset(0, 1));
    }
}

fn store(document: &mut Document, open: &Open, Change { name, mut image, colours, .. }: Change) {
    let script = &open.film.script;
    let transparent = script.transparent.or(image.pixels.contains(&0).then_some(0));
    image.pixels.iter_mut().filter(|pixel| **pixel == 0).for_each(|pixel| *pixel = transparent.unwrap_or(0));
    document.try_edit(&name.to_lowercase(), |cart| {
        // What a paste added to the cart's colours is kept, but not the film's own, which were only on show.
        let added = colours.iter().flat_map(|colours| colours.0.into_iter().enumerate());
        for (slot, colour) in added.filter(|(slot, _)| !open.film.entries().contains(&(Colours::FIRST + slot))) {
            Arc::make_mut(&mut cart.colours).0[slot] = colour;
        }
        let mut film: Film = cutting::retouched(&open.film, open.frame..open.frame + 1, &|_| true, |_, picture| {
            (picture.image, picture.palette) = (image.clone(), open.film.palette_in(cart, &picture.palette));
        })?;
        film.script.transparent = transparent;
        Arc::make_mut(&mut cart.films).insert(open.name.clone(), film.into());
        Ok(())
    });
}
