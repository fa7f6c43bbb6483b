//! A tool result that may have brought a saved text back.

use crate::client::read_output::Page;
use crate::delivery::draft::Draft;
use crate::transcript::entry::tool::{CallInput, Evidence};
use std::sync::OnceLock;

/// A result whose call mentions the folder of saved files, or that opens with a line of a hook's saved text.
pub struct Reading<'e> {
    /// Its place among the drafts.
    pub at: usize,
    pub draft: &'e Draft,
    pub tool: &'e str,
    /// Only if it mentions that folder.
    pub input: Option<&'e CallInput>,
    /// It opens with such a line, so it may be the file that the hook printed.
    pub may_be_source: bool,
    pub evidence: &'e Evidence,
    /// Parsed once, though it is held against several saved files.
    pub page: OnceLock<Option<Page>>,
}

impl Reading<'_> {
    /// What it printed, without line numbers; and the number of its first line, if it had them.
    pub fn content(&self) -> (&str, Option<u64>) {
        let output = self.draft.arrived();
        let may_be_page = self.tool == "Read" || output.starts_with("  ");
        match self.page.get_or_init(|| may_be_page.then(|| Page::parse(output))?) {
            Some(page) => (&page.text, Some(page.first_line)),
            None => (output, None),
        }
    }

    /// What a subagent reads does not enter its parent's context.
    pub fn is_in_context_of(&self, saved: &Draft) -> bool {
        self.draft.row.agent_id == saved.row.agent_id
    }
}
