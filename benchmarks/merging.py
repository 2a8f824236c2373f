"""Accesses left, as executed, after `load-merging` and after LLVM's load-store-vectorizer, on the same input."""

import json
import re
import subprocess
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from corpus import CASES, OPT, settings_for
from timing import print_table

from layoutviz.study.session import Session

# What these back ends tell LLVM's pass, so that neither side has wider accesses. The others are asked.
ALIGNED = "vector_bits = 128\nmisaligned_vectors = false"
# LLVM's pass forms vectors of any number of lanes, and leaves it to the back end to split them.
ANY_LANES = f"instruction_set.odd_vector_bits = {list(range(24, 512, 8))}"
RULES = {
    "riscv64": ALIGNED,
    "spir64": ALIGNED,
    "nvptx64": ALIGNED,
    "amdgcn": """spaces.global = { vector_bits = 512, store_bits = 128 }
spaces.constant = { vector_bits = 512, store_bits = 128 }
spaces.local.vector_alignment = 8
spaces.private.vector_bits = 32""",
}


def vectorised(ir):
    command = [OPT, "-S", "-passes=load-store-vectorizer"]
    return subprocess.run(command, input=ir.replace("optnone ", ""), check=True, capture_output=True, text=True).stdout


@cache
def widest(triple, attributes):
    """Returns the bits that LLVM puts in one load, for these function attributes. On x86 that follows the features."""
    loads = "".join(
        f"%p{at} = getelementptr i32, ptr %a, i64 {at}\n%v{at} = load i32, ptr %p{at}, align 4\n" for at in range(32)
    )
    probe = f'target triple = "{triple}"\ndefine void @f(ptr %a) {attributes} {{\n{loads}ret void\n}}'
    return 32 * int(re.search(r"load <(\d+) x", vectorised(probe))[1])


def rules_for(kernel):
    triple = kernel.module.triple
    groups = " ".join(kernel.module.attribute_groups[group] for group in re.findall(r"#\d+", kernel.function.suffix))
    attributes = " ".join(re.findall(r'"(?:target-|tune-|prefer-vector|min-legal)[^"]*"="[^"]*"', groups))
    rules = RULES.get(triple.partition("-")[0]) or f"vector_bits = {widest(triple, attributes)}"
    return f'triple = "{triple}"\n{rules}\n{ANY_LANES}\ncache = [{{ size = "32K", ways = 8 }}]'


def accesses(settings):
    return Session().evaluate(settings).after.trace.length


def measure(case, root, folder):
    """Returns the executed accesses before merging, after `load-merging`, and after LLVM's pass."""
    settings = replace(settings_for(case, root), target="zen4")
    session = Session()
    target, theirs = folder / "target.toml", folder / "theirs.ll"
    plain = session.evaluate(settings)
    target.write_text(rules_for(plain.before.kernel))
    theirs.write_text(vectorised(plain.emit()))
    settings = replace(settings, target=str(target))
    ours = session.evaluate(replace(settings, passes=("load-merging",)))
    return ours.before.trace.length, ours.after.trace.length, accesses(replace(settings, file=str(theirs)))


def main(cases=CASES):
    if not (OPT and cases.is_file()):
        print("Needs LLVM's opt, and the corpus beside the project.")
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
