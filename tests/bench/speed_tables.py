"""The tables about the tools' own speed, in processor time. They take what the tables about code take."""

import math
import shutil
import sys
from pathlib import Path

from tests.bench.long_source import big_table, live_values, long_source
from tests.bench.measure import cost, ours, print_table
from tests.harness.commands import trax

SHAPES = ("many", "one")
TEN_LINES = """\
int sum(int *p, int n)
{
    int i, total = 0;
    for (i = 0; i < n; i++) {
        if (p[i] > 0)
            total = total + p[i] * 3;
    }
    p[0] = total;
    return total;
}
"""


def compile_table(chosen, flags, folder):
    ppci = shutil.which("ppci-cc", path=Path(sys.executable).parent) or shutil.which("ppci-cc")
    rows = []
    for name, text in {
        "ten lines": TEN_LINES,
        **{f"{shape} 1000": long_source(shape, 1000) for shape in SHAPES},
    }.items():
        (folder / "a.c").write_text(text)
        commands = [ours("cc", "-O2", "-c", "a.c")]
        commands += [[ppci, "-m", "x86_64", "-O2", "-c", "a.c", "-o", "a.oj"]] if ppci else []
        # In turns, so that a busy spell falls on both.
        turns = [
            [cost(each, folder).seconds for each in commands] for _ in range(15 if text is TEN_LINES else 5)
        ]
        our_time, *theirs = map(min, zip(*turns, strict=True))
        rows.append([name, our_time, *((theirs[0], theirs[0] / our_time) if ppci else ("no ppci-cc", None))])
    print_table("trax-cc -O2 -c against ppci", ["source", "seconds", "ppci", "times as fast"], rows)


def scaling_table(chosen, flags, folder):
    rows = []
    for shape in SHAPES:
        costs = []
        for lines in (1000, 10_000):
            (folder / "a.c").write_text(long_source(shape, lines))
            costs.append(cost(ours("cc", "-O2", "-c", "a.c"), folder))
        short, long = costs
        rows.append([shape, short.seconds, long.seconds, long.seconds / short.seconds, round(long.megabytes)])
    print_table(
        "Seconds for trax-cc -O2 -c", ["shape", "1,000 lines", "10,000 lines", "ratio", "peak MB"], rows
    )


def large_table(chosen, flags, folder):
    def compile_cost(text, command):
        (folder / "a.c").write_text(text)
        return cost([*command, "-O2", "-c", "a.c"], folder)

    table = compile_cost(big_table(400_000), ours("cc"))
    gcc = shutil.which("gcc") and compile_cost(big_table(400_000), ["gcc"]).seconds
    few, many = (compile_cost(live_values(count), ours("cc")) for count in (600, 2400))
    rows = [
        ["a 400 KB table", table.seconds, round(table.megabytes), "gcc", gcc, gcc and table.seconds / gcc],
        [
            "2,400 live values",
            many.seconds,
            round(many.megabytes),
            "600",
            few.seconds,
            many.seconds / few.seconds,
        ],
    ]
    print_table("trax-cc -O2 -c", ["source", "seconds", "peak MB", "against", "seconds", "ratio"], rows)


def link_table(chosen, flags, folder):
    """Each object is a copy of one function that calls the next object's."""
    (folder / "unit.c").write_text(
        long_source("one", 20) + "int next(int *); int this(int *p) { return next(p) + f(p, 2); }"
    )
    unit = trax("cc", "-O2", "-Df=static_f", "-S", "unit.c", "-o", "-", cwd=folder).check().stdout
    for index in range(1000):
        text = (
            unit.replace("static_f", f"f{index}")
            .replace("this", f"g{index}")
            .replace("next", f"g{index + 1}")
        )
        (folder / "unit.s").write_text(text)
        trax("as", "unit.s", "-o", f"{index}.o", cwd=folder).check()
    seconds = []
    for count in (100, 1000):
        (folder / "main.c").write_text(
            f"int g0(int *), t[99]; int g{count}(int *p) {{ return 0; }} int main(void) {{ return g0(t); }}"
        )
        trax("cc", "-c", "main.c", cwd=folder).check()
        objects = [f"{index}.o" for index in range(count)]
        seconds.append(cost(ours("ld", "main.o", *objects, "--local-size=1048576"), folder, 2).seconds)
    print_table(
        "Seconds to link",
        ["", "100 objects", "1,000 objects", "ratio"],
        [["trax-ld", *seconds, seconds[1] / seconds[0]]],
    )


def scene_table(chosen, flags, folder):
    (folder / "idle.c").write_text("int main(void) { return 0; }")
    trax("cc", "idle.c", "-o", "idle", cwd=folder).check()
    seconds = []
    for triangles in (10_000, 100_000):
        (folder / "hills.obj").write_text(hills(round(math.sqrt(triangles / 2))))
        seconds.append(cost(ours("sim", "idle", "--model", "hills.obj"), folder).seconds)
    heading = ["", "10,000 triangles", "100,000 triangles", "ratio"]
    print_table(
        "Seconds to load a scene and build its BVH",
        heading,
        [["trax-sim", *seconds, seconds[1] / seconds[0]]],
    )


def hills(side):
    points = [
        f"v {x} {3 * math.sin(x / 5) * math.cos(z / 7):.4f} {z}\n"
        for x in range(side + 1)
        for z in range(side + 1)
    ]
    corners = (x * (side + 1) + z + 1 for x in range(side) for z in range(side))
    return "".join([*points, *(f"f {n} {n + 1} {n + side + 2} {n + side + 1}\n" for n in corners)])
