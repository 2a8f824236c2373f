"""Compiles IR that layoutviz itself has written, for this process to call. No user's code ever comes here."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import count
from threading import Lock
from typing import Any

from layoutviz.errors import LayoutvizError
from layoutviz.files import write_atomically
from layoutviz.folders import user_folder
from layoutviz.llvm.binding import llvm

_LONG_LINES = 4500
_library_numbers = count()
_lock = Lock()
if hasattr(os, "register_at_fork"):  # a compiled trace's thread may be compiling
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


@cache
def _machine(speed: int) -> Any:
    llvm().initialize_native_target()
    llvm().initialize_native_asmprinter()
    target = llvm().Target.from_triple(llvm().get_process_triple())
    features = llvm().get_host_cpu_features().flatten()
    return target.create_target_machine(llvm().get_host_cpu_name(), features, opt=speed, reloc="pic", jit=True)


@cache
def _jit() -> Any:
    _machine(1)
    return llvm().create_lljit_compiler()


def _object_code(ir: str) -> bytes:
    """Short code is compiled well, with its stack slots in registers. Long code is compiled eight times sooner."""
    is_short = ir.count("\n") < _LONG_LINES
    machine = _machine(1 if is_short else 0)
    module = llvm().parse_assembly(ir, llvm().create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    if is_short:
        passes = llvm().create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.run(module, llvm().create_pass_builder(machine, llvm().create_pipeline_tuning_options(1)))
    return bytes(machine.emit_object(module))


def _kept_object_code(ir: str) -> bytes:
    """Returns the code from the user's cache folder, if it is there and whole. Otherwise it puts it there."""
    host = llvm().llvm_version_info, llvm().get_process_triple(), llvm().get_host_cpu_features().flatten()
    path = user_folder("machine-code") / sha256(f"{host}{ir}".encode()).hexdigest()
    with suppress(OSError):
        checksum, _, code = path.read_bytes().partition(b"\n")
        if checksum == sha256(code).hexdigest().encode():
            return code
    code = _object_code(ir)
    with suppress(OSError, LayoutvizError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, sha256(code).hexdigest().encode() + b"\n" + code)
    return code


class MachineCode:
    """Compiled functions. Their `addresses` are valid for as long as this object lives."""

    def __init__(
        self, ir: str, exports: Sequence[str], imports: Mapping[str, int] | None = None, *, is_shipped: bool = False
    ) -> None:
        """IR that `is_shipped` with layoutviz is the same in every process, so it is compiled only once."""
        with _lock:
            code = _kept_object_code(ir) if is_shipped else _object_code(ir)
            builder = llvm().JITLibraryBuilder().add_object_img(code).add_current_process()
            for name, address in (imports or {}).items():
                builder.import_symbol(name, address)
            for name in exports:
                builder.export_symbol(name)
            self._library = builder.link(_jit(), f"library{next(_library_numbers)}")
        self.addresses: dict[str, int] = {name: self._library[name] for name in exports}
