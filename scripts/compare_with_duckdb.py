#!/usr/bin/env python3
"""Run queries on DuckDB over an export, and compare the rows with shortfall's own.

Each root is exported and compared by itself, on the files in queries/ and on what the options add. The exit code is 1 if
any answer differs, if a named query is refused, or if more than 2% of the others are.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import count, islice
from pathlib import Path
from random import Random

import duckdb

from random_sql.queries import KEYS, Queries
from random_sql.values import Column

Row = list[object]

QUERIES = Path(__file__).resolve().parent.parent / "queries"
KINDS = {"BIGINT": "int", "DOUBLE": "float", "VARCHAR": "text", "BOOLEAN": "bool", "TIMESTAMP": "time"}
MOST_REFUSED = 0.02


@dataclass
class Case:
    sql: str
    expected: list[Row]


def shortfall(binary: Path, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([binary.resolve(), *arguments], capture_output=True, encoding="utf-8", check=False)


def open_export(export: Path) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config={"threads": 1})
    for table in export.glob("*.parquet"):
        database.read_parquet(str(table)).create(table.stem)
    return database


def as_in_json(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat(timespec="milliseconds") + "Z"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value


def case(database: duckdb.DuckDBPyConnection, sql: str) -> Case:
    return Case(sql, [[as_in_json(value) for value in row] for row in database.sql(sql).fetchall()])


def columns_of(database: duckdb.DuckDBPyConnection, table: str) -> Iterator[Column]:
    """The columns that hold anything, each with its commonest values."""
    for name, kind, *_ in database.sql(f"describe {table}").fetchall():
        commonest = (
            f'select "{name}"::varchar from {table} where "{name}" is not null group by 1 order by count(*) desc, 1'
        )
        texts = [text for (text,) in database.sql(f"{commonest} limit 4").fetchall()]
        if KINDS.get(kind, "time") in ("text", "time"):
            texts = ["'" + text.replace("'", "''") + "'" for text in texts]
        if texts:
            yield Column(f'"{name}"', KINDS.get(kind, "time"), () if kind == "DOUBLE" else tuple(texts))


def generated(database: duckdb.DuckDBPyConnection, seed: int) -> Iterator[Case]:
    """Queries without end. One that DuckDB refuses, as for an overflow, has no right answer and is passed over."""
    tables = {table: list(columns_of(database, table)) for table in KEYS}
    for number in count():
        try:
            yield case(database, Queries(Random(f"{seed} {number}"), tables).statement())
        except (duckdb.DataError, duckdb.ProgrammingError, duckdb.NotSupportedError):
            continue


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def same(ours: object, theirs: object) -> bool:
    if (
        isinstance(ours, float)
        and isinstance(theirs, int | float)
        or isinstance(ours, int)
        and isinstance(theirs, float)
    ):
        return is_number(ours) and is_number(theirs) and math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-9)
    return type(ours) is type(theirs) and ours == theirs


def sort_key(row: Row) -> list[str]:
    return [f"{value + 0.0:.7g}" if isinstance(value, int | float) else repr(value) for value in row]


def is_ordered(sql: str) -> bool:
    removed = 1
    while removed:
        sql, removed = re.subn(r"\([^()]*\)", "", sql)
    return "order by" in sql.lower()


def difference(ours: list[Row], case: Case) -> str | None:
    theirs = case.expected
    if len(ours) != len(theirs):
        return f"shortfall has {len(ours)} rows, and DuckDB {len(theirs)}"
    if not is_ordered(case.sql):
        ours, theirs = sorted(ours, key=sort_key), sorted(theirs, key=sort_key)
    for our, their in zip(ours, theirs, strict=True):
        if len(our) != len(their) or not all(map(same, our, their)):
            return f"shortfall: {our}\n  DuckDB:    {their}"
    return None


def judge(binary: Path, export: Path, case: Case) -> str:
    ran = shortfall(binary, "query", case.sql, "--root", export, "--format", "json")
    if ran.returncode == 0:
        verdict, detail = "wrong", difference([list(row.values()) for row in json.loads(ran.stdout)], case)
    else:
        verdict, detail = "refused" if "the query failed" in ran.stderr else "wrong", ran.stderr.strip()
    if detail is None:
        return "equal"
    print(f"{verdict}: {case.sql}\n  {detail}", flush=True)
    return verdict


def passes(binary: Path, export: Path, title: str, cases: Iterable[Case], most_refused: float) -> bool:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = Counter(pool.map(lambda case: judge(binary, export, case), cases))
    print(f"{title}: " + ", ".join(f"{verdicts[name]} {name}" for name in ("equal", "refused", "wrong")))
    return verdicts["equal"] > 0 and verdicts["wrong"] == 0 and verdicts["refused"] <= most_refused * verdicts.total()


def compare(args: argparse.Namespace, root: Path, export: Path) -> Iterator[bool]:
    exported = shortfall(args.binary, "export", "--root", root, "--out", export)
    if exported.returncode != 0:
        sys.exit(exported.stderr)
    with open_export(export) as database:
        named = [case(database, file.read_text(encoding="utf-8")) for file in sorted(QUERIES.glob("*.sql"))]
        yield passes(args.binary, export, f"{root}: named queries", named, 0)
        for file in args.file:
            statements = database.extract_statements(file.read_text(encoding="utf-8"))
            cases = [case(database, one.query) for one in statements]
            yield passes(args.binary, export, f"{root}: {file.name}", cases, MOST_REFUSED)
        if args.generate:
            generated_cases = islice(generated(database, args.seed), args.generate)
            yield passes(args.binary, export, f"{root}: queries of seed {args.seed}", generated_cases, MOST_REFUSED)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the shortfall program")
    parser.add_argument("roots", type=Path, nargs="+", help="as for --root")
    parser.add_argument("--file", type=Path, action="append", default=[], help="also the queries in this file")
    parser.add_argument("--generate", type=int, default=0, metavar="N", help="also this many random queries")
    parser.add_argument("--seed", type=int, default=1, help="for the random queries")
    args = parser.parse_args()
    results: list[bool] = []
    for root in args.roots:
        with tempfile.TemporaryDirectory() as folder:
            results += compare(args, root, Path(folder))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
