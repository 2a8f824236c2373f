"""`lsr` against LLVM's loop-reduce on the corpus: induction variables and address operations in innermost loops."""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from corpus import CASES, OPT, settings_for
from timing import print_table

from layoutviz.study.reports.addressing import addressing_report
from layoutviz.study.session import Session


def figures(settings):
    """Of the innermost loops that run: their induction variables, and the operations that no addressing mode absorbs."""
    loops = [loop for loop in addressing_report(Session().evaluate(settings).after).loops if loop.innermost]
    return sum(loop.induction_variables for loop in loops), sum(loop.operations - loop.folded for loop in loops)


def compare(settings, folder):
    """Both get the same input, and the rules of the module's own architecture."""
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
    totals, losses = {}, []
    with tempfile.TemporaryDirectory() as folder:
        for case in json.loads(cases.read_text()):
            found = compare(settings_for(case, cases.parent), Path(folder))
            if not found or not found[1][0]:
                continue
            architecture, _, ours, theirs = found
            level = [own <= other for own, other in zip(ours, theirs, strict=True)]
            for key in (architecture, "all"):
                totals.setdefault(key, Counter()).update(
                    cases=1,
                    variables=level[0],
                    operations=level[1],
                    both=all(level),
                    better=all(level) and ours != theirs,
                )
            losses += [[case["name"], *(f"{a:,} / {b:,} / {c:,}" for a, b, c in zip(*found[1:], strict=True))]] * (
                not all(level)
            )
    rows = [
        [
            key,
            tally["cases"],
            *(
                f"{tally[column]} ({tally[column] / tally['cases']:.0%})"
                for column in ("variables", "operations", "both", "better")
            ),
        ]
        for key, tally in sorted(totals.items(), key=lambda item: item[0] == "all")
    ]
    print_table(
        [
            "architecture",
            "cases with a counted loop",
            "no more variables",
            "no more operations",
            "both",
            "both, and one fewer",
        ],
        rows,
    )
    print()
    print_table(["where we lose", "variables: input / ours / LLVM", "operations: input / ours / LLVM"], losses)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
