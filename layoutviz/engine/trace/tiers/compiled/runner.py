"""Runs compiled parts of a plan, and answers their questions.

The machine code runs in a thread of its own, so that it can be suspended while its log is handed on. A survey looks at
the run's state, and so do the program's other threads, so there the code waits. Otherwise it goes on meanwhile, and
keeps a few logs ahead.
"""

from __future__ import annotations

import ctypes
import sys
import threading
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from queue import SimpleQueue
from typing import ClassVar, NamedTuple

import numpy as np

from layoutviz.engine.numpy_helpers import Words
from layoutviz.engine.trace.plan.operations import FUNCTIONS, on_arrays
from layoutviz.engine.trace.plan.plan import Edge, Op, PlanNode
from layoutviz.engine.trace.state.externals import random_floats
from layoutviz.engine.trace.state.run_state import Known, RunState
from layoutviz.engine.trace.tiers.compiled.code import AT_HEADER, argument_offsets, write_code
from layoutviz.engine.trace.tiers.compiled.exchange import Exchange, widths_of
from layoutviz.engine.trace.tiers.compiled.layouts import (
    CACHED_DEPTHS,
    CALL_QUESTIONS,
    LOG_ACCESSES,
    LOG_COLUMN_WORDS,
    Call,
    Callee,
    Context,
    Place,
)
from layoutviz.engine.trace.tiers.compiled.loaded import LoadedPart
from layoutviz.engine.trace.tiers.compiled.parts import Part, Question, Topic
from layoutviz.engine.trace.tiers.compiled.support import address_of, support_functions
from layoutviz.engine.trace.tiers.compiled.windows import Windows
from layoutviz.engine.trace.tiers.events import AccessLog
from layoutviz.engine.trace.tiers.frames import (
    LOOKS_PER_LIMIT,
    MAX_CALL_DEPTH,
    Frame,
    Watchdog,
    calls_below_top,
    check_unstructured_cycles,
    endless_loop,
    failure_at,
    too_deep,
)
from layoutviz.engine.trace.tiers.node_code import call_without_body, compile_node
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function

_QUESTION_EFFORT = 1500
_FREE_QUESTIONS = 2000  # for opening windows, before their cost counts against a loop
_LEAST_WAIT, _LONGEST_WAIT, _WAITS_PER_RUN = 1 << 17, 1 << 22, 16  # the effort between two logs that are not full
_LOGS_AHEAD = 2
_STACK_BYTES, _SPARE_STACK_BYTES = 240 << 20, 8 << 20
_RELATIONS_LEARNT = 8  # comparisons of two pointers at one place, after which more teach nothing
_ASK = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_uint64)
_RUN = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
ThreadLibrary = Callable[[Op, Sequence[int]], Generator[AccessLog, None, int]]  # does a `thread` operation


def can_compile(state: RunState) -> bool:
    """Tells whether this run may use compiled code, which is little-endian and does not probe its stack for Windows."""
    return sys.platform != "win32" and sys.byteorder == "little" and not state.memory.layout.big_endian


class Outcome(NamedTuple):
    """How a compiled part ended."""

    effort: int
    iterations: int = 0  # of a loop
    exit: Edge | None = None  # of a loop; None if it gave way at its header
    results: Sequence[int] = ()  # of a routine


class CompiledRunner:
    """Compiles and runs parts of one run's plan. `stack` is the interpreter's."""

    def __init__(
        self, state: RunState, stack: list[Frame], marking: Container[int], thread_library: ThreadLibrary | None
    ) -> None:
        self._state, self._stack, self._marking = state, stack, marking
        self._thread_library = thread_library
        self._context = np.zeros(len(Context), np.uint64)
        self._exchange = Exchange()
        self._calls = np.zeros((MAX_CALL_DEPTH, len(Call)), np.uint64)
        self._callback = _ASK(self._answer)
        self._context[Context.ASK] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self._context[Context.EXCHANGE], self._context[Context.CALLS] = (
            address_of(self._exchange.words),
            address_of(self._calls),
        )
        self._context[Context.LOOK_EVERY] = max(state.kernel.loop_limit // LOOKS_PER_LIMIT, 1)
        self._context[Context.KNOWN_REACH] = address_of(state.known_reach)
        self._windows = Windows(state.memory, state.externals.pools, self._context)
        self._parts: dict[Part, LoadedPart] = {}
        self._checking_parts: list[LoadedPart] = []
        self._by_words: dict[int, LoadedPart] = {}  # by the address of their words
        self._questions: list[tuple[LoadedPart, Question]] = []
        self._depths: dict[Function, Words] = {}  # the running calls of each function that has stack slots
        self._single_ops: dict[Op, Callable[..., int]] = {}
        self._watchdogs: dict[PlanNode, dict[int, Watchdog]] = {}  # by the loop's header, and by its start
        self._relations: Counter[Op] = Counter()
        self._log = np.zeros((3, 0), np.int64)
        self._failure: BaseException | None = None
        self._log_before_failure: AccessLog | None = None

    # From the interpreter

    @property
    def effort(self) -> int:
        """The run's effort when compiled code last paused or ended."""
        return int(self._context[Context.EFFORT])

    def run_loop(
        self, frame: Frame, header: PlanNode, effort: int, *, may_give_way: bool
    ) -> Generator[AccessLog, None, Outcome]:
        """Runs a loop from its header, and sets the frame's registers.

        With `may_give_way` it stops at the header if it asks Python so often that batches would be faster.
        """
        loaded = self._loaded(Part(frame.facts, header, is_loop=True))
        self._exchange.send_registers(frame, loaded.code.inputs)
        exit_number = yield from self._run(loaded, effort, may_give_way=may_give_way)
        iterations, spent = int(self._exchange.words[0]), int(self._context[Context.EFFORT]) - effort
        received = header.phis if exit_number == AT_HEADER else loaded.code.outputs
        frame.assign(dict(zip(received, self._exchange.receive(widths_of(frame, received), 1), strict=True)))
        if exit_number == AT_HEADER:
            return Outcome(spent, iterations)
        leaving = loaded.code.exits[exit_number]
        frame.assign({phi: frame.registers[source] for phi, source in leaving.moves})
        return Outcome(spent, iterations, leaving)

    def run_rest(self, frame: Frame, result_widths: Sequence[int], effort: int) -> Generator[AccessLog, None, Outcome]:
        """Runs the top frame's routine from the frame's node to its return."""
        part = Part(frame.facts, frame.node)
        loaded, routine = self._loaded(part), frame.facts.routine
        if part.is_whole:
            types = [argument.type for argument in routine.function.arguments]
            offsets = argument_offsets(types, self._state.memory.layout)
            for position, registers in routine.parameters.items():
                self._exchange.send_registers(frame, registers, offsets[position])
        else:
            self._exchange.send_registers(frame, loaded.code.inputs)
        self._state.depths[routine.function] -= part.is_whole  # a whole routine counts itself
        yield from self._run(loaded, effort, may_give_way=False)
        self._state.depths[routine.function] += part.is_whole
        return Outcome(int(self._context[Context.EFFORT]) - effort, results=self._exchange.receive(result_widths))

    def running_calls(self) -> Iterator[Instruction]:
        return calls_below_top(self._frames())

    def release(self) -> None:
        """Frees what is large, at the end of the run."""
        self._windows.release()
        self._log = np.zeros((3, 0), np.int64)

    def _run(self, loaded: LoadedPart, effort: int, *, may_give_way: bool) -> Generator[AccessLog, None, int]:
        context, externals = self._context, self._state.externals
        context[[Context.EFFORT, Context.DEPTH, Context.MUST_LEAVE]] = effort, 0, 0
        for function, depth in self._depths.items():
            depth[0] = self._state.depths[function]
        self._windows.follow_map()
        self._new_log()
        self._logs: SimpleQueue[AccessLog | Op | int] = SimpleQueue()  # gets the exit's number at last
        self._permits: SimpleQueue[bool] = SimpleQueue()  # to go on after handing a log over
        may_run_ahead = not (self._state.is_survey or self._thread_library)
        if may_run_ahead:
            for _ in range(_LOGS_AHEAD):
                self._permits.put(True)
        in_interpreter, externals.running_calls = externals.running_calls, self.running_calls
        self._asked, self._gives_way_from = 0, effort if may_give_way else None
        thread = self._start(loaded)
        try:
            while not isinstance(handed_over := self._logs.get(), int):
                if isinstance(handed_over, Op):
                    yield from self._do_thread_op(handed_over)
                else:
                    yield handed_over
                self._permits.put(True)
        finally:
            self._permits.put(False)
            thread.join()
            externals.running_calls = in_interpreter
        self._count_nodes()
        yield self._log_before_failure or self._take_log()
        if self._failure:
            raise self._failure
        return handed_over

    def _do_thread_op(self, op: Op) -> Iterator[AccessLog]:
        """Does one for the waiting code, with the arguments and the result in the exchange."""
        assert self._thread_library
        yield self._take_log()
        self._new_log()
        result = yield from self._thread_library(op, self._exchange.words[: len(op.args)].tolist())
        self._exchange.send([result], [64])

    def _start(self, loaded: LoadedPart) -> threading.Thread:
        def run() -> None:
            here = ctypes.CFUNCTYPE(ctypes.c_uint64)(support_functions()["layoutviz_stack_pointer"])()
            self._context[Context.STACK_LIMIT] = here - _STACK_BYTES + _SPARE_STACK_BYTES
            with np.errstate(all="ignore"):
                self._logs.put(
                    _RUN(loaded.machine_code.addresses["run"])(address_of(self._context), address_of(loaded.words))
                )

        thread = threading.Thread(target=run, daemon=True)
        usual_size = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual_size)
        return thread

    # Parts and their words

    def _loaded(self, part: Part) -> LoadedPart:
        if part not in self._parts:
            state, known = self._state, self._state.memory.feedback.compiled_code
            if part not in known:
                known[part] = write_code(part, state.memory.layout, self._marking, state.externals)
            code = known[part]
            loaded = self._parts[part] = LoadedPart(part, code)
            words = loaded.words
            self._by_words[address_of(words)] = loaded
            for question in code.questions:
                words[question.word] = len(self._questions)
                self._questions.append((loaded, question))
            for word, register in code.symbols.items():
                words[word] = state.initial_registers(part.facts)[register]
            if code.ranges:
                self._checking_parts.append(loaded)
            if code.depth is not None:
                function = part.facts.routine.function
                words[code.depth] = address_of(
                    self._depths.setdefault(function, np.array([state.depths[function]], np.uint64))
                )
            words[[place + Place.WINDOW for place in code.places]] = self._windows.first
            for site, size in code.widest.items():
                if size > state.known_reach[site, Known.WIDEST]:
                    state.known_reach[site, [Known.FITS, Known.WIDEST]] = 0, min(size, 1 << 62)
        return self._parts[part]

    def _count_nodes(self) -> None:
        for loaded in self._parts.values():
            counters = list(loaded.code.counters)
            for node, runs in zip(loaded.code.counters.values(), loaded.words[counters].tolist(), strict=True):
                if runs:
                    self._state.node_runs[node] += runs
            loaded.words[counters] = 0

    def _frames(self) -> list[Frame]:
        """Returns the interpreter's stack, with a frame added for each compiled call."""
        frames = list(self._stack)
        for question, words, start in self._calls[: int(self._context[Context.DEPTH])].tolist():
            caller, callee = frames[-1], self._by_words[words].part
            frames[-1] = Frame(caller.facts, [], self._questions[question][1].node, caller.start)
            frames.append(Frame(callee.facts, [], callee.entry, start))
        return frames

    # The log

    def _new_log(self) -> None:
        """Starts a log. A survey's may never fill, so effort ends one too, less often as the run goes on."""
        self._log, effort = np.empty((3, LOG_COLUMN_WORDS), np.int64), self.effort
        is_wrong = bool(self._state.memory.missed_stores)
        wait = _LEAST_WAIT if is_wrong else min(max(effort // _WAITS_PER_RUN, _LEAST_WAIT), _LONGEST_WAIT)
        start = address_of(self._log)
        self._context[Context.PAUSE_AT : Context.CURSOR + 1] = (
            effort + min(LOG_ACCESSES, wait),
            effort + wait,
            start,
            start,
        )

    def _hand_over_soon(self) -> None:
        self._context[[Context.PAUSE_AT, Context.HAND_OVER_AT]] = 0

    def _take_log(self) -> AccessLog:
        """Returns what has been logged. After a failure the code may write further, until its next pause."""
        state, context = self._state, self._context
        logged = self._log[:, : int(context[Context.CURSOR] - context[Context.LOG]) // 8]
        if logged.shape[1] < LOG_ACCESSES // 4:  # a survey may keep it
            logged = logged.copy()
        checks = [(op, _signed(index)) for op, index in state.checks]
        state.checks = []
        for loaded in self._checking_parts:
            checks += loaded.new_extremes()
        counts = None
        if state.is_survey:
            counts = state.known_reach[:, Known.COUNT].copy()
            state.known_reach[:, Known.COUNT] = 0
        return AccessLog(logged[0], logged[1], logged[2], checks, counts)

    # Questions. They are answered in the compiled code's thread.

    def _answer(self, number: int) -> int:
        loaded, question = self._questions[number]
        if not self._failure:
            try:
                self._context[Context.EFFORT] += _QUESTION_EFFORT
                self._asked += 1
                return self._ANSWERS[question.topic](self, loaded, question) or 0
            except BaseException as error:
                origin = question.op.origin if question.op else question.node.origin
                is_the_codes = isinstance(error, InputError | ZeroDivisionError)
                self._failure = failure_at(error, origin, loaded.part.facts.routine.function) if is_the_codes else error
                self._log_before_failure = self._take_log()
        self._hand_over_soon()
        return 1  # to a pause, that means to stop

    def _pause(self, loaded: LoadedPart, question: Question) -> int:
        effort = int(self._context[Context.EFFORT])
        if effort > 4 * self._state.kernel.loop_limit:
            frames = self._frames()
            frames[-1] = Frame(frames[-1].facts, [], question.node, frames[-1].start)
            check_unstructured_cycles(self._state, frames, effort)
        if self._gives_way_from is not None and self._asked > _FREE_QUESTIONS:
            self._context[Context.MUST_LEAVE] = _QUESTION_EFFORT * self._asked > 0.8 * (effort - self._gives_way_from)
        self._logs.put(self._take_log())
        self._new_log()
        self._wait_for_permit()
        return 0

    def _wait_for_permit(self) -> None:
        if not self._permits.get():
            raise GeneratorExit

    def _look(self, loaded: LoadedPart, question: Question) -> None:
        facts, header = loaded.part.facts, question.node
        start, iterations = self._exchange.words[:2].tolist()
        comparisons = facts.of(header).comparisons
        registers = [register for op in comparisons for register in op.args]
        values = dict(
            zip(registers, self._exchange.receive([facts.routine.widths[at] for at in registers], 2), strict=True)
        )
        watchdog = self._watchdogs.setdefault(header, {}).setdefault(start, Watchdog(facts.of(header)))
        if watchdog.gives_up(iterations, values.__getitem__):
            raise endless_loop(self._state, facts, header)

    def _too_deep(self, loaded: LoadedPart, question: Question) -> None:
        raise too_deep(int(self._context[Context.DEPTH]))

    def _find_callee(self, loaded: LoadedPart, question: Question) -> None:
        call, (target, number) = question.op, self._exchange.words[:2].tolist()
        assert call
        entry = loaded.words[question.word + CALL_QUESTIONS + len(Callee) * number :][: len(Callee)]
        entry[:] = 0
        function = call.detail[0] or self._state.function_called(call, target)
        if function is None or not function.blocks:
            widths = loaded.part.facts.routine.widths
            self._exchange.send(call_without_body(self._state, call, function), [widths[out] for out in call.outs])
            self._windows.follow_map()
            return
        facts = self._state.facts(function, bool(call.outs))
        callee = self._loaded(Part(facts, facts.routine.nodes[0]))
        entry[:] = target, callee.machine_code.addresses["run"], address_of(callee.words)

    def _do(self, loaded: LoadedPart, question: Question) -> int:
        """Does one operation as the interpreter would, and then lets compiled code do the like by itself if it can."""
        op, routine, state = question.op, loaded.part.facts.routine, self._state
        assert op
        if op.kind in FUNCTIONS and op.fits_a_word:  # such as `log`; a hot loop may ask for it each time round
            words = self._exchange.words
            words[:1] = on_arrays(op.kind, [words[at : at + 1] for at in range(len(op.args))], op.bits, op.result_bits)
            return 1
        values = self._exchange.receive([routine.widths[register] for register in op.args])
        if op.kind == "thread":
            self._exchange.send(values, [64] * len(values))
            self._logs.put(op)
            self._wait_for_permit()
            return 1
        if op.kind == "access":
            state.memory.mark(values[0], values[1], op.detail)
        elif op.kind == "alloca":
            self._find_stack_slot(loaded, question, values[0])
        else:
            if op not in self._single_ops:
                self._single_ops[op] = compile_node(PlanNode(op.origin, ops=[op]), routine, ())
            registers = dict.fromkeys(op.outs, 0) | dict(zip(op.args, values, strict=True))
            self._single_ops[op](registers, state)
            self._exchange.send([registers[out] for out in op.outs], [routine.widths[out] for out in op.outs])
        if op.kind in ("access", "read", "write", "copy", "fill"):
            self._windows.open(values[0])
        if op.kind == "copy":
            self._windows.open(values[1])  # its source
        self._windows.follow_map()
        if op.kind == "read" and op.bits in (8, 16, 32, 64):
            self._windows.show_invented(op, routine.function, values[0], loaded.words[question.word :])
        elif op.kind == "external" and state.externals.only_draws(op):
            place = loaded.words[question.word :]
            place[Place.DRAWS] = address_of(state.externals.draws)
            if (floats := random_floats(op)) is not None:
                place[[Place.INVENTED, Place.LIMIT]] = address_of(floats), len(floats)
        elif op.kind == "external":
            self._windows.show_pool(op, loaded.words[question.word :])
        elif op.kind == "check":  # it is out of range
            self._hand_over_soon()
        elif op.kind == "relate":
            self._relations[op] += 1
            return self._relations[op] >= _RELATIONS_LEARNT
        return 1

    def _find_stack_slot(self, loaded: LoadedPart, question: Question, size: int) -> None:
        op, routine, depths = question.op, loaded.part.facts.routine, self._state.depths
        assert op
        depth, in_interpreter = int(self._depths[routine.function][0]), depths[routine.function]
        depths[routine.function] = depth
        try:
            address = self._exchange.words[0] = self._state.stack_object(routine.function, op, size)
        finally:
            depths[routine.function] = in_interpreter
        if op.args[0] in routine.constants and depth < CACHED_DEPTHS:
            loaded.words[question.word + 1 + depth] = address

    _ANSWERS: ClassVar[dict[Topic, Callable[[CompiledRunner, LoadedPart, Question], int | None]]] = {
        Topic.OPERATION: _do,
        Topic.PAUSE: _pause,
        Topic.LOOK: _look,
        Topic.CALLEE: _find_callee,
        Topic.TOO_DEEP: _too_deep,
    }


def _signed(word: int) -> int:
    return word - (word >> 63 << 64)
