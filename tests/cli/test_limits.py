"""Input past each documented limit is refused, in a process whose memory and CPU time are capped."""

import json
import subprocess
import sys

import pytest

from support.studies import spec_text

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
CAPPED = """
import contextlib, io, json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from layoutviz.cli.main import main
for words in json.load(sys.stdin):
    with contextlib.redirect_stderr(io.StringIO()) as said:
        print(json.dumps([main(words), said.getvalue()]), flush=True)
"""


def kernel(code, shape=(4,), params=None):
    return spec_text({"A": ("f64", list(shape))}, code, params)


NESTED = "".join(f"{' ' * depth}for v{depth} in range(1):\n" for depth in range(200)) + " " * 200 + "A[0] = 1"
CUBE = "for i in range(10**6):\n for j in range(i):\n  for k in range(j):\n   A[0] += 1"
# The file's ending and content, more words for the command, and what the refusal says.
CASES = {
    "file size": (".ll", 300 << 20, (), "limit of 256 MiB"),
    "a power in a parameter": (".toml", kernel("A[0] = N", params={"N": "9**9**9"}), (), "does not fit a 64-bit"),
    "a power in the code": (".toml", kernel("A[0] = 9**9**9"), (), "does not fit a 64-bit"),
    "a shift": (".toml", kernel(None, ["1 << 10**12"]), (), "does not fit a 64-bit"),
    "expression size": (".toml", kernel("A[0] = " + "+".join(["A[1]"] * 50_000)), (), "too large or nested too deeply"),
    "parentheses": (".toml", kernel("A[0] = " + "(" * 5000 + "1" + ")" * 5000), (), "too many nested parentheses"),
    "loop nesting": (".toml", kernel(NESTED), (), "too many levels of indentation"),
    "TOML nesting": (".toml", "x = " + "[" * 100_000, (), "nested too deeply"),
    "IR nesting": (".ll", f"@g = external global {'[1 x ' * 5000}i8{']' * 5000}", (), "nested too deeply"),
    "rank": (".toml", kernel(None, [1] * 13), (), "12"),
    "array bytes": (".toml", kernel(None, [10**6, 10**6]), (), "the limit is 1 TiB"),
    "cache lines": (".toml", kernel(None), ("--cache", "1000G:8:64"), "at most 16,777,216 lines"),
    "cache levels": (".toml", kernel(None), ("--cache", "32K:8:64") * 9, "between 1 and 8"),
    "trace length": (".toml", kernel(CUBE), (), "limit of 1,000,000,000,000 accesses"),
    "trip count": (
        ".toml",
        kernel("for t in range(10**18):\n for i in range(4):\n  A[i] = t"),
        (),
        "does not seem to end",
    ),
    "an access's size": (".trace", " L 0,9999999999\n", (), "past the limit"),
    "a trace's line": (".trace", " L 0,8\n" + "x" * (3 << 20), (), "too long"),
}


def test_each_limit(tmp_path):
    commands = []
    for number, (suffix, content, words, _) in enumerate(CASES.values()):
        with (path := tmp_path / f"{number}{suffix}").open("w") as file:
            file.write(content if isinstance(content, str) else "; a comment\n" * 10_000)
            file.truncate(content if isinstance(content, int) else None)
        commands.append(["report", str(path), *words])
    done = subprocess.run([sys.executable, "-c", CAPPED], input=json.dumps(commands), capture_output=True, text=True)
    answers = dict(zip(CASES, map(json.loads, done.stdout.splitlines()), strict=False))
    wrong = {
        name: answers.get(name, done.stderr)
        for name, (*_, said) in CASES.items()
        if name not in answers
        or not answers[name][0]
        or said not in answers[name][1]
        or answers[name][1].count("\n") != 1
    }
    assert not wrong
