"""What an array's bank conflicts cost."""

from __future__ import annotations

from layoutviz.engine.gpu.requests import LOCAL
from layoutviz.engine.shapes.model import Array
from layoutviz.hosting.guard import off_the_clock
from layoutviz.plugin.context import Context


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
