//! Labels at the sizes that the shelf shows them.

use super::railway;
use super::style::{self, ted};
use crate::gfx::{Canvas, Font, Image, Palette, colour};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    /// On a wagon.
    Small,
    Large,
}

impl Size {
    pub const fn width(self) -> i32 {
        [64, 160][self as usize]
    }

    pub const fn height(self) -> i32 {
        [40, 100][self as usize]
    }
}

/// One label at each size.
pub struct Labels([Image; 2]);

impl Labels {
    pub fn of(label: &Image) -> Labels {
        Labels([Size::Small, Size::Large].map(|size| fitted(label, size)))
    }

    pub(super) fn get(&self, size: Size) -> &Image {
        &self.0[size as usize]
    }
}

/// A label fitted into a size, on black if its shape differs. It is enlarged only by whole numbers.
pub fn fitted(label: &Image, size: Size) -> Image {
    let (width, height, palette) = (size.width(), size.height(), &Palette::ted());
    let (from_width, from_height) = (label.width as i32, label.height as i32);
    let (to_width, to_height) = match (width / from_width).min(height / from_height) {
        0 if from_width * height > from_height * width => (width, (from_height * width / from_width).max(1)),
        0 => ((from_width * height / from_height).max(1), height),
        scale => (from_width * scale, from_height * scale),
    };
    let covered = |at: i32, from: i32, to: i32| at * from / to..((at + 1) * from / to).max(at * from / to + 1);
    let mut canvas = Canvas::new(width as usize, height as usize);
    canvas.clear(colour::BLACK);
    canvas.camera = ((to_width - width) / 2, (to_height - height) / 2);
    for y in 0..to_height {
        for x in 0..to_width {
            let rows = covered(y, from_height, to_height);
            let under = rows.flat_map(|row| covered(x, from_width, to_width).filter_map(move |at| label.get(at, row)));
            canvas.set_pixel(x, y, typical(under, palette));
        }
    }
    canvas.into_image()
}

/// The one of some colours that is nearest their average. A true average would bring in hues the label never had.
fn typical(colours: impl Iterator<Item = u8> + Clone, palette: &Palette) -> u8 {
    let count = colours.clone().count() as u32;
    let sums = [0, 1, 2].map(|channel| colours.clone().map(|index| u32::from(palette[index][channel])).sum::<u32>());
    let distance = |&index: &u8| -> u32 {
        sums.iter().zip(palette[index]).map(|(sum, level)| sum.abs_diff(u32::from(level) * count)).sum()
    };
    colours.min_by_key(distance).filter(|&index| index != style::CLEAR).unwrap_or(colour::BLACK)
}

/// A label for a cart that has none: its title, in colours that the title picks.
pub fn plain(title: &str, size: Size) -> Image {
    let (width, height) = (size.width(), size.height());
    // The hues that stay pleasant when dark.
    const HUES: [u8; 8] = [0x2, 0x3, 0x4, 0x6, 0xb, 0xc, 0xd, 0xe];
    let hue = HUES[usize::from(blake3::hash(title.as_bytes()).as_bytes()[0]) % HUES.len()];
    let mut canvas = Canvas::new(width as usize, height as usize);
    canvas.clear(ted(1, hue));
    let (band, large) = (height / 10, size == Size::Large);
    for (luma, top) in [(2, 7 * band), (3, 8 * band), (4, 9 * band)] {
        style::sky_band(&mut canvas, top, band / 3, ted(luma, hue));
    }
    if large {
        railway::track(&mut canvas, height - 4);
        railway::tub(&mut canvas, width - 44, height - 4, 0x8);
    }
    let font = if large { Font::Wide } else { Font::Narrow };
    let longest_word = title.split_whitespace().map(|word| word.chars().count()).max().unwrap_or(0);
    let scale = if large && longest_word <= 9 && title.chars().count() <= 18 { 2 } else { 1 };
    let lines = style::wrapped(title, style::columns(font, (width - 4) / scale), 3);
    let line_height = 9 * scale;
    let top = (height - 2 * band - lines.len() as i32 * line_height) / 2 + 1;
    for (row, line) in (0..).zip(&lines) {
        let (x, y) = ((width - font.measure(line).0 * scale) / 2, top + row * line_height);
        canvas.scaled_text(font, line, x + 1, y + 1, colour::BLACK, scale);
        canvas.scaled_text(font, line, x, y, ted(7, hue), scale);
    }
    canvas.into_image()
}
