"""The Python statements for each instruction that is not a branch.

They handle the usual case alone, and raise an exception, before any effect, in every other: an unaligned or
bad address, a zero divisor, a stack overflow. The interpreter then takes over at that instruction. One that
has done so is from then on written as a call of its handler.
"""

from collections.abc import Callable
from typing import NamedTuple

from toolchain.sim.formulas import FORMULAS, WORD, Formula, Kind
from toolchain.sim.local_store import ACCESSES, Access, LocalStore
from toolchain.sim.op import CARRY, INDIRECT_MOVES, NOWHERE, Op
from toolchain.sim.pixels import ONE
from toolchain.sim.translate.demand import Demand
from toolchain.sim.translate.source import Source
from toolchain.support.floats import is_nan, to_float
from toolchain.support.integers import signed

_LOCAL_VIEWS = {1: "local_bytes", 2: "local_halves", 4: "local_words"}
_ADDITIONS = ("ADD", "ADDI", "BITOR", "ORI")


class Context(NamedTuple):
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
        self._writers: dict[str, Callable[[Op, Kind], None]] = {
            **dict.fromkeys(FORMULAS, self._compute),
            **dict.fromkeys(ACCESSES, self._access_local_store),
            **dict.fromkeys(INDIRECT_MOVES, self._move_indirectly),
            "MOV": self._move,
            "DIV": self._divide,
            "LOAD": self._load,
        }
        if not context.is_timed:
            self._writers["STORE"] = self._store

    def calls_handler(self, op: Op) -> bool:
        if op.name == "NOP":
            return bool(op.a)
        is_irregular = op.pc in self._context.irregular and op.name not in INDIRECT_MOVES
        return is_irregular or op.name not in self._writers

    def write(self, op: Op, demand: Demand) -> None:
        """`demand` is that of the code after it."""
        wanted: Kind = "float" if demand.as_floats >> op.dest & 1 else "int"
        if self.calls_handler(op):
            self._call_handler(op, wanted)
        elif op.name != "NOP":
            self._writers[op.name](op, wanted)

    def _call_handler(self, op: Op, wanted: Kind) -> None:
        source = self._source
        formula = FORMULAS.get(op.name)
        for register in (*op.reads, *op.unawaited, *([CARRY] if op.name == "ADDKC" else [])):
            source.file(register)
        self.tables[f"run_{op.pc}"], self.tables[f"op_{op.pc}"] = op.run, op
        source.add(f"run_{op.pc}(thread, op_{op.pc})")
        if op.dest != NOWHERE:
            source.refresh(op.dest, wanted)
        if formula and formula.carry:
            source.refresh(CARRY, "int")

    def _compute(self, op: Op, wanted: Kind) -> None:
        source, formula = self._source, FORMULAS[op.name]
        sources = zip("ab", op.row.operands[1:], (op.b, op.c), strict=False)
        names = {x: source.read(n, formula.sources) if letter == "r" else str(n) for x, letter, n in sources}
        if op.name == "LOADIMM" or (op.name in _ADDITIONS and names["a"] == "0" and names["b"].isdecimal()):
            self._set_constant(op.dest, op.b if op.name == "LOADIMM" else int(names["b"]), wanted)
            return
        if op.name == "ADDI":
            names["b"] = str(signed(op.c))  # Python is quicker with small numbers
        if op.name == "ADDKC":
            names["carry"] = source.read(CARRY, "int")
        self._assign(op, formula, names, wanted)

    def _assign(self, op: Op, formula: Formula, names: dict[str, str], wanted: Kind) -> None:
        source, value = self._source, formula.text.format(**names)
        if formula.nan_bits:
            source.write(op.dest, "float", value, formula.nan_bits.format(a=f"R[{op.b}]", b=f"R[{op.c}]"))
        elif formula.result == "float":
            source.write_rounded(op.dest, value, wanted)
        elif formula.carry or op.moves_stack:
            source.add(f"t = {value}")
            if op.moves_stack:
                self._check_stack("t")
            if formula.carry:
                source.write(CARRY, "int", formula.carry.format(**names))
            source.write(op.dest, "int", "t")
        elif formula.unwrapped:
            source.write_wrapped(op.dest, formula.unwrapped.format(**names))
        else:
            source.write(op.dest, "int", value)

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
        if op.moves_stack:
            self._compute(op, "int")
        elif source.is_zero(op.b):
            self._set_constant(op.dest, 0, wanted)
        else:
            kind = source.kind(op.b)
            source.write(op.dest, kind, source.read(op.b, kind), f"R[{op.b}]" if kind == "float" else "")

    def _divide(self, op: Op, wanted: Kind) -> None:
        divisor, dividend = self._source.read(op.b, "int"), self._source.read(op.c, "int")
        quotient = f"{dividend} // {divisor} if {dividend} | {divisor} < 0x80000000"
        self._source.write(op.dest, "int", f"{quotient} else divide_signed({dividend}, {divisor})")

    def _move_indirectly(self, op: Op, wanted: Kind) -> None:
        source = self._source
        base = op.b if op.name == "MOVINDRD" else op.a
        value = "" if op.name == "MOVINDRD" else source.read(op.b, "int")
        source.add(f"t = pinned[{source.read(op.c, 'int')} + {base} & {WORD}]")
        if value:
            source.add(f"R[t] = {value}")
        else:
            self._fetch(op.dest, "R", "F", wanted)
        if self._context.is_timed:
            source.add("note_selected(t)")

    def _access_local_store(self, op: Op, wanted: Kind) -> None:
        source, access = self._source, ACCESSES[op.name]
        if op.row.operands[2] == "i":
            address = self._offset(op.b, signed(op.c))
        else:
            address = f"{source.read(op.b, 'int')} + {source.read(op.c, 'int')} & {WORD}"
        view, index = _LOCAL_VIEWS[access.size], f"{self._table(access)}[{address}]"
        if access.size == 4 and (source.kind(op.a) if access.is_store else wanted) == "float":
            source.add(f"t = {index}")
            if not access.is_store:
                self._fetch(op.dest, view, "local_floats", wanted)
                return
            value = source.read(op.a, "float")
            source.add(f"if {value} == {value}: local_floats[t] = {value}")
            source.add(f"else: {view}[t] = R[{op.a}]")
        elif access.is_store:
            narrowing = "" if access.size == 4 else f" & {(1 << 8 * access.size) - 1}"
            source.add(f"{view}[{index}] = {source.read(op.a, 'int')}{narrowing}")
        else:
            source.write(op.dest, "int", f"{view}[{index}]")

    def _table(self, access: Access) -> str:
        name = f"{'writable' if access.is_store else 'readable'}_{access.size}"
        if name not in self.tables:
            self.tables[name] = self._context.local_store.indices(access)
        return name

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
