"""Random statements: tables, joins, subqueries, groups, windows and set operations, inside each other."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from random import Random

from .aggregates import aggregate, any_aggregate, direction, window
from .values import Column, Values

# Each table's unique column. All three have a `session_id`.
KEYS = {"requests": "message_id", "deliveries": "delivery_id", "sessions": "session_id"}


@dataclass
class Source:
    """What follows FROM. `key` is a text that is unique for each row, and `session` is what joins go by."""

    sql: str
    columns: list[Column]
    key: str
    session: str


@dataclass
class Select:
    """A query with the columns `id`, which is unique, `session_id`, and then `v0`, `v1` and so on."""

    sql: str
    kinds: list[str]


@dataclass
class Queries:
    random: Random
    tables: dict[str, list[Column]]
    ctes: list[str] = field(default_factory=list)
    names: int = 0

    def statement(self) -> str:
        self.ctes, self.names = [], 0
        shapes = [self.listing] * 5 + [self.totals, self.totals, self.set_operation, self.distinct, self.rollup]
        body = self.random.choice(shapes)()
        return f"with {', '.join(self.ctes)} {body}" if self.ctes else body

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def name(self) -> str:
        self.names += 1
        return f"t{self.names}"

    def over(self, columns: list[Column]) -> Values:
        return Values(self.random, columns)

    # Whole statements

    def listing(self) -> str:
        select = self.select(2)
        if self.chance(0.4):
            return select.sql
        exact = [at for at, kind in enumerate(select.kinds) if kind != "rough"]
        keys = self.random.sample(exact, min(len(exact), 2))
        order = "".join(f"{self.random.choice([f'v{at}', at + 3])} {direction(self.over([]))}, " for at in keys)
        return f"{select.sql} order by {order}id {self.random.choice(['', 'limit 10', 'limit 5 offset 3'])}"

    def totals(self) -> str:
        source = self.source(2)
        values = self.over(source.columns)
        items = [any_aggregate(values, source.key).sql for _ in range(3)]
        items.append(f"{aggregate(values, 'int').sql} {values.pick('- | / | +')} {aggregate(values, 'int').sql}")
        return f"select {', '.join(items)} from {source.sql}{self.where(source)}"

    def set_operation(self) -> str:
        kinds = self.random.sample(["int", "text", "bool", "date"], 2)

        def side() -> str:
            source = self.source(0)
            items = ", ".join(self.over(source.columns).of(kind, 1) for kind in kinds)
            return f"select {items} from {source.sql}{self.where(source)}"

        operators = ["union", "union all", "intersect", "intersect all", "except", "except all"]
        sql = side()
        for _ in range(self.random.randint(1, 2)):
            sql += f" {self.random.choice(operators)} {side()}"
        return sql + self.random.choice(["", " order by 2 desc, 1", " order by all limit 20"])

    def distinct(self) -> str:
        source = self.source(1)
        first, second = (self.over(source.columns).exact().sql for _ in range(2))
        rest = f"{first} as a, {second} as b from {source.sql}{self.where(source)}"
        return f"select distinct {rest}" if self.chance(0.5) else f"select distinct on (a) {rest} order by a, b desc"

    def rollup(self) -> str:
        source = self.source(1)
        values = self.over(source.columns)
        a, b = self.random.sample([column.sql for column in source.columns if column.kind != "float"], 2)
        sets = values.pick(
            f"rollup ({a}, {b}) | cube ({a}, {b}) | grouping sets (({a}), ({b}), ()) | {a}, rollup ({b})"
        )
        return f"select {a}, {b}, grouping({a}, {b}), {any_aggregate(values).sql} from {source.sql} group by {sets}"

    # Queries that can be the source of another

    def select(self, depth: int) -> Select:
        source = self.source(depth)
        return self.grouped(source) if self.chance(0.45) else self.ungrouped(source)

    def ungrouped(self, source: Source) -> Select:
        values = self.over(source.columns)
        items = [values.exact(3), Column(values.of(values.pick("float | decimal"), 3), "rough")]
        if self.chance(0.5):
            items += [window(values, source.key) for _ in range(self.random.randint(1, 2))]
        if self.chance(0.3):
            items.append(self.scalar(source) if self.chance(0.6) else Column(self.subquery_test(source), "bool"))
        sql = f"select {source.key} as id, {source.session} as session_id, {aliased(items)} from {source.sql}"
        sql += self.where(source)
        if self.chance(0.15):
            sql += f" qualify row_number() over (partition by {values.exact(1).sql} order by {source.key}) <= 2"
        return Select(sql, [item.kind for item in items])

    def grouped(self, source: Source) -> Select:
        values = self.over(source.columns)
        keys = [values.exact() for _ in range(self.random.randint(1, 2))]
        key = f"min({source.key})"
        items = [*keys, *(any_aggregate(values, source.key) for _ in range(2))]
        groups = self.over([item for item in items if item.kind != "rough"])
        if self.chance(0.4):
            items.append(groups.exact(1))
        if self.chance(0.3):
            total = aggregate(values, "int").sql
            items.append(Column(f"100.0 * {total} / sum({total}) over ()", "rough"))
        if self.chance(0.4):
            items.append(window(groups, key))
        by = self.random.choice(
            [[key.sql for key in keys], [f"v{at}" for at in range(len(keys))], [str(at + 3) for at in range(len(keys))]]
        )
        sql = f"select {key} as id, max({source.session}) as session_id, {aliased(items)} from {source.sql}"
        sql += f"{self.where(source)} group by {'all' if len(items) == len(keys) + 2 and self.chance(0.4) else ', '.join(by)}"
        if self.chance(0.3):
            sql += f" having {groups.of('bool', 1)} or count(*) > 3"
        return Select(sql, [item.kind for item in items])

    # Sources

    def source(self, depth: int) -> Source:
        shape = self.random.choice(["table", "table", "join", "join", "nested"]) if depth else "table"
        if shape == "table":
            return self.table(self.random.choice(list(KEYS)))
        return self.join(depth) if shape == "join" else self.nested(self.select(depth - 1))

    def table(self, table: str) -> Source:
        name = self.name()
        columns = [replace(column, sql=f"{name}.{column.sql}") for column in self.tables[table]]
        return Source(f"{table} {name}", columns, f"{name}.{KEYS[table]}", f"{name}.session_id")

    def nested(self, select: Select) -> Source:
        name = self.name()
        columns = [Column(f"{name}.v{at}", kind) for at, kind in enumerate(select.kinds) if kind != "rough"]
        columns += [Column(f"{name}.id", "text"), Column(f"{name}.session_id", "text")]
        if self.chance(0.5):
            return Source(f"({select.sql}) as {name}", columns, f"{name}.id", f"{name}.session_id")
        self.ctes.append(f"{name} as ({select.sql})")
        return Source(name, columns, f"{name}.id", f"{name}.session_id")

    def per_session(self) -> Source:
        """At most one row for each session, so that a join stays small."""
        if self.chance(0.5):
            return self.table("sessions")
        rows = self.source(0)
        items = [any_aggregate(self.over(rows.columns)) for _ in range(2)]
        sql = f"select session_id as id, session_id, {aliased(items)} from {rows.sql}{self.where(rows)} group by 1"
        return self.nested(Select(sql, [item.kind for item in items]))

    def join(self, depth: int) -> Source:
        left, right = self.source(depth - 1), self.per_session()
        if self.chance(0.4) and " join " not in left.sql:
            left, right = right, left
        kind = self.random.choice(["", "inner", "left", "left", "left outer", "right", "full", "semi", "anti"])
        columns = left.columns + right.columns
        on = f"{left.session} = {right.session}"
        if self.chance(0.6):
            on += f" and {self.over(self.random.choice([columns, left.columns, right.columns])).of('bool', 1)}"
        sql = f"{left.sql} {kind} join {right.sql} on {on}"
        if kind in ("semi", "anti"):
            return replace(left, sql=sql)
        key = f"concat({left.key}, '+', {right.key})"
        return Source(sql, columns, key, f"coalesce({left.session}, {right.session})")

    # Conditions and subqueries

    def where(self, source: Source) -> str:
        if self.chance(0.45):
            return ""
        return f" where {self.subquery_test(source) if self.chance(0.3) else self.over(source.columns).of('bool')}"

    def inner_rows(self, outer: Source) -> tuple[Values, str]:
        inner = self.source(0)
        values = self.over(inner.columns)
        if self.chance(0.5):
            return values, f"from {inner.sql} where {values.of('bool', 1)}"
        test = self.over(inner.columns + outer.columns).of("bool", 1)
        return values, f"from {inner.sql} where {inner.session} = {outer.session} and {test}"

    def scalar(self, outer: Source) -> Column:
        values, rows = self.inner_rows(outer)
        value = any_aggregate(values)
        return Column(f"(select {value.sql} {rows})", value.kind)

    def subquery_test(self, outer: Source) -> str:
        values, rows = self.inner_rows(outer)
        own = self.over(outer.columns)
        forms = [
            f"<not> exists (select 1 {rows})",
            f"{outer.session} <not> in (select session_id {rows})",
            f"<text> <not> in (select {values.of('text', 1)} {rows})",
            f"<int> <not> in (select {values.of('int', 1)} {rows})",
            f"<int> <compare> {values.pick('any | all')} (select {values.of('int', 1)} {rows})",
            f"<int> <compare> (select {aggregate(values, 'int').sql} {rows})",
        ]
        return f"({own.fill(self.random.choice(forms))})"


def aliased(items: list[Column]) -> str:
    return ", ".join(f"{item.sql} as v{at}" for at, item in enumerate(items))
