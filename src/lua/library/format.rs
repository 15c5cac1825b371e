//! `string.format`

use std::io::Write;

use crate::lua::number::Number;
use crate::lua::{LuaError, NativeResult, Vm, numeral};

#[derive(Default)]
struct Specification {
    pads_right: bool,
    pads_with_zeros: bool,
    is_alternative: bool,
    /// What stands in for a minus sign: `+`, a space or nothing.
    plus: &'static [u8],
    width: usize,
    precision: Option<usize>,
}

impl Specification {
    /// Reads what lies between `%` and the conversion letter.
    fn parse(mut text: &[u8], flags: &[u8], has_precision: bool) -> Option<Specification> {
        let mut specification = Specification::default();
        while let Some(flag) = text.first().filter(|flag| flags.contains(flag)) {
            match flag {
                b'-' => specification.pads_right = true,
                b'0' => specification.pads_with_zeros = true,
                b'#' => specification.is_alternative = true,
                b' ' if !specification.plus.is_empty() => {}
                _ => specification.plus = if *flag == b'+' { b"+" } else { b" " },
            }
            text = &text[1..];
        }
        let two_digits = |text: &mut &[u8]| {
            let (digits, rest) = text.split_at(text.iter().take(2).take_while(|byte| byte.is_ascii_digit()).count());
            *text = rest;
            digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0'))
        };
        if !text.starts_with(b"0") {
            specification.width = two_digits(&mut text);
        }
        if has_precision && let Some(rest) = text.strip_prefix(b".") {
            text = rest;
            specification.precision = Some(two_digits(&mut text));
        }
        text.is_empty().then_some(specification)
    }

    /// Widens the field written from `start`. Zeros go at `digits`, after any sign or prefix.
    fn pad(&self, out: &mut Vec<u8>, start: usize, digits: Option<usize>) {
        let missing = self.width.saturating_sub(out.len() - start);
        match digits.filter(|_| self.pads_with_zeros) {
            _ if self.pads_right => insert(out, out.len(), b' ', missing),
            Some(digits) => insert(out, digits, b'0', missing),
            None => insert(out, start, b' ', missing),
        }
    }
}

fn insert(out: &mut Vec<u8>, at: usize, byte: u8, count: usize) {
    if count > 0 {
        let end = out.len();
        out.resize(end + count, byte);
        out.copy_within(at..end, at + count);
        out[at..at + count].fill(byte);
    }
}

pub(super) fn format(vm: &mut Vm) -> NativeResult {
    let (mut template, mut out) = (vm.text_arg(0)?, vm.library().take_buffer());
    let mut argument = 0;
    while let Some(percent) = template.iter().position(|&byte| byte == b'%') {
        out.extend_from_slice(&template[..percent]);
        template = &template[percent + 1..];
        vm.charge(4 + percent as u64 / 16);
        if let Some(rest) = template.strip_prefix(b"%") {
            out.push(b'%');
            template = rest;
            continue;
        }
        argument += 1;
        if argument >= vm.arg_count() {
            return Err(vm.arg_error(argument, "no value"));
        }
        let length =
            template.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b' ' | b'#' | b'.')).count();
        if length > 20 {
            return Err(LuaError::new("invalid format string to 'format' (too long)"));
        }
        let letter = template.get(length).copied().unwrap_or_default();
        if letter == b's'
            && let Some(pending) = vm.apply_tostring(argument)?
        {
            return Ok(pending);
        }
        convert(vm, &mut out, argument, &template[..length], letter)?;
        vm.check_room(out.len())?;
        template = &template[length + 1..];
    }
    out.extend_from_slice(template);
    let reply = vm.reply_bytes(&out);
    vm.library().return_buffer(out);
    reply
}

fn convert(vm: &mut Vm, out: &mut Vec<u8>, argument: usize, modifiers: &[u8], letter: u8) -> Result<(), LuaError> {
    let spelt = || format!("'%{}{}'", String::from_utf8_lossy(modifiers), char::from(letter)).replace('\0', "");
    let (flags, has_precision): (&[u8], bool) = match letter {
        b'c' | b'p' => (b"-", false),
        b's' => (b"-", true),
        b'd' | b'i' => (b"-+0 ", true),
        b'u' => (b"-0", true),
        b'o' | b'x' | b'X' => (b"-#0", true),
        b'a' | b'A' | b'e' | b'E' | b'f' | b'g' | b'G' => (b"-+#0 ", true),
        b'q' if modifiers.is_empty() => return quote(vm, out, argument),
        b'q' => return Err(LuaError::new("specifier '%q' cannot have modifiers")),
        _ => return Err(LuaError::new(format!("invalid conversion {} to 'format'", spelt()))),
    };
    let specification = Specification::parse(modifiers, flags, has_precision)
        .ok_or_else(|| LuaError::new(format!("invalid conversion specification: {}", spelt())))?;
    let start = out.len();
    let digits = match letter {
        b'c' => {
            out.push(vm.integer_arg(argument)? as u8);
            None
        }
        b'p' => {
            out.extend(vm.address(vm.arg(argument)).bytes());
            None
        }
        b's' => {
            vm.write_value(out, vm.arg(argument));
            vm.charge_bytes(out.len() - start);
            if !modifiers.is_empty() && out[start..].contains(&0) {
                return Err(vm.arg_error(argument, "string contains zeros"));
            }
            out.truncate(start.saturating_add(specification.precision.unwrap_or(usize::MAX)));
            None
        }
        b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
            write_integer(out, vm.integer_arg(argument)?, letter, &specification)
        }
        _ => {
            let digits = write_float(out, vm.number_arg(argument)?, letter.to_ascii_lowercase(), &specification);
            vm.charge(numeral::cost(vm.number_arg(argument)?, out.len() - start));
            digits
        }
    };
    if letter.is_ascii_uppercase() {
        out[start..].make_ascii_uppercase();
    }
    specification.pad(out, start, digits);
    Ok(())
}

/// Gives where padding zeros would go, if they may.
fn write_integer(out: &mut Vec<u8>, integer: i64, letter: u8, specification: &Specification) -> Option<usize> {
    let is_signed = matches!(letter, b'd' | b'i');
    let magnitude = if is_signed { integer.unsigned_abs() } else { integer as u64 };
    out.extend_from_slice(match letter {
        _ if is_signed && integer < 0 => b"-",
        b'x' | b'X' if specification.is_alternative && integer != 0 => b"0x",
        _ => specification.plus,
    });
    let digits = out.len();
    match letter {
        _ if integer == 0 && specification.precision == Some(0) => {}
        b'o' => write!(out, "{magnitude:o}").expect("writing to memory"),
        b'x' | b'X' => write!(out, "{magnitude:x}").expect("writing to memory"),
        _ => out.extend_from_slice(itoa::Buffer::new().format(magnitude).as_bytes()),
    }
    let needs_octal_zero = letter == b'o' && specification.is_alternative && !out[digits..].starts_with(b"0");
    let zeros = specification.precision.unwrap_or(0).saturating_sub(out.len() - digits);
    insert(out, digits, b'0', zeros.max(needs_octal_zero.into()));
    specification.precision.is_none().then_some(digits)
}

fn write_float(out: &mut Vec<u8>, float: f64, letter: u8, specification: &Specification) -> Option<usize> {
    out.extend_from_slice(if float.is_sign_negative() && !float.is_nan() { b"-" } else { specification.plus });
    if letter == b'a' && float.is_finite() {
        out.extend_from_slice(b"0x");
    }
    let (digits, precision) = (out.len(), specification.precision.unwrap_or(6));
    match letter {
        b'a' => numeral::write_hexadecimal(out, float.abs(), specification.precision),
        b'e' => numeral::write_scientific(out, float.abs(), precision),
        b'f' => numeral::write_fixed(out, float.abs(), precision),
        _ => numeral::write_general(out, float.abs(), precision, specification.is_alternative),
    }
    if specification.is_alternative && float.is_finite() && !out[digits..].contains(&b'.') {
        let whole = out[digits..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        out.insert(digits + whole, b'.');
    }
    float.is_finite().then_some(digits)
}

/// `%q`: the value as Lua source.
fn quote(vm: &mut Vm, out: &mut Vec<u8>, argument: usize) -> Result<(), LuaError> {
    let value = vm.arg(argument);
    match (value.number(), value.as_string()) {
        (Some(Number::Integer(i64::MIN)), _) => out.extend_from_slice(b"0x8000000000000000"),
        (Some(Number::Float(f64::INFINITY)), _) => out.extend_from_slice(b"1e9999"),
        (Some(Number::Float(f64::NEG_INFINITY)), _) => out.extend_from_slice(b"-1e9999"),
        (Some(Number::Float(float)), _) if float.is_nan() => out.extend_from_slice(b"(0/0)"),
        (Some(Number::Float(float)), _) => _ = write_float(out, float, b'a', &Specification::default()),
        (_, Some(string)) => {
            let text = vm.text(string);
            vm.charge(text.len() as u64);
            out.push(b'"');
            for (index, &byte) in text.iter().enumerate() {
                let width = if text.get(index + 1).is_some_and(u8::is_ascii_digit) { 3 } else { 1 };
                match byte {
                    b'"' | b'\\' | b'\n' => out.extend([b'\\', byte]),
                    _ if byte.is_ascii_control() => write!(out, "\\{byte:0width$}").expect("writing to memory"),
                    _ => out.push(byte),
                }
            }
            out.push(b'"');
        }
        (None, None) if !value.is_nil() && value.as_bool().is_none() => {
            return Err(vm.arg_error(argument, "value has no literal form"));
        }
        _ => vm.write_value(out, value),
    }
    Ok(())
}
