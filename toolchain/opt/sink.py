"""Moves an instruction down to the branch that needs it, so that other paths do not run it.

The scheduler can move it back up into a cycle that would be idle. Slow operations stay, to start early.
"""

from toolchain.analysis.addresses import is_read_only
from toolchain.analysis.aliases import clobber_of
from toolchain.analysis.costs import SLOW
from toolchain.analysis.flow import Flow
from toolchain.analysis.patterns import use_blocks
from toolchain.ir import ops
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.opt.editing import reachable_flow

_FURTHEST = 24  # in the dominator tree
_MOST_USERS = 16
_WIDEST_PHI = 256


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    sinker = _Sinker(flow)
    changed = False
    # Users move before their operands, which can then follow them.
    for block in reversed(flow.dominators.order):
        is_overwritten = False
        for inst in reversed(block.insts):
            op = inst.op
            if op.is_pure:
                if op is not ops.PHI and op is not ops.EXTRACT and op not in SLOW and inst.type.bits:
                    changed |= sinker.sink(inst, reads=False)
            elif op in ops.LOADS and not inst.attr:
                is_constant = is_read_only(inst.args[0])
                if is_constant or not is_overwritten:
                    changed |= sinker.sink(inst, reads=not is_constant)
            elif not is_overwritten and clobber_of(inst):
                is_overwritten = True
    return changed


class _Sinker:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._edge_sources: dict[Block, Block] = {}  # for the blocks that are put on edges here

    def sink(self, inst: Inst, reads: bool) -> bool:
        home, users = inst.block, inst.users
        if not 0 < len(users) <= _MOST_USERS:
            return False
        for user in users:
            if user.block is home or len(user.blocks) > _WIDEST_PHI:
                return False
        places = list(dict.fromkeys(block for user in users for block in use_blocks(user, inst)))
        if len(places) == 1 and (edge := self._edge_block(inst, places[0], reads)):
            target: Block | None = edge
        else:
            target = self._deepest_arm(home, [self._edge_sources.get(each, each) for each in places], reads)
        if target is None:
            return False
        inst.move_before(target.first_non_phi)
        return True

    def _edge_block(self, inst: Inst, place: Block, reads: bool) -> Block | None:
        """A block for the edge out of a loop along which alone the value is used."""
        if self._edge_sources.get(place) is inst.block:
            return place
        user = next(iter(inst.users))
        if reads or place is not inst.block or len(inst.users) > 1 or len(place.succs) != 2:
            return None
        loops = self._flow.loops
        if user.op is not ops.PHI or loops.depth(user.block) >= loops.depth(place):
            return None
        middle = split_edge(self._flow.function, place, user.block)
        self._edge_sources[middle] = place
        return middle

    def _deepest_arm(self, home: Block, places: list[Block], reads: bool) -> Block | None:
        """The last target of a branch that dominates the places, and is in no loop that `home` is not in."""
        dominators, innermost = self._flow.dominators, self._flow.loops.innermost
        own_loop = innermost.get(home)
        block, best = places[0], None
        for _ in range(_FURTHEST):
            if block is home:
                return best
            if reads and (len(block.preds) > 1 or (best and any(map(clobber_of, block.insts)))):
                best = None
            if (
                best is None
                and len(block.preds) == 1
                and all(dominators.dominates(block, each) for each in places)
            ):
                loop = innermost.get(block)
                is_arm = len(dominators.parent[block].succs) > 1
                if is_arm and (loop is own_loop or loop is None or (own_loop and loop is own_loop.parent)):
                    best = block
            block = dominators.parent[block]
        return None
