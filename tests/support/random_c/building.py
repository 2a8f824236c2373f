"""Builds and runs executables: the original with clang, and emitted IR with LLVM's back end and the system's linker."""

import shutil
import subprocess
from functools import cache
from pathlib import Path

from layoutviz.llvm.binding import llvm, parse_and_verify

GUARDED_HEAP = Path(__file__).with_name("guarded_heap.c")
LINKER_FLAGS = ["-lm", *(f"-Wl,--wrap={name}" for name in ("malloc", "calloc", "realloc", "free"))]
RUN_SECONDS = 20


def command(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{words[0]} failed: {done.stderr[-2000:]}")


def compile_c(source, output, *flags):
    command("clang", "-w", "-fPIC", "-c", *flags, source, "-o", output)
    return output


def link(objects, executable):
    faster = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []
    command(shutil.which("cc") or "clang", *faster, *objects, *LINKER_FLAGS, "-o", executable)
    return executable


@cache
def _initialise():
    llvm().initialize_native_target()
    llvm().initialize_native_asmprinter()


def compile_ir(text, output, *, optimise):
    """With `optimise`, LLVM's whole -O2 pipeline runs first, and makes use of each flag and attribute in `text`."""
    _initialise()
    # Code from clang -O0 forbids optimisation. An attribute group may not be empty.
    module = parse_and_verify(text.replace(" optnone", ' "was-optnone"').encode())
    machine = llvm().Target.from_triple(module.triple).create_target_machine(opt=0, reloc="pic", codemodel="default")
    if optimise:
        builder = llvm().create_pass_builder(machine, llvm().create_pipeline_tuning_options(speed_level=2))
        builder.getModulePassManager().run(module, builder)
    output.write_bytes(machine.emit_object(module))
    return output


def outcome(executable, arguments):
    """The exit status and the output. The status of a run that hangs is None."""
    try:
        done = subprocess.run([executable, *arguments], capture_output=True, timeout=RUN_SECONDS)
    except subprocess.TimeoutExpired:
        return None, b""
    return done.returncode, done.stdout
