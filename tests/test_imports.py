"""Imports run in one direction, and a package's own file does nothing."""

import ast
import sys

import pytest

from tests.harness.commands import ROOT

FRONT_END = ["frontend.preprocess", "frontend.parse", "frontend.sema", "frontend.irgen"]
STAGES = {
    "backend.isel.inline_assembly": ["backend", "ir", "assembler"],  # which reads the text for it
    "backend.variables.listing": ["backend", "ir", "assembler"],  # which counts its instructions
    "opt.simd.costs": ["opt", "ir", "analysis", "legalize.lane_table"],  # which says what goes lane by lane
    "support": [],
    "target": [],
    "ir": [],
    **{
        step: ["ir", "frontend.options", "frontend.refusals", "frontend.standard_names", *FRONT_END[:index]]
        for index, step in enumerate(FRONT_END)
    },
    "frontend": ["ir"],
    "llvm": ["ir"],
    "analysis": ["ir"],
    "edit": ["ir", "analysis"],
    **{stage: ["ir", "analysis", "edit"] for stage in ("opt", "legalize", "backend")},
    "evaluate": ["ir"],
    "passes": ["ir", "analysis"],
    "objects": [],
    "assembler": ["objects"],
    "linker": ["objects"],
    "scene": [],
    "sim.core": ["objects", "scene"],
    "sim.timing": ["sim.core"],
    "sim.translate": ["sim.core", "sim.timing", "objects", "scene"],
    "sim.report": ["sim.core", "sim.timing", "objects"],
    "sim.checks": ["sim.core", "objects", "scene"],
    "sim": ["objects", "scene"],
    "sweep": ["objects", "scene", "sim"],
    "debug": ["objects", "scene", "sim", "frontend", "ir"],
}
MAY_IMPORT = {**STAGES, "driver": [*STAGES], "cli": [*STAGES, "driver"]}
RECURSIVE_TYPES = [
    # A type may hold its size's expression, which names symbols, which have types and bodies.
    ["frontend.sema.symbols", "frontend.sema.typed", "frontend.sema.types"],
    ["ir.code", "ir.marks", "ir.values"],  # a value knows its users, and their blocks have marks of values
    ["backend.mir.code", "backend.mir.notes"],  # an instruction has a note of the stack objects that it finds
]
FILES = sorted((ROOT / "toolchain").rglob("*.py"))


def is_inside(module, package):
    return f"{module}.".startswith(f"{package}.")


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ("." * node.level + f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def modules():
    names = {path: ".".join(path.relative_to(ROOT / "toolchain").with_suffix("").parts) for path in FILES}
    return {name: ast.parse(path.read_bytes()) for path, name in names.items() if path.name != "__init__.py"}


def may_import(module, imported):
    top, _, rest = imported.partition(".")
    if top == "toolchain":
        package = next(each for each in MAY_IMPORT if is_inside(module, each))
        shared = ["support"] if package == "support" else ["support", "target"]
        return any(is_inside(rest, each) for each in (package, *shared, *MAY_IMPORT[package]))
    if top == "ply":
        return is_inside(module, "frontend.parse")
    if top == "argparse":
        return is_inside(module, "cli")
    if top == "distributed":
        return is_inside(module, "sweep")
    if top == "PIL":
        return is_inside(module, "scene") or is_inside(module, "sim")
    return top == "attrs" or top in sys.stdlib_module_names


def test_imports_follow_the_architecture(modules):
    wrong = [
        (name, each) for name, tree in modules.items() for each in imports(tree) if not may_import(name, each)
    ]
    assert wrong == []


def test_only_commands_print_or_exit(modules):
    offenders = [
        (name, node.lineno)
        for name, tree in modules.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and not is_inside(name, "cli")
        if ast.unparse(node.func) in ("print", "exit", "sys.exit", "SystemExit")
    ]
    assert offenders == []


def test_every_package_has_an_empty_init_file():
    folders = sorted({path.parent for path in FILES})
    assert [folder for folder in folders if (folder / "__init__.py").read_bytes()] == []


def circles(modules):
    """The groups of files that each import all the others, however indirectly, and wherever in the file."""
    reached = {}
    for name, tree in modules.items():
        paths = [each.removeprefix("toolchain.") for each in imports(tree) if is_inside(each, "toolchain")]
        reached[name] = {
            each for path in paths for each in (path, path.rpartition(".")[0]) if each in modules
        }
    for middle in modules:
        for targets in reached.values():
            if middle in targets:
                targets |= reached[middle]
    groups = {frozenset(each for each in reached[name] if name in reached[each]) for name in modules}
    return sorted(sorted(group) for group in groups if group)


def test_files_form_a_circle_only_to_define_one_recursive_type(modules):
    assert [group for group in circles(modules) if group not in RECURSIVE_TYPES] == []
