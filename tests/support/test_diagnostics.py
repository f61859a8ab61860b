from toolchain.support.diagnostics import Diagnostic, printable
from toolchain.support.files import source_line
from toolchain.support.source import Position
from toolchain.support.tokens import Source


def test_no_part_of_a_message_commands_the_terminal():
    place = Position("\x1b[2J\n.c", 1, 1)
    inner = Diagnostic("note", "\x9b2J\r", place)
    shown = Diagnostic("error", "'\x07\u202e\udc9b'", place, "\x1b[2J", (inner,), 1, (place,)).render("cc")
    assert len(shown.split("\n")) == 5
    assert shown.replace("\n", "").isprintable()
    assert r"\x1b[2J\n.c:1:1: error: '\x07\u202e\x9b'" in shown


def test_ordinary_names_stay_as_they_are():
    assert printable("b\xe9ton\xa0\u5149\u3000\u7dda.c") == "b\xe9ton\xa0\u5149\u3000\u7dda.c"


def test_messages_share_the_line_that_they_quote(tmp_path):
    text = "first\n" + "1, " * 1000
    source = Source("a.c", text)
    assert source.line_at(10) is source.line_at(2000)
    (tmp_path / "a.c").write_text(text)
    place = Position(str(tmp_path / "a.c"), 2)
    assert source_line(place) is source_line(place)
