"""Compiles IR that layoutviz itself has written, for this process to call. No user's code ever comes here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from threading import Lock
from typing import Any

from layoutviz.llvm.binding import llvm

_LONG_LINES = 6000
_library_numbers = count()
_lock = Lock()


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


class MachineCode:
    """Compiled functions. Their `addresses` are valid for as long as this object lives."""

    def __init__(self, ir: str, exports: Sequence[str], imports: Mapping[str, int] | None = None) -> None:
        """Short code is compiled well, with its stack slots in registers. Long code is compiled eight times sooner."""
        is_short = ir.count("\n") < _LONG_LINES
        with _lock:
            machine = _machine(1 if is_short else 0)
            module = llvm().parse_assembly(ir, llvm().create_context())
            module.triple, module.data_layout = machine.triple, str(machine.target_data)
            if is_short:
                passes = llvm().create_new_module_pass_manager()
                passes.add_sroa_pass()
                passes.run(module, llvm().create_pass_builder(machine, llvm().create_pipeline_tuning_options(1)))
            builder = llvm().JITLibraryBuilder().add_object_img(machine.emit_object(module)).add_current_process()
            for name, address in (imports or {}).items():
                builder.import_symbol(name, address)
            for name in exports:
                builder.export_symbol(name)
            self._library = builder.link(_jit(), f"library{next(_library_numbers)}")
        self.addresses: dict[str, int] = {name: self._library[name] for name in exports}
