//! All tables together.

use super::account::{ContextItem, Part, SideCall};
use super::column;
use super::delivery::{Delivery, DeliveryId};
use super::kinds::{ProblemKind, Source};
use super::rows::{DeclaredHook, DeliveryCopy, HookRuns, Problem, Request, SavedFile, Section, Session};
use super::shared_text::Text;
use crate::client::folders::{SAVED_FILES, components};
use foldhash::HashSet;
use std::mem::take;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tables {
    pub deliveries: Vec<Delivery>,
    pub requests: Vec<Request>,
    pub sections: Vec<Section>,
    pub sessions: Vec<Session>,
    pub saved_files: Vec<SavedFile>,
    pub problems: Vec<Problem>,
    pub copies: Vec<DeliveryCopy>,
    pub hook_runs: Vec<HookRuns>,
    pub declared_hooks: Vec<DeclaredHook>,
    pub context_items: Vec<ContextItem>,
    pub side_calls: Vec<SideCall>,
    /// Not a table: the transcripts and saved files that a scan opened.
    pub read_files: Vec<Text>,
    /// Not a table: hooks' names and labels that may be passed on as they are, such as aliases and those from an export.
    pub safe_names: HashSet<Text>,
}

impl Tables {
    /// Every table, without its row type.
    pub fn all(&self) -> [&dyn column::Table; 11] {
        [
            &self.deliveries,
            &self.requests,
            &self.sections,
            &self.sessions,
            &self.saved_files,
            &self.problems,
            &self.copies,
            &self.hook_runs,
            &self.declared_hooks,
            &self.context_items,
            &self.side_calls,
        ]
    }

    pub fn all_mut(&mut self) -> [&mut dyn column::Table; 11] {
        let Self {
            deliveries,
            requests,
            sections,
            sessions,
            saved_files,
            problems,
            copies,
            hook_runs,
            declared_hooks,
            context_items,
            side_calls,
            ..
        } = self;
        [
            deliveries,
            requests,
            sections,
            sessions,
            saved_files,
            problems,
            copies,
            hook_runs,
            declared_hooks,
            context_items,
            side_calls,
        ]
    }

    /// The files and directories of which nothing was read, and which may hold sessions.
    pub fn list_unreadable_transcripts(&self) -> Vec<&Problem> {
        let mut problems: Vec<&Problem> =
            self.problems.iter().filter(|row| row.kind == ProblemKind::Unreadable).collect();
        if !problems.is_empty() {
            let saved_paths: HashSet<&Text> = self.saved_files.iter().map(|row| &row.path).collect();
            problems.retain(|row| {
                !saved_paths.contains(&row.file) && !components(&row.file).any(|name| name == SAVED_FILES)
            });
        }
        problems
    }

    /// Every cell that holds a hook's command, or what stands for it.
    pub fn iter_hook_names_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        let hook_rows = self.deliveries.iter_mut().filter(|row| row.source == Source::Hook);
        let of_deliveries = hook_rows.flat_map(|row| row.name.iter_mut().chain(&mut row.command));
        let of_settings = self.declared_hooks.iter_mut().flat_map(|row| row.command.iter_mut().chain([&mut row.name]));
        of_deliveries.chain(of_settings).chain(self.hook_runs.iter_mut().map(|row| &mut row.name))
    }

    pub fn iter_hook_labels_mut(&mut self) -> impl Iterator<Item = &mut Text> {
        let hook_rows = self.deliveries.iter_mut().filter(|row| row.source == Source::Hook);
        let hook_items = self.context_items.iter_mut().filter(|row| row.part == Part::Hooks);
        (hook_rows.map(|row| &mut row.label))
            .chain(hook_items.map(|row| &mut row.label))
            .chain(self.hook_runs.iter_mut().map(|row| &mut row.label))
            .chain(self.declared_hooks.iter_mut().map(|row| &mut row.label))
    }

    pub fn mark_hook_names_safe(&mut self) {
        let mut safe_names = take(&mut self.safe_names);
        safe_names.extend(self.iter_hook_names_mut().map(|name| name.clone()));
        safe_names.extend(self.iter_hook_labels_mut().map(|label| label.clone()));
        self.safe_names = safe_names;
    }

    /// A delivery's sections, in order. The tables must be sorted.
    pub fn sections_of(&self, id: DeliveryId) -> &[Section] {
        let from = self.sections.partition_point(|row| row.delivery_id < id);
        &self.sections[from..self.sections.partition_point(|row| row.delivery_id <= id)]
    }

    /// Puts the rows in the one order that does not depend on how they were found.
    pub fn sort(&mut self) {
        use rayon::slice::ParallelSliceMut;
        let (mut deliveries, mut requests) = (take(&mut self.deliveries), take(&mut self.requests));
        rayon::scope(|scope| {
            scope.spawn(|_| deliveries.par_sort_by_cached_key(|row| (row.time, row.line, row.place, row.delivery_id)));
            scope
                .spawn(|_| requests.par_sort_unstable_by(|a, b| (a.time, &a.message_id).cmp(&(b.time, &b.message_id))));
            self.sort_small_tables();
        });
        (self.deliveries, self.requests) = (deliveries, requests);
        self.context_items.par_sort_by(|a, b| a.message_id.cmp(&b.message_id));
    }

    /// All but the deliveries, the requests and their items.
    pub fn sort_small_tables(&mut self) {
        self.sections.sort_by_key(|row| (row.delivery_id, row.start_units));
        self.sessions.sort_by(|a, b| (a.start, &a.session_id).cmp(&(b.start, &b.session_id)));
        self.saved_files.sort_by(|a, b| a.path.cmp(&b.path));
        self.problems.sort_by(|a, b| (&a.file, a.line, a.kind, &a.detail).cmp(&(&b.file, b.line, b.kind, &b.detail)));
        self.copies.sort_by(|a, b| (&a.session_id, a.delivery_id).cmp(&(&b.session_id, b.delivery_id)));
        self.side_calls.sort_by(|a, b| (a.time, &a.session_id, &a.model).cmp(&(b.time, &b.session_id, &b.model)));
        self.hook_runs.sort_by(|a, b| a.key().cmp(&b.key()));
        self.declared_hooks.sort_by_cached_key(|row| {
            (row.project.clone(), row.event.clone(), row.name.clone(), row.declared_in.clone())
        });
    }
}
