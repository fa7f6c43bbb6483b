//! Some gateways give every response one id, and no `requestId`. Each such response is known by its record instead.

use super::one_file::ScannedFile;
use crate::model::Request;
use crate::transcript::key::Key;
use foldhash::{HashMap, HashSet};

/// What stands between a shared id and the hash of a response's record.
pub const SEPARATOR: char = '#';

/// An id is shared if two records with different inputs have it.
pub fn tell_apart(files: &mut [ScannedFile], requests: &mut [Request]) {
    let (mut first, mut shared) = (HashMap::<Key, (Key, u64)>::default(), HashSet::default());
    for file in files.iter() {
        for &(at, record) in &file.facts.without_request_id {
            let (id, prompt) = (file.facts.requests[at].key, requests[file.first_request + at].prompt_tokens());
            let (first_record, first_prompt) = *first.entry(id).or_insert((record, prompt));
            if first_record != record && first_prompt != prompt {
                shared.insert(id);
            }
        }
    }
    for file in files.iter_mut().filter(|_| !shared.is_empty()) {
        for &(at, record) in &file.facts.without_request_id {
            let (placed, row) = (&mut file.facts.requests[at], &mut requests[file.first_request + at]);
            if shared.contains(&placed.key) {
                (placed.key, row.message_id) = (record, format!("{}{SEPARATOR}{record:016x}", row.message_id).into());
            }
        }
    }
}
