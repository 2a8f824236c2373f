"""Finds out whether a pass has changed the layout of something that code outside the module sees."""

from __future__ import annotations

from layoutviz.pipeline.context import Context
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.pipeline.run import PassRun
from layoutviz.transform.layouts.uses import Uses


def why_wrong_for_callers(run: PassRun) -> str:
    """Names the first such object, and says who sees it. Returns "" if there is none, or the user asked for what-if."""
    if run.is_what_if_by_name or not run.rearranged or not run.described:
        return ""
    assert run.stage.kernel
    pass_name = parse_pass_text(run.text)[0]
    uses = Uses.of_each(Context(run.described, pass_name))
    for name in run.rearranged:
        is_moved = name in uses and run.stage.kernel.setup(name).layout != run.described.arrays[name].layout
        if is_moved and (reason := uses[name].visibility() or uses[name].escape()):
            return f"{pass_name} changed the layout of {name}, but {reason}"
    return ""
