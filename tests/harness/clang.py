"""Chooses a clang for C++, and takes C through clang as a second front end."""

import subprocess

import pytest

from tests.harness.commands import ROOT, require
from toolchain.driver.clang import TARGET_FLAGS
from toolchain.driver.find_clang import find_libcxx
from toolchain.driver.locations import include_folder

CLANGS = ("clang", "clang-19")  # on Debian 12, one with typed pointers and one with opaque ones


def llvm_text(clang, source, output, *flags):
    headers = ["-isystem", include_folder(), "-DTRAX=1"]
    command = [clang, *TARGET_FLAGS, *headers, "-w", "-S", "-emit-llvm", *flags, source, "-o", output]
    subprocess.run(command, capture_output=True, text=True, check=True)
    return output


def with_libcxx(version):
    """The variables that choose this version of clang and of libc++, installed or as `.ci/run` unpacks it."""
    clang = require(f"clang-{version}")
    unpacked = ROOT / f"build/libc++-{version}/usr/lib/llvm-{version}/include/c++/v1"
    folder = str(unpacked) if unpacked.is_dir() else find_libcxx(clang)
    return {"TRAX_CLANG": clang, "TRAX_LIBCXX": folder or pytest.skip(f"needs libc++-{version}-dev")}
