//! The context items, added up for each sender. The parts, the owners and the changes all start from these few rows.

use crate::model::sums::ItemSum;
use crate::model::{ContextItem, Sender, Tables};
use foldhash::HashMap;

pub type SenderSum = (Sender, ItemSum);

pub fn add_sender(sum: &mut ItemSum, (_, more): &SenderSum) {
    sum.join(more);
}

/// In any order.
pub fn of(tables: &Tables) -> Vec<SenderSum> {
    let mut sums = HashMap::<_, (&ContextItem, ItemSum)>::default();
    for item in &tables.context_items {
        let sender = (item.part, &item.label, &item.plugin, &item.mcp_server);
        let (_, sum) = sums.entry(sender).or_insert((item, ItemSum::default()));
        sum.add(item.carried_tokens, Some(item.cost_usd));
    }
    sums.into_values().map(|(first, sum)| (first.sender(), sum)).collect()
}
