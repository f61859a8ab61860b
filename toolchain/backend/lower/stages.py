"""Chooses the slice of a loop that gains most by running a trip ahead, among those that may."""

from collections.abc import Iterable

from toolchain.analysis.aliases import Aliases, clobber_of, location_of
from toolchain.analysis.costs import code_size, latency, size_of, takes_long
from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_speculatable
from toolchain.analysis.threads import is_observable
from toolchain.edit.cloning import can_copy
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value
from toolchain.support.records import record

_LARGEST_LOOP = 300
_MOST_DEPTHS = 4
_LEAST_GAIN = 4  # cycles for each trip
_LEAST_SHARE = 0.04  # of a trip
_REGISTERS_PER_RESULT = 6
_ANYWHERE = 1 << 32


@record
class Stage:
    phis: list[Inst]  # of the header
    insts: list[Inst]  # in the order in which they run


def waits_in_header(loop: Loop, function: Function) -> bool:
    machine = function.machine
    return loop.height == 1 and any(takes_long(inst.op, machine) for inst in loop.header.insts)


def best_stage(loop: Loop, flow: Flow) -> Stage | None:
    if not waits_in_header(loop, flow.function) or len(loop.latches) != 1:
        return None
    end = loop.latches[0].terminator
    if end.op is not ops.BRANCH or all(target in loop for target in end.blocks):
        return None
    if code_size(loop.blocks) > _LARGEST_LOOP or not can_copy(loop.blocks):
        return None
    if any(inst.op is ops.ASM for block in loop.blocks for inst in block.insts):  # which may define a label
        return None
    return _Stages(loop, flow).best()


class _Stages:
    def __init__(self, loop: Loop, flow: Flow) -> None:
        self._loop, self._latch = loop, loop.latches[0]
        self._machine = flow.function.machine
        self._aliases = Aliases(flow.function)
        self._insts = [inst for block in loop.blocks for inst in block.insts]
        self._clobbers = list(filter(None, map(clobber_of, self._insts)))
        self._on_every_trip = {
            block for block in loop.blocks if flow.dominators.dominates(block, self._latch)
        }
        self._may_stop_early = len(loop.exits) > 1 or any(inst.op.effect == "opaque" for inst in self._insts)
        self._header = [inst for inst in loop.header.insts if inst.op is not ops.PHI]
        # The other blocks are what a slow result can wait behind. Some run only on some trips.
        self._after_header = sum(
            code_size([block]) * (1 if block in self._on_every_trip else 0.5)
            for block in loop.blocks
            if block is not loop.header
        )

    def best(self) -> Stage | None:
        """Tries a cut just before, and just after, the slow operations at each depth."""
        stalls = self._longest_chain(self._header) - _size(self._header)
        trip = _size(self._header) + stalls + self._after_header
        best, most = None, max(_LEAST_GAIN, _LEAST_SHARE * trip)
        for slow in self._slow_by_depth()[:_MOST_DEPTHS]:
            for roots in ([arg for inst in slow for arg in inst.args], slow):
                stage = self._slice(roots)
                if stage and (gain := stalls - self._waste(stage)) >= most:
                    best, most = stage, gain
        return best

    def _slow_by_depth(self) -> list[list[Inst]]:
        """The header's slow operations, by how many others each must wait for in turn."""
        depths: dict[Value, int] = {}
        levels: dict[int, list[Inst]] = {}
        for inst in self._header:
            depths[inst] = max([depths.get(arg, 0) for arg in inst.args], default=0)
            if takes_long(inst.op, self._machine):
                levels.setdefault(depths[inst], []).append(inst)
                depths[inst] += 1
        return list(levels.values())

    def _slice(self, roots: Iterable[Value]) -> Stage | None:
        members = self._needed_by([*roots, self._latch.terminator.args[0]])
        if any(map(is_observable, members)):  # which keep their order only if all of them go
            members = self._needed_by([*members, *filter(is_observable, self._insts)])
        if not all(map(self._may_run_ahead, members)):
            return None
        ordered = [inst for inst in self._insts if inst in members]
        phis = [inst for inst in ordered if inst.op is ops.PHI]
        return Stage(phis, ordered[len(phis) :])

    def _needed_by(self, roots: list[Value]) -> set[Inst]:
        """The roots and what they need from the loop, in this trip or an earlier one."""
        members: set[Inst] = set()
        while roots:
            value = roots.pop()
            if isinstance(value, Inst) and value.block in self._loop and value not in members:
                members.add(value)
                roots += value.args
        return members

    def _may_run_ahead(self, inst: Inst) -> bool:
        if inst.op is ops.PHI:
            return inst.block is self._loop.header
        if inst.block not in self._on_every_trip or inst.op in (ops.ADDC, ops.EXTRACT):
            return False
        if is_speculatable(inst):
            return True
        if self._may_stop_early or inst.has_side_effects:
            return False
        if inst.op not in ops.LOADS:
            return inst.op.shape == "int-binary"
        # Offsets tell two accesses apart only within one trip.
        place = location_of(inst)._replace(start=-_ANYWHERE, end=_ANYWHERE)
        return is_observable(inst) or not any(
            self._aliases.may_change(each, place) for each in self._clobbers
        )

    def _waste(self, stage: Stage) -> float:
        """The stalls that would be left in each trip, and the copies that would be added."""
        members = {*stage.phis, *stage.insts}
        rest = [inst for inst in self._header if inst not in members]
        longest = max(
            self._longest_chain(rest),
            self._longest_chain(stage.insts),
            self._longest_chain(stage.insts, to_last_result=True) - self._after_header,
        )
        readers = [[user for user in inst.users if user not in members] for inst in members]
        if sum(map(bool, readers)) * _REGISTERS_PER_RESULT > self._machine.features.registers:
            return _ANYWHERE
        copies = sum(not all(map(self._reads_early, users)) for users in readers)
        return max(longest - _size(rest) - _size(stage.insts), 0) + copies

    def _reads_early(self, user: Inst) -> bool:
        """Whether it is done with a value before the next trip's takes the register, or is no reader."""
        return user is self._latch.terminator or takes_long(user.op, self._machine)

    def _longest_chain(self, insts: list[Inst], to_last_result: bool = False) -> int:
        """The cycles until the last of them could issue, if each waited only for its operands."""
        ready: dict[Value, int] = {}
        longest = 0
        for inst in insts:
            start = max([ready.get(arg, 0) for arg in inst.args], default=0)
            ready[inst] = start + latency(inst.op, self._machine) * size_of(inst)
            longest = max(longest, ready[inst] if to_last_result else start + 1)
        return longest


def _size(insts: list[Inst]) -> int:
    return sum(map(size_of, insts))
