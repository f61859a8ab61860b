import contextlib
import random
import struct
from pathlib import Path

import pytest

from tests.harness.assembly import function, linked, object_bytes, outcome_of, printed, refusal
from toolchain.assembler.assemble import assemble, assemble_compiled
from toolchain.objects.code import encode, unpack_code
from toolchain.objects.object_codec import read_object, write_object
from toolchain.support.diagnostics import ToolError
from toolchain.target.registers import r
from toolchain.target.trax import ROWS

HERE = Path(__file__).parent
SAMPLE = (HERE / "sample.s").read_text(encoding="utf-8")


def data_of(text):
    return assemble(f".data\n{text}", "t.s").section_named(".data").data


def code_of(text):
    return unpack_code(assemble(text, "t.s").section_named(".text").data)


def test_the_sample_runs():
    image = linked(SAMPLE).image
    assert printed(image) == [42, 7, 104, 3, -2, 9]
    assert outcome_of(image).status == 5


def test_the_short_cut_and_the_full_reader_agree_on_every_instruction():
    texts = {"d": "r3", "r": "r123", "h": "r7", "g": "2", "i": "-5", "l": ".L1", "n": "1"}
    rows = [(row.name, [texts[letter] for letter in row.operands]) for row in ROWS] * 2
    plain = "".join(f"\t{name}\t{', '.join(operands)}\n" for name, operands in rows)
    loose = "".join(f" {name} {' '.join(operands)} ; # remark\n" for name, operands in rows)
    assert object_bytes(f"{plain}.L1:") == object_bytes(f"{loose}.L1:")
    assert [each[0] for each in code_of(f"{plain}.L1:")] == [row.opcode for row in ROWS] * 2


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0x10 + 010 + 0b10 + 10", 36),
        ("'A' + '\\n'", 75),
        ("-(2 + 3) * ~0", 5),
        ("-7 / 2", -3),
        ("-7 % 2", -1),
        ("1 << 4 + 1", 17),  # as in the GNU assembler, shifts and bitwise operators bind tighter than sums
        ("6 & 3 + 1", 3),
        ("4294967295", -1),
        ("(end - start) / 4", 1),
        ("end - .", 4),
        ("later * 2", 14),
        ("2.5", 0x40200000),
        ("-0.0", -(1 << 31)),
        ("1e3", 0x447A0000),
        pytest.param("+".join(["1"] * 10000), 10000, id="long"),
        pytest.param("(" * 5000 + "3" + ")" * 5000, 3, id="deep"),
    ],
)
def test_expressions(text, value):
    assert data_of(f"start: .long {text}\nend: later = sooner + 1\n.equ sooner, 6") == struct.pack(
        "<i", value
    )


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (".byte 1, -1; .short 0x1234; .quad -2", struct.pack("<BbHq", 1, -1, 0x1234, -2)),
        (".float 1.5, -2; .double 0.1", struct.pack("<ffd", 1.5, -2, 0.1)),
        (r'.ascii "a;#\x41\101\\", "é"; .string ""', "a;#AA\\é\0".encode()),
        (".byte 1; .align 2; .byte 2; .balign 2, 9", bytes([1, 0, 0, 0, 2, 9])),
        (".space 2, 7; .fill 2, 2, 258", bytes([7, 7, 2, 1, 2, 1])),
        (".set n, 1; .byte n; .set n, n + 1; .byte n", bytes([1, 2])),
        (".byte 1 /* one\nand */ .byte 2 // two", bytes([1, 2])),
        (".byte '#', '\"' # it's \" /*\n.byte 3", b'#"\3'),
    ],
)
def test_data(text, data):
    assert data_of(text) == data


def test_a_long_chain_of_assignments():
    chain = "".join(f"n{index} = n{index + 1} + 1\n" for index in range(3000))
    assert data_of(f".long n0\n{chain}n3000 = 0") == struct.pack("<I", 3000)


def test_numbered_labels_and_data_among_code():
    body = """
        ADDI r3, r0, 3
    1:  ADDI r3, r3, -1; PRINT r3
        bneid r3, 1b; NOP
        brid 1f; NOP
    first: second: .word 11
    1:  LWI r3, r0, first; PRINT r3
        LWI r3, r0, second; PRINT r3
    """
    assert printed(linked(function("main", body)).image) == [2, 1, 0, 11, 11]


def test_optional_operands():
    rows = {row.name: row for row in ROWS}
    assert code_of("ATOMIC_INC r3, 1\nHALT\nPRINT r3, 1, 2") == [
        encode(rows["ATOMIC_INC"], r(3), 1, r(0)),
        encode(rows["HALT"]),
        encode(rows["PRINT"], r(3)),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("FPADDS r1, r2, r3", "t.s:2:1: error: unknown instruction 'FPADDS'; did you mean 'FPADD'?"),
        ("ADD r1, r2", "'ADD' takes 3 operands"),
        ("MOV r1, r2, r3", "'MOV' takes 2 operands"),
        ("ADD r1, r2, 1", "t.s:2:13: error: expected a register, r0 to r123, found '1'"),
        ("MOV r124, r0", "found 'r124'"),
        ("ADDI r1, r2, r3", "not a register"),
        ("ADDI r1, r2, 4294967296", "does not fit in 32 bits"),
        ("ATOMIC_INC r1, 8", "outside the limits of 0 and 7"),
        ("MULH r1, r2, r3", "not supported"),
        ("addiu $sp, $sp, -24", "MIPS"),
        ("brid .Lnowhere", "t.s:2:1: error: label '.Lnowhere' is not defined"),
        ("brid 1f", "is not defined"),
        ("x: x:", "'x' is already defined"),
        ("brid x; bri x", "cannot fill a delay slot"),
        (".data; NOP", "cannot hold code"),
        (".bss; .long 1", "only zeros"),
        (".data; .byte 256", "does not fit in 8 bits"),
        (".data; .short x", "needs a word"),
        (".data; .long x * 2", "only the linker knows"),
        (".data; .long 1 / 0", "division by zero"),
        (".data; .long 1 << 1000000000", "shift count"),
        (".data; .zero 4000000000", "limit"),
        (".data; .p2align 99", "limit"),
        ('.ascii "open', "no closing quote"),
        (".lnog 1", "did you mean '.long'?"),
        (".macro m", "not supported"),
        ("a = b; b = a", "in terms of itself"),
        (".globl a; a = b", "must be a number or a place"),
        (".features num-regs=3", "num-regs"),
        (".loc 4 1", "no '.file 4"),
        ("\0", "binary file"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(assemble, f"NOP\n{text}\n", "t.s")


def test_several_errors_are_reported_and_then_no_more():
    assert refusal(assemble, "bad\n" * 100, "t.s").count("error:") == 20


def mutated(text, rng):
    pieces = [
        *"\n\t ,:;.\"'\\#()[]-+*=@$0179é²\ufeff",
        "/*",
        "r5",
        "main",
        ".L",
        "99999999999",
        "1.5",
        "REG ",
    ]
    for _ in range(rng.randint(1, 3)):
        at, source = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        inserted = rng.choice(["", rng.choice(pieces), text[source : source + rng.randint(1, 30)]])
        text = text[:at] + inserted + text[at + rng.choice([0, 0, 1, 2, 8, 200]) :]
    return text


def test_mutated_text_is_refused_or_makes_a_sound_object():
    rng = random.Random(1)
    texts = [path.read_text(encoding="utf-8") for path in sorted(HERE.rglob("*.s"))]
    accepted = 0
    for _ in range(400):
        text = mutated(rng.choice(texts), rng)
        try:
            data = object_bytes(text)
        except ToolError:
            continue
        assert read_object(data, "t.o") == assemble(text, "test.s")
        accepted += 1
        with contextlib.suppress(ToolError):
            linked(text)
    assert 40 < accepted < 360


def test_a_branch_to_a_number_is_refused_where_an_alias_has_moved_its_target():
    assert len(code_of("NOP; pcmpeq r3, r4, r5; brid 1; NOP; brid next; next: NOP")) == 7
    message = refusal(assemble, "NOP\npcmpeq r3, r4, r5\nbrid 2\nNOP", "a.s")
    assert "a.s:2:1: error: 'pcmpeq' becomes two instructions, so the branch to 2 needs a label" in message


def test_an_error_in_compiled_code_has_no_line():
    message = refusal(assemble_compiled, ".data\n.zero 300000000", "a.c")
    assert message == "a.c: error: the file's data is past the limit of 268435456 bytes"


def test_too_many_sections():
    file = assemble(".data; x: .long 1", "a.s")
    many = file._replace(sections=file.sections * 70000, symbols=[file.symbols[0]._replace(section=69999)])
    assert "past the limit of 65280 sections" in refusal(write_object, many)
