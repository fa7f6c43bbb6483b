//! What the first entry does each time that an event fires: it lets the transcript catch up, and finds the new saved files.

use super::session::Session;
use super::state::{Opening, Progress};
use super::unrecorded;
use crate::client::events::USER_PROMPT_SUBMIT;
use crate::delivery::rescue::part::Label;
use crate::preflight::hook_input::HookInput;
use crate::transcript::live::mark_of_result;
use crate::transcript::saved::SavedOnDisk;
use std::time::Duration;

/// The client writes its transcript every tenth of a second, or later on a busy machine.
const WAIT_FOR_A_RECORD: Duration = Duration::from_secs(2);
/// A file that is new at a prompt may be of a hook that runs beside this one. Its record cannot come before this one ends.
const WAIT_FOR_A_FILE: Duration = Duration::from_millis(300);

/// Empty for the later entries.
#[derive(Default)]
pub struct Firing {
    pub opening: Option<Opening>,
    pub files: Vec<unrecorded::File>,
    /// The transcript now tells whether the parts that were handed out arrived.
    pub has_parts_to_confirm: bool,
}

impl Firing {
    pub fn begin(input: &HookInput, session: &Session, progress: &mut Progress) -> Self {
        if progress.firing == Some(input.fingerprint) {
            return Self::default();
        }
        let is_prompt = input.hook_event_name.as_deref() == Some(USER_PROMPT_SUBMIT);
        let opening = progress.opening.take().or_else(|| Opening::unannounced(session, progress)).filter(|_| is_prompt);
        progress.firing = Some(input.fingerprint);
        let new_files = session.new_saved_files(&mut progress.saved_files);
        // Nothing drops a subagent's parts, and older releases do not record them. Nor those of a compaction, as yet.
        let are_recorded = session.agent.is_none() && !opening.as_ref().is_some_and(Opening::is_compaction);
        let to_confirm = progress.in_flight.first().filter(|_| are_recorded).map(Label::reference);

        // It waits only where a record is due that changes what has to be sent.
        if is_prompt {
            session.wait_for(to_confirm.as_slice(), progress.bytes_when_sent, WAIT_FOR_A_RECORD);
            let names = new_files.iter().filter(|_| opening.is_none()).map(SavedOnDisk::name);
            session.wait_for(&Vec::from_iter(names), progress.read_bytes, WAIT_FOR_A_FILE);
        } else if !new_files.is_empty() || to_confirm.is_some() {
            let results = input.tool_calls.iter().map(|call| mark_of_result(&call.tool_use_id));
            session.wait_for(&Vec::from_iter(results), progress.read_bytes, WAIT_FOR_A_RECORD);
        }

        let has_parts_to_confirm = to_confirm.is_some() && session.transcript_bytes() > progress.bytes_when_sent;
        if has_parts_to_confirm {
            progress.forget_parts();
        }
        let files = match &opening {
            Some(opening) => unrecorded::of_opening(session, opening),
            None => unrecorded::of_calls(new_files, &input.tool_calls),
        };
        Self { opening, files, has_parts_to_confirm }
    }
}
