"""Reads a function's body, an instruction at a time."""

from collections.abc import Callable
from functools import partial
from string import digits

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst, Slot
from toolchain.ir.module import Function
from toolchain.ir.slots import keep_address, share_slots
from toolchain.ir.types import I32, PTR, VectorType, lane_of, vector
from toolchain.ir.values import Const, Undef, Value, VectorConst, i32, undef
from toolchain.llvm import atomics
from toolchain.llvm import types as llvm
from toolchain.llvm.convention import Formal, Prototype, narrow, widen
from toolchain.llvm.intrinsics import Intrinsics, maths
from toolchain.llvm.lifetimes import Marker, lifetimes
from toolchain.llvm.metadata import Metadata
from toolchain.llvm.names import Names
from toolchain.llvm.operands import Operand, OperandReader
from toolchain.llvm.operations import OPERATIONS, CheckingBuilder
from toolchain.llvm.scanner import ReadError, symbol_name, text_of, unsupported
from toolchain.llvm.simd_loops import SimdLoops
from toolchain.support.integers import align_up
from toolchain.target.registers import STACK_ALIGNMENT

_EXCEPTIONS = ("invoke", "landingpad", "resume", "catchswitch", "catchpad", "cleanuppad")


# A line of a body: its block, the instruction that came before it there, and the index of its first token.
Line = tuple[Block, Inst | None, int]
Body = tuple[Function, list[Line], Names]


class BodyReader:
    def __init__(self, operands: OperandReader, metadata: Metadata) -> None:
        self._operands = operands
        self._scanner = operands.scanner
        self._types = operands.types
        self._metadata = metadata
        self._simd_loops = SimdLoops(operands.scanner, metadata)
        self._intrinsics = Intrinsics()
        self.build = CheckingBuilder(Block())
        self.bodies: list[Body] | None = None  # kept only where variables are to be described
        # Each gives the leaves of its result, or None if it has none.
        self._readers: dict[str, Callable[[], list[Value] | None]] = {
            **{name: partial(self._operation, name) for name in OPERATIONS},
            **dict.fromkeys(("tail", "notail"), self._marked_call),
            "musttail": partial(self._marked_call, must_tail=True),
            "call": self._call, "ret": self._return, "br": self._branch, "switch": self._switch,
            "indirectbr": self._computed_goto, "unreachable": self._unreachable, "phi": self._phi,
            "freeze": self._freeze, "frem": self._remainder,
            "alloca": self._alloca, "load": self._load, "store": self._store, "va_arg": self._next_argument,
            "atomicrmw": self._atomic_update, "cmpxchg": self._compare_exchange, "fence": self._fence,
            "extractvalue": self._extract_value, "insertvalue": self._insert_value,
            "extractelement": self._get_lane, "insertelement": self._set_lane, "shufflevector": self._shuffle,
        }  # fmt: skip

    def read(self, function: Function, prototype: Prototype, parameter_names: list[str | None]) -> None:
        """Read from `{` to `}`."""
        scanner = self._scanner
        self._lines: list[Line] = []
        self._function = self._intrinsics.function = function
        self._result = prototype.result
        self._markers: dict[Block, list[Marker]] = {}
        self._tail_results: list[Value] | None = None  # of a `musttail` call, for the `ret` after it
        self._names = names = Names()
        self._operands.local = names.use
        self.build.position = function.position
        scanner.expect("{")
        self.build.block = function.add_block()
        arguments = prototype.receive_arguments(self.build, [*function.args])
        for name, leaves in zip(parameter_names, arguments, strict=True):
            names.define(name, leaves)
        # An entry of our own holds the slots, and costs nothing once the optimiser has joined the two.
        block = self._label()
        self.build.jump(block)
        self._first_block = block
        while True:
            function.blocks.append(block)
            self.build.block = block
            while not block.is_terminated:
                self._instruction()
            if scanner.accept("}"):
                break
            block = self._label()
        names.resolve()
        if self._markers:
            share_slots(lifetimes(function, self._markers))
        if self.bodies is not None:
            self.bodies.append((function, self._lines, names))
        self.build.position = None

    def _label(self) -> Block:
        is_named = self._scanner.token.endswith(":")
        return self._names.place_block("%" + self._scanner.take()[:-1] if is_named else None)

    def _instruction(self) -> None:
        scanner = self._scanner
        if self.bodies is not None:
            self._lines.append((self.build.block, self.build.block.last, scanner.index))
        if scanner.token.startswith("#dbg"):
            scanner.take()
            scanner.skip_group()
            return
        location = self._metadata.attached("!dbg", scanner.index)
        if self.bodies is None:
            self.build.position = self._metadata.position(location) or self.build.position
        elif not any(
            word.startswith("@llvm.dbg.") for word in scanner.tokens[scanner.index : scanner.index + 4]
        ):
            self.build.position = self._metadata.nested_position(location) or self.build.position
        self._result_name = name = scanner.take() if scanner.following == "=" else None
        scanner.accept("=")
        word = scanner.take()
        if word not in self._readers:
            raise _unknown_instruction(word)
        leaves = self._readers[word]()
        if leaves is not None:
            self._names.define(name, leaves)
        while scanner.token == "," and (scanner.following == "align" or scanner.following[:1] == "!"):
            scanner.index += 2
            scanner.accept("!")
            scanner.skip_group()

    def _then_typed(self) -> Operand:
        self._scanner.expect(",")
        return self._operands.typed()

    def _then_scalar(self) -> Value:
        self._scanner.expect(",")
        return self._operands.typed_scalar()

    def _target(self) -> Block:
        self._scanner.expect("label")
        return self._names.block(self._scanner.take())

    # Arithmetic

    def _operation(self, name: str) -> list[Value]:
        return self._operands.operation(self.build.compute, name, is_constant=False).leaves

    def _remainder(self) -> list[Value]:
        self._operands.skip_flags()
        type_ = self._types.read()
        left = self._operands.scalar(type_)
        self._scanner.expect(",")
        return [maths("fmod", self.build, left, self._operands.scalar(type_))]

    def _freeze(self) -> list[Value]:
        return [self.build.unary(ops.FREEZE, leaf) for leaf in self._operands.typed().leaves]

    # Control flow

    def _return(self) -> None:
        leaves = (
            [] if self._scanner.token == "void" and self._is_plain_void() else self._operands.typed().leaves
        )
        if [leaf.type for leaf in leaves] != [leaf for _, leaf in self._result.type.leaves]:
            raise ReadError(f"'ret' does not give the function's type, '{self._result.type.name}'")
        passed_on, self._tail_results = self._tail_results, None
        self.build.ret(*(widen(self.build, self._result, leaves) if passed_on is None else passed_on))

    def _is_plain_void(self) -> bool:
        """Step over a `void`, unless it starts the type of a pointer to a function."""
        return self._scanner.following != "(" and self._scanner.accept("void")

    def _branch(self) -> None:
        scanner = self._scanner
        if scanner.token == "label":
            loop = self._metadata.attached("!llvm.loop", scanner.index)
            (header,) = self.build.jump(self._target()).blocks
            if loop and header.is_terminated and header.terminator.op is ops.BRANCH:
                self._simd_loops.mark(self._function.module, header.terminator, loop)
            return
        likely = self._metadata.likely_way(self._metadata.attached("!prof", scanner.index))
        condition = self._operands.typed_scalar()
        scanner.expect(",")
        if_true = self._target()
        scanner.expect(",")
        self.build.branch(condition, if_true, self._target(), likely)

    def _switch(self) -> None:
        scanner = self._scanner
        value = self._operands.typed_scalar()
        scanner.expect(",")
        default = self._target()
        scanner.expect("[")
        cases = {}
        while not scanner.accept("]"):
            case = self._operands.typed_scalar()
            if not isinstance(case, Const) or case.type is not value.type or case.bits in cases:
                raise ReadError(
                    f"each case of this 'switch' must be a different constant of type {value.type}"
                )
            scanner.expect(",")
            cases[case.bits] = self._target()
        self.build.switch(value, default, cases)

    def _computed_goto(self) -> None:
        scanner = self._scanner
        address = self.build.cast(ops.PTRTOINT, self._operands.typed_scalar(), I32)
        scanner.expect(",")
        scanner.expect("[")
        cases: dict[int, Block] = {}
        while scanner.goes_on("]", not cases):
            number = self._operands.label_number(self._function.name, scanner.following)
            cases[number] = self._target()
        if cases:
            self.build.switch(address, cases.popitem()[1], cases)
        else:
            self.build.unreachable()

    def _unreachable(self) -> None:
        self.build.unreachable()

    def _phi(self) -> list[Value]:
        scanner = self._scanner
        self._operands.skip_flags()
        type_ = self._types.read()
        incoming = {}  # LLVM repeats a predecessor for each of its edges
        while scanner.accept("["):
            leaves = self._operands.leaves(type_)
            scanner.expect(",")
            incoming[self._names.block(scanner.take())] = leaves
            scanner.expect("]")
            if scanner.token == "," and scanner.following == "[":
                scanner.take()
        return [
            self.build.emit(
                ops.PHI, leaf, [leaves[index] for leaves in incoming.values()], blocks=[*incoming]
            )
            for index, (_, leaf) in enumerate(type_.leaves)
        ]

    # Calls

    def _marked_call(self, must_tail: bool = False) -> list[Value] | None:
        self._scanner.expect("call")
        return self._call(must_tail)

    def _call(self, must_tail: bool = False) -> list[Value] | None:
        scanner, operands = self._scanner, self._operands
        attributes = operands.attributes.read()
        type_ = self._types.read()
        result = Formal(type_.result if isinstance(type_, llvm.FunctionType) else type_, attributes)
        if scanner.token == "asm":
            return self._inline_assembly(result.type)
        name = symbol_name(scanner.token) if scanner.token[:1] == "@" else ""
        callee = None if name.startswith("llvm.") else operands.scalar(self._types.of(PTR))
        if callee is None:
            scanner.take()
        formals, arguments = self._arguments()
        operands.attributes.read_trailing()
        if callee is None:
            flat = [leaf for leaves in arguments for leaf in leaves]
            if name.startswith("llvm.lifetime.") and flat:
                marker = Marker(flat[-1], is_start=name.startswith("llvm.lifetime.start"))
                self._markers.setdefault(self.build.block, []).append(marker)
                if marker.is_start:
                    self._simd_loops.start_life(self.build, marker.pointer)
            leaves = self._intrinsics.lower(self.build, name, flat, [leaf for _, leaf in result.type.leaves])
        else:
            prototype = Prototype(result, formals, isinstance(type_, llvm.FunctionType) and type_.variadic)
            signature = prototype.signature._replace(must_tail=must_tail)
            call = self.build.call(callee, signature, prototype.pass_arguments(self.build, arguments))
            if must_tail:  # nothing may come between it and the return
                self._tail_results = self.build.results(call)
                leaves = [undef(leaf) for _, leaf in result.type.leaves]
            else:
                leaves = narrow(self.build, result, self.build.results(call))
        return None if result.type.name == "void" else leaves

    def _inline_assembly(self, result: llvm.Type) -> list[Value] | None:
        from toolchain.llvm.inline_assembly import lower

        scanner = self._scanner
        scanner.expect("asm")
        is_volatile = "sideeffect" in self._operands.attributes.read().words
        text = text_of(scanner.take())
        scanner.expect(",")
        constraints = text_of(scanner.take())
        args = [leaf for leaves in self._arguments()[1] for leaf in leaves]
        self._operands.attributes.read_trailing()
        leaves = lower(self.build, text, constraints, args, [leaf for _, leaf in result.leaves], is_volatile)
        return None if result.name == "void" else leaves

    def _arguments(self) -> tuple[list[Formal], list[list[Value]]]:
        scanner = self._scanner
        formals: list[Formal] = []
        arguments = []
        scanner.expect("(")
        is_first = True
        while scanner.goes_on(")", is_first):
            is_first = False
            if scanner.token == "metadata":
                while scanner.token not in (",", ")"):
                    scanner.skip_group()
                continue
            type_ = self._types.read()
            formals.append(Formal(type_, self._operands.attributes.read()))
            arguments.append(self._operands.leaves(type_))
        return formals, arguments

    def _next_argument(self) -> list[Value]:
        build = self.build
        list_address = self._operands.typed_scalar()
        self._scanner.expect(",")
        type_ = self._types.read()
        address: Value = build.load(PTR, list_address)
        if type_.align >= STACK_ALIGNMENT:
            address = self.build.align(address, STACK_ALIGNMENT)
        build.store(list_address, build.ptradd(address, align_up(type_.size, 4)))
        return [build.load(leaf, build.ptradd(address, offset)) for offset, leaf in type_.leaves]

    # Memory

    def _alloca(self) -> list[Value]:
        scanner, build = self._scanner, self.build
        self._operands.attributes.read()
        type_ = self._types.read()
        count = (
            self._then_scalar() if scanner.token == "," and llvm.starts_type(scanner.following) else i32(1)
        )
        align = type_.align
        if scanner.token == "," and scanner.following == "align":
            scanner.index += 2
            align = scanner.alignment()
        if isinstance(count, Const) and build.block is self._first_block:
            name = text_of(self._result_name or "%").partition(".")[0]
            slot = Slot(llvm.Array(type_, count.bits).size, align, "" if name.isdecimal() else name)
            return [CheckingBuilder.before(self._function.entry.terminator).emit(ops.ALLOCA, PTR, attr=slot)]
        address = build.stack_alloc(build.resize(count, I32), align, type_.size)
        if (self._result_name or "").rstrip(digits) == "%vla":  # clang's name for a variable-length array
            keep_address(self._function, build, address)
        return [address]

    def _load(self) -> list[Value]:
        words = self._operands.attributes.read().words
        type_ = self._types.read()
        address = self._then_scalar()
        self._skip_ordering(words)
        build, volatile = self.build, "volatile" in words
        return [build.load(leaf, build.ptradd(address, offset), volatile) for offset, leaf in type_.leaves]

    def _store(self) -> None:
        words = self._operands.attributes.read().words
        type_, leaves = self._operands.typed()
        address = self._then_scalar()
        self._skip_ordering(words)
        for (offset, _), leaf in zip(type_.leaves, leaves, strict=True):
            self.build.store(self.build.ptradd(address, offset), leaf, "volatile" in words)

    def _skip_ordering(self, words: set[str]) -> None:
        """No other thread sees the local store, so an atomic access is an ordinary one."""
        if "atomic" in words:
            self._operands.attributes.read_trailing()

    def _atomic_update(self) -> list[Value]:
        volatile = self._scanner.accept("volatile")
        operation = self._scanner.take()
        address, operand = self._operands.typed_scalar(), self._then_scalar()
        self._operands.attributes.read_trailing()
        return [atomics.update(self.build, operation, address, operand, volatile)]

    def _compare_exchange(self) -> list[Value]:
        volatile = "volatile" in self._operands.attributes.read().words
        address, expected, desired = self._operands.typed_scalar(), self._then_scalar(), self._then_scalar()
        self._operands.attributes.read_trailing()
        return atomics.compare_exchange(self.build, address, expected, desired, volatile)

    def _fence(self) -> None:
        self._operands.attributes.read_trailing()

    # Aggregates and vectors

    def _member_range(self, type_: llvm.Type) -> slice:
        """Read the indices of a member, and find its leaves."""
        scanner = self._scanner
        start = 0
        while scanner.token == "," and scanner.following.isdecimal():
            scanner.take()
            index = scanner.count()
            start += type_.first_leaf(index)
            _, type_ = type_.member(index)
        return slice(start, start + len(type_.leaves))

    def _extract_value(self) -> list[Value]:
        type_, leaves = self._operands.typed()
        return leaves[self._member_range(type_)]

    def _insert_value(self) -> list[Value]:
        type_, leaves = self._operands.typed()
        member = self._then_typed().leaves
        place = self._member_range(type_)
        if [leaf.type for leaf in member] != [leaf.type for leaf in leaves[place]]:
            raise ReadError("'insertvalue' is given a value that does not fit the member")
        return leaves[: place.start] + member + leaves[place.stop :]

    def _get_lane(self) -> list[Value]:
        whole = self._operands.typed_scalar()
        index = self.build.resize(self._then_scalar(), I32)
        return [self.build.emit(ops.GET_LANE, lane_of(whole.type), (whole, index))]

    def _set_lane(self) -> list[Value]:
        whole, lane = self._operands.typed_scalar(), self._then_scalar()
        index = self.build.resize(self._then_scalar(), I32)
        return [self.build.emit(ops.SET_LANE, whole.type, (whole, index, lane))]

    def _shuffle(self) -> list[Value]:
        first, second, mask = self._operands.typed_scalar(), self._then_scalar(), self._then_scalar()
        if not isinstance(mask.type, VectorType) or not isinstance(mask, (VectorConst, Undef)):
            raise ReadError("the mask of 'shufflevector' must be a constant vector")
        lanes = mask.lanes if isinstance(mask, VectorConst) else (mask,) * mask.type.count
        picks = tuple(lane.bits if isinstance(lane, Const) else 0 for lane in lanes)
        return [self.build.emit(ops.SHUFFLE, vector(lane_of(first.type), len(picks)), (first, second), picks)]


def _unknown_instruction(word: str) -> ReadError:
    if word in _EXCEPTIONS:
        return ReadError(
            f"'{word}' is not supported: there are no exceptions, so compile with -fno-exceptions"
        )
    if word == "callbr":
        return unsupported("'asm goto'")
    if word == "}" or word.endswith(":"):
        return ReadError(f"the block before '{word}' has no terminator")
    return unsupported(f"the instruction '{word[:80]}'")
