//! The game's picture on the debugger's screen. The debugger shows none of the cart's art, so it lends the top half of its
//! palette to whichever colours the picture has, faded or not.

use crate::cart::Colours;
use crate::console::Frame;
use crate::editor::kit::{self, Canvas, Layout, Rect, SCREEN};
use crate::gfx::{Image, Palette, distance};

pub struct Screen {
    /// In the debugger's palette.
    image: Image,
    palette: Palette,
    /// How many pixels have each index.
    counts: [u32; 256],
}

impl Default for Screen {
    fn default() -> Screen {
        Screen { image: Canvas::screen().into_image(), palette: kit::palette(&Colours::default()), counts: [0; 256] }
    }
}

impl Screen {
    pub fn palette(&self) -> Palette {
        self.palette.clone()
    }

    /// Past 128 colours, the rarest take the nearest that there is.
    pub fn take(&mut self, Frame { mut image, palette }: Frame) {
        let (mut counts, mut places) = ([0; 256], [0; 256]);
        image.pixels.iter().for_each(|&index| counts[usize::from(index)] += 1);
        let mut used: Vec<u8> = (0..=255).filter(|&index| counts[usize::from(index)] > 0).collect();
        used.sort_by_key(|&index| std::cmp::Reverse(counts[usize::from(index)]));
        self.counts = [0; 256];
        for (place, index) in (Colours::FIRST..).zip(used) {
            let nearest =
                |own: &Palette| (0..=255).min_by_key(|&other| distance(own[other], palette[index])).unwrap_or(0);
            let place = u8::try_from(place)
                .inspect(|&free| self.palette[free] = palette[index])
                .unwrap_or_else(|_| nearest(&self.palette));
            places[usize::from(index)] = place;
            self.counts[usize::from(place)] += counts[usize::from(index)];
        }
        image.pixels.iter_mut().for_each(|index| *index = places[usize::from(*index)]);
        self.image = image;
    }

    pub fn paint(&self, canvas: &mut Canvas, y: i32) {
        canvas.fill_rect(SCREEN, kit::SHADOW);
        canvas.draw_image(&self.image, 0, y);
    }

    /// Each pixel takes the rarest colour of those that it stands for, which keeps small things in sight.
    pub fn paint_small(&self, canvas: &mut Canvas, area: Rect) {
        let part = |at: i32, of: i32, whole: i32| (at * whole / of) as usize..((at + 1) * whole / of) as usize;
        for (y, x) in (area.y..area.bottom()).flat_map(|y| (area.x..area.right()).map(move |x| (y, x))) {
            let (rows, columns) =
                (part(y - area.y, area.height, SCREEN.height), part(x - area.x, area.width, SCREEN.width));
            let row = |row: usize| {
                &self.image.pixels[row * SCREEN.width as usize..][columns.start..columns.end.min(columns.start + 2)]
            };
            let rarest = rows.take(2).flat_map(row).min_by_key(|&&index| self.counts[usize::from(index)]);
            canvas.set_pixel(x, y, rarest.copied().unwrap_or(kit::SHADOW));
        }
    }
}
