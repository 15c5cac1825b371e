//! Searching, filtering and sorting carts, for the shelf and the command line alike.

use std::cmp::Reverse;

use memchr::memmem::Finder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Entry, Inputs};
use crate::cart::About;
use crate::cart::property::choices;

/// Text with no capitals or accents, so that "cafe" finds "Café".
pub fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|&character| !is_combining_mark(character)).flat_map(char::to_lowercase).collect()
}

/// What a search needs of a cart, made once so that each keystroke only compares bytes.
#[derive(Clone, Debug)]
pub struct Card {
    /// The title, the author, each tag as `#tag ` and the description, all [`plain`], a line each.
    text: String,
    title_end: usize,
    players: u8,
    updated: u64,
    /// `None` until the cart has been read.
    pub inputs: Option<Inputs>,
}

impl Card {
    pub fn new(title: &str, about: &About) -> Card {
        let tags: String = about.tags.iter().map(|tag| format!("#{} ", tag.replace(' ', "-"))).collect();
        let (title, rest) = (plain(title), plain(&format!("\n{}\n{tags}\n{}", about.author, about.description)));
        Card { title_end: title.len(), text: title + &rest, players: about.players, updated: 0, inputs: None }
    }

    pub fn of_entry(entry: &Entry) -> Card {
        let card = Card::new(&entry.title, &entry.about());
        Card {
            text: format!("{}\n{}", card.text, entry.name),
            updated: entry.updated,
            inputs: Some(entry.inputs),
            ..card
        }
    }

    fn title(&self) -> &str {
        &self.text[..self.title_end]
    }

    fn author(&self) -> &str {
        self.text[self.title_end + 1..].split('\n').next().unwrap_or_default()
    }
}

choices! {
    Sort { Listed "listed" Title "title" Author "author" Newest "newest" }
}

choices! {
    /// What the player wants to play with.
    Controls { Any "any" Gamepad "gamepad" Keyboard "keyboard" Mouse "mouse" }
}

impl Controls {
    pub fn suit(self, inputs: Inputs) -> bool {
        match self {
            Controls::Any => true,
            Controls::Gamepad => inputs.buttons,
            Controls::Keyboard => inputs.buttons || inputs.keys,
            Controls::Mouse => inputs.mouse,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// A cart must have every one. `#word` is a whole tag.
    pub words: String,
    pub controls: Controls,
    /// A cart must be for at least this many.
    pub players: u8,
    pub sort: Sort,
}

impl Default for Query {
    fn default() -> Query {
        Query { words: String::new(), controls: Controls::Any, players: 1, sort: Sort::Listed }
    }
}

impl Query {
    /// The items whose cards match, in order. Unless another order is asked for, matches in the title come first.
    pub fn select<'a, T>(&self, items: impl Iterator<Item = (T, &'a Card)>) -> Vec<T> {
        let words = plain(&self.words);
        let finder = |word: &str| match word.len() > 1 && word.starts_with('#') {
            true => Finder::new(&format!("{word} ")).into_owned(),
            false => Finder::new(word).into_owned(),
        };
        let finders: Vec<Finder> = words.split_whitespace().map(finder).collect();
        let has_words = |text: &str| finders.iter().all(|finder| finder.find(text.as_bytes()).is_some());
        let matches = |card: &Card| {
            card.players >= self.players && self.controls.suit(card.inputs.unwrap_or_default()) && has_words(&card.text)
        };
        let mut found: Vec<(T, &Card)> = items.filter(|(_, card)| matches(card)).collect();
        match self.sort {
            Sort::Listed if finders.is_empty() => {}
            Sort::Listed => {
                found.sort_by_cached_key(|(_, card)| (card.title() != words.trim(), !has_words(card.title())))
            }
            Sort::Title => found.sort_by_cached_key(|(_, card)| card.title()),
            Sort::Author => {
                found.sort_by_cached_key(|(_, card)| (card.author().is_empty(), card.author(), card.title()))
            }
            Sort::Newest => found.sort_by_cached_key(|(_, card)| Reverse(card.updated)),
        }
        found.into_iter().map(|(item, _)| item).collect()
    }
}
