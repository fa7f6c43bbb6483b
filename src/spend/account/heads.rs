//! The head of each request: its tools and its system prompt, where the release records them.

use crate::delivery::judge::Judge;
use crate::model::Part;
use crate::spend::requests::Answer;
use crate::transcript::entry::Body;
use crate::transcript::entry::piece::Piece;
use crate::transcript::entry::request::RequestRecord;
use crate::transcript::entry::system_prompt::Head;
use foldhash::{HashMap, HashSet};

/// For each answer.
pub struct Heads<'e>(Vec<(Option<&'e Head>, Option<&'e RequestRecord>)>);

#[derive(Default)]
pub struct Change<'e> {
    pub added: Vec<&'e Piece>,
    pub removed: Vec<&'e Piece>,
    pub of_tools: bool,
    pub of_system: bool,
    pub of_messages: bool,
}

impl<'e> Heads<'e> {
    /// A request's record names its shape, and stands before its response. An older release's snapshot follows the response.
    pub fn of(judge: &Judge<'e>, answers: &[Answer]) -> Self {
        let (mut heads, mut shapes) = (Vec::<(Option<&Head>, _)>::with_capacity(answers.len()), HashMap::default());
        let (mut snapshot, mut request) = (None, None::<&RequestRecord>);
        for (at, entry) in judge.transcript.entries.iter().enumerate() {
            match &entry.body {
                Body::SystemPrompt(prompt) => match prompt.head.as_ref().map(|head| (head, head.shape)) {
                    Some((head, Some(shape))) => _ = shapes.insert(shape, head),
                    Some((head, None)) => {
                        snapshot = Some(head);
                        if let Some((own, None::<&RequestRecord>)) = heads.last_mut() {
                            *own = snapshot;
                        }
                    }
                    None => {}
                },
                Body::Request(record) => request = Some(record),
                _ if answers.get(heads.len()).is_some_and(|answer| answer.node as usize == at) => {
                    // A copy of a subagent's response is not of this file's requests.
                    let own = if entry.origin.is_mirror { None } else { request.take() };
                    let shape = own.and_then(|record| shapes.get(&record.shape?).copied());
                    heads.push((shape.or(snapshot.filter(|_| !entry.origin.is_mirror)), own));
                }
                _ => {}
            }
        }
        heads.resize(answers.len(), (None, None));
        Self(heads)
    }

    pub fn of_answer(&self, answer: u32) -> Option<&'e Head> {
        self.0[answer as usize].0
    }

    pub fn change(&self, from: u32, to: u32) -> Change<'e> {
        let ((old, old_record), (new, new_record)) = (self.0[from as usize], self.0[to as usize]);
        let of_messages =
            old_record.zip(new_record).is_some_and(|(old, new)| new.keep < old.keep + old.tail.len() as u64);
        let Some((old, new)) = old.zip(new).filter(|(old, new)| !std::ptr::eq(*old, *new)) else {
            return Change { of_messages, ..Change::default() };
        };
        let (added, removed) = (only_in(new, old), only_in(old, new));
        let touches = |part| added.iter().chain(&removed).any(|piece| piece.sender.part == part);
        Change {
            of_tools: touches(Part::ToolDefinitions),
            of_system: touches(Part::SystemPrompt),
            of_messages,
            added,
            removed,
        }
    }
}

fn only_in<'e>(head: &'e Head, other: &Head) -> Vec<&'e Piece> {
    let others: HashSet<u64> = other.pieces.iter().map(|(hash, _)| *hash).collect();
    head.pieces.iter().filter(|(hash, _)| !others.contains(hash)).map(|(_, piece)| piece).collect()
}
