"""Builds and times the kernels of the advice benchmark with clang, and searches an expert's versions of each.

A kernel's entry in `kernels.toml` has its `call`, as the function's name and its arguments, and these cures:

- `loops`: new orders for the first nest that has these loops. `k/32 i k j` puts tiles of 32 steps of k outside.
- `bodies`: new bodies for the function, which may use the macros below.
- `edits.NAME`: pairs of a regular expression and its replacement.

`<8|16>` stands for each of its values. Huge pages are tried on every kernel, and so are combinations of the cures.
"""

import hashlib
import json
import re
import subprocess
import tomllib
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

KERNELS = Path(__file__).with_name("kernels") / "advice"
FLAGS = ["-O3", "-march=native"]
MACROS = """
#define FOR(i, from, to) for (int i = from; i < to; i++)
#define TILES(i, from, to, size) for (int i##_size = size, i##_tile = from; i##_tile < to; i##_tile += size)
#define TILE(i, to) for (int i = i##_tile; i < (i##_tile + i##_size < to ? i##_tile + i##_size : to); i++)
"""
ROUND_SECONDS = 0.05
SEARCH_ROUNDS = 3
HEADER = r"for \((\w+) (\w+) = ([^;]+); \2 < ([^;]+); \2\+\+\)"
CHOICES = r"<(\d+(?:\|\d+)+)>"


@dataclass(frozen=True)
class Kernel:
    path: Path
    entry: dict

    @property
    def name(self):
        return self.path.stem

    @property
    def function(self):
        return self.entry["call"].split()[0]

    @property
    def options(self):
        """The words that tell layoutviz how the kernel is called and built."""
        arguments = [f"--arg={pair}" for pair in self.entry["call"].split()[1:]]
        return ["--function", self.function, *arguments, *FLAGS]


def kernels_of(group):
    entries = tomllib.loads((KERNELS / group / "kernels.toml").read_text())
    return [Kernel(KERNELS / group / f"{name}.c", entry) for name, entry in entries.items()]


class Clock:
    """Builds each distinct source once, and remembers its checksum and its best time in a folder.

    Other work on the core's second thread, or in the last-level cache, can double a time for seconds on end. It never
    shortens one, so the fastest call counts. Many short rounds find a quiet moment more surely than a few long ones.
    """

    def __init__(self, folder):
        self.folder = folder
        self.driver = folder / "driver.o"
        subprocess.run(["clang", "-O2", "-c", KERNELS / "driver.c", "-o", self.driver], check=True)

    def timed(self, sources, rounds=1):
        """Returns the checksum and the time of each source. The sources take turns until each has had its rounds."""
        programs = [self._built(source) for source in sources]
        records = {program: self._record(program) for program in programs}
        for done in range(rounds):
            for program, record in records.items():
                if len(record["times"]) <= done:
                    printed = self._run(program)
                    record["checksum"] = printed[0]
                    record["times"].append(float(printed[1]))
                    program.with_suffix(".json").write_text(json.dumps(record))
        return [(records[program]["checksum"], min(records[program]["times"])) for program in programs]

    def fresh_times(self, sources, rounds):
        """Returns each source's best time in new rounds, which are not remembered."""
        programs = [self._built(source) for source in sources]
        times = [[float(self._run(program)[1]) for program in programs] for _ in range(rounds)]
        return [min(of_program) for of_program in zip(*times, strict=True)]

    @staticmethod
    def _run(program):
        return subprocess.check_output([program, str(ROUND_SECONDS)], text=True, timeout=60).split()

    def _record(self, program):
        path = program.with_suffix(".json")
        return json.loads(path.read_text()) if path.exists() else {"times": []}

    def _built(self, source):
        program = self.folder / hashlib.sha256(source.encode()).hexdigest()[:20]
        if not program.exists():
            command = ["clang", *FLAGS, "-w", "-I", KERNELS / "seen", "-xc", "-", "-xnone", self.driver, "-o", program]
            subprocess.run(command, input=source, text=True, check=True)
        return program


def expanded(text):
    """Returns the text once for each combination of the values in its `<a|b>`."""
    if not (choice := re.search(CHOICES, text)):
        return [text]
    texts = [text[: choice.start()] + value + text[choice.end() :] for value in choice[1].split("|")]
    return [whole for text in texts for whole in expanded(text)]


def with_loops(order, source):
    names = {word.partition("/")[0] for word in order.split()}
    for start in re.finditer(HEADER, source):
        headers = [start]
        while len(headers) < len(names):
            if not (inner := re.compile(r"[\s{]*" + HEADER).match(source, headers[-1].end())):
                break
            headers.append(inner)
        if {header[2] for header in headers} == names:
            break
    else:
        raise ValueError(f"no nest has the loops {order}")
    loops = {header[2]: header.groups() for header in headers}
    sizes, lines = {}, []
    for word in order.split():
        name, _, size = word.partition("/")
        kind, _, low, high = loops[name]
        if size:
            sizes[name] = size
            lines.append(f"for ({kind} {name}_tile = {low}; {name}_tile < {high}; {name}_tile += {size})")
            continue
        if name in sizes:
            end = f"{name}_tile + {sizes[name]}"
            low, high = f"{name}_tile", f"({end} < {high} ? {end} : {high})"
        lines.append(f"for ({kind} {name} = {low}; {name} < {high}; {name}++)")
    braces = "{" * source.count("{", start.start(), headers[-1].end())
    return source[: start.start()] + " ".join(lines) + braces + source[headers[-1].end() :]


def with_body(function, body, source):
    return MACROS + re.sub(rf"( {function}\(.*\{{\n)(?s:.*?)\n\}}", lambda old: f"{old[1]}{body}\n}}", source, count=1)


def with_edits(pairs, source):
    for pattern, replacement in pairs:
        source = re.sub(pattern, replacement, source)
    return source


def with_huge_pages(source):
    return '#include "../huge_pages.h"\n' + source


def cures(kernel):
    """Returns, for each kind of cure, its alternatives by name. Each is a function from source to source."""
    loops = {
        order: partial(with_loops, order) for written in kernel.entry.get("loops", []) for order in expanded(written)
    }
    bodies = [body for written in kernel.entry.get("bodies", []) for body in expanded(written)]
    for number, body in enumerate(bodies, 1):
        loops[f"new loops {number}"] = partial(with_body, kernel.function, body)
    kinds = [loops] if loops else []
    for name, pairs in kernel.entry.get("edits", {}).items():
        versions = [json.loads(text) for text in expanded(json.dumps(pairs))]
        numbers = [f" {number}" for number in range(1, len(versions) + 1)] if len(versions) > 1 else [""]
        kinds.append(
            {name + number: partial(with_edits, edits) for number, edits in zip(numbers, versions, strict=True)}
        )
    return [*kinds, {"huge pages": with_huge_pages}]


def best_variants(kernel, clock):
    """Returns the sources of the fastest few variants, by name. It fails if a variant changes the results."""
    original = kernel.path.read_text()
    [(checksum, _)] = clock.timed([original])
    tried = {}

    def try_all(variants):
        """Times the variants in turn. Each is a sequence of cures with their names."""
        sources = {}
        for variant in variants:
            name, source = ", ".join(name for name, _ in variant), original
            for _, cure in variant:
                source = cure(source)
            assert source != original, f"{kernel.name}: '{name}' changes nothing"
            sources[name] = source
        timings = clock.timed(sources.values(), SEARCH_ROUNDS)
        for (name, source), (found, seconds) in zip(sources.items(), timings, strict=True):
            assert found == checksum, f"{kernel.name}: '{name}' changes the results"
            tried[name] = seconds, source

    kinds = cures(kernel)
    try_all([named_cure] for kind in kinds for named_cure in kind.items())
    leaders = [min(kind.items(), key=lambda named_cure: tried[named_cure[0]]) for kind in kinds]
    # A new layout often favours other loops, so each of those is tried on it.
    combined = [(loops, layout) for layout in leaders[1:-1] for loops in kinds[0].items()]
    for count in range(2, len(leaders) + 1):
        combined += combinations(leaders, count)
    try_all(combined)
    return {name: tried[name][1] for name in sorted(tried, key=tried.get)[:3]}
