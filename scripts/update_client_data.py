#!/usr/bin/env python3
"""Updates data/hook-schema.json from the Claude Agent SDK's types, and data/prices.toml from LiteLLM's price list.

Without --sdk and --litellm, it downloads the newest packages with npm and pip. It reads them and runs none of their code.
Exit code: 0 if the data files match the sources at the end, 1 if they do not, 2 on an error.
"""

import argparse
import datetime
import difflib
import json
import math
import re
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections import deque
from pathlib import Path
from typing import Any

DATA_DIRECTORY = Path(__file__).resolve().parent.parent / "data"
SDK_PACKAGE = "@anthropic-ai/claude-agent-sdk"
SDK_MEMBER = "package/sdk.d.ts"
LITELLM_MEMBER = "litellm/model_prices_and_context_window_backup.json"

# The JSON form of `FieldType` in src/client/hook_schema.rs: a name such as "string", or one key with an argument.
FieldType = str | dict[str, Any]
# One [[price]] table of data/prices.toml, without `models`.
Price = dict[str, Any]

COMMENT_OR_TOKEN = re.compile(r"""/\*.*?\*/|//[^\n]*|('[^'\n]*'|"[^"\n]*"|[\w$]+|\S)""", re.DOTALL)
PRIMITIVE_TYPES = {"string", "boolean", "number", "null"}
# LiteLLM's key for each of our rates. Its values are USD per token; ours are USD per million tokens.
RATE_KEYS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_write_5m": "cache_creation_input_token_cost",
    "cache_write_1h": "cache_creation_input_token_cost_above_1hr",
    "cache_read": "cache_read_input_token_cost",
}
DEFAULT_FAST_FACTOR = 2


class TypeParser:
    """Parses the subset of TypeScript that the hook replies use. Other syntax is an error."""

    def __init__(self, source: str) -> None:
        self.all_tokens = [token for token in COMMENT_OR_TOKEN.findall(source) if token]
        self.tokens: deque[str] = deque()
        self.open_declarations: list[str] = []

    def find_declaration(self, name: str) -> int | None:
        """Returns the index of the token after `name` in its declaration."""
        for index, token in enumerate(self.all_tokens):
            if token == name and self.all_tokens[index - 1] in ("type", "interface", "const"):
                return index + 1
        return None

    def parse_declaration(self, name: str) -> FieldType:
        """An imported or recursive type becomes "any", for which no value is rejected."""
        start_index = self.find_declaration(name)
        if start_index is None or name in self.open_declarations:
            return "any"
        outer_tokens = self.tokens
        self.tokens = deque(self.all_tokens[start_index:])
        self.open_declarations.append(name)
        # A type has `=` after its name, a constant has `:`, and an interface has neither.
        if self.tokens[0] in ("=", ":"):
            self.tokens.popleft()
        declared_type = self.parse_union()
        self.open_declarations.pop()
        self.tokens = outer_tokens
        return declared_type

    def parse_events(self) -> list[str]:
        match self.parse_declaration("HOOK_EVENTS"):
            case {"array": {"enum": list(events)}}:
                return events
        raise ValueError("HOOK_EVENTS is not a tuple of string literals")

    def accept_token(self, expected: str) -> bool:
        is_next = bool(self.tokens) and self.tokens[0] == expected
        if is_next:
            self.tokens.popleft()
        return is_next

    def expect_token(self, expected: str) -> None:
        if not self.accept_token(expected):
            raise ValueError(f"{self.open_declarations[-1]}: expected `{expected}`, found `{self.tokens[0]}`")

    def parse_union(self) -> FieldType:
        self.accept_token("|")
        members = [self.parse_intersection()]
        while self.accept_token("|"):
            members.append(self.parse_intersection())
        return build_union(members)

    def parse_intersection(self) -> FieldType:
        combined = self.parse_array()
        while self.accept_token("&"):
            combined = {"object": get_items(combined, "object") + get_items(self.parse_array(), "object")}
        return combined

    def parse_array(self) -> FieldType:
        self.accept_token("readonly")
        parsed = self.parse_primary()
        while self.accept_token("["):
            self.expect_token("]")
            parsed = build_array(parsed)
        return parsed

    def parse_primary(self) -> FieldType:
        token = self.tokens.popleft()
        if token == "(":
            return self.parse_list(")")[0]
        if token == "[":
            return {"array": build_union(self.parse_list("]"))}
        if token == "{":
            return {"object": self.parse_fields()}
        if token[0] in "'\"":
            return {"enum": [token[1:-1]]}
        if token in PRIMITIVE_TYPES:
            return token
        if token in ("true", "false"):
            return "boolean"
        if token == "undefined":
            return {"union": []}
        arguments = self.parse_list(">") if self.accept_token("<") else []
        if token in ("Array", "ReadonlyArray"):
            return build_array(arguments[0])
        if token == "Record":
            return {"object": []}
        return self.parse_declaration(token)

    def parse_list(self, closing_token: str) -> list[FieldType]:
        items = []
        while not self.accept_token(closing_token):
            items.append(self.parse_union())
            self.accept_token(",")
        return items

    def parse_fields(self) -> list[dict[str, Any]]:
        fields = []
        while not self.accept_token("}"):
            self.accept_token("readonly")
            name = self.tokens.popleft().strip("'\"")
            is_optional = self.accept_token("?")
            self.expect_token(":")
            fields.append({"name": name, "required": not is_optional, "type": self.parse_union()})
            if not self.accept_token(";"):
                self.accept_token(",")
        return fields


def has_tag(field_type: FieldType, tag: str) -> bool:
    return isinstance(field_type, dict) and tag in field_type


def get_items(field_type: FieldType, tag: str) -> list[Any]:
    if isinstance(field_type, str) or tag not in field_type:
        raise ValueError(f"expected a TypeScript {tag} type, found {json.dumps(field_type)}")
    return list(field_type[tag])


def get_members(field_type: FieldType) -> list[FieldType]:
    return get_items(field_type, "union") if has_tag(field_type, "union") else [field_type]


def build_union(alternatives: list[FieldType]) -> FieldType:
    members = [member for alternative in alternatives for member in get_members(alternative)]
    if members and all(has_tag(member, "enum") for member in members):
        return {"enum": [value for member in members for value in get_items(member, "enum")]}
    return members[0] if len(members) == 1 else {"union": members}


def build_array(item_type: FieldType) -> FieldType:
    """Only primitive items keep their type: the client was not measured to validate other items."""
    return {"array": item_type if isinstance(item_type, str) else "any"}


def render_hook_schema(declarations: str) -> str:
    """Returns data/hook-schema.json for the text of sdk.d.ts, with one event or field on each line."""
    parser = TypeParser(declarations)
    for name in ("HOOK_EVENTS", "SyncHookJSONOutput"):
        if parser.find_declaration(name) is None:
            raise ValueError(f"sdk.d.ts does not declare {name}")
    events = parser.parse_events()
    common_fields = []
    specific_fields = []
    for field in get_items(parser.parse_declaration("SyncHookJSONOutput"), "object"):
        if field["name"] == "hookSpecificOutput":
            for variant in get_members(field["type"]):
                specific_fields += list_specific_fields(get_items(variant, "object"))
            field["type"] = {"object": []}
        common_fields.append(field)
    if not specific_fields:
        raise ValueError("SyncHookJSONOutput has no field hookSpecificOutput")
    # Sorted, so that a change of order in the SDK is not a difference.
    sections = {
        "events": sorted(events),
        "common_fields": sorted(common_fields, key=lambda field: field["name"]),
        "specific_fields": sorted(specific_fields, key=lambda field: (field["event"], field["name"])),
    }
    rendered_sections = []
    for name, rows in sections.items():
        lines = ",\n".join(f"    {json.dumps(row)}" for row in rows)
        rendered_sections.append(f'  "{name}": [\n{lines}\n  ]')
    return "{\n" + ",\n".join(rendered_sections) + "\n}\n"


def list_specific_fields(fields: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Adds `event` to the fields of one variant of `hookSpecificOutput`."""
    types_by_name = {field["name"]: field["type"] for field in fields}
    events = get_items(types_by_name.pop("hookEventName"), "enum")
    return [{"event": event, **field} for event in events for field in fields if field["name"] in types_by_name]


def normalize_model_name(model: str) -> str | None:
    """Follows `canonical` in src/client/models.rs. Returns None for a name without a version, such as a preview."""
    words = model.split("-")
    families = [word for word in words[1:] if word.isalpha()]
    # A date has more than two digits.
    version = [word for word in words if word.isdigit() and len(word) <= 2]
    if words[0] != "claude" or not families or not version:
        return None
    return "-".join(["claude", families[0], *version[:2]]).removesuffix("-0")


def convert_price(entry: dict[str, Any], current_price: Price) -> Price:
    """Returns `current_price` with each value that LiteLLM's `entry` has. Raises ValueError if it is not usable."""
    price = dict(current_price)
    for name, key in RATE_KEYS.items():
        if entry.get(key):
            price[name] = round(entry[key] * 1e6, 6)
        elif name not in price:
            raise ValueError(f"{key} is missing")

    fast_factor = entry.get("provider_specific_entry", {}).get("fast")
    if fast_factor == DEFAULT_FAST_FACTOR:
        price.pop("fast_factor", None)
    elif fast_factor:
        price["fast_factor"] = fast_factor

    tiers = []
    for key, rate in entry.items():
        match = re.fullmatch(r"(.+)_above_(\d+)k_tokens", key)
        if match and match[1] in RATE_KEYS.values() and entry.get(match[1]):
            tiers.append({"over_tokens": int(match[2]) * 1000, "factor": round(rate / entry[match[1]], 6)})
    if any(tier != tiers[0] for tier in tiers):
        raise ValueError("its long-prompt rates do not fit long_prompt, which has one threshold and one factor")
    if tiers:
        price["long_prompt"] = tiers[0]

    if not all(math.isfinite(price[name]) and price[name] >= 0 for name in RATE_KEYS):
        raise ValueError("a rate is negative or not finite")
    return price


def update_prices(current_text: str, litellm_entries: dict[str, Any], date: str) -> tuple[str, list[str]]:
    """Returns the new data/prices.toml, and a message for each model that could not be converted."""
    current_prices: dict[str, Price] = {}
    for table in tomllib.loads(current_text)["price"]:
        for model in table.pop("models"):
            current_prices[model] = table

    # Other providers resell the models at other prices. The shortest name is last, so it overrides a dated one.
    entries_by_model = {}
    for name in sorted(litellm_entries, key=len, reverse=True):
        model = normalize_model_name(name)
        if model and litellm_entries[name].get("litellm_provider") == "anthropic":
            entries_by_model[model] = litellm_entries[name]
    if not entries_by_model:
        raise ValueError("LiteLLM's list has no Claude model with the provider `anthropic`")

    prices = dict(current_prices)
    problems = []
    for model, entry in sorted(entries_by_model.items()):
        try:
            prices[model] = convert_price(entry, current_prices.get(model, {}))
        except ValueError as error:
            problems.append(f"{model} was not updated: {error}")
    if prices == current_prices:
        return current_text, problems
    header = current_text[: current_text.index("date = ")]
    return f'{header}date = "{date}"\n{render_price_tables(prices)}', problems


def render_price_tables(prices: dict[str, Price]) -> str:
    """Models with equal prices share one table."""
    models_by_body: dict[str, list[str]] = {}
    for model, price in prices.items():
        body = "".join(f"{name} = {format_toml_value(value)}\n" for name, value in price.items())
        models_by_body.setdefault(body, []).append(model)
    return "".join(f"\n[[price]]\nmodels = {json.dumps(models)}\n{body}" for body, models in models_by_body.items())


def format_toml_value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {format_toml_value(item)}" for name, item in value.items()) + " }"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value)


def download_package(command: list[str], output_directory: Path) -> Path:
    """Runs `command`, which writes one file into its working directory, and returns that file."""
    output_directory.mkdir()
    subprocess.run(command, cwd=output_directory, check=True, stdout=subprocess.DEVNULL)
    package = next(output_directory.iterdir())
    print(f"Downloaded {package.name}")
    return package


def read_source(path: Path, member: str) -> str:
    """Returns `member` of a package archive, or the text of any other file."""
    if path.suffix == ".whl":
        with zipfile.ZipFile(path) as wheel:
            return wheel.read(member).decode()
    if path.suffix == ".tgz":
        with tarfile.open(path) as tarball:
            file = tarball.extractfile(member)
            if file is None:
                raise ValueError(f"{member} in {path} is not a regular file")
            return file.read().decode()
    return path.read_text(encoding="utf-8")


def update_data_files(arguments: argparse.Namespace, download_directory: Path) -> int:
    npm_command = ["npm", "pack", "--silent", "--ignore-scripts", SDK_PACKAGE]
    # Without --ignore-requires-python, an older Python would silently get an older list.
    pip_options = ["--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]
    pip_command = [sys.executable, "-m", "pip", "download", *pip_options, "litellm"]
    sdk_path = arguments.sdk or download_package(npm_command, download_directory / "sdk")
    litellm_path = arguments.litellm or download_package(pip_command, download_directory / "litellm")

    schema_path = arguments.data_directory / "hook-schema.json"
    prices_path = arguments.data_directory / "prices.toml"
    schema_text = render_hook_schema(read_source(sdk_path, SDK_MEMBER))
    litellm_entries = json.loads(read_source(litellm_path, LITELLM_MEMBER))
    today = datetime.date.today().isoformat()
    prices_text, problems = update_prices(prices_path.read_text(encoding="utf-8"), litellm_entries, today)

    has_difference = False
    for path, new_text in ((schema_path, schema_text), (prices_path, prices_text)):
        old_text = path.read_text(encoding="utf-8") if path.exists() else ""
        if old_text == new_text:
            continue
        old_lines = old_text.splitlines(keepends=True)
        sys.stdout.writelines(difflib.unified_diff(old_lines, new_text.splitlines(keepends=True), path.name, path.name))
        if arguments.check:
            has_difference = True
        else:
            path.write_text(new_text, encoding="utf-8", newline="\n")
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if has_difference or problems else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="print the differences and write nothing")
    parser.add_argument("--sdk", type=Path, help=f"sdk.d.ts, or the tarball of {SDK_PACKAGE}")
    parser.add_argument("--litellm", type=Path, help="LiteLLM's price list as JSON, or its wheel")
    parser.add_argument("--data-directory", type=Path, default=DATA_DIRECTORY, help="the default is data/")
    arguments = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as download_directory:
            return update_data_files(arguments, Path(download_directory))
    # An uncaught exception would exit with 1, which means a difference.
    except Exception as error:  # noqa: BLE001
        print(f"error: {type(error).__name__}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
