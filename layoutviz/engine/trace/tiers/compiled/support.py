"""The fixed machine code that compiled traces use. Its source is in `layoutviz_data/tracer_support`."""

from __future__ import annotations

import ctypes
import re
import sys
from functools import cache
from importlib.resources import files
from typing import cast

from layoutviz.engine.numpy_helpers import Array
from layoutviz.llvm.jit import MachineCode

_HUGE_PAGE, _MADV_COLLAPSE = 2 << 20, 25
_STACK_POINTER = """
define i64 @layoutviz_stack_pointer() {
  %stack = call ptr @llvm.stacksave.p0()
  %address = ptrtoint ptr %stack to i64
  ret i64 %address
}
"""


def support_functions() -> dict[str, int]:
    """Returns the address of each function, by name."""
    return _support_code().addresses


@cache
def _support_code() -> MachineCode:
    text = (files("layoutviz_data") / "tracer_support" / "support.ll").read_text("utf-8") + _STACK_POINTER
    return MachineCode(text, re.findall(r"^define [^@]*@(layoutviz_\w+)", text, re.MULTILINE), is_shipped=True)


def is_support_loaded() -> bool:
    """Tells whether this process has paid for loading LLVM already."""
    return _support_code.cache_info().currsize > 0


def ask_for_huge_pages(array: bytearray) -> None:
    """Asks Linux to back a large array with huge pages, so that random reads of it miss the host's TLB less often."""
    if sys.platform == "linux" and len(array) >= _HUGE_PAGE // 2:
        start = address_of(array) // _HUGE_PAGE * _HUGE_PAGE
        for page in range(start, address_of(array) + len(array), _HUGE_PAGE):  # it changes no bytes, and may fail
            ctypes.CDLL(None).madvise(ctypes.c_size_t(page), ctypes.c_size_t(_HUGE_PAGE), _MADV_COLLAPSE)


def address_of(array: Array | bytearray) -> int:
    """Returns where the bytes of a contiguous array lie, or 0 if there are none."""
    return ctypes.addressof(ctypes.c_char.from_buffer(cast(bytearray, array))) if len(array) else 0
