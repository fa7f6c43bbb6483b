//! Comparing names that people spell in their own way.

use regex::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// Text that was copied from a terminal, without its colour codes.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[[0-9;]*m").expect("the pattern is valid"));
    COLOUR.replace_all(text, "")
}

/// A cell without what copying leaves around its text: colour codes, padding, full-width forms.
pub fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.trim().to_owned();
    }
    let text: String = without_colours(text).nfkc().collect();
    text.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{FEFF}').to_owned()
}

/// The lower-case words of `est_tokens`, `estTokens` or `Est. tokens`.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in tidy(text).chars() {
        if after_lower && character.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The same for every spelling of one name.
pub fn key(text: &str) -> String {
    words(text).concat()
}

/// Whether `word` is in a list that spaces separate.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The session id in a text that is one, or a transcript's path.
pub fn uuid_in(text: &str) -> Option<&str> {
    static UUID: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}").expect("the pattern is valid")
    });
    UUID.find_iter(text).last().map(|found| found.as_str())
}

/// Whether `text` could be the start of a session id.
pub fn is_id_prefix(text: &str) -> bool {
    let fits =
        |(at, byte): (usize, u8)| if matches!(at, 8 | 13 | 18 | 23) { byte == b'-' } else { byte.is_ascii_hexdigit() };
    (6..=36).contains(&text.len()) && text.bytes().enumerate().all(fits)
}

pub fn is_absolute_path(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/' | b'\\', _, ..] | [b'~', b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..])
}
