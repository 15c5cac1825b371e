//! All of a film but its pictures and sound, and the text form of that. Frames count from 0.

use std::ops::Range;

use crate::cart::Colours;
use crate::cart::error::{CartError, Result, refuse};
use crate::cart::text::quoted;
use crate::cart::words::{self, Words, check_room, read_keyword_lines};
use crate::flic::Rate;
use crate::limits::{FILM_FRAMES, PALETTE_ENTRIES, described};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// `None` for the rate in its FLC file.
    pub rate: Option<Rate>,
    /// The cart's entries that it owns. With `None` it brings a whole palette of its own.
    pub colours: Option<Range<usize>>,
    pub transparent: Option<u8>,
    /// The frames, after the first, at which the editor starts a clip. These three lists are in order.
    pub cuts: Vec<usize>,
    pub markers: Vec<Marker>,
    pub captions: Vec<Caption>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub frame: usize,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Caption {
    pub frames: Range<usize>,
    pub text: String,
}

impl Script {
    pub fn put_in_order(&mut self) {
        self.cuts.retain(|cut| *cut > 0);
        self.cuts.sort_unstable();
        self.cuts.dedup();
        self.markers.sort_by_key(|marker| marker.frame);
        self.captions.sort_by_key(|caption| caption.frames.start);
    }

    pub fn write(&self) -> String {
        let colours = match &self.colours {
            None => "colours all".to_owned(),
            Some(entries) if entries.is_empty() => "colours none".to_owned(),
            Some(entries) => format!("colours {} {}", entries.start, entries.end - 1),
        };
        let caption = |Caption { frames, text }: &Caption| {
            format!("caption {} {} {}", frames.start, frames.end.saturating_sub(1), words::in_quotes(text, '"'))
        };
        (self.rate.map(|rate| format!("rate {rate}")).into_iter())
            .chain([colours])
            .chain(self.transparent.map(|entry| format!("transparent {entry}")))
            .chain(self.cuts.iter().map(|frame| format!("cut {frame}")))
            .chain(self.markers.iter().map(|marker| format!("marker {} {}", marker.frame, words::name(&marker.name))))
            .chain(self.captions.iter().map(caption))
            .map(|line| line + "\n")
            .collect()
    }

    pub fn read(text: &str) -> Result<Script> {
        const KEYWORDS: [&str; 6] = ["rate", "colours", "transparent", "cut", "marker", "caption"];
        let mut script = Script::default();
        let frame = |words: &mut Words, least: usize| {
            words.integer("a frame", least as i32..=FILM_FRAMES as i32 - 1).map(|frame| frame as usize)
        };
        read_keyword_lines(text, |keyword, words| {
            match keyword {
                "rate" => script.rate = Some(words.required("the rate")?.parse().map_err(CartError::new)?),
                "colours" | "colors" => script.colours = read_colours(words)?,
                "transparent" => script.transparent = Some(words.integer("a palette entry", 0..=255)? as u8),
                "cut" => {
                    check_room(script.cuts.len(), described::FILM_CUTS)?;
                    script.cuts.push(frame(words, 0)?);
                }
                "marker" => {
                    check_room(script.markers.len(), described::FILM_MARKERS)?;
                    let (frame, name) = (frame(words, 0)?, words.name("the marker's name")?);
                    if script.markers.iter().any(|other| other.name.eq_ignore_ascii_case(&name)) {
                        refuse!("there is already a marker called {}", quoted(&name));
                    }
                    script.markers.push(Marker { frame, name });
                }
                "caption" => {
                    check_room(script.captions.len(), described::FILM_CAPTIONS)?;
                    let first = frame(words, 0)?;
                    let frames = first..frame(words, first)? + 1;
                    script.captions.push(Caption { frames, text: words.text("the caption")? });
                }
                _ => refuse!("a line starts with one of {}, not {}", KEYWORDS.join(" "), quoted(keyword)),
            }
            Ok(())
        })?;
        script.put_in_order();
        Ok(script)
    }
}

fn read_colours(words: &mut Words) -> Result<Option<Range<usize>>> {
    const LAST: i32 = PALETTE_ENTRIES as i32 - 1;
    if words.accept("all") {
        return Ok(None);
    }
    if words.accept("none") {
        return Ok(Some(PALETTE_ENTRIES..PALETTE_ENTRIES));
    }
    let first = words.integer("the first of its entries", Colours::FIRST as i32..=LAST)?;
    Ok(Some(first as usize..words.integer("the last of its entries", first..=LAST)? as usize + 1))
}
