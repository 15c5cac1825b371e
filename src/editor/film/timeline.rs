//! The timeline: a ruler with the markers, the clips as thumbnails, the captions, and the sound.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::cutting::{self, Piece};
use super::display::Thumbnails;
use super::{FilmEditor, Open, clock};
use crate::editor::Document;
use crate::editor::kit::*;
use crate::gfx::colour;
use crate::sound::{BLOCK_SAMPLES, Recording};

const STRIP: i32 = 22;
const WAVE: i32 = 7;
pub const SHORT_HEIGHT: i32 = LINE + STRIP;
pub const HEIGHT: i32 = SHORT_HEIGHT + LINE + WAVE;
/// How near to a clip's end a press takes hold of it, and how far a clip is dragged before it moves.
const GRIP: i32 = 3;
const SLACK: i32 = 6;

const ZOOM_IN: Command = command("", "Zoom the timeline in", "= shift+=", "The wheel zooms too.");
const ZOOM_OUT: Command = command("", "Zoom the timeline out", "-", "");

#[derive(Default)]
pub struct Timeline {
    /// Pixels a frame. Without it the whole film is shown.
    zoom: Option<f64>,
    /// The frame at the left.
    first: f64,
    gesture: Option<Gesture>,
    thumbnails: Thumbnails,
    /// How loud each block of a soundtrack is.
    peaks: (Option<Arc<Recording>>, HashMap<usize, i32>),
}

/// With the number of a clip.
#[derive(Clone, Copy)]
enum Gesture {
    Move(usize),
    TrimStart(usize),
    TrimEnd(usize),
}

/// Where frames are on the screen.
#[derive(Clone, Copy)]
struct Ruler {
    area: Rect,
    first: f64,
    zoom: f64,
}

impl Ruler {
    fn x_of(self, frame: usize) -> i32 {
        self.area.x + ((frame as f64 - self.first) * self.zoom).round() as i32
    }

    fn place_at(self, x: i32) -> f64 {
        self.first + (f64::from(x - self.area.x) + 0.5) / self.zoom
    }

    fn span(self, frames: &Range<usize>, row: Rect) -> Rect {
        Rect { x: self.x_of(frames.start), width: (self.x_of(frames.end) - self.x_of(frames.start)).max(1), ..row }
    }
}

fn thumbnail_width(open: &Open) -> i32 {
    ((STRIP - 2) * open.film.reel.width as i32 / open.film.reel.height as i32).clamp(8, 48)
}

impl Timeline {
    /// It zooms about the playhead, and scrolls to keep that in view.
    fn settle(&mut self, ui: &mut Ui, area: Rect, open: &Open, has_keys: bool) -> Ruler {
        let (frames, width, closest) =
            (open.film.frames() as f64, f64::from(area.width), f64::from(thumbnail_width(open) + 1));
        let (whole, playhead) = ((width / frames).min(closest), open.frame as f64);
        let keyed = if has_keys { i32::from(ui.command(ZOOM_IN)) - i32::from(ui.command(ZOOM_OUT)) } else { 0 };
        let before = self.zoom.unwrap_or(whole).clamp(whole, closest);
        let zoom = (before * 1.5f64.powi((ui.wheel(area) + keyed).signum())).clamp(whole, closest);
        self.zoom = (zoom > whole * 1.01).then_some(zoom);
        let first = playhead - (playhead - self.first) * before / zoom;
        let margin = if ui.held(area).is_some() { 0.0 } else { width / 10.0 / zoom };
        self.first = first
            .max(playhead + 1.0 + margin - width / zoom)
            .min(playhead - margin)
            .min(frames - width / zoom)
            .max(0.0);
        Ruler { area, first: self.first, zoom }
    }

    fn paint_wave(&mut self, canvas: &mut Canvas, ruler: Ruler, row: Rect, open: &Open) {
        let Some(sound) = &open.film.sound else { return };
        if !self.peaks.0.as_ref().is_some_and(|known| Arc::ptr_eq(known, sound)) {
            self.peaks = (Some(sound.clone()), HashMap::new());
        }
        let samples_a_frame = open.film.rate().seconds_of(1) * f64::from(sound.shape().rate);
        for x in row.x..ruler.x_of(open.film.frames()).min(row.right()) {
            let block = (ruler.place_at(x) * samples_a_frame) as usize / BLOCK_SAMPLES;
            let loudest = || sound.block(block).as_flattened().iter().map(|sample| i32::from(*sample).abs()).max();
            let peak = *self.peaks.1.entry(block).or_insert_with(|| loudest().unwrap_or(0));
            let height = 1 + 2 * (peak.isqrt() / 40).min(row.height / 2);
            canvas.fill_rect(Rect { x, width: 1, ..row }.middle(1, height), if height > 1 { GOOD } else { RAISED });
        }
    }
}

fn paint_ruler(canvas: &mut Canvas, ruler: Ruler, row: Rect, open: &Open) {
    let (rate, markers) = (open.film.rate().per_second(), &open.film.script.markers);
    let mut steps = [1, 2, 5, 10, 30, 60, 300, 600, 3600].into_iter();
    let step = steps.find(|seconds| f64::from(*seconds) * rate * ruler.zoom >= 30.0).unwrap_or(36_000) as usize;
    let flags: Vec<Rect> = (markers.iter().enumerate())
        .map(|(index, marker)| {
            let (x, next) =
                (ruler.x_of(marker.frame), markers.get(index + 1).map_or(i32::MAX / 2, |next| ruler.x_of(next.frame)));
            Rect { x, width: (text_width(&marker.name) + 3).min(next - x - 1).max(1), ..row }
        })
        .collect();
    for second in ((ruler.first / rate) as usize / step * step..).step_by(step) {
        let (frame, text) = ((second as f64 * rate).round() as usize, format!("{}:{:02}", second / 60, second % 60));
        let label = Rect { x: ruler.x_of(frame) + 2, width: text_width(&text), ..row };
        if frame >= open.film.frames() || label.x > row.right() {
            break;
        }
        canvas.fill_rect(Rect::new(label.x - 2, row.y + 3, 1, row.height - 3), EDGE);
        if flags.iter().all(|flag| flag.intersection(label).is_empty()) {
            canvas.label(label, &text, FAINT);
        }
    }
    for (flag, marker) in flags.into_iter().zip(markers).filter(|(flag, _)| !flag.intersection(row).is_empty()) {
        canvas.fill_rect(flag, WARNING);
        canvas.label(
            Rect { x: flag.x + 2, width: flag.width - 2, ..flag },
            if flag.width > 8 { &marker.name } else { "" },
            WELL,
        );
    }
}

impl FilmEditor {
    /// The area is [`HEIGHT`] high, or [`SHORT_HEIGHT`] for the pictures alone, which cannot then be dragged about.
    pub(super) fn show_timeline(&mut self, ui: &mut Ui, document: &mut Document, area: Rect, open: &Open) {
        let (clips, is_whole, mut rows) = (cutting::clips(&open.film), area.height == HEIGHT, area);
        let ruler = self.timeline.settle(ui, area, open, is_whole);
        let [top, strip, words, wave] = [LINE, STRIP, LINE, WAVE].map(|height| rows.cut_top(height));
        let frame_at = |x: i32| (ruler.place_at(x) as usize).min(open.film.frames() - 1);
        let grip_at = |(x, y): (i32, i32)| {
            let number = clips.partition_point(|clip| clip.end <= frame_at(x));
            let clip = ruler.span(&clips[number], strip);
            (is_whole && clip.contains(x, y)).then_some(match x {
                _ if clip.width < 4 * GRIP => Gesture::Move(number),
                _ if x < clip.x + GRIP => Gesture::TrimStart(number),
                _ if x >= clip.right() - GRIP => Gesture::TrimEnd(number),
                _ => Gesture::Move(number),
            })
        };
        let (cursor, advice) = match self.timeline.gesture.or(grip_at(ui.mouse())) {
            Some(Gesture::Move(_)) if clips.len() > 1 => (Cursor::Move, "Drag the clip to move it"),
            Some(Gesture::TrimStart(_) | Gesture::TrimEnd(_)) => (Cursor::ResizeAcross, "Drag to trim the clip"),
            _ => (Cursor::Arrow, "Drag to scrub. The wheel zooms"),
        };
        let pointed = frame_at(ui.mouse().0);
        ui.hint(area, &format!("{}  {advice}", clock(open.film.rate().seconds_of(pointed))));
        ui.cursor(area, cursor);
        // The gap between clips that is nearest.
        let gap_at =
            |x: i32| clips.iter().filter(|clip| (clip.start + clip.end) as f64 / 2.0 < ruler.place_at(x)).count();
        let is_moving = |drag: &Drag| (drag.at.0 - drag.from.0).abs() > SLACK && clips.len() > 1;
        if let Some(drag) = ui.drag(area) {
            if drag.began {
                self.timeline.gesture = grip_at(drag.at).filter(|_| drag.button == MouseButton::Left);
            }
            let gesture = self.timeline.gesture;
            let within =
                |number: usize| clips.get(number).map_or(0, |clip| frame_at(drag.at.0).clamp(clip.start, clip.end - 1));
            let frame = match gesture {
                Some(Gesture::TrimStart(number) | Gesture::TrimEnd(number) | Gesture::Move(number)) => within(number),
                None => frame_at(drag.at.0),
            };
            (self.view.frame, self.playing) = (frame, None);
            let open = &Open { frame, ..open.clone() };
            match gesture.filter(|_| drag.ended && (drag.at.0 - drag.from.0).abs() > GRIP) {
                Some(Gesture::TrimStart(_)) => self.trim(document, open, true),
                Some(Gesture::TrimEnd(_)) => self.trim(document, open, false),
                Some(Gesture::Move(number)) if is_moving(&drag) => {
                    let gap = gap_at(drag.at.0);
                    self.move_clip(document, open, if gap > number { gap - 1 } else { gap });
                }
                _ => {}
            }
        }
        let held = ui.held(area);
        self.timeline.gesture.take_if(|_| held.is_none());

        let (cart, timeline, size) = (document.cart(), &mut self.timeline, (thumbnail_width(open), STRIP - 2));
        ui.clipped(area, |ui| {
            ui.paint(|canvas| {
                canvas.fill_rect(area, WELL);
                paint_ruler(canvas, ruler, top, open);
                for clip in clips.iter().filter(|clip| !ruler.span(clip, strip).intersection(area).is_empty()) {
                    let place = ruler.span(clip, strip);
                    canvas.set_clip(place.inset(1, 1).intersection(area));
                    let passed = (area.x - place.x).max(0) / (size.0 + 1);
                    for x in
                        (place.x + passed * (size.0 + 1)..place.right().min(area.right())).step_by(size.0 as usize + 1)
                    {
                        let (cell, frame) = (
                            Rect::new(x + 1, strip.y + 1, size.0, size.1),
                            frame_at(x + 1).clamp(clip.start, clip.end - 1),
                        );
                        let image =
                            timeline.thumbnails.get(&cart, &open.film, frame, (size.0 as usize, size.1 as usize));
                        canvas.checkers(cell, 4);
                        canvas.art(|canvas| _ = canvas.draw_image(image, cell.x, cell.y));
                    }
                    canvas.set_clip(area);
                    canvas.rect(place, if clip.contains(&open.frame) && clips.len() > 1 { ACCENT } else { EDGE });
                }
                for caption in open.film.script.captions.iter().filter(|_| is_whole) {
                    let place = ruler.span(&caption.frames, words).intersection(area);
                    if !place.is_empty() {
                        canvas.fill_rect(Rect { width: (place.width - 1).max(1), ..place }, SELECTED);
                        canvas.label(place.inset(2, 0), if place.width > 14 { &caption.text } else { "" }, TEXT);
                    }
                }
                timeline.paint_wave(canvas, ruler, wave, open);
                match (timeline.gesture, held) {
                    (Some(Gesture::TrimStart(_)), _) => canvas.dim(ruler.span(&(open.clip().start..open.frame), strip)),
                    (Some(Gesture::TrimEnd(_)), _) => canvas.dim(ruler.span(&(open.frame + 1..open.clip().end), strip)),
                    (Some(Gesture::Move(_)), Some(drag)) if is_moving(&drag) => {
                        let x = ruler.x_of(clips.get(gap_at(drag.at.0)).map_or(open.film.frames(), |clip| clip.start));
                        canvas.dim(ruler.span(&open.clip(), strip));
                        canvas.fill_rect(Rect::new(x - 2, strip.y - 2, 4, STRIP + 4), colour::CYAN);
                    }
                    _ => {}
                }
                let playhead = ruler.span(&(open.frame..open.frame + 1), area);
                if playhead.width > 2 * GRIP {
                    canvas.rect(Rect { y: strip.y, height: STRIP, width: playhead.width + 1, ..playhead }, TEXT);
                }
                canvas.fill_rect(Rect::new(playhead.x - 1, strip.y, 3, STRIP), SHADOW);
                canvas.fill_rect(Rect { width: 1, ..playhead }, TEXT);
                canvas.fill_rect(Rect::new(playhead.x - 1, area.y, 3, 2), TEXT);
            })
        });
    }

    /// Takes away what the playhead's clip has before it, or after it.
    pub(super) fn trim(&mut self, document: &mut Document, open: &Open, is_start: bool) {
        let clip = open.clip();
        let (gone, frame) =
            if is_start { (clip.start..open.frame, clip.start) } else { (open.frame + 1..clip.end, open.frame) };
        if !gone.is_empty() {
            self.splice(document, open, "trim a clip", cutting::replacing(&open.film, gone, []), frame);
        }
    }

    /// Makes the playhead's clip the one with this number.
    pub(super) fn move_clip(&mut self, document: &mut Document, open: &Open, to: usize) {
        let (mut pieces, from) = (cutting::pieces(&open.film), open.clip_number());
        if to < pieces.len() && to != from {
            let moved = pieces.remove(from);
            let frame =
                pieces[..to].iter().map(|piece: &Piece| piece.length).sum::<usize>() + open.frame - moved.frames.start;
            pieces.insert(to, moved);
            self.splice(document, open, "move a clip", pieces, frame);
        }
    }
}
