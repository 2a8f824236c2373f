"""Seeded C programs that are free of undefined behaviour, each with a `main` that takes its sizes from argv."""

import random
from dataclasses import dataclass

from support.random_c.arrays import STRUCT, STRUCT_FIELDS, Array
from support.random_c.statements import Statements

ELEMENTS = ("float", "float", "double", "unsigned", "unsigned", "unsigned short", "unsigned long")
STORAGES = ("static",) * 6 + ("argument",) * 3 + ("heap", "heap", "stack", "global", "extern")
SCALARS = {
    "n": "int",
    "m": "int",
    "ld": "int",
    "shift": "int",
    "seq": "unsigned",
    "first": "unsigned",
    "turns": "unsigned",
}
PRELUDE = [
    *(f"#include <{header}.h>" for header in ("math", "stdio", "stdlib", "string")),
    "#pragma STDC FP_CONTRACT OFF",
    f"{STRUCT} {{ {' '.join(f'{type_} {name};' for name, type_ in STRUCT_FIELDS.items())} }};",
]
# A signature and a body for each function that a kernel may call. `observe` is added for each program.
HELPERS = {
    "bits_of": (
        "unsigned long bits_of(double x)",
        "union { double d; unsigned long u; } v = {x}; return v.u ^ v.u >> 29;",
    ),
    "halved": ("float halved(float x)", "return x / 2;"),
    "mixed": ("unsigned mixed(unsigned x)", "return x * 2654435761u >> 7;"),
    "pure": ("__attribute__((const)) unsigned pure(unsigned x)", "return x ^ x >> 3;"),
    "counted": ("unsigned counted(unsigned x)", "static unsigned calls; return x + calls++;"),
    "touch_item": (f"void touch_item({STRUCT} *item)", "item->key += item->tag; item->x += item->y;"),
    **{
        name: (f"void {name}({element} *row, int length)", "for (int k = 0; k < length; k++) row[k] += k;")
        for element in ELEMENTS
        for name in ["scale_" + element.replace(" ", "_")]
    },
}


@dataclass(frozen=True)
class Program:
    source: str  # what the passes get
    driver: str | None  # a second file with `main`, which they never see; None for a whole program
    flags: tuple[str, ...]
    function: str
    traced: dict[str, int]  # the arguments of `function`
    cache: str
    command_lines: list[list[str]]


def random_program(seed):
    return _Writer(random.Random(seed)).program()


def random_arguments(rng, rows, columns, is_square):
    """Values for `SCALARS`, and last whether two pointer arguments are the same."""
    n = rng.choice([rows, rng.randint(1, rows), rng.randint(rows // 2, rows)])
    m = n if is_square else rng.choice([columns, rng.randint(1, columns), rng.randint(columns // 2, columns)])
    first = rng.choice([0x7FFFFFFF, 0xFFFFFFFF, 0xFFFFFFFE, 250, 65535, rng.getrandbits(32)])
    seq = (first + rng.randint(0, 2)) % 2**32
    turns = 256 * rng.choice([1, 255, 2**23, 2**24 - 1])
    return [n, m, m + rng.randint(0, 5), rng.randint(0, m), seq, first, turns, rng.randint(0, 1)]


def _indented(lines):
    return ["    " + line for line in lines]


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.is_whole, self.is_square = rng.random() < 0.5, rng.random() < 0.7
        self.rows = rng.choice([16, 16, 16, 16, 20, 32])
        self.columns = self.rows if self.is_square else rng.choice([8, 16, 32])
        self.usual_element = rng.choice(ELEMENTS)
        self.arrays = [self._array(name) for name in "ABC"[: rng.choice([1, 2, 2, 2, 2, 3])]]
        self.arguments = self._stored("argument")
        # The kernel itself fills and sums up some static arrays. For the others, `main` calls `fill` and `digest`.
        self.kernels_own = [array for array in self._stored("static") if rng.random() < 0.2]
        self.restrict = rng.choice(["", "restrict "])
        self.statements = Statements(rng, self.arrays, self.is_square)

    def _array(self, name):
        rng = self.rng
        element = rng.choices([self.usual_element, rng.choice(ELEMENTS), STRUCT], [5, 2, 3])[0]
        storage = rng.choice(STORAGES)
        if storage == "extern" and self.is_whole:
            storage = "global"
        if storage in ("heap", "argument", "stack") and rng.random() < (0.2 if storage == "stack" else 0.5):
            pitch = rng.choice(["n" if self.is_square else "m"] * 2 + ["ld"])
            return Array(name, element, storage, "n", pitch, rng.random() < 0.3)
        return Array(name, element, storage, str(self.rows), str(self.columns), rng.random() < 0.7)

    def _stored(self, *storages):
        return [array for array in self.arrays if array.storage in storages]

    def program(self):
        rng = self.rng
        kernel, main, observe = self._kernel() + self._fill_and_digest(), self._main(), self._observe()
        helpers = {**HELPERS, "observe": observe}
        called = [helpers[name] for name in sorted(self.statements.called) if name in helpers]
        source, driver = list(PRELUDE), list(PRELUDE)
        for array in self._stored("static", "global", "extern"):
            source.append(self._definition(array))
            if array.storage != "static":
                driver.append(f"{'extern ' if array.storage == 'global' else ''}{array.as_variable()};")
        for signature, body in called:
            is_outside = (
                not self.is_whole and "bits_of" not in signature and (signature == observe[0] or rng.random() < 0.4)
            )
            linkage = rng.choice(["static", "static", "static __attribute__((noinline))"])
            source.append(f"{signature};" if is_outside else f"{linkage} {signature} {{ {body} }}")
            if is_outside or "bits_of" in signature:
                driver.append(f"{signature} {{ {body} }}")
        source += [*kernel, *(main if self.is_whole else [])]
        driver += [self._signature() + ";", "void fill(void);", "unsigned long digest(void);", *main]
        traced = {
            f"arg{position}": value
            for position, value in enumerate([self.rows, self.columns, self.columns, 0, 5, 3, 0])
        }
        others = [random_arguments(rng, self.rows, self.columns, self.is_square) for _ in range(5)]
        flags = [f"-O{rng.choice([0, 0, 1, 1, 1, 2])}"]
        if flags != ["-O0"] and rng.random() < 0.25:
            flags.append("-D_FORTIFY_SOURCE=2")
        function = "main" if self.is_whole and rng.random() < 0.12 else "kernel"
        return Program(
            "\n".join(source) + "\n",
            None if self.is_whole else "\n".join(driver) + "\n",
            tuple(flags),
            function,
            traced if function == "kernel" else {},
            rng.choice(["512:2:32", "512:2:32", "512:2:16", "256:2:16"]),
            [[str(value) for value in values] for values in [[*traced.values(), 0], *others]],
        )

    def _definition(self, array):
        if array.storage == "extern":
            return f"extern {array.as_variable()};"
        initialiser = ""
        if array.element != STRUCT and self.rng.random() < 0.3:
            initialiser = " = {{1, 2}, {3}, [5] = {4, 5, 6}}" if array.typed else " = {1, 2, [40] = 3, 4}"
        return f"{'static ' if array.storage == 'static' else ''}{array.as_variable()}{initialiser};"

    def _signature(self):
        parameters = [f"{type_} {name}" for name, type_ in SCALARS.items()]
        parameters += [array.as_pointer(self.restrict) for array in self.arguments]
        return f"unsigned long kernel({', '.join(parameters)})"

    def _allocation(self, array):
        calls = [f"malloc({array.bytes})", f"calloc({array.count}, sizeof({array.element}))"]
        return f"{array.as_pointer()} = {self.rng.choices(calls, [2, 1])[0]};"

    def _kernel(self):
        body = ["unsigned long sum = 0;"]
        for array in self._stored("stack", "heap"):
            body.append(f"{array.as_variable()};" if array.storage == "stack" else self._allocation(array))
        private = [array for array in self.arrays if array.is_local or array in self.kernels_own]
        for array in private:
            body += self.statements.fill(array)
        body += self.statements.some()
        for array in private:
            body += self.statements.checksum(array)
        body += [f"free({array.name});" for array in self._stored("heap")]
        return [f"__attribute__((noinline)) {self._signature()} {{", *_indented([*body, "return sum;"]), "}"]

    def _fill_and_digest(self):
        """Further users of the static arrays, which a trace of the kernel never reaches."""
        arrays = [array for array in self._stored("static") if array not in self.kernels_own]
        filling = [line for array in arrays if self.rng.random() < 0.8 for line in self.statements.fill(array)]
        summing = [line for array in arrays for line in self.statements.checksum(array)]
        summing = ["unsigned long sum = 0;", *summing, "return sum;"]
        return ["void fill(void) {", *_indented(filling), "}", "unsigned long digest(void) {", *_indented(summing), "}"]

    def _observe(self):
        """It reads and changes the arrays that it can name, so no access to them may pass it."""
        visible = self._stored("static", "global") if self.is_whole else self._stored("global", "extern")
        body = "static unsigned long seen; seen = seen * 3 + x;"
        for array in visible[:1]:
            place = array.scalars(array.at("0", "x % 4"))[0][0]
            body += f" seen += {place} > 20; {place} = seen & 63;"
        return "void observe(unsigned x)", body + ' if (x % 8 == 0) printf("%lu ", seen);'

    def _main(self):
        # The sizes are brought into range, because the tracer invents the numbers that `main` reads.
        number = [f"strtoul(argv[{position}], 0, 10)" for position in range(1, 9)]
        body = [
            f"int n = ({number[0]} - 1) % {self.rows} + 1, m = {'n' if self.is_square else f'({number[1]} - 1) % {self.columns} + 1'};",
            f"int ld = m + ({number[2]} - m) % 8, shift = {number[3]} % (m + 1);",
            f"unsigned first = {number[5]}, seq = first + (unsigned)({number[4]} - first) % 3, turns = {number[6]} & ~255u;",
            "unsigned long sum = 0;",
            "fill();",
        ]
        names = [array.name for array in self.arguments]
        shared = self._stored("argument", "global", "extern")
        on_heap = []
        for array in self.arguments:
            if array.is_fixed and self.rng.random() < 0.4:
                body.append(f"{self.rng.choice(['static ', ''])}{array.as_variable()};")
            else:
                body.append(self._allocation(array))
                on_heap.append(array)
        for array in shared:
            body += self.statements.fill(array)
        calls = [names] + [names] * self.rng.choice([0, 1])
        layouts = {(array.element, array.rows, array.pitch) for array in self.arguments}
        if len(names) > 1 and len(layouts) == 1:
            calls.append([f"(void *){name}" for name in reversed(names)])
            if not self.restrict and self.rng.random() < 0.7:
                calls.append([names[0], f"{number[7]} ? (void *){names[0]} : (void *){names[1]}", *names[2:]])
        for count, pointers in enumerate(calls):
            scalars = ["n", "m", "ld", "shift / 2" if count else "shift", "seq", "first", "turns"]
            body.append(f'printf("%lu\\n", kernel({", ".join(scalars + pointers)}));')
        for array in shared:
            body += self.statements.checksum(array)
        body += ['printf("%lu\\n", sum + digest());', *(f"free({array.name});" for array in on_heap), "return 0;"]
        return ["int main(int argc, char **argv) {", *_indented(body), "}"]
