//! The tables of whole requests. In each, "Cost" is a share of the total.

use super::by::By;
use super::texts::cost;
use crate::analysis::project_names::ProjectNames;
use crate::analysis::spend::{Bill, BillGroup, PartCost, RebuildCost, Spend};
use crate::model::Text;
use crate::report::document::{Document, Grid};
use crate::report::titles::{in_words, short_session_id};
use crate::text::words::{grouped, percent, signed, usd};

/// One of a bill's sums.
pub fn billed_cost(billed: &Bill, amount: Option<f64>) -> String {
    cost(amount, billed.unpriced_requests > 0).unwrap_or_else(|| "unpriced".to_owned())
}

pub fn parts(spend: &Spend) -> Grid {
    let row = |part: &PartCost| {
        let share = part.share_of_bill.map(|share| percent(share, 1.0)).unwrap_or_default();
        [in_words(part.part.as_str()), signed(part.tokens), billed_cost(&spend.billed, part.cost_usd), share]
    };
    Grid::new(&["Where it went"], &["Tokens", "Cost", "Of bill"]).with_rows(spend.parts.iter().map(row))
}

pub fn add_rebuilds(spend: &Spend, document: &mut Document) {
    let row = |rebuild: &RebuildCost| {
        let extra = rebuild.cost_usd.map_or_else(|| "unpriced".to_owned(), usd);
        [in_words(rebuild.cause.as_str()), grouped(rebuild.requests), grouped(rebuild.tokens), extra]
    };
    if !spend.rebuilds.is_empty() {
        let grid = Grid::new(&["Of that, cache rebuilds"], &["Requests", "Tokens", "Over reading"]);
        document.grid(grid.with_rows(spend.rebuilds.iter().map(row)));
    }
}

pub fn kinds(billed: &Bill) -> Grid {
    let kinds = [
        ("input", billed.input_tokens, billed.input_usd),
        ("output", billed.output_tokens, billed.output_usd),
        ("5-minute cache writes", billed.cache_write_5m_tokens, billed.cache_write_5m_usd),
        ("1-hour cache writes", billed.cache_write_1h_tokens, billed.cache_write_1h_usd),
        ("cache reads", billed.cache_read_tokens, billed.cache_read_usd),
        ("advisor", billed.advisor_tokens, billed.advisor_usd),
        ("side calls", billed.side_call_tokens, billed.side_calls_usd),
        ("total", billed.tokens(), billed.total_usd),
    ];
    let rows = kinds
        .into_iter()
        .filter(|(_, tokens, _)| *tokens > 0)
        .map(|(kind, tokens, usd)| [kind.to_owned(), grouped(tokens), billed_cost(billed, usd)]);
    let fast = billed.fast_mode_usd.map(|fast| ["of it, in fast mode".to_owned(), String::new(), usd(fast)]);
    Grid::new(&["Billed"], &["Tokens", "Cost"]).with_rows(rows.chain(fast))
}

pub fn group_name(by: By, name: Option<&Text>, names: &ProjectNames) -> String {
    match (by, name) {
        (By::Session, Some(id)) => short_session_id(id),
        (By::Machine, None) => "not named".to_owned(),
        (By::Project, _) | (_, None) => names.get(name).to_owned(),
        (_, Some(name)) => name.to_string(),
    }
}

pub fn groups(by: By, groups: &[BillGroup], names: &ProjectNames) -> Grid {
    let row = |BillGroup { name, billed }: &BillGroup| {
        [
            group_name(by, name.as_ref(), names),
            grouped(billed.requests),
            grouped(billed.new_input_tokens()),
            grouped(billed.cache_read_tokens),
            grouped(billed.output_tokens),
            billed_cost(billed, billed.total_usd),
        ]
    };
    let figures = ["Requests", "New input", "Cache reads", "Output", "Cost"];
    Grid::new(&[by.title()], &figures).with_rows(groups.iter().map(row))
}
