//! A ledger's rows, with their ids, labels and times resolved for the search.

use super::intervals::Interval;
use super::labels::Labels;
use super::sessions::{ProjectMatch, SessionIndex};
use crate::ledger::names::{is_absolute_path, is_id_prefix, uuid_in};
use crate::ledger::reading::{Book, Booking, Sum};
use crate::ledger::unit::Unit;
use crate::text::time::Zone;
use foldhash::HashMap;

const UUID_LENGTH: usize = 36;
const MIN_PREFIX_LENGTH: usize = 4;
/// A time is exact if it is given to this many milliseconds, or finer.
pub const EXACT_RESOLUTION: i64 = 1_000;

/// Where a row's text is searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// A range of session indexes. An id prefix can match several sessions.
    Sessions {
        start: usize,
        end: usize,
    },
    /// An index into the list of [`ProjectMatch`].
    Project(usize),
    AllProjects,
    /// With the reason.
    Unverifiable(&'static str),
}

/// Everything that a row states about its text, except the amount.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Criteria {
    pub scope: Scope,
    pub label: Option<usize>,
    pub event: Option<&'static str>,
    pub sum: Sum,
    /// The second is set in the hour that repeats when clocks go back.
    pub times: [Option<Interval>; 2],
    pub unit: Unit,
    pub has_amount: bool,
}

impl Criteria {
    pub fn get_times(&self) -> impl Iterator<Item = Interval> + use<> {
        self.times.into_iter().flatten()
    }

    /// In milliseconds.
    pub fn get_resolution(&self) -> i64 {
        self.times[0].map_or(i64::MAX, |time| time.end - time.start + 1)
    }

    pub fn has_exact_time(&self) -> bool {
        self.get_resolution() <= EXACT_RESOLUTION
    }

    pub fn has_session(&self) -> bool {
        matches!(self.scope, Scope::Sessions { .. })
    }
}

pub struct LedgerRow<'a> {
    pub booking: &'a Booking,
    pub file_index: usize,
    pub criteria: Criteria,
    /// Set if the row identifies exactly one repository.
    pub repository: Option<usize>,
}

impl LedgerRow<'_> {
    /// `zone` applies to a time that names none.
    pub fn set_timezone(&mut self, zone: Zone) {
        let Some(stamp) = self.booking.stamp else { return };
        let zone = if stamp.has_zone { Zone::UTC } else { zone };
        let starts = zone.instants(stamp.clock).into_iter().map(|time| time.timestamp_millis());
        let mut times = starts.map(|start| Interval { start, end: start + (stamp.resolution - 1).max(0) });
        self.criteria.times = [times.next(), times.next()];
    }

    pub fn lacks_timezone(&self) -> bool {
        self.booking.stamp.is_some_and(|stamp| !stamp.has_zone)
    }
}

/// Returns the rows of all `books` in order, with their times in UTC, and the projects that their scopes refer to.
pub fn build_rows<'a>(
    books: &'a [Book],
    sessions: &SessionIndex,
    labels: &mut Labels<'a>,
) -> (Vec<LedgerRow<'a>>, Vec<ProjectMatch>) {
    let mut projects = Vec::new();
    let mut project_indexes = HashMap::<&str, Option<usize>>::default();
    // An all-digit value may be a process id or a counter, unless other rows show that the ledger abbreviates ids.
    let mut uses_prefixes = false;
    for (_, booking) in books.iter().flat_map(Book::bookings) {
        if let Some(name) = &booking.project {
            project_indexes.entry(name).or_insert_with(|| {
                projects.push(sessions.find_project(name)?);
                Some(projects.len() - 1)
            });
        }
        let id = extract_session_id(booking);
        uses_prefixes |= id.len() < UUID_LENGTH && is_id_prefix(id) && has_letter(id);
    }
    // If most names are directory names, an unknown name is a project without transcripts, not a nickname.
    let identified_count = projects.iter().filter(|project| project.unique_repository.is_some()).count();
    let uses_directory_names = identified_count * 2 >= project_indexes.len();

    let mut rows = Vec::new();
    for (file_index, book) in books.iter().enumerate() {
        for (_, booking) in book.bookings() {
            let id = extract_session_id(booking);
            let may_be_prefix = uses_prefixes || has_letter(id);
            let by_id = booking.session.as_deref().and_then(|value| sessions.find_by_id(value));
            let session_range = match by_id.or_else(|| sessions.find_by_id(id)) {
                Some(session) => session..session + 1,
                None if id.len() >= 8 || (may_be_prefix && id.len() >= MIN_PREFIX_LENGTH) => {
                    sessions.find_by_prefix(id)
                }
                None => 0..0,
            };
            let project = booking.project.as_deref().and_then(|name| project_indexes[name]);
            let scope = if !session_range.is_empty() {
                Scope::Sessions { start: session_range.start, end: session_range.end }
            } else if is_id_prefix(id) && (may_be_prefix || id.len() == UUID_LENGTH) {
                Scope::Unverifiable("its session has no transcript")
            } else if booking.stamp.is_none() {
                Scope::Unverifiable("it has no time, and no session with a transcript")
            } else if let Some(project) = project {
                Scope::Project(project)
            } else if booking.project.as_deref().is_some_and(|name| uses_directory_names || is_absolute_path(name)) {
                Scope::Unverifiable("its project has no transcript")
            } else {
                Scope::AllProjects
            };
            let repository = match &sessions.sessions[session_range] {
                [session] => Some(session.repository),
                _ => project.and_then(|project| projects[project].unique_repository),
            };
            let criteria = Criteria {
                scope,
                label: booking.label.as_deref().map(|label| labels.add_label(label)),
                event: booking.event,
                sum: booking.sum.unwrap_or_default(),
                times: [None; 2],
                unit: booking.unit,
                has_amount: booking.has_amount,
            };
            let mut row = LedgerRow { booking, file_index, criteria, repository };
            row.set_timezone(Zone::UTC);
            rows.push(row);
        }
    }
    (rows, projects)
}

/// The id in a transcript's path, or a prefix without its trailing dots. Empty if the row has no session.
fn extract_session_id(booking: &Booking) -> &str {
    let value = booking.session.as_deref().unwrap_or_default();
    uuid_in(value).unwrap_or_else(|| value.trim_end_matches('.'))
}

fn has_letter(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_alphabetic())
}
