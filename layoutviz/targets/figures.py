"""Figures in a target file, each of which may name its source."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from layoutviz.files import TomlFile
from layoutviz.schema import Model, convert

Positive = Annotated[int, msgspec.Meta(gt=0)]
Count = Annotated[int, msgspec.Meta(ge=0)]


@dataclass(frozen=True)
class Figure:
    """Where one value in a target file comes from."""

    key: str
    value: str
    source: str
    unverified: bool


class _Sourced(msgspec.Struct):
    value: Any
    source: str = ""
    unverified: bool = False


class FigureReader:
    """Converts a file's tables, and collects the sources of their figures."""

    def __init__(self, file: TomlFile) -> None:
        self.file = file
        self.figures: list[Figure] = []

    def read(self, table: Any, model: type[Model], label: str, *path: str | int) -> Model:
        """Each `{ value = …, source = … }` counts as its value. A field of the model that takes anything is a table."""
        if isinstance(table, dict):
            tables = {field.name for field in msgspec.structs.fields(model) if field.type is Any} | {"sources", "cache"}
            table = {
                key: self._value(entry, label + key, *path, key)
                if isinstance(entry, dict) and key not in tables
                else entry
                for key, entry in table.items()
            }
        return convert(self.file, table, model, *path)

    def _value(self, entry: Any, key: str, *path: str | int) -> Any:
        figure, sources = convert(self.file, entry, _Sourced, *path), self.file.table.get("sources")
        source = sources.get(figure.source, figure.source) if isinstance(sources, dict) else figure.source
        self.figures.append(Figure(key, str(figure.value), source, figure.unverified))
        return figure.value
