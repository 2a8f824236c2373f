"""Scales the hazards of the windows, such as 4K aliasing and straddled lines, up to the whole trace."""

from __future__ import annotations

from collections import Counter
from typing import TypeVar

import numpy as np

from layoutviz.engine.estimate.sample import Window, WindowSample, scatter
from layoutviz.engine.machine.hazards import AccessWalk, Hazards, accesses_for_walk, find_hazards, find_walks
from layoutviz.engine.machine.prefetching import Unforeseen
from layoutviz.engine.numpy_helpers import Floats
from layoutviz.engine.streams.runs import SITE
from layoutviz.engine.trace.survey.outline import ScoutedLoop, TraceOutline
from layoutviz.engine.trace.trace import Trace

Key = TypeVar("Key", int, tuple[int, int])  # a site, or a pair that begins with one
_HAZARD_SHARE = 8  # hazards are looked for in this part of the sample
_FEWEST_ACCESSES = 3 << 14  # in all windows together
_MOST_OPENINGS, _LONGEST_OPENING = 6, 160_000


def estimate_hazards(sample: WindowSample, line: int, *, aliasing: bool, walks: bool = True) -> Hazards:
    """Returns the hazards of the whole trace, with their errors, for lines of `line` bytes.

    With `walks`, those are an exact run's, which takes longer; otherwise they are the longest in the windows.
    """
    length = max(sample.size // _HAZARD_SHARE, _FEWEST_ACCESSES) // len(sample.windows)
    windows = [window.middle(length) for window in sample.windows]
    seen = [find_hazards([window.measured], line, aliasing=aliasing) for window in windows]
    scales = sample.scales(windows)
    aliased, aliased_errors = _scaled([hazards.aliased for hazards in seen], windows, scales)
    straddles, straddle_errors = _scaled([hazards.straddles for hazards in seen], windows, scales)
    executions = +Counter(dict(enumerate(sample.trace.site_counts.tolist())))
    sizes = _scaled([hazards.bytes for hazards in seen], windows, scales)[0]
    # A site that no window met may use every byte of the lines that it touches.
    sizes.update({site: count * line for site, count in executions.items() if site not in sizes})
    in_windows = sorted((pair for hazards in seen for pair in hazards.walks.items()), key=lambda pair: pair[1].length)
    found_walks = _walks(sample.trace, line) if walks else dict(in_windows)
    unforeseen = {
        site: Unforeseen.mean([hazards.unforeseen[site] for hazards in seen if site in hazards.unforeseen])
        for site in {site for hazards in seen for site in hazards.unforeseen}
    }
    by_thread = _scaled([hazards.by_thread for hazards in seen], windows, scales)[0]
    errors = aliased_errors, straddle_errors
    return Hazards(aliased, straddles, executions, sizes, found_walks, unforeseen, by_thread, *errors)


def _scaled(counters: list[Counter[Key]], windows: list[Window], scales: Floats) -> tuple[Counter[Key], Counter[Key]]:
    """Returns the counts in the whole run, and their errors."""
    totals, errors = Counter[Key](), Counter[Key]()
    for key in {key: None for counts in counters for key in counts}:
        parts = scales[:, key if isinstance(key, int) else key[0]] * [counts[key] for counts in counters]
        totals[key], errors[key] = round(parts.sum()), round(scatter(windows, parts))
    return +totals, errors


def _walks(trace: Trace, line: int) -> dict[int, AccessWalk]:
    """Returns the sites' walks. An exact run takes them from a site's first executions, so those are traced here."""
    openings: dict[int, tuple[float, float]] = {}  # by site: where it first runs, and the accesses until it runs again
    staying: dict[int, bool] = {}
    start = 0.0
    for part in (trace.outline or TraceOutline()).parts:
        if part.scouted:
            for site, place, spacing in part.scouted.first_accesses(np.array([start])):
                openings.setdefault(site, (place, spacing))
            _note_staying(part.scouted, line, staying)
        start += part.accesses
    busiest_first = np.argsort(-trace.site_counts, kind="stable").tolist()
    wanted = [site for site in busiest_first if trace.site_counts[site] > 2 and not staying.get(site)]
    walks: dict[int, AccessWalk] = {}
    for _ in range(_MOST_OPENINGS):
        if not wanted:
            break
        begin, spacing = openings.get(wanted[0], (0, len(trace.sites)))
        runs = next(trace.windows([max(int(begin) - 1, 0)], min(accesses_for_walk(1.1 * spacing), _LONGEST_OPENING)))
        met = set(np.unique(runs.table[SITE]).tolist())
        served = {wanted[0], *(site for site in wanted if site in met and openings.get(site, (0,))[0] >= begin)}
        walks |= {site: walk for site, walk in find_walks(runs).items() if site in served}
        wanted = [site for site in wanted if site not in served]
    return walks


def _note_staying(nest: ScoutedLoop, line: int, staying: dict[int, bool]) -> None:
    """Notes the sites that move in their own loop by no more than a line a step. No finding asks for their walks."""
    for loop in nest.nest():
        for access in loop.accesses:
            in_one_run = np.diff(loop.parent[access.lanes]) == 0
            moves = abs(np.diff(access.address))[in_one_run]
            is_staying = moves.any() and (moves <= line * np.diff(loop.iteration[access.lanes])[in_one_run]).all()
            staying[access.site] = staying.get(access.site, True) and bool(is_staying)
