"""C, C++, OpenCL C, CUDA and HIP, through clang. The code is compiled, never run."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from layoutviz.errors import InputError, UsageError
from layoutviz.readers.gpu_source import GPU_LANGUAGES, gpu_options
from layoutviz.targets.model import Target

_READABLE_VERSIONS = range(22, 13, -1)
_TIME_LIMIT_SECONDS = 300
_FLAG = re.compile(r"-[DI].+|-O[0-3sz]|-std=[\w+]+|-march=[\w.+-]+", re.DOTALL)
_ERROR = re.compile(r"^(.*?):(\d+):\d+: (?:fatal )?error: (.*)", re.MULTILINE)


def find_clang() -> list[str] | None:
    for name in ("clang", *(f"clang-{version}" for version in _READABLE_VERSIONS)):
        if path := shutil.which(name):
            return [path]
    return [sys.executable, "-P", "-m", "ziglang", "cc"] if importlib.util.find_spec("ziglang") else None


def compile_to_ir(
    path: Path, flags: Sequence[str], target: Target | None = None, text: str | None = None, language: str = "c"
) -> bytes:
    """Only flags that cannot make the compiler load or write anything are passed on.

    `target` is for GPU code. `text` is compiled in the file's place, and under its name.
    """
    for flag in flags:
        if not _FLAG.fullmatch(flag):
            raise UsageError(f"'{flag}' is not a compiler flag that can be passed on: use -D, -I, -O, -std= or -march=")
    clang = find_clang()
    if clang is None:
        raise InputError(
            "reading source code needs clang: put one on the PATH (Debian and Ubuntu: apt install clang), "
            "or install layoutviz with its extra, as in: pip install '.[c]'",
            str(path),
        )
    command = [
        *clang,
        "-S",
        "-emit-llvm",
        "-O1",
        "-g",
        "-fstandalone-debug",
        "-fno-color-diagnostics",
        "-fno-caret-diagnostics",
        "-w",
    ]
    if "ziglang" in clang:  # Zig's defaults: a sanitiser, this machine's own vector unit, no C++ headers for `cc`
        command[len(clang) - 1] = "c++" if language == "c++" else "cc"
        command += ["-fno-sanitize=undefined", "-fno-stack-protector"]
        cpus = [flag.removeprefix("-march=").replace("-", "_") for flag in flags if flag.startswith("-march=")]
        flags = [*(flag for flag in flags if not flag.startswith("-march=")), f"-mcpu={['baseline', *cpus][-1]}"]
        if language in GPU_LANGUAGES.values():
            raise InputError("the extra's compiler has no OpenCL C, CUDA or HIP; put a clang on the PATH", str(path))
    with tempfile.TemporaryDirectory() as folder:  # Zig cannot write to standard output
        output = Path(folder, "out.ll")
        command += (
            gpu_options(language, target, Path(folder)) if language in GPU_LANGUAGES.values() else ["-x", language]
        )
        if language == "cl":
            flags = [re.sub("^-std=", "-cl-std=", flag) for flag in flags]
        source = path.absolute()
        if text is not None:
            quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(source))
            command += ["-iquote", str(source.parent)]
            source = Path(folder, f"draft{path.suffix}")
            source.write_text(f'#line 1 "{quoted}"\n{text}\n', encoding="utf-8", errors="replace")
        _run([*command, *flags, "-o", str(output), str(source)], path, language)
        return output.read_bytes()


def _run(command: list[str], path: Path, language: str) -> None:
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired:
        raise InputError(f"clang did not finish in {_TIME_LIMIT_SECONDS} s", str(path)) from None
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}", str(path)) from None
    if done.returncode:
        raise _compile_error(done.stderr.decode(errors="replace"), path, language)


def _compile_error(said: str, path: Path, language: str) -> InputError:
    errors = _ERROR.findall(said)
    if not errors:
        return InputError("clang failed: " + said.strip().partition("\n")[0], str(path))
    file, line, cause = errors[0]
    if language in ("cuda", "hip") and re.search("file not found|undeclared identifier|unknown type", cause):
        cause += " (no SDK is used, only its common built-ins; put the kernel in a file of its own)"
    cause += "".join(f"\n{other}:{at}: {text}" for other, at, text in errors[1:5])
    return InputError(cause, str(path) if Path(file) == path.absolute() else file, int(line))
