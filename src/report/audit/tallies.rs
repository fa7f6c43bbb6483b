//! The audit's counts by project, and of tool results.

use super::view::View;
use crate::analysis::audit::ProjectSummary;
use crate::report::document::{Document, Grid, Tone};
use crate::text::words::{counted, grouped};

pub fn add_projects(document: &mut Document, view: &View) {
    let projects = &view.audit.projects;
    let affected = view.audit.projects_with_a_loss();
    // Where one project has all the losses, its findings have said so.
    if (affected < 2 || !view.audit.has_hook_loss()) && !view.shows_all {
        return;
    }
    let (shown, rest) = projects.split_at(projects.len().min(view.shown(affected.min(15))));
    let row = |row: &ProjectSummary| {
        let counts = &row.counts;
        let figures = [
            counts.sessions,
            counts.sessions_previewed,
            counts.sessions_preview_only,
            counts.sessions_with_hook_loss,
            counts.sessions_not_observable,
        ];
        [view.names.get(row.project.as_ref()).to_owned()].into_iter().chain(figures.map(grouped)).collect::<Vec<_>>()
    };
    let grid = Grid::new(&["Project"], &["Sessions", "Previewed", "Never read", "Any loss", "Unobservable"]);
    document.grid(grid.with_rows(shown.iter().map(row)));
    if !rest.is_empty() {
        let losses = if affected > shown.len() { grouped((affected - shown.len()) as u64) } else { "none".to_owned() };
        document.paragraph(
            Tone::Muted,
            format!("{}, {losses} with a loss (see --all).", counted(rest.len(), "more project")),
        );
    }
}

pub fn add_tools(document: &mut Document, view: &View) {
    let tools = &view.audit.tools;
    if tools.previewed > 0 {
        let (previewed, read) = (counted(tools.previewed, "tool result"), grouped(tools.read_back()));
        document.paragraph(
            Tone::Plain,
            format!(
                "{previewed} previewed (routine); {read} read back, {} of those in full.",
                grouped(tools.read_back_whole)
            ),
        );
    }
}
