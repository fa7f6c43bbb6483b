//! Reads and judges one transcript.

use super::options::Options;
use super::placed::Placed;
use super::plain_text::{Kind, PlainText, is_plain};
use super::sessions::{self, SessionPart};
use crate::client::folders::SavedName;
use crate::delivery::anchor::Anchor;
use crate::delivery::cache::Cache;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::delivery::{Verdicts, hook, judge_all};
use crate::model::{Cause, Delivery, DeliveryId, HookRuns, Problem, ProblemKind, Request, Section, Text};
use crate::spend::account::{self, Account};
use crate::spend::side_calls::{self, Total};
use crate::spend::{rebuilds, requests, token_counts};
use crate::text::time::Time;
use crate::transcript::discover::{TranscriptFile, path_text, unreadable};
use crate::transcript::joined::{Node, Transcript};
use crate::transcript::key::Key;
use crate::transcript::tree::Tree;
use crate::transcript::{self, Detail};
use foldhash::HashSet;
use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

/// A transcript's rows, before its copies elsewhere are known.
#[derive(Default)]
pub struct FileRows {
    pub facts: FileFacts,
    pub deliveries: Vec<Delivery>,
    /// Where only sums are wanted, these are kept apart from the other deliveries.
    pub plain_texts: Vec<(Kind, PlainText)>,
    pub requests: Vec<Request>,
    pub problems: Vec<Problem>,
    needs_all_texts: bool,
}

#[derive(Default)]
pub struct FileFacts {
    pub path: Text,
    /// The config folder that it lies in.
    pub config: Option<Arc<Path>>,
    pub size: u64,
    pub tree: Tree,
    pub deliveries: Vec<Placed<DeliveryId, Anchor>>,
    pub requests: Vec<Placed<Key, Node>>,
    /// The index of each request that has no `requestId`, and its record.
    pub without_request_id: Vec<(usize, Key)>,
    pub account: Account,
    /// For each of the account's steps, the index of its request.
    pub row_of_answer: Vec<Option<u32>>,
    pub totals: Vec<Total>,
    pub sections: Vec<Section>,
    pub sessions: Vec<SessionPart>,
    pub hook_runs: Vec<HookRuns>,
    /// When the file was opened, if that was after its first response, or all it holds: then it began as a copy.
    pub copied_at: Option<Time>,
    /// Something in it names another session as its writer.
    pub names_a_parent: bool,
    pub first_record: Option<Key>,
    /// When each response came, by its record. A fork and its parent differ in these.
    pub responses: Vec<(Option<Key>, Option<Time>)>,
}

/// A file whose rows have joined those of the others.
pub struct ScannedFile {
    pub facts: FileFacts,
    /// How many files had joined before it.
    pub number: usize,
    /// Where its rows start among all.
    pub first_delivery: usize,
    pub first_request: usize,
}

pub fn read(file: &TranscriptFile, cache: &Cache, options: &Options) -> FileRows {
    let Options { detail, ends_only, .. } = *options;
    let first = transcript::read::Options { detail, ends_only, progress: options.progress.as_ref() };
    let rows = read_with(file, first, cache, options);
    if rows.needs_all_texts {
        read_with(file, transcript::read::Options { detail: Detail::Texts, progress: None, ..first }, cache, options)
    } else {
        rows
    }
}

fn read_with(file: &TranscriptFile, reading: transcript::read::Options, cache: &Cache, options: &Options) -> FileRows {
    let transcript = match transcript::read::read(file, reading) {
        Ok(transcript) => transcript,
        Err(error) => return FileRows { problems: vec![unreadable(&file.path, error)], ..FileRows::default() },
    };
    let rows = rows_of(Judge::new(file, &transcript, cache, options.detail), options);
    if transcript.is_large() {
        rayon::spawn(move || drop(transcript));
    }
    rows
}

fn rows_of(judge: Judge, options: &Options) -> FileRows {
    let (transcript, file, has_costs) = (judge.transcript, judge.file, options.detail > Detail::Losses);
    let (entries, path) = (&transcript.entries, path_text(&file.path));
    let beside = || {
        if has_costs {
            // The token counts need it next, and should not wait for it.
            judge.tree();
        }
        (requests::answers(transcript), sessions::parts(&judge), hook::runs::count(&judge))
    };
    let (Verdicts { mut drafts, sections, needs_all_texts }, (answers, sessions, hook_runs)) =
        both(transcript, || judge_all(&judge), beside);

    let count_tokens = || {
        let anchor = |draft: &Draft| if has_costs { Anchor::of(draft, &judge) } else { Anchor::default() };
        let anchors: Vec<Anchor> = drafts.iter().map(anchor).collect();
        token_counts::count(&judge, &mut drafts, &answers, &anchors);
        let account = if has_costs { account::of(&judge, &drafts, &anchors, &answers) } else { Account::default() };
        (anchors, account)
    };
    let price_requests = || {
        let kind_of_agent = judge.agent().filter(|_| has_costs).and_then(|_| file.kind_of_agent());
        Vec::from_iter(
            answers.iter().filter(|_| has_costs).map(|it| it.to_row(&judge, kind_of_agent.as_ref(), &options.prices)),
        )
    };
    let ((anchors, account), mut rows) = both(transcript, count_tokens, price_requests);
    rebuilds::mark(&mut rows, &answers, &account.steps, &options.prices);

    let mut facts = FileFacts { account, totals: side_calls::totals(&judge), ..FileFacts::default() };
    let mut requests = Vec::with_capacity(rows.len());
    for (answer, row) in answers.iter().zip(rows) {
        facts.row_of_answer.push(row.is_some().then_some(requests.len() as u32));
        let Some(row) = row else { continue };
        let record = &entries[answer.node as usize];
        facts.without_request_id.extend(answer.response.unvouched_prompt.map(|_| (requests.len(), record.key())));
        facts.requests.push(Placed {
            key: answer.key(transcript),
            place: answer.node,
            is_mirror: record.origin.is_mirror,
        });
        requests.push(row);
    }

    let first_lines = answers.iter().map(|answer| &entries[answer.node as usize]);
    let responses: Vec<_> = first_lines.map(|entry| (entry.uuid, entry.time)).collect();
    let first_answered = responses.first().map_or_else(|| entries.last()?.time, |(_, time)| *time);
    let problems = problems(transcript, &drafts, &path);
    let facts = FileFacts {
        path,
        config: file.config.clone(),
        size: transcript.bytes,
        sessions,
        hook_runs,
        copied_at: transcript.signs.opened.filter(|opened| first_answered.is_some_and(|time| time < *opened)),
        names_a_parent: transcript.signs.names_a_parent || first_saved_elsewhere(&drafts),
        first_record: entries.iter().find_map(|entry| entry.uuid),
        responses,
        sections,
        tree: if has_costs { judge.into_tree() } else { Tree::default() },
        ..facts
    };
    let mut rows = FileRows { facts, requests, problems, needs_all_texts, ..FileRows::default() };
    rows.add_deliveries(drafts, anchors, transcript, options);
    rows
}

impl FileRows {
    fn add_deliveries(
        &mut self,
        mut drafts: Vec<Draft>,
        anchors: Vec<Anchor>,
        transcript: &Transcript,
        options: &Options,
    ) {
        let placed = |(draft, place): (&Draft, Anchor)| Placed {
            key: draft.row.delivery_id,
            place,
            is_mirror: transcript.entries[draft.entry].origin.is_mirror,
        };
        if !options.sums_rows {
            self.facts.deliveries = drafts.iter().zip(anchors).map(placed).collect();
            // The rows take over the drafts' memory.
            self.deliveries = drafts.into_iter().map(|draft| draft.row).collect();
            return;
        }
        self.plain_texts.reserve(drafts.len());
        // A draft is large, so it stays where it is.
        for (draft, anchor) in drafts.iter_mut().zip(anchors) {
            let placed = placed((draft, anchor));
            if is_plain(&draft.row) {
                self.plain_texts.push(PlainText::take_from(&mut draft.row, placed));
            } else {
                self.deliveries.push(std::mem::take(&mut draft.row));
                self.facts.deliveries.push(placed);
            }
        }
    }
}

/// Small files keep every thread busy by their number.
fn both<A: Send, B: Send>(
    transcript: &Transcript,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if transcript.is_large() { rayon::join(a, b) } else { (a(), b()) }
}

/// Whether the first text that was saved lies in another session's folder.
fn first_saved_elsewhere(drafts: &[Draft]) -> bool {
    let saved = drafts.iter().filter_map(|draft| Some((draft, draft.row.saved_path.as_deref()?)));
    saved.min_by_key(|(draft, _)| draft.entry).is_some_and(|(draft, path)| {
        SavedName::of(path).session.is_some_and(|session| *session != *draft.row.session_id)
    })
}

fn problems(transcript: &Transcript, drafts: &[Draft], file: &Text) -> Vec<Problem> {
    const ODD_SHAPE: &str = "what was sent for a text is in a shape that is not known";
    let odd_shapes = drafts.iter().filter(|draft| draft.row.cause == Some(Cause::UnknownShape));
    let odd_shapes =
        odd_shapes.map(|draft| (transcript.entries[draft.entry].line, ProblemKind::UnknownShape, ODD_SHAPE));
    let mut unknown_types = HashSet::default();
    let faults = transcript.faults.listed();
    let faults = faults.iter().map(|(line, (kind, detail))| (*line, *kind, detail.as_str()));
    let faults =
        faults.filter(|(_, kind, detail)| *kind != ProblemKind::UnknownRecord || unknown_types.insert(*detail));
    let releases: LazyCell<Vec<_>, _> = LazyCell::new(|| {
        transcript.entries.iter().filter_map(|entry| Some((entry.line, entry.origin.release?))).collect()
    });
    let problem = |(line, kind, detail): (u64, ProblemKind, &str)| {
        let nearest = releases.get(releases.partition_point(|(at, _)| *at <= line).saturating_sub(1));
        let release = nearest.map(|(_, release)| release.to_string().into());
        Problem { file: file.clone(), line: Some(line), kind, detail: detail.into(), release }
    };
    faults.chain(odd_shapes).map(problem).collect()
}
