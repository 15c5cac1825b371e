//! Filling rows of a shape. A brush copies what it needs out of the canvas, so that it stays in registers.

use super::geometry::{length, overlap};
use super::{Canvas, Work};
use std::ops::Range;

pub(super) struct Brush<'a> {
    pixels: &'a mut [u8],
    width: usize,
    clip: Range<i64>,
    colour: u8,
    pattern: Option<PatternRows>,
    work: Work,
    canvas_work: &'a mut Work,
}

impl Drop for Brush<'_> {
    #[inline]
    fn drop(&mut self) {
        self.canvas_work.steps += self.work.steps;
        self.canvas_work.row_pixels += self.work.row_pixels;
    }
}

/// The four rows of a pattern, with a byte for each pixel and the leftmost lowest.
#[derive(Clone, Copy)]
struct PatternRows {
    keep: [u32; 4],
    paint: [u32; 4],
}

impl Canvas {
    /// A brush that obeys the colour map and the fill pattern.
    #[inline(always)]
    pub(super) fn brush(&mut self, colour: u8) -> Brush<'_> {
        let pattern = (self.pattern.bits != 0).then(|| self.pattern_rows(colour));
        let mut brush = self.solid_brush(colour);
        brush.pattern = pattern;
        brush
    }

    /// A brush that obeys only the colour map.
    #[inline(always)]
    pub(super) fn solid_brush(&mut self, colour: u8) -> Brush<'_> {
        let (clip, colour, width) = (self.clip().columns(), self.colours.get(colour), self.image.width);
        Brush {
            pixels: &mut self.image.pixels,
            width,
            clip,
            colour,
            pattern: None,
            work: Work::default(),
            canvas_work: &mut self.work,
        }
    }

    fn pattern_rows(&self, colour: u8) -> PatternRows {
        let repeated = |colour: u8| u32::from_le_bytes([self.colours.get(colour); 4]);
        let set: [u32; 4] = std::array::from_fn(|y| {
            u32::from_le_bytes(std::array::from_fn(|x| u8::from(self.pattern.is_set(x, y)).wrapping_neg()))
        });
        let second = self.pattern.second_colour.map(repeated);
        let paint = set.map(|set| repeated(colour) & !set | second.unwrap_or(0) & set);
        PatternRows { keep: if second.is_some() { [0; 4] } else { set }, paint }
    }
}

impl Brush<'_> {
    /// Fills the part of `columns` that is inside the clip. The row must be inside it already.
    #[inline(always)]
    pub fn span(&mut self, columns: Range<i64>, y: i64) {
        let columns = overlap(columns, self.clip.clone());
        let (x, y, count) = (columns.start as usize, y as usize, length(&columns));
        self.work.add_rows(1, count);
        if count == 0 {
            return;
        }
        let row = &mut self.pixels[y * self.width + x..][..count];
        match &self.pattern {
            None => fill(row, self.colour),
            Some(pattern) => {
                let from_x = |rows: &[u32; 4]| rows[y % 4].rotate_right(8 * (x % 4) as u32);
                fill_patterned(row, from_x(&pattern.keep), from_x(&pattern.paint));
            }
        }
    }

    /// Fills the `next` columns on each of the `rows`. All must be inside the clip.
    #[inline(always)]
    pub fn spans(&mut self, rows: Range<i64>, mut next: impl FnMut() -> Range<i64>) {
        if self.pattern.is_some() {
            return rows.for_each(|y| self.span(next(), y));
        }
        let (colour, width, mut filled) = (self.colour, self.width, 0);
        let mut rest = &mut self.pixels[rows.start as usize * width..rows.end as usize * width];
        while let Some((row, below)) = rest.split_at_mut_checked(width) {
            let Range { start, end } = next();
            if start < end {
                fill(&mut row[start as usize..end as usize], colour);
                filled += end - start;
            }
            rest = below;
        }
        self.work.steps += length(&rows) as u64;
        self.work.row_pixels += filled as u64;
    }

    /// Fills `count` pixels at each end of `columns`, on a row that is inside the clip.
    #[inline(always)]
    pub fn ends(&mut self, columns: Range<i64>, count: i64, y: i64) {
        // Most of an outline is a pixel or two.
        if count > 2 || self.pattern.is_some() {
            return self.long_ends(columns, count, y);
        }
        let Range { start, end } = self.clip;
        let row = &mut self.pixels[y as usize * self.width..][start as usize..end as usize];
        for x in [columns.start, columns.start + count - 1, columns.end - count, columns.end - 1] {
            if let Some(pixel) = row.get_mut((x - start) as usize) {
                *pixel = self.colour;
            }
        }
        self.work.add_rows(2, count as usize);
    }

    #[inline(always)]
    fn long_ends(&mut self, columns: Range<i64>, count: i64, y: i64) {
        for start in [columns.start, columns.end - count] {
            self.span(start..start + count, y);
        }
    }

    /// The same columns of several rows, which must be inside the clip.
    #[inline(always)]
    pub fn block(&mut self, columns: Range<i64>, rows: Range<i64>) {
        let columns = overlap(columns, self.clip.clone());
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        if self.pattern.is_some() {
            for y in rows {
                self.span(columns.clone(), y);
            }
            return;
        }
        self.work.add_rows(length(&rows), length(&columns));
        let pixels = &mut self.pixels[rows.start as usize * self.width + columns.start as usize..];
        fill_block(pixels, self.width, length(&columns), length(&rows), self.colour);
    }
}

/// Calls `$body` with `$fill` bound to the quickest way to fill rows of a length.
/// Up to 128 pixels that is two overlapping stores, which is much quicker than calling `memset`.
macro_rules! with_filler {
    ($length:expr, |$fill:ident| $body:expr) => {
        with_filler!($length, $fill, $body, [1..=2 => 1, 3..=4 => 2, 5..=8 => 4, 9..=16 => 8, 17..=32 => 16, 33..=64 => 32, 65..=128 => 64])
    };
    ($length:expr, $fill:ident, $body:expr, [$($lengths:pat => $half:literal),*]) => {
        match $length {
            $($lengths => { let $fill = fill_ends::<$half>; $body })*
            _ => { let $fill = <[u8]>::fill; $body }
        }
    };
}

#[inline(always)]
fn fill_ends<const N: usize>(row: &mut [u8], colour: u8) {
    let tail = row.len() - N;
    row[..N].copy_from_slice(&[colour; N]);
    row[tail..].copy_from_slice(&[colour; N]);
}

#[inline(always)]
fn fill(row: &mut [u8], colour: u8) {
    with_filler!(row.len(), |fill| fill(row, colour))
}

fn fill_block(pixels: &mut [u8], stride: usize, width: usize, height: usize, colour: u8) {
    if width == 1 {
        return pixels[..(height - 1) * stride + 1].iter_mut().step_by(stride).for_each(|pixel| *pixel = colour);
    }
    with_filler!(width, |fill| (0..height).for_each(|y| fill(&mut pixels[y * stride..y * stride + width], colour)))
}

fn fill_patterned(row: &mut [u8], keep: u32, paint: u32) {
    let (fours, rest) = row.as_chunks_mut::<4>();
    for four in fours {
        *four = (u32::from_le_bytes(*four) & keep | paint).to_le_bytes();
    }
    for (pixel, (keep, paint)) in rest.iter_mut().zip(keep.to_le_bytes().into_iter().zip(paint.to_le_bytes())) {
        *pixel = *pixel & keep | paint;
    }
}
