"""The loop passes, from C: generated programs against gcc, and the ways to control and watch unrolling."""

import re

import pytest

from tests.harness.commands import trax
from tests.harness.host import run_on_host
from tests.harness.machine_code import values
from tests.harness.programs import load_image, run_c, run_image
from tests.harness.random_loops import random_program


@pytest.mark.parametrize(("seed", "level"), list(enumerate(["-O2", "-O2", "-O3", "-O1"])))
def test_generated_programs_agree_with_gcc(seed, level):
    source = random_program(seed)
    assert run_c(source, level, "-w").stdout == run_on_host("gcc", source)


def copies_of_body(folder, *flags, pragma="", head="int i = 0; i < n; i++"):
    """And the remarks, for a program that prints in a loop on its fifth line."""
    (folder / "a.c").write_text(f"""#include <trax.h>
        #define TWO 2
        int main(void) {{ int n = atomicinc(0) + 7;
            {pragma}
            for ({head}) trax_printi(i);
        }}""")
    remarks = trax("cc", "-O2", *flags, "-fopt-info-loop", "a.c", "-o", "a", cwd=folder).check().stderr
    assert values(run_image(load_image(folder / "a")).stdout) == list(range(7))
    listing = trax("objdump", "-d", "a", cwd=folder).check().stdout
    return listing.split().count("PRINT"), remarks


KNOWN = "int i = 0; i < 7; i++"


@pytest.mark.parametrize(
    ("flags", "loop", "copies", "remark"),
    [
        ("", {}, 5, "4 times, with a loop for the trips left over"),
        ("", {"head": KNOWN}, 7, "completely: it has at most 7 trips"),
        ("-O1", {}, 1, "-O1 keeps code small"),
        ("-fno-unroll-loops", {"head": KNOWN}, 1, "-fno-unroll-loops forbids it"),
        ("-fno-unroll-loops -flto", {}, 1, "-fno-unroll-loops forbids it"),
        ("-fno-unroll-loops -funroll-loops", {}, 5, "4 times"),
        ("-fno-unroll-loops -flto", {"pragma": "#pragma GCC unroll TWO + 1"}, 4, "3 times"),
        ("", {"pragma": "#pragma GCC unroll 0", "head": KNOWN}, 1, "a pragma forbids it"),
        ("", {"pragma": "#pragma nounroll"}, 1, "a pragma forbids it"),
        ("-O1", {"pragma": '_Pragma("unroll")', "head": KNOWN}, 7, "completely"),
        ("-O1", {"pragma": "#pragma unroll(3)", "head": KNOWN}, 4, "3 times"),
        ("", {"head": "int i = 0; i * i < n * n; i++"}, 1, "it does not end on a counter"),
        ("", {"pragma": "#pragma GCC unroll 3", "head": "int i = 0; i * i < n * n; i++"}, 3, "3 times"),
        ("", {"pragma": "#pragma GCC unroll 60000"}, 1, "60000 copies of it would be too large"),
        ("", {"pragma": "#pragma GCC unroll -1"}, 5, "warning: ignoring '#pragma GCC unroll -1'"),
        ("", {"pragma": "#pragma GCC unroll 2\n;"}, 5, "which no loop follows"),
    ],
)
def test_unrolling_is_controlled_and_explained(tmp_path, flags, loop, copies, remark):
    found, remarks = copies_of_body(tmp_path, *flags.split(), **loop)
    assert (found, remark in remarks) == (copies, True), remarks
    assert remarks.count("a loop in 'main'") == 1


def test_a_pragma_and_the_flag_survive_ir_text(tmp_path):
    copies_of_body(tmp_path, pragma="#pragma GCC unroll 3")
    trax("cc", "-O0", "-fno-unroll-loops", "--emit-ir", "a.c", "-o", "a.tir", cwd=tmp_path).check()
    optimised = trax("opt", "-O2", "a.tir", cwd=tmp_path).check().stdout
    assert ("no-unroll" in optimised, optimised.count("printi")) == (True, 4)


@pytest.mark.parametrize("test", ["top > 0", "top != 0"])
def test_a_search_does_not_load_what_it_has_just_pushed(tmp_path, test):
    (tmp_path / "a.c").write_text(f"""#include <trax.h>
        int main(void) {{
            int stack[8], top = 0;
            stack[top++] = 1;
            while ({test}) {{
                int node = stack[--top];
                trax_printi(node);
                if (node < 4) stack[top++] = 2 * node + 1, stack[top++] = 2 * node;
            }}
        }}""")
    trax("cc", "-O2", "a.c", "-o", "a", cwd=tmp_path).check()
    run = trax("sim", "a", "--no-png", "--annotate", "a.txt", cwd=tmp_path).check()
    assert values(run.stdout) == [1, 2, 4, 5, 3, 6, 7]
    loads = re.findall(r"^ *(\d+) .* LWI", (tmp_path / "a.txt").read_text(), re.MULTILINE)
    assert sum(map(int, loads)) <= 4  # one after each leaf
