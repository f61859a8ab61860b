"""A comparison done in place must agree with Python's, wherever the first difference is."""

import pytest

from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import transform

TEXT = b"a\xf0cdefghijklmnopqrstuvwxyz0123456"


def compared(call, test, other):
    escaped = ["".join(f"\\{byte:02X}" for byte in each) for each in (TEXT, other)]
    module = transform(f"""; passes: strings
options O2
constant @text size 40 align 1 {{
  0: "{escaped[0]}"
}}
variable @other size 40 align 1 {{
  0: "{escaped[1]}"
}}
function @memcmp(ptr, ptr, i32) -> i32 pure
function @strncmp(ptr, ptr, i32) -> i32 pure
function @f() -> i1 {{
entry:
  %order = call i32 {call}
  %r = {test} i1 %order, i32 0
  return %r
}}
""")
    assert all(inst.op.name != "call" for inst in module.symbols["f"].instructions())
    return bool(Machine(module).run("f"))


def with_change_at(place):
    return TEXT[:place] + b"\x80" + TEXT[place + 1 :]


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 6, 7, 8, 11, 32])
def test_equality(size):
    for place in range(size + 1):
        call = f"@memcmp(ptr @text, ptr @other, i32 {size})"
        assert compared(call, "eq", with_change_at(place)) == (place == size)


@pytest.mark.parametrize("name", ["memcmp", "strncmp"])
def test_order(name):
    for other in map(with_change_at, range(6)):
        assert compared(f"@{name}(ptr @text, ptr @other, i32 5)", "slt", other) == (TEXT[:5] < other[:5])
