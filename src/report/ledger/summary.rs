//! A ledger's sums as tables: by status, by label, by project, and what was never booked.

use super::headline::{add_count, add_total, figure, unit_name};
use crate::analysis::project_names::ProjectNames;
use crate::ledger::Status;
use crate::ledger::summary::{Count, Summary, Total};
use crate::model::Text;
use crate::report::document::{Document, Grid, Tone};
use crate::text::words::{grouped, grouped_or_unknown, percent};

/// The most lines of a table or a list. JSON and CSV have all.
pub const SHOWN: usize = 25;

/// The figures for any set of rows, such as one project's.
pub fn add_summary(document: &mut Document, summary: &Summary, projects: &ProjectNames) {
    let unreadable = summary.statuses.get(&Status::Unreadable).copied().unwrap_or(0);
    summary.totals.iter().for_each(|total| add_total(document, total, unreadable));
    summary.without_amounts.iter().for_each(|log| add_count(document, &log.total));
    let line = |(status, rows): (&Status, &usize)| {
        let meaning = match status {
            Status::Confirmed if summary.totals.is_empty() => "it arrived whole",
            status => meaning(*status),
        };
        [status.name().to_owned(), meaning.to_owned(), grouped(*rows as u64)]
    };
    document.grid(Grid::new(&["status", "meaning"], &["rows"]).with_rows(summary.statuses.iter().map(line)));
    for total in &summary.totals {
        let in_unit = if summary.totals.len() > 1 { format!(", in {}", unit_name(total.unit)) } else { String::new() };
        for (what, groups, names) in
            [("label", &summary.by_label, None), ("project", &summary.by_project, Some(projects))]
        {
            let groups: Vec<&Total> = groups.iter().filter(|group| group.unit == total.unit).collect();
            if groups.iter().any(|group| group.name.is_some()) {
                document.heading(format!("By {what}{in_unit}"));
                add_totals(document, what, &groups, names);
            }
        }
    }
    if let Some(log) = &summary.without_amounts {
        for (what, counts, names) in [("label", &log.by_label, None), ("project", &log.by_project, Some(projects))] {
            if counts.iter().any(|count| count.name.is_some()) {
                document.heading(format!("By {what}, in rows"));
                add_counts(document, what, counts, names);
            }
        }
    }
    if !summary.unbooked.is_empty() {
        document.heading("Sent by hooks, and never booked");
        let rows = summary.unbooked.iter().take(SHOWN).map(|total| {
            let [units, tokens] = [total.received_units, total.received_tokens].map(grouped_or_unknown);
            [total.label.to_string(), grouped(total.deliveries as u64), units, tokens]
        });
        document.grid(Grid::new(&["hook"], &["deliveries", "units received", "tokens received"]).with_rows(rows));
        add_rest(document, summary.unbooked.len());
    }
}

/// What is booked is the sum of the three columns after it.
fn add_totals(document: &mut Document, what: &str, groups: &[&Total], names: Option<&ProjectNames>) {
    let rows = groups.iter().take(SHOWN).map(|group| {
        let if_verified = |cell: String| if group.unverified_rows < group.rows { cell } else { "unknown".to_owned() };
        let sign = if group.overstatement < 0.0 { "-" } else { "" };
        [
            name_of(group.name.as_ref(), names),
            figure(group.booked),
            figure(group.unverified),
            if_verified(figure(group.verified_received)),
            if_verified(figure(group.overstatement)),
            if_verified(format!("{sign}{}", percent(group.overstatement.abs(), group.booked))),
            grouped_or_unknown(group.received_tokens),
        ]
    });
    let figures = ["booked", "unverified", "received", "overstated", "share", "our tokens"];
    document.grid(Grid::new(&[what], &figures).with_rows(rows));
    add_rest(document, groups.len());
}

fn add_counts(document: &mut Document, what: &str, counts: &[Count], names: Option<&ProjectNames>) {
    let rows = counts.iter().take(SHOWN).map(|count| {
        let Count { rows, unverified_rows, confirmed, overstated, read_back, not_delivered, .. } = *count;
        let figures = [rows, unverified_rows, confirmed, overstated, read_back, not_delivered];
        [name_of(count.name.as_ref(), names)]
            .into_iter()
            .chain(figures.map(|it| grouped(it as u64)))
            .collect::<Vec<_>>()
    });
    let figures = ["rows", "unverified", "whole", "in part", "read back", "nothing"];
    document.grid(Grid::new(&[what], &figures).with_rows(rows));
    add_rest(document, counts.len());
}

/// `projects` is given if it is a project's name.
fn name_of(name: Option<&Text>, projects: Option<&ProjectNames>) -> String {
    projects.map_or(name.map_or("(none)", |name| name), |projects| projects.get(name)).to_owned()
}

pub fn add_rest(document: &mut Document, all: usize) {
    if all > SHOWN {
        document.paragraph(
            Tone::Muted,
            format!("{} more are in `shortfall ledger --format json`.", grouped((all - SHOWN) as u64)),
        );
    }
}

fn meaning(status: Status) -> &'static str {
    match status {
        Status::Confirmed => "it books what arrived",
        Status::Overstated => "only a preview or a cut text arrived",
        Status::ReadBack => "previewed, and the rest was read or rescued",
        Status::NotDelivered => "the hook ran and nothing arrived",
        Status::Unmatched => "no hook of its session fits",
        Status::Mismatch => "the amount fits no size of its hook's text",
        Status::Ambiguous => "several deliveries fit, with different results",
        Status::Unverifiable => "no transcript shows it",
        Status::Unreadable => "it could not be read, and is in no total",
    }
}
