"""Writes the results of the commands other than `report` and `advise`, for people and as CSV."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from layoutviz.cli.text import joined, section, table
from layoutviz.engine.numpy_helpers import Array, Words
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.folders import user_folder
from layoutviz.pipeline.options import spelt
from layoutviz.plugin import API_VERSION
from layoutviz.plugin.discovery import PluginInfo
from layoutviz.study.reports.report import LEVEL_FIGURES
from layoutviz.study.reports.report_files import csv_text

if TYPE_CHECKING:  # each of these takes time to import, and only its own command needs it
    from layoutviz.study.native.measure import Measurement
    from layoutviz.study.native.verify import Verification
    from layoutviz.study.sweep import Sweep

_DIGITS = np.frombuffer(b"0123456789abcdef", np.uint8)


def verification_text(result: Verification) -> str:
    further_runs = section("Also the same", result.tried), section("Not tried", result.not_tried)
    return joined([[result.summary], *further_runs, *_caveats(result)])


def measurement_text(result: Measurement) -> str:
    heading = f"{len(result.before.samples):,} rounds on this machine ({result.cpu})"
    timings = section(heading, [f"before  {result.before}", f"after   {result.after}"])
    return joined([[result.summary, result.prediction], timings, *_caveats(result)])


def _caveats(result: Verification | Measurement) -> list[list[str]]:
    return [section("Notes", result.notes), section("Assumptions", result.assumptions)]


def sweep_text(sweep: Sweep) -> str:
    warnings = [row.report.idle_loops.message for row in sweep.rows if row.report and row.report.idle_loops]
    has_threads = any(row.report and row.report.has_threads for row in sweep.rows)
    keys = ("misses", "conflict", "coherence") if has_threads else ("misses", "conflict")
    return joined([warnings[:1], table(_sweep_rows(sweep, keys))])


def sweep_csv(sweep: Sweep) -> str:
    return csv_text(_sweep_rows(sweep, LEVEL_FIGURES)).rstrip("\n")


def _sweep_rows(sweep: Sweep, keys: tuple[str, ...]) -> list[list[object]]:
    """Returns the headings, and then the "after" figures of each point. `keys` are the figures of each level."""
    records: list[dict[str, object]] = []
    for row in sweep.rows:
        record: dict[str, object] = {"error": row.error}
        if row.report:
            after = row.report.after
            record = {"loads": after.loads, "stores": after.stores, "cost": after.cost}
            record |= {f"{level.name.lower()}.{key}": getattr(level, key) for level in after.levels for key in keys}
            record["warning"] = "the loops never ran" if row.report.idle_loops else None
        records.append(record)
    columns = sorted(
        dict.fromkeys(key for record in records for key, value in record.items() if value is not None),
        key=lambda column: column in ("warning", "error"),
    )
    body = [[*row.values.values(), *map(record.get, columns)] for row, record in zip(sweep.rows, records, strict=True)]
    return [[*sweep.axes, *columns], *body]


def plugins_text(plugins: list[PluginInfo]) -> str:
    lines = []
    for plugin in plugins:
        kind = "" if plugin.kind == "pass" else f"{plugin.kind}; "
        origin = f"{plugin.origin} {plugin.version}".strip()
        heading = f"{plugin.name} ({kind}{origin}):"
        if plugin.failure:
            lines.append(f"{heading} ERROR {plugin.failure.message}")
            lines += [f"  {line}" for line in plugin.failure.traceback.splitlines()]
        else:
            lines.append(f"{heading} {plugin.summary}")
        for option in plugin.options:
            lines.append(f"    {option.name}={spelt(option.default)}  ({option.accepts})")
            if option.help:
                lines.append(f"        {option.help}")
    return "\n".join([*lines, "", f"Plugin API {API_VERSION}. Your plugin folder is {user_folder('plugins')}"])


def lackey_text(chunk: Chunk) -> bytes:
    """Returns a line such as ` L 7ff0,8` for each access, built as one matrix of characters for speed."""

    def column(character: str) -> Array:
        return np.full(len(chunk), ord(character), np.uint8)

    kind = np.where(chunk.is_store, column("S"), column("L"))
    address, size = _digits(chunk.address.view(np.uint64), 16), _digits(chunk.size.view(np.uint64), 10)
    characters = np.column_stack([column(" "), kind, column(" "), address, column(","), size, column("\n")])
    return characters[characters > 0].tobytes()


def _digits(numbers: Words, base: int) -> Array:
    """Returns one row of characters for each number, with zero bytes in place of leading zeros."""
    count = len(np.base_repr(int(numbers.max()), base))
    shifted = numbers[:, None] // np.array([base**power for power in reversed(range(count))], np.uint64)
    characters: Array = _DIGITS[shifted % np.uint64(base)]
    characters[:, :-1] *= shifted[:, :-1] > 0
    return characters
