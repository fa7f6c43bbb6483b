//! The client's own memory index, which it cuts without telling the user.

use super::rule::Rule;
use crate::client::folders::repository;
use crate::client::memory::{MEMORY_INDEX, counted_lines, counted_text, kept_of};
use crate::preflight::check::project::Project;
use crate::preflight::check::transcripts;
use crate::preflight::check::violation::{Limit, Violation};
use crate::system::files::{if_present, read_document};
use crate::text::units::{trim, units};
use crate::text::words::{counted, shortened};
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const RULE: Rule = Rule { name: "auto-memory", summary: "The client cuts the auto-memory index.", limits, check };

fn limits(project: &Project) -> Vec<Limit> {
    let limits = [project.limits.memory_lines.map(Limit::Lines), project.limits.memory_size.map(Limit::Units)];
    limits.into_iter().flatten().collect()
}

fn check(project: &Project) -> Result<Vec<Violation>> {
    let is_off = project.settings.get("/autoMemoryEnabled").is_some_and(|enabled| *enabled == false)
        || project.variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY").is_some_and(|value| value == "1" || value == "true");
    if !is_off {
        for path in memory_folders(project).iter().map(|folder| folder.join(MEMORY_INDEX)) {
            if let Some(file) = if_present(&path, read_document)? {
                return Ok(judge(project, &path, &file).into_iter().collect());
            }
        }
    }
    Ok(Vec::new())
}

/// A repository's subfolders and worktrees share its memory.
fn memory_folders(project: &Project) -> Vec<PathBuf> {
    if let Some(chosen) = project.settings.get("/autoMemoryDirectory").and_then(Value::as_str) {
        return match chosen.strip_prefix("~/") {
            Some(rest) => project.config.iter().filter_map(|config| Some(config.parent()?.join(rest))).collect(),
            None => vec![project.folder.join(chosen)],
        };
    }
    let folder = PathBuf::from(repository(&project.folder.to_string_lossy()));
    let root = folder.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&folder);
    let shared = if root == project.folder { Vec::new() } else { transcripts::folders_of(root, &project.roots) };
    shared.iter().chain(&project.history_folders).map(|folder| folder.join("memory")).collect()
}

fn judge(project: &Project, path: &Path, file: &str) -> Option<Violation> {
    let lines = counted_lines(file);
    let joined = counted_text(file);
    let index = trim(&joined);
    let (most_lines, most_units) = (project.limits.memory_lines, project.limits.memory_size);
    let kept = kept_of(index, most_lines, most_units);
    let lost = index.get(kept.len()..).filter(|lost| !lost.is_empty())?;
    let lost = lost.strip_prefix('\n').unwrap_or(lost);
    let lines_of = |text: &str| text.split('\n').count() as u64;
    let lost_at = joined.find(index)? + index.len() - lost.len();
    let (line, _) = *lines.get(joined[..lost_at].matches('\n').count())?;
    let message = format!(
        "The model would not get the last {} of the auto-memory index, from line {line}: \"{}\"",
        counted(lines_of(lost), "line"),
        shortened(lost.trim_start().lines().next().unwrap_or_default(), 100),
    );
    let fix = "Keep one short line an entry, and move details into the topic files beside it.";
    let violation = Violation::in_file(path, message, fix).at_line(Some(line));
    // Where both limits are passed, the one that cuts first is reported.
    if kept == kept_of(index, most_lines, None) {
        Some(violation.measuring(lines_of(index), Limit::Lines(most_lines?)))
    } else {
        Some(violation.measuring(units(index), Limit::Units(most_units?)))
    }
}
