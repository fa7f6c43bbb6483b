//! UTF-16 units: what JavaScript's `String.length` counts, and so what the client's caps count.

/// The length of `text` in UTF-16 units.
pub fn units(text: &str) -> u64 {
    if text.is_ascii() {
        return text.len() as u64;
    }
    // A character adds one unit at its first byte, and a four-byte character adds a second.
    let width = |byte: &u8| u8::from(byte & 0xC0 != 0x80) + u8::from(*byte >= 0xF0);
    let sum = |chunk: &[u8]| u64::from(chunk.iter().map(width).fold(0, u8::wrapping_add));
    text.as_bytes().chunks(96).map(sum).sum()
}

/// The longest start of `text` within `limit` units. It never ends inside a character.
pub fn prefix(text: &str, limit: u64) -> &str {
    let (mut end, mut room) = (0, limit);
    // No character has more units than bytes, so as many bytes as there is room for always fit.
    loop {
        let next = text.floor_char_boundary(end + room.min(text.len() as u64) as usize);
        if next == end {
            break;
        }
        (end, room) = (next, room - units(&text[end..next]));
    }
    for character in text[end..].chars() {
        let Some(left) = room.checked_sub(character.len_utf16() as u64) else { break };
        (end, room) = (end + character.len_utf8(), left);
    }
    &text[..end]
}

/// `String.prototype.trim`, which also drops a byte-order mark but keeps U+0085.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{FEFF}' || (c.is_whitespace() && c != '\u{85}'))
}

/// `text` without the stand-in for half a character that a cut through a surrogate pair leaves.
pub fn without_torn_end(text: &str) -> &str {
    text.trim_end_matches(char::REPLACEMENT_CHARACTER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_javascript_does() {
        assert_eq!(units("abc"), 3);
        assert_eq!(units("漢é"), 2);
        assert_eq!(units(&"😀a".repeat(500)), 1500);
    }

    #[test]
    fn a_prefix_stops_before_a_pair_that_does_not_fit() {
        assert_eq!(prefix("a😀b", 2), "a");
        assert_eq!(prefix("a😀b", 3), "a😀");
        assert_eq!(prefix("a😀b", 9), "a😀b");
    }

    #[test]
    fn a_prefix_is_the_longest_that_fits() {
        let text = "ab漢字é😀😀c漢".repeat(7);
        for limit in (0..90).chain([u64::MAX]) {
            let starts = (0..=text.len()).rev().filter_map(|end| text.get(..end));
            let expected = starts.into_iter().find(|start| start.encode_utf16().count() as u64 <= limit);
            assert_eq!(Some(prefix(&text, limit)), expected);
        }
    }
}
