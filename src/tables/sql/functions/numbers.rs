//! Arithmetic. SQLite's own would turn an overflow into a float, and a division by zero into null.

use super::signature::{Function, checked, float, rust, sql};
use crate::tables::sql::types::Type::{Bool, Float, Int};
use crate::tables::sql::values::whole;

pub const ALL: &[Function] = &[
    rust("+", &[Int, Int], Int, |a| checked(a.int(0).checked_add(a.int(1)))),
    rust("-", &[Int, Int], Int, |a| checked(a.int(0).checked_sub(a.int(1)))),
    rust("*", &[Int, Int], Int, |a| checked(a.int(0).checked_mul(a.int(1)))),
    rust("// div", &[Int, Int], Int, |a| Ok(a.int(0).checked_div(a.int(1)).into())),
    rust("% mod", &[Int, Int], Int, |a| Ok(a.int(0).checked_rem(a.int(1)).into())),
    rust("-", &[Int], Int, |a| checked(a.int(0).checked_neg())),
    rust("+", &[Float, Float], Float, |a| float(a.float(0) + a.float(1))),
    rust("-", &[Float, Float], Float, |a| float(a.float(0) - a.float(1))),
    rust("*", &[Float, Float], Float, |a| float(a.float(0) * a.float(1))),
    rust("/ //", &[Float, Float], Float, |a| float(a.float(0) / a.float(1))),
    rust("% mod", &[Float, Float], Float, |a| float(a.float(0) % a.float(1))),
    rust("div", &[Float, Float], Int, |a| Ok(whole((a.float(0) / a.float(1)).trunc()).into())),
    rust("-", &[Float], Float, |a| float(-a.float(0))),
    // Signs and rounding
    sql("abs", &[Int], Int, "abs($1)"),
    sql("sign", &[Int], Int, "sign($1)"),
    sql("floor ceil ceiling trunc truncate round", &[Int], Int, "$1"),
    rust("round", &[Int, Int], Int, |a| checked(round_whole(a.int(0), a.int(1)))),
    rust("trunc truncate", &[Int, Int], Int, |a| checked(unit(a.int(1)).map(|unit| a.int(0) / unit * unit))),
    rust("abs", &[Float], Float, |a| float(a.float(0).abs())),
    rust("sign", &[Float], Float, |a| float(f64::from(i8::from(a.float(0) > 0.0) - i8::from(a.float(0) < 0.0)))),
    rust("floor", &[Float], Float, |a| float(a.float(0).floor())),
    rust("ceil ceiling", &[Float], Float, |a| float(a.float(0).ceil())),
    rust("round", &[Float, Int], Float, |a| float(to_decimals(a.float(0), a.int(1), f64::round))).optional(1),
    rust("trunc truncate", &[Float, Int], Float, |a| float(to_decimals(a.float(0), a.int(1), f64::trunc))).optional(1),
    // The arguments are a decimal, its scale, and the decimals to keep. 1.005 is a tie, which its float is not.
    rust("#round", &[Float, Int, Int], Float, |a| float(exactly(a.float(0), a.int(1), a.int(2), f64::round))),
    rust("#trunc", &[Float, Int, Int], Float, |a| float(exactly(a.float(0), a.int(1), a.int(2), f64::trunc))),
    rust("#remainder", &[Float, Float, Int], Float, |a| {
        let power = 10_f64.powf(a.float(2));
        float((a.float(0) * power).round() % (a.float(1) * power).round() / power + 0.0)
    }),
    // Powers
    rust("#whole_power", &[Int, Int], Int, |a| checked(a.int(1).try_into().ok().and_then(|n| a.int(0).checked_pow(n)))),
    rust("pow power ^", &[Float, Float], Float, |a| float(a.float(0).powf(a.float(1)))),
    rust("sqrt", &[Float], Float, |a| float(a.float(0).sqrt())),
    rust("cbrt", &[Float], Float, |a| float(a.float(0).cbrt())),
    rust("exp", &[Float], Float, |a| float(a.float(0).exp())),
    rust("ln", &[Float], Float, |a| float(a.float(0).ln())),
    rust("log log10", &[Float], Float, |a| float(a.float(0).log10())),
    rust("log", &[Float, Float], Float, |a| float(a.float(1).log10() / a.float(0).log10())),
    rust("log2", &[Float], Float, |a| float(a.float(0).log2())),
    rust("log1p", &[Float], Float, |a| float(a.float(0).ln_1p())),
    rust("isnan", &[Float], Bool, |a| Ok(a.float(0).is_nan().into())),
    rust("isinf", &[Float], Bool, |a| Ok(a.float(0).is_infinite().into())),
    rust("isfinite", &[Float], Bool, |a| Ok(a.float(0).is_finite().into())),
    // Angles
    rust("pi", &[], Float, |_| float(std::f64::consts::PI)),
    rust("degrees", &[Float], Float, |a| float(a.float(0).to_degrees())),
    rust("radians", &[Float], Float, |a| float(a.float(0).to_radians())),
    rust("sin", &[Float], Float, |a| float(a.float(0).sin())),
    rust("cos", &[Float], Float, |a| float(a.float(0).cos())),
    rust("tan", &[Float], Float, |a| float(a.float(0).tan())),
    rust("cot", &[Float], Float, |a| float(a.float(0).tan().recip())),
    rust("asin", &[Float], Float, |a| float(a.float(0).asin())),
    rust("acos", &[Float], Float, |a| float(a.float(0).acos())),
    rust("atan", &[Float], Float, |a| float(a.float(0).atan())),
    rust("atan2", &[Float, Float], Float, |a| float(a.float(0).atan2(a.float(1)))),
    rust("sind", &[Float], Float, |a| float(a.float(0).to_radians().sin())),
    rust("cosd", &[Float], Float, |a| float(a.float(0).to_radians().cos())),
    rust("tand", &[Float], Float, |a| float(a.float(0).to_radians().tan())),
    rust("cotd", &[Float], Float, |a| float(a.float(0).to_radians().tan().recip())),
    rust("asind", &[Float], Float, |a| float(a.float(0).asin().to_degrees())),
    rust("acosd", &[Float], Float, |a| float(a.float(0).acos().to_degrees())),
    rust("atand", &[Float], Float, |a| float(a.float(0).atan().to_degrees())),
    rust("atan2d", &[Float, Float], Float, |a| float(a.float(0).atan2(a.float(1)).to_degrees())),
    // Bits
    sql("XOR xor bit_xor bitxor", &[Bool, Bool], Bool, "($1 <> $2)"),
    sql("& bit_and bitand", &[Bool, Bool], Bool, "($1 AND $2)"),
    sql("| bit_or bitor", &[Bool, Bool], Bool, "($1 OR $2)"),
    sql("& bit_and bitand", &[Int, Int], Int, "($1 & $2)"),
    sql("| bit_or bitor", &[Int, Int], Int, "($1 | $2)"),
    sql("~ bit_not bitnot", &[Int], Int, "(~$1)"),
    rust("XOR xor bit_xor bitxor", &[Int, Int], Int, |a| Ok((a.int(0) ^ a.int(1)).into())),
    rust("bit_count bitcount", &[Int], Int, |a| Ok(a.int(0).count_ones().into())),
];

/// What a whole number is a multiple of once it is rounded: 100 for -2 decimals.
fn unit(decimals: i64) -> Option<i64> {
    10_i64.checked_pow(decimals.min(0).unsigned_abs().try_into().ok()?)
}

fn round_whole(number: i64, decimals: i64) -> Option<i64> {
    let unit = unit(decimals)?;
    Some(number.checked_add(unit / 2 * number.signum())? / unit * unit)
}

fn to_decimals(number: f64, decimals: i64, round: fn(f64) -> f64) -> f64 {
    let power = 10_f64.powf(decimals.unsigned_abs() as f64);
    let rounded = if decimals < 0 { round(number / power) * power } else { round(number * power) / power };
    if rounded.is_finite() { rounded } else { number }
}

fn exactly(number: f64, scale: i64, decimals: i64, round: fn(f64) -> f64) -> f64 {
    let power = 10_f64.powf(scale as f64);
    // A decimal has no negative zero, and adding zero removes it.
    to_decimals((number * power).round(), decimals.min(scale).saturating_sub(scale), round) / power + 0.0
}
