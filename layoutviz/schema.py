"""Checks a TOML table against msgspec types, and words the failure for the file's author."""

from __future__ import annotations

import re
from typing import Any, TypeVar

import msgspec

from layoutviz.errors import unknown
from layoutviz.files import TomlFile

Model = TypeVar("Model", bound=msgspec.Struct)
FORMAT_VERSION = 1

_TOML_WORDS = {"object": "a table", "array": "a list", "str": "text", "int": "a whole number", "float": "a decimal"}


def convert(file: TomlFile, table: Any, model: type[Model], *path: str | int) -> Model:
    """Returns `table` as a `model`, or raises `InputError` at the faulty line. `path` leads to `table` in the file."""
    where = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
    prefix = f"{where}: " if where else ""
    if isinstance(table, dict) and (strange_keys := table.keys() - model.__struct_fields__):
        key = next(iter(strange_keys))
        raise file.error(prefix + unknown("key", key, model.__struct_fields__), *path, key)
    try:
        return msgspec.convert(table, model)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        keys = re.findall(r"[A-Za-z_]+", place)[:1]
        cause = re.sub(r"`([\w |]+)`", lambda match: _in_toml_words(match[1]), cause)
        cause = cause.replace("Object missing required field", "missing key").replace("enum value", "value")
        named = f"{'.'.join(filter(None, [where, *keys]))}: " if keys else prefix
        raise file.error(named + cause[0].lower() + cause[1:], *path, *keys) from None


def _in_toml_words(types: str) -> str:
    """Turns msgspec's `int | str` into "a whole number or text"."""
    return " or ".join(_TOML_WORDS.get(word, f"'{word}'") for word in types.split(" | ") if word != "null")


def check_version(file: TomlFile) -> None:
    version = file.table.get("version", FORMAT_VERSION)
    if not isinstance(version, int):
        raise file.error(f"version must be a whole number without quotes, such as {FORMAT_VERSION}", "version")
    if version != FORMAT_VERSION:
        raise file.error(f"format version {version!r} is unknown; this layoutviz reads {FORMAT_VERSION}", "version")
