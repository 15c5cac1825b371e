//! Software drawing on indexed images, for carts, the shell and the editors alike.
//!
//! Everything on a [`Canvas`] clips, and takes time bounded by the canvas whatever the arguments.

mod blit;
mod brush;
mod canvas;
mod colour_map;
mod fit;
mod font;
mod geometry;
#[cfg(not(target_family = "wasm"))]
mod gif;
mod image;
mod palette;
#[cfg(not(target_family = "wasm"))]
mod png;
mod rows;
mod shapes;
#[cfg(target_arch = "x86_64")]
mod shuffle;
#[cfg(target_feature = "simd128")]
mod swizzle;
mod text;
mod tiles;

pub use blit::Rotation;
pub use canvas::{Canvas, FillPattern, Work};
pub use colour_map::ColourMap;
pub use fit::{brief_size, columns, shortened, tail, wrapped};
pub use font::Font;
pub use geometry::{Flip, Rect, floor, grown, sprite_part};
#[cfg(not(target_family = "wasm"))]
pub use gif::GifWriter;
pub use image::Image;
pub use palette::{FIRST_CART_COLOUR, Palette, RAINBOW, Rgb, TED, colour, distance, seen_distance, ted};
#[cfg(not(target_family = "wasm"))]
pub use png::PngColours;
pub use tiles::{Texture, Tile, TileMap};
