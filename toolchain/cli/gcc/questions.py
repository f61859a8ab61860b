"""The flags that ask the driver something, in place of a compilation."""

import os
import shlex
import sys

from toolchain.cli.gcc.flags import help_text
from toolchain.driver import libraries
from toolchain.driver.locations import bundled, include_folder
from toolchain.driver.request import Request
from toolchain.support.version import VERSION
from toolchain.target.machine import machine_for
from toolchain.target.reference import reference

_PROGRAMS = ("ar", "as", "ld", "nm", "objcopy", "objdump", "size")


def answer(command: str, request: Request, flag: str, value: str) -> str:
    match flag:
        case "--help":
            return help_text(command)
        case "-dumpversion":
            return VERSION
        case "-dumpmachine":
            return "trax-unknown-elf"
        case "-print-prog-name=":
            return f"trax-{value}" if value in _PROGRAMS else value
        case "--print-machine":
            return reference(machine_for(request.module_options.features))
        case "--print-cmake-toolchain":
            return bundled("cmake", "trax.cmake")
        case "--print-host-flags":
            return shlex.join(_host_flags())
    if value in libraries.NAMES:
        return libraries.library_path(value, request.module_options.features)
    return include_folder() if value == "include" else value


def _host_flags() -> list[str]:
    host = bundled("libtrax", "host")
    same_meaning = ["-ffp-contract=off", "-fwrapv", "-fno-strict-aliasing", "-fsigned-char"]
    gnu_linker = [f"-Wl,--no-as-needed,{os.path.join(host, 'main.ld')}"] if sys.platform == "linux" else []
    linking = ["-Wno-unused-command-line-argument", *gnu_linker, "-lm"]  # harmless anywhere in any command
    return ["-DTRAX=0", "-isystem", host, *same_meaning, *linking]
