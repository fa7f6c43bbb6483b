//! What the client would tell a hook on each event, made up so that the hook has something harmless to work on.

use super::sample_call::{self, Call};
use super::subject;
use crate::client::events::{
    PERMISSION_REQUEST, PRE_SKILL_SHELL_COMMAND, PRE_TOOL_USE, SESSION_START, TOOL_EVENTS, USER_PROMPT_SUBMIT,
};
use crate::client::folders::SUBAGENTS;
use crate::setup::hooks::ConfiguredHook;
use serde_json::{Value, json};
use std::path::Path;
use std::{fs, io};

pub const SESSION_ID: &str = "00000000-0000-4000-8000-000000000000";
const PROMPT_ID: &str = "00000000-0000-4000-8000-000000000001";
const AGENT_ID: &str = "a0000000000000000";
const MODEL: &str = "claude-opus-5";
const PROMPT: &str = "Explain how this project is laid out.";
const ANSWER: &str = "Done.";

/// Also writes the files that the input names into `scratch`, which is this hook's alone.
pub fn for_hook(hook: &ConfiguredHook, project: &Path, scratch: &Path) -> io::Result<Value> {
    let (event, subject) = (hook.event.as_str(), subject::of(hook).unwrap_or_default());
    let transcript = scratch.join(format!("{SESSION_ID}.jsonl"));
    let mut input = json!({
        "session_id": SESSION_ID,
        "transcript_path": transcript.to_string_lossy(),
        "cwd": project.to_string_lossy(),
        "hook_event_name": event,
    });
    let is_at_start = matches!(event, SESSION_START | "Setup");
    if !is_at_start {
        extend(&mut input, json!({"prompt_id": PROMPT_ID, "permission_mode": "default"}));
    }
    // A new session has no transcript until its first prompt is sent.
    let is_new = event == USER_PROMPT_SUBMIT || (is_at_start && !["resume", "compact", "fork"].contains(&&*subject));
    if !is_new {
        write_transcript(&transcript, project)?;
    }
    if let Some((field, _)) = subject::field(event) {
        input[field] = subject.as_str().into();
    }
    let own = if TOOL_EVENTS.contains(&event) {
        let call = Call::of(&subject, subject::condition(hook).map_or("", |(_, pattern)| pattern), scratch);
        fs::write(&call.file, sample_call::FILE_TEXT)?;
        of_tool_event(event, call)
    } else if event == "SubagentStop" {
        let own = scratch.join(SESSION_ID).join(SUBAGENTS).join(format!("agent-{AGENT_ID}.jsonl"));
        write_transcript(&own, project)?;
        let mut fields = json!({"agent_id": AGENT_ID, "agent_transcript_path": own.to_string_lossy()});
        extend(&mut fields, of_other_event("Stop", "", scratch));
        fields
    } else if let Some(fields) = create_path_fields(event, &subject, project, scratch)? {
        fields
    } else {
        of_other_event(event, &subject, scratch)
    };
    extend(&mut input, own);
    Ok(input)
}

fn of_tool_event(event: &str, call: Call) -> Value {
    let mut fields = json!({"tool_input": call.input});
    let id = sample_call::ID;
    let own = match event {
        PRE_TOOL_USE => json!({"tool_use_id": id}),
        PERMISSION_REQUEST => json!({"permission_suggestions": []}),
        "PermissionDenied" => json!({"tool_use_id": id, "reason": "Blocked by the classifier"}),
        PRE_SKILL_SHELL_COMMAND => json!({
            "tool_use_id": id, "command_name": "review", "command_source": "projectSettings", "invoked_by": "user",
        }),
        "PostToolUse" => json!({"tool_use_id": id, "tool_response": call.response, "duration_ms": 20}),
        _ => json!({"tool_use_id": id, "error": "Exit code 1", "is_interrupt": false, "duration_ms": 20}),
    };
    extend(&mut fields, own);
    fields
}

/// The fields of an event about a file or a directory, or `None` for another event. The file or directory is created in
/// `scratch`, so that a hook that edits or deletes it changes nothing in `project`.
fn create_path_fields(event: &str, subject: &str, project: &Path, scratch: &Path) -> io::Result<Option<Value>> {
    let create_file = |name: &str, content: &str| -> io::Result<String> {
        // `name` can come from a matcher, and must not lead out of `scratch`.
        let path = scratch.join(Path::new(name).file_name().unwrap_or("example.txt".as_ref()));
        fs::write(&path, content)?;
        Ok(path.to_string_lossy().into_owned())
    };
    let create_directory = || -> io::Result<String> {
        let path = scratch.join("example");
        fs::create_dir_all(&path)?;
        Ok(path.to_string_lossy().into_owned())
    };
    Ok(Some(match event {
        "ConfigChange" => json!({"file_path": create_file("settings.json", "{}\n")?}),
        "FileChanged" => json!({"file_path": create_file(subject, "")?, "event": "change"}),
        "InstructionsLoaded" => {
            json!({"file_path": create_file("CLAUDE.md", sample_call::FILE_TEXT)?, "memory_type": "Project"})
        }
        "CwdChanged" => json!({"old_cwd": project.to_string_lossy(), "new_cwd": create_directory()?}),
        "DirectoryAdded" => json!({"directory": create_directory()?}),
        "WorktreeRemove" => json!({"worktree_path": create_directory()?}),
        _ => return Ok(None),
    }))
}

fn of_other_event(event: &str, subject: &str, scratch: &Path) -> Value {
    match event {
        SESSION_START => json!({"model": MODEL}),
        USER_PROMPT_SUBMIT => json!({"prompt": PROMPT}),
        "UserPromptExpansion" => json!({
            "expansion_type": "slash_command", "command_args": "", "command_source": "projectSettings",
            "prompt": format!("/{subject}"),
        }),
        "PostToolBatch" => {
            let Call { tool, input, .. } = Call::of("Bash", "", scratch);
            // Here a result is the text that the model gets.
            json!({"tool_calls": [
                {"tool_name": tool, "tool_input": input, "tool_use_id": sample_call::ID, "tool_response": "hello"}
            ]})
        }
        "SubagentStart" => json!({"agent_id": AGENT_ID}),
        "Stop" => json!({
            "stop_hook_active": false, "last_assistant_message": ANSWER, "background_tasks": [], "session_crons": [],
        }),
        "PreCompact" => json!({"custom_instructions": null}),
        "PostCompact" => json!({"compact_summary": "<summary>The layout was explained.</summary>"}),
        "PreModelSwitch" | "PostModelSwitch" => json!({
            "from_model": MODEL, "requested_model": subject, "source": "command", "context_tokens": 20_000,
            "prompt_cache_warm": true, "cache_ttl": "5m", "estimated_cache_write_usd": 0.05, "pricing": "catalog",
        }),
        "Elicitation" => json!({
            "message": "Enter a name.", "mode": "form",
            "requested_schema": {"type": "object", "properties": {"name": {"type": "string"}}},
        }),
        "ElicitationResult" => json!({"mode": "form", "action": "accept", "content": {"name": "example"}}),
        "Interrupt" => json!({"reason": "stop", "via": "terminal"}),
        "MessageDisplay" => {
            json!({"turn_id": PROMPT_ID, "message_id": SESSION_ID, "index": 0, "final": true, "delta": ANSWER})
        }
        "WorktreeCreate" => json!({"name": "shortfall-example"}),
        "Notification" => json!({"message": "Claude is waiting for your input"}),
        "TaskCreated" | "TaskCompleted" => {
            json!({"task_id": "1", "task_subject": "Explain", "task_description": PROMPT})
        }
        "TeammateIdle" => json!({"teammate_name": "reviewer", "team_name": "example"}),
        _ => json!({}),
    }
}

/// One prompt and its answer.
fn write_transcript(path: &Path, project: &Path) -> io::Result<()> {
    let record = |kind: &str, id: &str, parent: Option<&str>, content: Value| {
        json!({
            "type": kind, "uuid": id, "parentUuid": parent, "sessionId": SESSION_ID, "isSidechain": false,
            "cwd": project.to_string_lossy(), "timestamp": crate::text::time::rfc3339(chrono::Utc::now()),
            "message": {"role": kind, "content": content},
        })
    };
    let prompt = record("user", PROMPT_ID, None, PROMPT.into());
    let mut answer = record("assistant", SESSION_ID, Some(PROMPT_ID), json!([{"type": "text", "text": ANSWER}]));
    extend(&mut answer["message"], json!({"model": MODEL, "usage": {"input_tokens": 20_000, "output_tokens": 5}}));
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, format!("{prompt}\n{answer}\n"))
}

fn extend(object: &mut Value, more: Value) {
    if let (Some(object), Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
}
