"""Hands each edit to its writer, and has the result proved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from layoutviz.errors import LayoutvizError
from layoutviz.pipeline.edits import Edit, FuseLoops, ReorderLoops, SetChunkSize, StateAlignments, SwapIndices
from layoutviz.pipeline.stage import Stage
from layoutviz.study.patches.chunk_size import write_chunk_sizes
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.gpu.alignments import write_alignments
from layoutviz.study.patches.gpu.thread_indices import write_swaps
from layoutviz.study.patches.layouts.writer import LAYOUT_EDITS, write_layouts
from layoutviz.study.patches.loops.rounds import write_loops
from layoutviz.study.patches.patch import NoPatch, Patch
from layoutviz.study.patches.proof import patched_stage
from layoutviz.study.session import Evaluation

Writer = Callable[[Draft, Sequence[Any]], None]

# Each writer gets all the edits of its kinds at once, in the order of the passes. Those for layouts come first,
# so that a writer that copies a loop's body copies their changes with it.
WRITERS: list[tuple[tuple[type[Edit], ...], Writer]] = [
    (LAYOUT_EDITS, write_layouts),
    ((SwapIndices,), write_swaps),
    ((StateAlignments,), write_alignments),
    ((SetChunkSize,), write_chunk_sizes),
    ((ReorderLoops, FuseLoops), write_loops),
]


def proved_patch(evaluation: Evaluation, edits: Sequence[Edit]) -> tuple[Patch, Stage | None]:
    """Returns the patch for these edits, and the stage of the patched text if there can be one. Raises `NoPatch`."""
    draft = Draft(evaluation)
    known = tuple(kind for kinds, _ in WRITERS for kind in kinds)
    if not all(isinstance(edit, known) for edit in edits):
        raise NoPatch("this kind of change cannot be written in the source")
    try:
        for kinds, write in WRITERS:
            if selected := [edit for edit in edits if isinstance(edit, kinds)]:
                write(draft, selected)
    except LayoutvizError as error:
        raise NoPatch(f"the source cannot be read ({error})") from None
    except RecursionError:
        raise NoPatch("the source is nested too deeply to be followed") from None
    patch = draft.patch()
    if not patch.files:
        raise NoPatch(next(iter(draft.left_out), "the source cannot state that change"))
    return patch, patched_stage(draft, patch)
