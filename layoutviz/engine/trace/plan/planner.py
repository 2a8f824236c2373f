"""Numbers a module's accesses, and keeps the routines that its functions are lowered to."""

from __future__ import annotations

from collections.abc import Iterable

from layoutviz.analysis.accesses import references
from layoutviz.engine.trace.plan.lower import Lowering
from layoutviz.engine.trace.plan.plan import Routine, Site
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module


class Planner:
    """Lowers each function on demand, once for callers that need its result and once for those that do not."""

    def __init__(self, module: Module, modelled_ids: set[int | None]) -> None:
        self.module, self._modelled_ids = module, modelled_ids
        self.sites: list[Site] = []
        self.first_site: dict[Instruction, int] = {}
        for function in module.functions.values():
            for instruction in function.instructions():
                if not module.definition(instruction.callee):
                    for reference in references(instruction):
                        self.first_site.setdefault(instruction, len(self.sites))
                        self.sites.append(Site(instruction, function, reference.is_store))
        # The stores whose values some address or branch reads back.
        self.modelled_stores = {site.instruction for site in self.sites if site.instruction.access_id in modelled_ids}
        self._routines: dict[tuple[Function, bool], Routine] = {}
        self._callers: dict[Function, set[Function]] = {}
        self._lowering: list[Function] = []

    def routine(self, function: Function, with_result: bool) -> Routine:
        if (function, with_result) not in self._routines:
            self._lowering.append(function)
            try:
                self._routines[function, with_result] = Lowering(self, function, with_result).run()
            finally:
                self._lowering.pop()
        return self._routines[function, with_result]

    def callee(self, function: Function, with_result: bool) -> Routine | None:
        """None for a recursive call, or one nested too deeply to lower now; it then gets all its arguments."""
        self._callers.setdefault(function, set()).add(self._lowering[-1])
        return None if function in self._lowering or len(self._lowering) > 60 else self.routine(function, with_result)

    def model(self, sites: Iterable[int]) -> None:
        stale = set()
        pending = [self.sites[site].function for site in sites]
        self.modelled_stores.update(self.sites[site].instruction for site in sites)
        self._modelled_ids |= {store.access_id for store in self.modelled_stores} - {None}
        while pending:
            if (function := pending.pop()) not in stale:
                stale.add(function)
                pending += self._callers.get(function, ())
        self._routines = {key: routine for key, routine in self._routines.items() if key[0] not in stale}
