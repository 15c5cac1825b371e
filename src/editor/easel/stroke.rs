//! A stroke of any painting tool. It gathers the pixels it covers, and the pen then inks them on the image as it was.

use super::pixels;
use crate::editor::grid::{self, Cell};
use crate::gfx::{Canvas, Image, Rect, colour};

pub const LARGEST_BRUSH: i32 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pencil,
    Eraser,
    Fill,
    Replace,
    Line,
    Rectangle,
    Ellipse,
    Picker,
    Select,
    Pan,
    /// The easel leaves the left button to its owner.
    Lent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dither {
    #[default]
    Off,
    Half,
    Quarter,
    ThreeQuarters,
}

impl Dither {
    pub fn next(self) -> Dither {
        [Dither::Half, Dither::Quarter, Dither::ThreeQuarters, Dither::Off][self as usize]
    }

    /// The patterns nest, so that they make an even ramp side by side.
    fn lets_through(self, x: usize, y: usize) -> bool {
        [[0, 2], [3, 1]][y % 2][x % 2] < [4, 2, 1, 3][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    pub tool: Tool,
    pub colour: u8,
    pub size: i32,
    pub fills_shapes: bool,
    pub dither: Dither,
    pub mirrors_across: bool,
    pub mirrors_down: bool,
    /// What leaves one side comes back at the other.
    pub wraps: bool,
}

impl Default for Pen {
    fn default() -> Pen {
        let (tool, dither, fills_shapes, mirrors_across, mirrors_down, wraps) = Default::default();
        Pen { tool, colour: colour::WHITE, size: 1, fills_shapes, dither, mirrors_across, mirrors_down, wraps }
    }
}

impl Pen {
    /// The square that the brush lies in.
    pub fn footprint(self, (x, y): Cell) -> Rect {
        Rect::new(x - self.size / 2, y - self.size / 2, self.size, self.size)
    }
}

pub struct Stroke {
    pen: Pen,
    before: Image,
    /// The part that may be painted.
    allowed: Rect,
    /// Not 0 where it has been.
    covered: Canvas,
    from: Cell,
    last: Cell,
}

impl Stroke {
    pub fn begin(pen: Pen, before: &Image, allowed: Rect, from: Cell) -> Stroke {
        let (covered, allowed) = (Canvas::new(before.width, before.height), allowed.intersection(before.bounds()));
        let mut stroke = Stroke { pen, before: before.clone(), allowed, covered, from, last: from };
        let (x, y) = if pen.wraps { wrapped(from, before) } else { from };
        match (pen.tool, before.get(x, y).filter(|_| allowed.contains(x, y))) {
            (Tool::Fill, old @ Some(_)) => {
                let runs = grid::flood(allowed, (x, y), |x, y| before.get(x, y) == old);
                runs.into_iter().for_each(|run| stroke.covered.fill_rect(run, 1));
            }
            (Tool::Replace, Some(old)) => {
                let marks = stroke.covered.pixels_mut().iter_mut().zip(&before.pixels);
                marks.for_each(|(mark, &pixel)| *mark = u8::from(pixel == old));
            }
            _ => {}
        }
        stroke
    }

    pub fn tool(&self) -> Tool {
        self.pen.tool
    }

    /// The box from where it began to where it is.
    pub fn extent(&self) -> Rect {
        Rect::from_corners(self.from.0, self.from.1, self.last.0, self.last.1)
    }

    /// A regular shape is a square, a circle, or a line at one of the slopes that look clean in pixels.
    pub fn go_to(&mut self, to: Cell, is_regular: bool) {
        let Pen { tool, fills_shapes, .. } = self.pen;
        let is_shape = matches!(tool, Tool::Line | Tool::Rectangle | Tool::Ellipse);
        let to = if is_shape && is_regular { regular(self.from, to, tool == Tool::Line) } else { to };
        let (from, last) = (self.from, std::mem::replace(&mut self.last, to));
        let extent = self.extent();
        if is_shape {
            self.covered.clear(0);
        }
        match tool {
            Tool::Pencil | Tool::Eraser => self.trace(|path| path.line(last.0, last.1, to.0, to.1, 1)),
            Tool::Line => self.trace(|path| path.line(from.0, from.1, to.0, to.1, 1)),
            Tool::Rectangle => self.trace(|path| path.rect(extent, 1)),
            Tool::Ellipse => self.trace(|path| path.oval(extent, 1)),
            _ => {}
        }
        match tool {
            Tool::Rectangle if fills_shapes => repeat(&mut self.covered, self.pen, 0, |all| all.fill_rect(extent, 1)),
            Tool::Ellipse if fills_shapes => repeat(&mut self.covered, self.pen, 0, |all| all.fill_oval(extent, 1)),
            _ => {}
        }
    }

    /// Draws a thin path, on a canvas with a margin since a brush can reach in from outside, and brushes along it.
    fn trace(&mut self, draw: impl Fn(&mut Canvas)) {
        let margin = self.pen.size / 2;
        let mut path = Canvas::new(self.before.width + 2 * margin as usize, self.before.height + 2 * margin as usize);
        repeat(&mut path, self.pen, margin, draw);
        for (y, row) in (-margin..).zip(path.image().pixels.chunks(path.image().width)) {
            for x in memchr::memchr_iter(1, row) {
                self.covered.fill_oval(self.pen.footprint((x as i32 - margin, y)), 1);
            }
        }
    }

    pub fn result(&self) -> Image {
        let Pen { tool, colour, dither, mirrors_across, mirrors_down, .. } = self.pen;
        let ink = if tool == Tool::Eraser { 0 } else { colour };
        let (mut image, covered, allowed) = (self.before.clone(), self.covered.image(), self.allowed);
        let (last_x, last_y) = (image.width - 1, image.height - 1);
        let mirrors = tool != Tool::Replace;
        for y in allowed.y as usize..(allowed.y + allowed.height) as usize {
            let rows = [y, if mirrors && mirrors_down { last_y - y } else { y }].map(|y| covered.row(y));
            let pixels = image.row_mut(y);
            for x in allowed.x as usize..(allowed.x + allowed.width) as usize {
                let twin = if mirrors && mirrors_across { last_x - x } else { x };
                if rows[0][x] | rows[0][twin] | rows[1][x] | rows[1][twin] != 0 && dither.lets_through(x, y) {
                    pixels[x] = ink;
                }
            }
        }
        image
    }
}

/// Draws on a canvas that has a margin, and if the pen wraps, again from each neighbouring copy of the image.
fn repeat(canvas: &mut Canvas, pen: Pen, margin: i32, draw: impl Fn(&mut Canvas)) {
    let ((width, height), reach) = (pixels::size(canvas.image()), i32::from(pen.wraps));
    for down in -reach..=reach {
        for across in -reach..=reach {
            canvas.camera = (across * (width - 2 * margin) - margin, down * (height - 2 * margin) - margin);
            draw(canvas);
        }
    }
    canvas.camera = (0, 0);
}

pub fn wrapped((x, y): Cell, image: &Image) -> Cell {
    (x.rem_euclid(image.width as i32), y.rem_euclid(image.height as i32))
}

fn regular(from: Cell, to: Cell, is_line: bool) -> Cell {
    let (across, down) = (to.0 - from.0, to.1 - from.1);
    let (long, short) = (across.abs().max(down.abs()), across.abs().min(down.abs()));
    let (long, short) = match is_line {
        true if short * 4 < long => (long, 0),
        true if short * 4 < long * 3 => (long | 1, long / 2),
        _ => (long, long),
    };
    let (x, y) = if across.abs() >= down.abs() { (long, short) } else { (short, long) };
    (from.0 + if across < 0 { -x } else { x }, from.1 + if down < 0 { -y } else { y })
}
