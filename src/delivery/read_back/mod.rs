//! Whether the model read a saved file after its preview, or the file that a hook's text was from. Naming a file is not reading it.
//!
//! Each tool result that could be such a read is a `reading`. `candidates` picks those that are worth holding against one
//! saved text, and this file says how much of the text they brought.

mod candidates;
mod reading;

use super::draft::Draft;
use super::judge::Judge;
use crate::client::read_output::{Page, SHORTEST_TELLING_LINE, after_line_number};
use crate::client::tools::is_shell;
use crate::model::{Outcome, Recovered, Source};
use crate::text::coverage::Coverage;
use crate::text::lines::newlines;
use crate::text::search::contains;
use crate::transcript::entry::tool::CallInput;
use crate::transcript::key::{Key, key};
use candidates::Candidates;
use foldhash::HashSet;
use memchr::memrchr3;
use rayon::prelude::*;
use reading::Reading;
use regex::Regex;
use std::sync::{LazyLock, OnceLock};

const SAVED_TO_A_THREAD: usize = 16;

/// `hooks_lines` are from [`lines_of_saved_hook_texts`].
pub fn judge(judge: &Judge, drafts: &mut [Draft], hooks_lines: &HashSet<Key>) {
    let saved: Vec<usize> = (0..drafts.len()).filter(|at| drafts[*at].row.recovered.is_some()).collect();
    if saved.is_empty() {
        return;
    }
    let reading = |at: usize| {
        let draft = &drafts[at];
        // Only a result that kept its evidence has a text.
        let has_text = draft.row.source == Source::Tool && (draft.emitted.is_some() || draft.kept.is_some());
        let call = judge.call(draft.call.filter(|_| has_text)?)?;
        let result = judge.result(draft.entry, draft.row.place)?;
        let (input, tool) = (call.input_naming_saved_file.as_ref(), call.tool.as_deref()?);
        let opening_line = result.opening_line.filter(|line| prints_files(tool) && hooks_lines.contains(line));
        let evidence = result.evidence.as_deref().filter(|_| input.is_some() || opening_line.is_some())?;
        Some(Reading { at, draft, tool, input, may_be_source: opening_line.is_some(), evidence, page: OnceLock::new() })
    };
    let readings: Vec<Reading> = (0..drafts.len()).filter_map(reading).collect();
    let candidates = Candidates::new(&readings, saved.iter().map(|at| &drafts[*at]));
    let recoveries =
        saved.par_iter().with_min_len(SAVED_TO_A_THREAD).map(|at| recovery(judge, &drafts[*at], &candidates));
    for (at, (recovered, readers)) in saved.iter().copied().zip(recoveries.collect::<Vec<_>>()) {
        let units: u64 = readers.iter().filter_map(|reader| drafts[*reader].row.received_units).sum();
        let row = &mut drafts[at].row;
        // A rescue has brought its share already.
        row.recovered = row.recovered.max(Some(recovered));
        *row.read_back_units.get_or_insert(0) += units;
        let id = row.delivery_id;
        for reader in readers {
            drafts[reader].row.reads_back.get_or_insert(id);
        }
    }
}

/// Whether a result whose text was not kept may be the source of a hook's saved text.
pub fn may_miss_a_source(judge: &Judge, lines: &HashSet<Key>) -> bool {
    let mut results = judge.transcript.entries.iter().flat_map(|entry| entry.results());
    !lines.is_empty()
        && results.any(|result| {
            result.evidence.is_none()
                && result.opening_line.is_some_and(|line| lines.contains(&line))
                && judge.call(result.call).and_then(|call| call.tool.as_deref()).is_some_and(prints_files)
        })
}

fn prints_files(tool: &str) -> bool {
    tool == "Read" || is_shell(tool)
}

/// As a result's opening line would have them.
pub fn lines_of_saved_hook_texts(drafts: &[Draft]) -> HashSet<Key> {
    let saved = drafts.iter().filter(|draft| draft.row.source == Source::Hook && draft.row.recovered.is_some());
    let lines = saved.filter_map(|draft| draft.emitted.as_deref()).flat_map(str::lines);
    let after_escapes = lines.map(|line| &line[memrchr3(b'"', b'\\', b'\t', line.as_bytes()).map_or(0, |at| at + 1)..]);
    let ends = after_escapes.map(after_line_number);
    ends.filter(|end| end.len() >= SHORTEST_TELLING_LINE).map(key).collect()
}

/// How much was read, and by which drafts.
fn recovery(judge: &Judge, saved: &Draft, candidates: &Candidates) -> (Recovered, Vec<usize>) {
    let (is_whole, readers) = match &saved.emitted {
        Some(text) => by_content(text, saved, &candidates.that_may_hold(saved, text)),
        None => by_call(saved, judge.limits(saved.entry).preview(), &candidates.that_name(saved)),
    };
    let recovered = if is_whole { Recovered::Whole } else { Recovered::Part };
    (if readers.is_empty() { Recovered::None } else { recovered }, readers)
}

fn by_content(text: &str, saved: &Draft, readings: &[&Reading]) -> (bool, Vec<usize>) {
    let preview = saved.arrived();
    let mut after_preview = Coverage::new(text);
    after_preview.add(preview, Some(1));
    let unread = after_preview.missing_units();
    let (mut together, mut readers) = (after_preview.clone(), Vec::new());
    if saved.row.rescued_units.is_some() {
        together.add(saved.arrived_or_rescued(), Some(1));
    }
    for reading in readings {
        let (piece, first_line) = reading.content();
        // A count such as `12` stands somewhere in most texts.
        if piece.trim().len() < 8 {
            continue;
        }
        let mut alone = after_preview.clone();
        alone.add(piece, first_line);
        // Another file can share a line or two with the text.
        if alone.missing_units() == unread && reading.input.is_some() && !contains(preview, piece.trim()) {
            alone.add_scattered_lines([piece]);
        }
        if alone.missing_units() < unread {
            together.add(piece, first_line);
            readers.push(reading.at);
        }
    }
    (together.is_whole(), readers)
}

/// With the text gone, only the calls themselves can tell.
fn by_call(saved: &Draft, full_preview: u64, readings: &[&Reading]) -> (bool, Vec<usize>) {
    static PRINTS_CONTENT: LazyLock<Regex> = LazyLock::new(|| {
        let searches = r"(?:grep|rg)(?: +-[^clq ]+)* +[^- ]";
        let printers = r"(?:cat|head|tail|sed|awk|jq|cut|nl|less|sort|python3?|node|Get-Content|Select-String) ";
        Regex::new(&format!(r"(?-u:\b)(?:{searches}|{printers})")).expect("the pattern is valid")
    });
    static PRINTS_ALL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"^cat (?:"[^"|;&]+"|[^ "|;&]+)$"#).expect("the pattern is valid"));
    // A preview that is not full was cut back to a line end.
    let ends_a_line = saved.row.kept_units.is_some_and(|kept| (1..full_preview).contains(&kept));
    let previewed_lines = newlines(saved.arrived()) + u64::from(ends_a_line);
    let (mut pages, mut is_whole, mut readers) = (Vec::new(), false, Vec::new());
    for reading in readings.iter().filter(|reading| !reading.evidence.is_error) {
        let draft = reading.draft;
        let output = draft.arrived().trim();
        let command = reading.input.and_then(CallInput::command).unwrap_or_default();
        let has_read = match reading.tool {
            "Read" => Page::parse(output)
                .filter(|page| page.last_line > previewed_lines)
                .map(|page| pages.push((page, reading.evidence.output.total_lines())))
                .is_some(),
            "Grep" => reading.input.is_some_and(CallInput::asks_for_lines) && !output.starts_with("No matches"),
            tool => {
                is_shell(tool)
                    && PRINTS_CONTENT.is_match(&command)
                    && !output.is_empty()
                    && !output.starts_with("(Bash completed")
            }
        };
        // A read that is previewed in its turn brings the same start again.
        if has_read && draft.row.outcome != Outcome::Preview {
            is_whole |= draft.row.outcome == Outcome::Whole && PRINTS_ALL.is_match(&command);
            readers.push(reading.at);
        }
    }
    pages.sort_by_key(|(page, _)| page.first_line);
    let read_to =
        pages.iter().fold(
            previewed_lines,
            |last, (page, _)| if page.first_line <= last + 1 { page.last_line.max(last) } else { last },
        );
    (is_whole || pages.iter().any(|(_, total)| total.is_some_and(|total| read_to >= total)), readers)
}
