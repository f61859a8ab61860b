"""`#pragma omp simd`, which promises that the trips of the next loop may run side by side."""

import re

from toolchain.frontend.options import Options
from toolchain.ir.code import Simd
from toolchain.ir.simd import ORDERING_PRAGMA, UNORDERED_ONLY
from toolchain.support.reporter import Reporter
from toolchain.support.tokens import Token
from toolchain.target.machine import machine_for
from toolchain.target.registers import LANES

_CLAUSE = r"[\s,]*(\w+)\s*\(((?:[^()]|\([^()]*\))*)\)\s*"
# The optimiser finds out for itself what these say, or has no use for it.
_IDLE_CLAUSES = ("aligned", "collapse", "lastprivate", "linear", "nontemporal", "order", "simdlen")
SimdLoop = tuple[Simd, list[str]]  # with the names in its `private` clauses


def simd_loops(tokens: list[Token], options: Options, reporter: Reporter) -> dict[Token, SimdLoop]:
    """By the keyword that starts each loop."""
    loops: dict[Token, SimdLoop] = {}
    for index, pragma in enumerate(tokens):
        found = re.match(r"#\s*pragma\s+omp\s+simd\b(.*)", pragma.text) if pragma.kind == "pragma" else None
        if not found:
            continue
        keyword = next(
            (tokens[at] for at in range(index, len(tokens)) if tokens[at].kind != "pragma"), pragma
        )
        clauses = re.findall(_CLAUSE, found[1])
        if keyword.text != "for":
            objection = "no 'for' follows it"
        elif not machine_for(options.features).lanes:
            objection = "it needs -march=trax2016"
        elif options.level == "0":
            objection = "it needs -O1 or above"
        elif any(re.match(ORDERING_PRAGMA, each.text) for each in tokens if each.kind == "pragma"):
            objection = UNORDERED_ONLY
        elif re.sub(_CLAUSE, "", found[1]).strip():
            objection = "its clauses cannot be read"
        else:
            objection = next(filter(None, (_objection(*clause) for clause in clauses)), "")
        if objection:
            reporter.warning(pragma, "openmp-simd", f"ignoring '#pragma omp simd': {objection}")
        else:
            kind: Simd = "reduction" if "reduction" in dict(clauses) else "exact"
            private = " ".join(argument for name, argument in clauses if name == "private")
            loops[keyword] = kind, re.findall(r"[^\s,]+", private)
    return loops


def _objection(name: str, argument: str) -> str:
    if name == "safelen":
        is_enough = re.fullmatch(r"\s*[1-9][0-9]{0,9}\s*", argument) and int(argument) >= LANES
        return "" if is_enough else f"'safelen' must be a number, and at least {LANES}"
    if name == "reduction" and "inscan" not in argument:
        return ""
    return "" if name == "private" or name in _IDLE_CLAUSES else f"the clause '{name}' is not supported"
