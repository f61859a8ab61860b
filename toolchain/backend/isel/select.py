"""Instruction selection: from prepared IR to machine code in SSA form, with one block for each block."""

from collections.abc import Callable

from toolchain.analysis.flow import flow_of
from toolchain.analysis.loops import Loop, Loops
from toolchain.backend.convention import FRAME_POINTER, Conventions
from toolchain.backend.frequency import Frequencies
from toolchain.backend.isel import arithmetic, calls, conditions, memory
from toolchain.backend.isel.context import Context
from toolchain.backend.isel.intrinsics import intrinsic
from toolchain.backend.mir.code import Address, JumpTable, MBlock, MFunction, MInst, MLoop, Phi
from toolchain.backend.mir.pseudo import JUMP, TABLE
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import I1
from toolchain.support.integers import signed, wrap
from toolchain.target.registers import mask_of
from toolchain.target.trax import HALT_ABORT


def _inline_assembly(context: Context, inst: Inst) -> None:
    from toolchain.backend.isel.inline_assembly import select

    select(context, inst)


# Rules that make one value in a given register.
_VALUES: dict[Op, Callable[[Context, Inst, int], None]] = {
    **dict.fromkeys(arithmetic.INTEGER, arithmetic.integer),
    **dict.fromkeys(arithmetic.FLOAT, arithmetic.floating),
    **dict.fromkeys(conditions.FLOAT, conditions.compare_floats),
    **{op: conditions.compare_integers for op in ops.BY_NAME.values() if op.shape == "int-compare"},
    ops.SUB: arithmetic.subtract,
    ops.SDIV: arithmetic.divide,
    ops.SREM: arithmetic.divide,
    ops.FABS: arithmetic.absolute,
    ops.ZEXT: conditions.extend,
    ops.SEXT: conditions.extend,
    ops.SELECT: conditions.select,
}
# Rules that have effects, or choose their own destinations.
_ACTIONS: dict[Op, Callable[[Context, Inst], None]] = {
    **dict.fromkeys(ops.LOADS, memory.load),
    **dict.fromkeys(ops.STORES, memory.store),
    ops.ADDC: arithmetic.add_with_carry,
    ops.STACK_ALLOC: memory.allocate,
    ops.STACK_SAVE: memory.save_stack,
    ops.STACK_RESTORE: memory.restore_stack,
    ops.CALL: calls.call,
    ops.INTRINSIC: intrinsic,
    ops.ASM: _inline_assembly,
}


def run(code: MFunction, conventions: Conventions | None = None) -> bool:
    """Fills an empty function from its source. `conventions` know of the functions compiled before it."""
    _Selector(code, conventions or Conventions(code.source.module)).run()
    return True


def _context_for(code: MFunction, conventions: Conventions) -> Context:
    if not conventions.vector_bank:
        return Context(code, conventions)
    from toolchain.backend.isel.vectors import VectorContext

    return VectorContext(code, conventions)


class _Selector:
    def __init__(self, code: MFunction, conventions: Conventions) -> None:
        self._function = function = code.source
        self._code = code
        code.allocatable = conventions.allocatable
        code.callee_saved = conventions.of(function).preserved & conventions.allocatable
        code.vector_bank = mask_of(conventions.vector_bank)
        self._context = _context_for(code, conventions)
        self._link = code.new_register()
        flow = flow_of(function)
        self._dominators, loops = flow.dominators, flow.loops
        self._frequencies = Frequencies(self._dominators, loops)
        self._blocks = {block: MBlock(self._frequencies.of[block]) for block in self._dominators.order}
        self._code.blocks = list(self._blocks.values())
        self._copy_structure(loops)

    def _copy_structure(self, loops: Loops) -> None:
        copies: dict[Loop | None, MLoop | None] = {None: None}
        for loop in reversed(loops.inner_first):
            copies[loop] = MLoop(self._blocks[loop.header], copies[loop.parent])
        for block, parent in self._dominators.parent.items():
            self._blocks[block].idom = self._blocks[parent]
            self._blocks[block].loop = copies[loops.innermost.get(block)]

    def run(self) -> None:
        context = self._context
        for block in self._blocks:
            for inst in block.insts:
                if inst.type is I1 and conditions.is_mask(context, inst):
                    context.masks.add(inst)
                elif inst.op in (ops.STACK_ALLOC, ops.STACK_RESTORE):
                    self._code.base = FRAME_POINTER
        calls.declare_objects(context)
        for block, machine_block in self._blocks.items():
            machine_block.phis = [Phi(context.register(phi)) for phi in block.phis]
        for block in reversed(self._blocks):
            self._select_block(block)

        context.out, context.position = [], self._function.position
        calls.enter(context, self._link)
        self._code.blocks[0].insts[:0] = context.out

    def _select_block(self, block: Block) -> None:
        context, wanted = self._context, self._context.wanted
        context.out, context.position = [], block.terminator.position
        self._feed_phis(block)
        inst = self._select_end(block.terminator, self._blocks[block]).prev
        backwards = context.out[::-1]
        while inst is not None and (op := inst.op) is not ops.PHI:
            dest = wanted.get(inst)
            if dest is not None or inst.has_side_effects:
                context.out, context.position = [], inst.position
                if context.select_vector(inst):
                    pass
                elif op in _ACTIONS:
                    _ACTIONS[op](context, inst)
                elif op is ops.EXTRACT:
                    context.register(inst.args[0])
                elif dest is not None:
                    is_logic = inst.type is I1 and op.shape == "int-binary"
                    (conditions.logic if is_logic else _VALUES[op])(context, inst, dest)
                backwards += reversed(context.out)
            inst = inst.prev
        self._blocks[block].insts = backwards[::-1]

    def _feed_phis(self, block: Block) -> None:
        context = self._context
        for succ in dict.fromkeys(block.succs):
            for phi, machine_phi in zip(succ.phis, self._blocks[succ].phis, strict=True):
                value = phi.incoming(block)
                source = (
                    conditions.as_one(context, value) if value in context.masks else context.source(value)
                )
                machine_phi.sources[self._blocks[block]] = source

    def _select_end(self, inst: Inst, block: MBlock) -> Inst:
        """Returns the first IR instruction that the block's end stands for."""
        context = self._context
        block.targets = [self._blocks[target] for target in inst.blocks]
        if inst.op is ops.RETURN:
            if call := calls.tail_call_before(context, inst):
                block.end = calls.tail_call(context, call, self._link)
                return call
            block.end = calls.leave(context, inst, self._link)
        elif inst.op is ops.UNREACHABLE:
            block.end = MInst(context.machine.roles.halt, imm=HALT_ABORT, position=inst.position)
        elif len(set(block.targets)) == 1:
            block.end, block.targets = MInst(JUMP, position=inst.position), block.targets[:1]
        elif inst.op is ops.BRANCH:
            self._select_branch(inst, block)
        else:
            self._select_table(inst, block)
        return inst

    def _select_table(self, switch: Inst, block: MBlock) -> None:
        context = self._context
        cases = dict(zip(switch.cases, block.targets[1:], strict=True))
        values = range(signed(switch.cases[0]), signed(switch.cases[-1]) + 1)
        table = JumpTable()
        add = context.machine.roles.add_immediate.name
        entry = context.compute(add, context.register(switch.args[0]), imm=Address(table, signed(-values[0])))
        block.end = MInst(TABLE, (), (entry,), Address(table), switch.position)
        block.targets = [cases.get(wrap(value), block.targets[0]) for value in values]

    def _select_branch(self, inst: Inst, block: MBlock) -> None:
        # A block with other predecessors is the one less able to follow this one.
        if_true, if_false = inst.blocks
        prefer = self._is_shared(if_true, inst.block) >= self._is_shared(if_false, inst.block)
        branch = conditions.branch(self._context, inst.args[0], prefer, block.loop is not None)
        block.end = MInst(self._context.row(branch.mnemonic), uses=branch.uses, position=inst.position)
        block.chance = self._frequencies.chances[inst.block][if_true if branch.when else if_false]
        if not branch.when:
            block.targets.reverse()

    def _is_shared(self, target: Block, source: Block) -> tuple[bool, bool]:
        if target.first is target.last and len(target.succs) == 1:
            target = target.succs[0]
        number = self._dominators.number
        return number[target] <= number[source], len(target.preds) > 1
