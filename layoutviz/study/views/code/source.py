"""The source files that the kernel's accesses come from."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from layoutviz.readers.program import Program
from layoutviz.readers.source_files import source_text
from layoutviz.study.reports.report import Report

PART_LINES = 3000
_MOST_PARTS = 24


@dataclass(frozen=True)
class SourcePart:
    """A file, or a stretch of a long one."""

    file: str
    first_line: int
    text: str  # empty if the file is not at hand
    is_whole: bool

    def holds(self, file: str | None, line: int | None) -> bool:
        return file == self.file and line is not None and 0 <= line - self.first_line < PART_LINES


def source_parts(program: Program, report: Report, level_name: str) -> list[SourcePart]:
    """Returns the parts that have accesses, the one with the most misses first."""
    misses: Counter[tuple[str, int]] = Counter()
    for site in report.before.sites:
        if site.label.file and site.label.line:
            misses[site.label.file, (site.label.line - 1) // PART_LINES * PART_LINES] += site.counts.get(level_name, 0)
    wanted = [key for key, _ in misses.most_common(_MOST_PARTS)] or [(file, 0) for file in program.sources][:1]
    lines = {file: source_text(program, file).rstrip("\n").split("\n") for file in dict(wanted)}
    return [
        SourcePart(file, first + 1, "\n".join(lines[file][first : first + PART_LINES]), len(lines[file]) <= PART_LINES)
        for file, first in wanted
    ]
