//! What the next request will carry of hooks' texts, judged as the audit judges them.

use super::session::Session;
use crate::client::folders::{HookFileName, SavedName};
use crate::client::limits::Limits;
use crate::delivery::anchor::Anchor;
use crate::delivery::cache::Cache;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::delivery::judge_all;
use crate::delivery::rescue::part::{Label, parts_of};
use crate::model::{Delivery, Outcome, Source};
use crate::setup::config::Config;
use crate::setup::saved_limits;
use crate::transcript::discover::TranscriptFile;
use crate::transcript::entry::{Body, Entry};
use crate::transcript::joined::Transcript;
use crate::transcript::saved::SavedFiles;
use crate::transcript::{Detail, live};
use anyhow::{Context as _, Result};
use foldhash::HashSet;

pub struct Context {
    /// With the texts that were lost on their way into it.
    pub texts: Vec<HookText>,
    /// Of the parts that it holds.
    pub labels: HashSet<Label>,
    /// The saved files that some record names, be it in the context or not.
    pub saved_names: HashSet<String>,
    pub model: Option<String>,
    pub limits: Limits,
    pub config: Config,
    /// Why `config` is the default one.
    pub config_error: Option<anyhow::Error>,
    pub cache: Cache,
}

pub struct HookText {
    pub row: Delivery,
    /// All that the hook printed, where that is known.
    pub text: Option<String>,
}

impl HookText {
    pub fn of(draft: Draft) -> Self {
        // A hook can print a notice of its own, which names a file of another kind.
        let file = draft.row.saved_path.as_deref().and_then(|path| HookFileName::parse(SavedName::of(path).name));
        let is_own_file = file.is_none_or(|file| file.channel == draft.row.channel);
        Self { text: draft.emitted.filter(|_| is_own_file), row: draft.row }
    }
}

impl Context {
    pub fn read(session: &Session) -> Result<Self> {
        let known_limits = saved_limits::load(Some(&session.config)).unwrap_or_default();
        let (config, config_error) = match Config::load(None, &session.project, Some(&session.config)) {
            Ok(config) => (config, None),
            Err(error) => (Config::default(), Some(error)),
        };
        let mut context = Self {
            texts: Vec::new(),
            labels: HashSet::default(),
            saved_names: HashSet::default(),
            model: None,
            limits: known_limits.installed(None),
            config,
            config_error,
            cache: Cache::new(SavedFiles::new(session.saved_texts(&session.folder)), known_limits),
        };
        if session.transcript_bytes() > 0 && !context.add_transcript(session, Detail::Losses)? {
            context.add_transcript(session, Detail::Texts)?;
        }
        Ok(context)
    }

    /// False, with nothing added, if a verdict needs more `detail`.
    fn add_transcript(&mut self, session: &Session, detail: Detail) -> Result<bool> {
        let path = session.transcript.clone();
        let transcript = live::present_context(&path, detail).with_context(|| path.display().to_string())?;
        let file = TranscriptFile { path, size: transcript.bytes, config: Some(session.config.clone()) };
        let judge = Judge::new(&file, &transcript, &self.cache, detail);
        let verdicts = judge_all(&judge);
        if verdicts.needs_all_texts && detail != Detail::Texts {
            return Ok(false);
        }
        let is_own = |entry: &Entry| entry.origin.agent.as_deref() == session.agent.as_deref();
        let (last, carried) = judge.present_context(session.agent.as_deref());
        for draft in verdicts.drafts.into_iter().filter(|draft| draft.row.source == Source::Hook) {
            self.saved_names.extend(draft.row.saved_path.as_deref().map(|path| SavedName::of(path).name.to_owned()));
            let is_carried = carried.contains(&Anchor::node_of(&draft, &judge));
            if draft.row.is_rescue_part() {
                let parts = draft.emitted.iter().filter(|_| is_carried).flat_map(|reply| parts_of(reply));
                self.labels.extend(parts.map(|part| part.label));
            } else if is_carried || (!draft.is_sent() && is_own(&transcript.entries[draft.entry])) {
                self.texts.push(HookText::of(draft));
            }
        }
        self.limits = last.map_or(self.limits, |at| judge.limits(at));
        self.model = last_model(&transcript);
        Ok(true)
    }

    /// For a compaction that the transcript does not show yet.
    pub fn compact(&mut self) {
        self.labels.clear();
        self.texts.retain(|text| text.row.outcome == Outcome::Nothing);
    }
}

fn last_model(transcript: &Transcript) -> Option<String> {
    transcript.entries.iter().rev().find_map(|entry| match &entry.body {
        Body::Response(response) => Some(response.model.to_string()),
        _ => None,
    })
}
