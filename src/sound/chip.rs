//! The chip: six voices, shared between a song and the effects that borrow them.

use std::sync::Arc;

use super::effect::{Effect, Knob};
use super::mix::{Mix, Output, Ramp};
use super::sequencer::{Cue, Position, Sequencer};
use super::voice::{Tails, Voice};
use super::{BLOCK, Block, SILENCE, Samples, Sounds};
use crate::limits::VOICES;

/// How to play an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play {
    /// Plays it as an instrument, as a song would this note.
    pub note: Option<f32>,
    /// Seconds until it is let go, in place of its own length. Infinity waits for [`Chip::release`].
    pub length: Option<f32>,
    /// Starts it again whenever it ends.
    pub looping: bool,
    /// In place of the one that would be missed least.
    pub voice: Option<usize>,
    pub mix: Mix,
    /// In seconds.
    pub fade_in: f32,
}

/// An effect on a borrowed voice.
#[derive(Clone, Debug)]
struct Borrower {
    voice: Voice,
    play: Play,
    fade: Ramp,
    /// Counts the effects started before it.
    serial: u32,
}

/// A clone is a complete snapshot.
#[derive(Clone, Debug)]
pub struct Chip {
    sounds: Arc<Sounds>,
    song: Option<Sequencer>,
    /// A bit for each of the song's tracks that is not to be heard.
    pub muted_tracks: u8,
    borrowers: [Option<Borrower>; VOICES],
    started: u32,
    tails: Tails,
    output: Output,
    samples: Samples,
}

impl Default for Chip {
    fn default() -> Chip {
        Chip::new(Arc::default())
    }
}

impl Chip {
    pub fn new(sounds: Arc<Sounds>) -> Chip {
        let (borrowers, tails, output) = Default::default();
        Chip { sounds, song: None, muted_tracks: 0, borrowers, started: 0, tails, output, samples: SILENCE }
    }

    pub fn sounds(&self) -> &Arc<Sounds> {
        &self.sounds
    }

    /// Takes up an edit without stopping. It costs nothing if the sounds are the same ones.
    pub fn set_sounds(&mut self, sounds: &Arc<Sounds>) {
        if Arc::ptr_eq(&self.sounds, sounds) {
            return;
        }
        for Borrower { voice, .. } in self.borrowers.iter_mut().flatten() {
            let slot = self.sounds.effects.iter().find(|(_, effect)| Arc::ptr_eq(effect, &voice.effect));
            if let Some(edited) = slot.and_then(|(number, _)| sounds.effects.get(number)) {
                voice.effect = edited.clone();
            }
        }
        self.sounds = sounds.clone();
        self.song.iter_mut().for_each(|song| song.read_song(sounds));
    }

    /// Starts an effect, and gives the voice that it took.
    pub fn play(&mut self, effect: &Arc<Effect>, play: Play) -> usize {
        let index = play.voice.filter(|index| *index < VOICES).unwrap_or_else(|| self.choose_voice(effect, &play));
        self.cut(index);
        self.started = self.started.wrapping_add(1);
        let (voice, fade) = (start(effect, &play, self.started), Ramp::between(0.0, 1.0, play.fade_in));
        self.borrowers[index] = Some(Borrower { voice, play, fade, serial: self.started });
        index
    }

    /// A voice that the song does without, if there is one. Failing that an effect cuts itself short rather than
    /// take more from the song, and the song gives up its last tracks first.
    fn choose_voice(&self, effect: &Arc<Effect>, play: &Play) -> usize {
        let song = self.song.as_ref();
        let loss = |index: &usize| match &self.borrowers[*index] {
            Some(other) => {
                let is_same = Arc::ptr_eq(&other.voice.effect, effect) && other.play.note == play.note;
                let goes_on = other.play.looping || other.voice.held_for.is_infinite();
                let is_double = other.voice.age() == 0.0 && other.play.mix.transpose == play.mix.transpose;
                let rank = match (is_same, goes_on) {
                    (true, _) if goes_on || is_double => 0,
                    (true, _) => 2,
                    (false, false) => 5,
                    (false, true) => 6,
                };
                (rank, other.serial)
            }
            None if song.is_some_and(|song| song.voice(*index).is_some()) => (4, 0),
            None if song.is_some_and(|song| song.used_tracks >> index & 1 == 1) => (3, 0),
            None => (1, 0),
        };
        (0..VOICES).rev().min_by_key(loss).unwrap_or(0)
    }

    fn cut(&mut self, voice: usize) {
        if let Some(old) = self.borrowers[voice].take() {
            self.tails.add(Some(old.voice), old.play.mix);
        }
    }

    /// The effect on a voice, and how many seconds into it the chip is.
    pub fn effect_on(&self, voice: usize) -> Option<(&Arc<Effect>, f32)> {
        let borrower = self.borrowers.get(voice)?.as_ref().filter(|borrower| !borrower.fade.is_spent())?;
        Some((&borrower.voice.effect, borrower.voice.age()))
    }

    /// Lets the effect on a voice go, to die away as its envelope says.
    pub fn release(&mut self, voice: usize) {
        if let Some(Some(borrower)) = self.borrowers.get_mut(voice) {
            borrower.play.looping = false;
            borrower.voice.release();
        }
    }

    /// Fades out the effect on a voice.
    pub fn stop(&mut self, voice: usize, seconds: f32) {
        if let Some(Some(borrower)) = self.borrowers.get_mut(voice) {
            borrower.fade.send(0.0, seconds);
        }
    }

    /// For changing how the effect on a voice is played.
    pub fn mix_of(&mut self, voice: usize) -> Option<&mut Mix> {
        Some(&mut self.borrowers.get_mut(voice)?.as_mut()?.play.mix)
    }

    pub fn play_song(&mut self, cue: Cue) {
        self.stop_song(0.0);
        self.song = Some(Sequencer::new(cue, &self.sounds));
    }

    pub fn stop_song(&mut self, seconds: f32) {
        self.song.iter_mut().for_each(|song| song.fade.send(0.0, seconds));
        self.drop_finished_song();
    }

    fn drop_finished_song(&mut self) {
        if let Some(song) = self.song.take_if(|song| song.is_over()) {
            song.cut(&mut self.tails);
        }
    }

    /// Where the song is, if one is playing.
    pub fn position(&self) -> Option<Position> {
        self.song.as_ref().filter(|song| !song.has_ended).map(|song| song.position)
    }

    pub fn stop_all(&mut self) {
        self.stop_song(0.0);
        (0..VOICES).for_each(|voice| self.cut(voice));
    }

    /// How loud each voice is, from 0 to about 1.
    pub fn levels(&self) -> [f32; VOICES] {
        std::array::from_fn(|index| {
            let borrower = self.borrowers[index].as_ref().map(|borrower| &borrower.voice);
            borrower.or_else(|| self.song.as_ref()?.voice(index)).map_or(0.0, Voice::loudness)
        })
    }

    /// Whether it will give only silence until it is told to play something.
    pub fn is_idle(&self) -> bool {
        let has_effects = self.borrowers.iter().any(Option::is_some);
        self.song.is_none() && !has_effects && self.tails.is_empty() && self.output.is_silent()
    }

    /// The frame that was rendered last.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// Moves on by a frame.
    pub fn render(&mut self) -> &Samples {
        if self.is_idle() {
            self.samples = SILENCE;
            return &self.samples;
        }
        for start in (0..self.samples.len()).step_by(BLOCK) {
            let block = self.render_block();
            self.output.finish(block, &mut self.samples[start..start + BLOCK]);
        }
        &self.samples
    }

    fn render_block(&mut self) -> Block {
        let (mut block, mut silenced) = (Block::default(), self.muted_tracks);
        for index in 0..VOICES {
            let Some(Borrower { voice, play, fade, serial }) = &mut self.borrowers[index] else { continue };
            silenced |= 1 << index;
            voice.render(Mix { volume: play.mix.volume * fade.advance(), ..play.mix }, &mut block);
            if fade.is_spent() || (voice.has_ended() && !play.looping) {
                self.cut(index);
            } else if voice.has_ended() && voice.age() >= Chip::SHORTEST_LOOP {
                let again = start(&voice.effect, play, *serial);
                self.tails.add(Some(std::mem::replace(voice, again)), play.mix);
            }
        }
        self.tails.render(&mut block);
        if let Some(song) = &mut self.song {
            song.render(&self.sounds, silenced, &mut self.tails, &mut block);
        }
        self.drop_finished_song();
        block
    }

    /// In seconds. It keeps down the number of tails.
    const SHORTEST_LOOP: f32 = 0.01;
}

fn start(effect: &Arc<Effect>, play: &Play, noise_seed: u32) -> Voice {
    let note = play.note.map_or(effect.amount(Knob::Pitch), |note| effect.pitch_for(note));
    Voice::new(effect.clone(), note, play.length.unwrap_or(effect.held_seconds()), noise_seed)
}
