"""Asks for huge pages under the objects that are too large for the TLB's reach."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from layoutviz.plugin import HUGE_PAGE, Context, Pass, values
from layoutviz.plugin.layouts import UseHugePages

_MADV_HUGEPAGE = 14


@dataclass(frozen=True)
class HugePages(Pass):
    """Puts large objects on pages of 2 MiB, so that the TLB reaches all of them. It changes no instruction."""

    position = 45

    def apply(self, context: Context) -> None:
        if context.target.gpu:
            context.missed("On a GPU the driver chooses the page size, so there is nothing to change.")
            return
        if _asks_for_them(context):
            context.missed("The code asks for huge pages itself. The TLB's misses here are still those of small pages.")
            return
        large = _large_objects(context)
        if not large:
            context.missed("No object that the code uses is as large as a huge page (2 MiB).")
            return
        context.applied(f"Put {', '.join(large)} on huge pages of 2 MiB, so that each TLB entry covers more.")
        context.note("The TLB's misses are now counted as if all objects lay on huge pages, the small ones too.")
        for name in large:
            context.use_huge_pages(name)
            context.change(
                name,
                words=f"Align {name} to 2 MiB, and call madvise with MADV_HUGEPAGE on it before it is first written.",
                edit=UseHugePages(name),
                numpy="# NumPy asks Linux for huge pages by itself, for arrays of 4 MiB or more.",
            )

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, str]]:
        return [{}] if not context.target.gpu and _large_objects(context) else []


def _asks_for_them(context: Context) -> bool:
    """Tells whether any function calls `madvise` for huge pages, as it does once this pass's patch is applied."""
    code = (instruction for function in context.module.functions.values() for instruction in function.instructions())
    advice = (call.operands[-1] for call in code if call.callee == "madvise")
    return any(isinstance(value, values.ConstantInt) and value.value == _MADV_HUGEPAGE for value in advice)


def _large_objects(context: Context) -> list[str]:
    return [placed.name for placed in context.objects if placed.touched and placed.bytes >= HUGE_PAGE]
