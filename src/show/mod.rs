//! One session or one delivery, up close.
//!
//! The tables keep no texts and no compactions' times, so both `closeup` and `timeline` open the transcript again.
//! `context` needs only the tables.

mod closeup;
mod context;
mod timeline;

pub use closeup::Closeup;
pub use context::{At, Context, Cut, Item};
pub use timeline::{Event, TextRun, Timeline};

use crate::model::{Delivery, Session, Tables};
use crate::text::words::some_of;
use anyhow::{Context as _, Result, bail};

pub enum Subject<'a> {
    Session(&'a Session),
    Delivery(&'a Delivery),
}

/// By an id, a unique start of one, or `last`.
pub fn find<'a>(tables: &'a Tables, wanted: &str) -> Result<Subject<'a>> {
    if wanted == "last" {
        return tables
            .sessions
            .iter()
            .max_by_key(|row| row.last_time)
            .map(Subject::Session)
            .context("there is no session to show");
    }
    let sessions = tables.sessions.iter().map(|row| (row.session_id.to_string(), Subject::Session(row)));
    let deliveries = tables.deliveries.iter().map(|row| (row.delivery_id.to_string(), Subject::Delivery(row)));
    let starts_so = |id: &str| id.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(wanted));
    let mut found: Vec<(String, Subject)> = sessions.chain(deliveries).filter(|(id, _)| starts_so(id)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    match found.iter().position(|(id, _)| id.len() == wanted.len() || found.len() == 1) {
        Some(at) => Ok(found.swap_remove(at).1),
        None if found.is_empty() => bail!("no session or delivery has an id that starts with `{wanted}`"),
        None => {
            bail!("`{wanted}` starts several ids: {}", some_of(&found.iter().map(|(id, _)| id).collect::<Vec<_>>(), 5))
        }
    }
}

/// The same, where only a session will do. `last` is the last one that made a request.
pub fn find_session<'a>(tables: &'a Tables, wanted: &str) -> Result<&'a Session> {
    let last_request = tables.requests.iter().rfind(|row| row.agent_id.is_none() && row.prompt_tokens() > 0);
    let id = last_request.filter(|_| wanted == "last").map_or(wanted, |row| &row.session_id);
    match find(tables, id)? {
        Subject::Session(session) => Ok(session),
        Subject::Delivery(row) => bail!("`{wanted}` is a delivery's id. Its session is {}", row.session_id),
    }
}
