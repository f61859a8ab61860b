"""Machine files for tests: writing one, building a program for it, and random pure functions."""

from tests.harness.commands import trax
from toolchain.objects.image_file import read_image


def write_machine(folder, source, *functions, name="machine", latency=3):
    """Each function becomes an instruction, named as the function in capitals, on one new unit."""
    (folder / f"{name}.c").write_text(source)
    tables = [f'[instructions.{each.upper()}]\nfunction = "{each}"\nunit = "NEW"\n' for each in functions]
    head = f'source = "{name}.c"\n[units.NEW]\nlatency = {latency}\n'
    (folder / f"{name}.toml").write_text("".join([head, *tables]))
    return f"-march={name}.toml"


def built(folder, program, *flags, name="main.c"):
    (folder / name).write_text(program)
    trax("cc", name, *flags, "-o", "program", cwd=folder).check()
    return read_image((folder / "program").read_bytes(), "program")


def mnemonics(image):
    return [image.machine.by_opcode[encoded[0]].name for encoded in image.code]


PRELUDE = """\
typedef unsigned word;
typedef unsigned long long wide;
typedef struct { word a, b, c; } triple;
typedef struct { float x; short s; char c; } mixed;
typedef struct { double d; word w[2]; } aligned;
typedef float floats __attribute__((vector_size(16)));
typedef word words __attribute__((vector_size(16)));
static const word table[8] = { 3, 1, 4, 1, 5, 9, 2, 6 };
static inline word bits(float f) { union { float f; word w; } u = { f }; return u.w; }
static inline word fold(wide w) { return w ^ w >> 32; }
static inline word high(double d) { union { double d; wide w; } u = { d }; return fold(u.w); }
static inline float real(word w) { return (int)(w % 2001) * 0.37f - 370.1f; }
static word gcd(word a, word b) { return b ? gcd(b, a % b) : a; }
"""
# By type: its words, a value made from the words {0} to {3}, and a word made from the value {0}.
_TYPES = {
    "word": (1, "{0}", "{0}"),
    "short": (1, "{0}", "{0}"),
    "float": (1, "real({0})", "bits({0})"),
    "wide": (2, "(wide){0} << 32 | {1}", "fold({0})"),
    "double": (2, "real({0}) * 0.1", "high({0})"),
    "triple": (3, "(triple){{ {0}, {1}, {2} }}", "{0}.a + 3 * {0}.b - {0}.c"),
    "mixed": (2, "(mixed){{ real({0}), {1}, {2} }}", "bits({0}.x) + {0}.s * 7 + {0}.c"),
    "aligned": (4, "(aligned){{ real({0}), {{ {1}, {2} }} }}", "high({0}.d) + {0}.w[0] * 5 + {0}.w[1]"),
    "floats": (
        4,
        "(floats){{ real({0}), real({1}), real({2}), real({3}) }}",
        "bits({0}[0] * {0}[1] + {0}[2]) - bits({0}[3])",
    ),
    "words": (4, "(words){{ {0}, {1}, {2}, {3} }}", "{0}[0] + 3 * {0}[1] + 5 * {0}[2] + 7 * {0}[3]"),
}
_SIMPLE_STEPS = [
    "{v} = {a} * {b} + {c};",
    "{v} = ({a} ^ {b} >> 3) - {c};",
    "{v} = bits(real({a}) * real({b}) + real({c}));",
    "{v} = {a} / ({b} % 99 + 1);",
    "if ({a} < {b}) {v} += {c} * 3; else {v} ^= 77;",
]
_HARD_STEPS = [
    "for (word i = {a} & 7; i; i--) {v} = {v} * 3 + table[i];",
    "{v} = fold((wide){a} * {b} / ({c} | 1));",
    "{v} = high(real({a}) / ({b} + 1.5));",
    "{v} += gcd({a} & 255, {b} & 63);",
    "{{ word own[4] = {{ {a}, {b}, {c}, 9 }}; {v} = own[{v} & 3]; }}",
    "switch ({a} & 7) {{ case 0: {v}++; case 1: {v} *= 5; case 2: {v} ^= {b}; case 5: {v}--; }}",
]


def random_function(rng, name):
    """Its declaration, its body, and statements that call it with words from `v` and mix its result in."""
    params, room = [], rng.choice([3, 8, 16, 16])
    while fitting := [each for each, (words, *_) in _TYPES.items() if words <= room]:
        params.append(rng.choice(fitting))
        room -= _TYPES[params[-1]][0]
    result = rng.choice(list(_TYPES))
    declared = ", ".join(f"{each} p{index}" for index, each in enumerate(params))

    lines = ["word v0 = 1, v1 = 2, v2 = 3, v3 = 4;"]
    for index, each in enumerate(params):
        lines.append(f"v{index % 4} += (v{rng.randrange(4)} << 1) + {_TYPES[each][2].format(f'p{index}')};")
    steps = _SIMPLE_STEPS + _HARD_STEPS * rng.randrange(2)
    for step in rng.choices(steps, k=4):
        lines.append(step.format(**{key: f"v{rng.randrange(4)}" for key in "vabc"}))
    lines.append(f"return {_TYPES[result][1].format('(v0 ^ v3)', 'v1', 'v2', 'v3')};")

    def some_words():
        return [f"v[{index}]" for index in rng.sample(range(32), 4)]

    arguments = ", ".join(_TYPES[each][1].format(*some_words()) for each in params)
    use = f"{{ {result} r = {name}({arguments}); {some_words()[0]} += {_TYPES[result][2].format('r')}; }}"
    return f"{result} {name}({declared})", "\n".join(lines), use


def random_program(rng, count):
    """The source of the functions, their names, and a program that keeps 32 words alive as it calls them."""
    names = [f"op{index}" for index in range(count)]
    functions = [random_function(rng, name) for name in names]
    source = PRELUDE + "".join(f"{head} {{\n{body}\n}}\n" for head, body, _ in functions)
    program = [
        "int printf(const char *, ...);",
        PRELUDE,
        *(f"{head};" for head, _, _ in functions),
        f"int main(void) {{ word v[32] = {{ {', '.join(str(rng.getrandbits(32)) for _ in range(32))} }};",
        "for (int trip = 0; trip < 150; trip++) {",
        *(use for _, _, use in functions),
        *(f"v[{index}] += v[{index - 1 & 31}] >> 3;" for index in range(32)),
        f'}} printf("%u", {" ^ ".join(f"v[{index}]" for index in range(32))}); }}',
    ]
    return source, names, "\n".join(program)
