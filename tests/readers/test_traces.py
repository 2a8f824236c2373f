"""Dinero's labels, ordinary variants of a trace, and accesses of absurd sizes."""

import random
from pathlib import Path

import pytest

import layoutviz
from layoutviz.engine.machine.counting import simulate
from layoutviz.engine.machine.events import Detail
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.logs import HIT, MissLog
from layoutviz.readers import recorded
from layoutviz.study.views.step.picture import step
from layoutviz.study.views.step.step_story import Story
from layoutviz.study.views.viewpoint import Viewpoint
from layoutviz.targets.model import parse_caches
from support.plain_cache import run_plainly
from support.studies import evaluate, needs_clang, rows

CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize(("name", "loads"), [("misc.xdin", 4), ("misc.din", 3)])
def test_m_reads_and_v_invalidates(name, loads):
    study = layoutviz.load(CASES / name)
    assert study.report(classify=False).before.levels[0].misses == loads
    stage = study.report().before
    assert (stage.loads, stage.stores) == (loads, 0)
    assert [(level.misses, level.compulsory) for level in stage.levels] == [(loads, loads)] * 3
    assert stage.tlb.misses == loads - 1


@pytest.mark.parametrize(
    "text",
    [
        (CASES / "tabs.xdin").read_text(),
        (CASES / "upper.xdin").read_text(),
        "# by hand\n\ni\t0X400000\t4\n  R  0x1000  0x4  first\nW 2000 4# second",
        "v 0 0\nr\N{NO-BREAK SPACE}1000 4\nw 2000 4\nC 0 0",
        "2\t400000\n0\t1002\n1\t0X2000\tcomment\n",
        "I\t00400000,4\n\tl\t0x1000 , 4 # first\n\ts\t2000,4\n",
    ],
)
def test_variants_read_like_the_clean_trace(write, text):
    assert rows(layoutviz.load(write("no_extension", text)).trace()) == [(False, 0x1000, 4), (True, 0x2000, 4)]


def test_a_bad_first_line_is_blamed_on_the_right_format(write):
    with pytest.raises(layoutviz.LayoutvizError, match=r"a\.xdin:1: not a line of an extended Dinero trace"):
        layoutviz.load(write("a.xdin", "x 1000 4\nr 1000 4\n")).report()


def flush_plainly(levels, label, address, size):
    for level in levels:
        lines = sorted(level.seen) if size == 0 else [address // level.geometry.line]
        for line in lines:
            if label == "c" and line in level.dirty:
                level.write_back(line)
            level.dirty.discard(line)
            if label == "v":
                level.seen.discard(line)
                level.full.pop(line, None)
                level.sets[line % len(level.sets)].remove(line)


@pytest.mark.parametrize(
    "caches",
    [
        ["256:2:32", "1K:4:32"],
        ["256:full:32", "1K:2:64", "2K:4:16"],
        ["256:4:32:fifo", "512:2:32:fifo"],
        ["256:4:32:plru", "1K:full:4"],
        ["2K:256:4"],
    ],
    ids=" ".join,
)
def test_flushes_agree_with_a_plain_simulator(write, monkeypatch, caches):
    monkeypatch.setattr(recorded, "_BLOCK_BYTES", 100)
    choose = random.Random(len(caches[0]))
    levels, lines = run_plainly([], parse_caches(caches)), []
    for _ in range(500):
        label = choose.choices("rwmvc", [8, 8, 1, 2, 1])[0]
        address = choose.randrange(choose.choice([400, 4000]))
        if label in "vc":
            size = choose.choices([0, 4], [1, 20])[0]
            flush_plainly(levels, label, address, size)
        else:
            size = choose.choice([1, 4, 40])
            levels[0].access(address, size, label == "w", 0)
        lines.append(f"{label} {address:x} {size:x}")
    stage = evaluate(write("a.xdin", "\n".join(lines)), caches=tuple(caches)).before
    classes = [[found[1] for _, found in level.log if found] for level in levels]
    assert [counts.misses for counts in stage.counts(classify=False)] == list(map(len, classes))
    assert [(found.compulsory, found.capacity, found.conflict, found.writebacks) for found in stage.counts()] == [
        (*map(kinds.count, range(3)), level.writebacks) for kinds, level in zip(classes, levels, strict=True)
    ]
    folded = simulate(stage.folded(), stage.target.caches, None)
    assert [counts.misses for counts in folded] == list(map(len, classes))


def test_the_pictures_see_an_invalidation(write):
    evaluation = evaluate(write("a.xdin", "w 0 4\nr 40 4\nv 0 4\nr 80 4\nr 40 4\nr 0 4"), caches=("128:2:64:plru",))
    expected = [True, True, True, False, True]  # 0x80 takes the empty way, so 0x40 stays
    log = MissLog(Detail.IDENTITY)
    Machine(evaluation.target.caches).run(evaluation.before.cache_traffic(), [log])
    assert [number in log.misses().access for number in range(5)] == expected
    stories = [Story.of(step(evaluation, Viewpoint(step=number)).block, number) for number in range(5)]
    assert [story.touches[0].kind != HIT for story in stories] == expected
    assert stories[2].touches[0].victim is None


def test_a_gpu_takes_no_flushes():
    with pytest.raises(layoutviz.LayoutvizError, match="needs a CPU"):
        layoutviz.load(CASES / "misc.xdin", target="nvidia-a100").report()


def test_huge_accesses_are_refused(write):
    with pytest.raises(layoutviz.LayoutvizError, match=r"one-access\.trace:1: an access of 4,294,967,296 bytes"):
        layoutviz.load(CASES / "one-access.trace").report()
    with pytest.raises(layoutviz.LayoutvizError, match="add up to more than the limit of 256 MiB"):
        layoutviz.load(write("many.trace", " L 10,100000000\n" * 1000)).report()
    assert len(layoutviz.load(write("limit.trace", f" L 10,{256 << 20}\n")).trace().size) == 1


@needs_clang
def test_a_huge_memset_is_refused(write):
    source = write("k.c", "void f(char *a, long n) {\n  __builtin_memset(a, 0, n);\n}")
    with pytest.raises(layoutviz.LayoutvizError, match=r"k\.c:2: .*4,294,967,296 bytes is past the limit of 1 GiB"):
        layoutviz.load(source, args={"n": 1 << 32}).report()
