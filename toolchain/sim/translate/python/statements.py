"""The Python statements for each instruction that is not a branch.

They handle the usual case alone, and raise an exception, before any effect, in every other: an unaligned or
bad address, a zero divisor, a stack overflow. The interpreter then takes over at that instruction. One that
has done so is from then on written as a call of its handler.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import frozen

from toolchain.scene.memory import CHANNELS
from toolchain.sim.core import formulas
from toolchain.sim.core.formulas import SIGN, SOURCE_NAMES, WORD, exact, overflow_of, wrapped
from toolchain.sim.core.local_store import LocalStore
from toolchain.sim.core.meanings import DIFFERENCE, SUM, Action, Branch, Formula, Kind, Meaning, Subroutine
from toolchain.sim.core.op import CARRY, NOWHERE, Op
from toolchain.sim.core.pixels import ONE
from toolchain.sim.translate.python.demand import Demand
from toolchain.sim.translate.python.source import Source
from toolchain.support.floats import is_nan, to_float
from toolchain.support.integers import signed

if TYPE_CHECKING:
    from toolchain.sim.translate.python.inlining import Tree

_LOCAL_VIEWS = {1: "local_bytes", 2: "local_halves", 4: "local_words"}


@frozen
class Context:
    """What is known when a region is translated."""

    local_store: LocalStore
    irregular: frozenset[int]  # the instructions that have met an unusual case
    pinned: int  # the registers that indirect moves have reached, one bit for each
    zero_is_constant: bool
    is_timed: bool


class Statements:
    def __init__(self, source: Source, context: Context) -> None:
        self._source = source
        self._context = context
        self.tables: dict[str, object] = {}  # the globals that the statements name
        self.handled: list[Op] = []  # the instructions that are written as calls
        self._writers: dict[Meaning, Callable[[Op, Kind], None]] = {
            Action.LOAD_LOCAL: self._load_local,
            Action.STORE_LOCAL: self._store_local,
            Action.READ_INDIRECT: self._read_indirectly,
            Action.WRITE_INDIRECT: self._write_indirectly,
            Action.DIVIDE: self._divide,
            Action.LOAD: self._load,
            Action.MOVE_IF_SET: self._move_if,
            Action.MOVE_IF_CLEAR: self._move_if,
        }
        if not context.is_timed:
            self._writers[Action.STORE] = self._store

    def calls_handler(self, op: Op) -> bool:
        if op.meaning is Action.HINT:
            return bool(op.a)
        if op.pc in self._context.irregular and op.row.indexed_operand is None:
            return True
        if isinstance(op.meaning, Subroutine):
            return not self._tree_of(op, op.meaning)
        return not isinstance(op.meaning, Formula | Branch) and op.meaning not in self._writers

    def write(self, op: Op, demand: Demand) -> None:
        """`demand` is that of the code after it."""
        if self.calls_handler(op):
            self._call_handler(op, demand)
            return
        wanted = demand.kind(op.dest)
        if op.is_move and not op.moves_stack:
            self._move(op, wanted)
        elif isinstance(op.meaning, Formula):
            self._compute(op, op.meaning, wanted)
        elif isinstance(op.meaning, Subroutine):
            from toolchain.sim.translate.python.tree_writer import write_tree

            tree = self._tree_of(op, op.meaning)
            assert tree
            write_tree(self._source, self.write, op, tree, demand)
        elif op.meaning is not Action.HINT:
            self._writers[op.meaning](op, wanted)

    def _tree_of(self, op: Op, subroutine: Subroutine) -> "Tree | None":
        from toolchain.sim.translate.python.inlining import tree_of

        return tree_of(subroutine.instruction, op) if self._context.zero_is_constant else None

    def _call_handler(self, op: Op, demand: Demand) -> None:
        source = self._source
        for register in op.reads:
            source.write_back(register)
        self.handled.append(op)
        source.add(f"run_{op.pc}(thread, op_{op.pc})")
        for register in op.writes:
            source.refresh(register, demand.kind(register))

    def _compute(self, op: Op, formula: Formula, wanted: Kind) -> None:
        source = self._source
        names = source.operands(op, formula.sources)
        if op.row.reads_carry:
            names["carry"] = source.read(CARRY, "int")
        if formula.nan_bits:
            bits = {name: f"R[{register}]" for name, register in zip(SOURCE_NAMES, op.reads, strict=False)}
            source.write(op.dest, "float", exact(formula.text, names), exact(formula.nan_bits, bits))
        elif formula.result == "float":
            source.write_rounded(op.dest, exact(formula.text, names), wanted)
        elif formula.carry or op.moves_stack:
            self._compute_in_steps(op, formula, names)
        elif all(text.isdecimal() for text in names.values()):
            self._set_constant(op.dest, eval(wrapped(formula.text, names), formulas.namespace()), wanted)
        else:
            formula, names = _with_small_immediate(formula, names)
            source.write_wrapped(op.dest, exact(formula.text, names), overflow_of(formula.text))

    def _compute_in_steps(self, op: Op, formula: Formula, names: dict[str, str]) -> None:
        source = self._source
        formula, names = _with_small_immediate(formula, names)
        source.add(f"t = {wrapped(formula.text, names)}")
        if op.moves_stack:
            self._check_stack("t")
        if formula.carry:
            source.write(CARRY, "int", exact(formula.carry, names))
        source.write(op.dest, "int", "t")

    def _set_constant(self, register: int, bits: int, wanted: Kind) -> None:
        if wanted == "float" and not is_nan(bits, 32):
            self._source.write(register, "float", repr(to_float(bits, 32)).replace("inf", "1e999"))
        else:
            self._source.write(register, "int", str(bits))

    def _check_stack(self, pointer: str) -> None:
        store = self._context.local_store
        floor = "" if store.heap_end_index is None else f" or {pointer} < local_words[{store.heap_end_index}]"
        self._source.add(f"if not {store.stack_limit} <= {pointer} <= {store.size}{floor}: raise LookupError")

    def _move(self, op: Op, wanted: Kind) -> None:
        source = self._source
        if source.is_zero(op.b):
            self._set_constant(op.dest, 0, wanted)
        else:
            kind = source.kind(op.b)
            source.write(op.dest, kind, source.read(op.b, kind), f"R[{op.b}]" if kind == "float" else "")

    def _move_if(self, op: Op, wanted: Kind) -> None:
        source = self._source
        old, new, test = (source.read(register, "int") for register in op.reads)
        holds = test if op.meaning is Action.MOVE_IF_SET else f"not {test}"
        if self._context.is_timed:
            source.add(f"note_selected({op.a} if {holds} else {NOWHERE})")
        source.write(op.a, "int", f"{new} if {holds} else {old}")

    def _divide(self, op: Op, wanted: Kind) -> None:
        divisor, dividend = self._source.read(op.b, "int"), self._source.read(op.c, "int")
        quotient = f"{dividend} // {divisor} if {dividend} | {divisor} < 0x80000000"
        self._source.write(op.dest, "int", f"{quotient} else divide_signed({dividend}, {divisor})")

    def _read_indirectly(self, op: Op, wanted: Kind) -> None:
        self._select(op, op.b)
        self._fetch(op.dest, "R", "F", wanted)

    def _write_indirectly(self, op: Op, wanted: Kind) -> None:
        value = self._source.read(op.b, "int")
        self._select(op, op.a)
        self._source.add(f"R[t] = {value}")

    def _select(self, op: Op, base: int) -> None:
        source = self._source
        source.add(f"t = pinned[{source.read(op.c, 'int')} + {base} & {WORD}]")
        if self._context.is_timed:
            source.add("note_selected(t)")

    def _load_local(self, op: Op, wanted: Kind) -> None:
        source, size = self._source, op.row.access_bytes
        index = self._local_index(op)
        if size == 4 and wanted == "float":
            source.add(f"t = {index}")
            self._fetch(op.dest, "local_words", "local_floats", wanted)
        else:
            source.write(op.dest, "int", f"{_LOCAL_VIEWS[size]}[{index}]")

    def _store_local(self, op: Op, wanted: Kind) -> None:
        source, size = self._source, op.row.access_bytes
        index = self._local_index(op)
        if size == 4 and source.kind(op.a) == "float":
            source.add(f"t = {index}")
            value = source.read(op.a, "float")
            source.add(f"if {value} == {value}: local_floats[t] = {value}")
            source.add(f"else: local_words[t] = R[{op.a}]")
        else:
            narrowing = "" if size == 4 else f" & {(1 << 8 * size) - 1}"
            source.add(f"{_LOCAL_VIEWS[size]}[{index}] = {source.read(op.a, 'int')}{narrowing}")

    def _local_index(self, op: Op) -> str:
        """One look-up in a table checks an address and scales it."""
        source, size = self._source, op.row.access_bytes
        if op.row.operands[2] == "i":
            address = self._offset(op.b, signed(op.c))
        elif op.row.operands[1] == "i":
            address = self._offset(op.c, signed(op.b))
        else:
            address = f"{source.read(op.b, 'int')} + {source.read(op.c, 'int')} & {WORD}"
        is_store = op.meaning is Action.STORE_LOCAL
        table = f"{'writable' if is_store else 'readable'}_{size}"
        self.tables[table] = self._context.local_store.indices(size, is_store)
        return f"{table}[{address}]"

    def _load(self, op: Op, wanted: Kind) -> None:
        address = self._main_address(op.b, op.c)
        if op.dest == op.b or self._context.is_timed:
            self._source.add(f"t = {address}")
            address = "t"
        self._fetch(op.dest, "main_words", "main_floats", wanted, address)
        if self._context.is_timed:
            self._source.add("note_address(t)")

    def _store(self, op: Op, wanted: Kind) -> None:
        source = self._source
        value = source.read(op.b, "int")
        source.add(f"t = {self._main_address(op.a, op.c)}")
        source.add(f"if {value} > {ONE}: see_pixel(thread, {op.pc}, t, {value})")
        source.add(f"elif not {value} and t in frame: zeroed[(t - frame.start) // {CHANNELS}] = 1")
        source.add(f"main_words[t] = {value}")

    def _fetch(self, register: int, words: str, floats: str, wanted: Kind, index: str = "t") -> None:
        if wanted == "float":
            self._source.write(register, "float", f"{floats}[{index}]", f"{words}[{index}]")
        else:
            self._source.write(register, "int", f"{words}[{index}]")

    def _main_address(self, base: int, offset: int) -> str:
        """Python would count a negative index from the end."""
        return self._offset(base, offset) + (f" & {WORD}" if signed(offset) < 0 else "")

    def _offset(self, base: int, offset: int) -> str:
        name = self._source.read(base, "int")
        return f"{name} + {offset}" if offset else name


def _with_small_immediate(formula: Formula, names: dict[str, str]) -> tuple[Formula, dict[str, str]]:
    """Adding a negative immediate is a subtraction, and Python is quicker with small numbers."""
    if formula is SUM and names["b"].isdecimal() and int(names["b"]) >= SIGN:
        return DIFFERENCE, {**names, "b": str(-signed(int(names["b"])))}
    return formula, names
