//! Lua patterns, compiled to a list of items and matched with a stack of their own, so that a match can be paused.

use std::ops::Range;

pub(super) const MAX_CAPTURES: usize = 32;
const MAX_CHOICES: usize = 200;

/// A set of bytes.
#[derive(Clone, Copy, Default)]
struct Class([u64; 4]);

impl Class {
    /// `ranges` holds the first and the last byte of each.
    const fn of(mut ranges: &[u8]) -> Class {
        let mut words = [0; 4];
        while let [low, high, rest @ ..] = ranges {
            let mut byte = *low as usize;
            while byte <= *high as usize {
                words[byte / 64] |= 1 << (byte % 64);
                byte += 1;
            }
            ranges = rest;
        }
        Class(words)
    }

    fn single(byte: u8) -> Class {
        Class::of(&[byte, byte])
    }

    fn negated_if(self, condition: bool) -> Class {
        if condition { Class(self.0.map(|word| !word)) } else { self }
    }

    /// What `%` followed by this byte stands for.
    fn escaped(letter: u8) -> Class {
        let class = match letter.to_ascii_lowercase() {
            b'a' => const { Class::of(b"AZaz") },
            b'c' => const { Class::of(b"\0\x1f\x7f\x7f") },
            b'd' => const { Class::of(b"09") },
            b'g' => const { Class::of(b"!~") },
            b'l' => const { Class::of(b"az") },
            b'p' => const { Class::of(b"!/:@[`{~") },
            b's' => const { Class::of(b"\t\r  ") },
            b'u' => const { Class::of(b"AZ") },
            b'w' => const { Class::of(b"09AZaz") },
            b'x' => const { Class::of(b"09AFaf") },
            b'z' => const { Class::of(b"\0\0") },
            _ => return Class::single(letter),
        };
        class.negated_if(letter.is_ascii_uppercase())
    }

    #[inline(always)]
    fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline(always)]
    fn matches(&self, subject: &[u8], position: usize) -> bool {
        subject.get(position).is_some_and(|&byte| self.has(byte))
    }

    fn overlaps(&self, other: &Class) -> bool {
        self.0.iter().zip(other.0).any(|(own, others)| own & others != 0)
    }
}

#[derive(Clone, Copy)]
enum Item {
    One(Class),
    /// As many as there are, from `least` to `most`. It gives some back only if that could help what follows.
    Greedy {
        class: Class,
        least: u8,
        most: u32,
        gives_back: bool,
    },
    Lazy(Class),
    Open(u8),
    Close(u8),
    Balanced(u8, u8),
    Frontier(Class),
    Repeat(u8),
    End,
    /// As in the reference, a malformed pattern is an error only once the match gets that far.
    Malformed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CaptureKind {
    Text,
    Position,
    Unfinished,
}

pub(super) struct Pattern {
    items: Vec<Item>,
    pub is_anchored: bool,
    pub captures: Vec<CaptureKind>,
    /// The bytes that a match can start with.
    first: Option<Class>,
    fault: String,
}

/// What compiling a pattern takes for each of its bytes, at most.
pub(super) const BYTES_PER_BYTE: usize = size_of::<Item>();

impl Pattern {
    pub fn compile(text: &[u8], may_anchor: bool) -> Pattern {
        let is_anchored = may_anchor && text.starts_with(b"^");
        let mut pattern =
            Pattern { items: Vec::new(), is_anchored, captures: Vec::new(), first: None, fault: String::new() };
        let mut rest = &text[usize::from(is_anchored)..];
        while !rest.is_empty() {
            match pattern.next_item(&mut rest) {
                Ok(item) => pattern.items.push(item),
                Err(fault) => {
                    pattern.fault = fault;
                    pattern.items.push(Item::Malformed);
                    break;
                }
            }
        }
        // Walking backwards, `first` is the class of the byte that must come next.
        let mut only_end_follows = false;
        for item in pattern.items.iter_mut().rev() {
            if let Item::Greedy { class, gives_back, .. } = item {
                *gives_back = !only_end_follows && pattern.first.is_none_or(|next| next.overlaps(class));
            }
            (pattern.first, only_end_follows) = match *item {
                Item::Open(_) | Item::Close(_) => continue,
                Item::One(class) | Item::Greedy { class, least: 1, .. } => (Some(class), false),
                Item::Balanced(opening, _) => (Some(Class::single(opening)), false),
                other => (None, matches!(other, Item::End)),
            };
        }
        pattern
    }

    fn next_item(&mut self, rest: &mut &[u8]) -> Result<Item, String> {
        let (item, length) = match **rest {
            [b'(', ..] if self.captures.len() == MAX_CAPTURES => return Err("too many captures".to_owned()),
            [b'(', ..] => {
                let is_position = rest.starts_with(b"()");
                self.captures.push(if is_position { CaptureKind::Position } else { CaptureKind::Unfinished });
                (Item::Open(self.captures.len() as u8 - 1), 1 + usize::from(is_position))
            }
            [b')', ..] => {
                let open = self.captures.iter().rposition(|&kind| kind == CaptureKind::Unfinished);
                let index = open.ok_or("invalid pattern capture")?;
                self.captures[index] = CaptureKind::Text;
                (Item::Close(index as u8), 1)
            }
            [b'$'] => (Item::End, 1),
            [b'%', b'b', opening, closing, ..] => (Item::Balanced(opening, closing), 4),
            [b'%', b'b', ..] => return Err("malformed pattern (missing arguments to '%b')".to_owned()),
            [b'%', b'f', b'[', ..] => {
                *rest = &rest[2..];
                (Item::Frontier(next_class(rest)?), 0)
            }
            [b'%', b'f', ..] => return Err("missing '[' after '%f' in pattern".to_owned()),
            [b'%', digit @ b'0'..=b'9', ..] => match self.captures.get(usize::from(digit.wrapping_sub(b'1'))) {
                Some(CaptureKind::Text) => (Item::Repeat(digit - b'1'), 2),
                Some(CaptureKind::Position) => (Item::One(Class::default()), 2),
                _ => return Err(format!("invalid capture index %{}", char::from(digit))),
            },
            _ => {
                let class = next_class(rest)?;
                let greedy = |least, most| (Item::Greedy { class, least, most, gives_back: true }, 1);
                match rest.first() {
                    Some(b'*') => greedy(0, u32::MAX),
                    Some(b'+') => greedy(1, u32::MAX),
                    Some(b'?') => greedy(0, 1),
                    Some(b'-') => (Item::Lazy(class), 1),
                    _ => (Item::One(class), 0),
                }
            }
        };
        *rest = &rest[length..];
        Ok(item)
    }
}

fn next_class(rest: &mut &[u8]) -> Result<Class, String> {
    let (class, length) = match **rest {
        [b'.', ..] => (Class([u64::MAX; 4]), 1),
        [b'%', letter, ..] => (Class::escaped(letter), 2),
        [b'[', ..] => bracketed_class(rest).ok_or("malformed pattern (missing ']')")?,
        [byte, ..] if byte != b'%' => (Class::single(byte), 1),
        _ => return Err("malformed pattern (ends with '%')".to_owned()),
    };
    *rest = &rest[length..];
    Ok(class)
}

/// The class, and the length of its text.
fn bracketed_class(text: &[u8]) -> Option<(Class, usize)> {
    let is_negated = text.get(1) == Some(&b'^');
    let start = 1 + usize::from(is_negated);
    let mut end = start;
    // The first byte is a member even if it is `]`.
    while end == start || *text.get(end)? != b']' {
        end += if *text.get(end)? == b'%' { 2 } else { 1 };
    }
    let (mut class, mut members) = (Class::default(), &text[start..end]);
    while !members.is_empty() {
        let (part, length) = match *members {
            [b'%', letter, ..] => (Class::escaped(letter), 2),
            [low, b'-', high, ..] => (Class::of(&[low, high]), 3),
            _ => (Class::single(members[0]), 1),
        };
        class.0 = std::array::from_fn(|word| class.0[word] | part.0[word]);
        members = &members[length..];
    }
    Some((class.negated_if(is_negated), end + 1))
}

/// A place to come back to: after `item`, with `position` still able to move towards `bound`.
#[derive(Clone, Copy)]
struct Choice {
    item: usize,
    position: usize,
    bound: usize,
}

pub(super) enum Outcome {
    Found(Range<usize>),
    NotFound,
    /// The allowance of steps ran out. Call `run` again to go on.
    Paused,
    Fault(String),
}

/// A search in progress.
#[derive(Clone, Default)]
pub(super) struct Matcher {
    start: usize,
    item: usize,
    position: usize,
    choices: Vec<Choice>,
    pub captures: [(u32, u32); MAX_CAPTURES],
}

impl Matcher {
    #[inline]
    pub fn begin(&mut self, start: usize) {
        (self.start, self.item, self.position) = (start, 0, start);
        self.choices.clear();
    }

    /// Finds the next match that does not end at `refused_end`, adding its work to `steps` until that passes `allowance`.
    #[inline]
    pub fn run(
        &mut self,
        pattern: &Pattern,
        subject: &[u8],
        refused_end: usize,
        steps: &mut u64,
        allowance: u64,
    ) -> Outcome {
        let (mut item, mut position) = (self.item, self.position);
        loop {
            if item == 0
                && !pattern.is_anchored
                && let Some(first) = &pattern.first
            {
                let skipped = subject[position..].iter().position(|&byte| first.has(byte));
                *steps += skipped.unwrap_or(subject.len() - position) as u64 / 2;
                let Some(skipped) = skipped else { return Outcome::NotFound };
                position += skipped;
                self.start = position;
            }
            while let Some(current) = pattern.items.get(item) {
                if self.choices.len() > MAX_CHOICES {
                    return Outcome::Fault("pattern too complex".to_owned());
                }
                if *steps > allowance {
                    (self.item, self.position) = (item, position);
                    return Outcome::Paused;
                }
                *steps += 1;
                match self.advance(current, item, subject, position, steps) {
                    Some(next) => (item, position) = (item + 1, next),
                    None if matches!(current, Item::Malformed) => return Outcome::Fault(pattern.fault.clone()),
                    None => match self.backtrack(pattern, subject) {
                        Some(retry) => (item, position) = retry,
                        None => break,
                    },
                }
            }
            if item == pattern.items.len() && position != refused_end {
                return Outcome::Found(self.start..position);
            }
            if pattern.is_anchored || self.start >= subject.len() {
                return Outcome::NotFound;
            }
            self.begin(self.start + 1);
            (item, position) = (0, self.start);
        }
    }

    /// The position after one item, if it matches.
    #[inline(always)]
    fn advance(
        &mut self,
        current: &Item,
        item: usize,
        subject: &[u8],
        position: usize,
        steps: &mut u64,
    ) -> Option<usize> {
        match *current {
            Item::One(ref class) => class.matches(subject, position).then_some(position + 1),
            Item::Greedy { ref class, least, most, gives_back } => {
                let reach = &subject[position..][..(subject.len() - position).min(most as usize)];
                let count = reach.iter().position(|&byte| !class.has(byte)).unwrap_or(reach.len());
                *steps += count as u64 / 2;
                if gives_back && count > least.into() {
                    self.choices.push(Choice {
                        item,
                        position: position + count,
                        bound: position + usize::from(least),
                    });
                }
                (count >= least.into()).then_some(position + count)
            }
            Item::Lazy(_) => {
                self.choices.push(Choice { item, position, bound: subject.len() });
                Some(position)
            }
            Item::Open(capture) => {
                self.captures[usize::from(capture)].0 = position as u32;
                Some(position)
            }
            Item::Close(capture) => {
                self.captures[usize::from(capture)].1 = position as u32;
                Some(position)
            }
            Item::Balanced(opening, closing) => {
                let (mut depth, inside) = (1, subject[position..].strip_prefix(&[opening])?);
                let length = inside.iter().position(|&byte| {
                    depth += if byte == closing { -1 } else { i32::from(byte == opening) };
                    depth == 0
                });
                *steps += length.unwrap_or(inside.len()) as u64 / 2;
                Some(position + length? + 2)
            }
            Item::Frontier(ref class) => {
                let byte_at = |index: usize| subject.get(index).copied().unwrap_or(0);
                (!class.has(byte_at(position.wrapping_sub(1))) && class.has(byte_at(position))).then_some(position)
            }
            Item::Repeat(capture) => {
                let (start, end) = self.captures[usize::from(capture)];
                let text = &subject[start as usize..end as usize];
                *steps += text.len() as u64 / 16;
                subject[position..].starts_with(text).then_some(position + text.len())
            }
            Item::End => (position == subject.len()).then_some(position),
            Item::Malformed => None,
        }
    }

    /// The item and the position to try next.
    #[inline(always)]
    fn backtrack(&mut self, pattern: &Pattern, subject: &[u8]) -> Option<(usize, usize)> {
        loop {
            let choice = self.choices.last_mut()?;
            match &pattern.items[choice.item] {
                Item::Lazy(class) if class.matches(subject, choice.position) => choice.position += 1,
                Item::Greedy { .. } if choice.position > choice.bound => choice.position -= 1,
                _ => {
                    self.choices.pop();
                    continue;
                }
            }
            return Some((choice.item + 1, choice.position));
        }
    }
}
