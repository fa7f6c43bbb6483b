//! What a scan reads, and how much it finds out.

use crate::client::limits::KnownLimits;
use crate::model::aliases::Aliases;
use crate::model::column::Row;
use crate::model::filter::Filter;
use crate::model::{ContextItem, Request, SideCall, Text};
use crate::spend::prices::Prices;
use crate::transcript::Detail;
use foldhash::HashSet;
use indicatif::ProgressBar;
use std::path::PathBuf;

#[derive(Default)]
pub struct Options {
    pub roots: Vec<PathBuf>,
    pub detail: Detail,
    /// Read only this many bytes at each end of a larger file.
    pub ends_only: Option<u64>,
    /// Leave the deliveries and the requests in any order, for a caller that only adds them up.
    pub is_unordered: bool,
    /// For such a caller, make one row of the whole texts that are alike, and one of each sender's context items.
    pub sums_rows: bool,
    /// The caller reads no context items.
    pub skips_items: bool,
    /// The caller asks about the next request, so a text that no request has carried yet counts as whole.
    pub expects_next_request: bool,
    pub limits: KnownLimits,
    pub prices: Prices,
    /// Only the requests that this keeps count toward a delivery's `requests` and cost.
    pub filter: Filter,
    pub aliases: Aliases,
    /// The ids of requests that the caller has counted before. If there are any, the scan also says what the others cost.
    pub known_requests: HashSet<Text>,
    /// The ids of requests that pass the filter's period whatever their time, because the export to update has them.
    pub stored_requests: HashSet<Text>,
    /// The caller compares two periods, and so needs the time that the unfiltered rows cover.
    pub needs_coverage: bool,
    /// The name of the machine that the transcripts are from.
    pub machine: Option<Text>,
    /// Counts bytes.
    pub progress: Option<ProgressBar>,
}

impl Options {
    /// The tables that the caller does not read.
    pub fn skipped_tables(&self) -> &'static [&'static str] {
        match self.detail {
            Detail::Losses => &[ContextItem::TABLE, Request::TABLE, SideCall::TABLE],
            _ if self.skips_items => &[ContextItem::TABLE],
            _ => &[],
        }
    }

    /// A filter needs each request's own items.
    pub fn sums_items(&self) -> bool {
        self.sums_rows && self.filter.is_empty()
    }
}
