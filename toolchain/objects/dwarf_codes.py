"""The numbers that DWARF 4 gives to the names that we use, and its expressions."""

import struct
from collections.abc import Mapping

from toolchain.support.leb128 import signed_leb128, unsigned_leb128

TAGS = {
    "array_type": 0x01, "class_type": 0x02, "enumeration_type": 0x04, "formal_parameter": 0x05,
    "lexical_block": 0x0B, "member": 0x0D, "pointer_type": 0x0F, "reference_type": 0x10, "compile_unit": 0x11,
    "structure_type": 0x13, "subroutine_type": 0x15, "typedef": 0x16, "union_type": 0x17,
    "unspecified_parameters": 0x18, "inheritance": 0x1C, "subrange_type": 0x21, "base_type": 0x24,
    "const_type": 0x26, "enumerator": 0x28, "subprogram": 0x2E, "variable": 0x34, "volatile_type": 0x35,
    "rvalue_reference_type": 0x42, "inlined_subroutine": 0x1D,
}  # fmt: skip
ATTRIBUTES = {
    "location": 0x02, "name": 0x03, "byte_size": 0x0B, "bit_size": 0x0D, "stmt_list": 0x10, "low_pc": 0x11,
    "high_pc": 0x12, "language": 0x13, "const_value": 0x1C, "producer": 0x25, "prototyped": 0x27,
    "address_class": 0x33, "artificial": 0x34, "count": 0x37, "data_member_location": 0x38, "decl_file": 0x3A,
    "decl_line": 0x3B, "declaration": 0x3C, "encoding": 0x3E, "external": 0x3F, "frame_base": 0x40,
    "type": 0x49, "ranges": 0x55, "data_bit_offset": 0x6B, "linkage_name": 0x6E, "GNU_vector": 0x2107,
    "APPLE_optimized": 0x3FE1, "inline": 0x20, "abstract_origin": 0x31, "call_column": 0x57,
    "call_file": 0x58, "call_line": 0x59, "description": 0x5A,
}  # fmt: skip
FLAGS = ("prototyped", "artificial", "declaration", "external", "GNU_vector", "APPLE_optimized")

# Forms
ADDRESS, STRING, SIGNED, UNSIGNED, REFERENCE, SECTION_OFFSET, EXPRESSION, PRESENT = (
    0x01, 0x08, 0x0D, 0x0F, 0x13, 0x17, 0x18, 0x19,
)  # fmt: skip

# Each one's code, and a letter for each operand: an address, signed, unsigned, or a block of bytes.
OPERATIONS = {
    "addr": (0x03, "a"), "deref": (0x06, ""), "consts": (0x11, "s"), "and": (0x1A, ""), "minus": (0x1C, ""),
    "mul": (0x1E, ""), "or": (0x21, ""), "plus": (0x22, ""), "plus_uconst": (0x23, "u"), "shl": (0x24, ""),
    "shr": (0x25, ""), "shra": (0x26, ""), "xor": (0x27, ""), "regx": (0x90, "u"), "fbreg": (0x91, "s"),
    "bregx": (0x92, "us"), "piece": (0x93, "u"), "call_frame_cfa": (0x9C, ""), "implicit_value": (0x9E, "b"),
    "stack_value": (0x9F, ""),
}  # fmt: skip


def operation(name: str, *operands: int | bytes) -> bytes:
    code, kinds = OPERATIONS[name]
    return bytes([code]) + b"".join(map(_operand, kinds, operands))


def _operand(kind: str, value: int | bytes) -> bytes:
    if isinstance(value, bytes):
        return unsigned_leb128(len(value)) + value
    if kind == "u" and value < 0:
        raise ValueError
    return (
        struct.pack("<I", value)
        if kind == "a"
        else (signed_leb128 if kind == "s" else unsigned_leb128)(value)
    )


def encode_expression(text: str, addresses: Mapping[str, int]) -> bytes:
    """From text such as `addr:table,consts:4,plus`. It is empty if a symbol has no address."""
    data = b""
    for word in text.split(","):
        name, _, rest = word.partition(":")
        if name == "addr" and rest not in addresses:
            return b""
        if name in ("addr", "implicit_value"):
            data += operation(name, addresses[rest] if name == "addr" else bytes.fromhex(rest))
        else:
            data += operation(name, *(int(each) for each in rest.split(":") if each))
    return data
