//! What the translator makes casts from.

use super::signature::{Arguments, Function, float, rust, sql, text};
use crate::tables::sql::calendar::DAY;
use crate::tables::sql::types::Type::{self, *};
use crate::tables::sql::values::{Stored, whole};
use crate::tables::sql::{from_text, to_text};
use anyhow::{Result, bail};

pub const ALL: &[Function] = &[
    sql("#VARCHAR", &[Bool], Text, "(CASE $1 WHEN 1 THEN 'true' WHEN 0 THEN 'false' END)"),
    sql("#VARCHAR", &[Int], Text, "($1 || '')"),
    rust("#VARCHAR", &[Float], Text, |a| text(to_text::float(a.float(0)))),
    rust("#VARCHAR", &[Date], Text, |a| text(to_text::date(a.int(0))?)),
    rust("#VARCHAR", &[Timestamp], Text, |a| text(to_text::timestamp(a.int(0))?)),
    rust("#VARCHAR", &[TimeOfDay], Text, |a| text(to_text::time_of_day(a.int(0)))),
    rust("#VARCHAR", &[Elapsed], Text, |a| text(to_text::elapsed(a.int(0)))),
    rust("#decimal_text", &[Float, Int], Text, |a| text(format!("{:.*}", a.int(1) as usize, a.float(0)))),
    sql("#BOOLEAN", &[Float], Bool, "($1 <> 0)"),
    rust("#BIGINT", &[Date], Int, |a| Ok((a.int(0) / DAY).into())),
    rust("#BIGINT", &[Timestamp], Int, |a| Ok(a.int(0).div_euclid(1000).into())),
    rust("#BIGINT", &[Interval], Int, |a| Ok((a.int(0) / 1000).into())),
    rust("#DATE", &[Timestamp], Date, |a| Ok((a.int(0) - a.int(0).rem_euclid(DAY)).into())),
    rust("#TIME", &[Timestamp], TimeOfDay, |a| Ok(a.int(0).rem_euclid(DAY).into())),
    rust("#single_precision", &[Float], Float, |a| float(f64::from(a.float(0) as f32))),
    // These can fail. The second argument says whether that gives null, as `TRY_CAST` does.
    rust("#BIGINT", &[Float, Bool], Int, |a| or_fail(a, whole(a.float(0).round_ties_even()).map(Stored::Integer), Int)),
    rust("#BIGINT", &[Text, Bool], Int, |a| read(a, Int)),
    rust("#BOOLEAN", &[Text, Bool], Bool, |a| read(a, Bool)),
    rust("#DOUBLE", &[Text, Bool], Float, |a| read(a, Float)),
    rust("#DATE", &[Text, Bool], Date, |a| read(a, Date)),
    rust("#TIMESTAMP", &[Text, Bool], Timestamp, |a| read(a, Timestamp)),
    rust("#TIME", &[Text, Bool], TimeOfDay, |a| read(a, TimeOfDay)),
    rust("#INTERVAL", &[Text, Bool], Interval, |a| read(a, Interval)),
    rust("#between", &[Any, Bool, Float, Float], Any, |a| match a.float(2) < a.float(0) && a.float(0) < a.float(3) {
        true => a.any(0),
        false if a.int(1) == 1 => Ok(Stored::Null),
        false => bail!("{} is out of its cast's range. Cast it to BIGINT or DOUBLE, or use TRY_CAST.", a.float(0)),
    }),
];

fn read(a: &Arguments, kind: Type) -> Result<Stored> {
    or_fail(a, from_text::read(a.text(0), kind), kind)
}

fn or_fail(a: &Arguments, result: Option<Stored>, kind: Type) -> Result<Stored> {
    match (result, a.any(0)?) {
        (Some(result), _) => Ok(result),
        _ if a.int(1) == 1 => Ok(Stored::Null),
        (None, Stored::Text(text)) => bail!("`{text}` cannot be cast to {kind}. TRY_CAST gives null instead."),
        (None, _) => bail!("{} cannot be cast to {kind}. TRY_CAST gives null instead.", a.float(0)),
    }
}
