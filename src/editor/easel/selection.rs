//! A selected rectangle. Once moved, its pixels float: they are in the image, but what they cover is not forgotten.

use std::rc::Rc;

use super::pixels::{self, Turn};
use crate::editor::grid::Cell;
use crate::gfx::{Image, Rect};

#[derive(Clone, Debug)]
pub struct Selection {
    /// It may reach outside the image.
    pub area: Rect,
    floating: Option<Floating>,
}

#[derive(Clone, Debug)]
struct Floating {
    pixels: Rc<Image>,
    under: Rc<Image>,
}

impl Selection {
    pub fn new(area: Rect) -> Selection {
        Selection { area, floating: None }
    }

    pub fn floating(pixels: Image, under: Image, (x, y): Cell) -> Selection {
        let area = Rect { x, y, ..pixels.bounds() };
        Selection { area, floating: Some(Floating { pixels: Rc::new(pixels), under: Rc::new(under) }) }
    }

    /// The image with the floating pixels where they are now.
    pub fn laid_down(&self) -> Option<Image> {
        let Floating { pixels, under } = self.floating.as_ref()?;
        let mut image = Image::clone(under);
        pixels::overlay(&mut image, pixels, (self.area.x, self.area.y));
        Some(image)
    }

    /// Takes the pixels up afresh, unless they are floating already and nothing else has changed the image.
    fn lift(&mut self, image: &Image) -> &mut Floating {
        if self.laid_down().as_ref() != Some(image) {
            self.floating = None;
        }
        self.floating.get_or_insert_with(|| {
            let mut under = image.clone();
            pixels::clear(&mut under, self.area);
            Floating { pixels: Rc::new(pixels::crop(image, self.area)), under: Rc::new(under) }
        })
    }

    pub fn pixels(&mut self, image: &Image) -> Image {
        Image::clone(&self.lift(image).pixels)
    }

    /// The image with the selected pixels gone.
    pub fn removed(&mut self, image: &Image) -> Image {
        Image::clone(&self.lift(image).under)
    }

    /// Leaves a copy behind when it is next moved.
    pub fn duplicate(&mut self, image: &Image) {
        self.lift(image).under = Rc::new(image.clone());
    }

    /// Keeps a pixel of it in the image, so that it can be taken hold of again.
    pub fn move_to(&mut self, image: &Image, (x, y): Cell) -> Option<Image> {
        self.lift(image);
        self.area.x = x.clamp(1 - self.area.width, image.width as i32 - 1);
        self.area.y = y.clamp(1 - self.area.height, image.height as i32 - 1);
        self.laid_down()
    }

    /// Turns it about its middle.
    pub fn turn(&mut self, image: &Image, turn: Turn) -> Option<Image> {
        let floating = self.lift(image);
        floating.pixels = Rc::new(pixels::turned(&floating.pixels, turn));
        let ((width, height), old) = (pixels::size(&floating.pixels), self.area);
        self.area = Rect::new(old.x + (old.width - width) / 2, old.y + (old.height - height) / 2, width, height);
        self.laid_down()
    }
}
