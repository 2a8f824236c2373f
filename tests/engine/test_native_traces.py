"""Each digest in data/kernels/cases.json was recorded by instrumenting that IR and running it natively.

It covers the accesses to the placed objects, as Lackey text.
"""

import hashlib
import json

import pytest

from support.studies import DATA, TUNINGS, evaluate, traced

KERNELS = DATA / "kernels"


@pytest.mark.parametrize("case", json.loads((KERNELS / "cases.json").read_text()), ids=lambda case: case["file"])
def test_the_trace_is_that_of_native_execution(case):
    spans = {name: range(int(start, 0), int(start, 0) + size) for name, (start, size) in case["place"].items()}
    evaluation = evaluate(
        KERNELS / case["file"],
        function=case["function"],
        args=case["args"],
        place={name: span.start for name, span in spans.items()},
        data={name: KERNELS / file for name, file in case["data"].items()},
    )
    for tuning in (TUNINGS["scalar"], TUNINGS["eager"], TUNINGS["compiled"]):
        placed = [
            row for row in traced(evaluation.before.kernel, tuning) if any(row[1] in span for span in spans.values())
        ]
        text = "".join(f" {'LS'[is_store]} {address:x},{size}\n" for is_store, address, size in placed)
        assert (len(placed), hashlib.sha256(text.encode()).hexdigest()) == (case["accesses"], case["sha256"])
