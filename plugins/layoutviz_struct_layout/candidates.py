"""The three layouts of a struct that are worth simulating."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from layoutviz.plugin.layouts import Field, Struct

Groups = dict[str, list[str]]
TITLES = {"reorder": "reordered", "split": "hot fields split from cold", "soa": "a struct of arrays"}
_COLD = 16  # a field is cold if the hottest is touched at least so many times as often


def hot_fields(accesses: Mapping[str, int]) -> set[str]:
    most = max(accesses.values(), default=0)
    return {name for name, count in accesses.items() if count * _COLD > most}


def candidates(struct: Struct, hot: Collection[str]) -> dict[str, Groups]:
    """By the option's value, the one that changes the least code first."""
    widest_first = sorted(struct.fields, key=lambda field: -field.align)
    front = [field for field in widest_first if field.name in hot]
    back = [field for field in widest_first if field.name not in hot]
    # Narrow cold fields first may fill the hole after the hot ones.
    orders = front + back, front + sorted(back, key=lambda field: field.align)
    found = {"reorder": {struct.name: _names(min(orders, key=_size))}}
    if front and back:
        found["split"] = {"hot": _names(front), "cold": _names(back)}
    hot_first = sorted(struct.fields, key=lambda field: field.name not in hot)
    return found | {"soa": {field.name: [field.name] for field in hot_first}}


def _names(fields: Sequence[Field]) -> list[str]:
    return [field.name for field in fields]


def _size(fields: Sequence[Field]) -> int:
    end = 0
    for field in fields:
        end += -end % field.align + field.size
    return end + -end % max(field.align for field in fields)
