//! The library's entry point.

use crate::analysis::audit::Audit;
use crate::analysis::finding::Finding;
use crate::analysis::judged::Judged;
use crate::analysis::limits::SessionLimits;
use crate::analysis::spend::Spend;
use crate::client::limits::KnownLimits;
use crate::model::{Delivery, Problem, Request, Section, Session, Tables};
use crate::setup::places::user_config_folder;
use crate::setup::saved_limits;
use crate::text::time::Zone;
use crate::transcript::discover::unreadable;
use crate::{export, scan};
use std::fmt;
use std::path::Path;

/// The rows found under some roots, each once, and in the same order on every run.
#[derive(Clone, Debug)]
pub struct Scan {
    tables: Tables,
    limits: KnownLimits,
}

impl Scan {
    /// Reads each root: a config folder, a `projects` folder, one project, one transcript or an
    /// export. With no root, it reads the client's own folders.
    ///
    /// # Errors
    ///
    /// If a root does not exist, an export is damaged or too new, or no session can be read.
    /// A bad line or an unreadable transcript is no error: see [`Scan::problems`].
    pub fn read(roots: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        let roots: Vec<_> = roots.into_iter().map(|root| root.as_ref().to_owned()).collect();
        let config = user_config_folder(&roots);
        let saved = saved_limits::load(config.as_deref());
        let limits = saved.as_ref().cloned().unwrap_or_default();
        let export::Loaded { mut tables, limits, .. } =
            export::load(scan::Options { roots, limits, ..scan::Options::default() }).map_err(Error)?;
        if let (Err(error), Some(folder)) = (saved, config) {
            tables.problems.push(unreadable(&folder, format!("{error:#}")));
        }
        Ok(Self { tables, limits })
    }

    /// What is wrong, from the gravest. Caps are those that `shortfall probe --save` measured, where it did.
    pub fn findings(&self) -> Vec<Finding> {
        self.audit().findings
    }

    /// The findings, and how many sessions lost what in each project.
    pub fn audit(&self) -> Audit {
        Audit::of(&Judged::new(&self.tables, &SessionLimits::of(&self.tables, &self.limits)))
    }

    /// The bill at list prices, and what each sender's texts cost. Its days are those of UTC.
    pub fn spend(&self) -> Spend {
        Spend::of(&self.tables, Zone::Named(chrono_tz::UTC))
    }

    /// Every text that was sent toward the model, in the order of time.
    pub fn deliveries(&self) -> &[Delivery] {
        &self.tables.deliveries
    }

    /// Every API response, in the order of time.
    pub fn requests(&self) -> &[Request] {
        &self.tables.requests
    }

    /// The headings of the hook and memory texts that were previewed or cut.
    pub fn sections(&self) -> &[Section] {
        &self.tables.sections
    }

    /// Every session, in the order of their starts.
    pub fn sessions(&self) -> &[Session] {
        &self.tables.sessions
    }

    /// What could not be read.
    pub fn problems(&self) -> &[Problem] {
        &self.tables.problems
    }
}

/// Why nothing could be read. It displays as the file and the cause.
#[derive(Debug)]
pub struct Error(anyhow::Error);

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

impl std::error::Error for Error {}
