"""The report's access classes, for people."""

from __future__ import annotations

from layoutviz.cli.text import table
from layoutviz.study.reports.access_report import ClassTotal
from layoutviz.study.reports.report import Report, change


def classes_table(report: Report) -> list[str]:
    before, after = (
        {total.access_class: total for total in side.classes or ()} for side in (report.before, report.after)
    )
    if not (report.function and before | after):
        return []
    rows: list[list[object]] = [["class", "types", "address bits", "executions"]]
    for name, total in (before | after).items():
        sides = [side.get(name) for side in (before, after)]
        types, bits = (_listing(sides, field) for field in ("memory_types", "address_bits"))
        mark = " *" * total.by_register_width + " (fits no class)" * (not total.is_a_class)
        rows.append([name + mark, types, bits, change(*(side.executions if side else 0 for side in sides))])
    by_width = any(total.by_register_width for total in (before | after).values())
    note = "  * includes accesses with no cast in the IR, whose type is narrower than the target's registers"
    return ["Accesses by class", *table(rows, "  "), *[note] * by_width]


def _listing(sides: list[ClassTotal | None], field: str) -> str:
    return " → ".join(dict.fromkeys(", ".join(map(str, getattr(side, field))) for side in sides if side))
