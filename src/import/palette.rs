//! Palettes: GIMP's, JASC's, lists of hexadecimal colours, Animator Pro's, and an image's own.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::art::{Art, free_entries, nearest_colour, used_colours};
use super::record::Record;
use super::report::{counted, runs};
use super::{Form, Import, sprites};
use crate::cart::text::quoted;
use crate::cart::{CartError, Colours, Result, hex, read_hex, refuse};
use crate::flic::Histogram;
use crate::gfx::{Rgb, TED};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Imported {
    /// Each colour of the file in order, with the entry that was taken for it, or 0.
    colours: Vec<(String, u8)>,
}

impl Record for Imported {
    const SORT: &str = "palette";
}

/// Animator Pro's `.col`: a size, a signature and a version, and then the colours.
pub fn from_animator(bytes: &[u8]) -> Vec<Rgb> {
    bytes.get(8..).unwrap_or_default().as_chunks().0.to_vec()
}

/// The lines that say something, with their numbers. `#ff8800` is a colour, and not a comment.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment = |line: &str| {
        line.starts_with(';') || line.starts_with("//") || (line.starts_with('#') && hex_colour(line).is_err())
    };
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| !line.is_empty() && !is_comment(line))
}

pub fn is_palette(start: &str) -> bool {
    let first = lines(start).next().and_then(|(_, line)| line.split('\r').next()).unwrap_or_default().trim();
    first.eq_ignore_ascii_case("GIMP Palette") || first.eq_ignore_ascii_case("JASC-PAL") || hex_colour(first).is_ok()
}

fn hex_colour(line: &str) -> Result<Rgb> {
    read_hex(line.split_whitespace().next().unwrap_or_default())
}

pub fn from_text(text: &str) -> Result<Vec<Rgb>> {
    let mut lines = lines(text).peekable();
    let (mut promised, mut has_alpha) = (None, false);
    let heading = lines.next_if(|(_, line)| hex_colour(line).is_err()).map(|(_, line)| line.to_lowercase());
    if heading.as_deref() == Some("jasc-pal") {
        let (number, count) = lines.nth(1).unwrap_or((3, ""));
        let wrong =
            |_| CartError::new(format!("this should be the number of colours, not {}", quoted(count))).at_line(number);
        (promised, has_alpha) = (Some(count.parse::<usize>().map_err(wrong)?), true);
    }
    let (mut colours, mut count) = (Vec::new(), 0);
    for (number, line) in lines {
        let colour = match line.split_once(':') {
            _ if heading.is_none() => hex_colour(line).map(Some),
            _ if line.starts_with('#') => continue,
            Some((setting, value)) if setting.starts_with(char::is_alphabetic) => {
                has_alpha |= setting.eq_ignore_ascii_case("channels") && value.trim().eq_ignore_ascii_case("rgba");
                continue;
            }
            _ => levels(line, has_alpha),
        };
        colours.extend(colour.map_err(|error| error.at_line(number))?);
        count += 1;
    }
    match promised {
        Some(promised) if promised != count => {
            Err(CartError::new(format!("it says that it has {promised} colours, but it has {count}")).at_line(3))
        }
        _ => Ok(colours),
    }
}

/// `None` for a transparent entry, which is what entry 0 is for.
fn levels(line: &str, has_alpha: bool) -> Result<Option<Rgb>> {
    let mut levels = line.split_whitespace().map(str::parse::<u8>);
    let (Some(Ok(red)), Some(Ok(green)), Some(Ok(blue))) = (levels.next(), levels.next(), levels.next()) else {
        refuse!("a colour is three numbers from 0 to 255, not {}", quoted(line));
    };
    Ok((!has_alpha || !matches!(levels.next(), Some(Ok(0..128)))).then_some([red, green, blue]))
}

/// A bit for each colour. A photograph has millions, which would be slow to hash.
struct ColourSet(Vec<u64>);

impl ColourSet {
    fn of<'a>(colours: impl IntoIterator<Item = &'a Rgb>) -> ColourSet {
        let mut set = ColourSet(vec![0; (1 << 24) / 64]);
        colours.into_iter().for_each(|colour| _ = set.insert(*colour));
        set
    }

    fn place([red, green, blue]: Rgb) -> (usize, u64) {
        let number = u32::from_be_bytes([0, red, green, blue]) as usize;
        (number / 64, 1 << (number % 64))
    }

    fn contains(&self, colour: &Rgb) -> bool {
        let (word, bit) = ColourSet::place(*colour);
        self.0[word] & bit != 0
    }

    /// Whether it is new.
    fn insert(&mut self, colour: Rgb) -> bool {
        let ((word, bit), is_new) = (ColourSet::place(colour), !self.contains(&colour));
        self.0[word] |= bit;
        is_new
    }
}

/// For the palette of an image, which is to be taken the same way next time.
pub fn import_own(import: &mut Import, colours: Vec<Rgb>) -> Result<()> {
    import.report.form = Some(Form::Palette);
    sprites::remember_form(import, Form::Palette)?;
    self::import(import, colours)
}

pub fn import(import: &mut Import, mut colours: Vec<Rgb>) -> Result<()> {
    let counts = Histogram::from_iter(colours.iter().copied());
    let mut seen = ColourSet::of([]);
    colours.retain(|colour| seen.insert(*colour));
    if colours.is_empty() {
        refuse!("this palette has no colours");
    }
    let (mut own, mut art) = (import.cart.colours.0, Art::recall(import)?);
    let is_used = used_colours(&import.cart);
    let place = |index: u8| usize::from(index).checked_sub(Colours::FIRST);

    // An entry that was changed in the console is no longer the file's.
    let before: Vec<(Rgb, u8)> = import
        .recall::<Imported>()?
        .colours
        .iter()
        .filter_map(|(colour, index)| Some((read_hex(colour).ok()?, *index)))
        .collect();
    let is_held = |&(colour, index): &(Rgb, u8)| place(index).is_some_and(|place| own[place] == Some(colour));
    let held: Vec<(usize, (Rgb, u8))> =
        before.iter().copied().enumerate().filter(|(_, entry)| is_held(entry)).collect();
    import.report.is_update = !held.is_empty();
    let (mut taken, mut recoloured) = (HashMap::new(), Vec::new());
    let is_new = |own: &[Option<Rgb>], colour: &Rgb| !own.contains(&Some(*colour)) && !TED.contains(colour);
    for (position, (colour, index)) in held {
        let entry = usize::from(index) - Colours::FIRST;
        if seen.contains(&colour) {
            taken.insert(colour, index);
        } else if let Some(&new) =
            colours.get(position).filter(|new| colours.len() == before.len() && is_new(&own, new))
        {
            own[entry] = Some(new);
            taken.insert(new, index);
            recoloured.push(usize::from(index));
        } else if !is_used[usize::from(index)] {
            own[entry] = None;
        }
    }

    import.cart.colours = Arc::new(Colours(own));
    let free: Vec<usize> = free_entries(&import.cart, &is_used).into_iter().filter_map(place).collect();
    let had = |own: &[Option<Rgb>]| ColourSet::of(TED.iter().chain(own.iter().flatten()));
    let at_first = had(&own);
    let mut added: Vec<Rgb> = colours.iter().copied().filter(|colour| !at_first.contains(colour)).collect();
    let lacking = added.len();
    if lacking > free.len() {
        added = counts.fit(&Vec::from_iter(TED.iter().copied().chain(own.into_iter().flatten())), free.len());
        import.report.note(format!(
            "it has {lacking} colours that the cart lacks, and there was room for {}, so those that best stand for them were taken",
            free.len()
        ));
    }
    for (&place, &colour) in free.iter().zip(&added) {
        own[place] = Some(colour);
        taken.insert(colour, (Colours::FIRST + place) as u8);
    }
    import.cart.colours = Arc::new(Colours(own));

    let mut line = format!("{} a palette of {}", import.report.verb(), counted(colours.len(), "colour"));
    if !added.is_empty() {
        line += &format!(
            ", {} of them new at {}",
            added.len(),
            runs(free[..added.len()].iter().map(|place| Colours::FIRST + place))
        );
    }
    let now = had(&own);
    let present: Vec<Rgb> = colours.iter().copied().filter(|colour| now.contains(colour)).collect();
    let indices: Vec<u8> = present.iter().map(|colour| nearest_colour(&import.cart, *colour)).collect();
    let old = present.iter().zip(&indices).filter(|(colour, _)| !added.contains(colour));
    if let old @ [_, ..] = &old.map(|(_, index)| usize::from(*index)).collect::<Vec<_>>()[..] {
        line += &format!(", {} already at {}", old.len(), runs(old.iter().copied()));
    }
    import.report.say(line);
    if !recoloured.is_empty() {
        import.report.say(format!("changed the colour of {}, and so of the art that uses it", runs(recoloured)));
    }
    // These entries are the palette's now, whether or not any art has them.
    if indices.iter().chain(taken.values()).filter(|index| art.colours.remove(index)).count() > 0 {
        import.remember(&art)?;
    }
    let listed = if lacking > added.len() { Vec::from_iter(present.into_iter().chain(added)) } else { colours };
    let entry = |colour: &Rgb| (hex(*colour), taken.get(colour).copied().unwrap_or(0));
    import.remember(&Imported { colours: listed.iter().map(entry).collect() })
}
