"""The version of the toolchain, which packaging reads too."""

VERSION = "1.0.0"
