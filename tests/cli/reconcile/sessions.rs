//! ccusage's reports by session, and its ways with forks.

use super::*;

fn session_row(id: &str, tokens: Tokens, usd: f64) -> Value {
    let subject = json!({"sessionId": id, "firstActivity": "2026-10-01T12:00:00.020Z", "lastActivity": "2026-10-02T12:00:00.020Z"});
    report_row(subject, &[(OPUS, tokens, usd)])
}

/// The parent costs $0.525, and what its fork adds $1.
fn parent_and_fork() -> Home {
    let mut parent = Transcript::new("s1");
    answer(&mut parent, "2026-10-01T12:00:00Z", SMALL);
    let home = Home::with(&parent);
    home.add(answer(&mut parent.fork("s2"), "2026-10-02T12:00:00Z", CACHED));
    home
}

const BOTH: Tokens = [110_000, 80_000, 100_000, 17_000];

#[test]
fn a_session_may_be_on_one_side_only() {
    let home = Home::with(&two_days());
    home.add(answer(&mut Transcript::new("unbilled"), "2026-10-01T18:00:00Z", SMALL));
    home.add(answer(&mut Transcript::new("later"), "2026-10-03T18:00:00Z", SMALL));
    let bill = report("sessions", &[session_row("s1", BOTH, 1.525), session_row("gone", CACHED, 1.0)]);
    let outcome = reconcile(&home, &bill, &[]);
    outcome.is(2.525, 2.05, json!({"no_transcript": 1.0, "not_in_bill": -0.525}));
    assert_eq!(outcome.rows("session_id difference_usd"), json!([["gone", 1.0], ["s1", 0.0], ["unbilled", -0.525]]));
}

#[test]
fn a_parents_requests_may_be_booked_under_its_fork() {
    let outcome = reconcile(&parent_and_fork(), &report("sessions", &[session_row("s2", BOTH, 1.525)]), &[]);
    outcome.is(1.525, 1.525, json!({"booked_elsewhere": 0.0}));
    assert_eq!(outcome.rows("session_id difference_usd"), json!([["s1", -0.525], ["s2", 0.525]]));
}

#[test]
fn a_forks_copies_may_be_counted_twice_by_session_and_by_day() {
    let by_session = report("sessions", &[session_row("s1", SMALL, 0.525), session_row("s2", BOTH, 1.525)]);
    let by_day = report("daily", &[day("2026-10-01", [200_000, 0, 0, 2_000], 1.05), day("2026-10-02", CACHED, 1.0)]);
    for bill in [by_session, by_day] {
        reconcile(&parent_and_fork(), &bill, &[]).is(2.05, 1.525, json!({"counted_twice": 0.525}));
    }
    // Without a fork, nothing shows that twice the tokens are the same request.
    let doubled = report("daily", &[day("2026-10-01", [200_000, 0, 0, 2_000], 1.05)]);
    reconcile(&Home::with(&two_days()), &doubled, &[]).is(1.05, 0.525, json!({"unknown": 0.525}));
}

#[test]
fn an_older_release_calls_a_projects_folder_a_session() {
    let row = |id, path, tokens, usd| {
        report_row(json!({"sessionId": id, "projectPath": path, "lastActivity": "2026-10-02"}), &[(OPUS, tokens, usd)])
    };
    let rows = [
        row("-home-dev-code-app", "Unknown Project", SMALL, 0.525),
        row("subagents", "-home-dev-code-app/s1", CACHED, 1.0),
    ];
    let outcome = reconcile(&Home::with(&two_days()), &report("sessions", &rows), &[]);
    assert_eq!(outcome.is(1.525, 1.525, json!({})).rows("project"), json!(["-home-dev-code-app"]));
}

#[test]
fn the_report_on_one_session_covers_no_other() {
    let home = Home::with(&two_days());
    home.add(answer(&mut Transcript::new("other"), "2026-10-01T18:00:00Z", SMALL));
    let bill = json!({"sessionId": "s1", "totalCost": 1.525, "entries": [counts(SMALL), counts(CACHED)]});
    reconcile(&home, &bill.to_string(), &[]).is(1.525, 1.525, json!({}));
}
