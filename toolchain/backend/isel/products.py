"""Turns products by constants into shifts and additions, while threads would wait for a multiplier."""

from toolchain.backend.contention import Contention
from toolchain.backend.mir.code import MFunction, MInst
from toolchain.target.registers import ZERO

# A mnemonic, and a shift's count. The other steps add or subtract the multiplicand.
_Step = tuple[str, int]


def run(function: MFunction) -> bool:
    machine = function.machine
    if not machine.features.barrel_shift:
        return False
    contention = Contention(function)
    product = machine.instructions["MULI"]
    choices = [
        (_steps(inst.imm), block.frequency, inst)
        for block in function.blocks
        for inst in block.insts
        if inst.op is product and isinstance(inst.imm, int) and abs(inst.imm) > 1
    ]
    expansions = {}
    for steps, frequency, inst in sorted(choices, key=lambda choice: (len(choice[0]), -choice[1])):
        is_free = len(steps) == 1
        is_worth_it = contention.is_bottleneck("INTMUL") and len(steps) < contention.cycles_per_use("INTMUL")
        if is_free or is_worth_it:
            expansions[inst] = _expanded(function, inst, steps)
            contention.uses["INTMUL"] -= frequency
            contention.instructions += frequency * (len(steps) - 1)
    for block in function.blocks:
        block.insts = [each for inst in block.insts for each in expansions.get(inst, (inst,))]
    return bool(expansions)


def _steps(factor: int) -> list[_Step]:
    """Horner's rule on the factor's non-adjacent form, which has the fewest digits that are not zero."""
    steps: list[_Step] = []
    while factor not in (1, -1):
        if factor % 2 == 0:
            zeros = (factor & -factor).bit_length() - 1
            steps.append(("bslli", zeros))
            factor >>= zeros
        elif factor % 4 == 1 or factor == 3:
            steps.append(("ADD", 0))
            factor -= 1
        else:
            steps.append(("SUB", 0))
            factor += 1
    if factor == -1:
        steps.append(("RSUB", 0))
    return steps[::-1]


def _expanded(function: MFunction, product: MInst, steps: list[_Step]) -> list[MInst]:
    rows = function.machine.instructions
    total = multiplicand = product.uses[0]
    insts = []
    for mnemonic, count in steps:
        other = () if count else (ZERO,) if mnemonic == "RSUB" else (multiplicand,)
        uses, total = (total, *other), function.new_register()
        insts.append(MInst(rows[mnemonic], (total,), uses, count, product.position))
    insts[-1].defs = product.defs
    return insts
