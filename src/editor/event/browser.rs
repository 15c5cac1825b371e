//! The menu of conditions or of actions: topics at the left, phrases at the right, and a search over them all.

use super::outline::Side;
use super::recipes::{self, RECIPES};
use super::sentence::{SPACE, slot_ink, slot_title};
use crate::cart::events::{ACTIONS, CONDITIONS, Code, Part, Phrase};
use crate::editor::kit::*;

const COMMON: &str = "Common";
/// These go last, where they may have to be scrolled to.
const RARE_TOPICS: [&str; 2] = ["Echoes", "Lua"];
const TOPICS_WIDTH: i32 = 68;
const TOPIC_HEIGHT: i32 = 10;

/// Stands for an event with no conditions.
pub static ALWAYS: Phrase = Phrase {
    menu: "Time",
    words: "always",
    code: Code::Test("true"),
    help: "The actions run in every frame.",
    since: 1,
};

const COMMON_PHRASES: &[&str] = &[
    "{object} collides with {other}",
    "the scene starts",
    "{button} is pressed",
    "every {seconds} seconds",
    "{value} {comparison} {value}",
    "count of {kind} {comparison} {number}",
    "{object} touches a {flag} tile",
    "has {number} of {item}",
    "only once",
    "always",
    "destroy {object}",
    "add {number} to {variable}",
    "subtract {number} from {variable}",
    "win",
    "play sound {sound}",
    "say {text}",
    "go to the next scene",
    "restart the scene",
    "create {new} at {x} {y}",
    "{object} shoots {new} at speed {speed}",
];

/// Words that makers look for, with the words that the phrases use instead.
const OTHER_WORDS: &[(&str, &str)] = &[
    ("touch hit bump meet collision", "collides"),
    ("kill die delete remove", "destroy"),
    ("spawn make", "create"),
    ("fire bullet", "shoots"),
    ("level room", "scene"),
    ("message talk speak print", "say"),
    ("points increase", "add {number}"),
    ("lose life decrease", "subtract"),
    ("button keyboard", "is pressed"),
    ("compare equals score lives more less", "{comparison}"),
    ("teleport", "put"),
    ("chase follow hunt aim", "looks at"),
    ("chase follow hunt steer", "turns towards"),
    ("inventory", "{item}"),
];

pub struct Browser {
    phrases: Vec<&'static Phrase>,
    topics: Vec<&'static str>,
    topic: usize,
    topic_list: List,
    search: LineEdit,
    shown: Vec<&'static Phrase>,
    lit: usize,
    list: List,
}

fn topic_icon(topic: &str) -> &'static str {
    match topic {
        COMMON => "topic_common",
        recipes::TOPIC => "rule_ready",
        "Time" => "clock",
        "Input" => "topic_input",
        "Collisions" => "topic_collisions",
        "Movement" => "movement_straight",
        "Position" => "move",
        "Animation" => "play",
        "Values" => "type_counter",
        "Picking" => "select",
        "Adventure" => "type_items",
        "Game" => "cart",
        "Scenes" => "world",
        "Sound" => "sound",
        "Film" => "film",
        "Lua" => "code",
        "Objects" => "object",
        "Echoes" => "movement_echo",
        "Tiles" => "map",
        "Camera" => "eye",
        _ => "event",
    }
}

impl Browser {
    /// A new event can also start from a ready-made rule, or from no condition.
    pub fn new(side: Side, is_new_event: bool) -> Browser {
        let extras = |phrases: &'static [Phrase]| phrases.iter().filter(move |_| is_new_event);
        let table = if side == Side::When { CONDITIONS } else { ACTIONS };
        let phrases: Vec<&Phrase> = extras(RECIPES).chain(table).chain(extras(std::slice::from_ref(&ALWAYS))).collect();
        let mut topics = vec![COMMON];
        for phrase in &phrases {
            topics.extend(Some(phrase.menu).filter(|topic| !topics.contains(topic)));
        }
        topics.sort_by_key(|topic| RARE_TOPICS.contains(topic));
        let (search, (shown, lit, list)) = (LineEdit::default().with_placeholder("Type to search"), Default::default());
        Browser { phrases, topics, topic: 0, topic_list: List::default(), search, shown, lit, list }.at(COMMON)
    }

    pub fn at(mut self, topic: &str) -> Browser {
        self.topic = self.topics.iter().position(|other| *other == topic).unwrap_or(0);
        self.narrow();
        self
    }

    fn narrow(&mut self) {
        let (search, topic) = (self.search.text.trim().to_lowercase(), self.topics[self.topic]);
        let commonness = |phrase: &Phrase| COMMON_PHRASES.iter().position(|words| *words == phrase.words);
        let rank = |phrase: &Phrase| match topic {
            _ if !search.is_empty() => {
                let likeness = likeness(phrase, &search, topic == recipes::TOPIC)?;
                Some((likeness, commonness(phrase).unwrap_or(usize::MAX)))
            }
            COMMON => Some((0, commonness(phrase)?)),
            _ => (phrase.menu == topic).then_some((0, 0)),
        };
        let mut ranked: Vec<_> = self.phrases.iter().filter_map(|&phrase| Some((rank(phrase)?, phrase))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        (self.shown, self.lit, self.list) =
            (ranked.into_iter().map(|(_, phrase)| phrase).collect(), 0, List::default());
    }

    pub fn show(&mut self, ui: &mut Ui, search_area: Rect, mut area: Rect) -> Option<&'static Phrase> {
        if ui.line_edit(search_area, &mut self.search, true) {
            self.narrow();
        }
        self.show_topics(ui, area.cut_left(TOPICS_WIDTH));
        area.cut_left(GAP);
        let help = area.cut_bottom(3 * LINE + 3);
        self.lit = ui.list_keys(self.lit, self.shown.len()).unwrap_or(self.lit);
        let (shown, is_searching, mut pointed) = (&self.shown, !self.search.text.is_empty(), None);
        let clicked = ui.list(area, &mut self.list, (shown.len(), ROW), Some(self.lit), |ui, index, mut row| {
            pointed = pointed.or((ui.hover(row) && ui.mouse_moved()).then_some(index));
            ui.cursor(row, Cursor::Hand);
            ui.paint(|canvas| {
                if is_searching {
                    canvas.icon(row.cut_left(ROW).moved(1, 0), topic_icon(shown[index].menu), FAINT);
                }
                paint_phrase(canvas, row.inset(3, 0), shown[index]);
            });
        });
        self.lit = pointed.unwrap_or(self.lit);
        let text = match shown.get(self.lit) {
            Some(phrase) => about(phrase, area.width - ROW * i32::from(is_searching) - SCROLL_BAR),
            None => "Nothing has those words in it. Try fewer, or another topic.".to_owned(),
        };
        ui.paint(|canvas| _ = canvas.paragraph(help.inset(2, 0).moved(0, 3), &text, FAINT));
        shown.get(clicked.or(ui.key("enter").then_some(self.lit))?).copied()
    }

    fn show_topics(&mut self, ui: &mut Ui, mut area: Rect) {
        let count = self.topics.len();
        let step = usize::from(ui.repeating_key("tab")) + (count - 1) * usize::from(ui.repeating_key("shift+tab"));
        let mut chosen = (step > 0).then_some((self.topic + step) % count);
        area.cut_bottom(1);
        let height = (area.height / count as i32).clamp(TOPIC_HEIGHT, ROW);
        let (topics, current) = (&self.topics, self.search.text.is_empty().then_some(self.topic));
        let area = area.cut_top(area.height / height * height);
        ui.list(area, &mut self.topic_list, (count, height), current, |ui, index, row| {
            let (paper, ink) = if current == Some(index) {
                (ACCENT, WELL)
            } else if ui.hover(row) {
                (RAISED, TEXT)
            } else {
                (PANEL, SOFT)
            };
            ui.fill(row, PANEL);
            ui.paint(|canvas| {
                let mut rest = row;
                canvas.rounded(row, paper);
                canvas.icon(rest.cut_left(BUTTON), topic_icon(topics[index]), ink);
                canvas.label(rest.moved(0, 1), topics[index], ink);
            });
            chosen = chosen.or(ui.pressable(row, "A topic. Tab goes to the next").then_some(index));
        });
        if let Some(topic) = chosen {
            self.topic = topic;
            self.search.text.clear();
            self.narrow();
        }
    }
}

/// How well a phrase answers a search, if it does at all. Lower is better. Ready-made rules come after their
/// equals, unless they are what was asked for.
fn likeness(phrase: &Phrase, search: &str, wants_ready_made: bool) -> Option<usize> {
    let own = phrase.words.split(' ').filter(|word| !word.starts_with('{')).collect::<Vec<_>>().join(" ");
    let rank = |word: &str| {
        let means = |(others, meant): &(&str, &str)| {
            word.len() > 2 && phrase.words.contains(meant) && others.split(' ').any(|other| other.starts_with(word))
        };
        let places = [
            own.split(' ').any(|own| own.starts_with(word)),
            OTHER_WORDS.iter().any(means),
            phrase.words.contains(word) || phrase.menu.to_lowercase().starts_with(word),
            phrase.help.to_lowercase().contains(word),
        ];
        places.iter().position(|is_there| *is_there)
    };
    let worst = search.split_whitespace().try_fold(0, |worst, word| Some(rank(word)?.max(worst)))?;
    let is_aside = (phrase.menu == recipes::TOPIC) != wants_ready_made;
    Some(match () {
        () if own == search || phrase.words == search => 0,
        () if own.starts_with(search) && !is_aside => 1,
        () => 2 + 2 * worst + usize::from(is_aside),
    })
}

fn words(phrase: &Phrase) -> impl Iterator<Item = (&'static str, u8)> {
    phrase.parts().map(|part| match part {
        Part::Word(word) => (word, TEXT),
        Part::Slot(slot) => (slot_title(phrase, slot), slot_ink(slot)),
    })
}

/// A phrase's help, after the end of the phrase if that does not fit in its row.
fn about(phrase: &Phrase, mut room: i32) -> String {
    let fits = |word: &&str| {
        room -= text_width(word) + SPACE;
        room >= 0
    };
    match words(phrase).map(|(word, _)| word).skip_while(fits).collect::<Vec<_>>().join(" ") {
        rest if rest.is_empty() => plain_help(phrase.help),
        rest => format!("…{rest}. {}", plain_help(phrase.help)),
    }
}

fn paint_phrase(canvas: &mut Canvas, mut area: Rect, phrase: &Phrase) {
    for (text, ink) in words(phrase) {
        if area.width >= FONT.width() {
            let end = canvas.label(area, text, ink);
            area.cut_left(end - area.x + SPACE);
        }
    }
}
