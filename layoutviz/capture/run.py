"""Makes a capture: builds the program with its hooks, runs it, replays the chosen call, and writes the file."""

from __future__ import annotations

import os
import select
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from subprocess import Popen

from msgspec import structs

from layoutviz.capture.compiler import check_system
from layoutviz.capture.frozen import FrozenProcess
from layoutviz.capture.hooks import HookedProgram
from layoutviz.capture.hottest import HotFunction, Profiler
from layoutviz.capture.naming import captured_objects
from layoutviz.capture.native import NativeBuilder, RepeatableInput, how_it_ended
from layoutviz.capture.program import ProgramCode, gather_code
from layoutviz.capture.replay import CodeNeeded, FrozenCall, Replay
from layoutviz.capture.thread_starter import starter_of
from layoutviz.captured import Capture, CapturedUnit
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.progress import Checkpoint, begin, no_checkpoint, reach
from layoutviz.errors import InputError, UsageError
from layoutviz.files import write_atomically
from layoutviz.llvm.binding import normalise
from layoutviz.llvm.cutting import cut_down
from layoutviz.llvm.linking import link
from layoutviz.readers.capture_file import CAPTURE_SUFFIX, encode_capture
from layoutviz.readers.compiler_runs import scratch_folder
from layoutviz.readers.llvm_ir import read_printed_ir
from layoutviz.readers.project.front_end import FrontEnd
from layoutviz.readers.project.functions import DefinedFunction, find_function
from layoutviz.readers.project.optimising import optimised
from layoutviz.readers.project.parallel import in_parallel
from layoutviz.study.inputs.binding import Binding
from layoutviz.study.inputs.functions import FunctionInfo
from layoutviz.study.settings import Settings
from layoutviz.targets.catalogue import DEFAULT_CPU, find_target

_VECTORISED = "llvm.loop.isvectorized"
_POLL_SECONDS = 0.02


@dataclass(frozen=True)
class CaptureRequest:
    """What the user asks of `layoutviz capture`."""

    files: list[str]
    output: Path
    arguments: list[str]  # the program's; for a shared library, the whole command
    function: str | None = None
    call: int = 1
    compiler_flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()  # -l and -L flags
    threads: int | None = None  # for OpenMP; by default as many as the program takes by itself


@dataclass(frozen=True)
class Saved:
    """A capture that has been written."""

    capture: Capture
    function: DefinedFunction
    accesses: int
    threads: int
    file_bytes: int
    is_program_running: bool


class Capturer:
    """Makes one capture. `show_hottest` and `show_saved` are told of those steps as they happen."""

    def __init__(
        self,
        request: CaptureRequest,
        show_hottest: Callable[[list[HotFunction], DefinedFunction], None],
        show_saved: Callable[[Saved], None],
        checkpoint: Checkpoint = no_checkpoint,
    ) -> None:
        self._request, self._checkpoint = request, checkpoint
        self._show_hottest, self._show_saved = show_hottest, show_saved
        self._progress = partial(reach, checkpoint)

    def run(self) -> int:
        """Returns the program's exit status, once that has ended too. A failure leaves no file."""
        request = self._request
        check_system()
        _check_output(request.output)
        Settings(request.files[0], threads=request.threads)  # it checks the number
        begin(self._checkpoint, "compiling", 1)
        code = gather_code(request.files, request.compiler_flags, request.libraries, request.function, self._progress)
        with scratch_folder() as folder:
            builder, standard_input = NativeBuilder(code, request.arguments, folder, request.threads), None
            if request.function:
                function = find_function(code.functions, request.function, code.name)
            else:
                standard_input = RepeatableInput()
                function = self._hottest(code, builder, standard_input)
            try:
                return self._capture(code, function, builder, standard_input)
            except InputError as error:
                raise (error if error.file else InputError(error.cause, code.name)) from None

    def _hottest(self, code: ProgramCode, builder: NativeBuilder, standard_input: RepeatableInput) -> DefinedFunction:
        profiler = Profiler(code, builder)
        begin(self._checkpoint, "building, to find the hottest function", 1)
        profiler.build(self._progress)
        begin(self._checkpoint, "running the program, to find the hottest function")
        hottest = profiler.run(standard_input, self._checkpoint)
        standard_input.rewind()
        chosen = starter_of(hottest[0].function, code) or hottest[0].function
        self._show_hottest(hottest, chosen)
        return chosen

    def _capture(
        self,
        code: ProgramCode,
        function: DefinedFunction,
        builder: NativeBuilder,
        standard_input: RepeatableInput | None,
    ) -> int:
        begin(self._checkpoint, "building", 1)
        linked = self._linked(code, function)
        ir, kernel = _kernel_of(linked, [function.symbol], code.name)
        program = HookedProgram(linked, kernel.function)
        builder.build(program.text)
        if _VECTORISED in ir and "-fvectorize" not in self._request.compiler_flags:
            # The vectoriser comes last, so without it the code has the same calls and variables, and plain loops.
            linked = self._linked(code, function, "-fno-vectorize")
            ir, kernel = _kernel_of(linked, [function.symbol], code.name)

        begin(self._checkpoint, "running the program")
        with _listening(builder.folder) as listener:
            orders = {
                "LAYOUTVIZ_CAPTURE_SOCKET": listener.getsockname(),
                "LAYOUTVIZ_CAPTURE_CALL": str(self._request.call),
            }
            with builder.running(orders, standard_input) as process:
                with self._frozen_copies(listener, process, function) as (start, end):
                    call = FrozenCall(start, end, program)
                    replay, ir = self._replay(call, linked, ir, kernel)
                    capture = _capture_of(replay, ir, code, self._request.call)
                    capture = structs.replace(capture, is_one_threads_call=call.is_one_threads_call)
                data = encode_capture(capture)
                write_atomically(self._request.output, data)
                is_running = process.poll() is None
                self._show_saved(Saved(capture, function, replay.accesses, replay.threads, len(data), is_running))
                return process.wait()

    def _linked(self, code: ProgramCode, function: DefinedFunction, *flags: str) -> str:
        """Returns the whole program's IR after the optimiser, which gets those further flags."""

        def optimise(front: FrontEnd) -> bytes:
            return optimised(replace(front, flags=(*front.flags, *flags)), function.kept_in(front))

        return link(in_parallel(optimise, code.fronts, self._progress))

    def _replay(self, call: FrozenCall, linked: str, ir: str, kernel: Kernel) -> tuple[Replay, str]:
        """Traces the call, with the functions added that it reaches through pointers. Returns the IR that it took."""
        begin(self._checkpoint, "finding which data decide the addresses")
        roots = [kernel.function.name, *call.reached_by_pointer]
        while True:
            if not kernel.module.functions.keys() >= set(roots):
                ir, kernel = _kernel_of(linked, roots, self._request.files[0])
            try:
                return Replay(call, kernel, self._checkpoint), ir
            except CodeNeeded as needed:  # a library's function
                roots.append(needed.args[0])

    @contextmanager
    def _frozen_copies(
        self, listener: socket.socket, process: Popen[bytes], function: DefinedFunction
    ) -> Iterator[tuple[FrozenProcess, FrozenProcess]]:
        """Waits for the copies from the start and the end of the call. Of several processes, the first counts."""
        with ExitStack() as stack:
            copies: list[FrozenProcess] = []
            while len(copies) < 2:
                self._checkpoint()
                has_ended = process.poll() is not None
                if select.select([listener], [], [], 0 if has_ended else _POLL_SECONDS)[0]:
                    copy = stack.enter_context(closing(FrozenProcess(listener.accept()[0])))
                    if not copies or copy.greeting.process == copies[0].greeting.process:
                        copies.append(copy)
                elif has_ended:
                    raise InputError(self._why_not_captured(process.returncode, function, was_called=bool(copies)))
            listener.close()
            yield copies[0], copies[1]

    def _why_not_captured(self, status: int, function: DefinedFunction, *, was_called: bool) -> str:
        ending, number = f"the program {how_it_ended(status)}", self._request.call
        if was_called:
            return f"{ending} during the call of {function.name}"
        missed = f"it had called {function.name} {number:,} times" if number > 1 else f"it called {function.name}"
        hint = "; are its arguments right?" if status >= 0 else ""
        never = f"{ending}, and never called {function.name}{hint}"
        return never if number == 1 and status >= 0 else f"{ending} before {missed}{hint}"


def _check_output(path: Path) -> None:
    """Refuses a name that could be an input's, and a folder that cannot be written, before any work is done."""
    if path.suffix != CAPTURE_SUFFIX:
        raise UsageError(f"the output must end in {CAPTURE_SUFFIX}, not '{path.name}'")
    if not os.access(path.absolute().parent, os.W_OK):
        cause = "permission denied" if path.absolute().parent.is_dir() else "no such file or folder"
        raise InputError(cause, str(path))


@contextmanager
def _listening(folder: Path) -> Iterator[socket.socket]:
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(str(folder / "socket"))
        except OSError as error:
            raise InputError(f"cannot listen in {folder.parent}: {error}; set TMPDIR to another folder") from None
        listener.listen(64)
        yield listener


def _kernel_of(linked: str, roots: list[str], name: str) -> tuple[str, Kernel]:
    """Returns the IR that `roots` reach, and the first of them as a kernel with the source's names."""
    ir = normalise(cut_down(linked, roots).encode())
    program = read_printed_ir(ir, name)
    chosen = FunctionInfo(roots[0], roots[0], 0, 0)
    kernel = Binding(program, chosen, Settings(name), find_target(DEFAULT_CPU), no_checkpoint).untraced.kernel
    assert kernel
    return ir, kernel


def _capture_of(replay: Replay, ir: str, code: ProgramCode, call: int) -> Capture:
    objects, name_at = captured_objects(replay)
    state = structs.replace(
        replay.state,
        objects=objects,
        calls=replay.needed_calls,
        modelled_stores=sorted(store for store in replay.kernel.hints.modelled_stores if store is not None),
        doubts=replay.doubts(name_at),
    )
    functions = replay.kernel.module.functions.values()
    instructions = (instruction for function in functions for instruction in function.instructions())
    files = sorted({instruction.location.file for instruction in instructions if instruction.location})
    sources = {file: text for file in files if (text := code.source_text(file)) is not None}
    units = [CapturedUnit(front.absolute_path, front.language, list(front.all_flags)) for front in code.fronts]
    return Capture(ir, sources, call, state, units if all(unit.file for unit in units) else [])
