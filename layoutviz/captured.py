"""What a capture holds: a real program's state at one call of a function.

These classes are the file format too (`readers/capture_file.py`), so a released field never changes its meaning.
All addresses are the true ones, of the run that was captured.
"""

from __future__ import annotations

from bisect import bisect_right
from typing import Annotated, Literal

from msgspec import Meta, Struct

Address = Annotated[int, Meta(ge=0, le=1 << 57)]
RESULT_BYTES = 16  # the room for each result of an outside call
POINTER_BYTES = 8


class HeldBytes(Struct, frozen=True):
    """The part of an object's contents that decides addresses or branches."""

    offset: Address = 0
    data: bytes = b""  # zero wherever a byte is not held
    mask: bytes = b""  # a bit for each byte of `data`, the highest bit first: whether it is held

    def __post_init__(self) -> None:
        if len(self.mask) != (len(self.data) + 7) // 8:
            raise ValueError("the mask does not fit the data")

    @property
    def count(self) -> int:
        """The number of bytes that are held."""
        return int.from_bytes(self.mask).bit_count()


class CapturedObject(Struct, frozen=True, omit_defaults=True):
    """A variable or a block of memory. Objects never overlap."""

    name: str
    kind: Literal["global", "argument", "pointee", "heap"]  # `heap` is what the call itself allocates
    address: Address
    size: Annotated[int, Meta(ge=1, le=1 << 47)]
    symbol: str = ""  # of a global
    argument: int | None = None  # the position of the argument that it is named after
    like: str = ""  # the name under which it is shown as one object with others of its sort
    debug_type: str = ""  # of its elements, in the module's metadata
    held: HeldBytes = HeldBytes()

    def __post_init__(self) -> None:
        if self.held.offset + len(self.held.data) > self.size:
            raise ValueError("an object holds more bytes than it has")


class OutsideWrite(Struct, frozen=True, array_like=True):
    """Bytes that a library function left in the program's memory: `data`, and then `zeros` zero bytes."""

    address: Address
    data: bytes = b""
    zeros: Address = 0


class OutsideCalls(Struct, frozen=True):
    """What the calls to one library function gave, in their order. One entry stands for calls that are all alike."""

    results: bytes  # `RESULT_BYTES` for each call
    pointers: bytes = b""  # each call's pointer arguments
    writes: dict[int, list[OutsideWrite]] = {}  # by the call's number

    def __post_init__(self) -> None:
        if not self.count or len(self.results) % RESULT_BYTES or len(self.pointers) % (self.count * POINTER_BYTES):
            raise ValueError("the calls to a library function are incomplete")

    @property
    def count(self) -> int:
        return len(self.results) // RESULT_BYTES

    def pointers_of(self, number: int) -> list[int]:
        """Returns the pointer arguments of one call."""
        step = len(self.pointers) // self.count
        starts = range(number * step, (number + 1) * step, POINTER_BYTES)
        return [int.from_bytes(self.pointers[start : start + POINTER_BYTES], "little") for start in starts]

    @property
    def depends_on_order(self) -> bool:
        """Whether a replay must make every call, in its turn."""
        return self.count > 1 or bool(self.writes)


class CapturedState(Struct, frozen=True):
    """All that a replay of the call needs besides the code."""

    function: str  # its symbol
    arguments: list[bytes]  # as they would lie in memory
    objects: list[CapturedObject]  # in the order of their addresses
    addresses: dict[str, Address]  # of the module's functions and variables, by symbol
    frames_start: Address  # the call's own stack frames lay from here…
    frames_end: Address  # …up to here
    calls: dict[str, OutsideCalls] = {}  # by symbol; only those that decide something
    modelled_stores: list[int] = []  # the access IDs of the stores that are read back; knowing them saves time
    doubts: list[str] = []  # a sentence for each sign that the replay is not exactly the real run
    # If the threads that the call starts are followed: those of a parallel region that does not fix their number.
    threads: Annotated[int, Meta(ge=0, le=256)] = 0

    def __post_init__(self) -> None:
        for lower, higher in zip(self.objects, self.objects[1:], strict=False):
            if lower.address + lower.size > higher.address:
                raise ValueError("its objects overlap")

    def offset_in_object(self, address: int) -> int:
        """Returns how far an address is from the start of the last object that begins at or before it."""
        number = bisect_right(self.objects, address, key=lambda captured: captured.address) - 1
        return address - self.objects[number].address if number >= 0 else 0


class CapturedUnit(Struct, frozen=True):
    """How one source file of the program was compiled, so that a patch of it can be too."""

    file: str
    language: str
    flags: list[str]  # with absolute paths


class Capture(Struct, frozen=True):
    """The contents of a `.capture` file."""

    ir: str  # the function and all that it reaches, as LLVM IR
    sources: dict[str, str]  # the texts of the user's files that this code comes from
    call: int  # which call of the function it is, from 1
    state: CapturedState
    units: list[CapturedUnit] = []
    is_one_threads_call: bool = False  # it was made on a worker thread, or inside a parallel region
