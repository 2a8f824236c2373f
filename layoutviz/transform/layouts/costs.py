"""What each array's misses and bank conflicts cost."""

from __future__ import annotations

from layoutviz.engine.machine.cache.classify import MISS_CLASSES
from layoutviz.engine.machine.gpu.requests import LOCAL
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.hosting.guard import off_the_clock
from layoutviz.pipeline.context import Context


@off_the_clock()
def bank_conflicts(context: Context, array: Array) -> int:
    """The passes through the banks that its accesses take beyond the fewest possible, in the code as it now stands."""
    if not context.target.gpu or array.space not in ("local", "region"):
        return 0
    stage = context._result()
    return stage.scaled(
        sum(
            sums.units - sums.ideal
            for (site, memory), sums in stage.request_totals.by_site.items()
            if memory == LOCAL and array.name in stage.trace.site_objects.get(site, ())
        )
    )


@off_the_clock()
def avoidable_costs(context: Context) -> dict[str, int]:
    """The cycles that each array loses to capacity misses, conflict misses and bank conflicts, in the pass's input."""
    stage, compulsory = context._stage, MISS_CLASSES.index("compulsory")
    costs = {name: bank_conflicts(context.fork(), array) for name, array in stage.arrays.items()}
    for level, penalty in zip(stage.counts(), context.target.miss_penalties(), strict=True):
        for (_, owner, miss_class), count in level.by_cause.items():
            if owner >= 0 and miss_class != compulsory and (name := stage.trace.objects[owner].name) in costs:
                costs[name] += count * penalty
    return costs
