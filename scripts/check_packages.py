#!/usr/bin/env python3
"""Install the packages in a folder as a user would, offline and with no Rust, and run every command through each.

It needs npm, and the Python package uv. Each way to install gets a scratch home of its own.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[1] / "sample-transcripts"
ROOT = ["--root", str(SAMPLES)]
IS_WINDOWS = os.name == "nt"
# One unit over the cap, in two-byte letters.
LONG_TEXT = "é" * 10_001
CHECK_STDIN = ["check", "--hook-output", "-", "--event", "SessionStart"]

# The arguments, the exit code, and words in the output. Each run gets LONG_TEXT on standard input.
RUNS = [
    (["audit", "--fail-on-loss", *ROOT], 1, "50 of 65 sessions"),
    (["audit", "--root", "no such; folder"], 2, "no such; folder"),
    (CHECK_STDIN, 1, "10,001"),
    (["query", "select count(*) * 1001 as n from sessions", "--format", "csv", *ROOT], 0, "65065"),
    (["show", "8ad0577a", *ROOT], 0, "only a preview arrived"),
    (["spend", *ROOT], 0, "236 requests"),
    (["context", "last", *ROOT], 0, "digest"),
    (["ledger", str(SAMPLES / "ledger.jsonl"), *ROOT], 0, "is overstated"),
    (["reconcile", str(SAMPLES / "ccusage.json"), *ROOT], 0, "They agree"),
    (["report", "--out", "reports", *ROOT], 0, "index.html"),
    (["export", "--out", "history", *ROOT], 0, "deliveries"),
    (["verify", "-", "--session", "69b60086", *ROOT], 1, "none of it is in the context"),
    (["fit", "-", "--part", "2/2"], 0, "éé"),
    (["rescue", "--uninstall"], 0, "no entry that --install wrote"),
    (["probe", "--client", "no-client"], 2, "no-client"),
    (["completions", "bash"], 0, "_shortfall"),
    (["man"], 0, ".TH shortfall 1"),
]


class Home:
    def __init__(self, folder: Path, dist: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.tarballs, self.wheel = sorted(map(str, dist.glob("*.tgz"))), str(next(dist.glob("*.whl")))
        path = [str(Path(tool("node")).parent), *([] if IS_WINDOWS else ["/usr/bin", "/bin"])]
        self.environment = {name: os.environ[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT") if IS_WINDOWS}
        self.environment |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP"], str(folder))
        self.environment |= {"PATH": os.pathsep.join(path), "SHORTFALL_MANAGED_DIR": ""}

    def run(self, command: list[str], code: int = 0, stdin: str = "") -> str:
        """Returns both of its streams."""
        ran = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert ran.returncode == code, f"{command} exited {ran.returncode}, not {code}:\n{ran.stdout}{ran.stderr}"
        return ran.stdout + ran.stderr


def tool(name: str) -> str:
    found = shutil.which(name, path=os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]))
    return found or sys.exit(f"error: {name} is not installed")


# Each of these installs the packages, and returns the command that then runs the program.


def npm(home: Home) -> list[str]:
    home.run([tool("npm"), "install", "--global", "--offline", "--prefix", str(home.folder / "npm"), *home.tarballs])
    return [str(home.folder / ("npm/shortfall.cmd" if IS_WINDOWS else "npm/bin/shortfall"))]


def npx(home: Home) -> list[str]:
    home.environment["npm_config_cache"] = str(home.folder / "cache")
    return [tool("npx"), "--offline", "--yes", *(f"--package={file}" for file in home.tarballs), "shortfall"]


def pip(home: Home) -> list[str]:
    home.run([sys.executable, "-m", "venv", "venv"])
    scripts = home.folder / ("venv/Scripts" if IS_WINDOWS else "venv/bin")
    home.run([str(scripts / "pip"), "install", "--no-index", home.wheel])
    return [str(scripts / "shortfall")]


def uvx(home: Home) -> list[str]:
    home.environment["UV_CACHE_DIR"] = str(home.folder / "cache")
    return [tool("uvx"), "--offline", "--python", sys.executable, "--from", home.wheel, "shortfall"]


def check_commands(home: Home, program: list[str]) -> None:
    for arguments, code, words in RUNS:
        said = home.run([*program, *arguments], code, LONG_TEXT)
        assert words in said, f"{arguments} does not say {words!r}:\n{said}"
    listed = home.run([*program, "--help"]).split("Commands:")[1].split("\n\n")[0]
    untried = set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - {"help"} - {run[0][0] for run in RUNS}
    for command in untried:
        assert f"shortfall {command}" in home.run([*program, command, "--help"])


def check_signal(home: Home, program: list[str], number: signal.Signals, send: Callable[[int, int], None]) -> None:
    pipe = subprocess.PIPE
    command = [*program, *CHECK_STDIN]
    with subprocess.Popen(
        command, cwd=home.folder, env=home.environment, stdin=pipe, stdout=pipe, process_group=0
    ) as process:
        assert process.stdin and process.stdout
        # This is more than a pipe holds, so the write ends only once the program is reading.
        process.stdin.write(b"x" * 1_000_000)
        process.stdin.flush()
        send(process.pid, number)
        assert process.wait(timeout=60) in (-number, 128 + number), f"{number.name} gave {process.returncode}"
        # A program that lived on would now judge its input.
        process.stdin.close()
        assert process.stdout.read() == b"", f"the program outlived {number.name}"


def check_rescue(home: Home, program: list[str]) -> None:
    """Its hook still sends a saved text once the runner's cache is gone."""
    home.run([*program, "rescue", "--install"])
    shutil.rmtree(home.folder / "cache", ignore_errors=True)
    session = home.folder / ".claude/projects/app/s1"
    (session / "tool-results").mkdir(parents=True)
    (session / "tool-results/hook-1-stdout.txt").write_text("".join(f"rule {n:04}\n" for n in range(1_050)))
    settings = json.loads((home.folder / ".claude/settings.json").read_text(encoding="utf-8"))
    entry = settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
    event = {"hook_event_name": "UserPromptSubmit", "transcript_path": f"{session}.jsonl", "cwd": str(home.folder)}
    assert "rule 1049" in home.run([tool("sh"), "-c", entry], stdin=json.dumps(event)), f"`{entry}` sent nothing"


def main() -> None:
    ways: dict[str, Callable[[Home], list[str]]] = {way.__name__: way for way in (npm, npx, pip, uvx)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dist", type=lambda path: Path(path).resolve(), help="what build_packages wrote")
    parser.add_argument("--only", nargs="+", choices=ways, default=list(ways), help="just these ways to install")
    options = parser.parse_args()
    # A shell's background job ignores SIGINT, and the programs started here would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name in options.only:
        with tempfile.TemporaryDirectory() as scratch:
            home = Home(Path(scratch, "a home"), options.dist)
            program = ways[name](home)
            check_commands(home, program)
            for number in [] if IS_WINDOWS else [signal.SIGINT, signal.SIGTERM]:
                # npx starts a shell, which passes no signal on. So there it goes to the group, as from a terminal.
                check_signal(home, program, number, os.killpg if name == "npx" else os.kill)
            check_rescue(home, program)
        print(f"{name}: passed", flush=True)


if __name__ == "__main__":
    main()
