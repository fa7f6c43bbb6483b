//! The records that a hook leaves behind.

use crate::client::events::{PRE_COMPACT, SESSION_START};
use crate::client::fate::OBJECTION;
use crate::client::folders::{HookFileName, SavedName};
use crate::client::hook_errors::{Complaint, own_error, split_blocking};
use crate::client::hook_messages::{CompactionReport, Objection, find_blocking_failure, find_refused_reply};
use crate::client::hook_output::{HookOutput, dropped_async_size};
use crate::client::notice::Notice;
use crate::client::plugins::is_mod_event;
use crate::model::{Cause, Channel, Text};
use crate::transcript::interner::Interner;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::key::{Key, key};
use crate::transcript::record::{Attachment, Block, rendered_text};

/// The attachment of a hook that tells nothing of any text.
pub const TYPE_WITHOUT_TEXT: &str = "hook_deferred_tool";

pub struct HookRecord {
    pub event: Text,
    /// What the matcher was held against: a tool's name, or `startup`, `resume` and so on.
    pub subject: Option<Text>,
    /// Shared by the hooks of one firing of the event. On a tool event it is the call's id.
    pub firing: Option<Key>,
    /// As recorded, so with any secret that it holds.
    pub command: Option<Text>,
    /// The event of a plugin's JavaScript module, such as `prompt.submit`, if such a mod sent the text.
    pub mod_event: Option<Text>,
    /// What newer releases say that they sent.
    pub rendered: Option<String>,
    pub kind: RecordKind,
}

pub enum RecordKind {
    /// The client accepted the output. `content` is what it made of plain stdout.
    Success {
        output: HookOutput,
        content: String,
        /// Kept only if the hook printed nothing else.
        stderr: String,
    },
    /// The `additionalContext` that was sent, one element a hook.
    Contexts(Vec<String>),
    /// The `systemMessage` that was shown.
    SystemMessage(String),
    Failure(Failure),
    Cancelled,
    /// The hook objected, with this text for the model.
    Blocked(String),
    /// An `asyncRewake` hook did so from the background.
    Rewake(String),
    /// The hook blocked a prompt, with this text for the user.
    BlockedPrompt(String),
    /// The hook stopped the turn, with this reason.
    Stopped(String),
    /// A PermissionRequest hook decided on a call. If it refused, the call's result is its message.
    Decided {
        has_refused: bool,
    },
    /// The client could not act on a reply that it had accepted, and says why.
    NotApplied(String),
    /// The notice that stands for a long `initialUserMessage`.
    InitialMessage(String),
    /// The output of `/compact`, which speaks for all of its hooks.
    Compaction(Vec<CompactionReport>),
    Async(AsyncReply),
}

/// The hook failed, or the client refused its output.
pub struct Failure {
    pub output: HookOutput,
    pub exit_code: i32,
    /// It exited with code 2, which a shell or an interpreter may also do when it cannot start the hook.
    pub is_worded_as_a_block: bool,
    /// The stderr of a hook that objected on an event where only the user hears of that.
    pub objection: Option<String>,
    /// Why the client refused the reply or could not start the hook, and its words for that.
    pub complaint: Option<(Cause, String)>,
    /// What a hook that ran and failed wrote to stderr.
    pub error: Option<String>,
}

pub struct AsyncReply {
    /// What the client passed on.
    pub sent: HookOutput,
    pub printed: HookOutput,
    /// The size that stands in for an output which the client did not keep.
    pub dropped_size: Option<u64>,
}

borrowed! {
    BlockingError {
        "blockingError" => blocking_error: Option<Raw<'a>>,
        "command" => command: Option<Raw<'a>>,
    }
}

impl HookRecord {
    /// `None` for a shape that is not known.
    pub fn read(
        attachment_type: &str,
        fields: &Attachment,
        rendered: Option<Raw>,
        names: &mut Interner,
    ) -> Option<Self> {
        let event = names.of(fields.hook_event)?;
        let mut command = names.of(fields.command);
        let kind = match attachment_type {
            "hook_success" => {
                let output = names.hook_output(fields.stdout, &event);
                let stderr = fields.stderr.filter(|_| output.is_empty()).string().into();
                RecordKind::Success { output, content: fields.content.text()?.into(), stderr }
            }
            "hook_additional_context" => {
                RecordKind::Contexts(fields.content.texts()?.into_iter().map(String::from).collect())
            }
            "hook_system_message" => RecordKind::SystemMessage(fields.content.text()?.into()),
            "hook_cancelled" => RecordKind::Cancelled,
            "hook_non_blocking_error" => RecordKind::Failure(Failure::read(fields, &event)),
            "hook_blocking_error" => {
                let error: BlockingError = fields.blocking_error?.parse()?;
                command = names.of(error.command);
                RecordKind::Blocked(without_command(&error.blocking_error.text()?, command.as_deref()).to_owned())
            }
            "hook_stopped_continuation" => RecordKind::Stopped(fields.message.string().into()),
            "hook_permission_decision" => RecordKind::Decided { has_refused: fields.decision.string() == "deny" },
            "hook_error_during_execution" => RecordKind::NotApplied(fields.content.string().into()),
            "async_hook_response" => RecordKind::Async(AsyncReply::read(fields, &event)),
            _ => return None,
        };
        let subject = fields.hook_name.text().and_then(|name| Some(names.share(name.split_once(':')?.1)));
        let firing = fields.tool_use_id.text().map(|id| key(&id));
        let mod_event = fields.hook_name.text().filter(|name| is_mod_event(name)).map(|name| names.share(&name));
        Some(Self { event, subject, firing, command, mod_event, rendered: rendered.and_then(rendered_text), kind })
    }

    /// A PreToolUse hook that blocks by its exit code speaks through the result of the call that it refused.
    pub fn from_refusal(block: &Block, names: &mut Interner) -> Option<Self> {
        let message = block.content.filter(|_| block.is_error.is_true()).text()?;
        let objection = Objection::in_refusal(&message).filter(|objection| objection.command.is_some())?;
        let firing = block.tool_use_id.text().map(|id| key(&id));
        Some(Self { firing, ..Self::of_objection(&objection, &message, RecordKind::Blocked, names) })
    }

    /// A blocked prompt leaves only a notice for the user.
    pub fn from_notice(message: &str, names: &mut Interner) -> Option<Self> {
        let objection = Objection::in_blocked_prompt(message)?;
        Some(Self { rendered: None, ..Self::of_objection(&objection, "", RecordKind::BlockedPrompt, names) })
    }

    /// A Stop hook that blocks, or a prompt's hook that stops, speaks through a message that the client writes as the user.
    pub fn from_feedback(message: &str, is_subagent: bool, names: &mut Interner) -> Option<Self> {
        if let Some(stop) = Objection::in_stopped_prompt(message) {
            return Some(Self::of_objection(&stop, message, RecordKind::Stopped, names));
        }
        let mut objection = Objection::in_feedback(message)?;
        // The client words SubagentStop's feedback as Stop's.
        if is_subagent && objection.event == "Stop" {
            objection.event = "SubagentStop";
        }
        Some(Self::of_objection(&objection, message, RecordKind::Blocked, names))
    }

    /// The other messages, in a user's name or queued, that the client makes of hooks' texts.
    pub fn from_message(message: &str, names: &mut Interner) -> Option<Self> {
        if !message.starts_with('<') {
            return None;
        }
        if let Some(objection) = Objection::in_notification(message) {
            return Some(Self::of_objection(&objection, message, RecordKind::Rewake, names));
        }
        let saved = Notice::parse(message).and_then(|notice| HookFileName::parse(SavedName::of(notice.path).name));
        let reports = CompactionReport::all_in(message);
        let (event, kind) = if saved.is_some_and(|name| name.channel == Some(Channel::InitialMessage)) {
            (SESSION_START, RecordKind::InitialMessage(message.to_owned()))
        } else if !reports.is_empty() {
            (PRE_COMPACT, RecordKind::Compaction(reports))
        } else {
            return None;
        };
        Some(Self {
            event: names.share(event),
            subject: None,
            firing: None,
            command: None,
            mod_event: None,
            rendered: None,
            kind,
        })
    }

    fn of_objection(
        objection: &Objection,
        message: &str,
        kind: fn(String) -> RecordKind,
        names: &mut Interner,
    ) -> Self {
        Self {
            event: names.share(objection.event),
            subject: objection.subject.map(|tool| names.share(tool)),
            firing: None,
            command: objection.command.map(|command| names.share(command)),
            mod_event: None,
            kind: kind(objection.text.to_owned()),
            rendered: Some(message.to_owned()),
        }
    }

    /// What a hook that succeeded printed.
    pub fn output(&self) -> Option<&HookOutput> {
        if let RecordKind::Success { output, .. } = &self.kind { Some(output) } else { None }
    }

    /// Releases that hide hooks' output still record a block, so that is no sign of an observable one.
    pub fn shows_output(&self) -> bool {
        matches!(self.kind, RecordKind::Success { .. } | RecordKind::Contexts(_))
    }

    pub fn is_async(&self) -> bool {
        matches!(self.kind, RecordKind::Async(_) | RecordKind::Rewake(_))
    }
}

impl Failure {
    fn read(fields: &Attachment, event: &str) -> Self {
        let (stdout, stderr) = (fields.stdout.string(), fields.stderr.string());
        if let Some((_, message)) = split_blocking(&stderr)
            && let Some(error) = find_blocking_failure(message)
        {
            return Self::from_blocking_failure(message, error, event);
        }
        // A wrong `hookEventName` leaves the output only inside the client's complaint.
        let quoted = stderr.split_once("Full stdout: ").filter(|_| stdout.is_empty());
        let exit_code = fields.exit_code.and_then(Raw::count).and_then(|code| code.try_into().ok()).unwrap_or(1);
        let complaint = Complaint::parse(&stderr, exit_code);
        let error = own_error(&stderr).filter(|_| complaint.is_none()).map(str::to_owned);
        let is_worded_as_a_block = exit_code == OBJECTION && split_blocking(&stderr).is_some();
        Self {
            is_worded_as_a_block,
            output: HookOutput::parse(quoted.map_or(&stdout, |(_, stdout)| stdout), event),
            exit_code,
            objection: error.clone().filter(|_| is_worded_as_a_block),
            complaint: complaint.map(|complaint| (complaint.cause, complaint.words.to_owned())),
            error,
        }
    }

    /// With `"onFailure": "block"` the record has neither the hook's exit code nor its stdout, only the client's `error`.
    fn from_blocking_failure(message: &str, error: &str, event: &str) -> Self {
        let reply = find_refused_reply(error);
        let exit_code = if reply.is_some() { 0 } else { 1 };
        Self {
            output: HookOutput::parse(reply.unwrap_or_default(), event),
            exit_code,
            is_worded_as_a_block: true,
            objection: Some(message.trim().to_owned()),
            complaint: Complaint::parse(error, exit_code).map(|found| (found.cause, found.words.to_owned())),
            error: Some(error.to_owned()),
        }
    }
}

impl AsyncReply {
    fn read(fields: &Attachment, event: &str) -> Self {
        let stdout = fields.stdout.string();
        let dropped_size = dropped_async_size(&stdout);
        Self {
            sent: HookOutput::parse(fields.response.map_or("", |raw| raw.0), event),
            printed: if dropped_size.is_some() { HookOutput::default() } else { HookOutput::parse(&stdout, event) },
            dropped_size,
        }
    }
}

/// The text of a `[command]: text`. The command may itself hold `]: `.
fn without_command<'a>(message: &'a str, command: Option<&str>) -> &'a str {
    let after_own = command.and_then(|command| message.strip_prefix(&format!("[{command}]: ")));
    after_own.or_else(|| Some(split_blocking(message)?.1)).unwrap_or(message)
}
