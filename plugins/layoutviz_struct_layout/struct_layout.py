"""The pass itself: its options, the three layouts of a struct that are worth simulating, and the choice among them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from layoutviz.plugin import Array, Context, Option, Pass, Row, Table, option
from layoutviz.plugin.layouts import (
    Field,
    Struct,
    Uses,
    element_of,
    field_accesses,
    part_fields,
    regroup,
    struct_of,
    with_calls_inlined,
)
from layoutviz_struct_layout.parting import may_be_parted, searched_firsts, shared_falsely

_MOST_ARRAYS = 8
_LEAST_GAIN = 0.01  # over the layout as it is, and over one that changes less code
_COLD = 16  # a field is cold if the hottest is touched at least so many times as often
_TITLES = {"reorder": "reordered", "split": "hot fields split from cold", "soa": "a struct of arrays"}
_LAYOUTS = ("auto", "keep", *_TITLES)

Groups = dict[str, list[str]]  # the fields of each new array, as `regroup` takes them


@dataclass(frozen=True)
class StructLayout(Pass):
    """Reorders a struct's fields, splits hot from cold, or turns an array of structs into a struct of arrays."""

    position = 20

    layout: Literal["auto", "reorder", "split", "soa"] = option(
        "auto", "auto simulates all three and keeps the fastest; see also layout.A and hot.A."
    )
    scope: Literal["legal", "what-if"] = option("legal", "what-if also changes the arrays that other code could see.")

    @classmethod
    def suggest(cls, context: Context) -> Iterator[Mapping[str, str]]:
        all_uses = [Uses(context, array) for array, _ in _arrays_of_structs(context) if not array.obstacle]
        shared = [Uses(context, array, follows_parts=True) for array in shared_falsely(context)]
        if any(not uses.visibility() for uses in (*all_uses, *shared)):
            yield {}
        if not context.whole_program and any(uses.obstacle(legal=True) for uses in all_uses):
            yield {"scope": "what-if"}
            yield {"scope": "what-if", "layout": "reorder"}  # which needs no change in the callers' source
        elif any(uses.visibility() or uses.escape() for uses in shared):
            yield {"scope": "what-if"}

    def input_options(self, context: Context) -> Iterator[Option]:
        for array, _ in _arrays_of_structs(with_calls_inlined(context)):
            name = array.shown_name
            yield Option(_key("layout", array), self.layout, f"The layout of {name}.", name, _LAYOUTS)
            about = f"The hot fields of {name}, as in x+y; by default those that the run touches most."
            yield Option(_key("hot", array), "", about, f"hot in {name}")
        for array in {array.shown_name: array for array in may_be_parted(with_calls_inlined(context))}.values():
            about = f"The fields of {array.shown_name} that start a new line, as in x+y, so that threads share none."
            yield Option(_key("apart", array), "", about, f"apart in {array.shown_name}")

    def apply(self, context: Context) -> None:
        working = with_calls_inlined(context)
        parted, chosen = self._parted(context, working), dict[str, Groups]()
        arrays = [(array, struct) for array, struct in _arrays_of_structs(working) if array.name not in parted]
        if not (arrays or may_be_parted(working)):
            hint = "" if context.whole_program else " Without debug info (-g), IR may not show one."
            context.missed(f"The kernel touches no array of structs.{hint}")
        for array, struct in arrays:
            if groups := self._choice(context, working, array, struct, chosen):
                chosen[array.name] = groups
        if (chosen or parted) and working is not context:
            context.continue_from(working)
            context.note("Calls were inlined, so that the addresses could be followed through them.")
        self._carry_out(context, chosen)
        for name, firsts in parted.items():
            part_fields(context, context.arrays[name], firsts, scope=self.scope)

    def _parted(self, told: Context, working: Context) -> dict[str, list[str]]:
        """Returns the fields that are to start a new line, for each struct that threads would share falsely."""
        parted = {}
        for array in may_be_parted(working):
            key, named = _key("apart", array), element_of(working, array).member_names
            firsts = _fields_listed(told, array, key, named)
            if firsts == [] and told.options.get(_key("layout", array), self.layout) == "auto":
                firsts = searched_firsts(working, told, array, self.scope)
                told.chose(key, "+".join(name.removeprefix("+") for name in firsts))
            if firsts:
                parted[array.name] = firsts
        return parted

    def _carry_out(self, context: Context, plan: Mapping[str, Groups]) -> bool:
        return all(regroup(context, context.arrays[name], groups, scope=self.scope) for name, groups in plan.items())

    def _choice(
        self, told: Context, working: Context, array: Array, struct: Struct, others: Mapping[str, Groups]
    ) -> Groups | None:
        """Picks an array's layout, given those of the `others`. It tries on `working`; remarks go to `told`."""
        wanted = str(told.options[_key("layout", array)])
        offered = {} if wanted == "keep" else self._offered(told, working, array, struct, wanted)
        trials = {kind: working.fork() for kind in offered}
        trials = {
            kind: trial
            for kind, trial in trials.items()
            if self._carry_out(trial, {**others, array.name: offered[kind]})
        }
        if offered and not trials:  # the same call on the real context says why not
            regroup(told, array, offered[next(reversed(offered))], scope=self.scope)
        if wanted != "auto" or not trials:
            return offered[wanted] if trials else None
        unchanged = working.fork()
        self._carry_out(unchanged, others)
        costs = {"keep": unchanged.time()} | {kind: trial.time() for kind, trial in trials.items()}
        for kind in trials:
            told.priced({_key("layout", array): kind}, costs[kind])
        best = "keep"
        for kind, cost in costs.items():
            if cost < costs[best] * (1 - _LEAST_GAIN) and _saves_misses(trials[kind], unchanged):
                best = kind
        told.chose(_key("layout", array), best)
        told.show(_comparison(array, costs, best))
        if best == "keep":
            reason = f"no other layout of its fields saves even {_LEAST_GAIN:.0%} in both misses and time"
            told.missed(f"{array.shown_name} stays as it is: {reason}.")
        return offered.get(best)

    def _offered(self, told: Context, working: Context, array: Array, struct: Struct, wanted: str) -> dict[str, Groups]:
        """Returns the layouts that the options allow, by kind."""
        named, key = [field.name for field in struct.fields], _key("hot", array)
        if (hot := _fields_listed(told, array, key, named)) is None:
            return {}
        hot = hot or list(_hot_fields(field_accesses(working, array)))
        layouts = _candidates(struct, hot)
        if wanted == "split" and wanted not in layouts:
            if not hot:  # its accesses cannot be followed, and any attempt will say why
                return {wanted: layouts["soa"]}
            told.missed(f"{array.shown_name} stays as it is: no field is rarely used. Name the busy ones with {key}.")
        return {kind: groups for kind, groups in layouts.items() if wanted in (kind, "auto")}


def _arrays_of_structs(context: Context) -> list[tuple[Array, Struct]]:
    """Returns the busiest few arrays of structs, each the first of its group."""
    firsts = [array for array in context.arrays.values() if array.name == array.group[0]]
    firsts.sort(key=lambda array: -sum(context.executions(access.instruction) for access in array.accesses))
    arrays = ((array, struct) for array in firsts if (struct := struct_of(context, array)))
    return list(islice(arrays, _MOST_ARRAYS))


def _saves_misses(trial: Context, unchanged: Context) -> bool:
    """Where a layout saves none, its gain would rest on how the compiler vectorises whole structs, which varies."""
    return trial.cost().total < unchanged.cost().total * (1 - _LEAST_GAIN)


def _fields_listed(told: Context, array: Array, key: str, named: Sequence[str]) -> list[str] | None:
    """Returns the fields in an option such as `x+y`. Returns None, after a remark, if one is not among the `named`."""
    listed = filter(None, str(told.options[key]).split("+"))
    fields = [f"+{name}" if f"+{name}" in named else name for name in listed]  # one with no name goes by its offset
    if strangers := [name for name in fields if name not in named]:
        told.missed(f"{array.shown_name} stays as it is: it has no field {strangers[0]}, only {', '.join(named)}.")
        return None
    return fields


def _key(kind: str, array: Array) -> str:
    return f"{kind}." + re.sub(r"[,=\s]", "_", array.shown_name)


def _comparison(array: Array, costs: Mapping[str, int], best: str) -> Table:
    rows = (
        Row(
            (_TITLES.get(kind, "as it is"), cost, f"{cost / costs['keep'] - 1:+.1%}"),
            "strong" if kind == best else "plain",
        )
        for kind, cost in costs.items()
    )
    caption = f"The whole kernel, simulated. A layout must save {_LEAST_GAIN:.0%} over those above it."
    return Table(f"Layouts of {array.shown_name}", ("layout", "cycles", "change"), tuple(rows), caption)


def _hot_fields(accesses: Mapping[str, int]) -> set[str]:
    most = max(accesses.values(), default=0)
    return {name for name, count in accesses.items() if count * _COLD > most}


def _candidates(struct: Struct, hot: Collection[str]) -> dict[str, Groups]:
    """Returns the layouts by the option's value, the one that changes the least code first."""
    widest_first = sorted(struct.fields, key=lambda field: -field.align)
    front = [field for field in widest_first if field.name in hot]
    back = [field for field in widest_first if field.name not in hot]
    # Narrow cold fields first may fill the hole after the hot ones.
    orders = front + back, front + sorted(back, key=lambda field: field.align)
    layouts = {"reorder": {struct.name: _names(min(orders, key=_size))}}
    if front and back:
        layouts["split"] = {"hot": _names(front), "cold": _names(back)}
    hot_first = sorted(struct.fields, key=lambda field: field.name not in hot)
    return layouts | {"soa": {field.name: [field.name] for field in hot_first}}


def _names(fields: Sequence[Field]) -> list[str]:
    return [field.name for field in fields]


def _size(fields: Sequence[Field]) -> int:
    """Returns the bytes of a C struct with the fields in this order."""
    end = 0
    for field in fields:
        end += -end % field.align + field.size
    return end + -end % max(field.align for field in fields)
