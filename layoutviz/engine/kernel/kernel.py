"""Everything that decides a trace."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, TypeVar

import numpy as np

from layoutviz.analysis.spaces import stated_space
from layoutviz.analysis.threads import uses_threads
from layoutviz.captured import CapturedState
from layoutviz.engine.kernel.launch import Launch
from layoutviz.engine.kernel.rearrangements import Moves
from layoutviz.engine.numpy_helpers import Array, Ints
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import PTR, PointerType
from layoutviz.targets.instruction_set import Space
from layoutviz.units import in_brackets

Offset = TypeVar("Offset", int, Ints)

PAGE_ALIGNMENT = 4096
HUGE_PAGE = 2 << 20  # bytes in a huge page
DEFAULT_SIZE = 256
DEFAULT_LOOP_LIMIT = 400_000_000
DEFAULT_THREADS, MOST_THREADS = 4, 256


@dataclass(frozen=True)
class ArrayLayout:
    """How an array lies in memory. Extents are in memory order, the slowest-varying first."""

    element_bytes: int
    extents: tuple[int, ...]
    pads: tuple[int, ...] = ()  # unused elements at the end of each axis; empty for none
    column_major: bool = False  # the source lists subscripts fastest-varying first
    moves: Moves | None = None  # any other rearrangement; never together with pads
    is_fortran: bool = False  # its subscripts are written in parentheses, and count from 1

    @property
    def is_plain(self) -> bool:
        """Whether each byte lies where its subscripts say."""
        return not (self.moves or any(self.pads))

    @property
    def stored(self) -> tuple[int, ...]:
        """The padded extents, in memory order."""
        return tuple(map(sum, zip(self.extents, self.pads, strict=True))) if self.pads else self.extents

    @property
    def shape(self) -> tuple[int, ...]:
        """The padded extents, in the order of the source's subscripts."""
        return self.stored[::-1] if self.column_major else self.stored

    @property
    def written_shape(self) -> str:
        """The `shape` as the source declares it: `[4][8]`, or in Fortran `(8,4)`."""
        return in_brackets(self.shape, self.is_fortran)

    @property
    def bytes(self) -> int:
        """The size of the whole array, with its pads."""
        return self.moves.bytes if self.moves else self.element_bytes * prod(self.stored)

    def written(self, subscripts: Iterable[int]) -> str:
        """Returns subscripts that count from 0 as the source writes them: `[2][3]`, or in Fortran `(3,4)`."""
        first = 1 if self.is_fortran else 0
        return in_brackets((subscript + first for subscript in subscripts), self.is_fortran)

    def padded_offset(self, offset: Offset) -> Offset:
        """Returns where the byte that lay at `offset` in the plain array lies now; `NOWHERE` if moves dropped it."""
        if self.moves:
            return _through(self.moves.forward, offset, self.element_bytes * prod(self.extents), self.bytes)
        return self._move(offset, self.extents, self.stored)

    def unpadded_offset(self, offset: Offset) -> Offset:
        """Returns the inverse of `padded_offset`. After moves it is `NOWHERE` for room that holds nothing."""
        if self.moves:
            return _through(self.moves.backward, offset, self.bytes, self.element_bytes * prod(self.extents))
        return self._move(offset, self.stored, self.extents)

    def _move(self, offset: Offset, old: tuple[int, ...], new: tuple[int, ...]) -> Offset:
        moved = offset
        for axis in range(1, len(old)):
            if old[axis] != new[axis]:
                rows = offset // (self.element_bytes * prod(old[axis:]))
                moved = moved + rows * (new[axis] - old[axis]) * self.element_bytes * prod(new[axis + 1 :])
        return moved


def _through(move: Callable[[Ints], Ints], offset: Offset, old_end: int, new_end: int) -> Offset:
    """Applies `move` to the offsets inside the array. What lies outside keeps its distance from the array."""
    offsets = np.asarray(offset, np.int64).reshape(-1)
    outside = np.where(offsets < 0, offsets, offsets - old_end + new_end)
    moved = np.where((offsets >= 0) & (offsets < old_end), move(offsets.clip(0, old_end - 1)), outside)
    return moved.reshape(offset.shape) if isinstance(offset, np.ndarray) else int(moved[0])


@dataclass(frozen=True)
class ObjectSetup:
    """What the user, the input file and the passes have said about one memory object."""

    address: int | None = None
    data: Array | None = field(default=None, compare=False)  # uint8, without padding
    layout: ArrayLayout | None = None
    gap: int = 0  # unused bytes after it
    declared_gap: int = 0  # those of them that its type in the IR includes
    shift: int = 0  # how far the gap moves the objects after it
    align: int = PAGE_ALIGNMENT
    huge_pages: bool = False
    uninitialised: bool = False  # ignore the global's initialiser
    part_of: tuple[str, int] | None = None  # for pointers whose data overlap: their one object, and the offset in it


_NO_SETUP = ObjectSetup()


@dataclass
class Hints:
    """What tracing one stage has learnt, by access ID or object name. The stages made from it share it."""

    roles: dict[Hashable, Any] = field(default_factory=dict)  # of synthetic data, so that no pass changes that data
    modelled_stores: set[int | None] = field(default_factory=set)  # each one saves a restart
    texts: dict[Hashable, int] = field(default_factory=dict)  # the kind of made-up text in like objects
    watched_objects: set[str] = field(default_factory=set)
    likely_stores: set[int | None] = field(default_factory=set)  # modelled too, except by estimates: they bar jumps
    hot_loops: set[tuple[str, str]] = field(default_factory=set)  # to be compiled at once; by function and block
    has_tried_all_stores: bool = False  # as `likely_stores`
    watches_all: bool = False  # objects, unless they are huge
    follows_copies: bool = False  # a copy of unknown bytes is read, so each must remember where it came from
    must_not_guess: bool = False  # for now: a survey ends at the first input that it makes up
    is_irregular: bool = False  # an estimate gets further by running its beginning than by jumping over iterations


@dataclass(frozen=True)
class Kernel:
    """A function with all that decides its trace: its arguments, its objects' setups, and on a GPU its launch."""

    module: Module
    function: Function
    arguments: Mapping[int, int | float] = field(default_factory=dict)  # the scalars, by position
    guessed_arguments: frozenset[int] = frozenset()  # the positions of those that the user did not give
    argument_names: tuple[str, ...] = ()
    global_names: Mapping[str, str] = field(default_factory=dict)  # symbol: object name, where the two differ
    setups: Mapping[str, ObjectSetup] = field(default_factory=dict)  # by object name
    debug_types: Mapping[str, str] = field(default_factory=dict)  # object name: the metadata of its elements' type
    by_reference: frozenset[str] = (
        frozenset()
    )  # the pointer arguments that stand for one number, and lend it their name
    fields: Mapping[str, int | float] = field(default_factory=dict)  # given numbers in memory; 0 for a null pointer
    guessed_fields: Mapping[str, int | float] = field(default_factory=dict)  # guesses for others, also by name
    guessed_loads: Mapping[int | None, int] = field(
        default_factory=dict
    )  # for the rest, by the access ID of their loads
    element_loads: frozenset[int | None] = frozenset()  # the IDs of loads from arrays, which may look like members
    hints: Hints = field(default_factory=Hints, compare=False)
    default_size: int = DEFAULT_SIZE  # scales synthetic data
    loop_limit: int = DEFAULT_LOOP_LIMIT
    threads: int | None = None  # of a parallel region that does not fix their number, if the user gave that
    launch: Launch | None = None  # only a GPU kernel has one
    is_gpu_source: bool = False  # a GPU's compiler has yet to merge and split its accesses
    sample: int | None = None  # a trace much longer than this is estimated from about so many simulated accesses
    source_text: Callable[[str], str] | None = field(default=None, compare=False)  # gives a file's text, or nothing
    captured: CapturedState | None = field(default=None, compare=False, repr=False)  # a real run's, in place of guesses

    @cached_property
    def uses_threads(self) -> bool:
        """Whether the code may start threads. `Trace.threads` tells how many it does."""
        if self.captured:
            return bool(self.captured.threads)
        return not self.launch and uses_threads(self.module, self.function)

    @property
    def roots(self) -> list[Function]:
        """The functions that lead to all that may run. A capture's pointers may lead to any that it has."""
        return [*self.module.functions.values()] if self.captured else [self.function]

    @property
    def cores(self) -> int:
        return self.threads or DEFAULT_THREADS

    @cached_property
    def address_bits(self) -> int:
        """The width of the narrowest pointer to an object. On some GPUs that is not the default address space's."""
        slots = (
            slot
            for function in self.module.functions.values()
            for block in function.blocks[:1]
            for slot in block.instructions
        )
        pointers = [*(variable.address for variable in self.module.globals.values()), *self.function.arguments, *slots]
        types = {PTR, *(pointer.type for pointer in pointers if isinstance(pointer.type, PointerType))}
        return min(map(self.module.data_layout.bits, types))

    @cached_property
    def object_spaces(self) -> dict[str, Space]:
        """The address space of each global and pointer argument, by object name."""
        types = {
            self.global_names.get(symbol, symbol): variable.address.type
            for symbol, variable in self.module.globals.items()
        }
        for position, argument in enumerate(self.function.arguments):
            types[self.argument_name(position)] = argument.type
        return {
            name: stated_space(self.module, type_) for name, type_ in types.items() if isinstance(type_, PointerType)
        }

    def setup(self, name: str) -> ObjectSetup:
        return self.setups.get(name) or _NO_SETUP

    def argument_name(self, position: int) -> str:
        return self.argument_names[position] if self.argument_names else f"arg{position}"
