//! The limits that each session's texts were held to.

use super::detector::Case;
use crate::client::limits::{KnownLimits, Limits, NEWEST_MEASURED};
use crate::client::release::Release;
use crate::model::own_commands::is_rescue_command;
use crate::model::{Delivery, Tables, Text};
use foldhash::{HashMap, HashSet};

pub struct SessionLimits {
    by_session: HashMap<Text, Limits>,
    /// Of the next session.
    pub installed: Limits,
    /// The newest release whose limits are built in or were probed.
    pub newest_measured: Release,
    /// The projects whose settings run `rescue` today.
    with_rescue: HashSet<Text>,
}

impl SessionLimits {
    pub fn of(tables: &Tables, known: &KnownLimits) -> Self {
        let releases =
            || tables.sessions.iter().filter_map(|row| Some((row, Release::parse(row.release.as_deref()?)?)));
        let rescues = tables.declared_hooks.iter().filter(|hook| is_rescue_command(&hook.name));
        Self {
            newest_measured: known.probed.keys().copied().fold(NEWEST_MEASURED, Release::max),
            with_rescue: rescues.map(|hook| hook.project.clone()).collect(),
            by_session: releases().map(|(row, release)| (row.session_id.clone(), known.of(Some(release)))).collect(),
            installed: known.installed(releases().map(|(_, release)| release).max()),
        }
    }

    pub fn case<'a>(&self, text: &'a Delivery) -> Case<'a> {
        let limits = self.by_session.get(&text.session_id).copied().unwrap_or(self.installed);
        let has_rescue = text.project.as_ref().is_some_and(|project| self.with_rescue.contains(project));
        Case { text, limits, installed: self.installed, has_rescue, beside: &[], reader_is_author: false }
    }
}
