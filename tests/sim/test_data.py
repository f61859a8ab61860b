"""A program's own data goes into main memory, and its results come out."""

import struct
from array import array

import pytest

from tests.harness.commands import ROOT, require, shell, trax
from tests.harness.engines import needs_cc
from tests.harness.machine_code import program
from tests.harness.programs import build, load_image
from tests.harness.scenes import VIEW
from tests.harness.simtrax import GENERATIONS, run_simtrax
from toolchain.objects.image_file import write_image
from toolchain.scene.layout import lay_out
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError

# It shows each file's lengths and last word, then negates the files and notes their number in a free word.
PROGRAM = r"""
#include <trax.h>
int main(void)
{
    int n = 0, words = 7;
    for (int at; (at = trax_data(n, &words)); n++) {
        printf("%d %d %x;", trax_data_bytes(n), words, words ? loadi(at + words - 1) : 0);
        for (int i = 0; i < words; i++)
            storei(-loadi(at + i), at + i);
    }
    storei(n, loadi(TRAX_END_MEMORY));
    if (GetMaterials())
        for (int m = 0; m < 3; m++)
            printf("%g %g %g %g %g;", trax_emission(m, 2), trax_shininess(m), trax_opacity(m),
                   trax_transmission(m, 1), trax_refraction(m));
    return words | trax_data(-1, 0);
}
"""
FILES = {
    "five": b"\x01\x00\x00\x00\x02",
    "empty": b"",
    "a.obj": b"mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl lamp\nf 1 2 3\n",
    "a.mtl": b"newmtl lamp\nKd 1 1 1\nKe 1 2 3\nNs 96\nd -halo 0.25\n"
    b"newmtl glass\nKd 0\nTr 0.5\nTf 1 0.75 0\nNi 1.5\n",
    "a.view": VIEW.encode(),
}
OPTICS = "3 96 0.25 1 1;0 0 0.5 0.75 1.5;0 0 1 1 1;"
LOAD, WRITE = (f"--{verb}-mem-file --mem-file dump" for verb in ("load", "write"))


@pytest.fixture(scope="module")
def image():
    return build({"a.c": PROGRAM}, "-O1")


@pytest.fixture
def sim(image, tmp_path):
    for name, data in {**FILES, "prog": write_image(image)}.items():
        (tmp_path / name).write_bytes(data)
    return lambda flags: trax("sim", "prog", *flags.split(), cwd=tmp_path)


def test_files_go_in_and_words_come_out(sim, tmp_path):
    dumps = "--dump-memory data2:2:a:b --dump-memory free:1:count --dump-memory 0x1:1:width"
    done = sim(f"--width 9 --data five --data empty --data five {dumps}").check()
    assert done.stdout == "5 2 2;0 0 0;5 2 2;"
    written = [(tmp_path / name).read_bytes() for name in ("a:b", "count", "width")]
    assert written == [struct.pack("<2i", -1, -2), struct.pack("<i", 3), struct.pack("<i", 9)]
    assert sim("").check().stdout == ""


def test_a_dump_holds_data_and_optics_and_takes_other_data(sim):
    sim(f"--width 2 --height 2 --model a.obj --data five {WRITE}").check()
    assert sim(LOAD).check().stdout == f"5 2 2;{OPTICS}"
    assert sim(f"{LOAD} --data empty").check().stdout == f"0 0 0;{OPTICS}"
    assert "cannot change the picture" in sim(f"{LOAD} --width 3").refusal()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--data missing", "cannot read missing"),
        ("--data five --dump-memory 0:1:five", "same as output"),
        ("--dump-memory 0:1:x --dump-memory 1:1:x", "two outputs"),
        ("--dump-memory 536870911:2:x", "not in the main memory"),
        ("--data five --dump-memory data1:1:x", "no data file 1"),
        ("--dump-memory 5:x", "FIRST:COUNT:FILE"),
        (f"--dump-memory 0:1:x {WRITE}", "needs a run"),
        ("--width 1 --height 1 --config-file tiny --data prog", "the data need"),
    ],
)
def test_refusals(sim, flags, message, tmp_path):
    (tmp_path / "tiny").write_text("MEMORY 100 1200\n")
    done = sim(flags)
    assert done.status and message in done.stderr and not (tmp_path / "x").exists()


def test_buffers_from_python(image):
    settings = Settings()
    every_other = memoryview(array("i", [1, 0, 2, 0]))[::2]
    memory = lay_out(settings.parameters, data=[array("i", [5]), every_other])
    simulate(image, settings, memory)
    assert memory.data(1).cast("B").cast("i").tolist() == [-1, -2]
    with pytest.raises(ToolError, match="not a buffer"):
        lay_out(settings.parameters, data=["text"])


@pytest.fixture
def example(installed, tmp_path):
    """What the example prints of its own source, as Python counts it."""
    require("make")
    shell(f'cp "{ROOT}"/examples/wordcount/* . && make wordcount wordcount.mem', tmp_path).check()
    text = (tmp_path / "wordcount.c").read_bytes()
    lines, words = text.count(b"\n"), len(text.split())
    return f"{lines} lines, {words} words, {len(text)} bytes\n"


def test_the_example_on_the_simulator_and_the_host(example, tmp_path):
    require("cc")
    assert shell("make -s counts.bin", tmp_path).check().stdout == example
    text = (tmp_path / "wordcount.c").read_bytes()
    assert list(array("i", (tmp_path / "counts.bin").read_bytes())) == [text.count(n) for n in range(256)]
    assert shell("make -s host", tmp_path).check().stdout == example


@pytest.mark.parametrize("generation", GENERATIONS)
def test_the_example_on_simtrax(example, generation, tmp_path):
    flags = ("--load-mem-file", "--mem-file", tmp_path / "wordcount.mem")
    real = run_simtrax(generation, load_image(tmp_path / "wordcount"), *flags, width=1, height=1, threads=32)
    assert real.printed == [example.strip()]


@pytest.mark.parametrize("engine", ["", pytest.param("--native", marks=needs_cc)])
def test_far_words_work_where_all_of_main_memory_cannot_be_mapped(installed, engine, tmp_path):
    far = program("ADDI r3, r0, 7; STORE r0, r3, 400000000; LOAD r5, r0, 400000000; HALT 1")
    (tmp_path / "prog").write_bytes(write_image(far))
    done = shell(f"ulimit -v 1000000; trax-sim prog {engine} --dump-memory 399999999:2:out", tmp_path)
    assert (done.status, (tmp_path / "out").read_bytes()) == (7, struct.pack("<2i", 0, 7))
