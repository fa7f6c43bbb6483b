//! Groups, windows, joins, subqueries and names.

use super::{Sql, assert_column, assert_rows, run};
use serde_json::json;

#[test]
fn a_window_over_groups_sees_all_groups() {
    let by_model = |value: &str| format!("select {value} from requests group by model order by model");
    assert_column(&by_model("100 * sum(cost_usd) / sum(sum(cost_usd)) over ()"), json!([25.0, null, 75.0]));
    assert_column(&by_model("100 * sum(cost_usd) / (select sum(cost_usd) from requests)"), json!([25.0, null, 75.0]));
    assert_column(&by_model("sum(sum(output_tokens)) over (order by model)"), json!([30, 90, 120]));
    assert_column(&by_model("count(*) - lag(count(*)) over (order by model)"), json!([null, 0, 1]));
    assert_column(&by_model("rank() over (order by sum(cost_usd) desc)"), json!([2, 3, 1]));
}

#[test]
fn a_window_keeps_to_its_frame() {
    let by_time = |value: &str| format!("select {value} from requests order by time");
    assert_column(&by_time("avg(output_tokens) over (order by time)"), json!([10.0, 15.0, 20.0, 30.0]));
    assert_column(
        &by_time("avg(output_tokens) over (order by time rows 1 preceding)"),
        json!([10.0, 15.0, 25.0, 45.0]),
    );
    assert_column(&by_time("sum(output_tokens) over (order by session_id)"), json!([30, 30, 120, 120]));
    assert_column(&by_time("count(*) over (order by time range interval 2 day preceding)"), json!([1, 2, 1, 1]));
    assert_column(&by_time("last_value(agent_id ignore nulls) over (order by time)"), json!([null, "a1", "a1", "a1"]));
    let last = "qualify row_number() over (partition by session_id order by time desc) = 1";
    assert_column(&format!("select message_id from requests {last} order by 1"), json!(["m2", "m4"]));
}

#[test]
fn a_difference_of_counts_can_be_negative() {
    assert_column("select count(agent_id) - count(*) from requests", json!([-3]));
}

#[test]
fn aggregates_pass_over_nulls() {
    let list = "sum(cost_usd) filter (where agent_id is null), median(cost_usd), quantile_cont(cost_usd, 0.75), \
        arg_max(model, cost_usd), string_agg(distinct model, '+' order by model), var_pop(cost_usd) > 2.888";
    assert_rows(&format!("select {list} from requests"), json!([[3.0, 2.0, 3.5, "opus", "haiku+new+opus", true]]));
    assert_rows("select count(*), sum(cost_usd), total(cost_usd) from requests where false", json!([[0, null, 0.0]]));
}

#[test]
fn groups_by_an_expression_an_alias_all_or_a_rollup() {
    let months = json!([["2026-10", 30], ["2026-11", 90]]);
    for key in ["1", "month", "strftime(time, '%Y-%m')", "all"] {
        let list = "strftime(time, '%Y-%m') as month, sum(output_tokens)";
        assert_rows(&format!("select {list} from requests group by {key} order by 1"), months.clone());
    }
    let rollup = "select session_id, grouping(session_id), count(*) from requests group by rollup (session_id)";
    assert_rows(&format!("{rollup} order by 1"), json!([["s1", 0, 2], ["s2", 0, 2], [null, 1, 4]]));
}

#[test]
fn a_join_keeps_the_rows_that_its_kind_says() {
    let on = "requests r on r.session_id = s.session_id and r.output_tokens > 20";
    for (kind, rows) in [("inner", 2), ("left", 4), ("right", 4), ("full", 6), ("semi", 1), ("anti", 2)] {
        assert_column(&format!("select count(*) from sessions s {kind} join {on}"), json!([rows]));
    }
    let using = "select distinct session_id from requests full join sessions using (session_id) order by 1";
    assert_column(using, json!(["s1", "s2", "s3"]));
}

#[test]
fn subqueries_follow_the_logic_of_null() {
    let sessions = |test: &str| format!("select session_id from sessions s where {test}");
    assert_column(&sessions("session_id not in (select session_id from requests)"), json!(["s3"]));
    assert_column(&sessions("session_id not in (select agent_id from requests)"), json!([]));
    assert_column(&sessions("(select sum(cost_usd) from requests where session_id = s.session_id) < 3"), json!(["s2"]));
    assert_rows(
        "select 9 > all (select cost_usd from requests), 2 > all (select cost_usd from requests)",
        json!([[null, false]]),
    );
}

#[test]
fn nulls_sort_last_unless_the_query_says_otherwise() {
    let sorted = |how: &str| format!("select cost_usd from requests order by 1 {how}");
    assert_column(&sorted(""), json!([1.0, 2.0, 5.0, null]));
    assert_column(&sorted("desc"), json!([5.0, 2.0, 1.0, null]));
    assert_column(&sorted("desc nulls first limit 2"), json!([null, 5.0]));
}

#[test]
fn sets_and_recursion() {
    let ids = "select session_id from requests except all select session_id from sessions order by 1";
    assert_column(ids, json!(["s1", "s2"]));
    assert_rows("select 1 a, 2 b union all by name select 3 b, 4 c order by b", json!([[1, 2, null], [null, 3, 4]]));
    let powers = "with recursive t(n) as (select 1 union all select 2 * n from t where n < 8) select n from t";
    assert_column(powers, json!([1, 2, 4, 8]));
}

#[test]
fn a_column_without_an_alias_is_named_after_its_leftmost_column() {
    let names = |sql: &str| run(sql).unwrap().columns;
    let unnamed = "select count(*), sum(cost_usd), 2 * max(output_tokens), min(r.model) || '!' from requests r";
    assert_eq!(names(unnamed), ["len", "cost_usd", "literal", "model"]);
    assert_eq!(names("select min(time), max(time) from requests"), ["min(time)", "max(time)"]);
    assert!(names("select * from sessions cross join requests r").contains(&"session_id:r".to_owned()));
    let each = "select max(columns('^(model|cost_usd)$')) from requests";
    assert_eq!(names(each), ["model", "cost_usd"]);
    assert_rows(each, json!([["opus", 5.0]]));
}

#[test]
fn a_query_knows_the_tables_and_columns_that_it_uses() {
    let used = |sql: &str| json!(Sql::new(sql).unwrap().used);
    assert_eq!(used("select count(*) as deliveries from requests"), json!({"requests": []}));
    assert_eq!(used("with requests as (select 1) select * from requests"), json!({}));
    assert_eq!(
        used(
            "select model from requests join sessions using (session_id) where start < (select max(time) from deliveries)"
        ),
        json!({"deliveries": ["time"], "requests": ["model", "session_id"], "sessions": ["session_id", "start"]})
    );
}
