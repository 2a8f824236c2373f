"""`make test` takes a third of each family of generated cases, and `make thorough` takes them all."""

import os


def some(cases):
    cases = list(cases)
    return cases if os.environ.get("THOROUGH") else cases[: max(4, len(cases) // 3)]
