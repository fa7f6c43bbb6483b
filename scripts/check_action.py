#!/usr/bin/env python3
"""Run the steps of action.yml as a GitHub runner would, on a plugin in a scratch workspace."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import yaml

REPOSITORY = Path(__file__).resolve().parents[1]
ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text(encoding="utf-8"))
# A shell would run parts of this name, and the program would take it for a flag.
FOLDER = '-my "plugin"; $(touch ran) `touch ran`'


class Runner:
    def __init__(self, folder: Path) -> None:
        self.folder, self.workspace = folder, folder / "workspace"
        # Only cargo's own folders are kept of the real home.
        tools = {"CARGO_HOME": str(Path.home() / ".cargo"), "RUSTUP_HOME": str(Path.home() / ".rustup")}
        own = {"HOME": str(folder), "RUNNER_TEMP": str(folder / "temp"), "SHORTFALL_MANAGED_DIR": ""}
        self.environment = tools | {name: it for name, it in os.environ.items() if "CLAUDE" not in name} | own

    def write_plugin(self, event: str, units: int) -> None:
        hooks = self.workspace / FOLDER / "hooks"
        hooks.mkdir(parents=True, exist_ok=True)
        (hooks / "rules.md").write_text("x" * units)
        entry = {"type": "command", "command": 'cat "${CLAUDE_PLUGIN_ROOT}/hooks/rules.md"'}
        (hooks / "hooks.json").write_text(json.dumps({"hooks": {event: [{"hooks": [entry]}]}}, indent=2))

    def expect(self, inputs: dict[str, str], code: int) -> list[str]:
        """Runs the action, and returns the error annotations that it printed."""
        assert inputs.keys() <= ACTION["inputs"].keys()
        context = {f"inputs.{name}": inputs.get(name, it["default"]) for name, it in ACTION["inputs"].items()}
        context["github.action_path"] = str(REPOSITORY)

        def expand(text: str) -> str:
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: str(context[found[1]]), text)

        for step in ACTION["runs"]["steps"]:
            assert step["shell"] == "bash" and "${{" not in step["run"], "an expression would reach the shell as code"
            # The one kind of condition that the action has.
            if "if" in step and context[step["if"].removesuffix(" == ''")] != "":
                continue
            ran = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=self.workspace / expand(step.get("working-directory", ".")),
                env=self.environment | {name: expand(value) for name, value in step.get("env", {}).items()},
                capture_output=True,
                encoding="utf-8",
                check=False,
            )
            if ran.returncode != 0:
                break
        assert ran.returncode == code, f"{inputs} exited {ran.returncode}, not {code}:\n{ran.stdout}{ran.stderr}"
        assert not list(self.folder.rglob("ran")), f"one of {inputs} was run as code"
        return [line for line in ran.stdout.splitlines() if line.startswith("::error")]


def check(runner: Runner, program: str) -> None:
    plugin = {"path": FOLDER, "program": program}
    runner.write_plugin("SessionStart", 10_000)
    assert runner.expect(plugin, 0) == []

    runner.write_plugin("SessionStart", 10_001)
    (annotation,) = runner.expect(plugin, 1)
    assert annotation.startswith(f"::error file={FOLDER}/hooks/hooks.json,line=") and "10,001" in annotation, annotation
    assert runner.expect(plugin | {"run-hooks": "false"}, 0) == []

    runner.write_plugin("UserPromptSubmit", 10_001)
    assert runner.expect(plugin, 0) == []
    for events in ("all", "Stop, UserPromptSubmit"):
        assert len(runner.expect(plugin | {"events": events}, 1)) == 1

    (runner.workspace / "CLAUDE.md").write_text("x" * 9_216)
    (annotation,) = runner.expect({"program": program}, 1)
    assert annotation.startswith("::error file=CLAUDE.md"), annotation

    for name in ("path", "run-hooks", "events"):
        runner.expect(plugin | {name: '"; touch ran; "$(touch ran)'}, 2)
    runner.expect({"program": "touch ran"}, 127)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the shortfall program")
    parser.add_argument("--build", action="store_true", help="also let the action build its own program, with cargo")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(Path(scratch))
        check(runner, str(options.binary))
        if options.build:
            # The workspace still has its CLAUDE.md.
            assert len(runner.expect({}, 1)) == 1
    print("The action annotates a plugin and a project, and runs no input as code")


if __name__ == "__main__":
    main()
