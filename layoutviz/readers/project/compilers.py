"""The commands with which clang, rustc and flang turn one unit into LLVM IR."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, is_utf16, read_bytes
from layoutviz.ir.names import escape
from layoutviz.readers.compiler import clang_for, run_clang
from layoutviz.readers.compiler_flags import (
    CodeOption,
    Define,
    Flag,
    IncludeFolder,
    LastFolder,
    OptimisationLevel,
    PathFlag,
    Processor,
    Standard,
    Undefine,
    spell_flags,
)
from layoutviz.readers.compiler_runs import RefusedFlagError, find_program, run_compiler, scratch_folder
from layoutviz.readers.project.cache import Compiled, file_stamp
from layoutviz.readers.project.units import Unit, source_text

_FLANG_NAMES = (
    "flang-new", "flang",
    *(f"{name}-{version}" for version in range(22, 15, -1) for name in ("flang", "flang-new")),
)  # fmt: skip
# A loop that is partly unrolled, or copied for each outcome of a test, makes the same accesses. But it hides its
# strides from findings, and its shape from passes.
KEEP_LOOPS_WHOLE = (
    *("-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false"),
    *("-mllvm", "-unswitch-threshold=0"),
)
_SEARCH_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "SDKROOT")
_RUST_EDITIONS = ("2015", "2018", "2021", "2024")
_FORTRAN_INCLUDE = re.compile(r"""^[ \t]*#?[ \t]*include[ \t]*["'<](.+?)["'>]""", re.MULTILINE | re.IGNORECASE)


def compiler_name(language: str) -> str:
    return {"rust": "rustc", "fortran": "flang", "ir": ""}.get(language, "clang")


def compiler_identity(path: Path, language: str) -> list[object]:
    """Returns values that change when the compiler for `language` does. Raises `InputError` if there is none."""
    if language == "rust":  # the program on the PATH is mostly rustup's, which stays the same as compilers change
        return [_rust_version(_rustc(path))]
    command = [_flang(path)] if language == "fortran" else clang_for(path, language)
    return [command, file_stamp(command[0]), [os.environ.get(name) for name in _SEARCH_VARIABLES]]


def optimisation_level(flags: Sequence[Flag]) -> str:
    return next((flag.name for flag in reversed(flags) if isinstance(flag, OptimisationLevel)), "1")


def compile_unit(unit: Unit, *, optimise: bool) -> Compiled:
    """Returns a unit's IR, with debug info. Only clang can `optimise`; the others' IR is always as it was generated.

    A flag from somebody else's build is dropped if the compiler refuses it.
    """
    flags = list(unit.flags)
    if unit.text is None and is_utf16(data := read_bytes(unit.path)):  # compilers cannot read that
        unit = replace(unit, text=decode(data))
    while True:
        try:
            with scratch_folder() as scratch:
                if unit.language == "rust":
                    ir, files = _with_rustc(unit, flags, scratch)
                elif unit.language == "fortran":
                    ir, files = _with_flang(unit, flags, scratch)
                else:
                    ir, files = _with_clang(unit, flags, scratch, optimise)
                files = [str(unit.path.absolute()), *(name for name in files if not name.startswith(str(scratch)))]
            return Compiled(ir.decode(errors="replace"), spell_flags(flags), tuple(files))
        except RefusedFlagError as error:
            refused = [flag for flag in flags if flag not in unit.typed_flags and _is_named(flag, error.cause)]
            if not refused:
                raise
            flags = [flag for flag in flags if flag not in refused]


def _is_named(flag: Flag, message: str) -> bool:
    if isinstance(flag, Define | PathFlag):
        return False
    value = str(flag).rpartition("=")[2]
    return f"'{flag}'" in message or f"'{value}'" in message


def _files_in_make_rule(path: Path) -> list[str]:
    """Returns what the first rule in a compiler's file of dependencies names after its colon."""
    rule = os.fsdecode(path.read_bytes()).replace("\\\r\n", " ").replace("\\\n", " ").partition("\n")[0]
    words = re.findall(r"(?:\\ |\S)+", rule.partition(": ")[2])
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


# C and C++


def _with_clang(unit: Unit, flags: list[Flag], scratch: Path, optimise: bool) -> tuple[bytes, list[str]]:
    rule = scratch / "dependencies"
    listing = ["-MD", "-MT", "ir", "-MF", str(rule)]
    options = [] if optimise else ["-Xclang", "-disable-llvm-passes"]
    run = partial(run_clang, unit.path, unit.language, flags, scratch, text=unit.text, drafts=dict(unit.drafts))
    if "ziglang" in clang_for(unit.path, unit.language):  # Zig writes no IR while it lists the headers
        ir = run(options)
        run(listing)
    else:
        ir = run(options + listing)
    files = _files_in_make_rule(rule)
    return ir, files + _rivals(files, unit, flags)


def _rivals(headers: list[str], unit: Unit, flags: list[Flag]) -> list[str]:
    """Returns the paths at which a new file would be found before one of the user's `headers`."""
    searched = [unit.path.parent, *(flag.path for flag in flags if isinstance(flag, PathFlag))]
    folders = [os.path.join(folder.absolute(), "") for folder in searched]
    rivals = []
    for header in headers:
        for index, folder in enumerate(folders):
            if header.startswith(folder):
                rivals += [earlier + header.removeprefix(folder) for earlier in folders[:index]]
    return rivals


# Rust


def _rustc(path: Path) -> str:
    if rustc := find_program("rustc"):
        return rustc
    raise InputError(
        "reading Rust needs rustc: put one on the PATH, from rustup (or in Debian and Ubuntu: apt install rustc)",
        str(path),
    )


@cache
def _rust_version(rustc: str) -> str:
    with scratch_folder() as scratch:
        return run_compiler("rustc", [rustc, "-vV"], scratch, Path(rustc), "rust")


def _with_rustc(unit: Unit, flags: list[Flag], scratch: Path) -> tuple[bytes, list[str]]:
    editions = [flag.name for flag in flags if isinstance(flag, Standard) and flag.name in _RUST_EDITIONS]
    crate = re.sub(r"\W", "_", unit.path.stem, flags=re.ASCII)
    command = [
        _rustc(unit.path), f"--crate-name={crate}", "--crate-type=lib", f"--edition={(editions or ['2021'])[-1]}",
        "--emit=llvm-ir,dep-info", f"--out-dir={scratch}", "--error-format=short", "--cap-lints=allow", "-g",
        "-Ccodegen-units=1", "-Cpanic=abort", "-Cdebug-assertions=off", "-Cno-prepopulate-passes",
        "-Clink-dead-code",  # or small and private functions would be left out
        # Above level 1, rustc inlines functions before LLVM sees them.
        "-Copt-level=0" if optimisation_level(flags) == "0" else "-Copt-level=1",
    ]  # fmt: skip
    command += [f"-Ctarget-cpu={flag.name}" for flag in flags if isinstance(flag, Processor)]
    source = unit.path.absolute()
    if unit.text is not None:
        source = _draft_among_neighbours(unit, scratch)
        command.append(f"--remap-path-prefix={source.parent}={unit.path.absolute().parent}")
    run_compiler("rustc", [*command, str(source)], scratch, unit.path, "rust")
    output, rule = scratch / f"{crate}.ll", scratch / f"{crate}.d"
    return output.read_bytes(), [os.path.realpath(name) for name in _files_in_make_rule(rule)]


def _draft_among_neighbours(unit: Unit, scratch: Path) -> Path:
    """Writes a unit's edited text into a folder with links to the files beside it, which it may include."""
    folder = scratch / "draft"
    folder.mkdir()
    draft = folder / unit.path.name
    draft.write_text(unit.text or "", encoding="utf-8", errors="replace")
    with suppress(OSError):  # the file need not exist, and not every system has links
        for neighbour in unit.path.absolute().parent.iterdir():
            if neighbour.name != draft.name:
                (folder / neighbour.name).symlink_to(neighbour)
    return draft


# Fortran


def _flang(path: Path) -> str:
    if flang := find_program(*_FLANG_NAMES):
        return flang
    raise InputError(
        "reading Fortran needs flang: put one on the PATH (Debian and Ubuntu: apt install flang-19)", str(path)
    )


def _with_flang(unit: Unit, flags: list[Flag], scratch: Path) -> tuple[bytes, list[str]]:
    command = [_flang(unit.path), "-O1"]
    folders = [flag.path.absolute() for flag in flags if isinstance(flag, IncludeFolder | LastFolder)]
    command += [f"-I{folder}" for folder in folders]
    for flag in flags:
        if isinstance(flag, Define | Undefine | OptimisationLevel | Processor | CodeOption):
            command += flag.for_compiler()
    for module in unit.modules:  # each leaves its `.mod` files in the compiler's own folder
        run_compiler("flang", [*command, "-fsyntax-only", str(module.absolute())], scratch, module, "fortran")
    source, output = unit.path.absolute(), scratch / "out.ll"
    if unit.text is not None:
        source = _draft_among_neighbours(unit, scratch)
    # Flang states what may alias only when it optimises, and has no other way to skip LLVM's passes.
    command += ["-S", "-emit-llvm", "-g", "-mllvm", "-opt-bisect-limit=0", "-o", str(output), str(source)]
    try:
        run_compiler("flang", command, scratch, unit.path, "fortran")
    except InputError as error:
        if error.file and Path(error.file).name == unit.path.name:
            error.file = str(unit.path)
        raise
    ir = output.read_bytes().replace(_as_string(source.parent), _as_string(unit.path.absolute().parent))
    return ir, _fortran_files(unit, folders)


def _as_string(folder: Path) -> bytes:
    return f'directory: "{escape(os.fsencode(folder))}"'.encode()


def _fortran_files(unit: Unit, folders: list[Path]) -> list[str]:
    """Returns the files that a Fortran unit may read. Flang does not list them."""
    files = {path.absolute() for path in (unit.path, *unit.modules)}
    pending = [unit, *(Unit(path, "fortran") for path in unit.modules)]
    while pending:
        including = pending.pop()
        for name in _FORTRAN_INCLUDE.findall(source_text(including)):
            paths = {Path(os.path.abspath(folder / name)) for folder in (including.path.parent, *folders)}
            pending += [Unit(path, "fortran") for path in paths - files]
            files |= paths
    files.update(path for folder in folders for path in folder.glob("*.mod"))
    return sorted(map(str, files))
