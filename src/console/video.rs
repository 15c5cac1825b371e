//! The screen while a cart draws on it, and the frames that come of it.

use crate::cart::Cart;
use crate::gfx::{Canvas, ColourMap, Font, Image, Palette, colour};
use crate::stage::Lighting;

/// A finished picture, as the player sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub image: Image,
    /// With the cart's fade and screen colour map applied.
    pub palette: Palette,
}

impl Frame {
    /// Sixteen hex digits that stand for the pixels and the palette.
    pub fn hash(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&self.image.pixels).update(self.palette.0.as_flattened());
        format!("{:.16}", hasher.finalize().to_hex())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Video {
    pub canvas: Canvas,
    /// The colour that calls without one draw in.
    pub pen: u8,
    pub font: Font,
    /// Where `print` without a position goes.
    pub cursor: (i32, i32),
    /// Where `line` with one point starts from.
    pub line_end: Option<(i32, i32)>,
    pub palette: Palette,
    /// Applied to the whole screen as it is shown.
    pub screen_colours: ColourMap,
    pub fade_amount: f64,
    pub fade_colour: u8,
    /// How many have been drawn in this frame.
    pub sprites: usize,
}

impl Video {
    pub fn new(cart: &Cart) -> Video {
        Video {
            canvas: Canvas::screen(),
            pen: colour::WHITE,
            font: Font::Wide,
            cursor: (0, 0),
            line_end: None,
            palette: Palette::with_cart_colours(&cart.colours.rgb()),
            screen_colours: ColourMap::opaque(),
            fade_amount: 0.0,
            fade_colour: colour::BLACK,
            sprites: 0,
        }
    }

    /// `lighting` has the entries that films have set.
    pub fn frame(&self, lighting: Option<&Lighting>) -> Frame {
        let lit = |entry: u8| lighting.and_then(|lighting| lighting[usize::from(entry)]).unwrap_or(self.palette[entry]);
        let mapped = Palette(std::array::from_fn(|index| lit(self.screen_colours.get(index as u8))));
        let is_faded = self.fade_amount > 0.0;
        let palette = if is_faded { mapped.faded(self.palette[self.fade_colour], self.fade_amount) } else { mapped };
        Frame { image: self.canvas.image().clone(), palette }
    }
}
