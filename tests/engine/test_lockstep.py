"""The lockstep tracer against Python, which runs the same text one work-item at a time."""

import random
import textwrap
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.trace import Trace
from layoutviz.readers.compiler import find_clang
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.depth import some

SIZE = 97
ARRAYS = {"out": "global", "table": "global", "shared": "local", "scratch": "private"}
TABLE = np.random.default_rng(0).integers(0, SIZE, SIZE)


def random_code(rng, block):
    """Only one work-item stores to each element of `shared`, and barriers lie between its stores and loads."""

    def value(names, depth=2):
        if not depth or rng.random() < 0.25:
            return rng.choice([*names, str(rng.randrange(9))])
        left, right = value(names, depth - 1), value(names, depth - 1)
        loads = [f"table[{left} % {SIZE}]", f"shared[{left} % {size}]", f"scratch[{left} % 4]"]
        return rng.choice([f"({left} + {right})", f"({left} ^ {right})", f"min({left}, {right})", *loads])

    def statements(names, depth, in_loop):
        lines = []
        for _ in range(rng.randint(1, 3)):
            kind = rng.choice(["out", "scratch", "a", *["if", "for"] * bool(depth), *["leave"] * in_loop])
            if kind == "if":
                for head in (f"if {value(names)} % 3 == 0:", "else:"):
                    lines += [head, *("  " + line for line in statements(names, depth - 1, in_loop))]
            elif kind == "for":
                lines.append(f"for k{depth} in range({value(names)} % 4):")
                lines += ["  " + line for line in statements([*names, f"k{depth}"], depth - 1, True)]
            elif kind == "leave":
                lines += [f"if {value(names)} % 2:", "  " + rng.choice(["break", "continue"])]
            else:
                place = {"out": f"out[{value(names)} % {SIZE}]", "scratch": f"scratch[{value(names)} % 4]", "a": "a"}[
                    kind
                ]
                lines.append(f"{place} = {value(names)}")
        return lines

    size, names = int(np.prod(block)), ["me", "a", "global_id(0)", "global_id(1)", "group_id(2)"]
    lines = [f"me = local_id(0) + {block[0]} * (local_id(1) + {block[1]} * local_id(2))", "a = global_id(0) * 7 + me"]
    lines += ["for k in range(4):", "  scratch[k] = a + k"]
    for _ in range(2):
        lines += ["shared[me] = a", "barrier()", *statements(names, 2, False), "barrier()"]
    return "\n".join([*lines, f"out[a % {SIZE}] = 0"])


class Logged:
    def __init__(self, name, data, log):
        self.name, self.data, self.log = name, data, log

    def __getitem__(self, index):
        self.log.append((self.name, index, False))
        return int(self.data[index])

    def __setitem__(self, index, value):
        self.log.append((self.name, index, True))
        self.data[index] = value


def run_in_python(code, grid, block):
    program = compile("def work_item():\n" + textwrap.indent(code.replace("barrier()", "yield"), " "), "", "exec")
    logs = {}
    for number, group in enumerate(product(*map(range, grid[::-1]))):
        shared, running = {}, []
        for lane, local in enumerate(product(*map(range, block[::-1]))):
            log = logs[number, lane] = []
            ids = {"local_id": local[::-1], "group_id": group[::-1]}
            ids["global_id"] = [g * size + item for g, size, item in zip(group[::-1], block, local[::-1], strict=True)]
            memory = {"out": {}, "table": TABLE, "shared": shared, "scratch": {}}
            scope = {name: Logged(name, data, log) for name, data in memory.items()}
            scope |= {name: by_axis.__getitem__ for name, by_axis in ids.items()}
            exec(program, scope)
            running.append(scope["work_item"]())
        while running:
            running = [item for item in running if next(item, "ended") is None]
    return logs


def traced(trace):
    logs = defaultdict(list)
    for steps in trace.steps():
        chunk = steps.accesses
        columns = steps.group, steps.lane, trace.address_map.owners(chunk.address), chunk.address, chunk.is_store
        for group, lane, owner, address, is_store in zip(*(column.tolist() for column in columns), strict=True):
            placed = trace.objects[owner]
            logs[group, lane].append((placed.name, (address - placed.address) // 8, is_store))
    return logs


@pytest.mark.parametrize("seed", some(range(24)))
def test_each_work_item_does_what_it_would_do_alone(write, seed):
    rng = random.Random(seed)
    grid, block = rng.choice([(3, 1, 1), (2, 2, 1), (1, 2, 2)]), rng.choice([(37, 1, 1), (5, 7, 1), (3, 2, 4)])
    code = random_code(rng, block)
    arrays = "".join(f'{name} = {{ type = "i64", shape = [{SIZE}], space = "{at}" }}\n' for name, at in ARRAYS.items())
    path = write("random.toml", f'[arrays]\n{arrays}[kernel]\ncode = """\n{code}\n"""')
    target = ("nvidia-a100", "amd-cdna2", "intel-gen9", "amd-cayman", "zen4")[seed % 5]
    settings = Settings(str(path), data={"table": TABLE}, target=target, grid=grid, block=block)
    trace, expected = Session().evaluate(settings).before.trace, run_in_python(code, grid, block)
    assert traced(trace) == expected
    assert traced(Trace(trace.kernel, tuning=Tuning(budget=16))) == expected


def test_groups_that_run_at_once_keep_their_own_divergence(write):
    code = (
        "a = global_id(0)\nfor k in range(table[a % 97] % 5):\n  if (a + k) % 3:\n    out[(a * k) % 97] = 0\nbarrier()"
    )
    code += "\nout[group_id(1)] = 0"
    arrays = "".join(f'{name} = {{ type = "i64", shape = [{SIZE}] }}\n' for name in ("out", "table"))
    path = write("many.toml", f'[arrays]\n{arrays}[kernel]\ncode = """\n{code}\n"""')
    settings = Settings(str(path), data={"table": TABLE}, grid=(9, 5, 1), block=(11, 1, 1))
    kernel, expected = Session().evaluate(settings).before.kernel, run_in_python(code, (9, 5, 1), (11, 1, 1))
    for budget in (4, 300, 1 << 20):
        assert traced(Trace(kernel, tuning=Tuning(budget=budget))) == expected


WITH_CALLS = """
__attribute__((noinline)) long walk(global long *table, global long *out, long at) {
    for (int k = 0; k < at % 5; k++) {
        long next = table[(at + k) % 97];
        if (next % 4 == 0) return next;
        out[next] = 0;
    }
    return at;
}
kernel void k(global long *table, global long *out) {
    long a = get_global_id(0) + 11 * get_global_id(1);
    if (a % 7 == 3) return;
    if (a & 1) a = walk(table, out, a);
    out[walk(table, out, a + 1) % 97] = 0;
}"""
WITH_CALLS_IN_PYTHON = """
def walk(at):
  for k in range(at % 5):
    following = table[(at + k) % 97]
    if following % 4 == 0: return following
    out[following] = 0
  return at
a = global_id(0) + 11 * global_id(1)
if a % 7 == 3: return
if a & 1: a = walk(a)
out[walk(a + 1) % 97] = 0
barrier()"""


@pytest.mark.skipif(find_clang() is None, reason="needs clang")
@pytest.mark.parametrize(("level", "target"), [("-O0", "amd-cdna2"), ("-O2", "nvidia-a100")])
def test_divergent_calls_and_early_returns(write, level, target):
    launch = {"grid": (3, 2, 1), "block": (7, 5, 1)}
    path = str(write("k.cl", WITH_CALLS))
    settings = Settings(path, data={"table": TABLE}, target=target, compiler_flags=(level,), **launch)
    expected = {item: log for item, log in run_in_python(WITH_CALLS_IN_PYTHON, **launch).items() if log}
    assert traced(Session().evaluate(settings).before.trace) == expected
