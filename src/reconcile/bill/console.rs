//! The Console's two exports: usage, which has tokens, and cost, which has dollars. Their days are UTC's.

use super::statement::{Grain, Kind, Line, NO_MODEL, Statement, WEB_SEARCH};
use super::table::{Cursor, Table, TokenColumns};
use crate::client::models::canonical;
use crate::ledger::{DAY, NumberColumn, TimeColumn, says_total};
use crate::reconcile::rates::{Rates, Terms};
use crate::reconcile::usage::Usage;
use crate::spend::prices::{Prices, web_search_cost};
use anyhow::{Result, bail};
use chrono::TimeDelta;
use foldhash::HashSet;

/// The Batch API's share of the list price.
const BATCH: f64 = 0.5;
/// The columns that say what a row books.
const SUBJECTS: [&str; 9] = [
    "api_key",
    "api_key_id",
    "workspace",
    "usage_type",
    "context_window",
    "token_type",
    "cost_type",
    "inference_geo",
    "speed",
];

/// `None` if the table is neither.
pub fn read(file: &str, table: &Table, prices: &Prices) -> Result<Option<Statement>> {
    let Some(date) = table.column(&["usage_date_utc"]) else { return Ok(None) };
    let figures = Figures::of(table)?;
    let kind = if figures.cost.is_some() { Kind::ConsoleCost } else { Kind::ConsoleUsage };
    let mut statement = Statement::new(file, kind, Grain::Day);
    statement.priced_from_tokens = kind == Kind::ConsoleUsage;
    let date = TimeColumn::of(table.sheet, date, table.options)?;
    let (model, subjects) = (table.column(&["model_version", "model"]), SUBJECTS.map(|name| table.column(&[name])));

    let mut seen = HashSet::default();
    for mut row in table.rows(&mut statement)? {
        // Two rows that differ only in a column that we do not know are still two rows.
        if !seen.insert(row.texts()) {
            statement.repeats += 1;
            continue;
        }
        if date.read(row.record).is_none() && is_a_total(&row, date.column, model) {
            let total =
                figures.cost.and_then(|cost| cost.read(row.record)).filter(|_| table.options.conditions.is_empty());
            statement.stated_total = total.map(|total| (total.value, total.grain / 2.0));
            continue;
        }
        if let Some(stamp) = row.time(date) {
            let length = if stamp.resolution >= DAY { TimeDelta::days(1) } else { TimeDelta::hours(1) };
            let texts = subjects.map(|column| row.text(column));
            let [api_key, _, _, usage_type, context_window, _, cost_type, inference_geo, speed] = texts.clone();
            let named = row.text(model).map(|name| model_id(&name));
            let model = model.map(|_| named.unwrap_or_else(|| other_cost(cost_type)));
            let line = Line {
                identity: format!("{kind:?} {} {model:?} {texts:?}", stamp.clock),
                period: Some(stamp.clock..stamp.clock + length),
                model: model.as_deref().map(Into::into),
                api_key: api_key.map(Into::into),
                ..Line::default()
            };
            let terms =
                Terms { speed, inference_geo, prompt_tokens: context_window.as_deref().map_or(0, least_prompt) };
            let rates = model.and_then(|model| Rates::listed(&model, &terms, prices));
            let share = if usage_type.is_some_and(|kind| kind.eq_ignore_ascii_case("batch")) { BATCH } else { 1.0 };
            statement.lines.extend(figures.lines(&mut row, line, rates, share));
        }
        row.report_to(&mut statement);
    }
    settle_periods(&mut statement);
    Ok(Some(statement))
}

/// A spreadsheet's sum: it says so, or it has figures alone.
fn is_a_total(row: &Cursor, date: usize, model: Option<usize>) -> bool {
    says_total(row.record, false, None) || (row.text(Some(date)).is_none() && row.text(model).is_none())
}

/// A spreadsheet saves a day as its midnight, so a file is by the hour only if some row has another time.
fn settle_periods(statement: &mut Statement) {
    let periods = || statement.lines.iter().flat_map(|line| &line.period);
    let is_daily = periods().all(|period| period.start.time() == chrono::NaiveTime::MIN);
    let mut lines = std::mem::take(&mut statement.lines);
    for period in lines.iter_mut().flat_map(|line| &mut line.period) {
        if is_daily {
            period.end = period.start + TimeDelta::days(1);
        }
        statement.cover(period.clone());
    }
    statement.lines = lines;
}

/// The cost export gives a model as `Claude Opus 4.8`, at times with a date after it.
fn model_id(name: &str) -> String {
    let is_a_date = |word: &str| word.len() == 10 && word.starts_with("20");
    canonical(&name.split_whitespace().filter(|word| !is_a_date(word)).collect::<Vec<_>>().join("-"))
}

/// What stands in a model's place for a cost such as `web_search`.
fn other_cost(cost_type: Option<String>) -> String {
    let named = cost_type.map(|name| name.to_lowercase().replace('_', " ")).filter(|name| name != "token");
    named.unwrap_or_else(|| NO_MODEL.to_owned())
}

/// 200,000 for `> 200k` or `200k-1M`, and 0 for `≤ 200k`.
fn least_prompt(context_window: &str) -> u64 {
    let from = context_window.strip_prefix('>').or_else(|| Some(context_window.split_once('-')?.0));
    let thousands = from.and_then(|from| from.trim().trim_end_matches(['k', 'K']).parse::<u32>().ok());
    u64::from(thousands.unwrap_or(0)) * 1000
}

struct Figures {
    tokens: Option<TokenColumns>,
    cache_write_1h: Option<NumberColumn>,
    web_searches: Option<NumberColumn>,
    cost: Option<NumberColumn>,
    list_price: Option<NumberColumn>,
}

impl Figures {
    fn of(table: &Table) -> Result<Self> {
        let tokens = TokenColumns {
            input: table.numbers(&["usage_input_tokens_no_cache"])?,
            cache_write: table.numbers(&["usage_input_tokens_cache_write_5m", "usage_input_tokens_cache_write"])?,
            cache_read: table.numbers(&["usage_input_tokens_cache_read"])?,
            output: table.numbers(&["usage_output_tokens"])?,
        };
        let is_whole = tokens.are_all_found();
        let cost = table.numbers(&["cost_usd"])?;
        if !is_whole && cost.is_none() {
            bail!(
                "it has usage_date_utc, as the Console's exports do, but neither cost_usd nor all of \
                 usage_input_tokens_no_cache, usage_input_tokens_cache_write_5m, usage_input_tokens_cache_read and \
                 usage_output_tokens"
            );
        }
        Ok(Self {
            tokens: is_whole.then_some(tokens),
            cache_write_1h: table.numbers(&["usage_input_tokens_cache_write_1h"])?,
            web_searches: table.numbers(&["web_search_count"])?,
            cost,
            list_price: table.numbers(&["list_price_usd"])?,
        })
    }

    /// The row's line, and another for its web searches. `share` is what the row pays of `rates`.
    fn lines(&self, row: &mut Cursor, mut line: Line, rates: Option<Rates>, share: f64) -> Vec<Line> {
        let for_an_hour = row.count(self.cache_write_1h);
        let usage = self.tokens.as_ref().and_then(|tokens| tokens.read(row)).zip(for_an_hour);
        line.usage = usage.map(|(usage, for_an_hour)| usage + Usage { cache_write: for_an_hour, ..Usage::default() });
        if let Some(column) = self.cost {
            let cost = row.money(column);
            let listed = self.list_price.and_then(|column| column.read(row.record));
            line.over_list_usd = cost.zip(listed).map_or(0.0, |((usd, _), listed)| usd - listed.value);
            line.rounding = cost.map_or(0.0, |(_, rounding)| rounding);
            return vec![Line { usd: cost.map(|(usd, _)| usd), is_unreadable: cost.is_none(), ..line }];
        }
        line.is_unreadable = line.usage.is_none();
        line.usd = rates.zip(line.usage).map(|(rates, usage)| share * rates.cost(usage, for_an_hour.unwrap_or(0)));
        let searches = row.count(self.web_searches).filter(|count| *count > 0).map(|count| Line {
            identity: format!("{} {WEB_SEARCH}", line.identity),
            model: line.model.as_ref().map(|_| WEB_SEARCH.into()),
            usage: None,
            usd: Some(web_search_cost(count as u64)),
            is_unreadable: false,
            ..line.clone()
        });
        [line].into_iter().chain(searches).collect()
    }
}
