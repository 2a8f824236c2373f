"""Attaches what passes said about accesses to the executions that the merge-group view shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.pipeline.context import AccessNote, Remark
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.views.merges.merge_matching import Access, Executions
from layoutviz.units import listed

NO_REASON = -1


@dataclass(frozen=True)
class ScalarReason:
    subject: str  # the accesses that it is about
    cause: str
    text: str
    blocker_line: int | None


class Explanations:
    """`shown` are accesses of `after`."""

    def __init__(
        self, after: Stage, remarks: Iterable[Remark], shown: Sequence[Access | None], names: Mapping[int, SiteLabel]
    ) -> None:
        self._sites = after.trace.sites if after.kernel else []
        said: dict[int | None, list[AccessNote]] = {}
        for note in (note for remark in remarks for note in remark.accesses):
            said.setdefault(note.access_id, []).append(note)
        last_copy = {site.instruction.access_id: site.instruction for site in self._sites} if said else {}
        self._notes: dict[int, AccessNote] = {}  # by site
        for access in filter(None, shown if said else ()):
            instruction = self._sites[access.site].instruction
            if not instruction.merged_from and (notes := said.get(instruction.access_id)):
                is_last = last_copy[instruction.access_id] is instruction  # a remainder loop follows the unrolled one
                self._notes[access.site] = max(notes, key=lambda note: (note.cause == "remainder") == is_last)
        noted = [(access.site, self._notes[access.site]) for access in shown if access and access.site in self._notes]
        self._numbers, self.reasons = dict[str, int](), list[ScalarReason]()
        for text, _ in Counter(note.reason for _, note in noted).most_common():
            own = {site: note for site, note in noted if note.reason == text}
            subjects = dict.fromkeys(str(names.get(site, "access")).partition(" (line")[0] for site in own)
            note, self._numbers[text] = next(iter(own.values())), len(self.reasons)
            self.reasons.append(ScalarReason(listed(list(subjects), 2), note.cause, text, note.blocker_line))

    def number(self, access: Access | None) -> int:
        note = self._notes.get(access.site) if access else None
        return self._numbers.get(note.reason, NO_REASON) if note else NO_REASON

    def blockers(self, side: Executions, own: Sequence[Access], fates: Sequence[Access | None]) -> Array:
        """For each of one side's accesses, the column of the nearest execution of what is in its way."""
        columns: dict[int | None, list[int]] = {}
        for column, access in enumerate(own):
            for access_id, _ in side.keys[access.site]:
                columns.setdefault(access_id, []).append(column)
        found = np.full(len(own), np.nan)
        for column, fate in enumerate(fates):
            if fate and (note := self._notes.get(fate.site)):
                wanted, shift = note.blocker_id, 0.0
                if wanted is None and note.blocker_line is not None:
                    wanted, shift = _access_after(self._sites[fate.site].instruction, note.blocker_line), 0.5
                places = [at - shift for at in columns.get(wanted, ()) if at - shift != column and wanted is not None]
                found[column] = min(places, key=lambda at: abs(at - column), default=np.nan)
        return found


def _access_after(access: Instruction, line: int) -> int | None:
    """A call or fence is not in the trace, so it is found by the access that follows it in the block."""
    has_passed = False
    for each in access.block.instructions:
        if has_passed and each.access_id is not None:
            return each.access_id
        has_passed |= each.opcode in ("call", "fence") and each.location is not None and each.location.line == line
    return None
