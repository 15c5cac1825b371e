//! Playing films, and their share of each frame.

use std::sync::Arc;

use super::call::{Call, Result};
use super::{Function, Group, native};
use crate::cart::text::cycles_to_fold;
use crate::cart::{Cart, Film};
use crate::console::hardware::Hardware;
use crate::gfx::{self, Rect};
use crate::lua::{NativeResult, Reply, Value};
use crate::stage::Screening;

pub(super) const GROUP: Group = Group {
    name: "Film",
    help: "A film plays at its own rate, with its soundtrack and captions. A `place` in it is a frame, counted from 0, \
           or a marker's name. A `name` of nil means whatever is playing, and a name reaches the film objects that \
           show it too. [Films](films.md) says more.",
    functions: &[
        Function {
            signature: "film(name, [options])",
            help: "Plays a film on the whole screen, over whatever the cart draws, in place of any other. `options` is \
                   a table with any of `from` and `to` (places: it stops just before `to`), `loop`, `stay` (keep the \
                   last frame up), `wait` (movements, events and `_update` wait, and A, B or a click skips unless \
                   `skip` is false), `volume`, `captions`, and `transparent` (a palette entry, or false).",
            example: "film(\"intro\", { from = \"title\", stay = true })",
            code: native!(film, 300, "100,000 to find the frame"),
        },
        Function {
            signature: "film_draw([x], [y], [width], [height])",
            help: "Draws the full-screen film now, so that what is drawn next goes over it. With a position it is \
                   drawn there instead, at its own size unless given another.",
            example: "film(\"intro\")\nfunction _draw()\n  film_draw()\n  print(\"Press Z\", 8, 8)\nend",
            code: native!(film_draw, 20, drawing),
        },
        Function {
            signature: "film_stop([name])",
            help: "Takes the film off the screen, and gives its colours back.",
            example: "if btnp(4) then film_stop() end",
            code: native!(film_stop, 100),
        },
        Function {
            signature: "film_pause([name], [paused])",
            help: "Holds a film and its sound where they are. With `paused` false they go on.",
            example: "film_pause(\"intro\", btn(5))",
            code: native!(film_pause, 100),
        },
        Function {
            signature: "film_seek(place, [name])",
            help: "Winds a film and its sound to a place. One that has ended plays again from there.",
            example: "film(\"intro\")\nfilm_seek(\"title\")",
            code: native!(film_seek, 300, "100,000 to find the frame"),
        },
        Function {
            signature: "film_frame([name])",
            help: "Gives the frame that is showing, the seconds from the film's start, and its name, or else nil.",
            example: "local frame, seconds = film_frame()",
            code: native!(film_frame, 100),
        },
        Function {
            signature: "film_playing([name])",
            help: "Says whether a film has started and not yet ended. One that is paused counts.",
            example: "if not film_playing() then print(\"The end\") end",
            code: native!(film_playing, 100),
        },
        Function {
            signature: "film_ended([name])",
            help: "True for one frame when a film has come to its end, or to the end of its loop.",
            example: "if film_ended(\"intro\") then music(0) end",
            code: native!(film_ended, 100),
        },
        Function {
            signature: "film_reached(marker, [name])",
            help: "True for one frame when a film has come to a marker.",
            example: "if film_reached(\"title\") then sfx(\"jump\") end",
            code: native!(film_reached, 300),
        },
        Function {
            signature: "film_info(name)",
            help: "Gives a table of a film's `frames`, `rate`, `seconds`, `width` and `height`, and `markers`, which \
                   holds each marker's frame under its name.",
            example: "print(film_info(\"intro\").markers.title)",
            code: native!(film_info, 300, "20 for each marker"),
        },
    ],
};

const OPTIONS: [&str; 9] = ["from", "to", "loop", "stay", "wait", "skip", "volume", "captions", "transparent"];

fn find<'a>(cart: &'a Cart, call: &mut Call, index: usize) -> Result<(&'a str, &'a Arc<Film>)> {
    let name = call.name(index)?;
    // Any spelling but the cart's own is slow to match.
    call.charge(if cart.films.contains_key(&name) { 0 } else { 5000 + cycles_to_fold(cart.films.keys()) });
    cart.film(&name).ok_or_else(|| call.no_such("film", &name, cart.films.keys().map(String::as_str)))
}

/// The film that an argument names, as the cart spells it. Objects that were made in this frame start theirs first.
fn chosen(hardware: &mut Hardware, call: &mut Call, index: usize) -> Result<Option<String>> {
    hardware.stage.cast_films();
    call.charge(hardware.stage.take_work());
    call.has(index).then(|| find(&hardware.cart, call, index).map(|(name, _)| name.to_owned())).transpose()
}

enum Place {
    Frame(usize),
    Marker(String),
}

impl Place {
    /// A marker must be in the film that is named, or else in some film.
    fn read(cart: &Cart, call: &mut Call, value: Value, film: Option<&str>) -> Result<Place> {
        let Some(name) = value.as_string() else {
            let wrong = || call.error(format_args!("a place is a frame or a marker, not a {}", value.type_name()));
            return value.as_number().map(|frame| Place::Frame(gfx::floor(frame).max(0) as usize)).ok_or_else(wrong);
        };
        let name = call.bytes(name);
        let name = String::from_utf8_lossy(&name[..name.len().min(255)]).into_owned();
        let films = cart.films.iter().filter(|(other, _)| film.is_none_or(|film| film == *other));
        let markers = films.flat_map(|(_, film)| &film.script.markers).map(|marker| &*marker.name);
        call.charge(markers.clone().count() as u64);
        if !markers.clone().any(|marker| marker.eq_ignore_ascii_case(&name)) {
            return Err(call.no_such("marker", &name, markers));
        }
        Ok(Place::Marker(name))
    }

    fn frame_in(&self, film: &Film) -> Option<usize> {
        match self {
            Place::Frame(frame) => Some(*frame),
            Place::Marker(name) => film.marker(name).map(|marker| marker.frame),
        }
    }
}

fn film(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, film) = find(&hardware.cart, call, 0)?;
    let mut screening = Screening::default();
    let options = call.has(1).then(|| call.table_at(1)).transpose()?;
    for (option, value) in call.options(options, &OPTIONS)? {
        let mut frame =
            || Place::read(&hardware.cart, call, value, Some(name)).map(|at| at.frame_in(film).unwrap_or(0));
        match (option, value.as_number()) {
            ("from", _) => screening.frames.start = frame()?,
            ("to", _) => screening.frames.end = frame()?,
            ("loop", _) => screening.loops = value.is_truthy(),
            ("stay", _) => screening.stays = value.is_truthy(),
            ("wait", _) => screening.holds_play = value.is_truthy(),
            ("skip", _) => screening.can_be_skipped = value.is_truthy(),
            ("captions", _) => screening.has_captions = value.is_truthy(),
            ("volume", Some(volume)) => screening.volume = if volume > 0.0 { volume.min(4.0) as f32 } else { 0.0 },
            ("transparent", Some(entry)) => screening.transparent = Some(Some(gfx::floor(entry) as u8)),
            ("transparent", None) if !value.is_truthy() => screening.transparent = Some(None),
            _ => return Err(call.error(format_args!("{option} must be a number, but it is a {}", value.type_name()))),
        }
    }
    hardware.bridge.is_in_use |= screening.holds_play;
    hardware.stage.play_film(name, screening);
    call.charge(hardware.stage.take_work());
    Ok(Reply::NONE)
}

fn film_draw(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let Some(reel) = hardware.stage.films.full_screen().map(|showing| &showing.film.reel) else {
        return Ok(Reply::NONE);
    };
    let (x, y) = call.point_or_origin(0)?;
    let (width, height) = (call.whole_or(2, reel.width as i32)?, call.whole_or(3, reel.height as i32)?);
    let [x, y, width, height] = [x, y, width, height].map(|number| number.clamp(-1 << 20, 1 << 20));
    hardware.stage.draw_film(&mut hardware.video.canvas, call.has(0).then_some(Rect::new(x, y, width, height)));
    call.charge(hardware.stage.take_work());
    Ok(Reply::NONE)
}

fn film_stop(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, films) = (chosen(hardware, call, 0)?, &mut hardware.stage.films);
    if films.full_screen().is_some_and(|showing| name.is_none_or(|name| *showing.name == name)) {
        films.stop();
    }
    Ok(Reply::NONE)
}

fn film_pause(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, is_paused) = (chosen(hardware, call, 0)?, !call.has(1) || call.flag(1));
    hardware.stage.films.showings(name.as_deref()).for_each(|showing| showing.is_paused = is_paused);
    Ok(Reply::NONE)
}

fn film_seek(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, value) = (chosen(hardware, call, 1)?, call.arg(0));
    let place = Place::read(&hardware.cart, call, value, name.as_deref())?;
    hardware.stage.wind_films(name.as_deref(), |film| place.frame_in(film));
    call.charge(hardware.stage.take_work());
    Ok(Reply::NONE)
}

fn film_frame(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = chosen(hardware, call, 0)?;
    let Some(showing) = hardware.stage.films.showings(name.as_deref()).next() else { return call.reply(Value::NIL) };
    let name = call.new_text(&showing.name)?;
    call.reply_all(&[(showing.frame() as i64).into(), showing.seconds().into(), name])
}

fn film_playing(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = chosen(hardware, call, 0)?;
    call.reply(hardware.stage.films.showings(name.as_deref()).any(|showing| !showing.has_ended()))
}

fn film_ended(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let name = chosen(hardware, call, 0)?;
    call.reply(hardware.stage.films.news(name.as_deref()).any(|marker| marker.is_none()))
}

fn film_reached(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (name, value) = (chosen(hardware, call, 1)?, call.arg(0));
    let Place::Marker(wanted) = Place::read(&hardware.cart, call, value, name.as_deref())? else {
        return Err(call.wrong_type(0, "a marker's name"));
    };
    call.reply(hardware.stage.films.news(name.as_deref()).flatten().any(|marker| marker.eq_ignore_ascii_case(&wanted)))
}

fn film_info(hardware: &mut Hardware, call: &mut Call) -> NativeResult {
    let (_, film) = find(&hardware.cart, call, 0)?;
    let (info, markers) = (call.table()?, call.table()?);
    call.charge(20 * film.script.markers.len() as u64);
    for marker in &film.script.markers {
        call.set_field(markers, &marker.name, marker.frame as i64)?;
    }
    for (name, count) in [("frames", film.frames()), ("width", film.reel.width), ("height", film.reel.height)] {
        call.set_field(info, name, count as i64)?;
    }
    call.set_field(info, "rate", film.rate().per_second())?;
    call.set_field(info, "seconds", film.seconds())?;
    call.set_field(info, "markers", markers)?;
    call.reply(info)
}

impl Hardware {
    /// Call it once a frame is drawn, and before its sound is made.
    pub(in crate::console) fn move_films_on(&mut self) {
        let films = &mut self.stage.films;
        self.chip.follow_film(films.soundtrack());
        films.advance();
        if let Some(trouble) = films.trouble.take() {
            self.kept.log.notice("films", || format!("frame {}: {trouble}", self.frame));
        }
    }
}
