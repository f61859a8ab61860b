"""trax-strip: remove an image's symbols and line table."""

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.driver.link_request import stripped
from toolchain.objects.image_file import read_image, write_image
from toolchain.support import files

COMMAND = "trax-strip"


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _strip, argv)


def _strip(arguments: list[str]) -> None:
    parser = Parser(COMMAND, "Remove images' symbols and line tables, in place.", "trax-strip prog -o small")
    add = parser.add_argument
    add("files", nargs="+", metavar="IMAGE")
    add("-o", dest="output", metavar="FILE", help="write here, and leave the image as it is")
    add("-s", "--strip-all", "--strip-unneeded", action="store_true", help="remove both (the default)")
    add("-g", "-S", "--strip-debug", dest="lines_only", action="store_true", help="keep the symbols")
    options = parser.parse(arguments)
    if options.output is not None and len(options.files) > 1:
        parser.error("-o takes only one image")
    keep_symbols = options.lines_only and not options.strip_all
    images = {path: read_image(files.read_bytes(path), path) for path in options.files}
    for path, image in images.items():
        content = write_image(stripped(image, keep_symbols))
        if options.output is None:
            files.rewrite(path, content)
        else:
            files.write_bytes(options.output, content, executable=True)


if __name__ == "__main__":
    raise SystemExit(main())
