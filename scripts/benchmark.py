#!/usr/bin/env python3
"""Time the release build beside ccusage and ripgrep, and print the ratios of this one run.

usage: benchmark.py FOLDER [--newer FOLDER] [--binary PATH] [--ccusage PATH] [--runs N]

FOLDER holds `projects/`. Commands take turns, after one run that warms the page cache, and each
figure is a median. It needs Linux or macOS, `rg`, and `npm` unless --ccusage is given.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
CCUSAGE = "ccusage@20.0.24"
LARGE_SESSION_BYTES = 250_000_000
NEWER_BYTES = 500_000_000
# The second group of a UUID, or the start of one of the API's ids.
ID_PART = re.compile(
    rb"(?<=[0-9a-f]{8}-)[0-9a-f]{4}(?=-[0-9a-f]{4}-)|(?:(?<=msg_)|(?<=req_)|(?<=toolu_))[0-9A-Za-z]{4}"
)


@dataclass
class Command:
    words: list[str | Path]
    stdin: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    exit_codes: tuple[int, ...] = (0,)
    before: Callable[[], None] = lambda: None  # not timed


@dataclass
class Timing:
    seconds: float
    megabytes: float


def run_once(command: Command, home: Path) -> Timing:
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "TZ": "UTC"} | command.environment
    command.before()
    (home / "stdin").write_text(command.stdin)
    with (home / "stdin").open() as stdin, (home / "stderr").open("w") as stderr:
        start = time.perf_counter()
        child = subprocess.Popen(
            command.words, env=environment, cwd=home, stdin=stdin, stdout=subprocess.DEVNULL, stderr=stderr
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in command.exit_codes:
        sys.exit(f"{command.words} exited {child.returncode}: {(home / 'stderr').read_text()}")
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def race(commands: dict[str, Command], runs: int, home: Path) -> dict[str, Timing]:
    rounds = [{name: run_once(command, home) for name, command in commands.items()} for _ in range(runs + 1)][1:]
    return {
        name: Timing(
            statistics.median(r[name].seconds for r in rounds), statistics.median(r[name].megabytes for r in rounds)
        )
        for name in commands
    }


def build(copy: Path, **variables: str) -> Path:
    """Builds with these variables set, and copies the program out of the next build's way."""
    words = ["cargo", "build", "--release", "--locked", "--message-format", "json-render-diagnostics"]
    built = subprocess.run(words, cwd=REPOSITORY, env=os.environ | variables, check=True, stdout=subprocess.PIPE)
    program = next(path for message in built.stdout.splitlines() if (path := json.loads(message).get("executable")))
    return Path(shutil.copy(program, copy))


def install_ccusage(scratch: Path) -> Path:
    """Its native binary, so that Node's start-up is not counted against it."""
    words = ["npm", "install", "--prefix", str(scratch), "--ignore-scripts", "--no-audit", "--no-fund", CCUSAGE]
    subprocess.run(words, check=True, stdout=sys.stderr)
    binary = next((scratch / "node_modules" / "@ccusage").glob("*/bin/ccusage"))
    binary.chmod(0o755)
    return binary


def copy_into(root: Path, files: list[Path]) -> Path:
    for file in files:
        folder = root / "projects" / file.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / file.name)
    return root


def multiply(source: Path, target: Path) -> Path:
    """Copies a few recorded sessions until they are enough to time. Each copy gets ids of its own."""
    files = [file for file in (source / "projects").rglob("*") if file.is_file()]
    pieces = [(ID_PART.split(os.fsencode(it.relative_to(source))), ID_PART.split(it.read_bytes())) for it in files]
    for number in range(math.ceil(NEWER_BYTES / size(files))):
        tag = b"%04x" % number
        for name, content in pieces:
            copy = target / os.fsdecode(tag.join(name))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(tag.join(content))
    return target


def size(files: list[Path]) -> int:
    return sum(file.stat().st_size for file in files)


@dataclass
class Benchmark:
    binary: Path
    folder: Path
    scratch: Path
    runs: int

    @property
    def sessions(self) -> list[Path]:
        return sorted((self.folder / "projects").glob("*/*.jsonl"), key=lambda file: (file.stat().st_size, file))

    def ours(self, command: str, root: Path) -> Command:
        return Command([self.binary, command, "--root", root])

    def against_peers(self, ccusage: Path) -> None:
        files = list((self.folder / "projects").rglob("*.jsonl"))
        print(f"\n{len(files)} transcripts, {size(files) / 1e9:.2f} GB\n")
        export = Path(tempfile.mkdtemp(dir=self.scratch))

        def query(text: str) -> Command:
            return Command([self.binary, "query", text, "--root", self.folder])

        commands = {
            "ccusage": Command(
                [ccusage, "claude", "daily", "--json", "--offline"], environment={"CLAUDE_CONFIG_DIR": str(self.folder)}
            ),
            "rg -c": Command(["rg", "-c", "persisted-output", self.folder / "projects"], exit_codes=(0, 1)),
            "shortfall audit": self.ours("audit", self.folder),
            "shortfall spend": self.ours("spend", self.folder),
            "shortfall query previews-by-hook": query("previews-by-hook"),
            "shortfall query bill-by-part": query("bill-by-part"),
            # The run that warms the cache writes the export.
            "shortfall export, with nothing new": Command(
                [self.binary, "export", "--root", self.folder, "--out", export]
            ),
            "shortfall audit of that export": self.ours("audit", export),
        }
        timings = race(commands, self.runs, self.scratch)
        peer = timings["ccusage"]
        print("| command | seconds | peak MB | speed against ccusage | memory against ccusage |\n|---|--:|--:|--:|--:|")
        for name, own in timings.items():
            ratios = f"{peer.seconds / own.seconds:.2f}x | {own.megabytes / peer.megabytes:.2f}x"
            print(f"| {name} | {own.seconds:.2f} | {own.megabytes:.0f} | {ratios} |")

    def against_serde_alone(self, without_skimmer: Path) -> None:
        print("\n| command | time with serde_json alone, against the skimmer |\n|---|--:|")
        for command in ("audit", "spend"):
            rivals = {
                "skimmer": self.ours(command, self.folder),
                "serde_json": Command([without_skimmer, command, "--root", self.folder]),
            }
            timings = race(rivals, self.runs, self.scratch)
            print(f"| {command} | {timings['serde_json'].seconds / timings['skimmer'].seconds:.1f}x |")

    def scaling(self) -> None:
        tenth = self.sessions[4::10] or self.sessions
        parts: list[Path] = []
        for file in sorted(self.sessions):
            parts += [file] if size(parts) < LARGE_SESSION_BYTES else []
        joined = self.scratch / "joined" / "projects" / "one" / "one.jsonl"
        joined.parent.mkdir(parents=True)
        with joined.open("wb") as out:
            for file in parts:
                out.write(
                    re.sub(rb'"sessionId": ?"[^"]*"', b'"sessionId":"' + b"0" * 36 + b'"', file.read_bytes().rstrip())
                    + b"\n"
                )
        roots = {
            "all": self.folder,
            "tenth": copy_into(self.scratch / "tenth", tenth),
            "parts": copy_into(self.scratch / "parts", parts),
            "joined": self.scratch / "joined",
        }
        sizes = {name: size(list((root / "projects").rglob("*.jsonl"))) for name, root in roots.items()}
        print(
            f"\n| command | time for ten times the input | time a byte, one session of {sizes['joined'] / 1e6:.0f} MB against many |\n|---|--:|--:|"
        )
        for command in ("audit", "spend"):
            timings = race({name: self.ours(command, root) for name, root in roots.items()}, self.runs, self.scratch)
            rate = {name: timings[name].seconds / sizes[name] for name in roots}
            print(f"| {command} | {10 * rate['all'] / rate['tenth']:.1f}x | {rate['joined'] / rate['parts']:.2f}x |")

    def inside_hooks(self) -> None:
        session = self.sessions[len(self.sessions) // 2]
        histories = {
            "one session": copy_into(self.scratch / "session", [session]),
            "its project": copy_into(self.scratch / "project", list(session.parent.glob("*.jsonl"))),
            "all": self.folder,
        }
        digest = self.scratch / "digest.md"
        digest.write_text("- a rule of some length, to fill the digest\n" * 600)

        def commands(root: Path) -> dict[str, Command]:
            transcript = root / "projects" / session.parent.name / session.name
            hook_input = {
                "session_id": session.stem,
                "transcript_path": str(transcript),
                "cwd": str(self.scratch),
                "source": "startup",
            }
            return {
                "fit": Command([self.binary, "fit", digest, "--part", "1/3", "--root", root]),
                "verify --session": Command(
                    [self.binary, "verify", digest, "--session", session.stem, "--root", root], exit_codes=(1,)
                ),
                "check --as-hook": Command(
                    [self.binary, "check", "--as-hook", "--root", root], stdin=json.dumps(hook_input)
                ),
            }

        print(
            "\n| command | time with the whole history, against one session | against its project alone |\n|---|--:|--:|"
        )
        for name in commands(self.folder):
            rivals = {history: commands(root)[name] for history, root in histories.items()}
            one, project, whole = (timing.seconds for timing in race(rivals, 5 * self.runs, self.scratch).values())
            print(f"| {name}, {whole * 1000:.0f} ms | {whole / one:.2f}x | {whole / project:.2f}x |")

    def idle_rescue(self) -> None:
        """After a tool call, as the hook runs most often. The session is the large one that `scaling` made."""
        transcript = self.scratch / "joined" / "projects" / "one" / "one.jsonl"
        state = self.scratch / "joined" / "shortfall-rescue"
        call = {"tool_name": "Bash", "tool_use_id": "toolu_1", "tool_response": "a line of output\n" * 250}
        hook_input = {"hook_event_name": "PostToolBatch", "transcript_path": str(transcript), "cwd": str(self.scratch)}
        hook = Command(
            [self.binary, "rescue", "--entry", "user-1"], stdin=json.dumps(hook_input | {"tool_calls": [call]})
        )
        result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": call["tool_response"]}
        record = {"type": "user", "uuid": "1", "sessionId": "one", "message": {"role": "user", "content": [result]}}

        def add_records() -> None:
            with transcript.open("a") as out:
                out.write((json.dumps(record) + "\n") * 5)

        commands = {
            "--version": Command([self.binary, "--version"]),
            "the first run in the session": replace(hook, before=lambda: shutil.rmtree(state, ignore_errors=True)),
            "20 KB of new records": replace(hook, before=add_records),
            "no new record": hook,
        }
        timings = race(commands, 10 * self.runs, self.scratch)
        version = timings.pop("--version").seconds
        print(
            f"\n| rescue with nothing to do, beside {transcript.stat().st_size / 1e6:.0f} MB | time against --version |"
        )
        print("|---|--:|")
        for name, timing in timings.items():
            print(f"| {name} | {timing.seconds / version:.2f}x |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--newer", type=Path, help="a few sessions with request records, to copy and time too")
    parser.add_argument("--binary", type=Path, help="default: build the release profile, also without the skimmer")
    parser.add_argument("--ccusage", type=Path, help=f"its native binary; default: install {CCUSAGE}")
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    if not any((args.folder / "projects").glob("*/*.jsonl")):
        parser.error(f"{args.folder} has no transcripts under projects/")
    with tempfile.TemporaryDirectory() as scratch:
        without_skimmer = None if args.binary else build(Path(scratch, "serde-only"), SHORTFALL_WITHOUT_SKIMMER="1")
        binary = args.binary or build(Path(scratch, "shortfall"))
        benchmark = Benchmark(binary.resolve(), args.folder.resolve(), Path(scratch), args.runs)
        print(f"{os.cpu_count()} cores, median of {args.runs} runs")
        ccusage = (args.ccusage or install_ccusage(Path(scratch))).resolve()
        benchmark.against_peers(ccusage)
        if args.newer:
            replace(benchmark, folder=multiply(args.newer, Path(scratch, "newer"))).against_peers(ccusage)
        if without_skimmer:
            benchmark.against_serde_alone(without_skimmer)
        benchmark.scaling()
        benchmark.inside_hooks()
        benchmark.idle_rescue()


if __name__ == "__main__":
    main()
