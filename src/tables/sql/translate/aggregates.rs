//! Calls of aggregates, over a group or a window.

use super::arguments::Call;
use super::casts::{as_text, convert};
use super::decimals::{nearest, shortened};
use super::overloads::call;
use super::refusals::{instead, unsupported};
use super::state::{Stage, Translator};
use super::typed::{Typed, clause, commas};
use crate::tables::sql::types::Type::{self, *};
use anyhow::{Context, Result, bail, ensure};
use sqlparser::ast::Expr;

/// Each aggregate's names. The first is the one used below.
const NAMES: &[&str] = &[
    "count",
    "count_if countif",
    "sum",
    "total",
    "avg mean",
    "min",
    "max",
    "bool_and",
    "bool_or",
    "arg_max argmax max_by",
    "arg_min argmin min_by",
    "var_samp var variance",
    "var_pop",
    "stddev_samp stddev stdev stdev_samp",
    "stddev_pop",
    "corr",
    "covar_samp covar",
    "covar_pop",
    "regr_slope",
    "regr_intercept",
    "median",
    "quantile_cont percentile_cont",
    "quantile_disc percentile_disc quantile",
    "mode",
    "first arbitrary first_value",
    "last",
    "any_value",
    "#last_known",
    "list array_agg",
    "string_agg listagg group_concat",
];

fn main_name(name: &str) -> Option<&'static str> {
    NAMES.iter().find(|names| names.split(' ').any(|own| own == name))?.split(' ').next()
}

pub fn is_aggregate(name: &str) -> bool {
    main_name(name).is_some()
}

/// An aggregate in SQLite, without its `OVER`.
struct Aggregate {
    sql: String,
    kind: Type,
    finish: Finish,
}

/// What is left to do with SQLite's result.
enum Finish {
    Nothing,
    NullIsZero,
    /// It is a float, which the type holds less exactly.
    Round,
    Truncate,
}

impl Translator {
    pub fn group_aggregate(&mut self, call: &Call) -> Result<Typed> {
        let function = call.function;
        ensure!(self.scope().stage != Stage::Row, "`{function}` cannot stand here. Use HAVING, or put it in a WITH.");
        let references = |this: &Self| this.scopes.iter().map(|scope| scope.references.len()).collect::<Vec<_>>();
        let before = references(self);
        let aggregate = self.at_stage(Stage::Row, |this| this.aggregate(call, false))?;
        // An aggregate of nothing but an outer query's columns belongs to that query.
        let after = references(self);
        ensure!(before == after || before.last() != after.last(), instead(function, "Compute it in a WITH."));
        let column = self.add_aggregate(aggregate.sql.clone());
        aggregate.finished(column)
    }

    pub fn window_aggregate(&mut self, call: &Call, over: &str) -> Result<Typed> {
        let aggregate = self.aggregate(call, true)?;
        aggregate.finished(format!("{}{over}", aggregate.sql))
    }

    fn aggregate(&mut self, call: &Call, is_window: bool) -> Result<Aggregate> {
        let name = main_name(&call.name).unwrap_or_default();
        let arguments = self.aggregated_values(call, name)?;
        let (function, kind, finish) = choose(name, &arguments).with_context(|| {
            let given = commas(arguments.iter().map(|argument| argument.kind));
            format!("`{}` does not take ({given}). Add a cast such as x::DOUBLE, or leave an argument out.", call.name)
        })?;
        ensure!(call.limit.is_none() || matches!(function, "list" | "joined"), unsupported(call.function));
        let order = self.order_clause(call.order_by)?;
        let sql = match function {
            "count" if arguments.is_empty() => "count(*)".to_owned(),
            "count" if call.is_distinct && is_window => format!("count_distinct({})", arguments[0]),
            "first" | "last" | "any_value" | "last_known" | "list" | "joined" | "mode" | "quantile_cont"
            | "quantile_disc" => {
                let value = if function == "joined" { as_text(arguments[0].clone())? } else { arguments[0].clone() };
                let limit = call.limit.map_or(Ok(Typed::null()), |limit| self.expression(limit))?;
                let setting = setting(call, name, arguments.get(1))?;
                format!("{function}({value}, {}, {setting}, {limit}{order})", Typed::bool(call.is_distinct))
            }
            _ if call.is_distinct => {
                ensure!(!is_window && arguments.len() == 1, instead(call.function, "Use SELECT DISTINCT in a WITH."));
                format!("{function}(DISTINCT {})", arguments[0])
            }
            _ => format!("{function}({}{order})", commas(&arguments)),
        };
        let filter = call.function.filter.as_ref().map(|test| self.condition(test)).transpose()?;
        Ok(Aggregate { sql: sql + &clause("FILTER", filter.map(|test| format!("(WHERE {test})"))), kind, finish })
    }

    fn aggregated_values(&mut self, call: &Call, name: &str) -> Result<Vec<Typed>> {
        match (name, &call.arguments[..], &call.function.within_group[..]) {
            ("count", [Expr::Tuple(parts)], _) => {
                let quoted: Vec<_> = self.expressions(parts)?.iter().map(|part| format!("quote({part})")).collect();
                Ok(vec![Typed::new(format!("concat_ws(',', {})", commas(quoted)), Text)])
            }
            // `percentile_cont(0.9) WITHIN GROUP (ORDER BY x)` is `quantile_cont(x, 0.9)`.
            ("quantile_cont" | "quantile_disc" | "mode", rest, [key]) => {
                ensure!(
                    key.options.asc != Some(false),
                    instead(call.function, "Sort upwards, and take 1 less the fraction.")
                );
                self.expressions([&key.expr].into_iter().chain(rest.iter().copied()))
            }
            (_, arguments, _) => self.expressions(arguments.iter().copied()),
        }
    }
}

/// The function in SQLite, and the result's type.
fn choose(name: &'static str, arguments: &[Typed]) -> Option<(&'static str, Type, Finish)> {
    use Finish::*;
    let kinds: Vec<Type> = arguments.iter().map(|argument| argument.kind).collect();
    let are_numbers = kinds.iter().all(|kind| kind.fits(Float));
    let is_time = |kind| matches!(kind, Date | Timestamp | TimeOfDay | Interval | Elapsed);
    let between = |kind| if kind == Date { Timestamp } else { kind };
    Some(match (name, &kinds[..]) {
        ("count", [] | [_]) => ("count", Int, Nothing),
        ("count_if", [Bool]) | ("sum", [Null | Bool | Int]) => ("sum", Int, Nothing),
        ("sum", [Interval | Elapsed]) => ("sum", Interval, Nothing),
        ("sum", [kind @ Decimal(_)]) => ("float_sum", *kind, Round),
        ("sum", [Float]) => ("float_sum", Float, Nothing),
        ("total", [_]) if are_numbers => ("float_sum", Float, NullIsZero),
        ("avg", [_]) if are_numbers => ("mean", Float, Nothing),
        ("avg", [Interval | Elapsed]) => ("mean", Interval, Truncate),
        ("avg", [kind]) if is_time(*kind) => ("mean", between(*kind), Round),
        ("min" | "max", [kind]) if !kind.is_list() => (name, *kind, Nothing),
        ("bool_and", [Bool]) => ("min", Bool, Nothing),
        ("bool_or", [Bool]) => ("max", Bool, Nothing),
        ("arg_max" | "arg_min", [kind, key]) if !key.is_list() => (name, *kind, Nothing),
        ("var_samp" | "var_pop" | "stddev_samp" | "stddev_pop", [_]) if are_numbers => (name, Float, Nothing),
        ("corr" | "covar_samp" | "covar_pop" | "regr_slope" | "regr_intercept", [_, _]) if are_numbers => {
            (name, Float, Nothing)
        }
        ("median", [kind]) | ("quantile_cont", [kind, _]) => match *kind {
            Decimal(_) => ("quantile_cont", *kind, Truncate),
            Interval | Elapsed => ("quantile_cont", Interval, Round),
            _ if is_time(*kind) => ("quantile_cont", between(*kind), Round),
            Text if name == "median" => ("quantile_disc", Text, Nothing),
            _ => ("quantile_cont", Some(Float).filter(|_| kind.is_number())?, Nothing),
        },
        ("quantile_disc", [Int, _]) => (name, Float, Nothing),
        ("quantile_disc", [kind, _]) if !kind.is_list() => (name, *kind, Nothing),
        ("mode" | "first" | "last" | "any_value" | "#last_known", [kind]) => {
            (name.trim_start_matches('#'), *kind, Nothing)
        }
        ("list", [kind]) => (name, kind.list()?, Nothing),
        ("string_agg", [_] | [_, Text]) => ("joined", Text, Nothing),
        _ => return None,
    })
}

/// A quantile's fraction, or the separator of joined texts.
fn setting(call: &Call, name: &str, given: Option<&Typed>) -> Result<Typed> {
    match (name, given) {
        ("median", _) => Ok(Typed::new("0.5", Float)),
        ("string_agg", None) => Ok(Typed::text(",")),
        ("string_agg", Some(separator)) if !separator.sql.contains(".c") || separator.literal.is_some() => {
            Ok(separator.clone())
        }
        (_, Some(fraction)) if fraction.number().is_some_and(|number: f64| (0.0..=1.0).contains(&number)) => {
            Ok(fraction.clone())
        }
        (_, Some(_)) => bail!("the second argument in `{}` must be one constant, such as 0.9 or ', '", call.function),
        (_, None) => Ok(Typed::null()),
    }
}

impl Aggregate {
    /// The aggregate's value, given the SQL that reads SQLite's result.
    fn finished(&self, result: String) -> Result<Typed> {
        let float = Typed::new(&result, Float);
        Ok(match (&self.finish, self.kind) {
            (Finish::Nothing, kind) => Typed::new(result, kind),
            (Finish::NullIsZero, kind) => Typed::new(format!("coalesce({result}, 0)"), kind),
            (Finish::Round, Decimal(scale)) => nearest(float, scale)?,
            (Finish::Truncate, Decimal(scale)) => shortened("#trunc", nearest(float, scale + 3)?, scale.into())?,
            (Finish::Round, kind) => convert(call("round", [float])?, Int, false)?.with_kind(kind),
            (Finish::Truncate, kind) => convert(call("trunc", [float])?, Int, false)?.with_kind(kind),
        })
    }
}
