"""Replaces calls with their callees' bodies, where that changes nothing. It keeps every access, in order."""

from __future__ import annotations

import re

from layoutviz.ir.attributes import (
    Attributes,
    call_attributes,
    call_text,
    function_attributes,
    may_be_replaced,
    operand_bundles,
    parse_attributes,
    replace_function_attribute,
)
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function, Module, copy_blocks, split_before
from layoutviz.ir.types import VOID
from layoutviz.ir.values import ConstantInt, ConstantText, Value, poison

_MOST_INSTRUCTIONS = 20_000
_MOST_BYTES_IN_RECURSION = 1024  # of local variables that may be added to each frame of a recursive function
_PORTABLE_METADATA = frozenset(("tbaa", "range", "nonnull", "noundef"))  # the rest may hold only for one call
_MADE_BY_THE_CALL = frozenset(("byval", "inalloca", "preallocated", "swifterror"))
_EXCEPTION_HANDLING = frozenset(("invoke", "landingpad", "resume", "catchswitch", "catchpad", "cleanuppad"))
_CONVENTION = re.compile(r"\b(\w+cc|cc ?\d+|(?:amdgpu|ptx|spir)_\w+)\b")
_TIED_TO_THE_FRAME = re.compile(
    r"llvm\.(returnaddress|addressofreturnaddress|frameaddress|sponentry|local(escape|address)|eh\.|coro\.|icall\."
    r"|experimental\.(deoptimize|convergence))"
)
# Attributes that change what the instructions of a body mean, or how they must be compiled.
_MUST_AGREE = re.compile(
    r"strictfp|null_pointer_is_valid|sanitize_\w+|use-soft-float|denormal.fp.*|.*-fp-math|no-trapping-math"
    r"|aarch64_.*|amdgpu-(ieee|dx10-clamp|unsafe-fp-atomics)|nvptx-f32ftz"
)


def inline_calls(module: Module, function: Function) -> int:
    """Inlines what it can, at every depth, and returns how many calls that was."""
    size, count = sum(1 for _ in function.instructions()), 0
    pending = list(function.instructions())
    while pending:
        call = pending.pop()
        callee = module.definition(call.callee)
        if callee and not why_not_inlinable(module, function, call):
            size += sum(1 for _ in callee.instructions())
            if size > _MOST_INSTRUCTIONS:
                break
            pending += inline_call(module, function, call)
            count += 1
    return count


def why_not_inlinable(module: Module, caller: Function, call: Instruction) -> str:
    """Says why inlining `call` could change the program, as in "step is recursive". Returns "" if it is safe."""
    callee = module.definition(call.callee)
    if call.callee is None or callee is None:
        return f"{call.callee} is defined elsewhere" if call.callee else "the function that is called is not known"
    if may_be_replaced(module, call.callee):
        return f"{call.callee} may be replaced by another definition when the program is linked"
    reason = (
        _obstacle_in_call(call, callee)
        or _obstacle_in_attributes(module, caller, callee)
        or _obstacle_in_body(module, callee)
        or _obstacle_in_stack(module, caller, callee)
    )
    return f"{call.callee} {reason}" if reason else ""


def _obstacle_in_call(call: Instruction, callee: Function) -> str:
    text = call_text(call)
    if call.opcode != "call":
        return "is called where an exception would be handled"
    if callee.variadic:
        return "takes a variable number of arguments"
    if "musttail" in text.head.split() or operand_bundles(call):
        return "is called in a special way that must be kept"
    declared = [callee.return_type, *(argument.type for argument in callee.arguments)]
    passed = [call.type, *(value.type for value in call.operands[1:])]
    if declared != passed or _CONVENTION.findall(text.head) != _CONVENTION.findall(callee.prefix):
        return "is not called in the way that it is defined"
    parameters = [*text.arguments, *(argument.attributes for argument in callee.arguments)]
    if any(_MADE_BY_THE_CALL.intersection(parse_attributes(parameter)) for parameter in parameters):
        return "gets its own copy of an argument"
    return ""


def _obstacle_in_attributes(module: Module, caller: Function, callee: Function) -> str:
    outer, inner = function_attributes(module, caller), function_attributes(module, callee)
    if not _suits_processor(module, callee, inner, outer):
        return f"is compiled for another instruction set than {caller.name}"
    if "naked" in inner or "presplitcoroutine" in inner or re.search(r'\b(gc "|prologue )', callee.suffix):
        return "manages its own stack frame"
    if "returns_twice" in inner:
        return "may return twice"
    for name in sorted({*outer, *inner}):
        differs = _MUST_AGREE.fullmatch(name) and inner.get(name, "false") != outer.get(name, "false")
        if differs or (name.startswith("no-builtin") and name not in outer):
            return f"is compiled with other options than {caller.name} ({name})"
    return ""


def _suits_processor(module: Module, callee: Function, inner: Attributes, outer: Attributes) -> bool:
    """Tells whether the caller's instruction set, in `outer`, can stand in for the callee's, in `inner`."""
    if inner.get("target-cpu") not in (None, outer.get("target-cpu")):
        return False
    needed, offered = (set(attributes.get("target-features", "").split(",")) - {""} for attributes in (inner, outer))
    if needed == offered:
        return True
    # On x86 a feature only adds instructions; elsewhere it may switch a mode. Wider registers do change how
    # vectors are passed to other functions.
    if needed and not re.match(r"x86_64|i\d86", module.triple):
        return False
    is_subset = {feature for feature in needed if feature.startswith("+")} <= offered
    takes_away = any(feature.startswith("-") and feature not in needed for feature in offered)
    return is_subset and not takes_away and not any(map(_passes_vectors, callee.instructions()))


def _passes_vectors(instruction: Instruction) -> bool:
    if instruction.opcode not in CALLS or (instruction.callee or "").startswith("llvm."):
        return False
    return any("<" in str(value.type) for value in (instruction, *instruction.operands))


def _obstacle_in_body(module: Module, callee: Function) -> str:
    for instruction in callee.instructions():
        if instruction.opcode in _EXCEPTION_HANDLING:
            return "handles exceptions"
        if instruction.opcode in ("indirectbr", "callbr") or any(map(_is_label_address, instruction.operands)):
            return "takes the address of a label"
        if instruction.opcode != "call":
            continue
        attributes = call_attributes(module, instruction)
        if "returns_twice" in attributes:
            return "calls a function that may return twice, as setjmp does"
        if "noduplicate" in attributes:
            return "makes a call that must not be copied"
        if "musttail" in call_text(instruction).head.split() or _TIED_TO_THE_FRAME.match(instruction.callee or ""):
            return "needs a stack frame of its own"
    return "is recursive" if _is_recursive(module, callee) else ""


def _is_label_address(value: Value) -> bool:
    return isinstance(value, ConstantText) and value.text.startswith("blockaddress")


def _is_recursive(module: Module, function: Function) -> bool:
    return any(
        module.definition(instruction.callee) is function
        for reached in module.reachable_from(function)
        for instruction in reached.instructions()
    )


def _obstacle_in_stack(module: Module, caller: Function, callee: Function) -> str:
    """Says why the callee's stack slots cannot become the caller's, or returns "".

    Slots of fixed size move to the caller's entry, so a call in a loop reuses them. Others would pile up.
    """
    total_bytes = 0
    for slot in callee.instructions():
        if slot.opcode != "alloca":
            continue
        count = slot.operands[0] if slot.operands else None
        is_fixed = (count is None or isinstance(count, ConstantInt)) and "vscale" not in str(slot.element_type)
        if slot.block is not callee.blocks[0] or not is_fixed:
            return "allocates stack space as it runs"
        assert slot.element_type
        total_bytes += module.data_layout.stride(slot.element_type) * getattr(count, "value", 1)
    if total_bytes > _MOST_BYTES_IN_RECURSION and _is_recursive(module, caller):
        return f"has large local variables, which each level of the recursion in {caller.name} would keep"
    return ""


def inline_call(module: Module, caller: Function, call: Instruction) -> list[Instruction]:
    """Inlines one call that `why_not_inlinable` allows, and returns the copies of the callee's instructions."""
    callee = module.definition(call.callee)
    assert callee
    blocks, _ = copy_blocks(callee.blocks, dict(zip(callee.arguments, call.operands[1:], strict=True)))
    before = call.block
    rest = split_before(call)
    Builder(before).jump(blocks[0])
    position = caller.blocks.index(before) + 1
    caller.blocks[position:position] = [*blocks, rest]

    added = [instruction for block in blocks for instruction in block.instructions]
    results: list[tuple[Value, Block]] = []
    for block in blocks:
        # A `blockaddress` finds one of the caller's blocks by its name, so no copy may take that name.
        block.name = f"{block.name}.inlined" if block.name and not block.name.isdigit() else ""
    for instruction in added:
        _adopt(instruction, call)
        if instruction.opcode == "alloca":
            instruction.block.instructions.remove(instruction)
            caller.blocks[0].insert(0, instruction)
        elif instruction.opcode == "ret":
            results += [(value, instruction.block) for value in instruction.operands]
            instruction.opcode = "br"
            instruction.operands, instruction.targets = [], [rest]
    if call.type != VOID:
        if len(results) > 1:
            result: Value = Builder(rest).phi(call.type, results)
        else:  # a callee that never returns has no result
            result = results[0][0] if results else poison(call.type)
        caller.replace_uses({call: result})
    caller.erase([call])
    _merge_attributes(module, caller, callee)
    return added


def _adopt(instruction: Instruction, call: Instruction) -> None:
    """Removes from a copied instruction what was true only inside the callee."""
    if instruction.name.isdigit():
        instruction.name = ""
    instruction.debug_records = []
    if instruction.holders:
        instruction.holders = {way: holder.seen_from(call) for way, holder in instruction.holders.items()}
    instruction.metadata = {kind: node for kind, node in instruction.metadata.items() if kind in _PORTABLE_METADATA}
    if "dbg" in call.metadata:
        instruction.metadata["dbg"] = call.metadata["dbg"]
    if instruction.syntax:  # `tail` promises that the call gets no pointer into the stack frame
        instruction.syntax = instruction.syntax.removeprefix("tail ")


def _merge_attributes(module: Module, caller: Function, callee: Function) -> None:
    """Weakens those attributes of the caller that the inlined body would make untrue."""
    outer, inner = function_attributes(module, caller), function_attributes(module, callee)
    if "mustprogress" in outer and not {"mustprogress", "willreturn"}.intersection(inner):
        replace_function_attribute(module, caller, "mustprogress", "")  # the callee may loop for ever
    width = "min-legal-vector-width"  # without it, every width is legal
    if width in outer and width not in inner:
        replace_function_attribute(module, caller, width, "")
    elif width in outer and int(inner[width]) > int(outer[width]):
        replace_function_attribute(module, caller, width, f'"{width}"="{inner[width]}"')
