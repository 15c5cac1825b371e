//! `string.find`, `match`, `gmatch` and `gsub`. Each can stop when the cycles run out, and go on where it was.

use std::ops::Range;
use std::sync::Arc;

use super::Helper;
use super::pattern::{self, CaptureKind, Matcher, Outcome, Pattern};
use super::string::start_offset;
use crate::lua::value::{Str, Value};
use crate::lua::vm::Then;
use crate::lua::{LuaError, NativeResult, Reply, Vm};

const CACHED_PATTERNS: usize = 64;
const LONGEST_CACHED: usize = 256;
/// No match ends here.
const NOWHERE: usize = usize::MAX;

struct Compiled {
    text: Box<[u8]>,
    may_anchor: bool,
    pattern: Pattern,
}

#[derive(Clone, Default)]
pub(in crate::lua) struct Searches {
    /// Newest first within each pair of places.
    compiled: Vec<Option<Arc<Compiled>>>,
    /// The pattern of the search in hand. It is in `compiled` too, unless it is long.
    current: usize,
    matcher: Matcher,
    /// The matcher is in the middle of a search, and the native function that began it is the next thing to run.
    is_paused: bool,
    /// What each `gsub` in progress has built, by how deeply it is nested.
    outputs: Vec<Vec<u8>>,
}

impl Searches {
    pub fn abandon(&mut self) {
        self.is_paused = false;
        self.outputs.retain(|output| output.capacity() <= 4096);
    }

    /// Makes a pattern the current one. The cache is found by the string's place and checked by its contents.
    #[inline]
    fn select(&mut self, string: Str, text: &[u8], may_anchor: bool) {
        let is_wanted = |place: &Option<Arc<Compiled>>| {
            place.as_ref().is_some_and(|compiled| compiled.may_anchor == may_anchor && *compiled.text == *text)
        };
        let home = match text.len() {
            ..=LONGEST_CACHED => (string.at.wrapping_mul(0x9e37_79b1) >> 16) as usize % (CACHED_PATTERNS / 2) * 2,
            _ => CACHED_PATTERNS,
        };
        self.compiled.resize(CACHED_PATTERNS + 2, None);
        self.current = home + usize::from(is_wanted(&self.compiled[home + 1]));
        if self.current == home && !is_wanted(&self.compiled[home]) {
            let compiled = Compiled { text: text.into(), may_anchor, pattern: Pattern::compile(text, may_anchor) };
            self.compiled[home + 1] = self.compiled[home].replace(Arc::new(compiled));
        }
    }

    #[inline(always)]
    fn pattern(&self) -> &Pattern {
        &self.compiled[self.current].as_ref().expect("a pattern was selected").pattern
    }
}

/// Why a search gave no answer yet.
enum Stop {
    Paused,
    Failed(LuaError),
}

impl From<LuaError> for Stop {
    fn from(error: LuaError) -> Stop {
        Stop::Failed(error)
    }
}

#[inline(always)]
fn reply_or_pause(outcome: Result<Reply, Stop>) -> NativeResult {
    match outcome {
        Ok(reply) => Ok(reply),
        Err(Stop::Paused) => Ok(Reply::PAUSED),
        Err(Stop::Failed(error)) => Err(error),
    }
}

#[inline]
fn select_pattern(vm: &mut Vm, pattern: Str, may_anchor: bool) -> Result<(), LuaError> {
    if !vm.library().searches.is_paused {
        let text = vm.text(pattern);
        if text.len() > LONGEST_CACHED {
            vm.check_room(text.len() * pattern::BYTES_PER_BYTE)?;
            vm.charge(text.len() as u64 * 16);
        }
        vm.charge(4 + text.len() as u64);
        vm.library().searches.select(pattern, text, may_anchor);
    }
    Ok(())
}

/// The next match of the current pattern from `start`, or the rest of the search that was paused.
fn search(vm: &mut Vm, subject: &[u8], start: usize, refused_end: usize) -> Result<Option<Range<usize>>, Stop> {
    // A search gets a little way however few cycles are left, so that only a long one is ever paused.
    let (mut steps, allowance) = (0, vm.cycles_left().max(0) as u64 + 1000);
    let Searches { compiled, current, matcher, is_paused, .. } = &mut vm.library().searches;
    if !std::mem::take(is_paused) {
        matcher.begin(start);
    }
    let pattern = &compiled[*current].as_ref().expect("a pattern was selected").pattern;
    let outcome = matcher.run(pattern, subject, refused_end, &mut steps, allowance);
    *is_paused = matches!(outcome, Outcome::Paused);
    vm.charge(steps);
    match outcome {
        Outcome::Found(range) => Ok(Some(range)),
        Outcome::NotFound => Ok(None),
        Outcome::Paused => Err(Stop::Paused),
        Outcome::Fault(fault) => Err(LuaError::new(fault).into()),
    }
}

enum Capture<'subject> {
    Text(&'subject [u8]),
    Position(i64),
}

/// A pattern without captures has the whole match as its first.
#[inline]
fn capture<'subject>(
    vm: &mut Vm,
    subject: &'subject [u8],
    whole: &Range<usize>,
    index: usize,
) -> Result<Capture<'subject>, LuaError> {
    let searches = &vm.library().searches;
    let (start, end) = searches.matcher.captures[index];
    match searches.pattern().captures.get(index) {
        Some(CaptureKind::Text) => Ok(Capture::Text(&subject[start as usize..end as usize])),
        Some(CaptureKind::Position) => Ok(Capture::Position(i64::from(start) + 1)),
        Some(CaptureKind::Unfinished) => Err(LuaError::new("unfinished capture")),
        None if index == 0 => Ok(Capture::Text(&subject[whole.clone()])),
        None => Err(LuaError::new(format!("invalid capture index %{}", index + 1))),
    }
}

#[inline]
fn capture_value(vm: &mut Vm, subject: &[u8], whole: &Range<usize>, index: usize) -> Result<Value, LuaError> {
    Ok(match capture(vm, subject, whole, index)? {
        Capture::Text(text) => vm.string(text)?.into(),
        Capture::Position(position) => position.into(),
    })
}

/// Pushes the captures, at least `least` of them, and gives their number.
fn push_captures(vm: &mut Vm, subject: &[u8], whole: &Range<usize>, least: usize) -> Result<usize, LuaError> {
    let count = vm.library().searches.pattern().captures.len().max(least);
    for index in 0..count {
        let value = capture_value(vm, subject, whole, index)?;
        vm.push(value)?;
    }
    Ok(count)
}

#[inline]
fn reply_captures(vm: &mut Vm, subject: &[u8], found: Option<Range<usize>>) -> NativeResult {
    match found {
        Some(whole) if vm.library().searches.pattern().captures.len() > 1 => {
            push_captures(vm, subject, &whole, 1).map(Reply::pushed)
        }
        Some(whole) => capture_value(vm, subject, &whole, 0).and_then(|value| vm.reply(value)),
        None => vm.reply(Value::NIL),
    }
}

/// The subject, the pattern, and the offset to start at unless that is past the end.
#[inline]
fn search_args<'call>(vm: &mut Vm) -> Result<(&'call [u8], Str, Option<usize>), LuaError> {
    let (subject, pattern) = (vm.text_arg(0)?, vm.string_arg(1)?);
    let start = start_offset(vm.integer_arg_or(2, 1)?, subject.len());
    Ok((subject, pattern, (start <= subject.len() as u64).then_some(start as usize)))
}

pub(super) fn find(vm: &mut Vm) -> NativeResult {
    let (subject, pattern, Some(start)) = search_args(vm)? else { return vm.reply(Value::NIL) };
    let needle = vm.text(pattern);
    let is_special = |byte: &u8| matches!(byte, b'^' | b'$' | b'*' | b'+' | b'?' | b'.' | b'(' | b'[' | b'%' | b'-');
    if vm.arg(3).is_truthy() || !needle.iter().any(is_special) {
        let found = match *needle {
            [byte] => memchr::memchr(byte, &subject[start..]),
            _ => memchr::memmem::find(&subject[start..], needle),
        };
        vm.charge(2 + (found.unwrap_or(subject.len() - start) / 8 + needle.len()) as u64);
        let Some(first) = found.map(|offset| (start + offset) as i64) else { return vm.reply(Value::NIL) };
        return vm.reply_all(&[(first + 1).into(), (first + needle.len() as i64).into()]);
    }
    select_pattern(vm, pattern, true)?;
    reply_or_pause(search(vm, subject, start, NOWHERE).and_then(|found| {
        let Some(whole) = found else { return Ok(vm.reply(Value::NIL)?) };
        vm.push((whole.start as i64 + 1).into())?;
        vm.push((whole.end as i64).into())?;
        Ok(Reply::pushed(2 + push_captures(vm, subject, &whole, 0)?))
    }))
}

pub(super) fn first_match(vm: &mut Vm) -> NativeResult {
    let (subject, pattern, Some(start)) = search_args(vm)? else { return vm.reply(Value::NIL) };
    select_pattern(vm, pattern, true)?;
    reply_or_pause(search(vm, subject, start, NOWHERE).and_then(|found| Ok(reply_captures(vm, subject, found)?)))
}

pub(super) fn gmatch(vm: &mut Vm) -> NativeResult {
    let (_, pattern, start) = search_args(vm)?;
    let (native, start) = (vm.library().next_match, start.map(|start| start as i64));
    let iterator = vm.native_closure(native, &[vm.arg(0), pattern.into(), start.into(), false.into()])?;
    vm.reply(iterator)
}

/// Captures the subject, the pattern, the offset to go on from, and whether a match ended there.
pub(super) fn next_match(vm: &mut Vm) -> NativeResult {
    let (Some(subject), Some(pattern), Some(start)) =
        (vm.captured(0).as_string(), vm.captured(1).as_string(), vm.captured(2).as_integer())
    else {
        return Ok(Reply::NONE);
    };
    let (subject, refused_end) = (vm.text(subject), if vm.captured(3).is_truthy() { start as usize } else { NOWHERE });
    select_pattern(vm, pattern, false)?;
    reply_or_pause(search(vm, subject, start as usize, refused_end).and_then(|found| {
        vm.set_captured(2, found.as_ref().map(|whole| whole.end as i64).into());
        vm.set_captured(3, true.into());
        Ok(if found.is_some() { reply_captures(vm, subject, found)? } else { Reply::NONE })
    }))
}

/// A `gsub` in progress. While it waits, the numbers follow its three arguments on the stack.
struct Substitution {
    most: i64,
    count: i64,
    has_changed: bool,
    /// The last match. The subject is dealt with up to its end.
    last: Range<usize>,
    output: Vec<u8>,
}

const SUBSTITUTION_SLOTS: usize = 8;

pub(super) fn gsub(vm: &mut Vm) -> NativeResult {
    let (subject, pattern, depth) = (vm.text_arg(0)?, vm.string_arg(1)?, usize::from(vm.nesting()));
    let replacement = vm.arg(2);
    if !replacement.is_function() && replacement.as_table().is_none() {
        vm.string_arg(2).map_err(|_| vm.type_error(2, "string/function/table"))?;
    }
    let outputs = &mut vm.library().searches.outputs;
    outputs.resize(depth + 1, Vec::new());
    let (output, held_outside) = (std::mem::take(&mut outputs[depth]), outputs.iter().map(Vec::len).sum::<usize>());
    let mut job = Substitution { most: 0, count: 0, has_changed: false, last: 0..0, output };
    if vm.is_recalled() {
        let [most, count, changes, start, end] = [3, 4, 5, 6, 7].map(|index| vm.arg(index).bits as i64);
        (job.most, job.count, job.has_changed, job.last) = (most, count, changes != 0, start as usize..end as usize);
        if !vm.library().searches.is_paused {
            job.put(vm, subject, vm.arg(SUBSTITUTION_SLOTS))?;
        }
    } else {
        job.most = vm.integer_arg_or(3, i64::MAX)?;
        job.output.clear();
    }
    select_pattern(vm, pattern, true)?;
    let outcome = job.run(vm, subject, held_outside);
    vm.library().searches.outputs[depth] = job.output;
    reply_or_pause(outcome)
}

impl Substitution {
    fn run(&mut self, vm: &mut Vm, subject: &[u8], held_outside: usize) -> Result<Reply, Stop> {
        let replacement = vm.arg(2);
        let most = if vm.library().searches.pattern().is_anchored { self.most.min(1) } else { self.most };
        while self.count < most {
            vm.check_room(held_outside + self.output.len())?;
            let found = search(vm, subject, self.last.end, if self.count > 0 { self.last.end } else { NOWHERE });
            if matches!(found, Err(Stop::Paused)) {
                self.save(vm)?;
            }
            let Some(whole) = found? else { break };
            self.output.extend_from_slice(&subject[self.last.end..whole.start]);
            (self.last, self.count) = (whole, self.count + 1);
            vm.charge(4);
            if let Some(template) = replacement.as_string() {
                self.expand(vm, subject, vm.text(template))?;
            } else if let Some(table) = replacement.as_table() {
                let key = capture_value(vm, subject, &self.last, 0)?;
                let value = vm.get(table, key);
                if value.is_nil() && vm.metatable(table).is_some() {
                    self.save(vm)?;
                    [vm.helper(Helper::Index), replacement, key].into_iter().try_for_each(|value| vm.push(value))?;
                    return Ok(vm.call_argument(SUBSTITUTION_SLOTS as u32, Then::Recall)?);
                }
                self.put(vm, subject, value)?;
            } else {
                self.save(vm)?;
                vm.push(replacement)?;
                push_captures(vm, subject, &self.last, 1)?;
                return Ok(vm.call_argument(SUBSTITUTION_SLOTS as u32, Then::Recall)?);
            }
        }
        let mut result = vm.arg(0);
        if self.has_changed {
            self.output.extend_from_slice(&subject[self.last.end..]);
            result = vm.string(&self.output)?.into();
        }
        self.output.clear();
        self.output.shrink_to(4096);
        Ok(vm.reply_all(&[result, self.count.into()])?)
    }

    fn save(&self, vm: &mut Vm) -> Result<(), LuaError> {
        vm.keep_for_recall(3);
        let numbers = [self.most, self.count, self.has_changed.into(), self.last.start as i64, self.last.end as i64];
        numbers.into_iter().try_for_each(|number| vm.push(number.into()))
    }

    /// Appends what a table or a function gave for the last match.
    fn put(&mut self, vm: &mut Vm, subject: &[u8], value: Value) -> Result<(), LuaError> {
        let before = self.output.len();
        self.has_changed |= value.is_truthy();
        if !value.is_truthy() {
            self.output.extend_from_slice(&subject[self.last.clone()]);
        } else if value.as_string().is_some() || value.number().is_some() {
            vm.write_value(&mut self.output, value);
        } else {
            return Err(LuaError::new(format!("invalid replacement value (a {})", value.type_name())));
        }
        vm.charge_bytes(self.output.len() - before);
        Ok(())
    }

    fn expand(&mut self, vm: &mut Vm, subject: &[u8], mut template: &[u8]) -> Result<(), LuaError> {
        vm.charge(template.len() as u64);
        self.has_changed = true;
        while let Some(percent) = template.iter().position(|&byte| byte == b'%') {
            self.output.extend_from_slice(&template[..percent]);
            let piece = match template.get(percent + 1) {
                Some(b'%') => Capture::Text(b"%"),
                Some(b'0') => Capture::Text(&subject[self.last.clone()]),
                Some(digit @ b'1'..=b'9') => capture(vm, subject, &self.last, usize::from(digit - b'1'))?,
                _ => return Err(LuaError::new("invalid use of '%' in replacement string")),
            };
            match piece {
                Capture::Text(text) => {
                    vm.charge_bytes(text.len());
                    vm.check_room(self.output.len() + text.len())?;
                    self.output.extend_from_slice(text);
                }
                Capture::Position(position) => vm.write_value(&mut self.output, position.into()),
            }
            template = &template[percent + 2..];
        }
        self.output.extend_from_slice(template);
        Ok(())
    }
}
