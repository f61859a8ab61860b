"""trax-cc: the compiler driver."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from toolchain.cli.common import run

if TYPE_CHECKING:
    from toolchain.objects.image import Image
    from toolchain.support.diagnostics import Diagnostic


def build_program(
    arguments: Iterable[object], warn: "Callable[[Sequence[Diagnostic]], None]" = lambda warnings: None
) -> "Image":
    """Compile and link as the command would with these arguments, but write and print nothing."""
    from toolchain.cli.gcc.drive import image_for

    return image_for(arguments, warn)


def _drive(words: list[str]) -> int:
    # Once `run` has slowed the garbage collector, since imports are most of a short compilation.
    from toolchain.cli.gcc.drive import drive

    return drive("trax-cc", words)


def main(argv: list[str] | None = None) -> int:
    return run("trax-cc", _drive, argv)


if __name__ == "__main__":
    raise SystemExit(main())
