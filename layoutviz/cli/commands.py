"""One function for each command. Each returns its exit status, and imports what it alone needs."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from layoutviz.cli.arguments import VIEWS
from layoutviz.cli.piped import with_piped_input
from layoutviz.cli.progress import ProgressLine
from layoutviz.cli.report_text import report_text
from layoutviz.cli.text import printable, table
from layoutviz.cli.trace_text import lackey_text
from layoutviz.engine.trace.trace import Checkpoint, no_checkpoint
from layoutviz.errors import InputError, UsageError, unknown
from layoutviz.hosting.faults import has_open_note
from layoutviz.plugin.discovery import Failure, Registry
from layoutviz.readers import examples as bundled
from layoutviz.study.projects.opening import resolved, stored
from layoutviz.study.reports.addressing import MEASURES
from layoutviz.study.reports.gpu_report import GPU_FIGURES
from layoutviz.study.reports.report import StageReport
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings, parse_address, parse_extents, parse_number
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target, target_names

_CHECK_FAILED = 3
_COUNTED = ("accesses", "misses")
_CLASSIFIED = ("compulsory", "capacity", "conflict", "writebacks")


def _say(*lines: str) -> None:
    print(printable("\n".join(lines)))


def _warn(text: str) -> None:
    print(f"layoutviz: {printable(text)}", file=sys.stderr)


def _warn_of(failures: list[Failure]) -> None:
    for failure in failures:
        _warn(f"{failure.message}; it is left out\n{failure.traceback}".rstrip())


def _given(options: Namespace) -> Settings:
    place = {name: parse_address(name, text) for name, text in options.place}
    settings = Settings(
        options.file or "",
        options.function,
        {name: parse_number(name, text) for name, text in options.arg},
        place,
        dict(options.data),
        options.target or DEFAULT_TARGET,
        tuple(options.cache),
        tuple(options.passes),
        tuple(options.compiler_flags),
        grid=None if options.grid is None else parse_extents("--grid", options.grid),
        block=None if options.block is None else parse_extents("--block", options.block),
        all_groups=options.all_groups,
        budget=getattr(options, "budget", None),
    )
    settings = with_piped_input(settings)
    return replace(settings, loop_limit=max(options.loop_limit, 1)) if options.loop_limit else settings


def _settings(options: Namespace) -> Settings:
    return resolved(_given(options))


def _viewpoint(options: Namespace, view: str) -> dict[str, Any]:
    from layoutviz.study.views import view_flags

    given = {name: getattr(options, name.replace("-", "_")) for name in view_flags.OPTIONS}
    for name in (name for name, value in given.items() if value is not None and name not in view_flags.fields_of(view)):
        raise UsageError(f"--{name} goes with --view {' or '.join(view_flags.views_with(name))}")
    return view_flags.viewpoint_from(view, given)


def _progress(options: Namespace) -> ProgressLine:
    has_budget = getattr(options, "budget", None)
    return ProgressLine(hint="" if has_budget else "still working out exact figures; --budget 1 estimates them at once")


def _evaluate(options: Namespace, checkpoint: Checkpoint = no_checkpoint) -> Evaluation:
    return Session(checkpoint).evaluate(_settings(options))


def window(options: Namespace) -> int:
    from layoutviz.gui.availability import missing_display, missing_libraries

    if reason := missing_display() or missing_libraries(on_screen=True):
        _warn(f"no window: {reason}")
        if not options.file:
            return examples(options)
        return report(Namespace(**vars(options), json=False, misses_only=False, fail_above=[]))
    from layoutviz.gui.app import run

    return run(_given(options), options.view, _viewpoint(options, options.view or "sets"))


def _figures(stage: StageReport) -> dict[str, int]:
    figures = {"loads": stage.loads, "stores": stage.stores, "cost": stage.cost or 0}
    figures |= {f"addressing.{key}": getattr(stage.addressing, key) for key in MEASURES if stage.addressing}
    figures |= {f"gpu.{key}": getattr(stage.gpu, key) for key in GPU_FIGURES if stage.gpu}
    for level in stage.levels_and_tlb:
        figures |= {f"{level.name.lower()}.{key}": getattr(level, key) for key in _COUNTED + _CLASSIFIED}
    return figures


def report(options: Namespace) -> int:
    evaluation = _evaluate(options, progress := _progress(options))
    limits = [(name.lower(), parse_number(name, text)) for name, text in options.fail_above]
    levels, keys = (
        (evaluation.target.caches, _COUNTED)
        if options.misses_only
        else (evaluation.target.levels_and_tlb, _COUNTED + _CLASSIFIED)
    )
    known = [
        "loads",
        "stores",
        *["cost"] * (not options.misses_only),
        *(f"gpu.{key}" for key in GPU_FIGURES if evaluation.target.gpu),
        *(f"addressing.{key}" for key in MEASURES if evaluation.program and not options.misses_only),
        *(f"{level.name.lower()}.{key}" for level in levels for key in keys),
    ]
    for name in {name for name, _ in limits}.difference(known):
        raise UsageError("--fail-above: " + unknown("figure", name, known))
    with progress:
        result = evaluation.with_views(evaluation.report(classify=not options.misses_only))
    _warn_of(result.plugin_errors)
    if options.json:
        print(json.dumps(result.to_json(), indent=1))
    else:
        _say(report_text(result, "<stdin>" if options.file == "-" else options.file, evaluation.target))
    figures = _figures(result.after)
    exceeded = [f"{name} is {figures[name]:,}, above {limit:,}" for name, limit in limits if figures[name] > limit]
    if limits and result.idle_loops:
        exceeded.insert(0, f"--fail-above fails. {result.idle_loops.message}")
    for text in exceeded:
        _warn(text)
    return _CHECK_FAILED if exceeded else 0


def advise(options: Namespace) -> int:
    from layoutviz.cli.advice_text import advice_text
    from layoutviz.study import advice

    with _progress(options) as progress:
        result = advice.advise(_evaluate(options, progress))
    _warn_of(result.plugin_errors)
    _say(json.dumps(result.to_json(), indent=1) if options.json else advice_text(result))
    return 0


def sweep(options: Namespace) -> int:
    from layoutviz.cli.sweep_text import sweep_csv, sweep_text
    from layoutviz.study.sweep import parse_values, points, run_sweep

    def show_progress(done: int, total: int) -> None:
        print(f"\r{done:,} of {total:,}" if done < total else "\r\x1b[K", end="", file=sys.stderr, flush=True)

    axes = {name: parse_values(name, text) for name, text in options.vary}
    jobs = points(_settings(options), axes if len(axes) == len(options.vary) else {}, classify=not options.misses_only)
    try:
        result = run_sweep(axes, jobs, None, show_progress if sys.stderr.isatty() else None)
    except InputError:
        if has_open_note():
            return 1
        raise
    _say(
        json.dumps(result.to_json(), indent=1)
        if options.json
        else sweep_csv(result)
        if options.csv
        else sweep_text(result)
    )
    for text in dict.fromkeys(text for row in result.rows if row.report for text in row.report.assumptions):
        _warn(text)
    return 0


def trace(options: Namespace) -> int:
    evaluation = _evaluate(options)
    for text in evaluation.assumptions:
        _warn(text)
    for chunk in evaluation.after.accesses.chunks():
        sys.stdout.buffer.write(lackey_text(chunk))
    return 0


def emit(options: Namespace) -> int:
    evaluation = _evaluate(options)
    if options.asm:
        from layoutviz.study.views.code.assembly import assembly_text

        _say(assembly_text(evaluation, options.time_limit).expandtabs().rstrip("\n"))
    else:
        sys.stdout.buffer.write(evaluation.emit().encode())
    for remark in evaluation.remarks:
        _warn(f"{remark.pass_name} {remark.kind}: {remark.message}")
    return 0


def verify(options: Namespace) -> int:
    from layoutviz.cli.proof_text import verification_text
    from layoutviz.study.native import verify as native

    result = native.verify(_evaluate(options), options.time_limit)
    _say(json.dumps(result.to_json(), indent=1) if options.json else verification_text(result))
    return 0 if result.same else _CHECK_FAILED


def measure(options: Namespace) -> int:
    from layoutviz.cli.proof_text import measurement_text
    from layoutviz.study.native import measure as native

    result = native.measure(_evaluate(options), options.time_limit)
    _say(json.dumps(result.to_json(), indent=1) if options.json else measurement_text(result))
    return 0


def render(options: Namespace) -> int:
    from layoutviz.gui.availability import missing_libraries

    output = Path(options.output)
    if output.suffix.lower() not in (".png", ".svg", ".csv", ".html"):
        raise UsageError(f"the output must end in .png, .svg, .csv or .html, not '{output.name}'")
    if reason := missing_libraries(on_screen=False):
        raise InputError(f"cannot draw: {reason}")
    from layoutviz.gui.export import render_view
    from layoutviz.study.views.pictures import Viewpoint

    project = stored(given := _given(options))
    view = options.view or (project.view if project and project.view in VIEWS else VIEWS[0])
    viewpoint = Viewpoint(**{**(project.viewpoint if project else {}), **_viewpoint(options, view)})
    with _progress(options) as progress:
        render_view(Session(progress).evaluate(resolved(given)), view, output, viewpoint)
    return 0


def targets(options: Namespace) -> int:
    if options.name:
        target = find_target(options.name)
        _say(f"{target.name}: {target.title} ({target.triple})", "")
        for level in target.levels_and_tlb:
            _say(f"{level.name}: {level}", *(f"    {text}" for text in target.approximations(level)))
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
    from layoutviz.cli.plugin_text import plugins_text

    _say(plugins_text(Registry().describe()))
    return 0


def new_plugin(options: Namespace) -> int:
    from layoutviz.study.scaffold import next_steps, write_plugin

    write_plugin(folder := Path(options.name))
    _say(next_steps(folder))
    return 0


def examples(_: Namespace) -> int:
    _say(*table([[bundled.EXAMPLE_PREFIX + example.name, example.summary] for example in bundled.examples()]))
    return 0
