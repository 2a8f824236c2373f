"""What a pass is given, and how it answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from layoutviz.engine.kernel import ArrayLayout
from layoutviz.engine.shapes import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.plugin.options import OptionValue
from layoutviz.plugin.stage import Stage
from layoutviz.targets.model import Target

RemarkKind = Literal["applied", "missed", "note"]


@dataclass(frozen=True)
class Remark:
    pass_name: str
    kind: RemarkKind
    message: str
    line: int | None = None


class Context:
    """`module` is the pass's own copy, to rewrite in place. `arrays` and `executions` describe it as it was given."""

    def __init__(self, stage: Stage, pass_name: str) -> None:
        assert stage.kernel
        self._stage, self._kernel, self._pass_name = stage, stage.kernel, pass_name
        self._setups = dict(stage.kernel.setups)
        self._remarks: list[Remark] = []
        self._chosen: dict[str, OptionValue] = {}
        self.module: Module = stage.kernel.module.copy()
        self._twins = stage.kernel.module.twins_in(self.module)
        self.function: Function = self._twins[stage.kernel.function]
        self.target: Target = stage.target
        self.whole_program: bool = stage.whole_program  # no code outside the module sees its objects
        self.options: Mapping[str, OptionValue] = {}  # the values of the pass's `input_options`

    @cached_property
    def arrays(self) -> dict[str, Array]:
        """The objects that the kernel touches, by name, in order of placement."""
        return {name: array.in_copy(self._twins) for name, array in self._stage.arrays.items()}

    @cached_property
    def _executions(self) -> dict[Instruction, int]:
        trace = self._stage.trace
        return {
            self._twins[site.instruction]: int(count)
            for site, count in zip(trace.sites, trace.site_counts, strict=True)
        }

    def executions(self, access: Instruction) -> int:
        return self._executions.get(access, 0)

    def set_layout(self, name: str, layout: ArrayLayout) -> None:
        """States where the rewritten code keeps an array's elements."""
        self._setups[name] = replace(self._setups.get(name) or self._kernel.setup(name), layout=layout)

    def add_gap(self, name: str, size: int) -> None:
        """Moves the objects after `name` up by `size` bytes."""
        setup = self._setups.get(name) or self._kernel.setup(name)
        self._setups[name] = replace(setup, gap=setup.gap + size)

    def fork(self) -> Context:
        """A fresh copy of the input, in which to try something out. Its remarks go nowhere."""
        return Context(self._stage, self._pass_name)

    def cost(self) -> int:
        """Simulates the code as it now stands: misses at all levels, weighted by the cycles that they add."""
        return self._result().cost

    def applied(self, message: str, at: Instruction | None = None) -> None:
        self._remark("applied", message, at)

    def missed(self, message: str, at: Instruction | None = None) -> None:
        self._remark("missed", message, at)

    def note(self, message: str, at: Instruction | None = None) -> None:
        self._remark("note", message, at)

    def chose(self, name: str, value: OptionValue) -> None:
        """Shows, on an option's control, a value that the pass worked out itself."""
        self._chosen[name] = value

    def _remark(self, kind: RemarkKind, message: str, at: Instruction | None) -> None:
        remark = Remark(self._pass_name, kind, message, at.location.line if at and at.location else None)
        if remark not in self._remarks:
            self._remarks.append(remark)

    def _result(self) -> Stage:
        """The input itself if nothing has changed, so that its results are reused."""
        kernel = replace(self._kernel, module=self.module, function=self.function, setups=dict(self._setups))
        stage = Stage(kernel, self.target, self._stage.checkpoint, self.whole_program)
        return self._stage if self._setups == self._kernel.setups and stage.text == self._stage.text else stage
