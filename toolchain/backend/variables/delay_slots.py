"""Finds what filling the delay slots has made untrue of the notes that were taken before it.

An instruction in a slot has come from before its branch or after it. Between its old place and its new one,
what it writes is not as the notes say.
"""

from collections import defaultdict
from collections.abc import Iterator

from toolchain.backend.finish.slot_hoisting import REACH
from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.notes import Note, Storage
from toolchain.backend.mir.pseudo import CALL

_Pending = frozenset[tuple[object, Storage]]  # what has been written early, each with its writer's text


class Upsets:
    def __init__(self, code: MFunction) -> None:
        self.places: defaultdict[MInst, set[Storage]] = defaultdict(set)  # that are upset at each instruction
        self.hoisted: set[Note] = set()  # of those that may run early, of which no note holds
        self._in_line = {inst.note for block in code.blocks for inst in block.insts}
        for block in code.blocks:
            for passed, slot in _slots(block):
                self._trace_back(slot, passed)
        if self.hoisted:
            self._trace_forward(code)

    def _trace_back(self, slot: MInst, passed: list[MInst]) -> None:
        if not (note := slot.note):
            return
        followers = [n for n, each in enumerate(passed) if each.note and note.text in each.note.follows]
        since = passed[followers[0] :] if followers else []
        for inst in since:
            self.places[inst] |= note.writes
            if inst.note and inst.op is not CALL:
                self.places[slot] |= inst.note.writes
        is_late = (
            any(each.note and note in each.note.previous for each in since) and note not in self._in_line
        )
        if passed[-1].op.flow == "branch" and not is_late:
            self.hoisted.add(note)

    def _trace_forward(self, code: MFunction) -> None:
        on_entry: dict[MBlock, _Pending] = dict.fromkeys(code.blocks, frozenset())
        waiting = dict.fromkeys(reversed(code.blocks))
        while waiting:
            block, _ = waiting.popitem()
            pending = on_entry[block]
            for inst in (*block.insts, block.end, block.slot):
                if inst and inst.note:
                    pending = self._pass(inst, inst.note, pending)
            for target in block.targets:
                if not pending <= on_entry[target]:
                    on_entry[target] |= pending
                    waiting[target] = None

    def _pass(self, inst: MInst, note: Note, pending: _Pending) -> _Pending:
        """A write is settled once its old place has been passed, or its register is written again."""
        if pending:
            if note not in self.hoisted:
                pending = frozenset(each for each in pending if each[0] not in note.follows)
            self.places[inst].update(place for _, place in pending)
            pending = frozenset(each for each in pending if each[1] not in inst.defs)
        return pending.union((note.text, each) for each in note.writes) if note in self.hoisted else pending


def _slots(block: MBlock) -> Iterator[tuple[list[MInst], MInst]]:
    """Each with the instructions that it may have come down past, which end with its call or branch."""
    insts = [*block.insts, block.end]
    for index, inst in enumerate(insts):
        slot = insts[index + 1] if inst.op is CALL else block.slot if inst is block.end else None
        if slot:
            yield insts[max(index - REACH, 0) : index + 1], slot
