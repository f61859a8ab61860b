"""The IR's evaluator, for comparing a module before and after passes."""

import math

from toolchain.evaluate.arithmetic import decode, encode
from toolchain.evaluate.evaluator import Evaluator


class Machine(Evaluator):
    """`events` lists the intrinsics, volatile accesses and calls to undefined functions, in order."""

    def __init__(self, module, max_steps=2_000_000):
        super().__init__(module, max_steps)
        self.events = []

    def _record(self, *event):
        self.events.append(event)
        return len(self.events)

    def call_undefined(self, name, args):
        if name in ("pow", "powf"):
            return self.library_math("pow", args, 64 if name == "pow" else 32)
        return self._record(name, *args)

    def intrinsic(self, row, args):
        return sum(args) if row.effect == "pure" else self._record(row.name, *args)

    def volatile_access(self, is_load):
        self._record("volatile load" if is_load else "volatile store")

    def library_math(self, name, args, width):
        return encode(getattr(math, name)(*(decode(bits, width) for bits in args)), width)
