"""Reading simtrax's configuration files, and changing their figures."""

import pytest

from toolchain.support.diagnostics import ToolError
from toolchain.target.config import Price, parse_config, with_figure


def test_the_optional_figures():
    config = parse_config("FPINVSQRT 9 2 0.5 0.25\nL2 3 96 3 4 1.5 2\nMEMORY 50 4096 24\nSTREAM 1 4096", "a")
    assert config.prices == {"FPINV": Price(0.5, 0.25), "FPSQRT": Price(0.5, 0.25), "L2": Price(1.5, 2)}
    assert (config.words_a_cycle(l2s=2), config.unmodelled) == (3, ("STREAM",))


def test_two_lines_for_one_unit_add_up():
    assert parse_config("FPMUL 2 1\nFPMUL 2 3", "a").units["FPMUL"].count == 4
    with pytest.raises(ToolError, match="a:2: an earlier line"):
        parse_config("FPINV 16 1\nFPINVSQRT 9 1", "a")


def test_a_machine_file_s_unit_may_have_a_line():
    assert parse_config("BOX 6 2", "a", units=["BOX"]).overrides == {"BOX": {"latency": 6, "count": 2}}
    with pytest.raises(ToolError, match="unknown unit 'BOX'"):
        parse_config("BOX 6 2", "a")


def test_changing_one_figure_keeps_the_others():
    config = with_figure(parse_config("L1 2 256 4 3 1.5 2", "a"), "L1.banks", 8)
    assert config == parse_config("L1 2 256 8 3 1.5 2", "a")
