"""Names a piece of advice in a few plain words, such as "Pad the rows of B"."""

from __future__ import annotations

from collections.abc import Sequence

from layoutviz.pipeline import edits
from layoutviz.pipeline.context import Change
from layoutviz.units import counted, listed

_MOST_NAMES = 3
# For a bundled pass that changed nothing, or nothing that can be written in the source.
_BY_PASS = {
    "assume-aligned": "Tell the compiler what is aligned",
    "chunk-size": "Give each thread larger chunks",
    "fuse": "Fuse neighbouring loops",
    "gep-lowering": "Compute addresses with plain arithmetic",
    "huge-pages": "Use huge pages",
    "interchange": "Reorder the loops",
    "load-merging": "Merge neighbouring loads and stores",
    "lsr": "Step pointers in place of multiplying",
    "padding": "Pad the data",
    "struct-layout": "Rearrange the structs",
    "swap-axes": "Swap the thread indices",
    "swizzle": "Swizzle the columns",
    "tile": "Work in tiles",
}
_OBJECTS = "{objects}"  # stands for the names of all the objects that get the same kind of edit


def title_of(pass_names: Sequence[str], changes: Sequence[Change]) -> str:
    """Returns what the passes do, in their order. A plugin whose changes tell nothing goes by its name."""
    titles = []
    for name in pass_names:
        stated = _titles_of_edits([change for change in changes if change.pass_name == name])
        titles += stated or [_BY_PASS.get(name, name)]
    first, *others = titles
    return ", and ".join([first, *(title[0].lower() + title[1:] for title in others)])


def _titles_of_edits(changes: Sequence[Change]) -> list[str]:
    """Returns a title for each kind of edit. Of several edits to loops, the first stands for all."""
    objects_by_title: dict[str, list[str]] = {}
    loop_edits = [change.edit for change in changes if isinstance(change.edit, edits.ReorderLoops | edits.FuseLoops)]
    gaps_last = sorted(changes, key=lambda change: isinstance(change.edit, edits.Gap))
    for change in gaps_last:
        if change.edit not in loop_edits and (title := _title_of_edit(change.edit)):
            objects_by_title.setdefault(title, []).append(getattr(change.edit, "object", ""))
    titles = [
        title.replace(_OBJECTS, listed(list(dict.fromkeys(objects)), _MOST_NAMES))
        for title, objects in objects_by_title.items()
    ]
    if loop_edits:
        first = _title_of_edit(loop_edits[0])
        titles.append(
            first if len(loop_edits) == 1 else f"{first}, and change {counted(len(loop_edits) - 1, 'more place')}"
        )
    return titles


def _title_of_edit(edit: edits.Edit | None) -> str:
    match edit:
        case edits.PadRows():
            return f"Pad the rows of {_OBJECTS}"
        case edits.Gap():
            return "Put gaps between the arrays"
        case edits.Regroup() if len(edit.groups) == 1:
            return f"Reorder the fields of {_OBJECTS}"
        case edits.Regroup() if [name for name, _ in edit.groups] == ["hot", "cold"]:
            return f"Split the busy fields off {_OBJECTS}"
        case edits.Regroup():
            return f"Make an array of each field of {_OBJECTS}"
        case edits.SwizzleRows():
            return f"Swizzle the columns of {_OBJECTS}"
        case edits.UseHugePages():
            return f"Put {_OBJECTS} on huge pages"
        case edits.SpreadElements():
            return f"Give each element of {_OBJECTS} its own cache line"
        case edits.PartFields():
            return f"Move the fields of {_OBJECTS} apart"
        case edits.StartOnLine():
            return f"Start {_OBJECTS} on a new cache line"
        case edits.SetChunkSize():
            return f"Give threads chunks of {edit.iterations:,} iterations"
        case edits.ReorderLoops():
            return _title_of_reordering(edit)
        case edits.FuseLoops():
            return f"Fuse {len(edit.loops)} loops into one"
        case edits.SwapIndices():
            return f"Swap the thread indices x and {'xyz'[edit.axis]}"
        case edits.StateAlignments():
            return _BY_PASS["assume-aligned"]
    return ""


def _title_of_reordering(edit: edits.ReorderLoops) -> str:
    sizes = [edit.tiles[loop] for loop in edit.order if edit.tiles[loop]]
    if len(sizes) > 1:
        return f"Work in tiles of {' × '.join(map(str, sizes))}"
    if sizes:
        return f"Work in strips of {sizes[0]} along {edit.names[edit.tiles.index(sizes[0])]}"
    moved = [name for position, name in enumerate(edit.names) if edit.order[position] != position]
    if len(moved) == 2:
        return f"Swap the loops over {listed(moved)}"
    return f"Put the loops in the order {', '.join(edit.names[loop] for loop in edit.order)}"
