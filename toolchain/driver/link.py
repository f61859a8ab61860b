"""What precedes a link: choosing the bundled libraries, and optimising `-flto` objects as one."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from toolchain.driver import libraries
from toolchain.driver.carried_ir import carried_by
from toolchain.linker.inputs import Input, ObjectInput, archive_input, read_input
from toolchain.linker.link import Linked, link
from toolchain.linker.options import LinkOptions
from toolchain.linker.resolve import Resolution, resolve
from toolchain.objects.object_file import UNDEFINED
from toolchain.target.features import Features

if TYPE_CHECKING:
    from toolchain.driver.pass_runner import Runner


def link_program(
    inputs: Sequence[Input], options: LinkOptions, bundled: Sequence[str], runner: "Runner | None" = None
) -> Linked:
    """`bundled` names the libraries to search last. `runner` runs the passes of -flto."""
    names = [name for name in libraries.NAMES if name in bundled]
    resolution = _with_libraries(inputs, options, names)
    if any(_mergeable_ir(each, options) for each in resolution.objects):
        resolution = _with_libraries(_optimised_as_one(inputs, resolution, options, runner), options, names)
    return link(resolution, options)


def _with_libraries(inputs: Sequence[Input], options: LinkOptions, names: Sequence[str]) -> Resolution:
    """Members bring new references and stricter features, so resolve until neither changes."""
    resolution = resolve(inputs, options)
    wanted: dict[str, None] = {}
    while True:
        features = resolution.features
        wanted.update(dict.fromkeys(resolution.requested))
        archives = {name: libraries.finished_archive(name, features) for name in names}
        complete = [*inputs, *(_library(name, archives[name], features, list(wanted)) for name in names)]
        resolution = resolve(complete, options)
        has_all_members = all(archives.values()) or all(name in wanted for name in resolution.requested)
        if has_all_members and libraries.variant(resolution.features) == libraries.variant(features):
            return resolution


def _library(name: str, archive: bytes | None, features: Features, wanted: list[str]) -> Input:
    if archive:
        return read_input(name, archive)
    return archive_input(name, libraries.members_offering(name, features, wanted))


def _mergeable_ir(file: ObjectInput, options: LinkOptions) -> str | None:
    """--wrap redirects only what is undefined, so an object that it has changed keeps its own code."""
    targets = options.redirections().values()
    if any(symbol.section == UNDEFINED and symbol.name in targets for symbol in file.object.symbols):
        return None
    return carried_by(file.object)


def _optimised_as_one(
    inputs: Sequence[Input], resolution: Resolution, options: LinkOptions, runner: "Runner | None"
) -> list[Input]:
    """The inputs, with one new object in place of all that carry IR and that the link takes."""
    from toolchain.driver.lto import merge
    from toolchain.driver.stages import compile_module
    from toolchain.ir.reader import read_module

    carriers, modules = [], []
    needed = {resolution.entry, "exit", *options.kept_names(), *(defsym.name for defsym in options.defsyms)}
    for each in resolution.objects:
        if text := _mergeable_ir(each, options):
            carriers.append(each.name)
            modules.append(read_module(text, each.name))
        else:
            needed.update(symbol.name for symbol in each.object.symbols if symbol.binding != "local")
    module = merge(modules, needed)
    module.options = module.options._replace(features=resolution.features)
    merged = ObjectInput(
        f"{', '.join(carriers[:3])}{'...' * (len(carriers) > 3)} (-flto)", compile_module(module, runner)
    )
    return [merged, *_without(inputs, set(carriers))]


def _without(inputs: Sequence[Input], names: set[str]) -> Iterator[Input]:
    for each in inputs:
        if not isinstance(each, ObjectInput):
            members = [member for member in each.members if member.name_in(each.name) not in names]
            yield archive_input(each.name, members, each.whole_archive)
        elif each.name not in names:
            yield each
