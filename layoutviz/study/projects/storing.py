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
from layoutviz.readers.compiler_flags import ForcedHeader, IncludeFolder, PathFlag, parse_flags, spell_flags
from layoutviz.readers.detect import path_of
from layoutviz.readers.examples import EXAMPLE_PREFIX
from layoutviz.readers.headers import headers_of
from layoutviz.readers.project.units import is_collection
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
    originals_of,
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
            threads=settings.threads,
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


def with_paths(words: Sequence[str], move: Callable[[Path], str | Path]) -> list[str]:
    """Returns the flags with `move` applied to each file or folder that they name."""
    flags = parse_flags(words)
    return [str(type(flag)(Path(move(flag.path))) if isinstance(flag, PathFlag) else flag) for flag in flags]


def _enclose_input(tables: ProjectFile, settings: Settings, home: Path) -> None:
    """Adds the sources and their headers to `tables`, under `input/` and in the folders that they lie in."""
    flags = parse_flags(settings.compiler_flags)
    texts = dict.fromkeys(settings.files) | {settings.file: settings.text}
    sources = {file: Path(os.path.abspath(path_of(file))) for file in texts}
    headers = [header for file, text in texts.items() for header in headers_of(file, text, flags)]
    paths = {flag: Path(os.path.abspath(flag.path)) for flag in flags if isinstance(flag, PathFlag)}
    forced = {path for flag, path in paths.items() if isinstance(flag, ForcedHeader)}
    # The compiler would never look at the copy of a header that the text names by its absolute path.
    headers = [header for header in headers if header.path in forced or not header.is_named_absolutely]
    used = {flag: path for flag, path in paths.items() if any(path in (one.folder, one.path) for one in headers)}
    copied = dict.fromkeys(header.path for header in headers if header.path not in sources.values())
    root = os.path.commonpath([*(path.parent for path in (*sources.values(), *copied)), *used.values()])

    def name(path: Path) -> str:
        return safe_name(Path("input", path.relative_to(root)).as_posix())

    tables.files += [enclosed(name(path), file, home, is_input, texts[file]) for file, path in sources.items()]
    tables.files += [enclosed(name(path), str(path), home, is_header) for path in copied]
    tables.input.file, *tables.input.more_files = map(name, sources.values())
    for flag, path in used.items():
        if isinstance(flag, IncludeFolder):
            tables.input.include_folders.append(name(path))
        else:
            tables.input.include_flags.append(flag.prefix + name(path))
    other_flags = spell_flags(flag for flag in flags if flag not in used)
    tables.input.compiler_flags = with_paths(other_flags, lambda path: link(str(path), home))


def _name_input(tables: ProjectFile, settings: Settings, home: Path) -> list[str]:
    """Refers to a database or a folder where it lies, since that stands for a whole tree. Returns those names."""
    names = [link(file, home) for file in settings.files]
    tables.input.file, *tables.input.more_files = names
    tables.input.compiler_flags = with_paths(settings.compiler_flags, lambda path: link(str(path), home))
    return names


def write_project(project: Project, path: Path) -> list[str]:
    """Saves it. Returns the files that are only named: trees, too large, or not what the study takes them for."""
    tables, settings = _tables(project), project.settings
    home = path.absolute().parent
    only_named = []
    if any(map(is_collection, settings.files)):
        only_named = _name_input(tables, settings, home)
    else:
        _enclose_input(tables, settings, home)
    for number, (name, file) in enumerate(tables.data.items()):
        tables.files.append(enclosed(f"data/{number}/{Path(file).name}", file, home, is_array))
        tables.data[name] = tables.files[-1].name
    if is_a_file(settings.target):
        tables.files.append(enclosed(f"target/{Path(settings.target).name}", settings.target, home, is_target))
        tables.target.name = tables.files[-1].name
    for enclosure in tables.files:  # a copy goes on naming its original, and not the place where it was unpacked
        if original := settings.originals.get(linked(enclosure.path, home)):
            enclosure.path = link(original, home)
    write_output(path, _encoded(tables), settings, saves="project")
    return only_named + [file.path for file in tables.files if file.text is None and file.base64 is None]


def write_recovery(project: Project, path: Path) -> None:
    """Saves a copy against a crash. It is for this machine, so it encloses only what was typed."""
    tables, settings = _tables(project), project.settings
    tables.input.file = settings.file if settings.file.startswith(EXAMPLE_PREFIX) else os.path.abspath(settings.file)
    tables.input.more_files = [os.path.abspath(file) for file in settings.more_files]
    tables.input.compiler_flags = with_paths(settings.compiler_flags, os.path.abspath)
    tables.data = {name: os.path.abspath(file) for name, file in tables.data.items()}
    tables.target.name = os.path.abspath(settings.target) if is_a_file(settings.target) else settings.target
    project_file = str(project.path.absolute()) if project.path else None
    tables.recovery = ProjectRecovery(project_file, settings.text, dict(settings.originals))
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

    def located_input(name: str) -> str:
        location = linked(name, home)
        return location if name not in files and os.path.isdir(location) else located(name)

    # The folder that `input/` stands for lies as far above the source as the source's name is deep.
    upwards = [".." for _ in PurePosixPath(given.file).parts[1:]]
    root = os.path.normpath(Path(located_input(given.file), *upwards))
    enclosed_flags = [*(f"-I{name}" for name in given.include_folders), *given.include_flags]
    try:
        flags = with_paths(enclosed_flags, lambda path: Path(root, *path.parts[1:]))
        flags += with_paths(given.compiler_flags, lambda path: os.path.normpath(home / path))
    except UsageError as error:
        raise file.error(error.cause, "input", "compiler_flags") from None
    rows = tuple(PassRow(entry.name, entry.enabled, entry.options) for entry in passes)
    if name := next((name for name, value in top.arguments.items() if not math.isfinite(value)), None):
        raise file.error(f"{name} must be a finite number", "arguments", name)
    settings = Settings(
        file=located_input(given.file),
        more_files=tuple(map(located_input, given.more_files)),
        function=given.function,
        args=top.arguments,
        place={name: _address(file, name, text) for name, text in top.addresses.items()},
        data={name: located(source) for name, source in top.data.items()},
        target=located(target.name) if target.name in files or is_a_file(target.name) else target.name,
        caches=tuple(target.caches),
        passes=tuple(row.text for row in rows if row.enabled),
        compiler_flags=tuple(flags),
        loop_limit=given.loop_limit,
        threads=given.threads,
        grid=given.grid,
        block=given.block,
        all_groups=given.all_groups,
        text=recovery.draft,
        origins=(str(path.absolute()), *(linked(enclosure.path, home) for enclosure in enclosures)),
        originals=recovery.originals or originals_of(enclosures, files, home),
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
