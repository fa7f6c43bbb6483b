//! The cap is for each hook, so a longer text arrives when several hooks each send a part of it.
//!
//! Transcripts keep the labels and the footer that `fit` writes, so their format must stay readable.

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static PART_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^\[(?<title>[^\n]*): part (?<number>[0-9]{1,3})/(?<count>[0-9]{1,3})\]\r?\n")
        .expect("the pattern is valid")
});
pub const FOOTER_OPENING: &str = "\n[Left out for lack of room: ";

/// The most that the label before a part takes.
pub const LONGEST_LABEL: u64 = 66;

/// How many parts to set up for a text of which only the size is known. It leaves room for
/// labels, and for a line of a twentieth of the cap at the end of each part.
pub fn parts_needed(units: u64, cap: u64) -> u64 {
    if units <= cap { 1 } else { units.div_ceil((cap - cap / 20).saturating_sub(LONGEST_LABEL).max(1)) }
}

/// The note with which `fit` ends the last part of a text that has too few parts.
pub struct Footer {
    pub byte_offset: usize,
    /// The lines that were left out, from 1.
    pub first_line: u64,
    pub last_line: u64,
    /// Otherwise more follows it, and it may be a quotation.
    pub ends_the_text: bool,
}

pub fn find_footer(text: &str) -> Option<Footer> {
    static FOOTER: LazyLock<Regex> = LazyLock::new(|| {
        let opening = regex::escape(FOOTER_OPENING);
        Regex::new(&format!(r"^{opening}lines ([0-9]+) to ([0-9]+)\.[^\n]*(?:\n- [^\n]*)*"))
            .expect("the pattern is valid")
    });
    let byte_offset = memmem::rfind(text.as_bytes(), FOOTER_OPENING.as_bytes())?;
    let found = FOOTER.captures(&text[byte_offset..])?;
    let ends_the_text = text[byte_offset + found[0].len()..].trim().is_empty();
    Some(Footer { byte_offset, first_line: found[1].parse().ok()?, last_line: found[2].parse().ok()?, ends_the_text })
}

/// For each text of which some part is in none of `outputs`, the indexes of the outputs with its last part that is.
pub fn find_incomplete_texts(outputs: &[&str]) -> HashSet<usize> {
    // By title and part count, and then by part number.
    let mut texts = HashMap::<(String, usize), BTreeMap<usize, Vec<usize>>>::default();
    // A label further down may be a quotation, unless the output also opens with one.
    let starts_with_label =
        |output: &str| output.starts_with('[') && PART_LABEL.find(output).is_some_and(|label| label.start() == 0);
    for (index, output) in outputs.iter().enumerate().filter(|(_, output)| starts_with_label(output)) {
        for label in PART_LABEL.captures_iter(output) {
            // A script's heading may hold the time, which differs from part to part.
            let title = label["title"].replace(|character: char| character.is_ascii_digit(), "");
            let [number, count] = ["number", "count"].map(|name| label[name].parse().unwrap_or_default());
            texts.entry((title, count)).or_default().entry(number).or_default().push(index);
        }
    }
    let incomplete = texts.into_iter().filter(|((_, count), parts)| parts.len() < *count);
    incomplete.filter_map(|(_, parts)| parts.into_values().next_back()).flatten().collect()
}
