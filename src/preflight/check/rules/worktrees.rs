//! Worktrees that were left behind.

use super::rule::Rule;
use crate::preflight::check::project::Project;
use crate::preflight::check::violation::{Limit, Violation};
use crate::text::words::grouped;
use anyhow::Result;
use std::path::Path;
use std::time::{Duration, Instant};
use walkdir::WalkDir;

pub const RULE: Rule = Rule {
    name: "worktrees-size",
    summary: "The worktrees are over their budget.",
    limits: |project| vec![limit(project)],
    check,
};

const PATIENCE: Duration = Duration::from_secs(2);
/// A session waits for its hooks.
const PATIENCE_AS_HOOK: Duration = Duration::from_millis(500);

fn limit(project: &Project) -> Limit {
    Limit::MiB(project.budgets.worktrees_mib.unwrap_or(100))
}

fn check(project: &Project) -> Result<Vec<Violation>> {
    let folder = project.folder.join(".claude").join("worktrees");
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let (bytes, is_complete) = measure(&folder, if project.is_hook { PATIENCE_AS_HOOK } else { PATIENCE });
    if !limit(project).is_exceeded_by(bytes) {
        if !is_complete {
            let folder = folder.display();
            project.warn(format!("{folder}: only partly measured; it holds at least {} bytes", grouped(bytes)));
        }
        return Ok(Vec::new());
    }
    let fix = "Find the finished ones with `git worktree list`, and drop them with `git worktree remove`.";
    let violation = Violation::in_file(&folder, "The worktrees are over their budget.", fix);
    Ok(vec![Violation { at_least: !is_complete, ..violation.measuring(bytes, limit(project)) }])
}

/// The sum of the files' sizes, and whether that is all of them.
fn measure(folder: &Path, patience: Duration) -> (u64, bool) {
    let (started, mut bytes, mut is_complete) = (Instant::now(), 0_u64, true);
    for entry in WalkDir::new(folder) {
        if started.elapsed() >= patience {
            return (bytes, false);
        }
        match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) if metadata.is_file() => bytes = bytes.saturating_add(metadata.len()),
            Ok(_) => {}
            Err(_) => is_complete = false,
        }
    }
    (bytes, is_complete)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_that_runs_out_of_time_says_so() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("file"), "12345").unwrap();
        assert_eq!(measure(folder.path(), Duration::MAX), (5, true));
        assert_eq!(measure(folder.path(), Duration::ZERO), (0, false));
    }
}
