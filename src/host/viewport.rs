//! Where the screen sits in a window: as large as a whole number of physical pixels allows, in the middle.

use crate::gfx::Rgb;
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub scale: usize,
    pub left: usize,
    pub top: usize,
}

impl Viewport {
    /// A window too small for the screen shows its top left.
    pub fn new(width: u32, height: u32) -> Viewport {
        let (width, height) = (width as usize, height as usize);
        let scale = (width / SCREEN_WIDTH).min(height / SCREEN_HEIGHT).max(1);
        let (spare_width, spare_height) =
            (width.saturating_sub(scale * SCREEN_WIDTH), height.saturating_sub(scale * SCREEN_HEIGHT));
        Viewport { scale, left: spare_width / 2, top: spare_height / 2 }
    }

    /// The screen pixel under a place in the window, or the nearest one.
    pub fn screen_position(self, x: f64, y: f64) -> (i32, i32) {
        let along = |at: f64, start: usize, side: usize| {
            (((at - start as f64) / self.scale as f64) as i32).clamp(0, side as i32 - 1)
        };
        (along(x, self.left, SCREEN_WIDTH), along(y, self.top, SCREEN_HEIGHT))
    }

    /// Scales the screen into a window's pixels, which are `width` to a row, with black around it.
    pub fn paint(self, screen: &[Rgb], window: &mut [u32], width: usize) {
        let mut scaled = vec![0; width];
        let mut rows = window.chunks_exact_mut(width);
        rows.by_ref().take(self.top).for_each(|row| row.fill(0));
        for source in screen.chunks_exact(SCREEN_WIDTH) {
            for (block, &[red, green, blue]) in scaled[self.left..].chunks_mut(self.scale).zip(source) {
                block.fill(u32::from_be_bytes([0, red, green, blue]));
            }
            rows.by_ref().take(self.scale).for_each(|row| row.copy_from_slice(&scaled));
        }
        rows.for_each(|row| row.fill(0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_is_the_largest_whole_number_that_fits() {
        assert_eq!(Viewport::new(1920, 1080), Viewport { scale: 5, left: 160, top: 40 });
        assert_eq!(Viewport::new(959, 2000), Viewport { scale: 2, left: 159, top: 800 });
        assert_eq!(Viewport::new(0, 0), Viewport { scale: 1, left: 0, top: 0 });
    }

    #[test]
    fn the_mouse_is_over_the_pixel_that_was_painted_there() {
        let screen: Vec<_> =
            (0..200u8).flat_map(|y| (0..320u16).map(move |x| [y + 1, (x >> 8) as u8, x as u8])).collect();
        for (width, height) in [(320, 200), (1001, 633), (100, 700), (1, 1)] {
            let viewport = Viewport::new(width, height);
            let mut window = vec![u32::MAX; (width * height) as usize];
            viewport.paint(&screen, &mut window, width as usize);
            let painted = (0..).zip(&window).filter(|(_, pixel)| **pixel != 0);
            assert_eq!(painted.clone().count(), (width.min(320) * height.min(200)) as usize * viewport.scale.pow(2));
            for (index, &pixel) in painted {
                let under = viewport.screen_position(f64::from(index % width) + 0.9, f64::from(index / width));
                assert_eq!(under, (pixel as i32 & 0xffff, (pixel >> 16) as i32 - 1));
            }
        }
    }
}
