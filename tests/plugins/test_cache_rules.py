"""Replacement policies and set indices as plugins."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import layoutviz
from layoutviz.engine.machine.counting import simulate
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.errors import PluginError
from layoutviz.pipeline import stage as stages
from layoutviz.plugin import ReplacementPolicy
from layoutviz.plugin.cache_levels import runnable_levels
from layoutviz.plugin.discovery import Registry
from layoutviz.targets.catalogue import target_text
from layoutviz.targets.model import parse_caches
from support.depth import some
from support.plain_cache import run_plainly
from support.plain_cores import run_cores, totals_of
from support.plugins import RULES, TARGET, in_folder
from support.studies import run_cli

CACHES = [
    ("512:4:32:srrip", "2K:8:64:srrip:xor"),
    ("256:1:32:lru:xor", "1K:2:32:plru:xor", "3K:3:64:srrip"),
    ("384:full:32:srrip:xor",),
    ("512:2:64:fifo:xor", "2K:4:16:srrip"),
]


def owners(address):
    return address // 500 % 3 - 1


@pytest.mark.parametrize("seed", some(range(20)))
@pytest.mark.parametrize("threads", [1, 3])
def test_all_counts_agree_with_a_plain_simulator(seed, threads):
    levels = [replace(level, threads=threads) for level in runnable_levels(parse_caches(CACHES[seed % 4]), Registry())]
    random = np.random.default_rng(seed)
    address = np.where(random.random(700) < 0.5, random.integers(0, 600, 700), random.integers(0, 9000, 700))
    address = address.repeat(random.choice([1, 1, 2], 700))[:700] + (seed % 2 << 46)  # a repeat counts under SRRIP
    site = random.integers(0, 4, 700)
    columns = address, random.choice([1, 8, 70], 700), site == 0, site, random.integers(0, threads, 700)
    trace = Chunk(*columns[:4], thread=columns[4])
    plain, _ = run_cores(list(zip(*(column.tolist() for column in columns), strict=True)), levels, owners)
    counts = simulate([trace[:90], trace[90:]], levels, owners)
    figures = [(level.accesses, level.writebacks, level.by_cause, level.evictions) for level in counts]
    assert figures == [totals_of(copies) for copies in plain]


@pytest.mark.parametrize(("ways", "in_use"), [(4, 2), (16, 12), (16, 4)])
def test_srrip_resists_a_scan_of_the_published_length(ways, in_use):
    """Jaleel and others: with M bits, lines that have had a hit survive a scan of (2^M - 1) × (ways - lines)."""

    def lost(policy, scan):
        working_set = np.arange(in_use)
        lines = np.concatenate([working_set, working_set, 100 + np.arange(scan), working_set])
        return layoutviz.simulate(64 * lines, f"{64 * ways}:full:64:{policy}").levels[0].misses - in_use - scan

    longest = 3 * (ways - in_use)
    assert lost("srrip", longest) == 0 < lost("srrip", longest + 1)
    assert lost("lru", longest) == in_use


@pytest.mark.parametrize("caches", [["1K:2:64:srrip", "64K:4:64:srrip"], ["1K:2:64:lru:xor", "4K:2:64:lru:xor"]])
def test_the_short_cuts_of_a_long_run_change_no_count(spec, monkeypatch, caches):
    monkeypatch.setattr(stages, "LONG_TRACE", 0)
    code = "for t in range(7):\n for i in range(24):\n  for j in range(32):\n   B[j, i] = A[i, j]"
    study = layoutviz.load(spec({"A": ("f64", [32, 32]), "B": ("f64", [32, 32])}, code), caches=caches)
    trace = study.trace()
    accesses = zip(trace.address.tolist(), trace.size.tolist(), trace.is_store.tolist(), [0] * len(trace), strict=True)
    for level, plain in zip(study.report().before.levels, run_plainly(accesses, parse_caches(caches)), strict=True):
        classes = Counter(miss[1] for _, miss in plain.log if miss)
        assert [level.compulsory, level.capacity, level.conflict] == [classes[0], classes[1], classes[2]]
        assert level.writebacks == plain.writebacks


@pytest.mark.parametrize(("cache", "reason"), [("32K:8:64:srrip", "other than LRU"), ("32K:8:64:lru:xor", "set index")])
def test_an_estimate_claims_no_error_and_says_why(cache, reason):
    level = layoutviz.load("example:matmul", caches=[cache]).report(budget=0.01).before.levels[0]
    assert level.misses_error is None and reason in level.no_error_reason


def test_findings_blame_no_stride_and_no_distance_under_another_index():
    def report(cache):
        return layoutviz.load("example:transpose", args={"N": 64}, caches=[cache], plugins=[Crowded]).report().before

    class Crowded(layoutviz.plugin.SetIndex):
        def set_of(self, lines):
            return lines % 2

    assert "stride" in [finding.kind for finding in report("8K:2:64").findings]
    assert report("8K:2:64:lru:xor").levels[0].conflict < report("8K:2:64").levels[0].conflict / 4
    messages = {finding.kind: finding.message for finding in report("8K:2:64:lru:crowded").findings}
    assert "stride" not in messages and "crowded" in messages["evictions"] and "apart" not in messages["evictions"]


def test_a_target_names_them_and_runs_no_code_from_beside_it(home, write):
    text = target_text("zen4", parse_caches(["1K:2:64:mru:halved"]), "Mine")
    target, line = write("mine.toml", text), text[: text.index("mru")].count("\n") + 1
    write("mru.py", RULES)
    with pytest.raises(layoutviz.LayoutvizError, match=rf"mine\.toml:{line}: unknown policy 'mru'"):
        layoutviz.load("example:transpose", target=target)
    in_folder(home, "rules.py", RULES)
    assert layoutviz.load("example:transpose", args={"N": 4}, target=target).report().before.levels[0].compulsory == 4
    # Lines 0, 1 and 16 share a set. Line 16 evicts the latest, so line 0 stays.
    assert layoutviz.simulate(64 * np.array([0, 1, 16, 0, 0]), "1K:2:64:mru:halved").levels[0].misses == 3
    described = {plugin.name: (plugin.kind, plugin.summary) for plugin in Registry().describe()}
    assert described["mru"] == ("policy", "Evicts the latest line.") and described["xor"][0] == "set index"


@pytest.mark.parametrize(
    ("cache", "said"),
    [
        ("32K:8:64:srip", "unknown policy 'srip'; did you mean 'srrip'"),
        ("32K:8:64:lru:hash", "unknown set index 'hash'; choose from modulo, xor"),
        ("32K:8:64:xor", "xor is a set index, not a policy; write 32K:8:64:lru:xor"),
        ("48K:8:64:lru:xor", "xor does not suit L1: it needs a number of sets that is a power of two, not 96"),
        ("1M:full:64:srrip", "more than 1,024 ways"),
    ],
)
def test_a_wrong_cache_gets_one_message(cache, said):
    with pytest.raises(layoutviz.LayoutvizError, match=said):
        layoutviz.load("example:transpose", caches=[cache])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("return self.latest", "return self.lates", r"rules\.py:9: the policy mru failed: AttributeError"),
        ("return self.latest", "return self.ways", "victim returned 2, but the ways are 0 to 1"),
        ("return self.latest", "pass", "victim returned None"),
        ("self.latest = way", "Mru.latest = way", "keep all state in self"),
        ("return self.latest", "return __import__('random').randrange(2)", "seed anything random"),
        ("% self.sets", "% 9", "the set index halved failed: ValueError: set_of gave set 8"),
        ("lines // 2", "lines / 2", "one whole number for each line"),
        ("lines // 2", "lines.cumsum()", "a line got two different sets"),
        ("class Mru", "class (Mru", "unknown policy 'mru', and .* cannot be loaded: SyntaxError"),
    ],
)
def test_a_wrong_one_gives_no_figures(write, old, new, said):
    with pytest.raises(PluginError, match=said):
        layoutviz.simulate([0], "1K:2:64:mru:halved", plugins=write("rules.py", RULES.replace(old, new)))


def test_a_built_in_name_is_not_taken_over(home):
    in_folder(home, "rules.py", RULES.replace("Mru", "Lru"))
    in_folder(home, "chip.toml", TARGET + 'policy = "absent"\n')
    failures = {plugin.name: plugin.failure.message for plugin in Registry().describe() if plugin.failure}
    assert "layoutviz has one of that name" in failures["lru"] and "chip.toml:8: unknown policy" in failures["chip"]


@pytest.mark.parametrize("failure", [KeyError, KeyboardInterrupt])
def test_a_late_failure_comes_back_through_the_loop_of_several_cores(failure):
    class Tiring(ReplacementPolicy):
        hits = 0

        def hit(self, way):
            self.hits += 1
            if self.hits > 400:
                raise failure

        def fill(self, way):
            pass

        def victim(self):
            return 0

    (level,) = runnable_levels(parse_caches(["128:2:64:tiring"]), Registry([Tiring]))
    with pytest.raises(PluginError if failure is KeyError else KeyboardInterrupt):
        simulate([np.zeros(500, np.int64)], [replace(level, threads=2)], None)


def test_a_crash_is_laid_at_the_policys_door(write):
    crashing = write("rules.py", RULES.replace("return self.latest", "__import__('ctypes').string_at(0)"))
    done = run_cli("report", "example:transpose", "--plugin", crashing, "--cache", "1K:2:64:mru")
    assert (done.returncode, done.stdout) == (1, "")
    assert "rules.py:9: the policy mru crashed its process" in done.stderr.splitlines()[0]
