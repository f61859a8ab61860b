"""Moves an instruction down to the branch that needs it, so that other paths do not run it.

The scheduler can move it back up into a cycle that would be idle. Slow operations stay, to start early.
"""

from collections.abc import Iterable

from toolchain.analysis.addresses import is_read_only
from toolchain.analysis.aliases import clobber_of
from toolchain.analysis.costs import takes_long
from toolchain.analysis.flow import Flow
from toolchain.analysis.patterns import use_blocks
from toolchain.analysis.threads import is_observable
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.target.machine import Machine

_FURTHEST = 24  # in the dominator tree
_MOST_USERS = 16
_WIDEST_PHI = 256


def sink_code(function: Function) -> bool:
    flow = reachable_flow(function)
    sinker, machine = _Sinker(flow), function.machine
    changed = False
    # Users move before their operands, which can then follow them.
    for block in reversed(flow.dominators.order):
        passed = _Obstacles()
        for inst in reversed(block.insts):
            if inst.op.is_pure:
                changed |= _is_worth_sinking(inst, machine) and sinker.sink(inst)
            elif (
                inst.op in ops.LOADS
                and not inst.has_side_effects
                and not passed.hold(inst)
                and sinker.sink(inst)
            ):
                changed = True
            else:
                passed.add(inst)
    return changed


def _is_worth_sinking(inst: Inst, machine: Machine) -> bool:
    return inst.op not in (ops.PHI, ops.EXTRACT) and not takes_long(inst.op, machine) and inst.type.bits > 0


def _reads_what_may_change(inst: Inst) -> bool:
    return inst.op in ops.LOADS and not is_read_only(inst.args[0])


class _Obstacles:
    """What a load would have to move past."""

    def __init__(self, insts: Iterable[Inst] = ()) -> None:
        self._writes = self._is_observable = False
        for inst in insts:
            self.add(inst)

    def add(self, inst: Inst) -> None:
        self._writes = self._writes or clobber_of(inst) is not None
        self._is_observable = self._is_observable or is_observable(inst)

    def hold(self, load: Inst) -> bool:
        if is_observable(load):
            return self._is_observable
        return self._writes and _reads_what_may_change(load)


class _Sinker:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._edge_sources: dict[Block, Block] = {}  # for the blocks that are put on edges here

    def sink(self, inst: Inst) -> bool:
        home, users = inst.block, inst.users
        if not 0 < len(users) <= _MOST_USERS:
            return False
        for user in users:
            if user.block is home or len(user.blocks) > _WIDEST_PHI:
                return False
        places = list(dict.fromkeys(block for user in users for block in use_blocks(user, inst)))
        if len(places) == 1 and (edge := self._edge_block(inst, places[0])):
            target: Block | None = edge
        else:
            target = self._deepest_arm(inst, [self._edge_sources.get(each, each) for each in places])
        if target is None:
            return False
        inst.move_before(target.first_non_phi)
        return True

    def _edge_block(self, inst: Inst, place: Block) -> Block | None:
        """A block for the edge out of a loop along which alone the value is used."""
        if _reads_what_may_change(inst):
            return None
        if self._edge_sources.get(place) is inst.block:
            return place
        user = next(iter(inst.users))
        if place is not inst.block or len(inst.users) > 1 or len(place.succs) != 2:
            return None
        loops = self._flow.loops
        if user.op is not ops.PHI or loops.depth(user.block) >= loops.depth(place):
            return None
        middle = split_edge(self._flow.function, place, user.block)
        self._edge_sources[middle] = place
        return middle

    def _deepest_arm(self, inst: Inst, places: list[Block]) -> Block | None:
        """The last target of a branch that dominates the places, and is in no loop that `inst` is not in."""
        dominators, innermost = self._flow.dominators, self._flow.loops.innermost
        home, reads = inst.block, _reads_what_may_change(inst)
        own_loop = innermost.get(home)
        block, best = places[0], None
        for _ in range(_FURTHEST):
            if block is home:
                return best
            if reads and (len(block.preds) > 1 or (best and _Obstacles(block.insts).hold(inst))):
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
