"""The flags that ask the driver something, in place of a compilation."""

import shlex

from toolchain.cli.gcc.flags import help_text
from toolchain.driver import libraries
from toolchain.driver.locations import bundled, include_folder
from toolchain.driver.request import Request
from toolchain.support.version import VERSION
from toolchain.target.machine import machine_for
from toolchain.target.reference import reference

_PROGRAMS = ("ar", "as", "ld", "nm", "objcopy", "objdump", "size", "strip")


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
            from toolchain.driver.host import host_flags

            return shlex.join(host_flags())
    if value in libraries.NAMES:
        return libraries.library_path(value, request.module_options.features)
    return include_folder() if value == "include" else value
