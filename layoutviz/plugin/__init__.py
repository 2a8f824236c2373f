"""Everything that a pass may use. docs/plugins.md shows how."""

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.aliasing import Aliasing
from layoutviz.analysis.bounds import static_range
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.expander import Expander
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.cost import Cost
from layoutviz.engine.kernel import ArrayLayout
from layoutviz.engine.shapes.model import Array, ArrayAccess
from layoutviz.ir import types, values
from layoutviz.ir.builder import Builder
from layoutviz.ir.inline import inline_calls
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.plugin.context import Context
from layoutviz.plugin.options import Option, option
from layoutviz.plugin.passes import Pass
from layoutviz.targets.model import CacheLevel, Target

__all__ = [
    "Aliasing",
    "Array",
    "ArrayAccess",
    "ArrayLayout",
    "Block",
    "Builder",
    "CacheLevel",
    "Context",
    "Cost",
    "Evolution",
    "Expander",
    "Function",
    "GlobalVariable",
    "Instruction",
    "Module",
    "Option",
    "Pass",
    "Polynomial",
    "Reference",
    "Target",
    "inline_calls",
    "option",
    "origins",
    "references",
    "static_range",
    "types",
    "values",
]
