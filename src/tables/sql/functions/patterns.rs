//! `LIKE`, and regular expressions.

use super::signature::{Arguments, Function, rust, sql, text};
use crate::tables::sql::types::Type::{Bool, Int, List, Text};
use crate::tables::sql::values::{self, Stored};
use anyhow::{Result, ensure};
use regex::{Captures, Regex, RegexBuilder};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

pub const ALL: &[Function] = &[
    sql("#like", &[Text, Text], Bool, "($1 LIKE $2)"),
    sql("#like", &[Text, Text, Text], Bool, "($1 LIKE $2 ESCAPE $3)"),
    rust("regexp_matches regexp_like", &[Text, Text, Text], Bool, |a| {
        Ok(regex(a.text(1), a.text(2))?.is_match(a.text(0)).into())
    })
    .optional(1),
    rust("regexp_full_match", &[Text, Text, Text], Bool, |a| {
        Ok(regex(&format!("^(?:{})$", a.text(1)), a.text(2))?.is_match(a.text(0)).into())
    })
    .optional(1),
    rust("regexp_extract", &[Text, Text, Int, Text], Text, |a| {
        let found = regex(a.text(1), a.text(3))?.captures(a.text(0));
        text(found.and_then(|groups| groups.get(a.int(2) as usize)).map_or("", |group| group.as_str()))
    })
    .optional(2),
    rust("regexp_extract_all", &[Text, Text, Int, Text], List(&Text), |a| {
        let group = |groups: Captures| groups.get(a.int(2) as usize).map(|group| group.as_str().to_owned()).into();
        values::list(regex(a.text(1), a.text(3))?.captures_iter(a.text(0)).map(group))
    })
    .optional(2),
    rust("regexp_replace", &[Text, Text, Text, Text], Text, replace).optional(1),
];

fn replace(a: &Arguments) -> Result<Stored> {
    let replacement = with_escapes(&a.text(2).replace('$', "$$"), |letter| match letter {
        '0'..='9' => format!("${{{letter}}}"),
        other => other.to_string(),
    });
    let limit = if a.text(3).contains('g') { 0 } else { 1 };
    text(regex(a.text(1), a.text(3))?.replacen(a.text(0), limit, replacement))
}

/// Compiles a pattern, or finds it among those that were compiled for earlier rows.
fn regex(pattern: &str, options: &str) -> Result<Rc<Regex>> {
    const MOST_KEPT: usize = 256;
    thread_local!(static COMPILED: RefCell<HashMap<(String, String), Rc<Regex>>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        let key = (pattern.to_owned(), options.to_owned());
        if let Some(regex) = compiled.get(&key) {
            return Ok(regex.clone());
        }
        if compiled.len() == MOST_KEPT {
            compiled.clear();
        }
        let regex = Rc::new(compile(pattern, options)?);
        compiled.insert(key, regex.clone());
        Ok(regex)
    })
}

fn compile(pattern: &str, options: &str) -> Result<Regex> {
    let is_known = options.chars().all(|option| "cisg".contains(option));
    ensure!(is_known, "a regular expression's options are c, i, s and g, not `{options}`. Try `(?m)` in the pattern.");
    // In DuckDB these classes hold only ASCII.
    let pattern = with_escapes(pattern, |letter| match letter {
        'd' => "[[:digit:]]".to_owned(),
        'D' => "[[:^digit:]]".to_owned(),
        'w' => "[[:word:]]".to_owned(),
        'W' => "[[:^word:]]".to_owned(),
        's' => r"[\t\n\f\r ]".to_owned(),
        'S' => r"[^\t\n\f\r ]".to_owned(),
        'b' => r"(?-u:\b)".to_owned(),
        '<' | '>' => letter.to_string(),
        other => format!("\\{other}"),
    });
    let mut builder = RegexBuilder::new(&pattern);
    Ok(builder.case_insensitive(options.contains('i')).dot_matches_new_line(options.contains('s')).build()?)
}

/// Replaces each backslash, and the letter after it, by what the letter means.
fn with_escapes(text: &str, meaning: fn(char) -> String) -> String {
    let mut result = String::new();
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' if let Some(escaped) = letters.next() => result += &meaning(escaped),
            other => result.push(other),
        }
    }
    result
}
