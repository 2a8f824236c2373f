"""Accesses left, as executed, after `load-merging` and after LLVM's load-store-vectorizer, on the same input."""

import json
import re
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from timing import print_table

from layoutviz.engine.launch import Launch
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
OPT = "opt-22"
# What LLVM's pass is told by each back end, so that neither side has wider accesses than the other.
ALIGNED = "vector_bits = 128\nmisaligned_vectors = false"
RULES = {
    "x86_64": "vector_bits = 128",
    "aarch64": "vector_bits = 128",
    "riscv64": ALIGNED,
    "spir64": ALIGNED,
    "nvptx64": ALIGNED,
    "amdgcn": """spaces.global = { vector_bits = 512, store_bits = 128 }
spaces.constant = { vector_bits = 512, store_bits = 128 }
spaces.local.vector_alignment = 8
spaces.private.vector_bits = 32""",
}


def accesses(settings):
    return Session().evaluate(settings).after.trace.length


def measure(case, root, folder):
    """Before, after ours, after LLVM's."""
    launch = Launch(*(tuple([*case[key], 1, 1][:3]) for key in ("grid", "block"))) if "grid" in case else Launch()
    place = {name: int(address, 0) for name, address in case["place"].items()}
    data = {name: root / file for name, file in case["data"].items()}
    settings = Settings(str(root / case["file"]), case["function"], case["args"], place, data, launch=launch)
    session, target, theirs = Session(), folder / "target.toml", folder / "theirs.ll"
    plain = session.evaluate(settings).emit()
    triple = re.search(r'target triple = "(.*)"', plain)[1]
    target.write_text(f'triple = "{triple}"\n{RULES[triple.partition("-")[0]]}\ncache = [{{ size = "32K", ways = 8 }}]')
    settings = replace(settings, target=str(target))
    ours = session.evaluate(replace(settings, passes=("load-merging",)))
    command = [OPT, "-S", "-passes=load-store-vectorizer", "-o", theirs]
    subprocess.run(command, input=re.sub(r"\boptnone ", "", plain).encode(), check=True, capture_output=True)
    return ours.before.trace.length, ours.after.trace.length, accesses(replace(settings, file=str(theirs)))


def main(cases=CORPUS / "cases.json"):
    if not (shutil.which(OPT) and cases.is_file()):
        print(f"Needs {OPT}, and the corpus beside the project.")
        return
    with tempfile.TemporaryDirectory() as folder:
        results = {case["name"]: measure(case, cases.parent, Path(folder)) for case in json.loads(cases.read_text())}
    merging = {name: counts for name, counts in results.items() if min(counts) < counts[0]}

    def summary(title, counts):
        fewer, more = sum(ours < theirs for _, ours, theirs in counts), sum(ours > theirs for _, ours, theirs in counts)
        totals = (f"{sum(column):,}" for column in zip(*counts, strict=True))
        return title, len(counts), *totals, fewer, len(counts) - fewer - more, more, f"{1 - more / len(counts):.1%}"

    columns = ["before", "load-merging", "LLVM"]
    print_table(
        ["cases", "count", *columns, "we leave fewer", "as many", "more", "as good or better"],
        [summary("all", results.values()), summary("where either merges", merging.values())],
    )
    print()
    print_table(
        ["where they differ", *columns],
        [(name, *(f"{count:,}" for count in counts)) for name, counts in merging.items() if counts[1] != counts[2]],
    )
