"""For passes that give an array a new layout. docs/layouts.md shows how."""

from layoutviz.pipeline.context import avoidable_costs, bank_conflicts
from layoutviz.pipeline.edits import Gap, PadRows, Regroup, SwizzleRows, UseHugePages
from layoutviz.transform.layouts.attempt import with_calls_inlined
from layoutviz.transform.layouts.index_arithmetic import Index
from layoutviz.transform.layouts.pad_rows import add_gaps, pad_rows, padding_obstacles
from layoutviz.transform.layouts.padded_array import padded
from layoutviz.transform.layouts.regroup import field_accesses, regroup
from layoutviz.transform.layouts.remap import remap
from layoutviz.transform.layouts.structs import Field, Struct, struct_of
from layoutviz.transform.layouts.uses import Uses

__all__ = [
    "Field",
    "Gap",
    "Index",
    "PadRows",
    "Regroup",
    "Struct",
    "SwizzleRows",
    "UseHugePages",
    "Uses",
    "add_gaps",
    "avoidable_costs",
    "bank_conflicts",
    "field_accesses",
    "pad_rows",
    "padded",
    "padding_obstacles",
    "regroup",
    "remap",
    "struct_of",
    "with_calls_inlined",
]
