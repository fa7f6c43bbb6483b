//! Reads the exports among the roots, scans the rest, and joins them.

use super::folder::ExportFolder;
use super::merge::Unstored;
use crate::client::folders::PROJECTS;
use crate::client::limits::KnownLimits;
use crate::model::Tables;
use crate::model::coverage::compute_coverage;
use crate::scan::{self, Options};
use crate::setup::places::{list_inaccessible_config_directories, roots_to_scan};
use crate::spend::item_costs;
use crate::text::time::Time;
use crate::transcript::discover::unreadable;
use anyhow::{Error, Result, anyhow};
use chrono::Utc;
use std::ops::Range;
use std::path::PathBuf;

/// The tables of `options.roots`, which may be transcripts, exports or both; with no roots, of the
/// client's own folders. They are filtered, and carry the aliases.
pub fn load(options: Options) -> Result<Loaded> {
    Ok(Loading::of_roots(options, &Tables::default(), false)?.onto(Tables::default()))
}

pub struct Loaded {
    pub tables: Tables,
    pub limits: KnownLimits,
    /// The filter's projects that the roots do not hold at any time, most likely mistyped.
    pub unknown_projects: Vec<String>,
    /// The time that the rows cover before any filter, if the options ask for it.
    pub coverage: Option<Range<Time>>,
}

/// The roots' rows, before they join those that were stored.
pub struct Loading {
    pub found: Loaded,
    pub needs_sorting: bool,
    new_costs: Unstored,
    are_items_priced: bool,
}

impl Loading {
    /// Of `stored`, only the rows' ids are looked at. With `allows_empty`, roots without any session are no error.
    pub fn of_roots(mut options: Options, stored: &Tables, allows_empty: bool) -> Result<Self> {
        let searched = roots_to_scan(&options.roots);
        let uses_default_roots = options.roots.is_empty();
        if uses_default_roots {
            options.roots = searched.iter().filter(|folder| folder.join(PROJECTS).is_dir()).cloned().collect();
        }
        let mut exports = Vec::new();
        options.roots.retain(|root| {
            let before = exports.len();
            exports.extend(ExportFolder::find(root));
            exports.len() == before
        });
        let mut tables = Tables::default();
        for export in &exports {
            tables.merge(export.read(options.skipped_tables())?, &Unstored::default());
        }
        let known = tables.requests.iter().chain(&stored.requests);
        options.known_requests = known.map(|row| row.message_id.clone()).collect();
        if options.filter.has_period() {
            options.stored_requests = stored.requests.iter().map(|row| row.message_id.clone()).collect();
        }
        // Merging goes by each row's id, which a sum lacks.
        options.sums_rows &= exports.is_empty();
        let mut scanned = scan::scan(&options)?;
        if uses_default_roots {
            let inaccessible = list_inaccessible_config_directories().into_iter();
            scanned.tables.problems.extend(inaccessible.map(|(path, cause)| unreadable(&path, cause)));
        }
        if let Some(machine) = &options.machine {
            scanned.tables.requests.iter_mut().for_each(|row| row.machine = Some(machine.clone()));
            scanned.tables.side_calls.iter_mut().for_each(|row| row.machine = Some(machine.clone()));
        }
        // Saved files can still add to a history whose transcripts are gone.
        let adds_to_history = has_records(stored) && !scanned.tables.saved_files.is_empty();
        if !has_records(&tables) && !has_records(&scanned.tables) && !adds_to_history && !allows_empty {
            return Err(nothing_found(&searched, &scanned.tables));
        }
        tables.merge(scanned.tables, &scanned.new_costs);
        let unknown_projects = options.filter.unknown_projects(&tables, &options.aliases);
        let current_time = uses_default_roots.then(Utc::now);
        let coverage = if options.needs_coverage { compute_coverage(&tables.requests, current_time) } else { None };
        options.filter.apply(&mut tables, &options.aliases, stored);
        options.aliases.apply(&mut tables);
        Ok(Self {
            needs_sorting: !exports.is_empty(),
            new_costs: scanned.new_costs,
            are_items_priced: options.sums_items(),
            found: Loaded { tables, limits: options.limits, unknown_projects, coverage },
        })
    }

    /// Adds the rows to `stored`, which is not filtered.
    pub fn onto(self, mut stored: Tables) -> Loaded {
        let needs_sorting = self.needs_sorting || stored != Tables::default();
        stored.merge(self.found.tables, &self.new_costs);
        if needs_sorting {
            stored.sort();
        }
        if !self.are_items_priced {
            item_costs::price(&mut stored);
        }
        Loaded { tables: stored, ..self.found }
    }
}

/// Whether a session was read, or a subagent of one.
fn has_records(tables: &Tables) -> bool {
    !tables.sessions.is_empty() || !tables.requests.is_empty() || tables.deliveries.iter().any(|row| row.line.is_some())
}

fn nothing_found(searched: &[PathBuf], scanned: &Tables) -> Error {
    let places = searched.iter().map(|place| format!("\n  {}", place.display()));
    let problems = scanned.problems.iter().take(5).map(|problem| format!("\n  {}: {}", problem.file, problem.detail));
    let lines: String = places.chain(problems).collect();
    let is_empty = scanned.read_files.is_empty() && scanned.problems.is_empty();
    let what = if is_empty { "no transcripts found" } else { "no session could be read" };
    anyhow!("{what}. Searched:{lines}\nName a config folder, a project's folder or a transcript with --root.")
}
