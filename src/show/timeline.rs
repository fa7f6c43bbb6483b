//! A session: what was sent and what arrived, in order.

use crate::client::events::SESSION_START;
use crate::model::column::Columns;
use crate::model::{Delivery, DeliveryId, Outcome, Recovered, Session, Source, Tables, Text};
use crate::scan;
use crate::system::files::path_from_text;
use crate::text::time::Time;
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

#[derive(Serialize)]
pub struct Timeline<'a> {
    pub session: Columns<'a, Session>,
    /// With the hook texts that a fork took over, which keep their first session's id.
    pub deliveries: Vec<Columns<'a, Delivery>>,
    pub compactions: Vec<Compaction>,
    #[serde(skip)]
    inherited: HashMap<DeliveryId, Option<Recovered>>,
}

#[derive(Serialize)]
pub struct Compaction {
    pub time: Option<Time>,
    pub agent_id: Option<Text>,
}

pub enum Event<'a> {
    Texts(TextRun<'a>),
    Compaction(&'a Compaction),
}

/// One text, or several routine ones in a row.
pub struct TextRun<'a> {
    pub first: &'a Delivery,
    pub count: usize,
    pub sent_units: Option<u64>,
    pub kept_units: Option<u64>,
    /// The session took it over as a fork.
    pub is_inherited: bool,
    /// How much of its saved file this session read.
    pub recovered: Option<Recovered>,
}

impl<'a> Timeline<'a> {
    pub fn of(tables: &'a Tables, session: &'a Session) -> Result<Self> {
        let copies = tables.copies.iter().filter(|copy| copy.session_id == session.session_id);
        let inherited: HashMap<_, _> = copies.map(|copy| (copy.delivery_id, copy.recovered)).collect();
        let is_own = |row: &&Delivery| row.session_id == session.session_id;
        let deliveries: Vec<_> =
            tables.deliveries.iter().filter(|row| is_own(row) || inherited.contains_key(&row.delivery_id)).collect();
        let recorded = deliveries.iter().copied().filter(is_own).filter(|row| row.line.is_some());
        let own_files: HashSet<&Text> = recorded.map(|row| &row.file).chain([&session.file]).collect();
        let mut compactions = Vec::new();
        for file in tables.read_files.iter().filter(|file| own_files.contains(file)) {
            compactions.extend(
                scan::compactions(&path_from_text(file))?
                    .into_iter()
                    .map(|(time, agent_id)| Compaction { time, agent_id }),
            );
        }
        compactions.sort_by_key(|compaction| compaction.time);
        Ok(Self {
            session: Columns(session),
            deliveries: deliveries.into_iter().map(Columns).collect(),
            compactions,
            inherited,
        })
    }

    pub fn is_fork(&self) -> bool {
        !self.inherited.is_empty()
    }

    /// Whole tool results and skills that follow each other are one event, unless `shows_all`.
    pub fn events(&self, shows_all: bool) -> Vec<Event<'_>> {
        let is_routine = |row: &Delivery| {
            !shows_all
                && row.outcome == Outcome::Whole
                && matches!(row.source, Source::Tool | Source::Skill | Source::ToolDescription)
        };
        let go_together = |a: &&Delivery, b: &&Delivery| {
            is_routine(a) && is_routine(b) && (a.source, &a.agent_id) == (b.source, &b.agent_id)
        };
        let mut rows: Vec<&Delivery> = self.deliveries.iter().map(|row| row.0).collect();
        rows.sort_by_key(|row| self.landing(row));
        let (mut events, mut rest) = (Vec::new(), &rows[..]);
        for compaction in &self.compactions {
            let before;
            (before, rest) = rest.split_at(rest.partition_point(|row| self.landing(row) < compaction.time));
            events.extend(before.chunk_by(go_together).map(|run| self.event(run)));
            events.push(Event::Compaction(compaction));
        }
        events.extend(rest.chunk_by(go_together).map(|run| self.event(run)));
        events
    }

    /// A compaction's SessionStart hooks run before its boundary is written, and their text lands after it.
    fn landing(&self, row: &Delivery) -> Option<Time> {
        let is_its_cause = |compaction: &&Compaction| {
            let wait = compaction.time.zip(row.time).map(|(boundary, ran)| (boundary - ran).num_milliseconds());
            row.event.as_deref() == Some(SESSION_START)
                && wait.is_some_and(|wait| (0..5_000).contains(&wait))
                && (row.requests == 0 || row.last_request_time > compaction.time)
        };
        self.compactions.iter().find(is_its_cause).map_or(row.time, |compaction| compaction.time)
    }

    fn event(&self, run: &[&'a Delivery]) -> Event<'a> {
        let inherited = self.inherited.get(&run[0].delivery_id);
        Event::Texts(TextRun {
            first: run[0],
            count: run.len(),
            sent_units: run.iter().map(|row| row.size()).sum(),
            kept_units: run.iter().map(|row| row.kept_units).sum(),
            is_inherited: inherited.is_some(),
            recovered: inherited.copied().unwrap_or(run[0].recovered),
        })
    }
}
