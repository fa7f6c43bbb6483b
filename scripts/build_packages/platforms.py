"""Where a program runs. It is read from the program's own file, so no package can claim more."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import lief

# A manylinux wheel may count on these, by the start of their names.
SYSTEM_LIBRARIES = ("libc.so", "libm.so", "libgcc_s.so", "libpthread.so", "libdl.so", "librt.so", "ld-linux")
# The oldest that Rust's standard library supports.
OLDEST_GLIBC = (2, 17)


@dataclass(frozen=True)
class Platform:
    os: str  # as Node.js names it
    cpu: str  # as Node.js names it
    wheel_tags: tuple[str, ...]
    needs_glibc: bool = False

    @property
    def program_name(self) -> str:
        return "shortfall.exe" if self.os == "win32" else "shortfall"


def platform_of(program: Path) -> Platform:
    parsed = lief.parse(str(program))
    if not isinstance(parsed, lief.ELF.Binary | lief.MachO.Binary | lief.PE.Binary):
        raise SystemExit(f"error: {program} is no program for Linux, macOS or Windows")
    header = parsed.abstract.header
    architectures = lief.Header.ARCHITECTURES
    cpu = {architectures.X86_64: "x64", architectures.ARM64: "arm64"}.get(header.architecture)
    if cpu is None or (isinstance(parsed, lief.PE.Binary) and cpu != "x64"):
        raise SystemExit(f"error: {program} is for {header.architecture.name}, which has no package on its system")
    if isinstance(parsed, lief.ELF.Binary):
        return linux(program, parsed, cpu)
    if isinstance(parsed, lief.MachO.Binary):
        return macos(parsed, cpu)
    return Platform("win32", cpu, ("win_amd64",))


def linux(program: Path, parsed: lief.ELF.Binary, cpu: str) -> Platform:
    machine = {"x64": "x86_64", "arm64": "aarch64"}[cpu]
    libraries = [str(library) for library in parsed.libraries]
    if not libraries:
        # A static program runs beside either C library.
        return Platform("linux", cpu, (f"manylinux_2_17_{machine}", f"musllinux_1_1_{machine}"))
    if "libc.so.6" not in libraries or not all(library.startswith(SYSTEM_LIBRARIES) for library in libraries):
        raise SystemExit(f"error: {program} needs {', '.join(libraries)}. Link it statically, or to glibc alone")
    needed = [str(it.name) for library in parsed.symbols_version_requirement for it in library.get_auxiliary_symbols()]
    versions = [name.removeprefix("GLIBC_").split(".") for name in needed if name.startswith("GLIBC_2.")]
    major, minor = max([OLDEST_GLIBC, *((int(version[0]), int(version[1])) for version in versions)])
    return Platform("linux", cpu, (f"manylinux_{major}_{minor}_{machine}",), needs_glibc=True)


def macos(parsed: lief.MachO.Binary, cpu: str) -> Platform:
    # Programs for a macOS before 10.14 record it in an older form.
    older_form = parsed.version_min.version if parsed.version_min else None
    oldest = parsed.build_version.minos if parsed.build_version else older_form
    if oldest is None:
        raise SystemExit("error: the program does not say which macOS it needs")
    major, minor, _ = oldest
    if major > 10 and minor > 0:
        # From macOS 11 on, installers match whole versions only.
        major, minor = major + 1, 0
    machine = {"x64": "x86_64", "arm64": "arm64"}[cpu]
    return Platform("darwin", cpu, (f"macosx_{major}_{minor}_{machine}",))
