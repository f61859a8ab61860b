"""Code from the 2014 backend can be called."""

from tests.harness.programs import build, run_image


def test_a_callee_may_store_its_arguments_in_their_places():
    stores = "".join(f"SWI r{5 + word}, r1, {4 + 4 * word}\n" for word in range(6))
    files = {
        "old.s": f".globl old\nold:\n{stores}rtsd r15, 8\nADD r3, r5, r10\n",
        "main.c": """
            int old(int, int, int, int, int, int);
            __attribute__((noinline)) int passes_on(int x) { return old(x, 0, 0, 0, 0, x); }
            int main(void) {
                volatile int kept[4] = {1, 2, 3, 4};
                int sum = old(10, 0, 0, 0, 0, 20) + passes_on(1);
                return sum + kept[0] + kept[1] + kept[2] + kept[3];
            }""",
    }
    assert run_image(build(files, "-O2")).status == 42
