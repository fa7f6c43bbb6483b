//! What an export holds, in short. With it a run sees that it has nothing to add, without reading the tables.

use crate::model::column::{Row, Value};
use crate::model::{ContextItem, Tables, Text};
use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Deserialize, Serialize)]
pub struct Contents {
    pub sessions: usize,
    pub deliveries: usize,
    pub requests: usize,
    /// One for all rows of each session, and one for each file's problems.
    digests: BTreeSet<String>,
}

/// The sum of the hashes of some rows, by what they belong to. So the rows' order changes nothing.
type Sums<'t> = HashMap<&'t Text, u64>;

impl Contents {
    pub fn of(tables: &Tables) -> Self {
        let of_request: HashMap<_, _> = tables.requests.iter().map(|row| (&row.message_id, &row.session_id)).collect();
        let of_delivery: HashMap<_, _> =
            tables.deliveries.iter().map(|row| (row.delivery_id, &row.session_id)).collect();
        let mut sums = Sums::default();
        add(&mut sums, &tables.sessions, |row| Some(&row.session_id));
        add(&mut sums, &tables.deliveries, |row| Some(&row.session_id));
        add(&mut sums, &tables.requests, |row| Some(&row.session_id));
        add(&mut sums, &tables.side_calls, |row| Some(&row.session_id));
        add(&mut sums, &tables.copies, |row| Some(&row.session_id));
        add(&mut sums, &tables.hook_runs, |row| Some(&row.session_id));
        add(&mut sums, &tables.saved_files, |row| Some(&row.session_id));
        add(&mut sums, &tables.sections, |row| of_delivery.get(&row.delivery_id).copied());
        add(&mut sums, &tables.context_items, |row| of_request.get(&row.message_id).copied());
        add(&mut sums, &tables.problems, |row| Some(&row.file));

        // A project's hooks count toward each of its sessions, so that it shows when the last one is removed.
        let mut of_project = Sums::default();
        add(&mut of_project, &tables.declared_hooks, |row| Some(&row.project));
        for session in &tables.sessions {
            let hooks = session.project.as_ref().and_then(|project| of_project.get(project));
            sums.entry(&session.session_id).and_modify(|sum| *sum = sum.wrapping_add(*hooks.unwrap_or(&0)));
        }
        // Another release may merge the same rows differently.
        let release = xxh3_64(env!("CARGO_PKG_VERSION").as_bytes());
        Self {
            sessions: tables.sessions.len(),
            deliveries: tables.deliveries.len(),
            requests: tables.requests.len(),
            digests: sums.into_values().map(|sum| format!("{:016x}", sum ^ release)).collect(),
        }
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.digests.is_superset(&other.digests)
    }
}

fn add<'t, R: Row + Sync>(sums: &mut Sums<'t>, rows: &'t [R], owner: impl Fn(&'t R) -> Option<&'t Text>) {
    // These two are worked out from the other rows, and only once the tables are merged.
    let is_derived = |name| R::TABLE == ContextItem::TABLE && matches!(name, "carried_tokens" | "cost_usd");
    let columns: Vec<usize> = (0..R::COLUMNS.len()).filter(|at| !is_derived(R::COLUMNS[*at].name)).collect();
    let hashes: Vec<u64> = rows.par_iter().map_init(Vec::new, |bytes, row| hash(row, &columns, bytes)).collect();
    for (owner, hash) in rows.iter().map(owner).zip(hashes) {
        if let Some(owner) = owner {
            let sum = sums.entry(owner).or_default();
            *sum = sum.wrapping_add(hash);
        }
    }
}

/// `bytes` is only room to work in.
fn hash(row: &impl Row, columns: &[usize], bytes: &mut Vec<u8>) -> u64 {
    bytes.clear();
    for value in columns.iter().map(|column| row.get(*column)) {
        bytes.push(u8::from(matches!(value, Value::Null)));
        match value {
            Value::Null => {}
            Value::Bool(value) => bytes.push(value.into()),
            Value::Int(number) => bytes.extend(number.to_le_bytes()),
            Value::Float(number) => bytes.extend(number.to_le_bytes()),
            Value::Time(time) => bytes.extend(time.timestamp_millis().to_le_bytes()),
            Value::Text(text) => {
                bytes.extend((text.len() as u64).to_le_bytes());
                bytes.extend_from_slice(text.as_bytes());
            }
        }
    }
    xxh3_64(bytes)
}
