"""Long C files for measuring compile speed: one function, or many."""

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
