//! Rows whose times are coarse or missing, among deliveries of one size with different fates.

use super::*;
use chrono::{DateTime, TimeDelta, Utc};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

const MILLISECOND: &str = "%FT%T%.3fZ";
const MINUTE: &str = "%FT%RZ";
const DAY: &str = "%F";
const NO_TIME: &str = "";

/// One run of a hook that books a quarter of its text's size, half a second before its record is written.
#[derive(Clone, Debug)]
struct Run {
    milliseconds_after_last: i64,
    size: usize,
    time_format: &'static str,
}

impl Run {
    fn status(&self) -> &'static str {
        if self.size > 10_000 { "overstated" } else { "confirmed" }
    }
}

/// A session with these runs from noon on, and a row for each.
fn played(runs: &[Run]) -> (Home, Vec<Value>) {
    let mut transcript = Transcript::new(FIRST);
    let mut booked_at: DateTime<Utc> = "2026-10-13T12:00:00Z".parse().unwrap();
    let mut rows = Vec::new();
    for (number, run) in runs.iter().enumerate() {
        booked_at += TimeDelta::milliseconds(run.milliseconds_after_last);
        transcript.clock = booked_at + TimeDelta::milliseconds(500);
        transcript
            .plain_hook("UserPromptSubmit", "hooks/notes.sh", &digest(&format!("Notes {number}"), run.size))
            .reply();
        let time = booked_at.format(run.time_format).to_string();
        rows.push(json!({"ts": time, "session": FIRST, "hook": "notes", "tokens": run.size / 4}));
    }
    (Home::with(&transcript), rows)
}

fn statuses(home: &Home, rows: &[Value]) -> Vec<Value> {
    verdicts_of(home, rows).as_array().unwrap().iter().map(|verdict| verdict[0].clone()).collect()
}

fn runs(runs: &[(i64, usize, &'static str)]) -> Vec<Run> {
    runs.iter()
        .map(|&(milliseconds_after_last, size, time_format)| Run { milliseconds_after_last, size, time_format })
        .collect()
}

fn any_runs(formats: Vec<&'static str>) -> impl Strategy<Value = Vec<Run>> {
    let run = (select(vec![4_000, 19_900, 59_800, 3_600_000]), select(vec![10_000, 10_001, 8_000]), select(formats));
    prop::collection::vec(run, 2..9).prop_map(|all| runs(&all))
}

fn any_format() -> Vec<&'static str> {
    vec![MILLISECOND, MINUTE, DAY, NO_TIME]
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_whole_ledger_in_order_gets_every_status_right(runs in select(any_format()).prop_flat_map(|format| any_runs(vec![format]))) {
        let (home, rows) = played(&runs);
        prop_assert_eq!(statuses(&home, &rows), runs.iter().map(Run::status).collect::<Vec<_>>());
    }

    #[test]
    fn missing_rows_and_mixed_times_give_no_wrong_status(runs in any_runs(any_format()), missing in 0..10_usize) {
        let (home, mut rows) = played(&runs);
        let mut truths: Vec<&str> = runs.iter().map(Run::status).collect();
        if missing < rows.len() {
            rows.remove(missing);
            truths.remove(missing);
        }
        let found = statuses(&home, &rows);
        prop_assert!(found.iter().zip(&truths).all(|(found, truth)| found == truth || found == "ambiguous"), "{found:?} for {truths:?}");
    }

    #[test]
    fn a_ledger_sorted_newest_first_gives_no_wrong_total(runs in any_runs(any_format())) {
        let (home, mut rows) = played(&runs);
        rows.reverse();
        let found = statuses(&home, &rows);
        for status in ["confirmed", "overstated"] {
            let expected_count = runs.iter().filter(|run| run.status() == status).count();
            let found_count = found.iter().filter(|found| *found == status).count();
            let ambiguous_count = found.iter().filter(|found| *found == "ambiguous").count();
            prop_assert!((found_count..=found_count + ambiguous_count).contains(&expected_count), "{found:?}");
        }
    }
}

#[test]
fn a_row_without_a_time_leaves_a_timed_row_its_delivery() {
    let (home, rows) = played(&runs(&[(0, 10_000, MILLISECOND), (3_600_000, 10_001, NO_TIME)]));
    assert_eq!(statuses(&home, &rows), ["confirmed", "overstated"]);
}

#[test]
fn a_record_may_be_written_in_the_minute_after_its_row() {
    let (home, rows) = played(&runs(&[(59_800, 10_000, MINUTE), (30_000, 10_001, MINUTE)]));
    assert_eq!(statuses(&home, &rows), ["confirmed", "overstated"]);
}

#[test]
fn equal_rows_are_paired_in_file_order_unless_one_is_missing() {
    for format in [NO_TIME, DAY, MINUTE] {
        let (home, rows) = played(&runs(&[10_000, 10_001, 400, 800].map(|size| (4_000, size, format))));
        assert_eq!(statuses(&home, &rows), ["confirmed", "overstated", "confirmed", "confirmed"]);
        let shuffled = [3, 1, 0, 2].map(|index| rows[index].clone());
        assert_eq!(statuses(&home, &shuffled), ["confirmed", "confirmed", "overstated", "confirmed"]);
        assert_eq!(statuses(&home, &rows[1..]), ["ambiguous", "confirmed", "confirmed"]);
    }
}

#[test]
fn unequal_rows_are_ambiguous_if_their_order_contradicts_their_sizes() {
    let (home, mut rows) = played(&runs(&[9_400, 11_000].map(|size| (4_000, size, DAY))));
    rows[0]["tokens"] = json!(2_700);
    rows[1]["tokens"] = json!(3_150);
    assert_eq!(statuses(&home, &rows), ["confirmed", "overstated"]);
    rows.reverse();
    assert_eq!(statuses(&home, &rows), ["ambiguous", "ambiguous"]);
}

#[test]
fn consecutive_rows_without_times_make_up_each_text() {
    let (home, _) = played(&runs(&[8_000, 12_000].map(|size| (4_000, size, NO_TIME))));
    let rows = [500, 700, 800, 1_900, 1_100].map(|tokens| booking(FIRST, "notes", tokens));
    assert_eq!(statuses(&home, &rows), ["confirmed", "confirmed", "confirmed", "overstated", "overstated"]);
}

#[test]
fn a_thousand_rows_without_times_each_get_a_delivery_of_their_own() {
    let size = |number: usize| if number.is_multiple_of(4) { 200 } else { 200 + number * 7919 % 2_800 };
    let all: Vec<_> = (0..1_000).map(|number| (4_000, size(number), NO_TIME)).collect();
    let (home, rows) = played(&runs(&all));
    home.write("ledger.jsonl", lines(&rows));
    let judged = home.json(&["ledger", "ledger.jsonl"]);
    assert_eq!([&judged["summary"]["statuses"], &judged["unbooked"]], [&json!({"confirmed": 1_000}), &json!([])]);
}

#[test]
fn the_sample_ledger_cut_down_to_days_and_amounts_gets_no_wrong_status() {
    let (home, root) = (Home::new(), in_repository("sample-transcripts"));
    let ledger = format!("{root}/ledger.jsonl");
    let bare = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        json!({"day": row["ts"].as_str().unwrap()[..10], "tokens": row["tokens"]})
    };
    home.write("bare.jsonl", lines(&std::fs::read_to_string(&ledger).unwrap().lines().map(bare).collect::<Vec<_>>()));
    let [by_exact_time, by_day] = [&ledger, "bare.jsonl"].map(|file| verdicts(&home, &[file, "--root", &root]));
    let pairs = by_day.as_array().unwrap().iter().zip(by_exact_time.as_array().unwrap());
    let known: Vec<_> = pairs.filter(|(found, _)| found[0] != "ambiguous").collect();
    assert!(known.len() > 120, "only {} of 136 rows are told apart", known.len());
    known.iter().for_each(|(found, truth)| assert_eq!(found[0], truth[0]));
}

#[test]
fn exact_times_less_than_a_second_apart_are_settled_by_their_order() {
    // Each record is nearer to the next row than to its own.
    let all = runs(&[10_000, 10_001, 10_001, 10_000].map(|size| (600, size, MILLISECOND)));
    let (home, mut rows) = played(&all);
    assert_eq!(statuses(&home, &rows), ["confirmed", "overstated", "overstated", "confirmed"]);
    // With a row missing, each row still takes the record that follows it.
    rows.remove(0);
    assert_eq!(statuses(&home, &rows), ["overstated", "overstated", "confirmed"]);
}
