"""The commands that show and change values, memory and registers."""

import contextlib
import re

from toolchain.debug.commands.code import instruction_line
from toolchain.debug.commands.places import whole
from toolchain.debug.formatting import LETTERS, as_float
from toolchain.debug.session import Session, register_in
from toolchain.debug.types import spell
from toolchain.debug.values import OptimisedOut, Piece, Space, Value, constant
from toolchain.frontend.sema import types as c
from toolchain.objects.code import registers_named
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers

_SIZES = {"b": 1, "h": 2, "w": 4, "g": 8}
_MOST_BYTES_REMEMBERED = 1 << 16
_MOST_EXAMINED = 1 << 20


def print_(session: Session, text: str) -> None:
    """The value of a C expression. /x, /d, /u, /o, /t, /c and /f choose a format; *p@N is an array."""
    letter, text = _format(text)
    session.write(remember(session, session.evaluate(text or "$"), letter))


def remember(session: Session, value: Value, letter: str = "") -> str:
    """Add it to the history as it is now, and give `$1 = ...`."""
    text = session.formatter(letter).outermost(value)
    if value.type.is_complete and value.type.size <= _MOST_BYTES_REMEMBERED:
        with contextlib.suppress(OptimisedOut):
            value = constant(value.type, session.storage().read(value))
    session.history.append(value)
    return f"${len(session.history)} = {text}"


def set_(session: Session, text: str) -> None:
    """Assign, as in 'set var x = 3'."""
    first, _, rest = text.partition(" ")
    if first not in ("pagination", "confirm", "width", "height"):  # gdb's scripts set what we never do
        session.evaluate(rest if first in ("var", "variable") else text)


def whatis(session: Session, text: str) -> None:
    """The type of an expression."""
    session.write(f"type = {spell(_type_of(session, text))}")


def ptype(session: Session, text: str) -> None:
    """The same, with a struct's members."""
    ctype = _type_of(session, text)
    if not (isinstance(ctype, c.RecordType) and ctype.is_complete):
        session.write(f"type = {spell(ctype)}")
        return
    bases = {
        each: each.type.tag
        for each in ctype.fields
        if not each.name and isinstance(each.type, c.RecordType) and each.type.tag
    }
    heading = ["type =", ctype.keyword, ctype.tag, ":" * bool(bases), ", ".join(bases.values()), "{"]
    session.write(" ".join(filter(None, heading)))
    for field in (each for each in ctype.fields if each not in bases):
        width = f" : {field.bit_width}" if field.bit_width else ""
        name, bracket, bounds = spell(field.type, field.quals).partition("[")
        session.write(f"    {name}{' ' * (name[-1] != '*')}{field.name or ''}{bracket}{bounds}{width};")
    session.write("}")


def display(session: Session, text: str) -> None:
    """Print an expression at every stop where it has a meaning."""
    if text:
        session.check(_format(text, LETTERS + "i")[1].partition("@")[0], session.frame)
        session.displays_made += 1
        session.displays[session.displays_made] = text
    show_displays(session, [session.displays_made] if text else None)


def undisplay(session: Session, text: str) -> None:
    """Stop displaying these, or all."""
    for number in [whole(word) for word in text.split()] or list(session.displays):
        if not session.displays.pop(number, None):
            raise ToolError(f"No display number {number}.")


def info_display(session: Session, text: str) -> None:
    """The expressions that are displayed."""
    lines = [f"{number}:   {shown}" for number, shown in session.displays.items()]
    session.write("\n".join(lines) or "There are no auto-display expressions now.")


def show_displays(session: Session, numbers: list[int] | None = None) -> None:
    for number in numbers or session.displays:
        letter, text = _format(session.displays[number], LETTERS + "i")
        try:
            if letter == "i":
                session.write(f"{number}: x/i {text}\n{instruction_line(session, session.integer(text))}")
            else:
                value = session.formatter(letter).outermost(session.evaluate(text))
                session.write(f"{number}: {f'/{letter} ' if letter else ''}{text} = {value}")
        except ToolError as error:
            if session.frame and not str(error).startswith("No symbol"):
                session.write(f"{number}: {text} = <error: {error}>")


def examine(session: Session, text: str) -> None:
    """Show memory: x/NFU ADDRESS. A __global pointer, or the letter m, means main memory."""
    match = re.fullmatch(r"(?:/(\d*)([a-z]*))?\s*(.*)", text)
    assert match
    count, letters = whole(match[1] or "", 1), match[2] or ""
    if unknown := set(letters) - {*LETTERS, *_SIZES, "i", "m"}:
        raise ToolError(f'Undefined output format "{min(unknown)}".')
    if count > _MOST_EXAMINED:
        raise ToolError(f"{count} is past the limit of {_MOST_EXAMINED}.")
    letter, size, place = session.last_examined
    letter = next((each for each in letters if each in LETTERS + "i"), letter)
    size = next((_SIZES[each] for each in letters if each in _SIZES), 1 if letter == "c" else size)
    size = max(size, c.WORD) if letter == "f" else size
    if match[3]:
        place = _examined(session, match[3], is_main="m" in letters)
    if not place:
        raise ToolError("Argument required (starting display address).")
    length = _dump(session, place, count, letter, size)
    session.last_examined = letter, size, place._replace(address=place.address + length)


def info_registers(session: Session, text: str) -> None:
    """These registers, or all that the program uses: in hexadecimal, as an integer and as a float."""
    if not (frame := session.frame):
        raise ToolError("The program has no registers now.")
    image, storage = session.executable.image, session.storage()
    used = [registers.NAMES[each] for each in sorted(registers_named(image.machine, image.code))]
    for name in text.split() or [*used, "pc"]:
        name = name if name in registers.BY_NAME else name.removeprefix("$")
        if name == "pc":
            session.write(
                f"{name:15}{frame.activation.pc:<#19x}{session.formatter().code_address(frame.activation.pc)}"
            )
            continue
        if name not in registers.BY_NAME:
            raise ToolError(f"Invalid register `{name}'")
        value = register_in(frame, registers.BY_NAME[name], c.INT)
        if value.is_optimised_out:
            session.write(f"{name:15}<not saved>")
        else:
            bits = storage.bits(value)
            session.write(f"{name:15}{bits:<#19x}{storage.number(value):<13}{as_float(bits, c.WORD)}")


def _format(text: str, letters: str = LETTERS) -> tuple[str, str]:
    if not (match := re.match(r"/(\w*)\s*", text)):
        return "", text
    if len(match[1]) != 1 or match[1] not in letters:
        raise ToolError(f'Undefined output format "{match[1]}".')
    return match[1], text[match.end() :]


def _type_of(session: Session, text: str) -> c.Type:
    """Of an expression or of a type's name."""
    pointer = session.check(f"(__typeof__({text}) *)0", session.frame).tree.type
    assert isinstance(pointer, c.PointerType)
    return pointer.target


def _examined(session: Session, text: str, is_main: bool) -> Piece:
    home = session.names.in_memory(text[1:], session.frame) if text.startswith("&") else None
    if home and session.evaluate(text[1:]).is_optimised_out:
        return home.pieces[0]
    value = session.evaluate(text)
    if (
        not value.type.is_scalar
        and len(value.pieces) == 1
        and value.pieces[0].space in ("local", "main", "code")
    ):
        return value.pieces[0]
    address = session.storage().bits(value) if value.type.is_scalar else session.integer(text)
    if is_main or (isinstance(value.type, c.PointerType) and value.type.quals & c.GLOBAL):
        return Piece("main", c.WORD * address, 0)
    return Piece("local", address, 0)


def _dump(session: Session, start: Piece, count: int, letter: str, size: int) -> int:
    """Returns how far it got."""
    address = start.address
    if letter in "is":
        for _ in range(count):
            if letter == "i":
                line, length = instruction_line(session, address), 1
            else:
                string, length = session.formatter().string_at(address)
                line = f"{address:#x}:\t{string}"
            session.write(line)
            address += length
        return address - start.address
    ctype = (
        (c.FLOAT if size == c.WORD else c.DOUBLE) if letter == "f" else c.integer_of_size(size, signed=True)
    )
    formatter, in_a_row = session.formatter(letter), min(16 // size, 8)
    space: Space = "main" if start.space == "main" else "local"
    for first in range(0, count, in_a_row):
        addresses = [address + size * index for index in range(first, min(first + in_a_row, count))]
        texts = [formatter.outermost(Value(ctype, [Piece(space, each, size)])) for each in addresses]
        if letter == "x":
            texts = [f"0x{each[2:].zfill(2 * size)}" for each in texts]
        label = addresses[0] // c.WORD if space == "main" else addresses[0]
        session.write("\t".join([f"{label:#x}:", *texts]))
    return count * size
