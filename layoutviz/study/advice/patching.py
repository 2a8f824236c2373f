"""Gives a trial its patch, if one can be written that keeps the results and has the gain."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.pipeline.edits import Edit
from layoutviz.pipeline.stage import Stage
from layoutviz.study.advice.suggestions import Suggestion
from layoutviz.study.advice.trials import Figures, Trial
from layoutviz.study.patches.patch import NoPatch, Patch
from layoutviz.study.session import Evaluation

_LEAST_SHARE_OF_GAIN = 0.5


def suggestion_with_patch(trial: Trial, ranking: Evaluation) -> Suggestion:
    """Returns the trial's suggestion, with a patch or with the reason why there is none."""
    suggestion = trial.suggestion()
    try:
        patch = _patch(trial, ranking)
    except NoPatch as reason:
        return replace(suggestion, no_patch=f"There is no patch, since {reason}.")
    return replace(suggestion, patch=patch.diff, source_patch=patch)


def _patch(trial: Trial, ranking: Evaluation) -> Patch:
    from layoutviz.study.patches.writing import proved_patch  # the parsers take time to load

    patch, stage = proved_patch(ranking, _edits(trial, ranking))
    if stage is not None:
        _check_gain(stage, trial, ranking)
    return patch


def _edits(trial: Trial, ranking: Evaluation) -> list[Edit]:
    """Returns the edits of the user's own passes and of the trial's, since the source has had neither."""
    earlier = [run for run in ranking.runs if run.changes or any(remark.kind == "applied" for remark in run.remarks)]
    changes = [*(change for run in earlier for change in run.changes), *trial.changes]
    for name in [*(run.name for run in earlier), *trial.pass_names]:
        stated = [change.edit for change in changes if change.pass_name == name]
        if not stated or None in stated:
            raise NoPatch(f"what {name} did here has no counterpart that can be written in the source")
    return [change.edit for change in changes if change.edit]


def _check_gain(patched: Stage, trial: Trial, ranking: Evaluation) -> None:
    """Simulates the patched text on the ranking's sample. The passes say where objects lie, as code cannot."""
    kernel = patched.trace.kernel
    setups = dict(kernel.setups)
    for name, stated in ranking.run_in_turn(trial.passes, ranking.after)[-1].stage.trace.kernel.setups.items():
        setups[name] = replace(kernel.setup(name), gap=stated.gap, shift=stated.shift)
    before = Figures.of(ranking.before)
    after = Figures.of(patched.changed_to(replace(kernel, setups=setups))).comparable_to(before)
    if 1 - after.cost / before.cost < trial.gain * _LEAST_SHARE_OF_GAIN:
        raise NoPatch("the changed text, once compiled, does not have the gain")
