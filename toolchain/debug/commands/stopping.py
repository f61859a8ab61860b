"""The commands that set and change breakpoints."""

import re

from toolchain.debug.breakpoints import Breakpoint, PixelBreakpoint, Watchpoint, stores_to
from toolchain.debug.commands.places import position_of, sites_of, whole
from toolchain.debug.frames import Activation, frames_in
from toolchain.debug.session import Session
from toolchain.debug.values import Piece, Value
from toolchain.frontend.sema.types import INT, WORD
from toolchain.support.diagnostics import ToolError
from toolchain.target.registers import STACK_POINTER

_CLAUSES = re.compile(r"(.*?)(?:\bthread\s+(\w+))?\s*(?:\bif\b(.*?))?(?:\bthread\s+(\d+))?", re.DOTALL)
_MOST_BYTES_WATCHED = 1 << 16


def break_(session: Session, text: str, is_temporary: bool = False) -> None:
    """Stop at FUNCTION, [FILE:]LINE, *ADDRESS, or 'pixel X Y'. 'thread N' and 'if CONDITION' may follow."""
    place, thread, condition = _clauses(session, text)
    if pixel := re.fullmatch(r"pixel\s+(\S+?)[\s,]+(\S+)", place):
        made, where = _at_pixel(session, *map(session.integer, pixel.groups())), ""
    else:
        made = Breakpoint("", sites_of(session, place))
        address, position = next(iter(made.sites)), position_of(session, made.sites)
        name = session.executable.places.frames(address)[made.sites[address]].function
        made.what = (
            f"in {name} at {position.file}:{position.line}"
            if position
            else f"<{session.executable.describe(address)}>"
        )
        where = f" at {address:#x}" + (f": file {position.file}, line {position.line}." if position else "")
        where += f" ({len(made.sites)} locations)" if len(made.sites) > 1 else ""
    made.is_temporary = is_temporary
    _add(session, made, thread, condition)
    session.write(f"{title(made)}{where or f' at {made.what}.'}")


def tbreak(session: Session, text: str) -> None:
    """As 'break', for one stop."""
    break_(session, text, is_temporary=True)


def watch(session: Session, text: str) -> None:
    """Stop when an object changes, in either memory. A plain number is a word of main memory."""
    what, thread, condition = _clauses(session, text)
    value, frame = _watched(session, what), session.frame
    if len(value.pieces) != 1 or (space := value.pieces[0].space) not in ("local", "main"):
        raise ToolError(f"Cannot watch '{what}', which is not in memory.")
    if value.type.size > _MOST_BYTES_WATCHED:
        raise ToolError(f"'{what}' is past the limit of {_MOST_BYTES_WATCHED} bytes for a watchpoint.")
    made = Watchpoint(
        what, stores_to(session.executable.image, "main" if space == "main" else "local"), value=value
    )
    if frame:
        session.storage().read(value)
        is_on_stack = space == "local" and value.pieces[0].address >= session.executable.image.stack_limit
        if is_on_stack:
            thread = session.thread_number
            made.belong_to(session.thread, _owner(session, value.pieces[0].address))
    _add(session, made, thread, condition)
    session.write(f"{title(made)}: {what}")


def condition(session: Session, text: str) -> None:
    """Give breakpoint N a condition, or take it away."""
    number, _, test = text.partition(" ")
    (breakpoint,) = _chosen(session, number or "?")
    _check_condition(session, breakpoint, test.strip())
    breakpoint.condition = test.strip()


def ignore(session: Session, text: str) -> None:
    """Pass breakpoint N so many times."""
    number, _, count = text.partition(" ")
    (breakpoint,) = _chosen(session, number or "?")
    breakpoint.ignored = whole(count.strip())
    session.write(f"Will ignore next {breakpoint.ignored} crossings of breakpoint {breakpoint.number}.")


def delete(session: Session, text: str) -> None:
    """Delete these breakpoints, or all."""
    for each in _chosen(session, text):
        session.control.breakpoints.pop(each.number, None)


def clear(session: Session, text: str) -> None:
    """Delete the breakpoints at a place, or here."""
    sites, breakpoints = sites_of(session, text), session.control.breakpoints
    plain = [each for each in breakpoints.values() if type(each) is Breakpoint]
    if not (numbers := [each.number for each in plain if not sites.keys().isdisjoint(each.sites)]):
        raise ToolError(f"No breakpoint at {text or 'this line'}.")
    for number in numbers:
        del breakpoints[number]
    session.write(f"Deleted breakpoint{'s' * (len(numbers) > 1)} {' '.join(map(str, numbers))}")


def enable(session: Session, text: str, is_enabled: bool = True) -> None:
    """Enable these breakpoints, or all."""
    for each in _chosen(session, text):
        each.is_enabled = is_enabled


def disable(session: Session, text: str) -> None:
    """Disable these breakpoints, or all."""
    enable(session, text, is_enabled=False)


def info_breakpoints(session: Session, text: str) -> None:
    """The breakpoints and watchpoints."""
    chosen = _chosen(session, text)
    session.write(
        "Num     Type           Disp Enb Address    What" if chosen else "No breakpoints or watchpoints."
    )
    for each in chosen:
        kind = "watchpoint" if isinstance(each, Watchpoint) else "breakpoint"
        address = "<MULTIPLE>" if len(each.sites) > 1 else "".join(f"{pc:#010x}" for pc in each.sites)
        fate, state = "del" if each.is_temporary else "keep", "ny"[each.is_enabled]
        shown = address if type(each) is Breakpoint else ""
        session.write(f"{each.number:<8}{kind:15}{fate:5}{state:4}{shown:11}{each.what}")
        if each.condition:
            session.write(f"\tstop only if {each.condition}")
        if each.thread is not None:
            session.write(f"\tstop only in thread {each.thread}")
        if each.hits:
            session.write(f"\tbreakpoint already hit {each.hits} time{'s' * (each.hits > 1)}")


def title(breakpoint: Breakpoint) -> str:
    kind = "Temporary breakpoint" if breakpoint.is_temporary else "Breakpoint"
    return f"{'Watchpoint' if isinstance(breakpoint, Watchpoint) else kind} {breakpoint.number}"


def thread_number(session: Session, text: str) -> int:
    if (number := whole(text)) >= session.thread_count:
        raise ToolError(f"Unknown thread {number}: they are 0 to {session.thread_count - 1}.")
    return number


def _clauses(session: Session, text: str) -> tuple[str, int | None, str]:
    match = _CLAUSES.fullmatch(text)
    assert match
    thread = match[2] or match[4]
    if match[3] is not None and not match[3].strip():
        raise ToolError("Argument required (boolean expression).")
    return match[1].strip(), thread_number(session, thread) if thread else None, (match[3] or "").strip()


def _at_pixel(session: Session, x: int, y: int) -> Breakpoint:
    stores = stores_to(session.executable.image, "main")
    return PixelBreakpoint(f"pixel ({x}, {y})", stores, words=session.host.memory.pixel_words(x, y))


def _watched(session: Session, text: str) -> Value:
    if re.fullmatch(r"\*?\d\w*", text):
        word = Value(INT, [Piece("main", WORD * session.integer(text.lstrip("*")), WORD)])
        if word.pieces[0].address >= WORD * session.host.memory.size:
            raise ToolError(f"There is no word {text} in main memory.")
        return word
    value = session.evaluate(text)
    return (session.names.in_memory(text, session.frame) if value.is_optimised_out else None) or value


def _owner(session: Session, address: int) -> int:
    """The depth of the call whose frame has an address, or 0 for the heap."""
    activations = [frame.activation for frame in session.frames()]
    if address < session.thread.words[STACK_POINTER]:
        return 0
    return next((each.depth for each in activations if each.base is not None and address <= each.base), 0)


def _add(session: Session, breakpoint: Breakpoint, thread: int | None, test: str) -> None:
    _check_condition(session, breakpoint, test)
    session.breakpoints_made += 1
    breakpoint.number, breakpoint.thread, breakpoint.condition = session.breakpoints_made, thread, test
    session.control.breakpoints[breakpoint.number] = breakpoint


def _check_condition(session: Session, breakpoint: Breakpoint, test: str) -> None:
    """Only a plain breakpoint knows beforehand in which scope it will stop."""
    if not (test and type(breakpoint) is Breakpoint):
        return
    address, hidden = next(iter(breakpoint.sites.items()))
    activation = Activation(address, address, 0, session.executable.places.function(address), {})
    frame = next(frames_in(session.executable, activation, hidden, 0))
    session.check(test, frame, is_condition=True)


def _chosen(session: Session, text: str) -> list[Breakpoint]:
    breakpoints = session.control.breakpoints
    numbers = [whole(word) for word in text.split()]
    for number in numbers:
        if number not in breakpoints:
            raise ToolError(f"No breakpoint number {number}.")
    return [breakpoints[number] for number in numbers or breakpoints]
