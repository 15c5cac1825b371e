//! Text in one of the console's fonts, or in a bank's letters.

use crate::cart::property::{Property, Typeface};
use crate::gfx::{Canvas, Flip, Font, Rect, colour};
use crate::limits::{BANK_SIDE, CHARACTER_SIDE};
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
        let face = Typeface::ALL[config.get(Property::Font) as usize];
        Lettering {
            font: if face == Typeface::Narrow { Font::Narrow } else { Font::Wide },
            letters: (face == Typeface::Bank)
                .then(|| (config.get(Property::Bank) as usize, config.get(Property::Sprite).max(0))),
            colour: config.get(Property::Colour) as u8,
            outline: Some(config.get(Property::Outline) as u8).filter(|colour| *colour != 0),
            scale: config.get(Property::Scale),
        }
    }

    /// The room that one letter takes.
    pub fn letter(&self) -> Pixel {
        pair(self.font.width(), self.font.height()).map(|side| side * self.scale)
    }

    pub fn width(&self, line: &str) -> i32 {
        line.chars().count() as i32 * self.letter().x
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
                let (sprite, across) = (space + character as i32 - ' ' as i32, BANK_SIDE as i32 / SIDE);
                let part = Rect::new(sprite % across * SIDE, sprite / across * SIDE, SIDE, SIDE);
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
