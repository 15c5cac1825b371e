//! A track of a pattern as notes with lengths, which is how the piano roll sees it.

use crate::sound::starters;
use crate::sound::{Cell, Command, Note, Pattern, Scale, pitch};

/// `Command::Short` counts in these parts of a row.
const TICKS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub length: usize,
    pub note: u8,
    /// Its own, or the last that the track named.
    pub instrument: u8,
}

impl Span {
    pub fn end(self) -> usize {
        self.start + self.length
    }
}

pub fn spans(pattern: &Pattern, track: usize) -> Vec<Span> {
    let mut instrument = starters::FIRST as u8;
    let mut spans = Vec::new();
    for (start, cell) in pattern.rows.iter().map(|row| row[track]).enumerate() {
        instrument = cell.instrument.unwrap_or(instrument);
        let Some(Note::On(note)) = cell.note else { continue };
        let held = 1 + pattern.rows[start + 1..].iter().take_while(|row| row[track].note.is_none()).count();
        let length = match cell.command {
            Some((Command::Short, ticks)) => held.min(usize::from(ticks).div_ceil(TICKS).max(1)),
            _ => held,
        };
        spans.push(Span { start, length, note, instrument });
    }
    spans
}

/// Takes a note out, and leaves its neighbours sounding as they did. Gives its cell.
pub fn remove(pattern: &mut Pattern, track: usize, span: Span) -> Cell {
    let others = spans(pattern, track);
    let mut cell = std::mem::take(&mut pattern.rows[span.start][track]);
    cell.instrument = Some(span.instrument);
    cell.command.take_if(|command| *command == ending(span.length) && span.end() == pattern.rows.len());
    if let Some(row) = pattern.rows.get_mut(span.end()) {
        row[track].note.take_if(|note| *note == Note::Off);
    }
    if others.iter().any(|other| other.end() == span.start) {
        pattern.rows[span.start][track].note = Some(Note::Off);
    }
    if let Some(next) = others.iter().find(|other| other.start > span.start) {
        pattern.rows[next.start][track].instrument = Some(next.instrument);
    }
    cell
}

fn ending(length: usize) -> (Command, u8) {
    (Command::Short, (length * TICKS).min(u8::MAX.into()) as u8)
}

/// Puts a note in, cutting short the one before and replacing those that it covers.
pub fn put(pattern: &mut Pattern, track: usize, start: usize, length: usize, mut cell: Cell) {
    let end = (start + length.max(1)).min(pattern.rows.len());
    for covered in spans(pattern, track).into_iter().rev().filter(|span| (start..end).contains(&span.start)) {
        remove(pattern, track, covered);
    }
    let before = spans(pattern, track);
    if let Some(next) = before.iter().find(|span| span.start >= end) {
        pattern.rows[next.start][track].instrument = Some(next.instrument);
    }
    // The `Off` of a note that this one interrupts is no longer wanted.
    let interrupted_end = before.iter().find(|span| span.start < start && start < span.end()).map(|span| span.end());
    for row in (start..end).chain(interrupted_end) {
        pattern.rows.get_mut(row).and_then(|row| row[track].note.take_if(|note| *note == Note::Off));
    }
    match pattern.rows.get_mut(end) {
        Some(row) => _ = row[track].note.get_or_insert(Note::Off),
        // There is no row for its `Off`, and it would hang on into the next pattern.
        None if end - start <= TICKS => _ = cell.command.get_or_insert(ending(end - start)),
        None => {}
    }
    pattern.rows[start][track] = cell;
}

/// The note itself if the scale has it, or else the next one down that it has.
pub fn into_scale(note: u8, scale: Scale) -> u8 {
    (pitch::LOWEST..=note).rev().find(|&note| scale.contains(note)).unwrap_or(note)
}

/// A note moved by whole octaves, or by one step of the scale for `1` and `-1`. `None` if that leaves the chip's range.
pub fn transposed(note: u8, semitones: i32, scale: Scale) -> Option<u8> {
    let moved = (1..).map(|steps| i32::from(note) + steps * semitones);
    let mut in_range =
        moved.map_while(|note| u8::try_from(note).ok().filter(|note| (pitch::LOWEST..=pitch::HIGHEST).contains(note)));
    in_range.find(|&note| semitones.abs() > 1 || scale.contains(note))
}
