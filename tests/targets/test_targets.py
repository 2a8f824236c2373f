import struct

import pytest

from layoutviz.errors import LayoutvizError
from layoutviz.llvm.binding import data_layout_of
from layoutviz.plugin.cache_levels import runnable_levels, runnable_target
from layoutviz.plugin.discovery import Registry
from layoutviz.targets import host
from layoutviz.targets.catalogue import bundled_names, find_target
from layoutviz.targets.model import ALL_CORES, parse_caches

OWN = 'title = "Mine"\n\n[[cache]]\nsize = "48 KiB"\nways = 12\n\n[[cache]]\nsize = "1.25M"\nways = { value = 10, source = "my notes" }\npolicy = "fifo"\n'


@pytest.mark.parametrize("name", bundled_names())
def test_each_bundled_size_has_a_source_or_is_marked(name):
    target = find_target(name)
    figures = {figure.key: figure for figure in target.figures}
    for key in (f"{level.name}.{part}" for level in target.caches for part in ("size", "ways", "line")):
        assert len(figures[key].source) > 15 or figures[key].unverified
    assert data_layout_of(target.triple)


def test_set_counts_that_are_no_power_of_two():
    assert len(bundled_names()) == 22
    assert [find_target(name).caches[2].sets for name in ("skylake-server", "golden-cove")] == [36_864, 40_960]


def test_approximations_are_stated():
    target = find_target("neoverse-n1")
    first, _, last = (" ".join(target.approximations(level)) for level in target.caches)
    assert "pseudo-LRU" in first
    assert "hash of the address" in last
    assert "its ways are unverified" in last
    assert not target.with_caches(["32K:8:64"]).approximations(parse_caches(["32K:8:64"])[0])


def test_a_users_own_file(write):
    target = find_target(str(write("mine.toml", OWN)))
    assert [(level.sets, level.ways, level.policy) for level in target.caches] == [(64, 12, "lru"), (2048, 10, "fifo")]
    assert (target.name, target.figures[0].source) == ("mine", "my notes")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("ways = 12", "way = 12", 5, "did you mean 'ways'"),
        ("ways = 12", "ways = 0", 5, "ways"),
        ("ways = 12", "ways = 7", 3, "not a whole number of sets"),
        ('"1.25M"', '"lots"', 7, "not a size"),
        ('"fifo"', '"mru"', 10, "'mru'"),
    ],
)
def test_a_bad_file_names_its_line(write, old, new, line, cause):
    with pytest.raises(LayoutvizError, match=cause) as caught:
        runnable_target(find_target(str(write("mine.toml", OWN.replace(old, new)))), Registry())
    assert caught.value.line == line


def test_cache_descriptions():
    assert {level.size for level in parse_caches(["32K:8:64", "32KiB:8:64", "32 kB:8:64", "32768:8:64:PLRU"])} == {
        32768
    }
    for bad in ("32K", "32K:0:64", "32K:8:64:mru", "1000:8:64", "64G:8:64"):
        with pytest.raises(LayoutvizError, match=bad):
            runnable_levels(parse_caches([bad]), Registry())


def test_the_host_on_linux_takes_the_larger_core_and_says_what_it_assumed(tmp_path):
    def core(name, *caches):
        for number, values in enumerate(caches):
            folder = tmp_path / name / f"index{number}"
            folder.mkdir(parents=True)
            for file, value in zip(
                ("level", "type", "size", "coherency_line_size", "ways_of_associativity"), values, strict=False
            ):
                (folder / file).write_text(f"{value}\n")
        return host.read_sysfs(tmp_path / name)

    small = core("cpu0", (1, "Data", "32K", 64, 8))
    large = core("cpu1", (1, "Instruction", "64K", 64, 8), (1, "Data", "48K", 64, 12), (2, "Unified", "2048K", 64))
    target = host.describe([small, large], 256)
    assert [level.short for level in target.caches] == ["48K:12:64", "2M:8:64"]
    assert "L2 has no reported associativity" in " ".join(target.notes)
    with pytest.raises(LayoutvizError, match="does not report"):
        host.describe([[]], 128)


@pytest.mark.parametrize(
    ("more", "geometry", "unknown"),
    [
        ({"coherency_line_size": 64}, "32K:8:64", ["associativity"]),
        ({"coherency_line_size": 64, "number_of_sets": 0}, "32K:8:64", ["associativity"]),
        ({"coherency_line_size": 64, "number_of_sets": 1}, "32K:512:64", []),
        ({"coherency_line_size": 128, "number_of_sets": 64}, "32K:4:128", []),
        ({"coherency_line_size": 0}, "32K:8:64", ["associativity", "line size"]),
    ],
)
def test_no_ways_in_sysfs_are_unknown_unless_the_sets_tell(tmp_path, more, geometry, unknown):
    (tmp_path / "index0").mkdir()
    for name, value in {"level": 1, "type": "Data", "size": "32K", "ways_of_associativity": 0, **more}.items():
        (tmp_path / "index0" / name).write_text(f"{value}\n")
    target = host.describe([host.read_sysfs(tmp_path)], 128)
    assert target.caches[0].short == geometry
    said = [note.partition(",")[0] for note in target.notes if "unknown" in note]
    assert said == [f"L1 has no reported {what}" for what in unknown]


def test_the_records_that_windows_returns():
    def record(level, ways, size, kind):
        return struct.pack("<IIBBHII", 2, 56, level, ways, 64, size, kind).ljust(56, b"\0")

    data = record(1, 8, 32768, 2) + record(1, 8, 65536, 1) + record(2, 0xFF, 4096, 0) + record(1, 8, 32768, 2)
    assert [level.short for level in host.describe([host.parse_windows_records(data)], 128).caches] == [
        "32K:8:64",
        "4K:64:64",
    ]


def test_cores_that_are_not_stated_share_only_the_last_of_several_levels(write):
    assert [level.cores for level in parse_caches(["1K:2:64"] * 3)] == [1, 1, ALL_CORES]
    assert parse_caches(["1K:2:64"])[0].cores == 1
    levels = ", ".join(f'{{ size = "1K", ways = 2{cores} }}' for cores in ("", ", cores = 2", "", ", cores = 8"))
    target = find_target(str(write("mine.toml", f"cache = [{levels}]")))
    assert [level.copies for level in target.running(9).caches] == [9, 5, 5, 2]
    with pytest.raises(LayoutvizError, match="L4's cores must be a multiple of those that share L3"):
        find_target(str(write("odd.toml", f"cache = [{levels.replace('8', '3')}]")))


def test_the_host_counts_hardware_threads_that_share_l1_as_one_core(tmp_path):
    for level, cpus in enumerate(["0,16", "0,16", "0-7,16-23"], 1):
        (folder := tmp_path / f"index{level}").mkdir()
        for name, value in {"level": level, "type": "Unified", "size": "32K", "shared_cpu_list": cpus}.items():
            (folder / name).write_text(f"{value}\n")
    assert [level.cores for level in host.describe([host.read_sysfs(tmp_path)], 128).caches] == [1, 1, 8]
