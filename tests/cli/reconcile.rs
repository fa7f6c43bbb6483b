//! `shortfall reconcile`. Opus 4.8 costs $5 for a million tokens of input, $25 of output, $6.25 of 5-minute writes, $10
//! of 1-hour writes and $0.50 of cache reads. Haiku 4.5 costs a fifth of that.

mod ccusage;
mod console;
mod files;
mod flags;
mod sessions;
mod telemetry;

use crate::support::*;
use serde_json::{Value, json};

const OPUS: &str = "claude-opus-4-8";
const HAIKU: &str = "claude-haiku-4-5";

/// Input, cache writes, cache reads and output.
type Tokens = [u64; 4];

/// $0.50 and $0.025.
const SMALL: Tokens = [100_000, 0, 0, 1_000];
/// $0.05, $0.50, $0.05 and $0.40: a dollar.
const CACHED: Tokens = [10_000, 80_000, 100_000, 16_000];

fn usage([input, written, read, output]: Tokens) -> Value {
    json!({"input_tokens": input, "cache_creation_input_tokens": written, "cache_read_input_tokens": read, "output_tokens": output})
}

fn answer<'t>(transcript: &'t mut Transcript, time: &str, tokens: Tokens) -> &'t mut Transcript {
    transcript.at(time).prompt("Go").response(json!({"type": "text", "text": "OK"}), usage(tokens))
}

/// $0.525 on October 1 and $1 on October 2, both at noon.
fn two_days() -> Transcript {
    let mut session = Transcript::new("s1");
    answer(answer(&mut session, "2026-10-01T12:00:00Z", SMALL), "2026-10-02T12:00:00Z", CACHED);
    session
}

/// Adds the client's own total so far.
fn add_total(session: &mut Transcript, [input, written, read, output]: Tokens) {
    let counts = json!({"inputTokens": input, "cacheCreationInputTokens": written, "cacheReadInputTokens": read, "outputTokens": output});
    session.records.push(json!({"type": "cost-state", "startTime": 1, "modelUsage": {OPUS: counts}}));
}

fn counts([input, written, read, output]: Tokens) -> Value {
    json!({"inputTokens": input, "cacheCreationTokens": written, "cacheReadTokens": read, "outputTokens": output})
}

fn merged(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// A row of a ccusage report, with the fields of `subject` that say what it is about.
fn report_row(subject: Value, models: &[(&str, Tokens, f64)]) -> Value {
    let of_model =
        |(name, tokens, usd): &(&str, Tokens, f64)| merged(counts(*tokens), json!({"modelName": name, "cost": usd}));
    let sums = std::array::from_fn(|kind| models.iter().map(|model| model.1[kind]).sum());
    let total: f64 = models.iter().map(|model| model.2).sum();
    let breakdowns = Vec::from_iter(models.iter().map(of_model));
    merged(merged(subject, counts(sums)), json!({"totalCost": total, "modelBreakdowns": breakdowns}))
}

fn day(date: &str, tokens: Tokens, usd: f64) -> Value {
    report_row(json!({"date": date}), &[(OPUS, tokens, usd)])
}

fn report(key: &str, rows: &[Value]) -> String {
    let total: f64 = rows.iter().filter_map(|row| row["totalCost"].as_f64()).sum();
    format!("{:#}", json!({key: rows, "totals": {"totalCost": total}}))
}

/// What ccusage says of [`two_days`].
fn daily() -> String {
    report("daily", &[day("2026-10-01", SMALL, 0.525), day("2026-10-02", CACHED, 1.0)])
}

struct Outcome {
    json: Value,
    text: String,
}

/// Reconciles `bill`, and checks that every level of the result adds up.
fn reconcile(home: &Home, bill: &str, flags: &[&str]) -> Outcome {
    home.write("bill", bill);
    let arguments = [&["reconcile", "bill"], flags].concat();
    let json = home.json(&arguments);
    let sum =
        |rows: &Value, field: &str| rows.as_array().unwrap().iter().filter_map(|row| row[field].as_f64()).sum::<f64>();
    let is = |total: &Value, sum: f64| {
        assert!((total.as_f64().unwrap() - sum).abs() < 1e-7, "{total} is not {sum} in {json:#}")
    };
    for field in ["billed_usd", "transcripts_usd", "difference_usd"] {
        is(&json["summary"][field], sum(&json["rows"], field));
    }
    is(&json["summary"]["difference_usd"], sum(&json["summary"]["reasons"], "usd"));
    json["rows"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|row| is(&row["difference_usd"], sum(&row["explanations"], "usd")));
    Outcome { text: home.stdout(&arguments), json }
}

impl Outcome {
    /// The two totals, and the dollars of each reason.
    #[track_caller]
    fn is(&self, billed: f64, transcripts: f64, reasons: Value) -> &Self {
        let summary = &self.json["summary"];
        let sums = summary["reasons"].as_array().unwrap().iter();
        let found: Value = sums.map(|sum| (sum["reason"].as_str().unwrap(), sum["usd"].clone())).collect();
        let expected = json!([billed, transcripts, reasons]);
        assert_eq!(json!([summary["billed_usd"], summary["transcripts_usd"], found]), expected, "{}", self.text);
        self
    }

    #[track_caller]
    fn says(&self, expected: &str) -> &Self {
        assert_says(&self.text, expected);
        self
    }

    fn rows(&self, columns: &str) -> Value {
        pick(self.json["rows"].as_array().unwrap(), columns)
    }
}
