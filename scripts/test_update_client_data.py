"""Tests of update_client_data.py. They need no network: python3 -B -m unittest discover --start-directory scripts"""

import json
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import unittest
import zipfile
from pathlib import Path
from typing import Any

import update_client_data as script

DECLARATIONS = """
/** A comment with a 'quote, and type Verdict = number; in it. */
export declare const HOOK_EVENTS: readonly ['Open', 'Close', 'Idle'];
export declare type Verdict = 'yes' | "no";
export declare type OpenOutput = {
    hookEventName: 'Open'; // Another comment.
    verdict?: Verdict | 'later';
    paths?: string[];
    count: number | null;
};
export interface Base { extra?: unknown }
export declare type SyncHookJSONOutput = {
    continue?: boolean | undefined;
    hookSpecificOutput?: OpenOutput | (Base & { hookEventName: 'Close'; form?: Record<string, unknown>; });
};
"""
PRICES = """# Header.
date = "2020-01-01"

[[price]]
models = ["claude-opus-4-6", "claude-opus-4-7", "claude-opus-3"]
input = 5
output = 25
cache_write_5m = 6.25
cache_write_1h = 10
cache_read = 0.5
fast_factor = 6
"""
RATES = {"input": 5, "output": 25, "cache_write_5m": 6.25, "cache_write_1h": 10, "cache_read": 0.5}


def build_entry(**overrides: object) -> dict[str, Any]:
    """An entry of LiteLLM's list with the rates in RATES."""
    return {
        "litellm_provider": "anthropic",
        "input_cost_per_token": 5e-6,
        "output_cost_per_token": 2.5e-5,
        "cache_creation_input_token_cost": 6.25e-6,
        "cache_creation_input_token_cost_above_1hr": 1e-5,
        "cache_read_input_token_cost": 5e-7,
        **overrides,
    }


def compute_prices(entries: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Returns each model's price after an update of PRICES, and the problems."""
    text, problems = script.update_prices(PRICES, entries, "2021-02-03")
    tables = tomllib.loads(text)["price"]
    return {model: table for table in tables for model in table.pop("models")}, problems


class HookSchemaTest(unittest.TestCase):
    def test_events_and_fields_are_extracted_with_their_types(self) -> None:
        expected = {
            "events": ["Close", "Idle", "Open"],
            "common_fields": [
                {"name": "continue", "required": False, "type": "boolean"},
                {"name": "hookSpecificOutput", "required": False, "type": {"object": []}},
            ],
            "specific_fields": [
                {"event": "Close", "name": "extra", "required": False, "type": "any"},
                {"event": "Close", "name": "form", "required": False, "type": {"object": []}},
                {"event": "Open", "name": "count", "required": True, "type": {"union": ["number", "null"]}},
                {"event": "Open", "name": "paths", "required": False, "type": {"array": "string"}},
                {"event": "Open", "name": "verdict", "required": False, "type": {"enum": ["yes", "no", "later"]}},
            ],
        }
        self.assertEqual(json.loads(script.render_hook_schema(DECLARATIONS)), expected)

    def test_a_missing_declaration_or_unknown_syntax_is_an_error(self) -> None:
        for old, new in [
            ("HOOK_EVENTS", "EVENTS"),
            ("type OpenOutput", "type Renamed"),
            ("hookSpecificOutput", "output"),
            ("count: number", "count(): number"),
        ]:
            with self.subTest(old), self.assertRaises(ValueError):
                script.render_hook_schema(DECLARATIONS.replace(old, new))


class PricesTest(unittest.TestCase):
    def test_equal_prices_leave_the_text_and_its_date_unchanged(self) -> None:
        entries = {
            "claude-opus-4-6": build_entry(),
            "claude-opus-4-6-20260205": build_entry(input_cost_per_token=1),
            "claude-opus-4-7": build_entry(litellm_provider="reseller", input_cost_per_token=1),
            "claude-opus-preview": build_entry(),
        }
        self.assertEqual(script.update_prices(PRICES, entries, "2021-02-03"), (PRICES, []))

    def test_a_change_keeps_the_models_and_fields_that_litellm_lacks(self) -> None:
        entry = build_entry(output_cost_per_token=3e-5, cache_creation_input_token_cost_above_1hr=None)
        entries = {"claude-opus-4-6": entry, "claude-3-7-sonnet-20250219": build_entry()}
        expected = {
            "claude-opus-4-6": {**RATES, "output": 30, "fast_factor": 6},
            "claude-opus-4-7": {**RATES, "fast_factor": 6},
            "claude-opus-3": {**RATES, "fast_factor": 6},
            "claude-sonnet-3-7": RATES,
        }
        self.assertEqual(compute_prices(entries), (expected, []))
        text, _ = script.update_prices(PRICES, entries, "2021-02-03")
        self.assertTrue(text.startswith('# Header.\ndate = "2021-02-03"\n'))

    def test_fast_mode_and_a_long_prompt_tier_are_converted(self) -> None:
        tier = {"input_cost_per_token_above_100k_tokens": 2.5e-5, "output_cost_per_token_above_100k_tokens": 1.25e-4}
        prices, _ = compute_prices({"claude-opus-4-6": build_entry(provider_specific_entry={"fast": 2}, **tier)})
        self.assertEqual(prices["claude-opus-4-6"], {**RATES, "long_prompt": {"over_tokens": 100_000, "factor": 5}})

    def test_an_unusable_price_is_reported_and_not_added(self) -> None:
        cases: list[dict[str, object]] = [
            {"cache_read_input_token_cost": None},
            {"input_cost_per_token": -1},
            {"input_cost_per_token_above_200k_tokens": 1e-5, "output_cost_per_token_above_200k_tokens": 3.75e-5},
        ]
        for overrides in cases:
            with self.subTest(overrides):
                prices, problems = compute_prices({"claude-opus-9": build_entry(**overrides)})
                self.assertNotIn("claude-opus-9", prices)
                self.assertIn("claude-opus-9 was not updated", problems[0])


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.directory / "prices.toml").write_text(PRICES)
        (self.directory / "sdk.d.ts").write_text(DECLARATIONS)
        with tarfile.open(self.directory / "sdk.tgz", "w:gz") as tarball:
            tarball.add(self.directory / "sdk.d.ts", "package/sdk.d.ts")
        with zipfile.ZipFile(self.directory / "litellm.whl", "w") as wheel:
            wheel.writestr(script.LITELLM_MEMBER, json.dumps({"claude-opus-9": build_entry()}))

    def run_script(self, sdk_name: str, *options: str) -> int:
        sources = ["--sdk", sdk_name, "--litellm", "litellm.whl", "--data-directory", "."]
        command = [sys.executable, script.__file__, *sources, *options]
        return subprocess.run(command, cwd=self.directory, capture_output=True, check=False).returncode

    def test_check_exits_1_and_writes_nothing_until_an_update(self) -> None:
        self.assertEqual(self.run_script("sdk.tgz", "--check"), 1)
        self.assertEqual((self.directory / "prices.toml").read_text(), PRICES)
        self.assertFalse((self.directory / "hook-schema.json").exists())
        self.assertEqual(self.run_script("sdk.tgz"), 0)
        self.assertEqual(self.run_script("sdk.d.ts", "--check"), 0)
        (self.directory / "sdk.d.ts").write_text(DECLARATIONS.replace("'Idle'", "'Idle', 'Wake'"))
        self.assertEqual(self.run_script("sdk.d.ts", "--check"), 1)

    def test_an_unreadable_source_exits_2_and_writes_nothing(self) -> None:
        self.assertEqual(self.run_script("missing.d.ts"), 2)
        self.assertEqual((self.directory / "prices.toml").read_text(), PRICES)
