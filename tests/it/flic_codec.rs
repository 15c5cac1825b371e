//! The FLI/FLC reader and writer, and the quantiser.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use railcart::flic::{FlicError, Histogram, Matcher, Reader, Writer};
use railcart::gfx::{Image, Palette, Rgb, TED};
use std::io::Cursor;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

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
    #![proptest_config(seeded(150))]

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
