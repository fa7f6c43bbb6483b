//! Rows with an exact time, which outranks their amounts.

use super::*;
use chrono::TimeDelta;

/// A session with one text for each of `sizes`, `interval_ms` apart. Also returns when each hook wrote its rows.
fn build_session(sizes: &[usize], interval_ms: i64) -> (Transcript, Vec<String>) {
    let mut transcript = Transcript::new(FIRST);
    let mut times = Vec::new();
    for (index, size) in sizes.iter().enumerate() {
        transcript.clock += TimeDelta::milliseconds(interval_ms);
        times.push(transcript.clock.format("%FT%T%.3fZ").to_string());
        transcript.plain_hook("UserPromptSubmit", "recall.sh", &digest(&format!("Note {index}"), *size)).reply();
    }
    (transcript, times)
}

fn build_row(time: &str, chars: i64) -> Value {
    json!({"ts": time, "session_id": FIRST, "chars": chars})
}

/// The part of `booked` that arrives of the transcript's first previewed text, which has `size` units.
fn scale_to_preview(transcript: &Transcript, booked: i64, size: i64) -> i64 {
    (booked as f64 * notice_units(transcript) / size as f64).round() as i64
}

#[test]
fn a_payload_is_matched_by_time_even_if_it_has_the_size_of_another_text() {
    // The hook adds 4,000 units that it does not book.
    for interval_ms in [300, 30_000] {
        let (transcript, times) = build_session(&[6_000, 10_000, 14_000], interval_ms);
        let rows = [build_row(&times[0], 2_000), build_row(&times[1], 6_000), build_row(&times[2], 10_000)];
        let received = scale_to_preview(&transcript, 10_000, 14_000);
        let expected =
            json!([["confirmed", 2_000, 2_000], ["confirmed", 6_000, 6_000], ["overstated", 10_000, received]]);
        assert_eq!(verdicts_of(&Home::with(&transcript), &rows), expected);
    }
}

#[test]
fn a_payload_needs_no_session_id() {
    let (transcript, times) = build_session(&[6_000, 14_000], 30_000);
    let rows = [json!({"ts": times[0], "chars": 2_000}), json!({"ts": times[1], "chars": 10_000})];
    let received = scale_to_preview(&transcript, 10_000, 14_000);
    let expected = json!([["confirmed", 2_000, 2_000], ["overstated", 10_000, received]]);
    assert_eq!(verdicts_of(&Home::with(&transcript), &rows), expected);
}

#[test]
fn a_payload_with_the_size_of_the_notice_is_not_confirmed() {
    let (transcript, times) = build_session(&[9_500, 11_250], 60_000);
    let payload = notice_units(&transcript) as i64;
    let rows = [build_row(&times[0], 500), build_row(&times[1], payload)];
    let received = scale_to_preview(&transcript, payload, 11_250);
    assert_eq!(verdicts_of(&Home::with(&transcript), &rows)[1], json!(["overstated", payload, received]));
}

#[test]
fn items_without_their_fixed_block_are_summed() {
    let (transcript, times) = build_session(&[7_000, 12_000], 1_000);
    let items = [(0, 1_000), (0, 2_000), (1, 2_250), (1, 2_250), (1, 3_500)];
    let rows = items.map(|(text, chars)| build_row(&times[text], chars));
    let expected = items.map(|(text, chars)| match text {
        0 => json!(["confirmed", chars, chars]),
        _ => json!(["overstated", chars, scale_to_preview(&transcript, chars, 12_000)]),
    });
    assert_eq!(verdicts_of(&Home::with(&transcript), &rows), json!(expected));
}

#[test]
fn a_row_that_books_far_more_than_its_text_is_not_confirmed() {
    let (transcript, times) = build_session(&[1_000], 1_000);
    let row = json!({"ts": times[0], "session_id": FIRST, "hook": "recall", "chars": 9_000});
    assert_eq!(verdicts_of(&Home::with(&transcript), &[row]), json!([["mismatch", 9_000, null]]));
}

#[test]
fn tokenizer_counts_of_two_hooks_are_not_summed() {
    let (home, _) = two_sessions();
    let rows =
        [115, 3_450].map(|tokens| json!({"ts": "2026-10-14T09:30:00.000Z", "session": SECOND, "tokens": tokens}));
    let found = verdicts_of(&home, &rows);
    assert_eq!([&found[0][0], &found[1][0]], ["confirmed", "overstated"]);
}

#[test]
fn a_payload_that_two_hooks_could_hold_is_ambiguous() {
    let (home, _) = two_sessions();
    let row = json!({"ts": "2026-10-14T09:30:00.000Z", "session": SECOND, "chars": 150});
    assert_eq!(verdicts_of(&home, &[row]), json!([["ambiguous", 150, null]]));
}
