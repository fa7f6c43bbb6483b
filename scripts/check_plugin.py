#!/usr/bin/env python3
"""Install the repository's plugin with a real Claude Code, and see in its requests what the plugin does.

It needs Linux and `unshare`: the client gets a scratch home, an empty environment, and loopback as its only network.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from pathlib import Path

from compare_with_client import MARK, Json, StandIn, install_client, raise_loopback

REPOSITORY = Path(__file__).resolve().parents[1]
LINES = 600
# 25,200 units, against a cap of 10,000.
TEXT = "".join(f"QX{line:05} keep each change small and plain.\n" for line in range(LINES))
ECHO = {"name": "Bash", "input": {"command": "echo hi"}}


class Recorder(StandIn):
    def __init__(self, tool_call: Json) -> None:
        super().__init__(tool_call)
        self.requests: list[str] = []

    def next_block(self, request: Json) -> Json:
        if request.get("tools"):
            self.requests.append(json.dumps([request.get("system"), request["messages"]]))
        return super().next_block(request)


class User:
    """Has a project whose SessionStart hook prints TEXT, and as yet no `shortfall` on the PATH."""

    def __init__(self, home: Path, client: Path) -> None:
        self.home, self.project, self.client = home, home / "app", client
        (self.project / ".claude").mkdir(parents=True)
        (home / "bin").mkdir()
        (self.project / "rules.md").write_text(TEXT)
        hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": "cat rules.md"}]}]}
        (self.project / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
        self.environment = {
            "HOME": str(home),
            "TMPDIR": os.environ["TMPDIR"],
            "PATH": f"{home}/bin:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHORTFALL_MANAGED_DIR": "",
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def run(self, *command: str | Path, code: int = 0) -> str:
        ran = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment,
            input="",
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert ran.returncode == code, f"{command} exited {ran.returncode}:\n{ran.stdout}{ran.stderr}"
        return " ".join(ran.stdout.split())

    def converse(self, prompt: str = "Start.", tool_call: Json = ECHO) -> list[str]:
        """One session with one tool call. Returns its two requests."""
        with Recorder(tool_call) as api:
            threading.Thread(target=api.serve_forever, daemon=True).start()
            self.environment["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{api.server_port}"
            try:
                self.run(self.client, "--print", "--permission-mode=default", prompt)
            finally:
                api.shutdown()
        assert len(api.requests) == 2, f"{len(api.requests)} requests"
        return api.requests

    def times_told(self, words: str) -> int:
        """How many of the hooks' lines for the user, in all sessions, hold these words."""
        files = self.home.glob(".claude/projects/*/*.jsonl")
        attachments = (json.loads(line).get("attachment", {}) for file in files for line in file.open())
        return sum(it.get("type") == "hook_system_message" and words in it["content"] for it in attachments)


def assert_each_line_came_once(requests: list[str]) -> None:
    for request in requests:
        copies = Counter(MARK.findall(request))
        # The line that the preview ends in may stand twice.
        assert len(copies) == LINES and copies.total() <= LINES + 1, f"{len(copies)} lines, {copies.total()} copies"


def check(binary: Path, client: Path, scratch: Path) -> None:
    user = User(scratch / "a home", client)
    for folder in (REPOSITORY, REPOSITORY / "plugin"):
        user.run(client, "plugin", "validate", folder)
    user.run(client, "plugin", "marketplace", "add", REPOSITORY)
    user.run(client, "plugin", "install", "shortfall@shortfall")
    user.run(binary, "check", REPOSITORY / "plugin", "--run-hooks", "--events=all", "--root", scratch)

    for request in user.converse() + user.converse():
        assert 0 < len(MARK.findall(request)) < LINES / 10, "the hook's text was not previewed"
        assert "cargo install" not in request, "the line for the user went to the model"
    assert user.times_told("cargo install") == 1
    assert "Run `shortfall rescue --install`" in user.run(binary, "check", code=1)
    print("Without the program: the user is told once, and `check` fails", flush=True)

    # The audit of the sessions with the program is to stand alone.
    shutil.rmtree(user.home / ".claude/projects")
    (user.home / "bin/shortfall").symlink_to(binary)
    user.run(binary, "check", "--run-hooks")
    assert_each_line_came_once(user.converse())
    assert (user.times_told("Sent the rest"), user.times_told("cargo install")) == (1, 0)
    audit = user.run(binary, "audit", "--fail-on-any-loss")
    assert "No hook text was lost" in audit and "rescued" in audit, audit
    user.run(binary, "check")
    print("With the program: the text is rescued, and `audit` and `check` pass", flush=True)

    # No flag allows this command, so the skill must.
    asked, answered = user.converse("/shortfall:audit", {"name": "Bash", "input": {"command": "shortfall audit"}})
    assert "Run `shortfall audit`" in asked, "the skill was not loaded"
    assert "rescued in full: cat rules.md" in answered, answered[-2000:]
    print("The skill is loaded, and may run the audit", flush=True)

    user.run(binary, "rescue", "--install")
    assert_each_line_came_once(user.converse())
    assert user.times_told("Sent the rest") == 3
    print("With `rescue --install` too: nothing is sent twice", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=lambda path: Path(path).resolve(), help="the shortfall program")
    parser.add_argument("--release", default="latest", help="the release to install from npm, from 2.1.118 on")
    parser.add_argument("--isolated-client", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.isolated_client:
            raise_loopback()
            check(options.binary, options.isolated_client, Path(scratch))
            return 0
        client = install_client(options.release, Path(scratch))
        namespace = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
        again = [sys.executable, "-B", __file__, str(options.binary), "--isolated-client", str(client)]
        return subprocess.call([*namespace, *again], env={"PATH": "/usr/bin:/bin", "TMPDIR": scratch})


if __name__ == "__main__":
    sys.exit(main())
