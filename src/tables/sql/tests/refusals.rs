//! What gets an error: a query with no one answer, one that would reach outside the tables, and one that is too large.

use super::{assert_column, assert_refused};
use serde_json::json;

#[test]
fn what_sqlite_would_answer_wrongly() {
    assert_refused("select model, sum(cost_usd) from requests", "`model` must be in the GROUP BY");
    assert_refused("select (select model from requests)", "more than one row");
    assert_refused("select 9223372036854775807 + output_tokens from requests", "::DOUBLE");
    assert_refused("select sum(model) from requests", "does not take (VARCHAR)");
    assert_refused("select model::int from requests", "`opus` cannot be cast");
    assert_refused("select * from requests where time > 'yesterday'", "no type in common");
    assert_refused(r#"select * from requests where model = "opus""#, "A text takes single quotes");
    assert_refused("select session_id from requests, sessions", "requests.session_id, sessions.session_id");
}

#[test]
fn a_refusal_gives_a_form_that_works() {
    assert_refused("select to_char(time, 'YYYY') from requests", "strftime(time, '%Y-%m-%d')");
    assert_refused("select model, product(cost_usd) from requests group by 1", "exp(sum(ln(x)))");
    assert_refused("select printf('%05d', 1)", "lpad");
    assert_refused("select top 1 * from requests", "Use LIMIT");
    assert_refused("select * from requests where rank() over () = 1", "Use QUALIFY");
}

#[test]
fn nothing_reaches_a_file_or_sqlites_own_names() {
    assert_refused("select * from read_csv('a.csv')", "reads no files");
    assert_refused("select * from pragma_table_list()", "reads no files");
    for table in ["'a.parquet'", "sqlite_master"] {
        assert_refused(&format!("select * from {table}"), "there is no table");
    }
    for function in ["load_extension", "readfile", "f0"] {
        assert_refused(&format!("select {function}('a')"), "there is no function");
    }
    for statement in ["attach database 'a.db' as a", "copy requests to 'a.csv'", "delete from requests"] {
        assert_refused(statement, "only SELECT");
    }
    assert_refused("select 1; select 2", "one statement");
}

#[test]
fn a_deep_query_gets_an_error() {
    assert_refused(&format!("select {}1{}", "(".repeat(100_000), ")".repeat(100_000)), "recursion limit");
    assert_refused(&format!("select 1{}", " + 1".repeat(100_000)), "too long");
    assert_refused(&format!("select 1{}", " + 1".repeat(19_999)), "too deep");
    assert_refused(&format!("select 1{}", " union select 1".repeat(9_999)), "too deep");
}

#[test]
fn a_query_that_grows_without_bound_gets_an_error() {
    let doubled: String = (1..60).map(|n| format!(", a{0} + a{0} as a{n}", n - 1)).collect();
    assert_refused(&format!("select 1 as a0{doubled}"), "too large");
    assert_refused("with recursive t(n) as (select 1 union all select n from t) select * from t", "a million rows");
}

#[test]
fn a_list_of_constants_may_be_long() {
    assert_column(
        &format!("select count(*) from requests where model in ({}'opus')", "'a', ".repeat(30_000)),
        json!([2]),
    );
}
