"""Finds where new lines must start in a struct, so that threads do not share its fields falsely."""

from __future__ import annotations

from collections.abc import Collection

from layoutviz.plugin import Array, Context
from layoutviz.plugin.layouts import Scope, Struct, element_of, false_meetings, is_each_threads_own, part_fields

_ROUNDS = 3  # parting two fields may give one of them a new neighbour
_MOST_STRUCTS = 1024  # in an array; for more, an array of each field takes far less memory
_WORTHWHILE = 0.99


def may_be_parted(context: Context) -> list[Array]:
    """Returns the structs, and short arrays of them, that several threads could share."""
    if not context.kernel.uses_threads:
        return []
    firsts = [array for array in context.arrays.values() if array.name == array.group[0] and array.layout.is_plain]
    structs = ((array, element_of(context, array)) for array in firsts if array.accesses)
    return [
        array
        for array, struct in structs
        if len(struct.fields) > 1 and array.layout.bytes <= _MOST_STRUCTS * struct.size
        if not is_each_threads_own(array)
    ]


def shared_falsely(context: Context) -> list[Array]:
    """Returns those of them in whose fields threads meet."""
    return [array for array in may_be_parted(context) if fields_that_meet(context, array, element_of(context, array))]


def fields_that_meet(context: Context, array: Array, struct: Struct) -> set[tuple[int, int]]:
    """Returns the pairs of fields, by their positions, through which threads share one struct falsely."""

    def position(offset: int) -> int:
        return sum(field.offset <= offset % struct.size for field in struct.fields) - 1

    pairs = set()
    for missing, written, _ in false_meetings(context):
        is_one_struct = (
            missing.object == written.object and missing.offset // struct.size == written.offset // struct.size
        )
        first, second = sorted((position(missing.offset), position(written.offset)))
        if is_one_struct and missing.object in array.group and first != second:
            pairs.add((first, second))
    return pairs


def searched_firsts(context: Context, told: Context, array: Array, scope: Scope) -> list[str]:
    """Returns the fields at which to start new lines, if that saves time or only a patch can tell.

    It tries on `context`; remarks go to `told`.
    """
    struct = element_of(context, array)
    pairs = fields_that_meet(context, array, struct)
    if not pairs:
        return []
    for _ in range(_ROUNDS):
        firsts, trial = _firsts(struct, pairs), context.fork()
        if not part_fields(trial, trial.arrays[array.name], firsts, scope=scope):
            return firsts
        cured = trial.analysed()
        left = fields_that_meet(cured, array, struct)
        if left <= pairs:
            break
        pairs |= left
    if cured.time() < context.time() * _WORTHWHILE:
        return firsts
    told.missed(f"{array.shown_name} stays as it is: new cache lines at {', '.join(firsts)} would save no time.")
    return []


def _firsts(struct: Struct, pairs: Collection[tuple[int, int]]) -> list[str]:
    """Returns the fewest fields such that a new line starts between the two of each pair."""
    firsts, start = [], 0
    for position, name in enumerate(struct.member_names):
        if any((earlier, position) in pairs for earlier in range(start, position)):
            firsts.append(name)
            start = position
    return firsts
