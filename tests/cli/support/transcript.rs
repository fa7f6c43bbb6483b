//! Writes transcripts the way release 2.1.238 does.

use super::FOLDER;
use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use serde_json::{Value, json};

pub const PROJECT: &str = "/home/dev/code/app";

pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// ASCII Markdown of exactly `size` units: a title, then a heading at every twentieth line of 50.
pub fn digest(title: &str, size: usize) -> String {
    let line = |number: usize| match number {
        0 => format!("# {title} "),
        _ if number.is_multiple_of(20) => format!("## Part {} ", number / 20),
        _ => format!("- rule {number} of {title} "),
    };
    let padded = |number| {
        let line = line(number);
        if line.starts_with('#') { format!("{line:49}\n") } else { format!("{line:.<49}\n") }
    };
    let mut text: String = (0..size.div_ceil(50)).map(padded).collect();
    text.truncate(size - 1);
    text + "!"
}

/// The client's notice for `text`, saved at `path`.
pub fn notice(path: &str, text: &str) -> String {
    let head = String::from_utf16_lossy(&text.encode_utf16().take(2000).collect::<Vec<_>>());
    let preview = head.rfind('\n').filter(|end| units(&head[..*end]) > 1000).map_or(&*head, |end| &head[..end]);
    let size = units(text) as f64 / 1024.0;
    format!(
        "<persisted-output>\nOutput too large ({size:.1}KB). Full output saved to: {path}\n\nPreview (first 2KB):\n{preview}\n...\n</persisted-output>"
    )
}

pub fn context_json(event: &str, text: &str) -> String {
    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}).to_string()
}

#[derive(Clone, Debug)]
pub struct Transcript {
    pub session: String,
    pub agent: Option<String>,
    pub cwd: String,
    pub release: String,
    pub model: String,
    /// Each record moves it on by 10 ms.
    pub clock: DateTime<Utc>,
    /// The `uuid` that the next record hangs from.
    pub parent: Option<String>,
    pub records: Vec<Value>,
    /// Paths below the home folder, with their texts.
    pub saved: Vec<(String, String)>,
}

impl Transcript {
    pub fn new(session: &str) -> Self {
        Self {
            session: session.to_owned(),
            agent: None,
            cwd: PROJECT.to_owned(),
            release: "2.1.238".to_owned(),
            model: "claude-opus-4-8".to_owned(),
            clock: "2026-10-01T12:00:00Z".parse().unwrap(),
            parent: None,
            records: Vec::new(),
            saved: Vec::new(),
        }
    }

    pub fn at(&mut self, time: &str) -> &mut Self {
        self.clock = time.parse().unwrap();
        self
    }

    pub fn relative_path(&self) -> String {
        match &self.agent {
            Some(agent) => format!("{FOLDER}/{}/subagents/agent-{agent}.jsonl", self.session),
            None => format!("{FOLDER}/{}.jsonl", self.session),
        }
    }

    pub fn text(&self) -> String {
        self.records.iter().map(|record| format!("{record}\n")).collect()
    }

    fn fresh_id(&self, prefix: &str) -> String {
        format!("{prefix}{}{}-{}", self.session, self.agent.as_deref().unwrap_or(""), self.records.len())
    }

    fn tick(&mut self) -> String {
        self.clock += TimeDelta::milliseconds(10);
        self.clock.to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    /// Adds a record with the usual envelope; its own fields win.
    pub fn record(&mut self, fields: Value) -> &mut Self {
        let (uuid, time) = (self.fresh_id("uuid-"), self.tick());
        let mut record = json!({
            "parentUuid": self.parent, "isSidechain": self.agent.is_some(), "uuid": uuid, "timestamp": time,
            "cwd": self.cwd, "sessionId": self.session, "version": self.release,
        });
        if let Some(agent) = &self.agent {
            record["agentId"] = json!(agent);
        }
        record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.parent = Some(uuid);
        self.records.push(record);
        self
    }

    pub fn attachment(&mut self, attachment: Value) -> &mut Self {
        self.record(json!({"type": "attachment", "attachment": attachment}))
    }

    /// Saves `text` as the client does, and returns its notice.
    pub fn save(&mut self, name: &str, text: &str) -> String {
        self.saved.push((format!("{FOLDER}/{}/tool-results/{name}", self.session), text.to_owned()));
        notice(&self.last_saved_path(), text)
    }

    pub fn last_saved_path(&self) -> String {
        format!("/home/dev/{}", self.saved.last().unwrap().0)
    }

    fn capped(&mut self, channel: &str, text: &str) -> String {
        if units(text) > 10_000 {
            self.save(&format!("{}-{channel}.txt", self.fresh_id("hook-")), text)
        } else {
            text.to_owned()
        }
    }

    /// A `hook_success` record.
    pub fn hook_ran(&mut self, event: &str, command: &str, stdout: &str, content: &str) -> &mut Self {
        self.attachment(json!({
            "type": "hook_success", "hookName": event, "hookEvent": event, "toolUseID": event,
            "content": content, "stdout": stdout, "stderr": "", "exitCode": 0, "command": command,
        }))
    }

    pub fn plain_hook(&mut self, event: &str, command: &str, text: &str) -> &mut Self {
        let content = self.capped("stdout", text);
        self.hook_ran(event, command, &format!("{text}\n"), &content)
    }

    pub fn context_hook(&mut self, event: &str, command: &str, text: &str) -> &mut Self {
        self.hook_ran(event, command, &context_json(event, text), "").unnamed_context(event, text)
    }

    /// `additionalContext` with no `hook_success`, as UserPromptSubmit leaves it.
    pub fn unnamed_context(&mut self, event: &str, text: &str) -> &mut Self {
        let content = [self.capped("additionalContext", text)];
        self.attachment(json!({"type": "hook_additional_context", "content": content, "hookName": event, "hookEvent": event, "toolUseID": event}))
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        self.record(json!({"type": "user", "message": {"role": "user", "content": text}}))
    }

    pub fn response(&mut self, block: Value, usage: Value) -> &mut Self {
        let message = json!({"id": self.fresh_id("msg_"), "model": self.model, "content": [block], "stop_reason": "end_turn", "usage": usage});
        self.record(json!({"type": "assistant", "message": message}))
    }

    /// A reply to 50,000 uncached tokens.
    pub fn reply(&mut self) -> &mut Self {
        self.response(json!({"type": "text", "text": "OK"}), json!({"input_tokens": 50_000, "output_tokens": 10}))
    }

    /// A response that calls a tool; returns the call's id.
    pub fn call(&mut self, tool: &str, input: Value) -> String {
        let id = self.fresh_id("toolu_");
        self.response(
            json!({"type": "tool_use", "id": id, "name": tool, "input": input}),
            json!({"input_tokens": 50_000, "output_tokens": 10}),
        );
        id
    }

    /// `own_result` is the record's `toolUseResult`.
    pub fn result(&mut self, call: &str, content: &str, own_result: Value) -> &mut Self {
        let block = json!({"type": "tool_result", "tool_use_id": call, "content": content});
        self.record(
            json!({"type": "user", "message": {"role": "user", "content": [block]}, "toolUseResult": own_result}),
        )
    }

    pub fn bash(&mut self, command: &str, output: &str) -> &mut Self {
        let call = self.call("Bash", json!({"command": command}));
        self.result(&call, output, json!({"stdout": output, "stderr": ""}))
    }

    /// Reads `count` lines of `text`, from line `first`.
    pub fn read(&mut self, path: &str, text: &str, first: usize, count: usize) -> &mut Self {
        let call = self.call("Read", json!({"file_path": path, "offset": first, "limit": count}));
        let page: Vec<String> = (1..)
            .zip(text.lines())
            .skip(first - 1)
            .take(count)
            .map(|(number, line)| format!("{number}\t{line}"))
            .collect();
        let file =
            json!({"filePath": path, "startLine": first, "numLines": page.len(), "totalLines": text.lines().count()});
        self.result(&call, &page.join("\n"), json!({"type": "text", "file": file}))
    }

    pub fn compact(&mut self) -> &mut Self {
        let before = self.parent.take();
        self.record(json!({"type": "system", "subtype": "compact_boundary", "logicalParentUuid": before, "compactMetadata": {}}))
    }

    /// A new session that starts with a copy of these records.
    pub fn fork(&self, session: &str) -> Self {
        let mut fork = Self { session: session.to_owned(), saved: Vec::new(), ..self.clone() };
        fork.clock += TimeDelta::minutes(1);
        let opened = json!({"type": "queue-operation", "timestamp": fork.tick()});
        fork.records.insert(0, opened);
        fork.records.iter_mut().for_each(|record| record["sessionId"] = json!(session));
        fork
    }
}
