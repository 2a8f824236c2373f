"""Random C with the loops that passes rewrite: counters of many types, neighbouring and strided accesses, rows."""

import random


def random_counted_c(seed):
    """`long f(int n, int m, int *a, int *b, short *c)` stays in bounds for -3 <= n <= 12 and 1 <= m <= 5."""
    rng, lines = random.Random(seed), []

    def index(names):
        v, o, k = names[-1], rng.choice(names), rng.randint(1, 4)
        return rng.choice(
            [
                v,
                v,
                f"{v} + {k}",
                f"{k} * {v}",
                f"{o} * m + {v}",
                f"{v} * m + {o}",
                f"20 - {v} + n",
                f"{v} + (b[{v}] & 3)",
            ]
        )

    def statement(names):
        v, at, k = names[-1], index(names), rng.randint(0, 3)
        row = f"T[{rng.choice(names)} & 15]"
        return rng.choice([
            f"a[{at}] += b[{index(names)}];", f"sum += c[{at}] * (long){v};", f"b[{at}] = {v} * 3 + m;",
            f"a[{at}] = b[{at}] + b[{at} + 1] + b[{at} + 2] - c[{at}];", f"a[2 * {v}] = c[{at}]; a[2 * {v} + 1] = c[{at} + 1];",
            f"if ({v} == {k}) sum ^= a[{at}];", f"if ((a[{at}] & 15) == {k}) {rng.choice(['break', 'continue'])};",
            "*p++ ^= 5;", f"last = {v} * m + {k};", f"q = a + {at};", f"sum += T[{v} & 15][{k}] + T[{v} & 15][{k + 1}];",
            f"for (int t = 0; t < 16; t++) {row}[t] += a[t] + {v};",
        ])  # fmt: skip

    def loop(names):
        v, o = f"i{len(lines)}", names[-1] if names else "1"
        type_, step = (
            rng.choice(["int", "int", "long", "unsigned", "unsigned long", "short", "unsigned char"]),
            rng.randint(1, 3),
        )
        head = rng.choice([
            f"{v} = 0; {v} < N; {v}++", f"{v} = 0; {v} != N; {v}++", f"{v} = {o}; {v} <= N; {v} += {step}",
            f"{v} = N; {v} > 0; {v}--", f"{v} = N; {v}-- != 0;", f"{v} = 1; {v} < {rng.randint(0, 13)}; {v} += {step}",
            f"{v} = 0; {v} < N; {v} += m", f"{v} = 12; {v} >= 3; {v} -= {step}",
        ])  # fmt: skip
        if rng.random() < 0.15:
            lines.append(f"for (int *r = a + {o}, *end = r + N; r != end; r++) *r += r[m];")
        lines.extend((f"{{ {type_} {v};", f"for ({head}) {{"))
        for _ in range(rng.randint(1, 3)):
            if len(names) < 1 + seed % 2 and rng.random() < 0.4:
                loop([*names, v])
            else:
                lines.append(statement([*names, v]))
        lines.append(f"}} {rng.choice(['', f'sum += {v};', f'sum += b[{v} & 7];'])} }}")

    for _ in range(3):
        loop([])
    return "\n".join([
        "static int T[16][16];",
        "long f(int n, int m, int *a, int *b, short *c) {",
        "int N = n < 0 ? 0 : n, last = 0, *p = b - 1900, *q = a; long sum = 0;", *lines,
        "return sum + last + *q + (p - b); }",
    ])  # fmt: skip
