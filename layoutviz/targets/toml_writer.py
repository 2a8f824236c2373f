"""Writes a target that is another one with other caches."""

from __future__ import annotations

from collections.abc import Sequence

import tomli_w

from layoutviz.schema import FORMAT_VERSION
from layoutviz.targets.catalogue import file_of, find_target
from layoutviz.targets.model import CacheLevel


def target_text(base: str, caches: Sequence[CacheLevel], title: str) -> str:
    if file := file_of(base):
        table = {key: value for key, value in file.table.items() if key != "notes"}
    else:
        host = find_target(base)
        keys = ("triple", "cpu", "features", "vector_bits", "page", "aliasing_penalty", "memory_latency")
        table = {key: getattr(host, key) for key in keys}
        table |= {"tlb": {"entries": host.tlb.lines, "ways": host.tlb.ways}} if host.tlb else {}
    levels = [{"size": own.size, "ways": own.ways, "line": own.line, "policy": own.policy} for own in caches]
    return tomli_w.dumps({"version": FORMAT_VERSION} | table | {"title": title, "cache": levels})
