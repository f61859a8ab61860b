"""A link of files: finding and reading its inputs, and making the image and the reports."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from attrs import field, frozen

from toolchain.driver import libraries
from toolchain.driver.link import link_program
from toolchain.driver.locations import folders_in
from toolchain.driver.outputs import Output
from toolchain.linker import reports
from toolchain.linker.features import strictest_features
from toolchain.linker.inputs import Input, ObjectInput, read_input
from toolchain.linker.options import LinkOptions
from toolchain.objects.image import Image
from toolchain.objects.image_file import write_image
from toolchain.objects.object_file import ObjectFile
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import encode_text, read_bytes

if TYPE_CHECKING:
    from toolchain.driver.pass_runner import Runner

REPORTS = {
    "map": reports.link_map,
    "extractions": reports.why_extract,
    "discarded": reports.discarded_sections,
    "memory": reports.memory_usage,
    "stack": reports.stack_usage,
}

# The C, maths and C++ libraries are all parts of libtrax.a.
_BUNDLED = {"fp": "libfp.a", "gcc": "libfp.a", **dict.fromkeys(["trax", "c", "m", "stdc++"], "libtrax.a")}


@frozen
class LinkFile:
    name: str  # a path, or what follows -l
    is_library: bool = False
    whole_archive: bool = False


@frozen
class LinkRequest:
    files: tuple[LinkFile, ...] = ()  # a source's name stands for its object
    library_paths: tuple[str, ...] = ()
    options: LinkOptions = field(factory=LinkOptions)
    bundled_libraries: bool = True
    strip: Literal["nothing", "lines", "all"] = "nothing"
    reports: tuple[tuple[str, str], ...] = ()  # each one's name in REPORTS, and where to write it


class LinkProducts(NamedTuple):
    image: Image
    outputs: list[Output]


def link_files(
    request: LinkRequest, image_path: str, objects: Mapping[str, ObjectFile], runner: "Runner | None" = None
) -> LinkProducts:
    """`objects` are in memory. Those that the request does not place come first."""
    inputs, bundled = _gather(request, objects)
    linked = link_program(inputs, request.options, bundled, runner)
    image = linked.image
    if request.strip != "nothing":
        image = stripped(image, keep_symbols=request.strip == "lines")
    outputs = [Output(path, encode_text(REPORTS[name](linked))) for name, path in request.reports]
    outputs.append(Output(image_path, write_image(image), is_executable=True))
    return LinkProducts(image, outputs)


def stripped(image: Image, keep_symbols: bool) -> Image:
    return image._replace(lines=(), debugging=None, symbols=image.symbols if keep_symbols else ())


def _gather(request: LinkRequest, objects: Mapping[str, ObjectFile]) -> tuple[list[Input], list[str]]:
    """The inputs, and the names of the bundled libraries to search after them."""
    placed = {file.name for file in request.files}
    inputs: list[Input] = [ObjectInput(name, objects[name]) for name in objects if name not in placed]
    is_whole = dict.fromkeys(libraries.NAMES if request.bundled_libraries else (), False)
    for file in request.files:
        path = _find_library(file.name, request.library_paths) if file.is_library else file.name
        if path in objects:
            inputs.append(ObjectInput(path, objects[path]))
        elif path in libraries.NAMES and (file.is_library or not os.path.lexists(path)):
            is_whole[path] = file.whole_archive or is_whole.get(path, False)
        else:
            inputs.append(read_input(path, read_bytes(path), file.whole_archive))
    for name in filter(is_whole.get, is_whole):
        archive = libraries.whole_archive(name, strictest_features(inputs, request.options.features))
        inputs.append(read_input(name, archive, whole_archive=True))
    return inputs, [name for name in is_whole if not is_whole[name]]


def _find_library(name: str, folders: Sequence[str]) -> str:
    """A path, or the bare name of a bundled library."""
    file = name[1:] if name.startswith(":") else f"lib{name}.a"
    if path := _first_file(file, folders):
        return path
    if name in _BUNDLED or file in libraries.NAMES:
        return _BUNDLED.get(name, file)
    # After the bundled libraries, since the variable may also name the host's libm.a.
    if path := _first_file(file, folders_in("LIBRARY_PATH")):
        return path
    if folders:
        raise ToolError(f"cannot find -l{name}: there is no {file} in {', '.join(folders)}")
    raise ToolError(f"cannot find -l{name}: name the folder of {file} with -L")


def _first_file(name: str, folders: Sequence[str]) -> str | None:
    paths = (os.path.join(folder or ".", name) for folder in folders)
    return next(filter(os.path.isfile, paths), None)
