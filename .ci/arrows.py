"""Checks that each folder includes only from the folders that the architecture lets it depend on."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')

# The modules under the world know its value types and nothing else of the API.
VALUE_TYPES = ("carom/types.h", "carom/geometry.h")
ALLOWED: dict[str, tuple[str, ...]] = {
    "include": ("carom/",),
    "base": ("base/", *VALUE_TYPES),
    "broadphase": ("broadphase/", "base/", *VALUE_TYPES),
    "narrowphase": ("narrowphase/", "base/", "carom/outline.h", *VALUE_TYPES),
    "solver": ("solver/", "base/", *VALUE_TYPES),
    "physics": ("physics/", "broadphase/", "narrowphase/", "solver/", "base/", "carom/"),
    "bench": ("bench/", "carom/"),
    "viewer": ("viewer/", "bench/", "carom/"),
}
PROJECT_FOLDERS = {*ALLOWED, "carom", "tests"}


def faults(folder: str, path: Path) -> Iterator[str]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if not match:
            continue
        delimiter, header = match.groups()
        ours = delimiter == '"' or header.split("/")[0] in PROJECT_FOLDERS
        if ours and (".." in header or not header.startswith(ALLOWED[folder])):
            yield f"{path.relative_to(ROOT)}:{number}: {folder}/ may not include {header}"


def main() -> int:
    found = [
        fault for folder in ALLOWED for path in sorted((ROOT / folder).rglob("*.[ch]")) for fault in faults(folder, path)
    ]
    print("\n".join(found) or "Every include follows the arrows.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
