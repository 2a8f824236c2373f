"""Compiles the C models of library functions into `models.ll`, which the tracer reads. `make models` runs it."""

import hashlib
import re
import subprocess
from pathlib import Path

from layoutviz.llvm.binding import normalise
from layoutviz.readers.compiler import find_clang

FOLDER = Path(__file__).parent / "layoutviz_data" / "library_models"
FLAGS = ["--target=x86_64-linux-gnu", "-O1", "-ffreestanding", "-fno-strict-aliasing", "-fno-jump-tables"]
FLAGS += ["-fno-unroll-loops", "-fno-discard-value-names", "-fno-stack-protector", "-w"]


def heading() -> str:
    """Returns the first line of `models.ll`, which tells whether it was made from today's sources."""
    sources = "".join(path.read_text("utf-8") for path in sorted(FOLDER.glob("*.[ch]")))
    return f"; Made by `make models`, from C sources with the SHA-256 {hashlib.sha256(sources.encode()).hexdigest()}"


def compiled() -> str:
    """Returns the types and function definitions, without attribute groups, metadata and comments."""
    unit = "".join(f'#include "{path.name}"\n' for path in sorted(FOLDER.glob("*.c")))
    command = [*(find_clang() or ["clang"]), *FLAGS, "-S", "-emit-llvm", "-x", "c", "-", "-o", "-"]
    ir = normalise(subprocess.run(command, input=unit.encode(), cwd=FOLDER, stdout=subprocess.PIPE, check=True).stdout)
    parts = re.findall(r"^%.*\n|^define (?:.*\n)*?}\n", ir, re.MULTILINE)
    return re.sub(r" #\d+|, ![\w.]+ !\d+| +; preds.*", "", "\n".join(parts))


if __name__ == "__main__":
    (FOLDER / "models.ll").write_text(f"{heading()}\n\n{compiled()}", "utf-8")
