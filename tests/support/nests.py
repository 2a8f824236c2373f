"""Random loop nests, as spec code and as C, and what plain Python does with the former."""

import math
import random

import numpy as np

SIDE = 23
ARRAYS = {"A": ("f64", [SIDE, SIDE]), "B": ("f32", [SIDE, SIDE]), "V": ("f64", [SIDE]), "K": ("i32", [SIDE])}


def initial_keys(seed):
    return np.random.default_rng(seed).integers(0, SIDE, SIDE).astype(np.int32)


class _Nest:
    """Triangular, downward and strided loops; early exits; carried scalars; indices that are read, and written."""

    def __init__(self, seed):
        self.random, self.lines, self.loops = random.Random(seed), [], 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def term(self, names):
        a, b, c = self.pick(*names), self.pick(*names), self.random.randint(1, 5)
        simple = (a, a, f"{a} + {c}", f"{c} * {a} + {b}", f"{a} - {b}", f"min({a}, {b} + {c})", f"{a} * {b}")
        return self.pick(*simple, f"({a} ^ {b})", f"{a} // {c}", self.element("K", [a]))

    def element(self, array, terms):
        return f"{array}[{', '.join(f'({term}) % {SIDE}' for term in terms)}]"

    def access(self, names):
        array = self.pick("A", "B", "V")
        return self.element(array, [self.term(names) for _ in ARRAYS[array][1]])

    def test(self, names):
        return f"({self.term(names)}) % 7 {self.pick('<', '==', '!=', '>=')} {self.random.randint(0, 5)}"

    def add(self, depth, text):
        self.lines.append("    " * depth + text)

    def loop(self, depth, names):
        name, outer, size = f"i{len(self.lines)}", self.pick(*names[2:] or ["3"]), self.random.randint(0, 14)
        bounds = self.pick(
            f"{size}", f"{size + 9}", f"{outer} + 1", f"{outer}, {size}", f"{size}, -1, -1", f"1, {size + 9}, 3",
            f"{outer}, min({outer} + 4, {size})", f"{self.element('K', [outer])} % 6", f"0, {size}, {outer} % 3 + 1",
        )  # fmt: skip
        self.add(depth, f"for {name} in range({bounds}):")
        self.block(depth + 1, [*names, name])

    def block(self, depth, names):
        for _ in range(self.random.randint(1, 3)):
            roll = self.random.random()
            if roll < 0.4 and len(names) < 5 and depth < 4:
                self.loop(depth, names)
            elif roll < 0.52 and depth < 5:
                self.add(depth, f"if {self.test(names)}:")
                self.block(depth + 1, names)
                if self.pick(True, False):
                    self.add(depth, "else:")
                    self.block(depth + 1, names)
            elif roll < 0.58:
                self.add(depth, f"if {self.test(names)}: {self.pick('break', 'continue')}")
            elif roll < 0.7:
                self.add(
                    depth,
                    self.pick("s += 1", f"s += {names[-1]}", "t = (t * 3 + 1) % 17", f"t = {names[-1]}", "s, t = t, s"),
                )
            elif roll < 0.73:
                self.add(depth, f"{self.element('K', [names[-1]])} = ({self.term(names)}) % {SIDE}")
            else:
                self.add(depth, f"{self.access(names)} {self.pick('=', '+=')} 0.5 * {self.access(names)}")


def random_spec_code(seed):
    nest = _Nest(seed)
    nest.add(0, "s, t = 0, 1")
    for _ in range(2):
        nest.loop(0, ["s", "t"])
        nest.add(0, f"V[(s + t) % {SIDE}] = 1")
    return "\n".join(nest.lines)


class _Recorded:
    def __init__(self, name, values, log):
        self.name, self.values, self.log = name, values, log

    def note(self, kind, index):
        offset = int(np.dot(np.atleast_1d(index), self.values.strides))
        self.log.append((kind, self.name, offset, self.values.itemsize))

    def __getitem__(self, index):
        self.note("L", index)
        return self.values[index].item()

    def __setitem__(self, index, value):
        self.note("S", index)
        self.values[index] = value


def run_in_python(code, arrays, **params):
    """Changes `arrays`, and returns each access as (kind, array, byte offset, size)."""
    log = []
    exec(code, {"sqrt": math.sqrt, **params, **{name: _Recorded(name, values, log) for name, values in arrays.items()}})
    return log


def random_c(seed):
    """What a spec cannot say: narrow counters that wrap, moving pointers, doubling, `switch`, calls, `goto`."""
    rng, lines = random.Random(seed), []

    def index(names):
        a, b = rng.choice(names), rng.choice(names)
        return f"({rng.choice([a, f'{a} * n + {b}', f'{a} + 3', f'mix({a}, {b})', f'key[{a} & 15]', f'{a} ^ {b}'])}) & 1023"

    def block(names):
        for _ in range(rng.randint(1, 3)):
            roll, v, o = rng.random(), f"i{len(lines)}", names[-1]
            if roll < 0.45 and len(names) < 3 + seed % 2:
                lines.append(rng.choice([
                    f"for (int {v} = 0; {v} < n; {v}++) {{", f"for (long {v} = {o} & 7; {v} <= n; {v} += 2) {{",
                    f"for (unsigned {v} = n; {v}-- > 0;) {{", f"for (unsigned char {v} = 250; {v} != n; {v}++) {{",
                    f"for (int {v} = 1; {v} < 4 * n; {v} *= 2) {{", f"for (unsigned {v} = -5u; {v} != 4; {v}++) {{",
                    f"for (int {v} = key[{o} & 15]; {v} > 0; {v} -= 3) {{",
                ]))  # fmt: skip
                block([*names, v])
                lines.append("}")
            elif roll < 0.52:
                lines.append(
                    f"switch ({o} % 5) {{ case 0: a[{index(names)}] = 1; case 3: b[k & 63] = 2; break; case 1: k += 2; }}"
                )
            elif roll < 0.6 and len(names) > 1:
                lines.append(f"if (({index(names)}) % 11 == 3) {rng.choice(['break', 'continue', 'goto done'])};")
            elif roll < 0.72:
                lines.append(
                    rng.choice(
                        [f"*p++ = a[{index(names)}];", f"if ({o} & 2) b[k++ & 1023] = 0;", f"key[{o} & 15] = k & 15;"]
                    )
                )
            else:
                lines.append(f"{rng.choice('ab')}[{index(names)}] += {rng.choice('ab')}[{index(names)}];")

    for _ in range(2):
        lines.append("for (int r = 0; r < 3; r++) {")
        block(["r"])
        lines.append("}")
    return "\n".join([
        "int key[16] = {3, 9, 0, 14, 7, 1, 12, 5, 5, 8, 2, 15, 11, 4, 6, 10};",
        "__attribute__((noinline)) static unsigned mix(unsigned x, unsigned y) { return x * 40503u >> 3 ^ y; }",
        "void nest(int n, float *a, float *b, float *p) { unsigned k = 0;", *lines, "done: a[k & 1023] = *p; }",
    ])  # fmt: skip
