"""Writes where an object lies: after a gap, or on huge pages. No subscript changes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from layoutviz.analysis.standard_library import is_standard
from layoutviz.pipeline.edits import Gap, UseHugePages
from layoutviz.readers.compiler_flags import Standard
from layoutviz.study.patches.c_code.allocations import Allocation, allocation_at, factors
from layoutviz.study.patches.c_code.declarations import arguments_of, cast_parts
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.flow import Flow
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.c_code.rewriter import as_template, operand
from layoutviz.study.patches.layouts import rows
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch

_MAPPED_FROM = 128 << 10  # bytes, from which glibc gives a block pages of its own, wherever the one before it ends
_LINE = 64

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
_HEADERS = """\
#ifdef __linux__
#include <sys/mman.h>
#endif
"""
_HUGE_MALLOC = """\
/* Like {like}, on pages of 2 MiB where the system has them. */
static void *{name}({parameters})
{{
#ifdef MADV_HUGEPAGE
    size_t bytes = {bytes};
    void *block;
    if (bytes >= 2 << 20{fits} && !posix_memalign(&block, 2 << 20, bytes)) {{
        madvise(block, bytes, MADV_HUGEPAGE);
        return {result};
    }}
#endif
    return {like}({arguments});
}}
"""
_HUGE_FORMS = {
    "malloc": {"parameters": "size_t size", "arguments": "size", "bytes": "size", "fits": "", "result": "block"},
    "aligned_alloc": {
        "parameters": "size_t alignment, size_t size",
        "arguments": "alignment, size",
        "bytes": "size",
        "fits": " && alignment <= 2 << 20",
        "result": "block",
    },
    "calloc": {
        "parameters": "size_t count, size_t size",
        "arguments": "count, size",
        "bytes": "count * size",
        "fits": " && bytes / count == size",
        "result": "__builtin_memset(block, 0, bytes)",
    },
}
_ADVISING = """\
/* Asks for pages of 2 MiB under memory that has not been written yet. */
static void *{name}(void *start, size_t bytes)
{{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(size_t)start % 4096;
    if (start && bytes > skipped)
        madvise((char *)start + skipped, bytes - skipped, MADV_HUGEPAGE);
#endif
    return start;
}}
"""


def _own_memory(subject: Subject, seed: Symbol) -> Flow:
    """Returns a flow that goes back from the name to its memory, and not from the functions that it is passed to."""
    return Flow(subject.names, seed, follows_back=lambda flow, symbol: symbol in _sources(flow, flow.seed))


def _feeds_seed_or_free(flow: Flow, symbol: Symbol) -> bool:
    return symbol in _sources(flow, flow.seed, *(release.reach.holder for release in flow.releases))


def _sources(flow: Flow, *holders: Symbol) -> set[Symbol]:
    found = set(holders)
    while more := {reach.holder for reach, target in flow.bindings if target in found} - found:
        found |= more
    return found


def _storage(flow: Flow) -> list[Symbol]:
    return [
        each
        for each in flow.holders
        if each in _sources(flow, flow.seed) and flow.is_storage(each) and _is_array(flow, each)
    ]


def _is_array(flow: Flow, symbol: Symbol) -> bool:
    return flow.holders[symbol][0].kind == "array"


# Gaps


def write_gaps(subject: Subject, edits: Sequence[Gap]) -> None:
    """Writes the gaps that can be written. Beside other changes the rest may be left out; the proof tells."""
    shifted: set[Symbol] = set()
    for edit in edits:
        try:
            _write_gap(subject, edit, edits, shifted)
            subject.rewriter.finish()
            subject.draft.placed.add(edit.object)
        except NoPatch as obstacle:
            subject.rewriter.forget()
            subject.draft.left_out.append(str(obstacle))


def _write_gap(subject: Subject, edit: Gap, all_edits: Sequence[Gap], shifted: set[Symbol]) -> None:
    seed = subject.variable(edit.object)
    flow = _own_memory(subject, seed)
    subject.refuse([] if _storage(flow) or flow.allocations else flow.strangers)
    if edit.object.endswith("[*]"):
        _lengthen_each(subject, flow, edit)
    elif arrays := _storage(flow):
        for array in arrays:
            _lengthen_array(subject, _own_memory(subject, array), edit)
    elif edit.bytes < _MAPPED_FROM and all(each.allocator in ("malloc", "calloc", "new") for each in flow.allocations):
        for allocation in flow.allocations:
            _lengthen(subject, allocation, edit.after, edit.element_bytes)
    elif edit.shift and seed not in shifted:
        flow = Flow(subject.names, seed, follows_back=_feeds_seed_or_free)
        _shift(subject, flow, edit, all_edits)
        shifted.update(flow.holders)


def _lengthen_array(subject: Subject, flow: Flow, edit: Gap) -> None:
    """A linker puts arrays back to back, so unused elements at the end of one move the next."""
    array, axes = flow.seed, flow.holders[flow.seed]
    if not edit.after:
        return
    if len(axes) > 1 or array.kind == "member" or axes[0].node.type != "array_declarator":
        raise NoPatch(f"C cannot state a gap after {array.name} in its declaration")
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
        subject.rewriter.grow(length, -(-edit.after // edit.element_bytes))


def _lengthen_each(subject: Subject, flow: Flow, edit: Gap) -> None:
    """Lengthens the blocks in `rows[i] = malloc(…)`."""
    stores = [each.node.parent for each in flow.elements if each.node.role == "left" and each.node.parent]
    values = [_without_casts(store["right"]) for store in stores]
    allocations = list(filter(None, (allocation_at(value, subject.names) for value in values)))
    if not allocations or edit.bytes >= _MAPPED_FROM:
        raise NoPatch(f"the blocks of {edit.object} are not allocated one by one from the heap in these files")
    for allocation in allocations:
        _lengthen(subject, allocation, edit.after, edit.element_bytes)


def _without_casts(node: Syntax) -> Syntax:
    cast = cast_parts(node.bare())
    return _without_casts(cast[1]) if cast else node.bare()


def _lengthen(subject: Subject, allocation: Allocation, size: int, element_bytes: int) -> None:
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
    subject.refuse(*(_own_memory(subject, holder).strangers for holder in freed))
    subject.refuse(flow.escapes, exported, _keepers(flow))
    subject.refuse(subject.unseen_uses(flow, allows_elements=True))
    shifted, unshifted = subject.unused_name("shifted"), subject.unused_name("unshifted")
    helper = _SHIFTING.format(shifted=shifted, unshifted=unshifted)
    shifts = [each.shift for each in all_edits if subject.variable(each.object) in flow.holders]
    if len(flow.allocations) > 1:  # any of them may reach a `free`, so each needs room for its offset
        shifts = sorted({_LINE, *(shift + _LINE for shift in shifts)})
    for number, allocation in enumerate(sorted(flow.allocations, key=lambda each: each.node.first)):
        shift = shifts[number % len(shifts)] if len(flow.allocations) > 1 else edit.shift
        if allocation.allocator == "aligned_alloc":
            alignment = subject.values.constant(arguments_of(allocation.node)[0]) or 1
            _lengthen(subject, allocation, shift + -shift % alignment, edit.element_bytes)
        else:
            _lengthen(subject, allocation, shift, edit.element_bytes)
        subject.rewriter.replace(allocation.node, f"{shifted}({{0}}, {shift})")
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


# Huge pages


def write_huge_pages(subject: Subject, edits: Sequence[UseHugePages]) -> None:
    done: set[Allocation | Symbol] = set()
    for edit in edits:
        try:
            flow = _own_memory(subject, subject.variable(edit.object))
            arrays = _storage(flow)
            subject.refuse([] if arrays or flow.allocations else flow.strangers)
            for array in arrays:
                if array not in done:
                    _array_on_huge_pages(subject, array)
            for allocation in flow.allocations:
                if allocation not in done:
                    _block_on_huge_pages(subject, allocation, flow.allocations[allocation])
            subject.rewriter.finish()
            done.update(arrays, flow.allocations)
            subject.draft.placed.add(edit.object)
        except NoPatch as obstacle:
            subject.rewriter.forget()
            subject.draft.left_out.append(str(obstacle))


def _include_madvise(subject: Subject, user: Syntax) -> None:
    subject.add_helper(_HEADERS, user)
    unit = user.code.unit
    standards = [flag.name for flag in unit.flags if isinstance(flag, Standard)]
    if unit.language == "c" and standards and not standards[-1].startswith("gnu"):
        file = subject.draft.file(str(unit.path))
        if not re.search(rb"define\s+_(GNU|DEFAULT)_SOURCE", file.patched):
            file.insert(
                file.line_start(0), "#ifndef _DEFAULT_SOURCE\n#define _DEFAULT_SOURCE /* for madvise */\n#endif\n"
            )


def _array_on_huge_pages(subject: Subject, array: Symbol) -> None:
    declared = array.declared
    is_zero = not declared.value or declared.value.text in ("{ }", "{ 0 }")
    if not (array.kind == "global" or declared.has("static")) or declared.has("extern") or array.kind == "member":
        raise NoPatch(f"{array.name} is not a global or static array that these files define")
    if not is_zero or declared.has("const") or not declared.declarator:
        raise NoPatch(f"{array.name} has an initialiser, so its pages are those of the program's file")
    declarator = declared.declarator.get("declarator") if declared.value else declared.declarator
    assert declarator
    file, span = subject.rewriter.site(declared.statement)
    call = f"madvise(&{array.name}, sizeof {array.name}, MADV_HUGEPAGE);"
    if array.kind == "global":
        name = subject.unused_name(f"{array.name}_on_huge_pages")
        call = f"__attribute__((constructor)) static void {name}(void) {{ {call} }}"
    subject.rewriter.replace(declarator, "{0} __attribute__((aligned(2 << 20)))")
    rest = re.match(rb"[ \t]*(//[^\r\n]*|/\*[^\r\n]*\*/[ \t]*)?(?=\r?\n)", file.data[span.end_byte :])
    text = f"\n#ifdef MADV_HUGEPAGE\n{file.indentation(span)}{call}\n#endif"
    file.insert(span.end_byte + (rest.end() if rest else 0), text if rest else text + "\n")
    _include_madvise(subject, declared.statement)


def _block_on_huge_pages(subject: Subject, allocation: Allocation, holder: Symbol) -> None:
    node = allocation.node
    if allocation.allocator in _HUGE_FORMS:
        name = subject.unused_name(f"huge_{allocation.allocator}")
        helper = _HUGE_MALLOC.format(name=name, like=allocation.allocator, **_HUGE_FORMS[allocation.allocator])
        subject.rewriter.replace(node["function"], name)
    else:
        name = subject.unused_name("on_huge_pages")
        helper = _ADVISING.format(name=name)
        _advise(subject, allocation, name, holder)
    _include_madvise(subject, node)
    subject.add_helper(helper, node)


def _advise(subject: Subject, allocation: Allocation, helper: str, holder: Symbol) -> None:
    """Calls the helper on a block from another allocator, which may still be untouched."""
    node, sizes = allocation.node, [size.bare() for size in allocation.sizes]
    has_effects = any(inner.type in ("assignment_expression", "update_expression") for inner in node.walk())
    is_written = allocation.allocator == "vector" or bool(node.type == "new_expression" and node.get("arguments"))
    if has_effects or is_written or (allocation.allocator == "new" and len(sizes) > 1) or not list(factors(*sizes)):
        raise NoPatch(f"the memory of {holder.name} is written as soon as it is allocated, at {node.place}")
    product = " * ".join(operand(size, f"{{{number}}}") for number, size in enumerate(sizes, 1))
    if allocation.allocator == "new":
        type_ = as_template(subject.rewriter.site(node["type"]).text)
        template = f"static_cast<{type_} *>({helper}({{0}}, sizeof({type_}) * {product}))"
    elif allocation.allocator == "posix_memalign":
        name = subject.rewriter.site(_without_casts(arguments_of(node)[0])["argument"]).text
        if not node.parent or node.parent.type != "expression_statement":
            template = f"({{0}} ?: ({helper}({as_template(name)}, {product}), 0))"
        else:
            template = f"if (!{{0}}) {helper}({as_template(name)}, {product})"
            if node.parent.role in ("consequence", "body"):
                raise NoPatch(f"the allocation at {node.place} is not in a block")
    elif allocation.allocator.startswith(("cuda", "hip")) or "alloca" in re.split("_", allocation.allocator):
        raise NoPatch(f"the memory of {holder.name} is not on the heap")
    else:
        template = f"{helper}({{0}}, (size_t){product})"
    subject.rewriter.replace(node, template, *sizes)
