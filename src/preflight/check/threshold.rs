//! A rule's limit, as `--rules` prints it.

use super::violation::Limit;
use serde::Serialize;

/// Where a rule draws its line in this project. A rule may have two such lines, or none.
#[derive(Debug, Serialize)]
pub struct Threshold {
    pub rule: &'static str,
    pub limit: Option<u64>,
    pub unit: Option<&'static str>,
    pub first_failing_value: Option<u64>,
    pub exact_unit: Option<&'static str>,
}

impl Threshold {
    pub(super) fn new(rule: &'static str, limit: Option<Limit>) -> Self {
        Self {
            rule,
            limit: limit.map(Limit::amount),
            unit: limit.map(Limit::unit),
            first_failing_value: limit.map(Limit::first_failing),
            exact_unit: limit.map(Limit::exact_unit),
        }
    }
}
