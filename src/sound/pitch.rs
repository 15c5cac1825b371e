//! Notes are numbered as in MIDI: 60 is middle C, written `C4`, and 69 is the A at 440 Hz.

pub const MIDDLE_C: u8 = 60;
/// `C0`.
pub const LOWEST: u8 = 12;
/// `G9`.
pub const HIGHEST: u8 = 127;

/// The notes of an octave, from C.
pub const NAMES: [&str; 12] = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

pub fn hertz(note: f32) -> f32 {
    440.0 * ratio(note - 69.0)
}

/// How many times higher a sound is for being transposed.
pub fn ratio(semitones: f32) -> f32 {
    libm::exp2f(semitones / 12.0)
}

pub fn name(note: u8) -> String {
    format!("{}{}", NAMES[usize::from(note % 12)], i32::from(note / 12) - 1)
}

/// Reads `C4`, `f#3`, `Bb5` or a tracker's `C-4`.
pub fn parse(name: &str) -> Option<u8> {
    let (letter, rest) = name.split_at_checked(1)?;
    let natural = NAMES.iter().position(|name| name.eq_ignore_ascii_case(letter))? as i32;
    let (shift, octave) = match rest.as_bytes() {
        [b'#', octave] => (1, octave),
        [b'b' | b'B', octave] => (-1, octave),
        [b'-', octave] | [octave] => (0, octave),
        _ => return None,
    };
    let note = (char::from(*octave).to_digit(10)? as i32 + 1) * 12 + natural + shift;
    u8::try_from(note).ok().filter(|note| (LOWEST..=HIGHEST).contains(note))
}
