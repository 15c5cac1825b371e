//! Text from strangers and from every kind of editor.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::error::{CartError, Result};

/// Makes text safe to show on a terminal: control characters other than tab and newline are spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers_terminal) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) { safe.extend(character.escape_unicode()) } else { safe.push(character) }
    }
    Cow::Owned(safe)
}

/// JSON that is safe to show on a terminal. It uses JSON's own escapes, so a program still reads the text exactly.
pub fn printable_json(value: &serde_json::Value) -> String {
    let escape = |c: char| if steers_terminal(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    value.to_string().chars().map(escape).collect()
}

/// A title's letters and digits, with a hyphen between its words, as a part of a file's name.
pub fn hyphenated(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// Control characters, and the overrides that reorder the text around them.
pub fn steers_terminal(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && character != '\n' && character != '\t')
}

/// Two names with the same fold are one file on Windows or macOS.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_uppercase().to_lowercase().nfc().collect() }
}

/// What a running cart is charged for having these names folded.
pub fn cycles_to_fold<'a>(names: impl IntoIterator<Item = &'a String>) -> u64 {
    names.into_iter().map(|name| if name.is_ascii() { 40 } else { 80 * name.len() as u64 }).sum()
}

/// Reads UTF-8, or UTF-16 with its byte order mark, and gives every line a plain newline.
pub fn decode(bytes: &[u8]) -> Result<String> {
    #[cfg(not(target_family = "wasm"))]
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // The web player reads only what Railcart or the browser has made UTF-8, and the decoder's tables are large.
    #[cfg(target_family = "wasm")]
    let (text, malformed) = (String::from_utf8_lossy(bytes), str::from_utf8(bytes).is_err());
    let text = plain_newlines(&text);
    match malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(at) => Err(CartError::new("this is not UTF-8 text. Save it as UTF-8").at_line(line_at(&text, at))),
        None => Ok(text),
    }
}

pub(super) fn plain_newlines(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

/// The line, counted from 1, that holds a byte.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Refuses a TOML file whose `format` is newer than `known`. Call it first: such a file may have keys we do not know.
pub fn check_toml_format(text: &str, known: u16) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: Option<u16>,
    }
    match toml::from_str(text).map_err(|error| CartError::from_toml(&error, text))? {
        Versioned { format: Some(format) } if format > known => Err(CartError::newer(format, known)),
        _ => Ok(()),
    }
}

/// Such as "1 cart" or "3 carts".
pub fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

/// A word from a file as an error shows it: in quotes, and cut short if it is huge.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &word[..end]),
        None => format!("{word:?}"),
    }
}
