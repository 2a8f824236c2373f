"""What a pass did, as plain data from which `study/patches` writes a patch of the user's source."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd

from layoutviz.engine.kernel.placement import MALLOC_ALIGNMENT
from layoutviz.ir.datalayout import align_up
from layoutviz.ir.instructions import Location


@dataclass(frozen=True)
class Edit:
    """One change to the source. It holds no code and no IR, so that another process can send it."""


@dataclass(frozen=True)
class PadRows(Edit):
    """Unused elements go at the end of an array's axes. Axes are in memory order, the slowest first."""

    object: str
    element_bytes: int
    extents: tuple[int, ...]
    pads: tuple[int, ...]


@dataclass(frozen=True)
class Gap(Edit):
    """An object starts `shift` bytes later than it did, and `after` unused bytes follow it."""

    object: str
    bytes: int
    element_bytes: int
    shift: int
    after: int


@dataclass(frozen=True)
class Regroup(Edit):
    """An array of structs becomes an array for each group of fields. With one group, the fields are reordered."""

    object: str
    groups: tuple[tuple[str, tuple[str, ...]], ...]  # each group's name, and its fields in their new order


@dataclass(frozen=True)
class SwizzleRows(Edit):
    """`[row][column]` moves to `[row][column ^ (row >> shift) % 2**bits * granule]`, in rows of `columns` elements."""

    object: str
    columns: int
    shift: int
    bits: int
    granule: int


@dataclass(frozen=True)
class UseHugePages(Edit):
    """An object lies on pages of 2 MiB."""

    object: str


@dataclass(frozen=True)
class SpreadElements(Edit):
    """An array's elements lie `stride` bytes apart, so that each has lines of its own."""

    object: str
    struct: str  # the name of the elements' type, if that is a struct
    element_bytes: int
    stride: int
    line: int
    is_declared: bool = False  # a declaration decides where it starts, and not an allocator or a caller


def stride_anywhere(size: int, line: int) -> int:
    """Returns the least stride at which things of `size` bytes share no line, wherever `malloc` puts the first."""
    return align_up(size + line - gcd(size, MALLOC_ALIGNMENT), line)


@dataclass(frozen=True)
class PartFields(Edit):
    """Each of these members of a struct, such as `tail` or `queue.tail`, shares no line with those before it."""

    object: str
    struct: str
    members: tuple[str, ...]
    line: int
    is_declared: bool = False
    is_array: bool = False  # so its last members must share no line with the next struct's first


@dataclass(frozen=True)
class StartOnLine(Edit):
    """An object shares no line with the next that gets this edit."""

    object: str
    element_bytes: int
    line: int
    is_declared: bool = False
    allocations: tuple[Location, ...] = ()  # the calls that make it, if it lies on the heap


@dataclass(frozen=True)
class SetChunkSize(Edit):
    """A parallel loop deals its iterations out so many at a time."""

    loop: Location  # of its pragma, or its `prange`
    iterations: int


@dataclass(frozen=True)
class ReorderLoops(Edit):
    """Loops, each directly inside the one before, are put in another order and perhaps cut into tiles."""

    loops: tuple[Location, ...]  # where each starts, the outermost first
    order: tuple[int, ...]  # positions in `loops`, the new outermost first
    tiles: tuple[int, ...]  # the iterations of each of `loops` in a tile, or 0 if it is not cut
    names: tuple[str, ...] = ()  # of the variables of `loops`, for the title of the advice


@dataclass(frozen=True)
class FuseLoops(Edit):
    """Loops that follow each other become one, and so do those inside them, down to `depth` loops in all."""

    loops: tuple[Location, ...]  # where each starts
    depth: int


@dataclass(frozen=True)
class SwapIndices(Edit):
    """A GPU kernel's x index trades places with that of another axis."""

    axis: int  # 1 for y, 2 for z
    is_whole: bool  # the blocks' indices trade places too, and not only the threads'
    is_square: bool  # the launch is known to have the same sizes along both axes, as far as they are swapped


@dataclass(frozen=True)
class StateAlignments(Edit):
    """A GPU kernel tells its compiler that some of its arguments are multiples of a power of two."""

    pointers: tuple[tuple[int, int], ...]  # each one's position among the arguments, and its alignment in bytes
    numbers: tuple[tuple[int, int], ...]  # each one's position, and what it is a multiple of
