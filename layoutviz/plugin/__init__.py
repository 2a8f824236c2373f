"""Everything that a pass may use. docs/plugins.md shows how."""

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.addresses import Addresses
from layoutviz.analysis.aliasing import Aliasing, Conflict
from layoutviz.analysis.bounds import static_range
from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.exit_tests import exit_tests
from layoutviz.analysis.expander import Expander
from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.names import value_names
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.analysis.registers import live_registers
from layoutviz.analysis.spaces import access_kind, space_of
from layoutviz.engine.cost import Cost
from layoutviz.engine.kernel import ArrayLayout
from layoutviz.engine.shapes.model import Array, ArrayAccess
from layoutviz.ir import types, values
from layoutviz.ir.builder import Builder
from layoutviz.ir.inline import inline_calls
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module
from layoutviz.plugin.context import AccessNote, Context
from layoutviz.plugin.exhibits import Emphasis, Graph, Node, Row, Table
from layoutviz.plugin.options import Option, option
from layoutviz.plugin.passes import Pass
from layoutviz.targets.instruction_set import AccessKind, Address, InstructionSet
from layoutviz.targets.model import CacheLevel, Target, VectorRules

__all__ = [
    "AccessKind",
    "AccessNote",
    "Address",
    "Addresses",
    "Aliasing",
    "Array",
    "ArrayAccess",
    "ArrayLayout",
    "Block",
    "Builder",
    "CacheLevel",
    "Conflict",
    "Context",
    "ControlFlow",
    "Cost",
    "Emphasis",
    "Evolution",
    "Expander",
    "Function",
    "GlobalVariable",
    "Graph",
    "Instruction",
    "InstructionSet",
    "Loop",
    "Module",
    "Node",
    "Option",
    "Pass",
    "Polynomial",
    "Reference",
    "Row",
    "Table",
    "Target",
    "VectorRules",
    "Widened",
    "access_kind",
    "control_flow",
    "exit_tests",
    "inline_calls",
    "live_registers",
    "option",
    "origins",
    "references",
    "space_of",
    "static_range",
    "types",
    "value_names",
    "values",
]
