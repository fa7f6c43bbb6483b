//! Functions on texts. Places and lengths count characters, from 1.

use super::signature::{Arguments, Function, rust, sql, text};
use crate::tables::sql::types::Type::{Bool, Float, Int, List, Text};
use crate::tables::sql::values::{self, Stored};
use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

/// No function makes a longer text than this from a number that it is given.
const LONGEST: i64 = 10_000_000;

pub const ALL: &[Function] = &[
    rust("length len char_length character_length", &[Text], Int, |a| Ok(length(a.text(0)).into())),
    sql("octet_length strlen", &[Text], Int, "octet_length($1)"),
    sql("bit_length", &[Text], Int, "(8 * octet_length($1))"),
    rust("lower lcase", &[Text], Text, |a| text(a.text(0).chars().map(lower).collect::<String>())),
    rust("upper ucase", &[Text], Text, |a| text(a.text(0).chars().map(upper).collect::<String>())),
    sql("trim btrim", &[Text], Text, "trim($1)"),
    sql("ltrim", &[Text], Text, "ltrim($1)"),
    sql("rtrim", &[Text], Text, "rtrim($1)"),
    sql("trim btrim", &[Text, Text], Text, "trim($1, $2)"),
    sql("ltrim", &[Text, Text], Text, "ltrim($1, $2)"),
    sql("rtrim", &[Text, Text], Text, "rtrim($1, $2)"),
    sql("strpos instr position", &[Text, Text], Int, "instr($1, $2)"),
    sql("contains", &[Text, Text], Bool, "(instr($1, $2) > 0)"),
    rust("starts_with prefix ^@", &[Text, Text], Bool, |a| Ok(a.text(0).starts_with(a.text(1)).into())),
    rust("ends_with suffix", &[Text, Text], Bool, |a| Ok(a.text(0).ends_with(a.text(1)).into())),
    rust("replace", &[Text, Text, Text], Text, |a| match a.text(1) {
        "" => text(a.text(0)),
        old => text(a.text(0).replace(old, a.text(2))),
    }),
    rust("reverse", &[Text], Text, |a| text(a.text(0).chars().rev().collect::<String>())),
    rust("ascii", &[Text], Int, |a| Ok(a.text(0).chars().next().map_or(0, u32::from).into())),
    rust("chr", &[Int], Text, |a| Ok(a.int(0).try_into().ok().and_then(char::from_u32).map(String::from).into())),
    rust("substr substring", &[Text, Int, Int], Text, substring).optional(1),
    rust("left", &[Text, Int], Text, |a| text(between(a.text(0), 0, kept(a)))),
    rust("right", &[Text, Int], Text, |a| text(between(a.text(0), length(a.text(0)) - kept(a), i64::MAX))),
    rust("lpad", &[Text, Int, Text], Text, |a| text(padding(a)? + &between(a.text(0), 0, a.int(1)))).optional(1),
    rust("rpad", &[Text, Int, Text], Text, |a| text(between(a.text(0), 0, a.int(1)) + &padding(a)?)).optional(1),
    rust("repeat", &[Text, Int], Text, |a| {
        ensure!(a.int(1).saturating_mul(length(a.text(0))) <= LONGEST, "repeat would make too long a text");
        text(a.text(0).repeat(a.int(1).try_into().unwrap_or(0)))
    }),
    rust("split_part", &[Text, Text, Int], Text, |a| {
        let parts = split(a.text(0), a.text(1));
        text(place(a.int(2), parts.len()).map_or("", |at| parts[at]))
    }),
    rust("string_split str_split string_to_array split", &[Text, Text], List(&Text), |a| {
        values::list(split(a.text(0), a.text(1)).into_iter().map(|part| Stored::Text(part.to_owned())))
    }),
    rust("normalize nfc_normalize", &[Text, Text], Text, normalize).optional(1),
    rust("#fixed", &[Float, Int], Text, |a| text(format!("{:.*}", a.int(1) as usize, a.float(0)).to_lowercase())),
    rust("#thousands", &[Text], Text, |a| text(with_thousands(a.text(0)))),
];

/// The index of the item at a place that counts from 1, or from the end if it is negative.
pub fn place(place: i64, count: usize) -> Option<usize> {
    let index = if place < 0 { count as i64 + place } else { place - 1 };
    usize::try_from(index).ok().filter(|index| *index < count)
}

fn length(text: &str) -> i64 {
    text.chars().count() as i64
}

/// A change of case never changes a text's length.
fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

fn upper(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match (capitals.next(), capitals.next()) {
        (Some(capital), None) => capital,
        _ if letter == 'ß' => 'ẞ',
        _ => letter,
    }
}

/// The characters from one offset up to another, as far as there are any.
fn between(text: &str, from: i64, to: i64) -> String {
    text.chars().take(to.max(0) as usize).skip(from.max(0) as usize).collect()
}

/// A negative start counts from the end, and a negative length goes backwards.
fn substring(a: &Arguments) -> Result<Stored> {
    let start = if a.int(1) < 0 { length(a.text(0)) + a.int(1) } else { a.int(1) - 1 };
    let end = if a.has(2) { start.saturating_add(a.int(2)) } else { i64::MAX };
    text(between(a.text(0), start.min(end), start.max(end)))
}

/// How many characters `left` and `right` keep. A negative count says how many to drop.
fn kept(a: &Arguments) -> i64 {
    if a.int(1) < 0 { (length(a.text(0)) + a.int(1)).max(0) } else { a.int(1) }
}

fn padding(a: &Arguments) -> Result<String> {
    ensure!(a.int(1) <= LONGEST, "the padding would make too long a text");
    let missing = a.int(1).saturating_sub(length(a.text(0))).max(0);
    let filler = if a.has(2) { a.text(2) } else { " " };
    Ok(filler.chars().cycle().take(missing as usize).collect())
}

fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    if separator.is_empty() && !text.is_empty() {
        text.split_inclusive(|_| true).collect()
    } else if text.is_empty() {
        vec![text]
    } else {
        text.split(separator).collect()
    }
}

fn normalize(a: &Arguments) -> Result<Stored> {
    text(match a.text(1).to_uppercase().as_str() {
        "" | "NFC" => a.text(0).nfc().collect::<String>(),
        "NFD" => a.text(0).nfd().collect(),
        "NFKC" => a.text(0).nfkc().collect(),
        "NFKD" => a.text(0).nfkd().collect(),
        other => bail!("`{other}` is not NFC, NFD, NFKC or NFKD"),
    })
}

/// Groups the digits before a written number's decimal point.
fn with_thousands(number: &str) -> String {
    let start = usize::from(number.starts_with('-'));
    let end = number.find('.').unwrap_or(number.len());
    let mut grouped = number.to_owned();
    if number[start..end].bytes().all(|byte| byte.is_ascii_digit()) {
        (start + 1..end).rev().skip(2).step_by(3).for_each(|at| grouped.insert(at, ','));
    }
    grouped
}
