"""The commands that move the program, and what is said when it stops."""

from collections.abc import Callable

from toolchain.debug.breakpoints import Hit, Watchpoint
from toolchain.debug.commands import data
from toolchain.debug.commands.places import describe, show_line, sites_of, whole
from toolchain.debug.commands.stopping import tbreak, title
from toolchain.debug.control import Stop
from toolchain.debug.frames import Frame
from toolchain.debug.session import Session
from toolchain.debug.stepping import Stepper
from toolchain.debug.types import spell
from toolchain.debug.values import Piece, Value, from_bits
from toolchain.frontend.sema.types import VOID, RecordType, Type
from toolchain.objects.image import ImageSymbol
from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.support.diagnostics import ToolError
from toolchain.target.registers import ARGUMENTS, RESULTS


def run(session: Session, text: str) -> None:
    """Start the program, or start it again."""
    if text:
        raise ToolError("A program takes no arguments; trax-sim's options go on trax-dbg's command line.")
    _drop_automatic_watchpoints(session)
    session.control.start()
    session.thread_number = 0
    _report(session, session.control.forward())


def start(session: Session, text: str) -> None:
    """Run to the start of main."""
    tbreak(session, "main")
    run(session, text)


def continue_(session: Session, text: str) -> None:
    """Go on, to the next stop or to the Nth."""
    for _ in range(whole(text, 1) - 1):
        if not (stop := session.control.forward()).hits:
            return _report(session, stop)
    return _report(session, session.control.forward())


def reverse_continue(session: Session, text: str) -> None:
    """Go back to the last place where a breakpoint or a watchpoint, old or new, would have stopped."""
    stop = session.control.backward()
    if not (stop.hits or stop.is_interrupted):
        session.write("\nNo more reverse-execution history.")
    _report(session, stop)


def step(session: Session, text: str) -> None:
    """Run to another line, entering calls that have lines."""
    _repeat(session, text, lambda stepper: stepper.line(enters_calls=True))


def next_(session: Session, text: str) -> None:
    """Run to another line, over calls."""
    _repeat(session, text, lambda stepper: stepper.line(enters_calls=False))


def stepi(session: Session, text: str) -> None:
    """Run one instruction."""
    _repeat(session, text, lambda stepper: stepper.instruction(enters_calls=True), shows_address=True)


def nexti(session: Session, text: str) -> None:
    """Run one instruction, and any call that it completes."""
    _repeat(session, text, lambda stepper: stepper.instruction(enters_calls=False), shows_address=True)


def until(session: Session, text: str) -> None:
    """Run to a later line, and so out of a loop; or to a given place in this frame."""
    if text:
        advance(session, text, in_callees=False)
    else:
        _repeat(session, "", lambda stepper: stepper.line(enters_calls=False, only_forwards=True))


def advance(session: Session, text: str, in_callees: bool = True) -> None:
    """Run to a given place, or until this frame returns."""
    stepper, sites = _stepper(session), sites_of(session, text)
    _report(session, stepper.advance(sites, session.frames(session.level + 1)[-1], in_callees), stepper)


def finish(session: Session, text: str) -> None:
    """Run until the selected frame returns."""
    stepper, frame = _stepper(session), session.frames(session.level + 1)[-1]
    if not (frame.activation.depth or frame.inlined):
        raise ToolError('"finish" not meaningful in the outermost frame.')
    session.write(f"Run till exit from #{frame.level:<2} {describe(session, frame)}")
    _report(session, stop := stepper.finish(frame), stepper)
    if stop.has_arrived and frame.subprogram and not frame.inlined:
        ctype = session.names.types.of(frame.subprogram.type).type
        if value := _result(session, frame.activation.function, ctype):
            session.write(f"Value returned is {data.remember(session, value)}")
        elif ctype is not VOID:
            session.write(f"Value returned has type: {spell(ctype)}. Cannot determine contents")


def kill(session: Session, text: str) -> None:
    """End the run."""
    session.control.running.chip.console.drain()
    session.control.kill()
    session.write("[Inferior 1 killed]")


def _stepper(session: Session) -> Stepper:
    if session.thread.status is not None:
        raise ToolError(f"Thread {session.thread_number} has halted.")
    return Stepper(
        session.executable, session.control, session.thread, session.hidden.get(session.thread_number, 0)
    )


def _repeat(
    session: Session, text: str, move: Callable[[Stepper], Stop], shows_address: bool = False
) -> None:
    for _ in range(whole(text, 1)):
        stepper, before = _stepper(session), session.frames(1)[0]
        _report(session, stop := move(stepper), stepper, before, shows_address)
        if not stop.has_arrived:
            break


def _result(session: Session, function: ImageSymbol | None, ctype: Type) -> Value | None:
    """The optimiser may have changed what a static function returns, and where a struct goes."""
    executable, caller = session.executable, session.frames(1)[0].activation
    is_optimised = executable.is_optimised(function)
    if ctype.is_scalar and function and not (is_optimised and function.binding == "local"):
        high, low = (session.thread.words[register] for register in RESULTS)
        return from_bits(ctype, high << 32 | low if ctype.size > 4 else high)
    if isinstance(ctype, RecordType) and not is_optimised and caller.function and caller.base is not None:
        offset = executable.unwinder.passed_in_frame(
            caller.function, caller.pc - RETURN_DISTANCE, ARGUMENTS[0]
        )
        return None if offset is None else Value(ctype, [Piece("local", caller.base + offset, ctype.size)])
    return None


def _drop_automatic_watchpoints(session: Session) -> None:
    breakpoints = session.control.breakpoints
    for each in list(breakpoints.values()):
        if isinstance(each, Watchpoint) and each.depth:
            del breakpoints[each.number]


def _report(
    session: Session,
    stop: Stop,
    stepper: Stepper | None = None,
    before: Frame | None = None,
    shows_address: bool = False,
) -> None:
    """The frame is named unless a step has stayed in the one from `before`."""
    process = session.control.running
    if process.has_ended:
        session.host.on_end(process.simulation)
    if process.has_ended and not process.simulation.fault:
        status = process.simulation.outcome().status
        session.write(f"[Inferior 1 exited {f'with code {status:02}' if status else 'normally'}]")
        session.control.kill()
        return
    if stop.thread != session.thread_number:
        session.write(f"[Switching to thread {stop.thread}]")
    session.thread_number, session.level = stop.thread, 0
    hidden = (
        stepper.hidden if stepper and stop.has_arrived else max((hit.hidden for hit in stop.hits), default=0)
    )
    session.hidden = {stop.thread: hidden}
    frame = session.frames(1)[0]
    who = f"Thread {stop.thread}" if session.thread_count > 1 else "Program"
    if process.has_ended:
        session.write(f"\n{who} stopped at a fault.")
    elif stop.is_interrupted and not (stop.hits or stop.has_arrived):
        session.write(f"\n{who} received signal SIGINT, Interrupt.")
    heading = "".join([_announce(session, hit) for hit in stop.hits][:1])
    has_stayed = before and stop.has_arrived and _identity(before) == _identity(frame)
    if not (has_stayed and frame.position):
        session.write(heading + describe(session, frame))
    show_line(session, frame, f"{frame.activation.pc:#010x}\t" if shows_address else "")
    data.show_displays(session)


def _identity(frame: Frame) -> object:
    return frame.name, frame.activation.depth, frame.inlined


def _announce(session: Session, hit: Hit) -> str:
    """Returns what goes before the frame, on its line."""
    breakpoint = hit.breakpoint
    if breakpoint.is_temporary or hit.has_expired:
        del session.control.breakpoints[breakpoint.number]
    if hit.error:
        session.write(f"Error in testing the condition of breakpoint {breakpoint.number}: {hit.error}")
    name = (
        f"Thread {session.thread_number} hit {title(breakpoint)}"
        if session.thread_count > 1
        else title(breakpoint)
    )
    if hit.has_expired:
        session.write(f"\n{title(breakpoint)} deleted because the program has left the block in")
        session.write("which its expression is valid.")
    elif hit.change:
        old, new = map(session.formatter().outermost, hit.change)
        session.write(f"\n{name}: {breakpoint.what}\n\nOld value = {old}\nNew value = {new}")
    else:
        return f"\n{name}, "
    return ""
