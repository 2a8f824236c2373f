"""Models nearly all stores at once, so that a long run is not repeated for each one that turns out to matter."""

from __future__ import annotations

from copy import copy

from layoutviz.engine.trace.plan.likely_stores import has_linked_data
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.survey.survey import Survey, made_up_inputs

_ROWS_OF_A_LATE_RESTART = 300_000


def needs_all_stores(survey: Survey) -> bool:
    """Tells whether `AllStores` is worth its one try, for a survey that must start again.

    It is if that has come far, or is about to compile a whole program with linked data.
    """
    state, hints = survey.state, survey.state.kernel.hints
    is_linked = (
        hints.likely_stores and state.kernel.function.name == "main" and has_linked_data(state.planner.modelled_stores)
    )
    is_long = bool(state.memory.feedback.compiled_code) and survey.rows > _ROWS_OF_A_LATE_RESTART
    return bool(is_long or is_linked) and state.may_model_more and not hints.has_tried_all_stores


class AllStores:
    """Making it models the stores, but for those in loops that can stay runs. Later stages inherit that.

    Some of them decide nothing. So it must be taken back if the run then fails, or rests on more made-up inputs.
    """

    def __init__(self, survey: Survey) -> None:
        self._hints = hints = survey.state.kernel.hints
        hints.has_tried_all_stores = True
        self._earlier_hints = {name: copy(part) for name, part in vars(hints).items()}
        self._earlier_inputs = made_up_inputs(survey)
        hints.watches_all = True
        survey.state.planner.model_all_stores(except_at=_sites_in_runs(survey.state))

    def did_harm(self, survey: Survey) -> bool:
        return not self._earlier_inputs.issuperset(made_up_inputs(survey))

    def take_back(self) -> None:
        """Restores the kernel's hints. The next run needs a new planner too."""
        vars(self._hints).update(self._earlier_hints)


def _sites_in_runs(state: RunState) -> set[int]:
    routines = (facts for facts in state.memory.feedback.facts.values() if facts.batchable)
    loops = (facts.of(header) for facts in routines for header in facts.loop_at)
    nodes = (node for loop in loops if loop.moving_ops is not None for node in loop.order)
    return {op.detail for node in nodes for op in node.ops if op.kind == "access"}
