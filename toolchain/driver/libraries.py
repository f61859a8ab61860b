"""Finds or builds the bundled libraries, of which there is one variant for each set of instructions.

Each source file is one member. A link that finds no finished archive builds just the members that it needs.
To tell which those are without compiling the rest, every name that a member exports must be spelt in the
member's own file, on a line that is not indented (or, in assembly, anywhere).
"""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache as remembered
from functools import partial

from toolchain.driver.locations import bundled, include_folder
from toolchain.objects.archive import Member, write_archive
from toolchain.support import cache
from toolchain.support.files import read_bytes, read_text
from toolchain.target.features import MIN_REGISTERS, Features

_SOURCE_FOLDERS = {"libtrax.a": ("libtrax", "src"), "libfp.a": ("runtime",)}
NAMES = tuple(_SOURCE_FOLDERS)
_MOST_WORKERS = 16

# The parts of the toolchain that have no say in what a library holds.
_BYSTANDERS = ("cli", "linker", "llvm", "sim", "bundled", "prebuilt")


def library_path(name: str, features: Features) -> str:
    """The path of a whole archive, which is built if need be."""
    build = partial(_build, name, features)
    return _supplied_path(name, features) or cache.locate(_entry(name, features), build)


def whole_archive(name: str, features: Features) -> bytes:
    build = partial(_build, name, features)
    return finished_archive(name, features) or cache.load(_entry(name, features), build)


def finished_archive(name: str, features: Features) -> bytes | None:
    """The archive in the folder that TRAX_LIBRARIES names, or else in the cache."""
    path = _supplied_path(name, features)
    return read_bytes(path) if path else cache.read(_entry(name, features))


def _supplied_path(name: str, features: Features) -> str | None:
    folder = os.environ.get("TRAX_LIBRARIES", "")
    path = os.path.join(folder, variant(features), name)
    return path if folder and os.path.isfile(path) else None


def members_offering(name: str, features: Features, symbols: Iterable[str]) -> list[Member]:
    """The members that define one of the symbols, and perhaps a few more, in the whole archive's order."""
    sources = {source for symbol in symbols for source in _index(name).get(symbol, ())}
    return [_member(name, features, source) for source in sorted(sources)]


def build_share(name: str, features: Features, share: int, shares: int) -> None:
    """Put one of several equal shares of a library's members into the cache."""
    longest_first = sorted(_sources(name), key=os.path.getsize, reverse=True)
    for source in longest_first[share::shares]:
        _member(name, features, source)


def _build(name: str, features: Features) -> bytes:
    """Workers only fill the cache, so whatever one of them fails to do is done here.

    They are new programs. A fork would inherit our lock, and multiprocessing may run the user's script again.
    """
    from subprocess import DEVNULL, Popen

    shares = min(os.cpu_count() or 1, _MOST_WORKERS)
    program = [sys.executable, "-P", "-m", "toolchain.driver.library_worker", name]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with ExitStack() as workers:
        for share in range(1, shares):
            command = [*program, str(share), str(shares), *features.words()]
            with suppress(OSError):
                worker = Popen(command, env=environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
                workers.enter_context(worker)
                workers.callback(worker.kill)
        build_share(name, features, 0, shares)
        return write_archive([_member(name, features, source) for source in _sources(name)])


def _member(name: str, features: Features, source: str) -> Member:
    member = os.path.splitext(os.path.basename(source))[0] + ".o"
    entry = f"{_entry(name, features)}.members/{os.path.relpath(source, bundled())}.o"
    return Member(member, cache.load(entry, partial(_compile, source, features)))


def _compile(source: str, features: Features) -> bytes:
    from toolchain.assembler.assemble import assemble
    from toolchain.driver.stages import compile_module
    from toolchain.frontend.compile import compile_c
    from toolchain.frontend.options import Options
    from toolchain.objects.object_codec import write_object
    from toolchain.support.reporter import Reporter

    # With the fewest registers, the libraries suit every -mnum-regs. They are not tuned.
    features = _instructions_of(features)._replace(registers=MIN_REGISTERS)
    text, name = read_text(source), os.path.basename(source)
    if source.endswith(".s"):
        return write_object(assemble(text, name, features))
    options = Options(system_paths=(include_folder(),), features=features, level="2", builtins=False)
    module = compile_c(text, source, options, Reporter())
    module.source_name = name
    return write_object(compile_module(module))


@remembered
def _index(name: str) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for source in _sources(name):
        text = read_text(source)
        if source.endswith(".c"):
            text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
            text = " ".join(re.findall(r"^(?!static |#include)\S[^{\n]*", text, re.MULTILINE))
        for word in dict.fromkeys(re.findall(r"\w+", text)):
            index.setdefault(word, []).append(source)
    return index


def _sources(name: str) -> list[str]:
    return [path for path in _files(bundled(*_SOURCE_FOLDERS[name])) if path.endswith((".c", ".s"))]


def _entry(name: str, features: Features) -> str:
    return os.path.join(f"libraries-{_key()}", variant(features), name)


def variant(features: Features) -> str:
    """The name of the folder that has the libraries for these features; empty for the default."""
    return "+".join(_instructions_of(features).words())


def _instructions_of(features: Features) -> Features:
    return Features(features.barrel_shift, features.hard_float, architecture=features.architecture)


@remembered
def _key() -> str:
    parts = [
        os.path.join(cache.PACKAGE, part)
        for part in sorted(os.listdir(cache.PACKAGE))
        if part not in _BYSTANDERS
    ]
    compiler = [path for part in parts for path in _files(part) if path.endswith(".py")]
    folders = [include_folder(), *(bundled(*folder) for folder in _SOURCE_FOLDERS.values())]
    return cache.fingerprint([*compiler, *(path for folder in folders for path in _files(folder))])


def _files(top: str) -> list[str]:
    return sorted(os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)
