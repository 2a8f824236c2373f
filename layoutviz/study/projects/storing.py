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
from layoutviz.readers.compiler_flags import IncludeFolder, parse_flags, spell_flags
from layoutviz.readers.detect import path_of
from layoutviz.readers.examples import EXAMPLE_PREFIX
from layoutviz.readers.headers import headers_of
from layoutviz.schema import FORMAT_VERSION, check_version, convert
from layoutviz.study.projects.enclosing import (
    enclosed,
    found_again,
    is_array,
    is_header,
    is_input,
    is_target,
    link,
    linked,
    safe_name,
)
from layoutviz.study.projects.format import (
    VIEW_FIELDS,
    Enclosure,
    ProjectFile,
    ProjectInput,
    ProjectPass,
    ProjectRecovery,
    ProjectTarget,
    ProjectView,
)
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.projects.pass_rows import PassRow, with_only_ticked
from layoutviz.study.settings import Settings, parse_address
from layoutviz.targets.catalogue import is_a_file


@dataclass(frozen=True)
class Project:
    """A study with the state of its window: the rows of passes, and what is shown."""

    settings: Settings  # its passes are the ticked rows
    rows: tuple[PassRow, ...]
    view: str = "sets"
    viewpoint: Mapping[str, Any] = field(default_factory=dict)
    path: Path | None = None

    @staticmethod
    def of(settings: Settings, view: str = "sets", viewpoint: Mapping[str, Any] | None = None) -> Project:
        """Returns a project with one ticked row for each of the settings' passes."""
        return Project(settings, with_only_ticked([], settings.passes), view, viewpoint or {})


def _tables(project: Project) -> ProjectFile:
    """Returns the project's tables, in which files still have the names that the settings give them."""
    settings = project.settings
    return ProjectFile(
        version=FORMAT_VERSION,
        input=ProjectInput(
            file=settings.file,
            function=settings.function,
            grid=settings.grid,
            block=settings.block,
            all_groups=settings.all_groups,
            loop_limit=settings.loop_limit,
        ),
        arguments=dict(settings.args),
        addresses={name: hex(address) for name, address in settings.place.items()},
        data={name: str(file) for name, file in settings.data.items()},
        target=ProjectTarget(settings.target, list(settings.caches)),
        passes=[ProjectPass(row.name, row.enabled, dict(row.settings)) for row in project.rows],
        view=ProjectView(
            project.view, **{key: value for key, value in project.viewpoint.items() if key in VIEW_FIELDS}
        ),
    )


def _encoded(tables: ProjectFile) -> bytes:
    return tomli_w.dumps(msgspec.to_builtins(tables), multiline_strings=True).encode(errors="replace")


def _with_folders(words: Sequence[str], move: Callable[[Path], str | Path]) -> list[str]:
    """Returns the flags with `move` applied to each folder that they name."""
    flags = [
        IncludeFolder(Path(move(flag.path))) if isinstance(flag, IncludeFolder) else flag for flag in parse_flags(words)
    ]
    return list(spell_flags(flags))


def _enclose_input(tables: ProjectFile, settings: Settings, home: Path) -> None:
    """Adds the source and its headers to `tables`, under `input/` and in the folders that they lie in."""
    source = Path(os.path.abspath(path_of(settings.file)))
    flags = parse_flags(settings.compiler_flags)
    # The compiler would never look at the copy of a header that is named by its absolute path.
    headers = [header for header in headers_of(settings.file, settings.text, flags) if not header.is_named_absolutely]
    folders = {flag: Path(os.path.abspath(flag.path)) for flag in flags if isinstance(flag, IncludeFolder)}
    used = {flag: folder for flag, folder in folders.items() if any(header.folder == folder for header in headers)}
    root = os.path.commonpath([source.parent, *(header.path.parent for header in headers), *used.values()])

    def name(path: Path) -> str:
        return safe_name(Path("input", path.relative_to(root)).as_posix())

    tables.files.append(enclosed(name(source), settings.file, home, is_input, settings.text))
    tables.files += [enclosed(name(header.path), str(header.path), home, is_header) for header in headers]
    tables.input.file, tables.input.include_folders = name(source), list(map(name, used.values()))
    other_flags = spell_flags(flag for flag in flags if flag not in used)
    tables.input.compiler_flags = _with_folders(other_flags, lambda folder: link(str(folder), home))


def write_project(project: Project, path: Path) -> list[str]:
    """Saves it. Returns the files that are only named: too large, or not what the study takes them for."""
    tables, settings = _tables(project), project.settings
    home = path.absolute().parent
    _enclose_input(tables, settings, home)
    for number, (name, file) in enumerate(tables.data.items()):
        tables.files.append(enclosed(f"data/{number}/{Path(file).name}", file, home, is_array))
        tables.data[name] = tables.files[-1].name
    if is_a_file(settings.target):
        tables.files.append(enclosed(f"target/{Path(settings.target).name}", settings.target, home, is_target))
        tables.target.name = tables.files[-1].name
    write_output(path, _encoded(tables), settings, saves="project")
    return [enclosure.path for enclosure in tables.files if enclosure.text is None and enclosure.base64 is None]


def write_recovery(project: Project, path: Path) -> None:
    """Saves a copy against a crash. It is for this machine, so it encloses only what was typed."""
    tables, settings = _tables(project), project.settings
    tables.input.file = settings.file if settings.file.startswith(EXAMPLE_PREFIX) else os.path.abspath(settings.file)
    tables.input.compiler_flags = _with_folders(settings.compiler_flags, os.path.abspath)
    tables.data = {name: os.path.abspath(file) for name, file in tables.data.items()}
    tables.target.name = os.path.abspath(settings.target) if is_a_file(settings.target) else settings.target
    tables.recovery = ProjectRecovery(str(project.path.absolute()) if project.path else None, settings.text)
    write_atomically(path, _encoded(tables))


def read_project(path: Path, *, is_recovery: bool = False) -> Project:
    """Reads a project, or a copy against a crash, and unpacks its files if need be. Raises `InputError`."""
    file = TomlFile(decode(read_bytes(path)), str(path))
    check_version(file)
    top = convert(file, file.table, ProjectFile)
    given = convert(file, top.input, ProjectInput, "input")
    target = convert(file, top.target or {}, ProjectTarget, "target")
    view = convert(file, top.view or {}, ProjectView, "view")
    passes = [convert(file, table, ProjectPass, "passes", number) for number, table in enumerate(top.passes)]
    enclosures = [convert(file, table, Enclosure, "files", number) for number, table in enumerate(top.files)]
    recovery = convert(file, top.recovery if is_recovery else {}, ProjectRecovery, "recovery")
    home = path.absolute().parent
    try:
        files = found_again(enclosures, home)
    except InputError as error:
        raise error if error.file else file.error(error.cause, "files") from None

    def located(name: str) -> str:
        location = files.get(name) or linked(name, home)
        # Reading a pipe or a terminal would never end.
        if "\0" in location or (os.path.exists(location) and not os.path.isfile(location)):
            raise InputError(f"{name!r} is not an ordinary file", file.name)
        return location

    try:
        flags = _with_folders(given.compiler_flags, lambda folder: os.path.normpath(home / folder))
    except UsageError as error:
        raise file.error(error.cause, "input", "compiler_flags") from None
    # The folder that `input/` stands for lies as far above the source as the source's name is deep.
    upwards = [".." for _ in PurePosixPath(given.file).parts[1:]]
    root = os.path.normpath(Path(located(given.file), *upwards))
    folders = spell_flags(IncludeFolder(Path(root, *PurePosixPath(name).parts[1:])) for name in given.include_folders)
    rows = tuple(PassRow(entry.name, entry.enabled, entry.options) for entry in passes)
    if name := next((name for name, value in top.arguments.items() if not math.isfinite(value)), None):
        raise file.error(f"{name} must be a finite number", "arguments", name)
    settings = Settings(
        file=located(given.file),
        function=given.function,
        args=top.arguments,
        place={name: _address(file, name, text) for name, text in top.addresses.items()},
        data={name: located(source) for name, source in top.data.items()},
        target=located(target.name) if target.name in files or is_a_file(target.name) else target.name,
        caches=tuple(target.caches),
        passes=tuple(row.text for row in rows if row.enabled),
        compiler_flags=(*folders, *flags),
        loop_limit=given.loop_limit,
        grid=given.grid,
        block=given.block,
        all_groups=given.all_groups,
        text=recovery.draft,
        origins=(str(path.absolute()), *(linked(enclosure.path, home) for enclosure in enclosures)),
    )
    project = Project(settings, rows, view.name, {key: getattr(view, key) for key in VIEW_FIELDS}, path)
    if is_recovery:
        return replace(project, path=Path(recovery.project) if recovery.project else None)
    return project


def _address(file: TomlFile, name: str, text: str) -> int:
    try:
        return parse_address(name, text)
    except UsageError as error:
        raise file.error(error.cause, "addresses", name) from None
