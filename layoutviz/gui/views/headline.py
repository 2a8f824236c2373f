"""The sentences above each picture.

An `about_` function takes the report and a level's name, and returns the figure that matters and a sentence on its
cause. A `_model` function returns the line that says what the figures rest on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container

from layoutviz.study.reports.addressing import cautions
from layoutviz.study.reports.explanations import NO_SURE_CAUSE, NOT_REACHED, why_no_cause
from layoutviz.study.reports.gpu_report import GpuReport
from layoutviz.study.reports.report import PREDICTED_MARK, LevelReport, Report, change, plus_or_minus
from layoutviz.study.views.sharing.picture import SHARING_KINDS
from layoutviz.targets.model import CacheLevel, Target
from layoutviz.units import listed

# The prefixes of the target's figures that each GPU picture rests on.
_OF_BANKS = ("gpu.lanes", "gpu.bank", "gpu.stores_broadcast", "gpu.phases", "local.", "vector_bits")
_OF_SECTORS = ("gpu.lanes", "gpu.sector", "L1.line")


def levels_named(report: Report, name: str) -> tuple[LevelReport, LevelReport]:
    return report.before.level(name), report.after.level(name)


def access_totals(report: Report) -> tuple[int, int]:
    return report.before.loads + report.before.stores, report.after.loads + report.after.stores


def about_misses(report: Report, level_name: str) -> tuple[str, str]:
    """The cause is the main one before the passes."""
    before, after = levels_named(report, level_name)
    figure = f"{level_name} misses {change(before.misses, after.misses)} {plus_or_minus(before, after)}".rstrip()
    findings = [finding for finding in report.before.findings or [] if finding.kind not in ("banks", "constant")]
    cause = next((finding for finding in findings if finding.level == level_name), next(iter(findings), None))
    if cause and before.accesses:
        return figure, cause.signed_message.replace("`", "")
    return figure, why_no_cause(report.before, before)


def about_sharing(report: Report, _: str) -> tuple[str, str]:
    """The figure is that of the first level, whichever is chosen, since that is where a thread waits for a line."""
    before, after = report.before.levels[0], report.after.levels[0]
    about = "about " if before.is_estimated or after.is_estimated else ""
    figure = f"Coherence misses {about}{change(before.coherence or 0, after.coherence or 0)}"
    usual = "These are too few to matter: the threads seldom write to a cache line that another one uses."
    if not (before.coherence or after.coherence):
        usual = "The threads never take a cache line from each other and then need it back."
    elif before.is_estimated:
        usual = NO_SURE_CAUSE
    first, *others = _cause(report, SHARING_KINDS, usual).split(". ")
    return figure, ". ".join([first, *others[-1:]])  # the fault and its cure; the picture shows who uses what


def about_bytes(report: Report, level_name: str) -> tuple[str, str]:
    before, after = levels_named(report, level_name)
    figure = f"{level_name} fetches {change(before.misses, after.misses)} {plus_or_minus(before, after)}".rstrip()
    findings = report.before.findings or []
    unused = (finding for finding in findings if finding.kind == "unused" and finding.level == level_name)
    usual = "Each miss fetches a whole cache line, even if the code uses only a few of its bytes."
    if report.before.tlb and level_name == report.before.tlb.name:
        usual = "Each miss looks up a whole page, even if the code uses only a few of its bytes."
    return figure, next((finding.message.replace("`", "") for finding in unused), usual)


def _evictions_by_pair(level: LevelReport) -> Counter[tuple[str, str]]:
    pairs = Counter[tuple[str, str]]()
    for blame in level.by_access or ():
        for victim, count in blame.victims.items():
            pairs[blame.object, victim] += count
    return +pairs


def about_evictions(report: Report, level_name: str) -> tuple[str, str]:
    levels = levels_named(report, level_name)
    before, after = map(_evictions_by_pair, levels)
    about = "about " if any(level.is_estimated for level in levels) else ""
    figure = f"{level_name} evictions {about}{change(before.total(), after.total())}"
    if not (before or after) and levels[0].coherence:
        return figure, "Nothing is evicted, but threads take cache lines from each other. The Sharing view shows how."
    if not (before or after):
        return figure, "Nothing is evicted: all that is fetched stays." if levels[0].accesses else NOT_REACHED
    [(pair, count)] = (before or after).most_common(1)
    cause = f"{pair[0]} evicts {'its own lines' if pair[0] == pair[1] else f'lines of {pair[1]}'}"
    if not before:
        return figure, f"Only after the passes, {cause}: {count:,} times."
    later = f", and {after[pair]:,} after the passes" if after[pair] != count else ""
    return figure, f"Most often, {cause}: {count:,} times ({count / before.total():.0%} of all evictions){later}."


def about_merges(report: Report, _: str) -> tuple[str, str]:
    before, after = report.before, report.after
    if before.gpu and after.gpu and before.gpu.as_issued:
        old, new = (gpu.global_requests + gpu.local_requests for gpu in (before.gpu, after.gpu))
        rule = "The GPU's compiler merges neighbouring accesses into one wide one if it can prove them aligned."
        return f"Requests {change(old, new)}", rule
    details = (
        f"Loads {change(before.loads, after.loads)}; stores {change(before.stores, after.stores)}. "
        "Neighbouring accesses that merge into one wide access count once."
    )
    return f"Accesses {change(*access_totals(report))}", details


def about_addresses(report: Report, _: str) -> tuple[str, str]:
    before, after = report.before.addressing, report.after.addressing
    if not (before and after):
        return "Address cost", "A recorded trace has no code that computes addresses."
    meaning = "This is the arithmetic spent on addresses, leaving out what a load or store can do by itself."
    return f"Address cost {change(before.cost, after.cost)}", " ".join(cautions(before, after)) or meaning


def about_details(report: Report, level_name: str) -> tuple[str, str]:
    """Reports the first figure that the passes changed, of address cost, accesses and misses."""
    before, after = report.before.addressing, report.after.addressing
    old, new = levels_named(report, level_name)
    if before and after and before != after and old.misses == new.misses:
        figures = (
            f"Induction variables {change(before.induction_variables, after.induction_variables)}; multiplies"
            f" {change(before.multiplies, after.multiplies)}."
        )
        return about_addresses(report, level_name)[0], " ".join([figures, *cautions(before, after)])
    old_total, new_total = access_totals(report)
    return about_misses(report, level_name) if old_total == new_total else about_merges(report, level_name)


def level_model(target: Target, level: CacheLevel) -> str:
    """Only its start may be in sight, so what bears most on the figures comes first."""
    subject = f"Simulated {level.name} of {target.title}"
    if level.copies > 1:
        subject += f", added up over its {level.copies} copies ({level.users})"
    return f"{subject}: {'; '.join(target.approximations(level)) or level}"


def sharing_model(target: Target, _: CacheLevel) -> str:
    return f"Simulated for {target.title}, with each thread on a core of its own"


def arithmetic_model(target: Target, _: CacheLevel) -> str:
    machine = target.instruction_set
    add, shift, multiply = (machine.weight(operation, 64) for operation in ("add", "shift", "multiply"))
    return (
        f"Costs are rough: on {machine.name} a 64-bit addition counts {add}, a shift {shift} and a multiply {multiply}"
    )


def _gpu_sides(report: Report) -> tuple[GpuReport, GpuReport]:
    assert report.before.gpu and report.after.gpu
    return report.before.gpu, report.after.gpu


def _cause(report: Report, kinds: Container[str], otherwise: str) -> str:
    """Returns the message of the costliest finding of those kinds. One that only the passes bring about says so."""
    messages = (
        lead + finding.message.replace("`", "")
        for lead, side in (("", report.before), ("After the passes, ", report.after))
        for finding in side.findings or []
        if finding.kind in kinds
    )
    return next(messages, otherwise)


def _marked(figure: str, report: Report) -> str:
    return f"{figure} {PREDICTED_MARK}" if report.after.is_predicted else figure


def about_banks(report: Report, _: str) -> tuple[str, str]:
    before, after = _gpu_sides(report)
    unused = f"The code does not use {report.words.local} memory."
    fine = "No request has a bank conflict." if before.local_requests else unused
    if after.local_wavefronts > after.ideal_wavefronts or before.local_wavefronts > before.ideal_wavefronts:
        ideal = change(before.ideal_wavefronts, after.ideal_wavefronts)
        fine = f"The bank conflicts cost little. With none, it would be {ideal}."
    figure = f"Wavefronts {change(before.local_wavefronts, after.local_wavefronts)}"
    return _marked(figure, report), _cause(report, ["banks"], fine)


def about_sectors(report: Report, _: str) -> tuple[str, str]:
    before, after = _gpu_sides(report)
    fine = "Each request takes the fewest sectors that can hold its bytes."
    if after.global_sectors > after.ideal_sectors or before.global_sectors > before.ideal_sectors:
        ideal = change(before.ideal_sectors, after.ideal_sectors)
        fine = f"The extra sectors cost little. With none, it would be {ideal}."
    cause = _cause(report, ["coalescing"], fine if before.global_requests else "The code does not use global memory.")
    return _marked(f"Sectors {change(before.global_sectors, after.global_sectors)}", report), cause


def about_requests(report: Report, _: str) -> tuple[str, str]:
    before, after = _gpu_sides(report)
    totals = (
        gpu.global_requests + gpu.local_requests + gpu.private_requests + gpu.constant_requests
        for gpu in (before, after)
    )
    return f"Requests {change(*totals)}", (
        f"Sectors of global memory: {change(before.global_sectors, after.global_sectors)}. "
        f"Wavefronts in {report.words.local} memory: {change(before.local_wavefronts, after.local_wavefronts)}."
    )


def _unverified(target: Target, prefixes: tuple[str, ...]) -> str:
    keys = [figure.key for figure in target.figures if figure.unverified and figure.key.startswith(prefixes)]
    widths = list(dict.fromkeys(key.split()[2] for key in keys if key.startswith("gpu.phases of ")))
    names = [key.removeprefix("gpu.").replace("_", " ").replace(".", " ") for key in keys if "phases" not in key]
    if widths:
        names.append(f"phases of {listed(widths)} bits")
    return f" Unverified: {', '.join(names)}." if names else ""


def banks_model(target: Target, _: CacheLevel) -> str:
    assert target.gpu
    banks = target.gpu.banks
    shape = f"{target.gpu.lanes} lanes, {banks.count} banks of {banks.word} bytes"
    sharing = f"Lanes that {'load or store' if banks.stores_broadcast else 'load'} the same word do not conflict."
    return f"Simulated for {target.title}: {shape}.{_unverified(target, _OF_BANKS)} {sharing}"


def sectors_model(target: Target, _: CacheLevel) -> str:
    assert target.gpu
    shape = f"{target.gpu.lanes} lanes, sectors of {target.gpu.sector} bytes"
    counting = "A sector counts whether it hits or misses."
    return f"Simulated for {target.title}: {shape}.{_unverified(target, _OF_SECTORS)} {counting}"


def requests_model(target: Target, _: CacheLevel) -> str:
    assert target.gpu
    gpu = target.gpu
    request = f"a request is one access by a warp of {gpu.lanes} lanes"
    shape = f"Sectors have {gpu.sector} bytes, and there are {gpu.banks.count} banks."
    return f"Simulated for {target.title}: {request}.{_unverified(target, _OF_BANKS + _OF_SECTORS)} {shape}"
