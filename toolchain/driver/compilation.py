"""Takes one source file as far as a request asks."""

import os
from collections.abc import Callable, Mapping, Sequence

from attrs import field

from toolchain.driver import pipelines
from toolchain.driver.output_names import output_path, rule_target, side_path
from toolchain.driver.outputs import Output
from toolchain.driver.pass_runner import Runner
from toolchain.driver.recorded_paths import remap_paths
from toolchain.driver.request import Request
from toolchain.driver.sources import Source, preprocessed, translate
from toolchain.driver.stages import as_stopped, to_assembly
from toolchain.ir.module import Module
from toolchain.ir.remarks import Remark
from toolchain.objects.object_file import ObjectFile
from toolchain.support.diagnostics import Diagnostic
from toolchain.support.files import encode_text, protect
from toolchain.support.records import record
from toolchain.support.reporter import Reporter
from toolchain.support.source import remapped


@record
class Observer:
    """Who hears of a build while it runs. By default, nobody."""

    report: Callable[[Sequence[Diagnostic]], None] = lambda diagnostics: None
    announce: Callable[[str], None] = lambda step: None
    runner: Runner = field(factory=Runner)


@record
class Compilation:
    _request: Request
    _source: Source
    _observer: Observer
    outputs: list[Output] = field(init=False, factory=list)

    def run(self) -> ObjectFile | None:
        """Make the outputs. The result is the object, if it is to be linked."""
        request, source = self._request, self._source
        reporter = Reporter(request.warnings)
        if request.stop == "preprocess":
            self._preprocess(reporter)
            return None
        self._announce(f"read {source.language}")
        content, headers = translate(source, request.front_end_options, reporter, self._observer.runner)
        self._after_front_end(reporter, headers)
        if request.stop == "check":
            return None
        if source.is_header:
            self._add_output(self._precompiled_header())
            return None
        if isinstance(content, str):
            return self._deliver(self._assemble_handwritten(content))
        self._prepare(content)
        return self._compile(content)

    def _preprocess(self, reporter: Reporter) -> None:
        request = self._request
        self._announce("preprocess")
        text, headers = preprocessed(
            self._source, request.front_end_options, reporter, request.line_markers, request.list_macros
        )
        self._after_front_end(reporter, headers)
        if not (request.rules and request.rules.alone):
            self._add_output(str(text))

    def _after_front_end(self, reporter: Reporter, headers: Mapping[str, bool]) -> None:
        protect(headers)
        self._observer.report(reporter.diagnostics)
        request, source, rules = self._request, self._source, self._request.rules
        if rules and source.uses_preprocessor:
            from toolchain.driver.dependencies import make_rule, quote

            listed = [path for path, is_system in headers.items() if rules.system_headers or not is_system]
            listed = list(dict.fromkeys([*listed, *request.code.machine_files]))
            targets = rules.targets or [quote(rule_target(request, source))]
            rule = make_rule(targets, source.path, listed, rules.phony_headers)
            usual_path = output_path(request, source) if rules.alone else side_path(request, source, ".d")
            self.outputs.append(Output(rules.path or usual_path, encode_text(rule), report="rules"))

    def _precompiled_header(self) -> str:
        """Build systems need the file, but nothing is precompiled: to include it is to include the header."""
        folder = os.path.dirname(output_path(self._request, self._source))
        return f'#include "{os.path.relpath(self._source.path, folder or ".")}"\n'

    def _prepare(self, module: Module) -> None:
        request = self._request
        if self._source.uses_preprocessor:
            module.options = request.module_options
        else:
            module.options = request.code.applied_to(module.options)
        if request.recorded_prefixes:
            remap_paths(module, request.recorded_prefixes)
        if not request.inline:
            for function in module.functions:
                if "always_inline" not in function.attributes:
                    function.attributes.add("noinline")
        if self._observer.runner.verify_each:
            from toolchain.ir.verifier import verify

            verify(module)

    def _compile(self, module: Module) -> ObjectFile | None:
        request, runner = self._request, self._observer.runner
        if request.stop == "ir":
            from toolchain.ir.printer import print_module

            self._add_output(print_module(module))
            return None
        self._announce(f"optimise at -O{module.options.opt_level}")
        earlier = len(runner.remarks)
        pipelines.optimise(module, runner)
        self._warn_of_scalar_loops(runner.remarks[earlier:])
        if request.stop == "pass":
            self._add_output(as_stopped(module, runner))
            return None
        self._announce("legalize and generate code")
        assembly = to_assembly(module, runner)
        if request.stop == "assembly":
            if request.stack_usage:
                self._add_stack_usage(module, self._assemble(assembly, module))
            self._add_output(assembly)
            return None
        compiled = self._assemble(assembly, module)
        if request.stack_usage:
            self._add_stack_usage(module, compiled)
        if request.save_temps:
            self._add_output(assembly, ".s")
            if request.stop == "image":
                self._add_output(compiled, ".o")
        return self._deliver(compiled)

    def _warn_of_scalar_loops(self, remarks: Sequence[Remark]) -> None:
        reporter = Reporter(self._request.warnings)
        for topic, position, is_done, text in remarks:
            if topic == "vec" and not is_done:
                reporter.late_warning(position, "openmp-simd", text)
        reporter.stop_if_errors()
        self._observer.report(reporter.diagnostics)

    def _assemble(self, assembly: str, module: Module) -> ObjectFile:
        from toolchain.assembler.assemble import assemble_compiled

        self._announce("assemble")
        with self._observer.runner.timed("assemble"):
            return assemble_compiled(assembly, module.source_name)

    def _assemble_handwritten(self, assembly: str) -> ObjectFile:
        """Assembly that a person wrote takes its features, and its line table, from the request."""
        from toolchain.assembler.assemble import assemble

        self._announce("assemble")
        options = self._request.module_options
        name = remapped(self._source.name, self._request.recorded_prefixes)
        with self._observer.runner.timed("assemble"):
            return assemble(assembly, name, options.features, options.debug)

    def _deliver(self, compiled: ObjectFile) -> ObjectFile | None:
        if self._request.stop == "image":
            return compiled
        self._add_output(compiled)
        return None

    def _add_stack_usage(self, module: Module, compiled: ObjectFile) -> None:
        from toolchain.driver.stack_usage import stack_usage_report

        path = side_path(self._request, self._source, ".su")
        text = stack_usage_report(module, compiled)
        self.outputs.append(Output(path, encode_text(text), report="stack usage"))

    def _add_output(self, content: str | ObjectFile, ending: str = "") -> None:
        """The main output, or with an `ending` one that goes beside it."""
        request, source = self._request, self._source
        path = side_path(request, source, ending) if ending else output_path(request, source)
        if isinstance(content, str):
            self.outputs.append(Output(path, encode_text(content)))
        else:
            from toolchain.objects.object_codec import write_object

            self.outputs.append(Output(path, write_object(content)))

    def _announce(self, step: str) -> None:
        self._observer.announce(f"{self._source.name}: {step}")
