//! Pairs each `api_request` event with its response, by session, tokens and time. The tables hold no request id.

use crate::model::Text;
use crate::reconcile::bill::Line;
use crate::reconcile::charges::Charge;
use crate::reconcile::usage::Usage;
use foldhash::HashMap;
use std::collections::BTreeSet;

/// How far an event may be from its response where session and tokens do not both tie the two, in milliseconds.
const NEAR: i64 = 15 * 60 * 1000;

/// Whether the client made the request for itself, and not for the conversation or a subagent.
pub fn is_side_call(line: &Line) -> bool {
    let is_conversation = |source: &Text| {
        ["repl_main_thread", "sdk", "main", "agent", "subagent"].iter().any(|it| source.starts_with(it))
    };
    line.query_source.as_ref().is_some_and(|source| !is_conversation(source))
}

/// What an event and a response must share in one round of pairing.
#[derive(Clone, Copy, PartialEq)]
enum Round {
    SessionAndTokens,
    /// A response may be recorded before its output is counted.
    SessionAndPrompt,
    /// As the first, for side calls: some releases keep a transcript of one.
    SideCall,
    /// Events may be sent without their session.
    TokensAndTime,
    /// Left apart, the two would pass for a request that the bill lacks and another that it adds.
    SessionModelAndTime,
}

impl Round {
    /// The strictest first.
    const ALL: [Self; 5] = [
        Self::SessionAndTokens,
        Self::SessionAndPrompt,
        Self::SideCall,
        Self::TokensAndTime,
        Self::SessionModelAndTime,
    ];

    fn key<'a>(
        self,
        session: Option<&'a Text>,
        model: Option<&'a Text>,
        usage: Usage,
    ) -> ([Option<&'a Text>; 2], Usage) {
        match self {
            Self::SessionAndTokens | Self::SideCall => ([session, None], usage),
            Self::SessionAndPrompt => ([session, None], Usage { output: 0, ..usage }),
            Self::TokensAndTime => ([None, None], usage),
            Self::SessionModelAndTime => ([session, model], Usage::default()),
        }
    }

    fn allows(self, milliseconds_apart: i64) -> bool {
        milliseconds_apart <= NEAR || !matches!(self, Self::TokensAndTime | Self::SessionModelAndTime)
    }
}

/// For each line, the place of its response in `charges`.
pub fn pair(lines: &[&Line], charges: &[Charge]) -> Vec<Option<usize>> {
    let mut partners = vec![None; lines.len()];
    let mut is_free: Vec<bool> = charges.iter().map(|charge| charge.request.is_some()).collect();
    for round in Round::ALL {
        let mut free = HashMap::<_, BTreeSet<(i64, usize)>>::default();
        for (at, charge) in charges.iter().enumerate().filter(|(at, _)| is_free[*at]) {
            let time = charge.time.map_or(0, |time| time.timestamp_millis());
            let key = round.key(Some(charge.session), Some(&charge.model), charge.usage);
            free.entry(key).or_default().insert((time, at));
        }
        for (line, partner) in lines.iter().zip(&mut partners) {
            let is_open = partner.is_none() && is_side_call(line) == (round == Round::SideCall);
            let (true, Some(usage), Some(period)) = (is_open, line.usage, &line.period) else { continue };
            let Some(alike) = free.get_mut(&round.key(line.session.as_ref(), line.model.as_ref(), usage)) else {
                continue;
            };
            let time = period.start.and_utc().timestamp_millis();
            let around = alike.range(..(time, 0)).next_back().into_iter().chain(alike.range((time, 0)..).next());
            let nearest = around.min_by_key(|(other, _)| (other - time).abs()).copied();
            if let Some((other, at)) = nearest.filter(|(other, _)| round.allows((other - time).abs())) {
                alike.remove(&(other, at));
                (*partner, is_free[at]) = (Some(at), false);
            }
        }
    }
    partners
}
