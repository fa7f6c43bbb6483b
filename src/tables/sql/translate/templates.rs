//! `printf` and `format`, for texts and for numbers with fixed decimals or grouped thousands.

use super::casts::as_text;
use super::overloads::call;
use super::refusals::instead;
use super::typed::Typed;
use crate::tables::sql::types::Type;
use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};

/// A place for a value, a doubled mark that stands for itself, or a mark that opens something else.
const PRINTF: &str = r"(?<doubled>%%)|%(?<comma>,)?(?:\.(?<decimals>\d))?(?<style>[sdf])|(?<other>%)";
const FORMAT: &str =
    r"(?<doubled>\{\{|\}\})|\{(?::(?<comma>,)?(?:\.(?<decimals>\d))?(?<style>[sdf])?)?\}|(?<other>[{}])";

const FORMS: &str = "printf takes %s, %d, %,d and %.2f, and format takes {}, {:,} and {:.2f}. Pad with lpad or rpad.";

/// Joins the template's pieces and the values with `||`, so a null value makes the result null.
pub fn fill(name: &str, template: &Typed, values: &[Typed]) -> Result<Typed> {
    let template = template.literal.as_deref().with_context(|| format!("{name} takes its template in quotes"))?;
    let places = Regex::new(if name == "printf" { PRINTF } else { FORMAT })?;
    let (mut pieces, mut values, mut done) = (Vec::new(), values.iter(), 0);
    for place in places.captures_iter(template) {
        ensure!(place.name("other").is_none(), instead(template, FORMS));
        pieces.push(Typed::text(&template[done..place.get_match().start()]).sql);
        done = place.get_match().end();
        let piece = match place.name("doubled") {
            Some(mark) => Typed::text(&mark.as_str()[1..]),
            None => written(values.next().with_context(|| format!("`{template}` needs more values"))?, &place)?,
        };
        pieces.push(piece.sql);
    }
    pieces.push(Typed::text(&template[done..]).sql);
    ensure!(values.next().is_none(), "`{template}` has fewer places than values");
    Ok(Typed::new(format!("({})", pieces.join(" || ")), Type::Text))
}

fn written(value: &Typed, place: &Captures) -> Result<Typed> {
    let part = |name| place.name(name).map(|part| part.as_str());
    let text = match (part("style"), part("decimals"), value.kind) {
        (Some("f"), decimals, Type::Float | Type::Decimal(_)) => {
            call("#fixed", [value.clone(), Typed::int(decimals.unwrap_or("6").parse::<i64>()?)])?
        }
        (Some("d") | None, None, Type::Int) => as_text(value.clone())?,
        (Some("s") | None, None, Type::Text | Type::Date) if part("comma").is_none() => as_text(value.clone())?,
        (.., kind) => {
            let form = "Cast it to VARCHAR for a text, to BIGINT for a whole number, or to DOUBLE for decimals.";
            return Err(instead(format!("{} for a {kind}", &place[0]), form));
        }
    };
    if part("comma").is_some() { call("#thousands", [text]) } else { Ok(text) }
}
