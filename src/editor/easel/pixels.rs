//! Cutting, laying and turning whole images.

use crate::editor::grid::Cell;
use crate::gfx::{Image, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    FlipAcross,
    FlipDown,
    Clockwise,
    /// What leaves one side comes back at the other.
    Roll(i32, i32),
}

pub fn size(image: &Image) -> Cell {
    (image.width as i32, image.height as i32)
}

/// Whatever of `part` lies outside the image is transparent.
pub fn crop(image: &Image, part: Rect) -> Image {
    let mut cropped = Image::new(part.width as usize, part.height as usize);
    put(&mut cropped, image, (-part.x, -part.y));
    cropped
}

/// Copies every pixel, transparent ones too.
pub fn put(target: &mut Image, source: &Image, at: Cell) {
    shared_rows(target, source, at, |under, over| under.copy_from_slice(over));
}

/// Copies the opaque pixels.
pub fn overlay(target: &mut Image, source: &Image, at: Cell) {
    shared_rows(target, source, at, |under, over| {
        under.iter_mut().zip(over).for_each(|(under, &over)| *under = if over == 0 { *under } else { over });
    });
}

pub fn clear(image: &mut Image, part: Rect) {
    put(image, &Image::new(part.width as usize, part.height as usize), (part.x, part.y));
}

fn shared_rows(target: &mut Image, source: &Image, (x, y): Cell, mix: impl Fn(&mut [u8], &[u8])) {
    let shared = Rect { x, y, ..source.bounds() }.intersection(target.bounds());
    let width = shared.width as usize;
    for row in shared.y..shared.y + shared.height {
        let over = &source.row((row - y) as usize)[(shared.x - x) as usize..][..width];
        mix(&mut target.row_mut(row as usize)[shared.x as usize..][..width], over);
    }
}

pub fn is_blank(image: &Image, part: Rect) -> bool {
    let part = part.intersection(image.bounds());
    let row = |y: i32| &image.row(y as usize)[part.x as usize..][..part.width as usize];
    (part.y..part.y + part.height).all(|y| row(y).iter().all(|&pixel| pixel == 0))
}

/// The opaque colours of an image, each once, by hue and then by luma.
pub fn colours_in(image: &Image) -> Vec<u8> {
    let mut is_used = [false; 256];
    image.pixels.iter().for_each(|&pixel| is_used[usize::from(pixel)] = true);
    let mut colours: Vec<u8> = (1..=u8::MAX).filter(|&colour| is_used[usize::from(colour)]).collect();
    colours.sort_by_key(|&colour| if colour < 128 { colour % 16 } else { 16 });
    colours
}

/// At half size. Of each four pixels it takes the one that the mouse would paint, unless that is transparent.
pub fn halved(image: &Image) -> Image {
    let (width, height) = (image.width.div_ceil(2), image.height.div_ceil(2));
    let places = (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| (2 * x, 2 * y)));
    let first_opaque = |(x, y)| {
        let four = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        four.into_iter().filter_map(|(x, y)| image.get(x, y)).find(|&pixel| pixel != 0).unwrap_or(0)
    };
    Image { width, height, pixels: places.map(first_opaque).collect() }
}

pub fn turned(image: &Image, turn: Turn) -> Image {
    let (width, height) = size(image);
    let (across, down) = if turn == Turn::Clockwise { (height, width) } else { (width, height) };
    let source = |x: i32, y: i32| match turn {
        Turn::FlipAcross => (width - 1 - x, y),
        Turn::FlipDown => (x, height - 1 - y),
        Turn::Clockwise => (y, height - 1 - x),
        Turn::Roll(right, lower) => ((x - right).rem_euclid(width), (y - lower).rem_euclid(height)),
    };
    let places = (0..down).flat_map(|y| (0..across).map(move |x| source(x, y)));
    let pixels = places.map(|(x, y)| image.get(x, y).unwrap_or(0)).collect();
    Image { width: across as usize, height: down as usize, pixels }
}
