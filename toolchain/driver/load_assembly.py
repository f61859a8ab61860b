"""Assembly text straight to an image, for `trax-sim --load-assembly`."""

from collections.abc import Mapping

from toolchain.assembler.assemble import assemble
from toolchain.assembler.dialect import is_for_2016
from toolchain.driver import libraries
from toolchain.driver.link import link_program
from toolchain.linker.inputs import ObjectInput
from toolchain.linker.options import Defsym, LinkOptions
from toolchain.objects.export import LOCAL_SIZES
from toolchain.objects.image import Image
from toolchain.target.entries import ENTRIES


def load_assembly(text: str, name: str, reserved: Mapping[str, int] | None = None) -> Image:
    """Text that exports an entry gets our start-up code. Any other runs from its first instruction.

    Either may call the bundled libraries. `reserved` gives simtrax's own names, such as `start_scene`.
    """
    program = assemble(text, name, own_lines=True)
    if not any(symbol.is_exported and symbol.name in ENTRIES for symbol in program.symbols):
        program = program._replace(whole_program=True)
    defined = {symbol.name for symbol in program.symbols if symbol.is_exported}
    options = LinkOptions(
        defsyms=[Defsym(*pair) for pair in (reserved or {}).items() if pair[0] not in defined],
        local_size=LOCAL_SIZES[2016 if is_for_2016(text) else 2014],
    )
    return link_program([ObjectInput(name, program)], options, libraries.NAMES).image
