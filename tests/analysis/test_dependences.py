"""The dependence test against enumeration of every pair of iterations."""

import itertools
import random
from collections import defaultdict

import pytest

import layoutviz
from layoutviz.analysis.nests.inequalities import is_feasible
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.transform.nests.nest import nests_of
from support.studies import evaluate, needs_clang

RANGES = (
    "range(6)",
    "range(1, 7)",
    "range(5, -1, -1)",
    "range(0, 7, 2)",
    "range({0})",
    "range({0}, 7)",
    "range({0} + 1, 7)",
)

KINDS = {(True, False): "flow", (False, True): "anti", (True, True): "output"}  # by whether source and sink write


def only_nest(kernel):
    (nest,) = nests_of(kernel.module, kernel.function)
    return nest


def random_nest(seed):
    """Its loops, and the subscripts of a store and of a load."""
    rng = random.Random(seed)
    names = "ijk"[: rng.choice([2, 2, 3])]
    loops = [rng.choice(RANGES if n else RANGES[:4]).format(rng.choice(names[: n or 1])) for n in range(len(names))]

    def subscript():
        terms = [f"{rng.choice([1, 1, 1, -1, 2, 3])} * {name}" for name in rng.sample(names, rng.choice([1, 1, 2]))]
        return " + ".join([*terms, str(14 + rng.randint(0, 3))])

    return dict(zip(names, loops, strict=True)), f"{subscript()}, {subscript()}", f"{subscript()}, {subscript()}"


def nested(loops, statement):
    heads = [f"{'    ' * n}for {name} in {bounds}:" for n, (name, bounds) in enumerate(loops.items())]
    return "\n".join([*heads, "    " * len(loops) + statement])


def step_of(bounds):
    return {"range(5, -1, -1)": -1, "range(0, 7, 2)": 2}.get(bounds, 1)


def direction_of(trips):
    if trips == 0:
        return "="
    return "<" if trips > 0 else ">"


def enumerated(loops, store, load):
    """The distances that occur, for each kind and direction vector."""
    touches, found = defaultdict(list), defaultdict(set)
    steps = [step_of(bounds) for bounds in loops.values()]

    def visit(point, *elements):
        for is_store, element in enumerate(elements):
            for was_store, earlier in touches[element]:
                distance = tuple((now - then) // step for now, then, step in zip(point, earlier, steps, strict=True))
                if (is_store or was_store) and any(distance):
                    kind = KINDS[was_store, is_store]
                    found[kind, tuple(direction_of(trips) for trips in distance)].add(distance)
            touches[element].append((is_store, point))

    exec(nested(loops, f"visit(({', '.join(loops)}), ({load}), ({store}))"), {"visit": visit})
    return found


def test_no_dependence_is_missed_and_hardly_any_is_invented(spec):
    real = invented = with_distance = 0
    for seed in range(60):
        loops, store, load = random_nest(seed)
        path = spec({"A": ("f64", [64, 64])}, nested(loops, f"A[{store}] = A[{load}]"))
        truth = enumerated(loops, store, load)
        found = {(link.kind, link.directions): link for link in only_nest(evaluate(path).before.kernel).dependences()}
        assert truth.keys() <= found.keys(), seed
        for key, distances in truth.items():
            for claimed, seen in zip(found[key].distances, zip(*distances, strict=True), strict=True):
                assert claimed is None or set(seen) == {claimed}, seed
                with_distance += bool(claimed)
        real, invented = real + len(truth), invented + len(found.keys() - truth.keys())
    assert real > 100 and with_distance > 20
    assert invented <= real // 50


def test_the_solver_agrees_with_enumeration():
    rng = random.Random(1)
    symbols, box = [Polynomial.symbol(name) for name in "xyz"], range(-4, 5)
    outcomes = defaultdict(int)
    for _ in range(300):
        rows = [[*(rng.randint(-4, 4) for _ in symbols), rng.randint(-9, 5)] for _ in range(rng.randint(2, 4))]
        if rng.randint(0, 1):  # makes the first row an equality
            rows.append([-entry for entry in rows[0]])
        system = [sum((x * a for x, a in zip(symbols, row, strict=False)), Polynomial.of(row[3])) for row in rows]
        system += [side + 4 for symbol in symbols for side in (symbol, symbol * -1)]
        points = itertools.product(box, repeat=3)
        exists = any(all(a * x + b * y + c * z + d >= 0 for a, b, c, d in rows) for x, y, z in points)
        outcomes[exists, is_feasible(system)] += 1
    assert not outcomes[True, False]
    assert outcomes[False, False] > 50 and not outcomes[False, True]


@pytest.mark.parametrize(
    ("statement", "vectors"),
    [
        ("A[2 * i, j] = A[2 * i + 1, j + 1]", []),  # odd and even rows
        ("A[i, j] = A[i + 20, j]", []),  # further apart than the loop goes
        ("A[i + 1, j] = A[i, j + 2]", ["flow (1, -2)"]),
        ("A[i, j] = A[j, i]", ["anti (<, >)", "flow (<, >)"]),
        ("A[i, 0] += 1", ["anti (0, <)", "flow (0, <)", "output (0, <)"]),
    ],
)
def test_vectors(spec, statement, vectors):
    path = spec({"A": ("f64", [64, 64])}, nested({"i": "range(20)", "j": "range(20)"}, statement))
    found = only_nest(evaluate(path).before.kernel).dependences()
    assert sorted(f"{dependence.kind} {dependence.vector}" for dependence in found) == vectors


FLAT = """
void rows(int n, int m, int p, float *a) { for (int i = 1; i < n; i++) for (int j = 0; j < m - 1; j++) a[i*p + j] = a[(i-1)*p + j+1]; }
void mirror(int n, float *a) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) a[i*n + j] = a[j*n + i]; }
void turned(int n, float *a) { for (int i = 1; i < n; i++) for (int j = 0; j < n; j++) a[i*n + j] = a[i*n - 1 - j]; }
void planes(int n, int m, int p, float *a) {
  for (int i = 2; i < n; i++) for (int j = 1; j < m; j++) for (int k = 0; k < p; k++) a[(i*m + j)*p + k] = a[((i-2)*m + j-1)*p + k];
}
void typed(int n, float a[][32]) { for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) a[i][j] = a[i-1][j-1]; }
"""


@needs_clang
@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_flat_subscripts_are_split_by_their_pitch(write, level):
    module = layoutviz.load(write("f.c", FLAT), "rows", compiler_flags=[level])._evaluation.before.kernel.module
    nests = {name: nests_of(module, function)[0] for name, function in module.functions.items() if function.blocks}
    assert {name: sorted(link.vector for link in nest.dependences()) for name, nest in nests.items()} == {
        "rows": ["(1, -1)"],
        "mirror": [],
        "turned": ["(1, 0)", "(1, <)", "(1, >)"],
        "planes": ["(2, 1, 0)"],
        "typed": ["(1, 1)"],
    }
    assert "m <= p" in nests["rows"].plan(["i", "j"]).conditions
    assert "n <= 32" in nests["typed"].plan(["j", "i"]).conditions
