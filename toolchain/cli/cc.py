"""trax-cc: the compiler driver."""

from toolchain.cli.common import run


def _drive(words: list[str]) -> int:
    # Once `run` has slowed the garbage collector, since imports are most of a short compilation.
    from toolchain.cli.gcc.drive import drive

    return drive("trax-cc", words)


def main(argv: list[str] | None = None) -> int:
    return run("trax-cc", _drive, argv)


if __name__ == "__main__":
    raise SystemExit(main())
