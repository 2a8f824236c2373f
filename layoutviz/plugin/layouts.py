"""For passes that give an array a new layout. docs/layouts.md shows how."""

from layoutviz.pipeline.context import avoidable_costs, bank_conflicts
from layoutviz.pipeline.edits import Gap, PadRows, Regroup, SetChunkSize, SwizzleRows, UseHugePages
from layoutviz.transform.layouts.attempt import with_calls_inlined
from layoutviz.transform.layouts.index_arithmetic import Index
from layoutviz.transform.layouts.meetings import Meeting, false_meetings
from layoutviz.transform.layouts.own_lines import (
    can_be_aligned,
    element_of,
    is_each_threads_own,
    part_fields,
    spread_elements,
    spread_member,
    spread_rows,
    start_on_lines,
    stride_apart,
)
from layoutviz.transform.layouts.pad_rows import add_gaps, pad_rows, padding_obstacles
from layoutviz.transform.layouts.padded_array import padded
from layoutviz.transform.layouts.regroup import field_accesses, regroup
from layoutviz.transform.layouts.remap import remap
from layoutviz.transform.layouts.structs import Field, Struct, struct_of
from layoutviz.transform.layouts.uses import Scope, Uses

__all__ = [
    "Field",
    "Gap",
    "Index",
    "Meeting",
    "PadRows",
    "Regroup",
    "Scope",
    "SetChunkSize",
    "Struct",
    "SwizzleRows",
    "UseHugePages",
    "Uses",
    "add_gaps",
    "avoidable_costs",
    "bank_conflicts",
    "can_be_aligned",
    "element_of",
    "false_meetings",
    "field_accesses",
    "is_each_threads_own",
    "pad_rows",
    "padded",
    "padding_obstacles",
    "part_fields",
    "regroup",
    "remap",
    "spread_elements",
    "spread_member",
    "spread_rows",
    "start_on_lines",
    "stride_apart",
    "struct_of",
    "with_calls_inlined",
]
