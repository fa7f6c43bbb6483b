//! Tool results that a hook wrote: its reason for refusing a call, or the output that it put in the tool's place.
//!
//! Each keeps the id that it has as a tool's result.

use super::evidence::judge_objection;
use super::phrases::is_written_by;
use super::record::RecordInFile;
use crate::client::events::PRE_TOOL_USE;
use crate::client::hook_messages::Objection;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Cause, Channel, Source, Text};
use crate::text::units::trim;
use crate::transcript::entry::hook::{HookRecord, RecordKind};
use crate::transcript::entry::tool::Evidence;
use crate::transcript::key::Key;
use foldhash::HashMap;

/// The hooks' records that bear on each call's result.
pub struct Interventions<'e>(HashMap<Key, Vec<&'e HookRecord>>);

impl<'e> Interventions<'e> {
    pub fn of(judge: &Judge<'e>) -> Self {
        let intervenes = |hook: &HookRecord| match &hook.kind {
            RecordKind::Success { output, .. } => output.objection.is_some() || output.tool_output.is_some(),
            RecordKind::Decided { has_refused } => *has_refused,
            kind => matches!(kind, RecordKind::NotApplied(_)),
        };
        let mut by_call = HashMap::<_, Vec<_>>::default();
        for (_, hook) in judge.hooks.iter().filter(|(_, hook)| intervenes(hook)) {
            hook.firing.iter().for_each(|call| by_call.entry(*call).or_default().push(*hook));
        }
        Self(by_call)
    }

    fn in_call(&self, call: Option<Key>) -> impl DoubleEndedIterator<Item = &'e HookRecord> + use<'_, 'e> {
        call.and_then(|call| self.0.get(&call)).into_iter().flatten().copied()
    }

    /// Why the client kept the tool's own output, though a hook gave it another.
    fn refused_replacement(&self, call: Option<Key>) -> Option<&'e str> {
        self.in_call(call).find_map(|hook| match &hook.kind {
            RecordKind::NotApplied(reason) if reason.contains("ToolOutput") => reason.split(". [").next(),
            _ => None,
        })
    }

    /// The hook whose output stands in place of the tool's.
    pub fn replacer(&self, call: Option<Key>) -> Option<&'e HookRecord> {
        let replaces = |hook: &&HookRecord| hook.output().is_some_and(|output| output.tool_output.is_some());
        self.in_call(call).rfind(replaces).filter(|_| self.refused_replacement(call).is_none())
    }

    /// The draft of a hook's `updatedToolOutput`, unless that is what stands in the result.
    pub fn unused_output(&self, record: &RecordInFile, json: &str) -> Option<Draft> {
        let used = self.replacer(record.hook.firing).and_then(|hook| hook.output()?.tool_output.as_deref());
        let refusal = self.refused_replacement(record.hook.firing);
        if refusal.is_none() && used.is_none_or(|used| used == json) {
            return None;
        }
        let mut draft = record.draft(Some(Channel::ToolOutput));
        let cause = if refusal.is_some() { Cause::InvalidField } else { Cause::Overridden };
        draft.emitted(serde_json::from_str(json).unwrap_or_else(|_| json.to_owned())).nothing(cause, true);
        refusal.inspect(|words| draft.reason(words));
        Some(draft)
    }

    /// Makes a tool's draft a hook's, if a hook wrote its text.
    pub fn adopt(&self, judge: &Judge, draft: &mut Draft) -> bool {
        if let Some(hook) = self.replacer(draft.call) {
            become_hooks(judge, draft, &hook.event, hook.command.as_deref(), Channel::ToolOutput);
            return true;
        }
        let evidence = judge.result(draft.entry, draft.row.place).and_then(|result| result.evidence.as_deref());
        let Some(evidence) = evidence.filter(|evidence| evidence.is_error) else { return false };
        let Some(Objection { event, command, text, .. }) = self.objection(judge, draft, evidence) else { return false };
        become_hooks(judge, draft, event, command, Channel::Stderr);
        judge_objection(judge, draft, trim(text));
        true
    }

    fn objection(&self, judge: &Judge, draft: &Draft, evidence: &'e Evidence) -> Option<Objection<'e>> {
        let text = evidence.text.as_str();
        let bare = |event| Objection { event, subject: None, command: None, text };
        let worded = Objection::in_refusal(text).or_else(|| Objection::in_feedback(text));
        let own_text = worded.as_ref().map_or(text, |objection| objection.text);
        let wrote_it = |hook: &&HookRecord| match &hook.kind {
            RecordKind::Success { output, .. } => output.objection.as_deref().map(trim) == Some(trim(own_text)),
            kind => matches!(kind, RecordKind::Decided { .. }),
        };
        if let Some(hook) = self.in_call(draft.call).find(wrote_it) {
            return Some(Objection { command: hook.command.as_deref(), text: own_text, ..bare(&hook.event) });
        }
        let is_refusal = || evidence.is_refused_by_hook || is_in_a_hooks_script(judge, draft, text);
        worded.or_else(|| is_refusal().then(|| bare(PRE_TOOL_USE)))
    }
}

/// Older releases leave no sign that a refusal was a hook's.
fn is_in_a_hooks_script(judge: &Judge, draft: &Draft, error: &str) -> bool {
    if error.starts_with("Exit code ") || error.starts_with("<tool_use_error>") {
        return false;
    }
    let (project, tool) = (judge.project(draft.entry), draft.row.name.as_deref().unwrap_or_default());
    let mut guards =
        project.candidates().filter(|sender| sender.hook.event == PRE_TOOL_USE && sender.hook.matches(tool));
    guards.any(|sender| is_written_by(sender, error))
}

fn become_hooks(judge: &Judge, draft: &mut Draft, event: &str, command: Option<&str>, channel: Channel) {
    let row = &mut draft.row;
    (row.source, row.event, row.channel, row.is_async) = (Source::Hook, Some(event.into()), Some(channel), Some(false));
    (row.name, row.label, row.attribution, row.plugin) = (None, Text::default(), None, None);
    (row.plugin_version, row.marketplace) = (None, None);
    if let Some(name) = command.map(|command| judge.cache.hook_name(&command.into())) {
        draft.name(name.command, name.label);
    }
}
