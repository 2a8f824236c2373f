"""Shortens a long log for the survey, to the accesses that tell it something new. `reach.c` does the work."""

from __future__ import annotations

import ctypes
from functools import cached_property

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.compiled.support import address_of, is_support_loaded, support_functions
from layoutviz.engine.trace.tiers.events import AccessLog

_SHORTEST_LOG = 1000
_VISIT_WORDS, _REACHED_WORDS, _SEEN_WORDS = 7, 4 << 19, 2 << 16  # as in reach.c
_FURTHEST = ctypes.CFUNCTYPE(ctypes.c_uint64, *[ctypes.c_uint64] * 13)


class FurthestAccesses:
    """Remembers how far each site has reached in each object, during one survey."""

    def __init__(self, state: RunState) -> None:
        self._state, self._site_count = state, len(state.planner.sites)

    @cached_property
    def _reached(self) -> Ints:
        return np.zeros(_REACHED_WORDS, np.int64)

    @cached_property
    def _seen(self) -> Ints:
        return np.zeros(_SEEN_WORDS, np.int64)

    def of(self, log: AccessLog, *, needs_whole_logs: bool) -> tuple[Ints | slice, Ints]:
        """Returns the indices of the accesses that reach further or lie in no one object, and each site's count.

        Of a short log from the interpreter it returns all accesses. Unless the survey `needs_whole_logs`, compiled code
        will from now on leave out most accesses that reach no further.
        """
        count = len(log.address)
        if log.counts is None and (count < _SHORTEST_LOG or not is_support_loaded()):
            return slice(None), np.bincount(log.site, minlength=self._site_count)
        chosen, visits = np.empty(2 * count, np.int64), np.zeros(_VISIT_WORDS * self._site_count, np.int64)
        edges = self._state.memory.objects.map.edges
        found = _FURTHEST(support_functions()["layoutviz_furthest"])(
            count,
            *map(address_of, (log.address, log.size, log.site)),
            len(edges),
            address_of(edges),
            self._site_count,
            *map(address_of, (visits, self._reached, self._seen, chosen)),
            0 if needs_whole_logs or log.counts is None else address_of(log.counts),
            address_of(self._state.known_reach),
        )
        return np.sort(chosen[:found]), visits[_VISIT_WORDS - 1 :: _VISIT_WORDS] if log.counts is None else log.counts
