//! Capture after the fact: scrubbing through what was just played, and marking a stretch of it to save.

use super::capture::{Content, Format, QUICK_CLIP_FRAMES};
use super::devices::{Command, Pad, Ui};
use super::style::*;
use crate::console::{Frame, Key, MouseButton, Timeline};
use crate::gfx::{Canvas, Flip, Font, Rect};
use crate::limits::FRAMES_PER_SECOND;
use crate::sound::Samples;

/// The largest that an FLC can have.
const LARGEST_SCALE: usize = 8;

/// The picture is shrunk, since the foot of the screen is where the hero usually is.
const PICTURE: Rect = Rect::new(WIDTH / 8, 0, WIDTH * 3 / 4, HEIGHT * 3 / 4);
const PANEL_AREA: Rect = Rect::new(0, PICTURE.height, WIDTH, HEIGHT - PICTURE.height);
const TRACK: Rect = Rect::new(8, PANEL_AREA.y + 16, WIDTH - 16, 5);
const SECOND: u64 = FRAMES_PER_SECOND as u64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Clip(Format),
    Picture,
    Replay,
}

const PRODUCTS: [(Product, &str); 6] = [
    (Product::Clip(Format::Gif), "GIF"),
    (Product::Clip(Format::Mp4), "MP4"),
    (Product::Clip(Format::Flc), "FLC"),
    (Product::Clip(Format::Wav), "WAV"),
    (Product::Picture, "PNG"),
    (Product::Replay, "Replay"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Control {
    Play,
    MarkIn,
    MarkOut,
    Back,
    Product,
    Scale,
    Save,
}

/// Each with its key, its gamepad button, and what those are called. They are laid out in rows of four.
const CONTROLS: [(Control, Key, Pad, [&str; 2]); 7] = [
    (Control::Play, Key::Space, Pad::South, ["Space", "South"]),
    (Control::MarkIn, Key::I, Pad::L1, ["I", "L1"]),
    (Control::MarkOut, Key::O, Pad::R1, ["O", "R1"]),
    (Control::Back, Key::Escape, Pad::East, ["Esc", "East"]),
    (Control::Save, Key::Enter, Pad::Start, ["Enter", "Start"]),
    (Control::Product, Key::F, Pad::West, ["F", "West"]),
    (Control::Scale, Key::S, Pad::North, ["S", "North"]),
];

pub enum Request {
    Close,
    Save(Content),
    SaveReplay,
}

pub struct ClipEditor {
    first: u64,
    last: u64,
    /// The moment on show, and the first and last of the clip.
    pub cursor: u64,
    marks: (u64, u64),
    is_playing: bool,
    /// Whether this step played a frame, whose sound is to be heard.
    has_advanced: bool,
    is_going_forward: bool,
    is_dragging: bool,
    /// A picture waits until its moment has been made.
    is_saving: bool,
    /// For how many steps left or right has been down.
    held: u64,
    product: usize,
    pub scale: usize,
}

impl ClipEditor {
    pub fn new(timeline: &Timeline, scale: usize) -> ClipEditor {
        let last = timeline.latest();
        let first = timeline.earliest().max(1).min(last);
        let cursor = timeline.machine().frames().clamp(first, last);
        let marks = ((cursor + 1).saturating_sub(QUICK_CLIP_FRAMES).max(first), cursor);
        let (is_playing, has_advanced, is_going_forward, is_dragging, held, product) = Default::default();
        ClipEditor {
            first,
            last,
            cursor,
            marks,
            is_playing,
            has_advanced,
            is_going_forward,
            is_dragging,
            is_saving: false,
            held,
            product,
            scale,
        }
    }

    pub fn step(&mut self, ui: &Ui, timeline: &mut Timeline) -> Option<Request> {
        let is_chosen = |(index, (_, key, pad, _)): &(usize, (Control, Key, Pad, _))| {
            ui.plain(*key) || ui.pad(*pad) || ui.clicked() && ui.is_over(control_area(*index))
        };
        let control = CONTROLS.into_iter().enumerate().find(is_chosen).map(|(_, (control, ..))| control);
        match control.or(ui.plain(Key::F8).then_some(Control::Back)) {
            Some(Control::Back) => return Some(Request::Close),
            Some(Control::Save) => self.is_saving = true,
            Some(Control::Play) => self.is_playing = !self.is_playing,
            // A mark that crosses the other sends it to the far end.
            Some(Control::MarkIn) => {
                self.marks = (self.cursor, if self.marks.1 < self.cursor { self.last } else { self.marks.1 })
            }
            Some(Control::MarkOut) => {
                self.marks = (if self.marks.0 > self.cursor { self.first } else { self.marks.0 }, self.cursor)
            }
            Some(Control::Product) => self.product = (self.product + 1) % PRODUCTS.len(),
            Some(Control::Scale) => self.scale = self.scale % LARGEST_SCALE + 1,
            None => self.scrub(ui),
        }
        let before = self.cursor;
        // A slow cart plays slowly here, and skips nothing.
        self.has_advanced = self.is_playing && timeline.still(before).is_some();
        if self.has_advanced {
            self.cursor = if (self.marks.0..self.marks.1).contains(&before) { before + 1 } else { self.marks.0 };
        }
        timeline.prepare(self.cursor, self.is_going_forward || self.is_playing);
        let is_ready = PRODUCTS[self.product].0 != Product::Picture || timeline.still(self.cursor).is_some();
        (is_ready && std::mem::take(&mut self.is_saving)).then(|| self.save(timeline))
    }

    fn scrub(&mut self, ui: &Ui) {
        let is_down = |key, pad| i64::from(ui.is_down(key) || ui.is_pad_down(pad));
        let direction = is_down(Key::Right, Pad::Right) - is_down(Key::Left, Pad::Left);
        self.held = if direction == 0 { 0 } else { self.held + 1 };
        // A tap is one frame. Holding is the game's own speed, and then faster.
        let speed = if self.held == 1 { 1 } else { (self.held + 45) / 60 }.min(8) as i64;
        let seconds = match ui.command() {
            Some(Command::Up) if is_down(Key::Up, Pad::Up) > 0 => 1,
            Some(Command::Down) if is_down(Key::Down, Pad::Down) > 0 => -1,
            _ => 0,
        };
        let mouse = ui.input().mouse;
        self.is_dragging =
            mouse.button(MouseButton::Left) && (self.is_dragging || ui.clicked() && ui.is_over(grown(TRACK, 5)));
        let target = if self.is_dragging {
            let along = (mouse.x - TRACK.x).clamp(0, TRACK.width - 1) as u64;
            self.first + along * (self.last - self.first) / (TRACK.width - 1) as u64
        } else if ui.plain(Key::Home) {
            self.marks.0
        } else if ui.plain(Key::End) {
            self.marks.1
        } else {
            self.cursor.saturating_add_signed(direction * speed + seconds * SECOND as i64 + i64::from(ui.wheel()))
        };
        if target != self.cursor {
            (self.is_playing, self.is_going_forward) = (false, target > self.cursor);
            self.cursor = target.clamp(self.first, self.last);
        }
    }

    fn save(&self, timeline: &Timeline) -> Request {
        let scale = self.scale;
        match PRODUCTS[self.product].0 {
            Product::Replay => Request::SaveReplay,
            Product::Clip(format) => (timeline.clip(self.marks.0..=self.marks.1))
                .map_or(Request::Close, |clip| Request::Save(Content::Clip { clip, format, scale })),
            Product::Picture => {
                Request::Save(Content::Picture { frame: timeline.glimpse(self.cursor).clone().into(), scale })
            }
        }
    }

    pub fn samples<'a>(&self, timeline: &'a Timeline) -> Option<&'a Samples> {
        timeline.still(self.cursor).filter(|_| self.has_advanced).map(|still| &still.samples)
    }

    pub fn draw(&self, canvas: &mut Canvas, ui: &Ui, timeline: &Timeline) {
        for x in [0, PICTURE.x + PICTURE.width] {
            canvas.fill_rect(Rect { x, width: PICTURE.x, ..PICTURE }, SHADOW);
        }
        canvas.fill_rect(PANEL_AREA, NIGHT);
        rainbow_rule(canvas, Rect { height: 1, ..PANEL_AREA });
        let y = PANEL_AREA.y + 3;
        let waiting = if timeline.still(self.cursor).is_some() { "" } else { " …" };
        let place = format!("{} ago{waiting}", seconds(self.last - self.cursor));
        canvas.text(Font::Narrow, place, TRACK.x, y, TEXT);
        let summary = self.summary();
        canvas.text(Font::Narrow, &summary, TRACK.x + TRACK.width - Font::Narrow.measure(&summary).0, y, ACCENT);
        self.draw_track(canvas);
        for (index, (control, _, _, names)) in CONTROLS.into_iter().enumerate() {
            let action = match control {
                Control::Play => if self.is_playing { "Stop" } else { "Play" }.to_owned(),
                Control::MarkIn => "Mark in".to_owned(),
                Control::MarkOut => "Mark out".to_owned(),
                Control::Back => "Back".to_owned(),
                Control::Save => "Save".to_owned(),
                Control::Product => format!("As {}", PRODUCTS[self.product].1),
                Control::Scale => format!("Scale {}×", self.scale),
            };
            let area = control_area(index);
            hint_at(canvas, area.x, area.y + 1, names[usize::from(ui.on_gamepad)], &action);
        }
        let area = control_area(CONTROLS.len());
        hint_at(canvas, area.x, area.y + 1, "←→", "Scrub");
    }

    /// What saving would give.
    fn summary(&self) -> String {
        let size = format!("{}×{}", self.scale as i32 * WIDTH, self.scale as i32 * HEIGHT);
        let length = seconds(self.marks.1 + 1 - self.marks.0);
        match PRODUCTS[self.product].0 {
            Product::Clip(Format::Wav) => format!("{length} of sound"),
            Product::Clip(Format::Mp4) => format!("{length} at {size}, with sound"),
            Product::Clip(_) => format!("{length} at {size}"),
            Product::Picture => format!("this frame at {size}"),
            Product::Replay => "all input since the start".to_owned(),
        }
    }

    fn draw_track(&self, canvas: &mut Canvas) {
        let x_of = |moment: u64| {
            TRACK.x + ((moment - self.first) * (TRACK.width - 1) as u64 / (self.last - self.first).max(1)) as i32
        };
        canvas.fill_rect(TRACK, EDGE);
        let (from, to) = (x_of(self.marks.0), x_of(self.marks.1));
        canvas.fill_rect(Rect { x: from, width: to + 1 - from, ..TRACK }, ACCENT);
        for moment in (self.first..=self.last).rev().step_by(SECOND as usize) {
            canvas.fill_rect(Rect::new(x_of(moment), TRACK.y + 3, 1, 2), NIGHT);
        }
        for x in [from, to] {
            canvas.fill_rect(Rect::new(x, TRACK.y - 2, 1, TRACK.height + 4), ACCENT);
        }
        let head = Rect::new(x_of(self.cursor) - 1, TRACK.y - 3, 3, TRACK.height + 6);
        canvas.fill_rect(grown(head, 1), NIGHT);
        canvas.fill_rect(head, TEXT);
    }
}

/// The game's picture as it shows through the editor.
pub fn shrunk(frame: Frame) -> Frame {
    let mut canvas = Canvas::screen();
    canvas.blit_scaled(&frame.image, frame.image.bounds(), PICTURE, Flip::NONE);
    Frame { image: canvas.into_image(), ..frame }
}

fn control_area(index: usize) -> Rect {
    let (column, row) = (index as i32 % 4, index as i32 / 4);
    Rect::new(TRACK.x + column * 79, HEIGHT - 24 + row * 12, 77, 11)
}
