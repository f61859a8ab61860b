"""The driver: compiles each of a request's sources, links them, and writes what was asked for."""

from typing import TYPE_CHECKING

from attrs import evolve, field

from toolchain.driver.compilation import Compilation, Observer
from toolchain.driver.outputs import DEFAULT_IMAGE, Output, write_outputs
from toolchain.driver.request import Request
from toolchain.objects.object_file import ObjectFile
from toolchain.support import files
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.records import record

if TYPE_CHECKING:
    from toolchain.objects.image import Image


def build(request: Request, observer: Observer | None = None) -> None:
    """Write a request's outputs. Those of the sources that compile are written even if the rest fails."""
    with files.protecting_inputs():
        files.protect(source.path for source in request.sources)
        files.protect(request.code.machine_files)
        if request.output is not None:
            files.refuse_overwrite(request.output)
        job = _Job(request, observer or Observer())
        try:
            job.compile()
            if request.stop == "image":
                job.link()
        except ToolError as error:
            job.salvage(error)
            raise
        write_outputs(job.outputs)


def build_image(request: Request, observer: Observer | None = None) -> "Image":
    """Compile and link, and write nothing."""
    job = _Job(evolve(request, stop="image"), observer or Observer())
    job.compile()
    return job.link()


@record
class _Job:
    request: Request
    observer: Observer
    objects: dict[str, ObjectFile] = field(factory=dict)  # by their sources' names
    outputs: list[Output] = field(factory=list)

    def compile(self) -> None:
        """Every source is tried, so that one run shows the errors of all."""
        errors: list[Diagnostic] = []
        for source in self.request.sources:
            compilation = Compilation(self.request, source, self.observer)
            try:
                if compiled := compilation.run():
                    self.objects[source.name] = compiled
                self.outputs += compilation.outputs
            except ToolError as error:
                errors += error.diagnostics
        if errors:
            raise ToolError.of(errors)

    def link(self) -> "Image":
        from toolchain.driver.link_request import LinkRequest, link_files

        request = self.request.link or LinkRequest()
        path = DEFAULT_IMAGE if self.request.output is None else self.request.output
        with self.observer.runner.timed("link"):
            products = link_files(request, path, self.objects, self.observer.runner)
        self.outputs += products.outputs
        return products.image

    def salvage(self, failure: ToolError) -> None:
        """Write what was made before a failure."""
        try:
            write_outputs(self.outputs)
        except ToolError as error:
            failure.diagnostics += error.diagnostics
