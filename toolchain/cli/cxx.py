"""trax-c++: the compiler driver, under the name that `CXX=` expects."""

from toolchain.cli.common import run
from toolchain.cli.gcc.drive import drive


def main(argv: list[str] | None = None) -> int:
    return run("trax-c++", lambda words: drive("trax-c++", words), argv)


if __name__ == "__main__":
    raise SystemExit(main())
