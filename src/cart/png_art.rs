//! Art as PNG files, and back again after a paint program has had them.
//!
//! A PNG that still has the console's palette is read by index. Any other (true colour, grey, a palette that was
//! sorted or trimmed) is read by colour, and its new colours take the cart's free entries.

use std::collections::{BTreeSet, HashMap};
use std::io::Cursor;

use png::{BitDepth, ColorType, Transformations};

use super::art_text::hex;
use super::entries::{Entry, check_image_size};
use super::error::{CartError, Result};
use super::names::Role;
use super::{Colours, Image};
use crate::gfx::{PngColours, Rgb, TED, seen_distance};
use crate::limits::{BANK_SIDE, CART_COLOURS};

const TRANSPARENT: u8 = 0;
const HALF_OPAQUE: u8 = 128;

/// With `colours`, index 0 is transparent as in a sprite. A label has neither.
pub fn write(image: &Image, colours: Option<&Colours>) -> Result<Vec<u8>> {
    let palette: Vec<Rgb> = TED.iter().copied().chain(colours.into_iter().flat_map(Colours::rgb)).collect();
    let colours = PngColours::Indexed { palette: &palette, has_clear: colours.is_some() };
    colours.encode((image.width, image.height), &image.pixels).map_err(CartError::new)
}

/// Turns the PNGs of one cart into palette indices.
pub struct Painter {
    /// The entries that `colours.txt` gives. A label has no use of entries 128-255 at all.
    declared: Option<Colours>,
    colours: Colours,
    /// The entries that films own.
    reserved: [bool; CART_COLOURS],
    /// The index for each colour met so far, and whether it is that colour exactly.
    matches: HashMap<Rgb, (u8, bool)>,
    notes: BTreeSet<String>,
    approximated: bool,
}

impl Painter {
    pub fn for_art(colours: &Colours) -> Painter {
        Painter { declared: Some(colours.clone()), colours: colours.clone(), ..Painter::for_label() }
    }

    pub fn for_label() -> Painter {
        let (matches, notes) = Default::default();
        Painter {
            declared: None,
            colours: Colours::default(),
            reserved: [false; CART_COLOURS],
            matches,
            notes,
            approximated: false,
        }
    }

    pub fn keeping_off(self, reserved: [bool; CART_COLOURS]) -> Painter {
        Painter { reserved, ..self }
    }

    pub fn into_colours(self) -> Colours {
        self.colours
    }

    /// What was altered since the last call.
    pub fn take_notes(&mut self) -> impl Iterator<Item = String> + use<> {
        let approximated = std::mem::take(&mut self.approximated).then(|| match self.declared {
            Some(_) => {
                "the cart's 128 colours are used up, so some colours became the nearest in the palette".to_owned()
            }
            None => "a label uses only colours 0-127, so some colours became the nearest of those".to_owned(),
        });
        std::mem::take(&mut self.notes).into_iter().chain(approximated)
    }

    pub fn read(&mut self, role: &Role, bytes: &[u8]) -> Result<Entry> {
        let unreadable = |error| CartError::new(format!("this is not a readable PNG ({error})"));
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(unreadable)?;
        let (width, height) = (header.width as usize, header.height as usize);
        check_image_size(role, width, height)?;
        let indexed = header.color_type == ColorType::Indexed;
        if !indexed {
            decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
        }
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        if (frame.width as usize, frame.height as usize) != (width, height) {
            return Err(CartError::new("this is an animated PNG with no whole first picture"));
        }
        let pixels = if indexed {
            let indices = unpack_indices(samples, frame.line_size, width, frame.bit_depth);
            self.map_indices(indices, reader.info())?
        } else {
            samples.chunks(frame.color_type.samples()).map(|pixel| self.map_pixel(pixel)).collect()
        };
        Ok(match role {
            Role::Bank(_) => fill_bank(&pixels, width),
            _ => Entry::Image { width, height, pixels },
        })
    }

    fn map_pixel(&mut self, pixel: &[u8]) -> u8 {
        match *pixel {
            [grey, HALF_OPAQUE..=u8::MAX] => self.index_of([grey; 3]),
            [red, green, blue, HALF_OPAQUE..=u8::MAX] => self.index_of([red, green, blue]),
            _ => TRANSPARENT,
        }
    }

    fn map_indices(&mut self, mut indices: Vec<u8>, info: &png::Info) -> Result<Vec<u8>> {
        let (palette, _) = info.palette.as_deref().unwrap_or_default().as_chunks::<3>();
        let alphas = info.trns.as_deref().unwrap_or_default();
        // Paint programs give the transparent entry any colour they like.
        let is_ours = palette.get(1..Colours::FIRST) == Some(&TED[1..]);
        // In the order that they are met, which decides the free entries that they take.
        let (mut mapped, mut is_met) = ([TRANSPARENT; 256], [false; 256]);
        for &index in &indices {
            let at = usize::from(index);
            if is_met[at] {
                continue;
            }
            is_met[at] = true;
            mapped[at] = match palette.get(at) {
                None => return Err(CartError::new(format!("a pixel uses entry {at}, which its palette lacks"))),
                _ if alphas.get(at).is_some_and(|&alpha| alpha < HALF_OPAQUE) => TRANSPARENT,
                Some(&colour) if is_ours && self.keeps_index(at, colour) => index,
                Some(&colour) => self.index_of(colour),
            };
        }
        indices.iter_mut().for_each(|index| *index = mapped[usize::from(*index)]);
        Ok(indices)
    }

    /// Whether an entry of a PNG with the console's palette can stay where it is.
    fn keeps_index(&mut self, index: usize, colour: Rgb) -> bool {
        let Some(own) = index.checked_sub(Colours::FIRST) else { return true };
        let Some(declared) = &self.declared else { return false };
        match (declared.0[own], self.colours.0[own]) {
            (Some(declared), _) if declared != colour => {
                let (here, there) = (hex(colour), hex(declared));
                self.notes.insert(format!("entry {index} is {here} here, but the cart uses {there} from colours.txt"));
                true
            }
            (_, Some(taken)) => taken == colour,
            // Free entries are written as black, so black is no sign that the maker chose a colour.
            (_, None) => {
                self.colours.0[own] = Some(colour).filter(|&colour| colour != Rgb::default());
                true
            }
        }
    }

    /// An opaque colour's index: an entry that has it, or else a free one, or else the nearest.
    fn index_of(&mut self, colour: Rgb) -> u8 {
        let (index, exact) = self.matches.get(&colour).copied().unwrap_or_else(|| {
            let found = self.search(colour);
            self.matches.insert(colour, found);
            found
        });
        self.approximated |= !exact;
        index
    }

    fn search(&mut self, colour: Rgb) -> (u8, bool) {
        let entries = TED.iter().copied().map(Some).chain(self.colours.0).zip(0..=u8::MAX).skip(1);
        let distances = entries.filter_map(|(entry, index)| Some((seen_distance(entry?, colour), index)));
        let (distance, nearest) = distances.min().expect("the TED's colours are always there");
        match (0..CART_COLOURS).find(|&slot| self.colours.0[slot].is_none() && !self.reserved[slot]) {
            Some(free) if distance > 0 && self.declared.is_some() => {
                self.colours.0[free] = Some(colour);
                ((Colours::FIRST + free) as u8, true)
            }
            _ => (nearest, distance == 0),
        }
    }
}

fn unpack_indices(rows: Vec<u8>, row_bytes: usize, width: usize, depth: BitDepth) -> Vec<u8> {
    if depth == BitDepth::Eight {
        return rows;
    }
    let bits = depth as usize;
    let index_at = |row: &[u8], x: usize| row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
    rows.chunks(row_bytes).flat_map(|row| (0..width).map(move |x| index_at(row, x))).collect()
}

/// A smaller sheet is the top left of its bank.
fn fill_bank(sheet: &[u8], sheet_width: usize) -> Entry {
    let mut pixels = vec![TRANSPARENT; BANK_SIDE * BANK_SIDE];
    for (row, sheet_row) in pixels.chunks_mut(BANK_SIDE).zip(sheet.chunks(sheet_width)) {
        row[..sheet_width].copy_from_slice(sheet_row);
    }
    Entry::Image { width: BANK_SIDE, height: BANK_SIDE, pixels }
}
