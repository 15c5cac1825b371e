//! Where the rows of a sheet lie, and where the parts of an event lie in its row.

use std::ops::Range;
use std::sync::Arc;

use super::outline::Side;
use super::sentence::{LEADING, OR, Sentence};
use crate::cart::events::{Event, Group, Sheet};
use crate::editor::kit::*;

pub const GUTTER: i32 = 18;
pub const WIDTH: i32 = SCREEN.width - SCROLL_BAR;
pub const HEADING: i32 = BUTTON + 1;
const DIVIDE: i32 = 170;
const BULLET: i32 = 5;
const PLUS: i32 = 9;
const NOTE_LINES: usize = 6;

pub fn column(side: Side, y: i32, height: i32) -> Rect {
    let (left, right) = if side == Side::When { (GUTTER, DIVIDE) } else { (DIVIDE + 1, WIDTH) };
    Rect::new(left, y, right - left, height)
}

/// An event, laid out.
pub struct Card<'a> {
    pub area: Rect,
    pub note: Vec<String>,
    /// Below the note.
    pub body: Rect,
    sentences: [Vec<Sentence<'a>>; 2],
}

impl<'a> Card<'a> {
    pub fn new(event: &'a Event, top: i32) -> Card<'a> {
        let room = columns(FONT, WIDTH - GUTTER - BULLET);
        let note = if event.note.is_empty() { Vec::new() } else { wrapped(&event.note, room, NOTE_LINES) };
        let start = top + note.len() as i32 * LINE + i32::from(!note.is_empty());
        let mut bottom = start + 1 + LEADING;
        let sentences = Side::BOTH.map(|side| {
            let mut area = column(side, start + 1, LEADING);
            area.cut_left(BULLET);
            area.cut_right(PLUS);
            let sentences = side.of(event).iter().map(|clause| {
                let sentence = Sentence::new(clause, usize::MAX, area);
                area.y = sentence.area.bottom();
                bottom = bottom.max(area.y);
                sentence
            });
            sentences.collect()
        });
        let down_from = |y| Rect::new(0, y, WIDTH, bottom + 1 - y);
        Card { area: down_from(top), note, body: down_from(start), sentences }
    }

    pub fn sentences(&self, side: Side) -> &[Sentence<'a>] {
        &self.sentences[side as usize]
    }

    /// The strip of its column that a clause takes.
    pub fn strip(&self, side: Side, index: usize) -> Rect {
        let area = self.sentences(side)[index].area;
        let strip = column(side, area.y, area.height);
        Rect { width: strip.width - PLUS, ..strip }
    }

    /// The bullet of a condition after the first, with its `or` if it has one.
    pub fn joint(&self, index: usize) -> Option<Rect> {
        let sentence = self.sentences(Side::When).get(index).filter(|_| index > 0)?;
        let word = if sentence.clause.is_alternative { text_width(OR) + 1 } else { 0 };
        Some(Rect::new(GUTTER, sentence.area.y, BULLET + word, LEADING))
    }

    /// The button that adds to a column. In an empty one it is the whole of the first line.
    pub fn plus(&self, side: Side) -> Rect {
        match self.sentences(side).last() {
            Some(last) => column(side, last.area.bottom() - LEADING, LEADING).cut_right(PLUS),
            None => column(side, self.body.y + 1, LEADING),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Line {
    pub top: i32,
    /// With the gap below it. An event in a folded group has none.
    pub height: i32,
    pub group: Option<usize>,
    /// An event's index in its group and its number. A heading has neither.
    pub event: Option<(usize, usize)>,
}

/// Every row of a sheet.
#[derive(Default)]
pub struct Plan {
    pub sheet: Arc<Sheet>,
    pub lines: Vec<Line>,
    folded: Vec<String>,
    /// Of each event when it is not folded away, by number.
    heights: Vec<i32>,
}

impl Plan {
    pub fn is_for(&self, sheet: &Arc<Sheet>, folded: &[String]) -> bool {
        Arc::ptr_eq(&self.sheet, sheet) && self.folded == folded
    }

    /// Events at either end that are as they were in `old` are not laid out again.
    pub fn new(sheet: &Arc<Sheet>, folded: &[String], old: &Plan) -> Plan {
        let (events, before): (Vec<&Event>, Vec<&Event>) = (sheet.events().collect(), old.sheet.events().collect());
        let height = |(index, event): (usize, &&Event)| {
            let places = [Some(index), (index + before.len()).checked_sub(events.len())];
            let same = places.into_iter().flatten().find(|&place| before.get(place) == Some(event));
            same.map_or_else(|| Card::new(event, 0).area.height + 1, |place| old.heights[place])
        };
        let heights: Vec<i32> = events.iter().enumerate().map(height).collect();

        let (mut lines, mut top, mut number) = (Vec::new(), 0, 0);
        let mut add = |height, group, event| {
            lines.push(Line { top, height, group, event });
            top += height;
        };
        let groups = sheet.groups.iter().enumerate().map(|(index, group)| (Some(index), &group.events));
        for (group, events) in [(None, &sheet.ungrouped)].into_iter().chain(groups) {
            if group.is_some() {
                add(HEADING, group, None);
            }
            let is_folded = group.is_some_and(|index| folded.contains(&sheet.groups[index].name));
            for index in 0..events.len() {
                add(if is_folded { 0 } else { heights[number] }, group, Some((index, number + 1)));
                number += 1;
            }
        }
        Plan { sheet: sheet.clone(), lines, folded: folded.to_vec(), heights }
    }

    pub fn event_count(&self) -> usize {
        self.heights.len()
    }

    /// Where a row starts. The one after the last starts where they end.
    pub fn top(&self, row: usize) -> i32 {
        self.lines.get(row).map_or_else(|| self.lines.last().map_or(0, |last| last.top + last.height), |line| line.top)
    }

    /// The row at some distance from the top, or the one after the last.
    pub fn row_at(&self, y: i32) -> usize {
        self.lines.partition_point(|line| line.top + line.height <= y)
    }

    pub fn event(&self, row: usize) -> Option<&Event> {
        let line = self.lines.get(row)?;
        Some(&self.group_of(row).map_or(&self.sheet.ungrouped, |group| &group.events)[line.event?.0])
    }

    pub fn number(&self, row: usize) -> Option<usize> {
        Some(self.lines.get(row)?.event?.1)
    }

    pub fn row_of(&self, number: usize) -> Option<usize> {
        (0..self.lines.len()).find(|&row| self.number(row) == Some(number))
    }

    pub fn group_of(&self, row: usize) -> Option<&Group> {
        Some(&self.sheet.groups[self.lines.get(row)?.group?])
    }

    pub fn heading(&self, row: usize) -> Option<&Group> {
        self.group_of(row).filter(|_| self.lines[row].event.is_none())
    }

    /// The rows between two, with all of a group whose heading is the last of them.
    pub fn span(&self, anchor: usize, caret: usize) -> Range<usize> {
        let last = anchor.max(caret);
        let end = last + 1 + self.heading(last).map_or(0, |group| group.events.len());
        anchor.min(caret).min(self.lines.len())..end.min(self.lines.len())
    }

    /// The first row from `row` on that a group can go before without taking another's events.
    pub fn boundary_from(&self, row: usize) -> usize {
        (row..self.lines.len()).find(|&row| self.heading(row).is_some()).unwrap_or(self.lines.len())
    }

    /// Where some rows go if they are dropped before `row`. Whole groups go only between groups.
    pub fn destination(&self, span: &Range<usize>, row: usize) -> usize {
        match self.heading(span.start) {
            Some(_) if row < span.start => {
                (0..=row).rfind(|&row| self.heading(row).is_some()).unwrap_or(self.boundary_from(0))
            }
            Some(_) => self.boundary_from(row),
            None => row,
        }
    }
}
