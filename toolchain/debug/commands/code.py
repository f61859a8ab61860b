"""The commands that show source and instructions."""

from toolchain.debug.commands.places import line_of, position_of, sites_of, whole
from toolchain.debug.session import Session
from toolchain.objects.code import instruction_text
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position


def list_(session: Session, text: str) -> None:
    """Ten lines of source: the next, or those around a place. 'FIRST,LAST' gives a range."""
    listing = session.listing
    first, comma, last = (part.strip() for part in text.partition(","))
    if first or not listing.next:
        position = _position(session, first or "main")
        listing.centre_on(position)
        if comma:
            listing.next = position._replace(line=max(position.line, 1))
    for line in listing.page(whole(last) if last else None):
        session.write(line)


def disassemble(session: Session, text: str) -> None:
    """The instructions of this function, of another, or from START to END. /s adds the source."""
    with_source = text.startswith(("/s", "/m"))
    first, comma, last = text[2 * with_source :].partition(",")
    executable = session.executable
    if comma:
        start = session.integer(first)
        addresses = range(start, session.integer(last) + (start if last.strip().startswith("+") else 0))
        session.write(f"Dump of assembler code from {addresses.start:#x} to {addresses.stop:#x}:")
    else:
        named = executable.functions_named(first.strip())
        function = named[0] if named else executable.places.function(session.integer(first.strip() or "$pc"))
        if not function:
            raise ToolError("No function contains specified address.")
        addresses = range(function.address, function.address + function.size)
        session.write(f"Dump of assembler code for function {executable.describe(function.address)}:")
    shown = None
    for address in addresses:
        position = executable.places.position(address)
        if with_source and position and position[:2] != shown:
            shown = position[:2]
            session.write(session.listing.line(position))
        session.write(instruction_line(session, address))
    session.write("End of assembler dump.")


def instruction_line(session: Session, address: int) -> str:
    executable = session.executable
    if not 0 <= address < len(executable.image.code):
        raise ToolError(f"There is no instruction at address {address:#x}.")
    row, operands = executable.unwinder.instruction(address)
    text = instruction_text(row, operands)
    if "l" in row.operands:
        text += f" <{executable.describe(operands[row.operands.index('l')])}>"
    frame = session.frame
    mark = "=>" if frame and frame.activation.pc == address else "  "
    return f"{mark} {address:#010x} <{executable.describe(address)}>:\t{text}"


def _position(session: Session, text: str) -> Position:
    position = line_of(session, text) or position_of(session, sites_of(session, text))
    if not position:
        raise ToolError(f"No line numbers are known for {text}: compile it with -g.")
    return position
