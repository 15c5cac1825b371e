//! Effects, notes, songs and recordings.

use std::sync::Arc;

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::cart::text::quoted;
use crate::console::hardware::Hardware;
use crate::limits::{SONGS, SOUND_EFFECTS, VOICES};
use crate::lua::{NativeResult, Reply, Value};
use crate::sound::{Chip, Cue, Effect, Fader, Knob, Mix, Play, Recording, Sounds, pitch, starters};

pub(super) const GROUP: Group = Group {
    name: "Sound",
    help: "Effects and songs go by name or number, and recordings by name. Every cart has the \
           [starter sounds](sound.md#starter-sounds), such as `\"jump\"` and `\"piano\"`. `options` is a table with any \
           of `volume` (1 is as written, up to 4), `pan` (-1 to 1), `transpose` (semitones), `tempo` (2 is twice as \
           fast), `fade` (seconds), `loop`, `from` and `voice`. [Sound](sound.md) says more.",
    functions: &[
        Function {
            signature: "sfx(sound, [options], [offset], [length])",
            help: "Plays an effect or a recording, and gives the voice that it took. `from` is in seconds. As in \
                   PICO-8, `options` may be just a voice, `offset` and `length` count an effect's steps, \
                   `sfx(-1, voice)` stops a voice and `sfx(-2, voice)` lets it go.",
            example: "if btnp(4) then sfx(\"jump\") end\nsfx(\"hit\", { transpose = rnd(4) - 2, pan = -0.5 })",
            code: native!(sfx, 300),
        },
        Function {
            signature: "note(pitch, [seconds], [instrument], [options])",
            help: "Plays one note, and gives the voice that it took. The pitch is a name such as `\"F#4\"`, or a number \
                   of semitones where 60 is middle C. Any effect can be the instrument, which is `\"lead\"` unless given.",
            example: "note(\"C4\", 0.5, \"piano\")\nnote(64.5)",
            code: native!(note, 300),
        },
        Function {
            signature: "sfx_set(sound, options)",
            help: "Changes the `volume`, `pan`, `transpose` or `tempo` of a sound wherever it is playing, or only on \
                   `voice`. With `fade` the volume takes that long to get there. A `sound` of nil means any.",
            example: "sfx(\"engine\")\nsfx_set(\"engine\", { transpose = 7, volume = 0.5, fade = 1 })",
            code: native!(sfx_set, 300),
        },
        Function {
            signature: "sfx_stop([sound], [seconds])",
            help: "Stops a sound, or all of them but the music, fading over `seconds`.",
            example: "sfx_stop(\"engine\", 0.5)",
            code: native!(sfx_stop, 300),
        },
        Function {
            signature: "sfx_playing([sound])",
            help: "Says whether a sound is playing, or any but the music.",
            example: "if not sfx_playing(\"step\") then sfx(\"step\") end",
            code: native!(sfx_playing, 300),
        },
        Function {
            signature: "music(song, [options])",
            help: "Starts a song or a recording in place of the last. With -1 or nil it stops, over `fade` seconds. \
                   `from` is a place in the song's order, or seconds into the recording. A recording loops unless \
                   `loop` is false. With `restart = false`, what is playing already carries on. \
                   As in PICO-8, `options` may be just the fade, in milliseconds.",
            example: "music(0, { fade = 2 })\nif btnp(5) then music(-1, 500) end",
            code: native!(music, 20_000),
        },
        Function {
            signature: "music_set(options)",
            help: "Changes the `volume`, `pan`, `transpose` or `tempo` of the music. With `fade` the volume takes that \
                   long to get there.",
            example: "music_set({ tempo = 1.25, transpose = 2 })",
            code: native!(music_set, 100),
        },
        Function {
            signature: "music_playing([song])",
            help: "Says whether a song or recording is the music now, or whether anything is.",
            example: "if not music_playing() then print(\"The end\") end",
            code: native!(music_playing, 100),
        },
        Function {
            signature: "music_position()",
            help: "Gives the place in the song's order, the row, and how many beats have begun. For a recording it \
                   gives the seconds, and with no music nil.",
            example: "local place, row = music_position()",
            code: native!(music_position, 8),
        },
        Function {
            signature: "music_beat()",
            help: "True for one frame at each of the song's beats.",
            example: "if music_beat() then cls(WHITE) end",
            code: native!(music_beat, 2),
        },
    ],
};

/// As in PICO-8, where these stand for an effect or a voice.
const STOP: i64 = -1;
const RELEASE: i64 = -2;

#[derive(Clone, Copy, Default)]
struct Options {
    volume: Option<f32>,
    pan: Option<f32>,
    transpose: Option<f32>,
    tempo: Option<f32>,
    fade: f32,
    from: f32,
    looping: Option<bool>,
    voice: Option<usize>,
    carries_on: bool,
}

impl Options {
    const NAMES: [&str; 9] = ["volume", "pan", "transpose", "tempo", "fade", "loop", "from", "voice", "restart"];
    const LONGEST: f32 = 36_000.0;

    fn read(call: &mut Call, index: usize) -> Result<Options> {
        let mut options = Options::default();
        let table = call.has(index).then(|| call.table_at(index)).transpose()?;
        for (name, value) in call.options(table, &Options::NAMES)? {
            let mut number = |low: f32, high: f32| match value.as_number() {
                Some(number) => Ok(within(number, low, high)),
                None => Err(call.error(format_args!("{name} must be a number, but it is a {}", value.type_name()))),
            };
            match name {
                "volume" => options.volume = Some(number(0.0, 4.0)?),
                "pan" => options.pan = Some(number(-1.0, 1.0)?),
                "transpose" => options.transpose = Some(number(-96.0, 96.0)?),
                "tempo" => options.tempo = Some(number(0.05, 8.0)?),
                "fade" => options.fade = number(0.0, Options::LONGEST)?,
                "from" => options.from = number(0.0, Options::LONGEST)?,
                "voice" => options.voice = Some(number(0.0, Chip::SLOTS as f32 - 1.0)? as usize),
                "restart" => options.carries_on = !value.is_truthy(),
                "loop" => options.looping = Some(value.is_truthy()),
                _ => {}
            }
        }
        Ok(options)
    }

    fn over(&self, mix: Mix) -> Mix {
        Mix {
            transpose: self.transpose.unwrap_or(mix.transpose),
            volume: self.volume.unwrap_or(mix.volume),
            pan: self.pan.unwrap_or(mix.pan),
            tempo: self.tempo.unwrap_or(mix.tempo),
        }
    }

    fn adjust(&self, fader: &mut Fader) {
        fader.set(self.over(fader.mix()), self.fade);
    }

    fn play(&self) -> Play {
        let (mix, looping) = (self.over(Mix::default()), self.looping.unwrap_or(false));
        Play { from: self.from, looping, voice: self.voice, mix, fade_in: self.fade, ..Play::default() }
    }
}

/// NaN counts as 0.
fn within(number: f64, low: f32, high: f32) -> f32 {
    (if number.is_nan() { 0.0 } else { number as f32 }).clamp(low, high)
}

fn seconds(call: &mut Call, index: usize) -> Result<f32> {
    Ok(within(call.number_or(index, 0.0)?, 0.0, f32::INFINITY))
}

/// What an argument names.
enum Sound {
    Any,
    Effect(Arc<Effect>),
    Song(usize),
    Recording(Arc<Recording>),
    /// A number that is not in use, which is silent.
    Empty,
}

/// A cart's own effects come first, then its recordings, then the starters.
fn find_sound(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<Sound> {
    let sounds = &hardware.cart.sounds;
    if !call.has(index) {
        return Ok(Sound::Any);
    }
    if call.arg(index).as_string().is_none() {
        let number = call.one_of(index, SOUND_EFFECTS, "effect", "the cart's effects")?;
        let effect = sounds.effects.get(&number).cloned().map(Sound::Effect);
        return Ok(effect.unwrap_or_else(|| empty(hardware, "effect", number)));
    }
    let name = call.name(index)?;
    let number = sounds.effect_named(&name);
    match (number.and_then(|number| sounds.effect(number)), sounds.recording_named(&name)) {
        (_, Some(recording)) if number.is_none_or(|number| number >= starters::FIRST) => {
            Ok(Sound::Recording(recording.clone()))
        }
        (Some(effect), _) => Ok(Sound::Effect(effect.clone())),
        _ => Err(call.no_such("sound", &name, sounds.sound_names())),
    }
}

fn find_song(hardware: &mut Hardware, call: &mut Call) -> Result<Sound> {
    let sounds = &hardware.cart.sounds;
    if !call.has(0) || call.arg(0).as_number() == Some(STOP as f64) {
        return Ok(Sound::Any);
    }
    if call.arg(0).as_string().is_none() {
        let number = call.one_of(0, SONGS, "song", "the cart's songs")?;
        return Ok(if sounds.songs.contains_key(&number) {
            Sound::Song(number)
        } else {
            empty(hardware, "song", number)
        });
    }
    let name = call.name(0)?;
    song_named(sounds, &name).ok_or_else(|| call.no_such("song", &name, sounds.song_names()))
}

fn song_named(sounds: &Sounds, name: &str) -> Option<Sound> {
    sounds.song_named(name).map(Sound::Song).or_else(|| sounds.recording_named(name).cloned().map(Sound::Recording))
}

fn empty(hardware: &mut Hardware, what: &'static str, number: usize) -> Sound {
    hardware.kept.log.notice(what, || format!("the cart has no {what} {number}, so that is silent"));
    Sound::Empty
}

/// The voices and channels on which a sound is playing.
fn playing(chip: &Chip, sound: &Sound, only: Option<usize>) -> Vec<usize> {
    let has_it = |&slot: &usize| match (sound, chip.effect_on(slot), chip.recording_on(slot)) {
        (Sound::Any, effect, recording) => effect.is_some() || recording.is_some(),
        (Sound::Effect(wanted), Some((effect, _)), _) => Arc::ptr_eq(wanted, effect),
        (Sound::Recording(wanted), _, Some((recording, _))) => Arc::ptr_eq(wanted, recording),
        _ => false,
    };
    (0..Chip::SLOTS).filter(|slot| only.is_none_or(|only| only == *slot)).filter(has_it).collect()
}

fn start(hardware: &mut Hardware, call: &mut Call, sound: Sound, play: Play) -> NativeResult {
    let voice = match sound {
        Sound::Effect(effect) => hardware.chip.play(&effect, play),
        Sound::Recording(recording) => hardware.chip.play_recording(&recording, play),
        _ => return Ok(Reply::NONE),
    };
    call.reply(voice as i64)
}

fn sfx(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let [first, second] = [0, 1].map(|index| call.arg(index).as_number().map(|number| number as i64));
    let options = match second {
        Some(STOP | RELEASE) => Options::default(),
        Some(_) => Options { voice: Some(call.one_of(1, VOICES, "voice", "the chip")?), ..Options::default() },
        None => Options::read(call, 1)?,
    };
    let sound = match first {
        Some(STOP | RELEASE) => Sound::Any,
        _ if !call.has(0) => return Err(call.wrong_type(0, "a name or a number")),
        _ => find_sound(hardware, call, 0)?,
    };
    if matches!(sound, Sound::Any) || second == Some(RELEASE) {
        for voice in playing(&hardware.chip, &sound, options.voice) {
            if first == Some(RELEASE) { hardware.chip.release(voice) } else { hardware.chip.stop(voice, options.fade) }
        }
        return Ok(Reply::NONE);
    }
    let mut play = options.play();
    if let Sound::Effect(effect) = &sound {
        let step = effect.get(Knob::StepTime) as f32 / 1000.0;
        play.from = (play.from + seconds(call, 2)? * step).min(Options::LONGEST);
        play.length = Some(seconds(call, 3)? * step).filter(|length| *length > 0.0);
    }
    start(hardware, call, sound, play)
}

fn note(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let note = match call.arg(0).as_string() {
        None => within(call.number(0)?, 0.0, pitch::HIGHEST.into()),
        Some(_) => {
            let name = call.name(0)?;
            let unknown = || call.error(format_args!("{} is not a note from C0 to G9, such as \"F#4\"", quoted(&name)));
            pitch::parse(&name).ok_or_else(unknown)?.into()
        }
    };
    let length = call.has(1).then(|| seconds(call, 1)).transpose()?;
    let mut play = Play { note: Some(note), length, ..Options::read(call, 3)?.play() };
    let instrument = match find_sound(hardware, call, 2)? {
        Sound::Any => Sound::Effect(starters::all()[0].clone()),
        named => named,
    };
    if matches!(instrument, Sound::Recording(_)) {
        play.mix.transpose += note - f32::from(pitch::MIDDLE_C);
    }
    start(hardware, call, instrument, play)
}

fn sfx_set(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (sound, options) = (find_sound(hardware, call, 0)?, Options::read(call, 1)?);
    for voice in playing(&hardware.chip, &sound, options.voice) {
        hardware.chip.fader(voice).into_iter().for_each(|fader| options.adjust(fader));
    }
    Ok(Reply::NONE)
}

fn sfx_stop(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (sound, fade) = (find_sound(hardware, call, 0)?, seconds(call, 1)?);
    playing(&hardware.chip, &sound, None).into_iter().for_each(|voice| hardware.chip.stop(voice, fade));
    Ok(Reply::NONE)
}

fn sfx_playing(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let sound = find_sound(hardware, call, 0)?;
    call.reply(!playing(&hardware.chip, &sound, None).is_empty())
}

fn music(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let options = match call.arg(1).as_number() {
        Some(_) => Options { fade: seconds(call, 1)? / 1000.0, ..Options::default() },
        None => Options::read(call, 1)?,
    };
    let song = find_song(hardware, call)?;
    change_music(&mut hardware.chip, song, options);
    Ok(Reply::NONE)
}

/// Starts the song of a scene that has just been entered.
pub fn follow_scene(hardware: &mut Hardware) {
    let named = &hardware.stage.room.scene.setup.song;
    if *named != hardware.scene_song {
        hardware.scene_song.clone_from(named);
        if let Some(name) = named {
            let song = song_named(&hardware.cart.sounds, name).unwrap_or(Sound::Empty);
            change_music(&mut hardware.chip, song, Options { carries_on: true, ..Options::default() });
        }
    }
}

fn change_music(chip: &mut Chip, song: Sound, options: Options) {
    let (play, looping) = (options.play(), options.looping);
    let is_staying = chip.song_fader().is_some_and(|fader| !fader.is_stopping());
    match song {
        Sound::Any | Sound::Empty | Sound::Effect(_) => chip.stop_song(options.fade),
        _ if options.carries_on && is_staying && is_the_music(chip, &song) => {}
        Sound::Song(song) => {
            let (part, mix, fade_in) = (play.from as usize, play.mix, play.fade_in);
            chip.play_song(Cue { song, part, looping, mix, fade_in, ..Cue::default() });
        }
        Sound::Recording(recording) => chip.stream(&recording, Play { looping: looping != Some(false), ..play }),
    }
}

fn is_the_music(chip: &Chip, song: &Sound) -> bool {
    match (song, chip.position(), chip.streamed()) {
        (Sound::Any, position, streamed) => position.is_some() || streamed.is_some(),
        (Sound::Song(song), Some(position), _) => position.song == *song,
        (Sound::Recording(wanted), _, Some((recording, _))) => Arc::ptr_eq(wanted, recording),
        _ => false,
    }
}

fn music_set(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let options = Options::read(call, 0)?;
    hardware.chip.song_fader().into_iter().for_each(|fader| options.adjust(fader));
    Ok(Reply::NONE)
}

fn music_playing(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let song = find_song(hardware, call)?;
    call.reply(is_the_music(&hardware.chip, &song))
}

fn music_position(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    match (hardware.chip.position(), hardware.chip.streamed()) {
        (Some(position), _) => call.reply_numbers([position.part as i64, position.row as i64, position.beats as i64]),
        (None, Some((_, seconds))) => call.reply(seconds),
        (None, None) => call.reply(Value::NIL),
    }
}

fn music_beat(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    call.reply(hardware.chip.began_beat())
}
