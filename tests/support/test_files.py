import fcntl
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from toolchain.support import files
from toolchain.support.diagnostics import ToolError
from toolchain.support.leb128 import signed_leb128, unsigned_leb128


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_in_any_encoding_and_with_any_newlines(encoding):
    assert files.decode_text("int é;\r\nb\rc\n".encode(encoding)) == "int é;\nb\nc\n"


def test_other_bytes_survive():
    assert files.encode_text(files.decode_text(b"caf\xe9")) == b"caf\xe9"


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, failure):
    def fail(*_):
        raise failure

    (tmp_path / "out").write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises((KeyboardInterrupt, ToolError)):
        files.write_text(str(tmp_path / "out"), "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("target")
    files.write_bytes(str(tmp_path / "link"), b"new", executable=True)
    assert (tmp_path / "link").is_symlink() and os.access(tmp_path / "target", os.X_OK)
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        files.write_bytes(str(tmp_path / "pipe"), b"through")
        assert reader.read() == b"through"


@pytest.mark.parametrize("name", ["", "absent/file"])
def test_errors_name_the_file(tmp_path, name):
    path = str(tmp_path / name)
    with pytest.raises(ToolError, match=f"cannot read {path}: "):
        files.read_bytes(path)
    with pytest.raises(ToolError, match=f"cannot write {path}: "):
        files.write_bytes(path, b"")


def test_an_input_is_known_under_another_name(tmp_path):
    (tmp_path / "a").touch()
    (tmp_path / "b").symlink_to("a")
    with pytest.raises(ToolError, match="same as output"):
        files.refuse_overwrite(str(tmp_path / "b"), ["-", "absent", str(tmp_path / "a")])


def test_whatever_was_read_is_safe_until_the_command_ends(tmp_path):
    (tmp_path / "input").write_text("old")
    os.link(tmp_path / "input", tmp_path / "hard")
    with files.protecting_inputs():
        with files.protecting_inputs():
            files.read_bytes(str(tmp_path / "input"))
        with pytest.raises(ToolError, match="same as output"):
            files.write_text(str(tmp_path / "hard"), "new")
    files.write_text(str(tmp_path / "input"), "new")
    assert (tmp_path / "input").read_text() == "new"


def test_damaged_wide_text_is_refused(tmp_path):
    (tmp_path / "cut.c").write_bytes("int a;".encode("utf-16")[:-1])
    with pytest.raises(ToolError, match=r"cut\.c: .* damaged utf-16"):
        files.read_text(str(tmp_path / "cut.c"))


@pytest.mark.parametrize(("executable", "mode"), [(False, 0o640), (True, 0o750)])
def test_a_new_file_has_the_umask_s_permissions_and_an_old_one_its_own(tmp_path, executable, mode):
    path = tmp_path / "out"
    usual = os.umask(0o027)
    try:
        files.write_bytes(str(path), b"first", executable)
        assert path.stat().st_mode & 0o777 == mode
        path.chmod(0o604)
        files.write_bytes(str(path), b"second", executable)
        assert path.stat().st_mode & 0o777 == 0o604
    finally:
        os.umask(usual)


def test_updates_under_a_lock_take_turns(tmp_path):
    path = tmp_path / "count"
    path.write_text("0")

    def increment(_):
        with files.locked(str(path)):
            count = int(path.read_text())
            time.sleep(0.001)
            files.write_text(str(path), str(count + 1))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(increment, range(40)))
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("count", "40")]


def test_a_lock_that_cannot_be_had_is_an_error(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(37, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with pytest.raises(ToolError, match="No locks"), files.locked(str(tmp_path / "a")):
        pass


def test_leb128_as_in_the_dwarf_standard_s_examples():
    assert [unsigned_leb128(n).hex() for n in (0, 127, 128, 12857)] == ["00", "7f", "8001", "b964"]
    assert [signed_leb128(n).hex() for n in (2, -2, 127, -127, -128, -129)] == [
        "02",
        "7e",
        "ff00",
        "817f",
        "807f",
        "ff7e",
    ]
