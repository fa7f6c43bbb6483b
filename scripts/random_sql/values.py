"""Random expressions over one row, by type."""

from __future__ import annotations

import re
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Column:
    sql: str
    kind: str
    # Literals for some of its values, so that a comparison is sometimes true.
    examples: tuple[str, ...] = ()


# A name in angle brackets is replaced by a form of that name.
FORMS = {
    "int": """
        <int> + <int> | <int> - <int> | <int> * <small> | <int> // <divisor> | <int> % <divisor> | -<int>
        | <int> // nullif(<int>, 0) | abs(<int>) | sign(<int>) | round(<int>, -2) | length(<text>) | 1_000
        | strpos(<text>, <letters>) | position(<letters> in <text>) | cast(<decimal> as bigint) | <bool>::int
        | try_cast(<float> as bigint) | try_cast(<text> as int) | try_cast(<int> as tinyint)::bigint
        | extract(<part> from <time>) | date_part('<part>', <date>) | year(<time>) | dayofweek(<time>)
        | date_diff('<unit>', <time>, <time>) | datediff('<unit>', <date>, <date>) | <date> - <date>
        | date_sub('minute', <time>, <time>) | extract(hour from <time> - <time>) | extract(day from <time> - <time>)
        | len(string_split(<text>, <letters>)) | epoch_ms(<time>) % 100000""",
    "float": """
        <float> + <float> | <float> - <int> | <float> * <decimal> | <int> / <int> | <float> / nullif(<int>, 0)
        | 100.0 * <int> / <divisor> | round(<float>, <small>) | round(<float>) | floor(<float>) | ceil(<float>)
        | abs(<float>) | sqrt(abs(<float>)) | <int>::double | epoch(<time> - <time>) | <decimal>::double
        | extract(epoch from <time>) | <int> / 1e3 | trunc(<float>)""",
    "decimal": """
        <int> * 0.01 | <int> * 1.5 | <decimal> + 0.1 | <decimal> - <int> | round(<decimal>, 1) | round(<decimal>)
        | floor(<decimal>) | <decimal> % 0.7 | abs(<decimal>) | try_cast(<float> as decimal(14, 2))""",
    "text": r"""
        upper(<text>) | lower(<text>) | <text> || <text> | <text> || '-' || <int> + 1 | concat(<text>, <int>, <bool>)
        | concat_ws('/', <text>, <text>, <int>) | left(<text>, <signed>) | right(<text>, <signed>)
        | substr(<text>, <signed>, <signed>) | substring(<text> from <signed>) | replace(<text>, <letters>, '_')
        | split_part(<text>, <letters>, <signed>) | trim(<text>) | ltrim(<text>, <letters>) | reverse(<text>)
        | trim(both <letters> from <text>) | lpad(<text>, <small>, '*') | rpad(<text>, 12, 'ab')
        | regexp_extract(<text>, <regex>) | regexp_extract(<text>, '(\w+)\W(\w+)', 2)
        | regexp_replace(<text>, <regex>, '[\0]') | regexp_replace(<text>, <regex>, '', 'g')
        | string_split(<text>, <letters>)[<signed>] | strftime(<time>, <format>) | strftime(<date>, <format>)
        | dayname(<time>) | monthname(<date>) | <int>::varchar | <decimal>::varchar | cast(<time> as varchar)
        | <date>::text | <bool>::varchar | (<int> / 8)::varchar | (<time> - <time>)::varchar | <time>::time::varchar""",
    "time": """
        date_trunc('<unit>', <time>) | date_trunc('<unit>', <date>) | <time> + <interval> | <time> - <interval>
        | <date> + <interval> | <date>::timestamp | time_bucket(interval <divisor> hour, <time>)
        | time_bucket(interval '2 months', <time>) | <time> + interval (<int> % 50) minute
        | strptime(strftime(<time>, '%Y-%m-%d %H'), '%Y-%m-%d %H') | <time>::varchar::timestamp
        | <time> + interval '1 month 2 days'""",
    "date": "<time>::date | cast(<time> as date) | <date> + <small> | <date> - <small> | last_day(<date>)",
    "bool": """
        <int> <compare> <int> | <float> <compare> <decimal> | <text> <compare> <text> | <time> <compare> <time>
        | <date> <compare> <time> | <time> <compare> <day> | <date> <compare> <day> | <decimal> <compare> <decimal>
        | <time> between <day> and <day> | <int> <not> between <small> and <int> | <any> is <not> null
        | <int> <not> in (<small>, <int>, 12) | <text> <not> in (<text>, <text>, null) | <text> <not> like <pattern>
        | <text> <not> ilike <pattern> | regexp_matches(<text>, <regex>) | <text> similar to '[a-z_]+'
        | starts_with(<text>, <letters>) | contains(<text>, <letters>) | ends_with(<text>, <letters>)
        | <bool> and <bool> | <bool> or <bool> | not <bool> | <bool> or <bool> and not <bool> | <bool> is <not> true
        | <text> is <not> distinct from <text> and <bool> | <bool> is false | <match> | <match> | <match>""",
}

# The forms that every type has.
SHARED = """
    coalesce(<own>, <own>) | nullif(<own>, <own>) | case when <bool> then <own> end | if(<bool>, <own>, <own>)
    | case when <bool> then <own> when <bool> then null else <own> end | greatest(<own>, <own>)
    | case <int> % 3 when 0 then <own> when 1 then <own> end | least(<own>, <own>, null)"""

WORDS = {
    "small": "0 | 1 | 2 | 3 | 7",
    "signed": "-9 | -2 | -1 | 0 | 1 | 2 | 3 | 30",
    "divisor": "2 | 3 | 7 | 1000",
    "compare": "= | <> | != | < | <= | > | >=",
    "not": " | not",
    "part": "year | quarter | month | week | day | dow | isodow | doy | hour | minute | second | isoyear | millisecond",
    "unit": "year | quarter | month | week | day | hour | minute | second",
    "letters": "'e' | '-' | '/' | 'de' | '_' | '.'",
    "pattern": "'%e%' | 'd%' | '%S%' | '_o%' | '%.sh' | 'mcp__%' | '%'",
    "regex": r"'[0-9]+' | '^[a-f]' | '\d\w' | 'e.*?s' | '(?i)S' | '[^/]+$'",
    "format": "'%Y-%m' | '%Y-%m-%d' | '%G-W%V' | '%H:%M:%S.%g' | '%a %-d %b %y' | '%j %U %w %I%p'",
    "interval": "interval 1 day | interval '36 hours' | interval '1' month | interval 90 minute | interval '2 weeks'",
    "day": "'2026-10-20' | '2026-11-01' | '2026-03-15 12:30:00' | '2025-09-01T00:00:00'",
}

LITERALS = {
    "int": "0 | 1 | 2 | (-3) | 12 | 500 | 10000",
    "float": "1e-2 | 2.5::double",
    "decimal": "0.05 | 1.0 | 2.5 | 0.125 | (-1.55)",
    "text": "'' | 'hook' | ' Größe ' | '42' | 'it''s'",
    "time": "timestamp '2026-10-31 23:59:59.5' | timestamp '2026-01-01 00:00:00'",
    "date": "date '2026-10-31' | date '2024-02-29'",
    "bool": "true | false",
}

# The types whose values two engines give exactly alike, to group and sort by.
EXACT = ("int", "int", "text", "text", "bool", "time", "date")


def choices(forms: str) -> list[str]:
    return [form.strip() for form in re.split(r"\s\|\s", forms)]


@dataclass
class Values:
    """Makes expressions over these columns."""

    random: Random
    columns: list[Column]

    def pick(self, forms: str) -> str:
        return self.random.choice(choices(forms))

    def of(self, kind: str, depth: int = 2) -> str:
        if depth == 0 or (kind != "bool" and self.random.random() < 0.35):
            return self.leaf(kind)
        form = self.pick(SHARED if self.random.random() < 0.15 else FORMS[kind])
        return "(" + self.fill(form.replace("<own>", f"<{kind}>"), depth - 1) + ")"

    def exact(self, depth: int = 2) -> Column:
        kind = self.random.choice(EXACT)
        return Column(self.of(kind, depth), kind)

    def leaf(self, kind: str) -> str:
        columns = [column.sql for column in self.columns if column.kind == kind]
        if kind == "date":
            columns += [f"{column.sql}::date" for column in self.columns if column.kind == "time"]
        if columns and self.random.random() < 0.85:
            return self.random.choice(columns)
        return self.match() if kind == "bool" else "(" + self.pick(LITERALS[kind]) + ")"

    def match(self) -> str:
        """A test that is likely to hold for some rows and not for others."""
        column = self.random.choice(self.columns)
        if not column.examples:
            return f"({column.sql} is {self.pick(WORDS['not'])} null)"
        return f"({column.sql} {self.pick(WORDS['compare'])} {self.random.choice(column.examples)})"

    def fill(self, form: str, depth: int = 1) -> str:
        def replace(found: re.Match[str]) -> str:
            name = found[1]
            if name == "any":
                return self.exact(depth).sql
            if name == "match":
                return self.match()
            return self.pick(WORDS[name]) if name in WORDS else self.of(name, depth)

        return re.sub(r"<([a-z]+)>", replace, form)
