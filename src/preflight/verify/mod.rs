//! Whether a text is in a session's context, going only by what the model received.
//!
//! `locate` finds the session's transcript, and `presence` says how much of the text its deliveries hold.

mod locate;
mod presence;

use super::hook_input::HookInput;
use crate::model::{Outcome, Session, Source, Text};
use crate::scan::{self, DeliveryText};
use crate::system::files::path_from_text;
use crate::text::keyword::keywords;
use crate::text::time::{Time, rfc3339};
use crate::text::units::units;
use crate::text::words::{counted, grouped, shortened};
use crate::transcript::file_names::session_id;
use anyhow::Result;
use presence::{Presence, with_unix_line_ends};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Enough of a transcript's ends to learn its release.
const RELEASE_BYTES: u64 = 64 << 10;

/// The text that is looked for.
pub struct Wanted(String);

/// The answer for one session.
#[derive(Debug, Serialize)]
pub struct Answer {
    pub session_id: Option<String>,
    /// All of the text is in the present context.
    pub whole: bool,
    pub text_units: u64,
    /// Null where no transcript tells.
    pub in_context_units: Option<u64>,
    pub first_missing_line: Option<u64>,
    pub reason: String,
}

keywords! {
    /// What reached a session's main thread at any time.
    Arrived {
        /// No record shows it.
        Unknown = "unknown",
        /// All of the text.
        Whole = "whole",
        /// Some of its lines.
        Part = "part",
        /// None of them.
        Nothing = "none",
    }
}

/// One session in the list of all.
#[derive(Debug, Serialize)]
pub struct Arrival {
    pub session_id: Text,
    pub project: Option<Text>,
    pub start: Option<String>,
    pub arrived: Arrived,
    pub text_units: u64,
    pub arrived_units: Option<u64>,
    /// All of the text is in the present context.
    pub whole: bool,
    #[serde(skip)]
    pub start_time: Option<Time>,
}

/// In how many sessions the text arrived whole, or in part, or that is not known.
pub struct Tally {
    pub whole: u64,
    pub part: u64,
    pub unknown: u64,
}

impl Tally {
    pub fn of(arrivals: &[Arrival]) -> Self {
        let count = |amount| arrivals.iter().filter(|arrival| arrival.arrived == amount).count() as u64;
        Self { whole: count(Arrived::Whole), part: count(Arrived::Part), unknown: count(Arrived::Unknown) }
    }
}

impl Wanted {
    pub fn new(text: &str) -> Self {
        Self(with_unix_line_ends(text).trim_end().to_owned())
    }

    /// The answer when there is no evidence to read.
    pub fn unproven(&self, session_id: Option<&str>, reason: String) -> Answer {
        Answer {
            session_id: session_id.map(str::to_owned),
            whole: false,
            text_units: units(&self.0),
            in_context_units: None,
            first_missing_line: None,
            reason,
        }
    }

    pub fn in_hook_session(&self, input: &HookInput, roots: &[PathBuf]) -> Answer {
        let id = input.session_id.as_deref();
        let refuse = |reason: &str| self.unproven(id, reason.to_owned());
        if input.source.as_deref() == Some("clear") {
            return refuse("the session was just cleared");
        }
        if input.source.as_deref() == Some("compact") || input.hook_event_name.as_deref() == Some("PostCompact") {
            return refuse("the session was just compacted");
        }
        if input.agent_id.is_some() {
            return refuse("the hook runs for a subagent, which has a context of its own");
        }
        match (&input.transcript_path, id) {
            (Some(path), _) if path.exists() => self.in_transcript(path),
            (Some(_), _) => refuse("the session has no transcript yet"),
            (None, Some(id)) => self.in_session(id, roots),
            (None, None) => refuse("the hook's input names no session"),
        }
    }

    pub fn in_session(&self, id: &str, roots: &[PathBuf]) -> Answer {
        match locate::transcripts_of(id, roots).as_slice() {
            [] => self.unproven(Some(id), format!("no transcript of session {id} was found")),
            [path] => self.in_transcript(path),
            several => {
                let reason = format!("{} start with {id}; give more of the id", counted(several.len(), "session"));
                self.unproven(Some(id), reason)
            }
        }
    }

    fn in_transcript(&self, path: &Path) -> Answer {
        let id = session_id(path);
        let texts = match scan::texts(path) {
            Ok(texts) => texts,
            Err(error) => return self.unproven(Some(&id), format!("{error:#}")),
        };
        let now = Presence::of(&self.0, texts.iter().filter(|text| text.in_context));
        if now.units == 0 && !now.is_whole && hides_hooks(path) {
            return self.unproven(Some(&id), "this session's release does not record what hooks send".to_owned());
        }
        Answer {
            session_id: Some(id),
            whole: now.is_whole,
            text_units: units(&self.0),
            in_context_units: Some(now.units),
            first_missing_line: now.first_missing_line,
            reason: self.reason(&now, &texts),
        }
    }

    fn reason(&self, now: &Presence, texts: &[DeliveryText]) -> String {
        let size = units(&self.0);
        if now.is_whole {
            return format!("all {} are in the context", counted(size, "unit"));
        }
        if Presence::of(&self.0, texts.iter().filter(|text| is_main_thread(text))).is_whole {
            return "it arrived, and has since been compacted away or rewound".to_owned();
        }
        let amount = match now.units {
            0 => "none of it is in the context".to_owned(),
            present if present == size => "its lines are in the context, but from another version".to_owned(),
            present => format!(
                "{} of {} units are in the context, and line {} is the first that is missing",
                grouped(present),
                grouped(size),
                now.first_missing_line.unwrap_or(1)
            ),
        };
        self.failed_attempt(texts).map_or_else(|| amount.clone(), |attempt| format!("{attempt}: {amount}"))
    }

    /// What became of the latest output that held the text and did not arrive.
    fn failed_attempt(&self, texts: &[DeliveryText]) -> Option<String> {
        let held_it = |text: &&DeliveryText| {
            !text.delivery.source.is_routine()
                && text.delivery.outcome != Outcome::Whole
                && text.emitted.as_deref().is_some_and(|sent| with_unix_line_ends(sent).contains(self.0.trim()))
        };
        let delivery = &texts.iter().rfind(held_it)?.delivery;
        let fate = match (delivery.outcome, delivery.cause) {
            (Outcome::Preview, _) => "the model got only a preview".to_owned(),
            (Outcome::Cut, Some(cause)) => format!("it was cut ({cause})"),
            (_, Some(cause)) => format!("it was not sent ({cause})"),
            (_, None) => "no record shows that it arrived".to_owned(),
        };
        let label = shortened(&delivery.label, 60);
        let plugin = delivery.plugin.as_ref().map(|plugin| format!(" of the plugin {plugin}")).unwrap_or_default();
        Some(match delivery.source {
            Source::Hook => format!("the hook {label}{plugin} printed it, but {fate}"),
            source => format!("the {} {label} held it, but {fate}", source.noun()),
        })
    }

    pub fn arrival(&self, session: &Session) -> Result<Arrival> {
        let texts = scan::texts(&path_from_text(&session.file))?;
        let ever = Presence::of(&self.0, texts.iter().filter(|text| is_main_thread(text)));
        let arrived = match ever.units {
            _ if ever.is_whole => Arrived::Whole,
            _ if !session.observable => Arrived::Unknown,
            0 => Arrived::Nothing,
            _ => Arrived::Part,
        };
        Ok(Arrival {
            arrived,
            arrived_units: (arrived != Arrived::Unknown).then_some(ever.units),
            whole: ever.is_whole && Presence::of(&self.0, texts.iter().filter(|text| text.in_context)).is_whole,
            ..self.unknown_arrival(session)
        })
    }

    pub fn unknown_arrival(&self, session: &Session) -> Arrival {
        Arrival {
            session_id: session.session_id.clone(),
            project: session.repository.clone(),
            start: session.start.map(rfc3339),
            arrived: Arrived::Unknown,
            text_units: units(&self.0),
            arrived_units: None,
            whole: false,
            start_time: session.start,
        }
    }
}

fn is_main_thread(text: &DeliveryText) -> bool {
    text.delivery.agent_id.is_none()
}

fn hides_hooks(path: &Path) -> bool {
    let options = scan::Options { roots: vec![path.to_owned()], ends_only: Some(RELEASE_BYTES), ..Default::default() };
    let is_hidden = |session: &Session| session.release.is_some() && !session.observable;
    scan::scan(&options).is_ok_and(|scanned| scanned.tables.sessions.iter().any(is_hidden))
}
