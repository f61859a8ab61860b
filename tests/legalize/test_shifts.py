"""Every shift, by every count, at every width, against Python's integers."""

import pytest

from tests.harness.programs import run_ir
from tests.harness.random_ir import printed_in
from toolchain.evaluate.arithmetic import signed, wrap

WIDTHS = (8, 16, 24, 32, 40, 64, 128)
KINDS = {
    "shl": lambda bits, count, width: wrap(bits << count, width),
    "lshr": lambda bits, count, width: bits >> count,
    "ashr": lambda bits, count, width: wrap(signed(bits, width) >> count, width),
}
PATTERN = 0xC3A5_96F0_1E87_D24B_B17E_5D09_8CE4_A7D3  # negative at each width; its complement is positive
CONFIGURATIONS = ["-O0", "-O2", "-O0 -mno-barrel-shift", "-O2 -mno-barrel-shift"]

SHOW = """
variable @buffer size 16 align 4 {
}
function @show(i32 %words) noinline {
entry:
  jump loop
loop:
  %i = phi i32 entry: 0, loop: %next
  %offset = mul i32 %i, 4
  %address = ptradd ptr @buffer, %offset
  %word = load i32 %address
  intrinsic printi(%word)
  %next = add i32 %i, 1
  %more = ult i1 %next, %words
  branch %more, loop, done
done:
  return
}"""


def words(width):
    return (width + 31) // 32


def shift_and_show(op, width, count, name):
    whole = f"i{32 * words(width)}"
    widen = f"zext {whole} %r{name}" if width % 32 else f"or {whole} %r{name}, 0"
    return f"""%r{name} = {op} i{width} %x, {count}
        %w{name} = {widen}
        store @buffer, %w{name}
        call @show(i32 {words(width)})"""


def by_run_time_counts(op, width):
    return f"""jump loop
      loop:
        %count = phi i{width} entry: 0, loop: %next
        {shift_and_show(op, width, "%count", "")}
        %next = add i{width} %count, 1
        %more = ult i1 %next, i{width} {width}
        branch %more, loop, done
      done:"""


def by_constant_counts(op, width):
    return "\n".join(shift_and_show(op, width, count, count) for count in range(width))


@pytest.mark.parametrize("flags", CONFIGURATIONS)
@pytest.mark.parametrize("body", [by_run_time_counts, by_constant_counts])
def test_every_count(body, flags):
    functions, calls, expected = [], [], []
    for op, oracle in KINDS.items():
        for width in WIDTHS:
            functions.append(
                f"function @{op}{width}(i{width} %x) noinline {{\nentry:\n{body(op, width)}\nreturn\n}}"
            )
            for bits in (wrap(PATTERN, width), wrap(~PATTERN, width)):
                calls.append(f"call @{op}{width}(i{width} {bits})")
                results = (oracle(bits, count, width) for count in range(width))
                expected += [wrap(result >> 32 * n, 32) for result in results for n in range(words(width))]
    main = ["function @main() -> i32 {", "entry:", *calls, "return i32 0", "}"]
    run = run_ir("\n".join(["trax-ir 1", SHOW, *functions, *main]), *flags.split())
    assert (run.status, run.stderr) == (0, "")
    assert printed_in(run.stdout) == expected
