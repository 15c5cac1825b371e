//! The storyboard: every scene as a card, in the order that they are played.

use super::{WorldEditor, reorder};
use crate::cart::Cart;
use crate::editor::Document;
use crate::editor::kit::*;
use crate::editor::map::lens::Point;

const PICTURE: Point = (48, 30);
const PITCH: i32 = PICTURE.0 + 5;
const MARGIN: i32 = 3;
pub const HEIGHT: i32 = MARGIN + PICTURE.1 + LINE + 1 + SCROLL_BAR;
const EDGE_SCROLL: i32 = 4;

const PREVIOUS: Command = command("", "Previous scene", "pageup [", "");
const NEXT: Command = command("", "Next scene", "pagedown ]", "");
const EARLIER: Command = command("", "Move it earlier", "shift+pageup", "");
const LATER: Command = command("", "Move it later", "shift+pagedown", "");

/// The part of the storyboard above its scroll bar.
pub fn cards(board: Rect) -> Rect {
    Rect { height: board.height - SCROLL_BAR, ..board }
}

impl WorldEditor {
    pub(super) fn reveal_card(&mut self, index: usize, board: Rect) {
        let start = index as i32 * PITCH;
        self.view.scroll = self.view.scroll.max(start + PITCH + MARGIN - board.width).min(start);
    }

    /// The gap between cards that is nearest to a place. Gap 0 is before the first.
    pub(super) fn gap_at(&self, cart: &Cart, board: Rect, (x, _): Point) -> usize {
        ((x - board.x + self.view.scroll + PITCH / 2).max(0) as usize / PITCH as usize).min(cart.scenes.len())
    }

    pub(super) fn show_storyboard(&mut self, ui: &mut Ui, document: &mut Document, cart: &Cart, board: Rect) {
        let (area, count, current, mouse) = (cards(board), cart.scenes.len(), document.focus.scene, ui.mouse());
        let is_sorting =
            self.dragged().is_some_and(|carried| !carried.is_from_grid) && board.contains(mouse.0, mouse.1);
        self.view.scroll -= ui.wheel(area) * PITCH;
        if is_sorting && ui.is_new_frame() {
            self.view.scroll +=
                EDGE_SCROLL * (i32::from(mouse.0 >= board.right() - BUTTON) - i32::from(mouse.0 < board.x + BUTTON));
        }
        ui.scroll_bar(
            { board }.cut_bottom(SCROLL_BAR),
            &mut self.view.scroll,
            area.width,
            count as i32 * PITCH + MARGIN,
        );
        let left = area.x + MARGIN - self.view.scroll;
        let picture = |index: usize| Rect::new(left + index as i32 * PITCH, area.y + MARGIN, PICTURE.0, PICTURE.1);
        let pointed = usize::try_from((mouse.0 - left + 2).div_euclid(PITCH))
            .ok()
            .filter(|index| *index < count && ui.hover(area));
        if let Some(index) = pointed.filter(|_| self.carried.is_none()) {
            let place =
                if index == 0 { "where the game starts".to_owned() } else { format!("scene {} of {count}", index + 1) };
            ui.hint(area, &format!("{}, {place}", shortened(&cart.scenes[index].name, 20)));
        }
        ui.paint(|canvas| {
            if count == 0 {
                canvas.centred_label(area, "No scene yet. Click a cell above to make a room.", FAINT);
            }
            for (index, scene) in
                cart.scenes.iter().enumerate().filter(|(index, _)| !picture(*index).intersection(area).is_empty())
            {
                let picture = picture(index);
                self.thumbnails.paint(canvas, picture, cart, scene);
                let edge = if index == current {
                    ACCENT
                } else if pointed == Some(index) {
                    TEXT
                } else {
                    RAISED
                };
                canvas.rect(picture.inset(-1, -1), edge);
                let name = Rect { y: picture.bottom() + 1, height: LINE, ..picture.inset(-1, 0) };
                canvas.centred_label(name, &scene.name, if index == current { TEXT } else { SOFT });
                if index == 0 {
                    canvas.outlined_icon(picture.x + 2, picture.y + 1, "map_first", GOOD);
                }
            }
            if is_sorting {
                let gap = picture(self.gap_at(cart, board, mouse));
                canvas.fill_rect(Rect::new(gap.x - 4, area.y, 3, area.height), ACCENT);
            }
        });
        if let Some((drag, index)) = ui.drag(area).filter(|drag| drag.began).zip(pointed) {
            self.press(ui, document, index, drag, false);
        }
        let step = isize::from(ui.command(NEXT)) - isize::from(ui.command(PREVIOUS));
        let shift = isize::from(ui.command(LATER)) - isize::from(ui.command(EARLIER));
        match current.checked_add_signed(step + shift).filter(|to| *to < count && *to != current) {
            Some(to) if shift != 0 => reorder(document, current, to),
            Some(to) => document.focus.scene = to,
            None => {}
        }
    }
}
