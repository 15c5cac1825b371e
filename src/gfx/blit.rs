//! Drawing part of one image on another: as it is, scaled, or rotated. What lies outside the source is transparent.
//!
//! Each blit says whether any of it fell inside the clip, because only visible sprites count towards their limit.

use super::geometry::{Stepper, length, offsets_inside, overlap, tame};
use super::rows::{Block, Rows};
use super::{Canvas, Flip, Image, Rect};
use std::ops::Range;

/// Scaled blits go by strips of this many columns, so that their tables fit on the stack.
const STRIP: usize = 160;

/// 1.0 in the fixed point that rotated blits step in.
const ONE: f64 = (1u64 << 32) as f64;

/// Outside this range a rotated sprite is invisible, or one of its pixels is far larger than any canvas.
const SCALES: Range<f64> = 1.0 / 4096.0..65536.0;

/// One axis of a source rectangle, read forwards or backwards.
struct Axis {
    origin: i64,
    backwards: bool,
    /// The offsets from `origin` that are inside the source image.
    present: Range<i64>,
}

impl Axis {
    #[inline]
    fn new(range: Range<i64>, backwards: bool, image_side: usize) -> Axis {
        let origin = if backwards { range.end - 1 } else { range.start };
        let present = offsets_inside(origin, backwards, range.end - range.start, 0..image_side as i64);
        Axis { origin, backwards, present }
    }

    #[inline]
    fn at(&self, offset: i64) -> usize {
        (if self.backwards { self.origin - offset } else { self.origin + offset }) as usize
    }

    /// Stretches `source_side` pixels over `target`. Gives the part of it that is inside `clip` and has
    /// something to show, and the source offsets at the centres of those pixels.
    fn stretch(&self, source_side: i32, target: Range<i64>, clip: Range<i64>) -> Option<(Range<i64>, Stepper)> {
        let (from, to) = (tame(source_side.into()), target.end - target.start);
        let present = overlap(self.present.clone(), 0..from);
        if present.is_empty() || to <= 0 {
            return None;
        }
        let first_showing = |offset: i64| target.start + (2 * offset * to + from - 1).div_euclid(2 * from);
        let shown = overlap(first_showing(present.start)..first_showing(present.end), clip);
        let offsets = || Stepper::new((2 * (shown.start - target.start) + 1) * from, 2 * from, 2 * to);
        (!shown.is_empty()).then(|| (shown.clone(), offsets()))
    }
}

/// How a rotated blit is placed.
#[derive(Clone, Copy, Debug)]
pub struct Rotation {
    /// Where the middle of the source goes.
    pub centre: (i32, i32),
    /// In radians, clockwise on the screen.
    pub angle: f64,
    pub scale: f64,
}

impl Canvas {
    /// Draws a whole image with its top left corner at `x`, `y`.
    pub fn draw_image(&mut self, source: &Image, x: i32, y: i32) -> bool {
        self.blit(source, source.bounds(), x, y, Flip::NONE)
    }

    #[inline]
    pub fn blit(&mut self, source: &Image, part: Rect, x: i32, y: i32, flip: Flip) -> bool {
        let (x, y) = self.place(x, y);
        self.placed_blit(source, part, x, y, flip)
    }

    #[inline]
    pub(super) fn placed_blit(&mut self, source: &Image, part: Rect, x: i64, y: i64, flip: Flip) -> bool {
        let across = Axis::new(part.columns(), flip.x, source.width);
        let down = Axis::new(part.rows(), flip.y, source.height);
        let columns = overlap(x + across.present.start..x + across.present.end, self.clip().columns());
        let rows = overlap(y + down.present.start..y + down.present.end, self.clip().rows());
        if columns.is_empty() || rows.is_empty() {
            return false;
        }
        let left = across.at(if flip.x { columns.end - 1 } else { columns.start } - x);
        let stride = if flip.y { -(source.width as isize) } else { source.width as isize };
        let source_rows = Rows { first: down.at(rows.start - y) * source.width + left, stride };
        self.draw_block(columns, rows, &source.pixels[..], source_rows, flip.x);
        true
    }

    #[inline]
    fn draw_block(&mut self, columns: Range<i64>, rows: Range<i64>, source: &[u8], source_rows: Rows, mirrored: bool) {
        let (width, height, stride) = (length(&columns), length(&rows), self.image.width);
        self.work.add_rows(height, width);
        let target_rows =
            Rows { first: rows.start as usize * stride + columns.start as usize, stride: stride as isize };
        Block { target: &mut self.image.pixels[..], target_rows, source, source_rows, width, height }
            .draw(&self.colours, mirrored);
    }

    /// Stretches `part` of `source` over `target`.
    pub fn blit_scaled(&mut self, source: &Image, part: Rect, target: Rect, flip: Flip) -> bool {
        if (part.width, part.height) == (target.width, target.height) {
            return self.blit(source, part, target.x, target.y, flip);
        }
        let across = Axis::new(part.columns(), flip.x, source.width);
        let down = Axis::new(part.rows(), flip.y, source.height);
        let (target_columns, target_rows) = self.place_rect(target);
        let columns = across.stretch(part.width, target_columns, self.clip().columns());
        let rows = down.stretch(part.height, target_rows, self.clip().rows());
        let Some(((columns, mut offsets), (rows, row_offsets))) = columns.zip(rows) else { return false };
        let (mut picks, mut line) = ([0; STRIP], [0; STRIP]);
        for left in columns.clone().step_by(STRIP) {
            let strip = left..columns.end.min(left + STRIP as i64);
            let picks = &mut picks[..length(&strip)];
            picks.fill_with(|| across.at(offsets.step()) as u32);
            let (mut top, mut offsets) = (rows.start, row_offsets.clone());
            for y in rows.clone() {
                // Rows that show the same source row are sampled once and drawn together.
                let offset = offsets.step();
                if offsets.peek() == offset && y + 1 < rows.end {
                    continue;
                }
                let row = source.row(down.at(offset));
                for (pixel, &pick) in line.iter_mut().zip(&*picks) {
                    *pixel = row[pick as usize];
                }
                self.work.steps += picks.len() as u64;
                self.draw_block(strip.clone(), top..y + 1, &line, Rows { first: 0, stride: 0 }, false);
                top = y + 1;
            }
        }
        true
    }

    /// Draws nothing if the angle or the scale is not a usable number.
    pub fn blit_rotated(&mut self, source: &Image, part: Rect, rotation: Rotation, flip: Flip) -> bool {
        let present = part.intersection(source.bounds());
        if present.is_empty() || !rotation.angle.is_finite() || !SCALES.contains(&rotation.scale) {
            return false;
        }
        let (sin, cos) = libm::sincos(rotation.angle);
        let (x, y) = self.place(rotation.centre.0, rotation.centre.1);
        let (half_width, half_height) = (f64::from(part.width) / 2.0, f64::from(part.height) / 2.0);
        let reach = |along: f64, across: f64| {
            tame(((half_width * along.abs() + half_height * across.abs()) * rotation.scale + 0.5) as i64)
        };
        let columns = overlap(x - reach(cos, sin)..x + reach(cos, sin), self.clip().columns());
        let rows = overlap(y - reach(sin, cos)..y + reach(sin, cos), self.clip().rows());
        if columns.is_empty() || rows.is_empty() {
            return false;
        }

        let corner = ((columns.start - x) as f64 + 0.5, (rows.start - y) as f64 + 0.5);
        let ramp = |middle: f64, flipped: bool, right: f64, down: f64| {
            let factor = if flipped { -1.0 } else { 1.0 } / rotation.scale;
            let start = (middle + (corner.0 * right + corner.1 * down) * factor).clamp(-1e8, 1e8);
            Ramp {
                start: (start * ONE) as i64,
                right: (right * factor * ONE) as i64,
                down: (down * factor * ONE) as i64,
            }
        };
        let mut u = ramp(f64::from(part.x) + half_width, flip.x, cos, sin);
        let mut v = ramp(f64::from(part.y) + half_height, flip.y, -sin, cos);
        let (pixels, stride) = (&source.pixels[..], source.width);
        for y in rows {
            let inside = overlap(u.inside(present.columns()), v.inside(present.rows()));
            let inside = overlap(inside, 0..columns.end - columns.start);
            if !inside.is_empty() {
                let (mut at_u, mut at_v) = (u.start + u.right * inside.start, v.start + v.right * inside.start);
                let left = (columns.start + inside.start) as usize;
                for under in &mut self.image.row_mut(y as usize)[left..left + length(&inside)] {
                    *under = self.colours.over(pixels[(at_v >> 32) as usize * stride + (at_u >> 32) as usize], *under);
                    at_u += u.right;
                    at_v += v.right;
                }
            }
            self.work.steps += 4 + length(&inside) as u64;
            u.start += u.down;
            v.start += v.down;
        }
        true
    }
}

/// A source coordinate in fixed point at the start of a row, and how it changes along and down the canvas.
struct Ramp {
    start: i64,
    right: i64,
    down: i64,
}

impl Ramp {
    /// The steps along this row at which the coordinate is within `bounds`.
    #[inline]
    fn inside(&self, bounds: Range<i64>) -> Range<i64> {
        let (low, high) = ((bounds.start << 32) - self.start, (bounds.end << 32) - 1 - self.start);
        let (low, high, step) = if self.right < 0 { (-high, -low, -self.right) } else { (low, high, self.right) };
        match step {
            0 if low <= 0 && high >= 0 => 0..i64::MAX,
            0 => 0..0,
            _ => (low + step - 1).div_euclid(step)..high.div_euclid(step) + 1,
        }
    }
}
