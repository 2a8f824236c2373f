"""Runs of loops that follow each other, as a pass sees them, and the fusions that it may make of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from layoutviz.analysis.accesses import references
from layoutviz.analysis.counted_loops import loop_name
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.refusal import on_line
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.pipeline.edits import FuseLoops
from layoutviz.transform.nests.function_copy import FunctionCopy
from layoutviz.transform.nests.fusion import FusionAnalysis
from layoutviz.transform.nests.generate import is_spare
from layoutviz.transform.nests.neighbours import way_to_next


@dataclass(frozen=True, eq=False)
class Neighbour:
    """A loop, with all that is in it, which directly follows or precedes another."""

    number: int  # among all such loops, from 1; those of one run have consecutive numbers
    name: str  # of its variable
    depth: int  # of the loops that each hold just the next, itself included
    accesses: tuple[Instruction, ...]
    _function: Function = field(repr=False)
    _analysed: FunctionCopy = field(repr=False)
    _loop: Loop[Block] = field(repr=False)

    def __str__(self) -> str:
        return f"{self.name}{on_line(self._loop.latches[0].terminator)}"


def runs_of(module: Module, function: Function) -> list[list[Neighbour]]:
    """Returns each run of two or more loops with accesses, in the function and in those that it calls."""
    runs: list[list[Neighbour]] = []
    for reached in module.reachable_from(function):
        analysed = FunctionCopy(module, reached)
        flow = analysed.flow
        accesses = {loop: list(filter(references, flow.instructions_in(loop))) for loop in flow.loops}
        waiting = [loop for loop in flow.loops if accesses[loop] and not is_spare(flow, loop)]
        while waiting:
            loops = [waiting.pop(0)]
            while (way := way_to_next(flow, loops[-1])) and flow.loop_headed_by[way[-1]] in waiting:
                loops.append(flow.loop_headed_by[way[-1]])
                waiting.remove(loops[-1])
            if len(loops) < 2:
                continue
            runs.append([])
            for number, loop in enumerate(loops, sum(map(len, runs)) + 1):
                name = loop_name(flow, loop, analysed.name_of)
                originals = tuple(analysed.originals[access] for access in accesses[loop])
                runs[-1].append(Neighbour(number, name, _depth(loop), originals, reached, analysed, loop))
    return runs


def _depth(loop: Loop[Block]) -> int:
    return 1 + _depth(loop.children[0]) if len(loop.children) == 1 else 1


class Fusion:
    """A legal fusion of neighbours, `depth` loops deep. Making one raises a `Refusal` if it would not be legal."""

    def __init__(self, loops: Sequence[Neighbour], depth: int = 1) -> None:
        if len(loops) < 2 or depth < 1 or any(loop._function is not loops[0]._function for loop in loops):
            raise ValueError("a fusion needs two or more loops of one run, and a depth of at least 1")
        self.loops, self.depth = tuple(loops), depth
        self._function, self._analysed = loops[0]._function, loops[0]._analysed
        headers = [self._analysed.originals[loop._loop.header] for loop in loops]
        self._positions = [self._function.blocks.index(header) for header in headers]
        analysis = FusionAnalysis(self._analysed.module, self._function, headers, depth)
        self.conditions = tuple(analysis.checks.in_words())
        """What is tested at run time, in words. Where a test fails, the original loops run."""

    def __str__(self) -> str:
        *others, last = map(str, self.loops)
        inner = f", {self.depth} loops deep" if self.depth > 1 else ""
        return f"the loops over {', '.join(others)} and {last}{inner}"

    @property
    def words(self) -> str:
        """What to change, for those who do it by hand."""
        condition = f" That is only correct if {' and '.join(self.conditions)}." if self.conditions else ""
        return f"Make one loop of {self}, with their bodies in the same order.{condition}"

    @property
    def edit(self) -> FuseLoops | None:
        """The change as data for a patch, or None if the loops have no place in a source."""
        starts = self._analysed.starts_of(loop._loop for loop in self.loops)
        return FuseLoops(starts, self.depth) if starts else None

    def overlaps(self, other: Fusion) -> bool:
        """Whether the two share a loop, so that they cannot both be carried out."""
        return any(not a._loop.blocks.isdisjoint(b._loop.blocks) for a in self.loops for b in other.loops)


def apply_fusions(module: Module, fusions: Sequence[Fusion]) -> None:
    """Carries the fusions out in the module where their loops were found, or in an unchanged copy such as a fork's."""
    if any(first.overlaps(second) for number, first in enumerate(fusions) for second in fusions[:number]):
        raise ValueError("two fusions share a loop")
    located = []
    # The last goes first, so that all that leads up to each is still as it was when that was found legal.
    for fusion in sorted(fusions, key=lambda fusion: -fusion._analysed.flow.rank[fusion.loops[0]._loop.header]):
        function = module.functions[fusion._function.name]
        located.append((function, [function.blocks[position] for position in fusion._positions], fusion.depth))
    for function, headers, depth in located:
        FusionAnalysis(module, function, headers, depth).carry_out()
