#!/usr/bin/env python3
"""Drive the page of `check --page` in Chromium, with figures that were worked out from the client's limits.

usage: check_page.py PAGE
"""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

MARKUP = "<img id=injected src=injected.png>"
# 30 units with its line end, so 66 lines fit in a preview of 2,000.
LINE = "Keep each change small, plain\n"


def reply(event: str, text: str, **fields: object) -> str:
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}, **fields})


# What is chosen, what is pasted, and what the page must then say.
TEXTS = [
    ("A hook's output", "😀" * 5_000 + "\n", ["arrives whole", "10,000 units; first fails at 10,001"]),
    ("A hook's output", LINE * 400, ["1,979 units of 11,999 arrive", "after line 66"]),
    ("A hook's output", reply("SessionStart", "a" * 10_001), ["2,000 units of 10,001 arrive", "in line 1"]),
    ("A hook's output", reply("Stop", "a"), ["None of it arrives", "hookEventName"]),
    ("A hook's output", reply("SessionStart", "a", decision=None), ["cannot tell"]),
    ("A hook's output", '{"hookSpecificOutput": nope}', ["cannot tell", "not valid JSON"]),
    ("A hook's output", MARKUP * 400, [MARKUP]),
    ("A skill's description", "a" * 1_536, ["arrives whole"]),
    ("A skill's description", "a" * 1_533 + "<", ["1,535 units of 1,537 arrive"]),
    ("Claude Code's MEMORY.md", "- a\n" * 201, ["201 lines", "after line 200"]),
    ("A project's memory/MEMORY.md", "- a\n" * 80 + "- b", ["within the budget", "80 lines"]),
    ("CLAUDE.md", "é" * 4_607 + "a", ["within the budget", "9,215 bytes"]),
    ("CLAUDE.md", "é" * 4_608, ["over the budget", "8 KiB; first fails at 9,216 bytes"]),
]
SIZES = [
    ("A transcript's size", "60", "MiB", ["within the budget", "62,914,560 bytes"]),
    ("A transcript's size", "62914561", "bytes", ["over the budget"]),
    ("The worktrees' size", "104", "MB", ["within the budget", "first fails at 104,857,601 bytes"]),
]


def drive(page: Page) -> None:
    def says(phrases: list[str]) -> None:
        for phrase in phrases:
            expect(page.locator("#result")).to_contain_text(phrase)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "it is wider than the window"
        expect(page.locator("#injected")).to_have_count(0)

    expect(page.locator("#self-test")).to_contain_text("Self-test: all")
    for choice, text, phrases in TEXTS:
        page.get_by_label(choice, exact=True).check()
        page.get_by_label("The text").fill(text)
        says(phrases)
    page.get_by_label("The text").fill(("a" * 94 + "\n") * 96)
    page.get_by_label("Windows line ends").check()
    says(["over the budget", "9,216 bytes"])
    for choice, size, unit, phrases in SIZES:
        page.get_by_label(choice, exact=True).check()
        page.get_by_label("The size", exact=True).fill(size)
        page.get_by_label("Its unit").select_option(label=unit)
        says(phrases)


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if len(sys.argv) != 2 or not chromium:
        sys.exit(f"{__doc__}\nIt needs Chromium on PATH.")
    path = Path(sys.argv[1]).resolve()
    requests: list[str] = []
    errors: list[str] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(path.as_uri())
        drive(page)
        assert requests == [path.as_uri()] and not errors, f"requests {requests}, errors {errors}"

        # The self-test must notice a rule that is wrong.
        page = browser.new_page()
        page.set_content(path.read_text(encoding="utf-8").replace("Math.floor(bytes", "Math.ceil(bytes"))
        expect(page.locator("#self-test")).to_contain_text("Do not rely on this page")
        browser.close()
    print(f"{path.name}: passed")


if __name__ == "__main__":
    main()
