"""Checks an allocation and the code rewritten from it, after Fallin's checker for Cranelift's allocator.

It follows which SSA values each register and stack slot holds, along every path. Each instruction must then
find in its registers the values that it named before. Nothing here trusts the allocator's live ranges.
"""

from collections.abc import Hashable, Sequence

from toolchain.backend.convention import SCRATCH
from toolchain.backend.mir.code import UNDEFINED, Address, MBlock, MFunction, MInst, Place, StackObject
from toolchain.backend.mir.printer import Printer
from toolchain.backend.mir.pseudo import ENTER
from toolchain.support.diagnostics import ToolError
from toolchain.target.registers import COUNT, mask_of, registers_in

Values = frozenset[Hashable]
Contents = dict[Place, Values]
_NOTHING: Values = frozenset()


class Checker:
    """Made while the function is still in SSA form; `check` follows the rewrite."""

    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._roles = function.machine.roles
        self._volatile = (function.allocatable | mask_of(SCRATCH)) & ~(1 << function.base)
        self._places = list(function.places)
        self._phis = {block: list(block.phis) for block in function.blocks}
        insts = [inst for block in function.blocks for inst in (*block.insts, block.end)]
        self._originals = {inst: inst.copy() for inst in insts}
        self._enter = next(inst.copy() for inst in insts if inst.op is ENTER)
        # A copy is the value that it copies, and a constant is the same value wherever it is made.
        self._aliases: dict[int, Hashable] = {
            register: ("constant", value)
            for register, value in (function.literals | function.constants).items()
        }
        for inst in insts:
            if inst.op is self._roles.move:
                self._aliases[inst.defs[0]] = self._value(inst.uses[0])
        self._faults: list[tuple[MInst, int]] = []

    def check(self) -> None:
        entering = self._solve()
        for block, contents in entering.items():
            self._faults.clear()
            self._through(block, contents)
            for inst, register in self._faults:
                printer = Printer(self._function)
                raise ToolError(
                    f"in the code of '{self._function.name}': '{printer.instruction(inst)}' in "
                    f"{printer.label(block)} does not find {printer.register(register)} where it looks"
                )

    def _solve(self) -> dict[MBlock, Contents]:
        """What each place holds on every way into each block."""
        function = self._function
        preds = function.predecessors()
        start: Contents = {register: frozenset({register}) for register in range(COUNT)}
        self._define(start, self._enter.defs, self._enter.fixed_defs)
        entering = {function.blocks[0]: start}
        work = dict.fromkeys(entering)
        while work:
            block = next(iter(work))
            del work[block]
            leaving = self._through(block, entering[block])
            source = block if block in self._phis else preds[block][0]  # the rewrite splits edges
            for target in dict.fromkeys(block.targets):
                arriving = self._with_phis(leaving, source, target)
                if (known := entering.get(target)) is not None:
                    common = {place: known[place] & arriving.get(place, _NOTHING) for place in known}
                    arriving = {place: values for place, values in common.items() if values}
                if arriving != known:
                    entering[target], work[target] = arriving, None
        return entering

    def _with_phis(self, contents: Contents, pred: MBlock, block: MBlock) -> Contents:
        phis = self._phis.get(block, [])
        dests = {phi.dest for phi in phis}
        result = {place: values - dests for place, values in contents.items()}
        for phi in phis:
            place, source = self._places[phi.dest], phi.sources[pred]
            if source == UNDEFINED or self._value(source) in contents.get(place, _NOTHING):
                result[place] = result.get(place, _NOTHING) | {phi.dest}
        return result

    def _through(self, block: MBlock, entering: Contents) -> Contents:
        contents = dict(entering)
        for inst in (*block.insts, block.end):
            if inst in self._originals:
                self._run_original(inst, self._originals[inst], contents)
            else:
                self._run_inserted(inst, contents)
        if block.end.op.flow == "return":
            kept = registers_in(self._function.intact)
            self._faults += [(block.end, each) for each in kept if each not in contents.get(each, _NOTHING)]
        return contents

    def _run_original(self, inst: MInst, original: MInst, contents: Contents) -> None:
        wanted = [self._value(use) for use in original.uses]
        for register, value, use in zip(inst.uses, wanted, original.uses, strict=False):
            if use != UNDEFINED and value not in contents.get(register, _NOTHING):
                self._faults.append((inst, use))
        for result, source in inst.op.ties.items():
            if inst.defs[result] != inst.uses[source]:
                self._faults.append((inst, original.uses[source]))
        if inst.op.flow != "return":
            for register in registers_in(original.clobbers & self._volatile):
                contents.pop(register, None)
        self._define(contents, original.defs, inst.defs)

    def _define(self, contents: Contents, dests: Sequence[int], registers: Sequence[int]) -> None:
        for dest in dests:
            if dest not in self._aliases:  # what a loop's last trip made is now out of date
                contents.update({place: each - {dest} for place, each in contents.items() if dest in each})
        for register in registers:
            contents[register] = _NOTHING
        for dest, register in zip(dests, registers, strict=True):
            contents[register] |= {self._value(dest)}

    def _run_inserted(self, inst: MInst, contents: Contents) -> None:
        roles, lanes = self._roles, self._function.machine.lanes
        sources = [contents.get(use, _NOTHING) for use in inst.uses]
        if inst.op in (roles.move, lanes and lanes.move):
            contents[inst.defs[0]] = sources[0]
        elif inst.op in (roles.add_immediate, lanes and lanes.splat):
            contents[inst.defs[0]] = frozenset({("constant", inst.imm)})
        elif inst.op in (roles.load_word, lanes and lanes.load):
            contents[inst.defs[0]] = contents.get(_slot(inst), _NOTHING)
        elif inst.op in (roles.store_word, lanes and lanes.store):
            contents[_slot(inst)] = sources[0]

    def _value(self, register: int) -> Hashable:
        return self._aliases.get(register, register)


def _slot(access: MInst) -> StackObject:
    assert isinstance(access.imm, Address) and isinstance(access.imm.base, StackObject)
    return access.imm.base
