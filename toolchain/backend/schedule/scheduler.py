"""List scheduling, before allocation and across blocks.

Each cycle issues the ready instruction that starts the longest chain. A cycle that would stall takes a pure
instruction or a load from a later block, and a later block's divide or square root starts as soon as it can.
Results stay pending from a block into its likeliest successor.
"""

from toolchain.backend.finish.hazards import MOST_IN_FLIGHT
from toolchain.backend.mir.code import FIRST_VIRTUAL, MBlock, MFunction, MInst
from toolchain.backend.mir.effects import IMMOVABLE, READS_MAIN
from toolchain.backend.mir.pseudo import CALL
from toolchain.backend.schedule.graph import Node, Run, build_graph
from toolchain.backend.schedule.repeats import Repeats
from toolchain.backend.schedule.speculation import CERTAIN, Candidate, Speculation
from toolchain.backend.schedule.usage import Usage
from toolchain.target.units import DIVIDER

_NEVER = 1 << 60
_PLACES = 4096  # more than a window holds, so that the order of the text only breaks ties
_DIVIDE_URGENCY = 12  # as a height: one that starts late leaves nothing to cover its wait
_WORTH_OF_ANY = 12  # as a height: a likely candidate beats an urgent one
_CALL_CYCLES = 16  # a guess at the least that a call takes
_WASTED_DIVIDE = 3  # in cycles: more than its own, since a whole core shares one divider


def run(function: MFunction) -> bool:
    _Scheduler(function).run()
    return True


class _Candidates:
    """The instructions of later blocks that one block may run speculatively."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.divides = [each for each in candidates if each.node.inst.op.is_divide]
        self.others = [each for each in candidates if not each.node.inst.op.is_divide]
        self.past_a_guard = [each for each in self.others if CERTAIN <= each.chance < 1]
        self.taken = 0

    def divides_worth(self, head_start: int) -> list[Candidate]:
        """Those that gain more by starting that many cycles early than they lose when they are not needed."""
        return [
            each
            for each in self.divides
            if each.chance * min(head_start, each.node.latency - each.distance)
            >= (1 - each.chance) * _WASTED_DIVIDE
        ]


class _Scheduler:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._latencies = function.machine.latencies
        self._divide_latency = function.machine.units[DIVIDER].latency
        # Looking only so far ahead bounds the registers that reordering takes.
        self._window = function.machine.features.registers // 2 - 8
        self._ready = [0] * FIRST_VIRTUAL + [_NEVER] * (function.register_count - FIRST_VIRTUAL)
        for register in function.literals:
            self._ready[register] = 0
        self._usage = Usage(function)
        self._runs = _build_runs(function)
        self._speculation = Speculation(function, self._runs)
        self._repeats = Repeats()
        self._block = function.blocks[0]
        self._time = 0
        self._out: list[MInst] = []
        self._unread_loads: set[int] = set()
        self._divides_end = 0

    def run(self) -> None:
        preds = self._function.predecessors()
        end_times: dict[MBlock, int] = {}
        for block in self._function.blocks:
            done = [pred for pred in preds[block] if pred in end_times]
            likeliest = max(done, key=lambda pred: pred.edge_frequency(block), default=None)
            self._time = end_times[likeliest] if likeliest else 0
            if len(done) < len(preds[block]):  # what is pending before a loop delays only its first trip
                self._time += self._divide_latency
            for phi in block.phis:
                self._ready[phi.dest] = self._ready[phi.sources[likeliest]] if likeliest else 0
            self._schedule_block(block)
            end_times[block] = self._time
        self._repeats.rename(self._function)

    def _schedule_block(self, block: MBlock) -> None:
        self._out, self._unread_loads, self._divides_end = [], set(), 0
        self._block = block
        self._usage.enter(block)
        for nodes, closer in self._runs[block]:
            later = _Candidates(self._speculation.candidates(block) if closer is block.end else [])
            self._schedule_run(nodes, closer, later)
            self._issue(closer)
            if closer.op is CALL:
                self._time += _CALL_CYCLES
        self._usage.leave(block)
        block.insts = self._out[:-1]

    def _schedule_run(self, nodes: list[Node], closer: MInst, later: _Candidates) -> None:
        left = sum(not node.is_done for node in nodes)
        horizon = len(nodes) - left + self._window
        free = [node for node in nodes[: horizon + 1] if not node.unmet and not node.is_done]
        while left:
            node, soonest = self._choose(free)
            if hoisted := self._instead_of(later, node, left):
                self._take(hoisted, is_speculative=True)
            elif node:
                free.remove(node)
                free += [each for each in self._take(node) if each.index <= horizon]
                left, horizon = left - 1, horizon + 1
                free += [each for each in nodes[horizon : horizon + 1] if not each.unmet and not each.is_done]
            else:
                self._time = self._time + 1 if later.others else soonest  # one of them may be ready sooner
        if not self._block.insts:  # a guard with no work of its own can wait for a cycle that nothing fills
            while hoisted := self._best_candidate(later, later.past_a_guard):
                self._take(hoisted, is_speculative=True)
        self._fill_before(closer, later)

    def _choose(self, free: list[Node]) -> tuple[Node | None, int]:
        """The best of the nodes that can issue now, or else the time at which one can."""
        ready, time = self._ready, self._time
        best, best_rank, soonest = None, -_NEVER, _NEVER
        for node in free:
            inst = node.inst
            start = 0
            for use in inst.uses:
                if ready[use] > start:
                    start = ready[use]
            if start > time:
                soonest = min(soonest, start)
                continue
            rank = (node.height + _DIVIDE_URGENCY * inst.op.is_divide) * _PLACES - node.index
            if rank > best_rank and self._should_defer(node):
                rank -= _NEVER // 2
            if rank > best_rank:
                best, best_rank = node, rank
        return best, soonest

    def _should_defer(self, node: Node) -> bool:
        if node.inst.effect == READS_MAIN and len(self._unread_loads) >= MOST_IN_FLIGHT - 3:
            return True
        return not node.feeds_a_divide and self._usage.forces_a_copy(node.inst)

    def _instead_of(self, later: _Candidates, own: Node | None, left: int) -> Node | None:
        """An instruction of a later block that is a better use of this cycle than our own."""
        if own and later.past_a_guard:
            urgent = [each for each in later.past_a_guard if each.node.height > own.height]
            if hoisted := self._best_candidate(later, urgent):
                return hoisted
        if own and (own.height > self._divide_latency or not later.divides):
            return None
        divides = later.divides_worth(max(left, self._divides_end - self._time) + 1)
        return self._best_candidate(later, divides if own else divides + later.others)

    def _best_candidate(self, later: _Candidates, candidates: list[Candidate]) -> Node | None:
        if later.taken >= self._window:
            return None
        ready, time = self._ready, self._time
        best, best_worth = None, 0.0
        for node, chance, _, blockers in candidates:
            worth = chance * chance * (node.height + _WORTH_OF_ANY)
            if worth > best_worth and not node.is_done:
                for use in node.inst.uses:
                    if ready[use] > time:
                        break
                else:
                    is_free = not node.unmet and all(each.is_done for each in blockers)
                    if is_free and not self._usage.forces_a_copy(node.inst):
                        best, best_worth = node, worth
        later.taken += best is not None
        return best

    def _fill_before(self, end: MInst, later: _Candidates) -> None:
        """Use the cycles in which the branch would wait, then cover any divide that is under way."""
        until = max([self._ready[use] for use in end.uses], default=0)
        while True:
            divides = later.divides_worth(max(until - self._time, 0) + 1)
            is_waiting = self._time < until
            if hoisted := self._best_candidate(later, divides + later.others if is_waiting else divides):
                self._take(hoisted, is_speculative=True)
            elif is_waiting:
                self._time += 1
            else:
                break
        until = self._divides_end - 2
        if self._time < until:
            certain = [each for each in later.others + later.divides if each.chance >= CERTAIN]
            while self._time < until and (hoisted := self._best_candidate(later, certain)):
                self._take(hoisted, is_speculative=True)

    def _take(self, node: Node, is_speculative: bool = False) -> list[Node]:
        """Issue it, and return the nodes that this frees."""
        node.is_done = True
        inst = node.inst
        if original := self._repeats.original_of(inst, self._block):
            self._ready[inst.defs[0]] = self._ready[original]
            self._usage.issue(inst)
        else:
            self._issue(inst)
            if is_speculative:
                self._repeats.note_hoisted(inst, self._block)
        freed = []
        for follower in node.followers:
            follower.unmet -= 1
            if not follower.unmet:
                freed.append(follower)
        return freed

    def _issue(self, inst: MInst) -> None:
        ready = self._ready
        for use in inst.uses:
            self._time = max(self._time, ready[use])
        latency = self._latencies.get(inst.op, 1)
        for dest in inst.defs:
            if dest >= FIRST_VIRTUAL:
                ready[dest] = self._time + latency
        if inst.op.is_divide:
            self._divides_end = self._time + latency
        self._unread_loads.difference_update(inst.uses)
        if inst.effect == READS_MAIN:
            self._unread_loads.add(inst.defs[0])
        self._usage.issue(inst)
        self._out.append(inst)
        self._time += 1


def _build_runs(function: MFunction) -> dict[MBlock, list[Run]]:
    """Each block's runs, with the barrier or the block's end that closes each."""
    runs: dict[MBlock, list[Run]] = {}
    wanted: set[int] = set()
    for block in reversed(function.blocks):
        runs[block] = []
        insts: list[MInst] = []
        for inst in (*block.insts, block.end):
            if inst.effect == IMMOVABLE or inst is block.end:
                runs[block].append((build_graph(function.machine, insts, inst, wanted), inst))
                insts = []
            else:
                insts.append(inst)
        for node in runs[block][0][0]:
            wanted.update(node.inst.uses)
    return runs
