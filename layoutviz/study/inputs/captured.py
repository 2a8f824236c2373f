"""Gives a kernel the state from a capture, in place of arguments and guesses."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from msgspec import structs

from layoutviz.analysis.threads import actions_in
from layoutviz.captured import CapturedObject, CapturedState
from layoutviz.engine.kernel.kernel import Hints, Kernel
from layoutviz.errors import UsageError
from layoutviz.ir import types as t
from layoutviz.ir.values import signed
from layoutviz.study.settings import Number, Settings

_FLOATS: dict[t.Type, str] = {t.F32: "<f4", t.F64: "<f8"}
_ASKING_ABOUT_THREADS = frozenset(("member", "team_size", "usual_team_size", "cores", "system_setting"))


def check_nothing_is_given(settings: Settings) -> None:
    """Raises `UsageError` for a setting that would contradict the captured run."""
    if settings.args or settings.place or settings.data:
        raise UsageError(
            "a capture has the arguments, addresses and data of its run, so none can be set; capture another run",
            settings.file,
        )
    if settings.compiler_flags:
        raise UsageError("a capture is compiled already; capture it again with those compiler flags", settings.file)


def with_capture(kernel: Kernel, captured: CapturedState) -> Kernel:
    """Returns a kernel that starts from the captured state. Its arguments and globals keep the kernel's names."""
    objects = [_named(origin, kernel) for origin in captured.objects]
    arguments = {}
    for position, (argument, data) in enumerate(zip(kernel.function.arguments, captured.arguments, strict=True)):
        if (value := _number(data, argument.type)) is not None:
            arguments[position] = value
    return replace(
        kernel,
        captured=structs.replace(captured, objects=objects),
        arguments=arguments,
        threads=_threads(kernel, captured),
        debug_types={origin.name: origin.debug_type for origin in objects if origin.debug_type}
        | dict(kernel.debug_types),
        hints=Hints(modelled_stores=set(captured.modelled_stores)),
        loop_limit=1 << 60,  # the real call has ended
    )


def _threads(kernel: Kernel, captured: CapturedState) -> int | None:
    """Returns the real run's number of threads, or the user's if the captured data cannot depend on it."""
    if not (kernel.threads and captured.threads) or kernel.threads == captured.threads:
        return captured.threads or None
    has_thread_locals = any(variable.is_thread_local for variable in kernel.module.globals.values())
    if has_thread_locals or actions_in(kernel.module) & _ASKING_ABOUT_THREADS:
        raise UsageError(
            f"this code tells its threads apart or asks how many there are, and its data are those of a run with "
            f"{captured.threads}; capture another run, with --threads {kernel.threads} if it uses OpenMP"
        )
    return kernel.threads


def _named(origin: CapturedObject, kernel: Kernel) -> CapturedObject:
    if origin.symbol in kernel.global_names:
        return structs.replace(origin, name=kernel.global_names[origin.symbol])
    if origin.argument in range(len(kernel.argument_names)):
        return structs.replace(origin, name=kernel.argument_names[origin.argument or 0])
    return origin


def _number(data: bytes, type_: t.Type) -> Number | None:
    """Returns the value of an argument that is one number; None for a pointer, a vector or a struct."""
    if isinstance(type_, t.IntType):
        value = int.from_bytes(data, "little")
        return value & 1 if type_.bits == 1 else signed(value, type_.bits)
    if type_ in _FLOATS and len(data) == np.dtype(_FLOATS[type_]).itemsize:
        return float(np.frombuffer(data, _FLOATS[type_])[0])
    return None
