//! The parts of the bill in each day, week or month.
//!
//! A context item's own cost is over all requests that held it, whenever those were. So each request is priced here by
//! itself, for all that it holds. A period then has the parts that `spend` gives with its `--since` and `--until`.

use super::bill::{Bill, BillSum};
use super::groups::Period;
use super::parts::{self, PartCost};
use crate::model::chains::Chains;
use crate::model::sums::ItemSum;
use crate::model::{Part, Position, Tables};
use crate::spend::item_costs::TokenCosts;
use crate::text::time::{Time, Zone};
use chrono::NaiveDate;
use std::collections::BTreeMap;

/// A longer history than these many days is divided into the next longer period.
const MOST_DAYS_BY_DAY: i64 = 21;
const MOST_DAYS_BY_WEEK: i64 = 26 * 7;

pub struct Timeline {
    pub period: Period,
    /// By each period's first day. `None` has the requests without a time.
    pub bills: BTreeMap<Option<NaiveDate>, PeriodBill>,
}

pub struct PeriodBill {
    pub billed: Bill,
    pub parts: Vec<PartCost>,
}

#[derive(Default)]
struct PeriodSum {
    billed: BillSum,
    items: BTreeMap<Part, ItemSum>,
    web_searches: u64,
}

/// The tokens in one request's input.
type Held = BTreeMap<(Part, Position), i64>;

impl Timeline {
    pub fn of(tables: &Tables, zone: Zone) -> Self {
        let period = period_for(tables);
        let first_day = |time: Option<Time>| period.first_day(zone.wall_clock(time?).date());
        let held = held_by_each_request(tables);
        let costs = costs_in_each_request_alone(tables, &held);

        let mut sums = BTreeMap::<_, PeriodSum>::new();
        for (at, request) in tables.requests.iter().enumerate() {
            let sum = sums.entry(first_day(request.time)).or_default();
            sum.billed.add(request);
            sum.web_searches += parts::priced_web_searches(request);
            for (&(part, position), &tokens) in &held[at] {
                let (tokens, cost) = costs.of_item(at, position, tokens);
                sum.items.entry(part).or_default().add(tokens, Some(cost));
            }
        }
        for call in tables.side_calls.iter().filter(|call| call.cost_usd != Some(0.0)) {
            sums.entry(first_day(call.time)).or_default().billed.add_side_call(call);
        }
        Self { period, bills: sums.into_iter().map(|(day, sum)| (day, sum.finish())).collect() }
    }
}

impl PeriodSum {
    fn finish(self) -> PeriodBill {
        let billed = self.billed.finish();
        PeriodBill { parts: parts::completed(self.items, self.web_searches, &billed), billed }
    }
}

impl PeriodBill {
    /// What `parts` cost together. `None` if no request has a price.
    pub fn cost_of(&self, parts: &[Part]) -> Option<f64> {
        self.billed.total_usd.map(|_| parts::cost_of(&self.parts, parts))
    }
}

fn period_for(tables: &Tables) -> Period {
    let times = || tables.requests.iter().filter_map(|row| row.time);
    match times().min().zip(times().max()).map_or(0, |(first, last)| (last - first).num_days()) {
        days if days < MOST_DAYS_BY_DAY => Period::Day,
        days if days < MOST_DAYS_BY_WEEK => Period::Week,
        _ => Period::Month,
    }
}

fn held_by_each_request(tables: &Tables) -> Vec<Held> {
    let chains = Chains::of(tables);
    let own_items = chains.own_items(tables);
    let mut held = vec![Held::new(); tables.requests.len()];
    for at in chains.order.iter().map(|at| *at as usize) {
        let earlier = chains.previous[at].into_iter().flat_map(|previous| &held[previous as usize]);
        let earlier = earlier.map(|(&(part, position), &tokens)| ((part, position.later()), tokens));
        let own = own_items[at].iter().map(|item| ((item.part, item.position), item.tokens));
        let mut sums = Held::new();
        earlier.chain(own).for_each(|(key, tokens)| *sums.entry(key).or_default() += tokens);
        held[at] = sums;
    }
    held
}

/// As if no request went on from another.
fn costs_in_each_request_alone(tables: &Tables, held: &[Held]) -> TokenCosts {
    let items = held.iter().enumerate();
    let items = items.flat_map(|(at, held)| held.iter().map(move |(&(_, position), &tokens)| (at, position, tokens)));
    let order: Vec<u32> = (0..held.len() as u32).collect();
    TokenCosts::of(&tables.requests, &vec![None; held.len()], &order, items)
}
