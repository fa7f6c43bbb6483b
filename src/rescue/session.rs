//! Where the files of the session that runs the hook are.

use crate::client::folders::{HookFileName, SAVED_FILES, SUBAGENTS};
use crate::preflight::hook_input::{HookInput, project_from_environment};
use crate::setup::places::{config_folder_of, user_config_folder};
use crate::transcript::file_names::{is_transcript, session_folder, session_id};
use crate::transcript::live::bytes_in;
use crate::transcript::saved::SavedOnDisk;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};
use walkdir::WalkDir;

pub const PAUSE: Duration = Duration::from_millis(10);
/// How much of a transcript's end is searched for a record that is due.
const LONGEST_SEARCH: u64 = 8 << 20;

pub struct Session {
    pub id: String,
    /// The subagent whose context the hook runs for.
    pub agent: Option<String>,
    /// Beside the session's transcript, with its saved files and its subagents.
    pub folder: PathBuf,
    /// Of the context: a subagent has its own. It may not exist yet.
    pub transcript: PathBuf,
    pub config: Arc<Path>,
    pub project: PathBuf,
}

/// When the folder of saved files was last listed, by its own time of change.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct LastListing(Option<SystemTime>);

impl Session {
    pub fn of(input: &HookInput) -> Option<Self> {
        let main = input.transcript_path.as_ref()?;
        let folder = session_folder(main);
        let agent = input.agent_id.clone().filter(|agent| !agent.is_empty());
        Some(Self {
            id: session_id(main),
            transcript: agent.as_ref().map_or_else(|| main.clone(), |agent| transcript_of(agent, &folder)),
            config: config_folder_of(main).or_else(|| user_config_folder(&[]))?.into(),
            project: project_from_environment().or(input.cwd.clone())?,
            agent,
            folder,
        })
    }

    pub fn context_name(&self) -> &str {
        self.agent.as_deref().unwrap_or("main")
    }

    /// 0 while there is none.
    pub fn transcript_bytes(&self) -> u64 {
        self.transcript.metadata().map_or(0, |metadata| metadata.len())
    }

    /// The files in a session's `folder` that can hold a hook's text for the model. No other is ever opened, nor a link.
    pub fn saved_texts(&self, folder: &Path) -> Vec<SavedOnDisk> {
        let saved = |entry: fs::DirEntry| {
            let channel = HookFileName::parse(entry.file_name().to_str()?)?.channel?;
            let metadata =
                entry.metadata().ok().filter(|metadata| channel.is_saved_as_printed() && metadata.is_file())?;
            let (session, config) = (self.id.as_str().into(), Some(self.config.clone()));
            Some(SavedOnDisk { path: entry.path(), size: metadata.len(), session, config, may_open: true })
        };
        let folder = folder.join(SAVED_FILES);
        let is_own = fs::symlink_metadata(&folder).is_ok_and(|metadata| metadata.is_dir());
        fs::read_dir(folder).into_iter().filter(|_| is_own).flatten().flatten().filter_map(saved).collect()
    }

    /// Those that were saved since the `last` call.
    pub fn new_saved_files(&self, last: &mut LastListing) -> Vec<SavedOnDisk> {
        let (before, now) = (last.0, modified(&self.folder.join(SAVED_FILES)));
        if before == now {
            return Vec::new();
        }
        let files = self.saved_texts(&self.folder);
        last.0 = now;
        // A file is written a moment after it changes its folder, so it can count twice. That only costs a wait.
        files.into_iter().filter(|file| modified(&file.path) > before).collect()
    }

    /// Whether a subagent may have saved a file since `time`.
    pub fn has_subagent_at_work(&self, time: SystemTime) -> bool {
        let files = WalkDir::new(self.folder.join(SUBAGENTS)).into_iter().flatten();
        files.filter(|entry| is_transcript(entry.path())).any(|entry| modified(entry.path()) >= Some(time))
    }

    /// Returns once the transcript holds all of `marks` past the byte `from`, or after `limit`.
    pub fn wait_for(&self, marks: &[String], from: u64, limit: Duration) {
        let (start, mut searched_to) = (Instant::now(), None);
        while !marks.is_empty() && start.elapsed() < limit {
            let size = self.transcript_bytes();
            if searched_to.replace(size) != Some(size) {
                let range = from.max(size.saturating_sub(LONGEST_SEARCH))..size;
                let bytes = bytes_in(&self.transcript, range).unwrap_or_default();
                if bytes.ends_with(b"\n") && marks.iter().all(|mark| memmem::find(&bytes, mark.as_bytes()).is_some()) {
                    return;
                }
            }
            thread::sleep(PAUSE);
        }
    }
}

/// A workflow's subagents lie in folders of their own.
fn transcript_of(agent: &str, folder: &Path) -> PathBuf {
    let (subagents, name) = (folder.join(SUBAGENTS), format!("agent-{}.jsonl", agent.replace(['/', '\\'], "-")));
    let usual = subagents.join(&name);
    if usual.exists() {
        return usual;
    }
    let mut deeper = WalkDir::new(subagents).min_depth(2).into_iter().flatten();
    deeper.find(|entry| entry.file_name() == name.as_str()).map_or(usual, walkdir::DirEntry::into_path)
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
