"""`lsr` against LLVM's loop-reduce on the corpus: induction variables and address operations in innermost loops."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from corpus import CASES, OPT, settings_for
from timing import print_table

from layoutviz.study.reports.addressing import addressing_report
from layoutviz.study.session import Session


def figures(settings):
    """Returns the induction variables of the innermost loops that run, and the operations that no addressing mode absorbs."""
    loops = [loop for loop in addressing_report(Session().evaluate(settings).after).loops if loop.innermost]
    return sum(loop.induction_variables for loop in loops), sum(loop.operations - loop.folded for loop in loops)


def compare(settings, folder):
    """Returns the architecture, and the figures of the input, of our result and of LLVM's.

    Both passes get the same input, and the rules of the module's own architecture.
    """
    text = re.sub(r"\boptnone\b ?", "", Session().evaluate(settings).emit())
    triple = re.search(r'target triple = "(.*)"', text)[1]
    if triple.startswith("spir"):  # LLVM has no rules for it
        return None
    ours, theirs, target = (folder / name for name in ("ours.ll", "theirs.ll", "target.toml"))
    ours.write_text(text)
    target.write_text(f'triple = "{triple}"\n[[cache]]\nsize = "32K"\nways = 8\n')
    subprocess.run([OPT, "-S", "-passes=loop-reduce", ours, "-o", theirs], check=True, stderr=subprocess.DEVNULL)
    settings = replace(settings, file=str(ours), target=str(target))
    runs = (settings, replace(settings, passes=("lsr",)), replace(settings, file=str(theirs)))
    return triple.partition("-")[0], *map(figures, runs)


def main(cases=CASES):
    if not (OPT and cases.exists()):
        print("This needs LLVM's opt and the corpus.")
        return
    totals, losses = defaultdict(Counter), []
    with tempfile.TemporaryDirectory() as folder:
        for case in json.loads(cases.read_text()):
            result = compare(settings_for(case, cases.parent), Path(folder))
            if not result or not result[1][0]:
                continue
            architecture, given, ours, theirs = result
            variables, operations = (our <= their for our, their in zip(ours, theirs, strict=True))
            both = variables and operations
            for key in (architecture, "all"):
                totals[key].update(
                    cases=1, variables=variables, operations=operations, both=both, better=both and ours != theirs
                )
            if not both:
                columns = zip(given, ours, theirs, strict=True)
                losses.append([case["name"], *(" / ".join(f"{count:,}" for count in column) for column in columns)])
    rows = []
    for key, tally in sorted(totals.items(), key=lambda item: item[0] == "all"):
        counts = (tally[column] for column in ("variables", "operations", "both", "better"))
        rows.append([key, tally["cases"], *(f"{count} ({count / tally['cases']:.0%})" for count in counts)])
    headings = ["no more variables", "no more operations", "both", "both, and one fewer"]
    print_table(["architecture", "cases with a counted loop", *headings], rows)
    print()
    print_table(["where we lose", "variables: input / ours / LLVM", "operations: input / ours / LLVM"], losses)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
