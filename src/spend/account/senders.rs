//! Each sender once, and the sender of each delivery.

use super::item::{Account, Arrival, Certainty, Item};
use crate::client::plugins::{server_name, server_of_tool};
use crate::model::{Delivery, Part, Position, Sender, Source, Text};
use crate::text::tokens::Vocabulary;
use crate::transcript::entry::piece::Piece;
use foldhash::{HashMap, HashMapExt};

/// The markup around a message or a definition.
const FRAMING: i64 = 5;

#[derive(Default)]
pub struct Senders {
    pub list: Vec<Sender>,
    places: HashMap<Sender, u32>,
    named: Vec<(&'static str, u32)>,
}

impl Senders {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { places: HashMap::with_capacity(capacity), ..Self::default() }
    }

    fn place_of(&mut self, sender: Sender) -> u32 {
        *self.places.entry(sender).or_insert_with_key(|sender| {
            self.list.push(sender.clone());
            self.list.len() as u32 - 1
        })
    }

    /// Takes over an account's senders, so that a scan holds each one once. Its items then point into this list.
    pub fn take_from(&mut self, account: &mut Account) {
        let own = std::mem::take(&mut account.senders);
        let places: Vec<u32> = own.into_iter().map(|sender| self.place_of(sender)).collect();
        account.items.iter_mut().for_each(|item| item.sender = places[item.sender as usize]);
    }

    /// An empty item of a sender that has only this `label`.
    pub fn item(&mut self, part: Part, label: &'static str, position: Position) -> Item {
        let known = self.named.iter().find(|(name, _)| *name == label).map(|(_, place)| *place);
        let sender = known.unwrap_or_else(|| {
            let place = self.place_of(Sender::new(part, label));
            self.named.push((label, place));
            place
        });
        Item { sender, position, units: 0, tokens: 0 }
    }

    pub fn of_piece(&mut self, piece: &Piece, position: Position, vocabulary: Vocabulary) -> Arrival {
        let tokens = piece.tokens.get(vocabulary).round() as i64 + FRAMING;
        Arrival {
            item: Item { sender: self.place_of(piece.sender.clone()), position, units: as_units(piece.units), tokens },
            certainty: if piece.is_open_ended { Certainty::OpenEnded } else { Certainty::Estimated },
        }
    }

    pub fn of_head(&mut self, piece: &Piece, vocabulary: Vocabulary) -> Arrival {
        let position = if piece.sender.part == Part::ToolDefinitions { Position::Tools } else { Position::System };
        self.of_piece(piece, position, vocabulary)
    }

    pub fn of_delivery(&mut self, row: &Delivery) -> u32 {
        self.place_of(sender_of(row))
    }
}

pub fn as_units(units: u64) -> i32 {
    units.try_into().unwrap_or(i32::MAX)
}

fn sender_of(row: &Delivery) -> Sender {
    let part = match row.source {
        Source::Hook => Part::Hooks,
        Source::Tool | Source::TaskResult => Part::ToolResults,
        Source::Skill | Source::SkillBody => Part::Skills,
        Source::Memory | Source::Instructions | Source::McpInstructions => Part::Instructions,
        Source::ToolDescription => Part::ToolDefinitions,
        Source::Mention => Part::Prompts,
        Source::FileChange | Source::Other => Part::Reminders,
    };
    let mcp_server = match (row.source, row.name.as_deref()) {
        (Source::McpInstructions, Some(name)) => Some(server_name(name).into()),
        (Source::Tool, Some(name)) => server_of_tool(name).map(Text::from),
        _ => None,
    };
    Sender { part, label: row.label.clone(), plugin: row.plugin.clone(), mcp_server }
}
