"""Decides how much of a run advice simulates. All limits are counts of accesses, so that every run decides alike."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.study.inputs.launches import sampled
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Settings

_USUAL_SECONDS = 10.0  # for the whole command
# The passes simulate some thirty versions of the code between them, and the best few are then simulated again.
# These are the shares of the command's time that one simulation gets.
_RANKING_SHARE, _CONFIRMING_SHARE = 1 / 200, 1 / 16
_SHORT_RUN = 8  # a run up to so many times as long as the ranking's sample is not sampled at all
_EXACT_SPEED = 5  # an exact count of misses takes short cuts, and gets through so many times the accesses


def _sample(settings: Settings, share: float) -> int:
    """Returns the accesses that can be simulated in that share of the command's time."""
    sample = replace(settings, budget=(settings.budget or _USUAL_SECONDS) * share).sample
    assert sample
    return sample


def for_ranking(evaluation: Evaluation) -> Evaluation:
    """Returns the evaluation on which the passes search: one on a small sample, unless the run is short."""
    settings = evaluation.settings
    if evaluation.program is None:
        return evaluation
    budget = (settings.budget or _USUAL_SECONDS) * _RANKING_SHARE
    rough = evaluation.session.evaluate(replace(settings, budget=budget))
    stage = rough.before
    is_short = stage.scaled(stage.trace.length) <= _SHORT_RUN * _sample(settings, _RANKING_SHARE)
    if stage.coverage is Coverage.WHOLE or (is_short and stage.coverage is not Coverage.CUT_SHORT):
        return evaluation.exact
    return rough


def for_confirming(stage: Stage, settings: Settings) -> Stage:
    """Returns a ranking's stage with its whole run if the time allows, and otherwise with a larger sample."""
    kernel, sample = stage.kernel, _sample(settings, _CONFIRMING_SHARE)
    assert kernel
    if kernel.launch:
        whole = replace(kernel, sample=sample, launch=replace(kernel.launch, sampled=None))
        kernel = whole if settings.all_groups else sampled(whole, stage.checkpoint)
    elif stage.coverage is not Coverage.CUT_SHORT and stage.trace.length <= sample * _EXACT_SPEED:
        kernel = replace(kernel, sample=None)
    else:
        kernel = replace(kernel, sample=sample)
    return Stage(kernel, stage.target, stage.checkpoint, stage.whole_program)
