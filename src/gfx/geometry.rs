//! Rectangles, and the exact integer stepping that lines, triangles and scaled blits share.
//!
//! Callers give `i32`s. Inside `gfx` they become `i64`s no further than [`FAR`] from the origin, so that
//! the product of two distances cannot overflow.

use std::ops::Range;

use crate::limits::{BANK_SIDE, CHARACTER_SIDE};

const FAR: i64 = 1 << 28;

/// The pixel that holds `position`. Huge numbers saturate and NaN is 0.
#[inline]
pub fn floor(position: f64) -> i32 {
    // `f64::floor` is a library call on baseline x86-64.
    let truncated = position as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > position))
}

/// Where a sprite of some size in pixels lies in its bank. Its number counts characters, as for `spr`.
#[inline]
pub fn sprite_part(sprite: usize, (width, height): (i32, i32)) -> Rect {
    const ACROSS: usize = BANK_SIDE / CHARACTER_SIDE;
    Rect::new((sprite % ACROSS * CHARACTER_SIDE) as i32, (sprite / ACROSS * CHARACTER_SIDE) as i32, width, height)
}

#[inline]
pub(super) fn tame(distance: i64) -> i64 {
    distance.clamp(-FAR, FAR)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect { x, y, width, height }
    }

    /// The rectangle that includes both corners, whichever way round they are.
    #[inline]
    pub fn from_corners(x0: i32, y0: i32, x1: i32, y1: i32) -> Rect {
        let [x0, y0, x1, y1] = [x0, y0, x1, y1].map(|corner| tame(corner.into()) as i32);
        Rect::new(x0.min(x1), y0.min(y1), (x1 - x0).abs() + 1, (y1 - y0).abs() + 1)
    }

    pub fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        self.columns().contains(&x.into()) && self.rows().contains(&y.into())
    }

    /// The part in both, which is all zeroes if there is none.
    pub fn intersection(self, other: Rect) -> Rect {
        let (columns, rows) = (overlap(self.columns(), other.columns()), overlap(self.rows(), other.rows()));
        if columns.is_empty() || rows.is_empty() {
            return Rect::default();
        }
        Rect::new(columns.start as i32, rows.start as i32, length(&columns) as i32, length(&rows) as i32)
    }

    #[inline]
    pub(super) fn columns(self) -> Range<i64> {
        self.x.into()..i64::from(self.x) + i64::from(self.width)
    }

    #[inline]
    pub(super) fn rows(self) -> Range<i64> {
        self.y.into()..i64::from(self.y) + i64::from(self.height)
    }
}

/// Larger on every side, or smaller if `by` is negative.
pub fn grown(area: Rect, by: i32) -> Rect {
    Rect::new(area.x - by, area.y - by, area.width + 2 * by, area.height + 2 * by)
}

/// Mirroring, applied before any rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flip {
    pub x: bool,
    pub y: bool,
}

impl Flip {
    pub const NONE: Flip = Flip { x: false, y: false };
}

#[inline]
pub(super) fn overlap(a: Range<i64>, b: Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}

#[inline]
pub(super) fn length(range: &Range<i64>) -> usize {
    (range.end - range.start).max(0) as usize
}

/// The offsets `i` within `0..count` for which `origin + i`, or `origin - i` if `backwards`, is inside `bounds`.
#[inline]
pub(super) fn offsets_inside(origin: i64, backwards: bool, count: i64, bounds: Range<i64>) -> Range<i64> {
    let inside = match backwards {
        false => bounds.start - origin..bounds.end - origin,
        true => origin - bounds.end + 1..origin - bounds.start + 1,
    };
    overlap(0..count, inside)
}

/// Yields `floor((start + i * rise) / run)` for i = 0, 1, 2... without dividing at each step. Because it is exact
/// and can start anywhere, a clipped shape has the same pixels as the whole one.
#[derive(Clone)]
pub(super) struct Stepper {
    value: i64,
    remainder: i64,
    whole: i64,
    fraction: i64,
    run: i64,
}

impl Stepper {
    /// `rise` must not be negative, and `run` must be positive.
    #[inline]
    pub fn new(start: i64, rise: i64, run: i64) -> Stepper {
        let (value, remainder) = (start.div_euclid(run), start.rem_euclid(run));
        Stepper { value, remainder, whole: rise / run, fraction: rise % run, run }
    }

    #[inline]
    pub fn peek(&self) -> i64 {
        self.value
    }

    #[inline]
    pub fn step(&mut self) -> i64 {
        let value = self.value;
        self.remainder += self.fraction;
        let carry = self.remainder >= self.run;
        self.remainder -= if carry { self.run } else { 0 };
        self.value += self.whole + i64::from(carry);
        value
    }
}
