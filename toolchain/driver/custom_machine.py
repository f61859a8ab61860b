"""Makes a machine from a machine file, by compiling each of its functions once, at fixed options."""

import os

from attrs import frozen

from toolchain.assembler import aliases
from toolchain.assembler.assemble import assemble_compiled
from toolchain.backend.convention import Conventions
from toolchain.backend.isel.expressions import expression_of
from toolchain.backend.pipeline import generate_assembly
from toolchain.driver import libraries, pipelines
from toolchain.driver.instruction_rules import Unfit, argument_words, check_linked, check_source
from toolchain.driver.link import link_program
from toolchain.driver.locations import include_folder
from toolchain.driver.pass_runner import Runner
from toolchain.edit.rewiring import reachable_flow
from toolchain.edit.words import Words, result_words
from toolchain.frontend.compile import compile_tokens, preprocess_c
from toolchain.frontend.options import Options
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.module import Function, Module
from toolchain.ir.printer import print_module
from toolchain.ir.reader import read_module
from toolchain.ir.signature import signature
from toolchain.ir.types import I32
from toolchain.ir.values import Value, i32
from toolchain.linker.inputs import ObjectInput
from toolchain.linker.options import LinkOptions
from toolchain.objects.image import MAX_LOCAL_SIZE, Image
from toolchain.support.diagnostics import Diagnostic, ToolError, printable
from toolchain.support.files import read_text
from toolchain.support.reporter import Reporter
from toolchain.support.source import Position
from toolchain.support.spelling import did_you_mean
from toolchain.target import intrinsics, registers
from toolchain.target.config import parse_config
from toolchain.target.extension import PADDING, Body, CustomInstruction, Extension, SourceLine
from toolchain.target.features import ARCHITECTURES
from toolchain.target.instruction import Roles
from toolchain.target.machine import instruction_set
from toolchain.target.machine_file import Entry, MachineFile, read_machine_file

_ENTRY = "instruction.entry"  # no C function has this name
# The front end would drop an inline function that nothing calls.
_NO_INLINE = ("-Dinline=", "-D__inline=", "-D__inline__=")


@frozen
class CustomMachine:
    base: str
    extension: Extension
    files: tuple[str, ...]  # all that it was made from, but for the bundled headers


def load_machine(path: str) -> CustomMachine:
    file = read_machine_file(path)
    _refuse_taken_mnemonics(file)
    source, headers = _translate(file.source) if file.source else ("", [])
    instructions = tuple(_instruction(file, entry, source) for entry in file.instructions)
    name = printable(os.path.splitext(os.path.basename(path))[0])
    extension = Extension(name, file.units, instructions, _config_lines(file))
    return CustomMachine(file.base, extension, (path, *filter(None, (file.source, file.config)), *headers))


def _refuse_taken_mnemonics(file: MachineFile) -> None:
    """Those of every built-in machine count, since objects for any of them may join the link."""
    names = [row.name for row in instruction_set(ARCHITECTURES[-1]).rows]
    names += [*aliases.NAMES, *intrinsics.BY_NAME, "REG"]
    exact, folded = {*registers.NAMES, *names}, {name.upper() for name in names if name.isupper()}
    for entry in file.instructions:
        if entry.name in exact or (entry.name.islower() and entry.name.upper() in folded):
            raise ToolError(f"in [instructions.{entry.name}]: that mnemonic is taken", Position(file.path))


def _config_lines(file: MachineFile) -> str:
    """Without the comments."""
    if not file.config:
        return ""
    text = read_text(file.config)
    parse_config(text, file.config, [unit.name for unit in file.units])
    lines = (line.partition("#")[0].split() for line in text.split("\n"))
    return "".join(f"{' '.join(fields)}\n" for fields in lines if fields)


def _translate(path: str) -> tuple[str, list[str]]:
    """The source as IR text, from which each instruction takes a copy, and the headers that it includes."""
    options = Options(system_paths=(include_folder(),), level="2", debug=True, macro_flags=_NO_INLINE)
    reporter = Reporter()
    tokens, headers, _ = preprocess_c(read_text(path), path, options, reporter)
    module = compile_tokens(tokens, path, options, reporter)
    return print_module(module), [header for header, is_system in headers.items() if not is_system]


def _instruction(file: MachineFile, entry: Entry, source: str) -> CustomInstruction:
    module = read_module(source, file.path)
    function = module.symbols.get(entry.function)
    place = f"in [instructions.{entry.name}]"
    if not (isinstance(function, Function) and function.is_defined):
        hint = did_you_mean(entry.function, (each.name for each in module.functions))
        message = f"{place}: {file.source} defines no function '{entry.function[:64]}'{hint}"
        raise ToolError(message, Position(file.path))
    try:
        return _compiled(entry, function)
    except Unfit as unfit:
        message, position = f"'{entry.function}' {unfit}", unfit.position or function.position
    except ToolError as error:
        message = f"'{entry.function}' cannot be built by itself: {error.diagnostics[0].message}"
        position = function.position
    note = Diagnostic("note", f"{place}: it is made an instruction here", Position(file.path))
    raise ToolError.of([Diagnostic("error", message, position, notes=(note,))])


def _compiled(entry: Entry, function: Function) -> CustomInstruction:
    module, runner, words = function.module, Runner(), argument_words(function)
    source = os.path.basename(function.position.file if function.position else "")
    wrapper = _add_wrapper(function, words)
    _keep_only(wrapper)
    pipelines.run_passes(module, ["prune"])
    check_source(module)
    pipelines.optimise(module, runner)
    pipelines.legalize(module, runner)
    expression = expression_of(wrapper)
    may_trap = _may_trap(wrapper)

    wrapper.linkage = "internal"  # which has all its words passed in registers
    convention = Conventions(module).of(wrapper)
    arguments = convention.arguments[: len(wrapper.args)]
    results = convention.results[: len(wrapper.signature.results)]
    image = _linked(module, generate_assembly(module, runner.run_on))
    check_linked(image)
    body = Body(tuple(image.code), image.data.hex(), arguments, results)
    lines = tuple(_source_line(address, position) for address, position in image.lines)
    return CustomInstruction(
        entry.name, entry.unit, entry.function, words, may_trap, body, expression, source, lines
    )


def _add_wrapper(function: Function, words: str) -> Function:
    """A function from the instruction's sources to its results, each a word."""
    called = function.signature
    wrapper = Function(_ENTRY, signature((I32,) * words.count("r"), *[I32] * result_words(called)))
    function.module.add(wrapper)
    build = Builder(wrapper.add_block(), position=function.position)
    convert, sources = Words(wrapper, build), iter(wrapper.args)
    passed: list[Value] = [i32(0) if use == PADDING else next(sources) for use in words]
    args = [
        convert.stored([i32(0)] * result_words(called)) if param.sret else convert.joined(passed, param.type)
        for param in called.params
    ]
    values = build.results(build.call(function, called, args))
    if values:
        build.ret(*(word for value in values for word in convert.split(value)))
    else:
        build.ret(*convert.loaded(args[0], called.params[0].sret))
    return wrapper


def _keep_only(wrapper: Function) -> None:
    """Makes all else the module's own, so that what the wrapper does not reach can go."""
    module = wrapper.module
    module.hooks, module.required, module.assembly = [], [], []
    for symbol in module.symbols.values():
        if symbol.is_defined and symbol is not wrapper:
            symbol.linkage = "internal"
            symbol.attributes.discard("used")


def _may_trap(wrapper: Function) -> bool:
    """Or fail to end. One that cannot may be run early, on paths that did not ask for it."""
    flow = reachable_flow(wrapper)
    if any(map(flow.is_cycle_entry, wrapper.blocks)):
        return True
    harmless = (ops.JUMP, ops.BRANCH, ops.SWITCH, ops.RETURN)
    return not all(inst.op.is_pure or inst.op in harmless for inst in wrapper.instructions())


def _start(roles: Roles) -> str:
    """Where a body starts. Its first word of data is unused, so that no table has the null address."""
    call = f"{roles.call.name} {registers.NAMES[registers.LINK]}, {_ENTRY}"
    return f".whole_program; .rodata; .long 0; .text; {call}; {roles.nop.name}; {roles.halt.name}\n"


def _linked(module: Module, assembly: str) -> Image:
    start = ObjectInput("start", assemble_compiled(_start(module.machine.roles), module.source_name))
    code = assemble_compiled(f"{assembly}.globl {_ENTRY}\n", module.source_name)
    inputs = [start, ObjectInput(module.source_name, code)]
    return link_program(inputs, LinkOptions(local_size=MAX_LOCAL_SIZE), libraries.NAMES).image


def _source_line(address: int, position: Position | None) -> SourceLine:
    file, line, column, _ = position or Position("")
    return SourceLine(address, printable(file), line, column)
