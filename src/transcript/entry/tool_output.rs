//! A record's `toolUseResult`: what the tool gave the client, which is not what the model got.

use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::record::flatten;

borrowed! {
    Fields {
        "stdout" => stdout: Option<Raw<'a>>,
        "content" => content: Option<Raw<'a>>,
        "result" => result: Option<Raw<'a>>,
        "persistedOutputSize" => persisted_output_size: Option<Raw<'a>>,
        "persistedOutputPath" => persisted_output_path: Option<Raw<'a>>,
        "file" => file: Option<FileFields<'a>>,
    }

    FileFields {
        "totalLines" => total_lines: Option<Raw<'a>>,
        "truncatedByTokenCap" => truncated_by_token_cap: Option<Raw<'a>>,
    }
}

/// It is kept as JSON, since it is seldom needed.
pub struct ToolOutput(Option<Box<str>>);

/// What the client noted of an output that it saved to a file.
pub struct Saving {
    pub names_a_file: bool,
    pub bytes: Option<u64>,
    /// False where the record is too short for the output: a shell's holds only the start of a long one.
    pub record_may_hold_all: bool,
}

impl ToolOutput {
    pub fn new(json: Option<Raw>) -> Self {
        Self(json.map(|raw| raw.0.into()))
    }

    fn fields(&self) -> Fields<'_> {
        let object = self.0.as_deref().filter(|json| json.starts_with('{'));
        object.and_then(|json| Raw(json).parse()).unwrap_or_default()
    }

    /// The tool's own text, where the record holds one.
    pub fn text(&self) -> Option<String> {
        let fields = self.fields();
        let field = fields.stdout.or(fields.content).or(fields.result).or(self.0.as_deref().map(Raw))?;
        flatten(field).map(|(text, _)| text.into_owned())
    }

    /// An MCP result in the form in which some releases save it.
    pub fn as_saved_blocks(&self) -> Option<String> {
        let blocks: Vec<serde_json::Value> = serde_json::from_str(self.0.as_deref()?).ok()?;
        serde_json::to_string_pretty(&blocks).ok()
    }

    pub fn saving(&self) -> Saving {
        let fields = self.fields();
        let bytes = fields.persisted_output_size.and_then(Raw::count).filter(|bytes| *bytes < 1 << 40);
        Saving {
            names_a_file: fields.persisted_output_path.is_some(),
            bytes,
            record_may_hold_all: bytes.zip(fields.stdout).is_none_or(|(bytes, stdout)| bytes <= stdout.0.len() as u64),
        }
    }

    /// Of the file that a Read read.
    pub fn total_lines(&self) -> Option<u64> {
        self.fields().file?.total_lines?.count()
    }

    /// Whether a Read gave only a file's first page.
    pub fn is_first_page(&self) -> bool {
        self.fields().file.is_some_and(|file| file.truncated_by_token_cap.is_true())
    }
}

/// The text in a saved file that holds an MCP result as JSON blocks.
pub fn text_of_saved_blocks(saved: &str) -> Option<String> {
    let blocks = Some(saved).filter(|saved| saved.starts_with("[\n  {\n    \"type\": \"text\""))?;
    flatten(Raw(blocks)).map(|(text, _)| text.into_owned())
}
