"""Names accesses as the source would."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache

from layoutviz.engine.trace.shapes.model import Array, ArrayAccess
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import StructType
from layoutviz.ir.values import Value
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.selection import Selection, site_selections


@dataclass(frozen=True)
class SiteLabel:
    text: str  # such as `B[j][i]`
    is_store: bool
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{'store' if self.is_store else 'load'} {self.text}".strip() + (
            f" (line {self.line})" if self.line else ""
        )


def site_labels(stage: Stage) -> dict[int, SiteLabel]:
    """For each site that runs."""
    if stage.kernel is None:
        return {0: SiteLabel("", False), 1: SiteLabel("", True)}
    debug, debug_types = DebugInfo(stage.kernel.module), stage.kernel.debug_types
    variables = cache(debug.variables)

    def indexed(array: Array, access: ArrayAccess) -> str:
        def name(symbol: Hashable) -> str:
            known = variables(access.function).get(symbol) if isinstance(symbol, Value) else None
            return known.name if known else "?"

        if array.layout.moves:  # the address no longer shows the subscripts
            return ""
        indices = access.subscripts[:-1] if access.subscripts else ()
        if len(array.layout.extents) == 1 and array.layout.extents[0] > 1 and access.offset is not None:
            indices = (access.offset.divided_by(access.offset.of(array.layout.element_bytes))[0],)
        texts = [index.format(name) for index in (indices[::-1] if array.layout.column_major else indices)]
        return (
            "".join(f"[{text}]" for text in texts) + member(array, access)
            if texts and "?" not in "".join(texts)
            else ""
        )

    def member(array: Array, access: ArrayAccess) -> str:
        """Where the debug info tells."""
        type_, size = debug_types.get(array.name), array.layout.element_bytes
        within = access.offset.divided_by(access.offset.of(size))[1] if access.offset else None
        if not (type_ and isinstance(array.element, StructType)) or within is None or not within.is_constant:
            return ""
        return found.name if (found := debug.member_at(type_, within.constant_term % size)) else ""

    @cache
    def described() -> dict[tuple[Instruction, bool], tuple[Array, ArrayAccess]]:
        arrays = reversed(stage.arrays.values()) if stage.shapes_from is stage else ()
        return {(own.instruction, own.reference.is_store): (array, own) for array in arrays for own in array.accesses}

    @cache
    def earlier_texts() -> dict[tuple[int | None, bool], str]:
        """A pass that replaces the loop counters leaves no names for the subscripts."""
        sites = stage.earlier.trace.sites if stage.earlier else []
        known = site_labels(stage.earlier) if stage.earlier else {}
        return {(sites[number].instruction.access_id, own.is_store): own.text for number, own in known.items()}

    labels = {}
    for number, names in stage.trace.site_objects.items():
        site = stage.trace.sites[number]
        where, text = site.instruction.location, site.instruction.source_text
        if not text:
            listed = sorted(names, key=lambda name: (len(name), name))
            found = described().get((site.instruction, site.is_store))
            text = "|".join(listed[:2]) + "|…" * (len(listed) > 2) + (indexed(*found) if found else "")
            if "[" not in text and site.instruction.access_id is not None:
                text = earlier_texts().get((site.instruction.access_id, site.is_store), text)
        labels[number] = SiteLabel(text, site.is_store, where.file if where else None, where.line if where else None)
    return labels


def selections_by_label(stage: Stage, labels: dict[int, SiteLabel]) -> dict[SiteLabel, Selection]:
    """Unrolled copies of an access have one label, and are picked together."""
    selections, found = site_selections(stage), dict[SiteLabel, set[int]]()
    for site, label in labels.items():
        found.setdefault(label, set()).update(selections[site])
    return {label: frozenset(ids) for label, ids in found.items()}
