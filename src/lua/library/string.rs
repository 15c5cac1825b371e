//! `string`, and the metatable that gives strings their methods and their arithmetic.

use super::{Functions, add_library, fill, format, pack, reply_built, search};
use crate::lua::number::Operator;
use crate::lua::vm::{Name, Then};
use crate::lua::{LuaError, NativeResult, Reply, Vm};

const FUNCTIONS: &Functions = &[
    ("string.byte", byte),
    ("string.char", char),
    ("string.find", search::find),
    ("string.format", format::format),
    ("string.gmatch", search::gmatch),
    ("string.gsub", search::gsub),
    ("string.len", |vm| vm.text_arg(0).and_then(|text| vm.reply(text.len() as i64))),
    ("string.lower", |vm| transform(vm, <[u8]>::make_ascii_lowercase)),
    ("string.match", search::first_match),
    ("string.pack", pack::pack),
    ("string.packsize", pack::size),
    ("string.rep", repeat),
    ("string.reverse", |vm| transform(vm, <[u8]>::reverse)),
    ("string.sub", sub),
    ("string.unpack", pack::unpack),
    ("string.upper", |vm| transform(vm, <[u8]>::make_ascii_uppercase)),
];

const METAMETHODS: &Functions = &[
    ("__add", |vm| arithmetic(vm, Operator::Add)),
    ("__sub", |vm| arithmetic(vm, Operator::Sub)),
    ("__mul", |vm| arithmetic(vm, Operator::Mul)),
    ("__mod", |vm| arithmetic(vm, Operator::Mod)),
    ("__pow", |vm| arithmetic(vm, Operator::Pow)),
    ("__div", |vm| arithmetic(vm, Operator::Div)),
    ("__idiv", |vm| arithmetic(vm, Operator::FloorDiv)),
    ("__unm", |vm| arithmetic(vm, Operator::Negate)),
];

pub(super) fn open(vm: &mut Vm) -> Result<(), LuaError> {
    let (library, metatable) = (add_library(vm, "string", FUNCTIONS)?, vm.table()?);
    fill(vm, metatable, METAMETHODS)?;
    vm.set_field(metatable, "__index", library)?;
    vm.set_metatable_of(vm.name(Name::Empty), Some(metatable));
    vm.library().next_match = vm.library_function("for iterator", search::next_match, None);
    Ok(())
}

/// The offset of a starting position, which counts from the end if negative. It may be past the end.
#[inline(always)]
pub(super) fn start_offset(position: i64, length: usize) -> u64 {
    if position < 0 {
        (length as u64).saturating_sub(position.unsigned_abs())
    } else {
        (position as u64).saturating_sub(1)
    }
}

/// The bytes from one position to another, both included.
#[inline(always)]
fn between(text: &[u8], first: i64, last: i64) -> &[u8] {
    let end = if last < 0 { (text.len() as i64 + 1 + last).max(0) } else { last.min(text.len() as i64) } as u64;
    &text[start_offset(first, text.len()).min(end) as usize..end as usize]
}

fn sub(vm: &mut Vm) -> NativeResult {
    let text = vm.text_arg(0)?;
    vm.reply_bytes(between(text, vm.integer_arg(1)?, vm.integer_arg_or(2, -1)?))
}

fn byte(vm: &mut Vm) -> NativeResult {
    let (text, first) = (vm.text_arg(0)?, vm.integer_arg_or(1, 1)?);
    let bytes = between(text, first, vm.integer_arg_or(2, first)?);
    if let [only] = *bytes {
        return vm.reply(i64::from(only));
    }
    if !vm.has_room_for(bytes.len() as u64) {
        return Err(LuaError::new("string slice too long"));
    }
    vm.charge(bytes.len() as u64);
    bytes.iter().try_for_each(|&byte| vm.push(i64::from(byte).into()))?;
    Ok(Reply::pushed(bytes.len()))
}

fn char(vm: &mut Vm) -> NativeResult {
    reply_built(vm, |vm, text| {
        for index in 0..vm.arg_count() {
            text.push(u8::try_from(vm.integer_arg(index)?).map_err(|_| vm.arg_error(index, "value out of range"))?);
        }
        Ok(())
    })
}

fn transform(vm: &mut Vm, change: fn(&mut [u8])) -> NativeResult {
    reply_built(vm, |vm, text| {
        text.extend_from_slice(vm.text_arg(0)?);
        change(text);
        Ok(())
    })
}

fn repeat(vm: &mut Vm) -> NativeResult {
    let (text, count, separator) = (vm.text_arg(0)?, vm.integer_arg(1)?, vm.text_arg_or(2, b"")?);
    let separator = if count > 1 { separator } else { &[] };
    let unit = (text.len() + separator.len()) as i64;
    if count <= 0 || unit == 0 {
        return vm.reply(vm.name(Name::Empty));
    }
    let total = unit.checked_mul(count).filter(|&total| total <= i32::MAX.into());
    let length = total.ok_or_else(|| LuaError::new("resulting string too large"))? as usize - separator.len();
    vm.check_room(length)?;
    // Whole blocks of repeats are copied, so the work is at the speed of memory and the result is built only once.
    let block = [text, separator].concat().repeat((4096 / unit).clamp(1, count) as usize);
    let pieces = (0..length).step_by(block.len()).map(|done| &block[..block.len().min(length - done)]);
    let repeated = vm.joined_string(length, pieces)?;
    vm.reply(repeated)
}

fn arithmetic(vm: &mut Vm, operator: Operator) -> NativeResult {
    let (left, right) = (vm.arg(0), vm.arg(1));
    if let (Some(left), Some(right)) = (vm.to_number(left), vm.to_number(right)) {
        return vm.reply(operator.apply(left, right)?);
    }
    let handler = vm.metamethod(right, operator.into());
    if right.as_string().is_some() || handler.is_nil() {
        let action = &Name::from(operator).text()[2..];
        return Err(LuaError::new(format!(
            "attempt to {action} a '{}' with a '{}'",
            left.type_name(),
            right.type_name()
        )));
    }
    vm.delegate(Then::Barrier, handler, &[left, right])
}
