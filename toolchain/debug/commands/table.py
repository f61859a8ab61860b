"""The commands by name, with gdb's abbreviations. Each one's help is its docstring."""

import re
from collections.abc import Callable, Mapping

from toolchain.debug.commands import code, data, running, stack, stopping
from toolchain.debug.session import Session
from toolchain.support.diagnostics import ToolError

Command = Callable[[Session, str], None]


class Quit(Exception):
    pass


def execute(session: Session, line: str) -> str:
    """Returns what an empty line should do next."""
    if not (match := re.fullmatch(r"\s*([a-zA-Z][\w-]*|[^#\s]\S*)\s*(.*?)\s*", line, re.DOTALL)):
        return ""
    command = _find(match[1], COMMANDS, "command", "help")
    command(session, match[2])
    if command in (code.list_, data.examine):
        return match[1] + "".join(re.findall(r"^/\w+", match[2]))
    return line if command in _REPEATED else ""


def completions(session: Session, before: str, start: str) -> list[str]:
    """Of a word, after the words that come before it on the line."""
    words = before.split()
    is_info = len(words) == 1 and words[0] in ("i", "info")
    names = INFO if is_info else session.names.visible(session.frame) if words else COMMANDS
    return sorted(name for name in names if name.startswith(start))


def _info(session: Session, text: str) -> None:
    """Show breakpoints, threads, locals, args, registers or displays."""
    name, _, rest = text.partition(" ")
    if not name:
        raise ToolError(f'"info" must be followed by one of: {", ".join(INFO)}.')
    _find(name, INFO, "info command", "help info")(session, rest.strip())


def _thread(session: Session, text: str) -> None:
    """Show the selected thread, or select thread N. 'thread apply all COMMAND' obeys it in each."""
    if not (match := re.fullmatch(r"apply\s+(all|[\d\s]*\d)\s+(.+)", text)):
        stack.thread(session, text)
        return
    live = [each.number for each in session.control.running.chip.threads if each.status is None]
    chosen = live if match[1] == "all" else [stopping.thread_number(session, n) for n in match[1].split()]
    selected = session.thread_number, session.level
    try:
        for number in chosen:
            session.thread_number, session.level = number, 0
            session.write(f"\nThread {number}:")
            execute(session, match[2])
    finally:
        session.thread_number, session.level = selected


def _help(session: Session, text: str) -> None:
    """Describe a command, or all."""
    chosen = _find(text.split()[0], COMMANDS, "command", "help") if text else None
    for prefix, table in (("", COMMANDS), ("info ", INFO)):
        for name, command in table.items():
            if chosen in (None, command) or (prefix and chosen is _info):
                session.write(f"{prefix}{name} -- {command.__doc__}")


def _quit(session: Session, text: str) -> None:
    """Leave the debugger."""
    raise Quit


def _echo(session: Session, text: str) -> None:
    """Print a line of text."""
    session.write(text.replace("\\n", "\n").removesuffix("\n"))


def _find(word: str, table: Mapping[str, Command], kind: str, helper: str) -> Command:
    if name := next((each for each in (word, _ABBREVIATIONS.get(word)) if each in table), None):
        return table[name]
    names = sorted(name for name in table if name.startswith(word))
    if len(names) > 1:
        raise ToolError(f'Ambiguous {kind} "{word}": {", ".join(names)}.')
    if not names:
        raise ToolError(f'Undefined {kind}: "{word}".  Try "{helper}".')
    return table[names[0]]


COMMANDS: dict[str, Command] = {
    "run": running.run, "start": running.start, "continue": running.continue_,
    "reverse-continue": running.reverse_continue, "step": running.step, "next": running.next_,
    "stepi": running.stepi, "nexti": running.nexti, "until": running.until, "advance": running.advance,
    "finish": running.finish, "kill": running.kill,
    "break": stopping.break_, "tbreak": stopping.tbreak, "watch": stopping.watch, "delete": stopping.delete,
    "condition": stopping.condition, "ignore": stopping.ignore, "enable": stopping.enable,
    "disable": stopping.disable, "clear": stopping.clear,
    "backtrace": stack.backtrace, "frame": stack.frame, "up": stack.up, "down": stack.down,
    "thread": _thread,
    "print": data.print_, "display": data.display, "undisplay": data.undisplay, "set": data.set_,
    "x": data.examine, "whatis": data.whatis, "ptype": data.ptype,
    "list": code.list_, "disassemble": code.disassemble,
    "info": _info, "echo": _echo, "help": _help, "quit": _quit,
}  # fmt: skip
INFO: dict[str, Command] = {
    "breakpoints": stopping.info_breakpoints, "watchpoints": stopping.info_breakpoints,
    "threads": stack.info_threads, "locals": stack.info_locals, "args": stack.info_args,
    "registers": data.info_registers, "display": data.info_display,
}  # fmt: skip
_ABBREVIATIONS = {
    "r": "run", "c": "continue", "cont": "continue", "rc": "reverse-continue", "s": "step",
    "n": "next", "si": "stepi", "ni": "nexti", "u": "until", "b": "break", "d": "delete",
    "dis": "disable", "disa": "disable", "bt": "backtrace", "where": "backtrace", "f": "frame",
    "t": "thread", "p": "print", "i": "info", "exit": "quit",
}  # fmt: skip
_REPEATED = (
    running.continue_, running.reverse_continue, running.step, running.next_, running.stepi, running.nexti,
    running.until, running.finish, stack.up, stack.down, stack.backtrace, data.print_,
)  # fmt: skip
