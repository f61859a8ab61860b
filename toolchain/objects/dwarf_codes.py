"""The numbers that DWARF 4 gives to the names that we use, and its expressions."""

import struct

from toolchain.support.leb128 import signed_leb128, unsigned_leb128

TAGS = {
    "array_type": 0x01, "class_type": 0x02, "enumeration_type": 0x04, "formal_parameter": 0x05,
    "lexical_block": 0x0B, "member": 0x0D, "pointer_type": 0x0F, "reference_type": 0x10, "compile_unit": 0x11,
    "structure_type": 0x13, "subroutine_type": 0x15, "typedef": 0x16, "union_type": 0x17,
    "unspecified_parameters": 0x18, "inheritance": 0x1C, "subrange_type": 0x21, "base_type": 0x24,
    "const_type": 0x26, "enumerator": 0x28, "subprogram": 0x2E, "variable": 0x34, "volatile_type": 0x35,
    "rvalue_reference_type": 0x42,
}  # fmt: skip
ATTRIBUTES = {
    "location": 0x02, "name": 0x03, "byte_size": 0x0B, "bit_size": 0x0D, "stmt_list": 0x10, "low_pc": 0x11,
    "high_pc": 0x12, "language": 0x13, "const_value": 0x1C, "producer": 0x25, "prototyped": 0x27,
    "address_class": 0x33, "artificial": 0x34, "count": 0x37, "data_member_location": 0x38, "decl_file": 0x3A,
    "decl_line": 0x3B, "declaration": 0x3C, "encoding": 0x3E, "external": 0x3F, "frame_base": 0x40,
    "type": 0x49, "ranges": 0x55, "data_bit_offset": 0x6B, "linkage_name": 0x6E, "GNU_vector": 0x2107,
    "APPLE_optimized": 0x3FE1,
}  # fmt: skip
FLAGS = ("prototyped", "artificial", "declaration", "external", "GNU_vector", "APPLE_optimized")

# Forms
ADDRESS, STRING, SIGNED, UNSIGNED, REFERENCE, SECTION_OFFSET, EXPRESSION, PRESENT = (
    0x01, 0x08, 0x0D, 0x0F, 0x13, 0x17, 0x18, 0x19,
)  # fmt: skip

# Operations
OP_ADDR, OP_CONSTS, OP_AND, OP_PLUS_UCONST = 0x03, 0x11, 0x1A, 0x23
OP_REGX, OP_FBREG, OP_PIECE, OP_CALL_FRAME_CFA, OP_IMPLICIT_VALUE = 0x90, 0x91, 0x93, 0x9C, 0x9E


def at_address(address: int) -> bytes:
    return struct.pack("<BI", OP_ADDR, address)


def in_frame(offset: int) -> bytes:
    return bytes([OP_FBREG]) + signed_leb128(offset)


def rounded_up(alignment: int) -> bytes:
    added = bytes([OP_PLUS_UCONST]) + unsigned_leb128(alignment - 1)
    return added + bytes([OP_CONSTS]) + signed_leb128(-alignment) + bytes([OP_AND])


def in_register(register: int) -> bytes:
    return bytes([OP_REGX]) + unsigned_leb128(register)


def implicit(data: bytes) -> bytes:
    return bytes([OP_IMPLICIT_VALUE]) + unsigned_leb128(len(data)) + data


def piece(size: int) -> bytes:
    return bytes([OP_PIECE]) + unsigned_leb128(size)
