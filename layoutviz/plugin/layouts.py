"""For passes that give an array a new layout. docs/layouts.md shows how."""

from layoutviz.plugin.rearranging.banks import bank_conflicts
from layoutviz.plugin.rearranging.index import Index
from layoutviz.plugin.rearranging.permute import remap
from layoutviz.plugin.rearranging.regroup import field_accesses, regroup
from layoutviz.plugin.rearranging.structs import Field, Struct, struct_of
from layoutviz.plugin.rearranging.uses import Uses, with_calls_inlined

__all__ = [
    "Field",
    "Index",
    "Struct",
    "Uses",
    "bank_conflicts",
    "field_accesses",
    "regroup",
    "remap",
    "struct_of",
    "with_calls_inlined",
]
