//! Finds the line in the tables of functions that fits a call.

use super::refusals::unknown_function;
use super::typed::{Typed, commas};
use crate::tables::sql::functions::{self, Body, Function};
use crate::tables::sql::types::Type;
use anyhow::{Result, bail};

pub fn call(name: &str, arguments: impl AsRef<[Typed]>) -> Result<Typed> {
    let arguments = arguments.as_ref();
    let named: Vec<_> = functions::all().filter(|(_, function)| function.is_named(name)).collect();
    if named.is_empty() {
        return Err(unknown_function(name));
    }
    // A literal in quotes is a text if it can be, and only otherwise a number or a time.
    let as_they_are: Vec<_> = arguments.iter().map(|argument| Typed::new(&argument.sql, argument.kind)).collect();
    for arguments in [&as_they_are, arguments] {
        if let Some(value) = named.iter().find_map(|(place, function)| apply(*place, function, arguments)) {
            return Ok(value);
        }
    }
    let forms = commas(named.iter().map(|(_, function)| format!("({})", commas(function.takes))));
    let given = commas(arguments.iter().map(|argument| argument.kind));
    bail!("`{}` takes {forms}, and not ({given}). Add a cast such as x::DOUBLE.", name.trim_start_matches('#'))
}

fn apply(place: usize, function: &Function, arguments: &[Typed]) -> Option<Typed> {
    if !(function.takes.len() - function.optional..=function.takes.len()).contains(&arguments.len()) {
        return None;
    }
    let any = meaning_of_any(function, arguments)?;
    let resolve = |kind| match kind {
        Type::Any => Some(any),
        Type::List(Type::Any) => any.list(),
        other => Some(other),
    };
    let fitted = arguments.iter().zip(function.takes).map(|(argument, kind)| argument.fitted(resolve(*kind)?));
    let fitted = fitted.collect::<Option<Vec<_>>>()?;
    let sql = match function.body {
        Body::Rust(_) => format!("f{place}({})", commas(fitted)),
        Body::Sql(template) => fill(template, &fitted),
    };
    Some(Typed::new(sql, resolve(function.gives)?))
}

fn meaning_of_any(function: &Function, arguments: &[Typed]) -> Option<Type> {
    function.takes.iter().zip(arguments).try_fold(Type::Null, |any, (wanted, given)| match (wanted, given.kind) {
        (Type::Any, kind) | (Type::List(Type::Any), Type::List(&kind)) => any.common(kind),
        _ => Some(any),
    })
}

fn fill(template: &str, arguments: &[Typed]) -> String {
    let mut pieces = template.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |sql, piece| sql + &arguments[usize::from(piece.as_bytes()[0] - b'1')].sql + &piece[1..])
}
