"""The commands that show and choose threads and frames."""

from toolchain.debug.commands.places import describe, show_line, whole
from toolchain.debug.commands.stopping import thread_number
from toolchain.debug.frames import Frame
from toolchain.debug.session import NO_VARIABLES, Session
from toolchain.support.diagnostics import ToolError


def backtrace(session: Session, text: str) -> None:
    """The calls that the thread is in: all, the innermost N, or with -N the outermost. 'full' adds locals."""
    words = text.split()
    count = next((word for word in words if word != "full"), "")
    frames = _to_main(session.frames())
    number = whole(count.removeprefix("-"), len(frames))
    for each in frames[max(len(frames) - number, 0) :] if count.startswith("-") else frames[:number]:
        session.write(_numbered(session, each))
        if "full" in words:
            for line in _variables(session, each, "variable") or ["No locals."]:
                session.write(f"        {line}")
    if number < len(frames) and not count.startswith("-"):
        session.write("(More stack frames follow...)")


def frame(session: Session, text: str) -> None:
    """Show the selected frame, or select frame N."""
    level = whole(text, session.level)
    frames = session.frames(level + 1)
    if level >= len(frames):
        raise ToolError(f"No frame at level {level}.")
    session.level = level
    session.write(_numbered(session, frames[level]))
    show_line(session, frames[level])


def up(session: Session, text: str) -> None:
    """Select the caller."""
    highest = len(_to_main(session.frames())) - 1
    if session.level >= highest:
        raise ToolError("Initial frame selected; you can't go up.")
    frame(session, str(min(session.level + whole(text, 1), highest)))


def down(session: Session, text: str) -> None:
    """Select the callee."""
    if session.frames(1) and not session.level:
        raise ToolError("Bottom (innermost) frame selected; you can't go down.")
    frame(session, str(max(session.level - whole(text, 1), 0)))


def thread(session: Session, text: str) -> None:
    """Show the selected thread, or select thread N."""
    if not text:
        session.write(f"[Current thread is {session.thread.number}]")
        return
    chosen = session.control.running.chip.threads[thread_number(session, text)]
    session.thread_number, session.level = chosen.number, 0
    session.write(f"[Switching to thread {chosen.number}]")
    frame(session, "0")


def info_threads(session: Session, text: str) -> None:
    """Where each thread is."""
    if not session.control.process:
        session.write("No threads.")
        return
    session.write("  Id   Frame")
    for each in session.control.process.chip.threads:
        is_running = each.status is None
        where = describe(session, session.frames(1, each)[0], each) if is_running else "(halted)"
        session.write(f"{'*' if each is session.thread else ' '} {each.number:<4} {where}")


def info_locals(session: Session, text: str) -> None:
    """The selected frame's variables."""
    session.write("\n".join(_variables(session, _selected(session), "variable")) or "No locals.")


def info_args(session: Session, text: str) -> None:
    """The selected frame's arguments."""
    session.write("\n".join(_variables(session, _selected(session), "formal_parameter")) or "No arguments.")


def _selected(session: Session) -> Frame:
    if not (selected := session.frame):
        raise ToolError("No frame selected.")
    return selected


def _variables(session: Session, frame: Frame, tag: str) -> list[str]:
    if not frame.subprogram:
        return [NO_VARIABLES]
    variables = [each for scope in frame.scopes() for each in scope.tagged(tag)]
    return [
        f"{each.name} = {session.formatter().inner(session.names.variable(each, frame))}"
        for each in variables
    ]


def _numbered(session: Session, frame: Frame) -> str:
    return f"#{frame.level:<2} {describe(session, frame)}"


def _to_main(frames: list[Frame]) -> list[Frame]:
    """The start-up code is left out."""
    return frames[:-1] if len(frames) > 1 and frames[-2].name in ("main", "trax_main") else frames
