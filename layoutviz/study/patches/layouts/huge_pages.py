"""Puts an array or a block on huge pages: it is aligned to 2 MiB, and `madvise` asks for them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from layoutviz.pipeline.edits import UseHugePages
from layoutviz.readers.compiler_flags import Standard
from layoutviz.study.patches.c_code.allocations import Allocation, factors
from layoutviz.study.patches.c_code.declarations import arguments_of
from layoutviz.study.patches.c_code.expansion import Syntax
from layoutviz.study.patches.c_code.names import Symbol
from layoutviz.study.patches.c_code.rewriter import as_template, operand
from layoutviz.study.patches.layouts.gaps import arrays_behind, own_memory, without_casts
from layoutviz.study.patches.layouts.subject import Subject
from layoutviz.study.patches.patch import NoPatch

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


def write_huge_pages(subject: Subject, edits: Sequence[UseHugePages]) -> None:
    done: set[Allocation | Symbol] = set()
    for edit in edits:
        try:
            flow = own_memory(subject, subject.variable(edit.object))
            arrays = arrays_behind(flow)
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
        name = subject.rewriter.site(without_casts(arguments_of(node)[0])["argument"]).text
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
