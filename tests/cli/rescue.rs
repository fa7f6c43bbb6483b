//! `rescue`, in a session that these tests play as the client does.

mod bookkeeping;
mod contexts;
mod install;
mod plugin;
mod sending;

use crate::support::*;
use serde_json::{Value, json};

const START: &str = "SessionStart";

/// A session that is under way. Only [`flush`](Self::flush) writes its transcript, as the client's lags too.
struct Live {
    home: Home,
    session: Transcript,
    /// What the user has seen.
    told: Vec<String>,
    firings: usize,
}

impl Live {
    /// With `rescue` installed, beside a project's hooks: each an event and a script's name.
    fn new(hooks: &[(&str, &str)]) -> Self {
        let (home, mut settings) = (Home::new(), json!({"hooks": {}}));
        for (event, script) in hooks {
            let mut groups = settings["hooks"][event].as_array().cloned().unwrap_or_default();
            groups.push(json!({"hooks": [{"type": "command", "command": script}]}));
            settings["hooks"][event] = groups.into();
        }
        home.write("code/app/.claude/settings.json", settings.to_string());
        home.stdout(&["rescue", "--install"]);
        Self { home, session: Transcript::new("s1"), told: Vec::new(), firings: 0 }
    }

    /// A new session whose one hook, `digest.sh`, printed `text`.
    fn started_with(text: &str) -> Self {
        let mut live = Self::new(&[(START, "digest.sh")]);
        live.start("startup");
        live.session.plain_hook(START, "digest.sh", text);
        live
    }

    fn configure(&self, toml: &str) {
        self.home.write("code/app/.claude/shortfall.toml", toml);
    }

    fn flush(&mut self) {
        self.save_files();
        self.home.add(&self.session);
    }

    fn save_files(&mut self) {
        self.session.saved.drain(..).for_each(|(path, text)| _ = self.home.write(&path, text));
    }

    fn start(&mut self, source: &str) -> Vec<String> {
        self.fire(START, json!({"source": source}))
    }

    /// Returns the replies for the model.
    fn prompt(&mut self) -> Vec<String> {
        let replies = self.fire("UserPromptSubmit", json!({}));
        self.session.prompt("Go");
        self.record("UserPromptSubmit", replies)
    }

    /// A tool call, with whatever `hooks` record for it.
    fn tool(&mut self, hooks: impl FnOnce(&mut Transcript)) -> Vec<String> {
        let call = self.session.call("Bash", json!({"command": "true"}));
        hooks(self.session.result(&call, "done", json!({})));
        self.after_call(&call)
    }

    fn after_call(&mut self, call: &str) -> Vec<String> {
        self.flush();
        let replies = self.fire("PostToolBatch", json!({"tool_calls": [{"tool_name": "Bash", "tool_use_id": call}]}));
        self.record("PostToolBatch", replies)
    }

    fn end_turn(&mut self) {
        self.session.reply();
        self.flush();
    }

    fn record(&mut self, event: &str, replies: Vec<String>) -> Vec<String> {
        replies.iter().for_each(|reply| _ = self.session.unnamed_context(event, reply));
        replies
    }

    /// Runs seven entries side by side.
    fn fire(&mut self, event: &str, mut input: Value) -> Vec<String> {
        self.save_files();
        self.firings += 1;
        input["prompt_id"] = json!(self.firings);
        input["hook_event_name"] = json!(event);
        input["transcript_path"] = json!(self.home.path(&format!("{FOLDER}/{}.jsonl", self.session.session)));
        input["cwd"] = json!(self.home.path("code/app"));
        input["agent_id"] = json!(self.session.agent);
        let run = || self.home.run_with_input(&["rescue", "--entry", "test"], &input.to_string());
        let runs: Vec<Ran> = std::thread::scope(|scope| {
            let entries: Vec<_> = (0..7).map(|_| scope.spawn(run)).collect();
            entries.into_iter().map(|entry| entry.join().unwrap()).collect()
        });
        let mut replies = Vec::new();
        for ran in runs {
            assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
            let reply: Value =
                if ran.stdout.is_empty() { json!({}) } else { serde_json::from_str(&ran.stdout).unwrap() };
            self.told.extend(reply["systemMessage"].as_str().map(str::to_owned));
            if let Some(text) = reply["hookSpecificOutput"]["additionalContext"].as_str() {
                assert_eq!(reply["hookSpecificOutput"]["hookEventName"], event);
                assert!(units(text) <= 10_000, "a reply of {} units would be previewed", units(text));
                replies.push(text.to_owned());
            }
        }
        replies
    }
}

/// The lines of the replies that are no label, in any order.
fn lines_in(replies: &[String]) -> Vec<&str> {
    let is_text =
        |line: &&str| !line.is_empty() && !line.starts_with("[shortfall rescue: ") && *line != "[end of part]";
    let mut lines: Vec<&str> = replies.iter().flat_map(|reply| reply.lines()).filter(is_text).collect();
    lines.sort_unstable();
    lines
}

/// The same of digests, whose preview holds 40 lines of 50 units.
fn lines_past_previews<'a>(texts: &[&'a str]) -> Vec<&'a str> {
    let mut lines: Vec<&str> = texts.iter().flat_map(|text| text.lines().skip(40)).collect();
    lines.sort_unstable();
    lines
}
