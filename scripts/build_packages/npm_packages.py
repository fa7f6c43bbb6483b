"""The npm package `shortfall` is only a launcher. Of its optional packages, npm installs the one that fits."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from platforms import Platform
from project import CRATE, LICENSES, README, ROOT, copy_program

PLATFORMS = [("linux", "x64"), ("linux", "arm64"), ("darwin", "x64"), ("darwin", "arm64"), ("win32", "x64")]


def package_name(os: str, cpu: str) -> str:
    """The launcher makes the same name."""
    return f"shortfall-{'windows' if os == 'win32' else os}-{cpu}"


def pack_launcher(out: Path, repository: str | None) -> None:
    manifest: dict[str, object] = {
        "name": "shortfall",
        "keywords": CRATE["keywords"],
        "bin": {"shortfall": "shortfall.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {package_name(os, cpu): CRATE["version"] for os, cpu in PLATFORMS},
    }
    pack(manifest, ROOT / "packaging/npm/shortfall.js", "shortfall.js", out, repository)


def pack_program(program: Path, platform: Platform, out: Path, repository: str | None) -> None:
    manifest: dict[str, object] = {
        "name": package_name(platform.os, platform.cpu),
        "os": [platform.os],
        "cpu": [platform.cpu],
        # Yarn would otherwise keep the program in a zip file.
        "preferUnplugged": True,
    }
    if platform.needs_glibc:
        manifest["libc"] = ["glibc"]
    pack(manifest, program, f"bin/{platform.program_name}", out, repository)


def pack(manifest: dict[str, object], program: Path, place: str, out: Path, repository: str | None) -> None:
    manifest = manifest | {key: CRATE[key] for key in ("version", "description", "license")}
    if repository:
        manifest["repository"] = {"type": "git", "url": f"git+{repository}.git"}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        copy_program(program, folder / place)
        for document in [README, *LICENSES]:
            shutil.copy(document, folder)
        # On Windows it is npm.cmd, which only `which` finds.
        npm = shutil.which("npm") or "npm"
        command = [npm, "pack", "--loglevel=error", "--pack-destination", str(out)]
        subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
