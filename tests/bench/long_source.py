"""Long C files for measuring compile speed: one function or many, a table, and many values live at once."""

import random

STEP_LINES = 10


def step(rng):
    def var():
        return rng.choice("abcd")

    def num():
        return rng.randrange(2, 99)

    return [
        f"  a = {var()} * {num()} + {var()};",
        f"  b = p[{num()}] - {var()};",
        f"  if ({var()} > {var()} + {num()}) {{",
        f"    c = c + {var()} * {var()};",
        "  } else {",
        f"    p[{num()}] = d - {var()};",
        "  }",
        "  for (i = 0; i < n; i++)",
        f"    d = d + p[i] * {var()};",
        f"  p[{num()}] = a + b + c;",
    ]


def function(name, steps, rng):
    head = [f"int {name}(int *p, int n) {{", "  int a = p[0], b = p[1], c = p[2], d = p[3];", "  int i;"]
    body = [line for _ in range(steps) for line in step(rng)]
    return [*head, *body, "  return a + b + c + d;", "}"]


def long_source(shape, lines):
    rng = random.Random(1)
    if shape == "one":
        text = function("f", lines // STEP_LINES, rng)
    else:
        text = [line for k in range(lines // 25) for line in function(f"f{k}", 2, rng)]
    return "\n".join(text) + "\n"


def big_table(size):
    data = random.Random(1).randbytes(size)
    rows = ("".join(f" {byte:#x}," for byte in data[start : start + 16]) for start in range(0, size, 16))
    return "const unsigned char table[] = {\n" + "\n".join(rows) + "\n};\n"


def live_values(count):
    """So many values, live across as many branches."""
    loads = [f"  unsigned v{i} = cell[{i}];" for i in range(count)]
    tests = [f"  if (v{(i - 1) % count} & 4) v{i} += v{(7 * i + 3) % count} >> 3;" for i in range(count)]
    stores = [f"  cell[{i}] = v{i};" for i in range(count)]
    return "\n".join(["void stir(unsigned *cell) {", *loads, *tests, *stores, "}\n"])
