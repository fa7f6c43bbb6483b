//! ccusage's JSON reports.
//!
//! A report is a list of rows under a key that names it, with `totals` beside it. Each row is read by its models, and
//! the row's own figures only serve to check those.

use super::statement::{Agent, Grain, Kind, Line, NO_MODEL, Statement, Unreadable};
use crate::client::models::canonical;
use crate::reconcile::rates::{Rates, Terms};
use crate::reconcile::usage::Usage;
use crate::spend::prices::Prices;
use crate::text::time;
use anyhow::{Context, Result, bail, ensure};
use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use serde_json::Value;
use std::ops::Range;

/// Each report's key, finest first: `--sections` writes several reports of the same use.
const REPORTS: [(&str, Grain); 6] = [
    ("daily", Grain::Day),
    ("sessions", Grain::Session),
    ("session", Grain::Session),
    ("blocks", Grain::Block),
    ("weekly", Grain::Week),
    ("monthly", Grain::Month),
];
/// What tells the report where its list stands alone.
const ROW_KEYS: [(&str, Grain); 5] = [
    ("date", Grain::Day),
    ("sessionId", Grain::Session),
    ("startTime", Grain::Block),
    ("week", Grain::Week),
    ("month", Grain::Month),
];
/// Before release 20, a "session" is a project's folder, under this `projectPath`, or the subagents of one session.
const NO_PATH: &str = "Unknown Project";
const INSTANT: TimeDelta = TimeDelta::milliseconds(1);

/// `None` if `document` is no such report.
pub fn read(file: &str, document: &Value, prices: &Prices) -> Result<Option<Statement>> {
    let Some((grain, rows)) = rows_of(document) else { return Ok(None) };
    let is_a_folder = |row: &&Value| row["projectPath"] == NO_PATH || row["sessionId"] == "subagents";
    let grain = if grain == Grain::Session && rows.iter().any(is_a_folder) { Grain::Project } else { grain };
    ensure!(
        !rows.iter().any(|row| row["models"].is_object()),
        "this is ccusage's report on another agent; make one with `ccusage claude daily --json`"
    );
    let mut reader = Reader { statement: Statement::new(file, Kind::Ccusage, grain), prices, place: String::new() };
    for (number, row) in (1..).zip(rows).filter(|(_, row)| row["isGap"] != true) {
        reader.place = format!("row {number}");
        if let Err(error) = reader.add_row(row) {
            reader.report(error.to_string());
        }
    }
    reader.statement.stated_total = number(&document["totals"]["totalCost"]).map(|total| (total, 0.0));
    Ok(Some(reader.statement))
}

fn rows_of(document: &Value) -> Option<(Grain, Vec<&Value>)> {
    if let Some((grain, rows)) = REPORTS.iter().find_map(|(key, grain)| Some((*grain, document[key].as_array()?))) {
        return Some((grain, rows.iter().collect()));
    }
    if let Some(projects) = document["projects"].as_object() {
        return Some((Grain::Day, projects.values().filter_map(Value::as_array).flatten().collect()));
    }
    if document["entries"].is_array() && document["sessionId"].is_string() {
        return Some((Grain::Session, vec![document]));
    }
    let rows = document.as_array()?;
    let first = rows.first().filter(|row| row.get("modelBreakdowns").or(row.get("tokenCounts")).is_some())?;
    ROW_KEYS.iter().find(|(key, _)| first.get(key).is_some()).map(|(_, grain)| (*grain, rows.iter().collect()))
}

struct Reader<'a> {
    statement: Statement,
    prices: &'a Prices,
    place: String,
}

impl Reader<'_> {
    fn report(&mut self, reason: String) {
        self.statement.unreadable.push(Unreadable { place: self.place.clone(), reason });
    }

    fn add_row(&mut self, row: &Value) -> Result<()> {
        let line = self.subject_of(row)?;
        let parts = row["agents"].as_array().map_or(std::slice::from_ref(row), Vec::as_slice);
        parts.iter().for_each(|part| self.add_models(part, Line { agent: agent_of(part), ..line.clone() }));
        Ok(())
    }

    /// A line that says what the row is about, and has no figures yet.
    fn subject_of(&mut self, row: &Value) -> Result<Line> {
        let grain = self.statement.grain;
        let keys = ["date", "week", "month", "sessionId", "startTime", "period"];
        let name = keys.iter().find_map(|key| row[key].as_str()).context("it names no day, period or session")?.trim();
        let path = row["projectPath"].as_str().filter(|path| *path != NO_PATH);
        let mut line = Line { folder: row["project"].as_str().map(Into::into), ..Line::default() };
        line.identity = format!("{name} {:?} {path:?}", line.folder);
        match grain {
            Grain::Session => line.session = Some(name.into()),
            Grain::Project => line.folder = path.unwrap_or(name).split(['/', '\\']).next().map(Into::into),
            _ => line.period = Some(period_of(grain, name, row).with_context(|| format!("{name:?} is no date"))?),
        }
        let activity = |key: &str| instants(row.get(key).unwrap_or(&row["metadata"][key]));
        match (&line.period, activity("lastActivity"), instants(&row["actualEndTime"])) {
            (Some(block), _, Some(last)) => self.statement.cover(block.start..last.end),
            (Some(period), ..) => self.statement.cover(period.clone()),
            (None, Some(last), _) => {
                self.statement.cover(activity("firstActivity").unwrap_or(last.clone()).start..last.end)
            }
            _ => {}
        }
        Ok(line)
    }

    fn add_models(&mut self, row: &Value, line: Line) {
        let total = row.get("totalCost").or(row.get("costUSD"));
        let Some(models) = row["modelBreakdowns"].as_array().filter(|models| !models.is_empty()) else {
            return self.add_line(line, usage_of_row(row), total);
        };
        let first = self.statement.lines.len();
        for model in models {
            let name = model["modelName"].as_str().map_or(NO_MODEL.to_owned(), canonical);
            let identity = format!("{} {}", line.identity, model["modelName"]);
            self.add_line(
                Line { model: Some(name.into()), identity, ..line.clone() },
                usage_of(model),
                model.get("cost"),
            );
        }
        let Some(total) = total else { return };
        let of_models: f64 = self.statement.lines[first..].iter().filter_map(|line| line.usd).sum();
        match number(total).map(|total| total - of_models) {
            Some(rest) if rest.abs() > 1e-6 => {
                self.statement.lines.push(Line { model: Some(NO_MODEL.into()), usd: Some(rest), ..line });
            }
            Some(_) => {}
            None => self.report(format!("its total cost is {total}; its models' costs are counted")),
        }
    }

    fn add_line(&mut self, mut line: Line, usage: Result<Usage>, cost: Option<&Value>) {
        line.identity += &format!(" {:?}", line.agent);
        line.usage = usage.inspect_err(|error| self.report(error.to_string())).ok();
        if let Some(cost) = cost {
            line.usd = number(cost);
            line.is_unreadable = line.usd.is_none();
            if line.is_unreadable {
                self.report(format!("its cost is {cost}"));
            }
        } else {
            // A report made with `--no-cost`.
            let rates = line.model.as_ref().and_then(|model| Rates::listed(model, &Terms::default(), self.prices));
            line.usd = rates.zip(line.usage).map(|(rates, usage)| rates.cost(usage, 0));
            line.is_unreadable = line.usage.is_none();
            self.statement.priced_from_tokens = true;
        }
        self.statement.lines.push(line);
    }
}

fn agent_of(row: &Value) -> Agent {
    let listed = row["metadata"]["agents"].as_array().into_iter().flatten();
    let agents: Vec<&str> = listed.chain([&row["agent"]]).filter_map(Value::as_str).filter(|it| *it != "all").collect();
    let others: Vec<&str> = agents.iter().copied().filter(|agent| *agent != "claude").collect();
    match others.len() {
        0 => Agent::ClaudeCode,
        count if count < agents.len() => Agent::SharedWith(others.join(", ").into()),
        _ => Agent::Other(others.join(", ").into()),
    }
}

fn period_of(grain: Grain, name: &str, row: &Value) -> Option<Range<NaiveDateTime>> {
    if grain == Grain::Month {
        let month = midnight(&format!("{name}-01"))?;
        return Some(month..month.checked_add_months(Months::new(1))?);
    }
    if grain == Grain::Block {
        return Some(instants(&row["startTime"])?.start..instants(&row["endTime"])?.start);
    }
    midnight(name).map(|start| start..start + TimeDelta::days(if grain == Grain::Week { 7 } else { 1 }))
}

fn midnight(date: &str) -> Option<NaiveDateTime> {
    let day = NaiveDate::parse_from_str(date, "%F").ok().filter(|day| (2000..3000).contains(&day.year()))?;
    Some(day.and_time(NaiveTime::MIN))
}

/// The instants that a time may stand for. A bare date is a day in any zone.
fn instants(value: &Value) -> Option<Range<NaiveDateTime>> {
    let text = value.as_str()?;
    let exact = time::parse(text).map(|time| time.naive_utc()..time.naive_utc() + INSTANT);
    exact.or_else(|| midnight(text).map(|day| day - TimeDelta::hours(14)..day + TimeDelta::hours(36)))
}

fn usage_of_row(row: &Value) -> Result<Usage> {
    match row["entries"].as_array() {
        Some(responses) => responses.iter().map(usage_of).sum(),
        None => usage_of(row.get("tokenCounts").unwrap_or(row)),
    }
}

fn usage_of(counts: &Value) -> Result<Usage> {
    let count = |keys: &[&str]| {
        let Some(value) = keys.iter().find_map(|key| counts.get(key)) else { bail!("it has no {}", keys[0]) };
        let count = number(value).filter(|count| (0.0..Usage::LARGEST_COUNT).contains(count));
        count.map(|count| count as i64).with_context(|| format!("its {} is {value}", keys[0]))
    };
    Ok(Usage {
        input: count(&["inputTokens"])?,
        cache_write: count(&["cacheCreationTokens", "cacheCreationInputTokens"])?,
        cache_read: count(&["cacheReadTokens", "cacheReadInputTokens"])?,
        output: count(&["outputTokens"])?,
    })
}

fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.abs() < Usage::LARGEST_COUNT)
}
