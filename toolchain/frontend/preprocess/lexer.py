"""Cuts a file into preprocessing tokens, grouped into directives and the runs of text between them.

Besides the kinds that `Token` lists, a character that starts no token, or a literal with no closing quote,
has the kind "stray". That is an error only if it reaches the parser.
"""

import re
from functools import cache
from typing import NamedTuple

from toolchain.frontend.options import Standard
from toolchain.frontend.preprocess.literals import universal_character
from toolchain.support.reporter import FatalError
from toolchain.support.tokens import Source, Token

MAX_TOKENS = 5_000_000

_TOKEN = r"""
    (?: [ \t\f\v\0]++ | //.*+ | /\*(?s:.*?)\*/ )*+
    (?: ( [][(){};,~?] | \.\.\. | \.(?!\d) | -> | \+\+ | -- | && | \|\| | \#\#? | (?:<<|>>)=? | :(?!>)
        | (?!<[:%]|%[:>]|/\*) [-+*/%&|^<>=!]=? )
      | ( (?:[LuU]|u8)? "(?:[^"\\\n]|\\.)*+" )
      | ( [LuU]? '(?:[^'\\\n]|\\.)*+' )
      | ( (?:[ ]*+ -? [0-9][\w.]*+ ,){4,64}+ )
      | ( \.?[0-9] (?:[eEpP][-+]|[\w.$])*+ )
      | ( [\w$]++ (?!\\[uU][0-9a-fA-F]{4}) )
      | ( \n[ \t\n]*+ | \Z )
      | ( (?:[\w$]|\\[uU][0-9a-fA-F]{4})++ )
      | ( <[:%] | [:%]> | %:(?:%:)? )
      | ( /\* )
      | ( ["'].*+ | . ) )
"""
_PUNCTUATOR, _NUMBERS, _NEWLINE, _ESCAPED_IDENTIFIER, _DIGRAPH, _OPEN_COMMENT = 1, 4, 7, 8, 9, 10
_KINDS = {2: "string", 3: "character", 5: "number", 6: "identifier", 11: "stray"}  # by the pattern's group
_DIGRAPHS = {"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##"}
_TRIGRAPHS = dict(zip("=(/)'<!>-", "#[\\]^{|}~", strict=True))


class Chunk(NamedTuple):
    tokens: list[Token]
    directive_end: int | None  # the offset of a directive's newline; None for text


@cache
def _pattern(is_c23: bool) -> re.Pattern[str]:
    """C23 has digit separators, and `u8` characters."""
    with_c23 = _TOKEN.replace("(?:[eEpP][-+]|", r"(?:[eEpP][-+]|'\w|").replace("[LuU]? '", "(?:[LuU]|u8)? '")
    return re.compile(with_c23 if is_c23 else _TOKEN, re.VERBOSE)


def lex_file(source: Source, standard: Standard) -> list[Chunk]:
    chunks = []
    run: list[Token] = []
    is_c23 = standard.year >= 2023
    text = _join_lines(source, trigraphs=standard.trigraphs or not (standard.gnu or is_c23))
    for line, end in _lines(text, source, is_c23):
        if line[0].kind != "#":
            run += line
            continue
        if run:
            chunks.append(Chunk(run, None))
            run = []
        chunks.append(Chunk(line, end))
    return [*chunks, Chunk(run, None)] if run else chunks


def lex_text(text: str, source: Source) -> list[Token]:
    """The tokens of some text that has no continued lines."""
    return [token for line, _ in _lines(text, source) for token in line]


def first_line_comment(source: Source) -> Token | None:
    """The first `//` that starts a comment."""
    for match in re.finditer(r"""//|/\*(?s:.*?)\*/|(["'])(?:\\.|(?!\1).)*+\1?""", source.text):
        if match[0] == "//":
            return Token("stray", "//", Source(source.name, source.text, source.included_at), match.start())
    return None


def kind_of(text: str) -> str | None:
    """The kind of token that the text spells, or None unless it is exactly one."""
    match = _pattern("'" in text).match(text)
    if not match or not match.lastindex or match[match.lastindex] != text:
        return None
    if match.lastindex in (_PUNCTUATOR, _DIGRAPH):
        return _DIGRAPHS.get(text, text)
    return _KINDS.get(match.lastindex)


def spell(tokens: list[Token]) -> str:
    return "".join([f" {token.text}" if token.spaced else token.text for token in tokens]).lstrip(" ")


def escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def quote(text: str) -> str:
    """The string literal that means the text, on one line and with no trigraph."""
    body = re.sub(r"[\x00-\x1f\x7f]", lambda control: f"\\{ord(control[0]):03o}", escape(text))
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", body) + '"'


def unquote(literal: str) -> str:
    """Undoes `escape` alone, as `_Pragma` does."""
    return re.sub(r'\\(["\\])', r"\1", literal[literal.index('"') + 1 : -1])


def _lines(text: str, source: Source, is_c23: bool = False) -> list[tuple[list[Token], int]]:
    """Each line that has tokens, and the offset of its end."""
    lines = []
    line: list[Token] = []
    spellings: dict[str, str] = {}  # one copy of each, to save memory
    previous_end = -1
    count = 0  # of the tokens in `lines`
    for match in _pattern(is_c23).finditer(text):
        if count + len(line) >= MAX_TOKENS:
            raise FatalError(
                Token("stray", "", source, 0), f"the file is past the limit of {MAX_TOKENS} tokens"
            )
        group = match.lastindex or 0
        start, end = match.span(group)
        if group == _NEWLINE:
            if line:
                lines.append((line, start))
                count, line = count + len(line), []
            continue
        if group == _NUMBERS:
            line += _numbers(match[group], source, start, start != previous_end)
            previous_end = end
            continue
        spelling = text[start:end]
        spelling = spellings.setdefault(spelling, spelling)
        token = Token(_KINDS.get(group, spelling), spelling, source, start, start != previous_end)
        if group > _NEWLINE:
            _finish_rare(token, group)
        line.append(token)
        previous_end = end
    return lines


def _numbers(text: str, source: Source, offset: int, spaced: bool) -> list[Token]:
    """Numbers that each end in a comma. One match for several makes a large table twice as quick to read."""
    tokens = []
    for part in text.split(",")[:-1]:
        offset += len(part)
        number = part.lstrip(" ")
        spaced = spaced or number != part
        if number[0] == "-":
            tokens.append(Token("-", "-", source, offset - len(number), spaced))
            number, spaced = number[1:], False
        tokens.append(Token("number", number, source, offset - len(number), spaced))
        tokens.append(Token(",", ",", source, offset))
        offset, spaced = offset + 1, False
    return tokens


def _finish_rare(token: Token, group: int) -> None:
    if group == _OPEN_COMMENT:
        raise FatalError(token, "unterminated comment")
    if group == _DIGRAPH:
        token.kind = _DIGRAPHS[token.text]
    elif group == _ESCAPED_IDENTIFIER:
        token.kind = "identifier"
        pattern = r"\\(u[0-9a-fA-F]{4}|U[0-9a-fA-F]{4,8})"
        token.text = re.sub(pattern, lambda match: universal_character(match[1], token), token.text)


def _join_lines(source: Source, trigraphs: bool) -> str:
    """Translation phases 1 and 2. The source learns what was dropped, so that positions stay true."""
    if "\\" not in source.text and not trigraphs:
        return source.text
    dropped = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal dropped
        replacement = _TRIGRAPHS.get(match[0][-1], "")
        dropped += len(match[0]) - len(replacement)
        source.splices.append((match.end() - dropped, dropped))
        return replacement

    pattern = r"(?:\\|\?\?/)[ \t]*\n|\?\?[-=(/)'<!>]" if trigraphs else r"\\[ \t]*\n"
    return re.sub(pattern, replace, source.text)
