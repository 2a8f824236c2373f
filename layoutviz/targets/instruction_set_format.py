"""The `[instruction_set]` table of a target file, and the bundled files that it can be based on."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, get_args

import msgspec

from layoutviz.errors import unknown
from layoutviz.files import TomlFile
from layoutviz.targets.figures import Count, Figure, FigureReader, Positive
from layoutviz.targets.instruction_set import AddressingMode, InstructionSet, LoopCost, Operation, Space

_FOLDER = files("layoutviz_data") / "instruction_sets"
_FALLBACK = "generic"
Weights = tuple[Count, Count]


class _Mode(msgspec.Struct):
    base: Literal["required", "optional", "absent"] = "required"
    scales: tuple[int | Literal["size"], ...] = (0,)
    offsets: tuple[int, int] = (0, 0)
    offset_unit: Literal["byte", "size"] = "byte"
    symbol: Literal["never", "static", "always"] = "never"
    spaces: tuple[Space, ...] = ()
    vectors: bool = True
    cost: Count = 0


class _InstructionSet(msgspec.Struct):
    """A key that is left out has the value of the file that this one is based on."""

    based_on: str = ""
    architectures: tuple[str, ...] = ()
    cpus: str = ""  # a pattern for the `target-cpu` of code that this file suits better than its architecture's
    default_target: str = ""  # for a GPU's code
    registers: Positive | None = None
    register_bits: Positive | None = None
    immediates: tuple[int, int] | None = None
    immediate_shifts: tuple[Annotated[int, msgspec.Meta(ge=0, lt=64)], ...] | None = None
    free_truncation: bool | None = None
    fused_branches: bool | None = None
    base_adds_take_a_register: bool | None = None
    cost_order: Annotated[tuple[LoopCost, ...], msgspec.Meta(min_length=1)] | None = None
    add: Weights | None = None
    shift: Weights | None = None
    multiply: Weights | None = None
    divide: Weights | None = None
    address_spaces: tuple[tuple[Count, Space], ...] | None = None
    mode: list[Any] | None = None
    sources: dict[str, str] = {}


@cache
def _files() -> dict[str, TomlFile]:
    entries = sorted((entry for entry in _FOLDER.iterdir() if entry.name.endswith(".toml")), key=str)
    return {
        entry.name.removesuffix(".toml"): TomlFile(entry.read_text(encoding="utf-8"), entry.name) for entry in entries
    }


@cache
def name_for(triple: str) -> str:
    architecture = triple.partition("-")[0]
    return next(
        (name for name, file in _files().items() if architecture in file.table.get("architectures", ())), _FALLBACK
    )


def gpu_target_for(triple: str, cpu: str = "") -> str | None:
    """The bundled target for code with this triple; None unless that is a GPU's."""
    own = name_for(triple)
    variants = (file.table for file in _files().values() if file.table.get("based_on") == own)
    table = next((each for each in variants if cpu and re.fullmatch(each.get("cpus", ""), cpu)), _files()[own].table)
    name: str | None = table.get("default_target")
    return name


@cache
def instruction_set_of(triple: str) -> InstructionSet:
    """The bundled description of a triple's architecture."""
    return read_instruction_set(FigureReader(_files()[_FALLBACK]), name_for(triple), triple)


def read_instruction_set(reader: FigureReader, stated: Any, triple: str) -> InstructionSet:
    """`stated` is a bundled name, a table, or None for the triple's own."""
    table = stated if isinstance(stated, dict) else {} if stated is None else {"based_on": stated}
    table = {"based_on": name_for(triple), **table}
    keys, figures = _keys(FigureReader(reader.file), table, "instruction_set")
    reader.figures += figures.values()
    costs = tuple((name, *keys.pop(name)) for name in get_args(Operation))
    return InstructionSet(table["based_on"], modes=keys.pop("mode"), costs=costs, **keys)


def _keys(reader: FigureReader, table: Any, *path: str) -> tuple[dict[str, Any], dict[str, Figure]]:
    stated = reader.read(table, _InstructionSet, "", *path)
    own = {key: value for key, value in msgspec.structs.asdict(stated).items() if value is not None}
    for key in ("based_on", "architectures", "cpus", "default_target", "sources"):
        del own[key]
    if stated.mode is not None:
        modes = (reader.read(mode, _Mode, f"mode {n + 1}.", *path, "mode", n) for n, mode in enumerate(stated.mode))
        own["mode"] = tuple(AddressingMode(**msgspec.structs.asdict(mode)) for mode in modes)
    keys: dict[str, Any] = {}
    figures: dict[str, Figure] = {}
    if stated.based_on or path:
        if (base := _files().get(stated.based_on)) is None:
            raise reader.file.error(unknown("instruction set", stated.based_on, _files()), *path)
        keys, figures = _keys(FigureReader(base), base.table)
    kept = {key: figure for key, figure in figures.items() if key.partition(" ")[0] not in own}
    return keys | own, kept | {figure.key: figure for figure in reader.figures}
