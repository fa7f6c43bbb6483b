//! Which of several hooks has a text's words in its files.

use crate::client::hook_errors::named_program;
use crate::delivery::cache::Cache;
use crate::delivery::draft::Draft;
use crate::delivery::project::Sender;
use std::path::Path;

const MOST_PHRASES: usize = 12;
/// In bytes. A shorter one stands in many files by chance, and a longer one is often wrapped in the source.
const PHRASE_LENGTH: std::ops::RangeInclusive<usize> = 20..=60;

/// Those of `candidates` that hold clearly more of the draft's text than any other does.
pub fn holders<'p>(cache: &Cache, draft: &Draft, candidates: &[&'p Sender]) -> Vec<&'p Sender> {
    // A hook that could not start has no text, but the error has its path.
    if let Some(program) = draft.row.reason.as_deref().and_then(named_program) {
        let is_its =
            |sender: &&Sender| sender.hook.plugin_folder().is_some_and(|it| Path::new(program).starts_with(it));
        return candidates.iter().copied().filter(is_its).collect();
    }
    let phrases = phrases(draft.emitted.as_deref().unwrap_or(draft.arrived()));
    let by_scripts = best(candidates, |sender| in_scripts(sender, &phrases));
    if !by_scripts.is_empty() {
        return by_scripts;
    }
    let in_plugin = |folder| phrases.iter().filter(|phrase| cache.plugin_holds(folder, phrase)).count();
    best(candidates, |sender| sender.hook.plugin_folder().map_or(0, in_plugin))
}

/// Whether most of `text` stands in the hook's own scripts.
pub fn is_written_by(sender: &Sender, text: &str) -> bool {
    let phrases = phrases(text);
    in_scripts(sender, &phrases) * 2 > phrases.len()
}

fn in_scripts(sender: &Sender, phrases: &[&str]) -> usize {
    phrases.iter().filter(|phrase| sender.mentions(phrase)).count()
}

fn best<'p>(candidates: &[&'p Sender], count: impl Fn(&'p Sender) -> usize) -> Vec<&'p Sender> {
    let counts: Vec<usize> = candidates.iter().map(|sender| count(sender)).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    candidates.iter().zip(counts).filter(|(_, count)| *count * 2 > most).map(|(sender, _)| *sender).collect()
}

/// Pieces from all over the text. None has a sign that a script or JSON would escape.
fn phrases(text: &str) -> Vec<&str> {
    let pieces = text.split(|c: char| c.is_control() || "\"'`\\$<>&".contains(c)).map(str::trim);
    let telling: Vec<&str> = pieces.filter(|piece| piece.len() >= *PHRASE_LENGTH.start()).collect();
    let spread = telling.iter().step_by(telling.len().div_ceil(MOST_PHRASES).max(1));
    spread.map(|piece| &piece[..piece.floor_char_boundary(*PHRASE_LENGTH.end())]).collect()
}
