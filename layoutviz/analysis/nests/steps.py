"""Takes a band of loops apart into steps, in the order of the text, and refuses what must keep its order.

A band is a run of loops, each directly inside the one before. A step is an access, or a region with branches or loops
of its own. Arithmetic is no step: it goes where it is needed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from layoutviz.analysis.accesses import is_marker
from layoutviz.analysis.aliasing import Aliasing, is_member_access
from layoutviz.analysis.effects import Reach, effects, is_barrier, is_bulk_access, is_volatile, why_not_copyable
from layoutviz.analysis.graphs import Graph
from layoutviz.analysis.library import gives_address_of_errno, library_name
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.refusal import Refusal, described, on_line
from layoutviz.analysis.origins import origins
from layoutviz.analysis.threads import openmp_construct, thread_call_of
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Module, reachable
from layoutviz.ir.types import I32, VOID

_WITHOUT_ERRNO = "(IR compiled with -fno-math-errno has no such limit)"
_ERROR_CODES = {
    **dict.fromkeys(("sqrt", "sin", "cos", "tan", "asin", "acos", "acosh", "fmod", "remainder"), "EDOM"),
    **dict.fromkeys(("exp", "exp2", "exp10", "expm1", "sinh", "cosh", "hypot", "erfc", "ldexp"), "ERANGE"),
}


@dataclass(frozen=True, eq=False)
class BandStep:
    """One instruction with an effect, or a region that moves as a whole. `join` is where a region's paths meet."""

    level: int  # how many of the band's loops are round it
    block: Block  # it runs as often as this does
    instructions: tuple[Instruction, ...]  # of a region: the branch into it, its blocks', and the phis where it ends
    region: tuple[Block, ...] = ()
    join: Block | None = None


def is_hint(instruction: Instruction) -> bool:
    """Whether it is a call that new code can do without, such as `llvm.assume`."""
    bounds_a_life = (instruction.callee or "").startswith(("llvm.lifetime", "llvm.stack", "llvm.invariant"))
    return is_marker(instruction) and instruction.type == VOID and not bounds_a_life


def has_effect(module: Module, instruction: Instruction) -> bool:
    """Whether the instruction must run even if nothing uses its result. Branches do not count."""
    if instruction.opcode in ("br", "switch") or is_hint(instruction):
        return False
    return instruction.opcode == "alloca" or bool(effects(instruction, module))


def refuse_fixed_order(aliasing: Aliasing, instructions: Sequence[Instruction]) -> None:
    """Raises a `Refusal` for what no dependence test can clear."""
    module = aliasing.module
    for instruction in sorted(instructions, key=is_marker):  # a marker is the least telling cause
        if cause := _why_fixed(module, instruction):
            raise Refusal(f"{described(instruction)} {cause}", instruction)
    _refuse_if_errno_matters(aliasing, instructions)


def _reaches(module: Module, instruction: Instruction) -> set[Reach]:
    return {effect.reach for effect in effects(instruction, module)} if has_effect(module, instruction) else set()


def _why_fixed(module: Module, instruction: Instruction) -> str:
    """Returns why the instruction must keep its place, as a clause that follows its name, or else ""."""
    opcode, reaches = instruction.opcode, _reaches(module, instruction)
    is_load_or_store = opcode in ("load", "store")
    if is_volatile(instruction):
        return "is volatile"
    if opcode in ("atomicrmw", "cmpxchg") or (is_load_or_store and _is_atomic(instruction)):
        return "is atomic"
    if opcode == "alloca":
        return "grows the stack"
    call = thread_call_of(module, instruction)
    is_between_threads = (call and call.arguments) or openmp_construct(instruction.callee or "")
    if opcode == "fence" or is_barrier(instruction) or is_between_threads:
        return "synchronises with other threads"
    if is_load_or_store or reaches <= {"errno"} or (reaches == {"pointer"} and is_bulk_access(instruction, module)):
        return why_not_copyable(instruction, module)
    if is_marker(instruction):
        return "bounds the life of a local object"
    if reaches & {"visible", "threads"}:
        return "may touch any memory, or not return"
    if "hidden" in reaches:
        return "keeps state from one call to the next, as an allocator does"
    return "uses memory in a way that cannot be followed" if "pointer" in reaches else "may not return"


def _is_atomic(access: Instruction) -> bool:
    return "atomic" in access.flags or bool(access.predicate or access.syntax)


def _refuse_if_errno_matters(aliasing: Aliasing, instructions: Sequence[Instruction]) -> None:
    """Raises a `Refusal` if another order could leave or show another `errno`.

    Calls that can only set it to one and the same code leave it the same in any order, once all have run.
    """
    module, codes = aliasing.module, set[str]()
    calls = [call for call in instructions if call.opcode == "call" and _reaches(module, call) == {"errno"}]
    for call in calls:
        name = library_name(module, call)
        code = _ERROR_CODES.get(name) or _ERROR_CODES.get(name[:-1])
        codes |= {code} if code else {"EDOM", "ERANGE"}
        if len(codes) > 1:
            cause = f"sets errno, whose last value depends on the order {_WITHOUT_ERRNO}"
            raise Refusal(f"{described(call)} {cause}", call)
    if calls and (access := next((other for other in instructions if _may_access_errno(aliasing, other)), None)):
        cause = f"sets errno, and {described(access)} may be an access to errno {_WITHOUT_ERRNO}"
        raise Refusal(f"{described(calls[0])} {cause}", calls[0])


def _may_access_errno(aliasing: Aliasing, access: Instruction) -> bool:
    """Whether it may load or store `errno`, which is a lone `int`: no struct's member, and no array's element."""
    if access.opcode not in ("load", "store") or access.accessed_type != I32:
        return False
    pointer = access.pointer
    if isinstance(pointer, Instruction) and pointer.opcode in ("getelementptr", "inttoptr", "phi"):
        return any(
            isinstance(origin, Instruction) and gives_address_of_errno(aliasing.module, origin)
            for origin in origins(pointer)
        )
    return aliasing.may_be_errno(pointer) and not is_member_access(aliasing.module, access)


class BandOutline:
    """Lists a band's steps and guards. Each of `loops` must have one latch and one exit."""

    def __init__(self, module: Module, flow: ControlFlow[Block], loops: Sequence[Loop[Block]]) -> None:
        self._module = module
        self._flow, self._loops = flow, loops
        self.steps: list[BandStep] = []
        self.guards: list[tuple[Block, Block]] = []  # the branches that can skip a loop, and where they go to run it
        self._walk(loops[0].header, None, 1)

    def _walk(self, block: Block, end: Block | None, level: int) -> None:
        """Adds the steps from `block` up to `end`, or to the latch of the loop at `level`, which counts from one."""
        loop = self._loops[level - 1]
        inner = self._loops[level].header if level < len(self._loops) else None
        if self._flow.innermost_loop[loop.latches[0]] is not loop:
            raise Refusal(f"two loops share their last branch{on_line(block.terminator)}", block.terminator)
        while block is not end:
            if block is inner:
                self._walk(block, None, level + 1)
                block = self._flow.exits(self._loops[level])[0][1]
                continue
            self.steps += [BandStep(level, block, (effect,)) for effect in self._with_effects([block])]
            if block is loop.latches[0]:
                return
            following = list(dict.fromkeys(target for target in block.successors if target in loop.blocks))
            if len(following) == 1 and (following[0] is inner or self._flow.innermost_loop[following[0]] is loop):
                block = following[0]
                continue
            join = self._join(block, loop)
            between = self._between(following, join, loop)
            if inner in between:
                self._enter_guard(block, join, level)
            else:
                phis = [phi for phi in join.phis if {block, *between}.issuperset(phi.targets)]
                inside = (instruction for part in between for instruction in part.instructions)
                self.steps.append(BandStep(level, block, (block.terminator, *inside, *phis), between, join))
            block = join

    def _with_effects(self, blocks: Sequence[Block]) -> list[Instruction]:
        instructions = (instruction for block in blocks for instruction in block.instructions)
        return [instruction for instruction in instructions if has_effect(self._module, instruction)]

    def _join(self, block: Block, loop: Loop[Block]) -> Block:
        """Returns the first of the loop's own blocks in which all paths from `block` meet: a post-dominator."""
        edges = [(a, b) for a, b in self._flow.graph.edges if a in loop.blocks and b in loop.blocks]
        after = Graph((b, a) for a, b in edges if b is not loop.header).immediate_dominators(loop.latches[0])
        join: Block = after[block]
        while self._flow.innermost_loop[join] is not loop:
            join = after[join]
        return join

    def _between(self, starts: list[Block], join: Block, loop: Loop[Block]) -> tuple[Block, ...]:
        """Returns the loop's blocks that lie on the way from `starts` to `join`, in program order."""
        allowed = loop.blocks - {join}
        blocks = reachable(allowed.intersection(starts), lambda block: allowed.intersection(block.successors))
        return tuple(sorted(blocks, key=self._flow.rank.__getitem__))

    def _enter_guard(self, block: Block, join: Block, level: int) -> None:
        """Follows a branch that either runs the inner loop or does nothing. Any other raises a `Refusal`."""
        loop, inner = self._loops[level - 1], self._loops[level]
        taken = [target for target in block.successors if self._flow.dominates(target, inner.header)]
        others = [target for target in block.successors if target not in taken]
        skipping, running = self._between(others, join, loop), self._between(taken, join, loop)
        is_apart = len(taken) == 1 and all(
            self._flow.dominates(taken[0], part) and part not in skipping for part in running
        )
        if not is_apart or self._with_effects(skipping):
            raise Refusal(f"the inner loop is in one arm of a branch{on_line(block.terminator)}", block.terminator)
        if others:
            self.guards.append((block, taken[0]))
        self._walk(taken[0], join, level)
