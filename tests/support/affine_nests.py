"""Random nests that can often be reordered, and just as often only seem to; as spec code and as C."""

import itertools
import random

import numpy as np

from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.ir.printer import print_module
from layoutviz.transform.nests.loop_runs import Fusion, apply_fusions, runs_of
from layoutviz.transform.nests.nest import apply_plans, nests_of
from support.native import Native

SIDE = 40
ARRAYS = dict.fromkeys("ABC", ("i64", [SIDE, SIDE]))


class _Nest:
    """Every index stays from 0 to 12, and every subscript inside `SIDE`. Each update depends on the order."""

    def __init__(self, seed, is_c):
        self.random, self.is_c, self.lines = random.Random(seed), is_c, []
        self.depth, self.style = self.pick(2, 2, 3), self.pick("flat", "flat", "typed", "global")
        self.counter = self.pick("int", "int", "int", "long", "unsigned", "unsigned long")
        self.usual = {array: self.random.sample("ijk"[: self.depth], 2) for array in "ABC"}

    def pick(self, *choices):
        return self.random.choice(choices)

    def add(self, names, text):
        self.lines.append("    " * len(names) + text + (";" if self.is_c and text[-1] not in "{}" else ""))

    def subscript(self, usual, names):
        name, other = usual if usual in names else names[0], self.pick(*names)
        rare = self.pick(f"{name} + {other}", f"2 * {name}", f"2 * {name} + 1", f"13 - {name}", other, "3")
        return self.pick(*[f"{name} + 1"] * 3, name, f"{name} + 2", rare)

    def element(self, array, names):
        row, column = (self.subscript(usual, names) for usual in self.usual[array])
        if not self.is_c:
            return f"{array}[{row}, {column}]"
        if self.style == "flat":
            return f"{array}[({row}) * p + {column}]"
        return f"G{array}[{row}][{column}]" if self.style == "global" else f"((row *){array})[{row}][{column}]"

    def statement(self, names):
        target, index = self.element(self.pick(*"AAB"), names), self.pick(*names)
        first, second = self.element(self.pick(*"AABC"), names), self.element("C", names)
        text = self.pick(f"{target} = {first} * 3 + {index}", f"{target} = {target} * 5 + {second}")
        if self.random.random() < 0.2:
            test = self.pick(f"{names[0]} < {names[-1]}", f"{second} & 1", f"{index} != 2", f"{index} > 1")
            text = f"if ({test}) {text}" if self.is_c else f"if {test}: {text}"
        self.add(names, text)

    def header(self, name, names):
        size, outer = self.pick("n", "m", "n", "7"), self.pick(*names or ["2"])
        first, stop, step = self.pick(
            *[(0, size, 1)] * 5, (1, size, 1), (outer, size, 1), (f"{outer} + 1", size, 1), (0, outer, 1),
            (0, f"{outer} + 1", 1), (size, 0, -1), (size, outer, -1), (0, size, 2), (1, size, 3), (outer, size, 2),
            (outer, f"min({outer} + 3, {size})", 1),
        )  # fmt: skip
        if not self.is_c:
            return f"for {name} in range({first}, {stop}, {step}):"
        return f"for ({self.counter} {name} = {first}; {name} {'<' if step > 0 else '>'} {stop}; {name} += {step}) {{"

    def loop(self, names):
        name, roll = "ijk"[len(names)], self.random.random()
        is_last, inside = len(names) == self.depth - 1, [*names, name]
        home = self.element("A", names) if names else ""
        if names and roll < 0.2:
            self.statement(names)
        elif names and roll < 0.35:
            self.add(names, f"t = {self.element(self.pick(*'ABC'), names)}")
        sums = bool(names) and is_last and self.random.random() < 0.35
        if sums:
            self.add(names, f"s = {self.pick('0', home, home, self.element('B', names))}")
        self.add(names, self.header(name, names))
        if not is_last:
            self.loop(inside)
        elif sums:
            self.add(inside, f"s = s * 3 + {self.element(self.pick(*'ABBCC'), inside)}")
        else:
            for _ in range(self.pick(1, 1, 2)):
                self.statement(inside)
        if is_last and names and 0.2 <= roll < 0.35:
            self.add(inside, f"{self.element('B', inside)} += t")
        if is_last and self.random.random() < 0.2:
            self.add(
                inside, self.pick("u += {}", "u += {}", "u ^= {}", "u = u * 3 + {}").format(self.element("C", inside))
            )
        if is_last and self.is_c and self.random.random() < 0.1:
            self.add(inside, f"*q++ = {names[0]} * 16 + {name}")
        if self.is_c:
            self.add(names, "}")
        if sums:
            self.add(names, self.pick(f"{home} = s", f"{home} = s", f"{home} = s * 7", f"{home} += s"))
        elif names and self.random.random() < 0.15:
            self.statement(names)


class _Neighbours(_Nest):
    """Two or three nests in a row, mostly with the same bounds."""

    def loop(self, names):
        self.depth = self.pick(1, 2, 2)
        start = self.random.getstate()
        for number in range(self.pick(2, 2, 3)):
            names = list(self.pick("ij", "ij", "xy", "ji")[: self.depth])
            self.usual = {array: [names[0], names[-1]] for array in "ABC"}
            state, is_alike = self.random.getstate(), self.random.random() < 0.9
            if is_alike:
                self.random.setstate(start)
            for level, name in enumerate(names):
                self.add(names[:level], self.header(name, names[:level]))
            self.random.setstate(state)
            self.body(names, number)
            for level in reversed(range(self.depth if self.is_c else 0)):
                self.add(names[:level], "}")
            if self.random.random() < 0.15:
                self.add([], self.pick("t = u", "t = m", "u = 5", f"{self.element('B', ['2'])} = 1"))

    def subscript(self, usual, names):
        return (
            super().subscript(usual, names) if self.random.random() < 0.2 else f"{usual if usual in names else 1} + 1"
        )

    def body(self, names, number):
        self.random.seed(self.random.random() + number)
        for _ in range(self.pick(1, 1, 2)):
            self.statement(names)
        element = self.element(self.pick(*"ABC"), names)
        if self.random.random() < 0.3:
            self.add(names, self.pick(f"u = u * 3 + {element}", f"t = {element}", f"{element} += t", f"{element} += u"))


def random_spec_code(seed, *, in_a_row=False):
    """With the parameters `n` and `m`."""
    nest = (_Neighbours if in_a_row else _Nest)(seed, is_c=False)
    nest.loop([])
    return "\n".join(["u = 0", "t = 1", *nest.lines, "C[0, 0] = u"])


def random_c(seeds, *, in_a_row=False):
    """`unsigned fSEED(int n, int m, int p, unsigned *A, unsigned *B, unsigned *C, unsigned *q)` for each seed."""
    lines = [
        f"typedef unsigned row[{SIDE}]; row GA[{SIDE}], GB[{SIDE}], GC[{SIDE}];",
        "#define min(a, b) (a < b ? a : b)",
    ]
    for seed in seeds:
        nest = (_Neighbours if in_a_row else _Nest)(seed, is_c=True)
        nest.loop([])
        arrays = ", ".join(f"unsigned *{'' if seed % 3 else 'restrict '}{name}" for name in "ABCq")
        lines += [
            f"unsigned f{seed}(int n, int m, int p, {arrays}) {{",
            "unsigned s, t = 1, u = 0;",
            *nest.lines,
            "return u; }",
        ]
    return "\n".join(lines)


def _filled(native, names, type_):
    arrays = [native.array(name, type_, [SIDE * SIDE]) for name in names if f"@{name} =" in str(native.module)]
    for number, array in enumerate(arrays):
        array[:] = np.random.default_rng(number).integers(0, 1 << 30, len(array))
    return arrays


def spec_results(ir):
    native = Native(ir)
    arrays = _filled(native, "ABC", np.int64)
    native.call("kernel")
    return [array.tobytes() for array in arrays]


def c_results(ir, seed):
    """For empty loops, rows that run into each other, and pointers that overlap unless they are `restrict`."""
    native, results = ir if isinstance(ir, Native) else Native(ir), []
    arrays = _filled(native, ["GA", "GB", "GC"], np.int32)
    sizes = [
        (9, 12, SIDE, 0),
        (12, 5, SIDE, 0),
        (0, 3, SIDE, 0),
        (4, 0, SIDE, 0),
        (1, 1, SIDE, 0),
        (9, 8, 5, 0),
        (6, 7, 8, 0),
    ]
    if seed % 3:  # without `restrict`, the arrays may overlap
        sizes = [*sizes, (8, 9, SIDE, 1), (8, 9, 16, 33)]
    for n, m, pitch, shift in sizes:
        memory = np.random.default_rng(n).integers(0, 1 << 30, (4, 4096)).astype(np.int32)
        pointers = [memory[0], memory[0, shift:], memory[0, 2 * shift :], memory[3]] if shift else memory
        returned = native.call(f"f{seed}", n, m, pitch, *pointers)
        results.append((returned, memory.tobytes(), [array.tobytes() for array in arrays]))
    return results


def rewrites(module, name, seed, *, tiled):
    """The IR for each legal order of the function's nests, or for legal tilings of random sizes and orders."""
    rng = random.Random(seed)
    for nest in nests_of(module, module.functions[name]):
        orders = list(itertools.permutations(nest.loops))
        if tiled:
            bands = [band for length in (2, 3) for band in itertools.combinations(nest.loops, length)]
            wishes = [
                (rng.choice([band, band, band[::-1]]), {loop: rng.randint(1, 5) for loop in band}) for band in bands
            ]
        else:
            wishes = [(order, None) for order in orders[1:]]
        for order, tiles in wishes:
            try:
                plan = nest.plan(order, tiles)
            except Refusal:
                continue
            copy = module.copy()
            apply_plans(copy, [plan])
            yield f"{order} {tiles}", print_module(copy)


def fusions(module, name):
    """The IR for each legal fusion of the function's loops."""
    for run in runs_of(module, module.functions[name]):
        for (first, last), depth in itertools.product(itertools.combinations(range(len(run)), 2), (1, 2)):
            try:
                fusion = Fusion(run[first : last + 1], depth)
            except Refusal:
                continue
            copy = module.copy()
            apply_fusions(copy, [fusion])
            yield str(fusion), print_module(copy)
