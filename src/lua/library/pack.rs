//! `string.pack`, `unpack` and `packsize`. "Native" means little-endian with 64-bit sizes, on every host.

use super::reply_built;
use super::string::start_offset;
use crate::lua::value::Value;
use crate::lua::{LuaError, NativeResult, Reply, Vm};

const LARGEST_SIZE: usize = i32::MAX as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
    /// A string of the field's size.
    Fixed,
    /// A string after its length.
    Counted,
    Terminated,
    Padding,
    /// `X`, which only aligns.
    Alignment,
    Setting,
}

struct Field {
    kind: Kind,
    size: usize,
    /// The bytes of padding that come first.
    gap: usize,
}

struct Format<'text> {
    rest: &'text [u8],
    is_little: bool,
    most_alignment: usize,
}

impl<'text> Format<'text> {
    fn from_arg(vm: &mut Vm) -> Result<Format<'text>, LuaError> {
        let rest = vm.text_arg(0)?;
        vm.charge(4 * rest.len() as u64);
        Ok(Format { rest, is_little: true, most_alignment: 1 })
    }

    fn number(&mut self) -> Option<usize> {
        let mut number = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest
            && number.is_none_or(|number| number <= (LARGEST_SIZE - 9) / 10)
        {
            number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
            self.rest = rest;
        }
        number
    }

    fn size(&mut self, default: usize) -> Result<usize, LuaError> {
        match self.number().unwrap_or(default) {
            size @ 1..=16 => Ok(size),
            size => Err(LuaError::new(format!("integral size ({size}) out of limits [1,16]"))),
        }
    }

    fn option(&mut self) -> Result<Option<(Kind, usize)>, LuaError> {
        let Some(&letter) = self.rest.split_off_first() else { return Ok(None) };
        let integer = if letter.is_ascii_lowercase() { Kind::Signed } else { Kind::Unsigned };
        Ok(Some(match letter {
            b'b' | b'B' => (integer, 1),
            b'h' | b'H' => (integer, 2),
            b'l' | b'L' | b'j' | b'J' | b'T' => (integer, 8),
            b'i' | b'I' => (integer, self.size(4)?),
            b'f' => (Kind::Float, 4),
            b'd' | b'n' => (Kind::Float, 8),
            b's' => (Kind::Counted, self.size(8)?),
            b'c' => (Kind::Fixed, self.number().ok_or_else(|| LuaError::new("missing size for format option 'c'"))?),
            b'z' => (Kind::Terminated, 0),
            b'x' => (Kind::Padding, 1),
            b'X' => (Kind::Alignment, 0),
            b' ' => (Kind::Setting, 0),
            b'<' | b'>' | b'=' => {
                self.is_little = letter != b'>';
                (Kind::Setting, 0)
            }
            b'!' => {
                self.most_alignment = self.size(8)?;
                (Kind::Setting, 0)
            }
            _ => return Err(LuaError::new(format!("invalid format option '{}'", char::from(letter)))),
        }))
    }

    /// The next field, which would start at `offset`.
    fn field(&mut self, vm: &Vm, offset: usize) -> Result<Option<Field>, LuaError> {
        let Some((kind, size)) = self.option()? else { return Ok(None) };
        let alignment = match kind {
            Kind::Alignment => match self.option()? {
                Some((next, size @ 1..)) if next != Kind::Fixed => size,
                _ => return Err(vm.arg_error(0, "invalid next option for option 'X'")),
            },
            Kind::Fixed => 1,
            _ => size,
        };
        let alignment = alignment.clamp(1, self.most_alignment);
        if !alignment.is_power_of_two() {
            return Err(vm.arg_error(0, "format asks for alignment not power of 2"));
        }
        Ok(Some(Field { kind, size, gap: offset.wrapping_neg() % alignment }))
    }

    fn write(&self, out: &mut Vec<u8>, bits: i128, size: usize) {
        let start = out.len();
        out.extend_from_slice(&bits.to_le_bytes()[..size]);
        if !self.is_little {
            out[start..].reverse();
        }
    }

    fn read(&self, bytes: &[u8], is_signed: bool) -> Result<i64, LuaError> {
        let gather = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
        let bits = if self.is_little { bytes.iter().rev().fold(0, gather) } else { bytes.iter().fold(0, gather) };
        let unused = 128 - 8 * bytes.len();
        let fitted = match is_signed {
            true => i64::try_from((bits << unused) as i128 >> unused).ok(),
            false => u64::try_from(bits).ok().map(|bits| bits as i64),
        };
        fitted.ok_or_else(|| LuaError::new(format!("{}-byte integer does not fit into Lua Integer", bytes.len())))
    }
}

pub(super) fn pack(vm: &mut Vm) -> NativeResult {
    let (mut format, mut argument) = (Format::from_arg(vm)?, 0);
    reply_built(vm, |vm, out| {
        while let Some(Field { kind, size, gap }) = format.field(vm, out.len())? {
            vm.check_room(out.len() + size)?;
            out.resize(out.len() + gap + usize::from(kind == Kind::Padding), 0);
            if !matches!(kind, Kind::Padding | Kind::Alignment | Kind::Setting) {
                argument += 1;
                pack_argument(vm, out, &format, (kind, size), argument)?;
            }
        }
        Ok(())
    })
}

fn pack_argument(
    vm: &mut Vm,
    out: &mut Vec<u8>,
    format: &Format,
    (kind, size): (Kind, usize),
    argument: usize,
) -> Result<(), LuaError> {
    let require =
        |vm: &Vm, holds: bool, problem: &str| if holds { Ok(()) } else { Err(vm.arg_error(argument, problem)) };
    let fits_unsigned = |number: u64| size >= 8 || number >> (8 * size) == 0;
    match kind {
        Kind::Signed => {
            let integer = vm.integer_arg(argument)?;
            require(vm, size >= 8 || matches!(integer >> (8 * size - 1), 0 | -1), "integer overflow")?;
            format.write(out, integer.into(), size);
        }
        Kind::Unsigned => {
            let integer = vm.integer_arg(argument)? as u64;
            require(vm, fits_unsigned(integer), "unsigned overflow")?;
            format.write(out, integer.into(), size);
        }
        Kind::Float => {
            // Processors disagree on the bits of a NaN.
            let float = vm.number_arg(argument)?;
            let bits = match (float.is_nan(), size) {
                (true, 4) => 0x7fc0_0000,
                (true, _) => 0x7ff8 << 48,
                (false, 4) => (float as f32).to_bits().into(),
                (false, _) => float.to_bits(),
            };
            format.write(out, bits.into(), size);
        }
        _ => {
            let (text, start) = (vm.text_arg(argument)?, out.len());
            vm.charge_bytes(text.len() + size);
            require(vm, kind != Kind::Fixed || text.len() <= size, "string longer than given size")?;
            require(vm, kind != Kind::Terminated || !text.contains(&0), "string contains zeros")?;
            if kind == Kind::Counted {
                require(vm, fits_unsigned(text.len() as u64), "string length does not fit in given size")?;
                format.write(out, text.len() as i128, size);
            }
            out.extend_from_slice(text);
            out.resize((start + size).max(out.len() + usize::from(kind == Kind::Terminated)), 0);
        }
    }
    Ok(())
}

pub(super) fn size(vm: &mut Vm) -> NativeResult {
    let (mut format, mut total) = (Format::from_arg(vm)?, 0);
    while let Some(Field { kind, size, gap }) = format.field(vm, total)? {
        if matches!(kind, Kind::Counted | Kind::Terminated) {
            return Err(vm.arg_error(0, "variable-length format"));
        }
        total = total.saturating_add(gap + size);
        if total > LARGEST_SIZE {
            return Err(vm.arg_error(0, "format result too large"));
        }
    }
    vm.reply(total as i64)
}

pub(super) fn unpack(vm: &mut Vm) -> NativeResult {
    let (mut format, data) = (Format::from_arg(vm)?, vm.text_arg(1)?);
    let start =
        usize::try_from(start_offset(vm.integer_arg_or(2, 1)?, data.len())).ok().and_then(|start| data.get(start..));
    let mut rest = start.ok_or_else(|| vm.arg_error(2, "initial position out of string"))?;
    let arguments = vm.arg_count();
    let too_short = |vm: &Vm| vm.arg_error(1, "data string too short");
    while let Some(Field { kind, size, gap }) = format.field(vm, data.len() - rest.len())? {
        let bytes = &rest.split_off(..gap + size).ok_or_else(|| too_short(vm))?[gap..];
        let value: Value = match kind {
            Kind::Signed | Kind::Unsigned => format.read(bytes, kind == Kind::Signed)?.into(),
            Kind::Float if size == 4 => f64::from(f32::from_bits(format.read(bytes, false)? as u32)).into(),
            Kind::Float => f64::from_bits(format.read(bytes, false)? as u64).into(),
            Kind::Fixed => vm.string(bytes)?.into(),
            Kind::Counted => {
                let length = usize::try_from(format.read(bytes, false)?).unwrap_or(usize::MAX);
                vm.string(rest.split_off(..length).ok_or_else(|| too_short(vm))?)?.into()
            }
            Kind::Terminated => {
                let end = memchr::memchr(0, rest);
                vm.charge_bytes(end.map_or(rest.len(), |_| 0));
                let end = end.ok_or_else(|| vm.arg_error(1, "unfinished string for format 'z'"))?;
                let text = vm.string(&rest[..end])?;
                rest = &rest[end + 1..];
                text.into()
            }
            Kind::Padding | Kind::Alignment | Kind::Setting => continue,
        };
        vm.push(value)?;
    }
    vm.push(((data.len() - rest.len()) as i64 + 1).into())?;
    Ok(Reply::pushed(vm.arg_count() - arguments))
}
