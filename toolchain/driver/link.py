"""What precedes a link: choosing the bundled libraries, and optimising `-flto` objects as one."""

from collections.abc import Sequence

from toolchain.driver import libraries
from toolchain.linker.inputs import Input, ObjectInput, read_input, strictest_features
from toolchain.linker.link import Linked, link
from toolchain.linker.options import LinkOptions
from toolchain.linker.resolve import Resolution, resolve
from toolchain.support.files import decode_text, read_bytes

IR_SECTION = ".trax.ir"


def link_program(inputs: list[Input], options: LinkOptions, bundled: Sequence[str]) -> Linked:
    """`bundled` names the libraries to search last."""
    raise NotImplementedError
