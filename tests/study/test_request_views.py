import random
from collections import defaultdict

import pytest

from layoutviz.errors import UsageError
from layoutviz.study.views.requests import log as request_log
from layoutviz.study.views.requests.picture import Pick, PickedViewpoint, banks, requests, sectors
from layoutviz.study.views.viewpoint import Viewpoint
from support.studies import evaluate

LOCAL = {"space": "local"}


def transpose(target="nvidia-a100"):
    return evaluate("example:gpu-transpose", args={"N": 64}, target=target, passes=("padding:pad=1",))


def kernel(spec, arrays, code, target="nvidia-a100", block=32, **settings):
    return evaluate(
        spec(arrays, f"x = local_id(0)\n{code}"), target=target, grid=(2, 1, 1), block=(block, 1, 1), **settings
    )


@pytest.mark.parametrize(
    ("target", "degree", "phases"), [("nvidia-a100", 32, 1), ("amd-cdna2", 32, 2), ("intel-gen9", 16, 1)]
)
def test_a_pad_turns_a_column_of_banks_into_a_diagonal(target, degree, phases):
    pair = banks(transpose(target), Viewpoint())
    before, after = pair.before.request, pair.after.request
    assert (before.degree, before.units, after.degree, after.units) == (degree, degree * phases, 1, phases)
    assert [cell.bank for cell in before.words[:degree]] == [0] * degree
    assert [cell.bank for cell in after.words[:degree]] == list(range(degree))
    assert before.lanes == after.lanes
    assert before.lanes[5].element == "tile[5][0]"


@pytest.mark.parametrize("target", ["nvidia-a100", "amd-cdna2", "intel-gen9"])
@pytest.mark.parametrize("type_", ["i8", "f32", "f64"])
def test_no_wavefront_asks_a_bank_for_two_words(spec, target, type_):
    rng = random.Random(target + type_)
    index = f"(x * x * {rng.randrange(1, 9)} + x // 2 * {rng.randrange(64)}) % 256"
    evaluation = kernel(
        spec, {"T": (type_, [256], LOCAL)}, f"if x % 7 != 3:\n    T[{index}] = T[{index}] + 1", target, 64
    )
    for choice in banks(evaluation, Viewpoint()).choices:
        shown, served = banks(evaluation, Viewpoint(access=choice.access)).before.request, defaultdict(set)
        for cell in shown.words:
            served[cell.wavefront, cell.bank].add(cell.address // 4)
        assert {len(words) for words in served.values()} == {1}
        assert {wavefront for wavefront, _ in served} == set(range(shown.units))
        assert max(cell.rivals for cell in shown.words) == shown.degree
        assert all(lane.item[0] % 7 != 3 for lane in shown.lanes.values())


@pytest.mark.parametrize(("index", "used"), [("x", [32] * 4), ("x + 1", [28, 32, 32, 32, 4]), ("x * 32", [4] * 32)])
def test_sectors_of_aligned_shifted_and_strided_reads(spec, index, used):
    evaluation = kernel(spec, {"A": ("f32", [1024]), "B": ("f32", [32])}, f"B[x] = A[{index}]")
    assert [sector.used for sector in sectors(evaluation, Viewpoint()).before.request.sectors] == used


def test_the_view_opens_on_harm_that_only_the_passes_do():
    pair = sectors(transpose(), Viewpoint())  # the pad also shifts the rows of the global arrays
    assert (pair.before.request.units, pair.after.request.units) == (4, 5)


@pytest.mark.parametrize(("target", "wavefronts"), [("nvidia-a100", 1), ("intel-gen9", 16)])
def test_stores_to_one_word_are_a_broadcast_only_where_the_target_has_one(spec, target, wavefronts):
    shown = banks(kernel(spec, {"T": ("f32", [4], LOCAL)}, "T[0] = x", target), Viewpoint()).before.request
    assert (shown.units, {cell.is_broadcast for cell in shown.words}) == (wavefronts, {wavefronts == 1})


def test_each_request_has_its_twin_from_either_side():
    evaluation = transpose("amd-cdna2")
    for position in range(0, 128, 9):
        for is_after in (False, True):
            pair = banks(evaluation, PickedViewpoint(local_pick=Pick(position=position, is_after=is_after)))
            before, after = pair.before.request, pair.after.request
            assert (before.position, before.group, before.lanes) == (position, after.group, after.lanes)
            assert banks(evaluation, Viewpoint(access=pair.access, request=pair.request)).before.request == before


def test_a_merged_access_answers_for_each_of_its_parts(spec):
    code = "for i in range(3):\n    B[x] = " + " + ".join(f"A[i, 4 * x + {part}]" for part in range(4))
    evaluation = kernel(spec, {"A": ("f32", [3, 128]), "B": ("f32", [32])}, code, passes=("load-merging",))
    pair = sectors(evaluation, Viewpoint(access=2, request=4))
    assert (pair.before.request.lanes[1].element, pair.after.request.lanes[1].element) == ("A[1][6]", "A[1][4]")
    assert (pair.after.request.group, pair.after.request.bytes) == ((1, 0, 0), 512)
    rows = requests(evaluation, Viewpoint())
    assert sum(row.after.sectors for row in rows if row.after) == evaluation.report().after.gpu.global_sectors


def test_a_long_timeline_keeps_its_one_bad_request(spec, monkeypatch):
    monkeypatch.setattr(request_log, "TIMELINE_BINS", 8)
    code = "for i in range(100):\n    step = 1\n    if i == 77:\n        step = 32\n    T[x * step] = 1"
    timeline = banks(kernel(spec, {"T": ("f32", [1024], LOCAL)}, code), Viewpoint()).before.timeline
    assert (timeline.total, timeline.units.tolist()) == (200, [1, 1, 1, 32, 1, 1, 1, 32])
    assert timeline.position[3::4].tolist() == [77, 177]


@pytest.mark.parametrize(
    ("target", "view", "message"),
    [
        ("zen4", Viewpoint(), "zen4 is a CPU"),
        ("nvidia-a100", Viewpoint(access=0), "access 0 makes no request to local memory; those that do are 1, 2"),
        ("nvidia-a100", Viewpoint(request=128), "those of access 2 are 0 to 127"),
    ],
)
def test_a_request_that_does_not_exist_is_refused(target, view, message):
    with pytest.raises(UsageError, match=message):
        banks(transpose(target), view)
