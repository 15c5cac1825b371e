//! The Film editor: a picture, a timeline, and a page for each kind of work.

mod cut_page;
mod cutting;
mod display;
mod look_pages;
mod paint_page;
mod shelf;
mod soundtrack;
mod text_page;
mod timeline;
mod work;

use std::ops::Range;
use std::sync::Arc;

use self::display::Shown;
use super::easel::{Change, Easel, Pose, TOOLBAR_WIDTH};
use super::kit::*;
use super::object::kinds::tell_of_events;
use super::{Document, Editor, Target};
use crate::cart::film::{Script, Viewer};
use crate::cart::{Cart, Film};
use crate::gfx::{Flip, Palette};
use crate::limits::{FRAMES_PER_SECOND, described};
use crate::stage::draw_caption;

const MONITOR: (i32, i32) = (160, 100);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Page {
    #[default]
    Cut,
    Paint,
    Text,
    Key,
    Quality,
}

const PAGES: [(Page, Command); 5] = [
    (Page::Cut, command("", "Cut", "f2", "Trim, split, join, move, copy, reverse and retime clips.")),
    (Page::Paint, command("", "Paint", "f3", "Draw on frames, and add and remove them.")),
    (Page::Text, command("", "Text", "f4", "Markers, for events and code to use, and captions.")),
    (Page::Key, command("", "Key", "f5", "Make a colour transparent.")),
    (Page::Quality, command("", "Quality", "f6", "Trade the picture against bytes and palette entries.")),
];

const START: Command =
    command("film_start", "The start, or the last cut or marker", "pageup", "Home goes to the start.");
const END: Command = command("film_end", "The end, or the next cut or marker", "pagedown", "End goes to the end.");
const BACK: Command = command("film_less", "A frame back", "left ,", "");
const FORWARD: Command = command("film_more", "A frame on", "right .", "");
const PLAY: Command = command("play", "Play", "space", "From the playhead, with the sound.");
const LOOP: Command = command("sound_loop", "Loop the clip", "ctrl+l", "Plays the playhead's clip over and over.");
const LARGE: Command =
    command("paint_wide", "Large picture", "tab", "Shows the film pixel for pixel, or brings the panels back.");

#[derive(Clone, Default)]
pub struct View {
    film: String,
    frame: usize,
    page: Page,
    pose: Pose,
    /// The film and frame that the pose is of.
    posed: (String, usize),
}

#[derive(Default)]
pub struct FilmEditor {
    view: View,
    viewer: Viewer,
    playing: Option<Playing>,
    loops: bool,
    is_large: bool,
    is_importing: bool,
    timeline: timeline::Timeline,
    splicer: soundtrack::Splicer,
    work: Option<work::Work>,
    /// A cut has taken away this marker, and so many events have been switched off.
    lost_marker: Option<(usize, String)>,
    easel: Easel,
    /// What has been painted, until the button is let go.
    stroke: Option<Change>,
    hides_onion_skins: bool,
    places: List,
    looks: look_pages::Looks,
}

struct Playing {
    from: usize,
    /// By the editors' count of frames: when it began, and when it was last shown.
    began: u64,
    shown: u64,
}

/// The film in front, as it was when the pass began, and the playhead's frame.
#[derive(Clone)]
struct Open {
    name: String,
    film: Arc<Film>,
    frame: usize,
}

impl Open {
    fn clip_number(&self) -> usize {
        self.film.script.cuts.partition_point(|cut| *cut <= self.frame)
    }

    fn clip(&self) -> Range<usize> {
        cutting::clips(&self.film).swap_remove(self.clip_number())
    }

    fn edit_script(&self, document: &mut Document, name: &str, change: impl FnOnce(&mut Script)) {
        let mut film = Film::clone(&self.film);
        change(&mut film.script);
        film.script.put_in_order();
        document.edit(name, |cart| _ = Arc::make_mut(&mut cart.films).insert(self.name.clone(), film.into()));
    }
}

/// Such as "1:05.3".
fn clock(seconds: f64) -> String {
    let tenths = (seconds * 10.0 + 1e-6) as usize;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

fn next_row(area: &mut Rect) -> Rect {
    let row = area.cut_top(ROW);
    area.cut_top(GAP);
    row
}

impl Editor for FilmEditor {
    const TAB: Command<'static> =
        command("film", "Film", "ctrl+9", "Films with sound. Drop a video on the window, or draw one frame by frame.");

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let cart = document.cart();
        ui.meter(described::FILMS, cart.films.len());
        match self.open(&cart) {
            Some(mut open) => {
                self.play(ui, document, &mut open);
                self.show_film(ui, document, &open);
            }
            None => self.show_welcome(ui, document),
        }
        ui.meter(described::MEDIA_BYTES, cart.media_bytes());
        if self.playing.is_none() {
            document.chip.follow_film(None);
        }
        if self.is_importing {
            self.show_import_dialog(ui, document);
        }
        self.show_work(ui, document);
        if let Some((count, name)) = self.lost_marker.take() {
            tell_of_events(ui, count, &format!("the marker {name}"));
        }
    }

    fn reveal(&mut self, target: &Target, _: &Cart) -> bool {
        let Target::Film(name) = target else { return false };
        self.turn_to(name.clone());
        self.view.page = Page::Cut;
        true
    }
}

impl FilmEditor {
    /// Brings the view into line with the cart.
    fn open(&mut self, cart: &Cart) -> Option<Open> {
        if !cart.films.contains_key(&self.view.film) {
            self.playing = None;
            self.turn_to(cart.films.keys().next()?.clone());
        }
        let film = cart.films[&self.view.film].clone();
        self.view.frame = self.view.frame.min(film.frames() - 1);
        Some(Open { name: self.view.film.clone(), frame: self.view.frame, film })
    }

    fn turn_to(&mut self, film: String) {
        (self.view.film, self.view.frame, self.playing) = (film, 0, None);
    }

    /// Moves the playhead on, and keeps the sound with it. Turning to another editor stops it.
    fn play(&mut self, ui: &mut Ui, document: &mut Document, open: &mut Open) {
        self.playing.take_if(|playing| ui.frame() > playing.shown + 1);
        let Some(playing) = &mut self.playing else { return };
        let (rate, span) = (open.film.rate(), if self.loops { open.clip() } else { 0..open.film.frames() });
        let sixtieths = ui.frame().saturating_sub(playing.began);
        let passed = sixtieths * u64::from(rate.frames) / (FRAMES_PER_SECOND as u64 * u64::from(rate.seconds));
        let (mut frame, mut seconds) = (playing.from + passed as usize, sixtieths as f64 / FRAMES_PER_SECOND as f64);
        playing.shown = ui.frame();
        if frame >= span.end && self.loops {
            (playing.from, playing.began, frame, seconds) = (span.start, ui.frame(), span.start, 0.0);
        }
        let seconds = rate.seconds_of(playing.from) + seconds;
        // The chip has moved on by the time that the picture is painted.
        if ui.is_new_frame() {
            document.chip.follow_film(open.film.sound.as_ref().map(|sound| (sound, seconds, 1.0)));
        }
        self.playing.take_if(|_| frame >= span.end);
        open.frame = frame.min(span.end - 1);
        self.view.frame = open.frame;
        ui.wake_in(1);
    }

    fn show_film(&mut self, ui: &mut Ui, document: &mut Document, open: &Open) {
        let (cart, page, mut body) = (document.cart(), self.view.page, BODY);
        let plain = Shown::frame(&mut self.viewer, &cart, &open.film, open.frame);
        let shown = match page {
            Page::Key => self.looks.keyed(plain.clone()),
            Page::Quality => self.looks.cooked(&cart, open).unwrap_or_else(|| plain.clone()),
            _ => plain.clone(),
        };
        ui.show_colours(shown.colours.clone());
        let toolbar = body.cut_left(if page == Page::Paint { TOOLBAR_WIDTH } else { 0 });
        let is_large = if page == Page::Paint { self.easel.is_wide } else { self.is_large };
        let height = if page == Page::Paint { timeline::SHORT_HEIGHT } else { timeline::HEIGHT };
        let [mut header, timeline] =
            [body.cut_top(if is_large { 0 } else { BUTTON }), body.cut_bottom(if is_large { 0 } else { height })];
        let mut transport = body.cut_bottom(BUTTON);
        if page == Page::Paint {
            self.show_easel(ui, document, [toolbar, body], open, &shown);
            self.show_frame_tools(ui, document, transport.cut_right(7 * BUTTON), open);
        } else {
            let monitor = if is_large { body } else { body.cut_left(MONITOR.0 + 2 * GAP).middle(MONITOR.0, MONITOR.1) };
            self.show_monitor(ui, monitor, open, [&plain, &shown]);
            self.is_large ^= ui.tool(transport.cut_right(BUTTON), LARGE, is_large);
            let panel = body.inset(GAP, 1);
            match page {
                _ if is_large => {}
                Page::Text => self.show_text_page(ui, document, panel, open),
                Page::Key => self.show_key_page(ui, document, panel, open),
                Page::Quality => self.show_quality_page(ui, document, panel, open),
                Page::Cut | Page::Paint => self.show_cut_page(ui, document, panel, open),
            }
        }
        self.show_transport(ui, transport, open);
        if !is_large {
            self.show_timeline(ui, document, timeline, open);
            let chosen = ui.tabs(
                header.cut_right(BODY.width - MONITOR.0 - 2 * GAP).inset(GAP, 1),
                &PAGES.map(|page| page.1),
                page as usize,
            );
            self.view.page = chosen.map_or(self.view.page, |index| PAGES[index].0);
            self.show_shelf(ui, document, header.inset(1, 0), open);
        }
    }

    /// The picture fits the area, except where its quality is being judged: that needs every pixel.
    fn show_monitor(&mut self, ui: &mut Ui, area: Rect, open: &Open, [plain, shown]: [&Shown; 2]) {
        let (width, height) = (plain.image.width as i32, plain.image.height as i32);
        let is_close = self.is_large || self.view.page == Page::Quality;
        let place = match (area.width / width).min(area.height / height) {
            0 if is_close => area.middle(width, height),
            0 if width * area.height > height * area.width => {
                area.middle(area.width, (height * area.width / width).max(1))
            }
            0 => area.middle((width * area.height / height).max(1), area.height),
            scale => area.middle(width * scale, height * scale),
        };
        ui.clipped(area, |ui| {
            ui.paint(|canvas| {
                canvas.fill_rect(area, SHADOW);
                canvas.checkers(place, 4);
                canvas.art(|canvas| _ = canvas.blit_scaled(&shown.image, shown.image.bounds(), place, Flip::NONE));
                if let Some(caption) = open.film.caption_at(open.frame) {
                    draw_caption(canvas, &caption.text, place.intersection(area), &Palette::ted());
                }
            })
        });
        if self.view.page == Page::Key {
            ui.hint(area, "Click the colour to make transparent");
            ui.cursor(area, Cursor::Icon("picker", 0, 8));
            if let Some(Drag { at: (x, y), .. }) = ui.drag(area).filter(|drag| place.contains(drag.at.0, drag.at.1)) {
                self.looks
                    .pick_key(plain, ((x - place.x) * width / place.width, (y - place.y) * height / place.height));
            }
        }
    }

    fn show_transport(&mut self, ui: &mut Ui, mut row: Rect, open: &Open) {
        let (film, frame, last) = (&open.film, open.frame, open.film.frames() - 1);
        let stops = || film.script.cuts.iter().copied().chain(film.script.markers.iter().map(|marker| marker.frame));
        let [start, back, play, forward, end, looping] = [(); 6].map(|()| row.cut_left(BUTTON));
        let moves = [
            (ui.repeating_key(BACK.key) | ui.tool(back, BACK, false), frame.saturating_sub(1)),
            (ui.repeating_key(FORWARD.key) | ui.tool(forward, FORWARD, false), frame + 1),
            (ui.tool(start, START, false), stops().filter(|stop| *stop < frame).max().unwrap_or(0)),
            (ui.tool(end, END, false), stops().filter(|stop| *stop > frame).min().unwrap_or(last)),
            (ui.key("home"), 0),
            (ui.key("end"), last),
        ];
        if let Some((_, to)) = moves.into_iter().find(|(is_wanted, _)| *is_wanted) {
            (self.view.frame, self.playing) = (to.min(last), None);
        }
        // The easel pans with Space.
        let command = if self.view.page == Page::Paint { Command { key: "enter", ..PLAY } } else { PLAY };
        let command =
            if self.playing.is_some() { Command { icon: "pause", name: "Pause", ..command } } else { command };
        if ui.tool(play, command, false) && self.playing.take().is_none() {
            self.view.frame = if frame == last && !self.loops { 0 } else { frame };
            self.playing = Some(Playing { from: self.view.frame, began: ui.frame() + 1, shown: ui.frame() });
            ui.wake_in(1);
        }
        self.loops ^= ui.tool(looping, LOOP, self.loops);
        let (now, length) = (clock(film.rate().seconds_of(frame)), clock(film.seconds()));
        ui.paint(|canvas| {
            let x = canvas.label(row.moved(2 * GAP, 0), &now, TEXT);
            let rest = if row.width > 150 { format!(" of {length}, frame {frame}") } else { format!(" frame {frame}") };
            canvas.label(Rect { x, width: row.right() - x, ..row }, &rest, FAINT);
            if row.width > 200 {
                canvas.right_label(row.inset(GAP, 0), &format!("{}x{}", film.reel.width, film.reel.height), FAINT);
            }
        });
    }
}
