//! Deliveries of skills' bodies: when one is invoked, and what each compaction leaves of it.

use super::draft::Draft;
use super::judge::Judge;
use super::skill::name_skill;
use crate::client::cut_markers::cut_skill_body;
use crate::client::folders::base_name;
use crate::client::notice::{self, Notice};
use crate::client::release::Release;
use crate::model::{Cause, Outcome, Recovered, SkillOwner, Source, Text};
use crate::transcript::entry::Body;
use crate::transcript::entry::skill_body::SkillBody;
use crate::transcript::joined::Node;
use std::collections::BTreeMap;

/// A body that is in the context.
#[derive(Clone, Copy)]
struct Loaded<'e> {
    entry: usize,
    /// As it was invoked.
    body: &'e SkillBody,
}

/// A compaction that no response has followed yet, and the bodies that it has not sent again.
type Pending<'e> = (usize, BTreeMap<Text, Loaded<'e>>);

pub fn judge(judge: &Judge, drafts: &mut Vec<Draft>) {
    let (mut loaded, mut pending) = (BTreeMap::<Text, Loaded>::new(), None::<Pending>);
    let mut typed_command = None;
    for (at, entry) in judge.transcript.entries.iter().enumerate().filter(|(_, entry)| !entry.origin.is_mirror) {
        match &entry.body {
            Body::Command(name) => typed_command = Some(name),
            Body::InvokedSkill(body) => {
                let Some(name) = name_of(judge, body, typed_command.take()) else { continue };
                drafts.push(invoked(judge, at, &name, body));
                loaded.insert(name, Loaded { entry: at, body });
            }
            Body::Compaction(_) => {
                let (_, mut gone) = pending.take().unwrap_or_default();
                gone.append(&mut loaded);
                pending = Some((at, gone));
            }
            Body::KeptSkills(bodies) => {
                for (place, body) in (0..).zip(bodies) {
                    let name = body.name.clone().unwrap_or_default();
                    let earlier = pending.as_mut().and_then(|(_, gone)| gone.remove(&name)).map(|earlier| earlier.body);
                    drafts.push(kept(judge, at, place, body, earlier));
                    loaded.insert(name, Loaded { entry: at, body: earlier.unwrap_or(body) });
                }
            }
            Body::Response(_) => {
                if let Some((boundary, gone)) = pending.take() {
                    drafts.extend(dropped(judge, boundary, gone, &mut loaded));
                }
                typed_command = None;
            }
            // A built-in command is followed by its output, and has no body.
            _ if entry.is_message => typed_command = None,
            _ => {}
        }
    }
}

/// `None` if the text is no skill's.
fn name_of(judge: &Judge, body: &SkillBody, typed_command: Option<&Text>) -> Option<Text> {
    let called = body.call.and_then(|call| judge.call(call)?.skill.clone());
    let typed = typed_command.filter(|_| body.call.is_none()).cloned();
    let name = called.or(body.name.clone()).or(typed).or_else(|| Some(base_name(body.folder()?).into()));
    name.filter(|_| !body.text.is_empty())
}

fn new_draft(judge: &Judge, entry: usize, part: &str, place: u32, name: &str, body: &SkillBody) -> Draft {
    let mut draft = Draft::new(Source::SkillBody, judge, entry, part, place);
    name_skill(&mut draft, name, &judge.project(entry));
    let Some(folder) = body.folder() else { return draft };
    draft.row.name_plugin_by_path(folder);
    // A plugin's name is not in its skill's folder name. The user has named this one `team:release`.
    if name.contains(':') && base_name(folder) == name && draft.row.marketplace.is_none() {
        (draft.row.skill_owner, draft.row.plugin) = (Some(SkillOwner::User), None);
    }
    draft
}

fn invoked(judge: &Judge, entry: usize, name: &str, body: &SkillBody) -> Draft {
    let mut draft = new_draft(judge, entry, "skill_body", 0, name, body);
    // An inline command's long output is previewed like a shell's. A body that only quotes a notice names no such file.
    let notice = notice::within(&body.text).and_then(|sent| Some((sent, Notice::parse(sent)?)));
    match notice.filter(|(_, notice)| judge.is_saved_by_this_session(notice, entry)) {
        Some((sent, notice)) => {
            if let Some(output) = judge.saved_text(&notice, entry) {
                draft.emitted(body.text.replacen(sent, &output, 1));
            }
            let (head, tail) = body.text.split_once(sent).unwrap_or_default();
            draft.cut(&[head, notice.preview, tail].concat(), &body.text, Cause::OverCap);
            draft.saved_at(&notice);
            (draft.row.outcome, draft.row.recovered, draft.kept_tail) =
                (Outcome::Preview, Some(Recovered::None), tail.len());
        }
        None => draft.emitted(&body.text).whole(),
    }
    draft
}

fn kept(judge: &Judge, entry: usize, place: u32, body: &SkillBody, earlier: Option<&SkillBody>) -> Draft {
    let mut draft = new_draft(judge, entry, "kept_skill", place, body.name.as_deref().unwrap_or_default(), body);
    match cut_skill_body(&body.text) {
        Some(kept) => {
            if let Some(earlier) = earlier.filter(|earlier| earlier.text.starts_with(kept) && earlier.text != body.text)
            {
                draft.emitted(&earlier.text);
            }
            draft.cut(kept, &body.text, Cause::Compacted);
        }
        None => draft.emitted(&body.text).whole(),
    }
    draft
}

/// The bodies that the compaction at `boundary` left out. Those that it preserved go back to `loaded`.
fn dropped<'e>(
    judge: &Judge,
    boundary: usize,
    gone: BTreeMap<Text, Loaded<'e>>,
    loaded: &mut BTreeMap<Text, Loaded<'e>>,
) -> Vec<Draft> {
    // An older release records no bodies after a compaction, whether it sends them or not.
    if judge.transcript.entries[boundary].origin.release < Some(Release::RECORDS_HOOKS) {
        return Vec::new();
    }
    let mut drafts = Vec::new();
    for (place, (name, earlier)) in (0..).zip(gone) {
        if judge.tree().outlasts_compactions(earlier.entry as Node, boundary as Node + 1) {
            loaded.entry(name).or_insert(earlier);
        } else if !loaded.contains_key(&name) {
            let mut draft = new_draft(judge, boundary, &format!("dropped_skill {name}"), 0, &name, earlier.body);
            draft.emitted(&earlier.body.text).nothing(Cause::Compacted, true);
            draft.row.place = place;
            drafts.push(draft);
        }
    }
    drafts
}
