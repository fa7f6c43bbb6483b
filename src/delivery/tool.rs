//! Deliveries of tool results.

use super::draft::Draft;
use super::hook::tool_results::Interventions;
use super::judge::{DRAFTS_TO_A_THREAD, Judge};
use crate::client::cut_markers::{
    MiddleCut, Replacement, before_closing_marker, is_refused_read, limited_search, notes_an_omission,
    page_after_banner,
};
use crate::client::folders::SavedName;
use crate::client::notice::{Notice, opens_like_notice};
use crate::client::plugins::plugin_of_tool;
use crate::client::read_output::Page;
use crate::client::tools::is_shell;
use crate::model::{Cause, Outcome, Recovered, Source};
use crate::text::size::Size;
use crate::text::units::units;
use crate::transcript::Detail;
use crate::transcript::entry::Body;
use crate::transcript::entry::tool::{Evidence, ToolResult};
use crate::transcript::entry::tool_output::{ToolOutput, text_of_saved_blocks};
use crate::transcript::key::{Key, key};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::ops::Range;

/// A failed command's output is cut twice, first to 30,000. Near that, its true size is unknown.
const CUT_BEFORE: Range<u64> = 29_900..30_100;

pub fn judge(judge: &Judge, drafts: &mut Vec<Draft>) {
    let (mut replaced, mut partial) = (HashMap::<Key, &str>::default(), HashSet::<Key>::default());
    let mut results = Vec::new();
    for (at, entry) in judge.transcript.entries.iter().enumerate() {
        match &entry.body {
            Body::Results(own) => results.extend(own.iter().map(|result| (at, result))),
            Body::Replaced(notices) => replaced.extend(notices.iter().map(|(call, notice)| (*call, notice.as_str()))),
            Body::PartialRead(call) => partial.extend([call]),
            _ => {}
        }
    }
    if judge.detail == Detail::Losses {
        let interventions = Interventions::of(judge);
        // Where the requests are recorded, each result is held against them.
        let is_wanted = |result: &ToolResult| {
            result.evidence.is_some()
                || judge.has_request_records
                || replaced.contains_key(&result.call)
                || interventions.replacer(Some(result.call)).is_some()
        };
        results.retain(|(_, result)| is_wanted(result));
    }
    drafts.par_extend(results.into_par_iter().with_min_len(DRAFTS_TO_A_THREAD).map(|(at, result)| {
        draft_of(judge, at, result, partial.contains(&result.call), replaced.get(&result.call).copied())
    }));
}

fn draft_of(judge: &Judge, at: usize, result: &ToolResult, is_partial: bool, replacement: Option<&str>) -> Draft {
    let mut draft = Draft::new(Source::Tool, judge, at, "result", result.place);
    if let Some(tool) = judge.call(result.call).and_then(|call| call.tool.clone()) {
        draft.row.plugin = plugin_of_tool(&tool).map(Into::into);
        draft.name(tool.clone(), tool);
    }
    (draft.call, draft.has_other_blocks) = (Some(result.call), !result.is_only_text);
    if result.evidence.as_ref().is_none_or(|evidence| !is_short(judge, &mut draft, result, evidence)) {
        result.size.into_iter().for_each(|size| draft.sized(size));
        draft.emitted = result.evidence.as_ref().map(|evidence| evidence.text.clone());
        draft.whole();
    }
    if is_partial && draft.row.outcome == Outcome::Whole {
        first_page(&mut draft, result);
    }
    if let Some((sent, Some(notice))) = replacement.map(|sent| (sent, Notice::parse(sent))) {
        draft.emitted = draft.emitted.or_else(|| judge.saved_text(&notice, at));
        draft.previewed(&notice, sent, Cause::OverBudget);
    }
    // An image costs tokens that no text tells of.
    if !result.is_only_text && draft.row.received_units == Some(0) {
        (draft.emitted_tokens, draft.received_tokens) = (None, None);
    }
    draft
}

/// Judges a result that did not arrive whole; false for one that did.
fn is_short(judge: &Judge, draft: &mut Draft, result: &ToolResult, evidence: &Evidence) -> bool {
    let (sent, name) = (evidence.text.as_str(), draft.row.name.clone());
    let tool = name.as_deref().unwrap_or_default();
    if opens_like_notice(sent) {
        return is_previewed(judge, draft, result.call, evidence);
    }
    if let Some(replacement) = Replacement::parse(sent).filter(|_| !is_shell(tool)) {
        match judge.read_saved(replacement.path, draft.entry) {
            Some(saved) => emitted_as_saved(draft, saved),
            None if sent.contains("\nFormat: JSON") => draft.row.stated_size = replacement.units,
            None => draft.row.emitted_units = replacement.units,
        }
        refused(draft, sent);
        (draft.row.saved_path, draft.row.recovered) = (Some(replacement.path.into()), Some(Recovered::None));
    } else if tool == "Read" && evidence.is_error && is_refused_read(sent) {
        refused(draft, sent);
    } else if tool == "Read" && (page_after_banner(sent).is_some() || evidence.output.is_first_page()) {
        first_page(draft, result);
    } else if let Some(cut) = MiddleCut::find(sent).filter(|_| is_shell(tool) || evidence.is_error) {
        let kept = units(cut.head) + units(cut.tail);
        draft.row.emitted_units =
            cut.dropped_units.map(|dropped| dropped + kept).filter(|total| !CUT_BEFORE.contains(total));
        draft.cut_in_the_middle(&cut, sent);
    } else if let Some(kept) = before_closing_marker(tool, sent) {
        draft.cut(kept, sent, if tool.starts_with("mcp__") { Cause::OverTokenLimit } else { Cause::OverCap });
    } else if let Some(kept) = limited_search(sent).filter(|_| tool == "Grep" && !sets_own_limit(judge, result)) {
        draft.cut(kept, sent, Cause::OverLineLimit);
    } else if notes_an_omission(tool, sent) {
        draft.cut(sent, sent, Cause::OverCap);
    } else if evidence.is_structured {
        draft.unknown(Cause::StructuredContent);
        draft.received(sent);
        draft.kept = Some(sent.to_owned());
    } else {
        return false;
    }
    true
}

/// A search that stops where the model asked it to has lost nothing.
fn sets_own_limit(judge: &Judge, result: &ToolResult) -> bool {
    judge.call(result.call).is_some_and(|call| call.sets_limit)
}

fn refused(draft: &mut Draft, error: &str) {
    draft.nothing(Cause::OverTokenLimit, true);
    draft.received(error);
}

fn first_page(draft: &mut Draft, result: &ToolResult) {
    let row = &mut draft.row;
    (row.emitted_units, row.emitted_bytes, draft.emitted_tokens, draft.emitted) = (None, None, None, None);
    let Some(evidence) = &result.evidence else {
        (row.outcome, row.cause, row.is_loss) = (Outcome::Cut, Some(Cause::OverTokenLimit), true);
        return;
    };
    let page = page_after_banner(&evidence.text).unwrap_or(&evidence.text);
    row.first_lost_line = Page::parse(page).map(|page| page.last_line + 1);
    row.lost_lines = evidence
        .output
        .total_lines()
        .zip(row.first_lost_line)
        .and_then(|(total, first)| total.checked_add(1)?.checked_sub(first));
    draft.cut(page, &evidence.text, Cause::OverTokenLimit);
}

/// Judges a result that opens as a notice does; false for one that only quotes a notice.
fn is_previewed(judge: &Judge, draft: &mut Draft, call: Key, evidence: &Evidence) -> bool {
    let (sent, saving) = (evidence.text.as_str(), evidence.output.saving());
    let notice = Notice::parse(sent);
    let file_stem = notice.as_ref().and_then(|notice| SavedName::of(notice.path).name.split('.').next());
    let is_saved_for_this_call = saving.names_a_file || file_stem.is_some_and(|stem| key(stem) == call);
    if !is_saved_for_this_call && is_quote(judge, draft.entry, evidence, notice.as_ref()) {
        return false;
    }
    let Some(notice) = notice else {
        draft.unknown(Cause::UnknownShape);
        return true;
    };
    match judge.saved_text(&notice, draft.entry).or_else(|| text_in_record(&evidence.output, &notice)) {
        Some(text) => emitted_as_saved(draft, text),
        None => draft.row.emitted_bytes = saving.bytes,
    }
    draft.previewed(&notice, sent, Cause::OverCap);
    true
}

/// Whether the tool itself printed the notice.
fn is_quote(judge: &Judge, entry: usize, evidence: &Evidence, notice: Option<&Notice>) -> bool {
    match (evidence.output.text(), notice) {
        (Some(printed), _) => opens_like_notice(&printed) && evidence.text.trim_start().starts_with(printed.trim()),
        (None, Some(notice)) => {
            SavedName::of(notice.path).name.starts_with("hook-") || !judge.is_clients_own(notice, entry)
        }
        (None, None) => false,
    }
}

/// The text behind a notice, if the record holds all of it.
fn text_in_record(output: &ToolOutput, notice: &Notice) -> Option<String> {
    let saving = Some(output.saving()).filter(|saving| saving.record_may_hold_all)?;
    let is_all = |text: &String| notice.stands_for(text) && saving.bytes.is_none_or(|bytes| bytes <= text.len() as u64);
    output.text().filter(is_all).or_else(|| output.as_saved_blocks().filter(is_all))
}

/// Some releases save an MCP result as JSON. The model reads that form, but the size is the text's.
fn emitted_as_saved(draft: &mut Draft, saved: String) {
    let unwrapped = text_of_saved_blocks(&saved);
    draft.emitted(saved);
    if let Some(text) = unwrapped {
        draft.sized(Size::quick(&text));
    }
}
