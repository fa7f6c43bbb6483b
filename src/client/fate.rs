//! What the client does with a hook's output. This is the one judge of that.
//!
//! `check`, `fit` and `probe` ask it for a forecast. The scan asks it too, and then holds the answer against the
//! client's own records, which outrank it.

use super::events::{
    COMPACTION_EVENTS, DISCARD_ASYNC_REPLIES, DROP_ON_A_STOP, PRE_COMPACT, PRE_MODEL_SWITCH, PROMPT_EVENTS,
    SESSION_START, TELL_OBJECTIONS_LATER, get_block_reason_cap, takes_context, takes_objections, takes_stdout,
};
use super::hook_errors::start_failure;
use super::hook_output::{Garbled, HookOutput, Payload};
use super::hook_schema::SCHEMA;
use super::limits::{Limits, OBJECTION_CAP, OBJECTION_SLACK};
use super::release::Release;
use super::verdict::{Cause, Channel, Flaw, Outcome};
use crate::text::units::{trim, units};

/// The exit code with which a hook objects to what is about to happen.
pub const OBJECTION: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HookKind {
    /// The client waits for it.
    Sync,
    /// It runs in the background.
    Async,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Code(i32),
    TimedOut,
}

/// One run of one hook.
#[derive(Clone, Copy)]
pub struct HookRun<'a> {
    pub event: &'a str,
    pub kind: HookKind,
    pub exit: Exit,
    pub stdout: &'a HookOutput,
    pub stderr: &'a str,
}

/// What becomes of one text of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fate<'a> {
    /// `None`, as is the text, for a run that broke off: what it had to say is not known.
    pub channel: Option<Channel>,
    pub text: Option<&'a str>,
    pub outcome: Outcome,
    pub cause: Option<Cause>,
    /// The text was meant for the model, and does not arrive whole.
    pub is_loss: bool,
    pub flaw: Option<Flaw>,
}

/// The fate of each text of a run: its main output first, then the other texts of its reply, and its stderr.
pub fn fates<'a>(run: HookRun<'a>, limits: &Limits) -> Vec<Fate<'a>> {
    if run.exit == Exit::TimedOut {
        return vec![Fate::broke_off(Cause::TimedOut)];
    }
    let main = match &run.stdout.payload {
        Some(payload) => Some(of_payload(payload, run, limits)),
        None if run.is_refused() => Some(of_refused_reply(run.stdout)),
        None if run.has_failed_with_an_error() && !run.objects_too_late(limits) => {
            Some(Fate::broke_off(run.cause_of_failure()))
        }
        None => None,
    };
    let accepted = |text: &'a Option<String>| text.as_deref().filter(|_| !run.is_refused());
    let initial = accepted(&run.stdout.initial_message).map(|text| of_initial_message(text, run, limits));
    let reason = accepted(&run.stdout.objection).filter(|_| run.can_object()).map(|text| of_reason(text, run, limits));
    let message = run.stdout.system_message.as_deref().map(|text| of_system_message(text, run, limits));
    let stderr = Some(trim(run.stderr)).filter(|text| !text.is_empty()).map(|text| of_stderr(text, run, limits));
    [main, initial, reason, message, stderr].into_iter().flatten().collect()
}

fn of_payload<'a>(payload: &'a Payload, run: HookRun, limits: &Limits) -> Fate<'a> {
    let is_async = run.kind == HookKind::Async;
    match payload {
        Payload::Plain(text) => of_plain_text(text, run, limits),
        Payload::Context(text) if is_async && run.strips_async_context() => {
            Fate::lost(Channel::AdditionalContext, text, Cause::BadJsonShape)
        }
        // The client takes the texts from an async hook's invalid reply too, so it need not name its event.
        Payload::Context(text) | Payload::ContextWithoutEvent(text) if is_async => of_async_context(text, run, limits),
        Payload::Context(text) if takes_context(run.event, limits.release) => of_context(text, run, limits),
        Payload::Context(text) | Payload::ContextWithoutEvent(text) | Payload::MisplacedContext(text) => {
            Fate::lost(Channel::AdditionalContext, text, Cause::BadJsonShape)
        }
        Payload::StrayKey { text, .. } => {
            let is_loss = takes_context(run.event, limits.release) || takes_objections(run.event);
            Fate { is_loss, ..Fate::ignored(Channel::Stdout, text, Cause::UnknownJsonKey) }
        }
        Payload::Garbled(garbled) => of_garbled_reply(garbled, run, limits),
    }
}

/// A valid reply counts whatever the exit code, unless that blocks the prompt.
fn of_context<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    if run.is_refused() {
        Fate::lost(Channel::AdditionalContext, text, Cause::InvalidField)
    } else if run.is_dropped_by_a_stop() {
        Fate::lost(Channel::AdditionalContext, text, Cause::Stopped)
    } else if PROMPT_EVENTS.contains(&run.event) && (run.stdout.blocks || run.exit == Exit::Code(OBJECTION)) {
        Fate::lost(Channel::AdditionalContext, text, Cause::PromptBlocked)
    } else {
        Fate::within_cap(Channel::AdditionalContext, text, limits)
    }
}

/// One without `additionalContext`. It is a loss only if it held some other text for the model.
fn of_refused_reply(reply: &HookOutput) -> Fate<'_> {
    match (&reply.initial_message, &reply.objection) {
        (Some(text), _) => Fate::lost(Channel::InitialMessage, text, Cause::InvalidField),
        (_, Some(text)) => Fate::lost(Channel::Stderr, text, Cause::InvalidField),
        _ => Fate::broke_off(Cause::InvalidField),
    }
}

fn of_initial_message<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    if run.event != SESSION_START || run.kind == HookKind::Async {
        Fate::lost(Channel::InitialMessage, text, Cause::UnknownJsonKey)
    } else if run.stdout.misnames_event {
        Fate::lost(Channel::InitialMessage, text, Cause::BadJsonShape)
    } else {
        Fate::within_cap(Channel::InitialMessage, text, limits)
    }
}

/// The reason that a reply gives for a block or a refusal.
fn of_reason<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    if run.stdout.misnames_event {
        Fate::lost(Channel::Stderr, text, Cause::BadJsonShape)
    } else if run.is_dropped_by_a_stop() {
        Fate::lost(Channel::Stderr, text, Cause::Stopped)
    } else {
        of_objection(text, run.event, limits)
    }
}

fn of_plain_text<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    let is_at_compaction = COMPACTION_EVENTS.contains(&run.event);
    if run.objects_to_the_model() && trim(run.stderr).is_empty() && !is_at_compaction {
        // The hook blocks, and has its reason on the wrong stream.
        Fate::lost(Channel::Stdout, text, Cause::WrongChannel)
    } else if run.kind == HookKind::Async || !(takes_stdout(run.event) || is_at_compaction) {
        Fate::ignored(Channel::Stdout, text, Cause::WrongChannel)
    } else if run.exit != Exit::Code(0) {
        Fate::lost(Channel::Stdout, text, run.cause_of_failure())
    } else if is_at_compaction {
        of_compaction_note(text, run, limits)
    } else {
        Fate::within_cap(Channel::Stdout, text, limits)
    }
}

/// It is never saved to a file.
fn of_compaction_note<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    let is_cut = match run.event {
        PRE_COMPACT => limits.release >= Release::CUTS_PRE_COMPACT && is_over_cap(text, limits),
        _ => loses_its_middle(text, limits),
    };
    if is_cut { Fate::cut(Channel::Stdout, text) } else { Fate::whole(Channel::Stdout, text) }
}

/// The client takes it for plain text, unless it looks like an object to a release that refuses those.
fn of_garbled_reply<'a>(garbled: &'a Garbled, run: HookRun, limits: &Limits) -> Fate<'a> {
    let is_refused = garbled.looks_like_an_object() && limits.release >= Release::REFUSES_BROKEN_JSON;
    let as_plain_text = of_plain_text(&garbled.stdout, run, limits);
    if !is_refused && as_plain_text.is_sent() {
        return Fate { flaw: Some(garbled.flaw), ..as_plain_text };
    }
    let cause = garbled.flaw.as_cause().unwrap_or(Cause::InvalidJson);
    Fate { is_loss: garbled.holds_text, ..Fate::ignored(Channel::Stdout, &garbled.stdout, cause) }
}

fn of_async_context<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    let is_too_long = limits.release < Release::SENDS_LONG_ASYNC_REPLIES && is_over_cap(text, limits);
    if DISCARD_ASYNC_REPLIES.contains(&run.event) {
        Fate::lost(Channel::AdditionalContext, text, Cause::BadJsonShape)
    } else if is_too_long || !run.is_read_as_async_reply(limits) {
        Fate::lost(Channel::AdditionalContext, text, Cause::AsyncDropped)
    } else {
        Fate::whole(Channel::AdditionalContext, text)
    }
}

/// It is for the user's screen, but an async hook's goes to the model.
fn of_system_message<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    if run.kind == HookKind::Async && run.is_read_as_async_reply(limits) && !DISCARD_ASYNC_REPLIES.contains(&run.event)
    {
        Fate::whole(Channel::SystemMessage, text)
    } else {
        Fate::ignored(Channel::SystemMessage, text, Cause::WrongChannel)
    }
}

fn of_stderr<'a>(text: &'a str, run: HookRun, limits: &Limits) -> Fate<'a> {
    if run.objects_to_the_model() {
        of_objection(text, run.event, limits)
    } else if run.objects_too_late(limits) {
        // The client makes a message of it, without its middle if it is long.
        let fate = if is_over_cap(text, limits) { Fate::cut } else { Fate::whole };
        fate(Channel::SystemMessage, text)
    } else {
        Fate::ignored(Channel::Stderr, text, Cause::WrongChannel)
    }
}

fn of_objection<'a>(text: &'a str, event: &str, limits: &Limits) -> Fate<'a> {
    let is_cut = match get_block_reason_cap(event) {
        Some(cap) => units(text) > cap,
        None => loses_its_middle(text, limits),
    };
    if is_cut { Fate::cut(Channel::Stderr, text) } else { Fate::whole(Channel::Stderr, text) }
}

fn loses_its_middle(text: &str, limits: &Limits) -> bool {
    limits.release >= Release::CUTS_OBJECTIONS && units(text) > OBJECTION_CAP + OBJECTION_SLACK
}

fn is_over_cap(text: &str, limits: &Limits) -> bool {
    limits.hook_cap.is_some_and(|cap| units(text) > cap)
}

impl<'a> HookRun<'a> {
    /// A hook that the client waits for, that exits 0, and that writes no error.
    pub fn printing(event: &'a str, stdout: &'a HookOutput) -> Self {
        Self { event, kind: HookKind::Sync, exit: Exit::Code(0), stdout, stderr: "" }
    }

    fn can_object(&self) -> bool {
        let sends_reason = takes_objections(self.event)
            || TELL_OBJECTIONS_LATER.contains(&self.event)
            || get_block_reason_cap(self.event).is_some();
        self.kind == HookKind::Sync && sends_reason
    }

    /// Of an async reply that is valid for its event, the client keeps only the fields that the schema declares.
    fn strips_async_context(&self) -> bool {
        let fields: Vec<_> = SCHEMA.get_specific_fields(self.event).collect();
        let is_valid = !fields.is_empty() && self.stdout.invalid_field.is_none();
        is_valid && fields.iter().all(|field| field.name != "additionalContext")
    }

    /// In the background it blocks nothing, but newer releases tell the model of it.
    fn objects_too_late(&self, limits: &Limits) -> bool {
        let is_told =
            limits.release >= Release::SENDS_ASYNC_OBJECTIONS && ![PRE_COMPACT, PRE_MODEL_SWITCH].contains(&self.event);
        is_told && self.kind == HookKind::Async && Self { kind: HookKind::Sync, ..*self }.objects_to_the_model()
    }

    fn is_dropped_by_a_stop(&self) -> bool {
        self.stdout.stops && (PROMPT_EVENTS.contains(&self.event) || DROP_ON_A_STOP.contains(&self.event))
    }

    fn objects_to_the_model(&self) -> bool {
        self.can_object() && self.exit == Exit::Code(OBJECTION)
    }

    /// A search that finds nothing also exits 1, but writes no error.
    fn has_failed_with_an_error(&self) -> bool {
        self.exit != Exit::Code(0) && !trim(self.stderr).is_empty() && !self.objects_to_the_model()
    }

    fn cause_of_failure(&self) -> Cause {
        let Exit::Code(code) = self.exit else { return Cause::TimedOut };
        self.stderr.lines().find_map(|line| start_failure(line, code)).unwrap_or(Cause::HookFailed)
    }

    fn is_refused(&self) -> bool {
        self.kind == HookKind::Sync && self.stdout.invalid_field.is_some()
    }

    /// Older releases look for an async hook's reply line by line.
    fn is_read_as_async_reply(&self, limits: &Limits) -> bool {
        !self.stdout.spans_lines || limits.release >= Release::READS_INDENTED_ASYNC_REPLIES
    }
}

impl<'a> Fate<'a> {
    /// Whether the text, or a preview of it, goes to the model.
    pub fn is_sent(&self) -> bool {
        self.outcome != Outcome::Nothing
    }

    fn whole(channel: Channel, text: &'a str) -> Self {
        Self {
            channel: Some(channel),
            text: Some(text),
            outcome: Outcome::Whole,
            cause: None,
            is_loss: false,
            flaw: None,
        }
    }

    fn cut(channel: Channel, text: &'a str) -> Self {
        Self { outcome: Outcome::Cut, cause: Some(Cause::OverCap), is_loss: true, ..Self::whole(channel, text) }
    }

    fn within_cap(channel: Channel, text: &'a str, limits: &Limits) -> Self {
        if is_over_cap(text, limits) {
            Self { outcome: Outcome::Preview, ..Self::cut(channel, text) }
        } else {
            Self::whole(channel, text)
        }
    }

    fn lost(channel: Channel, text: &'a str, cause: Cause) -> Self {
        Self { is_loss: true, ..Self::ignored(channel, text, cause) }
    }

    /// Nothing arrives, and nothing shows that the text was meant for the model.
    fn ignored(channel: Channel, text: &'a str, cause: Cause) -> Self {
        Self { channel: Some(channel), text: Some(text), ..Self::broke_off(cause) }
    }

    fn broke_off(cause: Cause) -> Self {
        Self { channel: None, text: None, outcome: Outcome::Nothing, cause: Some(cause), is_loss: false, flaw: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::hook_output::as_context;

    /// The forms of output whose text arrives, each with its exit code.
    fn arriving(patch: u32, event: &str, kind: HookKind, codes: &[i32]) -> String {
        let indented = format!(
            "{{\n  \"hookSpecificOutput\": {{\"hookEventName\": \"{event}\", \"additionalContext\": \"rule\"}}\n}}"
        );
        let forms = [
            ("plain", "rule", ""),
            ("context", &as_context(event, "rule"), ""),
            ("top", r#"{"additionalContext": "rule"}"#, ""),
            ("unnamed", r#"{"hookSpecificOutput": {"additionalContext": "rule"}}"#, ""),
            ("misnamed", &as_context("PreToolUse", "rule"), ""),
            ("message", r#"{"systemMessage": "rule"}"#, ""),
            ("broken", r#"{"a": rule}"#, ""),
            ("stderr", "", "rule"),
            ("indented", &indented, ""),
        ];
        let limits = Limits::built_in(Release(2, 1, patch));
        let mut names = Vec::new();
        for (name, stdout, stderr) in forms {
            let stdout = HookOutput::parse(stdout, event);
            for &code in codes {
                let run = HookRun { event, kind, exit: Exit::Code(code), stdout: &stdout, stderr };
                names.extend(fates(run, &limits).iter().any(Fate::is_sent).then(|| format!("{name}{code}")));
            }
        }
        names.join(" ")
    }

    /// The expected values were read from the requests of these releases.
    #[test]
    fn what_arrives_is_what_the_client_sent() {
        use HookKind::{Async, Sync};
        let by_async = "context0 context1 unnamed0 unnamed1 misnamed0 misnamed1 message0 message1";
        for (patch, event, kind, codes, expected) in [
            (
                238,
                "SessionStart",
                Sync,
                &[0, 1, 2][..],
                "plain0 context0 context1 context2 broken0 indented0 indented1 indented2",
            ),
            (358, "SessionStart", Sync, &[0, 1, 2], "plain0 context0 context1 context2 indented0 indented1 indented2"),
            (150, "UserPromptSubmit", Sync, &[0, 1, 2], "plain0 context0 context1 broken0 indented0 indented1"),
            (358, "PostToolUse", Sync, &[0, 1, 2], "context0 context1 context2 stderr2 indented0 indented1 indented2"),
            (150, "Stop", Sync, &[0, 1], ""),
            (238, "Stop", Sync, &[0, 1], "context0 context1 indented0 indented1"),
            (238, "SessionStart", Async, &[0, 1], by_async),
            (358, "PostToolUse", Async, &[0, 1], &format!("{by_async} indented0 indented1")),
        ] {
            assert_eq!(arriving(patch, event, kind, codes), expected, "{event} {kind:?} on 2.1.{patch}");
        }
    }

    /// The expected values were read from the requests of 2.1.358.
    #[test]
    fn stops_blocks_and_late_objections_go_by_the_event() {
        use HookKind::{Async, Sync};
        let arrives_on = |kind, code, stdout: &str, stderr| {
            let arrives = |event: &&str| {
                let stdout = HookOutput::parse(&stdout.replace("EVENT", event), event);
                let run = HookRun { event, kind, exit: Exit::Code(code), stdout: &stdout, stderr };
                fates(run, &Limits::default()).first().is_some_and(Fate::is_sent)
            };
            let events =
                "SessionStart UserPromptExpansion PreToolUse PostToolUse PostToolBatch SubagentStop PreCompact";
            Vec::from_iter(events.split(' ').filter(arrives)).join(" ")
        };
        let context = as_context("EVENT", "rule");
        let stopping = |reply: &str| reply.replacen('{', r#"{"continue": false, "#, 1);
        assert_eq!(arrives_on(Sync, 0, &stopping(&context), ""), "SessionStart PreToolUse PostToolBatch");
        assert_eq!(arrives_on(Sync, 2, &context, ""), "SessionStart PreToolUse PostToolUse PostToolBatch SubagentStop");
        let block = r#"{"decision": "block", "reason": "rule"}"#;
        assert_eq!(arrives_on(Sync, 0, block, ""), "PreToolUse PostToolUse PostToolBatch SubagentStop PreCompact");
        assert_eq!(arrives_on(Sync, 0, &stopping(block), ""), "PreToolUse PostToolBatch PreCompact");
        assert_eq!(arrives_on(Async, 2, "", "rule"), "PreToolUse PostToolUse PostToolBatch SubagentStop");
        assert_eq!(arrives_on(Async, 0, &context, "").split(' ').count(), 7);
        let unnamed = r#"{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "rule"}}"#;
        assert_eq!(arrives_on(Sync, 0, unnamed, ""), "");
        let initial = r#"{"hookSpecificOutput": {"hookEventName": "EVENT", "initialUserMessage": "rule"}}"#;
        assert_eq!([Sync, Async].map(|kind| arrives_on(kind, 0, initial, "")), ["SessionStart", ""]);
    }

    #[test]
    fn the_cap_is_that_of_the_limits_and_spares_an_async_hook() {
        let limits = Limits { hook_cap: Some(5), ..Limits::default() };
        let outcome = |text: &str, kind| {
            let stdout = HookOutput::parse(&as_context("Stop", text), "Stop");
            fates(HookRun { kind, ..HookRun::printing("Stop", &stdout) }, &limits)[0].outcome
        };
        assert_eq!(outcome("12345", HookKind::Sync), Outcome::Whole);
        assert_eq!(outcome("1234😀", HookKind::Sync), Outcome::Preview);
        assert_eq!(outcome("1234😀", HookKind::Async), Outcome::Whole);
    }
}
