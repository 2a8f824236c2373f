"""Short ways to make inputs and read results."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.trace import Trace
from layoutviz.readers.compiler import find_clang
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

DATA = Path(__file__).parents[1] / "data"
CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
needs_clang = pytest.mark.skipif(not find_clang(), reason="needs clang")
needs_openmp = pytest.mark.skipif(
    not (find_clang() and any(Path("/usr/lib").glob("llvm-*/lib/libomp.so"))), reason="needs clang and libomp-dev"
)
needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs the corpus beside the project")

# The interpreter alone; batches and runs wherever they can be; batches so small that they are often refused;
# compiled code for every loop and recursion.
TUNINGS = {
    "scalar": Tuning(0, compile_after=None),
    "eager": Tuning(1 << 17, 0, 0, 3, 0, compile_after=None),
    "cramped": Tuning(150, 0, 0, 0, compile_after=None),
    "compiled": Tuning(0, compile_after=0),
}


def spec_text(arrays, code=None, params=None, structs=""):
    """`arrays` maps a name to (type, shape), with a dict of further keys as an optional third item."""
    lines = [
        "[params]",
        *(f"{name} = {json.dumps(value)}" for name, value in (params or {}).items()),
        structs,
        "[arrays]",
    ]
    for name, (type_, shape, *more) in arrays.items():
        keys = {"type": type_, "shape": shape, **(more[0] if more else {})}
        lines.append(f"{name} = {{ {', '.join(f'{key} = {json.dumps(value)}' for key, value in keys.items())} }}")
    return "\n".join(lines + ([] if code is None else ["[kernel]", f'code = """\n{code}\n"""'])) + "\n"


def evaluate(file, **settings):
    return Session().evaluate(Settings(str(file), **settings))


def rows(accesses):
    columns = (accesses.is_store, accesses.address, accesses.size)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def traced(kernel, tuning):
    return rows(Chunk.join(list(Trace(kernel, tuning=tuning).chunks())))


def by_object(study, side="after"):
    """The trace as (kind, object, offset, size)."""
    objects = sorted(getattr(study.report(classify=False), side).objects, key=lambda found: -found.address)
    owners = ((row, next(found for found in objects if found.address <= row[1])) for row in rows(study.trace(side)))
    return [("LS"[is_store], owner.name, address - owner.address, size) for (is_store, address, size), owner in owners]


def run_cli(*words, **options):
    command = [sys.executable, "-m", "layoutviz", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, encoding="utf-8", **options)
