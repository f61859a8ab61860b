import time

import pytest

from tests.harness.commands import require, shell
from tests.harness.pictures import png_pixels

pytestmark = pytest.mark.usefixtures("installed")

SHADE = """
#include <trax.h>
#ifndef __cplusplus
static float random(void) { return trax_rand(); } /* a name in the host's stdlib.h */
#define trax_rand random
#endif
struct pixel { float red, green, blue; };
void shade(int index)
{
    __global struct pixel *pixel = TRAX_GLOBAL(struct pixel, GetFrameBuffer()) + index;
    pixel->red = index * GetInvXRes() - 3;
    pixel->green = max(trax_rand(), 0.25f);
    storef(sqrt(index * 0.001f) * 1.1f, TRAX_ADDRESS(pixel), 2);
}
"""
MAIN = """
#include <trax.h>
void shade(int index);
void trax_main(void)
{
    for (int index = atomicinc(0); index < GetXRes() * GetYRes(); index = atomicinc(0))
        shade(index);
    global_reg_set(1, global_reg_read(0) + 1), atomicdec(1);
    printf("%d pixels\\n", atomicdec(1) - (trax_clock() > 0) + barrier());
}
"""
WAVES = r"""
#include <trax.h>
#ifdef __cplusplus
#include <cmath>
#include <cstdlib>
#define OVERLOADED(x) std::sin(x), cos(x), std::pow(x, 0.45f), abs(-x)
#else
#include <math.h>
#define OVERLOADED(x) sinf(x), cos(x), powf(x, 0.45f), fabsf(-x)
#endif
#define SHOW(x) printf("%a %a %a %a %a %a %a %a\n", OVERLOADED(x), expf(-x), erfc(x), tgammaf(x), pow(x, 1.7))
int main(void)
{
    SHOW(0.3f), SHOW(1.0f), SHOW(2.0f);
    for (float x = 0.1f; x < 30; x *= 1.2f)
        SHOW(x);
}
"""
ENDINGS = r"""
#include <stdlib.h>
#include <trax.h>
static int deeper(int n) { return deeper(n + 1) + n; }
int main(int count, char **words)
{
    int first = loadi(TRAX_END_MEMORY);
    printf("%d %d %d %d", loadi(25), loadi(23), loadi(TRAX_NUM_TMS), loadi(first, 1) - first);
    if (count > 1)
        storef(*words[1] == 'b' ? 0 : 1, GetFrameBuffer());
    switch (count > 1 ? *words[1] : 0) {
    case 'a': abort();
    case 'e': _Exit(3);
    case 'd': return 1 / (count - 2) + 5 / loadi(0);
    case 's': return deeper(0);
    }
    return 0;
}
"""
# More than one block of the PNG's stream.
ON_THE_MACHINE = """
trax-cc -O2 main.c shade.c -o prog
trax-sim prog --width 160 --height 140 --write-mem-file --mem-file dump
trax-sim prog --load-mem-file --mem-file dump -o machine.png --dump-framebuffer machine.f32
"""
HOST_FLAGS = "$(trax-cc --print-host-flags)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, launchers):
    folder = tmp_path_factory.mktemp("host")
    (folder / "shade.c").write_text(SHADE)
    (folder / "main.c").write_text(MAIN)
    shell(f'PATH="{launchers}:$PATH"{ON_THE_MACHINE}', folder).check()
    return folder


@pytest.mark.parametrize(
    ("compiler", "flags"), [("gcc", ""), ("g++", "-x c++ -include trax.hpp"), ("clang", "")]
)
def test_host_build_writes_the_machines_picture(folder, compiler, flags):
    script = (
        f"{require(compiler)} -O1 -Wall -Wextra -Werror {flags} main.c shade.c {HOST_FLAGS} -o host && ./host"
    )
    done = shell(
        script, folder, TRAX_MEMORY="dump", TRAX_OUTPUT="host.png", TRAX_FRAMEBUFFER="host.f32"
    ).check()
    assert done.stdout == "22400 pixels\n"
    assert (folder / "host.f32").read_bytes() == (folder / "machine.f32").read_bytes()
    assert png_pixels((folder / "host.png").read_bytes()) == png_pixels((folder / "machine.png").read_bytes())


@pytest.mark.parametrize(
    ("suffix", "command"),
    [
        *(("c", "gcc -O0"), ("c", "gcc -O3"), ("c", "clang -O2"), ("c", "gcc -O2 -m32 -malign-double")),
        *(("cc", "g++ -O0"), ("cc", "g++ -O2 -std=c++11"), ("cc", "clang++ -O2")),
    ],
)
def test_maths_calls_give_the_machines_bits(folder, suffix, command):
    require(command.split()[0])
    if "-m32" in command and shell("echo '#include <errno.h>' | gcc -m32 -E -", folder).status:
        pytest.skip("needs gcc-multilib")
    (folder / f"waves.{suffix}").write_text(WAVES)
    if suffix == "cc":
        require("clang")
    machine = shell(f"trax-cc waves.{suffix} -o waves && trax-sim waves", folder).check()
    host = shell(f"{command} waves.{suffix} {HOST_FLAGS} -o waves-host && ./waves-host", folder).check()
    assert host.stdout == machine.stdout != ""


@pytest.fixture(scope="module")
def endings(folder, launchers):
    (folder / "endings.c").write_text(ENDINGS)
    script = f"""PATH="{launchers}:$PATH"
    trax-sim --width 1 --height 1 --num-thread-procs 4 --num-TMs 2 --write-mem-file --mem-file threads.mem
    {require("gcc")} endings.c {HOST_FLAGS} -o endings"""
    shell(script, folder).check()
    return f"TRAX_MEMORY={folder}/threads.mem {folder}/endings"


def test_memory_starts_as_for_one_thread_and_drawing_nothing_writes_nothing(endings, tmp_path):
    assert shell(endings, tmp_path).check().stdout == "1 0 1 2"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("ending", ["black", "exit", "abort", "divide", "stack"])
def test_the_picture_and_the_text_survive_any_ending(endings, ending, tmp_path):
    done = shell(f"ulimit -c 0; {endings} {ending}", tmp_path)
    picture = tmp_path / "out.png"
    assert (done.stdout, png_pixels(picture.read_bytes())[0]) == ("1 0 1 2", 0 if ending == "black" else 255)
    assert (time.gmtime(picture.stat().st_mtime).tm_year == 1980) == (done.status not in (0, 3))


def test_outputs_are_checked_before_the_run(endings, folder, tmp_path):
    assert "both the dump and" in shell(f"TRAX_OUTPUT={folder}/threads.mem {endings}", tmp_path).refusal()
    refused = shell(f"TRAX_OUTPUT=gone/a.png {endings}", tmp_path)
    assert "cannot be written" in refused.refusal() and not refused.stdout
    shell(f"TRAX_OUTPUT=a.ppm {endings} red", tmp_path).check()
    assert (tmp_path / "a.ppm").read_bytes() == b"P6\n1 1\n255\n\xff\0\0"


def test_a_program_may_have_its_own_fabs(folder):
    source = '#include "trax.hpp"\nfloat fabs(float x) { return 7; }\nint main() { return fabs(1.0f); }'
    (folder / "own.cc").write_text(source)
    assert shell(f"{require('g++')} own.cc {HOST_FLAGS} -o own && ./own", folder).status == 7


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_host_flags_suit_separate_steps_and_may_come_first(folder, compiler):
    (folder / "steps.c").write_text(WAVES)
    command = f"{require(compiler)} -Werror {HOST_FLAGS}"
    assert shell(f"{command} -c steps.c && {command} steps.o -o steps && ./steps", folder).check().stdout


def test_host_build_names_what_is_wrong(folder):
    (folder / "stray.c").write_text("#include <trax.h>\nint main(void) { return loadi(-5); }")
    (folder / "short").write_bytes((folder / "dump").read_bytes()[:4000])
    shell(f"{require('gcc')} stray.c {HOST_FLAGS} -o stray", folder).check()
    assert "TRAX_MEMORY must name a dump" in shell("unset TRAX_MEMORY; ./stray", folder).refusal()
    assert "missing cannot be read" in shell("./stray", folder, TRAX_MEMORY="missing").refusal()
    assert "short is not a whole memory dump" in shell("./stray", folder, TRAX_MEMORY="short").refusal()
    stray = shell("./stray", folder, TRAX_MEMORY="dump")
    assert stray.status != 0 and "error: main memory has no word -5" in stray.stderr
