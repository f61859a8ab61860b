"""Makes a multiple of a register from other multiples of it, where a function is short of multipliers.

A core's threads share one multiplier among sixteen, so code that is thick with products waits for it.
"""

from typing import NamedTuple

from toolchain.backend.contention import Contention
from toolchain.backend.mir.code import FIRST_VIRTUAL, MBlock, MFunction, MInst
from toolchain.support.integers import exact_log2, signed

_CROWDED = 1 / 8  # the share of products from which two other instructions are better than one
_MOST_KNOWN = 16  # multiples of one register, which keeps the search short
_MOST_BASES = 96  # that a block inherits, which keeps the time linear
_FEWEST_REGISTERS = 96  # since each multiple lives longer


class _Linear(NamedTuple):
    """`register` holds `factor * base + offset`."""

    register: int
    base: int
    factor: int = 1
    offset: int = 0


class _Step(NamedTuple):
    mnemonic: str
    uses: tuple[int, ...]
    imm: int
    offset: int  # of its result


def run(function: MFunction) -> bool:
    features = function.machine.features
    if features.registers < _FEWEST_REGISTERS or not features.barrel_shift:
        return False
    contention = Contention(function)
    is_thick = contention.uses["INTMUL"] > _CROWDED * contention.instructions
    if not (is_thick or contention.is_bottleneck("INTMUL")):
        return False
    forms: dict[int, _Linear] = {}
    known: dict[MBlock | None, dict[int, tuple[_Linear, ...]]] = {None: {}}
    for block in function.blocks:
        known[block] = multiples = dict(known[block.idom]) if len(known[block.idom]) < _MOST_BASES else {}
        block.insts = [each for inst in block.insts for each in _rewrite(function, inst, forms, multiples)]
    return True


def _rewrite(
    function: MFunction, inst: MInst, forms: dict[int, _Linear], multiples: dict[int, tuple[_Linear, ...]]
) -> list[MInst]:
    if (
        inst.op.name not in ("ADDI", "MULI")
        or not isinstance(inst.imm, int)
        or min(*inst.uses, *inst.defs) < FIRST_VIRTUAL
    ):
        return [inst]
    dest, source = inst.defs[0], forms.get(inst.uses[0]) or _Linear(inst.uses[0], inst.uses[0])
    if inst.op.name == "ADDI":
        forms[dest] = source._replace(register=dest, offset=signed(source.offset + inst.imm))
        return [inst]
    wanted = forms[dest] = _Linear(
        dest, source.base, signed(source.factor * inst.imm), signed(source.offset * inst.imm)
    )
    earlier = multiples.get(source.base, ())
    multiples[source.base] = (wanted, *earlier[: _MOST_KNOWN - 1])
    steps = _steps(wanted, (source, _Linear(source.base, source.base), *earlier))
    step = min(steps, key=lambda step: step.offset != wanted.offset, default=None)
    if step is None:
        return [inst]
    rows = function.machine.instructions
    first = MInst(rows[step.mnemonic], (dest,), step.uses, step.imm, position=inst.position)
    if step.offset == wanted.offset:
        return [first]
    first.defs = (function.new_register(),)
    return [
        first,
        MInst(rows["ADDI"], (dest,), first.defs, signed(wanted.offset - step.offset), position=inst.position),
    ]


def _steps(wanted: _Linear, known: tuple[_Linear, ...]) -> list[_Step]:
    """The single instructions that give the wanted factor."""
    by_factor = {each.factor: each for each in known}
    steps = []
    for register, _, factor, offset in known:
        if factor == wanted.factor:
            steps.append(_Step("ADDI", (register,), signed(wanted.offset - offset), wanted.offset))
        if factor == -wanted.factor:
            steps.append(_Step("RSUBI", (register,), signed(wanted.offset + offset), wanted.offset))
        if factor and wanted.factor % factor == 0 and (count := exact_log2(wanted.factor // factor)):
            steps.append(_Step("bslli", (register,), count, signed(offset << count)))
        if other := by_factor.get(wanted.factor - factor):
            steps.append(_Step("ADD", (register, other.register), 0, signed(offset + other.offset)))
        if other := by_factor.get(factor - wanted.factor):
            steps.append(_Step("SUB", (register, other.register), 0, signed(offset - other.offset)))
    return steps
