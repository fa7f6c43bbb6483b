//! What each recorded request added to the one before it.

use crate::delivery::judge::Judge;
use crate::transcript::entry::Body;
use crate::transcript::entry::request::{Part, RequestMessage};
use crate::transcript::joined::Node;
use crate::transcript::key::Key;
use foldhash::{HashMap, HashSet};

pub struct Sent<'e> {
    /// The entry of the response.
    pub response: usize,
    /// The nodes that no earlier request had, back to the last response. That one's calls have their results here.
    pub nodes: Vec<Node>,
    pub messages: Vec<&'e RequestMessage>,
    /// Some message on the user's side equals a record of the transcript, and so is not among `messages`.
    pub has_rows_as_messages: bool,
}

impl<'e> Sent<'e> {
    pub fn parts(&self) -> impl Iterator<Item = &'e Part> + use<'_, 'e> {
        self.messages.iter().flat_map(|message| &message.parts)
    }

    /// A call's result and its length as JSON, if the request differs there from the transcript.
    pub fn result_of(&self, call: Key) -> Option<(&'e str, usize)> {
        self.parts().find_map(|part| Some((part.text.as_str(), part.result.filter(|(id, _)| *id == call)?.1)))
    }
}

pub fn each_request<'e>(judge: &Judge<'e>) -> Vec<Sent<'e>> {
    let (transcript, mut requests) = (judge.transcript, Vec::new());
    let mut by_hash = HashMap::<Key, &RequestMessage>::default();
    for entry in &transcript.entries {
        if let Body::RequestMessage(message) = &entry.body {
            by_hash.insert(message.hash, message);
        }
    }
    // A request that is tried again adds nothing, so all since the last response count together.
    let mut added = Vec::<Key>::new();
    for (at, entry) in transcript.entries.iter().enumerate() {
        match &entry.body {
            Body::Request(request) => added.extend(&request.tail),
            Body::Response(_) if transcript.node_of_entry[at] as usize == at && !added.is_empty() => {
                requests.push(before_response(judge, at, &std::mem::take(&mut added), &by_hash));
            }
            _ => {}
        }
    }
    // Without any message, the transcript was stripped of them.
    if by_hash.is_empty() { Vec::new() } else { requests }
}

fn before_response<'e>(
    judge: &Judge,
    response: usize,
    added: &[Key],
    by_hash: &HashMap<Key, &'e RequestMessage>,
) -> Sent<'e> {
    let is_response = |node: &Node| matches!(judge.transcript.entries[*node as usize].body, Body::Response(_));
    let mut nodes = Vec::new();
    for node in judge.tree().ancestors(judge.tree().parents[response]) {
        nodes.push(node);
        if is_response(&node) {
            break;
        }
    }
    let mut seen = HashSet::default();
    let (known, rows): (Vec<&Key>, Vec<&Key>) =
        added.iter().filter(|hash| seen.insert(**hash)).partition(|hash| by_hash.contains_key(hash));
    let messages: Vec<&RequestMessage> = known.into_iter().map(|hash| by_hash[hash]).collect();
    let has_reply_as_row = nodes.last().is_some_and(is_response) && !messages.iter().any(|it| it.is_from_the_model);
    Sent { response, nodes, messages, has_rows_as_messages: rows.len() > usize::from(has_reply_as_row) }
}
