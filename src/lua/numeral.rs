//! Numbers as text, in Lua's spelling.

use std::io::Write;

use super::number::{Number, exact_integer};

pub(crate) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(crate) fn trim(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|&byte| !is_space(byte)).unwrap_or(text.len());
    let end = text.iter().rposition(|&byte| !is_space(byte)).map_or(start, |last| last + 1);
    &text[start..end]
}

/// Splits off a leading sign, giving whether it was a minus.
pub(crate) fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] => (false, rest),
        _ => (false, text),
    }
}

pub(crate) fn parse(text: &[u8]) -> Option<Number> {
    let text = trim(text);
    let (negative, digits) = split_sign(text);
    match digits {
        [b'0', b'x' | b'X', hex @ ..] => Some(match parse_hexadecimal(hex)? {
            Number::Integer(integer) if negative => Number::Integer(integer.wrapping_neg()),
            Number::Float(float) if negative => Number::Float(-float),
            positive => positive,
        }),
        // Rust would also accept "inf" and "nan", which Lua does not.
        [b'0'..=b'9' | b'.', ..] => {
            let text = str::from_utf8(text).ok()?;
            text.parse().map(Number::Integer).or_else(|_| text.parse().map(Number::Float)).ok()
        }
        _ => None,
    }
}

fn parse_hexadecimal(text: &[u8]) -> Option<Number> {
    let end = text.iter().position(|byte| matches!(byte, b'p' | b'P')).unwrap_or(text.len());
    let (mut wrapped, mut mantissa, mut exponent) = (0u64, 0u64, 0i64);
    let (mut seen_point, mut seen_digit) = (false, false);
    for &byte in &text[..end] {
        if byte == b'.' && !seen_point {
            seen_point = true;
            continue;
        }
        let digit = u64::from(char::from(byte).to_digit(16)?);
        seen_digit = true;
        wrapped = wrapped << 4 | digit;
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits past the mantissa only break ties in rounding.
            mantissa |= u64::from(digit != 0);
            exponent += 4;
        }
        exponent -= if seen_point { 4 } else { 0 };
    }
    if !seen_digit {
        return None;
    }
    if end < text.len() {
        let (negative, digits) = split_sign(&text[end + 1..]);
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let power = digits.iter().fold(0i64, |power, digit| (power * 10 + i64::from(digit - b'0')).min(1 << 40));
        exponent += if negative { -power } else { power };
    } else if !seen_point {
        return Some(Number::Integer(wrapped as i64));
    }
    Some(Number::Float(libm::ldexp(mantissa as f64, exponent.clamp(-100_000, 100_000) as i32)))
}

/// Appends the number as `tostring` gives it.
pub(crate) fn write(out: &mut Vec<u8>, number: Number) {
    let float = match number {
        Number::Integer(integer) => return out.extend_from_slice(itoa::Buffer::new().format(integer).as_bytes()),
        Number::Float(float) => float,
    };
    let start = out.len();
    // The sign of a NaN differs between processors, so it is never shown.
    if float.is_sign_negative() && !float.is_nan() {
        out.push(b'-');
    }
    match exact_integer(float.abs()) {
        Some(whole) if whole < 100_000_000_000_000 => write(out, Number::Integer(whole)),
        _ => write_general(out, float.abs(), 14, false),
    }
    if out[start..].iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9')) {
        out.extend_from_slice(b".0");
    }
}

/// The cycles for writing a float in so many bytes. Extreme exponents and long tails take big-number arithmetic.
pub(crate) fn cost(float: f64, bytes: usize) -> u64 {
    let exponent = if float.is_normal() { (float.to_bits() >> 52 & 0x7ff).abs_diff(1023) } else { 0 };
    16 + bytes as u64 * (1 + exponent / 64 + bytes as u64 / 32)
}

fn write_not_finite(out: &mut Vec<u8>, magnitude: f64) {
    out.extend_from_slice(if magnitude.is_nan() { b"nan" } else { b"inf" });
}

/// `magnitude * 10^places`, rounded exactly as `printf` rounds, where 128 bits are enough. The general formatter has to
/// fall back on big numbers for just the round figures that games print.
fn scaled(magnitude: f64, places: usize) -> Option<u64> {
    let shift = 1075u32.checked_sub((magnitude.to_bits() >> 52) as u32).filter(|shift| (1..128).contains(shift))?;
    let mantissa = magnitude.to_bits() & ((1 << 52) - 1) | 1 << 52;
    let product = u128::from(mantissa) * u128::from(10u64.checked_pow(places as u32)?);
    let round_to_even = (1 << (shift - 1)) - 1 + (product >> shift & 1);
    u64::try_from((product + round_to_even) >> shift).ok()
}

/// Writes `scaled / 10^places` with all its places.
fn write_scaled(out: &mut Vec<u8>, scaled: u64, places: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(scaled).as_bytes();
    out.resize(out.len() + (places + 1).saturating_sub(digits.len()), b'0');
    out.extend_from_slice(digits);
    if places > 0 {
        out.insert(out.len() - places, b'.');
    }
}

/// C's `%.{precision}f` of a number without its sign.
pub(crate) fn write_fixed(out: &mut Vec<u8>, magnitude: f64, precision: usize) {
    if !magnitude.is_finite() {
        return write_not_finite(out, magnitude);
    }
    match scaled(magnitude, precision) {
        Some(scaled) => write_scaled(out, scaled, precision),
        None => write!(out, "{magnitude:.precision$}").expect("writing to memory"),
    }
}

/// Appends the digits `d.ddd` and gives the power of ten that goes with them.
fn write_mantissa(out: &mut Vec<u8>, magnitude: f64, precision: usize) -> i32 {
    if precision < 15
        && let Some(power) = ((magnitude * 1e4) as u64).checked_ilog10().map(|power| power as i32 - 4)
        && let Some(digits) = precision.checked_add_signed(-power as isize).and_then(|places| scaled(magnitude, places))
        && digits.checked_ilog10() == Some(precision as u32)
    {
        write_scaled(out, digits, precision);
        return power;
    }
    write!(out, "{magnitude:.precision$e}").expect("writing to memory");
    let mark = memchr::memrchr(b'e', out).expect("exponent notation");
    let exponent = str::from_utf8(&out[mark + 1..]).ok().and_then(|digits| digits.parse().ok());
    out.truncate(mark);
    exponent.expect("exponent notation")
}

/// C's `%.{precision}e` of a number without its sign.
pub(crate) fn write_scientific(out: &mut Vec<u8>, magnitude: f64, precision: usize) {
    if !magnitude.is_finite() {
        return write_not_finite(out, magnitude);
    }
    let exponent = write_mantissa(out, magnitude, precision);
    write!(out, "e{exponent:+03}").expect("writing to memory");
}

/// C's `%.{precision}g` of a number without its sign; `keep_zeros` is the `#` flag.
pub(crate) fn write_general(out: &mut Vec<u8>, magnitude: f64, precision: usize, keep_zeros: bool) {
    if !magnitude.is_finite() {
        return write_not_finite(out, magnitude);
    }
    let (start, precision) = (out.len(), precision.max(1));
    let exponent = write_mantissa(out, magnitude, precision - 1);
    if precision == 1 {
        out.push(b'.');
    }
    let scientific = exponent < -4 || exponent >= precision as i32;
    if !scientific && exponent >= 0 {
        out[start + 1..start + 2 + exponent as usize].rotate_left(1);
    } else if !scientific {
        out.remove(start + 1);
        out.splice(start..start, b"0.000"[..(1 - exponent) as usize].iter().copied());
    }
    if !keep_zeros {
        while out.pop_if(|byte| *byte == b'0').is_some() {}
        out.pop_if(|byte| *byte == b'.');
    }
    if scientific {
        write!(out, "e{exponent:+03}").expect("writing to memory");
    }
}

/// C's `%a` of a number without its sign or its `0x`.
pub(crate) fn write_hexadecimal(out: &mut Vec<u8>, magnitude: f64, precision: Option<usize>) {
    if !magnitude.is_finite() {
        return write_not_finite(out, magnitude);
    }
    let (biased, fraction) = (magnitude.to_bits() >> 52, magnitude.to_bits() & ((1 << 52) - 1));
    let exponent = if magnitude == 0.0 { 0 } else { biased.max(1) as i32 - 1023 };
    let digits = precision.unwrap_or(13 - (fraction.trailing_zeros() as usize / 4).min(13));
    let kept = digits.min(13);
    let dropped_bits = 4 * (13 - kept);
    let mut mantissa = u64::from(biased != 0) << 52 | fraction;
    if dropped_bits > 0 {
        let round_to_even = (1 << (dropped_bits - 1)) - 1 + (mantissa >> dropped_bits & 1);
        mantissa = (mantissa + round_to_even) >> dropped_bits;
    }
    let all = format!("{mantissa:0width$x}", width = kept + 1);
    let point = if digits > 0 { "." } else { "" };
    write!(out, "{}{point}{:0<digits$}p{exponent:+}", &all[..1], &all[1..]).expect("writing to memory");
}

/// UTF-8 as Lua has it, which reaches 31 bits.
pub(crate) fn write_utf8(out: &mut Vec<u8>, code: u32) {
    if code < 0x80 {
        return out.push(code as u8);
    }
    let continuations = (code.ilog2() - 1) / 5;
    out.push((0xff00u32 >> (continuations + 1)) as u8 | (code >> (6 * continuations)) as u8);
    out.extend((0..continuations).rev().map(|place| 0x80 | (code >> (6 * place)) as u8 & 0x3f));
}
