//! A ledger's row with its verdict.

use super::matching::Assessment;
use super::reading::{Booking, Figures};
use super::status::Status;
use super::unit::Unit;
use crate::model::{Delivery, DeliveryId, Outcome, Text};
use crate::text::secrets;
use crate::text::time::{Time, rfc3339};
use crate::text::words::{grouped, shortened};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// The most deliveries of a sum that its evidence names.
const NAMED: usize = 4;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// Counts data rows from 1, through all files.
    pub row: u64,
    pub status: Status,
    #[serde(serialize_with = "optional_amount")]
    pub booked: Option<f64>,
    #[serde(serialize_with = "optional_amount")]
    pub received: Option<f64>,
    pub unit: Option<Unit>,
    #[serde(serialize_with = "optional_time")]
    pub time: Option<Time>,
    /// The delivery's session, or else the row's own word for it.
    pub session_id: Option<Text>,
    /// As in deliveries, or else the row's own word for it.
    #[serde(rename = "project")]
    pub repository: Option<Text>,
    /// The row's own, or else the delivery's.
    pub label: Option<Text>,
    /// The first money column.
    #[serde(serialize_with = "optional_amount")]
    pub booked_cost: Option<f64>,
    #[serde(serialize_with = "optional_amount")]
    pub received_cost: Option<f64>,
    /// Our own count for the row's part of the delivery. What was read back counts as received.
    pub emitted_tokens: Option<u64>,
    pub received_tokens: Option<u64>,
    /// Null for a row that sums several deliveries.
    pub delivery_id: Option<DeliveryId>,
    pub evidence: String,
    /// The ledger, and the line in it.
    pub file: Text,
    pub line: u64,
    /// The delivery's.
    pub plugin: Option<Text>,
    /// Every delivery that the row is for.
    pub delivery_ids: Vec<DeliveryId>,
    /// Why a money cell of the row could not be read. Its totals then have no cost.
    pub cost_problem: Option<String>,
    /// The index of its book, and of its record there.
    #[serde(skip)]
    pub(super) place: (usize, usize),
    /// What to add to each of the record's figures, by column. Empty where they stand.
    #[serde(skip)]
    pub(super) changes: Vec<(usize, f64)>,
    /// An earlier correction dealt with it, so a corrected copy leaves it alone.
    #[serde(skip)]
    pub(super) is_settled: bool,
}

impl Row {
    /// Fills in a booking. `adjustments` are the compensating entries already made for it, and
    /// `read_tokens` is what reading its deliveries' saved files took.
    pub(super) fn judged(
        mut self,
        booking: &Booking,
        assessment: &Assessment,
        adjustments: &[&Figures],
        read_tokens: Option<u64>,
    ) -> Self {
        let found = assessment.verdict.status;
        // A copy's verdicts stand, because the evidence behind them may be gone by now.
        let earlier = booking.earlier_status.filter(|status| *status != Status::Unverifiable || !found.is_verified());
        (self.status, self.evidence) = match earlier {
            Some(status) => (status, "as an earlier correction found".to_owned()),
            None => (found, evidence(&assessment.verdict.reason, &assessment.deliveries)),
        };
        self.is_settled = earlier.is_some();
        if booking.has_amount {
            self.correct_figures(booking, assessment, adjustments);
        }
        if let Some((_, text)) = booking.figures.unread_costs.first() {
            self.cost_problem = Some(format!("the money {:?} cannot be read", shortened(text, 40)));
            (self.booked_cost, self.received_cost) = (None, None);
        }
        if self.status.is_verified() {
            self.count_tokens(assessment, read_tokens);
        }
        self.name(booking, assessment);
        self
    }

    fn correct_figures(&mut self, booking: &Booking, assessment: &Assessment, adjustments: &[&Figures]) {
        let (figures, share) = (&booking.figures, assessment.verdict.share);
        let is_whole = assessment.unit.is_count() && figures.amount.value.fract() == 0.0;
        let adjusted = adjustments.iter().map(|entry| entry.amount.value).sum::<f64>();
        let booked = tidy_figure(figures.amount.value + adjusted);
        let costs = figures.costs.iter().enumerate().map(|(at, &(column, cost))| {
            let entries = adjustments.iter().filter_map(|entry| entry.costs.get(at));
            (column, cost, tidy_figure(cost + entries.map(|(_, change)| change).sum::<f64>()))
        });
        let costs: Vec<(usize, f64, f64)> = costs.collect();
        let received = share.map(|share| booking.original * share);
        let received = received.map(|amount| if is_whole { amount.round() } else { tidy_figure(amount) });

        let stays_unverified = self.is_settled && !self.status.is_verified();
        self.is_settled |= !adjustments.is_empty() && received.is_none_or(|received| received == booked);
        if !self.is_settled {
            self.received = received;
        } else if !stays_unverified {
            (self.status, self.received) = (Status::Confirmed, Some(booked));
            self.evidence = "corrected earlier".to_owned();
        }
        (self.unit, self.booked) = (Some(assessment.unit), Some(booked));
        self.booked_cost = costs.first().map(|&(.., net)| net);
        self.received_cost = self.received.and(self.booked_cost);
        if let Some((received, share)) = received.zip(share).filter(|(amount, _)| !self.is_settled && *amount != booked)
        {
            let cost_changes = costs.iter().map(|&(column, cost, net)| (column, tidy_figure(cost * share) - net));
            self.changes = [(figures.column, received - booked)].into_iter().chain(cost_changes).collect();
            self.received_cost = costs.first().map(|&(_, cost, _)| tidy_figure(cost * share));
        }
    }

    fn count_tokens(&mut self, assessment: &Assessment, read_tokens: Option<u64>) {
        let deliveries = &assessment.deliveries;
        let arrived = |text: &&Delivery| if text.outcome == Outcome::Nothing { Some(0) } else { text.received_tokens };
        let own_part = |tokens: u64| (tokens as f64 * assessment.part).round() as u64;
        if !deliveries.is_empty() {
            let emitted: Option<u64> = deliveries.iter().map(|text| text.emitted_tokens).sum();
            let received: Option<u64> = deliveries.iter().map(arrived).chain([read_tokens]).sum();
            (self.emitted_tokens, self.received_tokens) = (emitted.map(own_part), received.map(own_part));
        }
    }

    fn name(&mut self, booking: &Booking, assessment: &Assessment) {
        let deliveries = &assessment.deliveries;
        let text = |own: &Option<String>| own.as_deref().map(Text::from);
        self.time = assessment.time;
        self.session_id = shared(deliveries, |text| Some(&text.session_id)).or_else(|| text(&booking.session));
        self.repository = assessment.repository.cloned().or_else(|| text(&booking.project));
        // Some ledgers label a row with its hook's whole command.
        let label = booking.label.as_deref().map(|label| secrets::mask(label).into());
        self.label = label.or_else(|| shared(deliveries, |text| Some(&text.label)));
        self.plugin = shared(deliveries, |text| text.plugin.as_ref());
        self.delivery_ids = deliveries.iter().map(|text| text.delivery_id).collect();
        self.delivery_id = self.delivery_ids.first().copied().filter(|_| deliveries.len() == 1);
    }
}

/// The value that all the deliveries have.
fn shared(deliveries: &[&Delivery], field: impl Fn(&Delivery) -> Option<&Text>) -> Option<Text> {
    let first = field(deliveries.first()?)?;
    deliveries.iter().all(|delivery| field(delivery) == Some(first)).then(|| first.clone())
}

fn evidence(reason: &str, deliveries: &[&Delivery]) -> String {
    let place =
        |text: &Delivery| text.line.map_or_else(|| text.file.to_string(), |line| format!("{}:{line}", text.file));
    match deliveries {
        [] => reason.to_owned(),
        [only] => format!("{}: {reason}; {}", only.label, place(only)),
        all => {
            // The texts that fell short are the ones to look up.
            let mut named = all.to_vec();
            named.sort_by_key(|text| text.outcome == Outcome::Whole);
            let name = |text: &&Delivery| format!("{} ({}, {})", text.label, text.outcome, text.delivery_id);
            let names: Vec<String> = named.iter().take(NAMED).map(name).collect();
            let rest = match all.len() - names.len() {
                0 => String::new(),
                more => format!(" and {} more", grouped(more as u64)),
            };
            format!("{reason}: {}{rest}; {}", names.join(", "), place(named[0]))
        }
    }
}

/// Drops the noise that arithmetic leaves in the last digits.
pub fn tidy_figure(figure: f64) -> f64 {
    if figure.fract() == 0.0 { figure + 0.0 } else { (figure * 1e9).round() / 1e9 + 0.0 }
}

/// A whole amount is a JSON integer.
pub fn json_number(figure: f64) -> Value {
    let figure = tidy_figure(figure);
    if figure.fract() == 0.0 { (figure as i64).into() } else { figure.into() }
}

pub fn amount<S: Serializer>(figure: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    json_number(*figure).serialize(serializer)
}

pub fn optional_amount<S: Serializer>(figure: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    figure.map(json_number).serialize(serializer)
}

pub fn optional_time<S: Serializer>(time: &Option<Time>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(rfc3339).serialize(serializer)
}
