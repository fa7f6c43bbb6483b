//! One row of the comparison: both sides' dollars, and what makes up their difference.

use crate::model::Text;
use serde::Serialize;
use serde_json::{Map, Value};

/// Why a bill and the transcripts differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Calls that leave no response, which only one side holds.
    SideCalls,
    /// The bill has use of which there is no transcript.
    NoTranscript,
    /// ccusage also read the logs of another agent.
    OtherAgent,
    /// The transcripts have use that the bill lacks.
    NotInBill,
    /// The bill has a request more than once.
    CountedTwice,
    /// The bill has the same requests under another session or period.
    BookedElsewhere,
    /// The bill's days are those of another zone.
    TimeZone,
    /// The same requests, with another count of their output.
    OutputCount,
    /// The same tokens, at another price.
    Price,
    /// One side has no dollars, since the model has no list price.
    Unpriced,
    /// The bill's amounts are rounded.
    Rounding,
    Unknown,
}

impl Reason {
    const ALL: [Self; 12] = [
        Self::SideCalls,
        Self::NoTranscript,
        Self::OtherAgent,
        Self::NotInBill,
        Self::CountedTwice,
        Self::BookedElsewhere,
        Self::TimeZone,
        Self::OutputCount,
        Self::Price,
        Self::Unpriced,
        Self::Rounding,
        Self::Unknown,
    ];
}

/// A part of a row's difference.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub reason: Reason,
    /// Positive where the bill is higher.
    pub usd: f64,
    pub evidence: String,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Row {
    /// A day, a week's first day, a month, or the time of a block or a request.
    pub period: Option<String>,
    pub session_id: Option<Text>,
    /// The project's folder under `projects/`, where the bill is by project.
    pub project: Option<Text>,
    pub model: Option<Text>,
    /// Null where the side has use, and none of it has a price or can be read.
    pub billed_usd: Option<f64>,
    pub transcripts_usd: Option<f64>,
    /// The bill less the transcripts, of the dollars that are known. The explanations add up to it.
    pub difference_usd: f64,
    /// Null for a bill that gives no tokens.
    pub billed_tokens: Option<i64>,
    pub transcripts_tokens: i64,
    pub explanations: Vec<Explanation>,
}

impl Row {
    /// For CSV: a column of dollars for each reason, and the evidence in one.
    pub fn flattened(&self) -> serde_json::Result<Map<String, Value>> {
        let mut cells: Map<String, Value> = serde_json::from_value(serde_json::to_value(self)?)?;
        cells.shift_remove("explanations");
        for reason in Reason::ALL {
            let name: String = serde_json::from_value(serde_json::to_value(reason)?)?;
            let parts = self.explanations.iter().filter(|part| part.reason == reason);
            cells.insert(format!("{name}_usd"), rounded(parts.map(|part| part.usd).sum()).into());
        }
        cells.insert("evidence".to_owned(), self.explanations.iter().map(|part| part.evidence.clone()).collect());
        Ok(cells)
    }
}

/// To a billionth of a dollar, which is finer than any price and hides the noise of adding floats.
pub fn rounded(usd: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (usd * 1e9).round() / 1e9 + 0.0
}
