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
    printf("%d pixels\\n", global_reg_read(0) - 1 + barrier());
}
"""
WAVES = """
#include <math.h>
#include <trax.h>
int main(void)
{
    for (float x = 0.1f; x < 1e4f; x *= 1.1f)
        printf("%a %a %a %a %a\\n", sinf(x), cosf(x), powf(x, 0.45f), expf(-x), atan2f(logf(x), 3));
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


def test_host_build_may_use_the_machines_float_functions(folder):
    (folder / "maths.c").write_text("#include <trax_math.h>")
    (folder / "waves.c").write_text(WAVES)
    host = f"{require('gcc')} -O1 -fno-builtin waves.c maths.c {HOST_FLAGS} -o waves-host && ./waves-host"
    machine = "trax-cc -O2 waves.c -o waves && trax-sim waves"
    assert shell(host, folder).check().stdout == shell(machine, folder).check().stdout != ""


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
