import pickle
import random
from collections import Counter
from dataclasses import replace

import pytest

from layoutviz.engine.machine.observers.logs import HIT, WRITE
from layoutviz.engine.machine.short_cuts import periods
from layoutviz.pipeline import stage as stages
from layoutviz.study.live.snapshot import QUICK_BUDGET, Request
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.step import legs, step_indices, step_walk
from layoutviz.study.views.step import picture as steps
from layoutviz.study.views.step.picture import GOALS, step
from layoutviz.study.views.step.step_story import Story
from layoutviz.study.views.viewpoint import Viewpoint
from support.plain_cache import run_plainly
from support.studies import evaluate, needs_clang


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(steps, "_THIRD", 16)
    monkeypatch.setattr(step_walk, "REGION", 64)
    monkeypatch.setattr(step_walk, "WARM_UP", 700)  # which is also the shortest leg
    monkeypatch.setattr(step_walk, "_LEGS", 7)


def accesses_of(stage, as_loads=False):
    for chunk in stage.cache_traffic():
        columns = chunk.address, chunk.size, chunk.is_store & (not as_loads), chunk.site
        yield from zip(*(column.tolist() for column in columns), strict=True)


def story_at(evaluation, position, **view):
    block = step(evaluation, Viewpoint(step=position, **view)).block
    return Story.of(pickle.loads(pickle.dumps(block)), position)  # as the window gets it, without any plugin's code


def check_against_the_plain_cache(evaluation, level_name, positions, side="before"):
    level, target = evaluation.level(level_name), evaluation.target
    is_tlb = level is target.tlb
    chain = [level] if is_tlb else target.caches[: target.caches.index(level) + 1]
    first, *_ = levels = run_plainly([], chain)
    plain, expected = levels[-1], {}
    for position, access in enumerate(accesses_of(getattr(evaluation, side), is_tlb)):
        if position > max(positions):
            break
        known = len(plain.log)
        first.access(*access)
        if position in positions:
            kinds = Counter(HIT if miss is None else miss[1] for _, miss in plain.log)
            totals = [*(kinds[kind] for kind in range(WRITE)), plain.writebacks]
            expected[position] = plain.log[known:], totals, [list(ways.lines) for ways in plain.sets], set(plain.dirty)
    for position in positions:
        log, totals, sets, dirty = expected[position]
        story = story_at(evaluation, position, level=level_name, step_side=side)
        told = [
            (touch.line, None if touch.kind == HIT else (-1 if touch.victim is None else touch.victim, touch.kind))
            for touch in story.touches
        ]
        assert told == (log[-len(told) :] if story.block.untold.any() else log)
        assert story.block.totals_after(position).tolist() == totals
        table = story.block.table()
        table.go_through(len(story.block.accesses))
        table.go_through(position - story.block.start)
        for number in story.block.contents[0].sets.tolist():
            ways = [way for way in table.ways(number) if way]
            if level.policy in ("lru", "fifo"):  # the plain cache keeps these oldest first
                ways.sort(key=lambda way: -way.age)
            assert [way.line for way in ways] == sets[number]
            assert {way.line for way in ways if way.is_dirty} == dirty.intersection(sets[number])


def scattered(spec):
    code = "for i in range(400):\n    A[i * i % 251] += B[i * 7 % 97]\n    B[i % 13 * 8] = A[i % 5]"
    return spec({"A": ("f64", [256]), "B": ("f64", [128])}, code)


@pytest.mark.parametrize(
    "caches",
    [
        ("256:2:32", "512:2:32", "1K:4:64"),
        ("256:2:32:fifo", "1K:4:16:plru"),
        ("192:2:32:random", "720:3:48:fifo"),
        ("128:32:4", "1280:160:4"),
        ("256:1:32", "512:16:32:plru"),
        ("256:2:32:srrip:xor", "1K:4:32:lru:xor"),
    ],
    ids=",".join,
)
def test_each_level_and_policy_agrees_with_the_plain_cache(spec, small_blocks, caches):
    evaluation, rng = evaluate(scattered(spec), caches=caches), random.Random(str(caches))
    for level in evaluation.target.caches:
        check_against_the_plain_cache(evaluation, level.name, [*rng.sample(range(2000), 5), 1999, 0, 1])


def test_the_tlb_the_other_side_and_a_gpu(small_blocks):
    evaluation = evaluate("example:transpose", args={"N": 256}, target="skylake", passes=("padding:pad=8",))
    check_against_the_plain_cache(evaluation, "TLB", [1501, 7, 900], "after")
    assert story_at(evaluation, 1501, step_side="after").action == "store B[238][2]"
    gpu = evaluate("example:gpu-transpose", args={"N": 64}, target="nvidia-a100", caches=("1K:2:128",))
    check_against_the_plain_cache(gpu, "L1", [255, 3, 100])
    assert step(gpu, Viewpoint(step=10**12)).position == 255


def test_a_gpu_names_who_asks(spec):
    file = spec({"A": ("f32", [4096])}, "A[global_id(0) * 16] = 1")
    evaluation = evaluate(file, target="nvidia-a100", grid=(4, 1, 1), block=(64, 1, 1))
    story = story_at(evaluation, 37)  # two work-items share each line of 128 B
    assert (story.indices, story.action) == ("work-group 1, work-item 10", f"store A[{74 * 16}]")


def test_a_recorded_trace_with_accesses_of_very_many_lines(write, small_blocks, monkeypatch):
    monkeypatch.setattr(steps, "_MOST_TOUCHES", 100)
    rng = random.Random(1)
    sizes = [4000 if number % 50 == 20 else rng.choice([1, 8, 70]) for number in range(300)]
    lines = [f" {rng.choice('LS')} {0x10000 + rng.randrange(3000):08x},{size}" for size in sizes]
    evaluation = evaluate(write("made.trace", "\n".join(lines) + "\n"), caches=("256:2:32", "2K:2:32"))
    for name in ("L1", "L2"):
        check_against_the_plain_cache(evaluation, name, [19, 20, 21, 270, 299, 120])
    assert story_at(evaluation, 20, level="L1").spread.startswith(("125 lines", "126 lines"))


@pytest.mark.parametrize(
    "code",
    [
        "for i in range(96):\n    for j in range(96):\n        A[i, j] += B[j, i]",
        "for i in range(96):\n    for j in range(96):\n        A[i, j] += B[i, j]",
        "for t in range(96):\n    for j in range(96):\n        A[0, j] += B[j, 0]",
        "for i in range(96):\n    for j in range(i + 1):\n        A[i, j] += B[j, i] + A[j, 0] + B[i, j] + B[0, j]",
        "B[9, 9] = 0\nfor t in range(12):\n    for i in range(16):\n        for j in range(48):\n"
        "            A[i, j] += B[j, i]",
    ],
)
def test_the_short_cuts_leave_the_exact_state(spec, small_blocks, monkeypatch, code):
    evaluation = evaluate(spec({"A": ("f64", [96, 96]), "B": ("f64", [96, 96])}, code), caches=("512:4:64", "2K:4:64"))
    evaluation.report()
    monkeypatch.setattr(stages, "LONG_TRACE", 0)
    monkeypatch.setattr(periods, "SHORTEST_SERIES", 1000)
    monkeypatch.setattr(periods, "_SHORTEST_PERIOD", 100)
    monkeypatch.setattr(legs, "_FEWEST_PERIODS", 4)
    if "B[9, 9]" in code:  # time steps that follow other work are cut into legs too
        monkeypatch.setattr(step_walk, "opens_with_a_repeat", lambda _: False)
    for name in ("L1", "L2"):  # the later jumps start from states that the first has kept
        check_against_the_plain_cache(evaluation, name, [27_001, 20_000, 27_647, 5000, 13_000, 9000])


def test_a_jump_goes_on_from_a_state_that_a_cancelled_one_has_kept(spec, small_blocks, monkeypatch):
    code = "for i in range(96):\n    for j in range(i + 1):\n        A[i, j] += B[j, i]"
    evaluation = evaluate(spec({"A": ("f64", [96, 96]), "B": ("f64", [96, 96])}, code), caches=("512:4:64",))
    evaluation.report()
    simulated, along = [], step_walk.Odometer.along

    def counting(odometer, pieces):
        for piece in along(odometer, pieces):
            simulated.append(len(piece))
            if len(simulated) == 5:
                raise KeyboardInterrupt
            yield piece

    monkeypatch.setattr(step_walk.Odometer, "along", counting)
    with pytest.raises(KeyboardInterrupt):
        story_at(evaluation, 13_900)
    check_against_the_plain_cache(evaluation, "L1", [13_900, 7000])
    assert sum(simulated) < 13_900 + 2 * 2000  # the run once, the leg that was cancelled, and part of another


@pytest.mark.parametrize("kept_rows", [0, 10**6])
def test_loop_indices_after_jumps_both_ways(spec, small_blocks, monkeypatch, kept_rows):
    monkeypatch.setattr(step_indices, "_KEPT_ROWS", kept_rows)
    code = "for i in range(150):\n    for j in range(i + 1):\n        A[j] = 1"
    expected = [f"i={i}, j={j}" for i in range(150) for j in range(i + 1)]
    evaluation, positions = evaluate(spec({"A": ("f64", [150])}, code)), [300, 9000, 0, 11_324, 4000, 9100]
    assert [story_at(evaluation, at).indices for at in positions] == [expected[at] for at in positions]


def test_loop_indices_of_a_spec(spec, small_blocks):
    code = """
for t in range(3):
    for i in range(20, -9, -3):
        for j in range(2, i + 12, t + 1):
            if j % 3:
                A[0] = 1
    for k in range(40):
        A[k] = A[1]
"""
    expected = []
    for t in range(3):
        for i in range(20, -9, -3):
            expected += [f"t={t}, i={i}, j={j}" for j in range(2, i + 12, t + 1) if j % 3]
        expected += [f"t={t}, k={k}" for k in range(40) for _ in "ls"]
    evaluation = evaluate(spec({"A": ("f64", [64])}, code))
    assert [story_at(evaluation, at).indices for at in range(0, len(expected), 7)] == expected[::7]


@needs_clang
@pytest.mark.parametrize("flags", [("-O0",), ("-O1",), ("-O2",)])
def test_loop_indices_from_debug_info(write, flags):
    code = """void f(volatile double a[][64]) {
  for (int i = 3; i < 40; i++)
    for (int j = 0; j < 64; j++)
      a[i][j] = 0;
}"""
    evaluation = evaluate(write("k.c", code), compiler_flags=flags)
    block = step(evaluation, Viewpoint()).block
    told = [Story.of(block, at).indices for at in range(37 * 64)]
    expected = [f"i={i}, j={j}" for i in range(3, 40) for j in range(64)]
    if flags != ("-O2",):  # unrolling may lose the inner index
        assert told == expected
    assert all(
        text and set(text.split(", ")) <= set(right.split(", ")) for text, right in zip(told, expected, strict=True)
    )
    assert Story.of(block, 0).source == "line 4: a[i][j] = 0;"


def test_positions_beyond_32_bits(spec):
    code = "for t in range(100000):\n    for j in range(30000):\n        A[0] += 1"
    evaluation = evaluate(spec({"A": ("f64", [8])}, code), caches=("256:2:32",))
    story = story_at(evaluation, position := 5_000_000_001)
    assert story.indices == "t={}, j={}".format(*divmod(position // 2, 30000))
    assert story.block.totals_after(position).tolist() == [1, 0, 0, 0, position, 0]
    assert story.block.seek("miss", position, 1, frozenset()) is None


def test_seeking_finds_every_miss_across_blocks(spec, small_blocks):
    code = "for t in range(4):\n    for j in range(300):\n        A[1] = 0\n    A[32 + t % 2 * 32] = 1"
    evaluation = evaluate(spec({"A": ("f64", [128])}, code), caches=("256:1:32",))
    (plain,) = run_plainly(accesses_of(evaluation.before), evaluation.target.caches)
    rare = story_at(evaluation, 300).site.selection
    expected = (
        [at for at, (_, miss) in enumerate(plain.log) if miss],
        [at for at, (_, miss) in enumerate(plain.log) if miss and miss[1] == 2],
        [300, 601, 902, 1203],
    )
    for goal, places in zip(GOALS, expected, strict=True):
        for direction, position in ((1, 0), (-1, 1203)):
            found, shown = [], position
            while result := step(evaluation, Viewpoint(step=shown)).block.seek(goal, position, direction, rare):
                shown, is_goal = result
                found, position = found + [shown] * is_goal, shown + direction * is_goal
            assert found == places[::direction] != []


def test_a_quick_answer_is_exact_or_says_that_it_waits():
    session = Session()
    request = Request(Settings("example:transpose", args={"N": 1024}), picture=step, step=70_001, budget=QUICK_BUDGET)
    quick = request.run(session)
    assert quick.is_provisional
    assert quick.results.scene.data.block is None
    assert "on its way" in quick.results.scene.data.note
    exact = replace(request, budget=None).run(session).results.scene.data.block
    again = request.run(session).results.scene.data.block
    assert again.totals_after(70_001).tolist() == exact.totals_after(70_001).tolist()
    assert Story.of(again, 70_001).indices == "i=34, j=184"


def test_a_far_preview_is_an_estimate_that_says_so(small_blocks, monkeypatch):
    monkeypatch.setattr(step_walk, "WARM_UP", 5000)
    session, settings = Session(), Settings("example:transpose", args={"N": 1000}, caches=("4K:4:64",))
    exact = session.evaluate(settings)
    preview = session.evaluate(replace(settings, budget=QUICK_BUDGET), is_preview=True)
    assert exact.before.accesses.length == 2_000_000  # traced, as when a jump has cancelled the first exact run
    assert story_at(preview, 21).outcome == "compulsory miss"
    estimate = story_at(preview, 70_001)
    assert not exact.before.has_counts()
    assert (estimate.block.warm_up, estimate.outcome, estimate.indices) == (5000, "likely miss", "i=35, j=0")

    truth = story_at(exact, 70_001)
    assert (truth.block.warm_up, truth.outcome, truth.indices) == (0, "capacity miss", "i=35, j=0")
    assert truth.block.totals_after(70_001)[:WRITE].sum() == 70_002
    assert estimate.block.contents[0].lines.tolist() == truth.block.contents[0].lines.tolist()
    assert story_at(preview, 72_000).block.warm_up == 0


def test_a_run_that_is_too_long_does_not_promise_a_state(spec):
    file = spec({"A": ("f64", [8])}, "for t in range(3000000):\n    for j in range(1000000):\n        A[0] = 1")
    preview = Session().evaluate(Settings(str(file), budget=QUICK_BUDGET), is_preview=True)
    assert "up to 1,000,000,000,000 accesses" in step(preview, Viewpoint()).note


@pytest.mark.parametrize("passes", [("load-merging:unroll=4",), ("lsr",), ("gep-lowering",)])
def test_after_a_pass_an_index_is_right_or_left_out(spec, passes):
    code = "for i in range(8):\n    for j in range(2, 65):\n        B[j, i] = A[i, j]"
    evaluation = evaluate(spec({"A": ("f32", [8, 66]), "B": ("f32", [66, 8])}, code), passes=passes)
    block = step(evaluation, Viewpoint(step_side="after")).block
    stores = [story for at in range(block.stop) if (story := Story.of(block, at)).site.label.is_store]
    for story, (i, j) in zip(stores, [(i, j) for i in range(8) for j in range(2, 65)], strict=True):
        assert story.action == f"store B[{j}][{i}]"
        assert story.indices in (f"i={i}", f"i={i}, j={j}")


def test_a_field_is_named():
    assert story_at(evaluate("example:particles"), 2111).action == "store P[234].y"
