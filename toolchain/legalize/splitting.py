"""Replacing each value of an illegal type by a list of parts: what vectors and wide integers have in common.

Blocks are visited in reverse postorder, so every operand has its parts already, but for those of phis, which
are filled in last. A value of a type that stays is its own single part.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import islice

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Argument, Inst, Local
from toolchain.ir.module import Function
from toolchain.ir.signature import Param, Signature
from toolchain.ir.types import TupleType, Type
from toolchain.ir.values import Value, undef
from toolchain.legalize import table
from toolchain.legalize.editing import sweep

Parts = Sequence[Value]


class Splitter(ABC):
    def __init__(self, function: Function, builder: Builder) -> None:
        self.function = function
        self.builder = builder
        self._parts: dict[Value, Parts] = {}
        self._phis: list[tuple[Inst, list[Inst]]] = []

    @abstractmethod
    def part_types(self, type_: Type) -> Sequence[Type]: ...

    @abstractmethod
    def make_parts(self, value: Value) -> Parts:
        """The parts of a constant, or of a value whose type stays."""

    @abstractmethod
    def rewrite(self, inst: Inst, rule: table.Rule) -> Parts:
        """Emit what replaces an instruction, and return the parts of its result."""

    def params_for(self, param: Param, word: int) -> list[Param]:
        """What replaces a parameter that would start at this word. Padding may come before its parts."""
        types = self.part_types(param.type)
        return [param] if list(types) == [param.type] else [Param(type_) for type_ in types]

    def in_result_order(self, parts: Parts) -> Parts:
        return parts

    def parts(self, value: Value) -> Parts:
        return self._parts.get(value) or self.make_parts(value)

    def define(self, value: Local, parts: Parts) -> None:
        if len(parts) == 1 and parts[0].type is value.type:
            value.replace_uses(parts[0])
        elif parts:
            self._parts[value] = parts
            value.heir = value.heir or tuple(parts)

    def split(self, owner: str) -> None:
        """Rewrite every instruction for which the table has a rule of this pass."""
        remove_unreachable(self.function)
        self.rewrite_all(table.work_for(owner, self.function))

    def rewrite_all(self, work: list[tuple[Inst, table.Rule]]) -> None:
        """The blocks must be in reverse postorder."""
        self._split_arguments()
        replaced = []
        for inst, rule in work:
            self._move_to(inst)
            replaced += self._split_instruction(inst, rule)
        for old, new_phis in self._phis:
            for pred, value in zip(old.blocks, old.args, strict=True):
                self._move_to(pred.terminator)
                for phi, part in zip(new_phis, self.parts(value), strict=True):
                    phi.add_incoming(pred, part)
        for inst in replaced:
            inst.erase()
        sweep(self.function)

    def select(self, condition: Value, if_true: Parts, if_false: Parts) -> Parts:
        pairs = zip(if_true, if_false, strict=True)
        return [a if a is b else self.builder.select(condition, a, b) for a, b in pairs]

    def _move_to(self, inst: Inst) -> None:
        builder = self.builder
        builder.block, builder.anchor, builder.position = inst.block, inst, inst.position

    def _split_instruction(self, inst: Inst, rule: table.Rule) -> list[Inst]:
        """Returns the instructions that it made obsolete."""
        if inst.op is ops.CALL:
            return self._split_call(inst)
        if inst.op is ops.RETURN:
            self.builder.ret(*(part for arg in inst.args for part in self.in_result_order(self.parts(arg))))
        elif inst.op is ops.PHI:
            phis = [self.builder.emit(ops.PHI, type_) for type_ in self.part_types(inst.type)]
            self._phis.append((inst, phis))
            self.define(inst, phis)
        else:
            self.define(inst, self.rewrite(inst, rule))
        return [inst]

    def split_signature(self, old: Signature) -> tuple[Signature, list[list[Param]]]:
        """The new signature, and its parameters grouped by the one that they replace."""
        groups = []
        word = 0
        for param in old.params:
            groups.append(self.params_for(param, word))
            word += sum(each.words for each in groups[-1])
        params = tuple(param for group in groups for param in group)
        results = tuple(part for type_ in old.results for part in self.part_types(type_))
        return old._replace(params=params, results=results), groups

    def _split_arguments(self) -> None:
        function = self.function
        self._move_to(function.entry.first_non_phi)
        function.signature, groups = self.split_signature(function.signature)
        old_args, function.args = function.args, []
        for old, group in zip(old_args, groups, strict=True):
            if [param.type for param in group] == [old.type]:
                function.args.append(old)
            else:
                types = self.part_types(old.type)
                function.args += [Argument(param.type) for param in group[: -len(types)]]
                parts = [old.part(type_, word) for word, type_ in enumerate(types)]
                function.args += parts
                self.define(old, [*parts])

    def _split_call(self, old: Inst) -> list[Inst]:
        signature, groups = self.split_signature(old.signature)
        args: list[Value] = []
        for arg, group in zip(old.args[1:], groups, strict=True):
            parts = self.parts(arg)
            args += [*(undef(pad.type) for pad in group[: -len(parts)]), *parts]
        values = iter(self.builder.results(self.builder.call(old.args[0], signature, args)))
        results = [list(islice(values, len(self.part_types(type_)))) for type_ in old.signature.results]
        if not isinstance(old.type, TupleType):
            self.define(old, self.in_result_order(results[0]) if results else [])
            return [old]
        extracts = list(old.users)
        for extract in extracts:
            self.define(extract, self.in_result_order(results[extract.result_index]))
        return [*extracts, old]
