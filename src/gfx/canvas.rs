//! An image together with the state that drawing obeys: camera, clip, colour map and fill pattern.

use super::geometry::tame;
use super::{ColourMap, Image, Rect};
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Canvas {
    pub(super) image: Image,
    /// Always inside the image.
    clip: Rect,
    /// Subtracted from every position.
    pub camera: (i32, i32),
    pub colours: ColourMap,
    pub pattern: FillPattern,
    pub(super) work: Work,
}

/// A 4x4 pattern for shapes, fixed to the canvas. Bit 15 is the top left pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FillPattern {
    pub bits: u16,
    /// What the set bits are drawn in; `None` leaves them as they were.
    pub second_colour: Option<u8>,
}

impl FillPattern {
    pub const SOLID: FillPattern = FillPattern { bits: 0, second_colour: None };
    pub const CHECKS: FillPattern = FillPattern { bits: 0x5a5a, second_colour: None };

    #[inline]
    pub(super) fn is_set(self, x: usize, y: usize) -> bool {
        self.bits & (0x8000 >> (y % 4 * 4 + x % 4)) != 0
    }
}

/// How much drawing has been done, for whoever charges for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Rows, tiles, and pixels that were placed or sampled one at a time.
    pub steps: u64,
    /// Pixels that were filled or copied as part of a row.
    pub row_pixels: u64,
}

impl Work {
    #[inline]
    pub(super) fn add_rows(&mut self, rows: usize, width: usize) {
        self.steps += rows as u64;
        self.row_pixels += (rows * width) as u64;
    }
}

impl From<Image> for Canvas {
    fn from(image: Image) -> Canvas {
        let (colours, pattern) = (ColourMap::default(), FillPattern::SOLID);
        Canvas { clip: image.bounds(), image, camera: (0, 0), colours, pattern, work: Work::default() }
    }
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Canvas {
        Image::new(width, height).into()
    }

    /// A canvas the size of the console's screen.
    pub fn screen() -> Canvas {
        Canvas::new(SCREEN_WIDTH, SCREEN_HEIGHT)
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    pub fn pixels_mut(&mut self) -> &mut [u8] {
        &mut self.image.pixels[..]
    }

    pub fn into_image(self) -> Image {
        self.image
    }

    pub fn clip(&self) -> Rect {
        self.clip
    }

    /// Limits drawing to `area`, which the camera does not move.
    pub fn set_clip(&mut self, area: Rect) {
        self.clip = area.intersection(self.image.bounds());
    }

    pub fn reset_clip(&mut self) {
        self.clip = self.image.bounds();
    }

    /// The work done since the last call.
    #[inline]
    pub fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }

    /// Fills the whole image, whatever the clip, colour map and pattern.
    pub fn clear(&mut self, colour: u8) {
        self.image.pixels.fill(colour);
        self.work.row_pixels += self.image.pixels.len() as u64;
    }

    /// The same, inside the clip only.
    pub fn clear_clip(&mut self, colour: u8) {
        let Rect { x, y, width, height } = self.clip();
        for row in self.image.pixels.chunks_mut(self.image.width).skip(y as usize).take(height as usize) {
            row[x as usize..][..width as usize].fill(colour);
        }
        self.work.add_rows(height as usize, width as usize);
    }

    /// Moves the whole image up, and fills the rows that leaves with 0.
    pub fn scroll_up(&mut self, rows: usize) {
        let (pixels, gone) = (&mut self.image.pixels, rows.min(self.image.height) * self.image.width);
        if gone > 0 {
            let kept = pixels.len() - gone;
            pixels.copy_within(gone.., 0);
            pixels[kept..].fill(0);
            self.work.row_pixels += pixels.len() as u64;
        }
    }

    /// The colour under a position, as seen through the camera.
    #[inline]
    pub fn pixel(&self, x: i32, y: i32) -> Option<u8> {
        let (x, y) = self.place(x, y);
        self.image.get(x as i32, y as i32)
    }

    #[inline]
    pub fn set_pixel(&mut self, x: i32, y: i32, colour: u8) {
        let (x, y) = self.place(x, y);
        self.plot(x, y, colour);
    }

    /// Where the camera puts a position.
    #[inline]
    pub(super) fn place(&self, x: i32, y: i32) -> (i64, i64) {
        (tame(i64::from(x) - i64::from(self.camera.0)), tame(i64::from(y) - i64::from(self.camera.1)))
    }

    /// The columns and rows that the camera puts a rectangle on, before clipping.
    #[inline]
    pub(super) fn place_rect(&self, area: Rect) -> (Range<i64>, Range<i64>) {
        let placed =
            |range: Range<i64>, camera: i32| tame(range.start - i64::from(camera))..tame(range.end - i64::from(camera));
        (placed(area.columns(), self.camera.0), placed(area.rows(), self.camera.1))
    }

    /// Draws one placed pixel of a shape.
    #[inline]
    pub(super) fn plot(&mut self, x: i64, y: i64, colour: u8) {
        if !self.clip.columns().contains(&x) || !self.clip.rows().contains(&y) {
            return;
        }
        let (x, y) = (x as usize, y as usize);
        let index = y * self.image.width + x;
        if self.pattern.bits == 0 || !self.pattern.is_set(x, y) {
            self.image.pixels[index] = self.colours.get(colour);
        } else if let Some(second) = self.pattern.second_colour {
            self.image.pixels[index] = self.colours.get(second);
        }
    }
}
