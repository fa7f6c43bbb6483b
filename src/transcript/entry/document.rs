//! Texts that the client loads by itself: `CLAUDE.md` files, the memory index and MCP servers' instructions.

use crate::client::folders::base_name;
use crate::client::memory::MEMORY_INDEX;
use crate::model::Source;
use crate::text::units::trim;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::record::Attachment;

pub struct Document {
    pub source: Source,
    /// A file's path, or a server's name.
    pub name: String,
    pub text: String,
}

borrowed! {
    LoadedFile {
        "type" => r#type: Option<Raw<'a>>,
        "path" => path: Option<Raw<'a>>,
        "content" => content: Option<Raw<'a>>,
    }
}

/// `None` for a shape that is not known.
pub fn read(attachment: &Attachment) -> Option<Box<[Document]>> {
    if let Some(blocks) = attachment.added_blocks.texts() {
        let server = |(name, block): (&std::borrow::Cow<str>, &std::borrow::Cow<str>)| {
            let text = block.strip_prefix(&format!("## {name}\n")).unwrap_or(block).to_owned();
            Document { source: Source::McpInstructions, name: name.to_string(), text }
        };
        return Some(attachment.added_names.texts()?.iter().zip(&blocks).map(server).collect());
    }
    let files: Vec<LoadedFile> =
        attachment.files.map_or_else(|| Some(vec![attachment.content?.parse()?]), Raw::items)?;
    let file = |file: &LoadedFile| {
        let name = file.path.text()?.into_owned();
        // A `CLAUDE.md` can import a file of that name too, which has no limit.
        let is_imported = matches!(&*file.r#type.string(), "Project" | "User" | "Local" | "Managed");
        let source =
            if base_name(&name) == MEMORY_INDEX && !is_imported { Source::Memory } else { Source::Instructions };
        Some(Document { source, name, text: trim(&file.content.text()?).to_owned() })
    };
    files.iter().map(file).collect()
}
