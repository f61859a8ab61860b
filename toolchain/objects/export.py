"""An image as text for other machines: either generation of simtrax, or one hexadecimal word to a line.

The simtrax text has only numbers and registers. No name of the program's reaches it as a name, since those
assemblers give meanings of their own to many.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from toolchain.objects.code import (
    BY_HOLDER,
    decode,
    exchanged,
    operand_text,
    operand_texts,
    pack_code,
    registers_needed,
    unpack_words,
)
from toolchain.objects.image import Encoded, Image
from toolchain.objects.simtrax_code import adapted_code, holder_place
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import signed
from toolchain.target import registers
from toolchain.target.features import MIN_REGISTERS
from toolchain.target.machine import Machine

LOCAL_SIZES = {2014: 16384, 2016: 32768}

# simtrax 2014 reads past the end of a line into what longer ones left, so the first is long and plain.
_FIRST_LINE = "#" + "-" * 79


class Exported(NamedTuple):
    text: str
    note: str = ""


def export_hex(image: Image) -> Exported:
    lines = []
    for data in (pack_code(image.code), image.data + image.variables):
        lines += ["@00000000", *(f"{word:08x}" for word in unpack_words(data))]
    return Exported(_text(lines))


def export_simtrax(year: int, image: Image) -> Exported:
    if image.local_size > LOCAL_SIZES[year]:
        raise ToolError(
            f"the image needs a local store of {image.local_size} bytes, which is past the limit of "
            f"{LOCAL_SIZES[year]} in simtrax {year}; link it with --local-size={LOCAL_SIZES[year]}"
        )
    machine = image.machine
    code = adapted_code(image, machine, year)
    count = registers_needed(machine, code)
    has_high_and_low = _has_high_and_low(machine, code)
    directive = ".long" if year == 2014 else ".4byte"
    words = [f"\t{directive}\t{signed(word)}" for word in unpack_words(image.data)]
    instructions = [_instruction(machine, encoded, year, has_high_and_low) for encoded in code]
    debugging: Iterable[str] = ()
    if year == 2016 and words and any(position for _, position in image.lines):
        from toolchain.objects.simtrax_debug import function_tree, with_lines

        instructions, debugging = list(with_lines(image, instructions)), function_tree(image, 4 * len(words))
    lines = [
        _FIRST_LINE,
        *(f"\tREG\t{name}" for name in registers.NAMES[registers.ZERO : count]),
        "start:" if year == 2014 else ".start:",
        *instructions,
        *(["constants:", *words] if words else []),
        *debugging,
        *(["finish:"] if year == 2016 else []),
    ]
    more_registers = (
        f"this program needs simtrax's --num-regs to be at least {count}; its sample scripts give "
        f"{MIN_REGISTERS}, for which compile with -mnum-regs={MIN_REGISTERS}"
    )
    notes = [_untaught(machine, code), more_registers if count > MIN_REGISTERS else ""]
    return Exported(_text(lines), ". Also, ".join(filter(None, notes)))


def _untaught(machine: Machine, code: list[Encoded]) -> str:
    extension, opcodes = machine.features.extension, {encoded[0] for encoded in code}
    names = [each.name for each in extension.instructions if each.row.opcode in opcodes] if extension else []
    listed = ", ".join(names)
    return listed and f"simtrax must be taught the instructions of the machine '{machine.name}': {listed}"


def _has_high_and_low(machine: Machine, code: list[Encoded]) -> bool:
    decoded = [decode(machine, encoded) for encoded in set(code)] if machine.lanes else []
    if not any(row.uses_high_and_low for row, _ in decoded):
        return False
    bases = [operands[row.indexed_operand] for row, operands in decoded if row.indexed_operand is not None]
    if any(registers.ZERO <= base <= registers.LO for base in bases):
        raise ToolError("a program that uses HI and LO can index only the registers from r19 up")
    return True


def _instruction(machine: Machine, encoded: Encoded, year: int, has_high_and_low: bool) -> str:
    row, operands = decode(machine, encoded)
    if has_high_and_low:
        operands = tuple(exchanged(row, operands))
    if "g" not in row.operands:
        texts = operand_texts(row, operands)
    else:
        pairs = zip(row.operands, operands, strict=True)
        texts = [operand_text(letter, value) for letter, value in pairs if letter != "h"]
        if year == 2016:
            # It reads a register there and ignores what follows, where the number stays for our assembler.
            place = row.operands.index("g")
            number, texts[place] = texts[place], registers.NAMES[operands[holder_place(row)]]
            if "h" in row.operands and operands[place] != BY_HOLDER:
                texts.append(number)
    return f"\t{row.spelling(year)}\t{', '.join(texts)}".rstrip()


def _text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


FORMATS: dict[str, Callable[[Image], Exported]] = {
    "simtrax-2014": partial(export_simtrax, 2014),
    "simtrax-2016": partial(export_simtrax, 2016),
    "hex": export_hex,
}
