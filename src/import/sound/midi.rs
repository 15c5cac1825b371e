//! MIDI as a song: its notes shared out among the six voices, and played on the starter instruments.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::free_number;
use super::recording::check_name_is_free;
use super::score::{DRUM_CHANNEL, Played, Score};
use crate::cart::sound_text::{read_songs, write_patterns, write_songs};
use crate::cart::text::quoted;
use crate::cart::{Result, refuse};
use crate::import::merge::Merge;
use crate::import::record::{Record, fingerprint};
use crate::import::report::{counted, runs};
use crate::import::{Import, Report};
use crate::limits::{PATTERN_ROWS, PATTERNS, SONG_PARTS, VOICES, described};
use crate::sound::{Cell, Command, Note, Part, Pattern, Row, Song, pitch, starters};

/// The rows that a beat may have, coarsest first.
const GRIDS: [usize; 5] = [4, 6, 8, 12, 16];
/// A starter for each of General MIDI's families of eight programs.
const FAMILIES: [&str; 16] = [
    "piano", "bell", "organ", "pluck", "bass", "strings", "strings", "brass", "lead", "flute", "square", "strings",
    "sweep", "pluck", "bell", "buzz",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Imported {
    /// As the file gave it, under its number in the cart.
    song: String,
    /// For each place in the order: its pattern's number, and the print of that as the file gave it.
    patterns: Vec<(usize, u32)>,
}

impl Record for Imported {
    const SORT: &str = "song";
}

pub fn is_midi(bytes: &[u8]) -> bool {
    bytes.starts_with(b"MThd") || (bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"RMID"))
}

fn print(pattern: &Pattern) -> u32 {
    fingerprint(write_patterns(&BTreeMap::from([(0, Arc::new(pattern.clone()))])).as_bytes())
}

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    check_name_is_free(import, &import.name)?;
    let score = Score::read(bytes, &mut import.report)?;
    let mut before = import.recall::<Imported>()?;
    let old = read_songs(&before.song).ok().and_then(|mut songs| songs.pop_first());
    let sounds = Arc::make_mut(&mut import.cart.sounds);
    let renamed =
        old.as_ref().filter(|(number, old)| sounds.songs.get(number).is_some_and(|own| own.order == old.order));
    let found = sounds.song_named(&import.name).or(renamed.map(|(number, _)| *number));
    let number = found.map_or_else(|| free_number(&sounds.songs, described::SONGS), Ok)?;
    let old = old.filter(|_| found.is_some()).map(|(_, old)| old);
    before.patterns.retain(|(pattern, _)| old.is_some() && sounds.patterns.contains_key(pattern));

    // Its earlier patterns are its own to change, unless another song has come to play them.
    let is_shared = |pattern: usize| {
        sounds
            .songs
            .iter()
            .any(|(other, song)| *other != number && song.order.iter().any(|part| part.pattern == pattern))
    };
    let mut own: BTreeMap<usize, u32> =
        before.patterns.iter().copied().filter(|(pattern, _)| !is_shared(*pattern)).collect();
    let (mut file, patterns) = arrange(&score, PATTERNS - sounds.patterns.len() + own.len(), &mut import.report)?;
    file.name.clone_from(&import.name);

    let (prints, mut merge): (Vec<u32>, _) = (patterns.iter().map(print).collect(), Merge::default());
    let mut numbers: HashMap<u32, usize> = before
        .patterns
        .iter()
        .filter(|(_, print)| prints.contains(print))
        .map(|&(number, print)| (print, number))
        .collect();
    own.retain(|_, print| !numbers.contains_key(print));
    for (place, pattern) in patterns.into_iter().enumerate() {
        if numbers.contains_key(&prints[place]) {
            continue;
        }
        let in_place = before.patterns.get(place).and_then(|(number, _)| own.remove_entry(number));
        let reused = in_place.or_else(|| own.pop_first());
        merge.clashes += usize::from(reused.is_some_and(|(number, old)| print(&sounds.patterns[&number]) != old));
        let number =
            reused.map_or_else(|| free_number(&sounds.patterns, described::PATTERNS), |(number, _)| Ok(number))?;
        sounds.patterns.insert(number, pattern.into());
        numbers.insert(prints[place], number);
    }
    file.order = prints.iter().map(|print| Part { pattern: numbers[print], transpose: 0 }).collect();

    let mut song = file.clone();
    if let Some(old) = &old {
        song = Song::clone(&sounds.songs[&number]);
        macro_rules! pick {
            ($($field:ident)*) => { $(song.$field = merge.pick(&old.$field, song.$field.clone(), file.$field.clone());)* };
        }
        pick!(tempo rows_per_beat beats_per_bar order);
        song.loop_to = song.loop_to.map(|place| if place < song.order.len() { place } else { 0 });
    }
    own.retain(|number, old| {
        print(&sounds.patterns[number]) == *old && !song.order.iter().any(|part| part.pattern == *number)
    });
    sounds.patterns.retain(|number, _| !own.contains_key(number));
    merge.tell("pattern or setting", &mut import.report);
    import.report.is_update = old.is_some();
    let verb = if found.is_some() && old.is_none() { "replaced" } else { import.report.verb() };
    let (notes, patterns) = (counted(score.notes.len(), "note"), runs(numbers.values().copied()));
    import.report.say(format!(
        "{verb} song {number}, from {notes}, with patterns {patterns}. Play it with music({})",
        quoted(&song.name)
    ));
    sounds.songs.insert(number, song.into());
    let patterns = prints.iter().map(|print| (numbers[print], *print)).collect();
    import.remember(&Imported { song: write_songs(&BTreeMap::from([(number, Arc::new(file))])), patterns })
}

/// The song, and a pattern for each place in its order. At most `room` of them differ.
fn arrange(score: &Score, room: usize, report: &mut Report) -> Result<(Song, Vec<Pattern>)> {
    let astray = |grid: usize| {
        score.notes.iter().map(|note| note.start * grid as f64).filter(|row| (row - row.round()).abs() > 0.02).count()
    };
    // What was played by hand fits no grid, and its notes are put late by parts of a row.
    let exact = GRIDS.into_iter().find(|grid| 50 * astray(*grid) <= score.notes.len()).unwrap_or(GRIDS[2]);
    let beats = score.notes.iter().map(|note| note.end.max(note.start + 0.01)).fold(0.0, f64::max);
    for grid in [exact, 4, 2].into_iter().filter(|grid| *grid <= exact) {
        let bar = ((score.beats_per_bar * grid as f64).round() as usize).clamp(1, PATTERN_ROWS);
        let length = ((beats * grid as f64 - 1e-6) / bar as f64).ceil() * bar as f64;
        if length > (SONG_PARTS * PATTERN_ROWS) as f64 {
            continue;
        }
        let mut notes = report.clone();
        let (song, rows) = lay_out(score, grid, length as usize, &mut notes);
        // Short patterns repeat more, and long ones hold more.
        for bars in [(64 / bar).max(1), PATTERN_ROWS / bar] {
            let patterns: Vec<Pattern> = rows.chunks(bars * bar).map(|rows| Pattern { rows: rows.to_vec() }).collect();
            if patterns.len() <= SONG_PARTS
                && patterns.iter().map(print).collect::<std::collections::HashSet<_>>().len() <= room
            {
                *report = notes;
                if grid < exact {
                    report.note(format!("to fit, it has {grid} rows to a beat, where {exact} would have been truer"));
                }
                return Ok((song, patterns));
            }
        }
    }
    refuse!(
        "its {beats:.0} beats are too many for the {room} patterns that are free: {}, and {}",
        described::PATTERNS,
        described::PATTERN_ROWS
    )
}

fn instrument(note: &Played) -> (u8, u8) {
    let middle = pitch::MIDDLE_C;
    let (name, key) = match (note.channel == DRUM_CHANNEL, note.key) {
        (false, key) if note.program == 81 => ("lead", key),
        (false, key) if (36..40).contains(&note.program) => ("slap", key),
        (false, key) => (FAMILIES[usize::from(note.program / 8)], key),
        (true, 35 | 36) => ("kick", middle),
        (true, 38 | 40) => ("snare", middle),
        (true, 39) => ("clap", middle),
        (true, 42 | 44 | 51 | 53 | 54 | 59 | 69 | 70) => ("hat", middle),
        (true, 46) => ("open_hat", middle),
        (true, 49 | 52 | 55 | 57) => ("crash", middle),
        (true, key @ (41 | 43 | 45 | 47 | 48 | 50)) => ("tom", middle + key - 45),
        (true, key @ 60..=66) => ("tom", middle + 72 - key),
        (true, _) => ("rim", middle),
    };
    (starters::number(name).unwrap_or(starters::FIRST) as u8, if key < pitch::LOWEST { key + 12 } else { key })
}

/// What a voice last played.
#[derive(Clone, Copy, Default)]
struct Voice {
    channel: Option<u8>,
    /// The rows of its note, and the first after them.
    rows: (usize, usize),
    pan: Option<u8>,
}

fn lay_out(score: &Score, grid: usize, length: usize, report: &mut Report) -> (Song, Vec<Row>) {
    let mut rows = vec![Row::default(); length];
    let in_rows = |beats: f64| (beats * grid as f64 * 16.0).round() as usize;
    // Of notes that start together, the highest and lowest are the tune and the bass, and are the last to be left out.
    let mut notes: Vec<&Played> = score.notes.iter().collect();
    for chord in notes.chunk_by_mut(|a, b| (in_rows(a.start) + 1) / 16 == (in_rows(b.start) + 1) / 16) {
        let keys = chord.iter().filter(|note| note.channel != DRUM_CHANNEL).map(|note| note.key);
        let ends = [keys.clone().max(), keys.min()];
        let is_inner =
            |note: &Played| if note.channel == DRUM_CHANNEL { note.key > 40 } else { !ends.contains(&Some(note.key)) };
        chord.sort_by_key(|note| (is_inner(note), note.channel == DRUM_CHANNEL, u8::MAX - note.key));
    }
    let loudest = score.notes.iter().map(|note| note.loudness).fold(1e-9, f64::max);
    let (mut voices, mut dropped, mut cut) = ([Voice::default(); VOICES], 0, 0);
    for note in notes {
        let (start, end, is_drum) = (in_rows(note.start), in_rows(note.end), note.channel == DRUM_CHANNEL);
        let (row, late) = (((start + 1) / 16).min(length - 1), ((start + 1) % 16).saturating_sub(1));
        let after = if is_drum { row + 1 } else { ((end + 8) / 16).clamp(row + 1, length) };
        // A channel keeps to its voices. Drums take the last, which are the first that effects borrow.
        let loss = |&index: &usize| {
            let Voice { channel, rows: (first, free), .. } = voices[index];
            let claim = if channel == Some(note.channel) { 0 } else { 1 + usize::from(channel.is_some()) };
            (if free > row { 1 + first } else { 0 }, claim, if is_drum { VOICES - index } else { index })
        };
        let Some(index) = (0..VOICES)
            .filter(|index| voices[*index].channel.is_none() || voices[*index].rows.0 < row)
            .min_by_key(loss)
        else {
            dropped += 1;
            continue;
        };
        let voice = &mut voices[index];
        if voice.rows.1 > row {
            cut += 1;
            rows[voice.rows.1 % length][index].note.take_if(|note| *note == Note::Off);
        }
        let (instrument, key) = instrument(note);
        let volume = (note.loudness / loudest * f64::from(Cell::LOUDEST)).round().max(1.0) as u8;
        let command = match end.saturating_sub(start) {
            _ if late > 1 => Some((Command::Late, late as u8)),
            _ if voice.pan.unwrap_or(64) != note.pan => {
                voice.pan = Some(note.pan);
                Some((Command::Pan, 2 * note.pan))
            }
            held if !is_drum && held <= 255 && held.abs_diff(16 * (after - row)) > 2 => {
                Some((Command::Short, held.max(1) as u8))
            }
            _ => None,
        };
        let volume = Some(volume).filter(|volume| *volume != Cell::LOUDEST);
        rows[row][index] = Cell { note: Some(Note::On(key)), instrument: Some(instrument), volume, command };
        // A note that lasts to the end is let go as the song comes round.
        if !is_drum && !matches!(command, Some((Command::Short, _))) {
            rows[after % length][index].note.get_or_insert(Note::Off);
        }
        (voice.channel, voice.rows) = (Some(note.channel), (row, after));
    }
    // A track keeps its place as the song comes round, and its first notes were laid out as if it were in the middle.
    for (cell, _) in rows[0].iter_mut().zip(voices).filter(|(_, voice)| voice.pan.is_some_and(|pan| pan != 64)) {
        cell.command.get_or_insert((Command::Pan, 128));
    }
    if dropped + cut > 0 {
        let (dropped, cut) = (counted(dropped, "note"), counted(cut, "note"));
        report.note(format!(
            "it has more than the chip's {VOICES} voices at times: {dropped} left out, and {cut} cut short"
        ));
    }
    report.note("its instruments are the nearest of the starters, which the Music editor can change");

    let mut tempo = |wanted: f64, most: i32| {
        let tempo = (wanted.round() as i32).clamp(*Song::TEMPO.start(), most);
        if (f64::from(tempo) - wanted).abs() > 0.05 {
            report.note(format!("a tempo of {wanted:.1} became {tempo}"));
        }
        tempo
    };
    let beats_per_bar = (score.beats_per_bar.round() as i32).clamp(1, *Song::BEATS_PER_BAR.end());
    let song = Song {
        tempo: tempo(score.tempos[0].1, *Song::TEMPO.end()),
        rows_per_beat: grid as i32,
        beats_per_bar,
        ..Song::default()
    };
    let changes: BTreeMap<usize, f64> =
        score.tempos[1..].iter().map(|(at, tempo)| (in_rows(*at).saturating_add(8) / 16, *tempo)).collect();
    for (row, wanted) in changes.into_iter().filter(|(row, _)| *row < length) {
        let cell = rows[row].iter_mut().rev().min_by_key(|cell| cell.command.is_some()).expect("a row has cells");
        cell.command = Some((Command::Tempo, tempo(wanted.round(), u8::MAX.into()) as u8));
    }
    (song, rows)
}
