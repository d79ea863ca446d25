"""Checks that the public headers declare exactly the functions in exports.txt, with the types that it gives,
and that each one states the thread safety that its signature implies."""

import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parent.parent / "include" / "carom"
DECLARATION = re.compile(r"^CAROM_API ([^(;]*?) ?(carom_\w+)\(([^;]*)\);", re.MULTILINE)
DOCUMENTED = re.compile(r"((?:^///.*\n)*)^(?:CAROM_API|static inline) [^(]*?(carom_\w+)\(([^)]*)", re.MULTILINE)
PARAMETER_NAME = re.compile(r"(?<=[ *])\w+(?=(\[\d+\])?$)")


def signature(result: str, name: str, parameters: str) -> str:
    types = (PARAMETER_NAME.sub("", " ".join(parameter.split())).strip() for parameter in parameters.split(","))
    return f"{name} ({', '.join(types)}) -> {result}"


def declared() -> set[str]:
    texts = (header.read_text(encoding="utf-8") for header in HEADERS.glob("*.h"))
    return {signature(*match) for text in texts for match in DECLARATION.findall(text)}


def misstated_threads() -> list[str]:
    wrong = []
    for header in HEADERS.glob("*.h"):
        for comment, name, parameters in DOCUMENTED.findall(header.read_text(encoding="utf-8")):
            subject = re.match(r"(const )?carom_(world|snapshot) \*", parameters)
            expected = "any" if not subject else "shared" if subject[1] else "exclusive"
            if f"Threads: {expected}" not in comment:
                wrong.append(f'{name} should say "Threads: {expected}."')
    return wrong


def main() -> int:
    listed = set((HERE / "exports.txt").read_text(encoding="utf-8").splitlines())
    found = declared()
    for line in sorted(listed - found):
        print(f"Released, and now changed or gone: {line}")
    for line in sorted(found - listed):
        print(f"Not yet in exports.txt: {line}")
    wrong = misstated_threads()
    for line in wrong:
        print(line)
    return 0 if listed == found and not wrong else 1


if __name__ == "__main__":
    sys.exit(main())
