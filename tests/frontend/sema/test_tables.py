"""Long tables of plain numbers, which become bytes all at once, hold what gcc's do."""

import random

import pytest

from tests.harness.host import run_on_host
from tests.harness.programs import run_c
from tests.harness.syntax import checked

# Just above the middle of two floats, by less than a double can tell.
ABOVE_A_MIDPOINT = "1.00000005960464477540f"


def listed(spell, count):
    rng = random.Random(count)
    return ", ".join(spell(rng) for _ in range(count))


def real(rng):
    return rng.choice(("{:.9f}f", "{:.4e}", "{:.17f}", "{:.0f}.")).format(rng.uniform(-9, 9))


def test_tables_hold_what_gcc_gives():
    tables = {
        "const unsigned char a[]": listed(lambda rng: hex(rng.randrange(256)), 2100),
        "short b[1200]": listed(lambda rng: str(rng.randint(-32768, 65535)), 1100),
        "const unsigned c[]": listed(lambda rng: f"{rng.getrandbits(32)}u", 600),
        "const float d[][3]": listed(lambda rng: f"{{{real(rng)}, -7, -0.0f}}", 200),
        "const double e[]": listed(real, 300),
        "struct { char tag; float at[2]; } f[]": listed(lambda rng: f"{{9, {{{real(rng)}, 0}}}}", 200),
        "float g[]": listed(lambda _: ABOVE_A_MIDPOINT, 600),
        "float h[]": listed(lambda _: "-0", 600),
        "int i[]": listed(lambda _: "010", 600),
        "int j[2][600]": f"{{{listed(lambda _: '5', 600)}}}, [0][7] = 1, [1][2] = 3",
    }
    source = "".join(f"{declared} = {{{numbers}}};\n" for declared, numbers in tables.items())
    source += """
        int printf(const char *, ...);
        float copied[] = {d[5][0], a[9]};
        void show(const volatile void *table, unsigned size) {
            unsigned hash = 0;
            for (unsigned n = 0; n < size; n++) hash = hash * 33 + ((const volatile char *)table)[n];
            printf("%u %u\\n", size, hash);
        }"""
    shown = "".join(f"show({name}, sizeof {name});" for name in [*"abcdefghij", "copied"])
    source += f"int main(void) {{ {shown} }}"
    assert run_c(source, "-O1", "-Wl,--local-size=65536").stdout == run_on_host("gcc", source)


@pytest.mark.parametrize(
    ("declared", "last", "message"),
    [
        ("char t[]", "256", "changes the value"),
        ("char t[]", "-129", "changes the value"),
        ("float t[]", "1e39f", "exceeds the range"),
        ("int t[]", "1x", "invalid suffix"),
        ("char t[2100]", "1", "excess elements"),
    ],
)
def test_a_bad_number_at_the_end_is_reported(declared, last, message):
    (diagnostic,) = checked(f"{declared} = {{{'1, ' * 2100}{last}}};")
    assert message in diagnostic.message


def test_numbers_in_a_row_keep_their_places_and_spacing():
    row = "1,2,  -3,4.5f, 0x5,-6, 7e-1, 8,"
    (diagnostic,) = checked(f"float t[] = {{{row} 1, 2, -3x, 4, 5}};")
    assert diagnostic.position.column == len(f"float t[] = {{{row} 1, 2, -") + 1
    source = (
        f"#define TEXT(...) #__VA_ARGS__\nint puts(const char *); int main(void) {{ puts(TEXT({row})); }}"
    )
    assert run_c(source).stdout == row.replace("  ", " ") + "\n"
