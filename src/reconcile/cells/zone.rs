//! Finds the time zone in which ccusage cut its days. Its reports do not name it.

use crate::model::Text;
use crate::reconcile::bill::{Agent, Bill};
use crate::reconcile::charges::Charge;
use crate::text::time::{Time, Zone};
use chrono::{FixedOffset, NaiveDateTime};
use foldhash::HashMap;
use std::collections::BTreeMap;

/// Enough rows to tell zones apart. Each is tried in some 600 zones.
const MOST_WITNESSES: usize = 400;

/// A zone in which more of the bill's rows equal the transcripts, to the token, than in `assumed`.
pub fn better_than(assumed: Zone, bill: &Bill, charges: &[Charge]) -> Option<Zone> {
    let sums = running_sums(bill, charges);
    let witnesses = witnesses(bill, &sums);
    let assumed_tokens: Vec<i64> = witnesses.iter().map(|row| row.tokens_in(assumed)).collect();
    // Only tokens that came from another day are a sign. A row with too few may just be from before its day was over.
    let with_surplus = witnesses.iter().zip(&assumed_tokens).filter(|(row, tokens)| row.billed > **tokens);
    let with_surplus: Vec<&Witness> = with_surplus.map(|(row, _)| row).collect();
    let score = |zone: Zone| witnesses.iter().filter(|row| row.tokens_in(zone) == row.billed).count();
    let mut best = (score(assumed), None);
    for zone in candidates().filter(|zone| with_surplus.iter().any(|row| row.tokens_in(*zone) == row.billed)) {
        let score = score(zone);
        if score > best.0 {
            best = (score, Some(zone));
        }
    }
    best.1
}

/// The plainest first, since several zones may fit alike. A named one is needed where the clocks change.
fn candidates() -> impl Iterator<Item = Zone> {
    let hours = (1..=14).flat_map(|hours| [hours, -hours]).map(|hours| hours * 60);
    let minutes = hours.chain([330, 570, 210, 270, 345, 390, 630, -210]);
    let offsets = minutes.filter_map(|minutes| FixedOffset::east_opt(minutes * 60)).map(Zone::Offset);
    let well_known = "Europe/London Europe/Berlin Europe/Athens America/New_York America/Chicago America/Denver \
        America/Los_Angeles Australia/Sydney Pacific/Auckland";
    let named =
        well_known.split(' ').filter_map(|name| name.parse().ok()).chain(chrono_tz::TZ_VARIANTS.map(Zone::Named));
    [Zone::UTC].into_iter().chain(offsets).chain(named)
}

/// Each response's time, and the prompt tokens up to and with it.
type RunningSum = Vec<(Time, i64)>;

fn running_sums<'a>(bill: &Bill, charges: &'a [Charge]) -> HashMap<Option<&'a Text>, RunningSum> {
    let mut sums = HashMap::<_, RunningSum>::default();
    for (charge, time) in charges.iter().filter_map(|charge| Some((charge, charge.request?.time?))) {
        let sum = sums.entry(bill.has_models.then_some(&charge.model)).or_default();
        sum.push((time, sum.last().map_or(0, |(_, tokens)| *tokens) + charge.usage.prompt_tokens()));
    }
    sums
}

/// One model's prompt tokens in one period of the bill.
struct Witness<'a> {
    bounds: [NaiveDateTime; 2],
    billed: i64,
    sum: &'a RunningSum,
}

impl Witness<'_> {
    fn tokens_in(&self, zone: Zone) -> i64 {
        let [start, end] = self.bounds.map(|wall| {
            let instant = zone.instants(wall).first().copied();
            let before = self.sum.partition_point(|(time, _)| Some(*time) < instant);
            before.checked_sub(1).map_or(0, |last| self.sum[last].1)
        });
        end - start
    }
}

fn witnesses<'a>(bill: &'a Bill, sums: &'a HashMap<Option<&'a Text>, RunningSum>) -> Vec<Witness<'a>> {
    let mut billed = BTreeMap::<([NaiveDateTime; 2], Option<&Text>), i64>::new();
    for line in bill.lines().filter(|line| !matches!(line.agent, Agent::Other(_))) {
        if let Some((period, usage)) = line.period.as_ref().zip(line.usage) {
            let model = line.model.as_ref().filter(|_| bill.has_models);
            *billed.entry(([period.start, period.end], model)).or_default() += usage.prompt_tokens();
        }
    }
    // The latest, since the client deletes old transcripts.
    let latest = billed.into_iter().rev().filter(|(_, billed)| *billed > 0);
    let witnesses =
        latest.filter_map(|((bounds, model), billed)| Some(Witness { bounds, billed, sum: sums.get(&model)? }));
    witnesses.take(MOST_WITNESSES).collect()
}
