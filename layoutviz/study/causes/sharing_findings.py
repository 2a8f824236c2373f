"""Finds the objects whose lines threads keep taking from each other: false sharing, and true sharing."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest

from layoutviz.analysis.threads import OPENMPS_VARIABLES, thread_call_of
from layoutviz.engine.machine.events import COHERENCE
from layoutviz.engine.trace.plan.retries import retried_update
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.pipeline.sharing import Handover, Sharer, threads_in
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, selections_by_label
from layoutviz.study.accesses.selection import NOTHING
from layoutviz.study.causes import cures
from layoutviz.study.causes.finding import Finding
from layoutviz.units import counted, listed

SHARING_KINDS = ("false-sharing", "true-sharing")
# Less than this is what the borders between the threads' shares cause, and the ends of parallel regions.
_FEWEST_MISSES = 100
_LEAST_MISSES_FOR_A_STORE = 0.02
_LEAST_SHARE_OF_TIME = 0.03
_MOST_LINES_FOR_A_THREAD = 16  # if its misses are spread over more, it has no one part that could be padded
_OPENMP_LOCK = ".gomp_critical_user_"
_PART_OF_A_PATH = re.compile(r"[\[(.+][^\[(.+]*")  # a subscript, a member, or bytes into an element
_LIBRARY_INSIDES = re.compile(r"\._[_A-Z].*")  # the members of a mutex, or of a `std::atomic`
_UNLABELLED = SiteLabel("", False)


def sharing_causes(stage: Stage, labels: dict[int, SiteLabel]) -> Iterator[Finding]:
    """Yields a finding for each object, or group of neighbours, in which sharing costs a notable time."""
    if not stage.sharing:
        return
    finder = _SharingCauses(stage, labels)
    handovers = [handover for sharing in stage.sharing.values() for handover in sharing.handovers]
    true = [handover for handover in handovers if handover.is_true]
    # An access that mostly misses on truly shared bytes, as in a common histogram, gains little from any layout.
    balance = Counter[tuple[int, str]]()
    for handover in handovers:
        balance[handover.missing.site, handover.missing.object] += (
            -handover.misses if handover.is_true else handover.misses
        )
    false = [
        handover
        for handover in handovers
        if not handover.is_true and balance[handover.missing.site, handover.missing.object] > 0
    ]
    for of_one_kind in (false, true):
        for names, group in finder.grouped(of_one_kind):
            if finding := finder.finding(names, group):
                yield finding


class _SharingCauses:
    """Words the handovers of one stage."""

    def __init__(self, stage: Stage, labels: dict[int, SiteLabel]) -> None:
        self._stage, self._trace, self._labels = stage, stage.trace, labels
        self._level = stage.target.caches[0]
        self._cycles: dict[int, float] = defaultdict(float)  # by site, for its coherence misses at all levels
        self._misses = [Counter[int]() for _ in stage.target.caches]  # by depth, and then by site
        for depth, counts in enumerate(stage.counts()):
            for (site, _, miss_class), count in counts.by_cause.items():
                if miss_class == COHERENCE:
                    self._misses[depth][site] += count
                    self._cycles[site] += count * stage.time.of_miss(depth, site, COHERENCE)

    def _shown(self, sharer: Sharer) -> str:
        return self._trace.shown_names.get(sharer.object, sharer.object)

    def grouped(self, handovers: list[Handover]) -> list[tuple[list[str], list[Handover]]]:
        """Groups handovers by their object. In false sharing, objects that take lines from each other are one group."""
        groups: list[tuple[set[str], list[Handover]]] = []
        for handover in handovers:
            names = {self._shown(handover.missing)}
            if not handover.is_true:
                names.add(self._shown(handover.taking))
            has_openmps_lock = any(name.startswith(_OPENMP_LOCK) for name in names)
            if OPENMPS_VARIABLES in names or (has_openmps_lock and not handover.is_true):  # users cannot move those
                continue
            met = [group for group in groups if group[0] & names] or [(names, [])]
            groups = [met[0], *(group for group in groups if not group[0] & names)]
            for other_names, others in [*met[1:], (names, [handover])]:
                met[0][0].update(other_names)
                met[0][1].extend(others)
        return [(sorted(names), group) for names, group in groups]

    def finding(self, names: list[str], handovers: list[Handover]) -> Finding | None:
        """Returns the finding for one group, unless its misses are few or cheap."""
        misses, cycles, transfers = 0, 0.0, 0.0
        for handover in handovers:
            site = handover.missing.site
            share = handover.misses / max(self._misses[0][site], 1)
            misses += handover.misses
            cycles += share * self._cycles[site]
            transfers += share * max(by_site[site] for by_site in self._misses)  # a larger level may lose more lines
        is_few = transfers < max(_FEWEST_MISSES, _LEAST_MISSES_FOR_A_STORE * self._stores_to(names))
        if is_few or cycles < _LEAST_SHARE_OF_TIME * self._stage.time.cycles:
            return None
        example = _example(handovers)
        label = self._labels.get(example.taking.site, _UNLABELLED)
        sites = {side.site for handover in handovers for side in (handover.missing, handover.taking)}
        selections = selections_by_label(self._stage, self._labels)
        selection = NOTHING.union(*(selections[self._labels[site]] for site in sites & self._labels.keys()))
        message = self._message(names, handovers, example, misses)
        kind = SHARING_KINDS[example.is_true]
        return Finding(kind, message, self._level.name, int(cycles), names, label.file, label.line, selection, misses)

    def _stores_to(self, names: list[str]) -> int:
        trace = self._trace
        touching = (site for site, touched in trace.site_shown_objects.items() if not touched.isdisjoint(names))
        return sum(int(trace.site_counts[site]) for site in touching if trace.site_stores[site])

    def _message(self, names: list[str], handovers: list[Handover], example: Handover, misses: int) -> str:
        threads, taking, missing = _in_words(threads_in(handovers)), example.taking, example.missing
        count = ("about " if self._stage.is_estimated else "") + counted(misses, "coherence miss")
        where = listed(["the lock of a critical section" if name.startswith(_OPENMP_LOCK) else name for name in names])
        if example.is_true:
            opening = f"True sharing in {where}: threads {threads} keep using bytes that another has just written"
            story = self._story(example, "and then")
            if taking.address != missing.address:  # the store that took the line is not the one that made it true
                story += ", which another thread wrote earlier"
            return f"{opening} ({count}). {story}. {cures.FOR_TRUE_SHARING}"
        opening = (
            f"False sharing in {where}: threads {threads} use different bytes of the same cache line, "
            f"and keep taking it from each other"
        )
        return f"{opening} ({count}). {self._story(example, 'and')}. {self._cure(example)}"

    def _story(self, example: Handover, conjunction: str) -> str:
        """Returns words such as "Thread 0 writes sums[0] and thread 1 writes sums[1] (line 7)"."""
        taking, missing = example.taking, example.missing
        first_place, second_place = self._place(taking), self._place(missing)
        if first_place == second_place:
            first_place = ""
        return (
            f"Thread {taking.thread} {self._use(taking)}{first_place} {conjunction} "
            f"thread {missing.thread} {self._use(missing)}{second_place}"
        )

    def _cure(self, example: Handover) -> str:
        missing, taking = example.missing, example.taking
        if missing.object != taking.object:
            return cures.FOR_SHARED_OBJECTS
        paths = (_PART_OF_A_PATH.findall(self._element(side)) for side in (missing, taking))
        parting = next((one or other for one, other in zip_longest(*paths) if one != other), "")
        if not parting.startswith(("[", "(")):
            return cures.FOR_SHARED_FIELDS
        is_spread = example.span > _MOST_LINES_FOR_A_THREAD * self._level.line
        return cures.FOR_SMALL_CHUNKS if is_spread else cures.FOR_SHARED_ELEMENTS

    def _place(self, sharer: Sharer) -> str:
        """Returns the access's line in brackets, or else its text, or else nothing."""
        label = self._labels.get(sharer.site, _UNLABELLED)
        if label.line:
            return f" ({label.place})"
        return f" with `{label.text}`" if label.text else ""

    def _use(self, sharer: Sharer) -> str:
        """Returns words such as "writes sums[1]"."""
        if sharer.object.startswith(_OPENMP_LOCK):
            return "takes the lock"
        element = self._element(sharer)
        if thread_call_of(self._trace.kernel.module, sharer.access):
            return f"uses the lock {element}"
        if sharer.access.opcode in ("atomicrmw", "cmpxchg") or self._begins_update(sharer.access):
            return f"updates {element}"
        return f"{'writes' if sharer.is_store else 'reads'} {element}"

    def _begins_update(self, access: Instruction) -> bool:
        updates = (retried_update(site.instruction) for site in self._trace.sites)
        return any(update and update.load is access for update in updates)

    def _element(self, sharer: Sharer) -> str:
        """Names the element and the field at a sharer's offset, as far as the shapes and the debug info tell."""
        stage, name, offset = self._stage, sharer.object, sharer.offset
        kernel, array = self._trace.kernel, stage.shapes_from.shown_arrays.get(name)
        layout = kernel.setup(name).layout or (array.layout if array else None)
        if layout is None or offset < 0:
            return f"{name}+{offset}" if offset > 0 else name
        index, within = divmod(layout.unpadded_offset(offset), layout.element_bytes)
        subscripts = []
        for extent in reversed(layout.extents[1:]):
            index, subscript = divmod(index, extent)
            subscripts.append(subscript)
        subscripts.append(index)
        is_single = layout.extents == (1,) and not index
        element = name if is_single else name + layout.written(subscripts if layout.column_major else subscripts[::-1])
        debug_type = kernel.debug_types.get(name) if stage.earlier is None else None  # a pass may have moved fields
        member = DebugInfo(kernel.module).member_at(debug_type, offset) if debug_type else None
        if member and "." in member.name:
            path = _LIBRARY_INSIDES.sub("", member.name)
            is_variable = is_single or (array is not None and array.kind in ("global", "stack"))
            return name + path if path.startswith("[") or is_variable else f"{name}[0]{path}"
        return f"{element}+{within}" if within else element


def _example(handovers: list[Handover]) -> Handover:
    """Returns the first, by its threads and sites, of the handovers with nearly the most misses."""
    most = max(handover.misses for handover in handovers)
    return min(
        (handover for handover in handovers if 2 * handover.misses >= most),
        key=lambda handover: (handover.taking.thread, handover.missing.thread, handover.missing.site),
    )


def _in_words(threads: list[int]) -> str:
    is_range = len(threads) > 2 and threads[-1] - threads[0] == len(threads) - 1
    return f"{threads[0]} to {threads[-1]}" if is_range else listed([str(thread) for thread in threads])
