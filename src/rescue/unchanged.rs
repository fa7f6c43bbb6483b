//! The lines of a text that the context holds already, as when a hook prints the same rules under a new date.

use foldhash::HashSet;
use std::ops::Range;

/// A shorter run, in bytes, is cheaper to send than to refer to, and may be alike by chance.
const SHORTEST_RUN: usize = 1_000;

/// Each pair of neighbouring lines in the texts that the model has. Pairs keep a changed order from passing as the same.
#[derive(Default)]
pub struct KnownLines<'a>(HashSet<(&'a str, &'a str)>);

impl<'a> KnownLines<'a> {
    pub fn add(&mut self, text: &'a str) {
        self.0.extend(text.lines().zip(text.lines().skip(1)));
    }

    /// The long runs of known lines in `text`, as ranges of bytes, in order.
    pub fn runs_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let (mut end, mut previous) = (0, None);
        for (line, with_its_end) in text.lines().zip(text.split_inclusive('\n')) {
            let start = end;
            end += with_its_end.len();
            match runs.last_mut() {
                Some(run) if previous.is_some_and(|previous| self.0.contains(&(previous, line))) => run.end = end,
                _ => runs.push(start..end),
            }
            previous = Some(line);
        }
        // One long line is a run too, though nothing is known of it.
        runs.retain(|run| run.len() >= SHORTEST_RUN && text[run.clone()].lines().nth(1).is_some());
        runs
    }
}
