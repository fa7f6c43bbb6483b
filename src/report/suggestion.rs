//! Commands that a report suggests. Pasted, each must read the same transcripts as the command that printed it.

use super::document::{Block, Document};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// The user's own flags, quoted for a shell, each with a space before it.
#[derive(Clone, Default)]
pub struct OwnFlags {
    pub roots: String,
    /// `--project`, `--since` and `--until`. A command that looks up one id or one folder has no need of them.
    pub filters: String,
}

impl OwnFlags {
    /// Adds them to each command in backticks, in the document's own prose and fixes.
    pub fn add_to(&self, mut document: Document) -> Document {
        for block in &mut document.blocks {
            match block {
                Block::Paragraph(_, text) => self.complete(text),
                Block::List(items) => items.iter_mut().for_each(|item| self.complete(item)),
                Block::Finding(_, _, facts) => {
                    facts.iter_mut().filter(|(name, _)| *name == "fix").for_each(|(_, fix)| self.complete(fix))
                }
                _ => {}
            }
        }
        document
    }

    fn complete(&self, text: &mut String) {
        static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new("`(shortfall (?:(audit|spend)|show|check|query)[^`]*)`").expect("the pattern is valid")
        });
        let completed = |found: &Captures| {
            format!("`{}{}{}`", &found[1], self.roots, if found.get(2).is_some() { &self.filters } else { "" })
        };
        *text = COMMAND.replace_all(text, completed).into_owned();
    }
}
