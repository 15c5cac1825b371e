//! Decoding PNG, GIF, JPEG, TGA and PCX files. A size is always checked before the pixels are read.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::sprites::{self, Drawing};
use super::{Form, Import, film, palette};
use crate::cart::{CartError, Result, refuse};
use crate::gfx::Rgb;
use crate::limits::{IMPORTED_PIXELS, SPRITE_SIDE, described};

/// Browsers show a frame with a shorter delay than this for the usual time, and animations are made to suit them.
const SHORTEST_DELAY: u32 = 11;
const USUAL_DELAY: u32 = 100;
/// In the last byte of a TGA's header.
const TGA_ALPHA_BITS: u8 = 0x0f;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Common(ImageFormat),
    Pcx,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Option<Format> {
        use ImageFormat::{Gif, Jpeg, Png, Tga};
        match (image::guess_format(bytes), bytes) {
            (Ok(format @ (Png | Gif | Jpeg)), _) => Some(Format::Common(format)),
            (_, [10, 0 | 2..=5, 0 | 1, 1 | 2 | 4 | 8, ..]) if bytes.len() > 128 => Some(Format::Pcx),
            // TGA has no signature, so it is known by a header that makes sense.
            (_, [_, 0 | 1, 1..=3 | 9..=11, ..]) if matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32)) => {
                Some(Format::Common(Tga))
            }
            _ => None,
        }
    }

    pub fn size(self, bytes: &[u8]) -> Result<(u32, u32)> {
        let size = match self {
            Format::Common(format) => reader(bytes, format).into_dimensions().map_err(damaged)?,
            Format::Pcx => {
                let (width, height) = pcx::Reader::from_mem(bytes).map_err(damaged)?.dimensions();
                (width.into(), height.into())
            }
        };
        check_size(size, 1).map(|()| size)
    }

    /// The first frame, the way up that it is meant to be seen.
    pub fn decode(self, bytes: &[u8]) -> Result<RgbaImage> {
        self.size(bytes)?;
        let Format::Common(format) = self else { return decode_pcx(bytes).map_err(damaged) };
        let mut decoder = reader(bytes, format).into_decoder().map_err(damaged)?;
        let orientation = decoder.orientation().map_err(damaged)?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        let mut image = image.into_rgba8();
        // Old programs pad a TGA's pixels to 32 bits with zeroes, and say that it has no alpha.
        if format == ImageFormat::Tga && bytes[17] & TGA_ALPHA_BITS == 0 && image.pixels().all(|pixel| pixel[3] == 0) {
            image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        Ok(image)
    }

    /// `None` for a format or a file that has no animation.
    fn frames(self, bytes: &[u8]) -> image::ImageResult<Option<Frames<'_>>> {
        Ok(match self {
            Format::Common(ImageFormat::Gif) => Some(GifDecoder::new(Cursor::new(bytes))?.into_frames()),
            Format::Common(ImageFormat::Png) => {
                let decoder = PngDecoder::new(Cursor::new(bytes))?;
                if decoder.is_apng()? { Some(decoder.apng()?.into_frames()) } else { None }
            }
            _ => None,
        })
    }

    /// The palette that an indexed file comes with, in its own order.
    fn own_palette(self, bytes: &[u8]) -> Option<Vec<Rgb>> {
        let colours = |levels: &[u8]| levels.as_chunks().0.to_vec();
        match self {
            Format::Common(ImageFormat::Png) => {
                let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
                let (info, is_indexed) = (reader.info(), reader.info().color_type == png::ColorType::Indexed);
                let is_solid = |index: usize| {
                    info.trns.as_ref().and_then(|alphas| alphas.get(index)).is_none_or(|alpha| *alpha >= 128)
                };
                let all = colours(info.palette.as_deref().filter(|_| is_indexed)?).into_iter().enumerate();
                Some(all.filter(|(index, _)| is_solid(*index)).map(|(_, colour)| colour).collect())
            }
            Format::Common(ImageFormat::Gif) => {
                let flags = *bytes.get(10).filter(|flags| *flags & 0x80 != 0)?;
                bytes.get(13..13 + (6 << (flags & 7))).map(colours)
            }
            Format::Pcx => pcx_palette(bytes).ok().filter(|palette| !palette.is_empty()),
            Format::Common(_) => None,
        }
    }
}

fn is_16_bit_tga(bytes: &[u8]) -> bool {
    matches!((bytes.get(2), bytes.get(16..18)), (Some(2 | 10), Some([15 | 16, _])))
}

/// Some programs give a 16-bit TGA more bits of alpha than it has room for, which the decoder would refuse.
fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<Cow<'_, [u8]>>> {
    let mut bytes = Cow::Borrowed(bytes);
    if format == ImageFormat::Tga && is_16_bit_tga(&bytes) {
        bytes.to_mut()[17] &= !TGA_ALPHA_BITS;
    }
    ImageReader::with_format(Cursor::new(bytes), format)
}

pub fn shown_delay(milliseconds: u32) -> u32 {
    if milliseconds < SHORTEST_DELAY { USUAL_DELAY } else { milliseconds }
}

pub fn damaged(error: impl Display) -> CartError {
    CartError::new(format!("this image is damaged, or of a sort that cannot be read ({error})"))
}

pub fn check_size((width, height): (u32, u32), frames: usize) -> Result<()> {
    match u128::from(width) * u128::from(height) * frames as u128 {
        0 => refuse!("this image has no pixels"),
        pixels if pixels <= IMPORTED_PIXELS as u128 => Ok(()),
        _ if frames == 1 => refuse!("{width}x{height} is too large: {}", described::IMPORTED_PIXELS),
        _ => refuse!("{frames} frames of {width}x{height} are too much: {}", described::IMPORTED_PIXELS),
    }
}

pub fn import(import: &mut Import, format: Format, bytes: &[u8]) -> Result<()> {
    let size = format.size(bytes)?;
    // An animation is a film if it is too large for sprites, or was one before.
    if (size.0.max(size.1) as usize > SPRITE_SIDE || import.cart.film(&import.name).is_some())
        && sprites::asked_form(import)?.is_none()
        && format.frames(bytes).is_ok_and(|frames| frames.is_some_and(|frames| frames.take(2).flatten().count() == 2))
    {
        return film::import(import);
    }
    let form = sprites::chosen_form(import, size)?;
    if form == Some(Form::Palette)
        && let Some(colours) = format.own_palette(bytes)
    {
        return palette::import_own(import, colours);
    }
    if format == Format::Common(ImageFormat::Tga) && is_16_bit_tga(bytes) && bytes[17] & TGA_ALPHA_BITS != 0 {
        import.report.note("programs disagree on what a 16-bit TGA's spare bit means, so every pixel is solid");
    }
    let mut drawing = Drawing::default();
    for frame in format.frames(bytes).map_err(damaged)?.into_iter().flatten() {
        check_size(size, drawing.frames.len() + 1)?;
        let frame = frame.map_err(damaged)?;
        let (milliseconds, per) = frame.delay().numer_denom_ms();
        let is_gif = format == Format::Common(ImageFormat::Gif);
        let delay = milliseconds / per.max(1);
        drawing.milliseconds.push(if is_gif { shown_delay(delay) } else { delay });
        drawing.frames.push(frame.into_buffer());
        // Two are enough to know that there are more than a still image can take.
        if drawing.frames.len() == 2 && form.is_some_and(|form| form != Form::Sprites) {
            break;
        }
    }
    if drawing.frames.is_empty() {
        drawing.frames.push(format.decode(bytes)?);
    }
    drawing.is_kind = drawing.frames.len() > 1;
    sprites::import(import, drawing, form)
}

fn decode_pcx(bytes: &[u8]) -> std::io::Result<RgbaImage> {
    let (mut reader, palette) = (pcx::Reader::from_mem(bytes)?, pcx_palette(bytes)?);
    let mut image = RgbaImage::new(reader.width().into(), reader.height().into());
    let mut row = vec![0; usize::from(reader.width()) * if reader.is_paletted() { 1 } else { 3 }];
    for pixels in image.rows_mut() {
        let colours: Vec<Rgb> = if reader.is_paletted() {
            reader.next_row_paletted(&mut row)?;
            row.iter().map(|&index| palette.get(usize::from(index)).copied().unwrap_or_default()).collect()
        } else {
            reader.next_row_rgb(&mut row)?;
            row.as_chunks().0.to_vec()
        };
        pixels.zip(colours).for_each(|(pixel, [red, green, blue])| pixel.0 = [red, green, blue, u8::MAX]);
    }
    Ok(image)
}

/// A four-colour file from a CGA card has the card's settings where the colours would be.
fn pcx_palette(bytes: &[u8]) -> std::io::Result<Vec<Rgb>> {
    let mut levels = [0; 3 * 256];
    let count = pcx::Reader::from_mem(bytes)?.get_palette(&mut levels)?;
    let colours: &[Rgb] = &levels.as_chunks().0[..count];
    let &[[background, ..], [settings, green, blue], [0, 0, 0], [0, 0, 0]] = colours else {
        return Ok(colours.to_vec());
    };
    // PC Paintbrush 4, which sets byte 68, gives a likeness of the second colour instead.
    let (is_cyan, is_bright) = if bytes[68] == 0 {
        (settings & 0x40 != 0, settings & 0x20 != 0)
    } else {
        (green <= blue, green.max(blue) > 200)
    };
    let ink = |number: u8| 2 * number + u8::from(is_cyan) + 8 * u8::from(is_bright);
    let shown = |code: u8| match code {
        6 => [0xaa, 0x55, 0],
        _ => [4, 2, 1].map(|gun| 0xaa * u8::from(code & gun != 0) + 0x55 * (code >> 3)),
    };
    Ok([background >> 4, ink(1), ink(2), ink(3)].map(shown).to_vec())
}
