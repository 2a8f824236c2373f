"""What every picture has in common: the user's choices that it is drawn for, and the scene that it is drawn from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from layoutviz.study.accesses.selection import Selection
from layoutviz.study.reports.report import Report
from layoutviz.study.session import Evaluation
from layoutviz.targets.model import CacheLevel, Target

Side = Literal["before", "after"]  # the passes
BOTH_SIDES: tuple[Side, ...] = ("before", "after")
MOST_CHOICES = 200  # entries of a page's drop-down list; the chosen one is listed even if it ranks lower


@dataclass(frozen=True, kw_only=True)
class Viewpoint:
    """Says which part of the results the pictures show. None leaves the choice to the picture."""

    level: str | None = None
    window: int | None = None
    first_window: int = 0  # counts only where `window` is given
    sets_start: int | None = None  # an access, in place of `first_window`
    sets_region: tuple[int, ...] | None = None  # in place of both: first access, accesses, first set, sets (0: all)
    merge_start: int | None = None
    access: int | None = None
    array: str | None = None
    array_slice: tuple[int, ...] | None = None  # the subscripts that are held fixed, from rank 3
    array_region: tuple[int, ...] | None = None  # first row, rows, first column, columns
    colouring: str | None = None  # of the array map
    sets_colouring: str | None = None
    access_class: str | None = None  # the class, space or kind that the heatmaps show
    thread: int | None = None  # the one whose accesses the pictures of the caches show
    request: int | None = None  # its number among those of `access`
    evictions_by: str | None = None
    step: int | None = None  # the access that the step view has reached
    step_side: str | None = None
    exhibit: str | None = None  # the title of the one among the details, or its plugin's name
    diff_stage: int | None = None  # the one pass whose change the diff shows, by its place among those that run


def shown_thread(evaluation: Evaluation, view: Viewpoint) -> int | None:
    """Returns the thread that the pictures keep to. One that does not run was chosen for other settings."""
    is_one_of_several = view.thread is not None and evaluation.threads > max(view.thread, 1)
    return view.thread if is_one_of_several else None


# Computes a picture's data in the worker. It must be a top-level function, so that it can be pickled.
PictureSource = Callable[[Evaluation, Viewpoint], Any]


@dataclass(frozen=True)
class Scene:
    """Holds all that one picture and its headline need."""

    report: Report
    target: Target
    level: CacheLevel
    view: Viewpoint
    source: PictureSource
    data: Any  # what `source` returned
    threads: int  # that ran; 0 if the input is not code that starts any
    has_passes: bool = False  # whether any is ticked, so that there is something to compare
    # The window sets the rest on a finished scene. They change what is drawn, and never `data`.
    side: Side | None = None  # the only one to draw; None draws both if a pass is ticked
    title: str = ""  # plain text, in bold before the heading of a side that is drawn alone
    hides_figures: bool = False  # a lesson waits for a prediction, so no count and no verdict is written

    @property
    def sides(self) -> tuple[Side, ...]:
        """The sides that are drawn, from left to right."""
        if self.side:
            return (self.side,)
        return BOTH_SIDES if self.has_passes else ("before",)

    @property
    def side_names(self) -> dict[Side, str]:
        """The bold word in front of each drawn side's heading. A side that is alone has only the title, if any."""
        if len(self.sides) == 1:
            return {self.sides[0]: self.title}
        return {side: side.capitalize() for side in self.sides}

    @property
    def side_data(self) -> dict[Side, Any]:
        """What `data` holds for each drawn side, in a picture whose data has a `before` and an `after`."""
        if self.data is None:
            return {}
        return {side: getattr(self.data, side) for side in self.sides}


@dataclass(frozen=True)
class AccessChoice:
    """One entry in the list of a picture that shows one access at a time."""

    access: int  # its number among the accesses before the passes, in the order of the code
    label: str
    selection: Selection
