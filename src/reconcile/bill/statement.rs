//! What every kind of bill is read into.

use crate::model::Text;
use crate::reconcile::usage::Usage;
use chrono::NaiveDateTime;
use serde::Serialize;
use std::ops::Range;

/// What web searches stand under, in place of a model: they have one price on every model.
pub const WEB_SEARCH: &str = "web search";
/// What a row's dollars stand under where its models do not add up to it.
pub const NO_MODEL: &str = "(no model)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Ccusage,
    Telemetry,
    ConsoleUsage,
    ConsoleCost,
}

impl Kind {
    pub fn is_console(self) -> bool {
        matches!(self, Self::ConsoleUsage | Self::ConsoleCost)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Ccusage => "ccusage's report",
            Self::Telemetry => "OpenTelemetry's events",
            Self::ConsoleUsage => "the Console's usage",
            Self::ConsoleCost => "the Console's costs",
        }
    }
}

/// What one row of a bill sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grain {
    Request,
    Session,
    Project,
    Block,
    Day,
    Week,
    Month,
}

impl Grain {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Session => "session",
            Self::Project => "project",
            Self::Block => "block",
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
        }
    }

    /// Its rows are whole days on some clock.
    pub fn is_calendar(self) -> bool {
        matches!(self, Self::Day | Self::Week | Self::Month)
    }
}

/// One file of a bill.
#[derive(Debug, Serialize)]
pub struct Statement {
    pub file: String,
    pub kind: Kind,
    pub grain: Grain,
    /// It gives tokens and no dollars, so it has our prices.
    pub priced_from_tokens: bool,
    #[serde(skip)]
    pub lines: Vec<Line>,
    /// The time that it covers, on its own clock.
    #[serde(skip)]
    pub span: Option<Range<NaiveDateTime>>,
    /// Its own total, if it gives one, and how far that may be rounded.
    #[serde(skip)]
    pub stated_total: Option<(f64, f64)>,
    /// The rows that its reader has already left out as repeats.
    #[serde(skip)]
    pub repeats: usize,
    pub unreadable: Vec<Unreadable>,
}

impl Statement {
    pub fn new(file: &str, kind: Kind, grain: Grain) -> Self {
        let (lines, span, stated_total, repeats, unreadable) = Default::default();
        Self {
            file: file.to_owned(),
            kind,
            grain,
            priced_from_tokens: false,
            lines,
            span,
            stated_total,
            repeats,
            unreadable,
        }
    }

    pub fn cover(&mut self, more: Range<NaiveDateTime>) {
        let so_far = self.span.take().unwrap_or(more.clone());
        self.span = Some(so_far.start.min(more.start)..so_far.end.max(more.end));
    }
}

/// A row, or a value in one, that is in no figure.
#[derive(Debug, Serialize)]
pub struct Unreadable {
    /// A line, or a row of a JSON document.
    pub place: String,
    pub reason: String,
}

/// One amount of a bill.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Equal for two lines that book the same thing, whatever their figures.
    pub identity: String,
    /// On the bill's own clock. A session has none.
    pub period: Option<Range<NaiveDateTime>>,
    pub session: Option<Text>,
    /// The project's folder under `projects/`.
    pub folder: Option<Text>,
    /// Its canonical name.
    pub model: Option<Text>,
    /// The client's word for why it made the request.
    pub query_source: Option<Text>,
    pub api_key: Option<Text>,
    pub agent: Agent,
    pub usage: Option<Usage>,
    /// `None` if it has no price, or cannot be read.
    pub usd: Option<f64>,
    pub is_unreadable: bool,
    /// How far `usd` may be from the amount that was rounded to it.
    pub rounding: f64,
    /// What `usd` is over the bill's own list price: negative for a discount.
    pub over_list_usd: f64,
}

/// Whose use a line of ccusage's books.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Agent {
    #[default]
    ClaudeCode,
    /// Claude Code's together with that of these others.
    SharedWith(Text),
    Other(Text),
}
