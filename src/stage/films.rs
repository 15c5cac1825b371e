//! The films that are playing: one on the whole screen, and one for each film object.
//!
//! A showing is only a place in its film. Pictures are decoded when they are drawn, by a viewer that snapshots share.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::movement::button;
use super::object::{Life, Object, Slot};
use super::{Outside, Stage};
use crate::cart::film::Viewer;
use crate::cart::property::{Ending, ObjectType, Property};
use crate::cart::{Cart, Film};
use crate::flic::Picture;
use crate::gfx::Rgb;
use crate::limits::{FRAMES_PER_SECOND, PALETTE_ENTRIES, PLAYING_FILMS, described};
use crate::sound::Recording;

/// Getting to a frame may mean unpacking and decoding all from the key frame before it.
const CYCLES_TO_SEEK: u64 = 100_000;
/// A press meant for the game must not skip the film that has just begun.
const DEAF_FRAMES: u32 = 20;
const MOST_NEWS: usize = 1024;

/// How a film is to be played.
#[derive(Clone, Debug)]
pub struct Screening {
    /// It is cut to the film's length.
    pub frames: Range<usize>,
    pub loops: bool,
    /// It stays on its last frame.
    pub stays: bool,
    /// Movements, events and `_update` wait for it.
    pub holds_play: bool,
    /// While it holds play, a button ends it.
    pub can_be_skipped: bool,
    pub has_captions: bool,
    pub volume: f32,
    /// In place of the film's own choice.
    pub transparent: Option<Option<u8>>,
}

impl Default for Screening {
    fn default() -> Screening {
        let (loops, stays, holds_play, transparent) = Default::default();
        let (can_be_skipped, has_captions) = (true, true);
        Screening {
            frames: 0..usize::MAX,
            loops,
            stays,
            holds_play,
            can_be_skipped,
            has_captions,
            volume: 1.0,
            transparent,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Showing {
    pub name: Arc<str>,
    pub film: Arc<Film>,
    pub screening: Screening,
    pub is_paused: bool,
    /// The id of the object that shows it. With none it has the whole screen.
    pub(super) object: Option<u64>,
    /// From the film's start, in units that both its frames and the console's are whole numbers of.
    time: u64,
    /// The first frame whose markers have not been told of.
    untold: usize,
    has_ended: bool,
    age: u32,
}

/// A film has reached a marker, or with none its end.
#[derive(Clone, Debug, PartialEq)]
struct News {
    film: Arc<str>,
    object: Option<u64>,
    marker: Option<String>,
}

/// The palette entries that films have set for the picture being drawn.
pub type Lighting = [Option<Rgb>; PALETTE_ENTRIES];

#[derive(Clone, Debug, Default)]
pub struct Films {
    /// That on the whole screen is first, and the rest are oldest first.
    pub(super) showings: Vec<Showing>,
    /// It is kept until a frame in which events run.
    news: Vec<News>,
    /// They have in this one.
    pub is_heard: bool,
    pub lighting: Option<Arc<Lighting>>,
    /// The cart has drawn the full-screen film itself in this frame.
    pub(super) is_drawn: bool,
    /// A full-screen film has gone, and has left pixels whose colours went with it.
    pub(super) needs_wipe: bool,
    /// For the console to log.
    pub trouble: Option<String>,
    viewer: Arc<Mutex<Viewer>>,
}

impl Showing {
    fn new(name: &str, film: &Arc<Film>, screening: Screening, object: Option<u64>) -> Showing {
        let (name, film, (is_paused, time, untold, has_ended, age)) = (name.into(), film.clone(), Default::default());
        let mut showing = Showing { name, film, screening, is_paused, object, time, untold, has_ended, age };
        showing.wind_to(showing.span().start);
        showing
    }

    /// Never empty.
    fn span(&self) -> Range<usize> {
        let start = self.screening.frames.start.min(self.film.frames() - 1);
        start..self.screening.frames.end.clamp(start + 1, self.film.frames())
    }

    fn frame_time(&self) -> u64 {
        FRAMES_PER_SECOND as u64 * u64::from(self.film.rate().seconds)
    }

    pub fn frame(&self) -> usize {
        ((self.time / self.frame_time()) as usize).min(self.span().end - 1)
    }

    pub fn seconds(&self) -> f64 {
        self.time as f64 / (FRAMES_PER_SECOND as f64 * f64::from(self.film.rate().frames))
    }

    pub fn is_running(&self) -> bool {
        !self.is_paused && !self.has_ended
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    pub fn transparent(&self) -> Option<u8> {
        self.screening.transparent.unwrap_or(self.film.script.transparent)
    }

    /// From a frame past the part being played, it goes on to the film's end.
    fn wind_to(&mut self, frame: usize) {
        let frame = frame.min(self.film.frames() - 1);
        if frame >= self.span().end {
            self.screening.frames.end = usize::MAX;
        }
        (self.time, self.untold, self.has_ended) = (frame as u64 * self.frame_time(), frame, false);
    }

    fn advance(&mut self, news: &mut Vec<News>) {
        self.time += u64::from(self.film.rate().frames);
        self.age = self.age.saturating_add(1);
        self.tell_markers(news);
        let [start, end] = [self.span().start, self.span().end].map(|frame| frame as u64 * self.frame_time());
        if self.time >= end {
            self.end(news);
            if self.screening.loops {
                let spare = (self.time - end) % (end - start);
                self.wind_to(self.span().start);
                self.time += spare;
                self.tell_markers(news);
            }
        }
    }

    fn end(&mut self, news: &mut Vec<News>) {
        self.has_ended = true;
        self.tell(None, news);
    }

    fn tell_markers(&mut self, news: &mut Vec<News>) {
        let reached = self.untold..self.frame() + 1;
        self.untold = reached.end;
        for marker in self.film.script.markers.iter().filter(|marker| reached.contains(&marker.frame)) {
            self.tell(Some(marker.name.clone()), news);
        }
    }

    fn tell(&self, marker: Option<String>, news: &mut Vec<News>) {
        if news.len() < MOST_NEWS {
            news.push(News { film: self.name.clone(), object: self.object, marker });
        }
    }
}

impl Films {
    /// Of one film, or of all. `name` is as the cart spells it.
    pub fn showings<'a>(&'a mut self, name: Option<&'a str>) -> impl Iterator<Item = &'a mut Showing> {
        self.showings.iter_mut().filter(move |showing| name.is_none_or(|name| *showing.name == *name))
    }

    pub fn full_screen(&self) -> Option<&Showing> {
        self.showings.first().filter(|showing| showing.object.is_none())
    }

    pub(super) fn of_object(&self, object: &Object) -> Option<&Showing> {
        self.showings.iter().find(|showing| showing.object == Some(object.id))
    }

    /// Takes the full-screen film off.
    pub fn stop(&mut self) {
        if let Some(showing) = self.full_screen() {
            self.needs_wipe |= showing.film.script.colours.as_ref().is_none_or(|entries| !entries.is_empty());
            self.showings.remove(0);
        }
    }

    /// The markers that a film, or any, has just reached. `None` stands for its end.
    pub fn news<'a>(&'a self, name: Option<&'a str>) -> impl Iterator<Item = Option<&'a str>> {
        let news = self.news.iter().filter(move |news| name.is_none_or(|name| *news.film == *name));
        news.map(|news| news.marker.as_deref())
    }

    pub(super) fn has_just_ended(&self, object: &Object) -> bool {
        self.news.iter().any(|news| news.object == Some(object.id) && news.marker.is_none())
    }

    pub(super) fn holds_play(&self) -> bool {
        self.full_screen().is_some_and(|showing| showing.screening.holds_play && !showing.has_ended)
    }

    pub(super) fn skip_if_asked(&mut self, outside: &Outside) {
        let is_asked = outside.is_clicked || outside.pads.iter().any(|pad| pad.pressed & (button::A | button::B) != 0);
        let may_skip = |showing: &Showing| showing.screening.can_be_skipped && showing.age >= DEAF_FRAMES;
        if is_asked && self.holds_play() && may_skip(&self.showings[0]) {
            let showing = &mut self.showings[0];
            showing.time = showing.span().end as u64 * showing.frame_time();
            showing.end(&mut self.news);
        }
    }

    /// What is to be heard: the first running film that has sound, how far into it, and how loud.
    pub fn soundtrack(&self) -> Option<(&Arc<Recording>, f64, f32)> {
        let mut running = self.showings.iter().filter(|showing| showing.is_running());
        running.find_map(|showing| Some((showing.film.sound.as_ref()?, showing.seconds(), showing.screening.volume)))
    }

    /// Call it before a frame that is to be drawn.
    pub fn begin_picture(&mut self) {
        (self.lighting, self.is_drawn) = (None, false);
    }

    /// Moves every film on by a sixtieth of a second.
    pub fn advance(&mut self) {
        if std::mem::take(&mut self.is_heard) {
            self.news.clear();
        }
        self.showings.iter_mut().filter(|showing| showing.is_running()).for_each(|it| it.advance(&mut self.news));
        if self.full_screen().is_some_and(|showing| showing.has_ended && !showing.screening.stays) {
            self.stop();
        }
    }

    pub(super) fn picture(&self, showing: &Showing) -> crate::cart::Result<Arc<Picture>> {
        self.viewer.lock().unwrap_or_else(PoisonError::into_inner).picture(&showing.film.reel, showing.frame())
    }

    /// Follows the films into another revision of the cart.
    fn follow_cart(&mut self, cart: &Cart) {
        self.showings.retain_mut(|showing| {
            let Some(film) = cart.films.get(&*showing.name) else { return false };
            if !Arc::ptr_eq(film, &showing.film) {
                let (frame, has_ended) = (showing.frame(), showing.has_ended);
                showing.film = film.clone();
                showing.wind_to(frame);
                showing.has_ended = has_ended;
            }
            true
        });
    }
}

impl Stage {
    /// Starts a film on the whole screen, in place of any other there. `name` is as the cart spells it.
    pub fn play_film(&mut self, name: &str, screening: Screening) {
        self.films.stop();
        let showing = self.cart.films.get(name).map(|film| Showing::new(name, film, screening, None));
        self.films.showings.splice(0..0, showing);
        self.work += CYCLES_TO_SEEK;
    }

    /// Winds each showing of a film, or of any, to the frame that `frame_of` gives for it.
    pub fn wind_films(&mut self, name: Option<&str>, frame_of: impl Fn(&Film) -> Option<usize>) {
        for showing in self.films.showings(name) {
            frame_of(&showing.film).into_iter().for_each(|frame| showing.wind_to(frame));
            self.work += CYCLES_TO_SEEK;
        }
    }

    /// For setting a film object's `film_frame` or `film_paused`.
    pub(super) fn control_film(&mut self, slot: Slot, frame: Option<usize>, is_paused: Option<bool>) {
        self.cast_films();
        let id = Some(self.object(slot).id);
        for showing in self.films.showings.iter_mut().filter(|showing| showing.object == id) {
            showing.is_paused = is_paused.unwrap_or(showing.is_paused);
            if let Some(frame) = frame {
                showing.wind_to(frame);
                self.work += CYCLES_TO_SEEK;
            }
        }
    }

    /// Starts the film of each film object that has none running, and stops those whose objects have gone.
    pub fn cast_films(&mut self) {
        if self.cart.films.is_empty() && self.films.showings.is_empty() {
            return;
        }
        self.films.follow_cart(&self.cart);
        let rooms = self.under.iter().map(|(room, _)| room).chain([&self.room]);
        let objects = rooms.flat_map(|room| &room.live).map(|slot| &self.objects[usize::from(*slot)]);
        let cast: Vec<_> = objects
            .inspect(|_| self.work += 1)
            .filter(|object| object.config.sort() == ObjectType::Film && object.life != Life::Destroyed)
            .filter_map(|object| Some((object, self.cart.film(object.config.text(Property::FilmName)?)?)))
            .collect();
        self.work += 20 * cast.len() as u64;
        let Films { showings, trouble, .. } = &mut self.films;
        showings.retain_mut(|showing| {
            let own = cast.iter().find(|(object, film)| showing.object == Some(object.id) && *showing.name == *film.0);
            own.iter().for_each(|(object, _)| showing.screening.loops = object.config.ending() != Ending::Stop);
            own.is_some() || showing.object.is_none()
        });
        for (object, (name, film)) in cast {
            if showings.iter().any(|showing| showing.object == Some(object.id)) {
                continue;
            }
            // One place is kept for the full screen.
            if showings.iter().filter(|showing| showing.object.is_some()).count() == PLAYING_FILMS - 1 {
                let limit = described::PLAYING_FILMS;
                *trouble = Some(format!("a film object is not shown: {limit}, one of them on the whole screen"));
                break;
            }
            let screening = Screening { loops: object.config.ending() != Ending::Stop, ..Screening::default() };
            showings.push(Showing::new(name, film, screening, Some(object.id)));
            self.work += CYCLES_TO_SEEK;
        }
    }
}
