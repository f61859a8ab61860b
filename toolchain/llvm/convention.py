"""How LLVM's parameters and results become those of our IR, as `ir/signature.py` describes them.

clang has already cut structs into words. What is left is to widen narrow integers, to pad before an 8-aligned
`byval`, and to pass an aggregate as its leaves.
"""

from typing import NamedTuple

from toolchain.ir.builder import Builder
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import I32, I64, IntType, Type
from toolchain.ir.values import Value, undef
from toolchain.llvm import types as llvm
from toolchain.llvm.attributes import Attributes


class Formal(NamedTuple):
    """A parameter, an argument or a result, as LLVM declares it."""

    type: llvm.Type
    attributes: Attributes


class Prototype:
    def __init__(self, result: Formal, parameters: list[Formal], variadic: bool) -> None:
        self.result = result
        self.parameters = parameters
        self._starts = []  # where each parameter's leaves begin in the signature
        params: list[Param] = []
        word = 0
        for type_, attributes in parameters:
            if attributes.byval and (attributes.align or attributes.byval.align) >= 8 and word % 2:
                params.append(Param(I32))
                word += 1
            self._starts.append(len(params))
            for _, leaf in type_.leaves:
                param = _param(leaf, attributes)
                params.append(param)
                word += param.words + (word % 2 if param.type.bits == 64 else 0)
        results = tuple(_widened(leaf) for _, leaf in result.type.leaves)
        self.signature = Signature(tuple(params), results, variadic)

    def pass_arguments(self, build: Builder, arguments: list[list[Value]]) -> list[Value]:
        values: list[Value] = [undef(I32)] * len(self.signature.params)
        for formal, start, leaves in zip(self.parameters, self._starts, arguments, strict=True):
            values[start : start + len(leaves)] = widen(build, formal, leaves)
        return values

    def receive_arguments(self, build: Builder, values: list[Value]) -> list[list[Value]]:
        return [
            narrow(build, formal, values[start : start + len(formal.type.leaves)])
            for formal, start in zip(self.parameters, self._starts, strict=True)
        ]


def widen(build: Builder, formal: Formal, leaves: list[Value]) -> list[Value]:
    signed = "signext" in formal.attributes.words
    return [build.resize(leaf, _widened(leaf.type), signed) for leaf in leaves]


def narrow(build: Builder, formal: Formal, values: list[Value]) -> list[Value]:
    return [build.resize(value, leaf) for value, (_, leaf) in zip(values, formal.type.leaves, strict=True)]


def _widened(type_: Type) -> Type:
    if isinstance(type_, IntType) and type_.bits < 64:
        return I32 if type_.bits <= 32 else I64
    return type_


def _param(leaf: Type, attributes: Attributes) -> Param:
    byval, sret = (type_.size if type_ else 0 for type_ in (attributes.byval, attributes.sret))
    return Param(_widened(leaf), byval, sret, noalias="noalias" in attributes.words and not byval)
