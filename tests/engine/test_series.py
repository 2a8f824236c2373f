"""Outer loops kept as series, and their skipped periods, give what running and simulating everything gives."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from layoutviz.engine.machine.counting import simulate, simulate_long
from layoutviz.engine.machine.hazards import find_hazards
from layoutviz.engine.machine.short_cuts import periods
from layoutviz.engine.machine.short_cuts.repeats import without_repeated_series
from layoutviz.engine.progress import no_checkpoint
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import Series, between, unrolled
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.trace import Trace
from layoutviz.targets.model import CacheLevel, parse_caches
from support.depth import some
from support.plain_cache import run_plainly
from support.studies import TUNINGS, evaluate, needs_clang, rows, traced

ROWS, COLUMNS = 150, 32


def moving_nests(seed):
    """Several nests in a row, so that each meets lines that others have left: cached, dirty, or only seen before."""
    rng = random.Random(seed)
    pitch = rng.choice([COLUMNS, COLUMNS, COLUMNS, COLUMNS + 1, COLUMNS + 4, 2 * COLUMNS])
    arrays = {name: (rng.choice(["f64", "f64", "f64", "f32"]), [ROWS, pitch]) for name in "ABC"}
    lines = [f"for t in range({rng.choice([1, 1, 2, 8])}):"]
    for _ in range(rng.randint(1, 3)):
        forms = [["i", "j"], ["i + 1", "j + 2"], [f"i + {rng.choice([2, 9, 40])}", "j"]]
        styles = {name: rng.choice([forms] * 3 + [[["3", "j"], ["j", "5"]], [["105 - i", "j"]]]) for name in "ABC"}

        def element(styles=styles):
            name = rng.choice("ABC")
            return f"{name}[{', '.join(rng.choice(styles[name]))}]"

        lines.append(f" for i in range({rng.choice(['100', '100', '30, 97', '99, 0, -1', '0, 100, 2', '12'])}):")
        lines.append(f"  for j in range({rng.choice(['30', '30', '1, 19', '28, 0, -1', '4'])}):")
        lines.append(f"   {element()} {rng.choice(['=', '+='])} {element()} + {element()}")
        lines += [f"  {element().replace('j', '1')} = 0"] * (rng.random() < 0.3)
    place, address = {}, 1 << rng.choice([20, 20, 44])
    for name, (type_, _) in arrays.items():
        place[name] = address = address + rng.choice([0, 24, 256, 256, -address % 4096, -address % 4096])
        address += ROWS * pitch * int(type_[1:]) // 8
    return arrays, "\n".join(lines), place


def small_caches(seed):
    rng = random.Random(seed)
    line, caches = rng.choice([16, 32, 64]), []
    for sets in sorted(rng.sample([1, 2, 3, 4, 8, 16], rng.randint(1, 2))):
        ways = rng.choice([1, 2, 4, 8])
        caches.append(f"{line * ways * sets}:{ways}:{line}")
        line *= rng.choice([1, 1, 1, 2])
    return parse_caches(caches + [f"{rng.choice([128, 256, 1024])}K:8:{line}"] * (rng.random() < 0.4))


@pytest.fixture
def nest(spec, monkeypatch):
    monkeypatch.setattr(periods, "SHORTEST_SERIES", 200)
    monkeypatch.setattr(periods, "_SHORTEST_PERIOD", 1)

    def trace(seed):
        arrays, code, place = moving_nests(seed)
        return Trace(evaluate(spec(arrays, code), place=place).before.kernel, tuning=TUNINGS["eager"])

    return trace


def whole_trace(trace):
    return Chunk.join(list(Trace(trace.kernel, tuning=Tuning(shortest_run=0)).chunks()))


def figures(levels):
    return [(level.accesses, level.misses, level.writebacks, level.by_cause, level.evictions) for level in levels]


@pytest.mark.parametrize("seed", some(range(50)))
def test_skipped_periods_give_the_plain_counts(nest, seed):
    trace, levels = nest(seed), small_caches(seed)
    whole, owners = whole_trace(trace), trace.address_map.owners
    assert rows(Chunk.join(list(trace.chunks()))) == rows(whole)
    expected = figures(simulate([whole], levels, owners))
    if len(whole) < 12_000:
        columns = whole.address.tolist(), whole.size.tolist(), whole.is_store.tolist(), whole.site.tolist()
        plain = run_plainly(list(zip(*columns, strict=True)), levels, trace.address_map.owner)
        assert expected == [
            (len(level.log), level.by_cause.total(), level.writebacks, level.by_cause, level.evictions)
            for level in plain
        ]
    assert figures(simulate_long(trace, levels, owners, no_checkpoint)) == expected
    assert [level[:2] for level in figures(simulate_long(trace, levels, None, no_checkpoint))] == [
        level[:2] for level in expected
    ]
    entries = 2 + seed % 7
    tlb = [CacheLevel("TLB", 256 * entries, entries, 256)]
    assert figures(simulate_long(trace, tlb, owners, no_checkpoint)) == figures(
        simulate([whole.as_loads()], tlb, owners)
    )


@pytest.mark.parametrize("seed", some(range(25)))
def test_the_hazards_of_a_series_are_those_of_its_accesses(nest, seed):
    trace = nest(seed)
    found, plain = (
        find_hazards(stream, 16, aliasing=True) for stream in (trace.folded(), [Runs.of(whole_trace(trace))])
    )
    assert replace(found, walks={}) == replace(plain, walks={})


def test_the_generated_nests_do_skip_periods(nest, monkeypatch):
    taken, run_plan = Counter(), periods.run_plan

    def noting(plan, periodic, run):
        skipped = run_plan(plan, periodic, run)
        taken.update({(type(periodic[-1]).__name__, len({region.shift for region in plan.regions}) > 1): skipped > 0})
        return skipped

    monkeypatch.setattr(periods, "run_plan", noting)
    for seed in range(30):
        trace = nest(seed)
        for owners in (None, trace.address_map.owners):
            simulate_long(trace, small_caches(seed), owners, no_checkpoint)
    assert len(taken) == 6 and min(taken.values()) >= 3, taken


@pytest.mark.parametrize("seed", some(range(6)))
def test_series_can_be_cut_anywhere_and_found_again(nest, seed, monkeypatch):
    monkeypatch.setattr(periods, "_TRIPS_IN_A_COPY", 2)
    trace, rng = nest(seed), random.Random(seed)
    whole = whole_trace(trace)
    for least in (50, 2000):
        found = list(periods.refolded(Runs.join(list(trace.runs())), least))
        assert rows(Runs.join(list(unrolled(found))).chunk()) == rows(whole)
    for _ in range(20):
        start = rng.randrange(len(whole))
        stop = start + rng.choice([0, 1, 7, 300, 5000])
        assert rows(Runs.join(list(between(trace.folded(), start, stop))).chunk()) == rows(whole[start:stop])


@needs_clang
@pytest.mark.parametrize(
    ("body", "is_series"),
    [
        ("for (int j = 0; j < 20; j++) a[i * n + j] = b[j * n + i];", True),
        ("for (int j = 0; j < 20; j++) a[j] = b[j + 1]; volatile float *c = a; a = b; b = c;", True),
        ("for (int j = 4 * i; j < 4 * i + 20; j++) a[j] = 0;", True),
        ("for (int j = 0; j < 20; j++) if (j % 3) a[i + j] = 0;", True),
        ("for (int j = 0; j < i; j++) a[j] = 0;", False),
        ("for (int j = 0; j < 20; j++) a[i * j] = 0;", False),
        ("for (int j = 0; j < 20; j++) a[(unsigned char)(i + j + 200)] = 0;", False),
        ("for (int j = 0; j < 20; j++) a[(signed char)(i + 100) - (signed char)(i + 110) + j + 500] = 0;", False),
        ("for (int j = 0; j < 20; j++) if (i != 30) a[j] = 0;", False),
        ("for (int j = 0; j < 20; j++) if (i + j < 25 || i > 40) a[j] = 0;", False),
        ("for (int j = 0; j < 20; j++) a[(i & 31) + j] = 0;", False),
        ("for (int j = 0; j < 20; j++) a[i * i + j] = 0;", False),
    ],
)
def test_only_an_outer_loop_that_moves_steadily_is_a_series(write, body, is_series):
    path = write(
        "f.c", f"void f(int n, volatile float *a, volatile float *b) {{ for (int i = 0; i < n; i++) {{ {body} }} }}"
    )
    for flag in ("-O0", "-O1"):
        kernel = evaluate(path, args={"n": 60}, compiler_flags=(flag,)).before.kernel
        eager, scalar = (Trace(kernel, tuning=TUNINGS[name]) for name in ("eager", "scalar"))
        assert traced(kernel, TUNINGS["eager"]) == traced(kernel, TUNINGS["scalar"])
        assert (eager.block_counts, eager.objects) == (scalar.block_counts, scalar.objects)
        assert flag == "-O1" or any(isinstance(piece, Series) for piece in eager.folded()) == is_series


@pytest.mark.parametrize("steps", [5, 14, 15])
def test_time_steps_that_are_no_series_themselves_are_left_out_too(spec, steps, monkeypatch):
    monkeypatch.setattr(periods, "SHORTEST_SERIES", 200)
    code = f"for t in range({steps}):\n for i in range(1, 30):\n  for j in range(40):\n   A[t % 2, i, j] = A[1 - t % 2, i - 1, j]"
    trace = Trace(evaluate(spec({"A": ("f64", [2, 30, 40])}, code)).before.kernel, tuning=Tuning(100, 0, 0, 3, 0))
    levels, owners = parse_caches(["512:2:32", "4K:4:32"]), trace.address_map.owners
    assert figures(simulate_long(trace, levels, owners, no_checkpoint)) == figures(
        simulate([whole_trace(trace)], levels, owners)
    )
    assert (sum(map(len, without_repeated_series(trace.folded(), 3))) < trace.length) == (steps > 5)


def test_a_stream_of_billions_of_accesses_is_exact(spec):
    code = "for i in range(3000000000):\n A[i] = B[i]"
    arrays = {name: ("f64", [3_000_000_000]) for name in "AB"}
    report = evaluate(spec(arrays, code), caches=("32K:8:64", "1M:8:64"), loop_limit=1 << 40).report(classify=False)
    assert [(level.accesses, level.misses) for level in report.before.levels] == [
        (6_000_000_000, 750_000_000),
        (750_000_000, 750_000_000),
    ]
