//! Each session's verdict, by its worst hook text. `queries/session-arms.sql` ranks each hook's texts alike.

use super::finding::Finding;
use super::history::{Histories, TextInSession};
use crate::model::{Delivery, DeliveryId, Outcome, Recovered, Session, Source, Tables, Text};
use foldhash::{HashMap, HashSet};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arm {
    /// No hook text was lost.
    Whole,
    /// The release does not record hooks, or no record shows what became of a text.
    NotObservable,
    /// A hook broke off, or printed a text that may have been meant for the model.
    MayHaveLost,
    /// Nothing arrived of a text.
    Vanished,
    /// It got a preview, and read the rest.
    ReadBack,
    /// It got a part of a text, and no file with the rest.
    Cut,
    Preview,
}

impl Arm {
    pub fn has_loss(self) -> bool {
        self >= Self::Vanished
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Whole => "whole",
            Self::NotObservable => "not observable",
            Self::MayHaveLost => "may have lost",
            Self::Vanished => "vanished",
            Self::ReadBack => "read back",
            Self::Cut => "cut",
            Self::Preview => "preview",
        }
    }
}

pub struct SessionVerdict<'a> {
    pub session: &'a Session,
    pub arm: Arm,
    /// Its hook texts that did not arrive whole.
    pub losses: Vec<&'a Delivery>,
}

/// For every session, in order.
pub fn of_each_session<'a>(
    tables: &'a Tables,
    histories: &Histories<'a>,
    findings: &[Finding],
) -> Vec<SessionVerdict<'a>> {
    let mut by_session = HashMap::<&Text, Vec<TextInSession>>::default();
    for held in histories.values().flat_map(|history| &history.texts_in_sessions) {
        if held.text.is_loss || held.text.outcome == Outcome::Unknown {
            by_session.entry(&held.session.session_id).or_default().push(*held);
        }
    }
    let warned: HashSet<&Text> = findings
        .iter()
        .filter(|found| found.may_hide_a_loss && found.owner.source == Source::Hook)
        .flat_map(|found| &found.evidence.session_ids)
        .collect();
    let verdict = |session: &'a Session| {
        let texts = by_session.remove(&session.session_id).unwrap_or_default();
        let without_a_loss = if warned.contains(&session.session_id) {
            Arm::MayHaveLost
        } else if session.observable {
            Arm::Whole
        } else {
            Arm::NotObservable
        };
        let losses = texts.iter().map(|held| held.text).filter(|text| text.is_loss).collect();
        SessionVerdict { session, arm: worst_of(&texts).max(without_a_loss), losses }
    };
    tables.sessions.iter().map(verdict).collect()
}

/// `texts` are one session's losses, and its texts whose outcome is unknown.
fn worst_of(texts: &[TextInSession]) -> Arm {
    // A text that was previewed twice needs to be read only once.
    let read_in_full = texts.iter().filter(|held| held.recovered == Some(Recovered::Whole));
    let read_in_full: HashSet<_> = read_in_full.map(|held| identity(held.text)).collect();
    let arm = |held: &TextInSession| match held.text.outcome {
        Outcome::Preview if read_in_full.contains(&identity(held.text)) => Arm::ReadBack,
        Outcome::Preview => Arm::Preview,
        Outcome::Cut => Arm::Cut,
        Outcome::Unknown => Arm::NotObservable,
        _ => Arm::Vanished,
    };
    texts.iter().map(arm).max().unwrap_or(Arm::Whole)
}

/// Equal for two deliveries of one text.
fn identity(text: &Delivery) -> (Option<&Text>, Option<DeliveryId>) {
    (text.text_hash.as_ref(), text.text_hash.is_none().then_some(text.delivery_id))
}
