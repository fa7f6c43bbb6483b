//! The `api_request` events among Claude Code's OpenTelemetry logs. Each books one request.

use super::statement::{Grain, Kind, Line, Statement};
use super::table::{Table, TokenColumns};
use crate::client::models::canonical;
use crate::ledger::telemetry::{EVENT_NAME, REQUEST_EVENT, TIME};
use crate::ledger::{Format, TimeColumn};
use crate::reconcile::rates::{Rates, Terms};
use crate::spend::prices::Prices;
use anyhow::{Context, Result, ensure};
use chrono::TimeDelta;

/// `None` if the table holds no events. They may also have been flattened, to a row for each.
pub fn read(file: &str, table: &Table, prices: &Prices) -> Result<Option<Statement>> {
    let mut statement = Statement::new(file, Kind::Telemetry, Grain::Request);
    statement.repeats = table.sheet.repeats;
    let event = table.column(&[EVENT_NAME]);
    if event.is_none() && table.sheet.format != Format::Otlp {
        return Ok(None);
    }
    let mut rows = table.rows(&mut statement)?;
    rows.retain(|row| row.text(event).is_some_and(|name| name.trim_start_matches("claude_code.") == REQUEST_EVENT));
    if rows.is_empty() {
        return Ok(Some(statement));
    }
    let time = table.column(&[TIME, "event.timestamp", "timestamp"]).context("its events have no time")?;
    let time = TimeColumn::of(table.sheet, time, table.options)?;
    let tokens = TokenColumns {
        input: table.numbers(&["input_tokens"])?,
        cache_write: table.numbers(&["cache_creation_tokens"])?,
        cache_read: table.numbers(&["cache_read_tokens"])?,
        output: table.numbers(&["output_tokens"])?,
    };
    ensure!(
        tokens.are_all_found(),
        "its events lack one of input_tokens, cache_creation_tokens, cache_read_tokens and output_tokens"
    );
    let (cost, cache_write_1h) = (table.numbers(&["cost_usd"])?, table.numbers(&["cache_creation_1h_tokens"])?);
    let [session, model, query_source, request, sequence, speed] =
        ["session.id", "model", "query_source", "request_id", "event.sequence", "speed"]
            .map(|name| table.column(&[name]));
    statement.priced_from_tokens = cost.is_none();

    for mut row in rows {
        if let Some(stamp) = row.time(time) {
            let usage = tokens.read(&mut row);
            let usd = match cost {
                Some(cost) => row.money(cost).map(|(usd, _)| usd),
                None => usage.zip(row.text(model)).zip(row.count(cache_write_1h)).and_then(|((usage, model), hour)| {
                    let terms = Terms {
                        speed: row.text(speed),
                        inference_geo: None,
                        prompt_tokens: usage.prompt_tokens() as u64,
                    };
                    Some(Rates::listed(&model, &terms, prices)?.cost(usage, hour))
                }),
            };
            let period = stamp.clock..stamp.clock + TimeDelta::milliseconds(stamp.resolution.max(1));
            statement.cover(period.clone());
            statement.lines.push(Line {
                // Not the request's id alone: some gateways give every request the same.
                identity: format!("{} {:?}", stamp.clock, [session, request, sequence, model].map(|it| row.text(it))),
                period: Some(period),
                session: row.text(session).map(Into::into),
                model: row.text(model).map(|model| canonical(&model).into()),
                query_source: row.text(query_source).map(Into::into),
                usage,
                usd,
                is_unreadable: if cost.is_some() { usd.is_none() } else { usage.is_none() },
                ..Line::default()
            });
        }
        row.report_to(&mut statement);
    }
    Ok(Some(statement))
}
