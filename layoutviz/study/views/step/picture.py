"""What the step view is drawn from: a block of accesses, what each does to a level, and the state before them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.machine.events import CONFLICT, EMPTY
from layoutviz.engine.machine.indexing import line_of, lines_spanned, set_of, with_known_sets
from layoutviz.engine.machine.machine import LevelContents
from layoutviz.engine.machine.observers.logs import ACCESS, CLEANED, HIT, KIND, LINE, LOST, THREAD, VICTIM, WRITE
from layoutviz.engine.machine.policies import policy_of
from layoutviz.engine.numpy_helpers import Bools, Ints
from layoutviz.engine.streams.chunk import Chunk, first_flush_after
from layoutviz.engine.trace.survey.surveyor import MOST_EXACT
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.session import Evaluation
from layoutviz.study.views.step.step_indices import Indices
from layoutviz.study.views.step.step_names import Names
from layoutviz.study.views.step.step_walk import CacheState, RegionFinder, StepRegion, traces_quickly
from layoutviz.study.views.stretches import chain_to, copies_used, counts_at
from layoutviz.study.views.viewpoint import Viewpoint, shown_thread
from layoutviz.targets.model import CacheLevel

SIDES = ("before", "after")
GOALS = ("miss", "conflict miss", "picked access")
PAGE = 32  # the window shows sets from one aligned group of so many
OVERVIEW_SETS = 64
_THIRD = 2048  # of a block, in accesses
_MOST_TOUCHES, _MOST_WORK = 4 * _THIRD, 1 << 22  # on each side of the position; the work is touches times ways
_LAST_LINES = 64  # that are followed one by one, of an access with more lines than a block may have


@dataclass(frozen=True)
class Way:
    """A way that holds a line."""

    line: int
    is_dirty: bool
    age: int  # 0 for the newest: by its fill if the policy `ages_from_fill`, and else by its last touch


class _ReplayedSet:
    """One set. It decides nothing: the events say what hit and what was evicted."""

    def __init__(self, contents: LevelContents, number: int, level: CacheLevel) -> None:
        at = int(np.searchsorted(contents.sets, number))
        lines = contents.lines[at]
        self._policy, self._way_count = policy_of(level), level.ways
        self._by_way: list[int] = lines.tolist()
        self._newest_first = [line for line in lines[np.argsort(-contents.newness[at])].tolist() if line != EMPTY]
        self._dirty = set(lines[contents.dirty[at]].tolist())

    def apply(self, kind: int, line: int, victim: int) -> bool:
        """Applies an event, and tells whether that writes something to the level below."""
        order = self._newest_first
        if kind == WRITE:
            if line in order:
                self._dirty.add(line)
            return line not in self._dirty
        if kind == CLEANED:
            was_dirty = line in self._dirty
            self._dirty.discard(line)
            return was_dirty
        if kind == LOST:
            order.remove(line)
            if not self._policy.is_recency_order:
                self._by_way[self._by_way.index(line)] = EMPTY
            return False
        if kind == HIT:
            if not self._policy.ages_from_fill:
                order.remove(line)
                order.insert(0, line)
            return False
        if not self._policy.is_recency_order:
            self._by_way[self._by_way.index(victim)] = line
        if victim != EMPTY:
            del order[-1 if order[-1] == victim else order.index(victim)]  # a search is slow in a large set
        order.insert(0, line)
        was_dirty = victim in self._dirty
        self._dirty.discard(victim)
        return was_dirty

    def ways(self, most: int) -> list[Way | None]:
        if self._policy.is_recency_order:
            held = [Way(line, line in self._dirty, age) for age, line in enumerate(self._newest_first[:most])]
            return [*held, *[None] * (min(most, self._way_count) - len(held))]
        ages = {line: age for age, line in enumerate(self._newest_first)}
        return [None if line == EMPTY else Way(line, line in self._dirty, ages[line]) for line in self._by_way[:most]]


class SetTable:
    """Replays a block's events. Going on costs only the events in between; going back starts the block again.

    `contents` has each copy of the level that the events concern, by its number.
    """

    def __init__(self, level: CacheLevel, contents: Mapping[int, LevelContents], events: Ints) -> None:
        self._level, self._contents = level, contents
        self._accesses = events[ACCESS]
        places = copies_used(level, events[THREAD]), set_of(events[LINE], level)
        self._events = np.vstack([*places, events[[KIND, LINE, VICTIM]]]).T.tolist()
        self._sets: dict[tuple[int, int], _ReplayedSet] = {}  # by copy and number
        self._done = 0

    def _set(self, copy: int, number: int) -> _ReplayedSet:
        if (copy, number) not in self._sets:
            self._sets[copy, number] = _ReplayedSet(self._contents[copy], number, self._level)
        return self._sets[copy, number]

    def go_through(self, access: int) -> list[bool]:
        """Applies the events up to that access's last, and tells for each whether it writes to the level below."""
        stop = int(np.searchsorted(self._accesses, access, side="right"))
        if stop < self._done:
            self._sets, self._done = {}, 0
        events, self._done = self._events[self._done : stop], stop
        return [self._set(copy, number).apply(kind, line, victim) for copy, number, kind, line, victim in events]

    def ways(self, number: int, most: int = 1 << 62, thread: int = 0) -> list[Way | None]:
        """Returns a set's ways in a thread's copy, with None for an empty one. Under LRU the most recent come first."""
        return self._set(self._level.copy_of(thread), number).ways(most)


@dataclass(frozen=True)
class Beyond:
    """The nearest accesses of each kind on one side of a block."""

    limit: int | None  # the first that was not looked at; None if the run ends before
    goals: dict[str, int]
    sites: dict[int, int]


@dataclass(frozen=True)
class StepBlock:
    """Some thousands of accesses, with all that the window needs to step among them by itself."""

    level: CacheLevel
    above: tuple[str, ...]  # the names of the levels above it
    is_tlb: bool
    is_gpu: bool  # an access is then one line of a warp's request
    names: Names
    start: int
    accesses: Chunk
    indices: Indices
    contents: dict[int, LevelContents]  # by copy of the level: at its start, for the sets that can be shown
    only_thread: int | None  # searches and steps keep to its accesses
    events: Ints  # with accesses counted from its start
    writes_back: Bools  # for each event
    totals: Ints  # at its start, as `CacheState` gives them
    untold: Ints  # the same, for the early lines of a first access that is too long to follow
    final: Ints | None  # the run's misses, and its conflict misses; None while they are still being counted
    beyond: tuple[Beyond, Beyond]
    warm_up: int = 0  # of an estimate: the accesses that the caches have seen before its region; totals are then void

    @property
    def stop(self) -> int:
        return self.start + len(self.accesses)

    def table(self) -> SetTable:
        return SetTable(self.level, self.contents, self.events)

    def events_of(self, position: int) -> slice:
        """Returns the columns of `events` that belong to that access."""
        return slice(*np.searchsorted(self.events[ACCESS], [position - self.start, position - self.start + 1]).tolist())

    def totals_after(self, position: int) -> Ints:
        """Returns the run's totals up to and with that access."""
        stop = self.events_of(position).stop
        totals = np.bincount(self.events[KIND, :stop], minlength=WRITE + 1)[: WRITE + 1]
        totals[WRITE] = np.count_nonzero(self.writes_back[:stop])
        if position >= self.start:
            totals += self.untold
        return totals + self.totals

    def nearest_shown(self, position: int, direction: int) -> int:
        """Returns the nearest access of `only_thread` from `position` on, or `position` if none is known to be near."""
        if self.only_thread is None or not self.start <= position < self.stop:
            return position
        inside = self.start + np.flatnonzero(self.accesses.threads == self.only_thread)
        known = [*self.beyond[0].sites.values(), *inside.tolist(), *self.beyond[1].sites.values()]
        ahead = [access for access in known if (access - position) * direction >= 0]
        return min(ahead or [position], key=lambda access: abs(access - position))

    def seek(self, goal: str, position: int, direction: int, selection: Selection) -> tuple[int, bool] | None:
        """Returns the nearest such access from `position` on, and True; or where to go on looking, and False.

        It returns None if there is no such access. An estimate must not be asked.
        """
        forwards = direction > 0
        beyond = self.beyond[1] if forwards else self.beyond[0]
        if goal in GOALS[:2]:
            kinds = [CONFLICT] if goal == GOALS[1] else list(range(HIT))
            inside = self.events[ACCESS, np.isin(self.events[KIND], kinds)].tolist()
            if self.untold[kinds].any():
                inside.append(0)
            outside = [beyond.goals[goal]] if goal in beyond.goals else []
            if forwards:
                so_far = self.totals_after(self.stop - 1)[kinds].sum()
                may_exist = self.final is None or so_far < self.final[GOALS.index(goal)]
            else:
                may_exist = self.totals[kinds].any()
        else:
            sites = [site for site, named in self.names.sites.items() if named.selection & selection]
            inside, may_exist = np.flatnonzero(np.isin(self.accesses.site, sites)).tolist(), bool(sites)
            outside = [beyond.sites[site] for site in sites if site in beyond.sites]
        if self.only_thread is not None:
            inside = (
                np.intersect1d(inside, np.flatnonzero(self.accesses.threads == self.only_thread)).astype(int).tolist()
            )
        candidates = [self.start + at for at in inside] + outside
        ahead = [access for access in candidates if (access - position) * direction >= 0]
        if ahead:
            return min(ahead) if forwards else max(ahead), True
        return (beyond.limit, False) if may_exist and beyond.limit is not None else None


@dataclass(frozen=True)
class Stepping:
    """The answer to a request for one position."""

    subject: tuple[str, str | None]  # the file and the function
    side: str
    has_sides: bool
    length: int
    position: int
    block: StepBlock | None
    note: str = ""  # why there is no block, or what its accesses leave out


def overview_sets(level: CacheLevel) -> Ints:
    """Returns a few sets that are spread evenly over the level."""
    count = min(level.sets, OVERVIEW_SETS)
    return np.arange(count) * level.sets // count


_REGIONS = Key[RegionFinder]("regions to step through")
_NAMES = Key[Names]("names for steps")


def step(evaluation: Evaluation, view: Viewpoint) -> Stepping:
    """Returns the block round the wanted access. It is exact, but a preview may get an estimate, or no block."""
    level, settings = evaluation.level(view.level), evaluation.settings
    has_sides = bool(settings.passes)
    side = "after" if has_sides and view.step_side == "after" else "before"
    stage = evaluation.after if side == "after" else evaluation.before
    wanted = max(view.step or 0, 0)
    answer = Stepping(
        (settings.file, settings.function), side, has_sides, max(stage.accesses.length, wanted + 1), wanted, None,
        "The exact state of the cache is on its way.",
    )  # fmt: skip
    may_wait = evaluation.is_sampled and evaluation.is_preview
    if may_wait and stage.accesses.length > MOST_EXACT:
        return replace(answer, note=f"Only a run of up to {MOST_EXACT:,} accesses can be stepped through.")
    if may_wait:
        if not (exact_stage := _exact_stage_at_hand(evaluation, stage, level)):
            return answer
        stage, evaluation = exact_stage, evaluation.exact
    elif evaluation.is_sampled:  # nobody will ask again without the budget
        return step(evaluation.exact, replace(view, level=level.name))

    finder = evaluation.result(_REGIONS.of(stage, level), lambda: RegionFinder(stage, chain_to(stage.target, level)))
    answer = replace(answer, length=finder.length, position=max(min(wanted, finder.length - 1), 0))
    if not finder.length:
        uncached = f"{stage.target.words.local.capitalize()} and {stage.target.words.private} memory"
        cause = f"{uncached} bypass them." if stage.target.gpu else "The code makes no load or store."
        return replace(answer, note=f"No access reaches the caches. {cause}")
    region = finder.quick_region(answer.position) if may_wait else finder.region(answer.position)
    if not region:
        return answer
    thread = shown_thread(evaluation, view)
    if thread is not None and view.step is None:  # it opens on the thread's first access
        answer = replace(answer, position=int((region.accesses.threads == thread).argmax()))
    final = None
    if not may_wait or stage.has_counts(tlb=level.is_tlb):
        counts = counts_at(stage, level)
        final = np.array([counts.misses, counts.conflict])
    names = evaluation.result(_NAMES.of(stage), lambda: Names.of(stage, evaluation.program))
    launch = stage.kernel.launch if stage.kernel else None
    note = f"of {launch.sampled:,} sampled {launch.words.group}s" if launch and launch.sampled else ""
    return replace(answer, block=_block(finder, region, answer.position, names, final, thread), note=note)


def _exact_stage_at_hand(preview: Evaluation, stage: Stage, level: CacheLevel) -> Stage | None:
    """Returns the exact run's stage if that has been counted, or if it has been traced and that was quick."""
    exact, before = preview.exact_stage(stage), preview.exact_stage(preview.before)
    return exact if exact and before and (exact.has_counts(tlb=level.is_tlb) or traces_quickly(before)) else None


def _extent(chain: Sequence[CacheLevel], region: StepRegion, position: int) -> slice | None:
    """Returns the part of the region round the position in which touches stay few; None if its access has too many.

    The events do not show a flush, so the block ends at one, and the next block starts from what it left.
    """
    start = max(position // _THIRD - 1, 0) * _THIRD - region.start
    start, stop = max(start, 0), start + 3 * _THIRD
    near, at = region.accesses[start:stop], position - region.start
    _, touches = lines_spanned(near.address, near.size, chain[0].line)
    touches *= max(chain[0].line // min(level.line for level in chain), 1)
    most = max(min(_MOST_TOUCHES, _MOST_WORK // chain[-1].ways), _LAST_LINES)
    earlier, later = touches[: at - start][::-1], touches[at - start :]
    if later[0] > most:
        return None
    start = at - int(np.searchsorted(np.cumsum(earlier), most, "right"))
    stop = at + int(np.searchsorted(np.cumsum(later), most, "right"))
    flushes = region.accesses.flushes
    following = first_flush_after(flushes, at)
    if following > 0:
        start = max(start, flushes[following - 1].after + 1)
    if following < len(flushes):
        stop = min(stop, flushes[following].after + 1)
    return slice(start, stop)


def _last_lines(access: Chunk, state: CacheState, line_bytes: int) -> Chunk:
    """Runs all but the last lines of a long access, and returns those."""
    address, end = int(access.address[0]), int(access.address[0] + access.size[0])
    cut = max((end // line_bytes - _LAST_LINES) * line_bytes, address)
    if cut > address:
        state.run(replace(access, size=np.array([cut - address])))
    return replace(access, address=np.array([cut]), size=np.array([end - cut]))


def _beyond(region: StepRegion, places: Ints, limit: int | None, thread: int | None) -> Beyond:
    """Looks through those places in the region, which come the nearest first."""
    if thread is not None:
        places = places[region.accesses.threads.take(places) == thread]
    nearest = (places[has_miss.take(places)][:1].tolist() for has_miss in region.misses)
    goals = {goal: region.start + place[0] for goal, place in zip(GOALS, nearest, strict=False) if place}
    sites, firsts = np.unique(region.accesses.site.take(places), return_index=True)
    return Beyond(limit, goals, dict(zip(sites.tolist(), (places.take(firsts) + region.start).tolist(), strict=True)))


def _block(
    finder: RegionFinder, region: StepRegion, position: int, names: Names, final: Ints | None, thread: int | None
) -> StepBlock:
    chain, level = finder.chain, finder.chain[-1]
    extent = _extent(chain, region, position)
    part = extent or slice(position - region.start, position - region.start + 1)
    state = region.state_at(region.start + part.start)
    accesses, totals = region.accesses[part].without_flushes(), state.totals()
    events = state.events_of(accesses if extent else _last_lines(accesses, state, chain[0].line))
    touched_lines = np.append(events[LINE], line_of(accesses.address, level.line))
    touched_sets = set_of(touched_lines, level)
    near = (np.unique(touched_sets // PAGE)[:, None] * PAGE + np.arange(PAGE)).ravel()
    sets = np.union1d(near[near < level.sets], overview_sets(level))
    threads = np.union1d(events[THREAD], accesses.threads).tolist()
    contents = {level.copy_of(user): state.machine.contents(sets, user) for user in threads}
    earlier, later = np.arange(part.start)[::-1], np.arange(part.stop, len(region.accesses))
    held_lines = [copy.lines[copy.lines != EMPTY] for copy in contents.values()]
    return StepBlock(
        level=with_known_sets(level, np.concatenate([touched_lines, *held_lines])),
        above=tuple(upper.name for upper in chain[:-1]),
        is_tlb=level.is_tlb,
        is_gpu=bool(finder.stage.target.gpu),
        names=names,
        start=region.start + part.start,
        accesses=accesses,
        indices=region.indices[part],
        contents=contents,
        only_thread=thread,
        events=events,
        writes_back=np.array(SetTable(level, contents, events).go_through(len(accesses)), bool),
        totals=totals,
        untold=state.totals() - totals,
        final=final,
        beyond=(
            _beyond(region, earlier, region.start - 1 if region.start else None, thread),
            _beyond(region, later, region.stop if region.stop < finder.length else None, thread),
        ),
        warm_up=region.warm_up,
    )
