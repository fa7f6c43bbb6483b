//! A tool's call and its result, as small as they can be kept.

use super::tool_output::ToolOutput;
use crate::client::cut_markers::{
    MiddleCut, Replacement, before_closing_marker, is_refused_read, limited_search, notes_an_omission,
    page_after_banner,
};
use crate::client::folders::SAVED_FILES;
use crate::client::notice::opens_like_notice;
use crate::client::read_output::opening_line;
use crate::model::{ProblemKind, Text};
use crate::text::size::Size;
use crate::transcript::detail::Detail;
use crate::transcript::faults::Fault;
use crate::transcript::interner::Interner;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::key::{Key, key};
use crate::transcript::record::{Block, flatten};
use foldhash::HashMap;
use memchr::memmem::Finder;
use std::borrow::Cow;
use std::sync::LazyLock;

pub struct Call {
    /// The index of its record's entry.
    pub entry: usize,
    pub tool: Option<Text>,
    /// Kept only if it mentions the folder of saved files.
    pub input_naming_saved_file: Option<CallInput>,
    /// The skill that it invokes.
    pub skill: Option<Text>,
    /// It is a search that sets its own limit.
    pub sets_limit: bool,
}

impl Call {
    pub fn read(block: &Block, entry: usize, names: &mut Interner) -> Option<(Key, Self)> {
        static FOLDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(SAVED_FILES));
        let id = block.id.text().filter(|_| block.r#type.string() == "tool_use")?;
        let input = block.input.map(|raw| raw.0).filter(|input| FOLDER.find(input.as_bytes()).is_some());
        let input_naming_saved_file = input.map(|json| CallInput(json.into()));
        let tool = names.of(block.name);
        let needs_input = matches!(tool.as_deref(), Some("Skill" | "SlashCommand" | "Grep"));
        let fields: InputFields = block.input.filter(|_| needs_input).and_then(Raw::parse).unwrap_or_default();
        // Older releases call a skill by a `command`, with its arguments.
        let invoked = fields.skill.or(fields.command).text();
        let skill = invoked.and_then(|line| Some(names.share(line.trim_start_matches('/').split(' ').next()?)));
        Some((key(&id), Self { entry, tool, input_naming_saved_file, skill, sets_limit: fields.head_limit.is_some() }))
    }
}

/// A call's arguments, as JSON.
pub struct CallInput(Text);

borrowed! {
    InputFields {
        "command" => command: Option<Raw<'a>>,
        "output_mode" => output_mode: Option<Raw<'a>>,
        "skill" => skill: Option<Raw<'a>>,
        "head_limit" => head_limit: Option<Raw<'a>>,
    }

    Notes {
        "structuredContent" => structured_content: Option<Raw<'a>>,
        "source" => source: Option<Raw<'a>>,
    }
}

impl CallInput {
    /// All the arguments, to search for a text that JSON writes without escapes.
    pub fn as_json(&self) -> &str {
        &self.0
    }

    /// A shell's command.
    pub fn command(&self) -> Option<Cow<'_, str>> {
        self.fields().command.text()
    }

    /// Whether a search asks for the matching lines, and not only for files or counts.
    pub fn asks_for_lines(&self) -> bool {
        self.fields().output_mode.string() == "content"
    }

    fn fields(&self) -> InputFields<'_> {
        Raw(&self.0).parse().unwrap_or_default()
    }
}

pub struct ToolResult {
    pub call: Key,
    /// Its index among the record's blocks.
    pub place: u32,
    /// `None` if the scan has no use for it.
    pub size: Option<Size>,
    /// It holds no image, and its record no other block.
    pub is_only_text: bool,
    /// Its length as JSON, to hold against a request's copy.
    pub json_bytes: usize,
    /// The hash of its first telling line, by which it may turn out to be a hook's text read from its source.
    pub opening_line: Option<Key>,
    /// Kept only where the result may not be whole, may be a hook's, or may be a saved file read back.
    pub evidence: Option<Box<Evidence>>,
}

pub struct Evidence {
    /// What the model got.
    pub text: String,
    pub is_error: bool,
    pub output: ToolOutput,
    /// An MCP result's `structuredContent` was sent, and no record holds its text.
    pub is_structured: bool,
    /// The client says that a hook refused the call.
    pub is_refused_by_hook: bool,
}

/// The fields beside a record's message. They tell of a result only if the record has just one.
#[derive(Clone, Copy, Default)]
pub struct BesideResult<'a> {
    pub own_result: Option<Raw<'a>>,
    pub mcp_meta: Option<Raw<'a>>,
    pub permission_decision: Option<Raw<'a>>,
}

impl ToolResult {
    /// `None` for a block of another kind.
    pub fn read<'a>(
        block: &Block,
        place: u32,
        BesideResult { own_result, mcp_meta, permission_decision }: BesideResult<'a>,
        calls: &HashMap<Key, Call>,
        detail: Detail,
    ) -> Option<Result<Self, Fault>> {
        let call = key(&block.tool_use_id.text().filter(|_| block.r#type.string() == "tool_result")?);
        let (content, known_call) = (block.content.unwrap_or(Raw("\"\"")), calls.get(&call));
        // A call that this chunk has not seen may have named a saved file.
        let may_read_back = known_call.is_none_or(|call| call.input_naming_saved_file.is_some());
        let notes = |field: Option<Raw<'a>>| field.and_then(Raw::parse::<Notes>).unwrap_or_default();
        let (is_error, is_structured) = (block.is_error.is_true(), notes(mcp_meta).structured_content.is_some());
        let needs_text = may_read_back || is_error || is_structured;
        let (json_bytes, opening_line) = (content.0.len(), opening_line(content.0).map(key));
        let bare = || Self { call, place, size: None, is_only_text: true, json_bytes, opening_line, evidence: None };
        if detail == Detail::Losses && !needs_text && cannot_be_notice(content) {
            return Some(Ok(bare()));
        }
        let tool = known_call.and_then(|call| call.tool.as_deref()).unwrap_or_default();
        let measure = |text: &str, is_only_text| {
            let size = Some(if detail == Detail::Losses { Size::without_tokens(text) } else { Size::quick(text) });
            let is_kept = detail == Detail::Texts
                || needs_text
                || has_marker(tool, text)
                || (tool == "Read" && is_first_page(own_result));
            let evidence = is_kept.then(|| {
                let is_refused_by_hook = is_error && notes(permission_decision).source.string() == "hook";
                let output = ToolOutput::new(own_result);
                Box::new(Evidence { text: text.to_owned(), is_error, output, is_structured, is_refused_by_hook })
            });
            Self { size, is_only_text, evidence, ..bare() }
        };
        let of_blocks = || flatten(content).map(|(text, is_only_text)| measure(&text, is_only_text));
        let unknown = || (ProblemKind::UnknownShape, "a tool result that is neither a string nor blocks".to_owned());
        Some(content.with_text(|text| measure(text, true)).or_else(of_blocks).ok_or_else(unknown))
    }
}

/// Judged from the first character, without decoding the string.
fn cannot_be_notice(content: Raw) -> bool {
    let first = content.0.strip_prefix('"').and_then(|text| text.trim_start_matches(' ').chars().next());
    first.is_some_and(|first| !first.is_whitespace() && !matches!(first, '<' | '\\'))
}

fn has_marker(tool: &str, text: &str) -> bool {
    opens_like_notice(text)
        || Replacement::parse(text).is_some()
        || page_after_banner(text).is_some()
        || is_refused_read(text)
        || MiddleCut::find(text).is_some()
        || before_closing_marker(tool, text).is_some()
        || (tool == "Grep" && limited_search(text).is_some())
        || notes_an_omission(tool, text)
}

fn is_first_page(own_result: Option<Raw>) -> bool {
    static FLAG: LazyLock<Finder> = LazyLock::new(|| Finder::new("\"truncatedByTokenCap\""));
    own_result.is_some_and(|raw| FLAG.find(raw.0.as_bytes()).is_some())
}
