"""What a pass is given, and how it answers."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from layoutviz.engine.kernel.kernel import ArrayLayout, ObjectSetup
from layoutviz.engine.machine.cost import Cost
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.hosting.guard import off_the_clock
from layoutviz.ir.datalayout import align_up
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.pipeline.exhibits import Exhibit, plain
from layoutviz.pipeline.options import OptionValue
from layoutviz.pipeline.stage import Stage
from layoutviz.targets.model import Target

Answer = TypeVar("Answer")
RemarkKind = Literal["applied", "missed", "note"]
PassRunner = Callable[[str, Stage], Stage]  # runs a pass, written as for `--pass`, on a stage


@dataclass(frozen=True)
class AccessNote:
    """Why one access stayed scalar. The merge-group view shows it."""

    access_id: int
    cause: str  # a word or two, which the accesses with a like reason share
    reason: str
    blocker_id: int | None = None  # of the instruction in the way, if that is an access
    blocker_line: int | None = None


@dataclass(frozen=True)
class Remark:
    pass_name: str
    kind: RemarkKind
    message: str
    line: int | None = None
    accesses: tuple[AccessNote, ...] = field(default=(), repr=False)
    file: str | None = field(default=None, repr=False, compare=False)
    selection: frozenset[int] = field(default=frozenset(), repr=False, compare=False)  # the accesses that it is at


@dataclass(frozen=True)
class Change:
    """How users can make a pass's change to one object in their own code."""

    object: str
    c: str
    numpy: str
    ir: str


class Context:
    """`module` is the pass's own copy, to rewrite in place. `arrays` and `executions` describe it as it was given."""

    def __init__(self, stage: Stage, pass_name: str, run_other_pass: PassRunner | None = None) -> None:
        self._pass_name, self._run_other_pass = pass_name, run_other_pass
        self._remarks: list[Remark] = []
        self._changes: list[Change] = []
        self._exhibits: list[Exhibit] = []
        self._chosen: dict[str, OptionValue] = {}
        self.target: Target = stage.target
        self.whole_program: bool = stage.whole_program  # no code outside the module sees its objects
        self.options: Mapping[str, OptionValue] = {}  # the values of the pass's `input_options`
        self._start_from(stage)

    def _start_from(self, stage: Stage) -> None:
        assert stage.kernel
        self._stage, self._kernel, self._setups = stage, stage.kernel, dict(stage.kernel.setups)
        for cached in ("_copy", "arrays", "_executions"):
            vars(self).pop(cached, None)

    @cached_property
    @off_the_clock()
    def _copy(self) -> tuple[Module, dict[Any, Any]]:
        module = self._kernel.module.copy()
        return module, self._kernel.module.twins_in(module)

    @property
    def module(self) -> Module:
        return self._copy[0]

    @property
    def function(self) -> Function:
        return self.module.functions[self._kernel.function.name]

    @cached_property
    @off_the_clock()
    def arrays(self) -> dict[str, Array]:
        """The objects that the kernel touches, by name, in order of placement."""
        return {name: array.in_copy(self._copy[1]) for name, array in self._stage.arrays.items()}

    @cached_property
    @off_the_clock()
    def _executions(self) -> dict[Instruction, int]:
        trace, twins = self._stage.trace, self._copy[1]
        return {twins[site.instruction]: int(count) for site, count in zip(trace.sites, trace.site_counts, strict=True)}

    def executions(self, access: Instruction) -> int:
        return self._executions.get(access, 0)

    # Layout

    def _setup(self, name: str) -> ObjectSetup:
        return self._setups.get(name) or ObjectSetup()

    @property
    def has_pads(self) -> bool:
        """Whether some array's rows have been lengthened. Unlike `arrays`, it costs nothing."""
        return any(setup.layout and any(setup.layout.pads) for setup in self._setups.values())

    def set_layout(self, name: str, layout: ArrayLayout) -> None:
        """States where the rewritten code keeps an array's elements."""
        self._setups[name] = replace(self._setup(name), layout=layout)

    def add_gap(self, name: str, size: int) -> None:
        """Puts `size` bytes after an object. Those after it move up by as many whole lines as that takes."""
        old, lines = self._setup(name), align_up(size, self.target.caches[0].line)
        self._setups[name] = replace(old, gap=old.gap + size, shift=old.shift + lines)

    def gap_is_declared(self, name: str, size: int) -> None:
        """The object's type is now a packed struct of its old type and that many bytes of its gap."""
        self._setups[name] = replace(self._setup(name), declared_gap=self._setup(name).declared_gap + size)

    # Trying things out

    def fork(self) -> Context:
        """A fresh copy of the input. Its remarks go nowhere."""
        return Context(self._stage, self._pass_name, self._run_other_pass)

    def analysed(self) -> Context:
        """A new context whose input is the code as it now stands, so that its `arrays` describe that."""
        return Context(self._result(), self._pass_name, self._run_other_pass)

    def _remembered(self, question: Hashable, answer: Callable[[Context], Answer]) -> Answer:
        """Works something out on a fresh copy of the input, once however often a slider runs the pass again."""
        if question not in self._stage.answers:
            self._stage.answers[question] = answer(self.fork())
        known: Answer = self._stage.answers[question]
        return known

    def continue_from(self, other: Context) -> None:
        """Drops the edits made so far, and takes the input of `other` in place of its own."""
        self._start_from(other._stage)

    @off_the_clock()
    def cost(self, after: str = "") -> Cost:
        """Simulates the code as it now stands, or as the pass `after`, written as for `--pass`, would leave it."""
        if not after:
            return self._result().cost
        assert self._run_other_pass
        return self._run_other_pass(after, self._result()).cost

    @off_the_clock()
    def predicted_cost(self) -> Cost:
        """Quicker, and for ranking only: moves the input's addresses by the layouts and gaps stated so far."""
        return (
            self._stage.predictor.cost(self._setups)
            if self._setups != self._kernel.setups or self._stage.predictor.is_sampled
            else self._stage.cost
        )

    @property
    @off_the_clock()
    def predicted_accesses(self) -> int:
        """How many accesses one prediction simulates."""
        return self._stage.predictor.accesses

    # Answers

    def applied(self, message: str, at: Instruction | None = None) -> None:
        self._remark("applied", message, at)

    def missed(self, message: str, at: Instruction | None = None, accesses: Iterable[AccessNote] = ()) -> None:
        self._remark("missed", message, at, tuple(accesses))

    def note(self, message: str, at: Instruction | None = None) -> None:
        self._remark("note", message, at)

    def change(self, name: str, *, c: str = "", numpy: str = "", ir: str = "") -> None:
        """For `advise`: what to write in order to get the same result by hand."""
        self._changes.append(Change(*map(str, (name, c, numpy, ir))))

    def show(self, exhibit: Exhibit) -> None:
        """A table, heatmap or graph that explains what the pass did."""
        self._exhibits.append(plain(exhibit))

    def chose(self, name: str, value: OptionValue) -> None:
        """Shows, on an option's control, a value that the pass worked out itself."""
        self._chosen[name] = value.item() if isinstance(value, np.generic) else value

    def _remark(
        self, kind: RemarkKind, message: str, at: Instruction | None, accesses: tuple[AccessNote, ...] = ()
    ) -> None:
        line, file = (at.location.line, at.location.file) if at and at.location else (None, None)
        ids = frozenset(at.merged_from or ([] if at.access_id is None else [at.access_id]) if at else ())
        remark = Remark(self._pass_name, kind, f"{message}", line, accesses, file, ids)
        if remark in self._remarks:
            place = self._remarks.index(remark)
            self._remarks[place] = replace(self._remarks[place], selection=self._remarks[place].selection | ids)
        else:
            self._remarks.append(remark)

    def _result(self, *, is_final: bool = False) -> Stage:
        if "_copy" not in vars(self):
            return self._stage.changed_to(replace(self._kernel, setups=dict(self._setups)))
        module = self.module if is_final else self.module.copy()  # the pass may go on editing its own
        function = module.functions[self.function.name]
        return self._stage.changed_to(
            replace(self._kernel, module=module, function=function, setups=dict(self._setups))
        )
