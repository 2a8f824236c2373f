"""The bundled examples."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from layoutviz.errors import InputError, unknown

EXAMPLE_PREFIX = "example:"


@dataclass(frozen=True)
class Example:
    """A bundled input, and how the window first shows it."""

    name: str
    path: Path
    title: str
    summary: str
    passes: tuple[str, ...]  # what the window ticks when it opens the example
    view: str


@cache
def examples() -> tuple[Example, ...]:
    folder = Path(str(files("layoutviz_data") / "examples"))
    index = tomllib.loads((folder / "index.toml").read_text(encoding="utf-8"))
    return tuple(
        Example(
            name,
            folder / entry["file"],
            entry["title"],
            entry["summary"],
            tuple(entry["passes"]),
            entry.get("view", "sets"),
        )
        for name, entry in index.items()
    )


def is_bundled(name: str) -> bool:
    """Tells whether the input is installed with layoutviz: an example, or the code of a bundled lesson."""
    return name.startswith(EXAMPLE_PREFIX) or Path(name).is_relative_to(str(files("layoutviz_data")))


def find_example(name: str) -> Example:
    by_name = {example.name: example for example in examples()}
    if (bare := name.removeprefix(EXAMPLE_PREFIX)) not in by_name:
        raise InputError(unknown("example", bare, by_name))
    return by_name[bare]
