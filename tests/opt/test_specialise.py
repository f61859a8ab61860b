from tests.harness.commands import trax


def test_a_large_function_with_one_caller_still_takes_its_callback(tmp_path):
    steps = "".join(f"x = x * {n} ^ p[{n}] >> 1;" for n in range(3, 700))
    (tmp_path / "a.c").write_text(f"""
        static int twice(int x) {{ return 2 * x; }}
        __attribute__((noinline)) static int work(int *p, int (*last)(int)) {{
            int x = 1; {steps} return last(x);
        }}
        int f(int *p) {{ return work(p, twice); }}""")
    assert "twice" not in trax("cc", "-O2", "-S", "a.c", "-o", "-", cwd=tmp_path).check().stdout
