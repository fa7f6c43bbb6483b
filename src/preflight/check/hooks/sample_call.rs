//! A made-up call of a tool. The file that it names lies in a scratch folder, so that a formatter changes nothing in the
//! project.

use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub const ID: &str = "toolu_01ExampleExampleExample0";
pub const FILE_TEXT: &str = "hello\n";

pub struct Call {
    pub tool: String,
    pub input: Value,
    pub response: Value,
    /// It must exist, with [`FILE_TEXT`] in it.
    pub file: PathBuf,
}

impl Call {
    /// `pattern` is from the hook's `if`, or empty.
    pub fn of(tool: &str, pattern: &str, scratch: &Path) -> Self {
        let ending = Path::new(pattern).extension().and_then(|ending| ending.to_str());
        let ending = ending.filter(|ending| ending.chars().all(char::is_alphanumeric)).unwrap_or("txt");
        let file = scratch.join(format!("example.{ending}"));
        let (path, url) = (file.to_string_lossy(), "https://example.com/");
        let command = pattern.replace(":*", "").replace('*', "");
        let command = Some(command.trim()).filter(|command| !command.is_empty()).unwrap_or("echo hello");
        let (input, response) = match tool {
            "Bash" | "PowerShell" => (
                json!({"command": command, "description": "Run a command"}),
                json!({"stdout": "hello", "stderr": "", "interrupted": false, "isImage": false}),
            ),
            "Read" => (
                json!({"file_path": path}),
                json!({"type": "text", "file":
                    {"filePath": path, "content": FILE_TEXT, "numLines": 2, "startLine": 1, "totalLines": 2}}),
            ),
            "Write" => (
                json!({"file_path": path, "content": FILE_TEXT}),
                json!({"type": "create", "filePath": path, "content": FILE_TEXT, "structuredPatch": []}),
            ),
            "Edit" | "MultiEdit" => (
                json!({"file_path": path, "old_string": "hi", "new_string": "hello", "replace_all": false}),
                json!({"filePath": path, "oldString": "hi", "newString": "hello", "structuredPatch": []}),
            ),
            "Grep" | "Glob" => (json!({"pattern": "example"}), json!({"filenames": [path], "numFiles": 1})),
            "Agent" | "Task" => (
                json!({"description": "Look", "prompt": "List the tests.", "subagent_type": "general-purpose"}),
                json!({"status": "completed", "content": [{"type": "text", "text": "Done."}]}),
            ),
            "Skill" => (json!({"skill": "review"}), json!({"success": true, "commandName": "review"})),
            "WebFetch" => {
                (json!({"url": url, "prompt": "Sum it up."}), json!({"code": 200, "result": "hello", "url": url}))
            }
            "WebSearch" => (json!({"query": "example"}), json!({"query": "example", "results": []})),
            _ => (json!({}), json!([{"type": "text", "text": "hello"}])),
        };
        Self { tool: tool.to_owned(), input, response, file }
    }
}
