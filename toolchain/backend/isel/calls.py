"""Selects a function's entry, its calls and its returns."""

from toolchain.backend.convention import SCRATCH, STANDARD
from toolchain.backend.isel.context import Context
from toolchain.backend.isel.memory import base_and_offset
from toolchain.backend.lower.arguments import WORDS_SELECTED
from toolchain.backend.mir.code import UNDEFINED, Address, Immediate, MInst, add_immediates
from toolchain.backend.mir.effects import IMMOVABLE
from toolchain.backend.mir.pseudo import CALL, ENTER, RETURN, TAIL_CALL
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function, Symbol
from toolchain.ir.types import TupleType, results_of
from toolchain.ir.values import Value
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position
from toolchain.target.instruction import Instruction
from toolchain.target.registers import ARGUMENT_AREA, LINK, STACK_POINTER, mask_of


def declare_objects(context: Context) -> None:
    """Give each value that is the address of something in the frame its stack object."""
    code = context.function
    function = code.source
    in_registers = len(context.conventions.of(function).arguments)
    word = 0
    for param, arg in zip(function.signature.params, function.args, strict=True):
        if param.byval and word + param.words <= in_registers:
            context.objects[arg] = code.new_object(4 * param.words, 8)
        elif param.byval:
            context.objects[arg] = code.incoming_word(word)
        word += param.words
    for inst in function.instructions():
        if inst.op is ops.ALLOCA and inst.users:
            context.objects[inst] = code.new_object(*inst.allocation)
        elif inst.op is ops.VA_START:
            context.objects[inst] = code.incoming_word(word)


def enter(context: Context, link: int) -> None:
    code = context.function
    function = code.source
    places = context.conventions.of(function).argument_registers(function.signature)
    code.homes, code.selected, code.argument_registers = context.objects, context.wanted, places
    received = {LINK: link}
    word = 0
    for param, arg in zip(function.signature.params, function.args, strict=True):
        if param.byval:
            for index, place in enumerate(places[word : word + param.words]):
                received[place] = part = code.new_register()
                _store(context, part, code.base, Address(context.objects[arg], 4 * index))
        elif arg in context.wanted and word < len(places):
            received[places[word]] = context.wanted[arg]
        elif arg in context.wanted:
            _load(context, context.wanted[arg], code.base, Address(code.incoming_word(word)))
        word += param.words
    entry = MInst(
        ENTER,
        list(received.values()),
        position=context.position,
        effect=IMMOVABLE,
        fixed_defs=tuple(received),
    )
    context.out.insert(0, entry)


def call(context: Context, inst: Inst) -> None:
    callee = inst.args[0]
    convention = context.conventions.of(callee)
    if inst.signature.must_tail:
        need = f"a fixed list of at most {len(convention.arguments)} argument words, and a return after it"
        raise ToolError(f"this 'musttail' call cannot be a jump, which needs {need}", inst.position)
    passed = _pass_arguments(context, inst)
    if not isinstance(callee, Symbol):
        passed[SCRATCH[1]] = context.register(callee)
    elif "returns_twice" in callee.attributes:
        context.function.returns_twice = True

    # Code from the 2014 backend may store its register arguments in their places, so those are kept too.
    if convention is STANDARD or inst.signature.words > len(convention.arguments):
        _reserve(context, inst.signature.words)
    count, places = len(results_of(inst.type)), convention.result_registers(results_of(inst.type))
    _reserve(context, count - len(places))
    users = (
        [(user.result_index, user) for user in inst.users]
        if isinstance(inst.type, TupleType)
        else [(0, inst)]
    )
    wanted = [(index, context.wanted[user]) for index, user in users if user in context.wanted]
    received = [(places[index], dest) for index, dest in wanted if index < len(places)]

    made = _transfer(CALL, passed, context.position, callee if isinstance(callee, Symbol) else None)
    made.clobbers = context.conventions.clobbers(callee) | mask_of([*passed, LINK])
    made.defs, made.fixed_defs = [dest for _, dest in received], tuple(place for place, _ in received)
    context.out.append(made)
    for index, dest in wanted:
        if (word := index - len(places)) >= 0:
            _load(context, dest, STACK_POINTER, ARGUMENT_AREA + 4 * word)


def _pass_arguments(context: Context, inst: Inst) -> dict[int, int]:
    """Store the words that go in memory, and give the value for each register."""
    signature = inst.signature
    places = context.conventions.of(inst.args[0]).argument_registers(signature)
    passed = {}
    first = 0
    for param, arg in zip(signature.params, inst.args[1:], strict=True):
        for word in range(first, first + min(param.words, WORDS_SELECTED)):
            value = _load_word(context, arg, word - first) if param.byval else context.source(arg)
            if word < len(places):
                passed[places[word]] = value
            if (word >= len(places) or signature.variadic) and value != UNDEFINED:
                _store(context, value, STACK_POINTER, ARGUMENT_AREA + 4 * word)
        first += param.words
    return passed


def _load_word(context: Context, pointer: Value, index: int) -> int:
    base, offset = base_and_offset(context, pointer)
    moved: Immediate | None = add_immediates(offset, 4 * index)
    assert moved is not None
    return context.compute(context.machine.roles.load_word.name, base, imm=moved)


def _load(context: Context, dest: int, base: int, offset: Immediate) -> None:
    context.emit(context.machine.roles.load_word.name, dest, (base,), offset)


def _store(context: Context, value: int, base: int, offset: Immediate) -> None:
    context.emit(context.machine.roles.store_word.name, None, (value, base), offset)


def _transfer(
    op: Instruction, passed: dict[int, int], position: Position | None, callee: Symbol | None = None
) -> MInst:
    """`passed` has the value for each fixed register."""
    return MInst(op, uses=list(passed.values()), position=position, fixed_uses=tuple(passed), callee=callee)


def _reserve(context: Context, words: int) -> None:
    context.function.outgoing_size = max(context.function.outgoing_size, 4 * words)


def leave(context: Context, inst: Inst, link: int) -> MInst:
    code = context.function
    places = context.conventions.of(code.source).result_registers(code.source.signature.results)
    for word, value in enumerate(inst.args[len(places) :]):
        place = Address(code.incoming_word(word))
        _store(context, context.register(value), code.base, place)
    results = {place: context.source(value) for place, value in zip(places, inst.args, strict=False)}
    return _transfer(RETURN, {LINK: link, **results}, context.position)


def tail_call_before(context: Context, ret: Inst) -> Inst | None:
    """The call that this return only passes on, if a jump can do for both."""
    code, conventions = context.function, context.conventions
    inst = ret.prev
    while inst and inst.op is ops.EXTRACT:
        inst = inst.prev
    if not inst or inst.op is not ops.CALL:
        return None
    callee, signature = inst.args[0], inst.signature
    if signature.variadic or not (signature.must_tail or _may_choose_to_jump(context, callee)):
        return None
    ours, theirs = conventions.of(code.source), conventions.of(callee)
    reserved_for_us = code.source.signature.words if ours is STANDARD else 0
    fits = (
        signature.words <= len(theirs.arguments)
        and (theirs is not STANDARD or signature.words <= reserved_for_us)
        and len(signature.results) <= min(len(ours.results), len(theirs.results))
        and not (conventions.clobbers(callee) | mask_of(theirs.argument_registers(signature)))
        & ours.preserved
        and all(_is_result(value, inst, index) for index, value in enumerate(ret.args))
    )
    given, wanted = (
        theirs.result_registers(signature.results),
        ours.result_registers(code.source.signature.results),
    )
    return inst if fits and given[: len(ret.args)] == wanted[: len(ret.args)] else None


def _may_choose_to_jump(context: Context, callee: Value) -> bool:
    code = context.function
    if code.source.module.options.opt_level in ("0", "1") or context.objects or code.base != STACK_POINTER:
        return False
    return isinstance(callee, Function) and "returns_twice" not in callee.attributes


def _is_result(value: Value, inst: Inst, index: int) -> bool:
    if value is inst:
        return index == 0
    return (
        isinstance(value, Inst)
        and value.op is ops.EXTRACT
        and (value.args[0], value.result_index) == (inst, index)
    )


def tail_call(context: Context, inst: Inst, link: int) -> MInst:
    callee = inst.args[0]
    passed = {LINK: link, **_pass_arguments(context, inst)}
    if not isinstance(callee, Symbol):
        passed[SCRATCH[1]] = context.register(callee)
    jump = _transfer(TAIL_CALL, passed, inst.position, callee if isinstance(callee, Symbol) else None)
    jump.clobbers = context.conventions.clobbers(callee)
    return jump
