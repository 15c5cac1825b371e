//! One cart being played in a page: the game, rewinding, and the pause menu over it.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Serialize;

use crate::cart::Cart;
use crate::console::{Boot, Gatherer, Input, Key, LogLine, Opening, Playback, Script, Step, Timeline, saved_over};
use crate::gfx::{Canvas, Flip, Palette};
use crate::host::desktop::events::Events;
use crate::limits::{FRAMES_PER_SECOND, SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::shell::audio::Audio;
use crate::shell::devices::Ui;
use crate::shell::pause::{Action, Pause};
use crate::shell::{Pad, Settings, rewinding, style};
use crate::sound::Samples;

pub struct Player {
    pub events: Events,
    pub settings: Settings,
    /// The page's own rewind button is held.
    pub is_rewind_touched: bool,
    cart: Arc<Cart>,
    /// Until there is one, the label is shown.
    game: Option<Game>,
    pause: Option<Pause>,
    ui: Ui,
    audio: Audio,
    news: News,
    pixels: Vec<[u8; 4]>,
}

struct Game {
    timeline: Timeline,
    gatherer: Gatherer,
    /// Plays in place of the player until it ends.
    playback: Option<Playback>,
    /// The saved data that the page has. A replay, and whatever is played on from its end, leaves that alone.
    kept: Option<Vec<u8>>,
    is_rewinding: bool,
    parting: Option<String>,
}

/// What a step has for the page to do.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct News {
    gain: f32,
    is_paused: bool,
    /// To be kept, in base 64.
    saved: Option<String>,
    /// To be kept.
    settings: Option<String>,
    /// Why the cart has stopped, for as long as it stays so.
    error: Option<String>,
    wants_restart: bool,
    wants_full_screen: bool,
    log: Vec<String>,
}

/// The names are those of `--stats`.
#[derive(Serialize)]
pub struct Stats {
    frames: u64,
    frame_hash: String,
    won: bool,
    parting: Option<String>,
}

impl Player {
    pub fn new(cart: Cart) -> Player {
        let (events, settings, ui, audio, news, pixels) = Default::default();
        let cart = Arc::new(cart);
        Player { events, settings, is_rewind_touched: false, cart, game: None, pause: None, ui, audio, news, pixels }
    }

    pub fn cart(&self) -> &Cart {
        &self.cart
    }

    pub fn start(&mut self, boot: Boot) {
        self.begin(boot.into(), None);
    }

    pub fn watch(&mut self, script: Script) {
        self.begin(script.opening().cloned().unwrap_or_default(), Some(Playback::new(script)));
    }

    fn begin(&mut self, opening: Opening, playback: Option<Playback>) {
        // The old game's memory is wanted for the new one.
        (self.game, self.pause) = (None, None);
        let kept = playback.is_none().then(|| opening.boot.saved_data.clone());
        let (timeline, mut gatherer) = (Timeline::new(self.cart.clone(), opening), Gatherer::default());
        gatherer.ignore_held(self.ui.input());
        self.game = Some(Game { timeline, gatherer, playback, kept, is_rewinding: false, parting: None });
    }

    pub fn claims(&self, key: Key) -> bool {
        self.game.as_ref().is_some_and(|game| game.timeline.machine().claims(key))
    }

    pub fn toggle_pause(&mut self) {
        self.pause = self.pause.is_none().then(Pause::in_page);
    }

    pub fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        if self.settings != before {
            self.news.settings = self.settings.to_toml().ok();
        }
    }

    pub fn replay(&self) -> Result<String, &'static str> {
        Ok(self.game.as_ref().ok_or("the game has not begun")?.timeline.replay()?.to_string())
    }

    pub fn frames(&self) -> u64 {
        self.game.as_ref().map_or(0, |game| game.timeline.machine().frames())
    }

    pub fn stats(&self) -> Option<Stats> {
        let (machine, parting) = self.game.as_ref().map(|game| (game.timeline.machine(), game.parting.clone()))?;
        Some(Stats { frames: machine.frames(), frame_hash: machine.frame().hash(), won: machine.won(), parting })
    }

    pub fn samples(&self) -> &Samples {
        self.audio.samples()
    }

    /// One sixtieth of a second.
    pub fn step(&mut self) -> News {
        let devices = self.events.next_update();
        let input = self.settings.bindings.apply(devices);
        self.ui.advance(&input, devices);
        let ui = &self.ui;
        let enter = ui.plain(Key::Enter) && !self.claims(Key::Enter);
        if self.pause.is_some() {
            self.step_pause(&input);
        } else if enter || ui.plain(Key::Escape) || ui.pad(Pad::Start) {
            self.toggle_pause();
            self.audio.hear_shell();
        } else {
            self.step_game(&input);
        }
        News { gain: self.settings.gain(), is_paused: self.pause.is_some(), ..std::mem::take(&mut self.news) }
    }

    fn step_pause(&mut self, input: &Input) {
        self.game.iter_mut().for_each(|game| game.gatherer.ignore_held(input));
        let mut settings = self.settings.clone();
        match self.pause.as_mut().and_then(|pause| pause.step(&self.ui, &mut settings.bindings)) {
            Some(Action::Close) => self.pause = None,
            Some(Action::Restart) => self.news.wants_restart = true,
            Some(Action::FullScreen) => self.news.wants_full_screen = true,
            Some(Action::Volume(turn)) => settings.turn_volume(turn),
            Some(Action::Mute) => settings.muted = !settings.muted,
            _ => {}
        }
        if settings.gain() != self.settings.gain() {
            self.audio.strike_test_note();
        }
        self.change_settings(|old| *old = settings);
        self.audio.hear_shell();
    }

    fn step_game(&mut self, input: &Input) {
        let Some(game) = &mut self.game else { return self.audio.hear_shell() };
        let (is_pressed, is_down) = rewinding::controls(&self.ui, &self.settings.bindings, game.timeline.machine());
        let is_wanted = self.is_rewind_touched || is_down && (game.is_rewinding || is_pressed);
        game.is_rewinding = is_wanted && self.cart.about.rewind && game.playback.is_none();
        if game.is_rewinding {
            if game.timeline.machine().error().is_some() {
                game.timeline.seek(game.timeline.latest());
            }
            game.timeline.rewind();
        }
        if game.is_rewinding || !game.timeline.land() {
            return game.timeline.rewinding().into_iter().for_each(|(_, samples)| self.audio.hear_past(samples));
        }
        game.step(input, &mut self.news);
        let machine = game.timeline.machine();
        match machine.error().is_some() || game.is_stuck() {
            true => self.audio.hear_shell(),
            false => self.audio.hear_cart(machine),
        }
    }

    pub fn paint(&mut self) -> &[[u8; 4]] {
        let (own_palette, mut layer) = (Palette::with_cart_colours(&style::OWN_COLOURS), Canvas::screen());
        self.pixels.clear();
        let Some(game) = &self.game else {
            layer.clear(style::NIGHT);
            if let Some(label) = &self.cart.label {
                let scale = (SCREEN_WIDTH / label.width).min(SCREEN_HEIGHT / label.height);
                let place = style::centred((label.width * scale) as i32, (label.height * scale) as i32);
                layer.blit_scaled(label, label.bounds(), place, Flip::NONE);
            }
            self.pixels.extend(layer.image().pixels.iter().map(|&index| opaque(own_palette[index])));
            return &self.pixels;
        };
        let frame = game.timeline.frame();
        let mut palette = frame.palette.clone();
        rewinding::draw(&mut layer, &game.timeline);
        if let Some(pause) = &self.pause {
            palette = palette.faded(own_palette[style::SHADOW], 0.6);
            pause.draw(&mut layer, &self.settings);
        } else if game.is_stuck() {
            style::banner(&mut layer, "This frame is taking a very long time. Pause to restart.");
        } else if game.playback.is_some() {
            style::toast(&mut layer, "Replay");
        }
        let [over, under] = [own_palette, palette].map(|palette| palette.0.map(opaque));
        let shown = |(&top, &bottom): (&u8, &u8)| match top {
            style::CLEAR => under[usize::from(bottom)],
            _ => over[usize::from(top)],
        };
        self.pixels.extend(layer.image().pixels.iter().zip(&frame.image.pixels).map(shown));
        &self.pixels
    }
}

fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}

impl Game {
    fn is_stuck(&self) -> bool {
        self.timeline.machine().unfinished_steps() as usize >= FRAMES_PER_SECOND / 2
    }

    fn step(&mut self, input: &Input, news: &mut News) {
        self.gatherer.gather(input);
        let machine = self.timeline.machine_mut();
        let input = if machine.is_mid_frame() {
            Input::default()
        } else {
            let gathered = self.gatherer.take();
            self.playback.as_mut().map_or(gathered, |playback| playback.next_frame(machine))
        };
        // Only what a live step changes is kept, so going back in time takes nothing away.
        let before = machine.saved_data().to_vec();
        let outcome = self.timeline.step(&input);
        let machine = self.timeline.machine_mut();
        if let Some(kept) = self.kept.as_mut().filter(|_| before != machine.saved_data()) {
            *kept = saved_over(kept, &before, machine.saved_data());
            news.saved = Some(BASE64.encode(kept));
        }
        news.log.extend(machine.take_log().into_iter().map(|(LogLine::Trace(line) | LogLine::Notice(line))| line));
        match (outcome, &mut self.playback) {
            (Ok(Step::Frame), Some(playback)) => {
                if let Some(parting) = playback.check(machine) {
                    news.log.push(self.parting.insert(parting).clone());
                }
                self.playback.take_if(|playback| playback.is_finished());
            }
            (Err(error), _) => (news.error, self.playback) = (Some(error.to_string()), None),
            _ => {}
        }
    }
}
