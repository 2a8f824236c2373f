"""Asks plugins' finders and views about a stage."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from layoutviz.errors import LayoutvizError
from layoutviz.pipeline.exhibits import Exhibit, plain
from layoutviz.pipeline.plain_trace import plain_trace
from layoutviz.pipeline.stage import Coverage, Stage
from layoutviz.plugin.discovery import Failure, Registry
from layoutviz.plugin.extensions import Cause, Result, Site
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.causes.finding import Finding
from layoutviz.study.causes.idle_loops import idle_loops
from layoutviz.study.reports.report import StageReport


def _result(stage: Stage, report: StageReport) -> Result:
    sites = {}
    for number, site in zip(sorted(site_labels(stage)), report.sites, strict=True):
        misses = {level.name: site.counts[level.name] for level in stage.target.caches}
        sites[number] = Site(number, site.label.text, site.label.is_store, site.label.line, misses)
    single = [shown for shown in report.objects if not shown.count]
    like = [placed for placed in stage.accesses.objects if placed.extent.like and placed.touched]
    objects = {shown.name: range(shown.address, shown.address + shown.bytes) for shown in single}
    objects |= {placed.name: range(placed.address, placed.address + placed.bytes) for placed in like}
    return Result(
        stage.target,
        objects,
        sites,
        stage.text if stage.kernel else "",
        stage.coverage is Coverage.SOME_GROUPS,
        partial(plain_trace, stage),
    )


def with_plugin_findings(stage: Stage, report: StageReport, plugins: Registry) -> StageReport:
    """Adds what the finders find. They are not asked about an estimate, which has no whole trace to give them."""
    finders = plugins.working("finder")
    if not finders or report.findings is None or stage.is_estimated or idle_loops(stage):
        return report
    result = _result(stage, report)
    findings, failures = list(report.findings), []
    figures = dict(zip(result.sites, report.sites, strict=True))

    def finding(finder: str, cause: Cause) -> Finding:
        bare = Finding(
            finder, f"{cause.message}", None, int(cause.cycles), list(map(str, cause.objects)), plugin=finder
        )
        if not cause.site:
            return bare
        site = figures[cause.site.number]
        return replace(bare, file=site.label.file, line=site.label.line, selection=site.selection)

    for finder in finders:
        try:
            with finder.running():
                findings += [finding(finder.name, cause) for cause in finder.load()[0]().find(result)]
        except LayoutvizError as error:
            failures.append(Failure.of(finder.name, error))
    return replace(report, findings=sorted(findings, key=lambda finding: -finding.cost), failures=tuple(failures))


def plugin_views(stage: Stage, report: StageReport, plugins: Registry) -> dict[str, Exhibit | Failure]:
    views, shown = plugins.working("view"), dict[str, Exhibit | Failure]()
    if not views or report.findings is None or stage.is_estimated:
        return shown
    result = _result(stage, report)
    for view in views:
        try:
            with view.running():
                shown[view.name] = plain(view.load()[0]().show(result))
        except LayoutvizError as error:
            shown[view.name] = Failure.of(view.name, error)
    return shown
