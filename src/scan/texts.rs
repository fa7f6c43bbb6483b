//! One transcript alone, with the texts that the tables do not keep.

use crate::delivery::anchor::Anchor;
use crate::delivery::cache::Cache;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::delivery::judge_all;
use crate::delivery::rescue::part::{Kind, gaps, parts_of};
use crate::model::{Delivery, Text};
use crate::setup::saved_limits;
use crate::text::time::Time;
use crate::text::units::{prefix, units};
use crate::transcript::discover::{TranscriptFile, discover};
use crate::transcript::entry::Body;
use crate::transcript::joined::Transcript;
use crate::transcript::saved::{SavedFiles, SavedOnDisk};
use crate::transcript::{self, Detail};
use anyhow::{Context, Result, bail};
use std::path::Path;

/// A delivery with its texts. Its `project`, `requests`, tokens and cost are not filled in.
pub struct DeliveryText {
    pub delivery: Delivery,
    pub emitted: Option<String>,
    /// The part of the text that arrived, without the notice or marker around it.
    pub arrived: String,
    /// The part that did not, where that is known.
    pub lost: Option<String>,
    /// The session's next request would carry it.
    pub in_context: bool,
}

impl DeliveryText {
    /// What arrived of it, and all that follows that without a gap in `parts`, which `rescue` sent.
    pub fn with_rescue(&self, parts: &[&Self]) -> &str {
        let Some(text) = self.emitted.as_deref().filter(|_| self.delivery.rescued_units > Some(0)) else {
            return &self.arrived;
        };
        let labels = parts.iter().flat_map(|part| parts_of(&part.arrived)).map(|part| part.label);
        let own =
            labels.filter(|it| it.kind != Kind::LeftOut && self.delivery.text_hash.as_deref() == Some(&it.text_hash));
        let missing = gaps(units(&self.arrived)..units(text), own.map(|label| label.range));
        missing.first().map_or(text, |gap| prefix(text, gap.start))
    }
}

fn read(path: &Path, detail: Detail) -> Result<(TranscriptFile, Transcript, Vec<SavedOnDisk>)> {
    let found = discover(&[path.to_owned()]);
    let Some(file) = found.transcripts.into_iter().find(|file| file.path == path) else {
        bail!("{}: {}", path.display(), found.problems.first().map_or("not a transcript", |problem| &problem.detail));
    };
    let options = transcript::read::Options { detail, ..Default::default() };
    let transcript = transcript::read::read(&file, options).with_context(|| path.display().to_string())?;
    Ok((file, transcript, found.saved))
}

/// In the order of their records.
pub fn texts(path: &Path) -> Result<Vec<DeliveryText>> {
    let (file, transcript, saved) = read(path, Detail::Texts)?;
    // Damaged saved limits are reported by the commands that show a limit.
    let limits = saved_limits::load(file.config.as_deref()).unwrap_or_default();
    let cache = Cache::new(SavedFiles::new(saved), limits);
    let judge = Judge::new(&file, &transcript, &cache, Detail::Texts);
    let (_, context) = judge.present_context(None);
    let mut drafts = judge_all(&judge).drafts;
    drafts.sort_by_key(|draft| (draft.entry, draft.row.place));
    let text = |draft: Draft| {
        let anchor = Anchor::of(&draft, &judge);
        let in_context = anchor.node.is_some_and(|node| anchor.outlasts_compactions || context.contains(&node))
            && anchor.cleared_at.is_none();
        let lost = draft.around_the_cut().map(|(_, lost)| lost.to_owned());
        DeliveryText {
            arrived: draft.arrived().to_owned(),
            delivery: draft.row,
            emitted: draft.emitted,
            lost,
            in_context,
        }
    };
    Ok(drafts.into_iter().map(text).collect())
}

/// When each compaction was, and of which subagent's context if not the session's own.
pub fn compactions(path: &Path) -> Result<Vec<(Option<Time>, Option<Text>)>> {
    let boundaries =
        read(path, Detail::Losses)?.1.entries.into_iter().filter(|entry| matches!(entry.body, Body::Compaction(_)));
    Ok(boundaries.map(|entry| (entry.time, entry.origin.agent.clone())).collect())
}
