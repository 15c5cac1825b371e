//! The game at its own size, with collision shapes and paths over it, and the values of the object that was clicked.

use super::tree::Tree;
use super::{Debugger, Pace, Subject, View, values};
use crate::console::Machine;
use crate::editor::kit::*;
use crate::gfx::colour;
use crate::stage::space::pair;
use crate::stage::{Figure, Slot};

const PANEL_SIZE: (i32, i32) = (118, 116);

const OVERLAYS: [Command; 3] = [
    command("", "Collision shapes", "f2", "Boxes are green and masks pink. The cross is the hot spot."),
    command("", "Tile flags", "f3", "Solid is blue, one-way green, ladder yellow and hazard red."),
    command("", "Paths", "f4", "Where paths and patrols lead."),
];
const SHOW: Command = command("eye", "Show collisions and paths", "", "");
/// By flag, with the last for any other.
const TILE_INKS: [u8; 5] = [colour::LIGHT_BLUE, GOOD, ACCENT, BAD, SOFT];
const MASK_INK: u8 = 0x6b;

#[derive(Default)]
pub struct GameView {
    /// How far down the picture is moved, to bring out what a bar hides.
    pub shift: i32,
    /// Which of `OVERLAYS` are on.
    overlays: [bool; 3],
    /// An object's number, which outlasts its slot.
    chosen: Option<u64>,
    is_panel_at_left: bool,
    fields: Tree,
}

/// The smallest wins, since a larger one can be clicked elsewhere.
fn figure_at(figures: &[Figure], (x, y): (i32, i32)) -> Option<&Figure> {
    let is_there = |figure: &&Figure| figure.clip.contains(pair(x, y)) && figure.outline.grown(1).contains(pair(x, y));
    figures.iter().filter(is_there).min_by_key(|figure| figure.outline.size().x * figure.outline.size().y)
}

impl Debugger {
    pub(super) fn show_overlay_menu(&mut self, area: Rect) {
        let overlays = &mut self.game.overlays;
        if self.ui.tool(area, SHOW, overlays.contains(&true)) {
            let item = |(command, is_on): (Command<'static>, &bool)| {
                Item::from(Command { icon: if *is_on { "tick" } else { "" }, ..command })
            };
            self.ui.open("overlays", Menu::new(area, OVERLAYS.into_iter().zip(&*overlays).map(item)));
        }
        if let Some(index) = self.ui.chosen("overlays").or(OVERLAYS.iter().position(|command| self.ui.command(command)))
        {
            overlays[index] ^= true;
            self.view = View::Game;
        }
    }

    pub(super) fn show_game(&mut self, subject: &Subject) {
        let (machine, stage, view) = (subject.machine(), subject.machine().stage(), &mut self.game);
        let figures = stage.figures();
        let chosen = stage.present().into_iter().find(|slot| Some(stage.object(*slot).id) == view.chosen);
        let mut panel = BODY.inset(3, 3);
        let panel = if view.is_panel_at_left { panel.cut_left(PANEL_SIZE.0) } else { panel.cut_right(PANEL_SIZE.0) }
            .cut_top(PANEL_SIZE.1);
        let is_over_game = self.ui.hover(BODY) && !(chosen.is_some() && self.ui.hover(panel));
        let (x, y) = (self.ui.mouse().0, self.ui.mouse().1 - view.shift);
        let can_pick = is_over_game && self.pace == Pace::Paused;
        let pointed = figure_at(&figures, (x, y)).filter(|_| can_pick).map(|figure| figure.slot);
        if let Some(item) = pointed.and_then(|slot| values::object(machine, slot)) {
            self.ui.hint(BODY, &format!("{} {}", item.name, item.text(machine)));
            self.ui.cursor(BODY, Cursor::Hand);
        }
        if can_pick {
            view.shift = (view.shift + self.ui.wheel(BODY) * BODY.y).clamp(-HINT_BAR.height, BODY.y);
            view.shift = if view.shift.abs() < 3 { 0 } else { view.shift };
            if self.ui.clicked(BODY) {
                (view.chosen, view.is_panel_at_left) =
                    (pointed.map(|slot| stage.object(slot).id), x > SCREEN.width / 2);
            }
        }
        self.ui.clipped(BODY, |ui| {
            ui.paint(|canvas| {
                self.screen.paint(canvas, view.shift);
                view.paint_overlays(canvas, machine, &figures, [(pointed, TEXT), (chosen, ACCENT)]);
            });
        });
        if let Some(slot) = chosen {
            self.show_object(machine, slot, panel);
        }
    }

    fn show_object(&mut self, machine: &Machine, slot: Slot, area: Rect) {
        let (Some(item), mut inside) = (values::object(machine, slot), area.inset(1, 1)) else { return };
        let mut title = inside.cut_top(ROW);
        self.ui.paint(|canvas| {
            canvas.rounded(area, EDGE);
            canvas.fill_rect(title, PANEL);
            canvas.label(title.inset(3, 0), &item.name, ACCENT);
        });
        if self.ui.tool(title.cut_right(ROW), command("close", "Close", "", ""), false) {
            self.game.chosen = None;
        }
        self.game.fields.show(&mut self.ui, inside, machine, (self.moment, slot.into()), || item.parts(machine, 1000));
    }
}

impl GameView {
    pub fn has_overlay(&self) -> bool {
        self.overlays.contains(&true)
    }

    fn paint_overlays(&self, canvas: &mut Canvas, machine: &Machine, figures: &[Figure], lit: [(Option<Slot>, u8); 2]) {
        let [shapes, tiles, paths] = self.overlays;
        let within =
            |canvas: &mut Canvas, clip| canvas.set_clip(Rect::from(clip).moved(0, self.shift).intersection(BODY));
        canvas.camera = (0, -self.shift);
        for tile in if tiles { machine.stage().flagged_tiles(machine.banks()) } else { Vec::new() } {
            within(canvas, tile.clip);
            let (mut area, flag) =
                (Rect::from(tile.bounds), (tile.flags.trailing_zeros() as usize).min(TILE_INKS.len() - 1));
            canvas.rect(if flag == 1 { area.cut_top(2) } else { area }, TILE_INKS[flag]);
        }
        for figure in figures {
            within(canvas, figure.clip);
            let is_chosen = lit[1].0 == Some(figure.slot);
            if paths || is_chosen {
                figure.route.windows(2).for_each(|leg| canvas.line(leg[0].x, leg[0].y, leg[1].x, leg[1].y, WARNING));
                figure.route.iter().for_each(|node| canvas.fill_rect(Rect::new(node.x - 1, node.y - 1, 3, 3), TEXT));
            }
            if shapes {
                figure.body.into_iter().for_each(|body| canvas.rect(body.into(), GOOD));
                figure.mask_edge.iter().for_each(|pixel| canvas.set_pixel(pixel.x, pixel.y, MASK_INK));
                canvas.rounded(Rect::new(figure.hot_spot.x - 1, figure.hot_spot.y - 1, 3, 3), TEXT);
            }
            for (_, ink) in lit.into_iter().filter(|(slot, _)| *slot == Some(figure.slot)) {
                canvas.highlight(Rect::from(figure.outline).inset(-1, -1), ink);
            }
        }
    }
}
