//! `--project`, `--since` and `--until`. They keep whole rows of a bill, and are refused where they would cut one.

use super::cell::Key;
use crate::model::aliases::Aliases;
use crate::model::filter::Filter;
use crate::model::{Tables, Text};
use crate::reconcile::bill::{Bill, Grain};
use crate::reconcile::charges::folder_of;
use crate::text::time::Zone;
use anyhow::{Result, bail, ensure};
use chrono::{NaiveDateTime, NaiveTime};
use foldhash::HashSet;

pub struct Narrowing {
    /// On the bill's clock.
    since: Option<NaiveDateTime>,
    until: Option<NaiveDateTime>,
    /// The sessions and the folders of the projects that were asked for.
    names: Option<HashSet<Text>>,
}

impl Narrowing {
    /// `zone` is the one in which the user gave the bounds.
    pub fn new(filter: &Filter, zone: Zone, bill: &Bill, tables: &Tables) -> Result<Self> {
        let noun = bill.grain.noun();
        // A date that the user gives means the bill's day of that date, whatever the bill's zone.
        let clock = if bill.grain.is_calendar() { zone } else { Zone::UTC };
        let [mut since, until] = [filter.since, filter.until].map(|bound| bound.map(|time| clock.wall_clock(time)));
        if bill.grain.is_calendar() {
            since = since.map(|time| time.date().and_time(NaiveTime::MIN));
        }
        for (flag, bound) in [("--since", since), ("--until", until)] {
            let Some(bound) = bound else { continue };
            let mut periods = bill.lines().flat_map(|line| &line.period);
            match bill.grain {
                Grain::Session | Grain::Project => bail!("{flag} cannot cut a bill by {noun}; give ccusage the dates"),
                Grain::Week | Grain::Month if periods.any(|period| period.start < bound && bound < period.end) => {
                    bail!("{flag} falls inside one of the bill's {noun}s, which cannot be cut; use a bill by day")
                }
                _ => {}
            }
        }
        if filter.projects.is_empty() {
            return Ok(Self { since, until, names: None });
        }
        ensure!(
            bill.lines().all(|line| line.session.is_some() || line.folder.is_some()),
            "--project needs a bill that names each row's session or project, and this one is by {noun} alone"
        );
        let by_project = Filter { projects: filter.projects.clone(), ..Filter::default() };
        let is_wanted = |path: &Option<Text>| by_project.keeps(path.as_ref(), None, &Aliases::default());
        let sessions = tables.sessions.iter().filter(|row| is_wanted(&row.project) || is_wanted(&row.repository));
        let names: HashSet<Text> =
            sessions.flat_map(|row| folder_of(&row.file).into_iter().chain([row.session_id.clone()])).collect();
        Ok(Self { since, until, names: Some(names) })
    }

    pub fn keeps(&self, key: &Key) -> bool {
        let name = key.session.as_ref().or(key.folder.as_ref());
        self.since.is_none_or(|since| key.start >= Some(since))
            && self.until.is_none_or(|until| key.start < Some(until))
            && self.names.as_ref().is_none_or(|names| name.is_some_and(|name| names.contains(name)))
    }
}
