"""Writes the report for people: the cause, the next step, and the figures that matter. The tables come on request."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from layoutviz.cli.report_tables import passes_changed_the_accesses, report_tables
from layoutviz.cli.text import bullets, joined, section, wrapped
from layoutviz.pipeline.context import Remark
from layoutviz.study.causes.finding import Finding
from layoutviz.study.reports.addressing import cautions
from layoutviz.study.reports.explanations import notes_on_model, why_no_cause
from layoutviz.study.reports.gpu_report import GpuReport
from layoutviz.study.reports.report import LevelReport, Report, StageReport, change, plus_or_minus
from layoutviz.targets.model import Target
from layoutviz.targets.words import GpuWords

_MOST_FINDINGS = 2  # of both sides together
_MOST_APPLIED = 3  # remarks of each pass. All that it declined is shown.


def report_text(
    report: Report, file: str, target: Target, next_steps: Sequence[str] = (), *, verbose: bool = False
) -> str:
    """Returns the report. Unless it is `verbose`, it is meant to fit one screen."""
    model_notes = notes_on_model(target)
    sections = [
        wrapped(report.left_out),
        wrapped(report.idle_loops.message) if report.idle_loops else [],
        wrapped(_subject(report, file, target)),
        section("Warnings", bullets(report.warnings)),
        *_causes(report, verbose),
        section("Next", next_steps),
        _figures(report, target),
        section("What the passes did", bullets(_remarks(report.remarks, verbose))),
        *(report_tables(report, target) if verbose else []),
        section("This is an estimate, because", bullets(report.assumptions)),
        section("Notes", bullets([note for note in report.notes if note not in model_notes])),
    ]
    if verbose:
        sections.append(section("Where the simulation differs from the chip", bullets(model_notes)))
    else:
        sections.append(["--verbose adds all findings, the tables, and the limits of the simulation."])
    return joined(sections)


def _subject(report: Report, file: str, target: Target) -> str:
    arguments = ", ".join(f"{name}={value}" for name, value in report.arguments.items())
    subject = f"{report.function}({arguments}) in {file}" if report.function else file
    return f"{subject}, on {target.title}" + ("" if report.exact else "; an estimate, see below")


# Causes


def _causes(report: Report, verbose: bool) -> list[list[str]]:
    """Returns a section with the findings, and another with those after the passes if the accesses have changed."""
    if report.before.findings is None or report.idle_loops:
        return []
    has_changed = passes_changed_the_accesses(report)
    most: int | None = None
    if not verbose:
        most = _MOST_FINDINGS // 2 if has_changed else _MOST_FINDINGS
    if report.before.findings:
        sections = [_findings("Why it is slow", report.before.findings, most)]
    else:
        sections = [wrapped(_without_findings(report.before))]
    if has_changed and report.after.findings:
        sections.append(_findings("What is slow after the passes", report.after.findings, most))
    elif has_changed and report.before.findings:
        doubt = " in the samples" if report.after.is_estimated else ""
        sections.append([f"After the passes, no cause stands out{doubt}."])
    return sections


def _findings(title: str, findings: list[Finding], most: int | None) -> list[str]:
    shown = findings[:most]
    if len(shown) < len(findings):
        title += f" (the top {len(shown)} of {len(findings)} findings)"
    return section(title, bullets([finding.signed_message for finding in shown]))


def _without_findings(side: StageReport) -> str:
    if side.gpu and not side.is_estimated:
        return "No cause stands out: no request takes notably more sectors or wavefronts than it needs."
    if side.placement_caveat:  # the assumptions have it in full
        return "No cause stands out that does not depend on guessed addresses."
    return why_no_cause(side, side.levels[0])


# Figures


def _figures(report: Report, target: Target) -> list[str]:
    before, after = report.before, report.after
    lines = [f"loads {change(before.loads, after.loads)}, stores {change(before.stores, after.stores)}"]
    if report.has_threads:
        lines[-1] += f", threads {change(before.threads, after.threads)}"
    if before.gpu and after.gpu:
        lines += _requests(before.gpu, after.gpu, report.words)
    for old, new, level in zip(before.levels, after.levels, target.caches, strict=True):
        if not target.gpu:
            lines.append(f"{_misses(old, new)}   [{level}]")
            if (old.conflict or new.conflict) and (why := target.why_conflicts_are_estimated(level)):
                lines += wrapped(f"Its {why}.", "  ")
        elif old.accesses or new.accesses:
            lines.append(f"{_misses(old, new)}   [only a guide on a GPU]")
    if before.tlb and after.tlb and _matters(before.tlb.name, report):
        lines.append(_misses(before.tlb, after.tlb))
    if before.addressing and after.addressing:
        if before.addressing.cost != after.addressing.cost:
            lines.append(f"cost of computing addresses {change(before.addressing.cost, after.addressing.cost)}")
        for caution in cautions(before.addressing, after.addressing):
            lines += wrapped(caution)
    return lines


def _misses(old: LevelReport, new: LevelReport) -> str:
    return f"{old.name} misses {change(old.misses, new.misses)} {plus_or_minus(old, new)}".rstrip()


def _matters(level_name: str, report: Report) -> bool:
    findings = [*(report.before.findings or ()), *(report.after.findings or ())]
    return any(finding.level == level_name for finding in findings)


def _requests(before: GpuReport, after: GpuReport, words: GpuWords) -> list[str]:
    """Returns a line for each memory that the kernel uses."""

    def figure(name: str) -> str:
        return change(getattr(before, name), getattr(after, name))

    lines = []
    if before.global_requests or after.global_requests:
        lines.append(f"global requests {figure('global_requests')}, sectors {figure('global_sectors')}")
    if before.local_requests or after.local_requests:
        lines.append(f"{words.local} requests {figure('local_requests')}, wavefronts {figure('local_wavefronts')}")
    if before.constant_requests or after.constant_requests:
        addresses = figure("constant_addresses")
        lines.append(f"constant requests {figure('constant_requests')}, addresses served in turn {addresses}")
    if not before.as_issued:
        lines.append("  Accesses are counted as written, though a compiler may merge or split them.")
    return lines


# Remarks


def _remarks(remarks: Sequence[Remark], verbose: bool) -> list[str]:
    """Words each remark. Unless `verbose`, a line counts a pass's changes beyond the first few."""
    texts = []
    for name, group in groupby(remarks, key=lambda remark: remark.pass_name):
        of_the_pass = list(group)
        applied = [remark for remark in of_the_pass if remark.kind == "applied"]
        left_out = [] if verbose or len(applied) <= _MOST_APPLIED + 1 else applied[_MOST_APPLIED:]
        texts += [_remark(remark) for remark in of_the_pass if remark not in left_out]
        if left_out:
            texts.append(f"{name} made {len(left_out):,} more changes.")
    return texts


def _remark(remark: Remark) -> str:
    place = f" ({remark.place})" if remark.line and f"({remark.place})" not in remark.message else ""
    return f"{remark.pass_name} {remark.kind}{place}: {remark.message}"
