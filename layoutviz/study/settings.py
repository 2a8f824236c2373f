"""What the user chose. Every result is a function of this and of the files that it names."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT, MOST_THREADS
from layoutviz.engine.kernel.launch import Triple
from layoutviz.engine.numpy_helpers import Array
from layoutviz.errors import InputError, UsageError
from layoutviz.hosting.places import given_files
from layoutviz.readers.compiler_flags import parse_flags, spell_flags
from layoutviz.readers.detect import Opened
from layoutviz.readers.headers import headers_of
from layoutviz.readers.project.units import database_of, is_collection, units_of
from layoutviz.targets.catalogue import DEFAULT_TARGET
from layoutviz.targets.model import Target

Number = int | float
_ACCESSES_PER_SECOND, _LEAST_SAMPLE = 6_000_000, 50_000
_MOST_UNITS_SEARCHED = 300  # for their headers, which most units share


@dataclass(frozen=True)
class Reading:
    """An input and its target as they were read. They can be evaluated again after their files have changed."""

    opened: Opened
    sources_version: Hashable
    target: Target | None  # None if the input chooses it


@dataclass(frozen=True)
class Settings:
    """An input, with all that the command line can say about it."""

    file: str
    function: str | None = None
    args: Mapping[str, Number] = field(default_factory=dict)
    place: Mapping[str, int] = field(default_factory=dict)
    data: Mapping[str, str | Path | Array] = field(default_factory=dict)
    target: str = DEFAULT_TARGET
    caches: tuple[str, ...] = ()
    passes: tuple[str, ...] = ()
    compiler_flags: tuple[str, ...] = ()
    loop_limit: int = DEFAULT_LOOP_LIMIT
    grid: Triple | None = None
    block: Triple | None = None
    all_groups: bool = False  # never sample a launch
    budget: float | None = None  # seconds for each stage, after which it is estimated
    shortens_loops: bool = False  # under a budget, a GPU's long loops run only in part; only advice can weigh that
    text: str | None = None  # stands in for the file's contents, which then need not exist
    drafts: tuple[tuple[Path, bytes], ...] = ()  # likewise for any source files and headers, by their real paths
    more_files: tuple[str, ...] = ()  # sources or IR that are linked with `file`
    threads: int | None = None  # of a parallel region that does not fix their number
    # Where a project's own copies are read: the user's file that each was made from, by the copy's path.
    originals: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    whole_files: bool = False  # also read the code that the function does not reach, as `emit` must
    # Files that no result depends on any more, but that must not be written over: a project, a lesson, piped input.
    origins: tuple[str, ...] = field(default=(), compare=False, repr=False)
    reading: Reading | None = field(default=None, compare=False, repr=False)  # stands in for all files on the disk

    def __post_init__(self) -> None:
        object.__setattr__(self, "compiler_flags", spell_flags(parse_flags(self.compiler_flags)))
        if self.threads is not None and not 1 <= self.threads <= MOST_THREADS:
            raise UsageError(f"the number of threads must be from 1 to the limit of {MOST_THREADS}, not {self.threads}")
        if self.budget is not None and not 0 < self.budget < math.inf:
            raise UsageError(f"the budget must be a number of seconds above 0, not {self.budget}")

    @property
    def sample(self) -> int | None:
        """The budget as a count, so that an estimate is the same on every machine."""
        return None if self.budget is None else max(int(self.budget * _ACCESSES_PER_SECOND), _LEAST_SAMPLE)

    @property
    def files(self) -> tuple[str, ...]:
        return self.file, *self.more_files

    @property
    def has_several_files(self) -> bool:
        """Whether the input is several files, or a database or a folder that stands for them."""
        return bool(self.more_files) or is_collection(self.file)

    def included_files(self) -> list[Path]:
        """Returns the user's files that the input takes in besides `file`, as they are on the disk now.

        Those are further sources, the files of a database or a folder, and headers.
        """
        if not self.has_several_files:
            return [header.path for header in headers_of(self.file, self.text, parse_flags(self.compiler_flags))]
        paths = [database_of(name) or Path(name) for name in self.files]
        with suppress(InputError):  # opening will say what is wrong
            units = units_of(self.files, self.compiler_flags)
            paths += [unit.path for unit in units]
            for unit in units[:_MOST_UNITS_SEARCHED]:
                paths += [header.path for header in headers_of(str(unit.path), None, unit.flags)]
        return [path for path in dict.fromkeys(paths) if path != Path(self.file)]

    def overridden_by(self, given: Settings) -> Settings:
        """Returns a stored study's settings with what `given` sets in their place. Passes, flags and files add up."""
        changes: dict[str, Any] = {}
        unset = Settings(given.file)
        for name in (setting.name for setting in fields(self)):
            old, new = getattr(self, name), getattr(given, name)
            if isinstance(new, Mapping):
                changes[name] = {**old, **new}
            elif new != getattr(unset, name):
                changes[name] = old + new if name in ("passes", "compiler_flags", "more_files") else new
        if "target" in changes:
            changes.setdefault("caches", ())  # the stored caches were changes to the stored target
        return replace(self, **changes)

    def command(self, verb: str, *more: str) -> str:
        """Returns the command line with these settings. With no verb it opens the window."""
        words = ["layoutviz", verb] if verb else ["layoutviz"]
        words += [f"./{file}" if file.startswith("-") and file != "-" else file for file in self.files]
        for flag, values in self._values_of_flags().items():
            for value in values:
                words += [flag, value]
        if self.all_groups:
            words.append("--all-groups")
        if self.budget:
            words += ["--budget", str(self.budget)]
        return " ".join(_quoted(word) for word in [*words, *self.compiler_flags, *more])

    def _values_of_flags(self) -> dict[str, Sequence[str]]:
        """A flag is given once for each of its values, so not at all where the default holds."""
        return {
            "--function": [self.function] if self.function else [],
            "--arg": [f"{name}={value}" for name, value in self.args.items()],
            "--place": [f"{name}={address:#x}" for name, address in self.place.items()],
            "--data": [f"{name}={source}" for name, source in self.data.items()],
            "--plugin": [str(file) for file in given_files()],
            "--target": [self.target] if self.target != DEFAULT_TARGET else [],
            "--cache": self.caches,
            "--pass": self.passes,
            "--loop-limit": [str(self.loop_limit)] if self.loop_limit != DEFAULT_LOOP_LIMIT else [],
            "--threads": [str(self.threads)] if self.threads else [],
            "--grid": [",".join(map(str, self.grid))] if self.grid else [],
            "--block": [",".join(map(str, self.block))] if self.block else [],
        }


def _quoted(word: str) -> str:
    """Quotes a word for a POSIX shell. Control characters are escaped: a terminal obeys them even between quotes."""
    quoted = ""
    for index, part in enumerate(re.split(r"([\x00-\x1f\x7f-\x9f]+)", word)):
        if index % 2:
            escapes = "".join(f"\\x{byte:02x}" for byte in part.encode())
            quoted += f"$'{escapes}'"
        else:
            quoted += shlex.quote(part)
    return quoted


def parse_extents(flag: str, text: str) -> Triple:
    parts = [parse_number(flag, part) for part in text.split(",")]
    if len(parts) > 3 or not all(isinstance(part, int) and 0 < part < 1 << 32 for part in parts):
        raise UsageError(f"{flag} takes one to three whole numbers above 0, not '{text}'")
    x, y, z = map(int, (*parts, 1, 1)[:3])
    return x, y, z


def parse_threads(text: str) -> int:
    threads = parse_number("the number of threads", text)
    if not isinstance(threads, int):
        raise UsageError(f"the number of threads must be a whole number, not '{text}'")
    return threads


def parse_address(name: str, text: str) -> int:
    address = parse_number(f"the address of {name}", text)
    if not isinstance(address, int) or address < 0:
        raise UsageError(f"the address of {name} must be a whole number from 0 up, not '{text}'")
    return address


def parse_number(name: str, text: str) -> Number:
    """Reads `12`, `0x10`, `1.5`, `true` or `false`. `1e6` is a whole number, and `1.0` is not."""
    spelt = text.strip().lower()
    spelt = {"true": "1", "false": "0"}.get(spelt, spelt)
    with suppress(ValueError):
        return int(spelt, 16 if "x" in spelt else 10)
    with suppress(ValueError):
        value = float(spelt)
        if math.isfinite(value):
            return int(value) if value.is_integer() and "." not in spelt and abs(value) < 1 << 63 else value
    raise UsageError(f"{name} must be a number, not '{text}'")
