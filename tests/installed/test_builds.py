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


MIXED_PROJECT = {
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.24)
        project(mixed C CXX ASM)
        add_library(plugin STATIC plugin.c)
        add_executable(prog main.c part.cc value.S)
        set_target_properties(prog PROPERTIES C_STANDARD 23)
        target_precompile_headers(prog PRIVATE common.h)
        target_link_libraries(prog "$<LINK_LIBRARY:WHOLE_ARCHIVE,plugin>")
        install(TARGETS prog)
    """,
    "common.h": '#include "inner.h"\nextern int value, part;\n',
    "inner.h": "enum { INNER = 10 };\n",
    "value.h": "#define VALUE 1\n",
    "value.S": '#include "value.h"\n.data\n.globl value\n.balign 4\nvalue: .word VALUE\n',
    "part.cc": "int part = INNER;\n",
    "plugin.c": "extern int value; __attribute__((constructor)) static void add(void) { value += 100; }\n",
    "main.c": "int main(void) { return value + part + INNER; }\n",
}


@pytest.mark.parametrize(("generator", "program"), [("Ninja", "ninja"), ("Unix Makefiles", "make")])
def test_cmake_tracks_the_headers_of_every_language(tmp_path, generator, program):
    require("cmake"), require("clang"), require(program)
    for name, text in MIXED_PROJECT.items():
        (tmp_path / name).write_text(text)
    configure = f"""cmake -B build -G '{generator}' --toolchain "$(trax-cc --print-cmake-toolchain)" """
    shell(f"{configure} -DCMAKE_INSTALL_PREFIX=stage; cmake --build build", tmp_path).check()
    assert status_of(tmp_path / "build" / "prog") == 121
    assert "Building" not in shell("cmake --build build", tmp_path).check().stdout

    (tmp_path / "value.h").write_text("#define VALUE 2\n")
    (tmp_path / "inner.h").write_text("enum { INNER = 20 };\n")
    assert shell("cmake --build build --target install/strip", tmp_path).check().stderr == ""
    assert status_of(tmp_path / "stage" / "bin" / "prog") == 142
    assert not load_image(tmp_path / "stage" / "bin" / "prog").symbols
