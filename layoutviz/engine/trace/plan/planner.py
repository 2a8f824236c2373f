"""Chooses which stores the tracer models, and keeps the routines up to date with that."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence

from layoutviz.engine.trace.plan.likely_stores import likely_stores, needs_more_floats
from layoutviz.engine.trace.plan.lower import Routines
from layoutviz.engine.trace.plan.plan import AccessSite, PlanRoutine
from layoutviz.ir import types as t
from layoutviz.ir import values as v
from layoutviz.ir.module import Function


class Planner(Routines):
    """A module's routines, which come to model more stores as runs show that those matter."""

    def only_marks(self, site: int) -> bool:
        """Returns whether the site is a store that is not modelled, and so only marks its bytes as stale."""
        access = self.sites[site]
        is_to_a_lock = access.is_in_library and self.thread_call(access.instruction)
        return access.is_store and access.instruction not in self.modelled_stores and not is_to_a_lock

    def _may_model_on_a_guess(self, site: int) -> bool:
        store, order = self.sites[site], self.thread_order
        is_risky = order and order.is_best_left_unmodelled(store.instruction)
        return store.function in self._finished and self.only_marks(site) and not is_risky

    def stores_of_pointers(self) -> list[int]:
        """Returns the sites that store a pointer, in the functions that have been lowered."""
        lowered = {function for function, _ in self._routines}
        return [
            number
            for number, site in enumerate(self.sites)
            if site.is_store and site.reference.type == t.PTR and site.function in lowered
        ]

    def copies_like(self, sites: Iterable[int]) -> list[int]:
        """Returns the sites that copy as many bytes as one of these does, and so probably the same sort of struct."""
        sizes = {_bytes_copied(self.sites[site]) for site in sites} - {None}
        return [number for number, site in enumerate(self.sites) if sizes and _bytes_copied(site) in sizes]

    def model_likely_stores(self) -> bool:
        """Models the stores that a read will probably meet, and returns whether there were any."""
        before = len(self.modelled_stores)
        while likely := self._likely_sites():  # each may make more values known
            self._model(likely, self._hints.likely_stores)
        return len(self.modelled_stores) > before

    def _likely_sites(self) -> list[int]:
        stores = [
            (number, site.instruction)
            for number, site in enumerate(self.sites)
            if self._may_model_on_a_guess(number) and not site.is_in_library
        ]
        computed = {function.name for function, with_result in self._routines if with_result}
        likely = likely_stores([store for _, store in stores], self.modelled_stores, self.needed, computed)
        return [number for number, store in stores if store in likely]

    def model_all_stores(self, except_at: Container[int]) -> None:
        """Models all stores, but for those at some sites and those that would bring in work on floats."""
        sites = [
            number
            for number, site in enumerate(self.sites)
            if self._may_model_on_a_guess(number) and number not in except_at
            if not needs_more_floats(site.instruction, self.needed)
        ]
        self._model(sites, self._hints.likely_stores)
        self.model_likely_stores()

    def model(self, sites: Sequence[int]) -> None:
        """Models the stores at these sites from now on, and replaces the routines that this changes."""
        self._model(sites, self._hints.modelled_stores)

    def _model(self, sites: Sequence[int], hint: set[int | None]) -> None:
        sites = [site for site in sites if self.only_marks(site)]
        stores = [self.sites[site].instruction for site in sites]
        self.modelled_stores.update(stores)
        hint.update(store.access_id for store in stores if store.access_id is not None)
        changed = {self.sites[site].function for site in sites}
        for site in sites:
            if model := self._models.get(self.sites[site].instruction):
                changed.update(model.functions.values())
        if self.thread_order and not self.locks_wait and self._must_locks_wait():
            self.locks_wait = True
            changed |= self.thread_order.functions_with_locks
        changed &= self._finished.keys()
        while changed:
            function = min(changed, key=self._finished.__getitem__)
            changed.remove(function)
            if self._lower_again(function):
                changed |= self._callers.get(function, set())

    def _lower_again(self, function: Function) -> bool:
        """Replaces the function's routines, and returns whether its callers must change with them."""
        matters_to_callers = False
        for with_result in (False, True):
            if old := self._routines.pop((function, with_result), None):
                matters_to_callers |= _seen_by_callers(self.routine(function, with_result)) != _seen_by_callers(old)
        return matters_to_callers


def _bytes_copied(site: AccessSite) -> int | None:
    """Returns the length of a `memcpy` that stores at this site, if that is a constant."""
    is_copy = site.is_store and (site.instruction.callee or "").startswith(("llvm.memcpy", "llvm.memmove"))
    if not is_copy or site.reference.length is None:
        return None
    length = site.instruction.operands[site.reference.length]
    return length.value if isinstance(length, v.ConstantInt) else None


def _seen_by_callers(routine: PlanRoutine) -> tuple[set[int], bool, bool, bool]:
    return set(routine.parameters), routine.has_effects, routine.reads_memory, routine.hands_over
