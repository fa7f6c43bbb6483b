//! Keeping users' text from acting as a command in a terminal, a page or a spreadsheet.

use std::borrow::Cow;
use std::path::Path;

fn is_unsafe_in_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn spell_out(text: &str, keep: impl Fn(char) -> bool) -> Cow<'_, str> {
    let escapes = |c: char| is_unsafe_in_terminal(c) && !keep(c);
    if !text.contains(escapes) {
        return text.into();
    }
    let spell = |c: char| if escapes(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// One line for a terminal: control and direction characters are spelled out.
pub fn terminal_line(text: &str) -> Cow<'_, str> {
    spell_out(text, |_| false)
}

/// Like [`terminal_line`], keeping line ends and tabs.
pub fn terminal_text(text: &str) -> String {
    spell_out(&text.replace("\r\n", "\n"), |c| matches!(c, '\n' | '\t')).into_owned()
}

/// Inline Markdown that renders as `text`, inside a table too.
pub fn markdown(text: &str) -> String {
    let text = terminal_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let before = &text[..at];
        let in_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '#' => true,
            '_' => !in_word(before.chars().next_back()) || !in_word(text[at + 1..].chars().next()),
            '-' | '+' => at == 0 && text[1..].starts_with(' '),
            // Renderers turn a bare address into a link.
            ':' => text[at..].starts_with("://"),
            '.' => before.ends_with("www"),
            _ => false,
        };
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            _ if is_markup => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// One word of a shell command that the user may paste.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c));
    if is_plain { text.into() } else { shlex::try_quote(text).unwrap_or_default() }
}

/// Like [`shell_word`]. Bytes that are not UTF-8 cannot stand in a text, so the shell is to print them.
pub fn shell_path(path: &Path) -> String {
    let mut word = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        if !chunk.valid().is_empty() {
            word += &shell_word(chunk.valid());
        }
        word.extend(chunk.invalid().iter().map(|byte| format!("\"$(printf '\\{byte:o}')\"")));
    }
    word
}

/// JSON for a terminal. Its writer has escaped the other control characters.
pub fn terminal_json(json: &str) -> String {
    let spell =
        |c: char| if c > '~' && is_unsafe_in_terminal(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    json.chars().map(spell).collect()
}

fn starts_formula(text: &str) -> bool {
    let rest = text.trim_start_matches('\'');
    rest.starts_with(['=', '+', '-', '@', '\t', '\r']) && !rest.parse::<f64>().is_ok_and(f64::is_finite)
}

/// A spreadsheet cell that shows `text` and computes nothing. [`from_spreadsheet`] undoes it.
pub fn spreadsheet(text: &str) -> Cow<'_, str> {
    if starts_formula(text) { format!("'{text}").into() } else { text.into() }
}

pub fn from_spreadsheet(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| starts_formula(text)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_quoted_and_come_back() {
        for (text, cell) in [("=cmd()", "'=cmd()"), ("'=x", "''=x"), ("-12.5", "-12.5"), ("'tis", "'tis")] {
            assert_eq!(spreadsheet(text), cell);
            assert_eq!(from_spreadsheet(cell), text);
        }
    }

    #[test]
    fn markup_and_escape_codes_stay_text() {
        assert_eq!(markdown("<b>|[a](http://x) a_b"), r"&lt;b&gt;\|\[a\](http\://x) a_b");
        assert_eq!(terminal_json("[\n\"\u{9b}2Jé\"]"), "[\n\"\\u009b2Jé\"]");
        assert_eq!(terminal_line("\x1b[2Ja\n"), r"\u{1b}[2Ja\n");
    }
}
