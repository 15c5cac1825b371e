//! The text forms of effects, patterns and songs. `docs/sound-files.md` describes them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use super::error::{CartError, Result, refuse};
use super::text::quoted;
use super::words::{self, Words, read_integer, read_keyword_lines};
use crate::limits::{Limit, PATTERN_ROWS, PATTERNS, SOUND_EFFECTS, VOICES, WAVE_POINTS, described};
use crate::sound::{
    Cell, Command, Effect, Knob, KnobRange, Note, Part, Pattern, Row, Scale, Song, Sounds, Step, pitch, starters,
};

type Numbered<T> = BTreeMap<usize, Arc<T>>;

/// Reads a file of numbered items, each begun by a line that starts with `heading`.
fn read_items<T: Clone>(
    text: &str,
    heading: &str,
    limit: Limit,
    begin: impl Fn(&mut Words, &Numbered<T>) -> Result<T>,
    mut add: impl FnMut(&mut T, &str, &mut Words) -> Result<()>,
) -> Result<Numbered<T>> {
    let (mut items, mut current) = (Numbered::new(), None);
    read_keyword_lines(text, |keyword, words| {
        if keyword == heading {
            let number = words.integer(&format!("the {heading}'s number"), 0..=limit.max as i32 - 1)? as usize;
            if items.insert(number, Arc::new(begin(words, &items)?)).is_some() {
                refuse!("there are two of {heading} {number}");
            }
            current = Some(number);
            return Ok(());
        }
        let Some(item) = current.and_then(|number| items.get_mut(&number)) else {
            refuse!("{} must come after a line such as \"{heading} 0\"", quoted(keyword))
        };
        add(Arc::make_mut(item), keyword, words)
    })?;
    Ok(items)
}

fn write_items<T>(items: &Numbered<T>, heading: &str, lines: impl Fn(&T) -> (String, Vec<String>)) -> String {
    let written = items.iter().map(|(number, item)| {
        let (title, lines) = lines(item);
        let first = format!("{}\n", format!("{heading} {number} {title}").trim_end());
        lines.iter().fold(first, |text, line| text + "  " + line + "\n")
    });
    written.collect::<Vec<_>>().join("\n")
}

fn read_new_name<'a>(words: &mut Words, mut taken: impl Iterator<Item = &'a String>) -> Result<String> {
    let name = words.next().map_or(Ok(String::new()), words::read_name)?;
    if !name.is_empty() && taken.any(|other| other.eq_ignore_ascii_case(&name)) {
        refuse!("the name {} is already taken", quoted(&name));
    }
    Ok(name)
}

fn write_name(name: &str) -> String {
    if name.is_empty() { String::new() } else { words::name(name) }
}

fn unknown<'a>(keyword: &str, what: &str, known: impl IntoIterator<Item = &'a str>) -> CartError {
    CartError::new(format!("{} is not {what}{}", quoted(keyword), words::suggestion(keyword, known)))
}

fn read_choice<'a>(word: &str, what: &str, names: impl Iterator<Item = &'a str> + Clone) -> Result<usize> {
    match names.clone().position(|name| name.eq_ignore_ascii_case(word)) {
        Some(index) => Ok(index),
        None => refuse!("{what} is one of {}, not {}", names.collect::<Vec<_>>().join(", "), quoted(word)),
    }
}

fn read_note(word: &str) -> Result<u8> {
    let Some(note) = pitch::parse(word) else { refuse!("{} is not a note from C0 to G9, such as F#4", quoted(word)) };
    Ok(note)
}

pub fn read_effects(text: &str) -> Result<Numbered<Effect>> {
    let begin = |words: &mut Words, others: &Numbered<Effect>| {
        Ok(Effect::with(&read_new_name(words, others.values().map(|other| &other.name))?, &[]))
    };
    read_items(text, "effect", described::SOUND_EFFECTS, begin, |effect, keyword, words| {
        match keyword {
            "drawn" => {
                let what = format!("each of the wave's {WAVE_POINTS} points");
                for point in &mut effect.drawn {
                    *point = words.integer(&what, 0..=Effect::WAVE_TOP.into())? as u8;
                }
            }
            "steps" => {
                for word in words {
                    words::check_room(effect.steps.len(), described::EFFECT_STEPS)?;
                    effect.steps.push(read_step(word)?);
                }
            }
            _ => {
                let Some(&knob) = Knob::ALL.iter().find(|knob| knob.name() == keyword) else {
                    return Err(unknown(keyword, "a setting of an effect", Knob::ALL.iter().map(|knob| knob.name())));
                };
                effect.set(knob, read_knob(knob, words.required(&format!("the setting for {keyword}"))?)?);
            }
        }
        Ok(())
    })
}

fn read_knob(knob: Knob, word: &str) -> Result<i32> {
    Ok(match knob.range() {
        KnobRange::Number(low, high, _) => read_integer(word, knob.name(), low..=high)?,
        KnobRange::Choice(names) => read_choice(word, knob.name(), names.iter().copied())? as i32,
        KnobRange::Switch => words::read_switch(word)?.into(),
        KnobRange::Note => read_note(word)?.into(),
    })
}

fn read_step(word: &str) -> Result<Step> {
    let (pitch, volume) = word.split_once(':').unzip();
    let reach = i32::from(Step::REACH);
    let volume = volume.map(|volume| read_integer(volume, "a step's volume", 0..=Step::LOUDEST.into())).transpose()?;
    let pitch = read_integer(pitch.unwrap_or(word), "a step's pitch", -reach..=reach)? as i8;
    Ok(Step { pitch, volume: volume.map_or(Step::LOUDEST, |volume| volume as u8) })
}

pub fn write_effects(effects: &Numbered<Effect>) -> String {
    write_items(effects, "effect", |effect| {
        let turned = Knob::ALL.iter().filter(|knob| effect.get(**knob) != knob.default());
        let mut lines: Vec<_> =
            turned.map(|knob| format!("{} {}", knob.name(), knob.word(effect.get(*knob)))).collect();
        if effect.drawn != Effect::PLAIN_WAVE {
            lines.push(format!("drawn {}", effect.drawn.map(|point| point.to_string()).join(" ")));
        }
        let step = |step: &Step| match step.volume {
            Step::LOUDEST => step.pitch.to_string(),
            volume => format!("{}:{volume}", step.pitch),
        };
        let line = |steps: &[Step]| format!("steps {}", steps.iter().map(step).collect::<Vec<_>>().join(" "));
        lines.extend(effect.steps.chunks(16).map(line));
        (write_name(&effect.name), lines)
    })
}

/// `effects` are those that it may name as instruments.
pub fn read_patterns(text: &str, effects: &Numbered<Effect>) -> Result<Numbered<Pattern>> {
    let begin = |words: &mut Words, _: &Numbered<Pattern>| {
        let rows = words.accept("rows").then(|| words.integer("the number of rows", 1..=PATTERN_ROWS as i32));
        Ok(rows.transpose()?.map_or_else(Pattern::default, |rows| Pattern::empty(rows as usize)))
    };
    read_items(text, "pattern", described::PATTERNS, begin, |pattern, first, words| {
        // A number of three digits is written with no space before its bar.
        let (first, track) = first.strip_suffix('|').map_or((first, None), |number| (number, Some(0)));
        let number = read_integer(first, "a row of this pattern", 0..=pattern.rows.len() as i32 - 1)?;
        let row = &mut pattern.rows[number as usize];
        if *row != Row::default() {
            refuse!("row {number} is given twice");
        }
        read_row(words, row, track, effects)
    })
}

/// Each cell follows a `|`. Its words differ in shape, so any of them can be left out.
fn read_row(words: &mut Words, row: &mut Row, mut track: Option<usize>, effects: &Numbered<Effect>) -> Result<()> {
    for word in words {
        if word == "|" {
            track = Some(track.map_or(0, |track| track + 1));
            continue;
        }
        let Some(track) = track else { refuse!("a | comes between the row's number and {}", quoted(word)) };
        let Some(cell) = row.get_mut(track) else { refuse!("one track too many: {}", described::VOICES) };
        let is_repeat = if let Some(volume) = word.strip_prefix('*') {
            cell.volume.replace(read_integer(volume, "a volume", 0..=Cell::LOUDEST.into())? as u8).is_some()
        } else if let Some(command) = word.strip_prefix('!') {
            cell.command.replace(read_command(command)?).is_some()
        } else if let Some(instrument) = word.strip_prefix('@') {
            cell.instrument.replace(read_instrument(instrument, effects)? as u8).is_some()
        } else if word.eq_ignore_ascii_case("off") {
            cell.note.replace(Note::Off).is_some()
        } else {
            cell.note.replace(Note::On(read_note(word)?)).is_some()
        };
        if is_repeat {
            refuse!("{} is the second of its kind in one cell. A | starts the next track", quoted(word));
        }
    }
    Ok(())
}

/// A starter comes first, since starters are written by name and the cart's own by number.
fn read_instrument(word: &str, effects: &Numbered<Effect>) -> Result<usize> {
    if !word.contains(char::is_alphabetic) {
        return Ok(read_integer(word, "an instrument", 0..=SOUND_EFFECTS as i32 - 1)? as usize);
    }
    let own = || effects.iter().find(|(_, effect)| effect.name.eq_ignore_ascii_case(word)).map(|(number, _)| *number);
    let names = effects.values().chain(starters::all()).map(|effect| &*effect.name);
    starters::number(word).or_else(own).ok_or_else(|| unknown(word, "a starter or one of the cart's effects", names))
}

fn read_command(word: &str) -> Result<(Command, u8)> {
    let mut characters = word.chars();
    let command = characters.next().and_then(Command::from_letter);
    let digits = Some(characters.as_str()).filter(|digits| digits.len() == 2 && !digits.starts_with('+'));
    let Some(found) = command.zip(digits.and_then(|digits| u8::from_str_radix(digits, 16).ok())) else {
        let letters: String = Command::ALL.iter().map(|command| command.letter()).collect();
        refuse!("a command is one of the letters {letters} and two hexadecimal digits, not {}", quoted(word))
    };
    Ok(found)
}

fn write_cell(cell: &Cell) -> String {
    let note = cell.note.map(|note| match note {
        Note::On(note) => pitch::name(note),
        Note::Off => "off".to_owned(),
    });
    let instrument = cell.instrument.map(|number| {
        let starter = usize::from(number).checked_sub(starters::FIRST).and_then(|index| starters::all().get(index));
        starter.map_or_else(|| format!("@{number}"), |starter| format!("@{}", starter.name))
    });
    let volume = cell.volume.map(|volume| format!("*{volume}"));
    let command = cell.command.map(|(command, byte)| format!("!{}{byte:02X}", command.letter()));
    [note, instrument, volume, command].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn write_patterns(patterns: &Numbered<Pattern>) -> String {
    write_items(patterns, "pattern", |pattern| {
        let filled = pattern.rows.iter().enumerate().filter(|(_, row)| **row != Row::default());
        let lines = filled.map(|(number, row)| {
            let tracks = row.iter().rposition(|cell| *cell != Cell::default()).map_or(VOICES, |last| last + 1);
            let mut line = format!("{number:<3}");
            // A fixed width keeps a change to one cell a change to one line.
            row[..tracks]
                .iter()
                .for_each(|cell| write!(line, "| {:<15} ", write_cell(cell)).expect("a String takes any text"));
            line.trim_end().to_owned()
        });
        (format!("rows {}", pattern.rows.len()), lines.collect())
    })
}

type SongNumber = (&'static str, std::ops::RangeInclusive<i32>, fn(&mut Song) -> &mut i32);

const SONG_NUMBERS: [SongNumber; 6] = [
    ("tempo", Song::TEMPO, |song| &mut song.tempo),
    ("rows_per_beat", Song::ROWS_PER_BEAT, |song| &mut song.rows_per_beat),
    ("beats_per_bar", Song::BEATS_PER_BAR, |song| &mut song.beats_per_bar),
    ("swing", Song::SWING, |song| &mut song.swing),
    ("transpose", Song::TRANSPOSE, |song| &mut song.transpose),
    ("volume", Song::VOLUME, |song| &mut song.volume),
];

pub fn read_songs(text: &str) -> Result<Numbered<Song>> {
    let begin = |words: &mut Words, others: &Numbered<Song>| {
        Ok(Song { name: read_new_name(words, others.values().map(|other| &other.name))?, ..Song::default() })
    };
    read_items(text, "song", described::SONGS, begin, |song, keyword, words| {
        match keyword {
            "order" => {
                for word in words {
                    words::check_room(song.order.len(), described::SONG_PARTS)?;
                    song.order.push(read_part(word)?);
                }
            }
            "loop" if words.accept("off") => song.loop_to = None,
            "loop" => {
                let last = described::SONG_PARTS.max as i32 - 1;
                song.loop_to = Some(words.integer("the place to loop to", 0..=last)? as usize);
            }
            "scale" => {
                let key = words.required("the scale's key")?;
                let Some(note) = pitch::parse(&format!("{key}4")) else { refuse!("{} is not a key", quoted(key)) };
                let modes = Scale::MODES.iter().map(|(name, _)| *name);
                song.scale =
                    Scale { key: note % 12, mode: read_choice(words.required("the scale")?, "a scale", modes)? };
            }
            _ => {
                let Some((name, range, field)) = SONG_NUMBERS.into_iter().find(|(name, ..)| *name == keyword) else {
                    let names = SONG_NUMBERS.map(|(name, ..)| name).into_iter().chain(["order", "loop", "scale"]);
                    return Err(unknown(keyword, "a setting of a song", names));
                };
                *field(song) = words.integer(name, range)?;
            }
        }
        Ok(())
    })
}

/// `3`, or `3+5` to transpose it.
fn read_part(word: &str) -> Result<Part> {
    let (pattern, transpose) = word.find(['+', '-']).map_or((word, "0"), |sign| word.split_at(sign));
    Ok(Part {
        pattern: read_integer(pattern, "a pattern", 0..=PATTERNS as i32 - 1)? as usize,
        transpose: read_integer(transpose, "a transposition", Song::TRANSPOSE)?,
    })
}

pub fn write_songs(songs: &Numbered<Song>) -> String {
    write_items(songs, "song", |song| {
        let (mut copy, mut usual, mut lines) = (song.clone(), Song::default(), Vec::new());
        for (name, _, field) in SONG_NUMBERS {
            lines.extend((field(&mut copy) != field(&mut usual)).then(|| format!("{name} {}", field(&mut copy))));
        }
        if song.scale != usual.scale {
            let Scale { key, mode } = song.scale;
            lines.push(format!("scale {} {}", pitch::NAMES[usize::from(key)], Scale::MODES[mode].0));
        }
        let part = |part: &Part| match part.transpose {
            0 => part.pattern.to_string(),
            transpose => format!("{}{transpose:+}", part.pattern),
        };
        let line = |parts: &[Part]| format!("order {}", parts.iter().map(part).collect::<Vec<_>>().join(" "));
        lines.extend(song.order.chunks(16).map(line));
        if song.loop_to != usual.loop_to {
            lines.push(song.loop_to.map_or("loop off".to_owned(), |part| format!("loop {part}")));
        }
        (write_name(&song.name), lines)
    })
}

/// Refuses an edit that could not be saved and opened again.
pub fn check_edit(new: &Sounds, old: &Sounds) -> Result<()> {
    check_recordings(new)?;
    if new.effects != old.effects {
        read_effects(&write_effects(&new.effects))?;
    }
    if new.songs != old.songs {
        read_songs(&write_songs(&new.songs))?;
    }
    let mut changed = new.patterns.clone();
    changed.retain(|number, pattern| old.patterns.get(number) != Some(pattern));
    read_patterns(&write_patterns(&changed), &new.effects).map(drop)
}

pub fn check_recordings(sounds: &Sounds) -> Result<()> {
    for (limit, used) in
        [(described::RECORDINGS, sounds.recordings.len()), (described::MEDIA_BYTES, sounds.media_bytes())]
    {
        if used > limit.max {
            refuse!("there is no room for this recording: {limit}");
        }
    }
    Ok(())
}
