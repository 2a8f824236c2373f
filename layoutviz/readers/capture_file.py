"""Reads and writes `.capture` files: a line with the format's version, then a `Capture` as MessagePack, in zlib."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import PurePath

import msgspec

from layoutviz.captured import Capture
from layoutviz.errors import InputError
from layoutviz.ir.mangling import library_name
from layoutviz.llvm.binding import normalise
from layoutviz.readers.llvm_ir import read_printed_ir
from layoutviz.readers.program import Program
from layoutviz.units import counted, format_size, listed

CAPTURE_SUFFIX = ".capture"
CAPTURE_MAGIC = b"layoutviz capture "
_VERSION = 1
_LARGE_BYTES = 16 << 20
_MOST_UNPACKED_BYTES = 1 << 30


def encode_capture(capture: Capture) -> bytes:
    packed = msgspec.msgpack.encode(capture)
    if len(packed) > _MOST_UNPACKED_BYTES:
        raise InputError(f"the data that decide addresses pass the limit of {format_size(_MOST_UNPACKED_BYTES)}")
    # So much is mostly indices, in which a search for repeats takes long and finds few.
    packer = zlib.compressobj(3, strategy=zlib.Z_RLE if len(packed) > _LARGE_BYTES else zlib.Z_DEFAULT_STRATEGY)
    return CAPTURE_MAGIC + b"%d\n" % _VERSION + packer.compress(packed) + packer.flush()


def decode_capture(data: bytes, name: str) -> Capture:
    header = re.match(CAPTURE_MAGIC + rb"(\d{1,9})\n", data)
    if not header:
        raise InputError("this is not a capture, or it is damaged; `layoutviz capture` makes one", name)
    if int(header[1]) != _VERSION:
        raise InputError(f"format version {int(header[1])} is unknown; this layoutviz reads {_VERSION}", name)
    unpacker = zlib.decompressobj()
    try:
        packed = unpacker.decompress(data[header.end() :], _MOST_UNPACKED_BYTES)
        if unpacker.unconsumed_tail:
            raise InputError(f"it unpacks to more than the limit of {format_size(_MOST_UNPACKED_BYTES)}", name)
        if not unpacker.eof:
            raise InputError("the capture is cut short", name)
        return msgspec.msgpack.decode(packed, type=Capture)
    except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"the capture is damaged: {error}", name) from None


def read_capture(data: bytes, name: str) -> Program:
    """Returns the captured function's code, with the state that it starts from."""
    capture = decode_capture(data, name)
    try:
        printed = normalise(capture.ir.encode())
    except InputError as error:
        raise InputError(f"the capture is damaged: {error.cause}", name) from None
    notes = f"This is call {capture.call:,} in a real run. {holdings(capture)}", *on_threads(capture)
    program = read_printed_ir(printed, name, notes)
    function = program.module.definition(capture.state.function)
    if function is None or len(function.arguments) != len(capture.state.arguments):
        raise InputError("the capture is damaged: its state is not that of its function", name)
    return replace(
        program,
        sources=capture.sources,
        captured=capture.state,
        captured_units=tuple(capture.units),
        chosen_symbol=function.name,
    )


def on_threads(capture: Capture) -> list[str]:
    """Returns a sentence if the capture leaves out threads that ran beside its call."""
    if not capture.is_one_threads_call:
        return []
    return [
        "This call ran on one of several threads, and the capture has only that thread's accesses. "
        "To see what the threads share, capture the function that starts them."
    ]


def holdings(capture: Capture, most: int = 6) -> str:
    """Returns the sentences that say which of the program's data and source text a capture holds."""
    sizes: dict[str, int] = {}
    for captured in capture.state.objects:
        if captured.held.data:
            name = captured.like or captured.name
            sizes[name] = sizes.get(name, 0) + captured.held.count
    parts = [(size, f"{format_size(size)} of {name}") for name, size in sizes.items()]
    written: Counter[str] = Counter()
    for symbol, calls in capture.state.calls.items():
        written[library_name(symbol)] += sum(len(write.data) for writes in calls.writes.values() for write in writes)
    for name, size in written.items():
        parts.append((size, f"what {name} returned" + (f" and wrote ({format_size(size)})" if size else "")))
    largest_first = [words for _, words in sorted(parts, key=lambda part: -part[0])]
    data = listed(["its arguments", *largest_first], most + 1) if parts else "only its arguments"
    files = [PurePath(path).name for path in capture.sources]
    sources = f", and {counted(len(files), 'source file')}: {listed(files, most)}" if files else ""
    return f"Of the program's data, the capture holds {data}. It also holds the function's code{sources}."
