"""What users stored in format version 1 opens whole. The files beside this one never change."""

from pathlib import Path

import layoutviz
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.projects.storing import read_project
from layoutviz.study.teaching.lesson_check import mistakes
from layoutviz.study.teaching.lessons import read_lesson
from layoutviz.targets.catalogue import find_target

STORED = Path(__file__).with_name("version-1")


def test_a_spec():
    study = layoutviz.load(STORED / "spec.toml", target=STORED / "cpu.toml")
    stage, even_columns = study.report().before, sum(i // 2 + 1 for i in range(16))
    assert (stage.loads, stage.stores) == (3 * even_columns + 16, even_columns + 16)
    assert {placed.name: placed.bytes for placed in stage.objects} == {"A": 2048, "B": 2176, "C": 7 * 64 + 16, "P": 512}
    a, b, _, p = (placed.address for placed in stage.objects)
    assert b == a + 2048
    assert study.trace(start=6, count=4).address.tolist() == [b + 16 * 8, a + 16 * 8, p + 32 + 8, b + 16 * 8]


def test_a_cpu():
    target = find_target(str(STORED / "cpu.toml"))
    levels = [(level.size, level.ways, level.line, level.policy, level.latency) for level in target.caches]
    assert levels == [(512, 2, 32, "fifo", 2), (4096, 128, 32, "lru", 10)]
    assert (target.page, target.tlb.lines, target.memory_latency, target.aliasing_penalty) == (8192, 8, 100, 3)
    assert (target.vectors("global").load_bits, target.vectors("global").store_bits) == (256, 128)
    rules = target.instruction_set
    assert (rules.registers, rules.is_immediate(127), rules.is_immediate(129), len(rules.modes)) == (15, True, False, 1)


def test_a_launch_on_a_gpu():
    gpu = layoutviz.load(STORED / "launch.toml", target=STORED / "gpu.toml").report().before.gpu
    column, row = 8, 2  # 8 lanes in one bank; two phases of 4 lanes
    assert (gpu.local_wavefronts, gpu.global_sectors) == (2 * (column + row), 16 * 4 // 16)


def test_a_project():
    report = layoutviz.load(STORED / "project.layoutviz").report()
    assert report.exact and report.before.objects[0].address == 0x20000060
    assert [stage.levels[0].misses for stage in (report.before, report.after)] == [1 + 8, 1 + 4]
    project = read_project(STORED / "project.layoutviz")
    assert (project.view, project.rows[1]) == ("arrays", PassRow("absent", False, {"size": "3"}))
    stored = {"level": "L1", "array": "A", "colouring": "misses", "array_region": (0, 8, 0, 8)}
    assert {key: project.viewpoint[key] for key in stored} == stored


def test_a_lesson():
    lesson = read_lesson(STORED / "halves.lesson.toml")
    assert lesson.title.written == "Every other element" and list(mistakes(lesson)) == []


def test_a_capture():
    """Its function is `to[i * stride] = from[index[i]]`, for as many `i` as `fscanf` says: 12."""
    study = layoutviz.load(STORED / "gather.capture")
    report, trace = study.report(), study.trace()
    start = {placed.name: placed.address for placed in report.before.objects}
    from_or_to = [address for address in trace.address.tolist() if start["from"] <= address < start["to"] + 256]
    assert report.exact and from_or_to[::2] == [start["from"] + 8 * (i * 37 % 64) for i in range(12)]
    assert from_or_to[1::2] == [start["to"] + 16 * i for i in range(12)]
    assert "gather.c" in " ".join(report.notes)
