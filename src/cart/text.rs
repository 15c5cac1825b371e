//! Text from strangers and from every kind of editor.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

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

/// Control characters, and the overrides that reorder the text around them.
pub fn steers_terminal(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && character != '\n' && character != '\t')
}

/// Two names with the same fold are one file on Windows or macOS.
pub fn fold(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().collect()
}
