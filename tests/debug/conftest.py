import shutil
from pathlib import Path

import pytest

from tests.harness.commands import trax


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """sample.c's image, by level."""
    folder = tmp_path_factory.mktemp("sample")
    shutil.copy(Path(__file__).with_name("sample.c"), folder)
    for level in "02":
        trax("cc", "-g", f"-O{level}", "sample.c", "-o", f"O{level}", cwd=folder).check()
    return {level: folder / f"O{level}" for level in "02"}


@pytest.fixture
def built(tmp_path):
    def build(source, *flags, name="test.c"):
        (tmp_path / name).write_text(source)
        trax("cc", name, *flags, "-o", "program", cwd=tmp_path).check()
        return tmp_path / "program"

    return build
