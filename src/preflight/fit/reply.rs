//! Input that is a hook's JSON reply already, as in `my-hook | shortfall fit`.

use crate::client::hook_output::as_context;
use crate::client::reply::is_known_key;
use crate::text::units::trim;
use serde_json::Value;

const CONTEXT: &str = "/hookSpecificOutput/additionalContext";

pub struct Reply(Value);

impl Reply {
    /// Any other JSON is a text to send.
    pub fn parse(input: &str) -> Option<Self> {
        let json: Value = serde_json::from_str(trim(input)).ok()?;
        json.as_object()?.keys().all(|key| is_known_key(key)).then_some(Self(json))
    }

    pub fn context(&self) -> Option<&str> {
        self.0.pointer(CONTEXT)?.as_str()
    }

    pub fn event(&self) -> Option<&str> {
        self.0["hookSpecificOutput"]["hookEventName"].as_str()
    }

    /// The reply for one part. Only the first keeps the other fields, so that they act once.
    pub fn with_part(&self, number: u64, event: &str, part: &str) -> String {
        if number > 1 {
            return as_context(event, part);
        }
        let mut reply = self.0.clone();
        reply["hookSpecificOutput"]["hookEventName"] = event.into();
        reply["hookSpecificOutput"]["additionalContext"] = part.into();
        reply.to_string()
    }
}
