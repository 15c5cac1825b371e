//! The dialog that a condition or an action is built in: first its phrase, then each of its slots in turn.

use super::browser::Browser;
use super::filler::Filler;
use super::outline::{Side, Spot};
use super::sentence::{LEADING, Sentence};
use crate::cart::events::{Argument, Clause, Event, Expression, Named, Phrase, Slot, Takes};
use crate::cart::{Cart, Mention};
use crate::editor::kit::*;
use crate::editor::object::kinds::placed_count;
use crate::limits::ANSWERS;

const AREA: Rect = Rect::new(7, BODY.y + 5, 306, 166);
const BACK: Command = command("left", "Back", "", "");

/// What the clause is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It starts an event, which goes before a row.
    NewEvent(usize),
    Add(Spot),
    /// It is joined by `or` to the condition above.
    Alternative(Spot),
    Replace(Spot),
}

pub enum Progress {
    Open,
    Dismissed,
    Built(Clause),
}

struct Draft {
    clause: Clause,
    /// How many arguments have been chosen, and which is being chosen now.
    filled: usize,
    at: usize,
    filler: Filler,
}

pub struct Builder {
    pub purpose: Purpose,
    /// The document's when it opened. Its purpose holds for no other.
    pub revision: u64,
    browser: Option<Browser>,
    draft: Option<Draft>,
    /// The kinds that its event already names.
    kinds: Vec<String>,
    /// Every slot is asked for in turn, though all are filled.
    asks_for_all: bool,
}

impl Purpose {
    fn side(self) -> Side {
        match self {
            Purpose::NewEvent(_) | Purpose::Alternative(_) => Side::When,
            Purpose::Add(spot) | Purpose::Replace(spot) => spot.side,
        }
    }
}

impl Draft {
    fn new(clause: Clause, filled: usize, at: usize) -> Option<Draft> {
        let (slot, argument) = clause.filled_slots().nth(at)?;
        Some(Draft { filler: Filler::new(slot, argument), clause, filled, at })
    }

    fn slot(&self) -> Option<&'static Slot> {
        self.clause.filled_slots().nth(self.at).map(|(slot, _)| slot)
    }
}

impl Builder {
    /// Starts at the menu of phrases.
    pub fn new(purpose: Purpose, revision: u64, event: Option<&Event>, topic: &str) -> Builder {
        let mut kinds = Vec::new();
        event.inspect(|event| {
            event.mentions(&mut |mention| {
                kinds.extend(matches!(mention, Mention::Kind(_)).then(|| mention.name().to_owned()))
            })
        });
        let browser = Browser::new(purpose.side(), matches!(purpose, Purpose::NewEvent(_))).at(topic);
        Builder { purpose, revision, browser: Some(browser), draft: None, kinds, asks_for_all: false }
    }

    /// Changes one argument of a clause, if it has that one.
    pub fn for_argument(spot: Spot, revision: u64, clause: &Clause, index: usize) -> Option<Builder> {
        let draft = Draft::new(clause.clone(), clause.arguments.len(), index)?;
        Some(Builder {
            purpose: Purpose::Replace(spot),
            revision,
            browser: None,
            draft: Some(draft),
            kinds: Vec::new(),
            asks_for_all: false,
        })
    }

    /// The sound that the maker has just come to in a list.
    pub fn take_sound(&mut self) -> Option<String> {
        self.draft.as_mut()?.filler.take_sound()
    }

    pub fn ask_for_all(&mut self) {
        self.asks_for_all = true;
    }

    pub fn show(&mut self, ui: &mut Ui, cart: &Cart) -> Progress {
        ui.fill(BODY, WELL);
        let shown = ui.overlay(AREA, |ui| {
            let mut area = AREA.inset(3, 3);
            let mut head = area.cut_top(if self.draft.is_some() { 2 * LEADING + BUTTON } else { BUTTON });
            area.cut_top(GAP);
            if ui.tool(Rect { height: BUTTON, ..head.cut_right(BUTTON) }, command("close", "Cancel", "", ""), false) {
                return Progress::Dismissed;
            }
            let title = Rect { height: BUTTON, ..head.cut_left(if self.draft.is_some() { 42 } else { 70 }) };
            let word = match self.purpose.side() {
                _ if matches!(self.purpose, Purpose::Alternative(_)) => "Or when",
                Side::When => "When",
                Side::Then => "Then",
            };
            let built = match (self.draft.take(), &mut self.browser) {
                (Some(draft), _) => self.show_draft(ui, cart, draft, [title, head, area]),
                (None, Some(browser)) => {
                    ui.paint(|canvas| _ = canvas.text(Font::Wide, format!("{word}…"), title.x + 3, title.y + 3, TEXT));
                    let phrase = browser.show(ui, Rect { width: head.width - GAP, ..head }, area);
                    phrase.and_then(|phrase| self.go_on(cart, Builder::first_guess(phrase), 0))
                }
                (None, None) => return Progress::Dismissed,
            };
            built.map_or(Progress::Open, Progress::Built)
        });
        shown.unwrap_or(Progress::Dismissed)
    }

    fn first_guess(phrase: &'static Phrase) -> Clause {
        let mut clause = Clause::example(phrase);
        if phrase.slots().any(|slot| slot.takes == Takes::Answers) {
            clause.arguments.push(Argument::Expression(Expression::Text("No".to_owned())));
        }
        clause
    }

    /// Asks for the first argument that has not been chosen, or gives the clause if there is none.
    fn go_on(&mut self, cart: &Cart, mut clause: Clause, filled: usize) -> Option<Clause> {
        let Some((slot, _)) = clause.filled_slots().nth(filled) else { return Some(clause) };
        if let Some(guess) = self.guess(cart, &clause, slot, filled) {
            clause.arguments[filled] = guess;
        }
        self.draft = Draft::new(clause, filled, filled);
        None
    }

    /// What the maker most likely wants in a slot, where that is not its example.
    fn guess(&self, cart: &Cart, clause: &Clause, slot: &Slot, index: usize) -> Option<Argument> {
        let number = |number: usize| Some(Argument::Expression(Expression::Number(number as f64)));
        let words = clause.phrase.words;
        match (slot.takes, &clause.arguments[..index]) {
            (Takes::Name(Named::Object | Named::Other | Named::Kind | Named::New | Named::Item), chosen) => {
                // What is destroyed or given is usually the thing that was touched.
                let touched = self.kinds.last().filter(|_| words.starts_with("destroy") || slot.name == "item");
                let mut names = touched.into_iter().chain(&self.kinds).chain(cart.kinds.iter().map(|kind| &kind.name));
                names.find(|name| !chosen.contains(&Argument::Name((*name).clone()))).cloned().map(Argument::Name)
            }
            (Takes::Name(Named::Function), _) => {
                super::choices::functions(cart).pop().map(|function| Argument::Name(function.name))
            }
            (Takes::Name(Named::Sound), _) if slot.name == "sound" => {
                let effect = cart.sounds.effects.values().rfind(|effect| !effect.name.is_empty());
                effect.map(|effect| Argument::Name(effect.name.clone()))
            }
            (Takes::Number(..), [_, Argument::Name(kind)]) if words.contains("wins with") => {
                number(placed_count(cart, kind).max(1))
            }
            (Takes::Number(..), _) if words.starts_with("count of") => number(0),
            (Takes::Number(..), _) if words.ends_with("points") => number(10),
            (Takes::Value, []) if slot.name == "value" => {
                Some(Argument::Expression(Expression::Global("score".to_owned())))
            }
            (Takes::Variable, _) if words.starts_with("subtract") => {
                Some(Argument::Expression(Expression::Global("lives".to_owned())))
            }
            _ => None,
        }
    }

    fn show_draft(
        &mut self,
        ui: &mut Ui,
        cart: &Cart,
        mut draft: Draft,
        [back, mut head, area]: [Rect; 3],
    ) -> Option<Clause> {
        let slot = draft.slot()?;
        let mut foot = head.cut_bottom(ROW);
        let sentence = Sentence::new(&draft.clause, draft.filled, head.inset(4, 1));
        let pointed = sentence.argument_at(ui.mouse()).filter(|index| ui.hover(head) && *index <= draft.filled);
        ui.clipped(head.inset(0, -1), |ui| {
            ui.paint(|canvas| sentence.paint(canvas, cart, Some((draft.at, ACCENT)), false))
        });
        let mut wanted = pointed.filter(|_| ui.pressable(head, "Change this part"));
        ui.paint(|canvas| {
            _ = canvas.label(Rect { x: area.x + 1, ..foot }, &question(&draft.clause, slot, draft.at), TEXT)
        });

        let has_way_back = self.browser.is_some() || draft.at > 0;
        if ui.enabled(has_way_back, |ui| ui.button(Rect { width: back.width - GAP, ..back }, BACK)) {
            // With no slot to go back to, the draft is dropped and the menu shows again.
            wanted = Some(draft.at.checked_sub(1)?);
        }
        if slot.takes == Takes::Answers {
            let (count, arguments) = (draft.clause.arguments.len() - 1, &mut draft.clause.arguments);
            foot.width += BUTTON;
            if ui.enabled(count > 1, |ui| ui.button_with(foot.cut_right(40), "Remove", "Remove this answer", false)) {
                arguments.remove(draft.at);
                return self.go_on(cart, draft.clause, draft.filled - usize::from(draft.at < draft.filled));
            }
            foot.cut_right(GAP);
            if ui.enabled(count < ANSWERS, |ui| {
                ui.button_with(foot.cut_right(76), "Add an answer", "Add an answer at the end", false)
            }) {
                arguments.push(Argument::Expression(Expression::Text("Maybe".to_owned())));
            }
        }
        if let Some(argument) = draft.filler.show(ui, area, cart, &draft.clause) {
            draft.clause.arguments[draft.at] = argument;
            if self.asks_for_all && draft.at + 1 < draft.filled {
                self.draft = Draft::new(draft.clause, draft.filled, draft.at + 1);
                return None;
            }
            return self.go_on(cart, draft.clause, draft.filled.max(draft.at + 1));
        }
        self.draft = match wanted {
            Some(at) => Draft::new(draft.clause, draft.filled, at),
            None => Some(draft),
        };
        None
    }
}

fn question(clause: &Clause, slot: &Slot, index: usize) -> String {
    let question = match slot.name {
        "other" | "kind" if index > 0 => "Which other object?",
        "object" | "other" | "kind" => "Which object?",
        "new" => "Which object is made?",
        "variable" if super::choices::is_about_flag(clause.phrase) => "Which flag?",
        "variable" | "field" => "Which value?",
        "value" => "What value?",
        "number" | "frames" | "seconds" | "steps" | "percent" | "views" => "How many?",
        "comparison" => "How do they compare?",
        "text" => "What words?",
        "answers" => "What is this answer?",
        "speed" => "How fast? 16 is a pixel a frame",
        "name" => "What is the scene called?",
        "x" | "dx" | "width" | "across" => "How many pixels across?",
        "y" | "dy" | "height" | "down" => "How many pixels down?",
        "distance" => "How many pixels?",
        "direction" => "Which way? 0 is right, 8 up, 16 left, 24 down",
        "switch" => "On or off?",
        "semitones" => "How many semitones?",
        "tiles" => "How many tiles is a block's side?",
        name => return format!("Which {name}?"),
    };
    question.to_owned()
}
