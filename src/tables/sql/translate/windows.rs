//! Calls with `OVER`.

use super::aggregates::is_aggregate;
use super::arguments::Call;
use super::casts::convert;
use super::refusals::{instead, unknown_function};
use super::state::{Stage, Translator, same_name};
use super::typed::{Typed, clause};
use crate::tables::sql::calendar::DAY;
use crate::tables::sql::types::Type;
use anyhow::{Context, Result, ensure};
use sqlparser::ast::{Expr, Ident, NamedWindowExpr, WindowFrameBound, WindowFrameUnits, WindowSpec, WindowType};

impl Translator {
    pub fn window_call(&mut self, mut call: Call, window: &WindowType) -> Result<Typed> {
        let function = call.function;
        ensure!(self.scope().stage != Stage::Row, "`{function}` cannot stand here. Use QUALIFY, or put it in a WITH.");
        ensure!(call.order_by.is_empty(), instead(function, "Put the ORDER BY in the OVER, with a frame of all rows."));
        self.scope().has_window = true;
        let window = match window {
            WindowType::WindowSpec(window) => self.completed(window, usize::MAX)?,
            WindowType::NamedWindow(name) => self.named_window(name, usize::MAX)?,
        };
        let over = format!(" OVER ({})", self.window(&window)?);
        if call.ignores_nulls {
            call.name = match call.name.as_str() {
                "first_value" | "first" => "any_value".to_owned(),
                "last_value" | "last" => "#last_known".to_owned(),
                _ => {
                    return Err(instead(
                        function,
                        "Use last_value(x IGNORE NULLS) with a frame that ends 1 PRECEDING.",
                    ));
                }
            };
        }
        if is_aggregate(&call.name) {
            return self.window_aggregate(&call, &over);
        }
        ensure!(!call.has_aggregate_clause(), "`{}` is no aggregate, so it takes no DISTINCT or FILTER", call.name);
        let value = window_function(&call, self.expressions(call.arguments.iter().copied())?)?;
        Ok(Typed::new(value.sql + &over, value.kind))
    }

    /// Only the definitions before this index count, so that none can rest on itself.
    fn named_window(&mut self, name: &Ident, before: usize) -> Result<WindowSpec> {
        let windows = &self.scope().windows;
        let at = windows.iter().take(before).position(|window| same_name(&window.0.value, &name.value));
        let at = at.with_context(|| format!("there is no window `{name}`"))?;
        match windows[at].1.clone() {
            NamedWindowExpr::NamedWindow(other) => self.named_window(&other, at),
            NamedWindowExpr::WindowSpec(window) => self.completed(&window, at),
        }
    }

    /// The window, with what it takes from the one that it names.
    fn completed(&mut self, window: &WindowSpec, before: usize) -> Result<WindowSpec> {
        let Some(name) = &window.window_name else { return Ok(window.clone()) };
        let mut base = self.named_window(name, before)?;
        let overrides = !window.partition_by.is_empty() || !(window.order_by.is_empty() || base.order_by.is_empty());
        ensure!(!overrides, "the window `{name}` has its own PARTITION BY or ORDER BY. Write the window out.");
        base.order_by.extend_from_slice(&window.order_by);
        base.window_frame = window.window_frame.clone().or(base.window_frame);
        Ok(base)
    }

    fn window(&mut self, window: &WindowSpec) -> Result<String> {
        let keys =
            clause("PARTITION BY", self.expressions(&window.partition_by)?) + &self.order_clause(&window.order_by)?;
        let Some(frame) = &window.window_frame else { return Ok(keys) };
        let mut bound = |bound: &WindowFrameBound| {
            anyhow::Ok(match bound {
                WindowFrameBound::Preceding(Some(far)) => {
                    format!("{} PRECEDING", self.offset(far, window, frame.units)?)
                }
                WindowFrameBound::Following(Some(far)) => {
                    format!("{} FOLLOWING", self.offset(far, window, frame.units)?)
                }
                other => other.to_string(),
            })
        };
        let start = bound(&frame.start_bound)?;
        let end = bound(frame.end_bound.as_ref().unwrap_or(&WindowFrameBound::CurrentRow))?;
        Ok(format!("{keys} {} BETWEEN {start} AND {end}", frame.units))
    }

    /// How far a frame reaches, in rows, in groups, or in the units in which its sort key is stored.
    fn offset(&mut self, distance: &Expr, window: &WindowSpec, units: WindowFrameUnits) -> Result<String> {
        let refusal =
            || instead(distance, "A frame reaches a plain number far, or an interval such as INTERVAL 30 DAY.");
        let value = self.expression(distance)?;
        let key = match (units, &window.order_by[..]) {
            (WindowFrameUnits::Range, [key]) => self.expression(&key.expr)?.kind,
            (WindowFrameUnits::Range, _) => anyhow::bail!("a RANGE with a distance needs one key in its ORDER BY"),
            _ => return Ok(value.whole_number().with_context(refusal)?.to_string()),
        };
        let stored = match key {
            Type::Date if let Some(days) = value.whole_number() => Some(Typed::int(days.saturating_mul(DAY))),
            Type::Date | Type::Timestamp | Type::Interval | Type::Elapsed => value.fitted(Type::Interval),
            _ if key.is_number() => value.fitted(Type::Float),
            _ => None,
        };
        Ok(stored.filter(|value| value.number::<f64>().is_some()).with_context(refusal)?.sql)
    }
}

/// A function that exists only for windows, without its `OVER`.
fn window_function(call: &Call, arguments: Vec<Typed>) -> Result<Typed> {
    let name = call.name.as_str();
    let count = |value: &Typed| value.whole_number().with_context(|| instead(call.function, "Give a plain number."));
    Ok(match (name, &arguments[..]) {
        ("row_number" | "rank" | "dense_rank", []) => Typed::new(format!("{name}()"), Type::Int),
        ("percent_rank" | "cume_dist", []) => Typed::new(format!("{name}()"), Type::Float),
        ("ntile", [tiles]) => Typed::new(format!("ntile({})", count(tiles)?), Type::Int),
        ("last_value", [value]) => Typed::new(format!("last_value({value})"), value.kind),
        ("nth_value", [value, place]) => Typed::new(format!("nth_value({value}, {})", count(place)?), value.kind),
        ("lag" | "lead", [value, rest @ ..]) if rest.len() <= 2 => {
            let distance = rest.first().map_or(Ok(1), count)?;
            let name = if (name == "lag") == (distance >= 0) { "lag" } else { "lead" };
            // The default takes the value's type.
            let default = rest.get(1).cloned().unwrap_or_else(Typed::null);
            let default = convert(default, value.kind, false)?;
            Typed::new(format!("{name}({value}, {}, {default})", distance.unsigned_abs()), default.kind)
        }
        _ => return Err(unknown_function(&format!("{name}(…) OVER"))),
    })
}
