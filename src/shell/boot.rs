//! The boot screen: a Plus/4 wakes up, and a train of little carts rolls in with its name.

use super::audio::Audio;
use super::railway::{self, ENGINE_WIDTH, TUB_WIDTH};
use super::style::{HEIGHT, RAINBOW, WIDTH, grown, ted};
use crate::gfx::{Canvas, Font, Rect, colour};
use crate::limits::SAVED_DATA_BYTES;

const BORDER: u8 = 0x6e;
const RAIL_Y: i32 = 150;
const TUB_PITCH: i32 = TUB_WIDTH + 2;
const TRAIN_LENGTH: i32 = ENGINE_WIDTH + 8 * TUB_PITCH;

// In frames.
const STOPS: i32 = 48;
const READY: i32 = 56;
const ENDS: i32 = 100;

#[derive(Default)]
pub struct Boot {
    frame: i32,
}

impl Boot {
    /// False once it is over.
    pub fn step(&mut self) -> bool {
        self.frame += 1;
        self.frame < ENDS
    }

    /// The engine puffs in from the right, each letter rings as it hops, and the whistle blows a major chord.
    pub fn play_jingle(&self, audio: &mut Audio) {
        const PUFFS: [i32; 6] = [0, 5, 11, 18, 26, 35];
        const LETTERS: [u8; 8] = [67, 69, 72, 74, 76, 79, 81, 84];
        const WHISTLE: [u8; 3] = [72, 76, 79];
        let pan = |x: i32| (2 * x - WIDTH) as f32 / WIDTH as f32 * 0.7;
        if let Some(puff) = PUFFS.iter().position(|frame| *frame == self.frame) {
            audio.strike("snare", [52, 46][puff % 2], 0.1, 0.4, pan(front_at(self.frame)));
        }
        for (place, note) in (0..).zip(LETTERS).filter(|(place, _)| self.frame == STOPS - 6 + 2 * place) {
            audio.strike("bell", note, 0.1, 0.5, pan(front_at(STOPS) + ENGINE_WIDTH + place * TUB_PITCH));
        }
        for (_, seconds) in [(READY + 6, 0.08), (READY + 17, 0.45)].into_iter().filter(|(at, _)| *at == self.frame) {
            WHISTLE.into_iter().for_each(|note| audio.strike("flute", note, seconds, 0.5, -0.2));
        }
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let paper = grown(Rect::new(0, 0, WIDTH, HEIGHT), -14);
        canvas.clear(BORDER);
        canvas.fill_rect(paper, colour::WHITE);
        canvas.set_clip(paper);
        self.draw_greeting(canvas, paper.x + 8, paper.y + 10);
        railway::track(canvas, RAIL_Y);
        self.draw_train(canvas);
        canvas.reset_clip();
    }

    fn draw_greeting(&self, canvas: &mut Canvas, x: i32, y: i32) {
        let version = concat!(env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
        let greeting = format!("RAILCART V{version} {SAVED_DATA_BYTES} BYTES FREE");
        canvas.text(Font::Wide, &greeting[..greeting.len().min(self.frame as usize)], x, y, colour::BLACK);
        if self.frame >= READY {
            canvas.text(Font::Wide, "READY.", x, y + 18, colour::BLACK);
            if (self.frame - READY) % 30 < 18 {
                canvas.fill_rect(Rect::new(x, y + 28, 8, 8), colour::BLACK);
            }
        }
    }

    fn draw_train(&self, canvas: &mut Canvas) {
        let front = front_at(self.frame);
        for born in (0..self.frame).step_by(5).filter(|born| self.frame - born < 32) {
            let age = self.frame - born;
            let shade = if age < 16 { ted(5, 1) } else { ted(6, 1) };
            canvas.fill_circle(front_at(born) + 8 + age / 3, RAIL_Y - 36 - age, 2 + age.min(38 - age) / 5, shade);
        }
        railway::coupling(canvas, front + ENGINE_WIDTH, RAIL_Y, TRAIN_LENGTH - ENGINE_WIDTH - 8);
        railway::engine(canvas, front, RAIL_Y);
        for ((place, &letter), hue) in (0..).zip(b"RAILCART").zip(RAINBOW) {
            let x = front + ENGINE_WIDTH + 2 + place * TUB_PITCH;
            // The jolt of stopping runs down the train and throws each letter up in turn.
            let since_jolt = (self.frame - (STOPS - 6) - 2 * place).clamp(0, 16);
            let hop = since_jolt * (16 - since_jolt) / 7;
            canvas.scaled_text(Font::Wide, [letter], x + 3, RAIL_Y - 39 - hop, ted(3, hue), 3);
            railway::tub(canvas, x, RAIL_Y, hue);
        }
    }
}

/// The train brakes evenly to a halt in the middle.
fn front_at(frame: i32) -> i32 {
    let (halt, left) = ((WIDTH - TRAIN_LENGTH) / 2, (STOPS - frame).max(0));
    halt + (WIDTH - halt) * left * left / (STOPS * STOPS)
}
