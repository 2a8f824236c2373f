"""The first answer to an edit of the passes: the picture and its headline, without all else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL
from layoutviz.pipeline.run import stated_layouts
from layoutviz.pipeline.sketch import SketchedStage
from layoutviz.pipeline.stage import Coverage
from layoutviz.study.reports.report import sketched_report
from layoutviz.study.reports.sampling import sampling_assumptions
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings
from layoutviz.study.views.requests.picture import banks, request_pair, sectors
from layoutviz.study.views.sets.picture import sets, sets_beside
from layoutviz.study.views.stretches import chain_to
from layoutviz.study.views.viewpoint import PictureSource, Scene, Viewpoint
from layoutviz.targets.model import CacheLevel

_MEMORIES: dict[PictureSource, int] = {banks: LOCAL, sectors: GLOBAL}  # that the pictures of a GPU show


@dataclass(frozen=True)
class Sketch:
    """A picture that comes ahead of the results. After the passes, its report has only what the headline needs."""

    scene: Scene
    settings: Settings  # with the ticked passes, and no budget

    @property
    def is_predicted(self) -> bool:
        """Whether it comes from moved addresses, and not from the rewritten code."""
        return self.scene.report.after.is_predicted


def sketch(
    evaluation: Evaluation, passes: Sequence[str], picture: PictureSource, level: CacheLevel, view: Viewpoint
) -> Sketch | None:
    """Returns a sketch of what the passes do to an evaluation without any, or None where that would be no quicker."""
    changed = evaluation.with_passes(passes)
    if not (passes and _can_sketch(evaluation, picture)) or changed.has_figures:
        return None
    caches = evaluation.target.caches[:1] if level.is_tlb else chain_to(evaluation.target, level)
    after = _predicted(evaluation, passes, caches)
    if after is None:
        if evaluation.target.gpu or changed.after is changed.before:
            return None
        after = SketchedStage(changed.after, caches)
    if evaluation.before.coverage is Coverage.CUT_SHORT:  # then the exact figures before the passes are of far more
        evaluation = evaluation.session.evaluate(evaluation.settings, is_preview=False)
    view = replace(view, level=level.name)
    assumptions = sampling_assumptions(after) + evaluation.assumed_inputs
    report = replace(evaluation.report(), after=sketched_report(after, level), assumptions=assumptions)
    if picture is sets:
        data: object = sets_beside(evaluation, view, after)
    else:
        data = request_pair(evaluation, view, after, _MEMORIES[picture])
    scene = Scene(report, evaluation.target, level, view, picture, data, evaluation.threads, has_passes=True)
    return Sketch(scene, replace(changed.settings, budget=None))


def _can_sketch(evaluation: Evaluation, picture: PictureSource) -> bool:
    kernel = evaluation.before.kernel
    if kernel is None:
        return False
    if evaluation.target.gpu:
        return picture in _MEMORIES and kernel.launch is not None
    return picture is sets and kernel.launch is None


def _predicted(evaluation: Evaluation, passes: Sequence[str], caches: Sequence[CacheLevel]) -> SketchedStage | None:
    """Returns the stage after the passes, if the last one only moves data and can say where to."""
    stated = stated_layouts(passes[-1], evaluation.with_passes(passes[:-1]).after, evaluation.session.plugins)
    if stated is None:
        return None
    source, setups = stated
    stage = SketchedStage(source, caches, setups)
    return None if stage.could_mislead else stage
