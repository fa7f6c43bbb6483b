//! The notice that stands in for a text that was saved to a file.

use super::limits::Limits;
use crate::text::units::{prefix, units, without_torn_end};

const OPENING: &str = "<persisted-output>";
const CLOSING: &str = "</persisted-output>";

#[derive(Debug, PartialEq)]
pub struct Notice<'a> {
    /// The size that the notice states, rounded: in units for a hook, in bytes for a shell.
    pub stated_size: Option<u64>,
    /// How far the true size may be from the stated one.
    rounding: u64,
    pub path: &'a str,
    pub preview: &'a str,
}

/// Whether `text` opens as a notice does, be the rest of it in a known shape or not.
pub fn opens_like_notice(text: &str) -> bool {
    text.trim_start().starts_with(OPENING)
}

/// The notice in a text that wraps one.
pub fn within(text: &str) -> Option<&str> {
    text.get(text.find(OPENING)?..text.rfind(CLOSING)? + CLOSING.len())
}

impl<'a> Notice<'a> {
    /// Reads a text that is a notice. One that only quotes a notice further in is not.
    pub fn parse(text: &'a str) -> Option<Self> {
        let body = text.trim_start().strip_prefix(OPENING)?.trim_start_matches('\r').strip_prefix('\n')?;
        let (first_line, rest) = body.split_once('\n')?;
        let (size, after_size) = first_line.split_once('(')?.1.split_once(')')?;
        let (_, path) = after_size.split_once(" saved to: ")?;
        let mut head = 0;
        rest.split_inclusive('\n')
            .take(4)
            .inspect(|line| head += line.len())
            .find(|line| line.starts_with("Preview ("))?;
        let shown = rest.get(head..rest.rfind(CLOSING)?)?;
        let shown = shown.strip_suffix('\n').unwrap_or(shown);
        let units = [("KB", 1_u64 << 10), ("MB", 1 << 20), ("GB", 1 << 30), ("bytes", 1), ("B", 1)];
        let scaled =
            |(unit, scale)| Some((size.strip_suffix(unit)?.trim_end().parse::<f64>().ok()? * scale as f64, scale));
        let stated = units.into_iter().find_map(scaled).filter(|(size, _)| (0.0..1e12).contains(size));
        Some(Self {
            stated_size: stated.map(|(size, _)| size.round() as u64),
            rounding: stated.map_or(0, |(_, scale)| scale / 20 + 1),
            path: path.trim(),
            preview: shown.strip_suffix("\n...").unwrap_or(shown),
        })
    }

    pub fn previews(&self, text: &str) -> bool {
        text.trim_start().starts_with(without_torn_end(self.preview).trim())
    }

    /// Whether `text` is the one that this notice stands for, by its start and its size.
    pub fn stands_for(&self, text: &str) -> bool {
        let is_stated = |size: u64| self.stated_size.is_none_or(|stated| stated.abs_diff(size) <= self.rounding);
        self.previews(text) && (is_stated(units(text)) || is_stated(text.len() as u64))
    }

    /// The client cuts a preview back by half at most, so a much shorter one was written by someone else.
    pub fn has_full_preview(&self, limits: &Limits) -> bool {
        units(self.preview) >= limits.preview() * 2 / 5
    }
}

/// How many units of `text` the client's preview holds.
pub fn preview_units(text: &str, limits: &Limits) -> u64 {
    let longest = limits.preview();
    let head = prefix(text, longest);
    let to_line_end = head.rfind('\n').map(|end| units(&head[..end]));
    match to_line_end {
        Some(kept) if head.len() < text.len() && kept > longest / 2 => kept,
        _ => units(text).min(longest),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn notice(size: &str, preview: &str) -> String {
        format!(
            "{OPENING}\nOutput too large ({size}). Full output saved to: C:\\a b\\f.txt\n\nPreview (first 2KB):\n{preview}\n...\n{CLOSING}"
        )
    }

    #[test]
    fn reads_each_spelling_of_the_size() {
        for (size, stated) in [("13.5KB", 13_824), ("81KB", 82_944), ("1.5MB", 1_572_864)] {
            let text = notice(size, "a\n") + "\nShell cwd was reset";
            let parsed = Notice::parse(&text).unwrap();
            assert_eq!((parsed.stated_size, parsed.path, parsed.preview), (Some(stated), r"C:\a b\f.txt", "a\n"));
        }
    }

    #[test]
    fn a_preview_may_quote_a_notice() {
        let inner = notice("11KB", "b");
        assert_eq!(Notice::parse(&notice("12KB", &inner)).unwrap().preview, inner);
        assert_eq!(Notice::parse(&format!("We saw {inner}")), None);
    }

    #[test]
    fn a_preview_goes_back_to_a_line_end_in_its_second_half() {
        let with_break_at =
            |at: usize| preview_units(&format!("{}\n{}", "a".repeat(at), "b".repeat(12_000)), &Limits::default());
        assert_eq!([1000, 1001, 1999, 2000].map(with_break_at), [2000, 1001, 1999, 2000]);
    }
}
