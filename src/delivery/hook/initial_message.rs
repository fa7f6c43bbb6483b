//! `initialUserMessage`. The hook's record announces it, and it arrives as a prompt that does not name the hook.

use super::evidence::compare;
use super::record::RecordInFile;
use crate::client::notice::Notice;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Cause, Channel};
use crate::transcript::entry::Body;
use crate::transcript::entry::hook::RecordKind;
use crate::transcript::key::key;
use foldhash::HashSet;

pub fn drafts(judge: &Judge) -> Vec<Draft> {
    let (mut drafts, mut claimed) = (Vec::new(), HashSet::default());
    for &(entry, hook) in &judge.hooks {
        let record = RecordInFile { judge, entry, hook };
        if let Some(text) = hook.output().and_then(|output| output.initial_message.as_deref()) {
            let draft = announced(&record, text);
            claimed.insert(draft.entry);
            drafts.push(draft);
        } else if let RecordKind::InitialMessage(notice) = &hook.kind
            && !claimed.contains(&entry)
        {
            let mut draft = record.draft(Some(Channel::InitialMessage));
            compare(judge, &mut draft, None, notice);
            drafts.push(draft);
        }
    }
    drafts
}

fn announced(record: &RecordInFile, text: &str) -> Draft {
    let mut draft = record.draft(Some(Channel::InitialMessage));
    for (at, entry) in record.judge.transcript.entries.iter().enumerate().skip(record.entry) {
        let sent = match (&entry.body, entry.hook().map(|hook| &hook.kind)) {
            (Body::Prompt(hash), _) if *hash == key(text.trim()) => text,
            // The client runs a slash command, and records it in another form.
            (Body::Command(name), _) if text.trim_start_matches('/').starts_with(&**name) => text,
            (_, Some(RecordKind::InitialMessage(sent))) if Notice::parse(sent).is_some_and(|it| it.previews(text)) => {
                sent
            }
            (Body::Response(_), _) => {
                draft.emitted(text).nothing(Cause::NotRendered, true);
                return draft;
            }
            _ => continue,
        };
        (draft.entry, draft.row.line) = (at, Some(entry.line));
        compare(record.judge, &mut draft, Some(text), sent);
        return draft;
    }
    draft.emitted(text).nothing(Cause::NoRequest, false);
    draft
}
