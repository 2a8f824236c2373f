"""Input that can be read only once: standard input, and named pipes."""

from __future__ import annotations

import atexit
import shutil
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from layoutviz.errors import InputError
from layoutviz.files import decode, describe_os_error, read_limited
from layoutviz.llvm.binding import BITCODE_MAGICS
from layoutviz.readers.capture_file import CAPTURE_MAGIC
from layoutviz.readers.detect import SNIFFED_BYTES, kind_by_content
from layoutviz.study.settings import Settings

_NAME = "<stdin>"


def with_piped_input(settings: Settings) -> Settings:
    """Reads a pipe that the settings name, and returns settings that hold its contents instead."""
    name = settings.file
    try:
        if name == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("nothing is piped in", _NAME)
            return _kept(replace(settings, origins=("/dev/stdin",)), sys.stdin.buffer, _NAME)
        with suppress(ValueError):
            if Path(name).is_fifo():
                with open(name, "rb") as pipe:
                    return _kept(settings, pipe, name)
    except OSError as error:
        raise describe_os_error(error, _NAME if name == "-" else name) from None
    return settings


def _kept(settings: Settings, stream: BinaryIO, name: str) -> Settings:
    """Keeps text in the settings. A trace, which has no limit, bitcode and a capture go to a temporary file."""
    start = stream.read(SNIFFED_BYTES)
    kind = kind_by_content(start)
    if kind != "trace" and not start.startswith((*BITCODE_MAGICS, CAPTURE_MAGIC)):
        return replace(settings, file=name, text=decode(start + (read_limited(stream, name) if kind else b"")))
    folder = tempfile.mkdtemp(prefix="layoutviz-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = Path(folder, "stdin")
    with path.open("wb") as file:
        file.write(start)
        shutil.copyfileobj(stream, file)
    return replace(settings, file=str(path))
