"""The source files that the kernel's accesses come from."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass

from layoutviz.readers.program import Program
from layoutviz.readers.source_files import source_text
from layoutviz.study.reports.report import Report

PART_LINES = 3000
_MOST_FULL_PARTS = 24
_LINES_AROUND = 3
_LEAD_IN_LINES = 300


@dataclass(frozen=True)
class SourcePart:
    """A file, or a stretch of a long one."""

    file: str
    first_line: int
    text: str  # empty if the file is not at hand
    is_whole: bool
    excerpt: tuple[int, ...] = ()  # the numbers of the lines in `text`, if it has only some
    lead_in: tuple[str, ...] = ()  # the lines just before it, where a comment that goes on in it may begin

    def holds(self, file: str | None, line: int | None) -> bool:
        return file == self.file and line is not None and 0 <= line - self.first_line < PART_LINES


def source_parts(program: Program, report: Report, level_name: str) -> list[SourcePart]:
    """Returns the parts that have accesses, the one with the most misses first.

    Of very many parts, the later ones hold only the lines near their accesses, since all go to the window at each edit.
    """
    misses: Counter[tuple[str, int]] = Counter()
    near_accesses: dict[tuple[str, int], set[int]] = defaultdict(set)
    for site in report.before.sites:
        if (file := site.label.file) and (line := site.label.line):
            key = file, (line - 1) // PART_LINES * PART_LINES
            misses[key] += site.counts.get(level_name, 0)
            near_accesses[key].update(range(line - _LINES_AROUND, line + _LINES_AROUND + 1))
    wanted = [key for key, _ in misses.most_common()] or [(file, 0) for file in program.sources][:1]
    lines = {file: source_text(program, file).rstrip("\n").split("\n") for file in dict(wanted)}
    parts = []
    for rank, (file, first) in enumerate(wanted):
        numbered = dict(enumerate(lines[file][first : first + PART_LINES], first + 1))
        excerpt: tuple[int, ...] = ()
        lead_in = tuple(lines[file][max(first - _LEAD_IN_LINES, 0) : first])
        if rank >= _MOST_FULL_PARTS:
            lead_in = ()
            excerpt = tuple(sorted(near_accesses[file, first] & numbered.keys()))
            numbered = {number: numbered[number] for number in excerpt}
        is_whole = len(lines[file]) <= PART_LINES
        parts.append(SourcePart(file, first + 1, "\n".join(numbered.values()), is_whole, excerpt, lead_in))
    return parts
