"""trax-ld: objects and archives to an image."""

import os
from collections.abc import Mapping

from toolchain.cli import common
from toolchain.cli.ld_arguments import FILE, Arguments, help_text
from toolchain.driver import libraries
from toolchain.driver.link import link_program
from toolchain.linker import reports
from toolchain.linker.features import strictest_features
from toolchain.linker.inputs import Input, ObjectInput, read_input
from toolchain.linker.link import Linked
from toolchain.objects.image import Image
from toolchain.objects.image_file import write_image
from toolchain.objects.object_file import ObjectFile
from toolchain.support import files
from toolchain.support.diagnostics import ToolError
from toolchain.target.features import Features

COMMAND = "trax-ld"

# The C, maths and C++ libraries are all parts of libtrax.a.
_BUNDLED = {"fp": "libfp.a", "gcc": "libfp.a", **dict.fromkeys(["trax", "c", "m", "stdc++"], "libtrax.a")}


def main(argv: list[str] | None = None) -> int:
    return common.run(COMMAND, lambda words: run(words, {}), argv)


def run(words: list[str], objects: Mapping[str, ObjectFile]) -> None:
    """Link as trax-ld does. A file that `objects` names is taken from there."""
    arguments = Arguments(words)
    if arguments.values("-h"):
        print(help_text())
    elif arguments.values("-v"):
        print(common.version_line(COMMAND))
    if not arguments.values("-h") and (arguments.values(FILE, "-l") or not arguments.values("-v")):
        _link(arguments, objects)


def _link(arguments: Arguments, objects: Mapping[str, ObjectFile]) -> None:
    if not arguments.values(FILE, "-l"):
        raise ToolError("no input files")
    options = arguments.link_options()
    output = arguments.last("-o", "a.out")
    inputs, bundled = _gather(arguments, objects, options.features)
    outputs = [output, *filter(None, map(arguments.last, ("-Map", "--why-extract")))]
    files.refuse_collisions(outputs)
    for path in outputs:
        files.refuse_overwrite(path, [each.name for each in inputs])
    linked = link_program(inputs, options, bundled)
    if linked.warnings and arguments.values("--fatal-warnings"):
        raise ToolError.of([warning._replace(severity="error") for warning in linked.warnings])
    common.report(COMMAND, linked.warnings)
    _write_reports(arguments, linked)
    # Last, so that no failure leaves an image that make would take as up to date.
    files.write_bytes(output, write_image(_stripped(linked.image, arguments)), executable=True)


def _gather(
    arguments: Arguments, objects: Mapping[str, ObjectFile], features: Features
) -> tuple[list[Input], list[str]]:
    """The inputs, and the names of the bundled libraries to search after them."""
    inputs: list[Input] = []
    bundled: dict[str, bool] = {} if arguments.values("-nostdlib") else dict.fromkeys(libraries.NAMES, False)
    is_whole = False
    for key, value in arguments.ordered:
        if key in ("--whole-archive", "--no-whole-archive"):
            is_whole = key == "--whole-archive"
        elif key == FILE and value in objects:
            inputs.append(ObjectInput(value, objects[value]))
        elif key in (FILE, "-l"):
            path = _find_library(value, arguments.values("-L")) if key == "-l" else value
            if path in libraries.NAMES and (key == "-l" or not os.path.lexists(path)):
                bundled[path] = is_whole or bundled.get(path, False)
            else:
                inputs.append(read_input(path, files.read_bytes(path), is_whole))
    for name in [name for name, whole in bundled.items() if whole]:
        archive = libraries.whole_archive(name, strictest_features(inputs, features))
        inputs.append(read_input(name, archive, whole_archive=True))
    return inputs, [name for name, whole in bundled.items() if not whole]


def _find_library(name: str, folders: list[str]) -> str:
    """A path, or the bare name of a bundled library."""
    file = name[1:] if name.startswith(":") else f"lib{name}.a"
    for folder in folders:
        if os.path.isfile(path := os.path.join(folder or ".", file)):
            return path
    if name in _BUNDLED or file in libraries.NAMES:
        return _BUNDLED.get(name, file)
    searched = (
        f"there is no {file} in {', '.join(folders)}" if folders else f"name the folder of {file} with -L"
    )
    raise ToolError(f"cannot find -l{name}: {searched}")


def _write_reports(arguments: Arguments, linked: Linked) -> None:
    writers = {
        "-Map": reports.link_map,
        "-M": reports.link_map,
        "--why-extract": reports.why_extract,
        "--print-gc-sections": reports.discarded_sections,
        "--print-memory-usage": reports.memory_usage,
        "--print-stack-usage": reports.stack_usage,
    }
    for key, path in dict(arguments.ordered).items():
        if key in writers:
            files.write_text(path or files.STANDARD_STREAM, writers[key](linked))


def _stripped(image: Image, arguments: Arguments) -> Image:
    if arguments.values("-s"):
        return image._replace(symbols=(), lines=())
    return image._replace(lines=()) if arguments.values("-S") else image


if __name__ == "__main__":
    raise SystemExit(main())
