"""Counts how often an estimate's stated interval holds the exact misses, on generated kernels with uneven phases.

It also lists each finding from a sample that the exact run does not give.
"""

import argparse
import statistics
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from support.phased_kernels import compared_with_exact


def compare(seed):
    with tempfile.TemporaryDirectory() as folder:
        return compared_with_exact(seed, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first kernel")
    parser.add_argument("--count", type=int, default=200, help="how many kernels")
    parser.add_argument("--jobs", type=int, help="how many processes")
    options = parser.parse_args()

    tally, widths = Counter(), []
    with ProcessPoolExecutor(options.jobs) as pool:
        for result in pool.map(compare, range(options.first, options.first + options.count)):
            tally["kernels"] += 1
            tally["kernels that were sampled"] += bool(result.levels)
            for level in result.levels:
                if level.error is None:
                    tally["levels with no interval"] += 1
                    continue
                tally["intervals"] += 1
                tally["intervals that hold"] += level.holds
                widths.append(level.error / max(level.exact, 1))
                if not level.holds:
                    print(f"kernel {result.seed}: {level}", flush=True)
            tally["findings of the exact runs"] += len(result.exact_findings)
            tally["findings from samples"] += len(result.sampled_findings)
            for finding in result.sampled_findings - result.exact_findings:
                tally["findings from samples that the exact run lacks"] += 1
                print(f"kernel {result.seed}: {finding}", flush=True)
    for what, count in tally.items():
        print(f"{count:6,} {what}")
    print(
        f"{tally['intervals that hold'] / tally['intervals']:.1%} hold; median width ±{statistics.median(widths):.1%}"
    )


if __name__ == "__main__":
    main()
