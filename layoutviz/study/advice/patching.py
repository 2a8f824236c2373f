"""Gives a trial its patch, if one can be written that keeps the results and has the gain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from layoutviz.pipeline.context import Change, Remark
from layoutviz.pipeline.edits import Edit
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.detect import kind_of
from layoutviz.study.advice.suggestions import Suggestion
from layoutviz.study.advice.trials import Figures, Trial
from layoutviz.study.causes.guessed_placement import may_depend_on_guess, placed_otherwise
from layoutviz.study.patches.patch import NoPatch, Patch
from layoutviz.study.session import Evaluation

_LEAST_SHARE_OF_GAIN = 0.5
_NEARLY_AS_FAST = 1.1


def suggestion_with_patch(trial: Trial, ranking: Evaluation) -> Suggestion:
    """Returns the trial's suggestion, with a patch or with the reason why there is none."""
    suggestion = replace(trial.suggestion(), changes=_in_its_language(trial.changes, ranking))
    try:
        patch = trial.patch or _patch(trial, ranking)
    except NoPatch as reason:
        return replace(suggestion, no_patch=f"There is no patch, since {reason}.")
    return replace(suggestion, patch=patch.diff, source_patch=patch)


def judged_by_patch(trial: Trial, ranking: Evaluation) -> Trial:
    """Returns the trial with the figures of its patched source. Without one, it keeps those of the IR."""
    from layoutviz.study.patches.writing import proved_patch  # the parsers take time to load

    try:
        patch, stage = proved_patch(ranking, _edits(trial, ranking))
    except NoPatch as reason:
        return replace(trial, remarks=(*trial.remarks, Remark("", "missed", f"There is no patch, since {reason}.")))
    if stage is None:
        return trial
    return replace(trial.with_figures(Figures.of(ranking.after), Figures.of(stage)), patch=patch, is_inlined=False)


def stage_of_patch(patch: Patch, ranking: Evaluation) -> Stage:
    from layoutviz.study.patches.draft import Draft
    from layoutviz.study.patches.proof import patched_evaluation

    return patched_evaluation(Draft(ranking), patch).before


def with_a_patch_first(best_first: list[Suggestion]) -> list[Suggestion]:
    """Lets the best suggestion that has a patch lead, if the one without is hardly faster."""
    patched = next((suggestion for suggestion in best_first if suggestion.patch), None)
    if patched is None or patched.predicted_speedup * _NEARLY_AS_FAST < best_first[0].predicted_speedup:
        return best_first
    return [patched, *(suggestion for suggestion in best_first if suggestion is not patched)]


def without_repeated_patches(best_first: list[Suggestion]) -> list[Suggestion]:
    """Leaves out each suggestion whose patch is that of a better one, as two strategies of a pass may give."""
    patches = [suggestion.patch for suggestion in best_first]
    return [
        suggestion
        for rank, suggestion in enumerate(best_first)
        if not (suggestion.patch and suggestion.patch in patches[:rank])
    ]


def _in_its_language(changes: Sequence[Change], ranking: Evaluation) -> list[Change]:
    """Keeps NumPy only for a spec or IR, either of which may stand for NumPy code, and IR only for IR."""
    assert ranking.program
    is_ir = kind_of(ranking.settings.file, ranking.settings.text) == "ir"
    if is_ir:
        return list(changes)
    return [replace(change, ir="", numpy=change.numpy if ranking.program.arrays else "") for change in changes]


def _patch(trial: Trial, ranking: Evaluation) -> Patch:
    from layoutviz.study.patches.proof import with_placement
    from layoutviz.study.patches.writing import proved_patch  # the parsers take time to load

    patch, stage = proved_patch(ranking, _edits(trial, ranking))
    if stage is None and patch.left_out:
        raise NoPatch(patch.left_out[0])
    if stage is None:
        return patch
    by_passes = ranking.run_in_turn(trial.passes, ranking.after)[-1].stage
    stage = with_placement(stage, patch, by_passes)
    least_gain = min(trial.gain, _gain(ranking.before, by_passes)) * _LEAST_SHARE_OF_GAIN
    if _gain(ranking.before, stage) >= least_gain:
        has_gaps = any(setup.gap or setup.shift for setup in stage.trace.kernel.setups.values())
        return replace(patch, addresses=_addresses(stage)) if has_gaps else patch
    # Longer arrays make gaps only if they lie one after another, and new ones may meet by chance at guessed addresses.
    if may_depend_on_guess(stage):
        as_linked = placed_otherwise(stage)
        if _gain(placed_otherwise(ranking.before), as_linked) >= least_gain:
            return replace(patch, addresses=_addresses(as_linked))
    raise NoPatch(next(iter(patch.left_out), "the changed text, once compiled, does not have the gain"))


def _addresses(stage: Stage) -> dict[str, int]:
    """Returns where the objects lie that the code does not allocate itself."""
    in_use = [placed for placed in stage.trace.objects if placed.touched]
    return {placed.name: placed.address for placed in in_use if placed.extent.kind in ("global", "argument")}


def _edits(trial: Trial, ranking: Evaluation) -> list[Edit]:
    """Returns the edits of the user's own passes and of the trial's, since the source has had neither."""
    earlier = [run for run in ranking.runs if run.changes or any(remark.kind == "applied" for remark in run.remarks)]
    changes = [*(change for run in earlier for change in run.changes), *trial.changes]
    for name in [*(run.name for run in earlier), *trial.pass_names]:
        stated = [change.edit for change in changes if change.pass_name == name]
        if not stated or None in stated:
            raise NoPatch(f"what {name} did here has no counterpart that can be written in the source")
    return [change.edit for change in changes if change.edit]


def _gain(before: Stage, after: Stage) -> float:
    old = Figures.of(before)
    return 1 - Figures.of(after).comparable_to(old).cost / max(old.cost, 1)
