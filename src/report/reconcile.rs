//! A bill beside the transcripts, in words.

use super::document::{Document, Grid, Tone};
use super::titles::short_session_id;
use crate::reconcile::{Explanation, Reason, Reconciliation, Row, Summary};
use crate::text::time::{self, Zone};
use crate::text::words::{counted, grouped, percent, some_of, usd};

/// How many differences are listed for each reason.
const TOP: usize = 3;
const MOST_UNREADABLE: usize = 20;

/// How much a document shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    /// Each reason's largest differences.
    Largest,
    All,
}

/// `bill` is what the sentence calls it.
fn headline(summary: &Summary, bill: &str) -> (Tone, String) {
    let at_least = |is_lower_bound| if is_lower_bound { "at least " } else { "" };
    let totals = format!(
        "The {bill} is {}{} and the transcripts come to {}{}",
        at_least(summary.billed_is_lower_bound),
        usd(summary.billed_usd),
        at_least(summary.transcripts_is_lower_bound),
        usd(summary.transcripts_usd)
    );
    let is_whole = !summary.billed_is_lower_bound && !summary.transcripts_is_lower_bound;
    if summary.reasons.is_empty() && is_whole {
        return (Tone::Good, format!("{totals}. They agree in every row."));
    }
    if summary.gross_difference_usd == 0.0 {
        return (Tone::Warning, format!("{totals}. Not every row could be compared in dollars."));
    }
    let gap = match summary.difference_usd {
        0.0 => String::new(),
        gap => format!(": the {bill} is {} {}", usd(gap.abs()), if gap > 0.0 { "higher" } else { "lower" }),
    };
    let (gross, unknown) = (summary.gross_difference_usd, summary.gross_unexplained_usd);
    let cancel = match usd(gross) == usd(summary.difference_usd.abs()) {
        true => String::new(),
        false => format!(" Differences in both directions add up to {}.", usd(gross)),
    };
    let explained = match summary.gross_explained_usd() {
        _ if unknown == 0.0 => "All of that is explained.".to_owned(),
        0.0 => "None of that is explained.".to_owned(),
        known => format!(
            "Of that, {} ({}) is explained and {} is not known.",
            usd(known),
            percent(known, gross),
            usd(unknown)
        ),
    };
    let tone = if unknown < 0.005 && is_whole { Tone::Plain } else { Tone::Warning };
    (tone, format!("{totals}{gap}.{cancel} {explained}"))
}

/// The headline, the reasons and the period. It names no file, project, model or key, so a redacted page may hold it.
pub fn add_summary(result: &Reconciliation, document: &mut Document) {
    // On a page, "the bill" is what the transcripts come to.
    add_headline_and_reasons(&result.summary, "supplied bill", Vec::new(), document);
    document.paragraph(Tone::Muted, what_was_compared(result));
}

fn add_headline_and_reasons(summary: &Summary, bill: &str, warnings: Vec<String>, document: &mut Document) {
    let (tone, headline) = headline(summary, bill);
    document.paragraph(tone, headline);
    warnings.into_iter().for_each(|warning| document.paragraph(Tone::Warning, warning));
    if !summary.reasons.is_empty() {
        document.grid(reasons(summary));
    }
}

/// `zone` is for the times of blocks and requests.
pub fn document(result: &Reconciliation, shown: Shown, zone: Zone) -> Document {
    let (mut document, summary) = (Document::default(), &result.summary);
    add_headline_and_reasons(summary, "bill", warnings(result), &mut document);
    for sum in summary.reasons.iter().filter(|sum| sum.reason != Reason::Rounding) {
        add_differences(result, sum.reason, shown, zone, &mut document);
    }
    add_side_calls(summary, &mut document);
    document.paragraph(Tone::Muted, what_was_compared(result));
    document
}

/// What a reader of the rows alone must also be told.
pub fn warnings(result: &Reconciliation) -> Vec<String> {
    let mut warnings = result.warnings.to_vec();
    let rows = result.files.iter().flat_map(|file| file.unreadable.iter().map(move |row| (&file.file, row)));
    let unreadable: Vec<String> =
        rows.map(|(file, row)| format!("{file}: {} cannot be read: {}.", row.place, row.reason)).collect();
    warnings.extend(unreadable.iter().take(MOST_UNREADABLE).cloned());
    if unreadable.len() > MOST_UNREADABLE {
        warnings.push(format!("{} in all cannot be read; --format json lists them.", counted(unreadable.len(), "row")));
    }
    if !result.summary.unpriced_models.is_empty() {
        let models = some_of(&Vec::from_iter(&result.summary.unpriced_models), 10);
        warnings.push(format!(
            "No list price for {models}, so the totals lack what we could not price. Add prices with --prices FILE."
        ));
    }
    warnings
}

fn title(reason: Reason) -> &'static str {
    match reason {
        Reason::SideCalls => "Side calls",
        Reason::NoTranscript => "No transcript",
        Reason::OtherAgent => "Another agent's use",
        Reason::NotInBill => "Not in the bill",
        Reason::CountedTwice => "Counted twice",
        Reason::BookedElsewhere => "Booked in another row",
        Reason::TimeZone => "The day's time zone",
        Reason::OutputCount => "Another count of output",
        Reason::Price => "Another price",
        Reason::Unpriced => "No list price",
        Reason::Rounding => "Rounding",
        Reason::Unknown => "Not known",
    }
}

fn reasons(summary: &Summary) -> Grid {
    let size = |amount: f64| if amount == 0.0 { String::new() } else { usd(amount) };
    let rows = summary.reasons.iter();
    let rows =
        rows.map(|sum| [title(sum.reason).to_owned(), grouped(sum.rows), size(sum.higher_usd), size(sum.lower_usd)]);
    Grid::new(&["Why they differ"], &["Rows", "Bill higher", "Bill lower"]).with_rows(rows)
}

fn add_differences(result: &Reconciliation, reason: Reason, shown: Shown, zone: Zone, document: &mut Document) {
    let parts = result.rows.iter().flat_map(|row| row.explanations.iter().map(move |part| (row, part)));
    let mut parts: Vec<(&Row, &Explanation)> = parts.filter(|(_, part)| part.reason == reason).collect();
    parts.sort_by(|a, b| b.1.usd.abs().total_cmp(&a.1.usd.abs()));
    let hidden = parts.split_off(if shown == Shown::All { parts.len() } else { TOP.min(parts.len()) });
    let item = |(row, part): (&Row, &Explanation)| {
        let amount = match part.usd {
            0.0 if row.billed_usd.is_none() || row.transcripts_usd.is_none() => "No amount".to_owned(),
            amount => format!("{}{}", if amount > 0.0 { "+" } else { "" }, usd(amount)),
        };
        format!("{amount} in {}: {}.", row_name(row, zone), part.evidence)
    };
    let more = (!hidden.is_empty()).then(|| format!("{} more, which --all lists.", grouped(hidden.len() as u64)));
    document.heading(title(reason));
    document.list(parts.into_iter().map(item).chain(more));
}

fn row_name(row: &Row, zone: Zone) -> String {
    let period = row.period.as_ref().map(|text| time::parse(text).map_or(text.clone(), |time| zone.minute(Some(time))));
    let session = row.session_id.as_ref().map(|id| format!("session {}", short_session_id(id)));
    let [project, model] = [&row.project, &row.model].map(|name| name.as_ref().map(ToString::to_string));
    [period, session, project, model].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn add_side_calls(summary: &Summary, document: &mut Document) {
    if summary.side_calls.is_empty() {
        return;
    }
    let rows =
        summary.side_calls.iter().map(|sum| [sum.query_source.to_string(), grouped(sum.requests), usd(sum.billed_usd)]);
    document.grid(Grid::new(&["Side calls in the bill"], &["Requests", "Billed"]).with_rows(rows));
    if summary.transcripts_side_calls_usd > 0.0 {
        let held = usd(summary.transcripts_side_calls_usd);
        document
            .paragraph(Tone::Muted, format!("The transcripts hold {held} of side calls, in the client's own totals."));
    }
}

fn what_was_compared(result: &Reconciliation) -> String {
    let mut kinds: Vec<&str> = result.files.iter().map(|file| file.kind.in_words()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let (rows, noun) = (counted(result.rows.len(), "row"), result.grain.noun());
    let mut text = format!("Compared {} by {noun} in {rows}", kinds.join(" and "));
    match result.first_day.as_ref().zip(result.last_day.as_ref()) {
        Some((first, last)) if first == last => text += &format!(", on {first}"),
        Some((first, last)) => text += &format!(", from {first} to {last}"),
        None => {}
    }
    text += &result.timezone.as_ref().map_or(".".to_owned(), |zone| format!(" ({zone})."));
    if let Some(zone) = &result.timezone_found {
        text += &format!(" By their tokens, the bill's {noun}s fit the time zone {zone}, and not yours.");
    }
    if result.files.iter().any(|file| file.priced_from_tokens) {
        text += " The bill gives tokens and no dollars, so it is priced here at the list prices.";
    }
    if result.summary.not_compared_usd > 0.0 {
        text += &format!(" The transcripts hold {} more outside these rows.", usd(result.summary.not_compared_usd));
    }
    text
}
