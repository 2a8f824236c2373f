import csv
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.readers.compiler_flags import parse_flags
from layoutviz.readers.macros import macros_of
from layoutviz.study.sweep.ranges import round_macro
from support.studies import needs_clang, run_cli


def misses(sweep):
    return [row.report.after.levels[0].misses for row in sweep.rows]


def alone(size, pad):
    return (
        layoutviz.load("example:transpose", args={"N": size})
        .add_pass("padding", pad=pad)
        .report()
        .after.levels[0]
        .misses
    )


def test_each_row_is_the_report_for_its_values():
    calls = []
    with ThreadPoolExecutor(2) as pool:
        sweep = layoutviz.load("example:transpose").sweep(
            {"N": [127, 128], "padding:pad": [0, 8]}, executor=pool, progress=lambda *call: calls.append(call)
        )
    assert misses(sweep) == [alone(size, pad) for size in (127, 128) for pad in (0, 8)]
    assert calls[-1] == (4, 4)


def test_an_exception_from_progress_cancels_the_rest():
    submitted = []

    class Recording(ThreadPoolExecutor):
        def submit(self, *job):
            submitted.append(super().submit(*job))
            return submitted[-1]

    def stop(done, total):
        raise KeyboardInterrupt

    with Recording(1) as pool, pytest.raises(KeyboardInterrupt):
        layoutviz.load("example:transpose").sweep({"N": range(100, 200)}, executor=pool, progress=stop)
    assert sum(future.cancelled() for future in submitted) > 80


def test_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed", reason="needs the extra [dask]")
    with (
        distributed.LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None) as cluster,
        distributed.Client(cluster) as client,
    ):
        sweep = layoutviz.load("example:transpose").sweep({"N": [127, 128]}, executor=client.get_executor())
    assert misses(sweep) == [alone(127, 0), alone(128, 0)]


def test_the_command_prints_json_and_csv_and_keeps_going_past_a_bad_point(capsys):
    rows = json.loads(
        run_cli("sweep", "example:transpose", "--vary", "N=0:2", "--vary", "target=zen4,apple-m1", "--json").stdout
    )["rows"]
    assert [(row["values"]["N"], row.get("target"), "error" in row) for row in rows[::3]] == [
        (0, None, True),
        (1, "apple-m1", False),
    ]
    assert main(["sweep", "example:transpose", "--vary", "N=255:257", "--csv"]) == 0
    table = list(csv.DictReader(capsys.readouterr().out.splitlines()))
    assert [(row["N"], row["l1.conflict"]) for row in table] == [("255", "0"), ("256", "57344"), ("257", "0")]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("M=1:3", "unknown parameter 'M'"),
        ("N=1:x", "must be a number"),
        ("N=1:99999999999", "10,000 points"),
        ("-DN=1:3", "not compiled from C"),
        ("L7.ways=1", "unknown level 'L7'"),
        ("L1.ways=7", "not a whole number of sets"),
    ],
)
def test_a_wrong_sweep_is_refused(vary, message, capsys):
    assert main(["sweep", "example:transpose", "--vary", vary]) == 2
    assert message in capsys.readouterr().err


def test_caches_are_varied_from_round_the_present_ones():
    def study(cache):
        return layoutviz.load("example:transpose", args={"N": 32}, caches=[cache, "64K:4:64"])

    with ThreadPoolExecutor(1) as pool:
        sweep = study("3K:3:32:fifo").sweep({"L1.size": ["1K", "4K"], "L1.ways": [2]}, executor=pool)
        lines = study("3K:3:32").sweep({"L1.line": None}, executor=pool, classify=False)
    assert [row.report.after.levels for row in sweep.rows] == [
        study(cache).report().after.levels for cache in ("1K:2:32:fifo", "4K:2:32:fifo")
    ]
    assert lines.axes == {"L1.line": [8, 16, 32, 64, 128, 256]}


MACROS = """\
#define FIXED 4 // not /* settable
#ifdef BIG
#define LATE 8
#else
#define LATE 2
#endif
#if !defined(N) && !defined(M)
# define N (1 << 4)
#endif
/*
#define GONE 1 */
#define TWICE(x) (2 * (x))
void f(volatile int *a) { for (int i = 0; i < N * FIXED * LATE; i++) a[i] = 0; }
"""


def test_the_macros_of_a_source_and_its_flags(tmp_path):
    macros = macros_of(tmp_path / "k.c", MACROS, [], parse_flags(["-DGIVEN=0x20u", "-DFIXED=9"]))
    assert {name: (macro.is_settable, macro.place, round_macro(macro).values) for name, macro in macros.items()} == {
        "GIVEN": (True, "", "24:40"),
        "FIXED": (False, "k.c:1", "1:12"),
        "LATE": (False, "k.c:3", "8,2"),
        "N": (True, "", "8:24"),
    }


@needs_clang
def test_a_macro_is_varied_or_the_sweep_says_why_not(write, capsys):
    def run(vary):
        status = main(["sweep", str(write("k.c", MACROS)), "-DN=1", "--vary", vary, "--csv"])
        out, err = capsys.readouterr()
        return status, [row["stores"] for row in csv.DictReader(out.splitlines())], err

    status, stores, said = run("N=2,3")
    assert (status, stores) == (0, ["16", "24"]) and "no figure" not in said
    status, stores, said = run("-DFIXED=1,2")
    assert (status, stores) == (2, []) and "k.c:1 defines FIXED itself" in said
    status, stores, said = run("-DLATE=1,3")
    assert (status, stores) == (0, ["8", "8"]) and "-DLATE changes no figure. k.c:3 defines LATE" in said


def test_threads_is_their_number_unless_the_input_has_that_parameter(spec):
    def sizes(*parts):
        with ThreadPoolExecutor(1) as pool:
            rows = layoutviz.load(spec(*parts)).sweep({"threads": [0, 1, 3]}, executor=pool).rows
        return [row.error or row.report.before.objects[0].bytes for row in rows]

    parallel = sizes({"A": ("i64", ["threads"])}, "for i in prange(6):\n A[thread] = i")
    assert "from 1 to the limit" in parallel[0] and parallel[1:] == [8, 24]
    assert sizes({"A": ("i64", ["threads + 1"])}, "A[0] = 1", {"threads": 2}) == [8, 16, 32]
