"""The IR text that an object built with `-flto` carries beside its code."""

from toolchain.objects.object_file import ObjectFile
from toolchain.support.files import decode_text, encode_text
from toolchain.target.spelling import quote

_SECTION = ".trax.ir"


def as_assembly(ir_text: str) -> str:
    lines = encode_text(ir_text).splitlines(keepends=True)
    return f"\t.section\t{_SECTION}\n" + "".join(f"\t.ascii\t{quote(line)}\n" for line in lines)


def carried_by(file: ObjectFile) -> str | None:
    section = file.section_named(_SECTION)
    return decode_text(section.data) if section else None
