"""What the user chose. Every result is a function of this and of the files that it names."""

from __future__ import annotations

import math
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT
from layoutviz.engine.kernel.launch import Triple
from layoutviz.engine.numpy_helpers import Array
from layoutviz.errors import UsageError
from layoutviz.hosting.places import given_files
from layoutviz.readers.compiler_flags import parse_flags, spell_flags
from layoutviz.readers.headers import headers_of
from layoutviz.targets.catalogue import DEFAULT_TARGET

Number = int | float
_ACCESSES_PER_SECOND, _LEAST_SAMPLE = 6_000_000, 50_000


@dataclass(frozen=True)
class Settings:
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
    text: str | None = None  # stands in for the file's contents, which then need not exist
    # Files that no result depends on any more, but that must not be written over: a project, a lesson, piped input.
    origins: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "compiler_flags", spell_flags(parse_flags(self.compiler_flags)))
        if self.budget is not None and not 0 < self.budget < math.inf:
            raise UsageError(f"the budget must be a number of seconds above 0, not {self.budget}")

    @property
    def sample(self) -> int | None:
        """The budget as a count, so that an estimate is the same on every machine."""
        return None if self.budget is None else max(int(self.budget * _ACCESSES_PER_SECOND), _LEAST_SAMPLE)

    def headers(self) -> list[Path]:
        """Returns the user's own files that the input includes, as they are on the disk now."""
        return [header.path for header in headers_of(self.file, self.text, parse_flags(self.compiler_flags))]

    def overridden_by(self, given: Settings) -> Settings:
        """For a stored study: what `given` sets counts instead, and its passes and flags follow these."""
        changes, unset = dict[str, Any](), Settings(given.file)
        for name in (own.name for own in fields(self)):
            old, new = getattr(self, name), getattr(given, name)
            if isinstance(new, Mapping):
                changes[name] = {**old, **new}
            elif new != getattr(unset, name):
                changes[name] = old + new if name in ("passes", "compiler_flags") else new
        return replace(self, **{"caches": ()} | changes if "target" in changes else changes)

    def command(self, verb: str, *more: str) -> str:
        """The command line with these settings. With no verb it opens the window."""
        file = f"./{self.file}" if self.file.startswith("-") else self.file
        words = ["layoutviz", *[verb] * bool(verb), file, *(["--function", self.function] if self.function else [])]
        pairs = {"--arg": self.args, "--place": {name: hex(at) for name, at in self.place.items()}, "--data": self.data}
        words += [
            word for flag, given in pairs.items() for name, value in given.items() for word in (flag, f"{name}={value}")
        ]
        words += [word for file in given_files() for word in ("--plugin", str(file))]
        words += ["--target", self.target] * (self.target != DEFAULT_TARGET)
        words += [
            word
            for flag, given in (("--cache", self.caches), ("--pass", self.passes))
            for text in given
            for word in (flag, text)
        ]
        words += ["--loop-limit", str(self.loop_limit)] * (self.loop_limit != DEFAULT_LOOP_LIMIT)
        for flag, extents in (("--grid", self.grid), ("--block", self.block)):
            words += [flag, ",".join(map(str, extents))] if extents else []
        words += ["--all-groups"] * self.all_groups
        words += ["--budget", str(self.budget)] * bool(self.budget)
        return " ".join(_quoted(word) for word in [*words, *self.compiler_flags, *more])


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


def parse_address(name: str, text: str) -> int:
    if not isinstance(address := parse_number(f"the address of {name}", text), int) or address < 0:
        raise UsageError(f"the address of {name} must be a whole number from 0 up, not '{text}'")
    return address


def parse_number(name: str, text: str) -> Number:
    spelt = {"true": "1", "false": "0"}.get(text.strip().lower(), text.strip().lower())
    try:
        return int(spelt, 16 if "x" in spelt else 10)
    except ValueError:
        try:
            if math.isfinite(value := float(spelt)):
                return int(value) if value.is_integer() and "." not in spelt and abs(value) < 1 << 63 else value
        except ValueError:
            pass
    raise UsageError(f"{name} must be a number, not '{text}'")
