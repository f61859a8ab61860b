"""Putting a copy of a function's body in place of a call."""

from collections import Counter
from collections.abc import Iterable

from toolchain.edit.cloning import ValueMap, copy_blocks, copy_instructions
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import reverse_postorder, split_before
from toolchain.ir.code import Argument, Block, Inst, Slot
from toolchain.ir.module import Function
from toolchain.ir.slots import LARGE_SLOT
from toolchain.ir.types import PTR, VOID, TupleType, results_of
from toolchain.ir.values import Value, i32, undef
from toolchain.support.source import InlinedCall, abridged

# A smaller slot will probably become registers, unless it is shared with a body that lets its address escape.
_SMALLEST_SHARED = 64


class Splicer:
    """Inlines calls of one function. No two of them run at once, so their large stack slots are shared."""

    def __init__(self, caller: Function) -> None:
        self._caller = caller
        # By kind and number, since a body may have several alike. All large slots are of the kind None.
        self._shared: dict[tuple[Slot | None, int], Inst] = {}
        self.frame_growth = 0
        self.has_spliced = False

    def splice(self, call: Inst, callee: Function) -> None:
        self.has_spliced = True
        nesting = None
        if self._caller.module.options.debug:
            from toolchain.edit.marks import Nesting

            nesting = Nesting(call, callee)
        values = self._bind(call, callee)
        build = Builder.before(call)
        insts = callee.instructions()
        saved = build.emit(ops.STACK_SAVE, PTR) if any(i.op is ops.STACK_ALLOC for i in insts) else None
        old_blocks = len(self._caller.blocks)
        if len(callee.blocks) == 1 and insts[-1].op is ops.RETURN:
            body = [inst for inst in insts[:-1] if inst not in values]
            copy_instructions(body, call.block, call, values)
            self._place(callee, (values[inst] for inst in body), call)
            results = [values.get(arg, arg) for arg in insts[-1].args]
        else:
            results = self._splice_blocks(call, callee, values)
        if nesting:
            nesting.finish(
                values, [each for each in self._caller.blocks[old_blocks:] if each is not call.block]
            )
        if saved:
            Builder.before(call).emit(ops.STACK_RESTORE, VOID, (saved,))
        replace_results(call, results)

    def _bind(self, call: Inst, callee: Function) -> ValueMap:
        """The caller's values for the callee's arguments and slots."""
        values: ValueMap = {}
        for arg, param, given in zip(callee.args, callee.signature.params, call.args[1:], strict=True):
            values[arg] = given
            if param.byval:
                values[arg] = copy = self._new_slot(Slot(param.byval, 8), call)
                Builder.before(call).emit(ops.MEMCPY, VOID, (copy, given, i32(param.byval)), False)
        slots = [inst for inst in callee.entry.insts if inst.op is ops.ALLOCA]
        taken: Counter[Slot | None] = Counter()
        for inst in slots:
            wanted = inst.allocation
            kind = None if wanted.size >= LARGE_SLOT else wanted
            taken[kind] += 1
            if shared := self._shared.get((kind, taken[kind])):
                self.frame_growth += max(wanted.size - shared.allocation.size, 0)
                shared.attr = shared.allocation.with_room_for(wanted)
            values[inst] = slot = shared or self._new_slot(wanted, inst)
            if wanted.size >= _SMALLEST_SHARED:
                self._shared[kind, taken[kind]] = slot
        return values

    def _new_slot(self, slot: Slot, origin: Inst) -> Inst:
        self.frame_growth += slot.size
        entry = self._caller.entry
        return entry.insert(Inst(ops.ALLOCA, PTR, (), slot, (), origin.position), entry.first)

    def _splice_blocks(self, call: Inst, callee: Function, values: ValueMap) -> list[Value]:
        head = call.block
        tail = split_before(self._caller, call)
        copies = copy_blocks(self._caller, reverse_postorder(callee), values)
        self._place(callee, (inst for block in copies.values() for inst in block.insts), call)
        Builder(head, position=call.position).jump(copies[callee.entry])
        returned: list[tuple[Block, list[Value]]] = []
        for block in copies.values():
            terminator = block.terminator
            if terminator.op is ops.RETURN:
                returned.append((block, terminator.args))
                terminator.erase()
                Builder(block, position=terminator.position).jump(tail)
        build = Builder.before(call)
        types = results_of(call.type)
        if not returned:
            return [undef(type_) for type_ in types]
        return [
            build.phi(type_, [(block, args[n]) for block, args in returned]) for n, type_ in enumerate(types)
        ]

    def _place(self, callee: Function, copies: Iterable[Value], call: Inst) -> None:
        """Give the copies the positions that a backtrace or a profile should show."""
        insts, site = (copy for copy in copies if isinstance(copy, Inst)), call.position
        if "artificial" in callee.attributes:  # the user's line, and not one in a header's small wrapper
            for inst in insts:
                inst.position = site
        elif site and self._caller.module.options.debug:
            outer = (InlinedCall(callee.name, site._replace(inlined=())), *site.inlined)
            for inst in insts:
                if own := inst.position:
                    inst.position = own._replace(inlined=abridged(own.inlined + outer))


def bind_argument(function: Function, argument: Argument, value: Value) -> None:
    """Replace it by the constant that every caller gives."""
    if argument.origin and argument.users:
        from toolchain.ir.debugging import note_constant

        note_constant(function, argument, value)
    argument.replace_uses(value)


def replace_results(call: Inst, results: list[Value]) -> None:
    """Erase a call, and give its users these values."""
    if isinstance(call.type, TupleType):
        for extract in list(call.users):
            extract.replace_with(results[extract.result_index])
    call.replace_with(results[0] if results else undef(call.type))
