//! What a rule is made of.

use crate::preflight::check::project::Project;
use crate::preflight::check::violation::{Limit, Violation};
use anyhow::Result;

pub struct Rule {
    pub name: &'static str,
    /// What a finding means, in a sentence.
    pub summary: &'static str,
    /// The limits in force, for `--rules`.
    pub limits: fn(&Project) -> Vec<Limit>,
    pub check: fn(&Project) -> Result<Vec<Violation>>,
}
