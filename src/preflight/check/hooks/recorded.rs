//! What each hook did when it last ran. One that was since fixed or removed is left out.

use crate::analysis::detectors;
use crate::analysis::finding::Weight;
use crate::analysis::history::{self, HookHistory, Identity, LaterRun, is_for_the_model};
use crate::analysis::limits::SessionLimits;
use crate::client::events::SESSION_START;
use crate::model::{Cause, Delivery, Outcome, Session, Tables};
use crate::scan;
use crate::setup::hooks::ConfiguredHook;
use crate::setup::settings::Settings;
use crate::system::files::path_from_text;
use crate::text::outline::opens_with_heading;
use crate::text::secrets::mask;
use crate::text::time::Time;
use std::collections::BTreeMap;
use std::fs;

/// Finding out what an ignored output said takes a full read, which a larger transcript is spared.
const LARGEST_REREAD: u64 = 2 << 20;

/// For each hook, the worst of the texts that it has not since outdated.
pub fn latest(
    tables: &Tables,
    configured: &[ConfiguredHook],
    settings: &Settings,
    limits: &SessionLimits,
) -> Vec<Delivery> {
    let mut rereads = Rereads::default();
    let mut worst = Vec::new();
    for history in history::of_each_hook(tables, Identity::Command).values() {
        let worth_checking = current_texts(history).filter(|text| is_worth_checking(text, limits, &mut rereads));
        let text = worth_checking.max_by_key(|text| (text.is_loss, text.outcome != Outcome::Whole, text.size()));
        worst.extend(text.filter(|text| !is_gone(text, tables, configured, settings)).cloned());
    }
    worst.sort_by(|a, b| a.event.cmp(&b.event));
    worst
}

pub fn is_from(text: &Delivery, hook: &ConfiguredHook) -> bool {
    let is_its_name = |name: &str| hook.recorded_name().is_some_and(|own| own == name || mask(own) == name);
    let is_its_plugin =
        text.plugin.is_none() || hook.plugin.as_ref().is_none_or(|it| Some(&*it.name) == text.plugin.as_deref());
    is_its_plugin && text.event.as_deref() == Some(&hook.event) && text.name.as_deref().is_some_and(is_its_name)
}

fn current_texts<'h>(history: &'h HookHistory) -> impl Iterator<Item = &'h Delivery> {
    // A hook that ran well once in that session, or that wrote no error, is not broken.
    let is_passing_failure = |text: &Delivery| {
        let ran_well =
            history.runs.iter().any(|row| row.session_id == text.session_id && row.runs > row.silent_failures);
        text.is_without_text() && text.cause == Some(Cause::HookFailed) && (text.quote.is_none() || ran_well)
    };
    let texts = history.texts.iter().copied().filter(move |text| is_for_the_model(text) && !is_passing_failure(text));
    texts.filter(|text| history.later_run(text) == LaterRun::NotYet)
}

/// A whole text can still be over the user's budget. What the audit only notes counts if it is a document.
fn is_worth_checking(text: &Delivery, limits: &SessionLimits, rereads: &mut Rereads) -> bool {
    let case = limits.case(text);
    match detectors::first_match(&case) {
        Some(detector) if detector.weight == Weight::Note => rereads.is_document(text),
        Some(detector) => !text.is_without_text() || detector.may_hide_a_loss(&case),
        None => text.outcome == Outcome::Whole,
    }
}

/// Whether a hook that left no record since `text` was removed, or has fallen silent.
fn is_gone(text: &Delivery, tables: &Tables, configured: &[ConfiguredHook], settings: &Settings) -> bool {
    let has_later_session = tables.sessions.iter().any(|session| started_after(session, text, tables));
    if text.name.is_none() {
        return has_later_session;
    }
    let entries: Vec<_> = configured.iter().filter(|hook| is_from(text, hook)).collect();
    if entries.is_empty() {
        let is_turned_off =
            settings.plugins.iter().any(|it| !it.is_enabled && Some(&*it.name) == text.plugin.as_deref());
        if text.is_mod == Some(true) {
            return is_turned_off || has_later_session;
        }
        // It may be set up where it cannot be seen, so only a later session or edit shows that it is gone.
        return is_turned_off
            || has_later_session
            || text.time.is_some_and(|time| last_change_to_hooks(settings) > Some(time));
    }
    let always_runs = entries.iter().any(|hook| hook.event == SESSION_START && hook.matches("startup"));
    has_later_session && always_runs
}

fn started_after(session: &Session, text: &Delivery, tables: &Tables) -> bool {
    let id = &session.session_id;
    let is_later = *id != text.session_id && text.time.is_some_and(|time| session.start > Some(time));
    let inherits = || tables.copies.iter().any(|copy| copy.delivery_id == text.delivery_id && copy.session_id == *id);
    // Until its first request, a session's hooks may not have been written down.
    is_later && !inherits() && tables.requests.iter().any(|request| request.session_id == *id)
}

fn last_change_to_hooks(settings: &Settings) -> Option<Time> {
    let with_hooks = settings.files.iter().filter(|(_, json)| json.get("hooks").is_some());
    with_hooks.filter_map(|(path, _)| fs::metadata(path).ok()?.modified().ok()).max().map(Time::from)
}

/// The texts of the transcripts that had to be read again.
#[derive(Default)]
struct Rereads(BTreeMap<String, Vec<scan::DeliveryText>>);

impl Rereads {
    /// Plain output on an event that ignores it is mostly a formatter's chatter. With Markdown
    /// headings, it was written for a reader.
    fn is_document(&mut self, row: &Delivery) -> bool {
        let path = &path_from_text(&row.file);
        let texts = self.0.entry(row.file.to_string()).or_insert_with(|| {
            let is_small = fs::metadata(path).is_ok_and(|metadata| metadata.len() <= LARGEST_REREAD);
            if is_small { scan::texts(path).unwrap_or_default() } else { Vec::new() }
        });
        let own = texts.iter().find(|text| text.delivery.delivery_id == row.delivery_id);
        own.and_then(|text| text.emitted.as_deref()).is_some_and(opens_with_heading)
    }
}
