//! A MIDI file as a list of notes, timed in beats.

use std::collections::HashMap;

use midly::{MetaMessage, MidiMessage, Timing, TrackEventKind};

use crate::cart::{CartError, Result, refuse};
use crate::import::Report;
use crate::limits::{PATTERN_ROWS, SONG_PARTS, VOICES, described};

pub const DRUM_CHANNEL: u8 = 9;
const USUAL_TEMPO: f64 = 120.0;
/// Four times what the longest song can play, so that a dense file can be thinned but a vast one is not read.
const MOST_NOTES: usize = 4 * SONG_PARTS * PATTERN_ROWS * VOICES;

#[derive(Clone, Copy)]
pub struct Played {
    pub start: f64,
    pub end: f64,
    pub channel: u8,
    pub program: u8,
    pub key: u8,
    /// From 0 to 1.
    pub loudness: f64,
    /// From 0 for left to 127 for right.
    pub pan: u8,
}

pub struct Score {
    /// In the order that they start.
    pub notes: Vec<Played>,
    /// Each from a time, in beats a minute. The first is from the start.
    pub tempos: Vec<(f64, f64)>,
    pub beats_per_bar: f64,
}

#[derive(Clone)]
struct Channel {
    program: u8,
    volume: f64,
    expression: f64,
    pan: u8,
    is_pedal_down: bool,
    /// The note of each key that is down.
    sounding: HashMap<u8, usize>,
    /// Notes that have been let go, and that the pedal holds.
    held: Vec<usize>,
}

impl Score {
    pub fn read(bytes: &[u8], report: &mut Report) -> Result<Score> {
        let damaged =
            |error: midly::Error| CartError::new(format!("this MIDI file is damaged ({})", error.kind().message()));
        let (header, tracks) = crate::cart::guarded("this MIDI file", || midly::parse(bytes).map_err(damaged))?;
        let ticks_per_beat = match header.timing {
            Timing::Metrical(ticks) => f64::from(ticks.as_int()),
            Timing::Timecode(rate, ticks) => f64::from(rate.as_f32()) * f64::from(ticks) * 60.0 / USUAL_TEMPO,
        };
        let (mut events, mut tick) = (Vec::new(), 0);
        for track in tracks {
            tick = if header.format == midly::Format::Sequential { tick } else { 0 };
            for event in track.map_err(damaged)? {
                let event = event.map_err(damaged)?;
                tick += u64::from(event.delta.as_int());
                events.push((tick, event.kind));
                if events.len() > 4 * MOST_NOTES {
                    refuse!("it is far too long: {}", described::SONG_PARTS);
                }
            }
        }
        events.sort_by_key(|(tick, _)| *tick);

        let mut score = Score { notes: Vec::new(), tempos: vec![(0.0, USUAL_TEMPO)], beats_per_bar: 4.0 };
        let channel = Channel {
            program: 0,
            volume: 100.0 / 127.0,
            expression: 1.0,
            pan: 64,
            is_pedal_down: false,
            sounding: HashMap::new(),
            held: Vec::new(),
        };
        let mut channels = vec![channel; 16];
        let last = events.last().map_or(0.0, |(tick, _)| *tick as f64 / ticks_per_beat.max(1.0));
        for (tick, kind) in events {
            let time = tick as f64 / ticks_per_beat.max(1.0);
            match kind {
                TrackEventKind::Meta(MetaMessage::Tempo(micros)) if matches!(header.timing, Timing::Metrical(_)) => {
                    score.tempos.pop_if(|(at, _)| *at == time);
                    score.tempos.push((time, 60e6 / f64::from(micros.as_int().max(1))));
                }
                TrackEventKind::Meta(MetaMessage::TimeSignature(count, unit, ..)) if tick == 0 => {
                    score.beats_per_bar = 4.0 * f64::from(count.max(1)) / f64::from(1 << unit.min(6));
                }
                TrackEventKind::Midi { channel: number, message } => {
                    let (number, notes) = (number.as_int(), &mut score.notes);
                    let channel = &mut channels[usize::from(number)];
                    match message {
                        MidiMessage::NoteOn { key, vel } | MidiMessage::NoteOff { key, vel } => {
                            let (key, is_on) = (key.as_int(), matches!(message, MidiMessage::NoteOn { .. }) && vel > 0);
                            match channel.sounding.remove(&key) {
                                Some(note) if channel.is_pedal_down && !is_on => channel.held.push(note),
                                Some(note) => notes[note].end = time,
                                None => {}
                            }
                            if is_on {
                                channel.sounding.insert(key, notes.len());
                                let loudness = f64::from(vel.as_int()) / 127.0 * channel.volume * channel.expression;
                                let (program, pan) = (channel.program, channel.pan);
                                notes.push(Played {
                                    start: time,
                                    end: last,
                                    channel: number,
                                    program,
                                    key,
                                    loudness,
                                    pan,
                                });
                            }
                        }
                        MidiMessage::ProgramChange { program } => channel.program = program.as_int(),
                        MidiMessage::Controller { controller, value } => {
                            let share = f64::from(value.as_int()) / 127.0;
                            match controller.as_int() {
                                7 => channel.volume = share,
                                10 => channel.pan = value.as_int(),
                                11 => channel.expression = share,
                                64 => channel.is_pedal_down = share >= 0.5,
                                _ if value > 0 => report
                                    .note("controllers other than volume, pan and the sustain pedal were left out"),
                                _ => {}
                            }
                            if matches!(controller.as_int(), 7 | 11) && !channel.sounding.is_empty() {
                                report.note("a change of volume is heard from the next note on");
                            }
                            if !channel.is_pedal_down {
                                channel.held.drain(..).for_each(|note| notes[note].end = time);
                            }
                        }
                        MidiMessage::PitchBend { bend } if bend.as_int() == 0 => {}
                        _ => report.note("pitch bends and aftertouch were left out"),
                    }
                }
                _ => {}
            }
        }
        score.tempos.dedup_by(|later, earlier| later.1 == earlier.1);
        if score.notes.is_empty() {
            refuse!("there are no notes in it");
        }
        Ok(score)
    }
}
