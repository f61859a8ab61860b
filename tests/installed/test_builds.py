"""The commands under real make, CMake and GNU binutils."""

import os
import shutil

import pytest

from tests.harness.commands import ROOT, require, shell
from tests.harness.programs import load_image, run_image

pytestmark = pytest.mark.usefixtures("installed")

HEADERS = "my $ héaders #1"
MAKEFILE = r"""
CFLAGS = -O1 -g -MMD -MP
CPPFLAGS = '-Imy $$ héaders \#1'
main: main.o libparts.a
libparts.a: libparts.a(part.o)
-include main.d
"""


@pytest.fixture
def project(tmp_path):
    require("make")
    (tmp_path / HEADERS).mkdir()
    (tmp_path / HEADERS / "base.h").write_text("#define BASE 40\n")
    (tmp_path / "main.c").write_text(
        '#include "base.h"\nint part(void);\nint main(void) { return BASE + part(); }\n'
    )
    (tmp_path / "part.c").write_text("int part(void) { return 2; }\n")
    (tmp_path / "Makefile").write_text(MAKEFILE, encoding="utf-8")
    return tmp_path


def status_of(program):
    return run_image(load_image(program)).status


def age(folder):
    for path in folder.rglob("*"):
        os.utime(path, (path.stat().st_atime, path.stat().st_mtime - 10))


def test_make_rebuilds_what_a_header_changes(project):
    make = "make -j4 CC=trax-cc AR=trax-ar"
    shell(make, project).check()
    assert status_of(project / "main") == 42

    age(project)
    (project / HEADERS / "base.h").write_text("#define BASE 50\n")
    shell(make, project).check()
    assert status_of(project / "main") == 52

    (project / HEADERS / "base.h").unlink()
    (project / "main.c").write_text("int main(void) { return 9; }\n")
    shell(make, project).check()
    assert status_of(project / "main") == 9


def test_gnu_ar_and_readelf_work_on_our_files(project):
    require("ar"), require("readelf")
    shell("make CC=trax-cc AR=ar", project).check()
    assert status_of(project / "main") == 42
    listing = shell("readelf -W --all --debug-dump=decodedline main.o main", project).check()
    assert listing.stderr == ""
    assert "ELF32" in listing.stdout
    assert ["main.c", "3"] in [line.split()[:2] for line in listing.stdout.splitlines()]


def test_parallel_jobs_share_an_empty_cache(tmp_path):
    require("make")
    (tmp_path / "a.c").write_text(
        "volatile unsigned long long n = 6ull << 32; int main(void) { return n * n + 7; }\n"
    )
    (tmp_path / "Makefile").write_text("all: 1 2 3\n1 2 3: a.c\n\ttrax-cc $< -o $@\n")
    shell("make -j", tmp_path, TRAX_CACHE=str(tmp_path / "cache"), TRAX_LIBRARIES="").check()
    assert len({(tmp_path / name).read_bytes() for name in "123"}) == 1
    assert status_of(tmp_path / "1") == 7


def test_cmake_builds_the_path_tracer(tmp_path):
    require("cmake"), require("make")
    shutil.copytree(ROOT / "examples" / "pathtracer", tmp_path, dirs_exist_ok=True)
    with open(tmp_path / "CMakeLists.txt", "a") as file:
        file.write("enable_testing()\n")
        file.write("add_test(NAME draw COMMAND pathtracer --width 4 --height 4 --model ../scene/yard.obj)\n")
    script = """
        toolchain=$(trax-cc --print-cmake-toolchain)
        cmake -B build --toolchain "$toolchain" -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
        cmake --build build --parallel 2
        ctest --test-dir build
    """
    assert "100% tests passed" in shell(script, tmp_path).check().stdout
    assert (tmp_path / "build" / "out.png").exists()
