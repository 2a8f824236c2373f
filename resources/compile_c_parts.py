"""Compiles layoutviz's own C into LLVM IR, so that users need no compiler for it. `make c-parts` runs it."""

import hashlib
import re
import subprocess
from pathlib import Path

from layoutviz.llvm.binding import normalise
from layoutviz.readers.compiler import find_clang

DATA = Path(__file__).parent / "layoutviz_data"
MODELS = DATA / "library_models" / "models.ll"  # which the tracer reads
SUPPORT = DATA / "tracer_support" / "support.ll"  # which is compiled for the user's machine, and runs
LOOPS = DATA / "engine_loops" / "loops.ll"  # likewise
PROBES = DATA / "speed_probes" / "probes.ll"  # likewise
FLAGS = ["--target=x86_64-linux-gnu", "-ffreestanding", "-fno-strict-aliasing", "-fno-jump-tables"]
FLAGS += ["-fno-unroll-loops", "-fno-discard-value-names", "-fno-stack-protector", "-w"]
FOR_ANY_MACHINE = ["-O2", "-fno-vectorize", "-fno-slp-vectorize"]
LEVELS = {MODELS: ["-O1"], SUPPORT: FOR_ANY_MACHINE, LOOPS: FOR_ANY_MACHINE, PROBES: FOR_ANY_MACHINE}


def heading(output: Path) -> str:
    """Returns the first line of an output, which tells whether it was made from today's sources."""
    sources = "".join(path.read_text("utf-8") for path in sorted(output.parent.glob("*.[ch]")))
    return f"; Made by `make c-parts`, from C sources with the SHA-256 {hashlib.sha256(sources.encode()).hexdigest()}"


def compiled(output: Path) -> str:
    """Returns the types and function definitions, without attribute groups, metadata and comments."""
    unit = "".join(f'#include "{path.name}"\n' for path in sorted(output.parent.glob("*.c")))
    command = [*(find_clang() or ["clang"]), *FLAGS, *LEVELS[output], "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"]
    done = subprocess.run(command, input=unit.encode(), cwd=output.parent, stdout=subprocess.PIPE, check=True)
    parts = re.findall(r"^%.*\n|^define (?:.*\n)*?}\n", normalise(done.stdout), re.MULTILINE)
    return re.sub(r" #\d+|, ![\w.]+ !\d+| +; preds.*", "", "\n".join(parts))


if __name__ == "__main__":
    for output in LEVELS:
        output.write_text(f"{heading(output)}\n\n{compiled(output)}", "utf-8")
