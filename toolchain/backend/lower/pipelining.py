"""Software pipelining: starts part of a loop's next trip while this one waits for a divide or a square root.

The part is a slice: some instructions with all that they need, and the test of whether there is a next trip.
It runs once before the loop and then a trip ahead, and a copy of the rest finishes the last trip. So nothing
runs that would not have. Each round makes one more stage; the scheduler then interleaves the stages.
"""

from toolchain.analysis.costs import code_size
from toolchain.analysis.loops import Loop
from toolchain.backend.lower.stages import Stage, best_stage, waits_in_header
from toolchain.edit.cloning import Duplicator, ValueMap, copy_instructions
from toolchain.edit.rewiring import erase_dead_code, flow_with_preheaders, keep_only_edge, reachable_flow
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function

_MOST_ROUNDS = 3
_MOST_GROWTH = 1000  # for one function


def run(function: Function) -> bool:
    count = len(function.blocks)
    budget = _MOST_GROWTH
    for _ in range(_MOST_ROUNDS):
        if not any(waits_in_header(loop, function) for loop in reachable_flow(function).loops.inner_first):
            break
        flow = flow_with_preheaders(function)
        plans = []
        for loop in flow.loops.inner_first:
            if (stage := best_stage(loop, flow)) and (size := code_size(loop.blocks)) <= budget:
                plans.append((loop, stage))
                budget -= size
        duplicator = Duplicator(function, may_fold=False)
        for loop, stage in plans:
            _run_ahead(loop, stage, duplicator)
        if not duplicator.finish():
            break
        erase_dead_code(function)
    return len(function.blocks) != count


def _run_ahead(loop: Loop, stage: Stage, duplicator: Duplicator) -> None:
    function, header = duplicator.function, loop.header
    (preheader,), (latch,) = loop.entries, loop.latches
    end = latch.terminator
    test, targets = end.args[0], list(end.blocks)
    (way_out,) = (target for target in targets if target is not header)
    first = _start_first_trip(stage, preheader, latch)

    # Both the preheader and a new latch go on to the loop if there is a trip after the one that they began.
    def go_on(block: Block, values: ValueMap) -> Block:
        to_last_trip = function.add_block()
        Builder(to_last_trip, position=end.position).jump(header)
        for phi in header.phis:
            phi.add_incoming(to_last_trip, phi.incoming(block))
        sides = [header if target is header else to_last_trip for target in targets]
        Builder(block, position=end.position).branch(values.get(test, test), sides[0], sides[1], end.likely)
        return to_last_trip

    new_latch = function.add_block()
    end.replace_target(header, new_latch)
    header.rename_incoming(latch, new_latch)
    preheader.terminator.erase()
    copies = duplicator.copy_for(loop.blocks, [go_on(preheader, first), go_on(new_latch, {})])
    keep_only_edge(copies[latch], way_out)
    keep_only_edge(latch, new_latch)


def _start_first_trip(stage: Stage, preheader: Block, latch: Block) -> ValueMap:
    """Copy the slice before the loop, and let the rest read its results a trip late. Returns the copies."""
    header = preheader.succs[0]
    first: ValueMap = {phi: phi.incoming(preheader) for phi in stage.phis}
    copy_instructions(stage.insts, preheader, preheader.terminator, first, may_fold=False)
    members = dict.fromkeys((*stage.phis, *stage.insts))
    readers = {value: [user for user in value.users if user not in members] for value in members}
    for phi in stage.phis:
        carried = phi.incoming(latch)
        phi.set_arg(phi.blocks.index(preheader), first.get(carried, carried))
    for value, users in readers.items():
        if not users:
            value.note_change()
        else:
            late = Builder(header).phi(value.type, [(preheader, first[value]), (latch, value)])
            value.note_change(late)
            for user in users:
                user.set_args(late if arg is value else arg for arg in user.args)
    _move_to_top(stage.insts, header)
    return first


def _move_to_top(insts: list[Inst], block: Block) -> None:
    for inst in reversed(insts):
        if inst is not block.first_non_phi:
            inst.move_before(block.first_non_phi)
