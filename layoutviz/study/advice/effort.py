"""Decides how much of a run advice simulates. All limits are counts of accesses, so that every run decides alike."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.survey.surveyor import Surveyor
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.study.inputs.launches import loop_allowance, sampled
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings

_USUAL_SECONDS = 10.0  # for the whole command
# The passes simulate some thirty versions of the code between them, and the best few are then simulated again.
# These are the shares of the command's time that one simulation gets.
_RANKING_SHARE, _CONFIRMING_SHARE = 1 / 200, 1 / 20
_SHORT_RUN = 8  # a run up to so many times as long as the ranking's sample is not sampled at all
_EXACT_SPEED = 6  # an exact count of misses takes short cuts, and gets through so many times the accesses
_GPU_SLOWNESS = 3  # forming a warp's requests makes each access take so many times as long


def _with_share(settings: Settings, share: float) -> Settings:
    """Returns the settings for a simulation that gets that share of the command's time."""
    return replace(settings, budget=(settings.budget or _USUAL_SECONDS) * share, shortens_loops=True)


def for_ranking(evaluation: Evaluation) -> Evaluation:
    """Returns the evaluation on which the passes search: one on a small sample, unless the run is short."""
    if evaluation.program is None:
        return evaluation
    rough = evaluation.session.evaluate(_with_share(evaluation.settings, _RANKING_SHARE))
    assert rough.settings.sample
    most = _SHORT_RUN * rough.settings.sample // (_GPU_SLOWNESS if rough.target.gpu else 1)
    return evaluation.exact if _ends_within(rough.before, most) else rough


def _ends_within(stage: Stage, accesses: int) -> bool:
    """Tells whether the whole run, of which the stage may have only a sample, makes at most so many accesses."""
    if stage.coverage is Coverage.WHOLE:
        return True
    if stage.coverage is not Coverage.CUT_SHORT:
        return _whole_length(stage) <= accesses

    def is_too_long(survey: Survey) -> bool:
        return bool(survey.counts.sum() > accesses)

    whole = replace(stage.trace.kernel, sample=None)
    return not is_too_long(Surveyor(whole, stage.checkpoint, Tuning(), is_too_long).run()[0])


def _whole_length(stage: Stage) -> int:
    """Returns about how many accesses the whole run makes, unless it was cut short."""
    weights = stage.trace.site_weights
    return stage.scaled(round(sum(count * weights.get(site, 1) for site, count in enumerate(stage.trace.site_counts))))


def for_confirming(stage: Stage, original: Stage, settings: Settings) -> Stage:
    """Returns a stage of the ranking with its whole run if the time allows, and otherwise with a larger sample.

    The code before the passes, `original`, decides which, so that both sides are treated alike.
    """
    kernel, sample = stage.trace.kernel, _with_share(settings, _CONFIRMING_SHARE).sample
    assert sample
    if kernel.launch:
        kernel = replace(kernel, launch=_larger_launch(original, sample, all_groups=settings.all_groups).launch)
    elif original.coverage is not Coverage.CUT_SHORT and original.trace.length <= sample * _EXACT_SPEED:
        kernel = replace(kernel, sample=None)
    else:
        kernel = replace(kernel, sample=sample)
    return Stage(kernel, stage.given_target, stage.checkpoint, stage.whole_program)


def _larger_launch(stage: Stage, sample: int, *, all_groups: bool) -> Kernel:
    """Returns the stage's kernel with as much of its launch as the sample has room for."""
    kernel = stage.trace.kernel
    assert kernel.launch
    whole = replace(kernel.launch, sampled=None, loop_allowance=None)
    if all_groups or _whole_length(stage) <= sample:
        return replace(kernel, launch=whole)
    sample //= _GPU_SLOWNESS
    shortened = replace(whole, loop_allowance=loop_allowance(sample) if stage.given_target.gpu else None)
    return sampled(replace(kernel, launch=shortened, sample=sample), stage.checkpoint)
