//! The sheet on the screen, and what the mouse does to it.

use std::ops::Range;

use super::builder::Purpose;
use super::choices::complaint;
use super::commands::{self, Deed};
use super::last_run::LastRun;
use super::layout::{Card, GUTTER, HEADING, Plan, WIDTH, column};
use super::outline::{Side, Spot};
use super::sentence::{LEADING, unknown_name};
use super::work::Work;
use crate::cart::events::{Event, Group};
use crate::editor::kit::*;
use crate::editor::object::kinds::counted;

const PIXELS_A_NOTCH: i32 = 2 * LEADING;
/// A press becomes a drag after so many pixels.
const SLACK: i32 = 4;
const FOOT: i32 = BUTTON + 2 * GAP + 1;

/// What is under the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    Row(usize),
    Fold(usize),
    /// A group's name, or an event's note.
    Title(usize),
    /// With the argument, if it is on one.
    Clause(Spot, Option<usize>),
    /// What joins a condition to the one above.
    Joint(Spot),
    Plus(Spot),
}

#[derive(Clone)]
enum Drop {
    Rows(Range<usize>, usize),
    Clause(Spot, Spot),
}

impl Hit {
    fn row(self) -> usize {
        match self {
            Hit::Row(row) | Hit::Fold(row) | Hit::Title(row) => row,
            Hit::Clause(spot, _) | Hit::Joint(spot) | Hit::Plus(spot) => spot.row,
        }
    }
}

/// Places are measured from the top of the sheet.
fn hit_at(plan: &Plan, (x, y): (i32, i32)) -> Option<Hit> {
    let row = Some(plan.row_at(y)).filter(|&row| y >= 0 && row < plan.lines.len())?;
    let Some(event) = plan.event(row) else {
        let name_width = plan.heading(row).map_or(0, |group| text_width(&group.name));
        return Some(if x < GUTTER {
            Hit::Fold(row)
        } else if x < GUTTER + name_width {
            Hit::Title(row)
        } else {
            Hit::Row(row)
        });
    };
    let card = Card::new(event, plan.top(row));
    for side in Side::BOTH {
        let sentences = card.sentences(side);
        if card.plus(side).contains(x, y) {
            return Some(Hit::Plus(Spot { row, side, index: sentences.len() }));
        }
        if let Some(index) = (0..sentences.len()).find(|&index| card.strip(side, index).contains(x, y)) {
            let spot = Spot { row, side, index };
            return Some(match card.joint(index).is_some_and(|joint| joint.contains(x, y)) {
                true => Hit::Joint(spot),
                false => Hit::Clause(spot, sentences[index].argument_at((x, y))),
            });
        }
    }
    Some(if y < card.body.y && x >= GUTTER { Hit::Title(row) } else { Hit::Row(row) })
}

impl Work<'_> {
    pub fn show_sheet(&mut self, mut area: Rect) {
        let titles = area.cut_top(LINE + 1);
        self.ui.paint(|canvas| {
            canvas.label(column(Side::When, titles.y, LINE).inset(5, 0), "When", FAINT);
            canvas.label(column(Side::Then, titles.y, LINE).inset(5, 0), "Then", FAINT);
        });
        self.ui.fill(area, WELL);
        self.scroll(area);
        area.width = WIDTH;
        let plan = self.plan();
        let end = area.y + plan.top(plan.lines.len()) - self.state.view.scroll;
        let mut foot = Rect::new(GUTTER, end + GAP, WIDTH, BUTTON);
        let pressed = self.ui.clipped(area, |ui| {
            if plan.lines.is_empty() {
                ui.paint(|canvas| _ = canvas.paragraph(Rect::new(GUTTER, end + 28, 284, 90), WELCOME, SOFT));
            }
            let is_new = ui.button_with(foot.cut_left(68), "New event", Command { key: "", ..commands::NEW }, false);
            let ready = Command { key: "", ..commands::READY };
            (is_new, ui.button_with(foot.cut_left(104).moved(GAP, 0), "Ready-made rule", ready, false))
        });
        if pressed != (false, false) {
            self.open(Purpose::NewEvent(plan.lines.len()), if pressed.1 { super::recipes::TOPIC } else { "" });
        }
        self.use_mouse(area);
        self.paint_rows(area);
    }

    fn scroll(&mut self, mut area: Rect) {
        if std::mem::take(&mut self.state.must_reveal) {
            let caret = self.state.view.caret;
            if let (Some(group), Some(_)) = (self.plan().group_of(caret), self.plan().number(caret)) {
                self.state.view.folded.retain(|name| *name != group.name);
            }
            let plan = self.plan();
            let mut wanted = (plan.top(caret), plan.top(caret + 1) + FOOT * i32::from(caret + 1 >= plan.lines.len()));
            if let (Some(spot), Some(event)) = (self.spot(), plan.event(caret))
                && wanted.1 - wanted.0 > area.height
            {
                let strip = Card::new(event, wanted.0).strip(spot.side, spot.index);
                wanted = (strip.y, strip.bottom());
            }
            self.state.view.scroll = self.state.view.scroll.max(wanted.1 - area.height).min(wanted.0);
        }
        let (plan, scroll) = (self.plan(), &mut self.state.view.scroll);
        *scroll -= self.ui.wheel(area) * PIXELS_A_NOTCH;
        self.ui.scroll_bar(area.cut_right(SCROLL_BAR), scroll, area.height, plan.top(plan.lines.len()) + FOOT);
    }

    fn in_sheet(&self, area: Rect) -> (i32, i32) {
        (self.ui.mouse().0, self.ui.mouse().1 - area.y + self.state.view.scroll)
    }

    fn use_mouse(&mut self, area: Rect) {
        let Some(drag) = self.ui.drag(area) else { return };
        if drag.began {
            let hit = hit_at(&self.plan(), self.in_sheet(area));
            self.state.grip = hit.map(|hit| (hit, false)).filter(|_| drag.button == MouseButton::Left);
            hit.inspect(|hit| self.press(*hit));
            if drag.button == MouseButton::Right {
                commands::open_menu(self, self.ui.at_mouse());
            }
        }
        let Some((hit, was_dragged)) = self.state.grip else { return };
        let is_dragged = was_dragged || (drag.at.0 - drag.from.0).abs().max((drag.at.1 - drag.from.1).abs()) > SLACK;
        self.state.grip = Some((hit, is_dragged));
        if is_dragged {
            let inside = area.inset(0, LEADING);
            self.state.view.scroll += (drag.at.1 - drag.at.1.clamp(inside.y, inside.bottom())).clamp(-40, 40) / 3;
        }
        if drag.ended {
            match self.drop(area) {
                Some(Drop::Rows(span, to)) => self.move_rows(span, to),
                Some(Drop::Clause(from, to)) => self.move_clause(from, to),
                None if is_dragged => {}
                None => self.release(hit, drag.clicks),
            }
            self.state.grip = None;
        }
    }

    fn press(&mut self, hit: Hit) {
        let (row, is_in_span) = (hit.row(), self.spot().is_none() && self.span().contains(&hit.row()));
        let view = &mut self.state.view;
        match hit {
            _ if self.ui.is_down(Key::Shift) => (view.caret, view.clause) = (row, None),
            Hit::Clause(spot, _) | Hit::Joint(spot) => {
                (view.anchor, view.caret, view.clause) = (row, row, Some((spot.side, spot.index)))
            }
            // Several rows can be dragged together, so they stay selected until the button is let go.
            Hit::Row(_) if is_in_span && view.anchor != view.caret => {}
            _ => (view.anchor, view.caret, view.clause) = (row, row, None),
        }
    }

    fn release(&mut self, hit: Hit, clicks: u32) {
        match hit {
            _ if self.ui.is_down(Key::Shift) => {}
            Hit::Clause(spot, Some(argument)) => self.edit_argument(spot, argument),
            Hit::Clause(spot, None) if clicks == 2 => self.open(Purpose::Replace(spot), ""),
            Hit::Plus(spot) => self.open(Purpose::Add(spot), ""),
            Hit::Joint(_) => self.perform(Deed::Or),
            Hit::Fold(_) => self.perform(Deed::Fold),
            Hit::Title(_) if clicks == 2 => self.perform(Deed::Note),
            Hit::Row(row) => (self.state.view.anchor, self.state.view.caret) = (row, row),
            Hit::Clause(..) | Hit::Title(_) => {}
        }
    }

    /// What letting go now would do.
    fn drop(&mut self, area: Rect) -> Option<Drop> {
        let ((hit, _), plan, y) =
            (self.state.grip.filter(|(_, is_dragged)| *is_dragged)?, self.plan(), self.in_sheet(area).1);
        let row = plan.row_at(y.max(0));
        if let Hit::Clause(..) | Hit::Joint(_) = hit {
            let from = self.spot()?;
            let card = Card::new(plan.event(row)?, plan.top(row));
            let index = card.sentences(from.side).partition_point(|sentence| sentence.area.middle(0, 0).y < y);
            return Some(Drop::Clause(from, Spot { row, side: from.side, index }));
        }
        let is_low = row < plan.lines.len() && y > (plan.top(row) + plan.top(row + 1)) / 2;
        let (span, to) = (self.span(), if is_low { plan.row_at(plan.top(row + 1)) } else { row });
        Some(Drop::Rows(span.clone(), plan.destination(&span, to)))
    }

    fn paint_rows(&mut self, area: Rect) {
        let (plan, cart, span, spot) = (self.plan(), self.document.cart(), self.span(), self.spot());
        let drop = self.ui.held(area).and_then(|_| self.drop(area));
        let hit = (self.ui.hover(area) && drop.is_none()).then(|| hit_at(&plan, self.in_sheet(area))).flatten();
        let file = crate::stage::compile::chunk_name(self.id().scene(&cart));
        let breakpoints = self.document.breakpoints().numbers_in(&file);
        let run = LastRun::new(&self.document.run, self.id().scene(&cart));
        let selected = if spot.is_some() { 0..0 } else { span };
        let (scroll, folded) = (self.state.view.scroll, &self.state.view.folded);
        let scene = Painter { plan: &plan, cart: &cart, run: &run, breakpoints, selected, spot, hit };
        scene.explain(self.ui, area, self.state.view.caret);
        self.ui.cursor(
            area,
            match hit {
                _ if drop.is_some() => Cursor::Move,
                Some(Hit::Clause(_, Some(_)) | Hit::Joint(_) | Hit::Plus(_) | Hit::Fold(_)) => Cursor::Hand,
                _ => Cursor::Arrow,
            },
        );
        self.ui.clipped(area, |ui| {
            ui.paint(|canvas| {
                canvas.camera = (0, scroll - area.y);
                let rows = plan.row_at(scroll)..plan.lines.len().min(plan.row_at(scroll + area.height) + 1);
                for row in rows.filter(|&row| plan.lines[row].height > 0) {
                    match (plan.event(row), plan.heading(row)) {
                        (Some(event), _) => scene.event(canvas, row, event),
                        (_, Some(group)) => scene.heading(canvas, row, group, folded.contains(&group.name)),
                        _ => {}
                    }
                }
                drop.inspect(|drop| canvas.fill_rect(scene.marker(drop), ACCENT));
            })
        });
    }
}

const WELCOME: &str = "Events are the rules of your game:\n\n    when  hero collides with gem\n    then  destroy gem, add 10 to score\n\n\
    Each is put together from menus. For a quick start, take a ready-made rule such as collecting gems to win.";

struct Painter<'a> {
    plan: &'a Plan,
    cart: &'a crate::cart::Cart,
    run: &'a LastRun<'a>,
    breakpoints: Vec<usize>,
    selected: Range<usize>,
    spot: Option<Spot>,
    hit: Option<Hit>,
}

impl Painter<'_> {
    fn heading(&self, canvas: &mut Canvas, row: usize, group: &Group, is_folded: bool) {
        let mut area = Rect::new(0, self.plan.top(row), WIDTH, HEADING - 1);
        canvas.fill_rect(area, if self.selected.contains(&row) { SELECTED } else { RAISED });
        let ink = if self.hit == Some(Hit::Fold(row)) { ACCENT } else { SOFT };
        canvas.centred_label(area.cut_left(GUTTER), if is_folded { "▶" } else { "▼" }, ink);
        let count = counted(group.events.len(), "event") + if group.is_off { ", starts off" } else { "" };
        canvas.label(area.cut_right(text_width(&count) + 3), &count, if group.is_off { WARNING } else { FAINT });
        canvas.label(area, &group.name, TEXT);
    }

    fn event(&self, canvas: &mut Canvas, row: usize, event: &Event) {
        let (card, number) = (Card::new(event, self.plan.top(row)), self.plan.number(row).unwrap_or(0));
        let is_selected = self.selected.contains(&row);
        canvas.fill_rect(card.area, PANEL);
        let (paper, ink) = match self.run.outcome(event, number) {
            _ if event.is_off => (PANEL, FAINT),
            Some(Err(_)) => (BAD, WELL),
            _ if self.breakpoints.contains(&number) => (WARNING, WELL),
            Some(Ok(1..)) => (GOOD, WELL),
            _ => (RAISED, SOFT),
        };
        let gutter = Rect { width: GUTTER - 1, ..card.area };
        canvas.fill_rect(gutter, paper);
        let face = if event.is_off { "off".to_owned() } else { number.to_string() };
        canvas.centred_label(Rect { y: card.body.y + 1, height: LEADING, ..gutter }, &face, ink);
        if event.is_locked && card.body.height >= 2 * LEADING {
            let (x, y) = (gutter.x + gutter.width / 2 - 3, card.body.y + LEADING + 1);
            canvas.rect(Rect::new(x + 1, y, 5, 5), ink);
            canvas.fill_rect(Rect::new(x, y + 3, 7, 5), ink);
        }
        for (index, line) in (0..).zip(&card.note) {
            canvas.text(FONT, line, GUTTER + 2, card.area.y + 1 + index * LINE, FAINT);
        }
        canvas.fill_rect(Rect { x: column(Side::Then, 0, 0).x - 1, width: 1, ..card.body }, WELL);
        for side in Side::BOTH {
            self.clauses(canvas, &card, Spot { row, side, index: 0 }, event.is_off);
        }
        if is_selected {
            canvas.rect(card.area, ACCENT);
        }
    }

    fn clauses(&self, canvas: &mut Canvas, card: &Card, first: Spot, is_off: bool) {
        let (side, sentences) = (first.side, card.sentences(first.side));
        for (index, sentence) in sentences.iter().enumerate() {
            let (spot, strip) = (Spot { index, ..first }, card.strip(side, index));
            if self.spot == Some(spot) {
                canvas.rounded(strip, SELECTED);
            }
            if let Some(joint) = card.joint(index).filter(|_| self.hit == Some(Hit::Joint(spot))) {
                canvas.rounded(joint, EDGE);
            }
            let bullet = Rect::new(strip.x + 1, strip.y + 5, 2, 2);
            match index.checked_sub(1).filter(|_| sentence.clause.is_alternative) {
                // A line from the bullet above shows how far the alternatives reach.
                Some(above) => {
                    let y = card.strip(side, above).y + 5;
                    canvas.fill_rect(
                        Rect { y, height: bullet.bottom() - y, ..bullet },
                        if is_off { FAINT } else { ACCENT },
                    );
                }
                None => canvas.fill_rect(bullet, FAINT),
            }
            let lit = match self.hit {
                Some(Hit::Clause(pointed, Some(argument))) if pointed == spot => Some((argument, EDGE)),
                _ => None,
            };
            sentence.paint(canvas, self.cart, lit, is_off);
        }
        let (mut plus, is_pointed) =
            (card.plus(side), self.hit == Some(Hit::Plus(Spot { index: sentences.len(), ..first })));
        if is_pointed {
            canvas.rounded(plus, EDGE);
        }
        let ink = if is_pointed { TEXT } else { FAINT };
        canvas.icon(plus.cut_right(9), "rule_more", ink);
        if sentences.is_empty() {
            canvas.label(plus.inset(5, 0), if side == Side::When { "always" } else { "do what?" }, ink);
        }
    }

    fn marker(&self, drop: &Drop) -> Rect {
        match *drop {
            Drop::Rows(_, to) => Rect::new(0, self.plan.top(to) - 1, WIDTH, 2),
            Drop::Clause(_, Spot { row, side, index }) => {
                let card = self.plan.event(row).map(|event| Card::new(event, self.plan.top(row)));
                let y =
                    |card: Card| index.checked_sub(1).map_or(card.body.y + 1, |above| card.strip(side, above).bottom());
                column(side, card.map_or(0, y) - 1, 2)
            }
        }
    }

    /// Fills the hint line.
    fn explain(&self, ui: &mut Ui, area: Rect, caret: usize) {
        let outcome = |row| self.run.outcome(self.plan.event(row)?, self.plan.number(row)?);
        if let Some(Err(message)) = outcome(caret) {
            ui.status(message, BAD);
        }
        let Some(hit) = self.hit else { return };
        let clause = |spot: Spot| self.plan.event(spot.row).map(|event| &spot.side.of(event)[spot.index]);
        let (mut key, mut help) = ("", "");
        let text = match hit {
            Hit::Fold(_) => "Fold or unfold the group".to_owned(),
            Hit::Title(_) => "Double click to change it".to_owned(),
            Hit::Joint(spot) if clause(spot).is_some_and(|clause| clause.is_alternative) => {
                "Either will do. Click to need both".to_owned()
            }
            Hit::Joint(_) => "Both are needed. Click for or".to_owned(),
            Hit::Plus(spot) => {
                let about = if spot.side == Side::When { commands::CONDITION } else { commands::ACTION };
                (key, help) = (about.key, about.help);
                about.name.to_owned()
            }
            Hit::Clause(spot, argument) => {
                help = clause(spot).map_or("", |clause| clause.phrase.help);
                match argument.map(|index| unknown_name(self.cart, clause(spot)?, index)) {
                    Some(Some(unknown)) => complaint(self.cart, unknown),
                    Some(None) => "Click to change this".to_owned(),
                    None => format!("Drag the {}, or double click to replace it", spot.side.noun()),
                }
            }
            Hit::Row(row) => match outcome(row) {
                Some(Err(message)) => message.to_owned(),
                Some(Ok(0)) => "It never fired in the last run".to_owned(),
                Some(Ok(1)) => "It fired once in the last run".to_owned(),
                Some(Ok(count)) => format!("It fired {count} times in the last run"),
                None => "Drag to move it. Right click for more".to_owned(),
            },
        };
        ui.hint(area, command("", &text, key, help));
    }
}
