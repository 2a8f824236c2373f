"""The `capture` command: what it prints while it works, and at the end."""

from __future__ import annotations

import os
import shlex
import signal
import sys
from argparse import Namespace
from pathlib import Path

from layoutviz.capture.hottest import HotFunction
from layoutviz.capture.native import how_it_ended
from layoutviz.capture.run import Capturer, CaptureRequest, Saved
from layoutviz.cli.progress import ProgressLine, ProgressLines
from layoutviz.cli.text import printable, section, table, warn
from layoutviz.readers.capture_file import holdings, on_threads
from layoutviz.readers.project.functions import DefinedFunction
from layoutviz.units import counted, format_size

_MOST_LISTED = 10
_LEAST_LISTED_SHARE = 0.005


def capture_run(options: Namespace) -> int:
    request = CaptureRequest(
        files=[options.file, *options.more_files],
        output=Path(options.output),
        arguments=list(getattr(options, "arguments", [])),
        function=options.function,
        call=options.call,
        compiler_flags=tuple(options.compiler_flags),
        libraries=tuple(options.libraries),
        threads=options.threads,
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the program and its files go too
    with ProgressLines() if options.progress else ProgressLine() as progress:

        def say(lines: list[str]) -> None:
            progress.erase()
            print(printable("\n".join(lines)), flush=True)

        capturer = Capturer(
            request,
            lambda hottest, chosen: say(_hottest_lines(hottest, chosen)),
            lambda saved: say(_saved_lines(saved, options.output)),
            progress,
        )
        status = capturer.run()
    if status:
        warn(f"after the captured call, the program {how_it_ended(status)}")
    return 0


def _hottest_lines(hottest: list[HotFunction], chosen: DefinedFunction) -> list[str]:
    notable = [hottest[0], *(entry for entry in hottest[1:] if entry.share >= _LEAST_LISTED_SHARE)]
    rows = [
        [
            f"{entry.share:.0%}",
            entry.function.name,
            counted(entry.calls, "call"),
            f"{os.path.basename(entry.function.file)}:{entry.function.line}",
        ]
        for entry in notable[:_MOST_LISTED]
    ]
    choice = "is captured"
    if chosen != hottest[0].function:
        choice = f"runs on threads that {chosen.name} starts, so that is captured"
    heading = f"The hottest functions, by their share of the time. The first {choice}; --function chooses another."
    return [*section(heading, table(rows)), ""]


def _saved_lines(saved: Saved, output: str) -> list[str]:
    call = f"call {saved.capture.call:,} of {saved.function.name}, with {counted(saved.accesses, 'access')}"
    if saved.threads > 1:
        call += f" on {saved.threads} threads"
    lines = [f"Saved {output} ({format_size(saved.file_bytes)}): {call}.", holdings(saved.capture, most=100)]
    lines += on_threads(saved.capture)
    lines += [f"Not exact: {doubt}." for doubt in saved.capture.state.doubts]
    lines.append(f"Open it with: layoutviz {shlex.quote(output)}")
    if saved.is_program_running and sys.stdout.isatty():
        lines.append("The program is still running. Ctrl-C stops it, and keeps the capture.")
    return lines
