"""What a kernel can promise of its arguments, and how the IR states that."""

from __future__ import annotations

import re
from dataclasses import dataclass

from layoutviz.plugin import Builder, Context, Function, types, values

_ASSUME = "llvm.assume"


@dataclass(frozen=True)
class Promise:
    """An argument is a multiple of a power of two: a pointer of so many bytes, or else an integer."""

    position: int
    name: str
    is_pointer: bool
    factor: int
    is_guessed: bool = False  # it holds for a value that layoutviz made up


def in_words(promises: list[Promise]) -> str:
    """Returns a clause such as "a and b are aligned to 16 B, and n is a multiple of 4"."""
    names_by_kind: dict[tuple[bool, int], list[str]] = {}
    for promise in promises:
        names_by_kind.setdefault((promise.is_pointer, promise.factor), []).append(promise.name)
    clauses = []
    for (is_pointer, factor), (*others, last) in names_by_kind.items():
        subject = f"{', '.join(others)} and {last} are" if others else f"{last} is"
        multiple = f"multiples of {factor}" if others else f"a multiple of {factor}"
        clauses.append(f"{subject} aligned to {factor} bytes" if is_pointer else f"{subject} {multiple}")
    return ", and ".join(clauses)


def true_promises(context: Context, most: int) -> list[Promise]:
    """Returns the strongest promise, up to a factor of `most`, that this launch keeps for each argument."""
    kernel, promises = context.kernel, []
    addresses = {placed.name: placed.address for placed in context.objects if placed.touched}
    for position, argument in enumerate(kernel.function.arguments):
        name, is_pointer = kernel.argument_name(position), isinstance(argument.type, types.PointerType)
        value = kernel.arguments.get(position)
        if is_pointer:
            owner, offset = kernel.setup(name).part_of or (name, 0)
            is_callers = "byval" not in argument.attributes and kernel.object_spaces[name] != "local"
            value = addresses[owner] + offset if is_callers and owner in addresses else None
        elif not isinstance(argument.type, types.IntType) or argument.type.bits < 16:
            continue
        if isinstance(value, int) and (factor := min(value & -value or most, most)) > 1:
            promises.append(Promise(position, name, is_pointer, factor, position in kernel.guessed_arguments))
    return promises


def state(context: Context, promises: list[Promise]) -> None:
    """Gives each pointer an `align`, and each number a call of `llvm.assume`."""
    function = context.function
    builder = Builder.before(next(each for each in function.blocks[0].instructions if each.opcode != "alloca"))
    for promise in promises:
        argument = function.arguments[promise.position]
        if promise.is_pointer:
            stated = re.search(r"\balign (\d+)", argument.attributes)
            others = re.sub(r"\balign \d+ ?", "", argument.attributes).strip()
            argument.attributes = f"{others} align {max(promise.factor, int(stated[1]) if stated else 1)}".strip()
        else:
            assert isinstance(argument.type, types.IntType)
            rest = builder.binary("and", argument, promise.factor - 1)
            builder.call(types.VOID, _ASSUME, [builder.compare("eq", rest, values.ConstantInt(argument.type, 0))])
            context.module.functions.setdefault(_ASSUME, Function(_ASSUME, arguments=[values.Argument(types.I1, "")]))
