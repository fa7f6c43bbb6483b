//! The label before a part, the lines around a divided fence or table, and the footer after the last part. `verify`
//! reads them back from old transcripts, so their shapes must stay readable.

use crate::client::parts::{FOOTER_OPENING, LONGEST_LABEL, PART_LABEL};
use crate::text::escape::terminal_line;
use crate::text::lines::newlines;
use crate::text::outline::Heading;
use crate::text::units::{prefix, units};
use crate::text::words::shortened;

const LONGEST_TITLE: u64 = LONGEST_LABEL - "[: part 200/200]\n\n".len() as u64;
const LONGEST_HEADING: usize = 80;

// Each of these notes tells `verify` that the lines beside it are not the text's own.
const FENCE_REOPENED: &str = "[The code block, continued:]\n";
const HEADER_REPEATED: &str = "[The table, continued:]\n";
const FENCE_CLOSED: &str = "\n[The code block continues.]";
const FENCE_CLOSED_MID_LINE: &str = "\n[The last line and its code block continue.]";

pub fn title(name: &str) -> String {
    prefix(&terminal_line(name), LONGEST_TITLE).to_owned()
}

pub fn label(title: &str, number: u64, count: u64) -> String {
    format!("[{title}: part {number}/{count}]\n")
}

/// `line` is the opening fence, with its line end.
pub fn reopened_fence(line: &str) -> String {
    format!("{FENCE_REOPENED}{line}")
}

/// `header` is two lines, with their ends.
pub fn repeated_header(header: &str) -> String {
    format!("{HEADER_REPEATED}{header}")
}

pub fn closing(fence: &str, is_at_line_end: bool) -> String {
    if is_at_line_end { format!("{fence}{FENCE_CLOSED}") } else { format!("\n{fence}{FENCE_CLOSED_MID_LINE}") }
}

/// Names what `text` holds from byte `cut` on. It takes at most two thirds of a part's `room`, and
/// lists headings only up to a fifth.
pub fn footer(text: &str, cut: usize, outline: &[Heading], place: Option<&str>, room: u64) -> String {
    let first_line = newlines(&text[..cut]) + 1;
    let lines = format!("{FOOTER_OPENING}lines {first_line} to {}.", text.lines().count());
    let with_place = place.map(|place| format!("{lines} Read them in {}]", terminal_line(place)));
    let mut footer = with_place.filter(|footer| units(footer) <= room * 2 / 3).unwrap_or(lines + "]");
    let left_out = &outline[outline.partition_point(|heading| heading.start_byte < cut)..];
    let more = |count: usize| format!("\n- and {count} more");
    for (listed, heading) in left_out.iter().enumerate() {
        let entry = format!("\n- {} (line {})", shortened(heading.title, LONGEST_HEADING), heading.line);
        if units(&footer) + units(&entry) + units(&more(left_out.len())) > room / 5 {
            if listed > 0 {
                footer += &more(left_out.len() - listed);
            }
            break;
        }
        footer += &entry;
    }
    footer
}

/// A piece of text without its marks, and the numbers in its label.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unmarked<'a> {
    pub count: u64,
    pub number: u64,
    pub body: &'a str,
}

/// The parts that `output` holds. A lone part that has only a footer counts as the first of one.
pub fn parts_in(output: &str) -> Vec<Unmarked<'_>> {
    let labels: Vec<_> = PART_LABEL.captures_iter(output).collect();
    let ends = labels.iter().skip(1).map(|label| label.get_match().start()).chain([output.len()]);
    let parts = labels.iter().zip(ends).filter_map(|(label, end)| {
        let body = &output[label.get_match().end()..end];
        let body = without_added_lines(before_footer(body).unwrap_or(body));
        Some(Unmarked { count: label["count"].parse().ok()?, number: label["number"].parse().ok()?, body })
    });
    let lone = before_footer(output).filter(|_| labels.is_empty()).map(without_added_lines);
    parts.chain(lone.map(|body| Unmarked { count: 1, number: 1, body })).collect()
}

fn before_footer(part: &str) -> Option<&str> {
    part.rsplit_once(FOOTER_OPENING).map(|(body, _)| body)
}

fn without_added_lines(body: &str) -> &str {
    let after = |note: &str, lines: usize| body.strip_prefix(note)?.splitn(lines + 1, '\n').nth(lines);
    let body = after(FENCE_REOPENED, 1).or_else(|| after(HEADER_REPEATED, 2)).unwrap_or(body);
    let fence_start = |note: &str| Some(body.trim_end().strip_suffix(note)?.rfind('\n')? + 1);
    let end = fence_start(FENCE_CLOSED).or_else(|| Some(fence_start(FENCE_CLOSED_MID_LINE)? - 1));
    &body[..end.unwrap_or(body.len())]
}
