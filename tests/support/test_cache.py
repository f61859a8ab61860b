import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from toolchain.support import cache
from toolchain.support.diagnostics import ToolError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TRAX_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_jobs_that_race_build_an_entry_once(folder):
    builds = []

    def build():
        builds.append(None)
        time.sleep(0.05)
        return b"content"

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: cache.load("a/b", build), range(8))) == {b"content"}
    assert len(builds) == 1
    assert sorted(path.name for path in (folder / "a").iterdir()) == ["b", "b.sum"]


def test_a_failed_build_leaves_nothing(folder):
    with pytest.raises(ZeroDivisionError):
        cache.load("entry", lambda: 1 // 0)
    assert list(folder.iterdir()) == []


def test_an_unwritable_cache_stops_only_those_who_need_a_path(folder):
    folder.write_text("a file is in the way")
    assert cache.load("entry", lambda: b"content") == b"content"
    with pytest.raises(ToolError, match="TRAX_CACHE"):
        cache.locate("entry", lambda: b"content")


@pytest.mark.parametrize("name", ["entry", "entry.sum"])
@pytest.mark.parametrize("damaged", [b"", b"cont", b"c0ntent", bytes(7)])
def test_a_damaged_entry_is_built_again(folder, name, damaged):
    cache.load("entry", lambda: b"content")
    (folder / name).write_bytes(damaged)
    assert cache.read("entry") is None
    assert cache.locate("entry", lambda: b"content") == str(folder / "entry")
    assert cache.read("entry") == b"content"


def test_a_full_cache_costs_only_time(monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.replace", fail)
    assert cache.load("entry", lambda: b"content") == b"content"


def test_a_fingerprint_follows_the_content_and_not_the_folder(tmp_path):
    paths = [tmp_path / name / "file" for name in "abc"]
    for path, text in zip(paths, ("same", "same", "other"), strict=True):
        path.parent.mkdir()
        path.write_text(text)
    first, second, third = (cache.fingerprint([str(path)]) for path in paths)
    assert first == second != third
