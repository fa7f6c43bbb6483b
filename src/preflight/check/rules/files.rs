//! Files that are kept within a budget.

use super::rule::Rule;
use crate::preflight::check::project::Project;
use crate::preflight::check::violation::{Limit, Violation};
use crate::system::files::{LARGEST_DOCUMENT, is_absent, read_bytes};
use anyhow::{Context, Result};
use std::path::Path;
use std::{fs, io};

pub const MEMORY_INDEX: Rule = Rule {
    name: "memory-index-lines",
    summary: "The project's memory index is over its budget.",
    limits: |project| vec![index_limit(project)],
    check: memory_index,
};
pub const INSTRUCTIONS: Rule = Rule {
    name: "instructions-size",
    summary: "CLAUDE.md is over its budget.",
    limits: |project| vec![instructions_limit(project)],
    check: instructions,
};
pub const TRANSCRIPT: Rule = Rule {
    name: "transcript-size",
    summary: "The session's transcript is over its budget.",
    limits: |project| vec![transcript_limit(project)],
    check: transcript,
};

fn index_limit(project: &Project) -> Limit {
    Limit::Lines(project.budgets.memory_index_lines.unwrap_or(80))
}

fn instructions_limit(project: &Project) -> Limit {
    Limit::KiB(project.budgets.instructions_kib.unwrap_or(8))
}

fn transcript_limit(project: &Project) -> Limit {
    Limit::MiB(project.budgets.transcript_mib.unwrap_or(60))
}

fn memory_index(project: &Project) -> Result<Vec<Violation>> {
    let path = project.folder.join("memory").join("MEMORY.md");
    let lines = read_bytes(&path, LARGEST_DOCUMENT).map(|bytes| memchr::memchr_iter(b'\n', &bytes).count() as u64);
    let fix = "Merge entries, or move details into files that the index links to.";
    judge(&path, lines, index_limit(project), "The memory index is over its budget.", fix)
}

fn instructions(project: &Project) -> Result<Vec<Violation>> {
    let path = project.folder.join("CLAUDE.md");
    let fix = "Move what few tasks need into skills, or into files that CLAUDE.md points to.";
    judge(&path, size(&path), instructions_limit(project), "CLAUDE.md is over its budget.", fix)
}

fn transcript(project: &Project) -> Result<Vec<Violation>> {
    let Some(path) = &project.current_transcript else { return Ok(Vec::new()) };
    let fix = "Start a new session instead of resuming this one.";
    judge(path, size(path), transcript_limit(project), "The session's transcript is over its budget.", fix)
}

fn size(path: &Path) -> io::Result<u64> {
    fs::metadata(path).map(|metadata| if metadata.is_file() { metadata.len() } else { 0 })
}

fn judge(path: &Path, measured: io::Result<u64>, limit: Limit, message: &str, fix: &str) -> Result<Vec<Violation>> {
    match measured {
        Ok(exact) if limit.is_exceeded_by(exact) => {
            Ok(vec![Violation::in_file(path, message, fix).measuring(exact, limit)])
        }
        Err(error) if !is_absent(&error) => Err(error).with_context(|| path.display().to_string()),
        _ => Ok(Vec::new()),
    }
}
