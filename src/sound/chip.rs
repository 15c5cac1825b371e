//! The chip: six voices, shared between a song and the effects that borrow them, and two channels for recordings.
//!
//! The channels are numbered on from the voices, and whatever takes a voice's number takes theirs too.

use std::sync::Arc;

use super::deck::Deck;
use super::effect::{Effect, Knob};
use super::mix::{Fader, Mix, Output};
use super::recording::Recording;
use super::sequencer::{Cue, Position, Sequencer};
use super::voice::{Tails, Voice};
use super::{BLOCK, Block, SILENCE, Samples, Sounds};
use crate::limits::{RECORDED_CHANNELS, VOICES};

/// In seconds. It keeps down the number of tails.
const SHORTEST_LOOP: f32 = 0.01;
/// How many seconds a soundtrack may be from its picture: as a rule, and while the cart is slow.
const IN_STEP: f64 = 0.008;
const IN_SLOW_STEP: f64 = 0.25;

/// How to play an effect or a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play {
    /// Plays an effect as an instrument, as a song would this note.
    pub note: Option<f32>,
    /// Seconds until an effect is let go, in place of its own length. Infinity waits for [`Chip::release`].
    pub length: Option<f32>,
    /// How many seconds in to start.
    pub from: f32,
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
    fader: Fader,
    /// Counts the sounds started before it.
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
    decks: [Option<Deck>; RECORDED_CHANNELS],
    /// A film's, which has a channel to itself.
    soundtrack: Option<Deck>,
    started: u32,
    tails: Tails,
    deck_tails: Vec<Deck>,
    output: Output,
    samples: Samples,
    began_beat: bool,
}

impl Default for Chip {
    fn default() -> Chip {
        Chip::new(Arc::default())
    }
}

impl Chip {
    /// How many voices and channels there are together.
    pub const SLOTS: usize = VOICES + RECORDED_CHANNELS;

    pub fn new(sounds: Arc<Sounds>) -> Chip {
        let (song, muted_tracks, borrowers, decks, started, tails, deck_tails, output, began_beat) = Default::default();
        let (samples, soundtrack) = (SILENCE, None);
        Chip {
            sounds,
            soundtrack,
            song,
            muted_tracks,
            borrowers,
            decks,
            started,
            tails,
            deck_tails,
            output,
            samples,
            began_beat,
        }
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
        self.started = self.started.wrapping_add(1);
        let (voice, fader) = (start(effect, &play, self.started), Fader::new(play.mix, play.fade_in));
        let old = self.borrowers[index].replace(Borrower { voice, play, fader, serial: self.started });
        self.tails.add(old.map(|old| old.voice));
        index
    }

    /// A voice that the song does without, if there is one. Failing that an effect cuts itself short rather than
    /// take more from the song, and the song gives up its last tracks first.
    fn choose_voice(&self, effect: &Arc<Effect>, play: &Play) -> usize {
        let song = self.song.as_ref();
        let loss = |index: &usize| match &self.borrowers[*index] {
            Some(other) if !other.fader.is_spent() => {
                let is_same = Arc::ptr_eq(&other.voice.effect, effect) && other.play.note == play.note;
                let goes_on = other.play.looping || other.voice.held_for.is_infinite();
                let is_double = other.voice.age() == play.from && other.play.mix.transpose == play.mix.transpose;
                let rank = match (is_same, goes_on) {
                    (true, _) if goes_on || is_double => 0,
                    (true, _) => 2,
                    (false, false) => 5,
                    (false, true) => 6,
                };
                (rank, other.serial)
            }
            _ if song.is_some_and(|song| song.voice(*index).is_some()) => (4, 0),
            _ if song.is_some_and(|song| song.used_tracks >> index & 1 == 1) => (3, 0),
            _ => (1, 0),
        };
        (0..VOICES).rev().min_by_key(loss).unwrap_or(0)
    }

    /// Starts a recording as an effect, and gives the channel that it took.
    pub fn play_recording(&mut self, recording: &Arc<Recording>, play: Play) -> usize {
        self.start_deck(recording, play, false)
    }

    /// Starts a recording in place of the song.
    pub fn stream(&mut self, recording: &Arc<Recording>, play: Play) {
        self.stop_song(0.0);
        self.start_deck(recording, play, true);
    }

    fn start_deck(&mut self, recording: &Arc<Recording>, play: Play, is_music: bool) -> usize {
        let loss = |index: &usize| {
            let deck = self.decks[*index].as_ref().filter(|deck| !deck.has_ended());
            deck.map(|deck| (deck.is_music, deck.looping, deck.serial))
        };
        let wanted = play.voice.and_then(|slot| slot.checked_sub(VOICES)).filter(|index| *index < RECORDED_CHANNELS);
        let index = wanted.or_else(|| (0..RECORDED_CHANNELS).min_by_key(loss)).unwrap_or(0);
        self.started = self.started.wrapping_add(1);
        let old = self.decks[index].replace(Deck::new(recording.clone(), play, is_music, self.started));
        self.let_die(old);
        VOICES + index
    }

    fn let_die(&mut self, deck: Option<Deck>) {
        if let Some(mut deck) = deck.filter(|deck| !deck.is_silent()) {
            deck.fader.stop(0.0);
            self.deck_tails.push(deck);
        }
    }

    /// Says before each frame what a film should sound like: a recording, how many seconds into it, and a volume.
    /// The sound is wound to there whenever it is elsewhere, so it cannot drift.
    pub fn follow_film(&mut self, wanted: Option<(&Arc<Recording>, f64, f32)>) {
        let wanted = wanted.filter(|(recording, seconds, _)| *seconds < recording.seconds());
        let is_in_step = |deck: &Deck| {
            wanted.is_some_and(|(recording, seconds, _)| {
                Arc::ptr_eq(recording, &deck.recording) && (deck.seconds() - seconds).abs() < IN_STEP
            })
        };
        let astray = self.soundtrack.take_if(|deck| !is_in_step(deck));
        self.let_die(astray);
        if let Some((recording, seconds, volume)) = wanted {
            let play = Play { from: seconds as f32, mix: Mix { volume, ..Mix::default() }, ..Play::default() };
            let deck = self.soundtrack.get_or_insert_with(|| Deck::new(recording.clone(), play, false, 0));
            deck.fader.set(play.mix, 0.0);
        }
    }

    /// The effect on a voice, and how many seconds into it the chip is.
    pub fn effect_on(&self, voice: usize) -> Option<(&Arc<Effect>, f32)> {
        let borrower = self.borrowers.get(voice)?.as_ref().filter(|borrower| !borrower.fader.is_spent())?;
        Some((&borrower.voice.effect, borrower.voice.age()))
    }

    /// The same for a recording that plays as an effect.
    pub fn recording_on(&self, channel: usize) -> Option<(&Arc<Recording>, f64)> {
        let deck = self.decks.get(channel.checked_sub(VOICES)?)?.as_ref();
        deck.filter(|deck| !deck.is_music && !deck.has_ended()).map(|deck| (&deck.recording, deck.seconds()))
    }

    fn effect_deck(&mut self, channel: usize) -> Option<&mut Deck> {
        self.decks.get_mut(channel.checked_sub(VOICES)?)?.as_mut().filter(|deck| !deck.is_music)
    }

    /// Lets the effect on a voice go, to die away as its envelope says. A loop plays to its end.
    pub fn release(&mut self, voice: usize) {
        if let Some(Some(borrower)) = self.borrowers.get_mut(voice) {
            if !std::mem::take(&mut borrower.play.looping) || borrower.voice.held_for.is_infinite() {
                borrower.voice.release();
            }
        } else if let Some(deck) = self.effect_deck(voice) {
            deck.looping = false;
        }
    }

    /// Fades out the effect on a voice.
    pub fn stop(&mut self, voice: usize, seconds: f32) {
        self.fader(voice).into_iter().for_each(|fader| fader.stop(seconds));
    }

    /// For changing how the effect on a voice is played.
    pub fn fader(&mut self, voice: usize) -> Option<&mut Fader> {
        if voice < VOICES {
            Some(&mut self.borrowers[voice].as_mut()?.fader)
        } else {
            Some(&mut self.effect_deck(voice)?.fader)
        }
    }

    pub fn play_song(&mut self, cue: Cue) {
        self.stop_song(0.0);
        self.song = Some(Sequencer::new(cue, &self.sounds));
    }

    /// Stops a streamed recording too.
    pub fn stop_song(&mut self, seconds: f32) {
        self.song_fader().into_iter().for_each(|fader| fader.stop(seconds));
        self.drop_finished_song();
    }

    /// For changing how the song or the streamed recording is played.
    pub fn song_fader(&mut self) -> Option<&mut Fader> {
        let streamed = self.decks.iter_mut().flatten().find(|deck| deck.is_music && !deck.has_ended());
        streamed.map(|deck| &mut deck.fader).or(self.song.as_mut().map(|song| &mut song.fader))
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

    /// The recording that plays as music, and how many seconds into it the chip is.
    pub fn streamed(&self) -> Option<(&Arc<Recording>, f64)> {
        let deck = self.decks.iter().flatten().find(|deck| deck.is_music && !deck.has_ended())?;
        Some((&deck.recording, deck.seconds()))
    }

    /// Whether one of the song's beats began in the frame that was rendered last.
    pub fn began_beat(&self) -> bool {
        self.began_beat
    }

    pub fn stop_all(&mut self) {
        self.follow_film(None);
        self.stop_song(0.0);
        (0..Chip::SLOTS).for_each(|voice| self.stop(voice, 0.0));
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
        let has_effects = self.borrowers.iter().any(Option::is_some) || !self.tails.is_empty();
        let has_recordings =
            self.decks.iter().chain([&self.soundtrack]).any(Option::is_some) || !self.deck_tails.is_empty();
        self.song.is_none() && !has_effects && !has_recordings && self.output.is_silent()
    }

    /// The frame that was rendered last.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// Moves on by a frame.
    pub fn render(&mut self) -> &Samples {
        let beats = |chip: &Chip| chip.position().map_or(0, |position| position.beats);
        let before = beats(self);
        self.render_with(Chip::advance_voices);
        self.began_beat = beats(self) > before;
        &self.samples
    }

    /// A frame in which every note is drawn out and the song waits. Recordings, which cannot wait, play on.
    ///
    /// This and [`Chip::catch_up`] are for a host's own copy of the chip, which fills in for a slow frame.
    pub fn linger(&mut self) -> &Samples {
        self.render_with(|chip, block| {
            chip.tails.render(block);
            chip.voices().for_each(|voice| voice.linger(block));
        });
        &self.samples
    }

    /// Becomes `original` as that is about to render a frame, but with each wave going on from where it got to here.
    pub fn catch_up(&mut self, original: &Chip) {
        let mut copy = std::mem::replace(self, original.clone());
        let heard: Vec<&Voice> = copy.voices().map(|voice| &*voice).collect();
        self.voices().for_each(|voice| voice.carry_on_from(&heard));
        self.tails.carry_on_from(&heard);
        for (deck, heard) in self.decks.iter_mut().flatten().flat_map(|deck| {
            let heard = copy.decks.iter().flatten().find(|heard| heard.serial == deck.serial)?;
            Some((deck, heard))
        }) {
            deck.carry_on_from(heard);
        }
        if let Some((deck, heard)) = self.soundtrack.as_mut().zip(copy.soundtrack.as_ref())
            && Arc::ptr_eq(&deck.recording, &heard.recording)
            && (heard.seconds() - deck.seconds()).abs() < IN_SLOW_STEP
        {
            deck.carry_on_from(heard);
        }
        self.output = copy.output;
    }

    fn voices(&mut self) -> impl Iterator<Item = &mut Voice> {
        let borrowed = self.borrowers.iter_mut().flatten().map(|borrower| &mut borrower.voice);
        borrowed.chain(self.song.iter_mut().flat_map(Sequencer::voices))
    }

    fn render_with(&mut self, add_voices: fn(&mut Chip, &mut Block)) {
        if self.is_idle() {
            self.samples = SILENCE;
            return;
        }
        for start in (0..self.samples.len()).step_by(BLOCK) {
            let mut block = Block::default();
            add_voices(self, &mut block);
            let decks = self.decks.iter_mut().chain([&mut self.soundtrack]).flatten();
            decks.chain(&mut self.deck_tails).for_each(|deck| deck.render(&mut block));
            self.deck_tails.retain(|deck| !deck.is_silent());
            self.decks.iter_mut().for_each(|deck| drop(deck.take_if(|deck| deck.has_ended() && deck.is_silent())));
            self.output.finish(block, &mut self.samples[start..start + BLOCK]);
        }
    }

    fn advance_voices(&mut self, block: &mut Block) {
        let mut silenced = self.muted_tracks;
        self.tails.render(block);
        for (index, slot) in self.borrowers.iter_mut().enumerate() {
            let Some(Borrower { voice, play, fader, serial }) = slot else { continue };
            silenced |= 1 << index;
            voice.render(fader.advance(), block);
            if fader.is_spent() || (voice.has_ended() && !play.looping) {
                self.tails.add(slot.take().map(|borrower| borrower.voice));
            } else if voice.has_ended() && voice.age() >= play.from + SHORTEST_LOOP {
                let again = start(&voice.effect, play, *serial);
                self.tails.add(Some(std::mem::replace(voice, again)));
            }
        }
        if let Some(song) = &mut self.song {
            song.render(&self.sounds, silenced, &mut self.tails, block);
        }
        self.drop_finished_song();
    }
}

fn start(effect: &Arc<Effect>, play: &Play, noise_seed: u32) -> Voice {
    let note = play.note.map_or(effect.amount(Knob::Pitch), |note| effect.pitch_for(note));
    let held_for = play.length.map_or(effect.held_seconds(), |length| play.from + length);
    Voice::new(effect.clone(), note, held_for, noise_seed).aged(play.from)
}
