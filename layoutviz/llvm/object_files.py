"""Turns a whole program's IR into an object file for this machine's linker."""

from __future__ import annotations

from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.llvm.binding import in_child, llvm, parse_and_verify


def write_object_file(text: str, path: Path) -> None:
    """Compiles IR that is optimised already to position-independent code, in a child process."""
    in_child(_write_object_file, text, path, time_limit=None)


def _write_object_file(text: str, path: Path) -> str:
    module = parse_and_verify(text.encode(errors="surrogateescape"))
    llvm().initialize_native_target()
    llvm().initialize_native_asmprinter()
    llvm().initialize_native_asmparser()
    if module.triple.partition("-")[0] != llvm().get_process_triple().partition("-")[0]:
        raise InputError(f"code for {module.triple} cannot run on this machine")
    machine = llvm().Target.from_triple(module.triple).create_target_machine(reloc="pic", codemodel="small")
    try:
        path.write_bytes(machine.emit_object(module))
    except OSError as error:
        raise InputError(f"cannot write the program to {path.parent}: {str(error.strerror).lower()}") from None
    return ""
