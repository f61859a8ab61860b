"""How C's parameters and results become those of the IR, as `ir/signature.py` describes them."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.frontend.sema.representation import lane_type, machine_type
from toolchain.frontend.sema.symbols import Function
from toolchain.frontend.sema.types import (
    INT,
    RESTRICT,
    VOID,
    WORD,
    ArrayType,
    ComplexType,
    FunctionType,
    IntegerType,
    RecordType,
    Type,
    VectorType,
)
from toolchain.ir import types as ir
from toolchain.ir.signature import Param, Signature

_MOST_BYTES_AS_WORDS = 64
_MOST_RESULT_BYTES = 16


class Passing(NamedTuple):
    signature: Signature
    spans: list[slice]  # the parameters that each argument becomes
    has_result_pointer: bool


def of_call(result: Type, arguments: Sequence[Type], is_variadic: bool) -> Passing:
    params: list[Param] = []
    results: tuple[ir.Type, ...] = ()
    if result.is_scalar:
        results = (widened(result),)
    elif isinstance(result, ComplexType):
        results = (widened(result.element),) * 2
    elif isinstance(lane_type(result), IntegerType) and result.size <= _MOST_RESULT_BYTES:
        results = tuple(_words(result))
    elif result is not VOID:
        params.append(Param(ir.PTR, sret=result.size))
    has_result_pointer = bool(params)
    word = len(params)
    spans = []
    for ctype in arguments:
        own = _params(ctype)
        if is_pair_aligned(ctype) and word % 2 and own:
            params += [] if ctype.is_scalar else [Param(ir.I32)]
            word += 1
        spans.append(slice(len(params), len(params) + len(own)))
        params += own
        word += sum([param.words for param in own])
    return Passing(Signature(tuple(params), results, is_variadic), spans, has_result_pointer)


def of_declaration(ctype: FunctionType) -> Passing:
    return of_call(ctype.result, ctype.parameters or (), ctype.is_variadic or ctype.parameters is None)


def of_definition(function: Function) -> Passing:
    assert isinstance(function.type, FunctionType)
    passing = of_call(result_of(function), passed_types(function), function.type.is_variadic)
    params = list(passing.signature.params)
    for variable, span in zip(function.parameters, passing.spans, strict=True):
        if variable.quals & RESTRICT:
            params[span.start] = params[span.start]._replace(noalias=True)
    return passing._replace(signature=passing.signature._replace(params=tuple(params)))


def result_of(function: Function) -> Type:
    """A `void main` still gives the start-up code an exit status."""
    assert isinstance(function.type, FunctionType)
    return INT if function.type.result is VOID and function.is_main else function.type.result


def passed_types(function: Function) -> Sequence[Type]:
    return function.old_style_parameters or [each.type for each in function.parameters]


def widened(scalar: Type) -> ir.Type:
    return ir.I32 if scalar.size < WORD else machine_type(scalar)


def is_pair_aligned(ctype: Type) -> bool:
    return ctype.alignment > WORD and not ctype.runtime_size


def _params(ctype: Type) -> list[Param]:
    if ctype.is_scalar:
        return [Param(widened(ctype))]
    if ctype.runtime_size or ctype.size > _MOST_BYTES_AS_WORDS:  # one of unknown size is passed by address
        return [Param(ir.PTR, byval=ctype.size)]
    return [Param(word) for word in _words(ctype)]


def _words(ctype: Type) -> list[ir.Type]:
    return [_word_at(ctype, offset) for offset in range(0, ctype.size, WORD)]


def _word_at(ctype: Type, offset: int) -> ir.Type:
    """A float or a pointer keeps its type, so that the optimiser sees one value on both sides."""
    while not ctype.is_scalar:
        if isinstance(ctype, (ArrayType, VectorType, ComplexType)):
            ctype = ctype.element
            offset %= ctype.size
            continue
        assert isinstance(ctype, RecordType)
        field = next((each for each in ctype.fields if 0 <= offset - each.offset < each.type.size), None)
        if field is None:
            return ir.I32
        ctype, offset = field.type, offset - field.offset
    return machine_type(ctype) if ctype.size == WORD and not offset else ir.I32
