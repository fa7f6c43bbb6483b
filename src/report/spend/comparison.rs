//! A period beside the one before it.

use super::by::{By, Rows};
use super::texts::sender_title;
use super::{bill, headline, owners};
use crate::analysis::project_names::ProjectNames;
use crate::analysis::spend::{Comparison, NamedCost, Pair, Spend, pair_up};
use crate::report::document::{Document, Grid, Tone};
use crate::report::titles::in_words;
use crate::text::time::Zone;
use crate::text::words::{percent, usd};

pub fn pairs(comparison: &Comparison, by: By, names: &ProjectNames) -> Vec<Pair> {
    pair_up(costs(&comparison.spend, by, names), costs(&comparison.before.spend, by, names))
}

fn costs(spend: &Spend, by: By, names: &ProjectNames) -> Vec<NamedCost> {
    match by.rows(spend) {
        Rows::Parts => spend.parts.iter().map(|part| (in_words(part.part.as_str()), part.cost_usd)).collect(),
        Rows::Owners(rows) => rows.iter().map(|owner| (owners::name(owner), owner.text_usd)).collect(),
        Rows::Senders(source) => spend.senders_of(source).map(|it| (sender_title(it), it.texts.cost_usd)).collect(),
        Rows::Groups(rows) => {
            rows.iter().map(|row| (bill::group_name(by, row.name.as_ref(), names), row.billed.total_usd)).collect()
        }
    }
}

pub fn document(comparison: &Comparison, by: By, pairs: &[Pair], zone: Zone) -> Document {
    let (before, mut document) = (&comparison.before, Document::default());
    let [start, middle] = [before.since, before.until].map(|time| zone.minute(Some(time)));
    document.paragraph(Tone::Plain, format!("From {middle}: {}", headline(&comparison.spend)));
    document.paragraph(Tone::Plain, format!("Before, from {start}: {}", headline(&before.spend)));
    let uncovered_period = match (before.is_covered, comparison.is_covered) {
        (true, true) => None,
        (false, true) => Some("the earlier period"),
        (true, false) => Some("the later period"),
        (false, false) => Some("either period"),
    };
    if let Some(period) = uncovered_period {
        document
            .paragraph(Tone::Warning, format!("The change is unknown: the transcripts do not cover all of {period}."));
    }
    let row = |Pair { name, before_usd, cost_usd }: &Pair| {
        let costs = if uncovered_period.is_some() { None } else { before_usd.zip(*cost_usd) };
        let known = costs.map(|(before, now)| change_in_words(now - before, before));
        let (change, share) = known.unwrap_or_else(|| ("unknown".to_owned(), Some(String::new())));
        let cost = |cost: &Option<f64>| cost.map_or_else(|| "unpriced".to_owned(), usd);
        [name.clone(), cost(before_usd), cost(cost_usd), change, share.unwrap_or_else(|| "new".to_owned())]
    };
    if !pairs.is_empty() {
        document.grid(Grid::new(&[by.title()], &["Before", "Now", "Change", "By"]).with_rows(pairs.iter().map(row)));
    }
    if matches!(by.rows(&comparison.spend), Rows::Owners(_) | Rows::Senders(_)) {
        document.paragraph(Tone::Muted, "The figures are what the requests paid to carry each one's text.");
    }
    document
}

/// In dollars, and as a share of what was spent before, if anything was.
pub fn change_in_words(change: f64, before: f64) -> (String, Option<String>) {
    let sign = if change < 0.0 { "-" } else { "+" };
    (format!("{sign}{}", usd(change.abs())), (before > 0.0).then(|| format!("{sign}{}", percent(change.abs(), before))))
}
