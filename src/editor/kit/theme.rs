//! The editors' colours and measures.
//!
//! The editors show all 256 of a cart's colours, which leaves them none of their own. But the TED has black eight
//! times over, so seven of those entries hold the theme, and [`Paint::art`](super::Paint::art) draws a cart's blacks
//! with the eighth.

use crate::cart::Colours;
use crate::gfx::{Font, Palette, Rect, colour};
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};

/// The bars at the top and bottom, and gaps between panels.
pub const SHADOW: u8 = 0x00;
/// Behind whatever is edited: text, lists, canvases.
pub const WELL: u8 = 0x20;
/// Behind tools and settings.
pub const PANEL: u8 = 0x30;
/// The face of a button.
pub const RAISED: u8 = 0x40;
/// Outlines, and a button under the mouse.
pub const EDGE: u8 = 0x50;
/// Text that matters little or cannot be used.
pub const FAINT: u8 = 0x60;
/// Labels and icons.
pub const SOFT: u8 = 0x70;
/// The maker's own words and numbers.
pub const TEXT: u8 = colour::WHITE;
/// What is chosen or switched on. Ink on it is [`WELL`].
pub const ACCENT: u8 = colour::YELLOW;
/// Behind selected text and rows.
pub const SELECTED: u8 = 0x26;
pub const GOOD: u8 = colour::LIGHT_GREEN;
pub const WARNING: u8 = 0x68;
pub const BAD: u8 = 0x62;

pub(super) const OWN_COLOURS: [(u8, u32); 7] = [
    (SHADOW, 0x0a0918),
    (WELL, 0x16152b),
    (PANEL, 0x252445),
    (RAISED, 0x393864),
    (EDGE, 0x514f8a),
    (FAINT, 0x8583b8),
    (SOFT, 0xc4c3e8),
];

pub const FONT: Font = Font::Narrow;
/// The distance between lines of text.
pub const LINE: i32 = FONT.height();
/// The height of a field, a slider or a row of a list.
pub const ROW: i32 = 11;
/// The side of an icon's button, and the height of a toolbar.
pub const BUTTON: i32 = 13;
/// The space between widgets, and around them in a panel.
pub const GAP: i32 = 2;
pub const SCROLL_BAR: i32 = 5;

pub const SCREEN: Rect = Rect::new(0, 0, SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32);
pub const TAB_BAR: Rect = Rect { height: BUTTON, ..SCREEN };
pub const HINT_BAR: Rect = Rect { y: SCREEN.height - ROW, height: ROW, ..SCREEN };
/// All that lies between the two bars belongs to the editor.
pub const BODY: Rect = Rect { y: TAB_BAR.height, height: HINT_BAR.y - TAB_BAR.height, ..SCREEN };

pub fn palette(colours: &Colours) -> Palette {
    let mut palette = Palette::with_cart_colours(&colours.rgb());
    for (index, rgb) in OWN_COLOURS {
        let [_, rgb @ ..] = rgb.to_be_bytes();
        palette[index] = rgb;
    }
    palette
}
