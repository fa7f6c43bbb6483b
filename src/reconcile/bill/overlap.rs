//! Sees that no use counts twice, however many rows or files book it.

use super::statement::{Grain, Kind, Line, Statement};
use crate::text::words::{counted, usd};
use anyhow::{Result, bail, ensure};
use foldhash::{HashMap, HashSet};

/// Drops what `statements` repeat, and returns what the user should know of that.
pub fn remove(statements: &mut [Statement]) -> Result<Vec<String>> {
    ensure_one_shape(statements)?;
    let mut warnings = Vec::new();
    for statement in statements.iter_mut() {
        // The Console's reader has compared whole rows.
        if !statement.kind.is_console() {
            drop_repeats_within(statement);
        }
        warnings.extend(total_that_differs(statement));
    }
    warnings.extend(drop_repeats_between(statements)?);
    for Statement { file, repeats, .. } in statements.iter().filter(|statement| statement.repeats > 0) {
        warnings.push(format!("{file}: left out {} that the bill already holds.", counted(*repeats, "row")));
    }
    warnings.extend(join_usage_to_costs(statements));
    Ok(warnings)
}

/// Rows of two shapes cannot be told to be the same use or another.
fn ensure_one_shape(statements: &[Statement]) -> Result<()> {
    let shape = |statement: &Statement| {
        let has_projects = statement.grain == Grain::Day && statement.lines.iter().any(|line| line.folder.is_some());
        let is_hourly = statement.kind == Kind::ConsoleUsage && statement.lines.iter().any(is_an_hour);
        let grain = if is_hourly { "hour" } else { statement.grain.noun() };
        format!("{} by {grain}{}", statement.kind.in_words(), if has_projects { " and project" } else { "" })
    };
    let mut firsts = HashMap::<bool, (&Statement, String)>::default();
    for statement in statements.iter().filter(|statement| !statement.lines.is_empty()) {
        let own = shape(statement);
        firsts.entry(statement.kind == Kind::ConsoleCost).or_insert_with(|| (statement, own.clone()));
        for (first, shape) in firsts.values() {
            let go_together = first.kind != statement.kind && first.kind.is_console() && statement.kind.is_console();
            ensure!(
                *shape == own || go_together,
                "{} is {shape}, and {} is {own}. They may book the same use twice; give one at a time",
                first.file,
                statement.file
            );
        }
    }
    Ok(())
}

fn is_an_hour(line: &Line) -> bool {
    line.period.as_ref().is_some_and(|period| (period.end - period.start).num_hours() == 1)
}

/// Equal for two lines that say the same.
fn content(line: &Line) -> (String, Option<i64>, Option<u64>) {
    (line.identity.clone(), line.usage.map(|usage| usage.total()), line.usd.map(f64::to_bits))
}

fn drop_repeats_within(statement: &mut Statement) {
    let (mut seen, before) = (HashSet::default(), statement.lines.len());
    statement.lines.retain(|line| seen.insert(content(line)));
    statement.repeats += before - statement.lines.len();
}

fn total_that_differs(statement: &Statement) -> Option<String> {
    let (total, rounding) = statement.stated_total?;
    let sum: f64 = statement.lines.iter().filter_map(|line| line.usd).sum();
    let file = &statement.file;
    ((total - sum).abs() > rounding + 1e-6)
        .then(|| format!("{file}: its total is {}, but its rows add up to {}. The rows count.", usd(total), usd(sum)))
}

/// What one statement books under one identity.
#[derive(Clone, Copy, Default, PartialEq)]
struct Booked {
    tokens: i64,
    usd: f64,
    /// In the statement's first or last period, which it may hold only in part.
    is_at_an_end: bool,
}

fn booked(statement: &Statement) -> HashMap<String, Booked> {
    let mut all = HashMap::<String, Booked>::default();
    for line in &statement.lines {
        let booked = all.entry(line.identity.clone()).or_default();
        booked.tokens += line.usage.map_or(0, |usage| usage.total());
        booked.usd += line.usd.unwrap_or(0.0);
        let ends = line.period.as_ref().zip(statement.span.as_ref());
        booked.is_at_an_end = ends.is_none_or(|(period, span)| period.start <= span.start || period.end >= span.end);
    }
    all
}

/// Of two copies of a row, the larger stays: it was saved later. ccusage's periods name no machine, so two reports that
/// share no row at all are of two machines, and add up.
fn drop_repeats_between(statements: &mut [Statement]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    // For each identity, the statements whose rows count.
    let mut holders = HashMap::<String, Vec<(usize, Booked)>>::default();
    for (at, statement) in statements.iter().enumerate() {
        let own = booked(statement);
        let earlier =
            || own.iter().flat_map(|(id, new)| holders.get(id).into_iter().flatten().map(move |old| (old, new)));
        let is_same = |old: &Booked, new: &Booked| old.tokens == new.tokens && (old.tokens > 0 || old.usd == new.usd);
        let names_its_use = statement.kind != Kind::Ccusage || statement.grain == Grain::Session;
        let copies: HashSet<usize> = earlier()
            .filter(|((_, old), new)| names_its_use || is_same(old, new))
            .map(|((other, _), _)| *other)
            .collect();
        let conflicts = earlier().filter(|((other, old), new)| {
            copies.contains(other) && !names_its_use && !is_same(old, new) && !old.is_at_an_end && !new.is_at_an_end
        });
        if let Some(other) = conflicts.map(|((other, _), _)| *other).min() {
            bail!(
                "{} and {} share some rows and differ in others, as two time zones' reports do; give one at a time",
                statements[other].file,
                statement.file
            );
        }
        if let Some(other) = earlier().map(|((other, _), _)| *other).filter(|other| !copies.contains(other)).min() {
            warnings.push(format!(
                "{} and {} have other figures for the same {}, so they are added up, as two machines' reports. \
                 If they are of one machine, give only the later.",
                statements[other].file,
                statement.file,
                statement.grain.noun()
            ));
        }
        for (identity, new) in own {
            let held = holders.entry(identity).or_default();
            match held.iter_mut().find(|(other, _)| copies.contains(other)) {
                Some(old) if (new.tokens, new.usd) > (old.1.tokens, old.1.usd) => *old = (at, new),
                Some(_) => {}
                None => held.push((at, new)),
            }
        }
    }
    for (at, statement) in statements.iter_mut().enumerate() {
        let before = statement.lines.len();
        statement.lines.retain(|line| holders[&line.identity].iter().any(|(holder, _)| *holder == at));
        statement.repeats += before - statement.lines.len();
    }
    Ok(warnings)
}

/// Where the Console's costs book a day, its usage only lends its tokens.
fn join_usage_to_costs(statements: &mut [Statement]) -> Option<String> {
    let day = |line: &Line| line.period.as_ref().map(|period| period.start.date());
    let costs = statements.iter().filter(|statement| statement.kind == Kind::ConsoleCost);
    let costed: HashSet<_> = costs.flat_map(|statement| &statement.lines).map(day).collect();
    let mut is_joined = false;
    for statement in statements.iter_mut().filter(|statement| statement.kind == Kind::ConsoleUsage) {
        for line in statement.lines.iter_mut().filter(|line| costed.contains(&day(line))) {
            (line.usd, line.is_unreadable, is_joined) = (Some(0.0), false, true);
        }
        statement.priced_from_tokens = statement.lines.iter().any(|line| !costed.contains(&day(line)));
    }
    is_joined.then(|| {
        "The usage and the costs book the same days, which count once: dollars are from the costs, tokens from the usage."
            .to_owned()
    })
}
