"""One function for each command, which `main` finds by name. Each returns its exit status."""

from __future__ import annotations

import json
import re
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from layoutviz.cli import next_steps
from layoutviz.cli.advice_text import advice_text
from layoutviz.cli.arguments import VIEWS
from layoutviz.cli.patch_output import print_patch
from layoutviz.cli.piped import with_piped_input
from layoutviz.cli.progress import ProgressLine
from layoutviz.cli.report_text import report_text
from layoutviz.cli.result_text import (
    lackey_text,
    measurement_text,
    plugins_text,
    sweep_csv,
    sweep_text,
    verification_text,
)
from layoutviz.cli.text import ERASE_LINE, printable, section, table, warn
from layoutviz.engine.kernel.kernel import DEFAULT_LOOP_LIMIT
from layoutviz.engine.progress import Checkpoint, no_checkpoint
from layoutviz.errors import InputError, UsageError, unknown
from layoutviz.hosting.faults import has_open_note
from layoutviz.plugin.cache_levels import runnable_target
from layoutviz.plugin.discovery import Failure, Registry
from layoutviz.readers import examples as bundled
from layoutviz.study.opening import resolved, stored
from layoutviz.study.projects.format import is_lesson
from layoutviz.study.reports.addressing import MEASURES
from layoutviz.study.reports.gpu_report import GPU_FIGURES
from layoutviz.study.reports.report import COUNTED_FIGURES, LEVEL_FIGURES, StageReport
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings, parse_address, parse_extents, parse_number
from layoutviz.targets.catalogue import CALIBRATED, DEFAULT_TARGET, find_target, target_names

_CHECK_FAILED = 3

# A command imports what it alone needs inside its function, so that the others start sooner.


def _say(*lines: str) -> None:
    print(printable("\n".join(lines)))


def _json(result: Any) -> str:
    return json.dumps(result.to_json(), indent=1)


def _warn_of(failures: list[Failure]) -> None:
    for failure in failures:
        warn(f"{failure.message}; it is left out\n{failure.traceback}".rstrip())


def _typed(options: Namespace) -> Settings:
    """Returns the settings on the command line. It opens nothing."""
    place = {name: parse_address(name, text) for name, text in options.place}
    return Settings(
        file=options.file or "",
        more_files=tuple(options.more_files),
        function=options.function,
        args={name: parse_number(name, text) for name, text in options.arg},
        place=place,
        data=dict(options.data),
        target=options.target or DEFAULT_TARGET,
        caches=tuple(options.cache),
        passes=tuple(options.passes),
        compiler_flags=tuple(options.compiler_flags),
        loop_limit=max(options.loop_limit or DEFAULT_LOOP_LIMIT, 1),
        grid=None if options.grid is None else parse_extents("--grid", options.grid),
        block=None if options.block is None else parse_extents("--block", options.block),
        all_groups=options.all_groups,
        threads=options.threads,
        budget=getattr(options, "budget", None),
    )


def _given(options: Namespace) -> Settings:
    """Returns the typed settings, with what is piped in. If they name a project or a lesson, it is not opened yet."""
    return with_piped_input(_typed(options))


def _progress(options: Namespace) -> ProgressLine:
    has_budget = getattr(options, "budget", None)
    return ProgressLine(hint="" if has_budget else "still working out exact figures; --budget 1 estimates them at once")


def _evaluate(options: Namespace, checkpoint: Checkpoint = no_checkpoint) -> Evaluation:
    return Session(checkpoint).evaluate(resolved(_given(options)))


def window(options: Namespace) -> int:
    """Opens the window. Where there can be none, it prints the report, or else the list of examples."""
    from layoutviz.gui.availability import missing_display, missing_libraries

    if reason := missing_display() or missing_libraries(on_screen=True):
        warn(f"no window: {reason}")
        if not options.file:
            return examples(options)
        return report(Namespace(**vars(options), json=False, verbose=False, misses_only=False, fail_above=[]))
    from layoutviz.gui.app import run
    from layoutviz.study.views.view_flags import viewpoint_from

    return run(_given(options), options.view, viewpoint_from(options.view or "sets", vars(options)))


def _figure(stage: StageReport, name: str) -> int:
    """Returns the figure that `--fail-above` means by a name such as `loads` or `l1.conflict`."""
    parts = {"": stage, "addressing": stage.addressing, "gpu": stage.gpu}
    levels = {level.name.lower(): level for level in stage.levels_and_tlb}
    part, _, key = name.rpartition(".")
    return getattr(levels.get(part) or parts[part], key) or 0


def _figure_names(evaluation: Evaluation, *, classify: bool) -> list[str]:
    """Returns the names that `--fail-above` accepts, so that a wrong one is refused before the simulation."""
    target = evaluation.target
    names = ["loads", "stores", "cost"] if classify else ["loads", "stores"]
    if target.gpu:
        names += [f"gpu.{key}" for key in GPU_FIGURES]
    if evaluation.program and classify:
        names += [f"addressing.{key}" for key in MEASURES]
    levels, keys = (target.levels_and_tlb, LEVEL_FIGURES) if classify else (target.caches, COUNTED_FIGURES)
    return names + [f"{level.name.lower()}.{key}" for level in levels for key in keys]


def report(options: Namespace) -> int:
    progress = _progress(options)
    evaluation = _evaluate(options, progress)
    limits = [(name.lower(), parse_number(name, text)) for name, text in options.fail_above]
    names = _figure_names(evaluation, classify=not options.misses_only)
    for name, _ in limits:
        if name not in names:
            raise UsageError("--fail-above: " + unknown("figure", name, names))
    with progress:
        result = evaluation.with_views(evaluation.report(classify=not options.misses_only))
    _warn_of(result.plugin_errors)
    if options.json:
        print(_json(result))
    else:
        file = "<stdin>" if options.file == "-" else options.file
        steps = next_steps.after_report(result, _typed(options), evaluation.functions)
        _say(report_text(result, file, evaluation.target, steps, verbose=options.verbose))
    figures = {name: _figure(result.after, name) for name, _ in limits}
    exceeded = [f"{name} is {figures[name]:,}, above {limit:,}" for name, limit in limits if figures[name] > limit]
    if limits and result.idle_loops:
        exceeded.insert(0, f"--fail-above fails. {result.idle_loops.message}")
    for text in exceeded:
        warn(text)
    return _CHECK_FAILED if exceeded else 0


def advise(options: Namespace) -> int:
    from layoutviz.study import advice

    def show_early(best: advice.Suggestion) -> None:
        progress.erase()
        warn(f"the best so far is “{best.title}” ({shlex.join(best.pass_flags)}): {best.effect}")

    with ProgressLine() as progress:
        evaluation = _evaluate(options, progress)
        evaluation.session.show_early = show_early
        if options.measure:
            from layoutviz.study.advice.by_clock import advise_by_clock

            result = advise_by_clock(evaluation, options.started, options.time_limit)
        else:
            result = advice.advise(evaluation, options.started)
    _warn_of(result.plugin_errors)
    if options.patch:
        for sentence in result.measuring:
            warn(sentence)
        return print_patch(result)
    if options.json:
        _say(_json(result))
    else:
        _say(advice_text(result, next_steps.after_advice(result, _typed(options)), verbose=options.verbose))
    return 0


def sweep(options: Namespace) -> int:
    from layoutviz.engine.trace.survey.survey import TAKING_TURNS
    from layoutviz.study.sweep import parse_values, points, run_sweep
    from layoutviz.study.sweep.ranges import with_first_ranges

    def show_progress(done: int, total: int) -> None:
        print(f"\r{done:,} of {total:,}" if done < total else ERASE_LINE, end="", file=sys.stderr, flush=True)

    settings = resolved(_given(options))
    given = {name: None if text is None else parse_values(name, text) for name, text in options.vary}
    axes = with_first_ranges(settings, Session(), given)
    jobs = points(settings, axes if len(axes) == len(options.vary) else {}, classify=not options.misses_only)
    try:
        result = run_sweep(axes, jobs, None, show_progress if sys.stderr.isatty() else None)
    except InputError:
        if has_open_note():  # a plugin ended a process; the supervisor will run the command again without it
            return 1
        raise
    as_text = sweep_csv if options.csv else sweep_text
    _say(_json(result) if options.json else as_text(result))
    assumptions = (text for row in result.rows if row.report for text in row.report.assumptions)
    for text in dict.fromkeys(re.sub(rf"\d+ (?={TAKING_TURNS})", "", text) for text in assumptions):
        warn(text)
    for text in result.warnings:
        warn(text)
    return 0


def trace(options: Namespace) -> int:
    evaluation = _evaluate(options)
    for text in evaluation.assumptions:
        warn(text)
    for chunk in evaluation.after.accesses.chunks():
        sys.stdout.buffer.write(lackey_text(chunk))
    return 0


def emit(options: Namespace) -> int:
    evaluation = _evaluate(options).of_whole_files()
    if options.asm:
        from layoutviz.study.views.code.assembly import assembly_text

        _say(assembly_text(evaluation, options.time_limit).expandtabs().rstrip("\n"))
    else:
        sys.stdout.buffer.write(evaluation.emit().encode())
    for remark in evaluation.remarks:
        warn(f"{remark.pass_name} {remark.kind}: {remark.message}")
    return 0


def verify(options: Namespace) -> int:
    from layoutviz.study.native import verify as native

    result = native.verify(_evaluate(options), options.time_limit)
    _say(_json(result) if options.json else verification_text(result))
    return 0 if result.same else _CHECK_FAILED


def measure(options: Namespace) -> int:
    from layoutviz.study.native import measure as native

    result = native.measure(_evaluate(options), options.time_limit, isolated=options.isolated)
    _say(_json(result) if options.json else measurement_text(result))
    return 0


def render(options: Namespace) -> int:
    from layoutviz.gui.availability import missing_libraries

    output = Path(options.output)
    if output.suffix.lower() not in (".png", ".svg", ".csv", ".html"):
        raise UsageError(f"the output must end in .png, .svg, .csv or .html, not '{output.name}'")
    if reason := missing_libraries(on_screen=False):
        raise InputError(f"cannot draw: {reason}")
    from layoutviz.gui.export import render_view
    from layoutviz.study.views.view_flags import viewpoint_from
    from layoutviz.study.views.viewpoint import Viewpoint

    given = _given(options)
    if is_lesson(given.file) and output.suffix.lower() == ".html":
        if given == Settings(given.file) and not options.view and not _has_view_flags(options):
            return _handout(given.file, output)
        warn("with these options it writes a report on the lesson's opening state; without them, a handout")
    project = stored(given)
    view = options.view or (project.view if project and project.view in VIEWS else VIEWS[0])
    viewpoint = Viewpoint(**{**(project.viewpoint if project else {}), **viewpoint_from(view, vars(options))})
    with _progress(options) as progress:
        render_view(Session(progress).evaluate(resolved(given)), view, output, viewpoint)
    return 0


def _has_view_flags(options: Namespace) -> bool:
    from layoutviz.study.views.view_flags import OPTIONS

    return any(getattr(options, option.replace("-", "_")) is not None for option in OPTIONS)


def _handout(lesson: str, output: Path) -> int:
    from layoutviz.gui.handout import write_handout

    with ProgressLine() as progress:
        write_handout(lesson, output, Session(progress))
    return 0


def capture(options: Namespace) -> int:
    from layoutviz.cli.capturing import capture_run

    return capture_run(options)


def targets(options: Namespace) -> int:
    if options.name == "calibrate":
        from layoutviz.study.calibration.calibrate import calibrate

        warn("measuring this machine; other work on it would distort the figures")
        _say(f"Saved {calibrate()}. The targets `host` and `{CALIBRATED}` now have these figures.", "")
        options.name = CALIBRATED
    if options.name:
        target = runnable_target(find_target(options.name), Registry())
        _say(f"{target.name}: {target.title} ({target.triple})", "")
        for level in target.levels_and_tlb:
            users = "" if target.gpu else f"; {level.users}"
            _say(f"{level.name}: {level}{users}", *(f"    {text}" for text in target.approximations(level)))
        sources = [
            [figure.key, figure.value, "unverified" if figure.unverified else figure.source]
            for figure in target.figures
        ]
        _say(*target.notes, "", *table(sources))
        return 0
    rows = []
    for name in (*target_names(), "host"):
        try:
            target = find_target(name)
        except InputError as error:
            rows.append([name, error.cause, ""])
        else:
            rows.append([name, target.title, "  ".join(level.short for level in target.caches)])
    _say(*table(rows))
    return 0


def plugins(_: Namespace) -> int:

    _say(plugins_text(Registry().describe()))
    return 0


def new_plugin(options: Namespace) -> int:
    from layoutviz.cli.scaffold import SCAFFOLDS, write_plugin

    folder = Path(options.name)
    write_plugin(folder, options.kind)
    scaffold = SCAFFOLDS[options.kind]
    steps = [
        f"cd {shlex.quote(str(folder))}",
        'pip install --editable ".[test]"',
        "pytest",
        f"layoutviz {scaffold.how_to_try}{folder.name}",
    ]
    _say(*section(f"Wrote {folder}, with the {scaffold.kind} {folder.name}. Next:", steps))
    return 0


def examples(_: Namespace) -> int:
    _say(*table([[bundled.EXAMPLE_PREFIX + example.name, example.summary] for example in bundled.examples()]))
    return 0
