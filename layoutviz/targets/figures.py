"""Figures in a target file, each of which may name its source."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

import msgspec

from layoutviz.files import TomlFile
from layoutviz.schema import Model, convert

Positive = Annotated[int, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=0)]


@dataclass(frozen=True)
class SourcedFigure:
    """One value in a target file, and where it comes from."""

    key: str
    value: str
    source: str
    unverified: bool


class _FigureTable(msgspec.Struct):
    """A value that is written with its source, which may be a key of the file's `[sources]`."""

    value: Any
    source: str = ""
    unverified: bool = False


@cache
def _subtables(model: type[msgspec.Struct]) -> set[str]:
    return {"sources", "cache", *(field.name for field in msgspec.structs.fields(model) if field.type is Any)}


class FigureReader:
    """Converts a file's tables, and collects the sources of their figures."""

    def __init__(self, file: TomlFile) -> None:
        self.file = file
        self.figures: list[SourcedFigure] = []

    def read(self, table: Any, model: type[Model], label: str, *path: str | int) -> Model:
        """Returns `table` as a `model`, with each `{ value = …, source = … }` replaced by its value.

        `label` goes before each key in `figures`. A field of the model whose type is `Any` is a table, not a figure.
        """
        if isinstance(table, dict):
            subtables = _subtables(model)
            sourced = [key for key, entry in table.items() if isinstance(entry, dict) and key not in subtables]
            table = table | {key: self._value(table[key], label + key, *path, key) for key in sourced}
        return convert(self.file, table, model, *path)

    def _value(self, entry: Any, key: str, *path: str | int) -> Any:
        figure, sources = convert(self.file, entry, _FigureTable, *path), self.file.table.get("sources")
        source = sources.get(figure.source, figure.source) if isinstance(sources, dict) else figure.source
        self.figures.append(SourcedFigure(key, str(figure.value), source, figure.unverified))
        return figure.value
