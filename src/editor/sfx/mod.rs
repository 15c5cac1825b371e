//! The sound effect editor: generators along the top, the cart's effects at the left, a graph, and the knobs below.

mod graph;
mod knobs;
pub(super) mod shelf;

use std::sync::Arc;

use super::kit::*;
use super::piano::{PREVIEW_VOICE, Piano, Struck};
use super::{Document, Editor};
use crate::cart::Mention;
use crate::cart::sound_text::{read_effects, write_effects};
use crate::limits::described;
use crate::sound::starters::{self, Family};
use crate::sound::{Effect, Generator, Play, Sounds};

const GENERATOR_HELP: &str =
    "Makes a new effect of this kind and plays it. Press it again for another in the same place, until you like one.";
const GENERATORS: [Command; Generator::ALL.len()] = [
    command("", "Pickup", "shift+p", GENERATOR_HELP),
    command("", "Laser", "shift+l", GENERATOR_HELP),
    command("", "Explosion", "shift+e", GENERATOR_HELP),
    command("", "Power-up", "shift+u", GENERATOR_HELP),
    command("", "Hit", "shift+h", GENERATOR_HELP),
    command("", "Jump", "shift+j", GENERATOR_HELP),
    command("", "Blip", "shift+b", GENERATOR_HELP),
    command("", "Random", "shift+r", GENERATOR_HELP),
];
const MUTATE: Command = command("", "Mutate", "shift+m", "Nudges every knob that is in use, for a near relation.");
const PLAY: Command =
    command("play", "Play", "space", "The letter keys play it as an instrument, laid out like a piano.");
const STOP: Command = command("sound_stop", "Stop", "space", "");
const NAME: Command =
    command("", "Name", "", "What events and sfx(\"name\") call it. Songs can use it as an instrument.");
const NEW: Command = command("plus", "New effect", "shift+n", "Starts from a plain beep, or from a built-in sound.");
const DUPLICATE: Command = command("copy", "Duplicate", "ctrl+d", "");
const DELETE: Command = command("delete", "Delete this effect", "delete", "");
const COPY: Command = command("", "Copy the effect", "ctrl+c", "");
const PASTE: Command = command("", "Paste an effect", "ctrl+v", "");
const CLIPBOARD: &str = "sound effect";

#[derive(Clone, Default)]
pub struct View {
    effect: usize,
    list: List,
    graph: usize,
    group: usize,
}

#[derive(Default)]
pub struct SfxEditor {
    view: View,
    piano: Piano,
    outline: graph::Outline,
    /// What a generator last made. While that is untouched, the same generator replaces it.
    rolled: Option<(Generator, Arc<Effect>)>,
    /// A change is heard once the drag that makes it is over.
    is_unheard: bool,
}

impl Editor for SfxEditor {
    const TAB: Command<'static> = command(
        "sound",
        "Sound",
        "ctrl+7",
        "Sound effects, which are also instruments. Press a kind along the top until you like what you hear.",
    );

    type View = View;

    fn view(&mut self) -> &mut View {
        &mut self.view
    }

    fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let mut page = BODY.inset(GAP, GAP);
        self.view.effect = shelf::nearest(&document.cart().sounds.effects, self.view.effect);
        self.show_generators(ui, document, page.cut_top(BUTTON));
        page.cut_top(GAP);
        let panel = page.cut_bottom(knobs::HEIGHT);
        page.cut_bottom(GAP);
        self.show_list(ui, document, page.cut_left(72));
        page.cut_left(GAP);
        ui.meter(described::SOUND_EFFECTS, document.cart().sounds.effects.len());

        let Some(before) = self.current(document) else {
            ui.enabled(false, |ui| knobs::show(ui, panel, &mut self.view.group, &mut Effect::default()));
            return ui.paint(|canvas| {
                canvas.fill_rect(page, WELL);
                canvas.paragraph(page.inset(24, 24), "Press a kind of sound above. Press it again for another.", FAINT);
            });
        };
        let mut effect = Effect::clone(&before);
        self.show_toolbar(ui, document, page.cut_top(ROW), &mut effect);
        page.cut_top(GAP);
        let age = document.chip.effect_on(PREVIEW_VOICE).map(|(_, seconds)| seconds);
        graph::show_scope(ui, page.cut_right(44), document.chip.samples());
        page.cut_right(GAP);
        graph::show(ui, page, self.view.graph, &mut effect, &mut self.outline, age);
        knobs::show(ui, panel, &mut self.view.group, &mut effect);
        if effect.name != before.name {
            document.edit("rename the effect", |cart| {
                let sounds = Arc::make_mut(&mut cart.sounds);
                sounds.effects.remove(&self.view.effect);
                effect.name = shelf::free_effect_name(sounds, &effect.name);
                sounds.effects.insert(self.view.effect, effect.clone().into());
                cart.follow_sound(Mention::Sound(&before.name), &effect.name);
            });
        } else if effect != *before {
            self.is_unheard |= self.store(document, "change the effect", self.view.effect, effect);
        }
        self.listen(ui, document);
    }
}

impl SfxEditor {
    fn current(&self, document: &Document) -> Option<Arc<Effect>> {
        document.cart().sounds.effects.get(&self.view.effect).cloned()
    }

    fn store(&mut self, document: &mut Document, name: &str, number: usize, effect: Effect) -> bool {
        let is_stored =
            document.edit(name, |cart| _ = Arc::make_mut(&mut cart.sounds).effects.insert(number, effect.into()));
        if is_stored {
            self.view.effect = number;
        }
        is_stored
    }

    /// Stores an effect under the first free number, with a name that is free too.
    fn add(&mut self, document: &mut Document, edit: &str, mut effect: Effect) -> bool {
        let sounds = document.cart().sounds.clone();
        effect.name = shelf::free_effect_name(&sounds, &effect.name);
        self.is_unheard = self.store(document, edit, shelf::free_number(&sounds.effects), effect);
        self.is_unheard
    }

    fn listen(&mut self, ui: &mut Ui, document: &mut Document) {
        let Some(effect) = self.current(document) else { return };
        if ui.any_drag().is_none_or(|drag| drag.ended || drag.began) && std::mem::take(&mut self.is_unheard) {
            document.chip.play(&effect, Play { voice: Some(PREVIEW_VOICE), ..Play::default() });
        }
        if let Some(Struck::Note(note)) = self.piano.listen(ui, &mut document.chip, 4) {
            self.piano.hold(&mut document.chip, &effect, note);
        }
    }

    fn show_generators(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect) {
        let (current, seed) = (self.current(document), ui.frame() ^ document.revision() << 32);
        if ui.enabled(current.is_some(), |ui| ui.button(area.cut_right(40), MUTATE))
            && let Some(effect) = &current
        {
            self.is_unheard = self.store(document, "mutate the effect", self.view.effect, effect.mutated(seed));
        }
        area.cut_right(GAP);
        let Some(generator) = ui.tabs(area, &GENERATORS, usize::MAX).map(|index| Generator::ALL[index]) else { return };
        let mut effect = generator.make(seed);
        let is_made = match current.filter(|current| self.rolled == Some((generator, current.clone()))) {
            Some(replaced) => {
                effect.name.clone_from(&replaced.name);
                self.is_unheard = true;
                self.store(document, "make another effect", self.view.effect, effect)
            }
            None => {
                effect.name = generator.name().to_owned();
                self.add(document, "make an effect", effect)
            }
        };
        self.rolled = self.current(document).filter(|_| is_made).map(|effect| (generator, effect));
    }

    fn show_list(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect) {
        let (sounds, current) = (document.cart().sounds.clone(), self.current(document));
        let mut tools = area.cut_bottom(BUTTON);
        let numbers: Vec<usize> = sounds.effects.keys().copied().collect();
        let names: Vec<String> = numbers.iter().map(|&number| shelf::effect_label(&sounds, number)).collect();
        let selected = numbers.iter().position(|&number| number == self.view.effect);
        let clicked = ui.text_list(area, &mut self.view.list, &names, selected);
        if let Some(index) = clicked.or_else(|| ui.list_keys(selected?, numbers.len())) {
            (self.view.effect, self.is_unheard) = (numbers[index], true);
        }

        let button = tools.cut_left(BUTTON);
        let choices = || {
            let built_in =
                shelf::instrument_menu(&Sounds::default(), &[Family::Effect, Family::Instrument, Family::Drum]);
            [(Item::new("A plain beep"), None)].into_iter().chain(built_in)
        };
        if ui.tool(button, NEW, false) {
            ui.open("new effect", Menu::new(button, choices().map(|(item, _)| item)));
        }
        if let Some((_, number)) = ui.chosen("new effect").and_then(|index| choices().nth(index)) {
            let starter = number.map(|number| Effect::clone(&starters::all()[number - starters::FIRST]));
            self.add(document, "add an effect", starter.unwrap_or_else(|| Effect::with("beep", &[])));
        }
        if ui.command(PASTE)
            && let Some(text) = ui.paste_data::<String>(CLIPBOARD)
            && let Some(effect) = read_effects(&text).ok().and_then(|effects| effects.into_values().next())
        {
            self.add(document, "paste an effect", Effect::clone(&effect));
        }
        ui.enabled(current.is_some(), |ui| {
            let pressed =
                [ui.tool(tools.cut_left(BUTTON), DUPLICATE, false), ui.tool(tools.cut_right(BUTTON), DELETE, false)];
            let (Some(effect), number) = (current, self.view.effect) else { return };
            if pressed[0] {
                self.add(document, "duplicate the effect", Effect::clone(&effect));
            } else if pressed[1] {
                document.edit("delete the effect", |cart| {
                    Arc::make_mut(&mut cart.sounds).effects.remove(&number);
                    shelf::release_users(cart, Mention::Sound(&effect.name)).into_iter().for_each(|news| ui.warn(news));
                });
            } else if ui.command(COPY) {
                ui.copy_data(CLIPBOARD, &write_effects(&[(number, effect)].into()));
                ui.notify("Copied the effect");
            }
        });
    }

    fn show_toolbar(&mut self, ui: &mut Ui, document: &mut Document, mut area: Rect, effect: &mut Effect) {
        // A short effect is better started again than stopped.
        let is_long = document.chip.effect_on(PREVIEW_VOICE).is_some() && effect.duration() > 1.5;
        if ui.tool(area.cut_left(BUTTON), if is_long { STOP } else { PLAY }, false) {
            document.chip.stop_all();
            self.is_unheard = !is_long;
        }
        area.cut_left(GAP);
        self.view.graph = ui.tabs(area.cut_right(140), &graph::GRAPHS, self.view.graph).unwrap_or(self.view.graph);
        area.cut_right(GAP);
        if let Some(name) = ui.text_field(area, NAME, &effect.name) {
            effect.name = name.trim().to_owned();
        }
    }
}
