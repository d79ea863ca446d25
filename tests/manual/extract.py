"""Gathers the C samples of Markdown pages into one source file: extract.py OUTPUT PAGE...

A sample is a run of statements, which is given an empty `world`. Its includes, its `main`, and whatever starts a line
with `static` or `typedef` are lifted out to file scope, where the samples after it can use them too.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

BLOCK = re.compile(r"^```c\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_SCOPE = re.compile(r"^#include.*$|^(static|typedef|int main)(.*[;}]$|(?s:.*?)^}.*$)", re.MULTILINE)
PREAMBLE = """#undef NDEBUG
#include "tests/manual/runner.h"
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#define carom_world_create create_watched_world
"""


class Sample(NamedTuple):
    page: Path
    line: int
    code: str


def samples_of(page: Path) -> Iterator[Sample]:
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        yield Sample(page, text.count("\n", 0, block.start(1)) + 1, block[1])


def as_function(sample: Sample, name: str) -> str:
    def marked(offset: int, code: str) -> str:
        line = sample.line + sample.code.count("\n", 0, offset)
        return f'#line {line} "{sample.page.as_posix()}"\n{code}\n'

    lifted = "".join(marked(match.start(), match[0]) for match in FILE_SCOPE.finditer(sample.code))
    body = FILE_SCOPE.sub(lambda match: "\n" * match[0].count("\n"), sample.code)
    if "int main(" in lifted:
        lifted = lifted.replace("int main(", f"static int {name}_main(")
        body = f"assert({name}_main() == 0);"
    return f"{lifted}static void {name}(carom_world *world) {{\n(void)world;\n{{\n{marked(0, body)}}}\n}}\n"


def main(output: Path, pages: list[Path]) -> None:
    samples = [sample for page in pages for sample in samples_of(page)]
    functions = "".join(as_function(sample, f"sample_{i}") for i, sample in enumerate(samples))
    rows = "".join(f'{{"{sample.page.name}:{sample.line}", sample_{i}}},\n' for i, sample in enumerate(samples))
    output.write_text(f"{PREAMBLE}{functions}const sample samples[] = {{\n{rows}{{NULL, NULL}}}};\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), [Path(page) for page in sys.argv[2:]])
