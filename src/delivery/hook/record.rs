//! The drafts that each kind of a hook's record gives.

use super::announcements::{Announcement, Announcements, Sent};
use super::evidence::{compare, hold_against_rendered, judge_objection, mark_blocking_failure};
use crate::client::cut_markers::MiddleCut;
use crate::client::events::takes_stdout;
use crate::client::fate::{Exit, Fate, HookKind, HookRun, fates};
use crate::client::hook_messages::is_default_stop_reason;
use crate::client::hook_output::{HookOutput, Payload};
use crate::client::notice::Notice;
use crate::delivery::draft::{Draft, id_of};
use crate::delivery::judge::Judge;
use crate::delivery::project::Sender;
use crate::model::{Cause, Channel, Source, Text};
use crate::transcript::entry::hook::{AsyncReply, HookRecord};

/// A hook's record, with the transcript around it.
pub struct RecordInFile<'a, 'e> {
    pub judge: &'a Judge<'e>,
    pub entry: usize,
    pub hook: &'e HookRecord,
}

impl RecordInFile<'_, '_> {
    /// A text that this record announced, and that no other mentions.
    pub fn never_followed_up(&self, announced: &Announcement) -> Draft {
        let mut draft = self.draft(Some(announced.channel));
        draft.emitted(announced.text);
        match announced.channel {
            Channel::SystemMessage => draft.nothing(Cause::WrongChannel, false),
            _ => draft.unknown(Cause::NoRecord),
        }
        draft
    }

    /// `content` is what the client made of plain stdout. A reply's context and message have records of their own.
    pub fn success(&self, output: &HookOutput, content: &str, stderr: &str) -> Option<Draft> {
        if content.is_empty() && matches!(output.payload, None | Some(Payload::Context(_))) {
            return (!stderr.is_empty()).then(|| self.shown_to_the_user(Channel::Stderr, stderr));
        }
        let expected = output.payload.as_ref().map(|_| self.fates(Exit::Code(0), output, "")[0]);
        if !content.is_empty() {
            return Some(self.passed_on(output, content, expected));
        }
        match (&output.payload, expected?) {
            (Some(Payload::Plain(text)), fate) if fate.is_sent() => {
                let mut draft = self.draft(Some(Channel::Stdout));
                draft.emitted(text).unknown(Cause::UnknownShape);
                Some(draft)
            }
            (_, fate) => Some(self.not_sent(fate, output, Cause::InvalidJson)),
        }
    }

    /// The client writes `content` on every event, though only some take it.
    fn passed_on(&self, output: &HookOutput, content: &str, expected: Option<Fate>) -> Draft {
        let printed = match &output.payload {
            Some(Payload::Plain(text)) => Some(text.as_str()),
            Some(Payload::Garbled(garbled)) => Some(garbled.stdout.as_str()),
            _ => None,
        };
        let mut draft = self.draft(Some(Channel::Stdout));
        compare(self.judge, &mut draft, printed, content);
        if takes_stdout(&self.hook.event) || self.hook.rendered.is_some() {
            self.hold_against_rendered(&mut draft);
            if let Some(Payload::Garbled(garbled)) = &output.payload {
                draft.row.flaw = Some(garbled.flaw);
            }
        } else {
            let expected = expected.filter(|_| printed.is_some());
            let cause = expected.and_then(|fate| fate.cause).unwrap_or(Cause::WrongChannel);
            draft.nothing(cause, expected.is_some_and(|fate| fate.is_loss));
        }
        output.telling_part().inspect(|part| draft.quote(part));
        draft
    }

    pub fn contexts(&self, texts: &[String], announcements: &mut Announcements) -> Vec<Draft> {
        let mut drafts = Vec::new();
        for (place, sent) in (0..).zip(texts).filter(|(_, sent)| !sent.is_empty()) {
            let mut draft = self.announced(announcements, Channel::AdditionalContext, place, sent);
            self.hold_against_rendered(&mut draft);
            drafts.push(draft);
        }
        drafts
    }

    pub fn system_message(&self, shown: &str, announcements: &mut Announcements) -> Draft {
        let mut draft = self.announced(announcements, Channel::SystemMessage, 0, shown);
        if self.hook.rendered.is_some() {
            self.hold_against_rendered(&mut draft);
        } else {
            draft.nothing(Cause::WrongChannel, false);
        }
        draft
    }

    pub fn objection(&self, text: &str) -> Draft {
        let mut draft = self.draft(Some(Channel::Stderr));
        judge_objection(self.judge, &mut draft, text);
        self.hold_against_rendered(&mut draft);
        draft
    }

    /// A stop drops the `additionalContext` beside it, and no record keeps that. A row without a text stands for it where
    /// the hook gave no reason, or where its script can print both.
    pub fn stopped(&self, reason: &str) -> Vec<Draft> {
        let has_reason = !reason.is_empty() && !is_default_stop_reason(reason);
        let mut drafts = Vec::from_iter(has_reason.then(|| self.objection(reason)));
        let prints_both = |sender: &Sender| {
            *sender.hook.event == *self.hook.event
                && sender.mentions("stopReason")
                && sender.mentions("additionalContext")
        };
        if !has_reason || self.judge.project(self.entry).candidates().any(prints_both) {
            let mut draft = self.draft(None);
            draft.nothing(Cause::Stopped, false);
            drafts.push(draft);
        }
        drafts
    }

    /// No record shows what the hooks had printed for that prompt.
    pub fn blocked_prompt(&self, reason: &str) -> Draft {
        let mut draft = self.draft(Some(Channel::Stderr));
        draft.emitted(reason).nothing(Cause::PromptBlocked, false);
        mark_blocking_failure(&mut draft, reason);
        draft
    }

    pub fn cancelled(&self) -> Vec<Draft> {
        let nothing = HookOutput::default();
        self.fates(Exit::TimedOut, &nothing, "")
            .into_iter()
            .map(|fate| self.not_sent(fate, &nothing, Cause::TimedOut))
            .collect()
    }

    pub fn asynchronous(&self, AsyncReply { sent, printed, dropped_size }: &AsyncReply) -> Vec<Draft> {
        let message = sent.system_message.iter().map(|text| self.async_message(text));
        let mut drafts: Vec<Draft> = message.collect();
        // The client's reading of the output is the better witness, unless it missed a valid reply.
        let has_valid_reply = matches!(printed.payload, Some(Payload::Context(_)));
        let dropped = if has_valid_reply || sent.payload.is_none() { printed } else { sent };
        if let Some(Payload::Context(text) | Payload::ContextWithoutEvent(text)) = &sent.payload {
            drafts.push(self.sent_whole(Channel::AdditionalContext, text));
        } else if dropped.payload.is_some() {
            drafts.push(self.not_sent(self.fates(Exit::Code(0), dropped, "")[0], dropped, Cause::AsyncDropped));
        } else if let Some(size @ 1..) = dropped_size.filter(|_| drafts.is_empty()) {
            let mut draft = self.draft(None);
            draft.row.stated_size = Some(size);
            draft.nothing(Cause::AsyncDropped, takes_stdout(&self.hook.event));
            drafts.push(draft);
        }
        drafts
    }

    /// The client makes a message of an async hook's stderr after exit code 2, and takes out the middle of a long one.
    fn async_message(&self, text: &str) -> Draft {
        let cut = MiddleCut::find(text).filter(|cut| cut.head.contains(" hook ran in the background and exited "));
        let Some(cut) = cut else { return self.sent_whole(Channel::SystemMessage, text) };
        let mut draft = self.draft(Some(Channel::SystemMessage));
        draft.row.emitted_units = cut.whole_units();
        draft.cut_in_the_middle(&cut, text);
        self.hold_against_rendered(&mut draft);
        draft
    }

    /// The delivery of `text`, under the name and the id of the hook that announced it.
    fn announced(&self, announcements: &mut Announcements, channel: Channel, place: u32, text: &str) -> Draft {
        let notice = Notice::parse(text);
        let saved_text = notice.as_ref().and_then(|notice| self.judge.saved_text(notice, self.entry));
        let (entry, record) = (self.entry, self.hook);
        let sent = Sent { entry, record, channel, text, notice: notice.as_ref(), saved_text: saved_text.as_deref() };
        // A mod announces nothing, so an equal text is another hook's.
        let sender = if record.mod_event.is_some() { None } else { announcements.claim(&sent) };

        let mut draft = self.draft(Some(channel));
        compare(self.judge, &mut draft, sender.map(|sender| sender.text), text);
        // The announcement's id holds even if the file was first read between the two records.
        let (id_entry, id_place) = sender.map_or((entry, place), |sender| (sender.entry, 0));
        draft.row.delivery_id = id_of(&self.judge.transcript.entries[id_entry], channel.as_str(), id_place);
        draft.row.place = place;
        self.name(&mut draft, sender.and_then(|sender| sender.hook.command.as_ref()));
        if let Some(mod_event) = &self.hook.mod_event {
            draft.name(mod_event.clone(), mod_event.clone());
            draft.row.is_mod = Some(true);
        }
        draft
    }

    pub fn fates<'t>(&'t self, exit: Exit, stdout: &'t HookOutput, stderr: &'t str) -> Vec<Fate<'t>> {
        let kind = if self.hook.is_async() { HookKind::Async } else { HookKind::Sync };
        fates(HookRun { event: &self.hook.event, kind, exit, stdout, stderr }, &self.judge.limits(self.entry))
    }

    /// A text that the record shows was not sent. If the rules would have sent it, it was lost by `other_cause`.
    pub fn not_sent(&self, expected: Fate, output: &HookOutput, other_cause: Cause) -> Draft {
        let mut draft = self.draft(expected.channel);
        if let Some(text) = expected.text {
            draft.emitted(text);
        }
        match expected.cause.filter(|cause| *cause != Cause::OverCap) {
            Some(cause) => draft.nothing(cause, expected.is_loss),
            None => draft.nothing(other_cause, true),
        }
        output.telling_part().inspect(|part| draft.quote(part));
        draft
    }

    pub fn shown_to_the_user(&self, channel: Channel, text: &str) -> Draft {
        let mut draft = self.draft(Some(channel));
        draft.emitted(text).nothing(Cause::WrongChannel, false);
        draft
    }

    fn sent_whole(&self, channel: Channel, text: &str) -> Draft {
        let mut draft = self.draft(Some(channel));
        draft.emitted(text).whole();
        self.hold_against_rendered(&mut draft);
        draft
    }

    fn hold_against_rendered(&self, draft: &mut Draft) {
        hold_against_rendered(self.judge, draft, self.hook.rendered.as_deref());
    }

    /// A draft with no verdict yet.
    pub fn draft(&self, channel: Option<Channel>) -> Draft {
        let mut draft = Draft::new(Source::Hook, self.judge, self.entry, channel.map_or("", Channel::as_str), 0);
        draft.call = self.hook.firing;
        draft.row.event = Some(self.hook.event.clone());
        draft.row.channel = channel;
        draft.row.is_async = Some(self.hook.is_async());
        self.name(&mut draft, self.hook.command.as_ref());
        draft
    }

    fn name(&self, draft: &mut Draft, command: Option<&Text>) {
        if let Some(name) = command.map(|command| self.judge.cache.hook_name(command)) {
            draft.name(name.command, name.label);
        }
    }
}
