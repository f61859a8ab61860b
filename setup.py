"""Adds to the package what is not Python: headers, library sources, and what the compiler builds."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

BUNDLED_FOLDERS = ("cmake", "libtrax", "runtime")
LIBRARIES = ("libfp.a", "libtrax.a")  # as in toolchain/driver/libraries.py, which cannot be imported yet


class BuildWithLibraries(build_py):
    def run(self):
        if self.editable_mode:
            return  # a checkout builds what it needs on first use
        package = Path(self.build_lib, "toolchain").resolve()
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        for folder in BUNDLED_FOLDERS:
            shutil.copytree(folder, package / "bundled" / folder)
        prebuild(package)


def prebuild(package):
    """Have the new compiler fill an empty cache, and ship that, less the single members of the archives."""
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        environment = {**os.environ, "TRAX_CACHE": str(cache), "TRAX_LIBRARIES": ""}
        environment["PYTHONPYCACHEPREFIX"] = scratch
        for library in LIBRARIES:
            command = [sys.executable, "-m", "toolchain.cli.cc", f"-print-file-name={library}"]
            subprocess.run(command, cwd=package.parent, env=environment, check=True)
        shutil.copytree(cache, package / "prebuilt", ignore=shutil.ignore_patterns("*.members"))


setup(cmdclass={"build_py": BuildWithLibraries})
