"""Shows a suggestion's patch: among the advice for a reader, or alone for `patch -p1`."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from layoutviz.cli.text import printable, warn

if TYPE_CHECKING:
    from layoutviz.study.advice import Advice, Suggestion

_MOST_LINES = 60
_NO_PATCH = 1


def patch_lines(cure: Suggestion) -> list[str]:
    """Returns the start of the diff, or else why there is none and what to change."""
    if not cure.source_patch:
        return [line for line in (cure.no_patch, *cure.instructions) if line]
    lines = cure.source_patch.readable_lines
    if len(lines) > _MOST_LINES:
        lines = [*lines[:_MOST_LINES], f"… and {len(lines) - _MOST_LINES:,} more lines, which --json has"]
    return [*lines, *cure.source_patch.notes]


def print_patch(result: Advice) -> int:
    """Prints the first advice's diff, byte for byte. All else goes to standard error. Returns the exit status."""
    if not result.advice:
        warn(result.idle_loops.message if result.idle_loops else "nothing that was tried helps, so there is no patch")
        return 0
    best = result.advice[0]
    if not best.source_patch:
        lines = [f"the best advice is “{best.title}”: {best.effect}", best.summary, *patch_lines(best)]
        if ranks := [rank for rank, cure in enumerate(result.advice, 1) if cure.patch]:
            lines.append(f"Advice {ranks[0]} has a patch, which advise shows without --patch.")
        warn("\n".join(lines))
        return _NO_PATCH
    for note in best.source_patch.notes:
        warn(note)
    if (folder := best.source_patch.folder) != Path.cwd().resolve():
        warn(f"the files lie outside the current folder, so apply this with: patch -p1 -d {shlex.quote(str(folder))}")
    if sys.stdout.isatty():
        print(printable("\n".join(best.source_patch.readable_lines)))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(best.patch.encode(errors="surrogateescape"))
    return 0
