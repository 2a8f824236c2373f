import random
import subprocess
from collections import Counter
from types import SimpleNamespace

import pytest

from layoutviz.engine.streams.chunk import Chunk
from layoutviz.ir.records import pieces
from layoutviz.readers.compiler import find_clang
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.views import stretches
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.eviction_matrix import evictions
from layoutviz.study.views.viewpoint import Viewpoint
from support.depth import some
from support.plain_cache import run_plainly
from support.studies import evaluate, needs_clang

STRUCT = '[structs.s]\na = "i8"\nb = "f64"\nc = { type = "i16", shape = 5 }\n'


def fields(part):
    found = pieces(part.element, 0, part.element.size, 3)
    return [(piece.path if piece.kind == "field" else piece.kind, piece.start) for piece in found]


def followed_plainly(stage, depth):
    """Each fetch as [object, site, bytes used], and the evictions by evicting site and victim's site."""
    chunk, owner_of = Chunk.join(list(stage.accesses.chunks())), stage.accesses.address_map.owner
    levels = run_plainly([], stage.target.caches, owner_of)
    level, latest, fetches, pairs = levels[depth], {}, [], Counter()
    size = level.geometry.line
    columns = chunk.address, chunk.size, chunk.is_store, chunk.site
    for address, length, is_store, site in zip(*(column.tolist() for column in columns), strict=True):
        level.log.clear()
        levels[0].access(address, length, is_store, site)
        for line, miss in level.log:
            if miss and miss[0] >= 0:
                pairs[site, latest[miss[0]][1]] += 1
            if miss:
                latest[line] = [stage.accesses.objects[owner_of(address)].name, site, set()]
                fetches.append(latest[line])
        for byte in range(address, address + length):
            latest[byte // size][2].add(byte)
    return fetches, pairs, level.evictions


@pytest.mark.parametrize("seed", some(range(8)))
def test_shares_and_evictions_are_those_of_a_plain_simulator(spec, seed):
    chance = random.Random(seed)
    a, b, c = (chance.choice([1, 2, 3, 7, 16, 33]) for _ in range(3))
    code = f"""for i in range(400):
    P[i * {a} % 90].b += X[i * {b} % 700]
    X[i * {c} % 700] = P[i % 90].c[i % 5]
    P[i * 3 % 90] = P[i % 7]"""
    caches = chance.choice([("512:2:64", "2K:4:64"), ("256:2:16", "1K:2:64"), ("384:2:32", "1536:3:32")])
    evaluation = evaluate(spec({"P": ("s", [90]), "X": ("f32", [700])}, code, structs=STRUCT), caches=caches)
    stage, labels = evaluation.before, site_labels(evaluation.before)
    for depth, level in enumerate(evaluation.target.caches):
        fetches, pairs, by_object = followed_plainly(stage, depth)
        for name in "PX":
            side = byte_map(evaluation, Viewpoint(level=level.name, array=name)).before
            of_object = [used for owner, _, used in fetches if owner == name]
            assert (side.fetches, side.basis) == (len(of_object), "")
            assert side.share == pytest.approx(sum(map(len, of_object)) / len(of_object) / level.line)
            for row in side.rows:
                drawn = (row.usage.reads | row.usage.writes).nonzero()[0].tolist() if row.usage else None
                assert drawn is None or {row.address + byte for byte in drawn} in of_object
        expected = {by: Counter() for by in ("array", "access", "access-pair")}
        for (site, owner, victim), count in by_object.items():
            expected["array"]["PX"[owner], "PX"[victim]] += count
            expected["access"][str(labels[site]), "PX"[victim]] += count
        for (site, other), count in pairs.items():
            expected["access-pair"][str(labels[site]), str(labels[other])] += count
        for by, counts in expected.items():
            found = evictions(evaluation, Viewpoint(level=level.name, evictions_by=by)).before
            assert {pair: cell.count for pair, cell in found.side.cells.items()} == counts
            assert sum(cell.count for row in found.grid for cell in row) == counts.total()


def test_a_long_run_is_sampled_and_says_so(spec, monkeypatch):
    monkeypatch.setattr(stretches, "LONGEST_WHOLE", 20_000)
    monkeypatch.setattr(stretches, "_WINDOW", 9_000)
    code = "for i in range(60000):\n    X[4 * i] = X[4 * i + 1] + X[i % 5000 * 16]"
    evaluation = evaluate(spec({"X": ("f32", [240_000])}, code))
    side = byte_map(evaluation, Viewpoint(level="L1")).before
    assert side.basis == "36,000 sampled accesses" and side.fetches == evaluation.report().before.levels[0].misses
    assert side.share == pytest.approx((4 * 4 + 32) / 5 / 64, abs=0.02)  # four fetches for 4 B, then one for 32 B
    whole, split = (evictions(evaluation, Viewpoint(level="L1", evictions_by=by)) for by in (None, "access-pair"))
    assert (whole.before.side.basis, split.before.side.basis) == ("", side.basis)
    assert whole.before.side.total == split.before.side.total


def test_each_side_has_its_own_types_and_names_follow_the_accesses(spec):
    def stage_of(structs, arrays, code):
        return evaluate(spec(arrays, f"for i in range(64):\n    {code}", structs=structs))

    three = '[structs.s]\nx = "f32"\ny = "f32"\nz = "f32"\n'
    old = stage_of(three, {"P": ("s", [64])}, "P[i].x = P[i].z")

    def after(new):
        assert old.before
        same = {name: getattr(old, name) for name in ("level", "program", "before", "best_result")}
        return byte_map(SimpleNamespace(**same, after=new.before), Viewpoint(level="L1"))

    assert old.before.accesses.length == 128  # before the file is written over
    moved = after(stage_of(three, {"P": ("s", [64])}, "P[i].y = P[i].x"))
    assert fields(moved.before.parts[0]) == [(".x", 0), (".y", 4), (".z", 8)]
    assert fields(moved.after.parts[0]) == [(".z", 0), (".x", 4), (".+8", 8)]
    split = after(stage_of("", {"Px": ("f32", [64]), "Pz": ("f32", [64])}, "Px[i] = Pz[i]"))
    assert (split.before.share, split.after.share) == (pytest.approx(2 / 3), 1)
    assert [(part.name, part.element.size) for part in split.after.parts] == [("Px", 4), ("Pz", 4)]
    assert [row.label for row in split.after.rows][3:5] == ["Px[48]", "Pz[0]"]


SOURCE = """
struct Base { int id; };
struct Vec { float x, y; };
struct Body : Base { static int count; char tag; Vec trail[2]; unsigned on : 1, kind : 3; double mass; short last; };
struct World { int n; Body *bodies; };
extern "C" void direct(Body *b) { for (int i = 0; i < 99; i++) b[i].mass += b[i].trail[1].y; }
extern "C" void held(World *w) { for (int i = 0; i < 99; i++) w->bodies[i].mass += w->bodies[i].trail[1].y; }
extern "C" void cast(void *v) { for (int i = 0; i < 99; i++) ((Body *)v)[i].mass += ((Body *)v)[i].trail[1].y; }
"""
BODY = [
    (".id", 0), (".tag", 4), ("hole", 5), (".trail[0].x", 8), (".trail[0].y", 12), (".trail[1].x", 16),
    (".trail[1].y", 20), (".on|kind", 24), ("hole", 25), (".mass", 32), (".last", 40), ("tail padding", 42),
]  # fmt: skip


@needs_clang
def test_fields_come_from_debug_info_else_from_the_ir(write, tmp_path):
    path = write("bodies.cpp", SOURCE)
    for function, passes in (("direct", ("lsr",)), ("held", ()), ("cast", ("gep-lowering",))):
        found = byte_map(evaluate(path, function=function, passes=passes), Viewpoint())
        for [part] in (found.before.parts, found.after.parts):
            assert (fields(part), part.element.hole_bytes) == (BODY, 16)
            assert part.usage.reads.nonzero()[0].tolist() == [*range(20, 24), *range(32, 40)]
            assert part.usage.writes.nonzero()[0].tolist() == [*range(32, 40)]
    subprocess.run([*find_clang(), "-S", "-emit-llvm", "-O1", path, "-o", tmp_path / "bare.ll"], check=True)
    [part] = byte_map(evaluate(tmp_path / "bare.ll", function="direct"), Viewpoint()).before.parts
    assert part.element.size == 48 and (".+32", 32) in fields(part)


def test_a_recorded_stride_and_a_gpu_s_lines(write):
    trace = write("walk.trace", "".join(f" L {0x10000 + 128 * at + 8:x},4\n" for at in range(500)))
    side = byte_map(evaluate(trace), Viewpoint(array="gone")).before
    assert (side.share, side.parts, [row.used for row in side.rows[:4]]) == (4 / 64, [], [4, 0, 4, 0])
    evaluation = evaluate("example:gpu-transpose", args={"N": 64})
    assert byte_map(evaluation, Viewpoint(array="A")).before.share == 1
    assert "only global memory" in byte_map(evaluation, Viewpoint(array="tile")).before.absence


def test_the_rows_are_typical_of_the_fetches(write):
    dense, sparse = (range(0x10000, 0x11000, 8), range(0x11000, 0x19000, 64))
    trace = write("two.trace", "".join(f" L {address:x},8\n" for address in (*dense, *sparse)))
    side = byte_map(evaluate(trace), Viewpoint()).before
    assert (side.rows[0].address, {row.used for row in side.rows}) == (0x11000, {8})
