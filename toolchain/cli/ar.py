"""trax-ar: make, list and unpack archives, with ar's key letters."""

import os

from toolchain.cli.common import note, run, unknown_option
from toolchain.objects.archive import THIN_MAGIC, Member, read_archive, write_archive
from toolchain.support import files
from toolchain.support.diagnostics import ToolError, printable

COMMAND = "trax-ar"
_OPERATIONS = "rqdtxp"
_MODIFIERS = "csSuvDUo"  # there is always an index and never a date, so only c and v do anything
_HELP = """\
usage: trax-ar [-]OPERATION[MODIFIERS] ARCHIVE [FILE...]

Make, list and unpack archives. The same members always give the same bytes.

operations:
  r  add files, replacing the members of those names     t  list members
  q  add files at the end                                x  extract members
  d  delete members                                      p  print members
  s  rewrite the symbol index, as ranlib does

modifiers:
  c  say nothing on creating the archive                 v  say what is done
  s, S, u, o, D and U are accepted

example:
  trax-ar rcs libshapes.a sphere.o triangle.o"""


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _archive, argv)


def _archive(arguments: list[str]) -> None:
    if "--help" in arguments or arguments[:1] == ["-h"]:
        print(_HELP)
        return
    operation, letters, (path, *names) = _parse(arguments)
    if operation == "s" and names:
        raise ToolError("'s' takes only the archive; 'r' adds files")
    is_new = operation in "rq" and not os.path.exists(path)
    if operation in "txp":
        _read(operation, "v" in letters, path, names)
        return
    files.refuse_overwrite(path, names)
    with files.locked(path):
        members = [] if is_new and not os.path.exists(path) else _members_to_update(path)
        actions = _delete(members, names) if operation == "d" else _add(members, names, operation == "r")
        files.rewrite(path, write_archive(members))
    if is_new and "c" not in letters:
        note(COMMAND, f"creating {path}")
    if "v" in letters:
        print("".join(f"{printable(action)}\n" for action in actions), end="")


def _members_to_update(path: str) -> list[Member]:
    data = files.read_bytes(path)
    if data.startswith(THIN_MAGIC):
        raise ToolError(f"{path}: a thin archive can be read, but not changed; remove it and make it again")
    return read_archive(data, path)


def _parse(arguments: list[str]) -> tuple[str, str, list[str]]:
    count = next((at for at, word in enumerate(arguments) if at and not word.startswith("-")), len(arguments))
    for word in arguments[:count]:
        if word.startswith("--"):
            raise unknown_option(word, ["--help", "--version"])
    letters = "".join(arguments[:count]).replace("-", "")
    if unknown := [letter for letter in letters if letter not in _OPERATIONS + _MODIFIERS]:
        raise ToolError(f"unsupported key letter '{unknown[0]}' in '{letters}' (see 'trax-ar --help')")
    operations = {letter for letter in letters if letter in _OPERATIONS} or {"s"} & {*letters}
    if len(operations) != 1:
        raise ToolError("give one operation, such as 'r' (see 'trax-ar --help')")
    if count == len(arguments):
        raise ToolError("no archive is named")
    return operations.pop(), letters, arguments[count:]


def _add(members: list[Member], paths: list[str], replaces: bool) -> list[str]:
    """As in ar, two files of one name that are added together both stay."""
    places: dict[str, list[int]] = {}
    for index, member in enumerate(members if replaces else []):
        places.setdefault(member.name, []).append(index)
    actions = []
    for path in paths:
        member = Member(os.path.basename(path), files.read_bytes(path))
        if old := places.get(member.name):
            members[old.pop(0)] = member
        else:
            members.append(member)
        actions.append(f"{'a' if old is None else 'r'} - {path}")
    return actions


def _delete(members: list[Member], paths: list[str]) -> list[str]:
    for path in paths:
        members.remove(_named(members, path)[0])
    return [f"d - {path}" for path in paths]


def _named(members: list[Member], path: str) -> list[Member]:
    if found := [member for member in members if member.name in (path, os.path.basename(path))]:
        return found
    raise ToolError(f"no entry {path} in the archive")


def _read(operation: str, verbose: bool, path: str, names: list[str]) -> None:
    members = read_archive(files.read_bytes(path), path)
    for member in [found for name in names for found in _named(members, name)] if names else members:
        shown = printable(member.name)
        if operation == "t":
            print(f"rw-r--r-- 0/0 {len(member.data):6} Jan  1 00:00 1970 {shown}" if verbose else shown)
        elif operation == "p":
            files.write_bytes(files.STANDARD_STREAM, member.data)
        elif "/" in member.name or member.name in (".", ".."):
            raise ToolError(f"{path}: the member '{shown}' would be written outside this folder")
        else:
            files.write_bytes(f"./{member.name}", member.data)
            if verbose:
                print(f"x - {shown}")


if __name__ == "__main__":
    raise SystemExit(main())
