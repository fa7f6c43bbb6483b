//! Instructions that the client skips without a sign: the imports of a `CLAUDE.md`, or a file that is too large.

use super::rule::Rule;
use crate::client::imports::{Hindrance, LARGEST_FILE_BYTES, MOST_HOPS};
use crate::preflight::check::project::Project;
use crate::preflight::check::violation::{Limit, Violation};
use crate::setup::import_paths::Reason;
use crate::setup::instructions::Skipped;
use anyhow::Result;

pub const RULE: Rule = Rule {
    name: "instructions-import",
    summary: "The client skips a file of instructions.",
    limits: |_| Vec::new(),
    check,
};

fn check(project: &Project) -> Result<Vec<Violation>> {
    let instructions = project.instructions();
    instructions.warnings.iter().for_each(|warning| project.warn(warning.clone()));
    Ok(instructions.skipped.iter().map(|skipped| violation(project, skipped)).collect())
}

fn violation(project: &Project, Skipped { imported_at, file, reason }: &Skipped) -> Violation {
    let (why, fix) = why_and_fix(reason, project.is_shared);
    let message =
        format!("The model would not get {}: {why}.", file.strip_prefix(&project.folder).unwrap_or(file).display());
    let (place, line) = imported_at.as_ref().map_or((file, None), |(holder, line)| (holder, Some(*line)));
    let violation = Violation::in_file(place, message, fix).at_line(line);
    match reason {
        Reason::TooLarge(bytes) => violation.measuring(*bytes, Limit::MiB(LARGEST_FILE_BYTES >> 20)),
        _ => violation,
    }
}

fn why_and_fix(reason: &Reason, is_shared: bool) -> (String, String) {
    const OR_NO_IMPORT: &str = "If no import is meant, put the path in backticks.";
    let (why, fix) = match reason {
        Reason::TooDeep => {
            let why = format!("the client follows imports for only {MOST_HOPS} hops");
            return (why, "Move this import into CLAUDE.md itself, with the path as seen from there.".to_owned());
        }
        Reason::Outside => {
            let fix = "Start `claude` here once and allow the external imports, which `claude -p` never asks for. \
                Or move the file into this folder.";
            return ("it lies outside the folder that the session starts in".to_owned(), fix.to_owned());
        }
        Reason::TooLarge(_) => {
            return ("the client skips a file of this size".to_owned(), "Keep only what every task needs.".to_owned());
        }
        Reason::TextBehind(_) if is_shared => {
            ("the client reads the text behind it as part of the path", "Put a space behind the path.")
        }
        Reason::TextBehind(text) => {
            return (
                format!("the client reads `{text}` as part of the path"),
                "Put a space behind the path.".to_owned(),
            );
        }
        Reason::NotText => {
            ("the client does not import files with that ending", "If it is text, give it the ending .md or .txt.")
        }
        Reason::Folder => ("the client does not import folders", "Import each file by its name."),
        Reason::Missing => {
            ("there is no such file", "Correct the path, which starts at the file that holds the import.")
        }
        Reason::UnescapedSpace => ("the path ends at its first space", "Write a backslash before each space."),
        Reason::Hindered(Hindrance::Enclosed) => {
            ("a bracket or a quote hides the import", "Write @ and the bare path, with a space on each side.")
        }
        Reason::Hindered(Hindrance::InHtml) => {
            ("the import stands in a block of HTML", "Leave an empty line between the tags and the import.")
        }
        Reason::Hindered(Hindrance::FirstCharacter) => {
            ("the client refuses its first character", "Start the path with ./.")
        }
    };
    (why.to_owned(), format!("{fix} {OR_NO_IMPORT}"))
}
