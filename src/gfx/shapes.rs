//! Lines, rectangles, ovals and triangles. A filled shape covers exactly its outline and what that encloses.

use super::geometry::{Stepper, length, offsets_inside, overlap, tame};
use super::{Canvas, Rect};
use std::ops::Range;

type Point = (i64, i64);

/// A line, always taken from its upper end so that it has the same pixels whichever way it is given.
pub(super) struct Line {
    pub top: Point,
    leftwards: bool,
    across: i64,
    down: i64,
}

impl Line {
    pub fn new(a: Point, b: Point) -> Line {
        let (top, bottom) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        Line { top, leftwards: bottom.0 < top.0, across: (bottom.0 - top.0).abs(), down: bottom.1 - top.1 }
    }

    /// The number of steps from one end to the other.
    pub fn steps(&self) -> i64 {
        self.across.max(self.down)
    }

    /// Visits the pixels that are inside `clip`, with their step from the top, and says how many steps that took.
    #[inline(always)]
    pub fn walk(&self, clip: Rect, mut visit: impl FnMut(i64, i64, i64)) -> u64 {
        let ((x, y), long) = (self.top, self.steps());
        let direction = if self.leftwards { -1 } else { 1 };
        let across = offsets_inside(x, self.leftwards, self.across + 1, clip.columns());
        let down = offsets_inside(y, false, self.down + 1, clip.rows());
        let steep = self.down >= self.across;
        let (steps, allowed, short) = if steep { (down, across, self.across) } else { (across, down, self.down) };
        if steps.is_empty() || allowed.is_empty() {
            return 0;
        }
        let mut sideways = Stepper::new(2 * short * steps.start + long, 2 * short, (2 * long).max(1));
        for step in steps.clone() {
            let aside = sideways.step();
            if allowed.contains(&aside) {
                let (across, down) = if steep { (aside, step) } else { (step, aside) };
                visit(x + direction * across, y + down, step);
            }
        }
        length(&steps) as u64
    }
}

/// The columns that a line covers on each row, in fixed point with 32 bits of fraction.
struct Runs {
    left: i64,
    right: i64,
    slope: i64,
    /// The line's own columns, as far as they are inside the clip.
    limits: Range<i64>,
}

impl Runs {
    const ONE: i64 = 1 << 32;

    /// For this many rows, rounding the slope cannot move a run. It is at least 1.
    fn exact_rows(line: &Line) -> i64 {
        Runs::ONE >> (2 * line.down).max(1).ilog2() >> 2
    }

    /// From row `first` down.
    #[inline(always)]
    fn new(line: &Line, first: i64, clip: Range<i64>) -> Runs {
        let Line { top: (x, y), leftwards, across, down } = *line;
        let own = if leftwards { x - across..x + 1 } else { x..x + across + 1 };
        let limits = overlap(own.clone(), clip);
        if down == 0 {
            return Runs { left: own.start * Runs::ONE, right: own.end * Runs::ONE, slope: 0, limits };
        }
        let (is_steep, run) = (down >= across, 2 * down);
        let fixed = |part: i64| ((part * Runs::ONE) as u64).div_ceil(run as u64) as i64;
        let start = 2 * across * (first - y) + if is_steep { down } else { run - across - 1 };
        let (near, slope) = (start.div_euclid(run) * Runs::ONE + fixed(start.rem_euclid(run)), fixed(2 * across));
        let far = near + if is_steep { Runs::ONE } else { slope };
        let mirrored = |distance: i64| (x + 2) * Runs::ONE - 1 - distance;
        match leftwards {
            false => Runs { left: x * Runs::ONE + near, right: x * Runs::ONE + far, slope, limits },
            true => Runs { left: mirrored(far), right: mirrored(near), slope: -slope, limits },
        }
    }

    #[inline(always)]
    fn step(&mut self) -> Range<i64> {
        let run = (self.left >> 32).max(self.limits.start)..(self.right >> 32).min(self.limits.end);
        (self.left, self.right) = (self.left.wrapping_add(self.slope), self.right.wrapping_add(self.slope));
        run
    }
}

/// An oval's shape, in half pixels from its centre so that even sizes are as symmetrical as odd ones.
struct Oval {
    columns: Range<i64>,
    rows: Range<i64>,
    /// The square of the vertical radius, and the square of the horizontal radius divided by that.
    height_squared: f64,
    aspect_squared: f64,
}

impl Oval {
    fn new(columns: Range<i64>, rows: Range<i64>) -> Oval {
        // Slightly inside the box's edge, which keeps the corners off the smallest circles.
        let radius_squared = |side: i64| (side * side - 5).max((side - 1) * (side - 1)).max(1) as f64;
        let height_squared = radius_squared(rows.end - rows.start);
        let aspect_squared = radius_squared(columns.end - columns.start) / height_squared;
        Oval { columns, rows, height_squared, aspect_squared }
    }

    /// How many pixels lie between the box's side and the oval on row `y`.
    #[inline(always)]
    fn inset(&self, y: i64) -> i64 {
        let width = self.columns.end - self.columns.start;
        if !self.rows.contains(&y) {
            return width;
        }
        let rise = 2 * y + 1 - self.rows.start - self.rows.end;
        if rise.abs() <= 1 {
            return 0;
        }
        let reach = (self.aspect_squared * (self.height_squared - (rise * rise) as f64)).sqrt() as i64;
        (width - reach).min(width - 1).max(0) >> 1
    }
}

impl Canvas {
    /// Includes both ends.
    pub fn line(&mut self, x0: i32, y0: i32, x1: i32, y1: i32, colour: u8) {
        self.placed_line(self.place(x0, y0), self.place(x1, y1), colour);
    }

    fn placed_line(&mut self, a: Point, b: Point, colour: u8) {
        if a.1 == b.1 {
            return self.block(a.0.min(b.0)..a.0.max(b.0) + 1, a.1..a.1 + 1, colour);
        }
        if a.0 == b.0 {
            return self.block(a.0..a.0 + 1, a.1.min(b.1)..a.1.max(b.1) + 1, colour);
        }
        let (line, clip, width) = (Line::new(a, b), self.clip(), self.image.width);
        self.work.steps += if self.pattern.bits == 0 {
            let (colour, pixels) = (self.colours.get(colour), &mut self.image.pixels[..]);
            line.walk(clip, |x, y, _| pixels[y as usize * width + x as usize] = colour)
        } else {
            line.walk(clip, |x, y, _| self.plot(x, y, colour))
        };
    }

    pub fn rect(&mut self, area: Rect, colour: u8) {
        let (columns, rows) = self.place_rect(area);
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        for y in [rows.start, rows.end - 1] {
            self.block(columns.clone(), y..y + 1, colour);
        }
        for x in [columns.start, columns.end - 1] {
            self.block(x..x + 1, rows.start + 1..rows.end - 1, colour);
        }
    }

    #[inline]
    pub fn fill_rect(&mut self, area: Rect, colour: u8) {
        let (columns, rows) = self.place_rect(area);
        self.block(columns, rows, colour);
    }

    fn block(&mut self, columns: Range<i64>, rows: Range<i64>, colour: u8) {
        let rows = overlap(rows, self.clip().rows());
        self.brush(colour).block(columns, rows);
    }

    /// A circle `2 * radius + 1` pixels across.
    pub fn circle(&mut self, x: i32, y: i32, radius: i32, colour: u8) {
        self.draw_oval::<false>(self.circle_shape(x, y, radius), colour);
    }

    pub fn fill_circle(&mut self, x: i32, y: i32, radius: i32, colour: u8) {
        self.draw_oval::<true>(self.circle_shape(x, y, radius), colour);
    }

    /// The oval that touches all four sides of `area`.
    pub fn oval(&mut self, area: Rect, colour: u8) {
        let (columns, rows) = self.place_rect(area);
        self.draw_oval::<false>(Oval::new(columns, rows), colour);
    }

    pub fn fill_oval(&mut self, area: Rect, colour: u8) {
        let (columns, rows) = self.place_rect(area);
        self.draw_oval::<true>(Oval::new(columns, rows), colour);
    }

    fn circle_shape(&self, x: i32, y: i32, radius: i32) -> Oval {
        let ((x, y), radius) = (self.place(x, y), tame(radius.into()));
        Oval::new(x - radius..x + radius + 1, y - radius..y + radius + 1)
    }

    fn visible_rows(&self, columns: Range<i64>, rows: Range<i64>) -> Range<i64> {
        if overlap(columns, self.clip().columns()).is_empty() { 0..0 } else { overlap(rows, self.clip().rows()) }
    }

    /// Works out each row of the upper half once, and draws it and its mirror image.
    fn draw_oval<const FILLED: bool>(&mut self, oval: Oval, colour: u8) {
        let visible = self.visible_rows(oval.columns.clone(), oval.rows.clone());
        if visible.is_empty() {
            return;
        }
        let mirror = |y: i64| oval.rows.start + oval.rows.end - 1 - y;
        let middle = mirror(0).div_euclid(2);
        let upper =
            visible.start.min(mirror(visible.end - 1))..middle.min(visible.end - 1).min(mirror(visible.start)) + 1;
        let Range { start: left, end: right } = oval.columns;
        let mut above = oval.inset(upper.start - 1);
        let mut brush = self.brush(colour);
        for y in upper {
            let inset = oval.inset(y);
            // An outline reaches in as far as the row above begins.
            let inner = above.max(inset + 1).min(right - left - inset);
            for y in [y, mirror(y)] {
                if !visible.contains(&y) {
                    continue;
                } else if FILLED {
                    brush.span(left + inset..right - inset, y);
                } else {
                    brush.ends(left + inset..right - inset, inner - inset, y);
                }
            }
            above = inset;
        }
    }

    pub fn triangle(&mut self, corners: [(i32, i32); 3], colour: u8) {
        let [a, b, c] = corners.map(|(x, y)| self.place(x, y));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            self.placed_line(from, to, colour);
        }
    }

    pub fn fill_triangle(&mut self, corners: [(i32, i32); 3], colour: u8) {
        let mut corners = corners.map(|(x, y)| self.place(x, y));
        corners.sort_unstable_by_key(|corner| corner.1);
        let [top, middle, bottom] = corners;
        let columns = top.0.min(middle.0).min(bottom.0)..top.0.max(middle.0).max(bottom.0) + 1;
        // Both halves draw the middle corner's row, since either of its edges may reach furthest along it.
        for (from, to) in [(top, middle), (middle, bottom)] {
            let rows = self.visible_rows(columns.clone(), from.1..to.1 + 1);
            if rows.is_empty() {
                continue;
            }
            let (long, short) = (Line::new(top, bottom), Line::new(from, to));
            let (clip, exact) = (self.clip().columns(), Runs::exact_rows(&long));
            let mut first = rows.start;
            while first < rows.end {
                let (mut long, mut short) =
                    (Runs::new(&long, first, clip.clone()), Runs::new(&short, first, clip.clone()));
                self.brush(colour).spans(first..rows.end.min(first + exact), || {
                    let (a, b) = (long.step(), short.step());
                    a.start.min(b.start)..a.end.max(b.end)
                });
                first += exact;
            }
        }
    }
}
