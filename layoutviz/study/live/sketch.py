"""The first answer to an edit of the passes: the picture of the sets and its headline, without all else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from layoutviz.pipeline.run import stated_layouts
from layoutviz.pipeline.sketch import SketchedStage
from layoutviz.pipeline.stage import Coverage
from layoutviz.study.reports.report import PREDICTED, sketched_report
from layoutviz.study.reports.sampling import sampling_assumptions
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings
from layoutviz.study.views.sets.picture import sets, sets_beside
from layoutviz.study.views.stretches import chain_to
from layoutviz.study.views.viewpoint import Scene, Viewpoint
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class Sketch:
    """A picture that comes ahead of the results. After the passes, its report has only the objects and one level."""

    scene: Scene
    settings: Settings  # with the ticked passes, and no budget

    @property
    def is_predicted(self) -> bool:
        """Whether it comes from moved addresses, and not from the rewritten code."""
        return self.scene.report.after.level(self.scene.level.name).no_error_reason == PREDICTED


def sketch(evaluation: Evaluation, passes: Sequence[str], level: CacheLevel, view: Viewpoint) -> Sketch | None:
    """Returns a sketch of what the passes do to an evaluation without any, or None where that would be no quicker."""
    changed = evaluation.with_passes(passes)
    if not (passes and evaluation.program) or changed.has_figures:
        return None
    if evaluation.target.gpu or evaluation.before.trace.kernel.launch:
        return None
    caches = evaluation.target.caches[:1] if level.is_tlb else chain_to(evaluation.target, level)
    after = _predicted(evaluation, passes, caches)
    if after is None:
        if changed.after is changed.before:
            return None
        after = SketchedStage(changed.after, caches)
    if evaluation.before.coverage is Coverage.CUT_SHORT:  # then the exact figures before the passes are of far more
        evaluation = evaluation.session.evaluate(evaluation.settings, is_preview=False)
    view = replace(view, level=level.name)
    assumptions = sampling_assumptions(after) + evaluation.assumed_inputs
    report = replace(evaluation.report(), after=sketched_report(after, level), assumptions=assumptions)
    scene = Scene(report, evaluation.target, level, view, sets, sets_beside(evaluation, view, after))
    return Sketch(scene, replace(changed.settings, budget=None))


def _predicted(evaluation: Evaluation, passes: Sequence[str], caches: Sequence[CacheLevel]) -> SketchedStage | None:
    """Returns the stage after the passes, if the last one only moves data and can say where to."""
    stated = stated_layouts(passes[-1], evaluation.with_passes(passes[:-1]).after, evaluation.session.plugins)
    if stated is None:
        return None
    source, setups = stated
    stage = SketchedStage(source, caches, setups)
    return None if stage.outgrows_a_level else stage
