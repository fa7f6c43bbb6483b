//! The fastest scan works out no costs. The few texts whose cost an audit gives are priced by reading their files again.

use crate::model::{Delivery, DeliveryId, Flaw, Source, Tables, Text};
use crate::system::files::path_from_text;
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Texts that were sent twice, and the tool results that read a hook's text back.
pub fn rows_to_price(tables: &Tables) -> HashSet<DeliveryId> {
    let saved = tables.deliveries.iter().filter(|row| row.source == Source::Hook && row.recovered.is_some());
    let saved: HashSet<DeliveryId> = saved.map(|row| row.delivery_id).collect();
    let reads_one = |row: &Delivery| !row.is_rescue_part() && row.reads_back.is_some_and(|id| saved.contains(&id));
    let has_cost = |row: &&Delivery| row.flaw == Some(Flaw::SentTwice) || reads_one(row);
    tables.deliveries.iter().filter(has_cost).map(|row| row.delivery_id).collect()
}

/// The transcripts that hold those rows, forks among them.
pub fn files_of(ids: &HashSet<DeliveryId>, tables: &Tables) -> Vec<PathBuf> {
    // Only a hook's text has its copies listed, and a fork that holds a reading also holds the text that was read.
    let rows = || tables.deliveries.iter().filter(|row| ids.contains(&row.delivery_id));
    let of_hooks: HashSet<DeliveryId> = rows().map(|row| row.reads_back.unwrap_or(row.delivery_id)).collect();
    let forks: HashSet<&Text> =
        tables.copies.iter().filter(|copy| of_hooks.contains(&copy.delivery_id)).map(|copy| &copy.session_id).collect();
    let of_forks = tables.sessions.iter().filter(|row| forks.contains(&row.session_id)).map(|row| &row.file);
    let own = tables
        .deliveries
        .iter()
        .filter(|row| row.line.is_some() && (ids.contains(&row.delivery_id) || of_hooks.contains(&row.delivery_id)));
    let files: BTreeSet<&Text> = own.map(|row| &row.file).chain(of_forks).collect();
    files.into_iter().map(|file| path_from_text(file)).collect()
}

pub fn copy_costs(ids: &HashSet<DeliveryId>, priced: &Tables, tables: &mut Tables) {
    let priced = priced.deliveries.iter().filter(|row| ids.contains(&row.delivery_id));
    let priced: HashMap<_, _> = priced.map(|row| (row.delivery_id, row)).collect();
    for row in &mut tables.deliveries {
        if let Some(priced) = priced.get(&row.delivery_id) {
            (row.received_tokens, row.cost_usd) = (priced.received_tokens, priced.cost_usd);
            (row.requests, row.unpriced_requests) = (priced.requests, priced.unpriced_requests);
        }
    }
}
