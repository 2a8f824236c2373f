"""Each short cut gives what plain simulation of the whole trace gives."""

import random
from collections import Counter
from contextlib import nullcontext

import pytest

from layoutviz.engine.machine import counting
from layoutviz.engine.machine.counting import simulate, simulate_long
from layoutviz.engine.machine.short_cuts import repeats
from layoutviz.engine.machine.short_cuts.thinning import thinned
from layoutviz.engine.progress import no_checkpoint
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import WEIGHT, Runs
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.trace import Trace
from layoutviz.targets.model import parse_caches
from support.counted_loops import random_counted_c
from support.depth import some
from support.plain_cache import run_plainly
from support.studies import TUNINGS, evaluate, needs_clang, rows, traced

SIDE = 64


def affine_nest(seed):
    """Stencils, columns, backward and triangular loops, with time steps around them; arrays at any address."""
    rng = random.Random(seed)
    pitch = rng.choice([SIDE, SIDE, SIDE + 1, SIDE + 8, 2 * SIDE])
    arrays = {name: (rng.choice(["f64", "f64", "f32", "i16"]), [SIDE, pitch]) for name in "ABC"}

    def element():
        near = [f"{name} + {rng.choice([0, 0, 1, 2, 5])}" for name in "ij"]
        indices = rng.choice(
            [
                near,
                near,
                near,
                near,
                near[::-1],
                ["3", near[1]],
                [near[0], "4"],
                [near[0], "57 - j"],
                ["j", "j"],
                ["i", "t % 2"],
            ]
        )
        return f"{rng.choice('AABC')}[{', '.join(indices)}]"

    lines = [f"for t in range({rng.choice([1, 2, 9, 12])}):"]
    for _ in range(rng.randint(1, 2)):
        lines.append(f" for i in range({rng.choice(['2', '5', '20, 31'])}):")
        lines.append(f"  for j in range({rng.choice(['58', '58', '1, 43', 'i, 57', '57, 0, -1', '0, 58, 2'])}):")
        lines += [
            f"   {element()} {rng.choice(['=', '+='])} {' + '.join(element() for _ in range(rng.randint(1, 3)))}"
            for _ in range(rng.randint(1, 2))
        ]
        lines += [f"  C[0, i] = {element().replace('j', '1')}"] * (rng.random() < 0.3)
    place, address = {}, 1 << rng.choice([20, 20, 44])
    for name, (type_, _) in arrays.items():
        place[name] = address = address + rng.choice([0, 0, 0, 2, 8, 24, -address % 4096])
        address += SIDE * pitch * int(type_[1:]) // 8
    return arrays, "\n".join(lines), place


def random_caches(seed):
    rng = random.Random(seed)
    line, ways, sets = (
        rng.choice([16, 32, 64, 64, 128]),
        rng.choice([1, 2, 4, 6, 8, 8, 12]),
        rng.choice([1, 2, 3, 4, 8, 16]),
    )
    policy = rng.choice(["lru"] * 8 + ["fifo", "plru"])
    below = [
        f"{line * 4 * count}:4:{line * rng.choice([1, 1, 2])}"
        for count in rng.sample([16, 24, 64, 256], rng.randint(0, 2))
    ]
    return parse_caches([f"{line * ways * sets}:{ways}:{line}:{policy}", *below])


@pytest.fixture
def nest(spec, monkeypatch):
    monkeypatch.setattr(repeats, "_FIRST_ROWS", 64)  # so that these small nests have long repeats too

    def trace(seed):
        arrays, code, place = affine_nest(seed)
        return Trace(
            evaluate(spec(arrays, code), place=place).before.kernel,
            tuning=Tuning(700 if seed % 2 else 1 << 17, 0, 0, 3),
        )

    return trace


@pytest.mark.parametrize("seed", some(range(60)))
def test_a_shortened_trace_gives_the_plain_counts(nest, seed, monkeypatch):
    monkeypatch.setattr(counting, "_WORTH_A_FORK", 0)
    monkeypatch.setattr(counting, "can_fork", lambda: seed % 3 == 0)
    monkeypatch.setattr(counting, "in_fork", lambda _, work: nullcontext(work))  # the halves, one after the other
    trace, levels = nest(seed), random_caches(seed)
    owners = trace.address_map.owners
    whole = Chunk.join(list(Trace(trace.kernel, tuning=Tuning(shortest_run=0)).chunks()))
    assert rows(Chunk.join(list(trace.chunks()))) == rows(whole)
    if len(whole) < 6000:
        accesses = list(
            zip(whole.address.tolist(), whole.size.tolist(), whole.is_store.tolist(), whole.site.tolist(), strict=True)
        )
        plain = run_plainly(accesses, levels, trace.address_map.owner)
        expected = [
            (len(level.log), sum(level.by_cause.values()), level.writebacks, level.by_cause, level.evictions)
            for level in plain
        ]
    else:  # the engine without short cuts, which test_cache.py holds to the plain simulator
        expected = [
            (level.accesses, level.misses, level.writebacks, level.by_cause, level.evictions)
            for level in simulate([whole], levels, owners)
        ]
    full, counted = (simulate_long(trace, levels, given, no_checkpoint) for given in (owners, None))
    assert [
        (level.accesses, level.misses, level.writebacks, level.by_cause, level.evictions) for level in full
    ] == expected
    assert [(level.accesses, level.misses) for level in counted] == [level[:2] for level in expected]


def test_the_generated_nests_do_take_each_short_cut(nest):
    taken = Counter()
    for seed in range(30):
        trace, level = nest(seed), random_caches(seed)[0]
        parts = list(repeats.without_repeats(trace.runs(), 3, level.line))
        taken.update(
            runs=trace.rows * 4 < trace.length,
            repeats=any((part.table[WEIGHT] > 1).any() for part in parts),
            thinning=any(thinned(part, level, keeps_stores=True).dropped for part in parts),
        )
    assert min(taken.values()) >= 8, taken


@pytest.mark.parametrize("seed", some(range(6)))
def test_any_stretch_of_runs_can_be_cut_out(nest, seed):
    runs, rng = Runs.join(list(nest(seed).runs())), random.Random(seed)
    whole = runs.chunk()
    for _ in range(30):
        start = rng.randrange(len(whole))
        stop = start + rng.choice([0, 1, 2, 7, 300, 5000])
        assert rows(runs[start:stop].chunk()) == rows(whole[start:stop])


@needs_clang
@pytest.mark.parametrize("seed", some(range(200, 208)))
def test_runs_of_compiled_loops_are_what_the_interpreter_makes(write, seed):
    path = write("f.c", random_counted_c(seed))
    kernel = evaluate(path, function="f", args={"n": 12, "m": 1}, compiler_flags=(f"-O{seed % 4}",)).before.kernel
    assert traced(kernel, TUNINGS["eager"]) == traced(kernel, TUNINGS["scalar"])
    assert Trace(kernel, tuning=TUNINGS["eager"]).block_counts == Trace(kernel, tuning=TUNINGS["scalar"]).block_counts


@needs_clang
@pytest.mark.parametrize(
    "index",
    [
        "(unsigned char)(i + 200)",
        "(signed char)(i + 100)",
        "(i + 30) & 63",
        "i | 4",
        "i >> 1",
        "(4 * i) | 3",
        "(8 * i) >> 2",
        "i & ~1",
        "(short)(i * 1000)",
    ],
)
def test_an_index_that_wraps_or_jumps_is_no_run(write, index):
    path = write(
        "f.c",
        f"void f(int n, volatile float *a) {{ for (int r = 0; r < 3; r++) for (int i = r; i < n; i++) a[{index}] = 0; }}",
    )
    for flag in ("-O0", "-O1"):
        kernel = evaluate(path, args={"n": 129}, compiler_flags=(flag,)).before.kernel
        assert traced(kernel, TUNINGS["eager"]) == traced(kernel, TUNINGS["scalar"])


def test_a_stencil_of_billions_of_accesses_is_exact(spec):
    """Three rows of 4,000 doubles do not fit, so each sweep misses each line once for each of the three rows that use it."""
    code = "for t in range(2000):\n for i in range(1, 199):\n  for j in range(4000):\n   A[i, j] = A[i - 1, j] + A[i + 1, j] + A[i, j]"
    report = evaluate(spec({"A": ("f64", [200, 4000])}, code), caches=("32K:8:64", "1M:8:64")).report(classify=False)
    assert report.exact
    assert [(level.accesses, level.misses) for level in report.before.levels] == [
        (2000 * 198 * 4000 * 4, 2000 * 198 * 500 * 3),
        (2000 * 198 * 500 * 3, 2000 * 200 * 500),
    ]
