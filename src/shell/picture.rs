//! Putting together what the player sees: a screen or a game, and the shell's own layer over it.

use super::{Screen, Shell, clip_editor, style};
use crate::console::Frame;
use crate::editor::Workbench;
use crate::editor::debugger::Debugger;
use crate::gfx::{Canvas, Palette, Rgb};

impl Shell {
    /// The picture of the game or the editors, with nothing of the shell's over it.
    pub fn frame(&self) -> Option<Frame> {
        match &self.screen {
            Screen::Play(play) => Some(self.debugger().map_or_else(|| play.frame().clone(), Debugger::picture)),
            Screen::Editors(_) => self.workbench().map(Workbench::picture),
            _ => None,
        }
    }

    /// What the player sees, 320x200, row by row.
    pub fn picture(&self) -> Vec<Rgb> {
        let own_palette = Palette::with_cart_colours(&style::OWN_COLOURS);
        let mut scene = Canvas::screen();
        let mut layer = Canvas::screen();
        let mut is_dimmed = self.pause.is_some();
        match &self.screen {
            Screen::Boot(boot) => boot.draw(&mut scene),
            Screen::Shelf => is_dimmed |= self.shelf.draw(&mut scene, &mut layer, &self.ui),
            Screen::Error(error) => error.draw(&mut scene),
            Screen::Recovery(question, _) => {
                scene.clear(style::NIGHT);
                question.draw(&mut scene, |_| false);
            }
            Screen::Adoption(adoption) => {
                scene.clear(style::NIGHT);
                adoption.question.draw(&mut scene, |_| false);
            }
            Screen::Play(_) if self.debugger.is_some() => {}
            Screen::Play(play) if play.is_stuck() && self.pause.is_none() => {
                style::banner(&mut layer, "This frame is taking a very long time. Esc stops the cart.");
            }
            Screen::Play(play) if self.workbench.is_some() => {
                style::meters(&mut layer, &play.machine().meters().usage())
            }
            Screen::Play(_) | Screen::Editors(_) => {}
        }
        let play = if let Screen::Play(play) = &self.screen { Some(play) } else { None };
        play.filter(|_| self.pause.is_none() && self.debugger.is_none())
            .inspect(|play| play.draw_time_travel(&mut layer, &self.ui));
        let is_in_clip_editor = play.is_some_and(|play| play.is_in_clip_editor());
        let frame = self.frame().map(|frame| if is_in_clip_editor { clip_editor::shrunk(frame) } else { frame });
        let (below, mut palette) = match &frame {
            Some(frame) => (&frame.image, frame.palette.clone()),
            None => (scene.image(), own_palette.clone()),
        };
        if is_dimmed || play.is_some_and(|play| play.is_behind_a_menu()) {
            palette = palette.faded(own_palette[style::SHADOW], 0.6);
        }
        self.pause.iter().for_each(|pause| pause.draw(&mut layer, &self.settings));
        self.capture_progress
            .iter()
            .for_each(|percent| style::toast(&mut layer, &format!("Saving the clip: {percent:2}%")));
        if self.notice.1 > 0 && !self.is_editing() && self.debugger().is_none() {
            style::banner(&mut layer, &self.notice.0);
        }
        let shown = |(&over, &under)| if over == style::CLEAR { palette[under] } else { own_palette[over] };
        layer.image().pixels.iter().zip(&below.pixels).map(shown).collect()
    }
}
