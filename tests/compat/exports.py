"""Checks that the public headers declare exactly the functions in exports.txt, with the types that it gives."""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parent.parent / "include" / "carom"
DECLARATION = re.compile(r"^CAROM_API ([^(;]*?) ?(carom_\w+)\(([^;]*)\);", re.MULTILINE)
PARAMETER_NAME = re.compile(r"(?<=[ *])\w+(?=(\[\d+\])?$)")


def signature(result: str, name: str, parameters: str) -> str:
    types = (PARAMETER_NAME.sub("", " ".join(parameter.split())).strip() for parameter in parameters.split(","))
    return f"{name} ({', '.join(types)}) -> {result}"


def declared() -> set[str]:
    texts = (header.read_text(encoding="utf-8") for header in HEADERS.glob("*.h"))
    return {signature(*match) for text in texts for match in DECLARATION.findall(text)}


def main() -> int:
    listed = set((HERE / "exports.txt").read_text(encoding="utf-8").splitlines())
    found = declared()
    for line in sorted(listed - found):
        print(f"Released, and now changed or gone: {line}")
    for line in sorted(found - listed):
        print(f"Not yet in exports.txt: {line}")
    return 0 if listed == found else 1


if __name__ == "__main__":
    sys.exit(main())
