"""Takes one source file as far as the command line asks."""

import sys
from collections.abc import Mapping

from toolchain.cli.common import report
from toolchain.cli.gcc import settings
from toolchain.cli.gcc.flags import OPERAND, CommandLine
from toolchain.cli.gcc.outputs import output_path, rule_targets, side_path, stop_of
from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner
from toolchain.driver.sources import Source, preprocessed, translate
from toolchain.driver.stages import timed, to_assembly
from toolchain.ir.module import Module
from toolchain.objects.object_file import ObjectFile
from toolchain.support.files import (
    encode_text,
    refuse_collisions,
    refuse_overwrite,
    write_bytes,
)
from toolchain.support.reporter import Reporter


class Compilation:
    def __init__(self, command: str, line: CommandLine, source: Source, runner: Runner) -> None:
        self._command, self._line, self._source, self._runner = command, line, source, runner
        self._stop = stop_of(line)
        self._options = settings.front_end_options(line)
        self._reporter = Reporter(settings.warning_policy(line))
        self._headers: Mapping[str, bool] = {}
        # The main output comes last, so that make never finds it without its dependency file.
        self._files: dict[str, bytes] = {}

    def run(self) -> ObjectFile | None:
        """Write the outputs, once all are made. The result is the object, if it is to be linked."""
        compiled = None
        if self._stop == "-E":
            self._preprocess()
        else:
            compiled = self._compile()
        for path in self._files:
            refuse_overwrite(path, [*self._line.values(OPERAND), *self._headers])
        for path, content in self._files.items():
            write_bytes(path, content)
        return compiled

    def _preprocess(self) -> None:
        line = self._line
        self._announce("preprocess")
        text, self._headers = preprocessed(
            self._source, self._options, self._reporter, not line.has("-P"), line.has("-dM")
        )
        self._after_front_end()
        if not line.has("-M", "-MM"):
            self._output(str(text))

    def _compile(self) -> ObjectFile | None:
        self._announce(f"read {self._source.language}")
        content, self._headers = translate(self._source, self._options, self._reporter, self._runner)
        self._after_front_end()
        if self._stop == "-fsyntax-only":
            return None
        if isinstance(content, str):
            return self._assemble(content, None)
        content.options = settings.module_options(self._line, content.options)
        if self._line.is_on(("-fno-inline",), ("-finline",)):
            for function in content.functions:
                if "always_inline" not in function.attributes:
                    function.attributes.add("noinline")
        if self._runner.verify_each:
            from toolchain.ir.verifier import verify

            verify(content)
        if self._stop == "--emit-ir":
            from toolchain.ir.printer import print_module

            self._output(print_module(content))
            return None
        self._announce(f"optimise at -O{content.options.opt_level}")
        pipelines.optimise(content, self._runner)
        self._announce("legalize and generate code")
        return self._assemble(to_assembly(content, self._runner), content)

    def _assemble(self, assembly: str, module: Module | None) -> ObjectFile | None:
        """`module` is None for assembly that a person wrote."""
        wants_usage = module is not None and self._line.has("-fstack-usage")
        if self._stop == "-S" and not wants_usage:
            self._output(assembly)
            return None
        from toolchain.assembler.assemble import assemble
        from toolchain.objects.object_codec import write_object

        self._announce("assemble")
        with timed(self._runner, "assemble"):
            if module:
                compiled = assemble(assembly, self._source.name)
            else:
                compiled = assemble(assembly, self._source.name, self._options.features, self._options.debug)
        if module and self._stop != "-S" and self._line.has("-save-temps"):
            self._output(assembly, side_path(self._line, self._source, ".s"))
            if self._stop == "link":
                self._output(write_object(compiled), side_path(self._line, self._source, ".o"))
        if module and wants_usage:
            from toolchain.driver.stack_usage import stack_usage_report

            self._output(stack_usage_report(module, compiled), side_path(self._line, self._source, ".su"))
        if self._stop == "link":
            return compiled
        self._output(assembly if self._stop == "-S" else write_object(compiled))
        return None

    def _after_front_end(self) -> None:
        line = self._line
        report(self._command, self._reporter.diagnostics, settings.colour(line))
        if self._source.uses_preprocessor and line.has("-M", "-MM", "-MD", "-MMD"):
            from toolchain.driver.dependencies import make_rule

            headers = [
                path for path, is_system in self._headers.items() if not is_system or line.has("-M", "-MD")
            ]
            rule = make_rule(rule_targets(line, self._source), self._source.path, headers, line.has("-MP"))
            usual = None if line.has("-M", "-MM") else side_path(line, self._source, ".d")
            self._output(rule, line.last("-MF") or usual)

    def _output(self, content: str | bytes, path: str | None = None) -> None:
        path = path or output_path(self._line, self._source)
        refuse_collisions([*self._files, path])
        data = encode_text(content) if isinstance(content, str) else content
        self._files[path] = self._files.get(path, b"") + data

    def _announce(self, step: str) -> None:
        if self._line.has("-v"):
            print(f" {self._source.name}: {step}", file=sys.stderr)
