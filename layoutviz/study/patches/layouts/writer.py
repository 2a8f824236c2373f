"""Hands the edits of layouts to the writers for C, or to the one for specs."""

from __future__ import annotations

from collections.abc import Sequence

from layoutviz.pipeline.edits import Edit, Gap, PadRows, Regroup, SpreadElements, SwizzleRows, UseHugePages
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.layouts.field_split import write_regroupings
from layoutviz.study.patches.layouts.gaps import write_gaps
from layoutviz.study.patches.layouts.huge_pages import write_huge_pages
from layoutviz.study.patches.layouts.own_lines import OWN_LINE_EDITS, write_own_lines
from layoutviz.study.patches.layouts.pads import write_pads
from layoutviz.study.patches.layouts.specs import write_into_spec
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.layouts.swizzles import write_swizzles
from layoutviz.study.patches.patch import NoPatch

LAYOUT_EDITS = (PadRows, Gap, Regroup, SwizzleRows, UseHugePages, *OWN_LINE_EDITS)
_MOVING = (PadRows, Regroup, SwizzleRows, SpreadElements)


def write_layouts(draft: Draft, edits: Sequence[Edit]) -> None:
    moved = [edit.object for edit in dict.fromkeys(edits) if isinstance(edit, _MOVING)]
    if twice := [name for name in moved if moved.count(name) > 1]:
        raise NoPatch(f"{twice[0]} would get two new layouts in turn")
    if draft.is_spec:
        write_into_spec(draft, edits)
        return
    subject = Subject(draft)
    write_pads(subject, [edit for edit in edits if isinstance(edit, PadRows)])
    write_swizzles(subject, [edit for edit in edits if isinstance(edit, SwizzleRows)])
    subject.rewriter.finish()
    write_own_lines(subject, edits)
    write_gaps(subject, [edit for edit in edits if isinstance(edit, Gap)])
    write_huge_pages(subject, [edit for edit in edits if isinstance(edit, UseHugePages)])
    write_regroupings(subject, [edit for edit in edits if isinstance(edit, Regroup)])
    subject.finish()
