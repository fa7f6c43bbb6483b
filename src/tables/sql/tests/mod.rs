//! Queries over four requests and three sessions, with answers that were worked out by hand.

mod queries;
mod refusals;
mod values;

use super::Sql;
use crate::model::{Request, Session, Tables};
use serde_json::{Value, json};

fn tables() -> Tables {
    let requests = [
        ("m1", "s1", "opus", "2026-10-01T12:00:00Z", 10, Some(1.0), None),
        ("m2", "s1", "opus", "2026-10-02T13:30:00Z", 20, Some(5.0), Some("a1")),
        ("m3", "s2", "haiku", "2026-11-01T00:00:00Z", 30, Some(2.0), None),
        ("m4", "s2", "new", "2026-11-03T23:59:59Z", 60, None, None),
    ];
    let requests = requests.map(|(id, session, model, time, output_tokens, cost_usd, agent)| Request {
        message_id: id.into(),
        session_id: session.into(),
        model: model.into(),
        time: time.parse().ok(),
        output_tokens,
        cost_usd,
        agent_id: agent.map(Into::into),
        ..Request::default()
    });
    let sessions = ["s1", "s2", "s3"].map(|id| Session { session_id: id.into(), ..Session::default() });
    Tables { requests: requests.into(), sessions: sessions.into(), ..Tables::default() }
}

fn run(sql: &str) -> anyhow::Result<crate::tables::Rows> {
    Sql::new(sql)?.run(&tables())
}

#[track_caller]
fn assert_rows(sql: &str, expected: Value) {
    assert_eq!(json!(run(sql).unwrap().rows), expected, "{sql}");
}

/// For an answer of one column.
#[track_caller]
fn assert_column(sql: &str, expected: Value) {
    assert_eq!(json!(run(sql).unwrap().rows.concat()), expected, "{sql}");
}

/// For a select list without a table.
#[track_caller]
fn assert_values(list: &str, expected: Value) {
    assert_rows(&format!("select {list}"), json!([expected]));
}

#[track_caller]
fn assert_refused(sql: &str, says: &str) {
    let Err(error) = run(sql) else { panic!("{sql:.200} was answered") };
    assert!(error.to_string().contains(says), "{sql:.200}: {:.500}", error.to_string());
}
