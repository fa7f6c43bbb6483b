#!/usr/bin/env python3
"""Make sample-transcripts/projects from a recording, without the client's own prose.

usage: make_samples.py RECORDED_PROJECTS SAMPLE_PROJECTS
"""

from __future__ import annotations

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# These attachments hold the client's system prompt, its agents, its tools and its reminders.
CLIENT_PROSE = {
    *("prompt_snapshot", "agent_listing_delta", "deferred_tools_delta"),
    *("environment", "model", "remote_session_change"),
}
# Left out to keep the samples small, as are the saved files that the model never opened.
BOOKKEEPING = {
    *("total_tokens_reminder", "date", "session_context", "command_permissions"),
    *("queue-operation", "last-prompt", "atis-latch", "tools-used", "call-started"),
}
# An attachment once more, inside the client's own words.
RENDERED = {"rendered", "renderedRole", "renderedBesideToolResult"}


def without_built_ins(attachment: Json) -> Json | None:
    """The listing of skills keeps only the plugins', whose names are `PLUGIN:NAME`. None if nothing is left."""
    if attachment["type"] != "skill_listing":
        return None if attachment["type"] in CLIENT_PROSE | BOOKKEEPING else attachment
    names = [name for name in attachment["names"] if ":" in name]
    openings = tuple(f"- {name}: " for name in names)
    lines = [line for line in attachment["content"].splitlines() if line.startswith(openings)]
    kept = {"content": "\n".join(lines), "names": names, "skillCount": len(names)}
    return {key: value for key, value in attachment.items() if key != "digests"} | kept if names else None


def without_client_prose(transcript: str) -> str:
    parent_of_dropped: dict[str, str | None] = {}
    lines = []
    for record in map(json.loads, transcript.splitlines()):
        if record.get("parentUuid") in parent_of_dropped:
            record["parentUuid"] = parent_of_dropped[record["parentUuid"]]
        if "attachment" in record:
            record["attachment"] = without_built_ins(record["attachment"])
            if record["attachment"] is None:
                parent_of_dropped[record["uuid"]] = record["parentUuid"]
                continue
        if record["type"] not in BOOKKEEPING and not record["type"].startswith("api-request"):
            kept = {key: value for key, value in record.items() if key not in RENDERED}
            lines.append(json.dumps(kept, ensure_ascii=False, separators=(",", ":")) + "\n")
    return "".join(lines)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    source, target = map(Path, sys.argv[1:])
    for path in sorted(source.rglob("*.jsonl")):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        transcript = without_client_prose(path.read_text(encoding="utf-8"))
        copy.write_text(transcript, encoding="utf-8")
        if re.search(r'"file_path":"[^"]*/tool-results/', transcript):
            shutil.copytree(path.with_suffix(""), copy.with_suffix(""))


if __name__ == "__main__":
    main()
