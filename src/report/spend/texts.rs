//! The tables of deliveries. "To carry" is what the requests paid for those texts alone.

use crate::analysis::spend::{SenderCost, Spend, TextCost};
use crate::model::Source;
use crate::report::document::{Document, Grid, Tone};
use crate::report::titles::hook_title;
use crate::text::words::{counted, grouped, percent, usd};

pub const TEXT_COLUMNS: [&str; 5] = ["Emitted", "Received", "Read back", "To carry", "Of bill"];

pub fn cost(amount: Option<f64>, is_lower_bound: bool) -> Option<String> {
    amount.map(|amount| format!("{}{}", if is_lower_bound { "≥" } else { "" }, usd(amount)))
}

pub fn sender_title(sender: &SenderCost) -> String {
    if sender.source == Source::Hook { hook_title(&sender.id()) } else { sender.label.to_string() }
}

/// A table's row, under [`TEXT_COLUMNS`].
pub fn text_row(texts: &TextCost, name: String) -> Vec<String> {
    let tokens = |count: u64| {
        if texts.deliveries_uncounted == texts.deliveries { "unknown".to_owned() } else { grouped(count) }
    };
    let emitted = format!("{}{}", if texts.emitted_is_lower_bound { "≥" } else { "" }, tokens(texts.emitted_tokens));
    let share = texts.share_of_bill.map(|share| percent(share, 1.0)).unwrap_or_default();
    let cost = cost(texts.cost_usd, texts.cost_is_lower_bound).unwrap_or_else(|| "unknown".to_owned());
    vec![name, emitted, tokens(texts.received_tokens), grouped(texts.read_back_tokens), cost, share]
}

pub fn add_senders(spend: &Spend, source: Source, document: &mut Document) {
    let rows = spend.senders_of(source).map(|sender| text_row(&sender.texts, sender_title(sender)));
    document.grid(Grid::new(&[if source == Source::Hook { "Hook" } else { "Tool" }], &TEXT_COLUMNS).with_rows(rows));
    footnotes(spend, document);
}

pub fn footnotes(spend: &Spend, document: &mut Document) {
    let dearer = spend.total(|texts| texts.previews_dearer_than_whole);
    if dearer > 0 {
        document.paragraph(
            Tone::Warning,
            format!("{} cost more, once read back, than the whole text would have.", counted(dearer, "preview")),
        );
    }
    let measured =
        percent(spend.total(|texts| texts.measured_tokens) as f64, spend.total(|texts| texts.received_tokens) as f64);
    let uncounted = match spend.total(|texts| texts.deliveries_uncounted) {
        0 => String::new(),
        count => format!(" The tokens of {} are unknown.", counted(count, "text")),
    };
    let note = "Sizes are tokens. \"To carry\" is for every request that held the text or its read-back.";
    document.paragraph(
        Tone::Muted,
        format!("{note} {measured} of the received tokens are measured and the rest estimated.{uncounted}"),
    );
}
