"""Turns any LLVM text or bitcode into the one dialect that our parser reads.

LLVM crashes or aborts on some damaged inputs, so it reads users' files in a child process.
"""

from __future__ import annotations

import json
import subprocess
import sys

from layoutviz.errors import InputError
from layoutviz.llvm.binding import parse_and_verify

_TIME_LIMIT_SECONDS = 120
_REFUSED = 65


def normalise(ir: bytes) -> str:
    # -P keeps the working folder off sys.path: Python files that lie beside the input must not run.
    command = [sys.executable, "-P", "-m", __name__]
    try:
        child = subprocess.run(command, input=ir, capture_output=True, timeout=_TIME_LIMIT_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(f"LLVM did not finish reading it in {_TIME_LIMIT_SECONDS} s") from None
    if child.returncode == _REFUSED:
        cause, line = json.loads(child.stdout)
        raise InputError(cause, line=line)
    if child.returncode:
        said = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"LLVM cannot read it: {said[:300] or 'its reader crashed, so the file is probably damaged'}")
    return child.stdout.decode(errors="replace")


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(str(parse_and_verify(sys.stdin.buffer.read())).encode())
    except InputError as error:
        json.dump([error.cause, error.line], sys.stdout)
        sys.exit(_REFUSED)
