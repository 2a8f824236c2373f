"""The target's assembly, before and after the passes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from layoutviz.gui.code.code_gutter import PlacedSites, SourceLine, accesses_by_line, columns, placed, source_line
from layoutviz.gui.code.diff_view import DiffPanes, DiffSide
from layoutviz.gui.code.syntax import ASSEMBLY
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.veil import FORGOTTEN, Veil
from layoutviz.study.reports.report import Report, change
from layoutviz.study.reports.site_figures import SiteFigures
from layoutviz.study.settings import Settings
from layoutviz.study.views.code.assembly import AssemblyDiff, AssemblyJob, PlacedLine
from layoutviz.units import counted

_WIDEST_LINE, _LETTERS = 300, 42
_TOUCHES_MEMORY = re.compile(r"\s+(?!lea)(?:\w*(?:load|store)|ds_|\S+\s[^#;/]*(?:\(|(?<![sv])\[))")
_ABOUT = (
    "The numbers are source lines. A line's figures stand at its first instruction that touches memory.\n"
    "LLVM's own loop strength reduction and load merging are off.\n"
    "Loops are vectorised only as far as your compiler flags ask: -O2 with -march= gives that processor's full width."
)


def _text(line: PlacedLine) -> str:
    text = re.sub(r"^\t", "  ", line.text).expandtabs(12)[:_WIDEST_LINE]
    return re.sub(r" {3,}(?=# |//|; )", "  ", text)


def _anchors(lines: Sequence[PlacedLine | None]) -> dict[SourceLine, int]:
    """Returns the row for each source line's figures: its first that touches memory, or else its first."""
    first: dict[SourceLine, int] = {}
    touching: dict[SourceLine, int] = {}
    for row, line in enumerate(lines):
        if line and line.source_line:
            rows = touching if _TOUCHES_MEMORY.match(line.text) else first
            rows.setdefault((line.source_file, line.source_line), row)
    return first | touching


class AssemblyView(DiffPanes):
    """Shows the diff of the assembly. It compiles in a process of its own, and only while it is shown."""

    def __init__(self) -> None:
        super().__init__("Assembly", ASSEMBLY, _LETTERS)
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._take)
        self.runner.finished.connect(self._catch_up)
        self._settings: Settings | None = None
        self._asked: Settings | None = None
        self._answered = False
        self._code: AssemblyDiff | None = None
        self._listings: list[tuple[DiffSide, dict[SourceLine, int]]] = []
        self._figures: tuple[Report, str] | None = None  # and the level's name
        self.veil = Veil(self, "Out of date: compiling…")
        for pane in (self.before, self.after):
            pane.title.setToolTip(tooltip(_ABOUT))

    def follow(self, settings: Settings) -> None:
        self._settings = settings
        self.veil.follow(settings)
        if self.isVisible():
            self._ask()

    def show_figures(self, report: Report, level_name: str) -> None:
        self._figures = report, level_name
        if self._answered and self._asked == self._settings:
            self._show()

    def forget(self) -> None:
        """Marks the code as out of date, because the file may have changed."""
        self._asked = None
        self.veil.forget()
        for pane in self.panes:
            pane.set_accesses({})

    def showEvent(self, _: object) -> None:
        self._ask()

    def _ask(self) -> None:
        """Starts compiling. Work on the same file is left to finish, or a dragged slider would start many processes."""
        if not self._settings or self._settings == self._asked:
            return
        if self.runner.running and self._asked and self._asked.file == self._settings.file:
            return
        self._asked, self._answered = self._settings, False
        if not self._code:
            self.veil.holds_for(None)
            self.say("Compiling…")
        self.runner.start([AssemblyJob(self._settings)])

    def _catch_up(self) -> None:
        if self._answered and self.isVisible():
            self._ask()

    def _take(self, answer: AssemblyDiff | str) -> None:
        self._answered = True
        self._code = None if isinstance(answer, str) else answer
        self.veil.holds_for(self._asked or FORGOTTEN)
        if isinstance(answer, str):
            self.say(answer)
            return
        self._listings = []
        for lines in ([row.before for row in answer.rows], [row.after for row in answer.rows]):
            side = DiffSide(
                [_text(line) if line else None for line in lines],
                [line.source_line if line else None for line in lines],
            )
            self._listings.append((side, _anchors(lines)))
        self._show()

    def _show(self) -> None:
        if not (code := self._code):
            return
        report, level_name = self._figures or (None, "")
        old_sites, new_sites = (report.before.sites, report.after.sites) if report else ([], [])
        by_line = accesses_by_line(old_sites)
        machine = code.cpu or code.triple
        old, new = (counted(count, "instruction") for count in code.instructions)

        def side(number: int, sites: Sequence[SiteFigures], title: str) -> tuple[DiffSide, PlacedSites]:
            listing, anchors = self._listings[number]
            lines = (row.after if number else row.before for row in code.rows)
            keys = ((row, (line.source_file, line.source_line)) for row, line in enumerate(lines) if line)
            accesses = {row: by_line[key] for row, key in keys if key in by_line}
            placed_sites = placed(sites, lambda site: anchors.get(source_line(site)))
            return replace(listing, accesses=accesses, title=title), placed_sites

        before, old_placed = side(0, old_sites, f"before: {old} for {machine}")
        after, new_placed = side(1, new_sites, f"after: {new}")
        shown = columns(old_placed, new_placed, level_name, is_estimate=bool(report and not report.exact))
        title = f"{change(*code.instructions)} instructions for {machine}; by source line"
        self.show_sides(before, after, shown, title)
