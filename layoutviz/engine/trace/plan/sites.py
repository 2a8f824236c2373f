"""Numbers a module's accesses, with those that library functions make for it."""

from __future__ import annotations

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.threads import ThreadCall, thread_call_of
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.plan.library_models import CallModel, LibraryModels, model_references
from layoutviz.engine.trace.plan.lower_implicit import implicit_references
from layoutviz.engine.trace.plan.plan import AccessSite
from layoutviz.engine.trace.plan.threads import lock_references
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function


class SiteTable:
    """Holds a module's access sites, and the code that each of its calls runs.

    A call to a library function runs a model, if there is one. The accesses in it go to sites of the user's call.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.module, self._uses_threads = kernel.module, kernel.uses_threads
        self.sites: list[AccessSite] = []
        self.sites_of: dict[Instruction, list[int]] = {}  # the number of each of an instruction's references
        self._models: dict[Instruction, CallModel] = {}  # by the user's call, and by each instruction in the model
        library = LibraryModels(self.module, only_exact=kernel.captured is not None)
        for function in self.module.functions.values():
            for instruction in function.instructions():
                if model := library.for_call(instruction):
                    self._add_model(model, function)
                elif implicit := implicit_references(instruction):
                    for reference in implicit:
                        self._add(AccessSite(instruction, function, reference, is_in_library=True))
                elif call := self.thread_call(instruction):
                    for reference in lock_references(call):
                        self._add(AccessSite(instruction, function, reference, is_in_library=True))
                elif not self.module.definition(instruction.callee):
                    for reference in references(instruction):
                        self._add(AccessSite(instruction, function, reference))

    def thread_call(self, instruction: Instruction) -> ThreadCall | None:
        """Returns what a call does with threads. In a kernel that starts none, it is like any other without a body."""
        return thread_call_of(self.module, instruction) if self._uses_threads else None

    def _add(self, site: AccessSite) -> None:
        self.sites_of.setdefault(site.instruction, []).append(len(self.sites))
        self.sites.append(site)

    def _add_model(self, model: CallModel, caller: Function) -> None:
        self._models[model.call] = model
        numbers: dict[Reference, int] = {}
        for function, instruction in model.instructions():
            self._models[instruction] = model
            for reference in model_references(instruction):
                blamed = model.blamed(function, instruction, reference)
                if blamed not in numbers:
                    numbers[blamed] = len(self.sites)
                    self.sites.append(AccessSite(model.call, caller, blamed, is_in_library=True))
                self.sites_of.setdefault(instruction, []).append(numbers[blamed])

    def body(self, call: Instruction, name: str | None) -> Function | None:
        """Returns the code that runs when `call` reaches the function `name`: a model, or the module's own."""
        model = self._models.get(call)
        if model and name and name in model.functions:
            return model.functions[name]
        return self.module.definition(name)
