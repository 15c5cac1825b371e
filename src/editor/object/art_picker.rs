//! A dialog for choosing a kind's picture, or the pictures of an animation, from the banks.

use super::pictures::{CELL, Cut, SIDE, drawn_part, stride};
use crate::cart::{Cart, Image};
use crate::editor::kit::*;
use crate::gfx::Flip;
use crate::limits::{BANKS, SPRITE_SIDE};

const HEIGHT: i32 = 16 * CELL;
const MOST_PICTURES: usize = 64;
const USUAL_SIZE: (i32, i32) = (2 * CELL, 2 * CELL);

pub struct ArtPicker {
    /// The animation that the pictures are for, with its direction. Without one, a single picture is chosen.
    pub animation: Option<(String, u8)>,
    title: String,
    current: Option<Cut>,
    bank: usize,
    scroll: i32,
}

impl ArtPicker {
    pub fn new(kind: &str, animation: Option<(String, u8)>, current: Option<Cut>, usual_bank: usize) -> ArtPicker {
        let title = match &animation {
            Some((name, _)) => format!("Choose the pictures of “{name}”"),
            None => format!("Choose a picture for “{kind}”"),
        };
        let (bank, scroll) = current.map_or((usual_bank.min(BANKS - 1), 0), |cut| (cut.bank, cut.part.y - HEIGHT / 2));
        ArtPicker { animation, title, current, bank, scroll }
    }

    /// `None` once it is dismissed, and no pictures while it is still open.
    pub fn show(&mut self, ui: &mut Ui, cart: &Cart) -> Option<Vec<Cut>> {
        ui.dialog(&self.title.clone(), (SIDE + SCROLL_BAR, HEIGHT + ROW + GAP), |ui, mut area| {
            let mut bar = area.cut_top(ROW);
            area.cut_top(GAP);
            ui.label(bar.cut_left(24), "Bank");
            let banks: [Command; BANKS] =
                ["0", "1", "2", "3", "4", "5", "6", "7"].map(|name| command("", name, name, ""));
            self.bank = ui.tabs(bar.cut_left(88), &banks, self.bank).unwrap_or(self.bank);
            let advice =
                if self.animation.is_some() { "Drag across them in order" } else { "Click one, or drag round it" };
            ui.paint(|canvas| canvas.right_label(bar, advice, FAINT));
            self.scroll -= ui.wheel(area) * 2 * CELL;
            ui.scroll_bar(area.cut_right(SCROLL_BAR), &mut self.scroll, area.height, SIDE);
            ui.clipped(area, |ui| self.show_bank(ui, area, &cart.banks[self.bank].image))
        })
    }

    fn show_bank(&self, ui: &mut Ui, area: Rect, image: &Image) -> Vec<Cut> {
        let in_bank =
            |(x, y): (i32, i32)| ((x - area.x).clamp(0, SIDE - 1), (y - area.y + self.scroll).clamp(0, SIDE - 1));
        let drag = ui.drag(area);
        let from = drag.or(ui.held(area)).map(|drag| drag.from).or(ui.hover(area).then(|| ui.mouse()));
        let parts = from.map_or(Vec::new(), |from| self.parts(image, in_bank(from), in_bank(ui.mouse())));
        ui.cursor(area, Cursor::Hand);
        if let Some(&part) = parts.first() {
            let sprite = Cut { bank: self.bank, part }.sprite();
            let more = if parts.len() > 1 { format!(" and {} more", parts.len() - 1) } else { String::new() };
            ui.status(format!("Sprite {sprite}{more}, {} by {} pixels", part.width, part.height), TEXT);
        }
        ui.paint(|canvas| {
            canvas.fill_rect(area, WELL);
            if drawn_part(image, image.bounds()).is_none() {
                canvas.centred_label(area.moved(0, -5), "Nothing is drawn in this bank yet.", FAINT);
                canvas.centred_label(area.moved(0, 5), "Until it has a picture, an object is a box.", FAINT);
            }
            canvas.camera = (-area.x, self.scroll - area.y);
            canvas.art(|canvas| _ = canvas.blit(image, image.bounds(), 0, 0, Flip::NONE));
            self.current.iter().filter(|cut| cut.bank == self.bank).for_each(|cut| canvas.rect(cut.part, ACCENT));
            parts.iter().for_each(|part| canvas.rect(*part, TEXT));
        });
        let chosen = parts.into_iter().filter(|_| drag.is_some_and(|drag| drag.ended));
        chosen.map(|part| Cut { bank: self.bank, part }).collect()
    }

    /// What a drag between two pixels of the bank chooses.
    fn parts(&self, image: &Image, from: (i32, i32), to: (i32, i32)) -> Vec<Rect> {
        let size = self.current.map(|cut| (cut.part.width, cut.part.height));
        let first = sprite_at(image, from, size);
        if self.animation.is_some() {
            let first = size.map_or(first, |size| aligned(from, size));
            let (last, (across, down)) =
                (aligned(to, (first.width, first.height)), stride((first.width, first.height)));
            let rows = (first.y.min(last.y)..=first.y.max(last.y)).step_by(down as usize);
            let columns = (first.x.min(last.x)..=first.x.max(last.x)).step_by(across as usize);
            return rows
                .flat_map(|y| columns.clone().map(move |x| Rect { x, y, ..first }))
                .take(MOST_PICTURES)
                .collect();
        }
        if (from.0 / CELL, from.1 / CELL) == (to.0 / CELL, to.1 / CELL)
            || from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)) < 3
        {
            return vec![first];
        }
        let reach = |from: i32, to: i32| {
            (to / CELL).clamp(from / CELL - SPRITE_SIDE as i32 / CELL + 1, from / CELL + SPRITE_SIDE as i32 / CELL - 1)
        };
        let cells = Rect::from_corners(from.0 / CELL, from.1 / CELL, reach(from.0, to.0), reach(from.1, to.1));
        vec![Rect::new(cells.x * CELL, cells.y * CELL, cells.width * CELL, cells.height * CELL)]
    }
}

fn aligned((x, y): (i32, i32), size: (i32, i32)) -> Rect {
    let (across, down) = stride(size);
    Rect::new((x / across * across).min(SIDE - across), (y / down * down).min(SIDE - down), size.0, size.1)
}

/// The sprite that a click most likely means: one character if its drawing ends there, or else a larger one.
fn sprite_at(image: &Image, place: (i32, i32), size: Option<(i32, i32)>) -> Rect {
    let cell = aligned(place, (CELL, CELL));
    let is_drawn = |x, y| image.get(x, y).is_some_and(|colour| colour != 0);
    let spills = (0..CELL).any(|step| {
        let (x, y) = (cell.x + step, cell.y + step);
        [cell.x, cell.right()].into_iter().any(|edge| is_drawn(edge - 1, y) && is_drawn(edge, y))
            || [cell.y, cell.bottom()].into_iter().any(|edge| is_drawn(x, edge - 1) && is_drawn(x, edge))
    });
    let is_whole = !spills && drawn_part(image, cell).is_some();
    if is_whole { cell } else { aligned(place, size.filter(|size| *size != (CELL, CELL)).unwrap_or(USUAL_SIZE)) }
}
