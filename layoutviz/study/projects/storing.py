"""Reads and writes projects. Nothing in one is ever run."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
import tomli_w

from layoutviz.errors import InputError, UsageError
from layoutviz.files import TomlFile, decode, read_bytes, write_atomically
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.readers.compiler_flags import IncludeFolder, parse_flags, spell_flags
from layoutviz.readers.detect import path_of
from layoutviz.readers.examples import EXAMPLE_PREFIX
from layoutviz.readers.headers import headers_of
from layoutviz.schema import FORMAT_VERSION, check_version, convert
from layoutviz.study.live.snapshot import PassRow
from layoutviz.study.projects import format as tables
from layoutviz.study.projects import kinds
from layoutviz.study.projects.enclosing import enclosed, found_again, link, linked, safe_name
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.settings import Settings, parse_address
from layoutviz.targets.catalogue import is_a_file


@dataclass(frozen=True)
class Project:
    settings: Settings  # its passes are the ticked rows
    rows: tuple[PassRow, ...]
    view: str = "sets"
    viewpoint: Mapping[str, Any] = field(default_factory=dict)
    path: Path | None = None

    @staticmethod
    def of(settings: Settings, view: str = "sets", viewpoint: Mapping[str, Any] | None = None) -> Project:
        rows = tuple(PassRow(name, True, given) for name, given in map(parse_pass_text, settings.passes))
        return Project(settings, rows, view, viewpoint or {})


def _tables(project: Project) -> tables.Tables:
    settings = project.settings
    given = tables.Input(
        settings.file, settings.function, list(settings.compiler_flags), [], settings.grid, settings.block,
        settings.all_groups, settings.loop_limit,
    )  # fmt: skip
    return tables.Tables(
        FORMAT_VERSION,
        given,
        dict(settings.args),
        {name: hex(address) for name, address in settings.place.items()},
        {name: str(file) for name, file in settings.data.items()},
        tables.Machine(settings.target, list(settings.caches)),
        [tables.Pass(row.name, row.enabled, dict(row.settings)) for row in project.rows],
        tables.View(project.view, **{key: own for key, own in project.viewpoint.items() if key in tables.VIEW_FIELDS}),
    )


def _encoded(made: tables.Tables) -> bytes:
    return tomli_w.dumps(msgspec.to_builtins(made), multiline_strings=True).encode(errors="replace")


def _with_folders(words: Sequence[str], move: Callable[[Path], str | Path]) -> list[str]:
    """Returns the flags with `move` applied to each folder that they name."""
    flags = [
        IncludeFolder(Path(move(flag.folder))) if isinstance(flag, IncludeFolder) else flag
        for flag in parse_flags(words)
    ]
    return list(spell_flags(flags))


def _enclose_input(made: tables.Tables, settings: Settings, home: Path) -> None:
    source = Path(os.path.abspath(path_of(settings.file)))
    flags = parse_flags(settings.compiler_flags)
    # The compiler would never look at the copy of a header that is named by its absolute path.
    headers = [header for header in headers_of(settings.file, settings.text, flags) if not header.is_named_absolutely]
    folders = {flag: Path(os.path.abspath(flag.folder)) for flag in flags if isinstance(flag, IncludeFolder)}
    used = {flag: folder for flag, folder in folders.items() if any(header.folder == folder for header in headers)}
    root = os.path.commonpath([source.parent, *(header.path.parent for header in headers), *used.values()])

    def name(path: Path) -> str:
        return safe_name(Path("input", path.relative_to(root)).as_posix())

    made.files.append(enclosed(name(source), settings.file, home, kinds.is_input, settings.text))
    made.files += [enclosed(name(header.path), str(header.path), home, kinds.is_header) for header in headers]
    made.input.file, made.input.include_folders = name(source), list(map(name, used.values()))
    other_flags = spell_flags(flag for flag in flags if flag not in used)
    made.input.compiler_flags = _with_folders(other_flags, lambda folder: link(str(folder), home))


def write_project(project: Project, path: Path) -> list[str]:
    """Returns the files that are only named, because they are too large or not what the study takes them for."""
    made, home, settings = _tables(project), path.absolute().parent, project.settings
    _enclose_input(made, settings, home)
    for number, (name, file) in enumerate(made.data.items()):
        made.files.append(enclosed(f"data/{number}/{Path(file).name}", file, home, kinds.is_array))
        made.data[name] = made.files[-1].name
    if is_a_file(settings.target):
        made.files.append(enclosed(f"target/{Path(settings.target).name}", settings.target, home, kinds.is_target))
        made.target.name = made.files[-1].name
    write_output(path, _encoded(made), settings, saves="project")
    return [own.path for own in made.files if own.text is None and own.base64 is None]


def write_recovery(project: Project, path: Path) -> None:
    """For this machine alone, so it names the files and encloses only what was typed."""
    made, settings = _tables(project), project.settings
    made.input.file = settings.file if settings.file.startswith(EXAMPLE_PREFIX) else os.path.abspath(settings.file)
    made.input.compiler_flags = _with_folders(settings.compiler_flags, os.path.abspath)
    made.data = {name: os.path.abspath(file) for name, file in made.data.items()}
    made.target.name = os.path.abspath(settings.target) if is_a_file(settings.target) else settings.target
    made.recovery = tables.Recovery(str(project.path.absolute()) if project.path else None, settings.text)
    write_atomically(path, _encoded(made))


def read_project(path: Path, *, is_recovery: bool = False) -> Project:
    file = TomlFile(decode(read_bytes(path)), str(path))
    check_version(file)
    top = convert(file, file.table, tables.Tables)
    given = convert(file, top.input, tables.Input, "input")
    machine = convert(file, top.target or {}, tables.Machine, "target")
    view = convert(file, top.view or {}, tables.View, "view")
    passes = [convert(file, own, tables.Pass, "passes", number) for number, own in enumerate(top.passes)]
    enclosures = [convert(file, own, tables.Enclosure, "files", number) for number, own in enumerate(top.files)]
    recovery = convert(file, top.recovery if is_recovery else {}, tables.Recovery, "recovery")
    home = path.absolute().parent
    try:
        files = found_again(enclosures, home)
    except InputError as error:
        raise error if error.file else file.error(error.cause, "files") from None

    def located(name: str) -> str:
        found = files.get(name) or linked(name, home)
        # Reading a pipe or a terminal would never end.
        if "\0" in found or (os.path.exists(found) and not os.path.isfile(found)):
            raise InputError(f"{name!r} is not an ordinary file", file.name)
        return found

    try:
        flags = _with_folders(given.compiler_flags, lambda folder: os.path.normpath(home / folder))
    except UsageError as error:
        raise file.error(error.cause, "input", "compiler_flags") from None
    root = Path(os.path.normpath(Path(located(given.file), *[".."] * max(len(PurePosixPath(given.file).parts) - 1, 0))))
    folders = spell_flags(IncludeFolder(Path(root, *PurePosixPath(name).parts[1:])) for name in given.include_folders)
    rows = tuple(PassRow(own.name, own.enabled, own.options) for own in passes)
    if name := next((name for name, value in top.arguments.items() if not math.isfinite(value)), None):
        raise file.error(f"{name} must be a finite number", "arguments", name)
    settings = Settings(
        located(given.file),
        given.function,
        top.arguments,
        {name: _address(file, name, text) for name, text in top.addresses.items()},
        {name: located(own) for name, own in top.data.items()},
        located(machine.name) if machine.name in files or is_a_file(machine.name) else machine.name,
        tuple(machine.caches),
        tuple(row.text for row in rows if row.enabled),
        (*folders, *flags),
        given.loop_limit,
        given.grid,
        given.block,
        given.all_groups,
        text=recovery.draft,
        origins=(str(path.absolute()), *(linked(enclosure.path, home) for enclosure in enclosures)),
    )
    project = Project(settings, rows, view.name, {key: getattr(view, key) for key in tables.VIEW_FIELDS}, path)
    return replace(project, path=Path(recovery.project) if recovery.project else None) if is_recovery else project


def _address(file: TomlFile, name: str, text: str) -> int:
    try:
        return parse_address(name, text)
    except UsageError as error:
        raise file.error(error.cause, "addresses", name) from None
