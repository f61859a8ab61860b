"""The dominator tree, by Cooper, Harvey and Kennedy's "A Simple, Fast Dominance Algorithm"."""

from toolchain.ir.cfg import reverse_postorder
from toolchain.ir.code import Block
from toolchain.ir.module import Function


class Dominators:
    """Covers the reachable blocks, and holds until an edge changes."""

    def __init__(self, function: Function) -> None:
        self.order = order = reverse_postorder(function)
        self.number = {block: n for n, block in enumerate(order)}
        parents = self._solve()
        self.parent = {block: order[parents[n]] for n, block in enumerate(order) if n}
        self.children: dict[Block, list[Block]] = {block: [] for block in order}
        for block, parent in self.parent.items():
            self.children[parent].append(block)

        # A subtree is a range of preorder numbers, which answers `dominates` at once.
        size = dict.fromkeys(order, 1)
        for block, parent in reversed(self.parent.items()):
            size[parent] += size[block]
        self.preorder: list[Block] = []
        pending = [order[0]]
        while pending:
            self.preorder.append(block := pending.pop())
            pending += reversed(self.children[block])
        self.spans = {block: (n, n + size[block]) for n, block in enumerate(self.preorder)}

    def _solve(self) -> list[int]:
        number = self.number
        # Latest first: the walk up from a long chain of predecessors then never starts over.
        preds = [
            sorted([number[p] for p in block.preds if p in number], reverse=True) for block in self.order
        ]
        parents = [0] + [-1] * (len(preds) - 1)
        changed = True
        while changed:
            changed = False
            for n in range(1, len(preds)):
                common = -1
                for pred in preds[n]:
                    if parents[pred] < 0:
                        continue
                    while common >= 0 and common != pred:
                        if common > pred:
                            common = parents[common]
                        else:
                            pred = parents[pred]
                    common = pred
                if parents[n] != common:
                    parents[n] = common
                    changed = True
        return parents

    def dominates(self, above: Block, below: Block) -> bool:
        """A block dominates itself."""
        start, end = self.spans[above]
        return start <= self.spans[below][0] < end
