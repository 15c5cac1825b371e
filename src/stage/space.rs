//! Fixed-point positions, the 32 directions, and boxes of whole pixels.

use std::ops::{Add, AddAssign, Index, IndexMut, Neg, Sub};

use crate::cart::property::FARTHEST;
use crate::gfx::Rect;

/// Pixels, with 16 bits of fraction.
pub type Fixed = i64;
pub const PIXEL: Fixed = 1 << 16;
/// How far speed 1 goes in a frame.
pub const SPEED_UNIT: Fixed = PIXEL / 16;

#[inline(always)]
pub fn pixels(count: i32) -> Fixed {
    Fixed::from(count) * PIXEL
}

/// The pixel that holds a position.
#[inline(always)]
pub fn whole(position: Fixed) -> i32 {
    (position >> 16) as i32
}

/// NaN is 0, and huge numbers stop at the farthest position.
pub fn fixed(pixels: f64) -> Fixed {
    (pixels.clamp(-f64::from(FARTHEST), f64::from(FARTHEST)) * PIXEL as f64) as Fixed
}

#[inline(always)]
pub fn real(position: Fixed) -> f64 {
    position as f64 / PIXEL as f64
}

/// Moves `from` towards `to` by no more than `step`.
pub fn approach(from: Fixed, to: Fixed, step: Fixed) -> Fixed {
    from + (to - from).clamp(-step, step)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
}

impl Axis {
    #[inline(always)]
    pub fn other(self) -> Axis {
        if self == Axis::X { Axis::Y } else { Axis::X }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pair<T> {
    pub x: T,
    pub y: T,
}

pub type Vector = Pair<Fixed>;
pub type Pixel = Pair<i32>;

#[inline(always)]
pub const fn pair<T>(x: T, y: T) -> Pair<T> {
    Pair { x, y }
}

impl<T> Pair<T> {
    #[inline(always)]
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Pair<U> {
        pair(change(self.x), change(self.y))
    }

    #[inline(always)]
    pub fn with(self, other: Pair<T>, combine: impl Fn(T, T) -> T) -> Pair<T> {
        pair(combine(self.x, other.x), combine(self.y, other.y))
    }
}

impl<T> Index<Axis> for Pair<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, axis: Axis) -> &T {
        if axis == Axis::X { &self.x } else { &self.y }
    }
}

impl<T> IndexMut<Axis> for Pair<T> {
    #[inline(always)]
    fn index_mut(&mut self, axis: Axis) -> &mut T {
        if axis == Axis::X { &mut self.x } else { &mut self.y }
    }
}

impl<T: Add<Output = T>> Add for Pair<T> {
    type Output = Pair<T>;

    #[inline(always)]
    fn add(self, other: Pair<T>) -> Pair<T> {
        self.with(other, T::add)
    }
}

impl<T: Sub<Output = T>> Sub for Pair<T> {
    type Output = Pair<T>;

    #[inline(always)]
    fn sub(self, other: Pair<T>) -> Pair<T> {
        self.with(other, T::sub)
    }
}

impl<T: Neg<Output = T>> Neg for Pair<T> {
    type Output = Pair<T>;

    #[inline(always)]
    fn neg(self) -> Pair<T> {
        self.map(T::neg)
    }
}

impl<T: Add<Output = T> + Copy> AddAssign for Pair<T> {
    #[inline(always)]
    fn add_assign(&mut self, other: Pair<T>) {
        *self = *self + other;
    }
}

impl Vector {
    pub const ZERO: Vector = pair(0, 0);

    /// Sums, products and square roots of doubles are the same on every host.
    pub fn length(self) -> Fixed {
        self.squared().sqrt().round() as Fixed
    }

    pub fn squared(self) -> f64 {
        let Pair { x, y } = self.map(|part| part as f64);
        x * x + y * y
    }

    /// Times `above / below`, or zero if `below` is.
    pub fn scaled(self, above: Fixed, below: Fixed) -> Vector {
        self.map(|part| (i128::from(part) * i128::from(above)).checked_div(below.into()).unwrap_or(0) as Fixed)
    }

    pub fn shortened(self, by: Fixed) -> Vector {
        let length = self.length();
        self.scaled((length - by).max(0), length)
    }
}

/// 0 is right and 8 is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Direction(u8);

/// The sines of a quarter turn, in steps of one direction.
const SINES: [Fixed; 9] = [0, 12785, 25080, 36410, 46341, 54491, 60547, 64277, 65536];

impl Direction {
    pub const RIGHT: Direction = Direction(0);
    pub const UP: Direction = Direction(8);
    pub const LEFT: Direction = Direction(16);
    pub const DOWN: Direction = Direction(24);

    #[inline]
    pub fn new(number: i32) -> Direction {
        Direction((number & 31) as u8)
    }

    #[inline]
    pub fn number(self) -> i32 {
        self.0.into()
    }

    /// The nearest one, unless the vector is zero.
    pub fn of(vector: Vector) -> Option<Direction> {
        let (across, up) = (vector.x.abs(), vector.y.abs());
        // Each direction of the quadrant that the vector lies along better than the one before is a step further round.
        let steps =
            (1..SINES.len()).filter(|&n| up * (SINES[n] - SINES[n - 1]) > across * (SINES[9 - n] - SINES[8 - n]));
        let steps = steps.count() as i32;
        let upper = if vector.x < 0 { 16 - steps } else { steps };
        (vector != Vector::ZERO).then(|| Direction::new(if vector.y > 0 { -upper } else { upper }))
    }

    #[inline]
    pub fn turned(self, steps: i32) -> Direction {
        Direction::new(self.number().wrapping_add(steps))
    }

    /// The shorter way round, from -15 to 16.
    pub fn steps_to(self, other: Direction) -> i32 {
        (other.number() - self.number() + 15).rem_euclid(32) - 15
    }

    /// As it is after a bounce that reverses motion along `axis`.
    #[inline]
    pub fn reflected(self, axis: Axis) -> Direction {
        Direction::new(if axis == Axis::X { 16 } else { 0 } - self.number())
    }

    /// Whether it leans left or right, or `None` for straight up and down.
    #[inline]
    pub fn is_leftward(self) -> Option<bool> {
        (self.0 % 16 != 8).then_some((9..24).contains(&self.0))
    }

    /// The nearest of right, up, left and down.
    pub fn squared_off(self) -> Direction {
        Direction::new((self.number() + 3) / 8 * 8)
    }

    pub fn times(self, length: Fixed) -> Vector {
        let sine = |number: u8| {
            let within = usize::from(number % 16);
            SINES[within.min(16 - within)] * if number % 32 < 16 { 1 } else { -1 }
        };
        pair(sine(self.0 + 8), -sine(self.0)).map(|part| part * length / PIXEL)
    }
}

/// A bit for each side of a box.
pub type Sides = u8;
pub const LEFT: Sides = 1;
pub const RIGHT: Sides = 2;
pub const TOP: Sides = 4;
pub const BOTTOM: Sides = 8;
pub const ALL_SIDES: Sides = 15;
pub const SIDE_NAMES: [&str; 4] = ["left", "right", "top", "bottom"];

/// The side that leads when going along an axis.
#[inline(always)]
pub fn leading(axis: Axis, distance: Fixed) -> Sides {
    (if axis == Axis::X { LEFT } else { TOP }) << u8::from(distance > 0)
}

/// From `low` up to but not including `high`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: Pixel,
    pub high: Pixel,
}

impl Bounds {
    pub fn new(low: Pixel, size: Pixel) -> Bounds {
        Bounds { low, high: low + size }
    }

    pub fn size(self) -> Pixel {
        self.high - self.low
    }

    pub fn middle(self) -> Pixel {
        (self.low + self.high).map(|sum| sum >> 1)
    }

    #[inline(always)]
    pub fn shifted(self, by: Pixel) -> Bounds {
        Bounds { low: self.low + by, high: self.high + by }
    }

    pub fn grown(self, by: i32) -> Bounds {
        Bounds { low: self.low - pair(by, by), high: self.high + pair(by, by) }
    }

    #[inline(always)]
    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.with(other.low, i32::min), high: self.high.with(other.high, i32::max) }
    }

    #[inline(always)]
    pub fn intersection(self, other: Bounds) -> Bounds {
        Bounds { low: self.low.with(other.low, i32::max), high: self.high.with(other.high, i32::min) }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Bounds) -> bool {
        let Bounds { low, high } = self.intersection(other);
        (low.x < high.x) & (low.y < high.y)
    }

    #[inline(always)]
    pub fn contains(self, point: Pixel) -> bool {
        (self.low.x <= point.x) & (point.x < self.high.x) & (self.low.y <= point.y) & (point.y < self.high.y)
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Bounds {
        Bounds::new(pair(rect.x, rect.y), pair(rect.width, rect.height))
    }
}

impl From<Bounds> for Rect {
    fn from(bounds: Bounds) -> Rect {
        Rect::new(bounds.low.x, bounds.low.y, bounds.size().x, bounds.size().y)
    }
}
