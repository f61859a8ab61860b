import json
import os
import random
import re
import struct
import subprocess

import pytest
from PIL import Image

from tests.harness.commands import require, trax
from tests.harness.machine_code import program, repeated
from tests.harness.pictures import png_pixels
from tests.harness.programs import build
from toolchain.objects.image_file import write_image

SMALL = ("--width", 2, "--height", 2)
FRAME_BUFFER = "LOAD r20, r0, 7"


@pytest.fixture
def sim(tmp_path):
    def run(image, *flags):
        (tmp_path / "prog").write_bytes(write_image(program(image) if isinstance(image, str) else image))
        return trax("sim", "prog", *flags, cwd=tmp_path)

    return run


def drawing(*samples):
    words = struct.unpack(f"<{len(samples)}i", struct.pack(f"<{len(samples)}f", *samples))
    stores = (f"ADDI r3, r0, {word}; STORE r20, r3, {index}" for index, word in enumerate(words))
    return "; ".join([FRAME_BUFFER, *stores])


def test_the_picture_is_bottom_row_first_and_unclamped(sim, tmp_path):
    samples = (0, 0.5, 1, 2, -0.5, float("nan"), float("inf"), 1e20, 0.999, 0.25, 0.25, 0.25)
    sim(drawing(*samples), *SMALL, "--dump-framebuffer", "raw").check()
    assert png_pixels((tmp_path / "out.png").read_bytes()) == bytes(
        [0, 0, 254, 63, 63, 63, 0, 127, 255, 254, 129, 0]
    )
    assert (tmp_path / "raw").read_bytes() == struct.pack("<12f", *samples)


def test_there_is_a_picture_only_if_the_program_draws_or_one_is_asked_for(sim, tmp_path):
    assert sim("STORE r0, r1, 100000") == (0, "", "")
    sim(drawing(0), "--no-png").check()
    assert os.listdir(tmp_path) == ["prog"]
    sim(drawing(0), "--output-prefix", "black").check()
    sim("NOP", *SMALL, "-o", "asked.ppm").check()
    assert sorted(os.listdir(tmp_path)) == ["asked.ppm", "black.png", "prog"]
    assert (tmp_path / "asked.ppm").read_bytes() == b"P6\n2 2\n255\n" + bytes(12)


def test_output_and_status(sim):
    words = ("text", -3, -3, 65, 0x3FC00000)
    arguments = "; ".join(f"ADDI r3, r0, {word}; SWI r3, r1, {4 * n}" for n, word in enumerate(words))
    text = '.section .rodata; text:; .asciz "%d %u %c %f"; .text'
    done = sim(f"{arguments}; NOP 1; PRINTF r1; NOP 2; PRINTF r1; PRINT r3; ADDI r5, r0, 7; HALT 1; {text}")
    line = "-3 4294967293 A 1.500000"
    register = '<Thread: 0> Register 7 ("r3") has value 1069547520, 1069547520, 1.500000\n'
    assert done == (7, line + register, line + "\n")


def test_statistics(sim, tmp_path):
    def statistics(body, *flags):
        sim(body, "--stats-json", "stats.json", *flags).check()
        return json.loads((tmp_path / "stats.json").read_text())

    (tmp_path / "slow.config").write_text("# a slow divider\r\nFPINV 40 1\r\n")
    body = "FPINV r3, r1; MOV r4, r3"
    count = statistics("NOP")["instructions"] + 1
    assert statistics(body) == {"instructions": count}
    assert statistics(body, "--cycles") == {"instructions": count, "cycles": count + 15}
    assert statistics(body, "--cycles", "--config-file", "slow.config")["cycles"] == count + 39


def test_prof_counts_the_cycles_between_toggles(sim):
    assert (
        "PROF 3: 3000 cycles in 1000 spans"
        in sim(repeated("PROF 3; NOP; NOP; PROF 3", 1000), "--cycles").stderr
    )


def test_the_flags_of_simtrax_s_scripts_are_accepted(sim):
    flags = """--num-regs 36 --num-thread-procs 2 --threads-per-proc 1 --num-cores 3 --simd-width 1 --width 4
        --height 4 --simulation-threads 2 --num-icaches 4 --num-icache-banks 16 --num-l2s 1 --disable-usimm"""
    done = sim("PRINT $TID", *flags.split()).check()
    assert done.stdout.count("\n") == 6
    assert re.fullmatch(r"trax-sim: note: ignoring --num-regs, .*--simulation-threads.*\n", done.stderr)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--widht 3", "did you mean '--width'"),
        ("--width 0", "at least 1"),
        ("--width 100000 --height 100000", "limit"),
        ("--num-thread-procs 1000 --num-TMs 1000", "limit"),
        ("--epsilon nan", "expected a number"),
        ("--trace-thread 1", "no thread 1"),
        ("--load-mem-file", "memory.mem"),
        ("--load-mem-file --mem-file dump --model a.obj", "--model cannot change"),
        ("--cache-snoop --cycles --num-TMs 2", "--cache-snoop, whose timing is not modelled"),
        ("--config-file missing", "missing"),
        ("--config-file prog", "prog:1"),
        ("--model prog", "not a text file"),
        ("-o prog", "same as output"),
        ("--stats-json ./prog", "same as output"),
        ("-o nowhere/out.png", "nowhere/out.png"),
    ],
)
def test_refusals(sim, flags, message):
    assert message in sim("NOP", *flags.split()).refusal()


@pytest.mark.parametrize("line", ["L1 1 100 0 4", "L2 3 8 8 40", "FPADD two 1", "MEMORY 100", "ALU 1 1"])
def test_a_bad_configuration_names_its_line(sim, tmp_path, line):
    (tmp_path / "bad.config").write_text(f"FPMUL 2 1\n{line}\n")
    assert sim("NOP", "--config-file", "bad.config").refusal().startswith("bad.config:2: error:")


def test_a_dump_carries_the_picture_s_size_and_the_settings(sim, tmp_path):
    flags = ("--width", 5, "--height", 3, "--num-samples", 9, "--write-mem-file", "--mem-file", "dump")
    assert trax("sim", *flags, cwd=tmp_path) == (0, "", "")
    done = sim(
        "LOAD r3, r0, 1; LOAD r5, r0, 17; MUL r5, r5, r3; HALT 1", "--load-mem-file", "--mem-file", "dump"
    )
    assert done == (45, "", "")
    done = sim("LOAD r5, r0, 17; HALT 1", "--load-mem-file", "--mem-file", "dump", "--num-samples", 4)
    assert done.status == 4


def test_a_damaged_dump_gets_one_error_or_runs(sim, tmp_path):
    trax("sim", *SMALL, "--write-mem-file", "--mem-file", "dump", cwd=tmp_path).check()
    whole, chance = (tmp_path / "dump").read_bytes(), random.Random(1)

    def run_on(data):
        (tmp_path / "dump").write_bytes(data)
        return sim(drawing(1), "--load-mem-file", "--mem-file", "dump")

    for data in (b"", whole[:100], whole[:-4], whole[:-1], bytes(len(whole)), chance.randbytes(len(whole))):
        assert run_on(data).refusal().startswith("trax-sim: error: dump: not a whole memory dump")
    for _ in range(40):
        place = chance.randrange(160)
        done = run_on(whole[:place] + chance.randbytes(1) + whole[place + 1 :])
        assert done.status == 0 or done.refusal().count("\n") == 1


def test_a_trace_follows_one_thread(sim):
    lines = sim(repeated("MULI r3, $TID, 21", 1000), "--num-thread-procs", 3, "--trace", 2).stderr
    products = re.findall(r"main +MULI r3, \$TID, 21 += (\d+)", lines)
    assert products == ["42"] * 1000


SHADER = """#include <trax.h>
__attribute__((noinline)) float slow(int n) {
    double sum = 0;
    for (int i = 0; i < n; i++) sum += 0.001;
    return sum;
}
int main(void) {
    int frame = GetFrameBuffer();
    for (int p = 0; p < 64; p++) {
        float grey = p % 8 < 4 ? 0.0f : slow(10);
        for (int c = 0; c < 3; c++)
            storef(p == 42 && c == 1 ? grey / grey : grey, frame + 3 * p, c);
    }
}
"""


@pytest.fixture(scope="module")
def shader():
    return build({"shade.c": SHADER}, "-O1", "-g")


def test_the_first_bad_pixel_is_reported_with_its_line(sim, shader):
    warned = sim(shader, "--width", 8, "--height", 8).check().stderr
    stopped = sim(shader, "--width", 8, "--height", 8, "--check-pixels")
    for text in (warned, stopped.stderr):
        assert text.startswith("shade.c:12") and "green of pixel (2, 5) is set to NaN" in text
    assert stopped.status == 134


INLINED = """\
#include <assert.h>
volatile int zero;
static int quotient(int a) { return a / zero; }
static int checked(int a) { assert(zero); return a; }
static int middle(int a) { return INNER(a) + 1; }
int main(void) {
    return middle(7) * 3;
}
"""


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -flto"])
@pytest.mark.parametrize(("inner", "line"), [("quotient", "3"), ("checked", "4")])
def test_a_backtrace_has_the_same_calls_when_they_are_inlined(tmp_path, flags, inner, line):
    (tmp_path / "a.c").write_text(INLINED)
    trax("cc", "-g", *flags.split(), f"-DINNER={inner}", "a.c", cwd=tmp_path).check()
    frames = re.findall(r"a\.c:(\d+):\d+: .*?(?:in|from) (\w+)", trax("sim", "a.out", cwd=tmp_path).stderr)
    assert frames == [(line, inner), ("5", "middle"), ("7", "main")]


def test_a_long_chain_of_inlined_calls_keeps_both_ends(sim):
    chain = "".join(f"static int f{n + 1}(int a) {{ return f{n}(a) + 1; }}\n" for n in range(40))
    source = f"static int f0(int a) {{ return 7 / a; }}\n{chain}int z; int main() {{ return f40(z); }}"
    shown = sim(build({"a.c": source}, "-O2", "-g")).stderr
    frames = re.findall(r"a\.c:(\d+):\d+: .*?(?:in|from) ([\w.]+)", shown)
    assert frames[:2] + frames[-2:] == [("1", "f0"), ("2", "f1"), ("32", "..."), ("42", "main")]


def test_profiles(sim, shader, tmp_path):
    flags = (
        "--profile",
        "--callgrind",
        "calls",
        "--annotate",
        "-",
        "--heat-map",
        "heat.png",
        "--stats-json",
        "stats",
    )
    done = sim(shader, "--width", 8, "--height", 8, *flags).check()
    counts = json.loads((tmp_path / "stats").read_text())
    assert re.search(r" 320 +\d+  __adddf3\n", done.stderr) and re.search(r" 32 +\d+  slow\n", done.stderr)
    assert float(re.search(r"([\d.]+)% .* shade.c:4  \(\d+ in __adddf3\)\n", done.stderr)[1]) > 50
    assert 50 < float(re.search(r"soft-float: \d+ cycles, ([\d.]+)%", done.stderr)[1]) < 100

    rows = [
        (row[:11].strip(), row[11:22].strip()) for row in done.stdout.splitlines() if row[10:11].isdigit()
    ]
    assert sum(int(executions) for executions, _ in rows) == counts["instructions"]
    assert sum(int(stalls or 0) for _, stalls in rows) == counts["cycles"] - counts["instructions"]

    costs = re.findall(r"(?m)^\d+ \d+ (\d+) \d+ \d+$", (tmp_path / "calls").read_text())
    assert sum(map(int, costs)) == counts["cycles"]

    red = png_pixels((tmp_path / "heat.png").read_bytes())[::3]
    assert all((level > 200) == (index % 8 >= 4) for index, level in enumerate(red))


def test_the_maths_library_s_doubles_count_as_soft_float(sim):
    image = build({"a.c": "#include <math.h>\nvolatile double x = 1; int main(void) { x = sin(x); }"})
    assert float(re.search(r"soft-float: .* ([\d.]+)%", sim(image, "--profile").stderr)[1]) > 70


def test_callgrind_annotate_reads_the_profile(sim, shader, tmp_path):
    sim(shader, "--callgrind", "calls", "--stats-json", "stats").check()
    command = [require("callgrind_annotate"), "--auto=no", "--inclusive=yes", "calls"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert f"{json.loads((tmp_path / 'stats').read_text())['cycles']:,}" in shown.stdout
    assert "shade.c:slow" in shown.stdout and not shown.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o x.exr", "--dump-framebuffer gives floats"),
        ("--heat-map x.xbm", "cannot make a colour XBM"),
        ("-o x.jpg --width 70000 --height 1", "cannot make a colour JPEG"),
        (f"--stats-json {'x' * 300}", "too long"),
        ("--output-prefix /proc/out", "cannot write /proc/out.png"),
        ("--dcacheparams light --dump-framebuffer light", "same as output"),
        ("--mem-file light -o light", "same as output"),
        ("-o .", "is a folder"),
        ("--stats-json x --dump-framebuffer ./x", "two outputs"),
        ("--heat-map out.png", "two outputs"),
        ("--light-file light --stats-json light", "same as output"),
    ],
)
def test_a_wrong_output_is_refused_before_the_run(sim, tmp_path, flags, message):
    (tmp_path / "light").write_text("1 2 3")
    done = sim("PRINT r0", *flags.split())
    assert message in done.refusal() and not done.stdout


def test_what_a_fault_leaves_is_older_than_the_program(sim, tmp_path):
    assert sim(f"{drawing(1)}; HALT 2", "--stats-json", "stats").status == 134
    times = {path.name: path.stat().st_mtime for path in tmp_path.iterdir()}
    assert max(times["out.png"], times["stats"]) < times["prog"]


@pytest.mark.parametrize("ending", ["bmp", "tga", "TIFF", "gif", "ppm", "picture"])
def test_the_name_chooses_the_picture_s_format(sim, tmp_path, ending):
    sim(drawing(1, 0, 0), *SMALL, "-o", f"a.{ending}").check()
    with Image.open(tmp_path / f"a.{ending}") as picture:
        assert picture.format == ("PNG" if ending == "picture" else ending.upper())
        assert picture.convert("RGB").tobytes() == bytes([0] * 6 + [255] + [0] * 5)


def test_names_reach_the_terminal_and_callgrind_as_text(sim, tmp_path):
    source = (
        'int odd(void) __asm__("(2) odd\\033[2J"); int odd(void) { return 0; } int main() { return odd(); }'
    )
    image = build({"(1) \x1b[2J.c": source}, "-g", "-O0")
    done = sim(image, "--profile", "--trace", "--annotate", "-", "--callgrind", "calls").check()
    calls = (tmp_path / "calls").read_text()
    for text in (done.stdout, done.stderr, calls):
        assert "\x1b" not in text and "(2) odd\\x1b[2J" in text
    assert re.search(r"=\(\d+\) \S*\(1\) \\x1b", calls) and re.search(r"fn=\(\d+\) \(2\) odd", calls)


def test_a_source_that_the_image_names_is_no_output(sim, tmp_path):
    (tmp_path / "a.c").write_text("int main(void) { return 0; }")
    trax("cc", "-g", "a.c", cwd=tmp_path).check()
    assert "same as output" in trax("sim", "a.out", "--annotate", "a.c", cwd=tmp_path).refusal()
