"""`advise`'s first patch for C kernels, built with `clang -O3 -march=native` and timed, beside the best variant found."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from advice_variants import KERNELS, Clock, best_variants, kernels_of
from timing import print_table, run_layoutviz

from layoutviz.targets.catalogue import calibrated_file

GROUPS = ("seen", "unseen")
HEADINGS = ["one call", "advice", "predicted", "ran", "`measure`", "best found", "by", "`advise --measure`"]
ROUNDS = 16  # for the original, the patches and the best variants
NO_CURE_BELOW = 1.15


@dataclass
class Result:
    """What became of one kernel. All figures but the seconds are speed-ups."""

    name: str
    seconds: float = 0
    advice: str = ""
    patch: str = "none"  # or: good, changes results, does not apply
    predicted: float = 1
    ran: float = 1  # without a good patch, this is `measure`'s figure
    measured: float | None = None
    ran_beside_measure: float = 1  # the built programs again, right before and after `measure`
    best: float = 1
    best_name: str = "the original"
    by_clock: float | None = None  # of the first patch from `advise --measure`, where the advice missed the best
    errors: list[str] = field(default_factory=list)

    @property
    def is_near_best(self):
        return self.ran * 1.15 >= self.best

    @property
    def row(self):
        best = f"{self.best:.2f}×", self.best_name, f"{self.by_clock:.2f}×" if self.by_clock else ""
        start = self.name, f"{self.seconds * 1e3:.3g} ms"
        if not self.advice:
            return *start, "; ".join(self.errors) or "none", "", "", "", *best
        ran = f"{self.ran:.2f}×" if self.patch == "good" else f"patch: {self.patch}"
        measured = f"{self.measured:.2f}×" if self.measured else "; ".join(self.errors)
        if self.measured and self.patch == "good":
            measured += f", beside {self.ran_beside_measure:.2f}×"
        return *start, f"`{self.advice}`", f"{self.predicted:.2f}×", ran, measured, *best


def layoutviz(result, *words, folder=KERNELS):
    """Returns a command's JSON. If it fails, its last line is noted in the result."""
    done = subprocess.run([sys.executable, "-m", "layoutviz", *words], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        result.errors.append(f"{words[0]} fails: {done.stderr.strip().splitlines()[-1]}")
        return None
    return json.loads(done.stdout)


def patched(kernel, patch):
    """Returns the kernel's source after `patch -p1`, or None if that fails."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, kernel.path.relative_to(KERNELS))
        copy.parent.mkdir()
        shutil.copy(kernel.path, copy)
        done = subprocess.run(["patch", "-p1", "--batch"], cwd=folder, input=patch, text=True, capture_output=True)
        return None if done.returncode else copy.read_text()


def words_for(kernel, options):
    return str(kernel.path.relative_to(KERNELS)), *kernel.options, "--target", options.target, "--json"


def ask_the_clock(result, kernel, clock, options):
    """Times the first patch of `advise --measure` like any other."""
    answer = layoutviz(result, "advise", *words_for(kernel, options), "--measure")
    patches = [suggestion["patch"] for suggestion in answer["advice"] if suggestion["patch"]] if answer else []
    result.by_clock = 1
    if patches and (source := patched(kernel, patches[0])):
        (checksum, before), (found, after) = clock.timed([kernel.path.read_text(), source], ROUNDS)
        if found != checksum:
            result.errors.append("a patch changes the results")
        result.by_clock = before / after


def examine(kernel, clock, options):
    result, original, words = Result(kernel.name), kernel.path.read_text(), words_for(kernel, options)
    answer = None if options.variants_only else layoutviz(result, "advise", *words)
    advice = answer["advice"] if answer else []
    sources = best_variants(kernel, clock)
    for suggestion in advice:
        if suggestion["patch"] and (source := patched(kernel, suggestion["patch"])):
            sources[f"`{' '.join(suggestion['passes'])}`"] = source
    (checksum, result.seconds), *timings = clock.timed([original, *sources.values()], ROUNDS)
    speedups = {
        name: result.seconds / seconds
        for name, (found, seconds) in zip(sources, timings, strict=True)
        if found == checksum
    }
    if len(speedups) < len(sources):
        result.errors.append("a patch changes the results")
    if max(speedups.values()) > 1:
        result.best_name, result.best = max(speedups.items(), key=lambda pair: pair[1])
    if not advice:
        return result
    top = advice[0]
    result.advice, result.predicted = " ".join(top["passes"]), top["predicted_speedup"]
    if (name := f"`{result.advice}`") in speedups:
        result.patch, result.ran = "good", speedups[name]
    elif top["patch"]:
        result.patch = "changes results" if name in sources else "does not apply"
    if result.patch != "good" or not options.no_measure:
        passes = [f"--pass={text}" for text in top["passes"]]
        # The machine's speed drifts within minutes, so `measure` is compared with times from the same minute.
        both_sides = [original, sources[name] if result.patch == "good" else original]
        earlier = clock.fresh_times(both_sides, ROUNDS // 2)
        if measurement := layoutviz(result, "measure", *words, *passes):
            result.measured = measurement["speedup"]
        before, after = map(min, earlier, clock.fresh_times(both_sides, ROUNDS // 2))
        result.ran_beside_measure = before / after
    if result.patch != "good":
        result.ran = result.measured or 1
    return result


def share(results, holds):
    return f"{sum(map(holds, results))} of {len(results)}"


def within(factor, one, other):
    return max(one / other, other / one) <= factor


def summary(results):
    advised = [result for result in results if result.advice]
    compared = [result for result in advised if result.patch == "good" and result.measured]
    return {
        f"no cure gains {NO_CURE_BELOW - 1:.0%}": share(results, lambda result: result.best < NO_CURE_BELOW),
        "the advice is at most 5% slower than the original": share(results, lambda result: result.ran >= 1 / 1.05),
        "it is within 15% of the best variant": share(results, lambda result: result.is_near_best),
        "where it is not, that of `advise --measure` is": share(
            [result for result in results if result.by_clock], lambda result: result.by_clock * 1.15 >= result.best
        ),
        "its prediction is within 1.5×": share(advised, lambda result: within(1.5, result.predicted, result.ran)),
        "its patch applies, keeps the results and gains": share(
            advised, lambda result: result.patch == "good" and result.ran > 1.03
        ),
        "some patch changes a result": share(results, lambda result: "a patch changes the results" in result.errors),
        "`measure` is within 20%": share(
            compared, lambda result: within(1.2, result.measured, result.ran_beside_measure)
        ),
    }


def parse(words):
    parser = argparse.ArgumentParser(prog="run.py advice", description=__doc__)
    parser.add_argument("names", nargs="*", default=GROUPS, help="seen, unseen, or single kernels")
    parser.add_argument("--target", help="by default, this machine is calibrated first")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep programs and timings here, for later runs")
    parser.add_argument("--no-measure", action="store_true", help="run `measure` only for advice without a patch")
    parser.add_argument("--variants-only", action="store_true", help="leave layoutviz out")
    return parser.parse_args(words)


def calibrated_target(folder):
    """Calibrates this machine, unless the folder has that already. The user's own calibration is left alone."""
    os.environ["LAYOUTVIZ_HOME"] = str(folder / "home")
    if not calibrated_file().exists():
        run_layoutviz("targets", "calibrate")
    return "host"


def main(*words):
    options = parse(words)
    results = {}

    def rows(group, kernels):
        for kernel in kernels:
            result = examine(kernel, clock, options)
            if not (result.is_near_best or options.no_measure or options.variants_only):
                ask_the_clock(result, kernel, clock, options)
            results.setdefault(group, []).append(result)
            yield result.row

    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        clock = Clock(folder)
        if not (options.target or options.variants_only):
            options.target = calibrated_target(folder)
        for group in GROUPS:
            if kernels := [kernel for kernel in kernels_of(group) if {group, kernel.name} & set(options.names)]:
                print_table([f"{group} kernel", *HEADINGS], rows(group, kernels))
                print()
    if not results:
        sys.exit(f"no kernel is called {' or '.join(options.names)}")
    summaries = [summary(found) for found in results.values()]
    print_table(
        ["kernels where", *results], ([claim, *(found[claim] for found in summaries)] for claim in summaries[0])
    )
