"""Build the program, and pack it for npm and for pip.

It writes three files: the npm package `shortfall`, the npm package for the program's platform, and a wheel.
It needs npm, and the Python packages in packaging/requirements.txt.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import npm_packages
import python_wheel
from platforms import platform_of
from project import ROOT

MEGABYTE = 1_000_000
SIZE_LIMIT = 20 * MEGABYTE


def build(target: str | None) -> Path:
    command = ["cargo", "build", "--locked", "--profile=dist", "--bin=shortfall"]
    command += ["--message-format=json-render-diagnostics", *([f"--target={target}"] if target else [])]
    built = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    messages = map(json.loads, built.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def pack(program: Path, out: Path, repository: str | None) -> None:
    if not program.is_file():
        raise SystemExit(f"error: {program} is not a file")
    platform = platform_of(program)
    # Compressing takes nearly all the time, so the two large files are made side by side.
    with ThreadPoolExecutor() as pool:
        wheel = pool.submit(python_wheel.pack, program, platform, out, repository)
        npm_packages.pack_launcher(out, repository)
        npm_packages.pack_program(program, platform, out, repository)
        wheel.result()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--target", help="a Rust target to build for, such as x86_64-unknown-linux-musl")
    source.add_argument("--binary", type=Path, help="pack this program, and build nothing")
    parser.add_argument("--any-size", action="store_true", help="allow 20 MB or more, for an unoptimised program")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder to write to (default: dist)")
    parser.add_argument("--repository", metavar="URL", help="the source's address, for the packages' pages")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    if not shutil.which("npm"):
        raise SystemExit("error: npm is not on the PATH")
    program = options.binary or build(options.target)
    with tempfile.TemporaryDirectory() as scratch:
        pack(program, Path(scratch), options.repository)
        sizes = {package: package.stat().st_size for package in sorted(Path(scratch).iterdir())}
        for package, size in sizes.items():
            print(f"{size / MEGABYTE:5.1f} MB  {package.name}", flush=True)
        if max(sizes.values()) >= SIZE_LIMIT and not options.any_size:
            raise SystemExit(f"error: a package must be under {SIZE_LIMIT // MEGABYTE} MB, so none was written")
        options.out.mkdir(parents=True, exist_ok=True)
        for package in sizes:
            shutil.copy(package, options.out)
    print(f"Written to {options.out}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
