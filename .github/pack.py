"""Packs a built program with the web player, the manual, the licences and the credits.

Usage, in the repository's root: pack.py FOLDER_OF_THE_PROGRAM FOLDER_OF_THE_WEB_PLAYER SYSTEM OUTPUT_FOLDER
"""

import json
import os
import plistlib
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypedDict

# The README has the credits for the art.
OWN_FILES = ["README.md", "ARCHITECTURE.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"]
# The manual, and what it links to.
OWN_FOLDERS = ["docs", "clients", "editors", "schemas/json", "examples/caravan", ".github/workflows"]
PROGRAM_BUILD = ["--features", "sound"]
PLAYER_BUILD = ["--no-default-features", "--features", "screens", "--target", "wasm32-unknown-unknown"]
LICENCE_FILE = re.compile(r"(^|/)(licen[cs]e|copying|copyright|notice|unlicense)[^/]*$|^fonts/.*\.txt$", re.IGNORECASE)


class Crate(TypedDict):
    name: str
    version: str
    license: str | None
    authors: list[str]
    repository: str | None
    manifest_path: str


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def crates(build: list[str]) -> list[Crate]:
    """Those from a registry that Cargo builds with these arguments."""
    tree = cargo("tree", *build, "--edges", "normal", "--prefix", "none", "--color", "never")
    used = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--all-features", "--format-version", "1"))["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], "v" + crate["version"]) in used]


def notices(build: list[str]) -> str:
    """Every crate with its licence, and then each different text once, under the files that have it."""
    lines = ["Playbench is built from these crates, whose sources Cargo can fetch by name and version.", ""]
    texts: dict[str, list[str]] = {}
    for crate in crates(build):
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


def make_macos_bundle(folder: Path, version: str) -> None:
    """Moves the program and the player into an app, and leaves a link to the program."""
    contents = folder / "Playbench.app" / "Contents"
    for name, place in [("playbench", "MacOS"), ("playbench-web", "Resources")]:
        (contents / place).mkdir(parents=True)
        (folder / name).rename(contents / place / name)
    (folder / "playbench").symlink_to("Playbench.app/Contents/MacOS/playbench")
    # An .icns of one PNG, of 256 pixels. Each length counts the 8 bytes of its own header.
    icon = Path("runtime/ui/icon.png").read_bytes()
    headers = struct.pack(">4sI4sI", b"icns", len(icon) + 16, b"ic08", len(icon) + 8)
    (contents / "Resources" / "playbench.icns").write_bytes(headers + icon)
    information = {
        "CFBundleExecutable": "playbench",
        "CFBundleIconFile": "playbench",
        "CFBundleIdentifier": "playbench.editor",
        "CFBundleName": "Playbench",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(information))


def pack(built: str, player: str, system: str, output: str) -> None:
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
        (folder / "THIRD-PARTY.txt").write_text(notices(PROGRAM_BUILD), encoding="utf-8")
        shutil.copytree(player, folder / "playbench-web")
        (folder / "playbench-web" / "THIRD-PARTY.txt").write_text(notices(PLAYER_BUILD), encoding="utf-8")
        if system.startswith("macos"):
            make_macos_bundle(folder, version)
        archive = Path(output, name).resolve()
        print(shutil.make_archive(str(archive), "zip" if is_windows else "gztar", scratch, name))


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    pack(*sys.argv[1:])
