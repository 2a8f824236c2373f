"""Memory and library calls for a kernel that starts from a capture. All comes from the real run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from layoutviz.captured import POINTER_BYTES, RESULT_BYTES, CapturedObject, OutsideCalls, OutsideWrite
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import MALLOC_ALIGNMENT, Extent, place
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.engine.trace.plan.emitter import Untraceable, leaves
from layoutviz.engine.trace.plan.library_calls import allocates, kind_of
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.state.externals import Externals
from layoutviz.engine.trace.state.memory import NO_ZEROS, UNKNOWN_IS_ZERO, UNTOUCHED_IS_ZERO, Feedback, ModelledMemory
from layoutviz.engine.trace.state.objects import KNOWN, UNTOUCHED, MemoryObject, ObjectBytes
from layoutviz.errors import InputError
from layoutviz.ir.mangling import library_name
from layoutviz.ir.module import Function
from layoutviz.ir.types import PTR, Type
from layoutviz.units import listed

_WATCHED_ALONE = 1 << 16  # bytes; smaller objects are watched together with all others of their size
_THROWS = re.compile(r"__cxa_(re)?throw|_ZSt\d+__throw_.*|_*(sig)?longjmp(_chk)?")
_FARTHEST_IN_SLOT = 1 << 20  # bytes from a pointer argument, up to which an address may be in the same stack slot


def held_bytes(captured: CapturedObject) -> tuple[Array, Bools]:
    """Returns an object's bytes from its start up to the last that the capture holds, and which of them it holds."""
    held = captured.held
    data, is_held = (np.zeros(held.offset + len(held.data), type_) for type_ in (np.uint8, bool))
    data[held.offset :] = np.frombuffer(held.data, np.uint8)
    is_held[held.offset :] = np.unpackbits(np.frombuffer(held.mask, np.uint8), count=len(held.data))
    return data, is_held


def aligned_words(data: Array, address: int) -> tuple[int, Ints]:
    """Returns the offset of the first place for a pointer in bytes that lay at `address`, and a view of all such."""
    first = min(-address % POINTER_BYTES, len(data))
    count = (len(data) - first) // POINTER_BYTES
    return first, data[first : first + count * POINTER_BYTES].view(np.int64)


class CapturedMemory(ModelledMemory):
    """Has the capture's objects at their true addresses, unless a pass has moved them.

    Then each pointer moves with its object. It keeps its offset, whatever the new layout: a pass rewrites only the
    accesses, so the code still compares and subtracts pointers as before. Any aligned word whose value lies in an
    object counts as a pointer: with addresses of 47 bits, a number hardly ever does.
    """

    def __init__(self, kernel: Kernel, feedback: Feedback, placed: Sequence[tuple[Extent, int]] | None) -> None:
        assert kernel.captured
        self.captured = kernel.captured
        self.origins: dict[MemoryObject, CapturedObject] = {}  # in the capture's order
        self.not_held: dict[str, None] = {}  # the objects of which the code read bytes that the capture lacks
        self.library_code: set[int] = set()  # the addresses that were called, and are none of the module's functions
        super().__init__(kernel, feedback, placed or _placed_before_survey(kernel))
        self._in_order = list(self.origins)
        self._true_starts = np.array([origin.address for origin in self.captured.objects], np.int64)
        self._true_sizes = np.array([origin.size for origin in self.captured.objects], np.int64)
        self._starts = np.array([target.address for target in self._in_order], np.int64)
        self._has_moved = not np.array_equal(self._starts, self._true_starts)

    def _create_variables(self) -> None:
        module = self.kernel.module
        for origin in self.captured.objects:
            new = self.objects.create(origin.name, origin.kind, None, MALLOC_ALIGNMENT, _family(origin))
            new.size, new.variable = _size_now(self.kernel, origin), module.globals.get(origin.symbol)
            new.like, new.debug_type = origin.like, origin.debug_type
            self.origins[new] = origin
        for symbol, address in self.captured.addresses.items():
            if symbol in module.functions:
                self._symbols[symbol], self._functions[address] = address, module.functions[symbol]
        for variable in module.globals.values():
            if variable.name not in self.captured.addresses:  # a pass has added it
                self._create_variable(variable)

    def address_of(self, symbol: str) -> int:
        symbol = self.kernel.module.aliases.get(symbol, symbol)
        if symbol in self.kernel.module.globals and symbol in self.captured.addresses:
            self._symbols[symbol] = self.moved(self.captured.addresses[symbol])
        return super().address_of(symbol)

    def function_at(self, address: int) -> Function | None:
        function = super().function_at(address)
        if function is None:
            self.library_code.add(address)
        return function

    # True addresses

    def owners(self, true_addresses: Ints) -> tuple[Ints, Ints]:
        """Returns the number of the captured object at each address, or -1, and the offset. Its end counts as in it."""
        if not len(self._true_starts):
            return np.full(len(true_addresses), -1), true_addresses
        numbers = np.searchsorted(self._true_starts, true_addresses, side="right") - 1
        offsets = true_addresses - self._true_starts[numbers]
        return np.where((numbers >= 0) & (offsets <= self._true_sizes[numbers]), numbers, -1), offsets

    def moved(self, value: int) -> int:
        """Returns what a pointer from the real run is now. A value that is no such address stays as it is."""
        if not self._has_moved or value >= 1 << 63:
            return value
        return int(self._moved_words(np.array([value], np.int64))[0])

    def _moved_words(self, words: Ints) -> Ints:
        numbers, offsets = self.owners(words)
        return np.where(numbers >= 0, self._starts[numbers] + offsets, words)

    def argument(self, position: int) -> list[int]:
        """Returns the bits of each scalar in one of the kernel's arguments."""
        return self.scalars(self.captured.arguments[position], self.kernel.function.arguments[position].type)

    def scalars(self, data: bytes, type_: Type) -> list[int]:
        """Returns the bits of each scalar in a value that the real run passed or returned."""
        try:
            parts = leaves(type_, self.layout)
        except Untraceable as error:
            raise InputError(f"cannot trace this: {error}") from None
        scalars = []
        for offset, leaf in parts:
            size = self.layout.store_size(leaf)
            value = int.from_bytes(data[offset : offset + size], self.byte_order) % (1 << self.layout.bits(leaf))
            scalars.append(self.moved(value) if size == POINTER_BYTES else value)
        return scalars

    # Contents

    def watched_contents(self, target: MemoryObject) -> ObjectBytes | None:
        if target.contents is None and target in self.origins and self.origins[target].held.data:
            target.contents = self._initial_contents(target)
        return super().watched_contents(target)

    def _initial_contents(self, target: MemoryObject) -> ObjectBytes:
        origin, variable = self.origins.get(target), target.variable
        if origin is None or (variable and variable.constant and variable.initialiser):
            return super()._initial_contents(target)
        data, is_held = held_bytes(origin)
        if self._has_moved:
            _, words = aligned_words(data, origin.address)
            words[:] = self._moved_words(words)
        state = np.where(is_held, KNOWN, UNTOUCHED).astype(np.uint8)
        layout = self.kernel.setup(target.name).layout
        if layout and not layout.is_plain and len(data):
            old = np.flatnonzero(is_held)
            new = layout.padded_offset(old)
            old, new = old[new >= 0], new[new >= 0]  # a struct's holes may have no place any more
            values = data[old]
            data, state = (np.zeros(new.max(initial=0) + 1, np.uint8) for _ in range(2))
            data[new], state[new] = values, KNOWN
        contents = ObjectBytes(target.name)
        contents.set(0, data.tobytes(), state.tobytes())
        return contents

    def _read_unknown(self, op: Op, function: Function, source: MemoryObject, offset: int, known: int) -> int:
        """Takes unknown bytes for zeros where their value cannot matter, as in a struct's padding."""
        origin = self.origins.get(source)
        _, state = self.contents(source).get(offset, (op.bits + 7) // 8)
        is_missing = origin and origin.kind != "heap" and UNTOUCHED in state and not self.contents(source).zeroed
        if is_missing and op.read_for is None:  # a merged load also reads lanes that nothing needs
            self.not_held[source.name] = None
        return known

    def zeros_in(self, target: MemoryObject) -> int:
        if self.contents(target).zeroed:
            return UNTOUCHED_IS_ZERO
        return NO_ZEROS if target in self.origins and target.kind != "heap" else UNKNOWN_IS_ZERO

    def note_zeros(self, source: MemoryObject) -> None:
        """Does nothing: a capture's zeros are true."""


def _family(origin: CapturedObject) -> Hashable:
    """Returns a key for the objects that are watched together. Each family that is read back costs one restart."""
    return origin.size if origin.size < _WATCHED_ALONE else origin.name


def _size_now(kernel: Kernel, origin: CapturedObject) -> int:
    """Returns an object's bytes after the passes."""
    layout = kernel.setup(origin.name).layout
    if layout is None or layout.is_plain:
        return origin.size
    return layout.bytes if layout.moves else max(layout.bytes, layout.padded_offset(origin.size - 1) + 1)


def _placed_before_survey(kernel: Kernel) -> list[tuple[Extent, int]]:
    """Returns the captured objects' places. Code may hash or compare addresses, so even a survey has the true ones."""
    assert kernel.captured
    extents = [
        Extent(origin.name, origin.kind, 0, _size_now(kernel, origin), MALLOC_ALIGNMENT)
        for origin in kernel.captured.objects
    ]
    return list(zip(extents, place(kernel, extents), strict=True))


class ReplayedCalls(Externals):
    """Answers each call to a library function as the real run's was answered.

    Calls on further threads and in parallel regions came in no fixed order, so those are modelled as without a capture.
    """

    memory: CapturedMemory

    def __init__(self, memory: CapturedMemory) -> None:
        super().__init__(memory)
        self.captured = memory.captured
        self.made: Counter[str] = Counter()  # the calls so far, by the callee's symbol
        self.left_out: dict[str, None] = {}  # the library functions that were called, whose accesses are not traced

    def notes(self) -> list[str]:
        """Returns a sentence on the library functions that were called, allocators aside, if there were any."""
        names = dict.fromkeys(library_name(name) for name in self.left_out if name and not kind_of(name))
        if not names:
            return []
        return [f"Only the program's own code is counted, and not what these library functions do: {listed([*names])}."]

    def is_inert(self, call: Op) -> bool:
        calls = self.captured.calls.get(call.detail)
        return not (call.outs or calls.depends_on_order) if calls else super().is_inert(call)

    def call(self, call: Op, *arguments: int) -> tuple[int, ...]:
        name = call.detail
        if not self.is_in_first_strand and (call.outs or self.kind(call)):
            return super().call(call, *arguments)
        if self.is_in_first_strand and (calls := self.captured.calls.get(name)):
            self.left_out[name] = None
            if self.kernel.uses_threads and allocates(name):  # it has been given its sizes too
                pairs = zip(arguments, call.origin.operands[1:], strict=False)
                arguments = tuple(argument for argument, operand in pairs if operand.type == PTR)
            return self._replay(call, calls, arguments)
        # Inline assembly has no name. A pointer that leads to none of the program's functions leads into a library.
        is_known = name in ("", "a function pointer") or name in self.captured.addresses
        if is_known and not call.outs and self.kind(call) != "exit" and not self._never_returns(call):
            self.left_out[name] = None
            return ()
        if _THROWS.fullmatch(name):
            raise InputError("the call throws an exception or uses longjmp, which cannot be traced; choose another")
        return super().call(call, *arguments)

    def _replay(self, call: Op, calls: OutsideCalls, pointers: Sequence[int]) -> tuple[int, ...]:
        number = self.made[call.detail] if calls.depends_on_order else 0
        self.made[call.detail] += 1
        if number >= calls.count:
            raise InputError(f"the replay calls {library_name(call.detail)} more often than the real run did")
        pairs = zip(calls.pointers_of(number), pointers, strict=False)
        in_frames = sorted((true, now) for true, now in pairs if self._is_in_frames(true))
        for write in calls.writes.get(number, ()):
            self._write(write, in_frames)
        if not call.outs:
            return ()
        result = calls.results[number * RESULT_BYTES : (number + 1) * RESULT_BYTES]
        return tuple(_in_our_frames(value, in_frames) for value in self.memory.scalars(result, call.origin.type))

    def _is_in_frames(self, true_address: int) -> bool:
        return self.captured.frames_start <= true_address < self.captured.frames_end

    def _write(self, write: OutsideWrite, in_frames: Sequence[tuple[int, int]]) -> None:
        address = self.memory.moved(_in_our_frames(write.address, in_frames))
        target = self.memory.objects.at(address)
        if target is None:
            return
        data = np.frombuffer(write.data, np.uint8).copy()
        _, words = aligned_words(data, write.address)
        for index in np.flatnonzero(words >= 1 << 32).tolist():
            words[index] = self.memory.moved(_in_our_frames(int(words[index]), in_frames))
        zeros = write.zeros
        if zeros and (origin := self.memory.origins.get(target)):  # a pass may have changed the size of this block
            zeros = max(zeros + (target.size or 0) - origin.size, 0)
        self._put(write, target, address - target.address, data.tobytes(), zeros)

    def _put(self, write: OutsideWrite, target: MemoryObject, offset: int, data: bytes, zeros: int) -> None:
        """Puts the bytes of a write in their place, as far as they lie in `target`."""
        room = max((target.size or 0) - offset, 0)
        if contents := self.memory.watched_contents(target):
            contents.set(offset, (data + bytes(max(min(zeros, room), 0)))[:room])
        else:
            target.written_unwatched = True


def _in_our_frames(value: int, in_frames: Sequence[tuple[int, int]]) -> int:
    """Translates an address in the call's own stack frames, whose slots lie elsewhere in a replay.

    `in_frames` has the true and the present value of each argument that points there, in rising order.
    """
    for true, now in reversed(in_frames):
        if 0 <= value - true < _FARTHEST_IN_SLOT:
            return now + value - true
    return value
