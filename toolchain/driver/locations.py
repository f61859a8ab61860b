"""The headers and the libraries' sources: inside an installed package, or beside it in a checkout."""

import os

from toolchain.support.cache import PACKAGE

_INSTALLED = os.path.join(PACKAGE, "bundled")


def bundled(*names: str) -> str:
    """The path of a file or folder, named as from the top of a checkout."""
    return os.path.join(_INSTALLED if os.path.isdir(_INSTALLED) else os.path.dirname(PACKAGE), *names)


def include_folder() -> str:
    return bundled("libtrax", "include")


def folders_in(variable: str) -> list[str]:
    """Those that a variable such as CPATH lists. As in gcc, an empty entry is the current folder."""
    value = os.environ.get(variable)
    return [folder or "." for folder in value.split(os.pathsep)] if value else []
