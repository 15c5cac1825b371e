//! Patterns of notes, and songs that put them in order.

use std::ops::RangeInclusive;

use crate::limits::VOICES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    /// Held until the track's next note or `Off`. See [`super::pitch`].
    On(u8),
    Off,
}

macro_rules! commands {
    ($($variant:ident $letter:literal $name:literal $help:literal;)*) => {
        /// Each takes one byte, written as two hexadecimal digits: `xy` if they count separately, or else `xx`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($variant,)* }

        impl Command {
            pub const ALL: &[Command] = &[$(Command::$variant,)*];

            pub fn letter(self) -> char {
                match self { $(Command::$variant => $letter,)* }
            }

            pub fn name(self) -> &'static str {
                match self { $(Command::$variant => $name,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Command::$variant => $help,)* }
            }
        }
    };
}

commands! {
    Arpeggio 'A' "arpeggio" "Makes a chord with the notes x and y semitones up: 47 is major and 37 minor.";
    Up 'U' "slide up" "Slides up by xx sixteenths of a semitone a row.";
    Down 'D' "slide down" "Slides down by xx sixteenths of a semitone a row.";
    Glide 'G' "glide" "Glides from the last note to this one in xx sixteenths of a row, without starting again.";
    Vibrato 'V' "vibrato" "Wobbles x times a second, by y eighths of a semitone.";
    FadeIn 'I' "fade in" "Swells from nothing over xx rows.";
    FadeOut 'O' "fade out" "Fades to nothing over xx rows.";
    Pan 'P' "pan" "Places the track from now on: 00 is left, 80 the middle and FF right.";
    Width 'W' "width" "Sets the pulse's width: 80 is square.";
    Cutoff 'C' "cutoff" "Sets the filter's cutoff, from 00 to FF.";
    Roll 'R' "roll" "Strikes the note xx times in this row.";
    Late 'L' "late" "Plays the note xx sixteenths of a row late.";
    Short 'S' "short" "Lets the note go after xx sixteenths of a row.";
    Tempo 'T' "tempo" "Sets the tempo to xx beats a minute: 78 is 120.";
}

impl Command {
    pub fn from_letter(letter: char) -> Option<Command> {
        Command::ALL.iter().copied().find(|command| command.letter().eq_ignore_ascii_case(&letter))
    }
}

/// What one track does in one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub note: Option<Note>,
    /// The number of an effect or a starter. Without one, a note has the last that its track named.
    pub instrument: Option<u8>,
    /// Up to [`Cell::LOUDEST`], which is what a note has without one. With no note, it changes the one that is playing.
    pub volume: Option<u8>,
    pub command: Option<(Command, u8)>,
}

impl Cell {
    pub const LOUDEST: u8 = 15;
}

/// A cell for each voice.
pub type Row = [Cell; VOICES];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// At least one.
    pub rows: Vec<Row>,
}

impl Pattern {
    /// Also how long a song rests for a pattern that does not exist.
    pub const USUAL_ROWS: usize = 32;

    pub fn empty(rows: usize) -> Pattern {
        Pattern { rows: vec![Row::default(); rows] }
    }
}

impl Default for Pattern {
    fn default() -> Pattern {
        Pattern::empty(Pattern::USUAL_ROWS)
    }
}

/// A place in a song's order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub pattern: usize,
    pub transpose: i32,
}

/// The notes that the editor's scale lock allows. It does not change how a song sounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scale {
    /// Semitones above C, up to 11.
    pub key: u8,
    /// An index into [`Scale::MODES`].
    pub mode: usize,
}

impl Scale {
    /// Each with its semitones above the key.
    pub const MODES: &[(&str, &[u8])] = &[
        ("chromatic", &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
        ("major", &[0, 2, 4, 5, 7, 9, 11]),
        ("minor", &[0, 2, 3, 5, 7, 8, 10]),
        ("pentatonic", &[0, 2, 4, 7, 9]),
        ("minor_pentatonic", &[0, 3, 5, 7, 10]),
        ("blues", &[0, 3, 5, 6, 7, 10]),
        ("dorian", &[0, 2, 3, 5, 7, 9, 10]),
        ("mixolydian", &[0, 2, 4, 5, 7, 9, 10]),
        ("harmonic_minor", &[0, 2, 3, 5, 7, 8, 11]),
    ];

    pub fn contains(self, note: u8) -> bool {
        Scale::MODES[self.mode].1.contains(&((note % 12 + 12 - self.key) % 12))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Song {
    /// May be empty.
    pub name: String,
    /// Beats a minute.
    pub tempo: i32,
    /// 4 for sixteenth notes, and 3 or 6 for triplets.
    pub rows_per_beat: i32,
    /// 3 for a waltz.
    pub beats_per_bar: i32,
    /// By what percentage each even row is longer, and each odd one shorter.
    pub swing: i32,
    pub transpose: i32,
    pub volume: i32,
    pub scale: Scale,
    pub order: Vec<Part>,
    /// The place in the order that follows the last. Without one the song ends.
    pub loop_to: Option<usize>,
}

impl Song {
    pub const TEMPO: RangeInclusive<i32> = 20..=400;
    pub const ROWS_PER_BEAT: RangeInclusive<i32> = 1..=16;
    pub const BEATS_PER_BAR: RangeInclusive<i32> = 1..=16;
    pub const SWING: RangeInclusive<i32> = 0..=60;
    /// For a part too.
    pub const TRANSPOSE: RangeInclusive<i32> = -48..=48;
    pub const VOLUME: RangeInclusive<i32> = 0..=100;
}

impl Default for Song {
    fn default() -> Song {
        Song {
            name: String::new(),
            tempo: 120,
            rows_per_beat: 4,
            beats_per_bar: 4,
            swing: 0,
            transpose: 0,
            volume: 100,
            scale: Scale::default(),
            order: Vec::new(),
            loop_to: Some(0),
        }
    }
}
