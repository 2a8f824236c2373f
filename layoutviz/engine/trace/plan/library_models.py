"""Gives calls to the C and C++ libraries a body, which only the tracer sees.

The models are written in C, and come compiled in `layoutviz_data/library_models/models.ll`. Each call gets a copy of
its own, so that all that happens inside can be blamed on that call.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from importlib.resources import files

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.library import model_name, short_name
from layoutviz.analysis.origins import origins
from layoutviz.engine.trace.plan.library_calls import is_modelled
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.ir.module import Function, Module, reachable
from layoutviz.ir.parser import parse_module
from layoutviz.ir.types import PTR, Type
from layoutviz.ir.values import Constant, ConstantAggregate, ConstantExpr, GlobalRef
from layoutviz.targets.instruction_set import gpu_target_for

# What `tracer.h` offers to the models.
PEEK = "layoutviz_peek_"
CLOCK = "layoutviz_clock"
BUCKET_COUNT = "layoutviz_bucket_count"
START_OF_WALK = "layoutviz_start_of_walk"
QUERIES = (PEEK, CLOCK, BUCKET_COUNT, START_OF_WALK)  # they are called only if their results are needed
_LOADED = "layoutviz_loaded"


@cache
def _texts() -> tuple[str, dict[str, str]]:
    """Returns the models' type definitions, and the text of each function by its name."""
    text = (files("layoutviz_data") / "library_models" / "models.ll").read_text("utf-8")
    types, *definitions = re.split(r"^(?=define )", text, flags=re.MULTILINE)
    return types, {definition.partition("@")[2].partition("(")[0]: definition for definition in definitions}


@cache
def _original(name: str) -> Function:
    types, definitions = _texts()
    return parse_module(types + definitions[name]).functions[name]


def _helpers_of(name: str) -> list[str]:
    """Returns the other functions of `models.ll` that this one calls."""
    callees = (instruction.callee for instruction in _original(name).instructions())
    return [callee for callee in callees if callee and callee in _texts()[1]]


def _suits(name: str, result: Type, parameters: list[Type]) -> bool:
    """Returns whether the model of the library function `name` can stand in for a function of these types."""
    model = _original(model_name(name))
    if name.endswith("_chk"):  # its last parameter is the size of the target, which is not checked
        parameters = parameters[:-1]
    return result == model.return_type and parameters == [argument.type for argument in model.arguments]


def _takes(call: Instruction, name: str) -> bool:
    return _suits(name, call.type, [value.type for value in call.operands[1:]])


def has_model(module: Module, name: str) -> bool:
    """Returns whether the module leaves `name` to a library, and the tracer has a model that suits it."""
    declared, layout = module.functions.get(name), module.data_layout
    if not model_name(name) or declared is None or declared.blocks:
        return False
    if layout.bits(PTR) != 64 or gpu_target_for(module.triple):
        return False
    return _suits(name, declared.return_type, [argument.type for argument in declared.arguments])


def comparators(module: Module) -> set[Function]:
    """Returns the functions that the module hands to `qsort` or `bsearch`. Their parameters point to elements."""
    instructions = (instruction for function in module.functions.values() for instruction in function.instructions())
    sorts = (call for call in instructions if call.callee in ("qsort", "qsort_r", "bsearch"))
    names = (value.name for call in sorts for value in call.operands[1:] if isinstance(value, GlobalRef))
    return set(filter(None, map(module.definition, names)))


def model_references(instruction: Instruction) -> list[Reference]:
    """Returns `references`, for an instruction that may be part of a model."""
    return [Reference(False, 1, length=2)] if instruction.callee == _LOADED else references(instruction)


def _is_indirect(instruction: Instruction) -> bool:
    return instruction.opcode in CALLS and not isinstance(instruction.operands[0], GlobalRef)


def _elements(constant: Constant | None) -> tuple[Constant, ...]:
    return constant.elements if isinstance(constant, ConstantAggregate) else ()


class CallModel:
    """The copies of models that run for one of the user's calls.

    `functions` holds them by the names that they are called by: the library's functions, and their helpers.
    """

    def __init__(self, call: Instruction) -> None:
        self.call = call
        self.functions: dict[str, Function] = {}
        self._entries: set[Function] = set()  # those that get the call's own arguments

    def add(self, name: str, *, is_entry: bool) -> None:
        """Adds the model of a library function, and its helpers."""
        model = model_name(name)
        text = self.call.operands[-1]
        if name == "strlen" and isinstance(text, Instruction | ConstantExpr) and text.opcode == "getelementptr":
            model = "layoutviz_strlen_of_part"
        self.functions[name] = self._copy(model, name)
        for helper in sorted(reachable(_helpers_of(model), _helpers_of) - self.functions.keys()):
            self.functions[helper] = self._copy(helper, name)
        if is_entry:
            self._entries.add(self.functions[name])

    def _copy(self, model: str, name: str) -> Function:
        """Returns a copy whose messages, objects and synthetic data go by the user's call."""
        copy = _original(model).copy()
        copy.name = name = short_name(name)
        for instruction in copy.instructions():
            instruction.location, instruction.access_id = self.call.location, self.call.access_id
            instruction.source_text = f"{name}(…)"
            instruction.object_name = f"{name}.scratch" if instruction.opcode == "alloca" else self.call.object_name
        return copy

    def instructions(self) -> Iterator[tuple[Function, Instruction]]:
        for function in self.functions.values():
            for instruction in function.instructions():
                yield function, instruction

    def blamed(self, function: Function, access: Instruction, reference: Reference) -> Reference:
        """Returns an access in a model as one of the call: through the argument that its address comes from.

        An address that comes from none, such as one loaded from a node, counts for the first pointer argument.
        """
        pointers = [slot for slot, value in enumerate(self.call.operands) if slot and value.type == PTR]
        if function in self._entries:
            sources = origins(access.operands[reference.pointer])
            passed = [slot for slot, argument in enumerate(function.arguments, 1) if argument in sources]
            pointers = [slot for slot in passed if slot in pointers] or pointers
        return Reference(reference.is_store, pointers[0])


class LibraryModels:
    """Makes the models for a module's calls. With `only_exact`, it keeps to the functions that are `is_modelled`."""

    def __init__(self, module: Module, *, only_exact: bool) -> None:
        self._module = module
        self._names = {name for name in module.functions if has_model(module, name)}
        if only_exact:
            self._names = set(filter(is_modelled, self._names))

    @cached_property
    def _pointed_to(self) -> list[str]:
        """The functions with a model whose addresses the module takes, as in `qsort(names, n, 16, strcmp)`."""
        named = set()
        for function in self._module.functions.values():
            for instruction in function.instructions():
                passed = instruction.operands[1:] if instruction.opcode in CALLS else instruction.operands
                named |= {value.name for value in passed if isinstance(value, GlobalRef)}
        for variable in self._module.globals.values():
            parts = reachable([variable.initialiser], _elements)
            named |= {part.name for part in parts if isinstance(part, GlobalRef)}
        return sorted(named & self._names)

    def for_call(self, call: Instruction) -> CallModel | None:
        """Returns the models of all that a call may reach, or None if there are none."""
        if not self._names or call.opcode not in CALLS:
            return None
        callees = self._pointed_to if _is_indirect(call) else [call.callee or ""]
        model = CallModel(call)
        for name in callees:
            if name in self._names and _takes(call, name):
                model.add(name, is_entry=True)
        if any(_is_indirect(instruction) for _, instruction in model.instructions()):
            for name in self._pointed_to:
                if name not in model.functions:
                    model.add(name, is_entry=False)
        return model if model.functions else None
