//! The FLI/FLC reader and writer, and the quantiser.

use proptest::collection::vec;
use proptest::prelude::*;
use railcart::flic::{FlicError, Histogram, Matcher, Rate, Reader, Writer};
use railcart::gfx::{Image, Palette, Rgb, TED};
use std::io::Cursor;

use crate::seeded::seeded;

fn decode(bytes: &[u8]) -> Result<Vec<(Image, Palette)>, FlicError> {
    let (mut reader, mut frames) = (Reader::new(bytes)?, Vec::new());
    while let Some(picture) = reader.next_picture()? {
        frames.push((picture.image.clone(), picture.palette.clone()));
    }
    Ok(frames)
}

/// Start, length, step, first colour, and how the colour changes.
type Stroke = (usize, usize, usize, u8, u8);

/// Each frame is the last with some stretches repainted, flat or striped, and perhaps a colour changed.
fn films() -> impl Strategy<Value = Vec<(Image, Palette)>> {
    let strokes = vec((any::<usize>(), 1..900usize, 1..9usize, any::<u8>(), 0..3u8), 0..6);
    let width = prop_oneof![1..40usize, 250..400usize, Just(2001)];
    (width, 1..5usize, vec((strokes, any::<Option<(u8, Rgb)>>()), 1..6)).prop_map(|(width, height, frames)| {
        let (mut image, mut palette) = (Image::new(width, height), Palette::ted());
        let paint = |(strokes, recolouring): (Vec<Stroke>, Option<(u8, Rgb)>)| {
            for (start, length, step, colour, slope) in strokes {
                let pixels = image.pixels.iter_mut().skip(start % (width * height)).step_by(step).take(length);
                pixels.enumerate().for_each(|(at, pixel)| *pixel = colour.wrapping_add((at as u8).wrapping_mul(slope)));
            }
            recolouring.into_iter().for_each(|(entry, colour)| palette[entry] = colour);
            (image.clone(), palette.clone())
        };
        frames.into_iter().map(paint).collect()
    })
}

fn encode(frames: &[(Image, Palette)]) -> Vec<u8> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), frames[0].0.width, frames[0].0.height, 40).unwrap();
    for (number, (image, palette)) in frames.iter().enumerate() {
        if number == 3 { writer.push_key(image, palette) } else { writer.push(image, palette) }.unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

proptest! {
    #![proptest_config(seeded(150, 7))]

    #[test]
    fn what_is_written_reads_back_exactly(frames in films()) {
        prop_assert_eq!(decode(&encode(&frames)).unwrap(), frames);
    }

    #[test]
    fn damage_gives_frames_or_an_error(frames in films(), damage in vec(any::<(usize, u8)>(), 1..8)) {
        let mut bytes = encode(&frames);
        let length = bytes.len();
        damage.into_iter().for_each(|(at, byte)| bytes[at % length] = byte);
        prop_assert!(decode(&bytes).map_or(true, |decoded| decoded.len() <= frames.len() + 1));
    }

    #[test]
    fn the_matcher_finds_the_nearest(colours in vec(any::<Rgb>(), 1..200), wanted in any::<Rgb>()) {
        let nearest = (0..colours.len()).min_by_key(|&entry| distance(colours[entry], wanted));
        prop_assert_eq!(Some(usize::from(Matcher::new((0..=255).zip(colours)).nearest(wanted))), nearest);
    }
}

#[test]
fn few_colours_are_kept_exactly_and_fixed_ones_are_not_repeated() {
    let picture = [[1, 2, 3], TED[0x32], [1, 2, 4], [200, 0, 9], [1, 2, 3]];
    assert_eq!(Histogram::from_iter(picture).fit(&*TED, 3), [[1, 2, 3], [1, 2, 4], [200, 0, 9]]);
    assert_eq!(Histogram::from_iter(picture).fit(&[], 0), [[0; 3]; 0]);
}

#[test]
fn free_colours_go_where_the_fixed_ones_do_not_serve() {
    let greys: Vec<Rgb> = (0..=255).map(|level| [level; 3]).collect();
    let reds: Vec<Rgb> = (128..=255).flat_map(|red| (0..8).map(move |blue| [red, 0, blue])).collect();
    let fitted = Histogram::from_iter(greys.iter().chain(&reds).copied()).fit(&greys, 8);
    assert_eq!(fitted.len(), 8);
    assert!(reds.iter().all(|&red| fitted.iter().any(|&colour| distance(colour, red) < 200)), "{fitted:?}");
}

fn chunk(kind: u16, body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), body].concat()
}

fn frame(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(0xf1fa, &[&[chunks.len() as u8, 0, 0, 0, 0, 0, 0, 0, 0, 0], &chunks.concat()[..]].concat())
}

/// The header's words are the magic number, frames, width, height, depth, flags and delay.
fn file(header: [u16; 7], chunks: &[Vec<u8>]) -> Vec<u8> {
    [&[0; 4], header.map(u16::to_le_bytes).as_flattened(), &[0; 110], &chunks.concat()].concat()
}

fn pixels(bytes: &[u8]) -> Vec<Vec<u8>> {
    decode(bytes).unwrap().into_iter().map(|(image, _)| image.pixels).collect()
}

#[test]
fn an_fli_has_six_bit_colour_and_counts_in_seventieths() {
    let colours = chunk(11, &[2, 0, 1, 1, 63, 32, 1, 3, 1, 0, 0, 48]);
    // The packet count lies, and the last run goes past the row.
    let runs = chunk(15, &[9, 0xfe, 1, 5, 7, 2]);
    let bytes = file([0xaf11, 1, 3, 1, 0, 0, 5], &[frame(&[runs, colours])]);
    let (image, palette) = &decode(&bytes).unwrap()[0];
    assert_eq!((&image.pixels[..], palette[1], palette[5]), (&[1, 5, 2][..], [255, 130, 4], [0, 0, 195]));
    assert_eq!(Reader::new(&bytes[..]).unwrap().header().rate, Rate::new(14, 1));
}

#[test]
fn word_changes_skip_rows_and_set_the_last_pixel_of_an_odd_row() {
    let changes = chunk(7, &[1, 0, 0xff, 0xff, 9, 0x80, 2, 0, 0, 0xff, 1, 2, 0, 1, 3, 4]);
    let (prefix, stamp) = (chunk(0xf100, &[7; 20]), chunk(18, &[7; 21]));
    let bytes = file([0xaf12, 1, 5, 2, 8, 3, 0], &[prefix, frame(&[stamp, changes])]);
    assert_eq!(pixels(&bytes), [[0, 0, 0, 0, 0, 1, 2, 3, 4, 9]]);
}

#[test]
fn a_copy_may_be_padded_or_miscounted() {
    let mut miscounted = chunk(16, &[1, 2, 3, 4, 5, 6]);
    miscounted[0] -= 2;
    let frames = [frame(&[chunk(16, &[6, 5, 4, 0, 3, 2, 1, 0])]), frame(&[miscounted]), frame(&[chunk(13, &[])])];
    assert_eq!(pixels(&file([0xaf12, 3, 3, 2, 8, 3, 40], &frames)), [[6, 5, 4, 3, 2, 1], [1, 2, 3, 4, 5, 6], [0; 6]]);
}

#[test]
fn every_frame_counts_but_the_ring_frame() {
    let frames: Vec<Vec<u8>> = (1..=4).map(|colour| frame(&[chunk(15, &[1, 1, colour, 0])])).collect();
    let counted = |promised, present: usize, lacking: usize| {
        let bytes = file([0xaf12, promised, 1, 1, 8, 3, 40], &frames[..present]);
        decode(&bytes[..bytes.len() - lacking]).map(|frames| frames.len()).map_err(|error| error.to_string())
    };
    assert_eq!([counted(3, 4, 0), counted(3, 3, 0), counted(3, 3, 1), counted(1, 4, 0)], [const { Ok(3) }; 4]);
    assert_eq!(counted(3, 3, 5), Err("frame 3 is cut short".to_owned()));
    assert_eq!(counted(0, 0, 0), Err("it has no frames".to_owned()));
}

#[test]
fn true_colour_comes_in_three_depths() {
    let colours = |magic, depth, chunks: &[Vec<u8>]| {
        let bytes = file([magic, 1, 2, 1, depth, 3, 40], &[frame(chunks)]);
        Reader::new(&bytes[..]).unwrap().next_picture().unwrap().unwrap().colours()
    };
    let words = [chunk(25, &[1, 2, 0xe0, 0x07]), chunk(27, &[1, 0, 1, 0, 1, 1, 0x1f, 0])];
    assert_eq!(colours(0xaf44, 16, &words), [[0, 255, 0], [0, 0, 255]]);
    assert_eq!(colours(0xaf12, 16, &words), [[8, 255, 0], [0, 0, 255]]);
    assert_eq!(colours(0xaf44, 24, &[chunk(26, &[1, 2, 3, 4, 5, 6])]), [[3, 2, 1], [6, 5, 4]]);
}

#[test]
fn a_header_cannot_ask_for_much_memory() {
    let error = decode(&file([0xaf12, 1, 65535, 65535, 8, 3, 40], &[])).unwrap_err();
    assert!(error.to_string().starts_with("its picture is 65535x65535"), "{error}");
}
