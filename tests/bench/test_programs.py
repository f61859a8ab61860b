"""The benchmarks give gcc's frame buffers however they are built and run, and never get slower."""

import pytest

from tests.bench.suite import benchmarks, corpus, recorded_cycles
from tests.harness.commands import require
from tests.harness.simtrax import GENERATIONS

each_benchmark = pytest.mark.parametrize("benchmark", benchmarks(), ids=lambda benchmark: benchmark.name)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmarks")

    def build(benchmark, level):
        program = folder / f"{benchmark.name}{level}"
        return program if program.exists() else benchmark.build(program, level, "--verify-each")

    return build


@each_benchmark
@pytest.mark.parametrize(("level", "threads"), [("-O0", 1), ("-O2", 32)])
def test_frame_buffer_is_exact(built, benchmark, level, threads):
    assert benchmark.is_exact(benchmark.render(built(benchmark, level), threads))


@each_benchmark
def test_cycles_rise_by_no_more_than_one_percent(built, benchmark):
    rendering = benchmark.render(built(benchmark, "-O2"), cycles=True)
    assert benchmark.is_exact(rendering)
    assert rendering.cycles <= 1.01 * recorded_cycles()[benchmark.name], (
        "if the rise is meant, run `make record-cycles`"
    )


@each_benchmark
@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize(("threads", "dram"), [(1, False), (32, True)])
def test_simtrax_draws_the_same_picture(built, benchmark, generation, threads, dram):
    program = built(benchmark, "-O2")
    run = benchmark.on_simtrax(generation, program, threads=threads, dram=dram)
    rendering = benchmark.render(program, cycles=True)
    assert run.pixels == benchmark.pixels(rendering)
    if (generation, threads) == ("2016", 1) and not benchmark.reference["scene"]:
        assert rendering.cycles == pytest.approx(run.cycles, rel=0.01)


@pytest.mark.parametrize("benchmark", corpus(), ids=lambda benchmark: benchmark.name)
def test_corpus_is_exact_and_no_slower(built, benchmark):
    recorded = recorded_cycles().get(benchmark.name) or pytest.skip("needs `make record-cycles`")
    allowed = 1.01
    if benchmark.source.suffix == ".cpp":
        require("clang")
        allowed = 1.15  # its cycles depend on clang's version
    rendering = benchmark.render(built(benchmark, "-O2"), cycles=True)
    assert benchmark.is_exact(rendering)
    assert rendering.cycles <= allowed * recorded, "if the rise is meant, run `make record-cycles`"
