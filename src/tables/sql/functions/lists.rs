//! Functions on lists.

use super::signature::{Arguments, Function, float, rust, sql};
use super::texts::place;
use crate::tables::sql::calendar::DAY;
use crate::tables::sql::limits::MOST_RECURSIVE_ROWS;
use crate::tables::sql::types::Type::{Any, Bool, Float, Int, Interval, List, Text, Timestamp};
use crate::tables::sql::values::{Sortable, Stored, as_float, list};
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

pub const ALL: &[Function] = &[
    sql("array_length len length", &[List(&Any)], Int, "json_array_length($1)"),
    rust("array_get array_extract list_extract", &[List(&Any), Int], Any, |a| {
        let mut items = a.list(0)?;
        Ok(place(a.int(1), items.len()).map_or(Stored::Null, |at| items.swap_remove(at)))
    }),
    rust("array_contains list_contains list_has contains", &[List(&Any), Any], Bool, |a| {
        Ok(known(a)?.contains(&Sortable(a.any(1)?)).into())
    }),
    rust("array_lower list_min", &[List(&Any)], Any, |a| Ok(known(a)?.into_iter().min().map(|item| item.0).into())),
    rust("array_upper list_max", &[List(&Any)], Any, |a| Ok(known(a)?.into_iter().max().map(|item| item.0).into())),
    sql("array_sum list_sum", &[List(&Int)], Int, "(SELECT sum(value) FROM json_each($1))"),
    rust("array_sum list_sum", &[List(&Float)], Float, |a| total(a, |sum, _| sum)),
    rust("array_mean list_avg", &[List(&Float)], Float, |a| total(a, |sum, count| sum / count)),
    rust("array_reverse list_reverse", &[List(&Any)], List(&Any), |a| list(a.list(0)?.into_iter().rev())),
    rust("array_unique", &[List(&Any)], List(&Any), |a| {
        let mut seen = BTreeSet::new();
        list(a.list(0)?.into_iter().filter(|item| seen.insert(Sortable(item.clone()))))
    }),
    rust("list_sort array_sort", &[List(&Any)], List(&Any), |a| {
        let mut items = a.list(0)?;
        items.sort_by_cached_key(|item| (*item == Stored::Null, Sortable(item.clone())));
        list(items)
    }),
    rust("array_to_string", &[List(&Text), Text, Text], Text, join).optional(1),
    rust("array_to_string", &[List(&Int), Text, Text], Text, join).optional(1),
    rust("array_to_string", &[List(&Float), Text, Text], Text, join).optional(1),
    rust("#has_ended", &[Int], Bool, |a| {
        ensure!(
            a.int(0) < MOST_RECURSIVE_ROWS as i64,
            "a recursive table reached a million rows. End it with a WHERE."
        );
        Ok(true.into())
    }),
    // A range leaves its end out, and a series has it.
    rust("range", &[Int], List(&Int), |a| steps(0, a.int(0), 1, false)),
    rust("range", &[Int, Int, Int], List(&Int), |a| steps(a.int(0), a.int(1), step(a, 1), false)).optional(1),
    rust("range", &[Timestamp, Timestamp, Interval], List(&Timestamp), |a| steps(a.int(0), a.int(1), a.int(2), false)),
    rust("generate_series", &[Int], List(&Int), |a| steps(0, a.int(0), 1, true)),
    rust("generate_series", &[Int, Int, Int], List(&Int), |a| steps(a.int(0), a.int(1), step(a, 1), true)).optional(1),
    rust("generate_series", &[Timestamp, Timestamp, Interval], List(&Timestamp), |a| {
        steps(a.int(0), a.int(1), step(a, DAY), true)
    }),
];

/// The items that are not null.
fn known(a: &Arguments) -> Result<Vec<Sortable>> {
    Ok(a.list(0)?.into_iter().filter(|item| *item != Stored::Null).map(Sortable).collect())
}

fn total(a: &Arguments, of_sum_and_count: fn(f64, f64) -> f64) -> Result<Stored> {
    let items = known(a)?;
    let sum = items.iter().map(|item| as_float((&item.0).into())).sum();
    if items.is_empty() { Ok(Stored::Null) } else { float(of_sum_and_count(sum, items.len() as f64)) }
}

/// A null is left out, unless the third argument stands for it.
fn join(a: &Arguments) -> Result<Stored> {
    let text = |item| match item {
        Stored::Text(text) => Some(text),
        Stored::Integer(number) => Some(number.to_string()),
        Stored::Real(number) => Some(crate::tables::sql::to_text::float(number)),
        _ => a.has(2).then(|| a.text(2).to_owned()),
    };
    Ok(a.list(0)?.into_iter().filter_map(text).collect::<Vec<_>>().join(a.text(1)).into())
}

fn step(a: &Arguments, usual: i64) -> i64 {
    if a.has(2) { a.int(2) } else { usual }
}

fn steps(start: i64, end: i64, step: i64, includes_end: bool) -> Result<Stored> {
    const MOST: usize = 1_000_000;
    let is_inside = |at: &i64| if *at == end { includes_end } else { (*at < end) == (step > 0) };
    let all = std::iter::successors(Some(start), |at| at.checked_add(step)).take_while(is_inside);
    let items: Vec<_> = all.take(MOST + 1).map(Stored::Integer).collect();
    ensure!(step != 0 && items.len() <= MOST, "a series may have a million values. Take larger steps.");
    list(items)
}
