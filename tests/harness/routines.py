"""Calls library routines on the simulator, many times in a run, with operands from main memory.

A signature is a letter for the result and one for each parameter. Operands and results are bit patterns.
"""

import struct
from array import array

from tests.harness.programs import build
from toolchain.scene.layout import lay_out
from toolchain.scene.memory import Header
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings

TYPES = {"f": "float", "d": "double", "i": "int", "l": "long long"}
WIDTHS = {"f": 32, "d": 64, "i": 32, "l": 64}

_PROLOGUE = """
#include <trax.h>
union cell { float f; double d; int i; long long l; int words[2]; };
static union cell load(int at) { return (union cell){.words = {loadi(at), loadi(at, 1)}}; }
static void store(union cell value, int at) { storei(value.words[0], at); storei(value.words[1], at, 1); }
"""
_LOOP = """
case {number}:
    for (; at != end; at += {step})
        store((union cell){{.{result} = (({type} (*)({params}))routine)({args})}}, at);
    break;
"""
_MAIN = """
static void (*const routines[])(void) = {{{routines}}};
int main(void)
{{
    int task = loadi(0, TRAX_END_MEMORY), at = task + 4, end = loadi(task, 2);
    void (*routine)(void) = routines[loadi(task)];
    switch (loadi(task, 1)) {{{loops}}}
}}
"""


def to_value(bits, kind):
    return struct.unpack(f"<{kind}", bits.to_bytes(WIDTHS[kind] // 8, "little"))[0]


def to_bits(value, kind):
    """Rounds a double to nearest."""
    return int.from_bytes(array(kind, [value]).tobytes(), "little")


def is_same(got, wanted, kind):
    """The same bits, or two NaNs."""
    values = [to_value(bits, kind) for bits in (got, wanted)] if kind in "fd" else [0]
    return got == wanted or all(value != value for value in values)


class Routines:
    def __init__(self, signatures, *flags):
        """`signatures` is by the routines' names."""
        self._signatures = signatures
        self._shapes = list(dict.fromkeys(signatures.values()))
        self.image = build({"routines.c": self._source()}, "-O2", "-w", *flags)

    def call(self, name, operands):
        """The result for each row of operands."""
        return self._run(name, operands, profile=False)[0]

    def cycles(self, name, operands):
        """The mean, from a routine's first instruction to its return."""
        profile = self._run(name, operands, profile=True)[1]
        calls = [call for (site, _), call in profile.calls.items() if profile.places.name(site) == "main"]
        return sum(call.cycles for call in calls) / len(operands)

    def _source(self):
        declarations = [
            f'void routine{n}(void) __asm__("{name}");' for n, name in enumerate(self._signatures)
        ]
        loops = [
            _LOOP.format(
                number=number,
                step=2 * len(shape[1:]),
                result=shape[0],
                type=TYPES[shape[0]],
                params=", ".join(TYPES[kind] for kind in shape[1:]),
                args=", ".join(f"load(at + {2 * n}).{kind}" for n, kind in enumerate(shape[1:])),
            )
            for number, shape in enumerate(self._shapes)
        ]
        routines = ", ".join(f"routine{n}" for n in range(len(declarations)))
        return _PROLOGUE + "\n".join(declarations) + _MAIN.format(routines=routines, loops="".join(loops))

    def _run(self, name, operands, profile):
        shape = self._signatures[name]
        settings = Settings(width=1, height=1, profile=profile)
        memory = lay_out(settings.parameters)
        task = memory.words[Header.FIRST_FREE]
        cells = array("I", array("Q", [bits for row in operands for bits in row]).tobytes())
        start, end = task + 4, task + 4 + len(cells)
        header = [list(self._signatures).index(name), self._shapes.index(shape), end, 0]
        memory.words[task:end] = array("I", header) + cells
        outcome = simulate(self.image, settings, memory)
        assert not outcome.fault, outcome.fault.render(name)
        results = array("Q", memory.words[start:end].tobytes())[:: len(shape) - 1]
        return [bits % 2 ** WIDTHS[shape[0]] for bits in results], outcome.profile
