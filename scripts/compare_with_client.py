#!/usr/bin/env python3
"""Hold `check --run-hooks` and the audit against a real Claude Code, on hook set-ups drawn from a seed.

Each set-up gets a scratch home and one hook, whose text has a mark on every line. `check` foretells its fate. The
client then runs against a stand-in API, and the marks in its requests tell what arrived. Last, the audit reads the
transcript. The exit code is 1 if either differs from the requests in a way that the manual does not list.

It needs Linux and `unshare`: the client gets an empty environment, and loopback as its only network.
"""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import random
import re
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, TypeVar

Json = dict[str, Any]
Choice = TypeVar("Choice")

# Each choice, with its weight.
EVENTS = {
    "SessionStart": 5,
    "UserPromptSubmit": 3,
    "UserPromptExpansion": 1,
    "PreToolUse": 2,
    "PostToolUse": 3,
    "PostToolUseFailure": 1,
    "PostToolBatch": 1,
    "SubagentStart": 1,
    "SubagentStop": 1,
    "Stop": 2,
    "PreCompact": 1,
    "PostCompact": 1,
}
KINDS = {"sync": 8, "async": 2, "async_line": 1}
CHANNELS = {"stdout": 3, "context": 8, "system_message": 1, "stderr": 2, "reason": 2, "initial_message": 1}
SHAPES = {
    "valid": 8,
    "indented": 2,
    "top_level": 1,
    "no_event": 1,
    "wrong_event": 1,
    "null_field": 1,
    "stray_line": 1,
    "two_documents": 1,
    "broken": 1,
    "stops": 1,
}
SIZES = {400: 4, 9_000: 1, 10_000: 2, 10_001: 2, 24_000: 2, 70_000: 1}
EXIT_CODES = {0: 6, 1: 1, 2: 2}
FILLERS = ["keep each change small", "変更は小さく保つ", 'say "why" 🙂 first']

MARK = re.compile(r"QX\d{5}")
SUBTASK = "Count the files for me."
ASYNC_WAIT_SECONDS = 1.2
# The output of /compact can quote a reply that the client refused. To shortfall, that is no delivery.
QUOTED = "only quoted in an error"


@dataclass(frozen=True)
class SetUp:
    number: int
    event: str
    kind: str
    channel: str
    shape: str
    size: int
    exit_code: int
    filler: str

    def __str__(self) -> str:
        return f"{self.number} {self.event} {self.kind} {self.channel} {self.shape} {self.size} exit {self.exit_code}"

    def text(self) -> str:
        """Exactly `size` UTF-16 units. It ends in a mark, so that a cut of one unit shows."""
        width = len(f"QX00000 {self.filler}\n".encode("utf-16-le")) // 2
        count, rest = divmod(self.size - len("QX00000"), width)
        return "".join(f"QX{line:05} {self.filler}\n" for line in range(count)) + "." * rest + f"QX{count:05}"

    def reply(self) -> Json:
        specific: Json = {"hookEventName": self.event}
        reply: Json = {"hookSpecificOutput": specific}
        if self.channel == "system_message":
            reply = {"systemMessage": self.text()}
        elif self.channel == "reason" and self.event != "PreToolUse":
            reply = {"decision": "block", "reason": self.text()}
        elif self.channel == "reason":
            specific |= {"permissionDecision": "deny", "permissionDecisionReason": self.text()}
        else:
            specific["additionalContext" if self.channel == "context" else "initialUserMessage"] = self.text()
        if self.shape == "top_level":
            reply = reply.get("hookSpecificOutput", reply)
        elif self.shape == "no_event":
            del specific["hookEventName"]
        elif self.shape == "wrong_event":
            specific["hookEventName"] = "PostToolUse" if self.event == "SessionStart" else "SessionStart"
        elif self.shape == "null_field":
            reply["stopReason"] = None
        elif self.shape == "stops":
            reply["continue"] = False
        return reply

    def stdout(self) -> str:
        opening = '{"async": true}\n' if self.kind == "async_line" else ""
        if self.channel in ("stdout", "stderr"):
            return opening + (self.text() + "\n" if self.channel == "stdout" else "")
        reply = json.dumps(self.reply(), ensure_ascii=False, indent=2 if self.shape == "indented" else None)
        garbled = {
            "stray_line": f"Loading\n{reply}",
            "two_documents": f'{{"continue": true}}\n{reply}',
            "broken": reply[:-1] + ",}",
        }
        return opening + garbled.get(self.shape, reply) + "\n"

    def is_known_to_differ(self, said: str, arrived: str) -> bool:
        """docs/limits.md lists these cases. In each, more arrives than shortfall says."""
        cases = [
            self.event.endswith("Compact") and self.shape != "plain",
            self.event == "SessionStart" and self.channel == "reason",
            self.shape in ("broken", "two_documents"),
        ]
        is_false_alarm = said.startswith("nothing") and arrived in ("whole", "part") and self.kind == "sync"
        return (said, arrived) == ("no record", "whole") or (is_false_alarm and any(cases))

    def prompts(self) -> list[str]:
        """The last one gives a late text a request to ride on."""
        first = "/go" if self.event == "UserPromptExpansion" else "Start."
        return [first, *(["/compact"] if self.event.endswith("Compact") else []), "Go on."]

    def tool_call(self) -> Json:
        if self.event.startswith("Subagent"):
            task = {"description": "Count", "prompt": SUBTASK, "subagent_type": "general-purpose"}
            return {"name": "Agent", "input": task | {"run_in_background": False}}
        return {"name": "Bash", "input": {"command": "false" if self.event == "PostToolUseFailure" else "echo hi"}}


def draw(seed: int, count: int) -> list[SetUp]:
    chance = random.Random(seed)

    def one_of(weights: dict[Choice, int]) -> Choice:
        return chance.choices(list(weights), list(weights.values()))[0]

    set_ups = []
    for number in range(1, count + 1):
        event, kind, channel, shape = (one_of(weights) for weights in (EVENTS, KINDS, CHANNELS, SHAPES))
        shape = "plain" if channel in ("stdout", "stderr") else shape
        # Stderr means most beside exit code 2.
        code = one_of({0: 1, 1: 1, 2: 4} if channel == "stderr" else EXIT_CODES)
        set_ups.append(SetUp(number, event, kind, channel, shape, one_of(SIZES), code, chance.choice(FILLERS)))
    return set_ups


class StandIn(ThreadingHTTPServer):
    """A Messages API that asks for one tool call, says "Done." to all else, and keeps each request's marks."""

    def __init__(self, tool_call: Json) -> None:
        super().__init__(("127.0.0.1", 0), Exchange)
        self.pending_call: Json | None = tool_call
        self.marks: list[set[str]] = []
        self.saw_failure_report = False

    def next_block(self, request: Json) -> Json:
        # A request without tools is the client's own errand, such as a title.
        if not request.get("tools"):
            return {"type": "text", "text": "Done."}
        sent = json.dumps([request.get("system"), request["messages"]])
        self.marks.append(set(MARK.findall(sent)))
        self.saw_failure_report |= "Compact [sh hook.sh] failed" in sent
        call, self.pending_call = self.pending_call, None
        if call:
            return {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", **call}
        return {"type": "text", "text": "<summary>Done.</summary>"}


class Exchange(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.split("?")[0] != "/v1/messages":
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, fields in streamed(request["model"], self.server.next_block(request)):
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name} | fields)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """The log would bury the results."""


def streamed(model: str, block: Json) -> list[tuple[str, Json]]:
    usage = {"input_tokens": 1000, "output_tokens": 5}
    head = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model, "content": []}
    if is_call := block["type"] == "tool_use":
        growth = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        growth = {"type": "text_delta", "text": block["text"]}
    emptied: Json = {"input": {}} if is_call else {"text": ""}
    return [
        ("message_start", {"message": head | {"usage": usage}}),
        ("content_block_start", {"index": 0, "content_block": block | emptied}),
        ("content_block_delta", {"index": 0, "delta": growth}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": "tool_use" if is_call else "end_turn"}, "usage": usage}),
        ("message_stop", {}),
    ]


class Home:
    """A scratch home with one project in it."""

    def __init__(self, folder: Path, binary: Path) -> None:
        self.folder, self.project, self.binary = folder, folder / "app", binary
        for needed in (self.project / ".claude/commands", folder / ".claude", folder / "tmp"):
            needed.mkdir(parents=True)
        self.environment = {
            "HOME": str(folder),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "SHORTFALL_MANAGED_DIR": "",
        }

    def install(self, set_up: SetUp) -> None:
        (self.project / "out").write_text(set_up.stdout(), encoding="utf-8")
        (self.project / "err").write_text(set_up.text() if set_up.channel == "stderr" else "", encoding="utf-8")
        # It speaks once, or a Stop hook that blocks would never let the turn end. Its first line goes out alone.
        script = "mkdir spoke 2>/dev/null || exit 0\n"
        script += "head -n 1 out; sleep 0.2; tail -n +2 out\n" if set_up.kind == "async_line" else "cat out\n"
        (self.project / "hook.sh").write_text(f"{script}cat err >&2\nexit {set_up.exit_code}\n")
        entry = {"type": "command", "command": "sh hook.sh", "async": set_up.kind == "async"}
        (self.project / ".claude/settings.json").write_text(json.dumps({"hooks": {set_up.event: [{"hooks": [entry]}]}}))
        (self.project / ".claude/commands/go.md").write_text("Start.\n")

    def shortfall(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        ran = subprocess.run(
            [self.binary, *arguments],
            cwd=self.project,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if ran.returncode not in (0, 1):
            raise RuntimeError(f"shortfall {arguments[0]} in {self.folder}: {ran.stderr}")
        return ran

    def forecast(self, event: str) -> str:
        ran = self.shortfall("check", "--run-hooks", "--events", event, "--verbose", "--format", "json")
        (self.project / "spoke").rmdir()
        (hook,) = json.loads(ran.stdout)["hooks"]
        return verdict([hook["outcome"] or "nothing"], ran.returncode)

    def audit(self) -> str:
        self.shortfall("export", "--format", "jsonl", "--out", self.folder / "export")
        with (self.folder / "export/deliveries.jsonl").open(encoding="utf-8") as lines:
            rows = [row for row in map(json.loads, lines) if row["source"] == "hook"]
        # A shorter text is the client's own, such as "No stderr output".
        outcomes = [row["outcome"] for row in rows if row["outcome"] != "whole" or row["received_units"] >= min(SIZES)]
        return verdict(outcomes, self.shortfall("audit", "--fail-on-loss").returncode)

    def converse(self, client: Path, set_up: SetUp) -> str:
        """Runs one session, and returns how much of the text the best of its requests held."""
        with StandIn(set_up.tool_call()) as api:
            threading.Thread(target=api.serve_forever, daemon=True).start()
            try:
                self.send_prompts(client, set_up, api.server_port)
            finally:
                api.shutdown()
        if not (self.project / "spoke").exists():
            return "never ran"
        arrived = max(map(len, api.marks), default=0)
        if arrived and api.saw_failure_report:
            return QUOTED
        return "whole" if arrived == len(MARK.findall(set_up.text())) else "part" if arrived else "nothing"

    def send_prompts(self, client: Path, set_up: SetUp, port: int) -> None:
        environment = self.environment | {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}",
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        command = ["timeout", "180", str(client), "--print", "--verbose", "--allowedTools=Bash,Agent"]
        command += ["--permission-mode=default", "--input-format=stream-json", "--output-format=stream-json"]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=self.project, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        ) as session:
            assert session.stdin and session.stdout
            for at, prompt in enumerate(set_up.prompts()):
                time.sleep(ASYNC_WAIT_SECONDS if at and set_up.kind != "sync" else 0)
                message = {"type": "user", "message": {"role": "user", "content": prompt}}
                session.stdin.write(json.dumps(message).encode() + b"\n")
                session.stdin.flush()
                if not any(json.loads(line).get("type") == "result" for line in session.stdout):
                    raise RuntimeError(f"the client ended early on set-up {set_up}")
            session.communicate()


def verdict(outcomes: list[str], exit_code: int) -> str:
    """The best of a text's outcomes, in the requests' words. An exit code that belies it is added."""
    words = {"whole": "whole", "preview": "part", "cut": "part", "unknown": "unknown", "nothing": "nothing"}
    word = next((word for outcome, word in words.items() if outcome in outcomes), "no record")
    return f"{word}, but exit {exit_code}" if (word, exit_code) in (("whole", 1), ("part", 0)) else word


def grade(said: str, arrived: str) -> str:
    arrived = "nothing" if arrived == QUOTED else arrived
    if said == arrived:
        return "agree"
    # The audit cannot speak of what the client did not write down, and then it claims nothing.
    return "no verdict" if said == "unknown" or (said, arrived) == ("no record", "nothing") else "miss"


def compare(options: argparse.Namespace, scratch: Path) -> int:
    # The probe tells `check` which release is installed, and what its limits are.
    first = Home(scratch / "probe", options.binary)
    release = json.loads(first.shortfall("probe", "--save", "--client", options.client, "--format", "json").stdout)

    def try_one(set_up: SetUp) -> tuple[str, str, str]:
        home = Home(scratch / str(set_up.number), options.binary)
        shutil.copy(first.folder / ".claude/shortfall-limits.json", home.folder / ".claude")
        home.install(set_up)
        return home.forecast(set_up.event), home.converse(options.client, set_up), home.audit()

    set_ups = [it for it in draw(options.seed, options.count) if not options.only or it.number in options.only]
    tallies: dict[str, Counter[str]] = {"requests": Counter(), "check": Counter(), "audit": Counter()}
    with ThreadPoolExecutor(options.jobs) as pool:
        for set_up, (forecast, arrived, audited) in zip(set_ups, pool.map(try_one, set_ups), strict=True):
            tallies["requests"][arrived] += 1
            for judge, said in [] if arrived == "never ran" else [("check", forecast), ("audit", audited)]:
                result = grade(said, arrived)
                if result == "miss":
                    result = "known miss" if set_up.is_known_to_differ(said, arrived) else result
                    print(f"{result} {set_up}: the requests hold {arrived}; {judge} says {said}", flush=True)
                tallies[judge][result] += 1
    print(f"Claude Code {release['client_version']}, seed {options.seed}, {len(set_ups)} set-ups")
    for name, tally in tallies.items():
        print(f"{name}: " + ", ".join(f"{count} {word}" for word, count in tally.most_common()))
    return int(any(tally["miss"] for tally in tallies.values()) or not tallies["check"])


def install_client(release: str, folder: Path) -> Path:
    package = f"@anthropic-ai/claude-code@{release}"
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, package], check=True)
    # Without its install script, the program is in the package for this platform. Older releases are one script.
    packages = folder / "node_modules/@anthropic-ai"
    return min(
        packages.glob("claude-code-linux-*/claude"),
        default=packages / "claude-code/cli.js",
        key=lambda path: len(str(path)),
    )


def raise_loopback() -> None:
    set_interface_flags, is_up = 0x8914, 1
    with socket.socket() as handle:
        fcntl.ioctl(handle, set_interface_flags, struct.pack("16sH22x", b"lo", is_up))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the shortfall program")
    parser.add_argument("--release", default="latest", help="the release to install from npm")
    parser.add_argument("--client", type=lambda path: Path(path).resolve(), help="a client to use instead")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--only", type=int, nargs="+", metavar="NUMBER", help="just these set-ups")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=lambda path: Path(path).resolve(), help="a new folder to leave the homes in")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.isolated:
            raise_loopback()
            return compare(options, options.keep or Path(scratch))
        client = options.client or install_client(options.release, Path(scratch))
        node = shutil.which("node")
        path = os.pathsep.join(["/usr/bin", "/bin", *([str(Path(node).parent)] if node else [])])
        namespace = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
        again = [sys.executable, __file__, *sys.argv[1:], "--client", str(client), "--isolated"]
        return subprocess.call([*namespace, *again], env={"PATH": path, "TMPDIR": scratch})


if __name__ == "__main__":
    sys.exit(main())
