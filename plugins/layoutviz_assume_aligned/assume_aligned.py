"""The pass itself: it finds the fewest and weakest promises with which the compiler merges all that it can."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from layoutviz.plugin import Context, Pass
from layoutviz.plugin.gpu import StateAlignments
from layoutviz_assume_aligned.promises import Promise, in_words, state, true_promises

_MERGING = "load-merging"  # IR is counted as written, so this pass stands in for its compiler


@dataclass(frozen=True)
class AssumeAligned(Pass):
    """Promises that a GPU kernel's pointers are aligned and its lengths are round, so that accesses merge."""

    position = 47

    @classmethod
    def suggest(cls, context: Context) -> Iterator[Mapping[str, str]]:
        if context.target.gpu and context.kernel.is_gpu_source:
            yield {}

    def apply(self, context: Context) -> None:
        if not (context.target.gpu and context.kernel.launch):
            context.missed("This pass is only for GPU kernels, whose wide loads and stores must be aligned.")
            return
        widest = context.target.vectors("global").load_bits // 8
        possible = true_promises(context, widest)
        known = [promise for promise in possible if not promise.is_guessed]
        unchanged = _cost(context, [])
        if (lowest := _cost(context, known)) < unchanged:
            _promise(context, _weakest(context, known, lowest))
        elif possible != known and (lowest := _cost(context, possible)) < unchanged:
            guessed = [promise for promise in _weakest(context, possible, lowest) if promise.is_guessed]
            context.missed(
                f"Accesses would merge if {in_words(guessed)}, but that is only true of a guess. Give the real value "
                "with --arg."
            )
        else:
            context.missed("No more accesses would merge, given this launch's pointers and lengths.")


def _cost(context: Context, promises: list[Promise]) -> int:
    trial = context.fork()
    if promises:
        state(trial, promises)
    return trial.cost("" if context.kernel.is_gpu_source else _MERGING).total


def _weakest(context: Context, promises: list[Promise], cost: int) -> list[Promise]:
    """Drops each promise, or else halves its factor, as long as the cost stays that low."""
    for promise in promises.copy():
        others = [other for other in promises if other != promise]
        if _cost(context, others) > cost:
            # A pointer from an allocator is aligned anyway, so a weaker promise would spare the callers nothing.
            factors = [] if promise.is_pointer else [1 << power for power in range(1, promise.factor.bit_length() - 1)]
            weaker = (replace(promise, factor=factor) for factor in factors)
            others.append(next((each for each in weaker if _cost(context, [*others, each]) <= cost), promise))
        promises = others
    return sorted(promises, key=lambda promise: (not promise.is_pointer, promise.position))


def _promise(context: Context, promises: list[Promise]) -> None:
    state(context, promises)
    pointers = [promise for promise in promises if promise.is_pointer]
    numbers = [promise for promise in promises if not promise.is_pointer]
    context.applied(
        f"Tell the compiler that {in_words(promises)}, so that it merges neighbouring accesses into wide ones. "
        "Every launch must keep that promise."
    )
    if context.kernel.function.prefix.endswith("spir_kernel") or "!kernel_arg_type" in context.kernel.function.suffix:
        how = "Make the neighbouring accesses as one, through a pointer to a vector such as `global float4 *`."
    else:
        statements = [f"{each.name} = (T *)__builtin_assume_aligned({each.name}, {each.factor});" for each in pointers]
        statements += [f"{each.name} &= ~{each.factor - 1};" for each in numbers]
        how = f"Start the kernel with `{' '.join(statements)}`."
    allocators = (
        " cudaMalloc aligns a block to 256 bytes, but a pointer into a block need not be aligned." if pointers else ""
    )
    edit = StateAlignments(
        tuple((each.position, each.factor) for each in pointers),
        tuple((each.position, each.factor) for each in numbers),
    )
    context.change(
        "the arguments", words=f"{how} Callers must see to it that {in_words(promises)}.{allocators}", edit=edit
    )
