//! Texts that the client attaches to a turn: a mentioned file, a file's diff, or a background task's result.

use crate::client::cut_markers::{any_markers, cut_lines};
use crate::model::Source;
use crate::text::words::shortened;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::record::{Attachment, rendered_text};

pub struct Attached {
    pub source: Source,
    /// A path, or the kind of task or of attachment.
    pub name: String,
    pub text: String,
    pub omission: Option<Omission>,
}

/// What the record says was left out.
#[derive(Clone, Copy)]
pub enum Omission {
    /// All but the first `kept_bytes` of the text.
    End {
        kept_bytes: usize,
        lost_lines: Option<u64>,
    },
    Everything,
}

borrowed! {
    ReadResult {
        "file" => file: Option<Box<ReadResult<'a>>>,
        "content" => content: Option<Raw<'a>>,
        "numLines" => num_lines: Option<Raw<'a>>,
        "totalLines" => total_lines: Option<Raw<'a>>,
    }
}

impl Attached {
    /// `None` for an attachment of another type, and for one without a text, such as an image.
    pub fn read(kind: &str, fields: &Attachment) -> Option<Self> {
        match kind {
            "file" => Self::file(fields),
            "directory" => {
                Some(Self::of_lines(Source::Mention, fields.path.text()?.into(), fields.content.text()?.into()))
            }
            "at_mention_reference" if fields.unread.string() == "too_large" => {
                let name = fields.mentions.texts()?.join(", ");
                Some(Self { source: Source::Mention, name, text: String::new(), omission: Some(Omission::Everything) })
            }
            "edited_text_file" => {
                let diff = fields.snippet.text().filter(|diff| !diff.is_empty())?;
                Some(Self::of_lines(Source::FileChange, fields.filename.text()?.into(), diff.into()))
            }
            "queued_command" => Self::notification(&fields.prompt.text()?),
            _ => None,
        }
    }

    pub fn notification(message: &str) -> Option<Self> {
        let body = message.strip_prefix("<task-notification>")?;
        let name = if body.contains("<summary>Agent ") { "background agent" } else { "background task" };
        Some(Self { source: Source::TaskResult, name: name.to_owned(), text: message.to_owned(), omission: None })
    }

    /// An attachment that no rule knows, if what it sent bears the mark of a cut.
    pub fn with_a_marker(kind: &str, rendered: Raw) -> Option<Self> {
        let text = rendered_text(rendered).filter(|text| any_markers(text).next().is_some())?;
        Some(Self { source: Source::Other, name: shortened(kind, 40), text, omission: None })
    }

    fn file(fields: &Attachment) -> Option<Self> {
        let file = fields.content?.parse::<ReadResult>()?.file?;
        let text = file.content.text()?.into_owned();
        let count = |field: Option<Raw>| field?.count();
        let lost_lines =
            count(file.total_lines).zip(count(file.num_lines)).and_then(|(all, sent)| all.checked_sub(sent));
        let omission = fields.truncated.is_true().then_some(Omission::End { kept_bytes: text.len(), lost_lines });
        Some(Self { source: Source::Mention, name: fields.filename.text()?.into(), text, omission })
    }

    fn of_lines(source: Source, name: String, text: String) -> Self {
        let omission =
            cut_lines(&text).map(|(kept, lost)| Omission::End { kept_bytes: kept.len(), lost_lines: Some(lost) });
        Self { source, name, text, omission }
    }
}
