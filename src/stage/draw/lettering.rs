//! Text in one of the console's fonts, or in a bank's letters.

use crate::cart::property::{Align, Property, Typeface};
use crate::gfx::{Canvas, Flip, Font, Rect, colour, sprite_part};
use crate::limits::CHARACTER_SIDE;
use crate::stage::space::{Bounds, Pixel, pair};
use crate::stage::{Banks, Config};

const AROUND: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const SIDE: i32 = CHARACTER_SIDE as i32;

#[derive(Clone, Copy, Debug)]
pub struct Lettering {
    pub font: Font,
    /// The bank whose letters are used instead, and the sprite that is its space.
    pub letters: Option<(usize, i32)>,
    pub colour: u8,
    pub outline: Option<u8>,
    pub scale: i32,
}

impl Lettering {
    pub const PLAIN: Lettering =
        Lettering { font: Font::Wide, letters: None, colour: colour::WHITE, outline: None, scale: 1 };

    pub fn of(config: &Config) -> Lettering {
        Lettering::new(|property| config.get(property))
    }

    pub fn new(setting: impl Fn(Property) -> i32) -> Lettering {
        let face = Typeface::ALL[setting(Property::Font) as usize];
        Lettering {
            font: if face == Typeface::Narrow { Font::Narrow } else { Font::Wide },
            letters: (face == Typeface::Bank)
                .then(|| (setting(Property::Bank) as usize, setting(Property::Sprite).max(0))),
            colour: setting(Property::Colour) as u8,
            outline: Some(setting(Property::Outline) as u8).filter(|colour| *colour != 0),
            scale: setting(Property::Scale),
        }
    }

    /// The room that one letter takes.
    pub fn letter(&self) -> Pixel {
        pair(self.font.width(), self.font.height()).map(|side| side * self.scale)
    }

    pub fn width(&self, line: &str) -> i32 {
        line.chars().count() as i32 * self.letter().x
    }

    /// The lines of a text that is at most `width` pixels wide, or any width if that is 0.
    pub fn lines<'a>(&self, text: &'a str, width: i32) -> Vec<&'a str> {
        wrap(text, if width == 0 { usize::MAX } else { (width / self.letter().x) as usize })
    }

    fn pitch(&self) -> i32 {
        self.letter().y + if self.font == Font::Wide { 2 * self.scale } else { 0 }
    }

    /// What lines cover when they are aligned on a place.
    pub fn area(&self, lines: &[&str], align: Align, at: Pixel) -> Bounds {
        let widest = lines.iter().map(|line| self.width(line)).max().unwrap_or(0);
        let height = (lines.len() as i32 - 1) * self.pitch() + self.letter().y;
        Bounds::new(at - pair(overhang(align, widest), 0), pair(widest, height))
    }

    /// Draws lines in their [`area`](Lettering::area).
    pub fn draw_lines(&self, canvas: &mut Canvas, banks: &Banks, lines: &[&str], align: Align, area: Rect) {
        for (row, line) in (0..).zip(lines) {
            let x = area.x + overhang(align, area.width) - overhang(align, self.width(line));
            self.draw(canvas, banks, line, pair(x, area.y + row * self.pitch()));
        }
    }

    /// Draws one line. A bank has ASCII only, so other characters come from the console's font.
    pub fn draw(&self, canvas: &mut Canvas, banks: &Banks, line: &str, at: Pixel) {
        let Some((bank, space)) = self.letters else {
            for (colour, (x, y)) in self.outline.into_iter().flat_map(|colour| AROUND.map(|shift| (colour, shift))) {
                canvas.scaled_text(self.font, line, at.x + x, at.y + y, colour, self.scale);
            }
            canvas.scaled_text(self.font, line, at.x, at.y, self.colour, self.scale);
            return;
        };
        for (column, character) in (0..).zip(line.chars()) {
            let area = Bounds::new(at + pair(column * self.letter().x, 0), self.letter());
            if (' '..='~').contains(&character) {
                let part = sprite_part(space as usize + character as usize - ' ' as usize, (SIDE, SIDE));
                canvas.blit_scaled(&banks[bank].image, part, area.into(), Flip::NONE);
            } else {
                canvas.scaled_text(
                    self.font,
                    character.encode_utf8(&mut [0; 4]),
                    area.low.x,
                    area.low.y,
                    self.colour,
                    self.scale,
                );
            }
        }
    }
}

/// How much of a line lies to the left of the place that it is aligned on.
fn overhang(align: Align, width: i32) -> i32 {
    match align {
        Align::Left => 0,
        Align::Centre => width / 2,
        Align::Right => width,
    }
}

/// Breaks text into at least one line of up to `columns` characters, at spaces where it can.
pub fn wrap(text: &str, columns: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in text.split('\n') {
        while let Some((end, next)) = rest.char_indices().nth(columns.max(1)) {
            let cut = if next == ' ' { end } else { rest[..end].rfind(' ').filter(|space| *space > 0).unwrap_or(end) };
            lines.push(rest[..cut].trim_end());
            rest = rest[cut..].trim_start();
        }
        lines.push(rest);
    }
    lines
}
