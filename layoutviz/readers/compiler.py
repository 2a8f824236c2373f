"""Compiles C, C++, OpenCL C, CUDA and HIP to LLVM IR with clang. The code is never run."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from layoutviz.errors import InputError, LayoutvizError
from layoutviz.llvm.binding import normalise
from layoutviz.readers.compiler_flags import Flag, OptimisationLevel, Processor, Standard, parse_flags
from layoutviz.readers.compiler_runs import find_program, run_compiler, scratch_folder, started_compiler
from layoutviz.readers.languages import GPU_LANGUAGES, LANGUAGES_WITH_HOST_CODE, language_by_suffix

if TYPE_CHECKING:
    from layoutviz.targets.model import Target

_OUTPUT = "out.ll"  # Zig cannot write to standard output
_READABLE_VERSIONS = range(22, 13, -1)
_OPTIONS = (
    "-S", "-emit-llvm", "-O1", "-g", "-fstandalone-debug", "-fno-color-diagnostics", "-fno-caret-diagnostics", "-w",
    "-Wno-everything",  # some warnings count as errors in clang, on code that GCC accepts
    "-fno-crash-diagnostics",  # or a crash would leave a copy of the source behind
    "-Xclang", "-disable-pragma-debug-crash",  # with which source text can ask clang to crash or to hang
)  # fmt: skip

OPENMP_HEADERS = files("layoutviz_data") / "openmp_headers"
GPU_HEADERS = files("layoutviz_data") / "gpu_headers"
HOST_SIDE = "--cuda-host-only"  # as an option, it has CUDA or HIP compiled for the host and not for the device
_NO_FORCED_VECTORS = ("-mllvm", "-force-vector-width=1", "-mllvm", "-force-vector-interleave=1")
# These are left empty, because our prelude stands in for them.
_SDK_HEADERS = (
    "cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h", "device_functions.h",
    "vector_types.h", "vector_functions.h", "driver_types.h", "math_functions.h", "hip/hip_runtime.h",
    "hip/hip_runtime_api.h",
)  # fmt: skip
_NVIDIA_OPTIONS = ("--cuda-gpu-arch=sm_80", "-Xclang", "-target-feature", "-Xclang", "+ptx70")  # the newest in clang 14

_OLD_CONSTANT = re.compile(
    rb" (select|[if]cmp [a-z]+|[sz]ext|[su]itofp|and|or|shl|[al]shr|mul|[su]div|[su]rem)"
    rb"( nuw| nsw| exact)* \("
)
_TRIPLE = re.compile(rb'^target triple = "([\w.-]+)"', re.MULTILINE)

_started_early: dict[tuple[Path, str, tuple[str, ...]], Callable[[], bytes]] = {}  # by file, language and flags


def find_clang() -> list[str] | None:
    """Returns the command for a clang on the PATH, or else for Zig's, or None if there is neither."""
    if path := find_program("clang", *(f"clang-{version}" for version in _READABLE_VERSIONS)):
        return [path]
    return [sys.executable, "-P", "-m", "ziglang", "cc"] if importlib.util.find_spec("ziglang") else None


def compile_to_ir(
    path: Path,
    flags: Sequence[str],
    target: Target | None = None,
    text: str | None = None,
    language: str = "c",
    drafts: Mapping[Path, bytes] | None = None,
) -> bytes:
    """Returns the file as LLVM IR. `target` is for GPU code. `text` is compiled in the file's place, under its name."""
    if text is None and not drafts and (wait := _started_early.pop((path, language, tuple(flags)), None)):
        return without_old_constants(wait(), path)
    with scratch_folder() as scratch:
        ir = run_clang(path, language, parse_flags(flags), scratch, target=target, text=text, drafts=drafts)
    return without_old_constants(ir, path)


def without_old_constants(ir: bytes, path: Path) -> bytes:
    """Returns clang's IR without the constant expressions that LLVM has since dropped, such as `select (…)`.

    LLVM 22 refuses them in text, but turns those in bitcode into instructions.
    """
    if not _OLD_CONSTANT.search(ir):
        return ir
    with scratch_folder() as scratch:
        text, bitcode = scratch / "old.ll", scratch / "old.bc"
        text.write_bytes(ir)
        assemble = ["-c", "-emit-llvm", "-w", "-Xclang", "-disable-llvm-passes", "-o", str(bitcode), str(text)]
        target = [f"--target={triple.decode()}" for triple in _TRIPLE.findall(ir)]
        with started_compiler("clang", [*clang_for(path, "ir"), *target, *assemble], scratch, path, "ir") as wait:
            wait()
        return normalise(bitcode.read_bytes()).encode()


def object_code(ir: str, level: int, path: Path) -> bytes:
    """Returns what clang's back end makes, at an optimisation level, of the IR that it has optimised from a file."""
    with scratch_folder() as scratch:
        text, made = scratch / "optimised.ll", scratch / "optimised.o"
        text.write_text(ir, encoding="utf-8")
        options = ["-c", f"-O{level}", "-fPIC", "-w", "-fno-crash-diagnostics", "-Xclang", "-disable-llvm-passes"]
        run_compiler("clang", [*clang_for(path, "ir"), *options, "-o", str(made), str(text)], scratch, path, "ir")
        return made.read_bytes()


@contextmanager
def compiling_early(path: Path, flags: Sequence[str]) -> Iterator[None]:
    """Starts on a C or C++ file for the next `compile_to_ir`, so that clang works while this process loads the rest."""
    language = language_by_suffix(path)
    with ExitStack() as at_the_end:
        if language in ("c", "c++") and os.path.isfile(path):
            with suppress(LayoutvizError):  # `compile_to_ir` will raise it in its turn
                scratch = at_the_end.enter_context(scratch_folder())
                started = _started_clang(path, language, parse_flags(flags), scratch, (), None, None)
                _started_early[path, language, tuple(flags)] = at_the_end.enter_context(started)
                at_the_end.callback(_started_early.clear)
        yield


def run_clang(
    path: Path,
    language: str,
    flags: Sequence[Flag],
    scratch: Path,
    options: Sequence[str] = (),
    *,
    target: Target | None = None,
    text: str | None = None,
    drafts: Mapping[Path, bytes] | None = None,
) -> bytes:
    """Returns the IR that clang prints. `options` are our own, and unlike `flags` reach it unchecked.

    `drafts` stand in for the contents of any files, headers too.
    """
    options = [*options, *_remapped(drafts or {}, scratch)]
    with _started_clang(path, language, flags, scratch, options, target, text) as wait:
        return wait()


def dumped_tokens(
    path: Path,
    language: str,
    flags: Sequence[Flag],
    scratch: Path,
    options: Sequence[str],
    target: Target | None,
    text: str | None,
    drafts: Mapping[Path, bytes],
) -> str:
    """Returns clang's list of the tokens after the preprocessor, with the places where each was written and used."""
    options = [*options, *_remapped(drafts, scratch), "-E", "-Xclang", "-dump-tokens"]
    command = _command(path, language, flags, scratch, options, target, text)
    with started_compiler("clang", command, scratch, path, language, answers_on_stderr=True) as wait:
        return wait()


def _remapped(drafts: Mapping[Path, bytes], scratch: Path) -> list[str]:
    options = []
    for number, (path, data) in enumerate(drafts.items()):
        if ";" in str(path):
            raise InputError("clang takes no stand-in for a file with a semicolon in its path", str(path))
        stand_in = scratch / f"stand-in-{number}"
        stand_in.write_bytes(data)
        options += ["-Xclang", "-remap-file", "-Xclang", f"{path.absolute()};{stand_in}"]
    return options


@contextmanager
def _started_clang(
    path: Path,
    language: str,
    flags: Sequence[Flag],
    scratch: Path,
    options: Sequence[str],
    target: Target | None,
    text: str | None,
) -> Iterator[Callable[[], bytes]]:
    """Starts clang, and gives a function that waits for its IR."""
    command = _command(path, language, flags, scratch, options, target, text)
    with started_compiler("clang", command, scratch, path, language) as wait:

        def wait_for_ir() -> bytes:
            wait()
            return (scratch / _OUTPUT).read_bytes()

        yield wait_for_ir


def _command(
    path: Path,
    language: str,
    flags: Sequence[Flag],
    scratch: Path,
    options: Sequence[str],
    target: Target | None,
    text: str | None,
) -> list[str]:
    command = clang_for(path, language)
    is_zig = "ziglang" in command
    command += [*_OPTIONS, f"-fdebug-compilation-dir={Path.cwd()}", *options]
    if language in GPU_LANGUAGES.values():
        command += _gpu_options(language, target, scratch)
    if language in LANGUAGES_WITH_HOST_CODE and HOST_SIDE not in options:
        command.append("--cuda-device-only")
    if language not in ("ir", *GPU_LANGUAGES.values()):  # Zig knows IR only by its suffix
        # Pragmas count unless the flags say otherwise. Our own `omp.h` serves where no runtime is installed.
        command += ["-x", language, "-fopenmp", "-idirafter", str(OPENMP_HEADERS)]
    if not is_zig and language not in GPU_LANGUAGES.values() and _keeps_loops_scalar(flags):
        command += _NO_FORCED_VECTORS
    command += _words_for_zig(flags) if is_zig else _words_for_clang(flags, language)
    source = path.absolute()
    if text is not None:
        if language != "ir":
            quoted = "".join(f"\\{byte:03o}" for byte in os.fsencode(source))
            command += ["-iquote", str(source.parent)]
            text = f'#line 1 "{quoted}"\n{text}\n'
        source = scratch / ("draft.ll" if language == "ir" else f"draft{path.suffix}")
        source.write_text(text, encoding="utf-8", errors="replace")
    return [*command, "-o", str(scratch / _OUTPUT), str(source)]


def _keeps_loops_scalar(flags: Sequence[Flag]) -> bool:
    """Tells whether the flags ask for plain loops. Even then `omp simd` would vectorise its own, and so hide it."""
    levels = [flag.name for flag in flags if isinstance(flag, OptimisationLevel)]
    choices = [str(flag) for flag in flags if str(flag).endswith("vectorize") and "slp" not in str(flag)]
    return choices[-1].startswith("-fno-") if choices else levels[-1:] in ([], ["1"])


def clang_for(path: Path, language: str) -> list[str]:
    """Returns the command for a clang that compiles `language`, or raises `InputError` to say what to install."""
    clang = find_clang()
    if clang is None:
        raise InputError(
            "reading source code needs clang: put one on the PATH (Debian and Ubuntu: apt install clang), "
            "or install layoutviz with its extra, as in: pip install '.[c]'",
            str(path),
        )
    if "ziglang" not in clang:
        return clang
    if language in GPU_LANGUAGES.values():
        raise InputError("the extra's compiler has no OpenCL C, CUDA or HIP; put a clang on the PATH", str(path))
    return [*clang[:-1], "c++" if language == "c++" else "cc"]  # `zig cc` has no C++ headers


def _words_for_clang(flags: Sequence[Flag], language: str) -> list[str]:
    words = []
    for flag in flags:
        if language == "cl" and isinstance(flag, Standard):
            words.append(f"-cl-std={flag.name}")
        else:
            words += flag.for_compiler()
    return words


def _words_for_zig(flags: Sequence[Flag]) -> list[str]:
    """Returns the flags for `zig cc`, which by default adds a sanitiser and uses this machine's own vector unit."""
    words, cpu = ["-fno-sanitize=undefined", "-fno-stack-protector"], "baseline"
    for flag in flags:
        if isinstance(flag, Processor):
            cpu = flag.name.replace("-", "_")
        else:
            words += flag.for_compiler()
    return [*words, f"-mcpu={cpu}"]


def _gpu_options(language: str, target: Target | None, folder: Path) -> list[str]:
    """Returns the options that compile GPU code for `target` with no SDK. `folder` is an empty one, for headers."""
    triple, cpu = (target.triple, target.cpu) if target and target.gpu else ("spir64", "")
    if language == "cl":
        return _opencl_options(triple, cpu)
    for name in _SDK_HEADERS:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()
    is_amd = triple.startswith("amdgcn")
    lanes = target.gpu.lanes if is_amd and target and target.gpu else 32
    options = [
        "-nogpuinc", "-nogpulib", "-fdeclspec", "-std=c++17", f"-DLAYOUTVIZ_LANES={lanes}",
        "-mllvm", "-disable-vector-combine",  # it would cut the load of a float4 into its used members
        "-Xclang", "-fnative-half-type",  # or a `half` would be an integer, with calls to convert it
        "-fno-discard-value-names",  # debug info loses the names of HIP's pointer arguments
        f"-I{GPU_HEADERS / 'sdk'}", f"-I{folder}", "-include", str(GPU_HEADERS / "prelude.h"),
    ]  # fmt: skip
    if is_amd:  # one prelude serves both dialects, so the target decides between them
        return [*options, f"--offload-arch={cpu or 'gfx90a'}", "-x", "hip"]
    # Without the first of these, clang drops most debug info from optimised device code.
    return [*options, "--cuda-noopt-device-debug", *_NVIDIA_OPTIONS, f"--cuda-path={folder}", "-x", "cuda"]


def _opencl_options(triple: str, cpu: str) -> list[str]:
    options = [f"--target={triple}"]
    if cpu and triple.startswith(("amdgcn", "r600")):
        options.append(f"-mcpu={cpu}")
    if triple.startswith("r600"):
        options += ["-include", str(GPU_HEADERS / "r600.h")]
    if triple.startswith("amdgcn"):
        options.append("-nogpulib")
    return [*options, "-Xclang", "-finclude-default-header", "-x", "cl"]
