//! The rows of one breakdown in two periods, side by side.

use foldhash::HashMap;
use serde::Serialize;
use std::collections::VecDeque;

/// A row's name, and its cost if it has a price.
pub type NamedCost = (String, Option<f64>);

/// A cost is 0 in a period that lacks the row, and null where the row has no price.
#[derive(Serialize)]
pub struct Pair {
    pub name: String,
    pub before_usd: Option<f64>,
    pub cost_usd: Option<f64>,
}

/// In the order of the later period's rows, and then those that only the earlier has. A row with no dollars in either is
/// left out.
pub fn pair_up(now: Vec<NamedCost>, before: Vec<NamedCost>) -> Vec<Pair> {
    let mut places = HashMap::<String, VecDeque<usize>>::default();
    for (at, (name, _)) in before.iter().enumerate() {
        places.entry(name.clone()).or_default().push_back(at);
    }
    let (mut unpaired, mut pairs): (Vec<_>, _) = (before.into_iter().map(Some).collect(), Vec::new());
    for (name, cost_usd) in now {
        let earlier = places.get_mut(&name).and_then(VecDeque::pop_front).and_then(|at| unpaired[at].take());
        pairs.push(Pair { name, before_usd: earlier.map_or(Some(0.0), |(_, cost)| cost), cost_usd });
    }
    pairs.extend(unpaired.into_iter().flatten().map(|(name, before_usd)| Pair {
        name,
        before_usd,
        cost_usd: Some(0.0),
    }));
    pairs.retain(|pair| [pair.before_usd, pair.cost_usd].iter().flatten().any(|usd| *usd != 0.0));
    pairs
}
