//! The Read tool's output: a file's lines, each behind its number.

use crate::text::lines;

/// Consecutive lines of a file.
#[derive(Debug, PartialEq)]
pub struct Page {
    pub first_line: u64,
    pub last_line: u64,
    pub text: String,
}

impl Page {
    /// The numbered lines of `output`, without the numbers or any reminder around them.
    pub fn parse(output: &str) -> Option<Self> {
        let mut lines = lines::with_ends(output).map(numbered).skip_while(Option::is_none).map_while(|line| line);
        let (first_line, first) = lines.next()?;
        let mut page = Self { first_line, last_line: first_line, text: first.to_owned() };
        for (number, line) in lines {
            page.last_line = number;
            page.text.extend(["\n", line]);
        }
        Some(page)
    }
}

/// A shorter line, in bytes, could stand in any text.
pub const SHORTEST_TELLING_LINE: usize = 16;

/// The first telling line near the start of a result, without Read's number. It takes the result as JSON, so that none
/// has to be decoded for this, and gives what follows the line's last escape.
pub fn opening_line(json: &str) -> Option<&str> {
    let start = json.strip_prefix('"')?;
    let mut rest = &start[..start.floor_char_boundary(800)];
    while let Some(escape) = memchr::memchr(b'\\', rest.as_bytes()) {
        let (line, after) = (&rest[..escape], &rest[escape + 1..]);
        if after.starts_with(['n', 'r']) && line.len() >= SHORTEST_TELLING_LINE {
            let line = after_line_number(line);
            if line.len() >= SHORTEST_TELLING_LINE {
                return Some(line);
            }
        }
        rest = after.get(1..)?;
    }
    None
}

/// What follows the arrow that older releases put behind a line's number, trimmed.
pub fn after_line_number(line: &str) -> &str {
    let mut starts = memchr::memrchr_iter("→".as_bytes()[0], line.as_bytes());
    starts.find_map(|at| line[at..].strip_prefix('→')).unwrap_or(line).trim()
}

fn numbered(line: &str) -> Option<(u64, &str)> {
    let (number, text) = line.strip_suffix('\n').unwrap_or(line).split_once(['\t', '→'])?;
    Some((number.trim_start().parse::<u32>().ok()?.into(), text))
}
