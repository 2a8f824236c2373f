"""The code that is running on each thread, and the means by which one waits for another."""

from __future__ import annotations

import heapq
from collections import defaultdict, deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import TypeVar

from layoutviz.engine.kernel.kernel import MOST_THREADS
from layoutviz.engine.numpy_helpers import no_ints
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.plan.threads import THREAD_WORDS
from layoutviz.engine.trace.state.run_state import RunState, ThreadState
from layoutviz.engine.trace.tiers.events import AccessLog, TracePiece
from layoutviz.engine.trace.tiers.interpreter import ThreadLibrary, Tuning
from layoutviz.engine.trace.tiers.threads.interpreter import ThreadInterpreter
from layoutviz.errors import InputError
from layoutviz.ir.module import Function
from layoutviz.ir.types import PTR, IntType, Type

Result = TypeVar("Result")
Waiting = Generator[AccessLog, None, Result]  # a step during which other threads may run
GIVE_WAY = AccessLog(no_ints(), no_ints(), no_ints(), [])  # yielded through the interpreter, it lets them


@dataclass(eq=False)
class Strand:
    """One call of a function on one thread: the thread's own function, or its share of a parallel region."""

    thread: ThreadState
    interpreter: ThreadInterpreter
    steps: Generator[TracePiece, None, None]
    turn: int  # that of its next access
    call: Op | None = None  # its latest to the threads' library
    waits_for: str = ""  # in words, while it cannot run
    has_ended: bool = False
    joiners: deque[Strand] = field(default_factory=deque)


class Strands:
    """All strands of one run. Of those that can run, the one that is furthest behind is next."""

    running: Strand
    _first: Strand

    def __init__(self, state: RunState, tuning: Tuning, library: ThreadLibrary) -> None:
        self.state, self._tuning, self._library = state, tuning, library
        self.live: dict[Strand, None] = {}
        self.interpreters: list[ThreadInterpreter] = []
        self._idle: dict[ThreadState, list[ThreadInterpreter]] = defaultdict(list)  # they keep what they have compiled
        self._ready: list[tuple[int, int, int, Strand]] = []
        self._arrivals = count()
        self._numbers_in_use = {0}

    # Threads

    def new_thread(self) -> ThreadState:
        """Returns the thread with the lowest number that is free."""
        number = next(number for number in count() if number not in self._numbers_in_use)
        if number >= MOST_THREADS:
            raise InputError(f"the code runs more than the limit of {MOST_THREADS} threads at once")
        self._numbers_in_use.add(number)
        return self.state.thread_numbered(number)

    def free(self, thread: ThreadState) -> None:
        self._numbers_in_use.discard(thread.number)

    def tell(self, thread: ThreadState, **words: int) -> None:
        """Sets some of a thread's `THREAD_WORDS`."""
        for name, value in words.items():
            self.write(self.state.thread_words(thread) + 4 * THREAD_WORDS.index(name), value, 32)

    def cores(self) -> int:
        """Returns the number of threads for code that does not fix it."""
        self.state.has_asked_for_cores = True
        return self.state.kernel.cores

    # Starting and ending

    def start(
        self, thread: ThreadState, function: Function, arguments: Sequence[int] | None, *, with_result: bool = False
    ) -> Strand:
        """Calls a function on a thread, from the running strand's turn. Without `arguments` it gets the kernel's."""
        if self._idle[thread]:
            interpreter = self._idle[thread].pop()
        else:
            interpreter = ThreadInterpreter(self.state, self._tuning, self._library)
            self.interpreters.append(interpreter)
        steps = interpreter.run() if arguments is None else interpreter.run_call(function, arguments, with_result)
        strand = Strand(thread, interpreter, steps, self.running.turn if self.live else 0)
        if arguments is None:
            self._first = strand
        self.live[strand] = None
        self.make_ready(strand)
        return strand

    def end(self, strand: Strand) -> None:
        strand.has_ended = True
        del self.live[strand]
        self._idle[strand.thread].append(strand.interpreter)
        self.wake_all(strand.joiners)

    def function_at(self, address: int) -> Function:
        function = self.state.memory.function_at(address)
        if not (function and function.blocks):
            raise InputError("a thread starts with a function that has no body here")
        return function

    # Taking turns

    def make_ready(self, strand: Strand) -> None:
        heapq.heappush(self._ready, (strand.turn, strand.thread.number, next(self._arrivals), strand))

    def switch_to_next(self) -> Strand | None:
        """Makes the strand that is furthest behind the running one. Returns it, or None if all wait."""
        if not self._ready:
            return None
        self.switch_to(heapq.heappop(self._ready)[-1])
        return self.running

    def switch_to(self, strand: Strand) -> None:
        self.running = strand
        self.state.switch_to(strand.thread)
        self.state.externals.is_in_first_strand = strand is self._first
        strand.interpreter.resume()

    def catch_up(self) -> Waiting[None]:
        """Lets all strands that are behind the running one go first."""
        if self._ready and self._ready[0][:2] < (self.running.turn, self.running.thread.number):
            yield GIVE_WAY

    def wait(self, queue: deque[Strand], what: str) -> Waiting[None]:
        """Puts the running strand into a queue, until another wakes it."""
        queue.append(self.running)
        self.running.waits_for = what
        yield GIVE_WAY

    def wait_for_end(self, strand: Strand) -> Waiting[None]:
        if not strand.has_ended:
            yield from self.wait(strand.joiners, f"thread {strand.thread.number} to end")

    def wake_first(self, queue: deque[Strand]) -> None:
        if queue:
            strand = queue.popleft()
            strand.turn, strand.waits_for = max(strand.turn, self.running.turn), ""
            self.make_ready(strand)

    def wake_all(self, queue: deque[Strand]) -> None:
        while queue:
            self.wake_first(queue)

    # The program's memory. What a library does to it counts as no access.

    @property
    def pointer_bits(self) -> int:
        return self.state.memory.layout.bits(PTR)

    def read(self, address: int, bits: int | None = None) -> int:
        """Returns a number of so many bits, or else a pointer."""
        type_: Type = IntType(bits) if bits else PTR
        assert self.running.call
        read = Op("read", (), (), self.running.call.origin, bits or self.pointer_bits, detail=type_)
        return self.state.memory.read(read, self.running.interpreter.function, address)

    def write(self, address: int, value: int, bits: int | None = None) -> None:
        bits = bits or self.pointer_bits
        self.state.memory.write(address, value % (1 << bits), bits)
