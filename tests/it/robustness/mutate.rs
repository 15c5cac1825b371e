//! Damage that mostly keeps a file's shape, so that it gets past the first checks.

use std::path::Path;

use railcart::cart::folder::Files;
use railcart::cart::property::{Property, Range};

use crate::lua::dice::Dice;
use crate::workspace::files_under;

const NUMBERS: &str = "0 0 1 1 -1 2 3 4 5 7 8 15 16 17 31 32 63 64 65 100 127 128 199 200 255 256 257 320 511 1023 1024 \
    3600 4096 32767 65535 65536 8388608 -8388608 67108864 2147483647 -2147483648 4294967295 9223372036854775807 \
    -9223372036854775808 18446744073709551615 0.5 -0.5 0.0001 0.999 -0.999 1e-300 1e300 -1e300";
const ODDITIES: [&str; 22] = [
    "", " ", "\n", "\r", "\0", "\u{feff}", "é", "e\u{301}", "𝄞", "İ", "\u{1b}", "\"", "'", "''", "\"\"", "\\", "#",
    "(", ")", "../", "nan", "%",
];

/// Every file under a folder of the repository.
pub fn files_of(folder: impl AsRef<Path>) -> Files {
    let read = |name: String| {
        let bytes = std::fs::read(folder.as_ref().join(&name)).unwrap();
        (name, bytes)
    };
    files_under(folder.as_ref()).into_iter().map(read).collect()
}

impl Dice {
    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.pick::<&str>(&words.split_whitespace().collect::<Vec<_>>())
    }

    /// Often at one of its ends.
    fn within(&mut self, low: i32, high: i32) -> i32 {
        let any = (i64::from(low) + self.below((i64::from(high) - i64::from(low)) as usize + 1) as i64) as i32;
        *self.pick(&[low, high, any, any.rem_euclid(40).clamp(low, high)])
    }

    /// A setting that is in range, as the text forms spell it.
    pub fn setting(&mut self, names: &[String]) -> (&'static str, String) {
        let property = if self.one_in(5) { Property::Movement } else { *self.pick(Property::ALL) };
        let value = match property.range() {
            Range::Number(low, high) => self.within(low, high).to_string(),
            Range::Switch => self.word("on off").to_owned(),
            Range::Choice(words) | Range::Set(words) => self.pick(words).to_string(),
            Range::Player => self.within(1, 4).to_string(),
            Range::Colour | Range::Direction => self.within(0, 31).to_string(),
            Range::Numbers(count, low, high) => {
                (0..count).map(|_| self.within(low, high).to_string()).collect::<Vec<_>>().join(",")
            }
            Range::Path => self.word("0,0 0,0,0,0/0,0 9,0/9,9,100,3 8388608,-8388608,1/0,0").replace('/', " "),
            Range::Name | Range::Text => format!("\"{}\"", self.pick(names)),
        };
        (property.name(), value)
    }
}

/// Words, numbers, and single other characters.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || *byte > 127;
    let is_number = |a: &u8, b: &u8| (a.is_ascii_digit() || b"-.".contains(a)) && (b.is_ascii_digit() || *b == b'.');
    let chunks = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b) || is_number(a, b));
    chunks.map(|chunk| str::from_utf8(chunk).unwrap()).collect()
}

/// `donor` is a text of the same sort, to take words and lines from.
pub fn text(dice: &mut Dice, original: &str, donor: &str) -> String {
    let mut lines: Vec<String> = original.split('\n').map(str::to_owned).collect();
    let donated: Vec<&str> = donor.split('\n').collect();
    for _ in 0..=dice.below(3) {
        // Rows of tiles would otherwise take nearly all the damage.
        let at = (0..40).map(|_| dice.below(lines.len())).find(|at| lines[*at].contains(char::is_alphabetic));
        let at = at.unwrap_or_else(|| dice.below(lines.len()));
        match dice.below(20) {
            0 => lines[at].clear(),
            1 => lines[at] = format!("{}\n", lines[at]).repeat(repeats(dice, lines[at].len())),
            2 => lines.truncate(at + 1),
            3 => lines.insert(at, dice.pick(&lines).clone()),
            4..=6 => lines.insert(
                at,
                donated[dice.below(donated.len())..]
                    .iter()
                    .take(1 + dice.below(4))
                    .copied()
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            _ => {
                let donor = [*dice.pick(&donated), dice.pick(&lines).as_str()].join(" ");
                lines[at] = line(dice, &lines[at], &donor);
            }
        }
    }
    lines.join("\n")
}

/// Often just past a limit, but never making more than a megabyte or so.
fn repeats(dice: &mut Dice, length: usize) -> usize {
    (*dice.pick(&[2, 9, 33, 130, 260, 520, 2050, 70_000])).min((1 << 20) / length.max(1))
}

fn line(dice: &mut Dice, original: &str, donor: &str) -> String {
    let (mut parts, donated) = (pieces(original), pieces(donor));
    let is_number = |piece: &str| piece.parse::<f64>().is_ok();
    let is_word = |piece: &str| piece.starts_with(char::is_alphabetic);
    let mut any_of = |parts: &[&str], is_wanted: &dyn Fn(&str) -> bool| {
        let wanted: Vec<usize> = (0..parts.len()).filter(|at| is_wanted(parts[*at])).collect();
        (!wanted.is_empty()).then(|| *dice.pick(&wanted))
    };
    let (number, word, other) = (any_of(&parts, &is_number), any_of(&parts, &is_word), any_of(&donated, &is_word));
    let at = dice.below(parts.len() + 1);
    let span = at..parts.len().min(at + 1 + dice.below(4));
    match (dice.below(12), number, word.zip(other)) {
        (0..=6, Some(number), _) => parts[number] = dice.word(NUMBERS),
        (0..=8, _, Some((word, other))) => parts[word] = donated[other],
        (9, ..) => drop(parts.splice(at..at, parts[span.clone()].repeat(repeats(dice, parts[span].concat().len())))),
        (10, ..) => drop(parts.splice(span, [*dice.pick(&ODDITIES)])),
        _ => parts.insert(at, *dice.pick(&ODDITIES)),
    }
    parts.concat()
}

pub fn bytes(dice: &mut Dice, original: &[u8]) -> Vec<u8> {
    const EDGES: [u32; 12] = [0, 1, 2, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xffff, 0x7fff_ffff, u32::MAX];
    let mut bytes = original.to_vec();
    for _ in 0..=dice.below(3) {
        // Sizes and counts gather at the front.
        let reach = *dice.pick(&[24, 160, usize::MAX, usize::MAX]);
        let at = dice.below(bytes.len().min(reach) + 1);
        let (edge, any) = (*dice.pick(&EDGES), dice.below(256) as u8);
        let span = |length: usize| at..bytes.len().min(at + length);
        let (span, new) = match dice.below(14) {
            0..=2 => (span(1), vec![any]),
            3 | 4 => (span(1), vec![edge as u8]),
            5 | 6 => (span(1), bytes[span(1)].iter().map(|byte| byte ^ 1 << (any % 8)).collect()),
            7 => (span(2), (edge as u16).to_le_bytes().to_vec()),
            8 => (span(4), edge.to_le_bytes().to_vec()),
            9 => (span(4), edge.to_be_bytes().to_vec()),
            10 => (span(1), postcard::to_stdvec(dice.pick(&[edge.into(), u64::MAX, u64::MAX - 1])).unwrap()),
            11 => (span(0), bytes[span(1 + usize::from(any))].repeat(repeats(dice, 256))),
            12 => (span(usize::from(any % 16)), Vec::new()),
            _ => (span(bytes.len()), Vec::new()),
        };
        bytes.splice(span, new);
    }
    bytes
}

/// As text if that is what it is, and now and then as bytes even so.
pub fn file(dice: &mut Dice, original: &[u8], donor: &[u8]) -> Vec<u8> {
    match str::from_utf8(original) {
        Ok(old) if !old.contains('\0') && !dice.one_in(16) => text(dice, old, &String::from_utf8_lossy(donor)).into(),
        _ if original.starts_with(b"\x89PNG") => with_png_checksums(bytes(dice, original)),
        _ => bytes(dice, original),
    }
}

fn with_png_checksums(mut png: Vec<u8>) -> Vec<u8> {
    let mut at = 8;
    while let Some(length) = png.get(at..).and_then(<[u8]>::first_chunk).map(|length| u32::from_be_bytes(*length))
        && let Some(chunk) = png.get_mut(at + 4..at + 12 + length as usize)
    {
        let (covered, checksum) = chunk.split_last_chunk_mut().unwrap();
        let mut crc = flate2::Crc::new();
        crc.update(covered);
        (*checksum, at) = (crc.sum().to_be_bytes(), at + 12 + length as usize);
    }
    png
}
