"""Checks for the tests of a pass. Each takes a study with its passes added, and raises `AssertionError`."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from layoutviz.errors import InputError, PluginError
from layoutviz.llvm.binding import verify
from layoutviz.study.api import Study

__all__ = ["assert_remark", "assert_same_results", "assert_same_trace", "assert_valid_ir"]
_PIECE = 1 << 20


def assert_valid_ir(study: Study) -> None:
    """Raises `AssertionError` unless LLVM's verifier accepts the code after each pass."""
    try:
        verify(study._evaluation.after.text)
    except (InputError, PluginError) as error:
        raise AssertionError(str(error)) from error


def assert_same_results(study: Study) -> None:
    """Raises `AssertionError` unless the code, run natively, leaves the same bits before and after the passes."""
    if not (result := study.verify()).same:
        raise AssertionError(result.summary)


def assert_same_trace(study: Study) -> None:
    """Raises `AssertionError` unless the loads and stores are the same after the passes, and in the same order."""
    start = 0
    while True:
        before, after = study.trace("before", start, _PIECE), study.trace("after", start, _PIECE)
        shared = min(len(before), len(after))
        old, new = (np.stack([side.is_store, side.address, side.size])[:, :shared] for side in (before, after))
        differing = np.flatnonzero((old != new).any(axis=0))
        if differing.size:
            at = differing[0]
            raise AssertionError(f"access {start + at:,} was {_access(*old[:, at])}, and is now {_access(*new[:, at])}")
        if len(before) != len(after):
            side = "before" if len(before) == shared else "after"
            raise AssertionError(f"{side} the passes the trace ends early, at {start + shared:,} accesses")
        if shared < _PIECE:
            return
        start += _PIECE


def _access(is_store: int, address: int, size: int) -> str:
    return f"a {'store' if is_store else 'load'} of {size} B at {address:#x}"


def assert_remark(study: Study, kind: Literal["applied", "missed", "note"], pattern: str = "") -> None:
    """Raises `AssertionError` unless some remark is of this kind, and has the regular expression in its message."""
    if not any(remark.kind == kind and re.search(pattern, remark.message) for remark in study.remarks):
        said = "".join(f"\n  {remark.pass_name} {remark.kind}: {remark.message}" for remark in study.remarks)
        raise AssertionError(f"no {kind} remark matches {pattern!r}; there are{said or ' none'}")
