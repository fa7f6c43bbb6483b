#!/usr/bin/env python3
"""Load reports in Chromium. Fail on a request, injected markup, anything cut off, or a first screen that lacks a part.

usage: check_reports.py BINARY [FOLDER...]

It checks the reports in each FOLDER, and those that BINARY makes of a transcript full of markup.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, Page, sync_playwright

MARKUP = '"></text></svg></td><img id=injected src=injected.png><script>document.title="injected"</script>'
OUR_TAGS = "html head meta link title style body h1 h2 h3 p section dl dt dd ul li i div a code strong"
OUR_TABLE_TAGS = "table thead tbody tr th td"
OUR_CHART_TAGS = "figure figcaption details summary svg text line rect circle"

# The medium, the window's size in pixels, and what must be in sight without scrolling. Print is A4 less its margins.
VERDICT_BILL_AND_CHANGE = ".verdict, .tiles > :nth-child(-n + 2)"
VIEWS: list[tuple[Literal["screen", "print"], int, int, str]] = [
    ("screen", 1200, 800, f"{VERDICT_BILL_AND_CHANGE}, .columns .actions li"),
    ("screen", 700, 1000, VERDICT_BILL_AND_CHANGE),
    ("screen", 360, 740, f"{VERDICT_BILL_AND_CHANGE}, .columns > :first-child .actions li:first-child .effect"),
    ("print", 688, 1016, f"{VERDICT_BILL_AND_CHANGE}, .columns .actions li"),
]
BELOW_THE_FOLD = """selector => [...document.querySelectorAll(selector)]
    .filter(element => element.getBoundingClientRect().bottom > innerHeight).map(element => element.textContent)"""
# What reaches past the page's sides, or past those of its chart, or is wider than its own box.
CUT_OFF = """[...document.querySelectorAll('table, th, td, p, li, dd, svg text')].filter(element => {
    const box = element.getBoundingClientRect();
    const frame = (element.closest('.plot') ?? document.body).getBoundingClientRect();
    const spills = element instanceof HTMLElement && element.scrollWidth > element.clientWidth + 1;
    return box.width > 0 && (spills || box.left < frame.left - 1 || box.right > frame.right + 1);
}).map(element => element.textContent)"""


def reports_of_markup(binary: Path, scratch: Path) -> Path:
    text = "".join(f"# {MARKUP}\n" + "A line of text.\n" * 100 for _ in range(8)).strip()
    notice = f"<persisted-output>\nOutput too large (13.3KB). Full output saved to: /{MARKUP}\n\nPreview (first 2KB):\n{text[:2000]}\n...\n</persisted-output>"
    attachments = [
        {
            "type": "hook_success",
            "hookEvent": "SessionStart",
            "command": f"Say {MARKUP}",
            "stdout": text,
            "content": notice,
        },
        {"type": "skill_listing", "content": f"- {MARKUP}", "names": [MARKUP]},
    ]
    envelope = {
        "type": "attachment",
        "sessionId": MARKUP,
        "cwd": "/<img id=injected src=x>",
        "version": "2.1.238",
        "timestamp": "2026-10-01T12:00:00Z",
    }
    records = [
        envelope | {"uuid": str(index), "attachment": attachment} for index, attachment in enumerate(attachments)
    ]
    (scratch / "s.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    subprocess.run(
        [binary, "report", "--root", "s.jsonl", "--out", "out"], cwd=scratch, env={"HOME": str(scratch)}, check=True
    )
    return scratch / "out"


def layout_faults(page: Page) -> list[str]:
    found = [f"has no {part}" for part in (".verdict", ".tiles") if not page.locator(part).count()]
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    for medium, width, height, in_sight in VIEWS:
        page.emulate_media(media=medium)
        page.set_viewport_size({"width": width, "height": height})
        view = f"{medium} at {width} px"
        if page.evaluate("document.documentElement.scrollWidth") > width:
            found.append(f"{view}: scrolls sideways")
        found += [f"{view}: cuts off {text[:40]!r}" for text in page.evaluate(CUT_OFF)]
        found += [f"{view}: the first screen lacks {text[:40]!r}" for text in page.evaluate(BELOW_THE_FOLD, in_sight)]
    return found


def faults(browser: Browser, path: Path, must_show: str) -> list[str]:
    # Without the page's own policy, a request that it would have blocked shows up here.
    context = browser.new_context(bypass_csp=True, offline=True)
    page = context.new_page()
    requests: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    tags = set(page.evaluate("[...document.querySelectorAll('*')].map(element => element.localName)"))
    found = [f"requests {url}" for url in requests if url != path.as_uri()]
    found += [f"has a <{tag}>" for tag in tags - set(f"{OUR_TAGS} {OUR_TABLE_TAGS} {OUR_CHART_TAGS}".split())]
    links = page.evaluate("[...document.links].map(link => link.getAttribute('href'))")
    found += [f"links to the missing {link}" for link in links if not (path.parent / link).is_file()]
    if "`shortfall" in page.inner_text("body"):
        found.append("shows a command's backticks")
    if must_show not in page.inner_text("body"):
        found.append(f"does not show {must_show!r} as text")
    found += layout_faults(page)
    context.close()
    return found


def main() -> int:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if len(sys.argv) < 2 or not chromium:
        sys.exit(f"{__doc__}\nIt needs Chromium on PATH.")
    binary, *folders = (Path(word).resolve() for word in sys.argv[1:])
    failed = 0
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        pages = [(path, "<img id=injected") for path in reports_of_markup(binary, Path(scratch)).glob("*.html")]
        pages += [(path, "session") for folder in folders for path in sorted(folder.glob("*.html"))]
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-quic"]
        )
        for path, must_show in pages:
            if found := faults(browser, path, must_show):
                failed += 1
                print(f"{path}: {'; '.join(found)}")
        browser.close()
    print(f"{len(pages) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
