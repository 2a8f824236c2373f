"""What the step view is drawn from: a block of accesses, what each does to a level, and the state before them."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.cache.classify import CONFLICT
from layoutviz.engine.machine.cache.touches import line_of
from layoutviz.engine.machine.observers.watched import ACCESS, HIT, KIND, LINE, WRITE, Contents, Watched
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.flushes import stretch_between_flushes
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.session import Evaluation
from layoutviz.study.views.pictures import Viewpoint
from layoutviz.study.views.step.step_indices import Indices
from layoutviz.study.views.step.step_names import Names
from layoutviz.study.views.step.step_table import Table
from layoutviz.study.views.step.step_walk import Region, Walk
from layoutviz.targets.model import CacheLevel

SIDES = ("before", "after")
GOALS = ("miss", "conflict miss", "picked access")
PAGE = 32  # the window shows sets from one aligned group of so many
OVERVIEW_SETS = 64
_THIRD = 2048  # of a block, in accesses
_MOST_TOUCHES, _MOST_WORK = 4 * _THIRD, 1 << 22  # on each side of the position; the work is touches times ways
_LAST_LINES = 64  # that are followed one by one, of an access with more lines than a block may have


@dataclass(frozen=True)
class Beyond:
    """The nearest accesses of each kind on one side of a block."""

    limit: int | None  # the first that was not looked at; None if the run ends before
    goals: dict[str, int]
    sites: dict[int, int]


@dataclass(frozen=True)
class Block:
    level: CacheLevel
    above: tuple[str, ...]  # the names of the levels above it
    is_tlb: bool
    is_gpu: bool  # an access is then one line of a warp's request
    names: Names
    start: int
    accesses: Chunk
    indices: Indices
    contents: Contents  # at its start, for the sets that can be shown
    events: Ints  # with accesses counted from its start
    writes_back: Bools  # for each event
    totals: Ints  # at its start, as `Watched` gives them
    untold: Ints  # the same, for the early lines of a first access that is too long to follow
    final: Ints  # the run's misses, and its conflict misses
    beyond: tuple[Beyond, Beyond]

    @property
    def stop(self) -> int:
        return self.start + len(self.accesses)

    def table(self) -> Table:
        return Table(self.level, self.contents, self.events)

    def events_of(self, position: int) -> slice:
        return slice(*np.searchsorted(self.events[ACCESS], [position - self.start, position - self.start + 1]).tolist())

    def totals_after(self, position: int) -> Ints:
        stop = self.events_of(position).stop
        found = np.bincount(self.events[KIND, :stop], minlength=WRITE + 1)
        found[WRITE] = np.count_nonzero(self.writes_back[:stop])
        totals: Ints = self.totals + found + self.untold * (position >= self.start)
        return totals

    def seek(self, goal: str, position: int, direction: int, selection: Selection) -> tuple[int, bool] | None:
        """The nearest such access from `position` on, and True; or where to go on looking; or None if there is none."""
        beyond, forwards = self.beyond[direction > 0], direction > 0
        if goal in GOALS[:2]:
            kinds = [CONFLICT] if goal == GOALS[1] else list(range(HIT))
            found = [0] * bool(self.untold[kinds].any())
            found += self.events[ACCESS, np.isin(self.events[KIND], kinds)].tolist()
            outside = [beyond.goals[goal]] if goal in beyond.goals else []
            counted = (self.totals_after(self.stop - 1) if forwards else self.totals)[kinds].sum()
            may_exist = counted < self.final[GOALS.index(goal)] if forwards else counted > 0
        else:
            sites = [site for site, own in self.names.sites.items() if own.selection & selection]
            found, may_exist = np.flatnonzero(np.isin(self.accesses.site, sites)).tolist(), bool(sites)
            outside = [beyond.sites[site] for site in sites if site in beyond.sites]
        ahead = [own for own in (*(self.start + at for at in found), *outside) if (own - position) * direction >= 0]
        if ahead:
            return min(ahead) if forwards else max(ahead), True
        return (beyond.limit, False) if may_exist and beyond.limit is not None else None


@dataclass(frozen=True)
class Stepping:
    subject: tuple[str, str | None]  # the file and the function
    side: str
    has_sides: bool
    length: int
    position: int
    block: Block | None
    note: str = ""  # why there is no block, or what its accesses leave out


def overview_sets(level: CacheLevel) -> Ints:
    count = min(level.sets, OVERVIEW_SETS)
    return np.arange(count) * level.sets // count


def step(evaluation: Evaluation, view: Viewpoint) -> Stepping:
    level, settings, exact = evaluation.level(view.level), evaluation.settings, evaluation.session.exact
    has_sides = bool(settings.passes)
    side = SIDES[has_sides and view.step_side == "after"]
    stage: Stage | None = evaluation.after if side == "after" else evaluation.before
    assert stage
    wanted = max(view.step or 0, 0)
    waiting = Stepping(
        (settings.file, settings.function), side, has_sides, max(stage.accesses.length, wanted + 1), wanted, None,
        "The exact state of the cache is on its way.",
    )  # fmt: skip
    may_wait, session = evaluation.is_sampled and exact is not evaluation.session, evaluation.session
    if may_wait:
        stage, session = evaluation.exact_stages[side == "after"], exact
        if not (stage and stage.has_counts(tlb=level is evaluation.target.tlb)):
            return waiting
    elif evaluation.is_sampled:  # nobody will ask again without the budget
        return step(exact.evaluate(replace(settings, budget=None)), replace(view, level=level.name))
    chosen, caches, is_tlb = stage, evaluation.target.caches, level is evaluation.target.tlb
    chain = (level,) if is_tlb else caches[: caches.index(level) + 1]
    walk = session.kept((Walk, stage, level), lambda: Walk(chosen, chain, is_tlb=is_tlb))
    known = replace(waiting, length=walk.length, position=max(min(wanted, walk.length - 1), 0))
    if not walk.length:
        cause = "Local and private memory bypass them." if stage.target.gpu else "The code makes no load or store."
        return replace(known, note=f"No access reaches the caches. {cause}")
    if may_wait and not walk.is_near(known.position):
        return known
    names = session.kept((Names, stage), lambda: Names.of(chosen, evaluation.program))
    launch = stage.kernel.launch if stage.kernel else None
    note = f"of {launch.sampled:,} sampled work-groups" if launch and launch.sampled else ""
    return replace(known, block=_block(walk, known.position, names), note=note)


def _extent(walk: Walk, region: Region, position: int) -> tuple[int, int, bool]:
    """Round the position, as far as the touches stay few. Also whether its own access alone has too many.

    The events do not show a flush, so the block ends at one, and the next block starts from what it left.
    """
    start = max(position // _THIRD - 1, 0) * _THIRD
    start, stop = max(start, region.start), min(start + 3 * _THIRD, region.stop)
    first, own = walk.chain[0].line, region.accesses[start - region.start : stop - region.start]
    touches = line_of(own.address + own.size - 1, first) - line_of(own.address, first) + 1
    touches *= max(first // min(level.line for level in walk.chain), 1)
    most, at = max(min(_MOST_TOUCHES, _MOST_WORK // walk.chain[-1].ways), _LAST_LINES), position - start
    if touches[at] > most:
        return position, position + 1, True
    before, after = (int(np.searchsorted(np.cumsum(own), most, "right")) for own in (touches[:at][::-1], touches[at:]))
    flushes, offset = region.accesses.flushes, region.start
    start, stop = stretch_between_flushes(
        flushes, position - offset, position - before - offset, position + after - offset
    )
    return start + offset, stop + offset, False


def _last_lines(access: Chunk, caches: Watched, line: int) -> Chunk:
    """Runs all the others."""
    address, end = int(access.address[0]), int(access.address[0] + access.size[0])
    cut = max((end // line - _LAST_LINES) * line, address)
    if cut > address:
        caches.run(replace(access, size=np.array([cut - address])))
    return replace(access, address=np.array([cut]), size=np.array([end - cut]))


def _beyond(region: Region, places: Ints, limit: int | None) -> Beyond:
    """`places` are in the region, the nearest first."""
    flagged = (places[flags.take(places)][:1].tolist() for flags in region.misses)
    goals = {goal: region.start + found[0] for goal, found in zip(GOALS, flagged, strict=False) if found}
    sites, firsts = np.unique(region.accesses.site.take(places), return_index=True)
    return Beyond(limit, goals, dict(zip(sites.tolist(), (places.take(firsts) + region.start).tolist(), strict=True)))


def _block(walk: Walk, position: int, names: Names) -> Block:
    stage, level, region = walk.stage, walk.chain[-1], walk.region(position)
    start, stop, is_long = _extent(walk, region, position)
    own, caches = slice(start - region.start, stop - region.start), region.caches_at(start)
    accesses, totals = region.accesses[own].without_flushes(), caches.totals()
    followed = _last_lines(accesses, caches, walk.chain[0].line) if is_long else accesses
    events = np.concatenate(list(caches.copy().events(followed)), axis=1)
    homes = np.append(events[LINE], line_of(accesses.address, level.line)) % level.sets
    near = (np.unique(homes // PAGE)[:, None] * PAGE + np.arange(PAGE)).ravel()
    contents = caches.contents(np.union1d(near[near < level.sets], overview_sets(level)))
    final = stage.counts(tlb=walk.is_tlb)[len(walk.chain) - 1]
    return Block(
        level=level,
        above=tuple(upper.name for upper in walk.chain[:-1]),
        is_tlb=walk.is_tlb,
        is_gpu=bool(stage.target.gpu),
        names=names,
        start=start,
        accesses=accesses,
        indices=region.indices[own],
        contents=contents,
        events=events,
        writes_back=np.array(Table(level, contents, events).go_through(stop), bool),
        totals=totals,
        untold=caches.totals() - totals,
        final=np.array([final.misses, final.conflict]),
        beyond=(
            _beyond(region, np.arange(own.start)[::-1], region.start - 1 if region.start else None),
            _beyond(
                region, np.arange(own.stop, len(region.accesses)), region.stop if region.stop < walk.length else None
            ),
        ),
    )
