//! Ties each saved file to its delivery. Where no record names a file, it makes the row itself.

use crate::client::events::takes_stdout;
use crate::client::folders::{HookFileName, SavedName};
use crate::client::limits::Limits;
use crate::client::notice::preview_units;
use crate::client::release::Release;
use crate::delivery::cache::Cache;
use crate::delivery::draft::Draft;
use crate::delivery::hook::attribution::attribute;
use crate::model::{
    Attribution, Cause, Channel, Delivery, DeliveryId, Outcome, SavedFile, SavedStatus, Section, Session, Source,
    Tables, Text,
};
use crate::text::units::prefix;
use crate::transcript::discover::{path_text, unreadable};
use crate::transcript::key::key;
use crate::transcript::saved::SavedOnDisk;
use foldhash::HashMap;
use std::path::Path;

/// A session's folder, and a file's name in it.
type FileKey = (Text, String);

pub fn explain(tables: &mut Tables, sessions: &HashMap<Text, (Session, bool)>, cache: &Cache) {
    let files = &cache.saved.files;
    if files.is_empty() {
        return;
    }
    let mut recorded: Vec<usize> =
        (0..tables.deliveries.len()).filter(|at| is_of_interest(&tables.deliveries[*at])).collect();
    recorded.sort_by_key(|at| (tables.deliveries[*at].time, tables.deliveries[*at].delivery_id));
    let mut links = Links::new(tables, &recorded);
    let neighbours = neighbours(sessions);
    for file in files {
        let place = (file.session.clone(), file.name());
        let (delivery_id, status) = match links.by_file.get(&place) {
            _ if !file.may_open => {
                tables.problems.push(unreadable(&file.path, "not a regular file under the root"));
                (None, SavedStatus::Unreadable)
            }
            Some(rows) => tie(file, rows, &tables.deliveries),
            None => {
                let session = sessions.get(&file.session).map(|(row, _)| row);
                let neighbour = file.path.ancestors().nth(3).and_then(|folder| neighbours.get(folder)).copied();
                let orphan = Orphan { file, session, project: session.or(neighbour), cache };
                orphan.explain(tables, &mut links)
            }
        };
        tables.read_files.extend(file.may_open.then(|| path_text(&file.path)));
        tables.saved_files.push(SavedFile {
            path: path_text(&file.path),
            session_id: file.session.clone(),
            bytes: file.size,
            delivery_id,
            status,
        });
    }
}

fn is_of_interest(row: &Delivery) -> bool {
    row.saved_path.is_some() || row.text_hash.is_some()
}

/// Indexes into the deliveries.
struct Links {
    by_file: HashMap<FileKey, Vec<usize>>,
    /// By a session that holds it, and its text's hash.
    by_text: HashMap<(Text, Text), Vec<usize>>,
}

impl Links {
    fn new(tables: &Tables, recorded: &[usize]) -> Self {
        let mut forks = HashMap::<DeliveryId, Vec<&Text>>::default();
        tables.copies.iter().for_each(|copy| forks.entry(copy.delivery_id).or_default().push(&copy.session_id));
        let mut links = Self { by_file: HashMap::default(), by_text: HashMap::default() };
        for (at, row) in recorded.iter().map(|at| (*at, &tables.deliveries[*at])) {
            if let Some(SavedName { session: Some(session), name }) = row.saved_path.as_deref().map(SavedName::of) {
                links.by_file.entry((session.into(), name.to_owned())).or_default().push(at);
            }
            for session in forks.get(&row.delivery_id).into_iter().flatten().copied().chain([&row.session_id]) {
                row.text_hash
                    .iter()
                    .for_each(|hash| links.by_text.entry((session.clone(), hash.clone())).or_default().push(at));
            }
        }
        links
    }
}

/// Where several records name one file, it belongs to the one whose text it holds.
fn tie(file: &SavedOnDisk, rows: &[usize], deliveries: &[Delivery]) -> (Option<DeliveryId>, SavedStatus) {
    let rows = || rows.iter().map(|at| &deliveries[*at]);
    let holds = |row: &&Delivery| {
        row.emitted_bytes == Some(file.size) || (is_saved_in_another_form(row) && row.emitted_bytes.is_some())
    };
    match (rows().find(holds), rows().next()) {
        (Some(row), _) => {
            (Some(row.delivery_id), if row.line.is_some() { SavedStatus::Recorded } else { SavedStatus::OnlyEvidence })
        }
        (None, first) => (first.map(|row| row.delivery_id), SavedStatus::Differs),
    }
}

/// A result may be saved as JSON, and an objection behind its command. Of a skill's body, only a part is saved.
fn is_saved_in_another_form(row: &Delivery) -> bool {
    row.source != Source::Hook || matches!(row.channel, Some(Channel::Stderr | Channel::ToolOutput))
}

/// A session for each project folder, to place a file that was saved under a temporary id.
fn neighbours(sessions: &HashMap<Text, (Session, bool)>) -> HashMap<&Path, &Session> {
    let mut rows: Vec<&Session> = sessions.values().filter_map(|(row, is_main)| is_main.then_some(row)).collect();
    rows.sort_by_key(|row| &row.session_id);
    rows.into_iter().filter_map(|row| Some((Path::new(&*row.file).parent()?, row))).collect()
}

/// A saved file that no record names.
struct Orphan<'a> {
    file: &'a SavedOnDisk,
    session: Option<&'a Session>,
    /// A session in the same project.
    project: Option<&'a Session>,
    cache: &'a Cache,
}

impl Orphan<'_> {
    fn explain(&self, tables: &mut Tables, links: &mut Links) -> (Option<DeliveryId>, SavedStatus) {
        let (file, name) = (self.file, self.file.name());
        let text = match file.read() {
            Ok(Some(text)) => text,
            Ok(None) => return (None, SavedStatus::NotText),
            Err(error) => {
                tables.problems.push(unreadable(&file.path, error));
                return (None, SavedStatus::Unreadable);
            }
        };
        let mut draft = self.draft(&name, text);
        let same_text = draft.row.text_hash.clone().and_then(|hash| links.by_text.get(&(file.session.clone(), hash)));
        let same_text = || same_text.into_iter().flatten().copied();
        // A hook's record can hold the text, while the record that would name the file was dropped.
        let is_its_run = |at: &usize| {
            tables.deliveries[*at].saved_path.is_none() && tables.deliveries[*at].channel == draft.row.channel
        };
        let (at, status) = if let Some(at) = same_text().find(is_its_run) {
            tables.deliveries[at].saved_path = Some(path_text(&file.path));
            (at, SavedStatus::Recorded)
        } else {
            let sent_before = same_text().map(|at| &tables.deliveries[at]).find(|row| row.received_units > Some(0));
            self.judge(&mut draft, sent_before, &mut tables.sections);
            tables.deliveries.push(draft.row);
            (tables.deliveries.len() - 1, SavedStatus::OnlyEvidence)
        };
        links.by_file.insert((file.session.clone(), name), vec![at]);
        (Some(tables.deliveries[at].delivery_id), status)
    }

    fn draft(&self, name: &str, text: String) -> Draft {
        let (hook, path) = (HookFileName::parse(name), path_text(&self.file.path));
        let row = Delivery {
            delivery_id: DeliveryId::new(key(&self.file.session).get(), name, 0),
            session_id: self.file.session.clone(),
            project: self.project.and_then(|session| session.project.clone()),
            repository: self.project.and_then(|session| session.repository.clone()),
            time: self.session.and_then(|session| session.start),
            source: if hook.is_some() { Source::Hook } else { Source::Tool },
            channel: hook.and_then(|hook| hook.channel),
            event: hook.and_then(|hook| hook.event).map(Text::from),
            saved_path: Some(path.clone()),
            file: path,
            ..Delivery::default()
        };
        let mut draft = Draft { row, ..Draft::default() };
        draft.emitted(text);
        draft
    }

    fn judge(&self, draft: &mut Draft, sent_before: Option<&Delivery>, sections: &mut Vec<Section>) {
        let release = self.session.and_then(|session| Release::parse(session.release.as_deref()?));
        let leaves_no_records =
            self.session.is_some_and(|session| !session.observable) && release >= Some(Release::CAPS_HOOKS);
        match (draft.row.channel, sent_before) {
            (Some(Channel::SystemMessage), _) => draft.nothing(Cause::WrongChannel, false),
            (_, Some(_)) => draft.nothing(Cause::AlreadyInContext, false),
            (Some(Channel::AdditionalContext), _) if leaves_no_records => {
                preview(draft, &self.cache.limits.of(release))
            }
            _ => draft.unknown(Cause::NoRecord),
        }
        let row = &mut draft.row;
        if let Some(earlier) = sent_before {
            (row.name, row.label, row.event) =
                (earlier.name.clone(), earlier.label.clone(), row.event.take().or(earlier.event.clone()));
            (row.attribution, row.emitted_tokens) =
                (earlier.name.as_ref().map(|_| Attribution::InferredFromText), earlier.emitted_tokens);
            row.copy_origin(earlier);
        } else if row.source == Source::Hook {
            let (project, event, channel) =
                (self.cache.project(self.file.config.as_ref(), row.project.as_ref()), row.event.clone(), row.channel);
            let hooks =
                project.candidates().filter(|sender| event.as_ref().is_none_or(|event| **event == *sender.hook.event));
            // Plain stdout does not tell its event, but the settings do if every hook is on one that takes it.
            if leaves_no_records
                && channel == Some(Channel::Stdout)
                && hooks.clone().map(|sender| takes_stdout(&sender.hook.event)).min() == Some(true)
            {
                preview(draft, &self.cache.limits.of(release));
            }
            let mut hooks: Vec<_> = hooks.collect();
            hooks.dedup_by_key(|sender| (&sender.hook.command, &sender.hook.event, sender.hook.plugin_folder()));
            if let [only] = hooks[..] {
                attribute(&mut draft.row, only);
            }
        }
        if draft.row.outcome == Outcome::Nothing {
            (draft.row.received_tokens, draft.row.cost_usd) = (Some(0), Some(0.0));
        }
        draft.conclude(self.cache, sections);
    }
}

/// The preview that the client makes of the text. The notice around it is not known, nor what was read of the file.
fn preview(draft: &mut Draft, limits: &Limits) {
    let text = draft.emitted.clone().unwrap_or_default();
    let kept = prefix(&text, preview_units(&text, limits));
    draft.cut(kept, kept, Cause::OverCap);
    (draft.row.outcome, draft.row.kept_units, draft.row.received_units) =
        (Outcome::Preview, Some(preview_units(&text, limits)), None);
}
