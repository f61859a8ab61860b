"""The headers and the libraries' sources: inside an installed package, or beside it in a checkout."""

import os

from toolchain.support.cache import PACKAGE

_INSTALLED = os.path.join(PACKAGE, "bundled")


def bundled(*names: str) -> str:
    """The path of a file or folder, named as from the top of a checkout."""
    return os.path.join(_INSTALLED if os.path.isdir(_INSTALLED) else os.path.dirname(PACKAGE), *names)


def include_folder() -> str:
    return bundled("libtrax", "include")
