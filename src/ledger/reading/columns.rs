//! Which columns hold what, by their names and their values.

use super::cells::{any_time, is_time};
use super::headings::{self, QUALIFIED, UNITLESS};
use super::hook_totals::HookTotals;
use super::numbers::Readings;
use super::requests::Requests;
use super::times;
use crate::ledger::names::{is_absolute_path, is_id_prefix, uuid_in};
use crate::ledger::options::{Options, Role};
use crate::ledger::sheet::{Format, Record, Sheet, added};
use crate::text::words::some_of;
use anyhow::{Result, anyhow, bail, ensure};

/// A column is judged by this many of its values.
const SAMPLE: usize = 200;

/// For each role its columns, best first. A row uses the first that it fills, since the names in
/// a ledger change as its hook is rewritten.
#[derive(Debug, Default)]
pub struct Columns {
    by_role: [Vec<usize>; Role::ALL.len()],
    /// The time of day, where the date has a column to itself.
    pub clock: Option<usize>,
    /// Set if the file holds the client's telemetry.
    pub hook_totals: Option<HookTotals>,
    /// Set if the file gives no sizes, with the columns of numbers that have no role.
    pub without_amount: Option<Vec<usize>>,
}

impl Columns {
    pub fn of(&self, role: Role) -> &[usize] {
        &self.by_role[role as usize]
    }

    /// `records` are those that `--where` keeps.
    pub fn choose(sheet: &Sheet, records: &[&Record], requests: Option<&Requests>, options: &Options) -> Result<Self> {
        let mut samples = vec![Vec::new(); sheet.columns.len()];
        for record in records {
            for (column, cell) in record.cells() {
                if samples[column].len() < SAMPLE {
                    samples[column].extend(cell.tidy());
                }
            }
        }
        let mut chooser = Chooser { sheet, records, requests, samples, chosen: Self::default() };
        for given in options.map.iter().filter(|given| !given.column.is_empty()) {
            chooser.chosen.by_role[given.role as usize].push(find(sheet, &given.column, "--map")?);
        }
        let is_mapped = |role: Role| options.map.iter().any(|given| given.role == role);
        let hook_totals = HookTotals::of(sheet).filter(|_| !is_mapped(Role::Amount));
        if let Some(totals) = &hook_totals {
            chooser.chosen.by_role[Role::Amount as usize] = totals.columns();
            if !is_mapped(Role::Label) {
                chooser.chosen.by_role[Role::Label as usize] = vec![totals.event];
            }
        }
        // The other attributes of telemetry describe requests, tools and plugins.
        let is_settled =
            |role: Role| hook_totals.is_some() && matches!(role, Role::Label | Role::Amount | Role::Unit | Role::Cost);
        let open = Role::ALL.into_iter().filter(|role| !is_mapped(*role) && !is_settled(*role));
        for role in open.clone() {
            chooser.chosen.by_role[role as usize] = chooser.by_name(role, options)?;
        }
        for role in open {
            if chooser.chosen.of(role).is_empty() {
                chooser.chosen.by_role[role as usize] = chooser.by_values(role).into_iter().collect();
            }
        }
        Ok(Self { hook_totals, ..chooser.finish(is_mapped(Role::Amount))? })
    }
}

pub fn find(sheet: &Sheet, name: &str, flag: &str) -> Result<usize> {
    // In JSON and its corrected copy, a name may open with the keys that lead to its list.
    let has_lists = matches!(sheet.format, Format::Json | Format::JsonLines) || sheet.exactly(added::STATUS).is_some();
    let endings = name.match_indices('.').filter(|_| has_lists).map(|(at, _)| &name[at + 1..]);
    let found = [name].into_iter().chain(endings).find_map(|name| sheet.find(name));
    // Or it may leave out the keys that lead to its value, if only one column ends so.
    let ending = format!(".{name}");
    let nested: Vec<usize> = (0..sheet.columns.len()).filter(|&at| sheet.columns[at].name.ends_with(&ending)).collect();
    let found = found.or_else(|| (nested.len() == 1).then(|| nested[0]));
    found.ok_or_else(|| anyhow!("{flag} names {name:?}, but the columns are {}", some_of(&sheet.names(), 30)))
}

struct Chooser<'a> {
    sheet: &'a Sheet,
    records: &'a [&'a Record],
    requests: Option<&'a Requests>,
    samples: Vec<Vec<String>>,
    chosen: Columns,
}

impl Chooser<'_> {
    fn name(&self, column: usize) -> &str {
        &self.sheet.columns[column].name
    }

    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let sample = &self.samples[column];
        !sample.is_empty() && sample.iter().filter(|text| test(text)).count() * 2 >= sample.len()
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        let is_free = |column: &usize| !self.chosen.by_role.iter().any(|columns| columns.contains(column));
        (0..self.samples.len()).filter(is_free).filter(|&column| !self.name(column).starts_with(added::PREFIX))
    }

    fn by_name(&self, role: Role, options: &Options) -> Result<Vec<usize>> {
        let is_number = |text: &str| Readings::of(text).is_some();
        let fits = |column: usize| match role {
            Role::Time => self.mostly(column, is_time),
            Role::Amount | Role::Cost
                if self.requests.is_some_and(|requests| requests.is_usage(column, self.records)) =>
            {
                false
            }
            // Money that cannot be read is reported, but a `cost_center` is no money.
            Role::Cost if headings::names_only_money(self.name(column)) => !self.samples[column].is_empty(),
            Role::Amount | Role::Cost => self.samples[column].iter().any(|text| is_number(text)),
            Role::Session => self.mostly(column, |text| !text.starts_with(['[', '{'])),
            Role::Unit => self.mostly(column, |text| headings::unit_in(text).is_some()),
            Role::Project | Role::Label => self.mostly(column, |text| !is_number(text)),
        };
        let ranked = self.free().filter_map(|column| Some((headings::rank(self.name(column), role)?, column)));
        let mut ranked: Vec<(usize, usize)> = ranked.filter(|&(_, column)| fits(column)).collect();
        ranked.sort_by_cached_key(|&(rank, column)| {
            let is_second_best = match role {
                Role::Time => self.is_date_only(column),
                Role::Amount => options.unit.is_some() && headings::unit_in(self.name(column)) != options.unit,
                _ => false,
            };
            (is_second_best, rank, column)
        });
        if role == Role::Amount {
            return self.amounts(&ranked);
        }
        Ok(ranked.into_iter().map(|(_, column)| column).collect())
    }

    /// The best column, and the others that stand in for it in rows without it.
    fn amounts(&self, ranked: &[(usize, usize)]) -> Result<Vec<usize>> {
        let Some(&(best_rank, best)) = ranked.first() else { return Ok(Vec::new()) };
        let differs = |other: usize| {
            self.records.iter().any(|record| record.text(best).zip(record.text(other)).is_some_and(|(a, b)| a != b))
        };
        if let Some(&(_, rival)) = ranked[1..].iter().find(|&&(rank, other)| rank == best_rank && differs(other)) {
            let (best, rival) = (self.name(best), self.name(rival));
            bail!("both {best:?} and {rival:?} could be the amount; choose with --map amount=COLUMN");
        }
        let stands_in = |rank: usize| rank < QUALIFIED || rank == UNITLESS || rank == best_rank;
        Ok(ranked.iter().filter(|(rank, _)| stands_in(*rank)).map(|&(_, column)| column).collect())
    }

    /// For a file without a header, or with one in a language that we do not know.
    fn by_values(&self, role: Role) -> Option<usize> {
        let is_unnamed = |column: usize| self.name(column).starts_with("column ");
        let is_word = |text: &str| Readings::of(text).is_none() && !times::is_clock(text);
        let fits = |&column: &usize| match role {
            Role::Time => self.mostly(column, |text| is_time(text) && (is_word(text) || text.len() >= 10)),
            // A column of ids with some other name is as likely to be the rows' own.
            Role::Session => {
                is_unnamed(column)
                    && self.mostly(column, |text| uuid_in(text).is_some() || (is_id_prefix(text) && is_word(text)))
            }
            Role::Project => is_unnamed(column) && self.mostly(column, is_absolute_path),
            Role::Label => is_unnamed(column) && self.mostly(column, is_word),
            Role::Amount => is_unnamed(column) && self.mostly(column, |text| Readings::of(text).is_some()),
            Role::Unit | Role::Cost => false,
        };
        let fitting: Vec<usize> = self.free().filter(fits).collect();
        (fitting.len() == 1).then(|| fitting[0])
    }

    fn is_date_only(&self, column: usize) -> bool {
        let is_day = |text: &str| any_time(text).is_some_and(|stamp| stamp.resolution == times::DAY);
        self.mostly(column, is_day)
    }

    /// Whether this is a log of which hook ran when, and not a ledger whose sizes cannot be read.
    fn gives_no_sizes(&self) -> bool {
        let has = |role| !self.chosen.of(role).is_empty();
        let is_size = |column: usize| headings::rank(self.name(column), Role::Amount).is_some();
        has(Role::Label) && (has(Role::Time) || has(Role::Session)) && !self.free().any(is_size)
    }

    fn finish(mut self, is_amount_mapped: bool) -> Result<Columns> {
        let columns = some_of(&self.sheet.names(), 30);
        if self.chosen.of(Role::Amount).is_empty() {
            ensure!(
                is_amount_mapped || self.gives_no_sizes(),
                "found no amount among its columns ({columns}); name it with --map amount=COLUMN, \
                 or say with --map amount= that it has none"
            );
            let is_numbers = |column: &usize| self.mostly(*column, |text| Readings::of(text).is_some());
            self.chosen.without_amount = Some(self.free().filter(|_| !is_amount_mapped).filter(is_numbers).collect());
        }
        ensure!(
            !self.chosen.of(Role::Time).is_empty() || !self.chosen.of(Role::Session).is_empty(),
            "found neither a time nor a session among its columns ({columns}); \
             name one with --map time=COLUMN or --map session=COLUMN"
        );
        let mut times = self.chosen.of(Role::Time).to_vec();
        if times.iter().any(|&column| self.is_date_only(column)) {
            let clock = times.iter().copied().chain(self.free()).find(|&column| self.mostly(column, times::is_clock));
            times.retain(|column| Some(*column) != clock);
            (self.chosen.by_role[Role::Time as usize], self.chosen.clock) = (times, clock);
        }
        Ok(self.chosen)
    }
}
