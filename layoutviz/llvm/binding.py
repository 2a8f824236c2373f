"""LLVM's parser, verifier and data layouts.

LLVM crashes or aborts on some damaged inputs, so users' files go through `normalise` or `in_child`, which start a child
process. The other functions use LLVM in this process.
"""

from __future__ import annotations

import json
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from layoutviz.errors import InputError

BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_SPIR = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
_WITHOUT_BACK_END = {"spir": f"e-p:32:32-{_SPIR}", "spir64": f"e-{_SPIR}"}
_DIAGNOSTIC = re.compile(r"<string>:(\d+):\d+: error: (.*)")
# What older releases wrote and LLVM 22 rejects: a hint in vtables, and the debug info of OpenCL kernels.
_UPGRADES = {r", inrange (?=i\d+ )": ", ", r"cc: DW_CC_LLVM_OpenCLKernel\b": "cc: DW_CC_LLVM_DeviceKernel"}

_TIME_LIMIT_SECONDS = 120
_REFUSED = 65  # the exit status of a child that found the IR invalid


_early_readers: list[subprocess.Popen[bytes]] = []
if hasattr(os, "register_at_fork"):  # a reader would wait for ever for the parent's end of its input to close
    os.register_at_fork(after_in_child=_early_readers.clear)


@cache
def llvm() -> Any:
    """Returns `llvmlite.binding`, which is slow to load and so is imported on first use."""
    import llvmlite.binding as binding

    # The upgrade verifies the module on the way, and aborts the process if it is broken.
    binding.set_option("layoutviz", "--disable-auto-upgrade-debug-info")
    return binding


def upgraded(text: str) -> str:
    """Returns IR from an older release in a form that LLVM 22 reads."""
    for old, new in _UPGRADES.items():
        text = re.sub(old, new, text)
    return text


def parse_and_verify(ir: bytes, context: Any = None) -> Any:
    """Returns LLVM's module for text or bitcode. Raises `InputError` if it is invalid."""
    context = context or llvm().create_context()
    try:
        if ir.startswith(BITCODE_MAGICS):
            module = llvm().parse_bitcode(ir, context)
        else:
            module = llvm().parse_assembly(ir.decode(), context)
        module.verify()
    except RuntimeError as error:
        if match := _DIAGNOSTIC.search(str(error)):
            raise InputError(f"invalid LLVM IR: {match[2]}", line=int(match[1])) from None
        raise InputError("invalid LLVM IR: " + " ".join(str(error).split())[:300]) from None
    return module


def verify(text: str) -> None:
    """Raises `InputError` unless LLVM accepts the module."""
    parse_and_verify(text.encode())


@cache
def has_back_end(triple: str) -> bool:
    llvm().initialize_all_targets()
    try:
        llvm().Target.from_triple(triple)
    except RuntimeError:
        return False
    return True


@cache
def data_layout_of(triple: str) -> str:
    """Returns the `target datalayout` string for a triple."""
    if stated := _WITHOUT_BACK_END.get(triple.partition("-")[0]):
        return stated
    if not has_back_end(triple):
        raise InputError(f"LLVM has no back end for the triple '{triple}'")
    return str(llvm().Target.from_triple(triple).create_target_machine().target_data)


def _start_reader() -> subprocess.Popen[bytes]:
    # -P keeps the working folder off sys.path: Python files that lie beside the input must not run.
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)


def _take_reader() -> subprocess.Popen[bytes]:
    try:
        return _early_readers.pop()
    except IndexError:
        return _start_reader()


@contextmanager
def started_early() -> Iterator[None]:
    """Starts the child for the next `normalise`, so that it loads LLVM while this process loads the rest."""
    _early_readers.append(_start_reader())
    try:
        yield
    finally:
        while _early_readers:
            with _early_readers.pop() as unused:
                unused.kill()


def normalise(ir: bytes) -> str:
    """Returns any LLVM text or bitcode as LLVM prints it, which is the one dialect that our parser reads."""
    return in_child(_reprinted, ir)


def _reprinted(ir: bytes) -> str:
    return str(parse_and_verify(ir))


def in_child(work: Callable[..., str], *arguments: object, time_limit: float | None = _TIME_LIMIT_SECONDS) -> str:
    """Returns `work(*arguments)`, run in a child process that has loaded LLVM. A crash becomes an `InputError`."""
    with _take_reader() as child:
        try:
            printed, errors = child.communicate(pickle.dumps((work, arguments)), time_limit)
        except subprocess.TimeoutExpired:
            raise InputError(f"LLVM did not finish reading it in {time_limit} s") from None
        finally:
            child.kill()
    if child.returncode == _REFUSED:
        cause, line = json.loads(printed)
        raise InputError(cause, line=line)
    if child.returncode:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"LLVM cannot read it: {last_line[:300] or 'its reader crashed, so the file is probably damaged'}"
        )
    return printed.decode(errors="replace")


def _serve() -> None:
    """Does the one job that arrives on standard input. It is the child's main function."""
    llvm()
    work, arguments = pickle.loads(sys.stdin.buffer.read())
    try:
        answer, status = work(*arguments), 0
    except InputError as error:
        answer, status = json.dumps([error.cause, error.line]), _REFUSED
    sys.stdout.buffer.write(answer.encode())
    sys.stdout.flush()
    os._exit(status)  # taking LLVM down in good order costs time, and serves nothing
