"""trax-c++: the compiler driver, under the name that `CXX=` expects."""

from toolchain.cli.common import run


def _drive(words: list[str]) -> int:
    # Once `run` has slowed the garbage collector, since imports are most of a short compilation.
    from toolchain.cli.gcc.drive import drive

    return drive("trax-c++", words)


def main(argv: list[str] | None = None) -> int:
    return run("trax-c++", _drive, argv)


if __name__ == "__main__":
    raise SystemExit(main())
