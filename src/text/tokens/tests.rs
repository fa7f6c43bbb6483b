use super::*;
use serde::Deserialize;

/// A text written for these tests, with ctok 1.3.0's counts of it. The fit saw none of them.
#[derive(Deserialize)]
struct Counted {
    kind: String,
    text: String,
    tokens: [f32; 2],
}

fn counted() -> Vec<Counted> {
    serde_json::from_str(include_str!("counted.json")).unwrap()
}

/// The relative error in each vocabulary.
fn errors(estimate: Estimate, tokens: [f32; 2]) -> [f32; 2] {
    [0, 1].map(|at| (estimate.0[at] / tokens[at] - 1.0).abs())
}

fn assert_errors_within(estimate: fn(&str) -> Estimate, median: f32, worst: f32) {
    let mut all = [Vec::new(), Vec::new()];
    for Counted { kind, text, tokens } in counted() {
        for (error, seen) in errors(estimate(&text), tokens).into_iter().zip(&mut all) {
            assert!(error <= worst, "{kind}: {:?} for {tokens:?}", estimate(&text));
            seen.push(error);
        }
    }
    for mut seen in all {
        seen.sort_by(f32::total_cmp);
        assert!(seen[seen.len() / 2] <= median, "{seen:?}");
    }
}

#[test]
fn the_accurate_estimate_is_close_to_independent_counts() {
    assert_errors_within(Estimate::of, 0.03, 0.12);
}

#[test]
fn the_quick_estimate_is_roughly_right() {
    assert_errors_within(Estimate::quick, 0.08, 0.35);
}

#[test]
fn only_the_empty_text_has_no_tokens() {
    assert_eq!([Estimate::of(""), Estimate::quick("")], [Estimate::default(); 2]);
    for text in [" ", "\n", "a", "\0", "\u{10FFFF}"] {
        assert!(Estimate::of(text).0.iter().all(|&tokens| tokens >= 1.0), "{text:?}");
    }
}

#[test]
fn a_long_run_of_one_character_does_not_cancel_the_words_around_it() {
    let words = &counted()[0].text;
    for character in (0..128_u8).map(char::from).chain(['─', 'é', '😀']) {
        let padded = Estimate::of(&format!("{words} {} {words}", character.to_string().repeat(5000)));
        assert!(padded.0[0] > 1.8 * Estimate::of(words).0[0], "{character:?}: {padded:?}");
    }
}

#[test]
fn rare_characters_are_not_free() {
    for (text, tokens) in
        [("🦩🪼🦣🪗🧭🦦🪁🛶", [25.0, 25.0]), ("鱻龘靐齉爨麤饕鬻", [19.0, 19.0]), ("ᚠᚢᚦᚨᚱᚲᚷᚹ", [26.0, 26.0])]
    {
        assert!(
            errors(Estimate::of(text), tokens).iter().all(|&error| error <= 0.35),
            "{text}: {:?}",
            Estimate::of(text)
        );
    }
}

#[test]
fn agrees_with_the_fitting_script() {
    #[derive(Deserialize)]
    struct Check {
        text: String,
        accurate: [f32; 2],
        quick: [f32; 2],
    }
    let checks: Vec<Check> = serde_json::from_str(include_str!("../../../data/token-weights/checks.json")).unwrap();
    assert!(!checks.is_empty());
    for Check { text, accurate, quick } in checks {
        assert_eq!(accurate::tokens(&text), accurate, "{text}");
        assert_eq!(quick::tokens(&text), quick, "{text}");
    }
}
