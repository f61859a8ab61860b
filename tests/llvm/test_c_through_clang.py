"""C by way of clang and the reader gives gcc's results, as it does through our own front end."""

import sys
from pathlib import Path

import pytest

from tests.bench.suite import benchmarks
from tests.harness.clang import CLANGS, llvm_text
from tests.harness.commands import ROOT, require, shell, trax

WITH_PEER_FIGURES = [each for each in benchmarks() if "tuned_cycles_1" in each.reference]


@pytest.mark.parametrize("benchmark", WITH_PEER_FIGURES, ids=lambda benchmark: benchmark.name)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("clang", CLANGS)
def test_frame_buffer_is_exact(benchmark, clang, level, tmp_path):
    text = llvm_text(require(clang), benchmark.source, tmp_path / "program.ll", level, "-g")
    trax("cc", "-O1", text, "-o", tmp_path / "program").check()
    assert benchmark.is_exact(benchmark.render(tmp_path / "program"))


@pytest.mark.parametrize("clang", CLANGS)
def test_csmith_checksum_is_gccs(clang, tmp_path):
    require("csmith"), require("gcc"), require(clang)
    if not Path("/usr/include/csmith/csmith.h").exists():
        pytest.skip("needs Csmith's headers")
    fuzz = (
        f'"{sys.executable}" -m tests.tools.fuzz --clang {clang} --seed 2 --count 1 -j1 --keep "{tmp_path}"'
    )
    assert "1 of 1 agree" in shell(fuzz, ROOT).check().stdout
