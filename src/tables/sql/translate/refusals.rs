//! The errors for SQL that has no translation. Each gives a form that works.

use anyhow::{Error, anyhow};
use std::fmt::{self, Display, Formatter};

const ELSEWHERE: &str = "DuckDB can run it on an export: after `shortfall export --out DIR`, \
    write `FROM 'DIR/requests.parquet'`.";

pub fn instead(what: impl Display, form: &str) -> Error {
    anyhow!("`{what}` is not supported. {form}")
}

pub fn unsupported(what: impl Display) -> Error {
    instead(what, ELSEWHERE)
}

pub fn unknown_function(name: &str) -> Error {
    let form = match name {
        "to_char" | "date_format" | "format_date" => "Use strftime(time, '%Y-%m-%d'), or x::DECIMAL(18, 2)::VARCHAR.",
        "to_date" => "Use strptime(text, '%Y-%m-%d')::DATE.",
        "age" | "timestampdiff" | "julianday" => "Use b - a, or date_diff('day', a, b).",
        "dateadd" | "timestampadd" => "Use time + INTERVAL 7 DAY.",
        "approx_count_distinct" => "Use count(DISTINCT x).",
        "approx_quantile" | "reservoir_quantile" | "percentile" => "Use quantile_cont(x, 0.9).",
        "histogram" | "width_bucket" => "Group by floor(x / 100) * 100, and use count(*).",
        "product" => "Use exp(sum(ln(x))).",
        "geomean" | "geometric_mean" => "Use exp(avg(ln(x))).",
        "weighted_avg" | "wavg" => "Use sum(x * weight) / sum(weight).",
        "nvl" | "isnull" => "Use coalesce(a, b).",
        "iif" | "iff" => "Use if(condition, a, b).",
        "random" | "uuid" => "For a sample, use ORDER BY an id, and LIMIT.",
        "parse_filename" => "Use split_part(path, '/', -1).",
        "unnest" => "It can only be a whole item of a select list. Put that in a WITH.",
        _ => ELSEWHERE,
    };
    Error::msg(UnknownFunction(format!("there is no function `{name}` here. {form}")))
}

/// The message for a function that has no translation.
#[derive(Debug)]
pub struct UnknownFunction(String);

impl Display for UnknownFunction {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}
