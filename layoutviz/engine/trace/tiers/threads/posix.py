"""What POSIX's threads, mutexes, condition variables, barriers and semaphores do, and those of C11 and C++.

Each public method is an action of `analysis/threads.py`. Those who wait for the same thing are served in order.
"""

from __future__ import annotations

from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property

from layoutviz.analysis.threads import SETTINGS_FOR_CORES
from layoutviz.engine.trace.state.externals import ProgramExit
from layoutviz.engine.trace.state.run_state import ThreadState
from layoutviz.engine.trace.tiers.threads.strands import Strand, Strands, Waiting
from layoutviz.errors import InputError
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantWord

TURNS_OF_A_SLEEP = 10_000
_BUSY, _LAST_AT_BARRIER = 16, -1  # EBUSY and PTHREAD_BARRIER_SERIAL_THREAD
_PAGE_SIZE_SETTING = 30  # of glibc's `sysconf`
_SIZE_IN_BARRIER = 8  # its offset in glibc
_RUN_IN_VIRTUAL_TABLE = 2  # of `std::thread::_State`, after its two destructors


@dataclass
class _Lock:
    holders: list[ThreadState] = field(default_factory=list)
    is_shared: bool = False
    queue: deque[Strand] = field(default_factory=deque)
    readers_in_queue: set[Strand] = field(default_factory=set)


class Posix:
    """Threads, and the things that they wait for, each known by its address."""

    def __init__(self, strands: Strands) -> None:
        self._strands = strands
        self._started: dict[int, Strand] = {}  # by identity, until it is joined
        self._identities = 1  # the first thread has 1, since C++ takes 0 for no thread
        self._locks: dict[int, _Lock] = defaultdict(_Lock)
        self._queues: dict[int, deque[Strand]] = defaultdict(deque)
        self._counts: dict[int, int] = {}  # the size of a barrier, or the value of a semaphore
        self.exited: dict[Strand, int] = {}  # those that called `pthread_exit`, with its argument

    # Threads

    def _start(self, identity_at: int, function: Function, argument: int) -> None:
        strands = self._strands
        thread = strands.new_thread()
        self._identities += 1
        strands.tell(thread, identity=self._identities, member=0, team_size=1)
        strands.write(identity_at, self._identities)
        self._started[self._identities] = strands.start(thread, function, [argument], with_result=self._takes_results)

    @cached_property
    def _takes_results(self) -> bool:
        functions = self._strands.state.kernel.module.functions.values()
        joins = (call for function in functions for call in function.instructions() if call.callee == "pthread_join")
        return any(not isinstance(join.operands[-1], ConstantWord) for join in joins)

    def create(self, identity_at: int, function: int, argument: int) -> None:
        self._start(identity_at, self._strands.function_at(function), argument)

    def create_std_thread(self, thread_object: int, holder_of_state: int) -> None:
        strands = self._strands
        state = strands.read(holder_of_state)
        strands.write(holder_of_state, 0)
        run = strands.read(strands.read(state) + _RUN_IN_VIRTUAL_TABLE * strands.pointer_bits // 8)
        self._start(thread_object, strands.function_at(run), state)

    def join(self, identity: int, result_at: int = 0) -> Waiting[None]:
        strand = self._started.pop(identity, None)
        if strand is None:
            raise InputError("it joins a thread that was not started here, or is joined already")
        yield from self._strands.wait_for_end(strand)
        if result_at:
            results = strand.interpreter.results
            self._strands.write(result_at, self.exited.get(strand, results[0] if results else 0))
        self._strands.free(strand.thread)

    def join_std_thread(self, thread_object: int) -> Waiting[None]:
        yield from self.join(self._strands.read(thread_object, self._strands.pointer_bits))
        self.detach_std_thread(thread_object)

    def detach_std_thread(self, thread_object: int) -> None:
        self._strands.write(thread_object, 0)

    def exit(self, result: int = 0) -> None:
        self.exited[self._strands.running] = result
        raise ProgramExit  # which ends only this strand, since no `exit_call` is noted

    def cores(self) -> int:
        return self._strands.cores()

    def system_setting(self, name: int) -> int:
        if name in SETTINGS_FOR_CORES:
            return self.cores()
        if name == _PAGE_SIZE_SETTING:
            return 4096
        self._strands.state.externals.assumed["sysconf"] = "0"
        return 0

    def sleep(self) -> None:
        self._strands.state.has_slept = True
        self._strands.running.turn += TURNS_OF_A_SLEEP

    # Locks

    @cached_property
    def _may_be_recursive(self) -> bool:
        """Whether the program has any lock that its holder may take again."""
        module = self._strands.state.kernel.module
        telling = ("pthread_mutexattr_settype", "omp_set_nest_lock")
        return any(name in module.functions for name in telling) or any(
            "recursive_mutex" in text for text in (*module.types, *module.functions)
        )

    def try_lock(self, address: int) -> int:
        lock, thread = self._locks[address], self._strands.running.thread
        is_free = not lock.holders or (self._may_be_recursive and not lock.is_shared and thread in lock.holders)
        if is_free:
            lock.holders.append(thread)
            lock.is_shared = False
        call = self._strands.running.call
        if call and call.origin.callee == "omp_test_lock":
            return is_free
        return 0 if is_free else _BUSY

    def lock(self, address: int) -> Waiting[None]:
        lock = self._locks[address]
        holders = len(lock.holders)
        self.try_lock(address)
        if len(lock.holders) == holders:
            yield from self._wait_for(lock, address)

    def lock_to_read(self, address: int) -> Waiting[None]:
        lock, running = self._locks[address], self._strands.running
        if lock.is_shared or not lock.holders:
            lock.holders.append(running.thread)
            lock.is_shared = True
        else:
            lock.readers_in_queue.add(running)
            yield from self._wait_for(lock, address)

    def _wait_for(self, lock: _Lock, address: int) -> Waiting[None]:
        holder = self._strands.state.memory.objects.at(address)
        owner = "itself" if lock.holders[0] is self._strands.running.thread else f"thread {lock.holders[0].number}"
        name = f"the lock in `{holder.name}`" if holder else "a lock"
        yield from self._strands.wait(lock.queue, f"{name}, held by {owner}")

    def unlock(self, address: int) -> None:
        """Gives the lock to the first in its queue, or to all the readers at its head."""
        lock, thread = self._locks[address], self._strands.running.thread
        if lock.holders:
            lock.holders.remove(thread if thread in lock.holders else lock.holders[0])
        while lock.queue and (not lock.holders or (lock.is_shared and lock.queue[0] in lock.readers_in_queue)):
            lock.is_shared = lock.queue[0] in lock.readers_in_queue
            lock.readers_in_queue.discard(lock.queue[0])
            lock.holders.append(lock.queue[0].thread)
            self._strands.wake_first(lock.queue)
        if not lock.holders:
            del self._locks[address]

    # Condition variables, barriers and semaphores

    def wait_for_signal(self, condition: int, mutex: int) -> Waiting[None]:
        self.unlock(mutex)
        yield from self._strands.wait(self._queues[condition], "a signal to a condition variable")
        yield from self.lock(mutex)

    def wait_for_std_signal(self, condition: int, unique_lock: int) -> Waiting[None]:
        return self.wait_for_signal(condition, self._strands.read(unique_lock))

    def signal(self, condition: int) -> None:
        self._strands.wake_first(self._queues[condition])

    def signal_all(self, condition: int) -> None:
        self._strands.wake_all(self._queues[condition])

    def size_barrier(self, barrier: int, threads: int) -> None:
        self._counts[barrier] = threads

    def wait_at_barrier(self, barrier: int) -> Waiting[int]:
        self._take_count_from_capture(barrier, _SIZE_IN_BARRIER)
        if barrier not in self._counts:
            raise InputError("the barrier was set up by code that did not run here; open the function that does it")
        queue = self._queues[barrier]
        if len(queue) + 1 < self._counts[barrier]:
            yield from self._strands.wait(queue, f"{self._counts[barrier]} threads at a barrier")
            return 0
        self._strands.wake_all(queue)
        return _LAST_AT_BARRIER

    def set_semaphore(self, semaphore: int, value: int) -> None:
        self._counts[semaphore] = value

    def _take_count_from_capture(self, address: int, offset: int = 0) -> None:
        """Reads the size of a barrier, or the value of a semaphore, that was set up before the captured call."""
        if address not in self._counts and self._strands.state.kernel.captured:
            self._counts[address] = self._strands.read(address + offset, 32)

    def take_from_semaphore(self, semaphore: int) -> Waiting[None]:
        self._take_count_from_capture(semaphore)
        if self._counts.get(semaphore):
            self._counts[semaphore] -= 1
        else:
            yield from self._strands.wait(self._queues[semaphore], "a semaphore")

    def add_to_semaphore(self, semaphore: int) -> None:
        self._take_count_from_capture(semaphore)
        if self._queues[semaphore]:
            self._strands.wake_first(self._queues[semaphore])
        else:
            self._counts[semaphore] = self._counts.get(semaphore, 0) + 1
