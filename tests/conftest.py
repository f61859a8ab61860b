import os

import pytest
from hypothesis import settings

from tests.harness.commands import write_launchers

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def _tracebacks(monkeypatch):
    """An internal error fails a test with its traceback, instead of passing for a refusal."""
    monkeypatch.setenv("TRAX_TRACEBACK", "1")


@pytest.fixture(scope="session")
def launchers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    write_launchers(folder)
    return folder


@pytest.fixture
def installed(launchers, monkeypatch):
    """Puts this checkout's commands on PATH."""
    monkeypatch.setenv("PATH", str(launchers), prepend=os.pathsep)
