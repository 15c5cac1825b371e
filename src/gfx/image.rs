//! An indexed image: one palette index a pixel, row by row.

use super::Rect;

#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    /// `width * height` of them.
    pub pixels: Vec<u8>,
}

impl Image {
    /// An image of index 0, which sprites treat as transparent.
    pub fn new(width: usize, height: usize) -> Image {
        Image { width, height, pixels: vec![0; width * height] }
    }

    /// Whether every pixel is transparent.
    pub fn is_blank(&self) -> bool {
        // A chunk at a time is done with vector instructions.
        self.pixels.chunks(256).all(|chunk| chunk.iter().fold(0, |any, index| any | index) == 0)
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    /// `None` outside the image.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> Option<u8> {
        self.index(x, y).map(|index| self.pixels[index])
    }

    /// Does nothing outside the image.
    #[inline]
    pub fn set(&mut self, x: i32, y: i32, colour: u8) {
        if let Some(index) = self.index(x, y) {
            self.pixels[index] = colour;
        }
    }

    /// Each pixel becomes a square of `scale` a side.
    pub fn enlarged(&self, scale: usize) -> Image {
        let (width, mut pixels) = (self.width * scale, Vec::with_capacity(self.pixels.len() * scale * scale));
        for y in 0..self.height {
            let start = pixels.len();
            pixels.extend(self.row(y).iter().flat_map(|&pixel| std::iter::repeat_n(pixel, scale)));
            (1..scale).for_each(|_| pixels.extend_from_within(start..start + width));
        }
        Image { width, height: self.height * scale, pixels }
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let (x, y) = (x as usize, y as usize);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }
}

/// A hash stands for the pixels, which would otherwise bury a failed test's message.
impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Image({}x{}, {:.8})", self.width, self.height, blake3::hash(&self.pixels).to_hex())
    }
}
