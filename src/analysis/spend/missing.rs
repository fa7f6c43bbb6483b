//! What is known to have been billed, and is in no figure.

use crate::client::tools::{CALLING_TOOLS, SUBAGENT_TOOLS};
use crate::model::{Delivery, Part, Position, Request, Source, Tables, Text};
use crate::text::time::Time;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

/// Why a total is only a lower bound.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Missing {
    /// Compactions, web searches and fetches that no total of the client's covers.
    pub side_calls: u64,
    /// Subagents that were started, and whose requests are in no transcript or total.
    pub subagents: u64,
    /// Transcripts, or directories of them, that could not be read at all.
    pub unreadable_transcripts: u64,
}

impl Missing {
    pub(super) fn of(tables: &Tables) -> Self {
        let mut last_total = HashMap::<&Text, Option<Time>>::default();
        for row in &tables.side_calls {
            last_total.entry(&row.session_id).and_modify(|last| *last = row.time.max(*last)).or_insert(row.time);
        }
        let is_uncovered = |session: &Text, time: Option<Time>| last_total.get(session).is_none_or(|last| time > *last);
        let calls = |tools: [&'static str; 2]| {
            let is_one = move |row: &&Delivery| row.source == Source::Tool && tools.contains(&&*row.label);
            tables.deliveries.iter().filter(is_one).filter(|row| is_uncovered(&row.session_id, row.time))
        };

        let summaries =
            tables.context_items.iter().filter(|it| it.part == Part::Summaries && it.position == Position::New);
        let after_a_compaction: HashSet<&Text> = summaries.map(|item| &item.message_id).collect();
        let uncovered = || tables.requests.iter().filter(|row| is_uncovered(&row.session_id, row.time));
        let follows_one =
            |row: &&Request| row.previous_message_id.is_none() && after_a_compaction.contains(&row.message_id);

        let mut started = HashMap::<&Text, u64>::default();
        calls(SUBAGENT_TOOLS).for_each(|row| *started.entry(&row.session_id).or_default() += 1);
        let seen: HashSet<_> = uncovered().filter_map(|row| Some((&row.session_id, row.agent_id.as_ref()?))).collect();
        seen.iter().for_each(|(session, _)| _ = started.get_mut(session).map(|count| *count = count.saturating_sub(1)));
        Self {
            side_calls: (calls(CALLING_TOOLS).count() + uncovered().filter(follows_one).count()) as u64,
            subagents: started.values().sum(),
            unreadable_transcripts: tables.list_unreadable_transcripts().len() as u64,
        }
    }
}
