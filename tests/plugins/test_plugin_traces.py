"""The threads and the loop indices in the trace that plugins get, and the threads that a reader hands in."""

import numpy as np
import pytest

import layoutviz
from layoutviz.plugin import Accesses, Finder, Pass, Reader
from layoutviz.study.inputs import chunk_spool
from support.studies import needs_clang


def element(trace, study, name, size=8):
    start = next(shown.address for shown in study.report(classify=False).before.objects if shown.name == name)
    return (trace.address - start) // size


def test_indices_spell_each_address_and_are_masked_outside_their_loop(spec):
    code = "for i in range(150):\n    for j in range(i, 600, 2):\n        A[i, j] = A[j % 150, i]\n    s[i] = 0"
    study = layoutviz.load(spec({"A": ("f64", [150, 600]), "s": ("f64", [150])}, code))
    trace = study.trace(indices=True)
    assert len(list(study.trace_chunks())) > 1
    inner = trace[~trace.indices["j"].mask & trace.is_store]
    assert np.array_equal(element(inner, study, "A"), 600 * inner.indices["i"] + inner.indices["j"])
    outer = trace[trace.indices["j"].mask]
    assert element(outer, study, "s").tolist() == outer.indices["i"].tolist() == list(range(150))
    assert (
        study.trace(start=70_000, count=9, indices=True).indices["j"].tolist()
        == trace.indices["j"][70_000:70_009].tolist()
    )
    assert study.trace(count=1).indices is None


def test_a_finder_and_a_pass_get_threads_with_their_indices(spec):
    seen = {}

    class Looks(Finder):
        def find(self, result):
            (seen["finder"],) = result.trace(indices=True)
            return []

    class Peeks(Pass):
        def apply(self, context):
            (seen["pass"],) = context.trace(indices=True)
            seen["opcodes"] = [context.sites[site].opcode for site in seen["pass"].site.tolist()]

    code = "for i in prange(12):\n    for j in range(i + 1):\n        A[i, j] += 1"
    study = layoutviz.load(spec({"A": ("f64", [12, 16])}, code), threads=3, plugins=[Looks, Peeks]).add_pass("peeks")
    assert not study.report().plugin_errors
    for whole in (seen["finder"], seen["pass"]):
        trace = whole[~whole.indices["j"].mask]  # OpenMP has some accesses of its own
        assert len(trace) == 12 * 13
        assert np.array_equal(element(trace, study, "A"), 16 * trace.indices["i"] + trace.indices["j"])
        assert np.array_equal(trace.thread, trace.indices["i"] // 4)
    assert seen["opcodes"] == ["store" if is_store else "load" for is_store in seen["pass"].is_store]


def test_on_a_gpu_the_thread_is_the_work_item(spec):
    file = spec({"A": ("f32", [3, 128])}, "for k in range(3):\n    A[k, global_id(0)] = 1")
    study = layoutviz.load(file, grid=2, block=64)
    trace = study.trace(indices=True)
    assert len(trace) == 384
    assert np.array_equal(element(trace, study, "A", 4), 128 * trace.indices["k"] + trace.thread)


@needs_clang
def test_the_indices_of_c_with_a_dynamic_schedule(write):
    loops = "for (int i = 0; i < 20; i++) for (int j = 0; j <= i; j++) a[i * 20 + j] += 1;"
    study = layoutviz.load(
        write("f.c", f"void f(double *a) {{\n#pragma omp parallel for schedule(dynamic, 3)\n{loops}\n}}")
    )
    whole = study.trace(indices=True)
    trace = whole[~whole.indices["j"].mask & whole.is_store]
    assert len(trace) == 210 and set(trace.thread.tolist()) == {0, 1, 2, 3}
    assert np.array_equal(element(trace, study, "a"), 20 * trace.indices[".omp.iv"] + trace.indices["j"])


class Turns(Reader):
    suffixes = (".turns",)

    def read(self, path):
        apart, last = map(int, path.read_text().split())
        thread = np.arange(400) % 2 * last
        yield Accesses(0x1000 + apart * thread, 8, True, thread=thread)


@pytest.mark.parametrize(
    ("apart", "kind", "misses"), [(8, "false-sharing", 400), (0, "true-sharing", 400), (64, None, 2)]
)
def test_a_readers_threads_have_a_core_each(write, monkeypatch, apart, kind, misses):
    monkeypatch.setattr(chunk_spool, "_ACCESSES_IN_MEMORY", apart)  # so that they pass through its file
    study = layoutviz.load(write("two.turns", f"{apart} 1"), plugins=[Turns])
    report = study.report().before
    assert (report.threads, report.levels[0].misses, report.levels[0].coherence) == (2, misses, misses - 2)
    assert [finding.kind for finding in report.findings if "sharing" in finding.kind] == ([kind] if kind else [])
    assert sum(shared.false_sharing for shared in report.sharing) == (398 if apart == 8 else 0)
    assert study.trace(count=3, indices=True).thread.tolist() == [0, 1, 0]


def test_a_readers_threads_are_checked(write):
    with pytest.raises(layoutviz.LayoutvizError, match="threads must be numbered from 0 to at most 255"):
        layoutviz.load(write("many.turns", "8 4711"), plugins=[Turns]).report()
