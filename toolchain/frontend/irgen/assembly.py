"""An `asm` statement: its inputs are evaluated before it, and its outputs stored after."""

from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.places import Access
from toolchain.frontend.sema.assembly import Assembly
from toolchain.frontend.sema.representation import is_signed, machine_type
from toolchain.frontend.sema.symbols import variable_of
from toolchain.frontend.sema.typed import Place
from toolchain.frontend.sema.types import RecordType, Type
from toolchain.ir import types as ir
from toolchain.ir.inline_assembly import Operand, emit
from toolchain.ir.values import Value
from toolchain.support.diagnostics import ToolError


def generate(frame: Frame, statement: Assembly) -> None:
    operands: list[Operand] = []
    updated: list[Operand] = []  # an output that is also read is an input too, after all the others
    targets: list[tuple[Place, Access]] = []
    for number, each in enumerate(statement.operands):
        ctype = each.value.type
        if not each.is_result:
            value = _in_registers(frame, frame.value(each.value), ctype)
            operands.append(Operand(each.kind, value.type, value, each.register, each.tied_to))
            continue
        assert isinstance(each.value, Place)
        targets.append((each.value, target := Access(frame, each.value)))
        operands.append(Operand(each.kind, _type_in_registers(ctype), register=each.register))
        if each.is_also_read:
            value = _in_registers(frame, target.load(), ctype)
            updated.append(Operand(each.kind, value.type, value, tied_to=number))

    build = frame.build
    build.position = statement.at.position
    try:
        results = emit(build, statement.text, operands + updated, statement.clobbers, statement.is_volatile)
    except ValueError as error:
        raise ToolError(str(error), build.position) from None
    for (place, target), result in zip(targets, results, strict=True):
        frame.accesses.write(variable_of(place))
        if isinstance(place.type, RecordType):
            build.store(slot := frame.slot(place.type), result)
            result = slot
        target.store(result)


def _type_in_registers(ctype: Type) -> ir.Type:
    return ir.integer(8 * ctype.size) if isinstance(ctype, RecordType) else machine_type(ctype)


def _in_registers(frame: Frame, value: Value, ctype: Type) -> Value:
    if isinstance(ctype, RecordType):
        return frame.build.load(_type_in_registers(ctype), value)
    is_narrow = isinstance(value.type, ir.IntType) and value.type.bits < ir.I32.bits
    return frame.build.resize(value, ir.I32, is_signed(ctype)) if is_narrow else value
