//! The account's own rows, and its working figures.

use crate::model::{Position, Sender};
use std::ops::Range;

/// One transcript's account.
#[derive(Default)]
pub struct Account {
    pub senders: Vec<Sender>,
    pub items: Vec<Item>,
    /// One for each answer.
    pub steps: Vec<Step>,
}

/// As the table has it, but small: a scan holds those of all transcripts at once.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// An index into the account's senders, or into the list that took those over.
    pub sender: u32,
    pub position: Position,
    pub units: i32,
    pub tokens: i64,
}

pub fn tokens_of(items: &[Item]) -> i64 {
    items.iter().map(|item| item.tokens).sum()
}

/// How one request goes on from another.
#[derive(Clone, Default)]
pub struct Step {
    /// The answer whose context it goes on with.
    pub previous: Option<u32>,
    pub items: Range<u32>,
    pub tools_changed: bool,
    pub system_changed: bool,
    pub messages_changed: bool,
    /// About how much of its input is the model's earlier thinking.
    pub thinking: i64,
    /// Its context began with a record of the tools and the system prompt.
    pub has_head: bool,
}

/// Something that came into the context, with the tokens that it is expected to take.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub item: Item,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// By the API, as the output that it was.
    Counted,
    Estimated,
    /// More came with it than its record shows.
    OpenEnded,
}

impl Account {
    pub fn items_of(&self, answer: u32) -> &[Item] {
        let range = &self.steps[answer as usize].items;
        &self.items[range.start as usize..range.end as usize]
    }
}
