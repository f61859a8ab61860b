"""Under -g, lists for the linker where a finished function's lines start, and where its variables are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from toolchain.assembler.assemble import instructions_in
from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.notes import Note, Storage
from toolchain.backend.mir.pseudo import ASM, CALL
from toolchain.backend.variables.delay_slots import Upsets
from toolchain.backend.variables.expressions import Expressions, Holders
from toolchain.ir.marks import ANY_MEMORY, Mark, Term, VariableKey, frames_in_common, is_equal, is_same_line
from toolchain.ir.module import Variable
from toolchain.support.debug_entries import Entry, entry, spans_text


def list_variables(code: MFunction, written: list[MInst], placement: Entry) -> None:
    """`written` is its code in order. The new entries count instructions from its start."""
    lister = _Lister(code)
    found: defaultdict[tuple[str, tuple[tuple[str, int | str], ...]], list[int]] = defaultdict(list)
    seen: set[MInst] = set()  # the end of a block may take several instructions
    address = 0
    for before, inst in zip([None, *written], written, strict=False):
        call = before if before and before.op is CALL else None
        for tag, attributes in lister.facts(inst, call, is_repeated=inst in seen):
            found[tag, tuple(attributes.items())].append(address)
        seen.add(inst)
        address += _length(code, inst)
    placement.attributes["size"] = address
    for (tag, pairs), addresses in found.items():
        placement.children.append(entry(tag, **dict(pairs), at=spans_text(addresses)))


def _length(code: MFunction, inst: MInst) -> int:
    if inst.op is not ASM:
        return 1
    return len(instructions_in(code.machine, inst.text.replace("%=", "0").replace("%%", "%")))


_Fact = tuple[str, dict[str, int | str]]


class _Lister:
    def __init__(self, code: MFunction) -> None:
        self._trusts_registers = not code.returns_twice
        self._upsets = Upsets(code)
        self._expressions = Expressions(code)
        self._starts = {inst: lines for block in code.blocks for inst, lines in self._first_of_lines(block)}

    def _note(self, inst: MInst) -> Note | None:
        """If it holds."""
        note = inst.note
        return (
            note if note and note.origin and note.origin.mark and note not in self._upsets.hoisted else None
        )

    def _first_of_lines(self, block: MBlock) -> Iterator[tuple[MInst, list[Mark]]]:
        """A line starts at the first of its instructions that runs just when it would in the source."""
        started: set[Mark] = set()
        is_written = block.end.op.flow != "jump" or block.end.uses
        for inst in filter(None, (*block.insts, block.end if is_written else None, block.slot)):
            note = self._note(inst)
            if note and note.origin and note.origin.mark and note.is_at_home and inst.position:
                depth = frames_in_common(inst.position, note.origin.mark.position)
                lines = [each for each in note.origin.lines if len(each.position.inlined) < depth]
                if lines := [each for each in lines if each not in started]:
                    started.update(lines)
                    yield inst, lines

    def facts(self, inst: MInst, call: MInst | None, is_repeated: bool) -> Iterator[_Fact]:
        """`call` is the one whose delay slot this is."""
        note = None if is_repeated else self._note(inst)
        upset = self._upsets.places.get(inst, set())
        starts = self._starts.get(inst, []) if note else []
        stale = self._stale(inst, note) | upset
        for line in starts:
            hidden = len(inst.position.inlined if inst.position else ()) - len(line.position.inlined)
            yield "stop", {"kind": line.kind, "hidden": hidden}
        # A debugger asks at a call's slot what was stale as the callee began.
        at_call = self._stale(call, self._note(call)) | (stale if note else set()) if call else stale
        for name in sorted(_names(at_call)):
            yield "stale", {"symbol": name}
        if note:
            holders = self._holders(inst, note, upset)
            for (depth, number), term in sorted(_values(inst, note, starts).items()):
                if text := self._expressions.of(term, holders, stale):
                    yield "value", {"depth": depth, "number": number, "location": text}

    def _stale(self, inst: MInst, note: Note | None) -> set[Storage]:
        mark = note and note.origin and note.origin.mark
        is_own = mark and inst.position and is_same_line(inst.position, mark.position)
        return set(note.stale) if note and is_own else {ANY_MEMORY}

    def _holders(self, inst: MInst, note: Note, upset: Collection[Storage]) -> Holders:
        """A register is best, since `set var` then has its effect; but at a call, what the callee spares."""
        places = [each for each in note.holdings if each not in upset and self._trusts_registers]
        lost = note.writes if inst.op is CALL else ()
        places.sort(key=lambda each: (each not in lost, isinstance(each, int) and each))
        return {name: place for place in places for name in note.holdings[place]}


def _values(inst: MInst, note: Note, starts: Iterable[Mark]) -> Mapping[VariableKey, Term]:
    """Of the calls that it has in common with its mark. A line that starts here must agree."""
    assert note.origin and note.origin.mark
    mark = note.origin.mark
    frames = frames_in_common(inst.position, mark.position) if inst.position else 0
    values = {key: term for key, term in mark.values.items() if key[0] < frames}
    for line in starts:
        depth = len(line.position.inlined)
        values = {
            key: term
            for key, term in values.items()
            if key[0] > depth or is_equal(line.values.get(key), term)
        }
    return values


def _names(stale: Collection[Storage]) -> list[str]:
    """The empty one stands for all memory."""
    return [""] if ANY_MEMORY in stale else [each.name for each in stale if isinstance(each, Variable)]
