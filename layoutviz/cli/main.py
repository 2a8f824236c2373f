"""The entry point: runs a command, and turns what goes wrong into one line and an exit status."""

from __future__ import annotations

import io
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from layoutviz.cli.arguments import parse
from layoutviz.cli.text import printable, warn
from layoutviz.errors import LayoutvizError, PluginError, UsageError
from layoutviz.files import describe_os_error
from layoutviz.process import die_with_parent, lasting_objects, release_interrupts, tune_process

_INTERRUPTED = 130


@contextmanager
def _reading_early(command: str, options: Namespace) -> Iterator[None]:
    """Starts clang and the child process that reads LLVM IR, which then work while the commands are being imported.

    The window and sweeps read their files in other processes, and a spec has no IR to read.
    """
    file = getattr(options, "file", None) or ""
    with ExitStack() as children:
        is_spec = file.startswith("example:") or file.lower().endswith(".toml")
        if file and not is_spec and command not in ("window", "sweep"):
            from layoutviz.llvm.binding import started_early
            from layoutviz.readers.compiler import compiling_early

            if not options.more_files:
                children.enter_context(compiling_early(Path(file), options.compiler_flags))
            children.enter_context(started_early())
        yield


def _needs_supervisor(command: str, plugin_files: list[str] | None) -> bool:
    """Registers the `--plugin` files, and tells whether the command must run in a child that can be restarted.

    The window supervises its own workers.
    """
    if plugin_files is None:
        return False
    from layoutviz.hosting import faults, places

    places.give_files(plugin_files)
    if faults.supervisor_folder():  # this is that child
        die_with_parent()
        release_interrupts()
        return False
    return command != "window" and places.has_foreign_code()


def _drop_output() -> None:
    """Discards unwritten output, which Python would otherwise try to write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command in `argv`, by default the process's own arguments, and returns its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    started = time.monotonic()
    tune_process()
    words = sys.argv[1:] if argv is None else argv
    try:
        if words and words[0] in ("cc", "c++"):  # the rest is a compiler's command line
            from layoutviz.capture.compiler import stand_in

            return stand_in(words[0], words[1:])
        command, options = parse(words)
        options.started = started
        if _needs_supervisor(command, getattr(options, "plugins", None)):
            from layoutviz.cli.supervisor import run_supervised

            return run_supervised(words, reads_stdin=getattr(options, "file", None) == "-")
        with _reading_early(command, options):
            with lasting_objects():
                from layoutviz.cli import commands
            status: int = getattr(commands, command.replace("-", "_"))(options)
        sys.stdout.flush()
    except LayoutvizError as error:
        warn(str(error))
        if isinstance(error, PluginError) and error.traceback:
            print(printable(error.traceback), file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        _drop_output()
        return 0
    except OSError as error:  # such as a full disk behind standard output
        warn(str(describe_os_error(error, error.filename or "the output")))
        _drop_output()
        return 1
    except MemoryError:
        warn("out of memory; try a smaller size, or --budget")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def cc() -> int:
    """Runs `layoutviz cc`, as the command `layoutviz-cc`."""
    return main(["cc", *sys.argv[1:]])


def cxx() -> int:
    """Runs `layoutviz c++`, as the command `layoutviz-c++`."""
    return main(["c++", *sys.argv[1:]])
