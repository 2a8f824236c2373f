"""Takes a band of loops apart into steps, in the order of the text.

A step is an access, or a region with branches or loops of its own. Arithmetic is no step: it goes where it is needed.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx

from layoutviz.analysis.accesses import is_marker, references
from layoutviz.analysis.effects import effects
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.refusal import Refusal, described, on_line
from layoutviz.ir.device_maths import plain_name
from layoutviz.ir.instructions import PURE, Block, Instruction
from layoutviz.ir.module import Module

_ARITHMETIC = re.compile(
    r"llvm\.([su]m(in|ax)|f?abs|m(in|ax)(num|imum)|fmuladd|fma|sqrt|exp|log|sin|cos|pow|floor|fpto[su]i\.sat)\..*"
    r"|_Z1[23]get_(global|local|group)_idj"
)
_ERROR_CODES = {
    **dict.fromkeys(("sqrt", "sin", "cos", "tan", "asin", "acos", "acosh", "fmod", "remainder"), "EDOM"),
    **dict.fromkeys(("exp", "exp2", "exp10", "expm1", "sinh", "cosh", "hypot", "erfc", "ldexp"), "ERANGE"),
}


@dataclass(frozen=True, eq=False)
class Step:
    level: int  # how many of the band's loops are round it
    block: Block  # it runs as often as this does
    instructions: tuple[Instruction, ...]  # of a region: the branch into it, its blocks', and the phis where it ends
    region: tuple[Block, ...] = ()
    join: Block | None = None


def is_hint(instruction: Instruction) -> bool:
    """A call that new code can do without."""
    return is_marker(instruction) and not (instruction.callee or "").startswith(("llvm.lifetime", "llvm.stack"))


def is_arithmetic(instruction: Instruction) -> bool:
    """A spec's calls have no attributes that would say so."""
    return instruction.opcode in PURE or bool(_ARITHMETIC.fullmatch(instruction.callee or ""))


def has_effect(module: Module, instruction: Instruction) -> bool:
    if instruction.opcode in ("br", "switch") or is_hint(instruction) or is_arithmetic(instruction):
        return False
    return instruction.opcode == "alloca" or bool(effects(instruction, module))


def refuse_fixed_order(module: Module, instructions: Sequence[Instruction]) -> None:
    """For what no dependence test can clear."""
    codes = set[str]()
    for own in instructions:
        reaches = {effect.reach for effect in effects(own, module)} if has_effect(module, own) else set()
        is_atomic = own.opcode in ("atomicrmw", "cmpxchg") or (own.opcode in ("load", "store") and _is_atomic(own))
        if "volatile" in own.flags or (references(own) and (own.syntax or "").count("i1 ") and _is_volatile(own)):
            cause = "is volatile"
        elif is_atomic:
            cause = "is atomic"
        elif own.opcode == "alloca":
            cause = "grows the stack"
        elif own.opcode == "fence" or (reaches and "barrier" in (own.callee or "")):
            cause = "synchronises with other threads"
        elif reaches == {"errno"}:
            name = plain_name(own.callee or "")
            codes |= {code} if (code := _ERROR_CODES.get(name) or _ERROR_CODES.get(name[:-1])) else {"EDOM", "ERANGE"}
            cause = "sets errno, whose last value depends on the order (see -fno-math-errno)" * (len(codes) > 1)
        elif is_marker(own):
            cause = "bounds the life of a local object" * bool(reaches)
        else:
            cause = "may touch any memory, or not return" * bool(
                (reaches and not references(own)) or reaches - {"pointer"}
            )
        if cause:
            raise Refusal(f"{described(own)} {cause}", own)


def _is_atomic(access: Instruction) -> bool:
    return "atomic" in access.flags or bool(access.predicate or access.syntax)


def _is_volatile(call: Instruction) -> bool:
    return (call.callee or "").startswith("llvm.mem") and str(call.operands[-1]) == "true"


class Outline:
    """Each of `loops` lies directly inside the one before it, and has one latch and one exit."""

    def __init__(self, module: Module, flow: ControlFlow[Block], loops: Sequence[Loop[Block]]) -> None:
        self._module, self._flow, self._loops = module, flow, loops
        self.steps: list[Step] = []
        self.guards: list[tuple[Block, Block]] = []  # the branches that can skip a loop, and where they go to run it
        self._walk(loops[0].header, None, 1)

    def _walk(self, block: Block, end: Block | None, level: int) -> None:
        loop, inner = self._loops[level - 1], self._loops[level].header if level < len(self._loops) else None
        if self._flow.innermost_loop[loop.latches[0]] is not loop:
            raise Refusal(f"two loops share their last branch{on_line(block.terminator)}", block.terminator)
        while block is not end:
            if block is inner:
                self._walk(block, None, level + 1)
                block = self._flow.exits(self._loops[level])[0][1]
                continue
            self.steps += [Step(level, block, (own,)) for own in block.instructions if has_effect(self._module, own)]
            if block is loop.latches[0]:
                return
            following = list(dict.fromkeys(own for own in block.successors if own in loop.blocks))
            if len(following) == 1 and (following[0] is inner or self._flow.innermost_loop[following[0]] is loop):
                block = following[0]
                continue
            join = self._join(block, loop)
            between = self._between(following, join, loop)
            if inner in between:
                self._enter_guard(block, join, level)
            else:
                own_phis = [phi for phi in join.phis if {block, *between}.issuperset(phi.targets)]
                inside = (each for own in between for each in own.instructions)
                self.steps.append(Step(level, block, (block.terminator, *inside, *own_phis), between, join))
            block = join

    def _join(self, block: Block, loop: Loop[Block]) -> Block:
        """The first of the loop's own blocks in which all ways from `block` meet."""
        edges = self._flow.graph.subgraph(loop.blocks).edges
        after = nx.immediate_dominators(nx.DiGraph((b, a) for a, b in edges if b is not loop.header), loop.latches[0])
        join: Block = after[block]
        while self._flow.innermost_loop[join] is not loop:
            join = after[join]
        return join

    def _between(self, starts: list[Block], join: Block, loop: Loop[Block]) -> tuple[Block, ...]:
        found, pending = set[Block](), starts.copy()
        while pending:
            if (block := pending.pop()) is not join and block not in found and block in loop.blocks:
                found.add(block)
                pending += block.successors
        return tuple(sorted(found, key=self._flow.rank.__getitem__))

    def _enter_guard(self, block: Block, join: Block, level: int) -> None:
        loop, inner = self._loops[level - 1], self._loops[level]
        taken = [own for own in block.successors if self._flow.dominates(own, inner.header)]
        others = [own for own in block.successors if own not in taken]
        if len(taken) == 1:
            skipping, running = self._between(others, join, loop), self._between(taken, join, loop)
            is_idle = not any(has_effect(self._module, each) for own in skipping for each in own.instructions)
            if is_idle and all(self._flow.dominates(taken[0], own) and own not in skipping for own in running):
                self.guards += [(block, taken[0])] * bool(others)
                self._walk(taken[0], join, level)
                return
        raise Refusal(f"the inner loop is in one arm of a branch{on_line(block.terminator)}", block.terminator)
