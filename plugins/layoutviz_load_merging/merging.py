"""The pass itself: it walks the blocks, and explains each merge and each refusal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from layoutviz.plugin import Aliasing, Context, Evolution, Function, Instruction, Pass, option
from layoutviz_load_merging.chains import Member, blocker, element_bytes, groups, pieces, runs
from layoutviz_load_merging.rewrite import merge


@dataclass(frozen=True)
class LoadMerging(Pass):
    """Joins loads, and stores, of neighbouring addresses into vector accesses."""

    strategy: Literal["chains"] = option(
        "chains", "Chains at constant distances, split by aliasing, contiguity and width."
    )
    stores: bool = option(True, "Merge stores as well as loads.", label="merge stores too")

    def apply(self, context: Context) -> None:
        if not context.target.vector_bits:
            context.missed(f"{context.target.title} has no vector loads or stores.")
            return
        merging = _Merging(context)
        for function in context.module.reachable_from(context.function):
            merging.run(function, ("load", "store") if self.stores else ("load",))
        if not merging.found_neighbours:
            context.missed(
                "No basic block has two scalar accesses to neighbouring addresses; unrolling a loop can expose some."
            )


def _named(instruction: Instruction) -> str:
    what = f"call to {instruction.callee}" if instruction.callee else instruction.opcode
    if instruction.source_text:
        what += f" {'to' if instruction.opcode == 'store' else 'of'} {instruction.source_text}"
    return f"the {what}" + (f" at line {instruction.location.line}" if instruction.location else "")


class _Merging:
    def __init__(self, context: Context) -> None:
        self.context, self.found_neighbours = context, False

    def run(self, function: Function, opcodes: tuple[str, ...]) -> None:
        evolution = Evolution(function, self.context.module.data_layout)
        aliasing = Aliasing(self.context.module, evolution)
        # Each group is checked against the block as the earlier ones left it: two moves, each safe alone, can cross.
        found = [group for block in evolution.flow.order for group in groups(block, aliasing) if len(group) > 1]
        pointers = [member.access.pointer for group in found for member in group]
        for group in found:
            size = element_bytes(group[0].access, aliasing) or 0
            if group[0].access.opcode in opcodes and any(len(run) > 1 for run in runs(group, size)):
                self.found_neighbours = True
                for chain in self._chains(group, size, aliasing):
                    for run in runs(chain, size):
                        self._merge_run(function, run, size)
        function.erase_if_dead(pointers)

    def _chains(self, group: list[Member], size: int, aliasing: Aliasing) -> list[list[Member]]:
        chains = [[group[0]]]
        for member in group[1:]:
            if other := blocker(chains[-1], member, aliasing):
                if any(abs(member.offset - earlier.offset) == size for earlier in chains[-1]):
                    doing = "touch the same bytes" if other.opcode in ("load", "store") else "use the same memory"
                    message = f"{_named(member.access)} stays apart from its neighbour: {_named(other)} may {doing}."
                    self.context.missed(message[0].upper() + message[1:], member.access)
                chains.append([])
            chains[-1].append(member)
        return chains

    def _merge_run(self, function: Function, run: list[Member], size: int) -> None:
        context = self.context
        for piece in pieces(run, size, context.target):
            first = piece[0].access
            if len(piece) > 1:
                subject = f" from {first.source_text}" if first.source_text else ""
                count = f"{len(piece)} {first.opcode}s of {first.accessed_type}{subject}"
                context.applied(f"{count} become one {8 * size * len(piece)}-bit {first.opcode}.", first)
                merge(context.module, function, piece)
            elif len(run) > 1:
                why = (
                    "it is left over"
                    if piece[0] is run[-1]
                    else "the target has no such vector access at its alignment"
                )
                message = f"{_named(first)} stays scalar: {why}."
                context.missed(message[0].upper() + message[1:], first)
