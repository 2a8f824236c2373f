"""Writes gaps between objects: an array or a small block gets longer, and a large block starts later."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import cycle

from layoutviz.analysis.standard_library import is_standard
from layoutviz.pipeline.edits import Gap
from layoutviz.study.patches.c_code.allocations import Allocation, allocation_at
from layoutviz.study.patches.c_code.declarations import arguments_of, cast_parts
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.c_code.rewriter import operand
from layoutviz.study.patches.layouts import rows
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch

_MAPPED_FROM = 128 << 10  # bytes, from which glibc gives a block pages of its own, wherever the one before it ends
_LINE, _PAGE = 64, 4096
_MOST_EXTRA_ROWS = 4

_SHIFTING = """\
/* Large blocks all start at the same place in a page, and so meet in the cache.
   This starts one `offset` bytes later. */
static inline void *{shifted}(void *block, size_t offset)
{{
    if (!block)
        return block;
    ((size_t *)((char *)block + offset))[-1] = offset;
    return (char *)block + offset;
}}

/* Returns the block that {shifted} was given. */
static inline void *{unshifted}(void *start)
{{
    return start ? (char *)start - ((size_t *)start)[-1] : start;
}}
"""
_ROTATING = """\
/* Returns another offset within a page for each block. */
static inline size_t {name}(void)
{{
    static size_t blocks;
    return __atomic_fetch_add(&blocks, 1, __ATOMIC_RELAXED) * {step} % 4032 + 64;
}}
"""


def own_memory(subject: Subject, seed: Symbol) -> Flow:
    """Returns a flow that goes back from the name to its memory, and not from the functions that it is passed to."""
    return Flow(subject.names, seed, follows_back=lambda flow, symbol: symbol in sources_of(flow, flow.seed))


def _feeds_seed_or_free(flow: Flow, symbol: Symbol) -> bool:
    return symbol in sources_of(flow, flow.seed, *(release.reach.holder for release in flow.releases))


def sources_of(flow: Flow, *holders: Symbol) -> set[Symbol]:
    """Returns the holders, and the names from which they get their memory."""
    found = set(holders)
    while more := {reach.holder for reach, target in flow.bindings if target in found} - found:
        found |= more
    return found


def arrays_behind(flow: Flow) -> list[Symbol]:
    return [
        each
        for each in flow.holders
        if each in sources_of(flow, flow.seed) and flow.is_storage(each) and _is_array(flow, each)
    ]


def _is_array(flow: Flow, symbol: Symbol) -> bool:
    return flow.holders[symbol][0].kind == "array"


def write_gaps(subject: Subject, edits: Sequence[Gap]) -> None:
    """Writes the gaps that can be written. Beside other changes the rest may be left out; the proof tells."""
    done: set[Symbol | Allocation] = set()
    for edit in edits:
        try:
            _write_gap(subject, edit, edits, done)
            subject.rewriter.finish()
        except NoPatch as obstacle:
            subject.rewriter.forget()
            subject.draft.left_out.append(str(obstacle))


def _write_gap(subject: Subject, edit: Gap, all_edits: Sequence[Gap], done: set[Symbol | Allocation]) -> None:
    seed = subject.variable(edit.object)
    flow = own_memory(subject, seed)
    arrays = arrays_behind(flow)
    subject.refuse([] if arrays or flow.allocations else flow.strangers)
    if edit.object.endswith("[*]"):
        _lengthen_each(subject, flow, edit)
    elif arrays:
        for array in arrays:
            if edit.after and array not in done:
                _lengthen_array(subject, own_memory(subject, array), edit)
                done.add(array)
        if seed in arrays:
            return  # the model sees this gap for itself
    elif edit.bytes < _MAPPED_FROM and all(each.allocator in ("malloc", "calloc", "new") for each in flow.allocations):
        for allocation in flow.allocations:
            if edit.after and allocation not in done:
                lengthen(subject, allocation, edit.after, edit.element_bytes)
                done.add(allocation)
    elif edit.shift and seed not in done:
        flow = Flow(subject.names, seed, follows_back=_feeds_seed_or_free)
        _shift(subject, flow, edit, all_edits)
        done.update(flow.holders)
    subject.draft.placed.add(edit.object)


def _extra_length(subject: Subject, flow: Flow, edit: Gap) -> int:
    """Returns how many elements, or whole rows, move what follows an array to other sets."""
    axes = flow.holders[flow.seed]
    if len(axes) == 1:
        return -(-edit.after // edit.element_bytes)
    count = subject.values.constant(axes[0].size) if axes[0].size else None
    for extra in range(1, _MOST_EXTRA_ROWS + 1):
        if count and _LINE <= extra * edit.bytes // count % _PAGE <= _PAGE - _LINE:
            return extra
    raise NoPatch(f"no number of further rows of {flow.seed.name} would make the gap after it")


def _lengthen_array(subject: Subject, flow: Flow, edit: Gap) -> None:
    """A linker puts arrays back to back, so unused elements at the end of one move the next."""
    array, axes = flow.seed, flow.holders[flow.seed]
    is_pointed_at = any(flow.rank(holder) > len(axes) for holder in flow.holders)
    if is_pointed_at or array.kind == "member" or axes[0].node.type != "array_declarator":
        raise NoPatch(f"the length of {array.name} is part of a type that has other uses")
    fills = {rows.block_size(flow, each) for each in flow.passings if rows.FILLS.fullmatch(each.callee)}
    sizes = [reach.node.parent for reach in flow.sizes if reach.depth and reach.holder is array]
    subject.refuse(f"the sizeof at {size.place} would count the gap" for size in sizes if size and size not in fills)
    loops = [use for use in subject.names.uses(array) if use.parent and use.parent.type == "for_range_loop"]
    subject.refuse(flow.escapes if array.declared.where.code.is_cxx or loops else [])
    subject.refuse(rows.handed_on(each) for each in flow.passings if each.callee in ("begin", "end", "size", "ssize"))
    subject.refuse(subject.unseen_uses(flow, allows_elements=True))
    for symbol in subject.exported(flow):
        subject.draft.notes.append(f"Any other file that declares {symbol.name} must give it the same length.")
    lengths = [each.layers[0].size for each in array.declarations if each.layers]
    if not array.declared.layers or not array.declared.layers[0].size:
        raise NoPatch(f"the declaration of {array.name} does not state its length")
    for length in filter(None, lengths):
        subject.rewriter.grow(length, _extra_length(subject, flow, edit))


def _lengthen_each(subject: Subject, flow: Flow, edit: Gap) -> None:
    """Lengthens the blocks in `rows[i] = malloc(…)`."""
    stores = [each.node.parent for each in flow.elements if each.node.role == "left" and each.node.parent]
    values = [without_casts(store["right"]) for store in stores]
    allocations = list(filter(None, (allocation_at(value, subject.names) for value in values)))
    if not allocations or edit.bytes >= _MAPPED_FROM:
        raise NoPatch(f"the blocks of {edit.object} are not allocated one by one from the heap in these files")
    for allocation in allocations:
        lengthen(subject, allocation, edit.after, edit.element_bytes)


def without_casts(node: Syntax) -> Syntax:
    cast = cast_parts(node.bare())
    return without_casts(cast[1]) if cast else node.bare()


def lengthen(subject: Subject, allocation: Allocation, size: int, element_bytes: int) -> None:
    if not size:
        return
    if allocation.allocator == "vector" or (allocation.allocator == "new" and len(allocation.sizes) > 1):
        raise NoPatch(f"the block at {allocation.node.place} cannot grow by a few bytes")
    if allocation.allocator == "new":
        subject.rewriter.grow(allocation.sizes[0], -(-size // element_bytes))
    elif len(allocation.sizes) == 1:
        subject.rewriter.replace(allocation.sizes[0], f"{_summand(allocation.sizes[0])} + {size}")
    else:
        count, each = allocation.sizes
        if each.bare().type != "sizeof_expression":
            raise NoPatch(f"the size at {allocation.node.place} does not count elements")
        subject.rewriter.replace(count, f"{_summand(count)} + {-(-size // element_bytes)}")


def _summand(node: Syntax) -> str:
    return "{0}" if node.operator in ("*", "+", "-") or node.type == "sizeof_expression" else operand(node, "{0}")


def _shift(subject: Subject, flow: Flow, edit: Gap, all_edits: Sequence[Gap]) -> None:
    """Starts each block of the flow later than the allocator does, and gives `free` the old address."""
    exported = (f"other files may free {each.name}" for each in subject.exported(flow))
    freed = dict.fromkeys(release.reach.holder for release in flow.releases)
    subject.refuse(*(own_memory(subject, holder).strangers for holder in freed))
    subject.refuse(flow.escapes, exported, _keepers(flow))
    subject.refuse(subject.unseen_uses(flow, allows_elements=True))
    shifted, unshifted = subject.unused_name("shifted"), subject.unused_name("unshifted")
    helper = _SHIFTING.format(shifted=shifted, unshifted=unshifted)
    shifts = [each.shift for each in all_edits if subject.variable(each.object) in flow.holders]
    if len(shifts) > len(flow.allocations):  # one call makes several of the blocks
        name, step = subject.unused_name("next_offset"), min(each.after for each in all_edits if each.after)
        helper += "\n" + _ROTATING.format(name=name, step=step + -step % _LINE)
        offsets = [(_PAGE, f"{name}()")]
    elif len(flow.allocations) > 1:  # any of them may reach a `free`, so each needs room for its offset
        offsets = [(shift, str(shift)) for shift in sorted({_LINE, *(shift + _LINE for shift in shifts)})]
    else:
        offsets = [(edit.shift, str(edit.shift))]
    for allocation, (room, offset) in zip(sorted(flow.allocations, key=lambda each: each.node.first), cycle(offsets)):
        if allocation.allocator == "aligned_alloc":
            room += -room % (subject.values.constant(arguments_of(allocation.node)[0]) or 1)
        lengthen(subject, allocation, room, edit.element_bytes)
        subject.rewriter.replace(allocation.node, f"{shifted}({{0}}, {offset})")
        subject.add_helper(helper, allocation.node)
    for release in flow.releases:
        subject.rewriter.replace(release.reach.node, f"{unshifted}({{0}})")
        subject.add_helper(helper, release.call)


def _keepers(flow: Flow) -> Iterator[str]:
    """Yields a clause for whatever could free a block, or rely on where it starts, unseen."""
    for allocation in flow.allocations:
        if allocation.allocator not in ("malloc", "calloc", "aligned_alloc"):
            yield f"the block at {allocation.node.place} is not from malloc, so it cannot start later"
    for passing in flow.passings:
        is_harmless = is_standard(passing.callee) or rows.OF_A_VECTOR.fullmatch(passing.callee)
        if not is_harmless or re.search("alloc|map|madvise|mprotect|getline|assume_aligned", passing.callee):
            yield f"{passing.callee} gets {passing.reach.holder.name} at {passing.call.place}, and may need its block"
    for symbol in flow.holders:
        if flow.is_storage(symbol) and flow.releases:
            yield f"{symbol.name} shares code with a block that is freed"
        if symbol.declared.is_function and not (symbol.is_private or flow.names.is_whole_program):
            yield f"{symbol.name} returns the block to callers that may free it"
        if symbol.kind == "member" and not flow.names.is_whole_program:
            yield f"code outside these files may free the member {symbol.name}"
