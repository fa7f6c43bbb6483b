"""The wheel holds the program as a script, so the installer puts it on the PATH and no Python runs before it."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from packaging.version import Version
from platforms import Platform
from project import CRATE, LICENSES, README, copy_program

# On PyPI, `shortfall` is an unrelated project.
NAME = "shortfall-cli"


def pack(program: Path, platform: Platform, out: Path, repository: str | None) -> None:
    version = Version(CRATE["version"])
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {version}",
        f"Summary: {CRATE['description']}",
        f"Keywords: {','.join(CRATE['keywords'])}",
        f"License-Expression: {CRATE['license']}",
        *(f"License-File: {file.name}" for file in LICENSES),
        *([f"Project-URL: Source, {repository}"] if repository else []),
        "Description-Content-Type: text/markdown",
        "",
        README.read_text(encoding="utf-8"),
    ]
    layout = ["Wheel-Version: 1.0", "Generator: build_packages", "Root-Is-Purelib: false"]
    layout += [f"Tag: py3-none-{tag}" for tag in platform.wheel_tags]

    stem = f"{NAME.replace('-', '_')}-{version}"
    with tempfile.TemporaryDirectory() as scratch:
        copy_program(program, Path(scratch, f"{stem}.data/scripts", platform.program_name))
        info = Path(scratch, f"{stem}.dist-info")
        (info / "licenses").mkdir(parents=True)
        for file in LICENSES:
            shutil.copy(file, info / "licenses")
        (info / "METADATA").write_text("\n".join(metadata), encoding="utf-8", newline="\n")
        (info / "WHEEL").write_text("\n".join(layout) + "\n", encoding="utf-8", newline="\n")
        command = [sys.executable, "-m", "wheel", "pack", scratch, "--dest-dir", str(out)]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
