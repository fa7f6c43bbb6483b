"""Random aggregates and window functions."""

from __future__ import annotations

from .values import Column, Values

# The kind `rough` is a float whose last digits depend on the order of its sum. Nothing is sorted or grouped by one.
AGGREGATES = {
    "int": """
        count(*) | count(*) | count(1) | count(<any>) | count(distinct <any>) | sum(<int>) | sum(<int>) | sum(2)
        | min(<int>) | max(<int>) | sum(case when <bool> then 1 else 0 end) | quantile_disc(<int>, 0.9)""",
    "text": "min(<text>) | max(<text>)",
    "time": "min(<time>) | max(<time>)",
    "bool": "bool_and(<bool>) | bool_or(<bool>)",
    "rough": """
        sum(<float>) | sum(<float>) | sum(<decimal>) | avg(<int>) | avg(<float>) | max(<float>) | median(<int>)
        | quantile_cont(<int>, 0.25) | stddev(<int>) | var_pop(<int>) | covar_pop(<int>, <int>)""",
}

# Those that a window does not take. `{key}` is unique for each row.
GROUPS_ONLY = {
    "int": "sum(distinct <int>) | arg_max(<int>, {key}) | count(distinct (<text>, <int>)) | count_if(<bool>)",
    "text": """
        string_agg(<text>, ', ' order by {key}) | first(<text> order by {key} desc) | arg_min(<text>, {key})
        | array_to_string(list_sort(list(distinct <text>)), '+') | any_value(<text> order by {key})""",
    "time": "max_by(<time>, {key}) | last(<time> order by {key})",
    "bool": "max(<bool>)",
    "rough": "avg(distinct <int>) | percentile_cont(0.9) within group (order by <int>)",
}

BOUNDS = ["unbounded preceding", "{} preceding", "current row", "{} following", "unbounded following"]


def aggregate(values: Values, kind: str, key: str | None = None) -> Column:
    is_special = key is not None and values.random.random() < 0.25
    sql = values.fill(values.pick((GROUPS_ONLY if is_special else AGGREGATES)[kind])).replace("{key}", key or "")
    if values.random.random() < 0.25 and not sql.startswith("array_to_string"):
        sql += values.fill(" filter (where <bool>)")
    return Column(sql, kind)


def any_aggregate(values: Values, key: str | None = None) -> Column:
    return aggregate(values, values.pick("int | int | int | rough | rough | text | time | bool"), key)


def direction(values: Values) -> str:
    return values.pick(" | | asc | desc | desc | nulls first | desc nulls first | desc nulls last").strip("| ")


def frame(values: Values, units: str, distances: str) -> str:
    start = values.random.randrange(4)
    end = values.random.randrange(max(start, 1), 5)
    first, last = (BOUNDS[at].format(values.pick(distances)) for at in (start, end))
    return f"{units} between {first} and {last}"


def window(values: Values, key: str) -> Column:
    """`key` is a list of expressions that is unique for each row."""
    random = values.random
    partition = f"partition by {values.exact(1).sql} " if random.random() < 0.5 else ""
    with_ties = f"order by {values.exact(1).sql} {direction(values)}"
    total = f"{with_ties}, {key}"
    rows = f"{total} {frame(values, 'rows', '1 | 2 | 6')}"
    shape = random.randrange(10)
    if shape == 0:
        call, kind = values.pick("rank() int | dense_rank() int | percent_rank() rough | cume_dist() rough").split()
        return Column(f"{call} over ({partition}{with_ties})", kind)
    if shape == 1:
        call = values.pick("row_number() | ntile(4) | lag(<int>) | lead(<int>, 2) | lag(<int>, 1, 0)")
        return Column(f"{values.fill(call)} over ({partition}{total})", "int")
    if shape == 2:
        call = values.pick(
            "first_value(<text>) | last_value(<text>) | nth_value(<text>, 2) | last_value(<text> ignore nulls)"
        )
        return Column(f"{values.fill(call)} over ({partition}{random.choice([total, rows])})", "text")
    by_number = f"order by {values.of('int', 1)} {direction(values)} {frame(values, 'range', '1 | 10 | 500')}"
    by_time = f"order by {values.of('time', 1)} {direction(values)} {frame(values, 'range', 'interval 3 day')}"
    by_groups = f"{with_ties} {frame(values, 'groups', '1 | 2')}"
    order = random.choice(["", "", with_ties, total, rows, rows, by_number, by_time, by_groups])
    summed = any_aggregate(values)
    return Column(f"{summed.sql} over ({partition}{order})", summed.kind)
