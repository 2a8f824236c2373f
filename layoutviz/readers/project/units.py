"""Lists what there is to compile: in the files that were named, in a compilation database, or in a folder."""

from __future__ import annotations

import json
import os
import re
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, describe_os_error, read_bytes
from layoutviz.readers.compiler_flags import Flag, IncludeFolder, LastFolder, parse_flags
from layoutviz.readers.languages import GPU_LANGUAGES, language_by_suffix
from layoutviz.readers.project.build_flags import shaping_flags, split_command

DATABASE_NAME = "compile_commands.json"
_CPU_LANGUAGES = ("c", "c++", "fortran", "rust")
_MOST_FILES = 100_000
_MOST_HEADER_FOLDERS = 200
_FORTRAN_MODULE = re.compile(r"^[ \t]*module[ \t]+(\w+)[ \t]*(?:!.*)?$", re.MULTILINE | re.IGNORECASE)
_FORTRAN_USE = re.compile(r"^[ \t]*(?:use\b(?:.*::)?|submodule[ \t]*\()[ \t]*(\w+)", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Unit:
    """One file, and how to compile it."""

    path: Path
    language: str  # a value of `LANGUAGES`, or `ir`
    flags: tuple[Flag, ...] = ()
    # Those of `flags` that the user typed. Any other is dropped if the compiler does not know it.
    typed_flags: tuple[Flag, ...] = ()
    modules: tuple[Path, ...] = ()  # in Fortran, the files whose modules it needs, in the order to compile them
    text: str | None = None  # stands in for the file's contents
    drafts: tuple[tuple[Path, bytes], ...] = ()  # stand in for any files that clang reads, as when a patch is proved


def is_collection(name: str) -> bool:
    """Tells whether the name is that of a compilation database or a folder, of which only a part may be needed."""
    return os.path.isdir(name) or re.fullmatch(r".*compile_commands.*\.json", os.path.basename(name)) is not None


def database_of(name: str) -> Path | None:
    """Returns the database that a collection is or has; None for a folder without one."""
    path = Path(name)
    if not path.is_dir():
        return path
    builds = sorted([*path.glob(f"*build*/{DATABASE_NAME}"), *path.glob(f"build/*/{DATABASE_NAME}")])
    return next(filter(Path.is_file, [path / DATABASE_NAME, path / "build" / DATABASE_NAME, *builds]), None)


def units_of(files: Sequence[str], flags: Sequence[str] = ()) -> list[Unit]:
    """Returns a unit for each source or IR file, and for each file of a database or a folder.

    `flags` are the user's. They follow a database's own, and so override them.
    """
    typed = tuple(parse_flags(flags))
    units: dict[str, Unit] = {}
    for name in files:
        if not is_collection(name):
            found = [_named_unit(name)]
        elif database := database_of(name):
            found = _units_in_database(database)
        else:
            found = _units_in_folder(Path(name))
        for unit in found:  # a build may compile one file twice, for a static library and a shared one
            units.setdefault(os.path.abspath(unit.path), replace(unit, flags=unit.flags + typed, typed_flags=typed))
    return _with_fortran_modules(list(units.values()))


def _named_unit(name: str) -> Unit:
    path = Path(name)
    try:
        path.stat()
    except OSError as error:
        raise describe_os_error(error, name) from None
    language = language_by_suffix(path)
    if language in GPU_LANGUAGES.values():
        raise InputError("GPU code is opened one file at a time", name)
    if language is None or not path.is_file():
        raise InputError("only C, C++, Fortran, Rust and LLVM IR files can be linked, known by their suffixes", name)
    return Unit(path, language)


# Databases


def _units_in_database(database: Path) -> list[Unit]:
    try:
        entries = json.loads(decode(read_bytes(database)))
    except json.JSONDecodeError as error:
        raise InputError(f"invalid JSON: {error.msg[:1].lower()}{error.msg[1:]}", str(database), error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("invalid JSON: a value is too long or nested too deeply", str(database)) from None
    if not isinstance(entries, list):
        raise InputError("a compilation database is a list of commands, and this is no list", str(database))
    units = []
    for number, entry in enumerate(entries, 1):
        try:
            unit = _unit_of_entry(entry, database.parent)
        except ValueError as error:
            raise InputError(f"entry {number}: {str(error).lower()}", str(database)) from None
        if unit:
            units.append(unit)
    if not units:
        raise InputError("it lists no C, C++ or Fortran file", str(database))
    return units


def _unit_of_entry(entry: object, home: Path) -> Unit | None:
    """Returns None for a file in another language, such as assembly. Raises `ValueError` for a malformed entry."""
    if not isinstance(entry, dict):
        raise ValueError("it is not an object")
    directory, file, words = entry.get("directory", "."), entry.get("file"), entry.get("arguments")
    if not (isinstance(directory, str) and isinstance(file, str)) or "\0" in directory + file:
        raise ValueError('it needs a "file" and a "directory", as paths')
    if words is None and isinstance(entry.get("command"), str):
        words = split_command(entry["command"])
    if not (isinstance(words, list) and words and all(isinstance(word, str) for word in words)):
        raise ValueError('it needs a "command", or a list of "arguments"')
    folder = home / directory
    path = Path(os.path.normpath(folder / file))
    language = language_in_command(words, path)
    return (
        Unit(path, language, tuple(shaping_flags(["-fno-openmp", *words[1:]], folder)))
        if language in _CPU_LANGUAGES
        else None
    )


def language_in_command(words: Sequence[str], path: Path) -> str | None:
    """Returns the language in which a command, with the compiler as its first word, compiles the file."""
    if (stated := re.search(r"\0-x\0?([^\0]+)", "\0".join(words))) and stated[1] != "none":
        return "fortran" if stated[1].startswith(("f77", "f95")) else stated[1]
    language = language_by_suffix(path)
    return "c++" if language == "c" and "++" in os.path.basename(words[0]) else language


# Folders without a database


def _units_in_folder(folder: Path) -> list[Unit]:
    """Returns the folder's source files. Its headers are looked for in the places where they lie."""
    paths = list(_files_under(folder))
    header_folders = {path.parent for path in paths if path.suffix.lower() in (".h", ".hh", ".hpp", ".hxx")}
    public = {parent for path in header_folders for parent in (path, *path.parents) if parent.name == "include"}
    public = {path for path in public if path.is_relative_to(folder)}
    # The others come after the system's, because one of them may have a `time.h` that is meant for another platform.
    others = sorted({folder, *header_folders} - public, key=lambda path: (len(path.parts), path))
    flags = (*map(IncludeFolder, sorted(public)), *map(LastFolder, others[:_MOST_HEADER_FOLDERS]))
    if any((folder / name).is_file() for name in ("setup.py", "pyproject.toml")):  # they are Python's extensions
        flags += (LastFolder(Path(sysconfig.get_path("include"))),)
    units = []
    for path in paths:
        language = language_by_suffix(path)
        if language == "rust" and not _is_crate_root(path):
            continue
        if language and language in _CPU_LANGUAGES and path.is_file():
            units.append(Unit(path, language, flags))
    if not units:
        raise InputError(f"this folder has no {DATABASE_NAME}, and no C, C++, Fortran or Rust file", str(folder))
    return units


def _files_under(folder: Path) -> Iterator[Path]:
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "CMakeFiles")
        count += len(names)
        if count > _MOST_FILES:
            raise InputError(f"this folder has more than {_MOST_FILES:,} files; open a part of it", str(folder))
        yield from (Path(parent, name) for name in sorted(names))


def _is_crate_root(path: Path) -> bool:
    """Tells whether rustc compiles the file by itself, and not as a module of a `lib.rs` or a `main.rs`."""
    roots = ("lib.rs", "main.rs")
    return path.name in roots or not any((parent / root).is_file() for parent in path.parents for root in roots)


# Fortran's modules


def _with_fortran_modules(units: list[Unit]) -> list[Unit]:
    """Gives each Fortran unit the files of the modules that it uses, directly or not."""
    texts = {unit.path: source_text(unit) for unit in units if unit.language == "fortran"}
    homes = {name.lower(): path for path, text in texts.items() for name in _FORTRAN_MODULE.findall(text)}
    used = {
        path: [homes[name.lower()] for name in _FORTRAN_USE.findall(text) if name.lower() in homes]
        for path, text in texts.items()
    }

    def needed_first(path: Path, seen: set[Path]) -> Iterator[Path]:
        for home in used.get(path, ()):
            if home not in seen:
                seen.add(home)
                yield from needed_first(home, seen)
                yield home

    return [replace(unit, modules=tuple(needed_first(unit.path, {unit.path}))) for unit in units]


def source_text(unit: Unit) -> str:
    """Returns the text of a unit's file, or "" if it cannot be read; compiling it will then say why."""
    if unit.text is not None:
        return unit.text
    try:
        return decode(read_bytes(unit.path)) if os.path.isfile(unit.path) else ""
    except InputError:
        return ""
