"""Calls to functions whose bodies are not in the module."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from layoutviz.analysis.effects import effects
from layoutviz.analysis.library import is_namesake
from layoutviz.analysis.origins import origins
from layoutviz.engine.kernel.heap import MALLOC_ALIGNMENT
from layoutviz.engine.kernel.kernel import PAGE_ALIGNMENT
from layoutviz.engine.kernel.work_items import work_item_query
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.state.synthetic import float_table, scramble
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import PTR, FloatType, PointerType
from layoutviz.ir.values import ConstantWord

if TYPE_CHECKING:
    from layoutviz.engine.trace.state.memory import Memory

NEW_OBJECT = "a new object"
_FREES = r"free|_Zd[la]Pv.*|\?\?(3|_V)@.*|_(mm|aligned)_free|.*__rust_dealloc"
_KINDS = {
    "allocate": r"malloc|valloc|_Zn[wa][mjy](RKSt9nothrow_t)?|\?\?(2|_U)@.*|__cxa_allocate_exception",
    "size, alignment": r"_Zn[wa][mjy]St11align_val_t.*|_mm_malloc|_aligned_malloc|.*__rust_alloc",
    "zeroed size, alignment": r".*__rust_alloc_zeroed",
    "alignment, size": r"aligned_alloc|memalign",
    "calloc": r"calloc",
    "realloc": r"realloc|.*__rust_realloc",
    "posix_memalign": r"posix_memalign",
    "harmless": rf"{_FREES}|.*__rust_no_alloc_shim.*|__cxa_atexit",
    "exit": r"_?exit|_Exit|quick_exit|_FortranA(StopStatement|Exit).*",
    "random": r"rand(om|_r)?|[dl]rand48",
    "size": r"ato(i|l|ll)|(__isoc23_)?strtou?ll?|strlen",
    "one": r"omp_get_(num|max)_threads|__cxa_guard_acquire",
}
_ALLOCATORS = frozenset(list(_KINDS)[:7])


@lru_cache(maxsize=4096)
def kind_of(name: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, name)), "")


def needs_arguments(name: str) -> bool:
    return allocates(name) or bool(work_item_query(name))


def allocates(name: str) -> bool:
    return kind_of(name) in _ALLOCATORS


def frees_own_block(call: Instruction) -> bool:
    """It frees a block that its own function allocated. Following other pointers to `free` would cost too much."""
    if len(call.operands) < 2 or not re.fullmatch(_FREES, call.callee or ""):
        return False
    sources = [source for source in origins(call.operands[1]) if not isinstance(source, ConstantWord)]
    return bool(sources) and all(isinstance(each, Instruction) and allocates(each.callee or "") for each in sources)


class ProgramExit(Exception):
    """The program ended itself."""


class Externals:
    def __init__(self, memory: Memory) -> None:
        self.memory, self.kernel = memory, memory.kernel
        self.assumed: dict[str, str] = {}  # each unknown function that was called: what its result was taken to be
        self.orders_atomics = False  # some address or branch depends on which lane's atomic update came first
        self.exit_call: Instruction | None = None  # by which the program ended itself
        self._draws = 0
        self._kinds: dict[str, str] = {}
        self._freed: dict[tuple[Hashable, int | None], list[MemoryObject]] = {}  # by the allocating call, and size
        self._constant_results: dict[str, int] = {}

    def kind(self, call: Op) -> str:
        """As `kind_of`, but "" for a function of the user's that only shares a name with the library's."""
        name = call.detail
        if name not in self._kinds:
            self._kinds[name] = "" if is_namesake(self.kernel.module, name) else kind_of(name)
        return self._kinds[name]

    def _never_returns(self, call: Op) -> bool:
        return "noreturn" in self.kernel.module.call_attributes(call.origin).split()

    def is_inert(self, call: Op) -> bool:
        """Calling it changes nothing in the model."""
        if call.args and self.kind(call) == "harmless":
            return False
        return not call.outs and self.kind(call) not in ("exit", "posix_memalign") and not self._never_returns(call)

    def call(self, call: Op, *arguments: int) -> tuple[int, ...]:
        name, kind = call.detail or "inline assembly", self.kind(call)
        if kind in _ALLOCATORS and not arguments:
            if not call.outs:
                return ()
            kind = ""  # called through a pointer, so the size is not at hand
        if kind == "exit":
            self.exit_call = call.origin
            raise ProgramExit
        if kind in _ALLOCATORS:
            return (self._allocate(call, kind, arguments),)
        if not call.outs and self._never_returns(call):
            raise InputError(f"the code stops by calling {name}; are its arguments and data right?")
        if name in ("printf", "vprintf") and self.kernel.launch:  # it writes to a buffer of the driver's
            return (0,) * len(call.outs)
        if work_item_query(name) is not None:  # a barrier, or a query whose answer is not needed
            return (0,) * len(call.outs)
        if kind == "harmless" and arguments:
            self._free(arguments[0])
        if kind == "harmless" or (kind == "random" and not call.outs):
            return (0,) * len(call.outs)
        value, said = self._result(call, kind) if call.outs else (0, "")
        self.assumed[name] = said or self.assumed.get(name, "")
        return (value,) + (0,) * (len(call.outs) - 1)

    def _result(self, call: Op, kind: str) -> tuple[int, str]:
        type_ = call.origin.type
        if isinstance(type_, PointerType):
            return self._pointer_result(call), NEW_OBJECT
        if kind == "random":
            self._draws += 1
            noise = scramble(self._draws, 0)
            if isinstance(type_, FloatType):
                table = float_table(type_.bits, 0)
                return int(table[noise % len(table)]), "seeded random numbers"
            return noise >> 33, "seeded random numbers"
        value = {"size": self.kernel.default_size, "one": 1}.get(kind, 0)
        return value, str(value)

    def _pointer_result(self, call: Op) -> int:
        """A function such as `__errno_location`, with no inputs at all, gives the same pointer each time."""
        if call.detail in self._constant_results:
            return self._constant_results[call.detail]
        made = self.memory.objects.create(f"{call.detail}()", "pointee", None, MALLOC_ALIGNMENT, call.origin)
        if len(call.origin.operands) == 1 and not effects(call.origin, self.kernel.module):
            self._constant_results[call.detail] = made.address
        return made.address

    def _free(self, address: int) -> None:
        block = self.memory.objects.at(address)
        if block and block.kind == "heap" and block.address == address:
            freed = self._freed.setdefault((block.family, block.size), [])
            if block not in freed[-1:]:
                freed.append(block)

    def _block(self, call: Op, size: int, align: int) -> MemoryObject:
        """Like any allocator, it hands a block that was just freed to the next call that wants the same."""
        if freed := self._freed.get((call.origin, size)):
            block = self.memory.objects.newest = freed.pop()
            block.contents, block.written_unwatched, block.copied_from = None, False, {}
            return block
        where = call.origin.location
        name = call.origin.object_name or (f"heap@{where.line}" if where else "heap")
        return self.memory.objects.create(name, "heap", size, align, call.origin)

    def _allocate(self, call: Op, kind: str, arguments: tuple[int, ...]) -> int:
        size, align = arguments[0], 1
        if kind.endswith("size, alignment"):
            align = arguments[1]
        elif kind in ("alignment, size", "posix_memalign"):
            align, size = arguments[-2:]
        elif kind == "calloc":
            size *= arguments[1]
        elif kind == "realloc":
            size = arguments[-1]
        align = max(align, PAGE_ALIGNMENT if call.detail == "valloc" else MALLOC_ALIGNMENT)
        block = self._block(call, size, align)
        block.zeroed = kind == "calloc" or kind.startswith("zeroed")
        if kind == "realloc" and (old := self.memory.objects.at(arguments[0])):
            self.memory.copy(block.address, old.address, min(size, old.size or size))
        if kind == "posix_memalign":
            self.memory.write(arguments[0], block.address, self.memory.layout.bits(PTR))
            return 0
        return block.address
