"""Where the machine differs from a computer with files and an operating system."""

import pytest

from tests.harness.programs import build, run_c, run_image
from tests.harness.simtrax import run_simtrax

HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("errno", "signal", "stdio", "stdlib", "time", "unistd", "wchar")
)


def program(body, before=""):
    return f"{HEADERS}{before}\nint main(void) {{ {body} }}"


def test_standard_input_is_empty_but_for_what_is_put_back():
    body = """
    char text[4], *line = NULL;
    size_t size;
    int n = 0;
    if (feof(stdin) || getchar() != EOF || !feof(stdin) || fgets(text, 4, stdin) || scanf("%d", &n) != EOF)
        return 1;
    if (fread(text, 1, 4, stdin) || read(0, text, 4) || getline(&line, &size, stdin) != -1)
        return 2;
    ungetc('x', stdin);
    if (feof(stdin) || scanf("%d", &n) != 0 || getline(&line, &size, stdin) != 1 || *line != 'x')
        return 3;
    ungetc('7', stdin);
    return scanf("%d", &n) * 10 + n;
    """
    assert run_c(program(body)).status == 17


def test_the_only_argument_is_an_empty_name():
    source = "int main(int argc, char **argv) { return argc != 1 || !argv[0] || *argv[0] || argv[1]; }"
    assert run_c(source).status == 0


def test_no_file_can_be_made():
    run = run_c(program('if (!fopen("out.ppm", "w")) perror("out.ppm"); return tmpfile() != NULL;'))
    assert (run.status, run.stderr) == (0, "out.ppm: Read-only file system\n")


@pytest.mark.parametrize("use", ['fprintf(f, "P%d", 3)', 'fwrite("P3", 1, 2, f)', "fgetc(f)"])
def test_using_a_file_that_did_not_open_is_a_fault(use):
    run = run_c(program(f'FILE *f = fopen("out.ppm", "w+"); {use};'))
    assert (run.status, run.stdout) == (134, "")
    assert "__trax_use_of_unopened_file" in run.stderr


def test_wide_output_is_utf8():
    run = run_c(program('putwchar(0xe9); fputws(L"€", stdout); return wprintf(L"%3ls\\n", L"ñ");'))
    assert (run.status, run.stdout) == (4, "é€  ñ\n")


def test_a_signal_with_no_handler_ends_the_thread():
    run = run_c(program('printf("so far"); raise(SIGTERM); puts("too far");'))
    assert (run.status, run.stdout) == (128 + 15, "so far")


def test_abort_runs_its_handler():
    run = run_c(program("signal(SIGABRT, leave); abort();", "void leave(int number) { _Exit(number); }"))
    assert run.status == 6


CLOCKS = 'int start = clock(), status = usleep(20); printf("%d %d %d\\n", start, status, (int)clock());'


def test_clock_counts_microseconds_at_1_ghz():
    image = build({"test.c": program(CLOCKS)}, "-O2")
    assert run_image(image).stdout == "0 0 20\n"
    assert run_simtrax("2016", image).printed == ["0 0 20"]


def test_on_simtrax_2014_the_clock_is_not_available():
    assert run_simtrax("2014", build({"test.c": program(CLOCKS)})).printed == ["-1 -1 -1"]


def test_a_program_pays_for_no_more_than_it_uses():
    image = build({"test.c": program('srand(time(NULL)); return fopen("scene", "r") != NULL;')}, "-O2")
    names = {symbol.name for symbol in image.symbols}
    assert not names & {"__trax_cycles", "__trax_put", "__trax_format", "mktime", "malloc"}
