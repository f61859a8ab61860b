"""The argument parser of every command but the compiler driver, whose syntax is gcc's."""

import argparse
import re
from functools import partial
from typing import NoReturn

from toolchain.cli.common import unknown_option
from toolchain.support.diagnostics import ToolError

_HELP_WIDTH = 100  # asking the terminal would cost every run the import of shutil


class Parser(argparse.ArgumentParser):
    """Refuses with a ToolError, suggests the nearest flag, and ends its help with an example."""

    def __init__(self, command: str, description: str, example: str, add_help: bool = True) -> None:
        """With `add_help` false, `-h` is free for another meaning; `--help` always works."""
        super().__init__(
            prog=command,
            description=description,
            epilog="example:\n" + "\n".join(f"  {line}" for line in example.splitlines()),
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=_HELP_WIDTH),
            allow_abbrev=False,
            add_help=False,
        )
        self.add_argument(*(["-h"] if add_help else []), "--help", action="help", help="show this help")
        self.add_argument("--version", action="store_true", help="show the version")

    def parse(self, arguments: list[str]) -> argparse.Namespace:
        try:
            options, left_over = self.parse_known_args(arguments)
        except ToolError as error:
            if "required" in str(error):  # a misspelt flag is the likelier cause of what seems to be missing
                listed = self._listed_flags()
                long_flags = [each for each in arguments if each.startswith("--") and each != "--"]
                self.refuse([each for each in long_flags if each.partition("=")[0] not in listed])
            raise
        self.refuse(left_over)
        return options

    def refuse(self, left_over: list[str]) -> None:
        """Complain of the first argument that nothing took, if there is one."""
        for argument in left_over:
            if argument.startswith("-") and argument != "-":
                raise unknown_option(argument, self._listed_flags())
        if left_over:
            self.error(f"unexpected argument '{left_over[0]}'")

    def _listed_flags(self) -> list[str]:
        return re.findall(r"(?:^  |, )(-[\w-]+)", self.format_help(), re.MULTILINE)

    def error(self, message: str) -> NoReturn:
        raise ToolError(f"{message} (see '{self.prog} --help')")
