//! A Messages API on loopback that answers from a script and keeps what it was sent.

use crate::system::files::read_at_most;
use anyhow::{Result, anyhow};
use regex::bytes::{Captures, Regex};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::thread;
use tiny_http::{Header, Method, Request, Response, Server};

const LARGEST_REQUEST: u64 = 256 << 20;

/// A tool call for the model to make.
pub struct Call {
    /// The tool's names, the newest first.
    pub names: &'static [&'static str],
    pub input: Value,
}

pub struct StandIn(Server);

impl StandIn {
    pub fn start() -> Result<Self> {
        Server::http("127.0.0.1:0").map(Self).map_err(|error| anyhow!("cannot listen on 127.0.0.1: {error}"))
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.server_addr())
    }

    /// Serves while `client` runs: the model makes `calls` one by one, then ends each turn.
    /// Returns every string that the model was sent.
    pub fn serve<T>(self, calls: Vec<Call>, client: impl FnOnce() -> T) -> (T, BTreeSet<String>) {
        let mut model = Model { calls: calls.into_iter(), texts: BTreeSet::new(), replies: 0 };
        let result = thread::scope(|scope| {
            scope.spawn(|| self.0.incoming_requests().for_each(|request| model.serve(request)));
            let result = client();
            self.0.unblock();
            result
        });
        (result, model.texts)
    }
}

struct Model {
    calls: std::vec::IntoIter<Call>,
    texts: BTreeSet<String>,
    replies: u64,
}

impl Model {
    fn serve(&mut self, mut request: Request) {
        let body = read_at_most(request.as_reader(), LARGEST_REQUEST).ok().and_then(|bytes| parse(&bytes));
        let path = request.url().split('?').next().filter(|_| *request.method() == Method::Post);
        let (status, kind, text) = match (path, body) {
            (Some("/v1/messages"), Some(body)) if body["stream"] == true => {
                (200, "text/event-stream", as_events(self.reply(&body)))
            }
            (Some("/v1/messages"), Some(body)) => (200, "application/json", self.reply(&body).to_string()),
            (Some("/v1/messages/count_tokens"), _) => (200, "application/json", json!({"input_tokens": 1}).to_string()),
            _ => (404, "application/json", "{}".to_owned()),
        };
        let header = Header::from_bytes("content-type", kind).expect("the header is ASCII");
        // A client that was stopped reads no answer.
        let _ = request.respond(Response::from_string(text).with_status_code(status).with_header(header));
    }

    fn reply(&mut self, body: &Value) -> Value {
        self.replies += 1;
        let mut block = json!({"type": "text", "text": "OK"});
        // A request without tools is the client's own errand, such as naming the session.
        if let Some(tools) = body["tools"].as_array().filter(|tools| !tools.is_empty()) {
            collect_strings(body, &mut self.texts);
            if let Some(Call { names, input }) = self.calls.next() {
                let offered = names.iter().find(|name| tools.iter().any(|tool| tool["name"] == **name));
                let id = format!("toolu_{:024}", self.replies);
                block = json!({"type": "tool_use", "id": id, "name": offered.or(names.first()), "input": input});
            }
        }
        json!({
            "id": format!("msg_{:024}", self.replies),
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "stop_reason": if block["type"] == "text" { "end_turn" } else { "tool_use" },
            "stop_sequence": null,
            "content": [block],
            // Counts this low keep the client from compacting.
            "usage": {"input_tokens": 1, "output_tokens": 1},
        })
    }
}

/// A cut through an emoji leaves half a surrogate pair in the JSON, which no Rust string can hold.
fn parse(body: &[u8]) -> Option<Value> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")
            .expect("the pattern is valid")
    });
    let mend = |escape: &Captures| if escape.get(1).is_some() { br"\ufffd".to_vec() } else { escape[0].to_vec() };
    serde_json::from_slice(body).or_else(|_| serde_json::from_slice(&ESCAPE.replace_all(body, mend))).ok()
}

fn collect_strings(value: &Value, strings: &mut BTreeSet<String>) {
    match value {
        Value::String(text) if !strings.contains(text) => drop(strings.insert(text.clone())),
        Value::Array(items) => items.iter().for_each(|item| collect_strings(item, strings)),
        Value::Object(fields) => fields.values().for_each(|field| collect_strings(field, strings)),
        _ => {}
    }
}

/// A message of one block, as server-sent events.
fn as_events(mut message: Value) -> String {
    let mut block = message["content"][0].take();
    message["content"] = json!([]);
    let stop_reason = message["stop_reason"].take();
    let delta = if block["type"] == "text" {
        json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))})
    } else {
        let input = std::mem::replace(&mut block["input"], json!({}));
        json!({"type": "input_json_delta", "partial_json": input.to_string()})
    };
    let event = |name: &str, mut fields: Value| {
        fields["type"] = name.into();
        format!("event: {name}\ndata: {fields}\n\n")
    };
    [
        event("message_start", json!({"message": message})),
        event("content_block_start", json!({"index": 0, "content_block": block})),
        event("content_block_delta", json!({"index": 0, "delta": delta})),
        event("content_block_stop", json!({"index": 0})),
        event("message_delta", json!({"delta": {"stop_reason": stop_reason}, "usage": message["usage"]})),
        event("message_stop", json!({})),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_does_not_lose_the_request() {
        assert_eq!(parse(br#"["\ud83d\ude00\ud83d\n", "\\ud83d"]"#), Some(json!(["😀\u{FFFD}\n", r"\ud83d"])));
    }
}
