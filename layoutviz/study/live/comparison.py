"""Compares the window's present state with an earlier one: another text, argument, target or file.

The two sides of the passes share one evaluation. Any other comparison has two, each with a scene of its own.
"""

from __future__ import annotations

import hashlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from layoutviz.errors import InputError, LayoutvizError
from layoutviz.files import file_version
from layoutviz.pipeline.store import Key
from layoutviz.readers.program import Program
from layoutviz.readers.recorded import Recording
from layoutviz.readers.source_files import source_text
from layoutviz.study.reports.report import Report
from layoutviz.study.session import Evaluation
from layoutviz.study.settings import Reading, Settings
from layoutviz.study.views.choosing import can_draw
from layoutviz.study.views.requests.picture import PickedViewpoint
from layoutviz.study.views.viewpoint import Scene

_READING = Key[Reading]("reading")
_LOST = "its files have changed, and their earlier state is no longer at hand"
_LONGEST_IN_A_TITLE = 16
_UNSET = "default"
_OTHER_TEXT = "original", "changed"


@dataclass(frozen=True)
class InputVersion:
    """Tells apart the states that an input's files have had on the disk."""

    code: str  # a digest for the files that a `Reading` holds
    data: Hashable  # for the files that are read as they are needed: a trace, or the contents of arrays


@dataclass(frozen=True)
class Baseline:
    """The earlier state to compare with."""

    settings: Settings  # with its passes
    version: InputVersion | None = None  # None for the files as they are now
    conflicts: Mapping[str, int] = field(default_factory=dict)  # by level; they count in choosing the level to show
    edit: str = ""  # the kind of edit that led away from it. More edits of that kind keep it
    is_pinned: bool = False  # then every edit keeps it, and so does another file
    budget: float | None = None  # keeps it an estimate while the present state is made exact


@dataclass(frozen=True)
class Comparison:
    """The results of a baseline, and how the present state differs from it."""

    report: Report
    scene: Scene | None  # None if it lacks the present picture or level
    differences: list[tuple[str, str]]  # each in a few words: as it was, and as it is
    is_pinned: bool
    is_sampled: bool  # whether it could differ without the budget

    @property
    def names(self) -> tuple[str, str]:
        """What the two sides are called."""
        return ("Pinned", "Now") if self.is_pinned else ("Before", "After")

    @property
    def titles(self) -> tuple[str, str]:
        """What differs between the two sides, if that takes only a few letters; else their names."""
        (old, new), *others = self.differences
        if others or max(len(old), len(new)) > _LONGEST_IN_A_TITLE or (old, new) == _OTHER_TEXT:
            return self.names
        return old, new


def baseline_after_edit(present: Baseline | None, shown: Baseline | None, edit: str) -> Baseline | None:
    """Returns what to compare with after an edit, given the present baseline and the state that is on the screen.

    One thing varies at a time: a new kind of edit is compared with the state just before it. While passes are ticked,
    their own two sides are the comparison.
    """
    if present and (present.is_pinned or present.edit == edit):
        return present
    return replace(shown, edit=edit) if shown and not shown.settings.passes else None


def keep_reading(evaluation: Evaluation, report: Report) -> InputVersion:
    """Keeps the input as it was read, in case it becomes a baseline, and returns its version."""

    def with_its_texts() -> Reading:
        reading = evaluation.reading
        if not isinstance(program := reading.opened, Program):
            return reading
        files = {site.label.file for site in report.before.sites if site.label.file}
        texts = {file: source_text(program, file) for file in files}
        return replace(reading, opened=replace(program, sources={**program.sources, **texts}))

    version = _version_of(evaluation)
    evaluation.session.readings.get(_READING.of(version.code), with_its_texts)
    return version


def _version_of(evaluation: Evaluation) -> InputVersion:
    reading, settings = evaluation.reading, evaluation.settings
    stamps = dict(reading.opened.file_stamps) if isinstance(reading.opened, Program) else {}
    code = repr((reading.sources_version, settings.compiler_flags, reading.target, stamps, settings.function))
    return InputVersion(hashlib.sha256(code.encode()).hexdigest(), _data_version(evaluation))


def _data_version(evaluation: Evaluation) -> Hashable:
    """Returns the versions of the files that are read only during the run: the data, and a recording."""
    read_later = list(evaluation.settings.data.values())
    if isinstance(evaluation.reading.opened, Recording):
        read_later.append(evaluation.settings.file)
    return tuple(map(file_version, read_later))


def compare(baseline: Baseline, now: Evaluation, scene: Scene) -> Comparison | None:
    """Returns the baseline's results, with the picture of the present scene; None if nothing is worth comparing.

    Raises `InputError` if the baseline cannot be evaluated any more.
    """
    earlier = _evaluation_of(baseline, now)
    if not baseline.is_pinned and _replaces_a_guess(earlier, now):
        return None
    report = earlier.report()
    old, new = _facts(earlier, report), _facts(now, scene.report)
    is_other_file = earlier.settings.files != now.settings.files
    differences = [_names_of_files(earlier.settings, now.settings)] if is_other_file else []
    for lead in old | new:
        is_worth_naming = not is_other_file or (lead in old and lead in new)  # other code has other arguments
        if old.get(lead) != new.get(lead) and is_worth_naming:
            differences.append((f"{lead}{old.get(lead, _UNSET)}", f"{lead}{new.get(lead, _UNSET)}"))
    if not is_other_file and _has_other_contents(earlier, now) and report.after != scene.report.after:
        differences.insert(0, _OTHER_TEXT)
    if not differences:
        return None
    return Comparison(
        report, _same_picture(earlier, report, scene), differences, baseline.is_pinned, earlier.is_sampled
    )


def _evaluation_of(baseline: Baseline, now: Evaluation) -> Evaluation:
    session, version = now.session, baseline.version
    reading = session.readings.peek(_READING.of(version.code)) if version else None
    settings = replace(baseline.settings, budget=baseline.budget or now.settings.budget, reading=reading)
    earlier = session.evaluate(settings, is_preview=settings.budget is not None)
    if version and _version_of(earlier) != version:  # a new worker has to read the disk again
        raise InputError(_LOST)
    return earlier


def _replaces_a_guess(earlier: Evaluation, now: Evaluation) -> bool:
    """Tells whether the user has given a value that was guessed before. Nobody wants to compare with the guess."""

    def guesses(evaluation: Evaluation) -> int:
        return len(evaluation.assumed_inputs) + sum(parameter.is_guessed for parameter in evaluation.parameters)

    return guesses(now) < guesses(earlier) and not _has_other_contents(earlier, now)


def _has_other_contents(earlier: Evaluation, now: Evaluation) -> bool:
    """Tells whether the text, a header, the data or the target's own file differs."""
    old, new = earlier.reading, now.reading
    if _data_version(earlier) != _data_version(now) and earlier.settings.data == now.settings.data:
        return True
    if earlier.settings.target == now.settings.target and old.target != new.target:
        return True
    if isinstance(old.opened, Program) and isinstance(new.opened, Program):
        old_stamps, new_stamps = old.opened.file_stamps, new.opened.file_stamps
        if any(new_stamps.get(file, stamp) != stamp for file, stamp in old_stamps.items()):
            return True
    return old.sources_version != new.sources_version


def _same_picture(earlier: Evaluation, report: Report, like: Scene) -> Scene | None:
    level = next((level for level in earlier.target.levels_and_tlb if level.name == like.level.name), None)
    if level is None or not can_draw(like.source, is_gpu=bool(report.before.gpu), threads=earlier.threads):
        return None
    view = like.view
    try:
        data = like.source(earlier, view)
    except LayoutvizError:  # it lacks the access or the thread that was chosen
        view = PickedViewpoint(level=level.name)
        data = like.source(earlier, view)
    return Scene(report, earlier.target, level, view, like.source, data, earlier.threads, bool(earlier.settings.passes))


def _facts(evaluation: Evaluation, report: Report) -> dict[str, object]:
    """Returns all that the user can set, each under the words that lead up to its value."""
    settings, kernel = evaluation.settings, evaluation.before.kernel
    facts: dict[str, object] = {"function ": report.function, "on ": report.target}
    facts |= {f"{name} = ": value for name, value in report.arguments.items()}
    facts |= {f"{name} at ": hex(address) for name, address in settings.place.items()}
    facts |= {f"{name} from ": Path(str(source)).name for name, source in settings.data.items()}
    facts |= {"caches ": " ".join(settings.caches), "flags ": " ".join(settings.compiler_flags)}
    facts |= {"threads: ": evaluation.threads, "passes: ": " ".join(settings.passes) or "none"}
    facts["loop limit "] = settings.loop_limit
    if kernel and (launch := kernel.launch):
        facts |= {"grid ": launch.grid, "block ": launch.block, "groups: ": "all" if settings.all_groups else "some"}
    return {lead: value for lead, value in facts.items() if value not in ("", None)}


def _names_of_files(old: Settings, new: Settings) -> tuple[str, str]:
    """Returns the names of two inputs, with their folders only if that is what tells them apart."""
    old_name, new_name = Path(old.file).name, Path(new.file).name
    return (old_name, new_name) if old_name != new_name else (old.file, new.file)
