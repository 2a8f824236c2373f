"""Sorts the library functions whose behaviour the tracer models, such as allocators, into kinds."""

from __future__ import annotations

import re
from functools import lru_cache

from layoutviz.analysis.library import model_name
from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import ConstantWord

_FREES = r"free|_Zd[la]Pv.*|\?\?(3|_V)@.*|_(mm|aligned)_free|.*__rust_dealloc"
# Each kind, with a pattern for the names of its functions. Some allocators' kinds list their arguments.
ALLOCATORS = {
    "allocate": r"malloc|valloc|_Zn[wa][mjy](RKSt9nothrow_t)?|\?\?(2|_U)@.*|__cxa_allocate_exception",
    "size, alignment": r"_Zn[wa][mjy]St11align_val_t.*|_mm_malloc|_aligned_malloc|.*__rust_alloc",
    "zeroed size, alignment": r".*__rust_alloc_zeroed",
    "alignment, size": r"aligned_alloc|memalign",
    "calloc": r"calloc",
    "realloc": r"realloc|.*__rust_realloc",
    "posix_memalign": r"posix_memalign",
}
_KINDS = ALLOCATORS | {
    "harmless": rf"{_FREES}|.*__rust_no_alloc_shim.*|__cxa_atexit",
    "exit": r"_?exit|_Exit|quick_exit|_FortranA(StopStatement|Exit).*",
    "random": r"rand(om|_r)?|[dl]rand48",
    "size": r"ato(i|l|ll)|(__isoc23_)?strtou?ll?|strlen",  # without a model, the result is the default size
    "character table": r"__ctype_(b|tolower|toupper)_loc",
    "one": r"omp_get_(num|max)_threads|__cxa_guard_acquire",  # the result is taken to be 1
}
# The models that need more than memory: an allocator, a clock, or a table of the library's.
_OPEN_MODELS = r"strn?dup|clock_gettime|gettimeofday|time|clock|omp_get_wtime|layoutviz_nanoseconds|.*_Prime_rehash_.*"


@lru_cache(maxsize=4096)
def is_modelled(name: str) -> bool:
    """Returns whether the tracer works out this library function's results and effects from memory alone."""
    model = model_name(name)
    return bool(model) and not re.fullmatch(_OPEN_MODELS, model)


@lru_cache(maxsize=4096)
def kind_of(name: str) -> str:
    """Returns the kind of the library function with this name, or "" for an unknown function."""
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, name)), "")


def allocates(name: str) -> bool:
    return kind_of(name) in ALLOCATORS


def frees_own_block(call: Instruction) -> bool:
    """Returns whether the call frees a block that the calling function allocated.

    Following other pointers to `free` would cost too much.
    """
    if len(call.operands) < 2 or not re.fullmatch(_FREES, call.callee or ""):
        return False
    sources = [source for source in origins(call.operands[1]) if not isinstance(source, ConstantWord)]
    return bool(sources) and all(
        isinstance(source, Instruction) and allocates(source.callee or "") for source in sources
    )
