//! The change since the period before.

use super::*;

/// A session on each of these days of October, at noon, for these cents.
fn october(days: &[(u32, u64)]) -> Home {
    let home = Home::new();
    for &(day, cents) in days {
        home.add(spend(&mut Transcript::new(&format!("s{day}")), &format!("2026-10-{day:02}T12:00:00Z"), cents));
    }
    home
}

/// The figure and its basis.
fn change(home: &Home, flags: &[&str]) -> String {
    let files = report(home, flags);
    let row = page(&files, ".md").lines().find_map(|line| line.strip_prefix("| Change since the period before | "));
    row.unwrap().trim_end_matches(" |").replace('\\', "")
}

const THREE_WEEKS: [(u32, u64); 6] = [(1, 70), (6, 10), (12, 30), (13, 20), (19, 40), (20, 90)];

#[test]
fn the_seven_days_before_the_last_requests_stand_beside_the_seven_before_them() {
    assert_eq!(
        change(&october(&THREE_WEEKS), &[]),
        "+$0.20 (+50%) | 2026-10-13 to 2026-10-19: $0.60. 2026-10-06 to 2026-10-12: $0.40."
    );
}

#[test]
fn after_two_idle_weeks_four_weeks_are_compared() {
    let (home, mut august) = (october(&[(5, 30), (30, 10)]), Transcript::new("august"));
    home.add(spend(&mut august, "2026-08-01T12:00:00Z", 10));
    assert_eq!(change(&home, &[]), "+$0.30 | 2026-10-02 to 2026-10-29: $0.30. 2026-09-04 to 2026-10-01: no requests.");
}

#[test]
fn a_chosen_period_has_the_totals_of_spend_compare() {
    let (home, flags) = (october(&THREE_WEEKS), ["--since", "2026-10-13", "--until", "2026-10-14"]);
    assert_eq!(
        change(&home, &flags),
        "-$0.10 (-33%) | 2026-10-13 to 2026-10-14: $0.20. 2026-10-11 to 2026-10-12: $0.30."
    );
    let compared = home.json(&[&["spend", "--compare"], &flags[..]].concat());
    assert_eq!([&compared["billed"]["total_usd"], &compared["before"]["billed"]["total_usd"]], [0.2, 0.3]);
}

#[test]
fn transcripts_that_begin_inside_the_earlier_period_give_no_change() {
    assert_eq!(
        change(&october(&THREE_WEEKS[2..]), &[]),
        "unknown | 2026-10-13 to 2026-10-19: $0.60. The transcripts do not cover all of 2026-10-06 to 2026-10-12."
    );
}

#[test]
fn a_resumed_session_does_not_show_that_its_neighbours_were_kept() {
    let (home, mut resumed) = (october(&THREE_WEEKS[2..]), Transcript::new("resumed"));
    home.add(spend(spend(&mut resumed, "2026-10-01T12:00:00Z", 10), "2026-10-20T09:00:00Z", 10));
    assert!(change(&home, &[]).starts_with("unknown |"));
}

#[test]
fn a_machine_that_joined_late_gives_no_change() {
    let home = october(&THREE_WEEKS);
    let export = ["export", "--format", "csv", "--out"];
    home.stdout(&[&export[..], &["fleet/a", "--machine", "old", "--until", "2026-10-13"]].concat());
    home.stdout(&[&export[..], &["fleet/b", "--machine", "new", "--since", "2026-10-14"]].concat());
    assert!(change(&home, &["--root", "fleet"]).starts_with("unknown |"));
}

#[test]
fn a_copy_shows_nothing_of_the_time_after_its_last_request() {
    let home = october(&THREE_WEEKS);
    assert_eq!(
        change(&home, &["--root", ".claude", "--since", "2026-10-17", "--until", "2026-10-23"]),
        "unknown | 2026-10-10 to 2026-10-16: $0.50. The transcripts end on 2026-10-20."
    );
    // Without an end, the period is the 36 hours up to that request.
    assert_eq!(
        change(&home, &["--root", ".claude", "--since", "2026-10-19"]),
        "+$1.30 | 2026-10-19 00:00 to 2026-10-20 12:00: $1.30. 2026-10-17 11:59 to 2026-10-19 00:00: no requests."
    );
}

#[test]
fn a_period_that_is_not_over_gives_no_change() {
    let said = change(&october(&THREE_WEEKS), &["--since", "2026-10-19", "--until", "2200-01-01"]);
    assert!(said.starts_with("unknown |") && said.contains("The transcripts end on"), "{said}");
}

#[test]
fn a_request_without_a_price_makes_the_change_approximate() {
    let (home, mut other) = (october(&THREE_WEEKS), Transcript::new("other"));
    other.model = "another-vendors".to_owned();
    home.add(spend(&mut other, "2026-10-14T12:00:00Z", 10));
    assert_says(&change(&home, &[]), "about +$0.20 (+50%) | 2026-10-13 to 2026-10-19: at least $0.60.");
}
