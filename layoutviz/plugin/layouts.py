"""For passes that give an array a new layout. docs/layouts.md shows how."""

from layoutviz.plugin.rearranging.costs import avoidable_costs, bank_conflicts
from layoutviz.plugin.rearranging.index import Index
from layoutviz.plugin.rearranging.inlining import with_calls_inlined
from layoutviz.plugin.rearranging.padded_array import padded
from layoutviz.plugin.rearranging.permute import remap
from layoutviz.plugin.rearranging.regroup import field_accesses, regroup
from layoutviz.plugin.rearranging.rows import add_gaps, pad_rows, padding_obstacles
from layoutviz.plugin.rearranging.structs import Field, Struct, struct_of
from layoutviz.plugin.rearranging.uses import Uses

__all__ = [
    "Field",
    "Index",
    "Struct",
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
