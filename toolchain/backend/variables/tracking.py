"""Under -g, finds which values each register and spill slot holds, and leaves a `Note` on every instruction.

It is a forward data-flow pass, as LLVM's LiveDebugValues is, so a value lasts until it is overwritten.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping

from toolchain.backend.mir.code import Address, MBlock, MFunction, MInst
from toolchain.backend.mir.notes import Holdings, Note, Storage, object_at, slot_of
from toolchain.ir.marks import ANY_MEMORY
from toolchain.support.graphs import postorder
from toolchain.target.registers import COUNT, registers_in

_FOLLOWED = 3  # instructions: delay slots may take the one or two that come straight before another


def run(code: MFunction) -> bool:
    tracker = _Tracker(code)
    on_entry = tracker.solve()
    for block, holdings in on_entry.items():
        tracker.annotate(block, dict(holdings))
    preds = code.predecessors()
    for block in on_entry:
        _note_neighbours(block, preds)
    return False


class _Tracker:
    def __init__(self, code: MFunction) -> None:
        assert code.tracking
        self._code = code
        self._tracking = code.tracking
        self._addressed = set(code.homes.values())  # the objects that a pointer may reach

    def solve(self) -> dict[MBlock, Holdings]:
        """A value counts only if every path brings it, so one from an earlier trip of a loop never does."""
        entry = self._code.blocks[0]
        order = postorder([entry], lambda block: block.targets)[::-1]
        on_entry = {entry: self._entering(entry, {})}
        pending = {entry}
        while pending:
            for block in filter(pending.__contains__, order):
                pending.remove(block)
                holdings = dict(on_entry[block])
                for inst in block.insts:
                    self._run(inst, holdings)
                for target in dict.fromkeys(block.targets):
                    arriving, known = self._entering(target, holdings), on_entry.get(target)
                    if known is not None:
                        arriving = {
                            at: both for at in known if (both := known[at] & arriving.get(at, frozenset()))
                        }
                    if arriving != known:
                        on_entry[target] = arriving
                        pending.add(target)
        return on_entry

    def _entering(self, block: MBlock, holdings: Holdings) -> Holdings:
        holdings = dict(holdings)
        for place, name in self._tracking.at_entry.get(block, ()):
            holdings[place] = holdings.get(place, frozenset()) | {name}
        return holdings

    def _run(self, inst: MInst, holdings: Holdings) -> None:
        roles, slot = self._code.machine.roles, slot_of(inst)
        is_private = (
            slot and slot not in self._addressed and isinstance(inst.imm, Address) and not inst.imm.offset
        )
        source: Storage | None = None
        if inst.op is roles.move or (is_private and inst.op is roles.store_word):
            source = inst.uses[0]
        elif is_private and inst.op is roles.load_word:
            source = slot
        copied = holdings.get(source, frozenset()) if source is not None else frozenset()
        for place in _written(inst):
            holdings.pop(place, None)
        if slot and copied and inst.op is roles.store_word:
            holdings[slot] = copied
        names = self._tracking.results.get(inst, ())
        for index, register in enumerate(inst.defs):
            if held := copied.union(names[index : index + 1]):
                holdings[register] = held
                if slot and source is slot:
                    holdings[slot] = held

    def annotate(self, block: MBlock, holdings: Holdings) -> None:
        stores = self._tracking.stores
        waiting = sorted((stores[inst] for inst in block.insts if inst in stores), key=_number)
        done: list[tuple[int, Storage]] = []
        for inst in (*block.insts, block.end):
            origin = self._tracking.origin_of(inst)
            is_at_home = bool(origin and origin.inst.block is self._tracking.homes.get(block))
            stale: set[Storage] = set() if origin and origin.mark and is_at_home else {ANY_MEMORY}
            if origin and origin.mark:
                late = waiting[: bisect_left(waiting, origin.span.start, key=_number)]
                early = done[bisect_left(done, origin.span.stop, key=_number) :]
                stale.update(each for _, each in late + early)
                stale.update(object_at(self._code, each) for each in origin.mark.stale)
            writes = frozenset([*_written(inst), *stores.get(inst, ())[1:]])
            text = inst.op, inst.imm, tuple(inst.defs), tuple(inst.uses)
            inst.note = Note(origin, is_at_home, dict(holdings), frozenset(stale), writes, text)
            self._run(inst, holdings)
            if inst in stores:
                waiting.remove(stores[inst])
                insort(done, stores[inst], key=_number)


def _number(store: tuple[int, Storage]) -> int:
    return store[0]


def _written(inst: MInst) -> Iterator[Storage]:
    yield from inst.defs
    if inst.clobbers:
        yield from registers_in(inst.clobbers)
    if inst.op.indexed_operand in inst.op.results:
        yield from range(COUNT)
    if inst.op.writes == "local" and (slot := slot_of(inst)):
        yield slot


def _note_neighbours(block: MBlock, preds: Mapping[MBlock, list[MBlock]]) -> None:
    """So that it can be seen later which instructions have left their places for delay slots."""
    before = [each.note.text for each in _last_before(block, preds, _FOLLOWED) if each.note]
    notes = [inst.note for inst in (*block.insts, block.end) if inst.note]
    for index, note in enumerate(notes):
        note.previous = notes[max(index - _FOLLOWED, 0) : index]
        note.follows = {each.text for each in note.previous}.union(before if index < _FOLLOWED else ())


def _last_before(block: MBlock, preds: Mapping[MBlock, list[MBlock]], depth: int) -> Iterator[MInst]:
    for pred in preds[block]:
        yield from pred.insts[-_FOLLOWED:]
        if not pred.insts and depth:
            yield from _last_before(pred, preds, depth - 1)
