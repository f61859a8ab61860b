"""Has PLY make LALR(1) tables from the grammar, and keeps them in the cache.

In a production, `'x'` is the token of the kind "x", and so is `X`; a lower-case word is a nonterminal.
"""

import marshal
import zlib
from typing import NamedTuple

from toolchain.frontend.parse.expressions import BINARY_LEVELS
from toolchain.support import cache

_FORMAT = 1

# From the weakest. Every conflict is settled here. `%prec SHIFT` marks a production that gives way to a
# longer one, as an `if` does to its `else`. For PROTOTYPE, see the grammar of parameters.
_PRECEDENCE = (
    "SHIFT",
    "TYPEDEF_NAME '(' '{' 'else' '_Atomic' START_OF_BASE",
    "PROTOTYPE",
    "'__attribute__'",
    *(" ".join(f"'{operator}'" for operator in level.split()) for level in BINARY_LEVELS),
)


class Tables(NamedTuple):
    """An action above 0 shifts to that state, one below reduces by production `-action`, and 0 ends an
    external declaration. Productions count from 1."""

    actions: list[dict[str, int]]  # by state and token kind
    gotos: list[dict[str, int]]  # by state and nonterminal
    productions: list[tuple[str, int]]  # the nonterminal that each makes, and its length


def load_tables(productions: list[str]) -> Tables:
    digest = zlib.crc32(repr((_FORMAT, marshal.version, productions, _PRECEDENCE)).encode())
    data = cache.load(f"parser-tables-{digest:08x}", lambda: marshal.dumps(tuple(build_tables(productions))))
    return Tables(*marshal.loads(data))


def build_tables(productions: list[str]) -> Tables:
    from ply import yacc

    symbols = [symbol for text in (*productions, *_PRECEDENCE, "END") for symbol in text.split()]
    terminals = dict.fromkeys(symbol for symbol in symbols if symbol[0] == "'" or symbol.isupper())
    # PLY wants each terminal to be named like an identifier.
    names = {symbol: f"T{index}" for index, symbol in enumerate(terminals)}
    kinds = {name: symbol.lower() if symbol[0] != "'" else symbol[1:-1] for symbol, name in names.items()}
    kinds["$end"] = ""

    grammar = yacc.Grammar(list(names.values()))
    for level, row in enumerate(_PRECEDENCE, 1):
        for symbol in row.split():
            grammar.set_precedence(names[symbol], "left", level)
    for production in productions:
        left, *right = production.split()
        grammar.add_production(left.removesuffix(":"), [names.get(symbol, symbol) for symbol in right])
    # The goal is one external declaration. Whatever comes next is the next run's business.
    for name in names.values():
        grammar.add_production("goal", ["external", name])
    grammar.set_start("goal")
    table = yacc.LRGeneratedTable(grammar)
    if conflicts := [*table.sr_conflicts, *table.rr_conflicts, *grammar.undefined_symbols()]:
        raise AssertionError(f"the grammar is ambiguous or incomplete: {conflicts}")

    states = range(len(table.lr_action))
    actions = [{kinds[name]: action for name, action in table.lr_action[state].items()} for state in states]
    actions[table.lr_goto[0]["external"]] = dict.fromkeys(kinds.values(), 0)
    made = [(production.name, production.len) for production in grammar.Productions[: len(productions) + 1]]
    return Tables(actions, [table.lr_goto[state] for state in states], made)
