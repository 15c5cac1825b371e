//! The drawer under the map: a layer's bank as it is laid out, from which a drag takes a block of tiles.

use super::lens::{Point, between, plus, rect, size};
use super::marks::describe;
use super::shelf::{draw_tile, paint_stamp};
use super::tiles::Cells;
use super::{Here, MapEditor};
use crate::cart::stamps::{Mode, Stamp};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::limits::BANK_SIDE;

pub const HEIGHT: i32 = 68;
const SIDE: i32 = BANK_SIDE as i32;
const SCATTER: Command =
    command("map_scatter", "Scatter: any of the stamp's tiles", "z", "Paints each cell with one of them, at random.");

#[derive(Default)]
pub struct Sheet {
    pub is_open: bool,
    scroll: i32,
    /// The cell that a drag began on.
    from: Point,
    /// The tile that was last scrolled to.
    revealed: usize,
}

impl MapEditor {
    pub(super) fn show_sheet(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, area: Rect) {
        let Some(layer) = &here.layer else { return };
        let (bank, mut rest) = (&here.cart.banks[layer.bank], area.inset(GAP, GAP));
        let (shown, (across, down)) = (rest.cut_left(SIDE), layer.sheet_size());
        let tile_at = |number: usize| (number as i32 % across, number as i32 / across);
        let numbers = self.stamp.iter().flat_map(Stamp::numbers);
        let block = numbers.map(|number| rect(tile_at(number), (1, 1))).reduce(|a, b| {
            between((a.x.min(b.x), a.y.min(b.y)), (a.right().max(b.right()) - 1, a.bottom().max(b.bottom()) - 1))
        });
        if let Some(block) = block.filter(|_| ui.held(shown).is_none()) {
            let (first, pixels) = ((block.y * across + block.x) as usize, layer.pixels_of(block));
            if std::mem::replace(&mut self.sheet.revealed, first) != first {
                self.sheet.scroll = self.sheet.scroll.max(pixels.bottom() - shown.height).min(pixels.y);
            }
        }
        self.sheet.scroll -= ui.wheel(shown) * layer.tile_size().1.max(8);
        ui.scroll_bar(rest.cut_left(SCROLL_BAR), &mut self.sheet.scroll, shown.height, SIDE);

        let camera = (-shown.x, self.sheet.scroll - shown.y);
        let (column, row) = layer.cell_at(plus(ui.mouse(), camera));
        let cell = (column.clamp(0, across - 1), row.clamp(0, down - 1));
        let number = (cell.1 * across + cell.0) as usize;
        let hint = if number == 0 { "Tile 0 is always empty".to_owned() } else { describe(bank, number) };
        let is_pointed = ui.hint(shown, &format!("{hint}. Drag for several"));
        ui.cursor(shown, Cursor::Cross);
        if let Some(drag) = ui.drag(shown) {
            self.sheet.from = if drag.began { cell } else { self.sheet.from };
            self.sheet.scroll += 2 * (i32::from(drag.at.1 >= shown.bottom()) - i32::from(drag.at.1 < shown.y));
            self.choose_stamp(Stamp::picked_up(layer.stamp_of(bank, between(self.sheet.from, cell))));
            if drag.began && drag.clicks == 2 {
                draw_tile(document, layer, number);
            }
        }
        let chosen = ui.held(shown).map(|_| between(self.sheet.from, cell)).or(block);
        ui.clipped(shown.inset(-GAP, 0), |ui| {
            ui.paint(|canvas| {
                canvas.camera = camera;
                canvas.fill_rect(bank.image.bounds(), WELL);
                super::lens::cells(Rect::new(0, 0, across, down))
                    .map(|cell| layer.pixels_of(rect(cell, (1, 1))))
                    .for_each(|art| canvas.set_pixel(art.x, art.y, RAISED));
                canvas.art(|canvas| _ = canvas.draw_image(&bank.image, 0, 0));
                if is_pointed {
                    canvas.rect(layer.pixels_of(rect(cell, (1, 1))), TEXT);
                }
                chosen.into_iter().for_each(|block| canvas.highlight(layer.pixels_of(block).inset(1, 1), ACCENT));
            });
        });
        self.show_stamp(ui, document, here, rest);
    }

    /// The stamp as it will be painted, flips and all.
    fn show_stamp(&mut self, ui: &mut Ui, document: &mut Document, here: &Here, mut area: Rect) {
        area.cut_left(1);
        let is_scattered = self.stamp.as_ref().is_some_and(|stamp| stamp.mode == Mode::Scatter);
        if ui.tool(area.cut_bottom(BUTTON).middle(BUTTON, BUTTON), SCATTER, is_scattered) {
            self.switch_mode(ui, document, Mode::Scatter);
        }
        let Some(stamp) = &self.stamp else { return };
        let (preview, (columns, rows)) = (area.cut_top(area.width), size(stamp.tiles.bounds()));
        ui.hint(preview, "What is painted");
        ui.paint(|canvas| {
            canvas.fill_rect(preview, WELL);
            paint_stamp(canvas, preview.inset(1, 1), &here.cart, &stamp.tiles);
            canvas.centred_label(area, &format!("{columns}x{rows}"), FAINT);
        });
    }
}
