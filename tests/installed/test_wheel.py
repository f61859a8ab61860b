"""A wheel holds all that the commands need, so that they build nothing and write nowhere else."""

import shutil
import sys

import pytest

from tests.harness.commands import ROOT, entry_points, require, shell, trax

PACKAGED = ("toolchain", "libtrax", "runtime", "cmake")
METADATA = ("setup.py", "setup.cfg", "pyproject.toml", "MANIFEST.in", "README.md", "LICENSE")


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_the_installed_commands_build_the_demo_as_the_checkout_does(tmp_path):
    require("make"), pytest.importorskip("setuptools", "70.1"), pytest.importorskip("pip")
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "examples" / "raytracer"
    for name in PACKAGED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in METADATA:
        shutil.copy(ROOT / name, source)
    pip = f"'{sys.executable}' -m pip install --no-index --no-deps --no-build-isolation"
    shell(f"{pip} --target site ./source; rm -r source", tmp_path).check()
    assert {path.name for path in (site / "bin").iterdir()} == set(entry_points())
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bin", "toolchain"}

    shutil.copytree(ROOT / "examples", work.parent)
    before = snapshot(site)
    places = {"PYTHONPATH": str(site), "TRAX_CACHE": str(tmp_path / "cache"), "TRAX_LIBRARIES": ""}
    script = (
        'PATH="$PYTHONPATH/bin:$PATH"; make -s clean; make -sj SIZE=8; trax-cc -print-file-name=libtrax.a'
    )
    assert shell(script, work, **places).check().stdout.startswith(str(site))
    assert snapshot(site) == before and not (tmp_path / "cache").exists()

    trax("cc", "-O2", "main.c", "shade.c", "bvh.c", "-o", "checkout", cwd=work).check()
    assert (work / "checkout").read_bytes() == (work / "raytracer").read_bytes()

    require("cc")
    shell(
        '"$PYTHONPATH/bin/trax-sim" raytracer --native --width 2 --height 2 --model ../scenes/room.obj',
        work,
        **places,
    ).check()
