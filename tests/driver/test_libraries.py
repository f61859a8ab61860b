"""A link gives the same image whether the bundled libraries are whole or built as they are needed."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.harness.commands import ROOT, trax
from tests.harness.programs import build, run_image
from toolchain.driver import libraries
from toolchain.objects.archive import read_archive
from toolchain.objects.object_codec import exported_symbols
from toolchain.target.features import Features

PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
__attribute__((destructor)) static void last(void) { puts("last"); }
int main(void) { printf("%.2f %lld\\n", atof("2.5") / 2, atoll("99999999999") / 3); }
"""


@pytest.fixture(autouse=True)
def _bundled_only(monkeypatch):
    monkeypatch.delenv("TRAX_LIBRARIES", raising=False)


def whole(name):
    return Path(trax("cc", f"-print-file-name={name}").check().stdout.strip())


@pytest.mark.parametrize("name", libraries.NAMES)
def test_the_index_finds_every_exported_name(name):
    for member in read_archive(whole(name).read_bytes(), name):
        for symbol, *_ in exported_symbols(member.data, member.name):
            assert member.name in [
                each.name for each in libraries.members_offering(name, Features(), [symbol])
            ], symbol


def test_some_members_give_the_same_image_as_whole_archives(monkeypatch):
    assert all(whole(name).is_file() for name in libraries.NAMES)
    from_archives = build({"a.c": PROGRAM})
    monkeypatch.setattr(libraries, "finished_archive", lambda name, features: None)
    assert build({"a.c": PROGRAM}) == from_archives
    assert run_image(from_archives).stdout == "1.25 33333333333\nlast\n"


def test_a_folder_of_libraries_replaces_the_bundled_ones(tmp_path, monkeypatch):
    (tmp_path / "rand.c").write_text("int rand(void) { return 4; }")
    trax("cc", "-c", "rand.c", cwd=tmp_path).check()
    trax("ar", "rcs", "libtrax.a", "rand.o", cwd=tmp_path).check()
    monkeypatch.setenv("TRAX_LIBRARIES", str(tmp_path))
    assert whole("libtrax.a") == tmp_path / "libtrax.a"
    assert run_image(build({"a.c": "int rand(void); int main(void) { return rand(); }"})).status == 4


def test_a_script_with_no_guard_builds_a_library_once_though_a_job_was_killed(tmp_path):
    (tmp_path / "build.py").write_text(
        "import multiprocessing, sys\n"
        "from toolchain.cli.cc import main\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print('started')\n"
        "sys.exit(main(['-print-file-name=libfp.a']))\n"
    )
    command = [sys.executable, tmp_path / "build.py"]
    environment = os.environ | {"TRAX_CACHE": str(tmp_path), "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as first:
        while first.poll() is None and not any(tmp_path.rglob("*.o")):
            time.sleep(0.05)
        first.kill()
    started, path = subprocess.check_output(command, env=environment, text=True, timeout=120).splitlines()
    assert started == "started"
    assert Path(path).read_bytes() == whole("libfp.a").read_bytes()
