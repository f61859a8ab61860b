"""Stages ask the machine's rows and roles, so few files name an instruction."""

import ast

from tests.harness.commands import ROOT
from toolchain.target.features import ARCHITECTURES
from toolchain.target.machine import instruction_set

MAY_NAME_THEM = (
    "target/",
    "backend/isel/",
    "sim/core/meanings",
    "assembler/aliases.py",
    "linker/startup.py",
    "linker/stack_checks.py",
)


def test_mnemonics_stand_only_where_they_are_selected_or_defined():
    mnemonics = {row.name for row in instruction_set(ARCHITECTURES[-1]).rows if row.name.isupper()}
    strays = {}
    for path in (ROOT / "toolchain").rglob("*.py"):
        name = path.relative_to(ROOT / "toolchain").as_posix()
        if not name.startswith(MAY_NAME_THEM):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            if named := mnemonics & {node.value for node in nodes if isinstance(node, ast.Constant)}:
                strays[name] = named
    assert not strays
