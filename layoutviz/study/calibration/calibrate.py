"""Works out a target for this machine from the probes' times, and saves it."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median_low
from typing import Any

import tomli_w

from layoutviz.engine.timing.transfers import SCATTERED_WALK
from layoutviz.files import write_atomically
from layoutviz.llvm.binding import llvm
from layoutviz.schema import FORMAT_VERSION
from layoutviz.study.calibration.probes import Probes, new_memory
from layoutviz.targets.catalogue import calibrated_file, reported_host
from layoutviz.targets.model import Target

_SOURCE = "layoutviz targets calibrate"
_LEAST_MEMORY, _MOST_MEMORY = 128 << 20, 1 << 30
_TLB_SIZES = (8, 16, 32, 48, 64, 72, 96, 128, 160, 256, 384, 512, 1024, 1280, 1536, 2048, 3072, 4096)
_MOST_PAGES = 12_288
_NOTICEABLE_CYCLES = 2
_LEAST_RATE = 0.1
_ROUNDS = 5
_CROWDED_ROWS = 32  # for each way


def calibrate() -> Path:
    """Measures this machine, saves the target, and returns its path."""
    path = calibrated_file()
    text = tomli_w.dumps(_Calibration(reported_host()).table())
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode())
    return path


def _measured(value: Any) -> dict[str, Any]:
    return {"value": value, "source": _SOURCE}


def _rounded(cycles: float) -> float:
    return round(max(cycles, 0), 1)


def _typical(rounds: list[dict[str, Any]]) -> dict[str, Any]:
    """Returns each figure's median; of rates the highest, since work on the core's other thread lowers them."""
    typical = {}
    for key in rounds[0]:
        values = [figures[key] for figures in rounds]
        if isinstance(values[0], list):
            typical[key] = list(map(median_low, zip(*values, strict=True)))
        else:
            typical[key] = max(values) if key in ("loads", "stores") else median_low(values)
    return typical


@dataclass(frozen=True)
class _Tlbs:
    """The entries of the two levels."""

    first: int
    second: int


class _Calibration:
    """One measuring of the host, whose caches' sizes the operating system has reported."""

    def __init__(self, host: Target) -> None:
        self._host, self._probes, self._line = host, Probes(), host.caches[0].line
        self._beyond_caches = min(max(8 * host.caches[-1].size, _LEAST_MEMORY), _MOST_MEMORY)
        size = max(self._beyond_caches, _MOST_PAGES * self._page_pitch)
        self._small_pages = new_memory(size, has_huge_pages=False)
        self._huge_pages = new_memory(size, has_huge_pages=True)

    @property
    def _page_pitch(self) -> int:
        """A step that reaches a new page each time, and goes round all the sets."""
        return self._host.page + self._line

    def _footprints(self, times_the_level_above: int = 8) -> list[int]:
        """Returns, for each level from L2 on and for memory, a size that lives there and overflows the level above."""
        caches = self._host.caches
        inside = [min(level.size // 2, times_the_level_above * above.size) for above, level in pairwise(caches)]
        return [*inside, self._beyond_caches]

    def table(self) -> dict[str, Any]:
        """Returns the contents of the target's file."""
        speeds = _typical([self._figures() for _ in range(_ROUNDS)])
        host, latencies, first_tlb = self._host, speeds.pop("latencies"), speeds.pop("first_tlb")
        caches = [
            {"size": level.size, "ways": level.ways, "line": level.line, "indexing": level.indexing}
            | {"cores": level.cores or "all", "latency": _measured(latency)}
            for level, latency in zip(host.caches, latencies, strict=False)
        ]
        return {
            "version": FORMAT_VERSION,
            "title": "This machine, calibrated",
            "cpu": str(llvm().get_host_cpu_name()),
            **{key: getattr(host, key) for key in ("triple", "vector_bits", "page", "aliasing_penalty")},
            "memory_latency": _measured(latencies[-1]),
            "cache": caches,
            "tlb": {"entries": _measured(first_tlb)},
            "speeds": {key: _measured(value) for key, value in speeds.items()},
        }

    def _figures(self) -> dict[str, Any]:
        """Measures everything once."""
        line, tlbs = self._line, self._tlbs()
        sizes = [self._host.caches[0].size // 2, *self._footprints(times_the_level_above=2)]
        latencies = [max(round(self._probes.chased(self._huge_pages, size // line, line)), 1) for size in sizes]
        figures = self._core() | self._pages(tlbs) | self._crowding() | self._aliasing()
        figures |= {"latencies": latencies, "first_tlb": tlbs.first}
        return figures | self._transfers(figures["page_walk"], tlbs)

    def _core(self) -> dict[str, Any]:
        probes = self._probes
        return {
            "loads": max(round(8 / probes.in_core("loads"), 1), _LEAST_RATE),
            "stores": max(round(8 / probes.in_core("stores", 1), 1), _LEAST_RATE),
            "float_latency": _rounded(probes.in_core("float_chain", 1, 1) / 8),
            "divide": _rounded(probes.in_core("divisions", 1, 3) / 8),
            "mispredict": _rounded(2 * (probes.in_core("branches", 1) - probes.in_core("branches", 0))),
        }

    def _crowding(self) -> dict[str, Any]:
        first = self._host.caches[0]
        rows, way_bytes = _CROWDED_ROWS * first.ways, first.sets * first.line

        def extra(*, stores: bool) -> float:
            in_one_set = self._probes.down_columns(self._small_pages, rows, way_bytes, columns=64, stores=stores)
            spread = self._probes.down_columns(self._small_pages, 4 * first.lines, first.line, stores=stores)
            return _rounded(in_one_set - spread)

        return {"crowded_load": extra(stores=False), "crowded_store": extra(stores=True)}

    def _aliasing(self) -> dict[str, Any]:
        """Compares a copy in which each load has the low bits of a store just before it with one in which none has."""
        aliased, apart = (self._probes.copied(self._small_pages, 128, 4096 + offset) for offset in (32, 2048))
        return {"aliasing_share": _rounded((aliased - apart) / max(self._host.aliasing_penalty, 1))}

    def _tlbs(self) -> _Tlbs:
        """Finds the numbers of pages from which a list with a node in each takes longer than a compact one."""
        probes, memory = self._probes, self._small_pages
        extra = {
            pages: probes.chased(memory, pages, self._page_pitch) - probes.chased(memory, pages, self._line)
            for pages in (*_TLB_SIZES, _MOST_PAGES)
        }
        first = max((pages for pages in _TLB_SIZES if extra[pages] < _NOTICEABLE_CYCLES), default=_TLB_SIZES[0])
        beyond_first = next((pages for pages in _TLB_SIZES if pages >= 2 * first), _MOST_PAGES)
        few_walks = extra[beyond_first] + (extra[_MOST_PAGES] - extra[beyond_first]) / 4
        return _Tlbs(first, max((pages for pages in _TLB_SIZES if extra[pages] <= few_walks), default=first))

    def _pages(self, tlbs: _Tlbs) -> dict[str, Any]:
        probes, small, line = self._probes, self._small_pages, self._line

        def extra(pages: int) -> float:
            apart, together = (probes.down_columns(small, pages, pitch) for pitch in (self._page_pitch, line))
            return _rounded(apart - together)

        page_walk = extra(min(3 * tlbs.second, _MOST_PAGES))
        sizes = min(self._host.caches[-1].size, self._beyond_caches), self._beyond_caches
        on_small, on_huge = (
            fmean(probes.scattered(memory, size, line) for size in sizes) for memory in (small, self._huge_pages)
        )
        return {
            "second_tlb": tlbs.second,
            "tlb_miss": extra(3 * tlbs.first),
            "page_walk": page_walk,
            "huge_page_walk": _rounded(page_walk - max(on_small - on_huge, 0) / SCATTERED_WALK),
        }

    def _transfers(self, page_walk: float, tlbs: _Tlbs) -> dict[str, Any]:
        probes, memory, line = self._probes, self._small_pages, self._line

        def scattered(size: int) -> float:
            walks = max(1 - tlbs.second * self._host.page / size, 0)  # the model counts those apart
            return _rounded(probes.scattered(memory, size, line) - walks * SCATTERED_WALK * page_walk)

        streamed = [_rounded(probes.down_columns(memory, size // line, line)) for size in self._footprints()]
        unforeseen = list(map(max, map(scattered, self._footprints()), streamed))
        figures: dict[str, Any] = {"streamed": streamed, "scattered": unforeseen, "usable_last_level": 0}
        if len(streamed) > 1 and streamed[-1] > streamed[-2]:
            size = self._host.caches[-1].size * 3 // 4
            lost = (probes.down_columns(memory, size // line, line) - streamed[-2]) / (streamed[-1] - streamed[-2])
            figures["usable_last_level"] = int(size * min(max(1 - lost, 0.1), 1))
        return figures
