"""Seeded kernels whose misses are spread unevenly over the run, each with caches and a budget to estimate it on.

A kernel is one to three loop nests in a row. Each nest is of one family: the methods of `_Writer` named in `FAMILIES`.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import layoutviz
from layoutviz.study.causes.ranking import claim

FAMILIES = (
    "burst", "drift", "late_phase", "guarded_step", "changing_stride", "triangle", "growing", "long_reuse",
    "alternating", "product", "random_affine",
)  # fmt: skip
_TYPES = {"u8": ("unsigned char", 1), "f32": ("float", 4), "f64": ("double", 8)}
_FIRST_LEVELS = ("1K:1:64", "2K:2:64", "4K:1:32", "4K:4:64", "8K:2:64", "16K:4:64", "32K:8:64", "48K:12:64")
_SECOND_LEVELS = ("16K:1:64", "64K:2:64", "64K:8:64", "256K:4:64", "1M:8:64")
_BUDGETS = (0.01, 0.01, 0.03, 0.1, 0.3)
_ACCESSES_PER_SECOND = 6_000_000


@dataclass(frozen=True)
class Loop:
    index: str
    start: int | str
    stop: int | str
    body: list


@dataclass(frozen=True)
class Guard:
    condition: str
    body: list


@dataclass(frozen=True)
class Access:
    array: str
    subscript: str
    is_store: bool


@dataclass(frozen=True)
class Kernel:
    families: tuple[str, ...]
    file_name: str
    text: str
    caches: list[str] | None  # None for the default target's
    budget: float

    def load(self, folder):
        path = Path(folder) / self.file_name
        path.write_text(self.text)
        return layoutviz.load(path, caches=self.caches)


def phased_kernel(seed, budgets=_BUDGETS):
    """Returns a kernel that is about 4 to 30 times too long for its budget."""
    rng = random.Random(seed)
    budget = rng.choice(budgets)
    accesses = max(budget * _ACCESSES_PER_SECOND, 150_000) * rng.choice([4, 8, 15, 30] if budget < 0.1 else [4, 8])
    caches = None if rng.random() < 0.15 else [rng.choice(_FIRST_LEVELS), rng.choice(_SECOND_LEVELS)]
    if caches and int(caches[0].split("K")[0]) >= 16 and caches[1].startswith("16K"):
        caches[1] = "128K:1:64"
    writer = _Writer(rng)
    families = tuple(rng.choice(FAMILIES) for _ in range(rng.choice([1, 1, 2, 3])))
    shares = [1, *(rng.choice([0.01, 0.1, 0.5]) for _ in families[1:])]
    rng.shuffle(shares)
    nests = [getattr(writer, family)(int(accesses * share)) for family, share in zip(families, shares, strict=True)]
    if rng.random() < 0.25:
        return Kernel(families, "kernel.c", writer.as_c(nests), caches, budget)
    return Kernel(families, "kernel.toml", writer.as_spec(nests), caches, budget)


@dataclass(frozen=True)
class LevelComparison:
    name: str
    estimated: int
    error: int | None
    exact: int

    @property
    def holds(self):
        return abs(self.estimated - self.exact) <= self.error


@dataclass(frozen=True)
class Comparison:
    seed: int
    levels: list[LevelComparison]  # those that were estimated
    sampled_findings: set[str]
    exact_findings: set[str]


def compared_with_exact(seed, folder, budgets=_BUDGETS):
    kernel = phased_kernel(seed, budgets)
    study = kernel.load(folder)
    sampled, exact = study.report(budget=kernel.budget).before, study.report().before
    levels = [
        LevelComparison(level.name, level.misses, level.misses_error, true.misses)
        for level, true in zip(sampled.levels, exact.levels, strict=True)
        if level.is_estimated
    ]
    claims = [{claim(finding.message) for finding in side.findings} for side in (sampled, exact)]
    return Comparison(seed, levels, *claims)


class _Writer:
    """Each family's method takes the number of accesses to aim for, and returns a loop."""

    def __init__(self, rng):
        self.rng = rng
        self.type = rng.choice(list(_TYPES))
        self.line = 64 // _TYPES[self.type][1]  # elements
        self.page = 64 * self.line
        self.lengths = {}

    def access(self, array, subscript, highest):
        self.lengths[array] = max(self.lengths.get(array, 0), highest + 1)
        return Access(array, subscript, self.rng.random() < 0.25)

    def _sizes(self, accesses, per_trip):
        """Returns the trips of a time loop, of a loop that repeats, and of an inner loop with `per_trip` accesses."""
        inner = self.rng.choice([24, 60, 129, 256, 500, 1029])
        steps = min(self.rng.choice([20, 50, 100, 333, 2000]), max(accesses // (per_trip * inner), 4))
        return steps, max(accesses // (per_trip * inner * steps), 1), inner

    def _timed(self, steps, repeats, inner, body):
        return Loop("t", 0, steps, [Loop("i", 0, repeats, [Loop("j", 0, inner, body)])])

    def burst(self, accesses):
        """Two or three streams meet in the same sets in a few steps of each period."""
        steps, repeats, inner = self._sizes(accesses, 2)
        period, offset = self.rng.choice([7, 16, 32, 50]), self.rng.randrange(self.line)
        body = [self.access("A", f"j + t % 2 * {self.page} + {offset}", inner + self.page + offset)]
        if self.rng.random() < 0.4:
            body = [Guard(f"i < {repeats // 2 + 1}", body)]
        for array in "BC"[: self.rng.randint(1, 2)]:
            body.append(self.access(array, f"j + t % {period} * {self.line}", inner + period * self.line))
        return self._timed(steps, repeats, inner, body)

    def drift(self, accesses):
        """One block moves slowly over the sets of another."""
        steps, repeats, inner = self._sizes(accesses, 2)
        speed, offset = self.rng.choice([1, 3, self.line, 5 * self.line]), self.rng.randrange(self.page)
        moving = self.access("B", f"j + t * {speed} + {offset}", inner + steps * speed + offset)
        return self._timed(steps, repeats, inner, [self.access("A", "j", inner), moving])

    def late_phase(self, accesses):
        """The last few steps also walk down a column."""
        steps, repeats, inner = self._sizes(accesses, 1)
        first = steps - max(int(steps * self.rng.choice([0.01, 0.03, 0.1])), 1)
        stride = self.rng.choice([self.line, 8 * self.line, self.page, self.page + self.line])
        column = Guard(f"t >= {first}", [self.access("C", f"j * {stride}", inner * stride)])
        return self._timed(steps, repeats, inner, [self.access("A", "j", inner), column])

    def guarded_step(self, accesses):
        """One step, or every so many, sweeps over a large array, as a checkpoint does."""
        steps, repeats, inner = self._sizes(accesses, 2)
        period = self.rng.choice([10, 37, 100])
        condition = self.rng.choice([f"t == {self.rng.randrange(steps)}", f"t % {period} == {min(period, steps) - 1}"])
        length, stride = repeats * inner * self.rng.choice([1, 3]), self.rng.choice([1, self.line])
        sweep = Loop("k", 0, length, [self.access("D", f"k * {stride}", length * stride)])
        usual = Loop("j", 0, inner, [self.access("A", "j", inner), self.access("B", "j + 1", inner + 1)])
        return Loop("t", 0, steps, [Loop("i", 0, repeats, [usual]), Guard(condition, [sweep])])

    def changing_stride(self, accesses):
        """The same instruction has another stride in each step."""
        steps, repeats, inner = self._sizes(accesses, 1)
        choices = {
            "(1 << t % 11)": 1 << 10,
            "(t % 64 + 1)": 64,
            f"(1 + (t % 25 + 1) // 25 * {self.page})": self.page + 1,
        }
        stride, most = self.rng.choice(list(choices.items()))
        return self._timed(steps, repeats, inner, [self.access("A", f"j * {stride}", inner * most)])

    def triangle(self, accesses):
        size = max(round(accesses ** (1 / 3)), 8)
        pitch = self.rng.choice([size, size + 1, 1 << size.bit_length()])
        subscripts = self.rng.choice([("i j", "t j", "i t"), ("i j", "j t", "t i"), ("j i", "t j", "i t")])
        body = [self.access("A", f"{pair[0]} * {pitch} + {pair[2]}", size * pitch) for pair in subscripts]
        return Loop("t", 0, size, [Loop("i", "t", size, [Loop("j", "t", size, body)])])

    def growing(self, accesses):
        """The working set grows, and may outgrow a level late in the run."""
        lines = min(self.rng.choice([20, 70, 140, 540, 1100, 4300]), max(accesses // 50, 8))
        steps = self.rng.choice([16, 40])
        growth, stride = max(lines // steps, 1), self.rng.choice([self.line // 4, self.line])
        sweep = Loop("j", 0, f"(t + 1) * {growth * self.line // stride}", [])
        sweep.body.append(self.access("A", f"j * {stride}", steps * growth * self.line))
        repeats = max(2 * accesses * stride // (steps * steps * growth * self.line), 1)
        return Loop("t", 0, steps, [Loop("i", 0, repeats, [sweep])])

    def long_reuse(self, accesses):
        """A stencil comes back to its lines only after many accesses."""
        steps = self.rng.choice([2, 5, 20])
        size = max(int((accesses / steps / 4) ** 0.5), 4)
        last = (size + 2) * size
        body = [self.access("A", f"(i + {row}) * {size} + j", last) for row in range(3)]
        body.append(self.access("B", f"i * {size} + j", last))
        return self._timed(steps, size, size, body)

    def alternating(self, accesses):
        """Each step repeats one block many times, so misses come only where a step begins."""
        steps, repeats, inner = self._sizes(accesses, 1)
        blocks = self.rng.choice([2, 9, 1000])
        body = [self.access("B", f"t % {blocks} * {inner} + j", min(blocks, steps) * inner)]
        return self._timed(steps, repeats, inner, body)

    def product(self, accesses):
        size = max(round((accesses / 3) ** (1 / 3)), 4)
        pitch = self.rng.choice([size, size + 3, 1 << size.bit_length()])
        rows_and_columns = zip("ABC", ("tj", "ji", "ti"), strict=True)
        body = [self.access(array, f"{at[0]} * {pitch} + {at[1]}", size * pitch) for array, at in rows_and_columns]
        return self._timed(size, size, size, body)

    def random_affine(self, accesses):
        count = self.rng.randint(2, 5)
        steps, repeats, inner = self._sizes(accesses, count)
        body = []
        for _ in range(count):
            by_step = self.rng.choice([0, 1, self.line, inner, self.page])
            by_repeat = self.rng.choice([0, 0, 1, self.line, inner])
            stride = self.rng.choice([1, 1, 1, 2, self.line, 4 * self.line + 1])
            period, offset = self.rng.choice([2, 5, 16, steps]), self.rng.randrange(100)
            access = self.access(
                self.rng.choice("ABCD"),
                f"t % {period} * {by_step} + i * {by_repeat} + j * {stride} + {offset}",
                period * by_step + repeats * by_repeat + inner * stride + offset,
            )
            conditions = [f"t > {steps * 9 // 10}", "t % 8 == 3", f"i < {repeats // 3 + 1}", "j % 4 == 0", "j < t"]
            is_guarded = body and self.rng.random() < 0.4
            body.append(Guard(self.rng.choice(conditions), [access]) if is_guarded else access)
        return self._timed(steps, repeats, inner, body)

    def as_spec(self, nests):
        arrays = [
            f'{name} = {{ type = "{self.type}", shape = [{self.lengths[name]}] }}' for name in sorted(self.lengths)
        ]
        return "\n".join(["[arrays]", *arrays, "[kernel]", 'code = """', *_spec_lines(nests, ""), '"""', ""])

    def as_c(self, nests):
        pointers = ", ".join(f"volatile {_TYPES[self.type][0]} *{name}" for name in sorted(self.lengths))
        return "\n".join([f"void kernel({pointers}) {{", *_c_lines(nests, "  "), "}", ""]).replace("//", "/")


def _spec_lines(statements, indent):
    for statement in statements:
        if isinstance(statement, Access):
            element = f"{statement.array}[{statement.subscript}]"
            yield indent + (f"{element} = 1" if statement.is_store else f"x = {element}")
            continue
        if isinstance(statement, Loop):
            yield f"{indent}for {statement.index} in range({statement.start}, {statement.stop}):"
        else:
            yield f"{indent}if {statement.condition}:"
        yield from _spec_lines(statement.body, indent + "    ")


def _c_lines(statements, indent):
    for statement in statements:
        if isinstance(statement, Access):
            element = f"{statement.array}[{statement.subscript}]"
            yield indent + (f"{element} = 1;" if statement.is_store else f"(void){element};")
            continue
        if isinstance(statement, Loop):
            index = statement.index
            yield f"{indent}for (long {index} = {statement.start}; {index} < {statement.stop}; {index}++) {{"
        else:
            yield f"{indent}if ({statement.condition}) {{"
        yield from _c_lines(statement.body, indent + "  ")
        yield indent + "}"
