//! Comparing what was drawn with the reference pictures in `tests/fixtures/pictures`.
//!
//! After a deliberate change, run the tests with `RAILCART_BLESS=1` to write new references, and look at them.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use railcart::gfx::{Image, Palette};

use crate::workspace::fixture;

/// The width, the height, and the red, green and blue of each pixel.
pub fn read_png(bytes: &[u8]) -> (usize, usize, Vec<u8>) {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut rgb = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgb).unwrap();
    (info.width as usize, info.height as usize, rgb)
}

pub fn write_png(path: &Path, width: usize, rgb: &[u8]) {
    let mut encoder = png::Encoder::new(fs::File::create(path).unwrap(), width as u32, (rgb.len() / 3 / width) as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    encoder.write_header().unwrap().write_image_data(rgb).unwrap();
}

pub fn blessing() -> bool {
    std::env::var_os("RAILCART_BLESS").is_some()
}

#[track_caller]
pub fn assert_rgb_looks_like(name: &str, width: usize, rgb: &[u8]) {
    let reference = fixture(&format!("pictures/{name}.png"));
    if fs::read(&reference).is_ok_and(|bytes| read_png(&bytes) == (width, rgb.len() / 3 / width, rgb.to_vec())) {
        return;
    }
    if blessing() {
        return write_png(&reference, width, rgb);
    }
    let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    write_png(&drawn, width, rgb);
    panic!("{} differs from {}", drawn.display(), reference.display());
}

#[track_caller]
pub fn assert_looks_like(name: &str, image: &Image, palette: &Palette) {
    let rgb: Vec<u8> = image.pixels.iter().flat_map(|colour| palette[*colour]).collect();
    assert_rgb_looks_like(name, image.width, &rgb);
}
