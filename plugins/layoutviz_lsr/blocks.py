"""Where new code can go: before a loop, and on an edge."""

from __future__ import annotations

from layoutviz.plugin import Block, Builder, Function, Instruction, Loop, control_flow


class Blocks:
    """`flow` is made anew whenever a block is added."""

    def __init__(self, function: Function) -> None:
        self.function, self.flow = function, control_flow(function)
        self._middles: dict[tuple[Block, Block], Block] = {}

    def before(self, loop: Loop[Block]) -> Instruction:
        """A point that is passed on the way into the loop, and lies in no other loop that could be avoided."""
        block = self.flow.immediate_dominator[loop.header]
        around = self.flow.innermost_loop.get(block)
        is_in_a_sibling = around is not None and loop.header not in around.blocks
        entries = set(self.flow.graph.pred[loop.header]) - loop.blocks
        return self.on_edge(block, loop.header) if is_in_a_sibling and entries == {block} else block.terminator

    def on_edge(self, source: Block, target: Block, *, split: bool = True) -> Instruction:
        """The last point on the way from `source` to `target`; with `split`, if possible one on no other way."""
        if (source, target) in self._middles:
            return self._middles[source, target].terminator
        if not split or source.terminator.opcode not in ("br", "switch") or set(source.successors) == {target}:
            return source.terminator
        middle = self._middles[source, target] = Block("lsr.edge")
        jump = Builder(middle).jump(target)
        jump.location = source.terminator.location
        source.terminator.targets = [middle if own is target else own for own in source.successors]
        for phi in target.phis:
            pairs = zip(phi.operands, phi.targets, strict=True)
            kept = [pair for pair in pairs if pair[1] is not source] + [(phi.incoming(source), middle)]
            phi.operands, phi.targets = [value for value, _ in kept], [block for _, block in kept]
        self.function.blocks.insert(self.function.blocks.index(target), middle)
        self.flow = control_flow(self.function)
        return jump

    def precedes(self, made: Instruction, point: Instruction) -> bool:
        if made.block is point.block:
            return made.block.instructions.index(made) < made.block.instructions.index(point)
        return self.flow.dominates(made.block, point.block)
