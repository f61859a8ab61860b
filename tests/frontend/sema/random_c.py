"""Seeded C that prints what it finds, so that two compilers can be compared line by line."""

import random

INTEGERS = {
    "_Bool": 1, "char": 8, "signed char": 8, "unsigned char": 8, "short": 16, "unsigned short": 16, "int": 32,
    "unsigned": 32, "long": 32, "unsigned long": 32, "long long": 64, "unsigned long long": 64,
}  # fmt: skip
SCALARS = [*INTEGERS, "float", "double"]
PRELUDE = """
int putchar(int);
__attribute__((noinline)) static void show(const void *object, unsigned size) {
    for (const unsigned char *byte = (const unsigned char *)object; size--; byte++)
        putchar("0123456789abcdef"[*byte >> 4]), putchar("0123456789abcdef"[*byte & 15]);
    putchar('\\n');
}
"""


def _literal(rng):
    value = rng.choice([0, 1, 2, rng.getrandbits(7), 2 ** rng.choice([7, 8, 15, 16, 31, 32, 62]), 2**63 - 1])
    value -= rng.random() < 0.4 and value > 0
    return f"N({rng.choice([str, hex])(value)}{rng.choice(['', '', '', 'u', 'l', 'ul', 'll', 'ull'])})"


def _integer(rng, depth):
    """With `-fwrapv`, nothing in it is undefined."""
    if depth == 0:
        return _literal(rng)
    a, b = _integer(rng, depth - 1), _integer(rng, rng.randrange(depth))
    operator = rng.choice(["+", "-", "*", "&", "|", "^", "<", ">=", "==", "&&", "||"])
    forms = [
        f"{a} {operator} {b}",
        f"{a} {rng.choice('+-*')} {b}",
        f"{a} {rng.choice('/%')} (({b} | 1) ^ 2 * (({b} | 1) + 1 == 0))",
        f"{a} {rng.choice(['<<', '>>'])} ({b} & 31)",
        f"{rng.choice('-~!+')}{a}",
        f"({rng.choice([*INTEGERS])}){a}",
        f"{_literal(rng)} & 1 ? {a} : {b}",
        f"{a} < {_real(rng, depth - 1)}",
        f"(int)((short){a} * N(0.37f))",
    ]
    return f"({rng.choice(forms)})"


def _real(rng, depth):
    """Never a NaN, whose sign differs between machines."""
    literal = f"N({rng.uniform(1, 10):.{rng.randint(1, 19)}f}e{rng.randint(-3, 3)}{rng.choice(['', 'f'])})"
    if depth == 0:
        return literal
    forms = [
        f"{_real(rng, depth - 1)} {rng.choice('+-*/')} {literal}",
        f"{_integer(rng, depth - 1)} {rng.choice('+-*/')} {literal}",
        f"({rng.choice(['float', 'double'])}){rng.choice([_integer, _real])(rng, depth - 1)}",
        f"-{_real(rng, depth - 1)}",
    ]
    return f"({rng.choice(forms)})"


def expressions(seed, count, is_constant):
    """Prints the bytes of each value. Unless they are to be constants, the literals are read from memory."""
    rng = random.Random(seed)
    lines = [PRELUDE, f"#define N(x) {'x' if is_constant else '(volatile __typeof__(x)){x}'}", "int main() {"]
    for _ in range(count):
        text = rng.choice([_integer, _integer, _real])(rng, 3)
        lines.append(f"{{ {'static' * is_constant} __auto_type v = {text}; show(&v, sizeof v); }}")
    return "\n".join([*lines, "}"])


class Records:
    """Struct and union types, each with the paths to the scalars that an object of it can hold at once."""

    def __init__(self, rng, count, is_plain=False):
        self.paths = {name: [""] for name in SCALARS}
        self.names, self.definitions = [], []
        for number in range(count):
            self._add(rng, f"T{number}", is_plain)

    def _add(self, rng, name, is_plain):
        def attribute():
            word = rng.choice(["packed", f"aligned({rng.choice([1, 2, 4, 8, 16])})"])
            return f" __attribute__(({word}))" if rng.random() < 0.15 and not is_plain else ""

        members, paths = [], []
        for index in range(rng.randint(1, 6)):
            text, inner = self._member(rng, f"m{index}", may_be_unnamed=index > 0)
            members.append(f"{text}{attribute()};")
            paths.append(inner)
        keyword = rng.choice(["struct"] * 4 + ["union"])
        self.paths[name] = paths[0] if keyword == "union" else [path for inner in paths for path in inner]
        pack = "" if is_plain else rng.choice(["", "", "", "", 1, 2, 4])
        self.definitions.append(f"#pragma pack({pack})")
        self.definitions.append(f"typedef {keyword} {{ {' '.join(members)} }}{attribute()} {name};")
        self.names.append(name)

    def _member(self, rng, name, may_be_unnamed):
        if rng.random() < 0.35:
            ctype, bits = rng.choice([*INTEGERS.items()])
            if may_be_unnamed and rng.random() < 0.25:
                return f"{ctype} : {rng.choice([0, rng.randint(1, bits)])}", []
            return f"{ctype} {name} : {rng.randint(1, bits)}", [f".{name}"]
        ctype = rng.choice(SCALARS + [each for each in self.names[-4:] if len(self.paths[each]) < 5])
        indices = [f"[{index}]" for index in range(rng.choice([0, 0, 0, 1, 3]))]
        paths = [f".{name}{index}{path}" for index in indices or [""] for path in self.paths[ctype]]
        return f"{ctype} {name}{f'[{len(indices)}]' if indices else ''}", paths

    def initialiser(self, rng, ctype):
        values = [f"{path} {'=' if path else ''} {rng.getrandbits(62)}" for path in self.paths[ctype]]
        return f"{{{', '.join(values)}}}"


def layouts(seed, count):
    """Prints each type's alignment, and the bytes of an initialised object and of one copied by members."""
    rng = random.Random(seed)
    records = Records(rng, count)
    lines = [PRELUDE, *records.definitions, "int main() {"]
    for name in records.names:
        lines.append(f"{{ static {name} a = {records.initialiser(rng, name)}, b;")
        lines += [f"b{path} = a{path};" for path in records.paths[name]]
        lines.append(f"show(&(int){{_Alignof({name})}}, 1), show(&a, sizeof a), show(&b, sizeof b); }}")
    return "\n".join([*lines, "}"])


def calls(seed, count):
    """A header, functions, and a `main` that calls them. Each side prints what it has received."""
    rng = random.Random(seed)
    records = Records(rng, 8, is_plain=True)
    header, callees, callers = [PRELUDE, *records.definitions], [], []

    def shown(name, ctype):
        terms = "".join(f"h = h * 31 + (long long){name}{path}; " for path in records.paths[ctype])
        return f"{{ unsigned long long h = 0; {terms}show(&h, 8); }}"

    for number in range(count):
        result, *named = rng.choices(SCALARS + records.names * 2, k=rng.randint(1, 7))
        unnamed = rng.choices(["int", "long long", "double", *records.names], k=rng.choice([0, 0, 3]))
        parameters = [f"{ctype} p{index}" for index, ctype in enumerate(named)]
        head = f"{result} f{number}({', '.join(parameters + ['int last', '...'] * bool(unnamed))})"
        header.append(f"{head};")
        body = [shown(f"p{index}", ctype) for index, ctype in enumerate(named)]
        body += ["__builtin_va_list rest; __builtin_va_start(rest, last);"] * bool(unnamed)
        body += [f"{{ {each} v = __builtin_va_arg(rest, {each}); {shown('v', each)} }}" for each in unnamed]
        body += [f"{result} r = {records.initialiser(rng, result)}; return r;"]
        callees.append(f"{head} {{ {' '.join(body)} }}")
        given = named + ["int"] * bool(unnamed) + unnamed
        arguments = ", ".join(f"({ctype}){records.initialiser(rng, ctype)}" for ctype in given)
        callers.append(f"{{ {result} r = f{number}({arguments}); {shown('r', result)} }}")
    return "\n".join(header), "\n".join(callees), "\n".join(["int main() {", *callers, "}"])
