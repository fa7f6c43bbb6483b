//! How much of a text a set of deliveries holds.

use crate::client::read_output::Page;
use crate::model::Source;
use crate::preflight::fit::marks::parts_in;
use crate::scan::DeliveryText;
use crate::text::coverage::Coverage;
use crate::text::units::units;
use std::borrow::Cow;

/// An unlabelled piece shorter than this, in bytes, could stand in the text by chance.
const SHORTEST_PIECE: usize = 24;
/// Unrelated texts share a few lines, such as headings.
const CHANCE_ONE_IN: u64 = 50;

pub struct Presence {
    /// Every line is there, and between the same neighbours as in the text.
    pub is_whole: bool,
    /// Lines count wherever they stand, so an older version of the text counts for what it shares.
    pub units: u64,
    pub first_missing_line: Option<u64>,
}

impl Presence {
    /// `text` has `\n` line ends, and no white space at its end.
    pub fn of<'a>(text: &str, deliveries: impl IntoIterator<Item = &'a DeliveryText>) -> Self {
        let mut pieces: Vec<(Option<u64>, Cow<str>)> = Vec::new();
        let (parts, deliveries): (Vec<_>, Vec<_>) = deliveries.into_iter().partition(|it| it.delivery.is_rescue_part());
        for delivery in deliveries {
            let arrived = with_unix_line_ends(delivery.with_rescue(&parts));
            let page = (delivery.delivery.source == Source::Tool).then(|| Page::parse(&arrived)).flatten();
            pieces.extend(page.map(|page| (Some(page.first_line), page.text.into())));
            pieces.push((None, arrived));
        }
        // A piece that came twice must not stand for two equal passages.
        pieces.sort();
        pieces.dedup();
        let mut parts: Vec<_> = pieces.iter().flat_map(|(_, piece)| parts_in(piece)).collect();
        parts.sort();
        parts.dedup();

        let mut coverage = Coverage::new(text);
        parts.iter().for_each(|part| coverage.add(part.body, None));
        for (first_line, piece) in &pieces {
            if first_line.is_some() || piece.len() >= SHORTEST_PIECE.min(text.trim_start().len()) {
                coverage.add(piece, *first_line);
            }
        }
        let (is_whole, first_unconfirmed_line) = (coverage.is_whole(), coverage.first_missing_line());
        let confirmed = units(text) - coverage.missing_units();
        if !is_whole {
            coverage.add_scattered_lines(pieces.iter().map(|(_, piece)| piece.as_ref()));
        }
        // Where lines repeat, one copy matches them all: only the strict count holds.
        let repeats = !is_whole && coverage.is_whole() && confirmed > 0;
        let scattered = units(text) - coverage.missing_units();
        let is_chance = confirmed == 0 && scattered < units(text) / CHANCE_ONE_IN;
        Self {
            is_whole,
            units: if repeats || is_chance { confirmed } else { scattered },
            first_missing_line: coverage.first_missing_line().or(first_unconfirmed_line),
        }
    }
}

pub fn with_unix_line_ends(text: &str) -> Cow<'_, str> {
    if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text.into() }
}
