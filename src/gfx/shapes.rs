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

    /// The columns that the line covers on each row, from row `first` down.
    #[inline]
    fn runs(&self, first: i64) -> impl FnMut() -> Range<i64> {
        let Line { top, leftwards, across, down } = *self;
        let steep = down >= across;
        let bias = if steep { down } else { 2 * down - across - 1 };
        let mut starts = Stepper::new(2 * across * (first - top.1) + bias, 2 * across, (2 * down).max(1));
        move || {
            let start = starts.step();
            let (near, far) = if steep { (start, start) } else { (start.max(0), (starts.peek() - 1).min(across)) };
            let far = if down == 0 { across } else { far };
            if leftwards { top.0 - far..top.0 - near + 1 } else { top.0 + near..top.0 + far + 1 }
        }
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
    #[inline]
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
                    brush.short_span(left + inset..left + inner, y);
                    brush.short_span(right - inner..right - inset, y);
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
            let (mut long, mut short) = (long.runs(rows.start), short.runs(rows.start));
            let mut brush = self.brush(colour);
            for y in rows {
                let (a, b) = (long(), short());
                brush.span(a.start.min(b.start)..a.end.max(b.end), y);
            }
        }
    }
}
