//! Turns the transcripts' accounts into rows. A request that several transcripts hold has the items of its original.

use super::one_file::ScannedFile;
use crate::model::chains::parents_first;
use crate::model::sums::{ItemSum, in_usd};
use crate::model::{ContextItem, Part, Request, Sender};
use crate::spend::account::Item;
use crate::spend::item_costs::TokenCosts;

/// All files' accounts, before the copies among their requests are dropped.
pub struct Accounts<'a> {
    files: &'a [ScannedFile],
    senders: &'a [Sender],
    /// For each request, the index of its original.
    first: &'a [usize],
    /// For each original, the one that it goes on from.
    previous: Vec<Option<u32>>,
}

impl<'a> Accounts<'a> {
    /// Also gives each request the id of the one before it.
    pub fn link(files: &'a [ScannedFile], senders: &'a [Sender], requests: &mut [Request], first: &'a [usize]) -> Self {
        let mut previous = vec![None; requests.len()];
        for file in files {
            for (answer, at) in originals(file, first) {
                let before = file.facts.account.steps[answer as usize].previous.and_then(|it| request_of(file, it));
                previous[at] = before.map(|before| first[before] as u32);
                requests[at].previous_message_id = before.map(|before| requests[first[before]].message_id.clone());
            }
        }
        Self { files, senders, first, previous }
    }

    /// Not yet priced.
    pub fn rows(&self, requests: &[Request]) -> Vec<ContextItem> {
        let mut rows = Vec::with_capacity(self.files.iter().map(|file| file.facts.account.items.len()).sum());
        rows.extend(self.items().map(|(at, item)| self.row(item, &requests[at])));
        rows
    }

    /// One priced row for each sender. A summary keeps its own row, which shows the request that follows a compaction.
    pub fn into_sums(mut self, requests: &[Request]) -> Vec<ContextItem> {
        let order = parents_first(&mut self.previous);
        let sizes = self.items().map(|(at, item)| (at, item.position, item.tokens));
        let costs = TokenCosts::of(requests, &self.previous, &order, sizes);
        let (mut rows, mut sums) = (Vec::new(), vec![None::<ItemSum>; self.senders.len()]);
        self.items().for_each(|(at, item)| {
            let (carried_tokens, cost_usd) = costs.of_item(at, item.position, item.tokens);
            if self.senders[item.sender as usize].part == Part::Summaries {
                rows.push(ContextItem { carried_tokens, cost_usd, ..self.row(item, &requests[at]) });
            } else {
                sums[item.sender as usize].get_or_insert_default().add(carried_tokens, Some(cost_usd));
            }
        });
        for (sender, sum) in self.senders.iter().zip(sums) {
            let Some(ItemSum { tokens, cost }) = sum else { continue };
            let empty = sender.clone().item(Default::default(), 0, 0);
            rows.push(ContextItem { carried_tokens: tokens, cost_usd: in_usd(cost).unwrap_or(0.0), ..empty });
        }
        rows
    }

    /// Each with the index of its request.
    fn items(&self) -> impl Iterator<Item = (usize, &'a Item)> {
        self.files.iter().flat_map(|file| {
            let of_request = |(answer, at)| file.facts.account.items_of(answer).iter().map(move |item| (at, item));
            originals(file, self.first).flat_map(of_request)
        })
    }

    fn row(&self, item: &Item, request: &Request) -> ContextItem {
        let row = self.senders[item.sender as usize].clone().item(item.position, item.units.into(), item.tokens);
        ContextItem { message_id: request.message_id.clone(), ..row }
    }
}

fn request_of(file: &ScannedFile, answer: u32) -> Option<usize> {
    file.facts.row_of_answer[answer as usize].map(|row| file.first_request + row as usize)
}

/// The file's answers that are no copies, each with the index of its request.
fn originals(file: &ScannedFile, first: &[usize]) -> impl Iterator<Item = (u32, usize)> {
    let answers = 0..file.facts.account.steps.len() as u32;
    answers.filter_map(|answer| Some((answer, request_of(file, answer).filter(|at| first[*at] == *at)?)))
}
