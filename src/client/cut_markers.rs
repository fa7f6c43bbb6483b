//! The marks that the client leaves where it cut a text without a notice.

use super::notice::Notice;
use crate::text::search::contains;
use crate::text::units::units;
use memchr::memmem::{self, Finder};
use regex::Regex;
use std::sync::LazyLock;

/// A text with its middle taken out, or a shell's output with its end.
#[derive(Debug, Default, PartialEq)]
pub struct MiddleCut<'a> {
    pub head: &'a str,
    pub tail: &'a str,
    /// `None` where the client counted lines.
    pub dropped_units: Option<u64>,
}

/// Nothing shorter was ever cut: the smallest cap is about 10,000 units.
const SHORTEST_CUT_OUTPUT: usize = 9_000;

impl<'a> MiddleCut<'a> {
    /// The size of the text before the cut.
    pub fn whole_units(&self) -> Option<u64> {
        self.dropped_units.map(|dropped| dropped + units(self.head) + units(self.tail))
    }

    /// A marker counts only where the client puts it: halfway, or at the very end.
    pub fn find(output: &'a str) -> Option<Self> {
        static MARKER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^\n\n\.\.\. \[([0-9]{1,12}) (characters|lines) truncated\] \.\.\.(?:\n\n)?")
                .expect("the pattern is valid")
        });
        static OPENING: LazyLock<Finder> = LazyLock::new(|| Finder::new("\n\n... ["));
        if output.len() < SHORTEST_CUT_OUTPUT {
            return None;
        }
        OPENING.find_iter(output.as_bytes()).take(64).find_map(|at| {
            let marker = MARKER.captures(&output[at..])?;
            let (head, tail) = (&output[..at], &output[at + marker[0].len()..]);
            let counts_units = &marker[2] == "characters";
            // The client counts its own words before the text too, and those can hold a long command.
            let is_halfway = units(head).abs_diff(units(tail)) <= (units(tail) / 20).max(500);
            let is_at_end = !counts_units && units(tail) <= 500;
            let dropped_units = marker[1].parse().ok().filter(|_| counts_units);
            (is_halfway || is_at_end).then_some(Self { head, tail, dropped_units })
        })
    }
}

/// A blocking hook's text without its middle, and the notice behind it that names the saved file.
pub fn cut_objection(text: &str) -> Option<(MiddleCut<'_>, Option<Notice<'_>>)> {
    let notice_at = text.rfind("\n<persisted-output>\n").filter(|at| text[*at..].contains("-blockingError.txt"));
    let notice = notice_at.and_then(|at| Notice::parse(&text[at..]));
    Some((MiddleCut::find(&text[..notice_at.unwrap_or(text.len())])?, notice))
}

/// The error that replaces a result over the token limit, which is saved and not previewed.
#[derive(Debug, PartialEq)]
pub struct Replacement<'a> {
    pub units: Option<u64>,
    pub path: &'a str,
}

impl<'a> Replacement<'a> {
    pub fn parse(result: &'a str) -> Option<Self> {
        let first_line = result.strip_prefix("Error: result (")?.lines().next()?;
        let (size, path) = first_line.split_once(" exceeds maximum allowed tokens. Output has been saved to ")?;
        let digits = size.split_once(" characters").map(|(number, _)| number.replace([',', '.', ' ', '\u{202F}'], ""));
        let units = digits.and_then(|digits| digits.parse::<u32>().ok()).map(u64::from);
        Some(Self { units, path: path.trim_end().trim_end_matches('.') })
    }
}

/// Whether a Read was refused because the file is too large to send.
pub fn is_refused_read(error: &str) -> bool {
    let error = error.trim_start_matches("<tool_use_error>");
    error.starts_with("File content (") && error.contains(") exceeds maximum allowed ")
}

/// The page of a Read that opens with a `PARTIAL view` banner.
pub fn page_after_banner(result: &str) -> Option<&str> {
    let (_, page) =
        result.strip_prefix("<system-reminder>[Truncated: PARTIAL view")?.split_once("</system-reminder>")?;
    Some(page.trim_start_matches('\n'))
}

/// What is left of a result whose last line says that the client dropped the rest.
pub fn before_closing_marker<'a>(tool: &str, result: &'a str) -> Option<&'a str> {
    let (markers, longest_ending): (&[&str], _) = match tool {
        "Glob" | "Grep" => (&["\n(Results are truncated.", "\n(Showing "], 200),
        _ if tool.starts_with("mcp__") => (&["\n[OUTPUT TRUNCATED - exceeded "], 600),
        _ => return None,
    };
    let from = result.len().saturating_sub(longest_ending);
    let at = markers.iter().find_map(|marker| memmem::find(&result.as_bytes()[from..], marker.as_bytes()))?;
    Some(result[..from + at].trim_end())
}

/// What is left of a search that stopped at a limit, be that the client's or one that the model asked for.
pub fn limited_search(result: &str) -> Option<&str> {
    let (first_line, files) = result.split_once('\n')?;
    if first_line.starts_with("Found ") && first_line.contains(" limit: ") {
        return Some(files);
    }
    let (lines, last_line) = result.trim_end().rsplit_once('\n')?;
    (last_line.contains("with pagination = limit: ")).then(|| lines.trim_end())
}

/// Whether a tool says that it left something out of the result, at a place that the result does not give.
pub fn notes_an_omission(tool: &str, result: &str) -> bool {
    let is_omitted =
        |line: &str| line.ends_with("[Omitted long matching line]") || line.ends_with("[Omitted long context line]");
    match tool {
        "Grep" => contains(result, "[Omitted long ") && result.lines().any(is_omitted),
        "WebFetch" => result.lines().any(|line| line.starts_with("[WebFetch note:")),
        "Read" | "NotebookRead" => {
            result.starts_with("<cell id=") && result.lines().any(|line| line.starts_with("Outputs are too large"))
        }
        _ => false,
    }
}

/// What is left of an MCP server's instructions, or of its tool's description, if that was cut.
pub fn cut_mcp_text(text: &str) -> Option<&str> {
    text.strip_suffix("… [truncated]")
}

/// What is left of a skill's body, if a compaction cut it.
pub fn cut_skill_body(body: &str) -> Option<&str> {
    let (kept, last_line) = body.trim_end().rsplit_once("\n\n")?;
    (last_line.starts_with("[... ") && last_line.contains("truncated for compaction")).then_some(kept)
}

/// What is left of a folder's listing or a file's diff, and how many lines are gone.
pub fn cut_lines(text: &str) -> Option<(&str, u64)> {
    let (kept, last_line) = text.trim_end().rsplit_once('\n')?;
    let of_folder = || last_line.strip_prefix("… and ")?.strip_suffix(" more entries");
    let count = of_folder().or_else(|| last_line.strip_prefix("... [")?.strip_suffix(" lines truncated] ..."))?;
    Some((kept.trim_end(), count.parse::<u32>().ok()?.into()))
}

/// Each remark in brackets that ends a line and says that something was left out, and each notice's first line.
pub fn any_markers(text: &str) -> impl Iterator<Item = &str> {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| {
        let remark = r"(\[[^\[\]\n]{0,100}(?i-u:truncated|omitted|output cut)[^\[\]\n]{0,140}\])";
        // In the middle of a line, it is only mentioned.
        let pattern = format!(r"(?m){remark}(?: ?\.\.\.)?$|^(?:\.\.\. ?|… ?)?{remark} |<persisted-output>\n(.+)");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    MARKER.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next()).map(|marker| marker.as_str())
}
