"""trax-cc: the compiler driver."""

from toolchain.cli.common import run
from toolchain.cli.gcc.drive import drive


def main(argv: list[str] | None = None) -> int:
    return run("trax-cc", lambda words: drive("trax-cc", words), argv)


if __name__ == "__main__":
    raise SystemExit(main())
