//! From a line to a record, or to the reason why it is none. Every command reads a line by this one path.
//!
//! The skimmer goes first. A line that it refuses goes to serde_json, which reads it or says what is wrong.

use super::faults::Fault;
use super::json::raw::Field;
use super::json::skim::{self, DEEPEST_NESTING};
use super::lines::{LONGEST_LINE, Line};
use super::record::{Envelope, Record};
use crate::model::ProblemKind;
use foldhash::HashSet;
use std::sync::LazyLock;

/// Hands the line's record, if it has one, to `take`. A line can have a record and a fault both.
pub fn parse_line(line: Line, take: &mut impl FnMut(&Record)) -> Option<Fault> {
    match line {
        Line::Bytes(bytes) => parse_bytes(bytes, take),
        Line::WithNuls(bytes) => Some(parse_around_nuls(bytes, take)),
        Line::TooLong => Some((ProblemKind::OverLimit, format!("longer than {} MiB", LONGEST_LINE >> 20))),
    }
}

/// A record is never read across NULs: what follows them may be the end of another record.
fn parse_around_nuls(line: &[u8], take: &mut impl FnMut(&Record)) -> Fault {
    let mut has_record = false;
    for piece in line.split(|byte| *byte == 0).filter(|piece| !piece.is_empty()) {
        parse_bytes(piece, &mut |record| {
            has_record = true;
            take(record);
        });
    }
    if has_record {
        (ProblemKind::TornLine, "it holds NUL bytes; each whole record beside them was read".to_owned())
    } else {
        (ProblemKind::InvalidLine, "it holds NUL bytes, from a crash or from UTF-16 with no byte order mark".to_owned())
    }
}

fn parse_bytes(line: &[u8], take: &mut impl FnMut(&Record)) -> Option<Fault> {
    match simdutf8::basic::from_utf8(line) {
        Ok(text) => parse_text(text, take),
        Err(_) => parse_text(&String::from_utf8_lossy(line), take).or_else(|| {
            Some((ProblemKind::InvalidUtf8, "read with U+FFFD for the bytes that are not UTF-8".to_owned()))
        }),
    }
}

fn parse_text(line: &str, take: &mut impl FnMut(&Record)) -> Option<Fault> {
    let line = line.trim_ascii();
    if line.is_empty() {
        return None;
    }
    let fault = parse_record(line, take).err()?;
    // After a crash the client writes its next record straight behind the torn one.
    if fault.0 == ProblemKind::InvalidLine
        && let Some(start) = line.rfind(r#"{"parentUuid":"#).filter(|start| *start > 0)
        && parse_record(&line[start..], take).is_ok()
    {
        return Some((ProblemKind::TornLine, "the record behind the tear was read".to_owned()));
    }
    Some(fault)
}

fn parse_record(line: &str, take: &mut impl FnMut(&Record)) -> Result<(), Fault> {
    if !line.starts_with('{') {
        return Err((ProblemKind::InvalidLine, "not a JSON object".to_owned()));
    }
    let mut skimmed = Record::default();
    if skim::fill(&mut skimmed, line).is_some() {
        take(&skimmed);
        return Ok(());
    }
    if skim::is_too_deep(line) {
        return Err((ProblemKind::OverLimit, format!("nested more than {DEEPEST_NESTING} levels deep")));
    }
    let mismatch = match &serde_json::from_str(line) {
        Ok(record) => {
            take(record);
            return Ok(());
        }
        Err(error) => error.to_string(),
    };
    let envelope: Envelope = serde_json::from_str(line).map_err(|error| match error.is_eof() {
        true => (ProblemKind::TornLine, "the line ends inside its record".to_owned()),
        false => (ProblemKind::InvalidLine, error.to_string().replace(" at line 1 column ", " at byte ")),
    })?;
    take(&Record {
        r#type: envelope.r#type,
        uuid: envelope.uuid,
        parent_uuid: envelope.parent_uuid,
        ..Record::default()
    });
    match envelope.r#type.string().as_ref() {
        // serde's message would quote the value, and `problems` holds no conversation text.
        kind @ ("user" | "assistant" | "attachment") => {
            let at = mismatch.rsplit(' ').next().unwrap_or_default();
            Err((ProblemKind::UnknownShape, format!("an unexpected value in this `{kind}` record at byte {at}")))
        }
        _ => Ok(()),
    }
}

/// The record types that have been seen. Only a few of them hold anything that is sent to the model.
pub fn is_known_type(kind: &str) -> bool {
    const KNOWN: &str = "system content-replacement summary queue-operation \
        last-prompt permission-mode mode ai-title custom-title agent-name agent-color agent-setting tag pr-link \
        file-history-snapshot file-history-delta attribution-snapshot bridge-session worktree-state atis-latch \
        api-request api-request-blob api-request-route api-request-shape call-started tools-used cost-state";
    static TYPES: LazyLock<HashSet<&str>> = LazyLock::new(|| KNOWN.split(' ').collect());
    matches!(kind, "assistant" | "user" | "attachment" | "progress") || TYPES.contains(kind)
}

/// On a line that serde_json accepts, the skimmer must find the same record, or refuse the line.
#[cfg(any(fuzzing, test))]
pub fn assert_parsers_agree(line: &str) {
    let mut skimmed = Record::default();
    if let (Ok(validated), Some(())) = (serde_json::from_str::<Record>(line), skim::fill(&mut skimmed, line)) {
        assert_eq!(skimmed, validated);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many records the line gives, and its fault.
    fn outcome(line: &str) -> (usize, Option<ProblemKind>) {
        let mut records = 0;
        let fault = parse_line(Line::Bytes(line.as_bytes()), &mut |_| records += 1);
        (records, fault.map(|(kind, _)| kind))
    }

    const LINE: &str = r#"{"parentUuid":null, "x":[1e3,{"a":"}\"\\"}], "message" : {"content":[{"text":"\\\"é\ud83d"}]},"\u0074ype":"user"}"#;

    #[test]
    fn a_tear_at_any_byte_is_noticed() {
        for line in [LINE, &LINE.replace(r"\u0074", "t")] {
            assert_parsers_agree(line);
            assert_eq!(outcome(line), (1, None));
            for end in (1..line.len()).filter(|end| line.is_char_boundary(*end)) {
                let (records, fault) = outcome(&line[..end]);
                assert!(records == 0 && fault.is_some(), "{}", &line[..end]);
            }
        }
    }

    #[test]
    fn the_parsers_agree_on_every_line_of_the_samples() {
        let samples = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/sample-transcripts/projects"));
        let files =
            samples.into_iter().flatten().filter(|file| file.path().extension().is_some_and(|it| it == "jsonl"));
        let text: String = files.map(|file| std::fs::read_to_string(file.path()).unwrap()).collect();
        assert!(text.lines().count() > 500);
        text.lines().for_each(assert_parsers_agree);
    }

    #[test]
    fn nesting_has_a_limit() {
        let nested = |depth: usize| format!(r#"{{"x":{}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1));
        assert_eq!(outcome(&nested(1000)), (1, None));
        assert_eq!(outcome(&nested(1001)), (0, Some(ProblemKind::OverLimit)));
    }
}
