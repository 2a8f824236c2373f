"""LLVM's parser and verifier, in this process."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from layoutviz.errors import InputError

BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_SPIR = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
_WITHOUT_BACK_END = {"spir": f"e-p:32:32-{_SPIR}", "spir64": f"e-{_SPIR}"}
_DIAGNOSTIC = re.compile(r"<string>:(\d+):\d+: error: (.*)")


@cache
def llvm() -> Any:
    import llvmlite.binding as binding

    # The upgrade verifies the module on the way, and aborts the process if it is broken.
    binding.set_option("layoutviz", "--disable-auto-upgrade-debug-info")
    return binding


def parse_and_verify(ir: bytes) -> Any:
    """LLVM's module for text or bitcode."""
    context = llvm().create_context()
    try:
        if ir.startswith(BITCODE_MAGICS):
            module = llvm().parse_bitcode(ir, context)
        else:
            module = llvm().parse_assembly(ir.decode(), context)
        module.verify()
    except RuntimeError as error:
        if found := _DIAGNOSTIC.search(str(error)):
            raise InputError(f"invalid LLVM IR: {found[2]}", line=int(found[1])) from None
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
    if stated := _WITHOUT_BACK_END.get(triple.partition("-")[0]):
        return stated
    if not has_back_end(triple):
        raise InputError(f"LLVM has no back end for the triple '{triple}'")
    return str(llvm().Target.from_triple(triple).create_target_machine().target_data)
