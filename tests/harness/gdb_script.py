"""Runs inside gdb: stops at the first visits to some places, and writes every scalar in scope as JSON.

A variable counts only if its declaration has been passed and gives it a value. Pointers differ on the host.
"""

import json
import linecache
import os
import re

import gdb

ELEMENTS = 3  # of an array: the first ones
SCALARS = (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_ENUM)


def scalars(expression, value):
    kind = value.type.strip_typedefs()
    if value.is_optimized_out:
        return
    if kind.code in SCALARS:
        yield expression, int(value)
    elif kind.code == gdb.TYPE_CODE_FLT:
        yield expression, float(value)
    elif kind.code == gdb.TYPE_CODE_ARRAY:
        for index in range(min(kind.range()[1] + 1, ELEMENTS)):
            yield from scalars(f"{expression}[{index}]", value[index])
    elif kind.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        # The host's C++ library is another, with other private members.
        fields = [field for field in kind.fields() if field.name and not field.name.startswith("_")]
        fields = [field for field in fields if hasattr(field, "bitpos") and not field.is_base_class]
        for field in fields[: 1 if kind.code == gdb.TYPE_CODE_UNION else None]:
            yield from scalars(f"{expression}.{field.name}", value[field])


def is_set(symbol, frame):
    if symbol.is_argument or not symbol.needs_frame:
        return True
    text = linecache.getline(symbol.symtab.fullname(), symbol.line)
    return symbol.line < frame.find_sal().line and re.search(rf"\b{symbol.name}((\[\w*\])* = |[({{])", text)


def in_scope(frame):
    found, seen = {}, set()
    block = frame.block()
    while block:
        for symbol in block:
            is_ours = symbol.symtab and symbol.symtab.filename == frame.find_sal().symtab.filename
            if (symbol.is_variable or symbol.is_argument) and is_ours and symbol.name not in seen:
                seen.add(symbol.name)
                kind = "argument" if symbol.is_argument else "local" if symbol.needs_frame else "global"
                if is_set(symbol, frame):
                    name = symbol.name.replace("(anonymous namespace)::", "")
                    for expression, number in scalars(name, symbol.value(frame)):
                        found[expression] = [kind, number]
        block = block.superblock
    return found


def in_caller(frame):
    """Each expression follows the function's name."""
    caller = frame.older()
    if not (caller and caller.find_sal().symtab and (caller.name() or "").isidentifier()):
        return {}
    found = in_scope(caller).items()
    return {
        f"{caller.name()} {name}": ["caller", number] for name, (kind, number) in found if kind != "global"
    }


def main():
    stops = {}
    visits = int(os.environ["VISITS"])
    breakpoints = {place: gdb.Breakpoint(place) for place in json.loads(os.environ["PLACES"])}
    gdb.execute("run")
    while gdb.selected_inferior().pid:
        frame = gdb.selected_frame()
        for place in [place for place, each in breakpoints.items() if each.hit_count]:
            breakpoints[place].hit_count = 0
            if not place[-1].isdigit() or place.endswith(f":{frame.find_sal().line}") or ":" not in place:
                stops.setdefault(place, []).append(in_scope(frame) | in_caller(frame))
            if len(stops.get(place, ())) in (0, visits):
                breakpoints.pop(place).delete()
        gdb.execute("continue" if breakpoints else "kill")
    with open("stops.json", "w") as file:
        json.dump(stops, file)


main()
