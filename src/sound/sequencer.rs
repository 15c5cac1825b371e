//! Playing a song. Time is counted in whole numbers, so the tempo never drifts.
//!
//! Each row is looked up as it comes, so a song can be edited while it plays.

use std::sync::Arc;

use super::effect::Knob;
use super::mix::{Fader, Mix, Ramp};
use super::oscillator::sine;
use super::song::{Cell, Command, Note, Part, Pattern, Song};
use super::voice::{Tails, Voice, fraction};
use super::{BLOCK, BLOCK_SECONDS, Block, SAMPLE_RATE, Sounds, starters};
use crate::limits::VOICES;

/// The tempo is scaled in thousandths.
const TEMPO_STEPS: u64 = 1000;
/// The length of a row on the clock, which gains rows a minute for every sample.
const ROW: u64 = 60 * SAMPLE_RATE as u64 * TEMPO_STEPS;
const ARPEGGIO_NOTES_PER_SECOND: f32 = 40.0;

/// What to play, and from where.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cue {
    pub song: usize,
    /// A place in the song's order.
    pub part: usize,
    pub row: usize,
    /// Goes round this pattern alone, at the song's tempo.
    pub pattern: Option<usize>,
    /// Overrules the song on whether it goes round again.
    pub looping: Option<bool>,
    pub mix: Mix,
    /// In seconds.
    pub fade_in: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub song: usize,
    pub part: usize,
    pub pattern: usize,
    pub row: usize,
    /// How many rows were played before this one.
    pub rows_played: u64,
    /// How many beats have begun.
    pub beats: u64,
}

#[derive(Clone, Debug)]
pub struct Sequencer {
    cue: Cue,
    pub fader: Fader,
    pub position: Position,
    /// The last row is over, though its notes may still be dying away.
    pub has_ended: bool,
    /// A bit for each track that the song has notes on.
    pub used_tracks: u8,
    song: Arc<Song>,
    /// Set by a command, in place of the song's.
    tempo: Option<i32>,
    /// Time into the row. `None` before the first.
    clock: Option<u64>,
    tracks: [Track; VOICES],
}

impl Sequencer {
    pub fn new(cue: Cue, sounds: &Sounds) -> Sequencer {
        let mut sequencer = Sequencer {
            cue,
            fader: Fader::new(cue.mix, cue.fade_in),
            position: Position { song: cue.song, part: cue.part, row: cue.row, ..Position::default() },
            has_ended: false,
            used_tracks: 0,
            song: Arc::default(),
            tempo: None,
            clock: None,
            tracks: Default::default(),
        };
        sequencer.read_song(sounds);
        sequencer.catch_up(sounds);
        sequencer.settle(sounds);
        sequencer
    }

    pub fn read_song(&mut self, sounds: &Sounds) {
        self.song = sounds.songs.get(&self.cue.song).cloned().unwrap_or_default();
        let is_played = |number: usize| self.song.order.iter().any(|part| part.pattern == number);
        let patterns = sounds.patterns.iter().filter(|(number, _)| is_played(**number));
        let cells = patterns.flat_map(|(_, pattern)| &pattern.rows).flat_map(|row| row.iter().enumerate());
        self.used_tracks = cells.fold(0, |used, (track, cell)| used | u8::from(cell.note.is_some()) << track);
    }

    /// Starting in the middle, the tracks have the instruments, places and tempo that they would have had by then.
    fn catch_up(&mut self, sounds: &Sounds) {
        let (song, Cue { part, row, .. }) = (self.song.clone(), self.cue);
        let rows = |pattern: usize| sounds.patterns.get(&pattern).into_iter().flat_map(|pattern| &pattern.rows);
        let earlier = song.order.iter().take(part).flat_map(|part| rows(part.pattern));
        for cells in earlier.chain(self.part().into_iter().flat_map(|part| rows(part.pattern).take(row))) {
            self.remember(cells);
        }
    }

    fn remember(&mut self, cells: &[Cell]) {
        for (track, cell) in self.tracks.iter_mut().zip(cells) {
            track.instrument = cell.instrument.or(track.instrument);
            match cell.command {
                Some((Command::Pan, place)) => track.pan = (f32::from(place) - 128.0) / 127.0,
                Some((Command::Tempo, tempo)) => self.tempo = Some(i32::from(tempo).max(*Song::TEMPO.start())),
                _ => {}
            }
        }
    }

    fn part(&self) -> Option<Part> {
        let listed = self.song.order.get(self.position.part).copied();
        let Some(pattern) = self.cue.pattern else { return listed };
        Some(listed.filter(|part| part.pattern == pattern).unwrap_or(Part { pattern, transpose: 0 }))
    }

    /// Moves a position that is past the end of its pattern or song to what follows.
    fn settle(&mut self, sounds: &Sounds) {
        let rows =
            |part: Part| sounds.patterns.get(&part.pattern).map_or(Pattern::USUAL_ROWS, |found| found.rows.len());
        if self.part().is_some_and(|part| self.position.row >= rows(part)) {
            self.position.row = 0;
            self.position.part += usize::from(self.cue.pattern.is_none());
        }
        if self.part().is_none() {
            let back = self.song.loop_to.filter(|part| *part < self.song.order.len());
            let loops = self.cue.looping.unwrap_or(back.is_some());
            self.position.part = if loops { back.unwrap_or(0) } else { self.position.part };
            self.position.row = 0;
            self.tempo = self.tempo.filter(|_| self.position.part > 0);
        }
        match self.part() {
            Some(part) => self.position.pattern = part.pattern,
            None => {
                self.has_ended = true;
                self.voices().for_each(Voice::release);
            }
        }
    }

    fn row_length(&self) -> u64 {
        let swing = if self.position.rows_played.wrapping_add(self.cue.row as u64).is_multiple_of(2) { 1 } else { -1 };
        ROW / 100 * (100 + swing * self.song.swing).max(1) as u64
    }

    /// How far the clock goes in a block.
    fn pace(&self) -> u64 {
        let rows_per_minute = self.tempo.unwrap_or(self.song.tempo) * self.song.rows_per_beat;
        rows_per_minute.max(1) as u64 * (self.fader.mix().tempo * TEMPO_STEPS as f32 + 0.5) as u64 * BLOCK as u64
    }

    fn begin_row(&mut self, sounds: &Sounds) {
        let Position { pattern, row, .. } = self.position;
        let cells =
            sounds.patterns.get(&pattern).and_then(|pattern| pattern.rows.get(row)).copied().unwrap_or_default();
        self.remember(&cells);
        self.position.beats += u64::from(row.is_multiple_of(self.song.rows_per_beat.max(1) as usize));
        for (track, cell) in self.tracks.iter_mut().zip(cells) {
            (track.cell, track.strikes) = (cell, 0);
        }
    }

    /// Adds a block to `output`. The tracks with a bit in `silenced` keep their place without being heard.
    pub fn render(&mut self, sounds: &Sounds, silenced: u8, tails: &mut Tails, output: &mut Block) {
        match self.clock {
            _ if self.has_ended => {}
            None => self.begin_row(sounds),
            Some(clock) if clock >= self.row_length() => {
                self.clock = Some(clock - self.row_length());
                self.position.row += 1;
                self.position.rows_played += 1;
                self.settle(sounds);
                if !self.has_ended {
                    self.begin_row(sounds);
                }
            }
            Some(_) => {}
        }
        let (clock, pace) = (self.clock.unwrap_or(0), self.pace());
        self.clock = Some(clock.saturating_add(pace));
        let moment = Moment {
            through_row: clock as f32 / self.row_length() as f32,
            rows_per_block: pace as f32 / ROW as f32,
            transpose: (self.song.transpose + self.part().map_or(0, |part| part.transpose)) as f32,
            seed: self.position.rows_played as u32,
        };
        let mix = self.fader.advance();
        let volume = mix.volume * self.song.volume as f32 * 0.01;
        let mut cut = Tails::default();
        for (index, track) in self.tracks.iter_mut().enumerate() {
            if !self.has_ended {
                track.follow_cell(sounds, &moment, &mut cut);
            }
            let volume = if silenced >> index & 1 == 1 { 0.0 } else { volume };
            track.render(Mix { volume, ..mix }, moment.rows_per_block, output);
        }
        // The other tails have already been added to this block.
        cut.render(output);
        tails.append(cut);
    }

    pub fn voice(&self, track: usize) -> Option<&Voice> {
        self.tracks[track].voice.as_ref()
    }

    pub fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        self.tracks.iter_mut().filter_map(|track| track.voice.as_mut())
    }

    pub fn is_over(&self) -> bool {
        self.fader.is_spent() || (self.has_ended && self.tracks.iter().all(|track| track.voice.is_none()))
    }

    pub fn cut(self, tails: &mut Tails) {
        self.tracks.into_iter().for_each(|track| tails.add(track.voice));
    }
}

struct Moment {
    /// From 0 to 1.
    through_row: f32,
    rows_per_block: f32,
    transpose: f32,
    seed: u32,
}

#[derive(Clone, Debug, Default)]
struct Track {
    voice: Option<Voice>,
    instrument: Option<u8>,
    pan: f32,
    cell: Cell,
    /// How many times the cell has been played in this row.
    strikes: u32,
    shaping: Shaping,
}

/// What commands do to a note. The next note starts afresh.
#[derive(Clone, Debug)]
struct Shaping {
    volume: f32,
    fade: Ramp,
    /// Semitones from the note, on the way to 0.
    glide: Ramp,
    slid: f32,
    /// Semitones a row.
    slide: f32,
    arpeggio: u8,
    vibrato: u8,
}

impl Default for Shaping {
    fn default() -> Shaping {
        Shaping {
            volume: 1.0,
            fade: Ramp::at(1.0),
            glide: Ramp::at(0.0),
            slid: 0.0,
            slide: 0.0,
            arpeggio: 0,
            vibrato: 0,
        }
    }
}

impl Track {
    fn follow_cell(&mut self, sounds: &Sounds, moment: &Moment, tails: &mut Tails) {
        let due = match self.cell.command {
            Some((Command::Late, sixteenths)) => u32::from(moment.through_row * 16.0 >= sixteenths.min(15).into()),
            Some((Command::Roll, times)) => (moment.through_row * f32::from(times.clamp(1, 16))) as u32 + 1,
            _ => 1,
        };
        if self.strikes < due {
            self.strikes = due;
            let row_seconds = BLOCK_SECONDS / moment.rows_per_block.max(1e-9);
            match self.cell.note {
                Some(Note::On(note)) => self.strike(note, sounds, moment, row_seconds, tails),
                Some(Note::Off) => self.voice.iter_mut().for_each(Voice::release),
                None => {}
            }
            self.shape(row_seconds);
        }
    }

    fn strike(&mut self, note: u8, sounds: &Sounds, moment: &Moment, row_seconds: f32, tails: &mut Tails) {
        let Some(effect) = sounds.effect(self.instrument.map_or(starters::FIRST, usize::from)) else {
            return tails.add(self.voice.take());
        };
        let (note, held_for) = if effect.is_on(Knob::Drum) {
            (effect.pitch_for(note.into()), effect.held_seconds())
        } else {
            (f32::from(note) + moment.transpose, f32::INFINITY)
        };
        let before = std::mem::take(&mut self.shaping);
        match (&mut self.voice, self.cell.command) {
            (Some(voice), Some((Command::Glide, sixteenths))) if voice.age() < voice.held_for && !voice.has_ended() => {
                let from = voice.note + before.slid + before.glide.level - note;
                self.shaping.glide = Ramp::between(from, 0.0, f32::from(sixteenths) / 16.0 * row_seconds);
                voice.note = note;
            }
            _ => tails.add(self.voice.replace(Voice::new(effect.clone(), note, held_for, moment.seed))),
        }
    }

    fn shape(&mut self, row_seconds: f32) {
        let shaping = &mut self.shaping;
        if let Some(volume) = self.cell.volume {
            shaping.volume = f32::from(volume) / f32::from(Cell::LOUDEST);
        }
        let (Some(voice), Some((command, byte))) = (&mut self.voice, self.cell.command) else { return };
        let amount = f32::from(byte);
        match command {
            Command::Arpeggio => shaping.arpeggio = byte,
            Command::Vibrato => shaping.vibrato = byte,
            Command::Up => shaping.slide = amount / 16.0,
            Command::Down => shaping.slide = -amount / 16.0,
            Command::FadeIn => shaping.fade = Ramp::between(0.0, 1.0, amount * row_seconds),
            Command::FadeOut => shaping.fade.send(0.0, amount * row_seconds),
            Command::Width => voice.width = Some(amount / 256.0),
            Command::Cutoff => voice.cutoff = Some(amount / 255.0),
            Command::Short => voice.held_for = voice.held_for.min(voice.age() + amount / 16.0 * row_seconds),
            Command::Glide | Command::Roll | Command::Late | Command::Pan | Command::Tempo => {}
        }
    }

    fn render(&mut self, song: Mix, rows_per_block: f32, output: &mut Block) {
        let (Some(voice), shaping) = (&mut self.voice, &mut self.shaping) else { return };
        shaping.slid += shaping.slide * rows_per_block;
        let chord = [0, shaping.arpeggio >> 4, shaping.arpeggio & 15];
        let arpeggio = f32::from(chord[((voice.age() * ARPEGGIO_NOTES_PER_SECOND) as u32 % 3) as usize]);
        let wobble = sine(fraction(f64::from(voice.age()) * f64::from(shaping.vibrato >> 4)));
        let vibrato = wobble * f32::from(shaping.vibrato & 15) / 8.0;
        let transpose = if voice.effect.is_on(Knob::Drum) { 0.0 } else { song.transpose };
        let mix = Mix {
            transpose: transpose + shaping.slid + shaping.glide.advance() + arpeggio + vibrato,
            volume: song.volume * shaping.volume * shaping.fade.advance(),
            pan: song.pan + self.pan,
            tempo: 1.0,
        };
        voice.render(mix, output);
        self.voice.take_if(|voice| voice.has_ended() && voice.is_silent());
    }
}
