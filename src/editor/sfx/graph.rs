//! Pictures of an effect: its whole sound, the live wave, and the three things that can be drawn with the mouse.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::console::MouseButton;
use crate::editor::grid;
use crate::editor::kit::*;
use crate::gfx::{Canvas, colour};
use crate::limits::{EFFECT_STEPS, FRAMES_PER_SECOND, WAVE_POINTS};
use crate::sound::{Chip, Effect, Knob, Play, Samples, Step, Wave};

pub const GRAPHS: [Command; 4] = [
    command("", "Sound", "f2", "The whole effect from left to right."),
    command("", "Pitch", "f3", "Draw a tune or a swoop in steps. The right button takes steps off the end."),
    command("", "Volume", "f4", "Draw how loud each step is. The right button takes steps off the end."),
    command("", "Shape", "f5", "Draw one cycle of the wave, which sets its tone."),
];
/// An effect is pictured up to here, since it may be endless.
const LONGEST_FRAMES: usize = 3 * FRAMES_PER_SECOND;
const SAMPLES_PER_PEAK: usize = 40;
const USUAL_STEPS: usize = 32;
const DRAWN_PITCH: RangeInclusive<i32> = -24..=24;

/// The lowest and highest sample in each short stretch of an effect.
#[derive(Default)]
pub struct Outline {
    of: Option<Effect>,
    peaks: Vec<(i16, i16)>,
    seconds: f32,
}

impl Outline {
    fn follow(&mut self, effect: &Effect) {
        if self.of.as_ref() == Some(effect) {
            return;
        }
        let (mut chip, mut frames) = (Chip::default(), 0);
        let voice = chip.play(&Arc::new(effect.clone()), Play::default());
        self.peaks.clear();
        while frames < LONGEST_FRAMES && chip.effect_on(voice).is_some() {
            self.peaks.extend(chip.render().chunks(SAMPLES_PER_PEAK).map(|stretch| {
                stretch.as_flattened().iter().fold((0, 0), |(low, high), &sample| (sample.min(low), sample.max(high)))
            }));
            frames += 1;
        }
        (self.of, self.seconds) = (Some(effect.clone()), frames as f32 / FRAMES_PER_SECOND as f32);
    }

    fn paint(&self, canvas: &mut Canvas, area: Rect, age: Option<f32>) {
        let tallest = self.peaks.iter().map(|&(low, high)| i32::from(high).max(-i32::from(low))).fold(6000, i32::max);
        let y_of = |sample: i16| area.y + area.height / 2 - i32::from(sample) * (area.height / 2 - 2) / tallest;
        let played = age.map_or(0, |age| (age / self.seconds * area.width as f32) as i32);
        for x in 0..area.width {
            let first = x as usize * self.peaks.len() / area.width as usize;
            let count = (self.peaks.len() / area.width as usize).max(1);
            let stretch = self.peaks.iter().skip(first).take(count);
            let (low, high) = stretch.fold((0, 0), |(low, high), peak| (peak.0.min(low), peak.1.max(high)));
            canvas.line(area.x + x, y_of(low), area.x + x, y_of(high), if x < played { ACCENT } else { colour::CYAN });
        }
        let more = if self.seconds >= (LONGEST_FRAMES / FRAMES_PER_SECOND) as f32 { "+" } else { "" };
        canvas.right_label(area.inset(2, 1).cut_top(LINE), &format!("{:.2}{more} s", self.seconds), SOFT);
    }
}

/// `age` is how far into the effect its preview is.
pub fn show(ui: &mut Ui, area: Rect, graph: usize, effect: &mut Effect, outline: &mut Outline, age: Option<f32>) {
    ui.fill(area, WELL);
    match graph {
        0 => ui.paint(|canvas| {
            outline.follow(effect);
            outline.paint(canvas, area, age);
        }),
        1 | 2 => show_steps(ui, area, effect, graph == 1, age),
        _ => {
            let bars = Bars { area, columns: WAVE_POINTS, range: 0..=Effect::WAVE_TOP.into(), base: 8 };
            for (column, level, _) in bars.stroke(ui, "Draw one cycle of the wave") {
                effect.drawn[column] = level as u8;
                effect.set(Knob::Wave, Wave::Drawn as i32);
            }
            let ink = if effect.wave() == Wave::Drawn { GOOD } else { EDGE };
            ui.paint(|canvas| bars.paint(canvas, effect.drawn.iter().map(|&level| (level.into(), ink))));
        }
    }
}

fn show_steps(ui: &mut Ui, area: Rect, effect: &mut Effect, is_pitch: bool, age: Option<f32>) {
    let columns = if effect.steps.len() < USUAL_STEPS { USUAL_STEPS } else { EFFECT_STEPS };
    let range = if is_pitch { DRAWN_PITCH } else { 0..=Step::LOUDEST.into() };
    // The columns keep their width for as long as a stroke lasts, or it would run away from the mouse.
    let columns = if ui.held(area).is_some_and(|_| effect.steps.len() == USUAL_STEPS) { USUAL_STEPS } else { columns };
    let bars = Bars { area, columns, range, base: 0 };
    for (column, level, button) in bars.stroke(ui, "Left button draws, right button shortens") {
        if button == MouseButton::Right {
            effect.steps.truncate(column);
            continue;
        }
        let last = effect.steps.last().copied().unwrap_or(Step::PLAIN);
        effect.steps.resize(effect.steps.len().max(column + 1), last);
        match is_pitch {
            true => effect.steps[column].pitch = level as i8,
            false => effect.steps[column].volume = level as u8,
        }
    }
    ui.paint(|canvas| {
        let playing =
            age.map(|age| (age * 1000.0) as usize / effect.get(Knob::StepTime) as usize % effect.steps.len().max(1));
        let ink = |index| match is_pitch {
            _ if playing == Some(index) => ACCENT,
            true => colour::PINK,
            false => WARNING,
        };
        let level = |step: &Step| if is_pitch { i32::from(step.pitch) } else { step.volume.into() };
        bars.paint(canvas, effect.steps.iter().enumerate().map(|(index, step)| (level(step), ink(index))));
        if effect.steps.is_empty() {
            canvas.centred_label(area.inset(0, 8).cut_top(LINE), "Draw here with the mouse", FAINT);
        }
    });
}

/// A bar chart to draw on.
struct Bars {
    area: Rect,
    columns: usize,
    range: RangeInclusive<i32>,
    /// The level that bars grow from.
    base: i32,
}

impl Bars {
    fn levels(&self) -> i32 {
        self.range.end() - self.range.start() + 1
    }

    fn cell_at(&self, (x, y): (i32, i32)) -> (i32, i32) {
        let column = ((x - self.area.x) * self.columns as i32 / self.area.width).clamp(0, self.columns as i32 - 1);
        (column, self.range.end() - ((y - self.area.y) * self.levels() / self.area.height).clamp(0, self.levels() - 1))
    }

    fn cell(&self, column: i32, level: i32) -> Rect {
        let x_of = |column: i32| self.area.x + column * self.area.width / self.columns as i32;
        let y_of = |level: i32| self.area.y + (self.range.end() - level) * self.area.height / self.levels();
        let level = level.clamp(*self.range.start(), *self.range.end());
        Rect::new(x_of(column), y_of(level), x_of(column + 1) - x_of(column) - 1, y_of(level - 1) - y_of(level))
    }

    /// The columns and levels that the mouse has passed through in this frame.
    fn stroke(&self, ui: &mut Ui, hint: &str) -> Vec<(usize, i32, MouseButton)> {
        ui.hint(self.area, hint);
        ui.cursor(self.area, Cursor::Cross);
        let Some(drag) = ui.drag(self.area) else { return Vec::new() };
        let from = if drag.began { drag.at } else { drag.before };
        grid::line(self.cell_at(from), self.cell_at(drag.at))
            .map(|(column, level)| (column as usize, level, drag.button))
            .collect()
    }

    fn paint(&self, canvas: &mut Canvas, bars: impl Iterator<Item = (i32, u8)>) {
        for level in self.range.clone().filter(|level| (level - self.base) % 12 == 0) {
            let row = Rect { x: self.area.x, width: self.area.width, height: 1, ..self.cell(0, level) };
            canvas.fill_rect(row, if level == self.base { EDGE } else { PANEL });
        }
        for (column, (level, ink)) in (0..).zip(bars) {
            let (top, base) = (self.cell(column, level), self.cell(column, self.base));
            canvas.fill_rect(Rect::from_corners(top.x, top.y, top.right() - 1, base.y), RAISED);
            canvas.fill_rect(Rect { height: top.height.max(2), ..top }.intersection(self.area), ink);
        }
    }
}

/// The wave that is sounding now, started at a rising crossing so that it stands still.
pub fn show_scope(ui: &mut Ui, area: Rect, samples: &Samples) {
    const SAMPLES_PER_PIXEL: usize = 8;
    ui.hint(area, "The wave as it plays");
    ui.paint(|canvas| {
        canvas.fill_rect(area, WELL);
        let spare = samples.len().saturating_sub(area.width as usize * SAMPLES_PER_PIXEL);
        let start = samples[..spare].windows(2).position(|pair| pair[0][0] < 0 && pair[1][0] >= 0).unwrap_or(0);
        let reach = area.height / 2 - 1;
        let y_of = |&[left, right]: &[i16; 2]| {
            area.y + area.height / 2 - ((i32::from(left) + i32::from(right)) * reach / 20_000).clamp(-reach, reach)
        };
        let heights: Vec<i32> =
            samples[start..].iter().step_by(SAMPLES_PER_PIXEL).take(area.width as usize).map(y_of).collect();
        (area.x..).zip(heights.windows(2)).for_each(|(x, pair)| canvas.line(x, pair[0], x + 1, pair[1], GOOD));
    });
}
