"""Packs a built program with the manual, the licences and the credits.

Usage, in the repository's root: pack.py FOLDER_OF_THE_PROGRAM SYSTEM OUTPUT_FOLDER
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypedDict

# The README has the credits for the art.
OWN_FILES = ["README.md", "ARCHITECTURE.md", "LICENSE-APACHE", "LICENSE-MIT"]
# The manual, and what it links to.
OWN_FOLDERS = ["docs", "clients", "editors", "schemas/json", "examples/caravan", ".github/workflows"]
LICENCE_FILE = re.compile(r"(^|/)(licen[cs]e|copying|copyright|notice|unlicense)[^/]*$|^fonts/.*\.txt$", re.IGNORECASE)


class Crate(TypedDict):
    name: str
    version: str
    license: str | None
    authors: list[str]
    repository: str | None
    manifest_path: str


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked", "--features", "sound"], encoding="utf-8")


def crates() -> list[Crate]:
    """Those from a registry that the program is built from on this system."""
    tree = cargo("tree", "--edges", "normal", "--prefix", "none", "--color", "never")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version", "1"))["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], "v" + crate["version"]) in used]


def notices() -> str:
    """Every crate with its licence, and then each different text once, under the files that have it."""
    lines = ["Playbench is built from these crates, whose sources Cargo can fetch by name and version.", ""]
    texts: dict[str, list[str]] = {}
    for crate in crates():
        name = f"{crate['name']} {crate['version']}"
        lines.append("; ".join(filter(None, [name, crate["license"], *crate["authors"], crate["repository"]])))
        folder = Path(crate["manifest_path"]).parent
        for file in sorted(folder.rglob("*")):
            path = file.relative_to(folder).as_posix()
            if file.is_file() and file.suffix != ".rs" and LICENCE_FILE.search(path):
                text = file.read_text(encoding="utf-8", errors="replace").strip()
                texts.setdefault(text, []).append(f"{name}: {path}")
    for text, files in texts.items():
        lines += ["", "=" * 80, *files, "", text]
    return "\n".join(lines) + "\n"


def pack(built: str, system: str, output: str) -> None:
    is_windows = os.name == "nt"
    program = Path(built).resolve() / ("playbench.exe" if is_windows else "playbench")
    version = subprocess.check_output([program, "--version"], encoding="utf-8").split()[-1]
    name = f"playbench-{version}-{system}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        for own in OWN_FOLDERS:
            shutil.copytree(own, folder / own)
        for file in [program, *OWN_FILES]:
            shutil.copy(file, folder)
        (folder / "THIRD-PARTY.txt").write_text(notices(), encoding="utf-8")
        archive = Path(output, name).resolve()
        print(shutil.make_archive(str(archive), "zip" if is_windows else "gztar", scratch, name))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    pack(*sys.argv[1:])
