"""One access's address expression, before and after the passes."""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.analysis.accesses import references
from layoutviz.analysis.addressing import Addressing
from layoutviz.analysis.operations import Term, slice_of
from layoutviz.errors import UsageError
from layoutviz.pipeline.exhibits import Graph
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.accesses.selection import Selection, site_selections
from layoutviz.study.views.address_nodes import GraphWriter

_MOST_CHOICES = 200


@dataclass(frozen=True)
class AccessChoice:
    access: int  # its number among the accesses before the passes, in the order of the code
    label: str
    cost: int
    selection: Selection


@dataclass(frozen=True)
class AddressGraphs:
    choices: tuple[AccessChoice, ...]  # the costliest address first
    chosen: int | None
    before: Graph
    after: Graph


def address_graphs(before: Stage, after: Stage, access: int | None) -> AddressGraphs:
    """An `access` that is None, or not among those that run, stands for the one with the costliest address."""
    if before.kernel is None or not before.trace.site_objects:
        why = "The kernel makes no access." if before.kernel else "A recorded trace has no code."
        return AddressGraphs((), None, Graph("Before", (), (), why), Graph("After", (), (), why))
    labels, sites = site_labels(before), dict(enumerate(sorted(before.trace.site_objects)))
    selections = site_selections(before)
    choices = sorted(
        (
            AccessChoice(number, str(labels[site]), _cost(before, site), selections[site])
            for number, site in sites.items()
        ),
        key=lambda choice: -choice.cost,
    )
    chosen = access if access in sites and access is not None else choices[0].access
    listed = [choice for rank, choice in enumerate(choices) if rank < _MOST_CHOICES or choice.access == chosen]
    site = sites[chosen]
    later = _successor(before, site, after)
    return AddressGraphs(
        tuple(listed),
        chosen,
        _graph("Before", before, site, labels[site].text),
        Graph("After", (), (), "The passes removed this access.")
        if later is None
        else _graph("After", after, later, labels[site].text),
    )


def check_access(before: Stage, access: int | None) -> None:
    count = len(before.trace.site_objects) if before.kernel else 0
    if access is not None and not 0 <= access < count:
        known = f"those that run are numbered from 0 to {count - 1}" if count else "the input has none in code"
        raise UsageError(f"there is no access {access}; {known}")


def _successor(before: Stage, site: int, after: Stage) -> int | None:
    """Of the accesses that stand for it after the passes, the one that runs most."""
    if after is before:
        return site
    old, trace = before.trace.sites[site], after.trace
    found = [
        number
        for number in sorted(trace.site_objects)
        if (new := trace.sites[number]).is_store == old.is_store
        and old.instruction.access_id in (new.instruction.access_id, *new.instruction.merged_from)
    ]
    return max(found, key=lambda number: trace.site_counts[number], default=None)


def _address(stage: Stage, number: int) -> tuple[Addressing, Term, int]:
    site = stage.trace.sites[number]
    slot = next(found.pointer for found in references(site.instruction) if found.is_store == site.is_store)
    addressing = stage.addressing[site.function]
    return addressing, addressing.terms.of(site.instruction.operands[slot]), slot


def _cost(stage: Stage, site: int) -> int:
    """Of all the operations behind one address, although other addresses may share some."""
    addressing, pointer, _ = _address(stage, site)
    unfolded = (term for term in slice_of([pointer]) if term not in addressing.folded)
    return sum(addressing.weight(term) * stage.trace.block_counts[term.block] for term in unfolded if term.block)


def _graph(title: str, stage: Stage, number: int, text: str) -> Graph:
    site, count = stage.trace.sites[number], int(stage.trace.site_counts[number])
    addressing, pointer, slot = _address(stage, number)
    writer = GraphWriter(stage, site, addressing)
    nodes, edges = writer.write(pointer, addressing.modes[site.instruction, slot], text, count)
    cost = _cost(stage, number)
    return Graph(title, nodes, edges, f"this address costs {cost:,}, or {cost / count:.3g} for each access")
