"""Finds bank conflicts, requests that do not coalesce, and reads of constant memory whose lanes take turns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import gcd

from layoutviz.engine.machine.gpu.memories import UPDATE
from layoutviz.engine.machine.gpu.requests import CONSTANT, GLOBAL, LOCAL, SiteRequests
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel, requests_by_label, selections_by_label
from layoutviz.study.accesses.selection import NOTHING
from layoutviz.study.causes import cures
from layoutviz.study.causes.finding import Finding, named_access
from layoutviz.targets.model import Gpu


def gpu_causes(stage: Stage, labels: dict[int, SiteLabel]) -> Iterator[Finding]:
    """Yields a finding for each access that needs more wavefronts or sectors than it ideally would."""
    gpu, line = stage.target.gpu, stage.target.caches[0].line
    assert gpu
    selections = selections_by_label(stage, labels)
    for (label, memory), (site, sums) in requests_by_label(stage, labels).items():
        if not (excess := sums.units - sums.ideal):
            continue
        objects = sorted(stage.trace.site_shown_objects[site]) if stage.kernel else []
        subject = named_access(label, "An access")
        where = label.file, label.line, selections.get(label, NOTHING)
        if memory == LOCAL:
            message = f"{subject} {_conflict(stage, gpu, site, sums)}"
            yield Finding("banks", message, None, excess, objects, *where)
        elif memory == CONSTANT:
            message = (
                f"{subject} reads constant memory, which serves one address at a time, so the lanes take turns: each "
                f"request asks for {_for_each_request(sums.units, sums)} addresses. "
                f"Keep such a table in {stage.target.words.local} or global memory."
            )
            yield Finding("constant", message, None, excess, objects, *where)
        elif memory == GLOBAL:
            why, cure = _spread(gpu, sums)
            used = f"only {sums.bytes / (sums.units * gpu.sector):.0%} of their bytes are used"
            message = f"{subject} {why}. Each request takes {_against_ideal(sums, 'sectors')}, and {used}. {cure}"
            # A sector more costs its share of a line's transfer, and up to one more look at the cache's tags.
            tags = min(max(abs(sums.lane_stride or line), gpu.sector), line) / line
            cost = round(excess * (gpu.sector / line + tags))
            yield Finding("coalescing", message, None, cost, objects, *where)


def _for_each_request(count: int, sums: SiteRequests) -> str:
    return f"{count / sums.requests:.1f}".removesuffix(".0")


def _against_ideal(sums: SiteRequests, unit: str) -> str:
    return f"{_for_each_request(sums.units, sums)} {unit} where {_for_each_request(sums.ideal, sums)} would do"


def _conflict(stage: Stage, gpu: Gpu, site: int, sums: SiteRequests) -> str:
    """Returns what follows the access's name: the bank conflict, its reason if one is clear, and its cure."""
    price = f"each request takes {_against_ideal(sums, 'wavefronts')}"
    if stage.warps.uses[site] == UPDATE and not sums.lane_stride:
        if sums.lane_stride == 0:
            what, cure = "word", cures.FOR_LANES_ON_ONE_WORD
        else:
            what, cure = "bank", cures.FOR_UPDATES_OF_ONE_BANK
        return f"updates one {what} from up to {sums.degree} lanes, which must take turns: {price}. {cure}"
    why = _because_of_rows(gpu, sums, _array_at(stage, site, sums.addresses[0])) or _because_of_step(gpu, sums)
    return f"has {sums.degree}-way bank conflicts: {price}. {why}"


def _array_at(stage: Stage, site: int, address: int) -> Array | None:
    """Returns the one of a site's arrays that holds the address, placed and padded as in this stage."""
    if stage.kernel is None:
        return None
    for placed in stage.trace.objects:
        array = stage.shapes_from.arrays.get(placed.name) if placed.name in stage.trace.site_objects[site] else None
        if array and 0 <= address - placed.address < placed.bytes:
            return replace(array, address=placed.address, layout=stage.kernel.setup(placed.name).layout or array.layout)
    return None


def _because_of_rows(gpu: Gpu, sums: SiteRequests, array: Array | None) -> str:
    """Names the length of the rows and the cure, if lanes meet in a bank by asking for one column of several."""
    if array is None or len(array.layout.extents) < 2 or array.layout.moves:
        return ""
    length, period = array.layout.stored[-1], gpu.banks.count * gpu.banks.word
    row_bytes = length * array.layout.element_bytes
    offsets = {address - array.address for address in sums.addresses}
    rows_that_meet = Counter((offset % row_bytes, offset % period) for offset in offsets)
    if max(rows_that_meet.values()) < sums.degree:
        return ""
    apart = period // gcd(row_bytes, period)
    which = "every row starts" if apart == 1 else f"rows {apart} apart start"
    rows = f"whose rows are {row_bytes:,} bytes long ({length:,} elements)"
    why = f"It goes down a column of {array.shown_name}, {rows}, so {which} in the same bank."
    return f"{why} {cures.FOR_ROWS_IN_ONE_BANK}"


def _because_of_step(gpu: Gpu, sums: SiteRequests) -> str:
    if sums.lane_stride:
        step, period = abs(sums.lane_stride), gpu.banks.count * gpu.banks.word
        why = f"It jumps {step:,} bytes from lane to lane, and the banks repeat every {period} bytes."
        return f"{why} {cures.FOR_BANKS}"
    if sums.lane_stride == 0 and not gpu.banks.stores_broadcast:
        return f"Its lanes all store to one word, and must take turns. {cures.FOR_LANES_ON_ONE_WORD}"
    return f"Lanes that need different words of one bank must take turns. {cures.FOR_BANKS}"


def _spread(gpu: Gpu, sums: SiteRequests) -> tuple[str, str]:
    """Returns the words for why an access needs too many sectors, and the cure."""
    if not sums.lane_stride:
        return "is not coalesced: its lanes use scattered addresses", cures.FOR_COALESCING
    if abs(sums.lane_stride) > sums.size:
        return f"is not coalesced: it jumps {abs(sums.lane_stride):,} bytes from lane to lane", cures.FOR_COALESCING
    why = f"has neighbouring lanes side by side, but they do not fill whole sectors of {gpu.sector} bytes"
    return why, cures.FOR_PART_SECTORS
