//! Each hook's history: its texts, its runs, and the sessions that had them. The audit, `check` and the reports all
//! read this one.

use crate::client::events::SESSION_START;
use crate::model::{Cause, Channel, Delivery, DeliveryId, HookRuns, Outcome, Recovered, Session, Source, Tables, Text};
use crate::text::secrets::is_masked;
use crate::text::time::Time;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

/// What tells one hook from another, beside its event.
#[derive(Clone, Copy, PartialEq)]
pub enum Identity {
    /// It holds across projects and spellings.
    Label,
    /// It is the entry in one project's settings.
    Command,
}

/// Plugins share commands, and hooks share a `statusMessage`, so a name and an event do not tell two apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hook<'a> {
    /// A label or a command.
    name: &'a Text,
    event: Option<&'a Text>,
    plugin: Option<&'a Text>,
    command_behind_message: Option<&'a Text>,
}

/// A hook's text in one session's context: the session's own, or one that it took over as a fork.
#[derive(Clone, Copy)]
pub struct TextInSession<'a> {
    pub session: &'a Session,
    pub text: &'a Delivery,
    /// How much of the saved file this session read.
    pub recovered: Option<Recovered>,
}

/// What a hook did after one of its texts, in the same project.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LaterRun {
    /// Nothing: that text is its latest.
    NotYet,
    /// It printed another text, or ran without one.
    RanAgain,
    /// Its latest run broke off, or left no record of what became of its text.
    Unclear,
}

#[derive(Default)]
pub struct HookHistory<'a> {
    /// In the order of time.
    pub texts: Vec<&'a Delivery>,
    /// Older exports only count the failures that printed nothing. Each session's are a row here, in the order of time.
    pub failed_runs: Vec<Delivery>,
    pub runs: Vec<&'a HookRuns>,
    pub texts_in_sessions: Vec<TextInSession<'a>>,
    /// The sessions in which it left any record.
    pub sessions: HashSet<&'a Text>,
    by_project: HashMap<Option<&'a Text>, Latest<'a>>,
    /// Texts less than a second apart may be from several commands of one firing.
    joins_commands: bool,
}

#[derive(Default)]
struct Latest<'a> {
    text: Option<&'a Delivery>,
    /// The start of the last session in which the hook left any record.
    session_start: Option<Time>,
}

pub type Histories<'a> = BTreeMap<Hook<'a>, HookHistory<'a>>;

/// The tables must be sorted.
pub fn of_each_hook(tables: &Tables, identity: Identity) -> Histories<'_> {
    let sessions: HashMap<&Text, &Session> = tables.sessions.iter().map(|row| (&row.session_id, row)).collect();
    let mut forks = HashMap::<DeliveryId, Vec<_>>::default();
    for copy in &tables.copies {
        forks.entry(copy.delivery_id).or_default().push((&copy.session_id, copy.recovered));
    }
    let mut histories = HashMap::<Hook, HookHistory>::default();
    // A row of runs has only a command and an event, so it counts for each hook that has those.
    let (mut by_command, mut with_failure_rows) = (HashMap::<_, Vec<Hook>>::default(), HashSet::default());
    for text in tables.deliveries.iter().filter(|row| row.is_hook_output()) {
        let name = text.name.as_ref().filter(|_| identity == Identity::Command).unwrap_or(&text.label);
        let (event, plugin, command_behind_message) =
            (text.event.as_ref(), text.plugin.as_ref(), text.command.as_ref());
        let hook = Hook { name, event, plugin, command_behind_message };
        let alike = by_command.entry((text.name.as_ref(), event)).or_default();
        alike.extend((!alike.contains(&hook)).then_some(hook));
        with_failure_rows.extend(text.is_without_text().then_some((&text.session_id, text.name.as_ref(), event)));
        let history = histories.entry(hook).or_default();
        history.add_text(text);
        let in_forks = forks.get(&text.delivery_id).into_iter().flatten().copied();
        for (id, recovered) in [(&text.session_id, text.recovered)].into_iter().chain(in_forks) {
            if let Some(session) = sessions.get(id) {
                history.add_session(session);
                history.texts_in_sessions.push(TextInSession { session, text, recovered });
            }
        }
    }
    for runs in &tables.hook_runs {
        let Some(session) = sessions.get(&runs.session_id) else { continue };
        let name = if identity == Identity::Command { &runs.name } else { &runs.label };
        let (command, event) = (Some(&runs.name), Some(&runs.event));
        let without_texts = [Hook { name, event, plugin: None, command_behind_message: None }];
        let lacks_rows = runs.silent_failures > 0 && !with_failure_rows.contains(&(&runs.session_id, command, event));
        for hook in by_command.get(&(command, event)).map_or(&without_texts[..], Vec::as_slice) {
            let history = histories.entry(*hook).or_default();
            history.add_session(session);
            history.runs.push(runs);
            history.failed_runs.extend(lacks_rows.then(|| failed_run(runs, session)));
        }
    }
    for history in histories.values_mut() {
        history.failed_runs.sort_by_key(|run| run.time);
        history.joins_commands = identity == Identity::Label;
    }
    histories.into_iter().collect()
}

impl<'a> HookHistory<'a> {
    fn add_text(&mut self, text: &'a Delivery) {
        self.texts.push(text);
        if is_for_the_model(text) {
            self.by_project.entry(text.repository.as_ref()).or_default().text = Some(text);
        }
    }

    fn add_session(&mut self, session: &'a Session) {
        self.sessions.insert(&session.session_id);
        let latest = self.by_project.entry(session.repository.as_ref()).or_default();
        latest.session_start = latest.session_start.max(session.start);
    }

    /// The texts that are known to have been meant for the model.
    pub fn whole_or_lost(&self) -> impl DoubleEndedIterator<Item = &'a Delivery> {
        self.texts.iter().copied().filter(|text| text.is_whole_or_lost())
    }

    /// Its latest text in each project, of those whose size is known.
    pub fn latest_sizes(&self) -> HashMap<&'a Text, u64> {
        self.whole_or_lost().filter_map(|text| text.repository.as_ref().zip(text.size())).collect()
    }

    /// `earlier` is one of its texts or failed runs.
    pub fn later_run(&self, earlier: &Delivery) -> LaterRun {
        let Some(latest) = self.by_project.get(&earlier.repository.as_ref()) else { return LaterRun::NotYet };
        match latest.text.filter(|text| self.supersedes(text, earlier)) {
            Some(text) if text.outcome == Outcome::Unknown || text.is_without_text() => LaterRun::Unclear,
            Some(_) => LaterRun::RanAgain,
            None if latest.session_start > earlier.time => LaterRun::RanAgain,
            None => LaterRun::NotYet,
        }
    }

    fn supersedes(&self, latest: &Delivery, earlier: &Delivery) -> bool {
        if latest.delivery_id == earlier.delivery_id || latest.time < earlier.time {
            return false;
        }
        if latest.session_id != earlier.session_id {
            return true;
        }
        // What other hooks print varies with the prompt or the tool, so all runs of their last session count.
        let varies = earlier.event.as_deref() != Some(SESSION_START) && !earlier.is_without_text();
        let may_be_another_hook = earlier.name.as_deref().is_some_and(is_masked);
        let is_apart = latest.time.zip(earlier.time).is_some_and(|(late, early)| (late - early).num_seconds() >= 1);
        !varies && !may_be_another_hook && (is_apart || !self.joins_commands)
    }
}

/// A message for the user, or a repeat that was not sent again, says nothing of whether the model's text arrives.
pub fn is_for_the_model(text: &Delivery) -> bool {
    let is_for_the_user = text.cause == Some(Cause::WrongChannel) && text.channel != Some(Channel::Stdout);
    !is_for_the_user && text.cause != Some(Cause::AlreadyInContext)
}

fn failed_run(runs: &HookRuns, session: &Session) -> Delivery {
    Delivery {
        session_id: session.session_id.clone(),
        project: session.project.clone(),
        repository: session.repository.clone(),
        time: session.start,
        source: Source::Hook,
        name: Some(runs.name.clone()),
        label: runs.label.clone(),
        event: Some(runs.event.clone()),
        outcome: Outcome::Nothing,
        cause: Some(Cause::HookFailed),
        ..Delivery::default()
    }
}
