"""The pass itself: which indices trade places, and what that asks of the launch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from layoutviz.plugin import Context, Instruction, Pass, option
from layoutviz.plugin.gpu import Launch, SwapIndices, asked_axis, work_item_query
from layoutviz.plugin.layouts import with_calls_inlined
from layoutviz_swap_axes.obstacles import first_obstacle
from layoutviz_swap_axes.rewriting import LOCAL_ID_BESIDE, calls_that_ask, exchange, renumber

_THREAD_IDS = ("local_id", "global_id")
_WITHIN_A_BLOCK = ("local_id", "local_size")
_ACROSS_THE_GRID = ("global_id", "global_size", "global_offset")
_ALL_QUERIES = (*_WITHIN_A_BLOCK, "group_id", "num_groups", *_ACROSS_THE_GRID)


@dataclass(frozen=True)
class SwapAxes(Pass):
    """Lets a GPU's x index walk the axis that y or z walked, so that a warp's threads touch neighbouring addresses."""

    position = 46

    axis: Literal["y", "z"] = option("y", "The index that trades places with x.")
    whole: bool = option(
        False, "Swap the blocks' indices too. Code that asks for a global ID always does.", label="swap blocks too"
    )

    @classmethod
    def suggest(cls, context: Context) -> Iterator[Mapping[str, str]]:
        launch = context.kernel.launch
        if launch and context.target.gpu:
            if launch.block[1] > 1:
                yield {}
            if launch.block[2] > 1:
                yield {"axis": "z"}

    def apply(self, context: Context) -> None:
        launch, axis = context.kernel.launch, "xyz".index(self.axis)
        if launch is None:
            context.missed("The code is not a GPU kernel, so it has no thread indices.")
            return
        working = with_calls_inlined(context)
        if obstacle := first_obstacle(working):
            context.missed(f"x and {self.axis} stay as they are: {obstacle[0]}.", obstacle[1])
            return
        if reason := _why_pointless(working, launch, axis):
            context.missed(f"x and {self.axis} stay as they are: {reason}.")
            return
        if working is not context:
            context.continue_from(working)
            context.note("Calls were inlined, so that other kernels keep their indices.")
        _swap(context, launch, axis, is_whole=self.whole or bool(calls_that_ask(context, _ACROSS_THE_GRID)))


def _why_pointless(context: Context, launch: Launch, axis: int) -> str:
    ids = calls_that_ask(context, _THREAD_IDS)
    if not any(asked_axis(call) in (0, axis) for call in ids):
        return "the code uses neither index"
    if 1 in (launch.block[0], launch.block[axis]):
        return (
            f"the launch's {_sizes(launch.block, axis)} threads lie along one of them, so each warp would stay the same"
        )
    if any(call.callee not in LOCAL_ID_BESIDE for call in calls_that_ask(context, ("global_id",))):
        return "its built-in for the global ID is not one that can be rewritten"
    return ""


def _swap(context: Context, launch: Launch, axis: int, *, is_whole: bool) -> None:
    """Rewrites the kernel so that the launch can stay as it is, and says how to do the same in the source."""
    name = "xyz"[axis]
    shapes = {"block": launch.block, "grid": launch.grid} if is_whole else {"block": launch.block}
    oblong = {what: shape for what, shape in shapes.items() if shape[0] != shape[axis]}
    context.applied(_what_is_swapped(context, axis))
    if oblong:
        renumber(context, axis)
        context.note(f"The new IR is right only for --block {_sizes(launch.block, axis, ',')}.")
    else:
        exchange(context, _ALL_QUERIES if is_whole else _WITHIN_A_BLOCK, axis)
    new_launch = " and ".join(
        f"a {what} of {_sizes(_exchanged(shape, axis), axis)} in place of {_sizes(shape, axis)}"
        for what, shape in oblong.items()
    )
    if oblong:
        for_the_launch = f"Launch it with {new_launch}."
    else:
        for_the_launch = f"This launch stays as it is; in one whose {' or '.join(shapes)} has other sizes along x and "
        for_the_launch += f"{name}, exchange those too."
    words = f"{_what_to_exchange(context, axis, is_whole)} throughout the kernel. {for_the_launch}"
    edit = SwapIndices(axis, is_whole, is_square=not oblong and not launch.is_guessed)
    context.change("the thread indices", words=words, edit=edit)


def _what_is_swapped(context: Context, axis: int) -> str:
    """Returns the remark. It speaks of rows and columns if some array's column follows `axis` and not x."""
    name = "xyz"[axis]
    for array in context.arrays.values():
        for access in array.accesses:
            if access.subscripts and len(array.layout.extents) > 1:
                column = access.subscripts[-2]  # the last counts bytes within the element
                symbols = [symbol for symbol in column.symbols if isinstance(symbol, Instruction)]
                ids = [symbol for symbol in symbols if work_item_query(symbol.callee or "") in _THREAD_IDS]
                if set(map(asked_axis, ids)) == {axis}:
                    return (
                        f"Let x pick the column of {array.shown_name}, which {name} picked: a warp's threads are "
                        "neighbours in x, so they then touch neighbouring elements."
                    )
    return f"Let x pick what {name} picked, and the other way round: a warp's threads are neighbours in x."


def _what_to_exchange(context: Context, axis: int, is_whole: bool) -> str:
    """Returns the start of a sentence, in the words of the kernel's language."""
    if any((call.callee or "").startswith("_Z") for call in calls_that_ask(context, _ALL_QUERIES)):
        functions = "get_global_id, get_local_id and their like" if is_whole else "get_local_id and get_local_size"
        return f"Exchange the dimensions 0 and {axis} in {functions}"
    variables = "threadIdx, blockDim, blockIdx and gridDim" if is_whole else "threadIdx and blockDim"
    return f"Exchange .x and .{'xyz'[axis]} in {variables}"


def _exchanged(shape: Sequence[int], axis: int) -> list[int]:
    sizes = list(shape)
    sizes[0], sizes[axis] = sizes[axis], sizes[0]
    return sizes


def _sizes(shape: Sequence[int], axis: int, separator: str = "×") -> str:
    return separator.join(map(str, shape if axis == 2 or shape[2] > 1 else shape[:2]))
