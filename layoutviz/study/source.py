"""The kernel's source, with each line's misses."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, read_bytes
from layoutviz.readers.compiler import LANGUAGES
from layoutviz.readers.program import Program
from layoutviz.study.report import Report, StageReport

# Debug info can name any path. Only source files are opened, so that IR cannot put other files on the screen.
_SOURCE_SUFFIXES = frozenset(
    (*LANGUAGES, ".h", ".hh", ".hpp", ".hxx", ".cu", ".rs", ".f", ".f90", ".f95", ".f03", ".zig")
)
_MOST_LINES = 2000


@dataclass(frozen=True)
class SourceView:
    file: str
    first_line: int
    lines: list[str]  # empty if the file is not at hand
    before: dict[int, int]  # line number: misses
    after: dict[int, int]


def _misses(stage: StageReport, level_name: str) -> Counter[tuple[str, int]]:
    level = stage.level(level_name)
    counts: Counter[tuple[str, int]] = Counter()
    for blame in level.by_access or ():
        if blame.file and blame.line:
            counts[blame.file, blame.line] += blame.misses
    return counts


def _text(program: Program, file: str) -> str:
    """Where the file has moved, it is looked for beside the input."""
    if file in program.sources:
        return program.sources[file]
    path, home = Path(file), Path(program.name).parent
    for candidate in (path, home / path, home / path.name, home.parent / path):
        try:
            if candidate.suffix.lower() in _SOURCE_SUFFIXES and candidate.is_file():
                return decode(read_bytes(candidate))
        except (InputError, OSError, ValueError):
            continue
    return ""


def source_view(program: Program, report: Report, level_name: str) -> SourceView | None:
    """The file that holds the line with the most misses."""
    before, after = _misses(report.before, level_name), _misses(report.after, level_name)
    if not before:
        return next(
            (SourceView(file, 1, text.split("\n")[:_MOST_LINES], {}, {}) for file, text in program.sources.items()),
            None,
        )
    file, hottest = before.most_common(1)[0][0]
    first = max(hottest - _MOST_LINES // 2, 1)
    text = _text(program, file).rstrip("\n")
    by_line = [{line: count for (name, line), count in side.items() if name == file} for side in (before, after)]
    return SourceView(file, first, text.split("\n")[first - 1 :][:_MOST_LINES] if text else [], by_line[0], by_line[1])
