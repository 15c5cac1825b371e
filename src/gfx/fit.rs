//! Making text fit its place.

use unicode_normalization::UnicodeNormalization;

use super::Font;

/// How many characters fit in a width.
pub fn columns(font: Font, width: i32) -> usize {
    (width / font.width()).max(0) as usize
}

/// Text as one line of at most `columns` characters.
pub fn shortened(text: &str, columns: usize) -> String {
    // The fonts have accented letters but no separate accents, which is how macOS spells file names.
    let characters = text.nfc().map(|character| if character.is_control() { ' ' } else { character });
    if text.nfc().nth(columns).is_none() {
        return characters.collect();
    }
    characters.take(columns.saturating_sub(1)).collect::<String>().trim_end().to_owned() + "…"
}

/// The end of a path, which is the part that tells one from another.
pub fn tail(path: &str, columns: usize) -> String {
    match path.chars().count().saturating_sub(columns) {
        0 => path.to_owned(),
        excess => ['…'].into_iter().chain(path.chars().skip(excess + 1)).collect(),
    }
}

/// Text broken between words, and cut short after `max_lines`.
pub fn wrapped(text: &str, columns: usize, max_lines: usize) -> Vec<String> {
    // A cart's text may be megabytes long, and only its start can show.
    let start: String = text.trim().nfc().take((columns + 1) * (max_lines + 1)).collect();
    let mut lines = textwrap::wrap(&start, columns.max(1));
    if lines.len() > max_lines && max_lines > 0 {
        lines[max_lines - 1].to_mut().push('…');
    }
    lines.iter().take(max_lines).filter(|_| !start.is_empty()).map(|line| shortened(line, columns)).collect()
}

/// Such as "12 KiB" or "1.5 MiB".
pub fn brief_size(bytes: usize) -> String {
    if bytes < 1 << 20 {
        format!("{} KiB", bytes.div_ceil(1 << 10))
    } else {
        format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
    }
}
