"""The IR text that an object built with `-flto` carries beside its code."""

import re

from toolchain.objects.object_file import ObjectFile
from toolchain.support.files import decode_text, encode_text

_SECTION = ".trax.ir"


def as_assembly(ir_text: str) -> str:
    lines = encode_text(ir_text).splitlines(keepends=True)
    escaped = (re.sub(rb"[^ !#-\[\]-~]", lambda found: b"\\%03o" % found[0][0], line) for line in lines)
    return f"\t.section\t{_SECTION}\n" + "".join(f'\t.ascii\t"{line.decode()}"\n' for line in escaped)


def carried_by(file: ObjectFile) -> str | None:
    section = file.section_named(_SECTION)
    return decode_text(section.data) if section else None
