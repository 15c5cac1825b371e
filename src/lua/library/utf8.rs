//! `utf8`

use super::{Functions, add_library, reply_built};
use crate::lua::value::Value;
use crate::lua::{LuaError, NativeResult, Reply, Vm, numeral};

const INVALID: &str = "invalid UTF-8 code";

const FUNCTIONS: &Functions = &[
    ("utf8.char", char),
    ("utf8.codepoint", code_points),
    ("utf8.codes", codes),
    ("utf8.len", length),
    ("utf8.offset", offset),
];

pub(super) fn open(vm: &mut Vm) -> Result<(), LuaError> {
    let library = add_library(vm, "utf8", FUNCTIONS)?;
    let pattern = vm.string(b"[\0-\x7f\xc2-\xfd][\x80-\xbf]*")?;
    vm.library().next_code = [
        vm.library_function("for iterator", |vm| next_code(vm, false), None),
        vm.library_function("for iterator", |vm| next_code(vm, true), None),
    ];
    vm.set_field(library, "charpattern", pattern)
}

fn is_continuation(text: &[u8], index: usize) -> bool {
    text.get(index).is_some_and(|byte| byte & 0xc0 == 0x80)
}

/// The first code and its length. Lax decoding takes surrogates and codes of up to 31 bits.
#[inline]
fn decode(text: &[u8], is_lax: bool) -> Option<(u32, usize)> {
    const SMALLEST: [u32; 7] = [0, u32::MAX, 0x80, 0x800, 0x1_0000, 0x20_0000, 0x400_0000];
    let first = *text.first()?;
    if first.is_ascii() {
        return Some((first.into(), 1));
    }
    let length = first.leading_ones() as usize;
    let smallest = *SMALLEST.get(length)?;
    let gather = |code: u32, &byte: &u8| (byte & 0xc0 == 0x80).then(|| code << 6 | u32::from(byte & 0x3f));
    let code = text.get(1..length)?.iter().try_fold(u32::from(first) & 0x7f >> length, gather)?;
    (code >= smallest && (is_lax || char::from_u32(code).is_some())).then_some((code, length))
}

/// A position counted from 1, or from the end if negative.
fn position_arg(vm: &Vm, index: usize, default: i64, text: &[u8]) -> Result<i64, LuaError> {
    let position = vm.integer_arg_or(index, default)?;
    Ok(if position < 0 { (text.len() as i64 + 1 + position).max(0) } else { position })
}

fn char(vm: &mut Vm) -> NativeResult {
    reply_built(vm, |vm, text| {
        for index in 0..vm.arg_count() {
            match vm.integer_arg(index)? {
                code @ 0..=0x7fff_ffff => numeral::write_utf8(text, code as u32),
                _ => return Err(vm.arg_error(index, "value out of range")),
            }
        }
        Ok(())
    })
}

fn length(vm: &mut Vm) -> NativeResult {
    let text = vm.text_arg(0)?;
    let (first, last) = (position_arg(vm, 1, 1, text)?, position_arg(vm, 2, -1, text)?);
    if !(1..=text.len() as i64 + 1).contains(&first) {
        return Err(vm.arg_error(1, "initial position out of bounds"));
    }
    if last > text.len() as i64 {
        return Err(vm.arg_error(2, "final position out of bounds"));
    }
    vm.charge((last - first).max(0) as u64 / 2);
    let (mut index, mut count, is_lax) = (first as usize - 1, 0, vm.arg(3).is_truthy());
    while index < last as usize {
        let Some((_, size)) = decode(&text[index..], is_lax) else {
            return vm.reply_all(&[Value::NIL, (index as i64 + 1).into()]);
        };
        (index, count) = (index + size, count + 1);
    }
    vm.reply(count)
}

fn code_points(vm: &mut Vm) -> NativeResult {
    let text = vm.text_arg(0)?;
    let first = position_arg(vm, 1, 1, text)?;
    let (last, is_lax, arguments) = (position_arg(vm, 2, first, text)?, vm.arg(3).is_truthy(), vm.arg_count());
    if first < 1 || last > text.len() as i64 {
        return Err(vm.arg_error(if first < 1 { 1 } else { 2 }, "out of bounds"));
    }
    let span = (last - first).max(0) as u64;
    if !vm.has_room_for(span) {
        return Err(LuaError::new("string slice too long"));
    }
    vm.charge(span);
    let mut index = first - 1;
    while index < last {
        let (code, size) = decode(&text[index as usize..], is_lax).ok_or_else(|| LuaError::new(INVALID))?;
        vm.push(i64::from(code).into())?;
        index += size as i64;
    }
    Ok(Reply::pushed(vm.arg_count() - arguments))
}

fn offset(vm: &mut Vm) -> NativeResult {
    let (text, count) = (vm.text_arg(0)?, vm.integer_arg(1)?);
    let position = position_arg(vm, 2, if count >= 0 { 1 } else { text.len() as i64 + 1 }, text)?;
    if !(1..=text.len() as i64 + 1).contains(&position) {
        return Err(vm.arg_error(2, "position out of bounds"));
    }
    let from = position as usize - 1;
    if count != 0 && is_continuation(text, from) {
        return Err(LuaError::new("initial position is a continuation byte"));
    }
    let is_start = |&index: &usize| index == 0 || !is_continuation(text, index);
    let skipped = usize::try_from(count.unsigned_abs().saturating_sub(1)).unwrap_or(usize::MAX);
    let found = match count {
        0 => (0..=from).rfind(is_start),
        1.. => (from..=text.len()).filter(is_start).nth(skipped),
        _ => (0..from).rev().filter(is_start).nth(skipped),
    };
    vm.charge(found.map_or(text.len(), |index| index.abs_diff(from)) as u64 / 2);
    vm.reply(found.map(|index| index as i64 + 1))
}

fn codes(vm: &mut Vm) -> NativeResult {
    if is_continuation(vm.text_arg(0)?, 0) {
        return Err(vm.arg_error(0, INVALID));
    }
    let is_lax = vm.arg(1).is_truthy();
    let iterator = vm.library().next_code[usize::from(is_lax)];
    vm.reply_all(&[iterator, vm.arg(0), 0.into()])
}

fn next_code(vm: &mut Vm, is_lax: bool) -> NativeResult {
    let text = vm.text_arg(0)?;
    let previous = usize::try_from(vm.arg(1).as_integer().unwrap_or(0)).unwrap_or(usize::MAX);
    let next = (previous..text.len()).find(|&index| !is_continuation(text, index));
    vm.charge(next.unwrap_or(text.len()).saturating_sub(previous) as u64);
    let Some(index) = next else { return Ok(Reply::NONE) };
    match decode(&text[index..], is_lax) {
        Some((code, size)) if !is_continuation(text, index + size) => {
            vm.reply_all(&[(index as i64 + 1).into(), i64::from(code).into()])
        }
        _ => Err(LuaError::new(INVALID)),
    }
}
