"""trax-objcopy: an image to text that other machines load."""

from toolchain.cli.arguments import Parser
from toolchain.cli.common import note, run
from toolchain.objects.export import FORMATS
from toolchain.objects.image_file import read_image
from toolchain.support import files

COMMAND = "trax-objcopy"
_EXAMPLE = """\
trax-objcopy -O simtrax-2016 prog prog.s
configs=$SIMTRAX/samples/configs    # SIMTRAX is the top of simtrax's sources
$SIMTRAX/sim/simtrax --load-assembly prog.s --no-scene --num-regs 128 --disable-usimm \\
    --config-file $configs/default.config \\
    --dcacheparams $configs/dcacheparams.txt --icacheparams $configs/icacheparams.txt"""


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _export, argv)


def _export(arguments: list[str]) -> None:
    parser = Parser(COMMAND, "Export a linked image for simtrax, or as hexadecimal words.", _EXAMPLE)
    parser.add_argument(
        "-O", "--output-target", dest="format", required=True, choices=FORMATS, help="what to write"
    )
    parser.add_argument("input", help="the image")
    parser.add_argument("output", help="the text to write, or - for standard output")
    options = parser.parse(arguments)
    files.refuse_overwrite(options.output, [options.input])
    exported = FORMATS[options.format](read_image(files.read_bytes(options.input), options.input))
    files.write_text(options.output, exported.text)
    if exported.note:
        note(COMMAND, exported.note)


if __name__ == "__main__":
    raise SystemExit(main())
