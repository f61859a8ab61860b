"""How commands name a place in the program, and how they show one."""

from toolchain.debug.executable import Sites, chain
from toolchain.debug.frames import Frame
from toolchain.debug.session import Session
from toolchain.sim.core.thread import Thread
from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position


def sites_of(session: Session, text: str) -> Sites:
    """A function, `FILE:FUNCTION`, a line, `FILE:LINE` or `*ADDRESS`. Nothing means here."""
    executable = session.executable
    if not text:
        if not (frame := session.frame):
            raise ToolError("No default breakpoint location now selected.")
        return {frame.activation.pc: 0}
    if text.startswith("*"):
        address = session.integer(text[1:])
        if not 0 <= address < len(executable.image.code):
            raise ToolError(f"There is no instruction at address {address:#x}.")
        return {address: 0}
    if line := line_of(session, text):
        return executable.line_sites(line.file, line.line)
    name, colon, function = text.partition(":")
    if not colon or function.startswith(":"):
        return executable.function_sites(text)
    file = executable.file_named(name)
    sites = {
        address: hidden
        for address, hidden in executable.function_sites(function).items()
        if any(at.file == file for at in chain(executable.places.position(address))[hidden:][:1])
    }
    if not sites:
        raise ToolError(f'Function "{function}" not defined in "{name}".')
    return sites


def line_of(session: Session, text: str) -> Position | None:
    file, _, line = text.rpartition(":")
    if not line.isdecimal():
        return None
    return Position(session.executable.file_named(file) if file else _current_file(session), whole(line))


def position_of(session: Session, sites: Sites) -> Position | None:
    address, hidden = next(iter(sites.items()))
    return next(iter(chain(session.executable.places.position(address))[hidden:]), None)


def _current_file(session: Session) -> str:
    executable = session.executable
    if session.listing.next:
        return session.listing.next.file
    mains = [executable.body_of(each) for each in executable.functions_named("main")]
    position = position_of(session, mains[0]) if mains else None
    return position.file if position else executable.file_named(next(iter(executable.files), ""))


def whole(text: str, default: int | None = None) -> int:
    if not text and default is not None:
        return default
    if not (text.isdecimal() and len(text) < 20):
        raise ToolError(f'Invalid number "{text}".')
    return int(text)


def describe(session: Session, frame: Frame, thread: Thread | None = None) -> str:
    """As `0x1c in mean (count=0) at blur.c:4`. The address is left out at the start of a line."""
    formatter, activation = session.formatter(thread=thread), frame.activation
    parameters = frame.subprogram.tagged("formal_parameter") if frame.subprogram else []
    arguments = ", ".join(
        f"{each.name}={formatter.brief(session.names.variable(each, frame))}" for each in parameters
    )
    at = frame.position
    address = "" if at and activation.pc == activation.site else f"{activation.pc:#010x} in "
    return f"{address}{frame.name} ({arguments})" + (f" at {at.file}:{at.line}" if at else "")


def show_line(session: Session, frame: Frame, prefix: str = "") -> None:
    if frame.position:
        session.write(prefix + session.listing.line(frame.position))
        session.listing.centre_on(frame.position)
