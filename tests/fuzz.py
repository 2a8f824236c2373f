"""Runs all the passes in random orders on generated C programs, and compares the results natively.

Each failing pipeline is kept in a folder of its own, with the commands that repeat it. The exit status is 1 if any failed.
"""

import argparse
import gc
import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from pathlib import Path

import layoutviz
from layoutviz.study import session
from support.random_c import building
from support.random_c.pipelines import ORDERS, PASSES, Result, Subject, order_of
from support.random_c.programs import random_program

FORKING = multiprocessing.get_context("fork")


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the number of the first pipeline")
    parser.add_argument("--count", type=int, default=100, help=f"how many pipelines; each program gets {ORDERS}")
    parser.add_argument("--step", type=int, default=1, help=f"{ORDERS} runs only one pipeline on each program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many processes")
    parser.add_argument("--passes", nargs="+", choices=PASSES, default=PASSES, help="run only these")
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="the folder for failures")
    parser.add_argument("--time-limit", type=float, default=120, help="seconds for one pipeline")
    parser.add_argument("--sanitize", action="store_true", help="check the programs themselves, with gcc's sanitizers")
    return parser.parse_args()


def run_in_child(subject, numbers, options, pipe):
    os.setpgid(0, 0)
    session._KEPT_RESULTS = 1000  # orders that reach the same stage share the passes that they run on it
    gc.disable()  # the process is short-lived
    for number in numbers:
        pipe.send(subject.run(number, order_of(number, options.passes)))


def results_until_death(subject, numbers, options):
    """Runs pipelines in a child process. If that crashes or hangs, the last result says so."""
    receiving, sending = FORKING.Pipe(duplex=False)
    child = FORKING.Process(target=run_in_child, args=(subject, numbers, options, sending))
    child.start()
    sending.close()
    results = []
    for number in numbers:
        passes = order_of(number, options.passes)
        if not receiving.poll(options.time_limit):
            os.killpg(child.pid, signal.SIGKILL)
            results.append(Result(number, passes, failure="hang", detail=f"no result in {options.time_limit:g} s"))
            break
        try:
            results.append(receiving.recv())
        except EOFError:
            child.join()
            results.append(Result(number, passes, failure="crash", detail=f"exit status {child.exitcode}"))
            break
    child.join()
    return results


def run_program(options, heap_object, numbers):
    with tempfile.TemporaryDirectory() as folder:
        try:
            subject = Subject(numbers[0] // ORDERS, Path(folder), heap_object)
        except (AssertionError, RuntimeError) as error:
            return [Result(number, [], failure="bad program", detail=str(error)) for number in numbers]
        results = []
        while len(results) < len(numbers):
            results += results_until_death(subject, numbers[len(results) :], options)
        for result in results:
            if result.failure:
                keep(subject, result, options)
    return results


def keep(subject, result, options):
    folder = options.keep / str(result.number)
    folder.mkdir(parents=True, exist_ok=True)
    for source in subject.folder.glob("*.c"):
        shutil.copy(source, folder)
    again = f"python tests/fuzz.py --first {result.number} --count 1 --passes {' '.join(options.passes)}"
    lines = [f"{result.failure}: {result.detail}", "", again, subject.emit_command(result.passes)]
    (folder / "failure.txt").write_text("\n".join(lines) + "\n")


def sanitizer_report(seed):
    """What the sanitizers say about a program; nothing if it is clean."""
    program = random_program(seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "program.c").write_text(program.source)
        (folder / "driver.c").write_text(program.driver or "")
        checks = "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"
        building.command("gcc", "-w", *checks, *folder.glob("*.c"), "-lm", "-o", folder / "checked")
        for arguments in program.command_lines:
            done = subprocess.run([folder / "checked", *arguments], capture_output=True)
            if done.returncode:
                return f"program {seed}, with {' '.join(arguments)}: {done.stderr.decode()[:600]}"
    return None


def print_totals(results, options, seconds):
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    programs = len({result.number // ORDERS for result in results})
    print(f"\n{len(results):,} pipelines on {programs:,} programs in {seconds:.0f} s", end=", ")
    print(f"{(children.ru_utime + children.ru_stime) / len(results):.2f} CPU seconds each")
    print(f"{sum(result.refused for result in results):,} refused by emit, and compared with padding:scope=legal\n")
    changes = Counter(name for result in results for name in result.changed_by)
    print("| pass | pipelines whose code it changed |\n| --- | --- |")
    for name in options.passes:
        print(f"| `{name}` | {changes[name]:,} |")
    failures = Counter(result.failure for result in results if result.failure)
    print("\nFailures: " + (", ".join(f"{kind} {count}" for kind, count in failures.items()) or "none"))


def main():
    options, started = parse_arguments(), time.monotonic()
    numbers = range(options.first, options.first + options.count * options.step, options.step)
    by_program = {seed: list(group) for seed, group in groupby(numbers, lambda number: number // ORDERS)}
    if options.sanitize:
        with ProcessPoolExecutor(options.jobs, FORKING) as pool:
            reports = list(filter(None, pool.map(sanitizer_report, by_program)))
        print(*reports, f"{len(reports)} of {len(by_program)} programs have undefined behaviour", sep="\n")
        return bool(reports)
    warm_up = layoutviz.load("example:transpose", args={"N": 8})  # so that no child imports the passes anew
    for name in options.passes:
        warm_up.add_pass(name)
    results = []
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(options.jobs, FORKING) as pool:
        heap_object = building.compile_c(building.GUARDED_HEAP, Path(folder, "heap.o"))
        for batch in pool.map(partial(run_program, options, heap_object), by_program.values()):
            results += batch
            for result in batch:
                if result.failure:
                    where = options.keep / str(result.number)
                    print(f"{where}: {result.failure}: {result.detail.strip().splitlines()[0][:200]}", flush=True)
    print_totals(results, options, time.monotonic() - started)
    return any(result.failure for result in results)


if __name__ == "__main__":
    sys.exit(main())
