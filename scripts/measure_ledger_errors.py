#!/usr/bin/env python3
"""Count the true ledgers that `shortfall ledger` refuses, and the unrelated files that it corrects.

usage: measure_ledger_errors.py BINARY [--seed N] [--rounds N] [--keep DIR]

Transcripts and files are made up from the seed. A round tries each size of file with each way to place
a row and to count, with and without labels. An unrelated file is as hard to tell as can be: it has the
transcripts' own sessions, times within them, and amounts in the range of the hooks' texts.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import random
import subprocess
import tempfile
import uuid
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]
CAP = 10_000
ROWS = {"1 to 2": (1, 2), "3 to 9": (3, 9), "10 to 29": (10, 29), "30 to 120": (30, 120)}
PLACES = ["time and session", "time", "session", "date"]
COUNTS = ["formula", "tokenizer", "none"]
# Each hook's event, and the range of its texts' sizes.
HOOKS = {
    "digest": ("SessionStart", 3_000, 14_000),
    "status": ("SessionStart", 200, 900),
    "recall": ("UserPromptSubmit", 100, 2_500),
}


@dataclass(frozen=True)
class Entry:
    """A text that a hook sent, or what a row of a file says."""

    session: str
    time: datetime
    label: str
    size: int
    lost: bool = False


def write_session(root: Path, texts: list[Entry]) -> None:
    session, records = texts[0].session, list[Json]()
    folder = root / "projects/-home-dev-app"
    folder.mkdir(parents=True, exist_ok=True)

    def add(time: datetime, **fields: object) -> None:
        ids = {"uuid": f"{session}-{len(records)}", "parentUuid": records[-1]["uuid"] if records else None}
        stamp = time.isoformat(timespec="milliseconds") + "Z"
        records.append(
            ids | {"timestamp": stamp, "sessionId": session, "cwd": "/home/dev/app", "version": "2.1.238"} | fields
        )

    for number, text in enumerate(texts):
        stdout = content = f"Note {number} of {session}: ".ljust(text.size, "x")
        if text.lost:
            saved = f"/home/dev/.claude/projects/-home-dev-app/{session}/tool-results/hook-{number}-stdout.txt"
            head = f"Output too large ({text.size / 1024:.1f}KB). Full output saved to: {saved}"
            content = f"<persisted-output>\n{head}\n\nPreview (first 2KB):\n{stdout[:2000]}\n...\n</persisted-output>"
        event = HOOKS[text.label][0]
        run = {"hookName": event, "hookEvent": event, "toolUseID": event, "command": f"hooks/{text.label}.sh"}
        output = {"content": content, "stdout": stdout, "stderr": "", "exitCode": 0}
        add(text.time, type="attachment", attachment={"type": "hook_success"} | run | output)
        if text.label == "recall":
            usage = {"input_tokens": 20_000, "output_tokens": 10}
            reply = {"id": f"msg_{session}{number}", "model": "claude-opus-4-8", "content": [], "usage": usage}
            add(text.time + timedelta(seconds=3), type="assistant", message=reply)
    (folder / f"{session}.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def make_sessions(rng: random.Random, root: Path, count: int, prompts: int) -> list[list[Entry]]:
    """Writes transcripts with at least `count` texts, and up to `prompts` prompts in a session."""
    sessions, start = list[list[Entry]](), datetime(2026, 10, 1, 9)
    while sum(map(len, sessions)) < count:
        session, texts = str(uuid.UUID(int=rng.getrandbits(128), version=4)), []
        time = start = start + timedelta(hours=rng.uniform(4, 20))
        for label in ["digest", "status"] + ["recall"] * rng.randint(prompts // 2, prompts):
            time += timedelta(seconds=rng.uniform(10, 200) if label == "recall" else 0.05)
            size = any_size(rng, *HOOKS[label][1:])
            texts.append(Entry(session, time, label, size, lost=size > CAP))
        write_session(root, texts)
        sessions.append(texts)
    return sessions


def any_size(rng: random.Random, least: int, most: int) -> int:
    return round(math.exp(rng.uniform(math.log(least), math.log(most))))


def true_entries(rng: random.Random, sessions: list[list[Entry]], rows: int, has_sizes: bool) -> list[Entry]:
    """A stretch of the ledger of all hooks, of one hook, or of each event's sum."""
    texts = list(itertools.chain(*sessions))
    kind = rng.choice(["all", "all", "one", "sums"] if has_sizes else ["all", "one"])
    if kind == "one":
        label = rng.choice(
            [label for label in HOOKS if sum(text.label == label for text in texts) >= rows] or ["recall"]
        )
        texts = [text for text in texts if text.label == label]
    if kind == "sums":
        starts = [replace(own[0], size=own[0].size + own[1].size) for own in sessions]
        texts = sorted(starts + [text for own in sessions for text in own[2:]], key=lambda text: text.time)
        texts = [replace(text, label=HOOKS[text.label][0]) for text in texts]
    first = rng.randint(0, max(len(texts) - rows, 0))
    return [replace(text, time=text.time - timedelta(seconds=rng.random())) for text in texts[first : first + rows]]


def unrelated_entries(rng: random.Random, sessions: list[list[Entry]], rows: int) -> list[Entry]:
    least, most = rng.choice([(100, 14_000), (100, 2_500), (3_000, 14_000)])
    entries = []
    for texts in rng.choices(sessions, k=rows):
        time = texts[0].time + (texts[-1].time - texts[0].time + timedelta(minutes=1)) * rng.random()
        entries.append(Entry(texts[0].session, time, rng.choice(["draft", "review"]), any_size(rng, least, most)))
    return sorted(entries, key=lambda entry: entry.time)


def row_of(rng: random.Random, entry: Entry, place: str, count: str, has_label: bool) -> Json:
    row: Json = {"hook": entry.label} if has_label else {}
    if "time" in place:
        row["ts"] = entry.time.isoformat(timespec="milliseconds") + "Z"
    if "session" in place:
        row["session_id"] = entry.session
    if place == "date":
        row["ts"] = f"{entry.time:%F}"
    if count != "none":
        row["tokens"] = entry.size // 4 if count == "formula" else round(entry.size / 3.5 * rng.gauss(1, 0.06))
    return row


def statuses(binary: Path, root: Path, file: Path, flags: list[str]) -> list[str] | None:
    """Those of the file's rows, or None if it is refused."""
    command = [str(binary), "ledger", str(file), "--root", str(root), "--format", "json", "--timezone", "UTC"]
    ran = subprocess.run(command + flags, capture_output=True, env={"HOME": str(root)}, check=False)
    if ran.returncode == 2:
        return None
    ran.check_returncode()
    return [row["status"] for row in json.loads(ran.stdout)["rows"]]


def measure(binary: Path, rng: random.Random, rounds: int, folder: Path) -> dict[str, Counter[str]]:
    tallies = defaultdict[str, Counter[str]](Counter)
    verified = {"confirmed", "overstated", "read_back", "not_delivered"}
    for number, (size, (least, most)), prompts in itertools.product(range(rounds), ROWS.items(), [4, 40]):
        root = folder / f"{number}-{most}-{prompts}"
        sessions = make_sessions(rng, root, max(most + 20, 60), prompts)
        for place, count, has_label in itertools.product(PLACES, COUNTS, [True, False]):
            # Such a file says nothing that a match could rest on.
            if count == "none" and not has_label and "time" not in place:
                continue
            rows, tally = rng.randint(least, most), Counter[str]()
            true = true_entries(rng, sessions, rows, count != "none")
            for kind, entries in [("true", true), ("unrelated", unrelated_entries(rng, sessions, rows))]:
                file = root / f"{kind}-{place}-{count}-{has_label}.jsonl".replace(" ", "_")
                file.write_text("".join(json.dumps(row_of(rng, it, place, count, has_label)) + "\n" for it in entries))
                found = statuses(binary, root, file, ["--map", "amount="] if count == "none" else [])
                judged = [
                    (status, entry) for status, entry in zip(found or [], entries, strict=False) if status in verified
                ]
                if kind == "true":
                    wrong = sum((status == "overstated") != entry.lost for status, entry in judged)
                    tally.update(
                        files=1, refused=found is None, rows=len(found or []), verified=len(judged), wrong=wrong
                    )
                else:
                    tally.update(accepted=bool(judged))
                is_error = found is None if kind == "true" else judged
                if is_error or (kind == "true" and wrong):
                    file.rename(file.with_stem(f"{'error' if is_error else 'wrong'}-{file.stem}"))
            traits = [f"place: {place}", f"sizes: {count}", f"sizes: {count}, labels: {'yes' if has_label else 'no'}"]
            for trait in [f"rows: {size}", *(traits if least > 2 else [])]:
                tallies[trait].update(tally)
    return tallies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="leave the files here; a misjudged one's name says so")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        tallies = measure(arguments.binary.resolve(), random.Random(arguments.seed), arguments.rounds, folder)
    print("Only the lines by rows count the files of 1 or 2 rows.")
    print(f"{'':32}{'of each':>9}{'refused':>9}{'accepted':>9}{'true rows':>11}{'verified':>9}{'wrong':>7}")
    for trait, it in sorted(tallies.items()):
        files = f"{it['files']:9}{it['refused']:9}{it['accepted']:9}"
        print(f"{trait:32}{files}{it['rows']:11}{it['verified']:9}{it['wrong']:7}")


if __name__ == "__main__":
    main()
