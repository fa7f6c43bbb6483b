//! Operators, casts and functions, above all where SQLite's own would differ.

use super::assert_values;
use serde_json::json;

#[test]
fn arithmetic() {
    assert_values("7 / 2, 7 // 2, -7 % 3, 7 // 0, 2 + 3 * 2 ^ 2, pow(2, 10)", json!([3.5, 3, -1, null, 14.0, 1024]));
    assert_values(
        "0.1 + 0.2 = 0.3, round(1.005, 2), round(2.5::double), round(1250, -2)",
        json!([true, 1.01, 3.0, 1300]),
    );
    assert_values("1 / 0 > 1e300, isnan(0 / 0), greatest(1, null, 3), least(null, 2)", json!([true, true, 3, 2]));
}

#[test]
fn the_constant_is_a_logarithms_base() {
    assert_values("log(10, x), log(x, 10), log(100, 10) from (select 1000 as x)", json!([3.0, 3.0, 0.5]));
}

#[test]
fn casts() {
    assert_values(
        "1.7::double::int, ' 42'::int, try_cast('x' as int), try_cast(300 as tinyint)",
        json!([2, 42, null, null]),
    );
    assert_values(
        "true::varchar, 2::decimal(9, 2)::varchar, 'n' || 1 + 1, '10' > 9",
        json!(["true", "2.00", "n2", true]),
    );
}

#[test]
fn texts() {
    assert_values("'A' like 'a', 'Ä' ilike 'ä', upper('é'), length('größe')", json!([false, true, "É", 5]));
    assert_values("split_part('mcp__a__b', '__', 2), substr('abcd', -2), left('abcd', -1)", json!(["a", "cd", "abc"]));
    assert_values("'a' || null, concat('a', null), 'digest' ~ 'ige'", json!([null, "a", true]));
    assert_values(r"regexp_extract('v2.1', '\d\.(\d)', 1), regexp_replace('aa', 'a', '$1')", json!(["1", "$1a"]));
    assert_values("null is distinct from 1 and false", json!([false]));
}

#[test]
fn templates() {
    assert_values(
        "printf('$%.2f, %d%% of %s', 1234.5, 7, 'all'), printf('%,d', -1234567), printf('%s', null::varchar)",
        json!(["$1234.50, 7% of all", "-1,234,567", null]),
    );
    assert_values("format('{{{}}} {:,} {:,.1f}', 'a', 123456, -999.96)", json!(["{a} 123,456 -1,000.0"]));
}

#[test]
fn times() {
    let day = "date '2026-12-31'";
    assert_values(
        &format!("date_trunc('week', {day}), {day} + 1, {day} + interval 2 month, extract(dow from {day})"),
        json!(["2026-12-28T00:00:00.000Z", "2027-01-01", "2027-02-28T00:00:00.000Z", 4]),
    );
    let (a, b) = ("timestamp '2026-10-01 11:59:59'", "timestamp '2026-10-02 12:00:00.5'");
    assert_values(
        &format!("date_diff('hour', {a}, {b}), {b} - {a}, epoch({b} - {a}), {a} < '2026-10-01T12:00:00Z'"),
        json!([25, "1d 1s 500ms", 86_401.5, true]),
    );
    assert_values(&format!("hour({a} at time zone 'UTC' at time zone 'Asia/Tokyo')"), json!([20]));
}

#[test]
fn lists() {
    assert_values("string_split('a,b', ','), [3, 4][-1], 4 = any ([3, 4])", json!([r#"["a", "b"]"#, 4, true]));
}

#[test]
fn a_quote_in_a_text_or_a_name_stays_in_it() {
    assert_values(r#"'''); attach ''x'' as y; --' as "a"" from b""#, json!(["'); attach 'x' as y; --"]));
}
