"""Comparisons, logic on them, selects and switches, against Python's."""

import itertools
import operator
import random

import pytest

from tests.harness.backend import OPTIONS, main, printed, show

EDGES = (-(2**31), -(2**31) + 1, -2, -1, 0, 1, 2, 2**31 - 2, 2**31 - 1)
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
COMPARISONS = {
    "eq": operator.eq,
    "ne": operator.ne,
    **{f"s{name}": order for name, order in ORDERS.items()},
    **{f"u{name}": lambda a, b, order=order: order(a % 2**32, b % 2**32) for name, order in ORDERS.items()},
}


@pytest.mark.parametrize("name", COMPARISONS)
def test_branches_on_a_register_and_on_a_constant(name):
    """In a loop and out of one, with either arm as the shared block."""
    rights = ["%b", *(f"i32 {edge}" for edge in EDGES)]
    shapes = list(
        itertools.product(rights, ("then, join", "join, then"), ("jump out", "branch %again, test, out"))
    )
    text = "".join(
        f"""function @f{number}(i32 %a, i32 %b) -> i32 {{
            entry:\n %again = bitcast i1 i1 0\n jump test
            test:\n %c = {name} i1 %a, {right}\n branch %c, {targets}
            then:\n jump join
            join:\n %r = phi i32 test: {int(targets[0] == "j")}, then: {int(targets[0] == "t")}\n {end}
            out:\n return %r\n}}\n"""
        for number, (right, targets, end) in enumerate(shapes)
    )
    lines, expected = [], []
    for (number, (right, _, _)), a in itertools.product(enumerate(shapes), EDGES):
        for b in EDGES if right == "%b" else [int(right[4:])]:
            lines += [f"%{len(lines)} = call i32 @f{number}(i32 {a}, i32 {b})", show(f"%{len(lines)}")]
            expected.append(int(COMPARISONS[name](a, b)))
    assert printed(text + main(*lines)) == expected


def random_logic(rng, count):
    """IR lines that print values made from %a and %b, and a function that gives those values."""
    lines = ["%x = sitofp f32 %a", "%y = sitofp f32 %b"]
    truths = {"1": lambda a, b: True, "0": lambda a, b: False}
    for name, holds in COMPARISONS.items():
        lines.append(f"%{name} = {name} i1 %a, %b")
        truths[f"%{name}"] = holds
    for name, holds in ORDERS.items():
        lines.append(f"%f{name} = f{name} i1 %x, %y")
        truths[f"%f{name}"] = holds
    shown = []
    for n in range(count):
        (p, f), (q, g), (r, h) = (
            rng.choice(list(truths.items()) + list(truths.items())[:2] * 4) for _ in range(3)
        )
        text, truths[f"%t{n}"] = rng.choice(
            [
                (f"and i1 {p}, {q}", lambda a, b, f=f, g=g: f(a, b) and g(a, b)),
                (f"or i1 {p}, {q}", lambda a, b, f=f, g=g: f(a, b) or g(a, b)),
                (f"xor i1 {p}, {q}", lambda a, b, f=f, g=g: f(a, b) != g(a, b)),
                (f"xor i1 {p}, 1", lambda a, b, f=f: not f(a, b)),
                (f"select i1 {p}, {q}, {r}", lambda a, b, f=f, g=g, h=h: g(a, b) if f(a, b) else h(a, b)),
            ]
        )
        yes, no = (rng.choice(["%a", "%b", "0", "1", "-1", "9"]) for _ in range(2))
        lines += [f"%t{n} = {text}", f"%s{n} = select i32 %t{n}, {yes}, {no}", f"%z{n} = zext i32 %t{n}"]
        lines += [f"%e{n} = sext i32 %t{n}", f"%p{n} = add i32 %s{n}, %z{n}", f"%m{n} = sub i32 %e{n}, %z{n}"]
        lines += [show(f"%p{n}"), show(f"%m{n}")]
        shown.append((truths[f"%t{n}"], yes, no))

    def values(a, b):
        for holds, yes, no in shown:
            arm, truth = (yes, 1) if holds(a, b) else (no, 0)
            yield from (int({"%a": a, "%b": b}.get(arm, arm)) + truth, -2 * truth)

    return "\n".join(lines), values


@pytest.mark.parametrize("options", OPTIONS)
def test_logic_and_selects_on_every_kind_of_truth(options):
    body, values = random_logic(random.Random(options), 300)
    pairs = [(3, 5), (5, 3), (4, 4), (-2, 6), (6, -2)]
    text = f"function @f(i32 %a, i32 %b) {{\nentry:\n{body}\nreturn\n}}\n"
    calls = [f"call @f(i32 {a}, i32 {b})" for a, b in pairs]
    assert printed(text + main(*calls), options) == [value for pair in pairs for value in values(*pair)]


def test_switches_dense_sparse_and_at_the_limits():
    rng = random.Random(1)
    text, lines, expected = "", [], []
    for number in range(25):
        centres = rng.choices([-(2**31), -40, 0, 1000, 2**31 - 30], k=rng.randint(1, 3))
        cases = {
            rng.choice(centres) + rng.randrange(30): rng.randrange(4)
            for _ in range(rng.choice([1, 4, 12, 60]))
        }
        listed = "".join(
            f", {value % 2**32}: {'join' if arm == 3 else f'arm{arm}'}" for value, arm in cases.items()
        )
        arms = "".join(f"arm{arm}:\n jump join\n" for arm in range(3))
        text += f"""function @f{number}(i32 %x) -> i32 {{\nentry:\n switch %x, join{listed}\n{arms}
            join:\n %r = phi i32 entry: 3, arm0: 0, arm1: 1, arm2: 2\n return %r\n}}\n"""
        for value in {
            (centre + step + 2**31) % 2**32 - 2**31 for centre in centres for step in range(-2, 32)
        }:
            lines += [f"%{len(lines)} = call i32 @f{number}(i32 {value})", show(f"%{len(lines)}")]
            expected.append(cases.get(value, 3))
    assert printed(text + main(*lines)) == expected
