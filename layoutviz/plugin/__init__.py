"""What a plugin may use, with `layouts` and `nests` beside it. docs/plugins.md shows how."""

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.addresses import Addresses
from layoutviz.analysis.addressing import live_registers, operations_in_loops
from layoutviz.analysis.aliasing import Aliasing, Conflict
from layoutviz.analysis.counted_loops import exit_tests
from layoutviz.analysis.effects import always_continues, can_speculate, is_barrier, why_not_copyable
from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.names import value_names
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.analysis.spaces import access_kind
from layoutviz.engine.kernel.kernel import HUGE_PAGE, ArrayLayout
from layoutviz.engine.machine.indexing import set_of, sets_reached
from layoutviz.engine.machine.observers.counts import Cost
from layoutviz.engine.trace.shapes.model import Array, ArrayAccess
from layoutviz.errors import InputError
from layoutviz.ir import types, values
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, GlobalVariable, Module, declare
from layoutviz.ir_edits.expander import Expander
from layoutviz.ir_edits.preheaders import preheader
from layoutviz.pipeline.context import AccessNote, Context
from layoutviz.pipeline.exhibits import Emphasis, Graph, Heatmap, Node, Row, Table
from layoutviz.pipeline.options import Option, option
from layoutviz.pipeline.passes import API_VERSION, Pass
from layoutviz.pipeline.plain_trace import Accesses
from layoutviz.plugin.cache_rules import ReplacementPolicy, SetIndex
from layoutviz.plugin.extensions import Cause, Finder, Reader, Result, Site, View
from layoutviz.targets.instruction_set import AccessKind, Address, InstructionSet
from layoutviz.targets.model import CacheLevel, Target, VectorRules

__all__ = [
    "API_VERSION",
    "HUGE_PAGE",
    "AccessKind",
    "AccessNote",
    "Accesses",
    "Address",
    "Addresses",
    "Aliasing",
    "Array",
    "ArrayAccess",
    "ArrayLayout",
    "Block",
    "Builder",
    "CacheLevel",
    "Cause",
    "Conflict",
    "Context",
    "ControlFlow",
    "Cost",
    "Emphasis",
    "Evolution",
    "Expander",
    "Finder",
    "Function",
    "GlobalVariable",
    "Graph",
    "Heatmap",
    "InputError",
    "Instruction",
    "InstructionSet",
    "Loop",
    "Module",
    "Node",
    "Option",
    "Pass",
    "Polynomial",
    "Reader",
    "Reference",
    "ReplacementPolicy",
    "Result",
    "Row",
    "SetIndex",
    "Site",
    "Table",
    "Target",
    "VectorRules",
    "View",
    "Widened",
    "access_kind",
    "always_continues",
    "can_speculate",
    "control_flow",
    "declare",
    "exit_tests",
    "is_barrier",
    "live_registers",
    "operations_in_loops",
    "option",
    "preheader",
    "references",
    "set_of",
    "sets_reached",
    "types",
    "value_names",
    "values",
    "why_not_copyable",
]
