//! A caret and a selection in a text, as byte offsets.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The end that stays put while the selection is extended.
    pub anchor: usize,
    pub caret: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Word,
    Blank,
    Newline,
    Mark,
}

fn class(character: char) -> Class {
    match character {
        '\n' => Class::Newline,
        _ if character.is_alphanumeric() || character == '_' => Class::Word,
        _ if character.is_whitespace() => Class::Blank,
        _ => Class::Mark,
    }
}

/// The bytes in any blanks and then one word, run of marks or newline.
fn word_length(characters: impl Iterator<Item = char> + Clone) -> usize {
    let blanks = characters.clone().take_while(|&character| class(character) == Class::Blank);
    let mut rest = characters.skip(blanks.clone().count()).peekable();
    let blanks: usize = blanks.map(char::len_utf8).sum();
    match rest.peek().copied().map(class) {
        Some(Class::Newline) => blanks.max(1),
        first => blanks + rest.take_while(|&next| Some(class(next)) == first).map(char::len_utf8).sum::<usize>(),
    }
}

impl Selection {
    pub fn at(offset: usize) -> Selection {
        Selection { anchor: offset, caret: offset }
    }

    pub fn of(range: Range<usize>) -> Selection {
        Selection { anchor: range.start, caret: range.end }
    }

    /// The word, or the run of blanks or marks, that an offset is in or at the end of.
    pub fn word_at(text: &str, offset: usize) -> Selection {
        let (before, after) = text.split_at(offset);
        let sides = [after.chars().next(), before.chars().next_back()].map(|side| side.map(class));
        let wanted = [Class::Word, Class::Mark, Class::Blank].into_iter().find(|wanted| sides.contains(&Some(*wanted)));
        let is_wanted = |character| Some(class(character)) == wanted;
        Selection::of(before.trim_end_matches(is_wanted).len()..text.len() - after.trim_start_matches(is_wanted).len())
    }

    pub fn range(self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    pub fn is_empty(self) -> bool {
        self.anchor == self.caret
    }

    /// The nearest selection that a text has.
    pub fn within(self, text: &str) -> Selection {
        Selection { anchor: text.floor_char_boundary(self.anchor), caret: text.floor_char_boundary(self.caret) }
    }

    pub fn move_to(&mut self, offset: usize, extend: bool) {
        *self = Selection { anchor: if extend { self.anchor } else { offset }, caret: offset };
    }

    /// The offset one character or one word before the caret.
    pub fn before(self, text: &str, by_word: bool) -> usize {
        let mut characters = text[..self.caret].chars().rev();
        self.caret - if by_word { word_length(characters) } else { characters.next().map_or(0, char::len_utf8) }
    }

    pub fn after(self, text: &str, by_word: bool) -> usize {
        let mut characters = text[self.caret..].chars();
        self.caret + if by_word { word_length(characters) } else { characters.next().map_or(0, char::len_utf8) }
    }
}

impl super::Ui {
    /// Takes the keys that move along a line or select everything, and says whether there was one.
    pub fn move_caret(&mut self, text: &str, selection: &mut Selection) -> bool {
        let (extend, by_word) = (self.is_down(super::Key::Shift), self.is_down(super::Key::Ctrl));
        let collapses = !extend && !by_word && !selection.is_empty();
        if self.motion_key("left ctrl+left") {
            selection
                .move_to(if collapses { selection.range().start } else { selection.before(text, by_word) }, extend);
        } else if self.motion_key("right ctrl+right") {
            selection.move_to(if collapses { selection.range().end } else { selection.after(text, by_word) }, extend);
        } else if self.key("ctrl+a") {
            *selection = Selection::of(0..text.len());
        } else {
            return false;
        }
        true
    }

    /// Takes Backspace or Delete, and gives what it removes.
    pub fn erased(&mut self, text: &str, selection: Selection) -> Option<Range<usize>> {
        let by_word = self.is_down(super::Key::Ctrl);
        let beside = if self.motion_key("backspace ctrl+backspace") {
            selection.before(text, by_word)..selection.caret
        } else if self.repeating_key("delete ctrl+delete") {
            selection.caret..selection.after(text, by_word)
        } else {
            return None;
        };
        Some(if selection.is_empty() { beside } else { selection.range() })
    }
}
