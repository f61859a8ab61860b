"""The README's and the tutorial's commands run, and print what those pages show."""

import importlib
import re
import shutil

import pytest

from tests.harness.commands import ROOT, require, shell
from tests.harness.pictures import png_pixels
from tests.harness.simtrax import find_simtrax

pytestmark = pytest.mark.usefixtures("installed")


def blocks(page, language):
    return "".join(re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8")))


def follow(page, folder, **variables):
    """Run a page's `sh` blocks. Each line of its `text` blocks must be printed; `...` stands for anything."""
    printed = shell(f"exec 2>&1\n{blocks(page, 'sh')}", folder, **variables).check().stdout
    for line in blocks(page, "text").splitlines():
        assert re.search(".*".join(map(re.escape, line.strip().split("..."))), printed), printed
    return printed


def test_the_readme(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    follow("README.md", tmp_path)
    assert len(set(png_pixels((tmp_path / "room.png").read_bytes()))) > 100


def test_the_tutorial(tmp_path):
    require("make"), require("cc")
    follow("docs/tutorial.md", tmp_path, EXAMPLES=str(ROOT / "examples"))
    small, native = (png_pixels((tmp_path / "tracer" / f"{n}.png").read_bytes()) for n in ("small", "native"))
    assert small == native and len(set(small)) > 100

    simtrax = find_simtrax("2016") or pytest.skip("the last step needs SIMTRAX_2016")
    shell(blocks("docs/tutorial.md", "bash"), tmp_path / "tracer", SIMTRAX=str(simtrax.parents[1])).check()
    assert png_pixels((tmp_path / "tracer" / "simtrax.png").read_bytes()) == small


def test_the_example_in_trax_objcopy_s_help(tmp_path):
    simtrax = find_simtrax("2016") or pytest.skip("SIMTRAX_2016 does not name a simtrax")
    (tmp_path / "prog.c").write_text('#include <trax.h>\nint main(void) { printf("seven\\n"); }')
    shown = shell("trax-cc prog.c -o prog && trax-objcopy --help", tmp_path).check().stdout
    example = shown[shown.index("trax-objcopy -O simtrax-2016 prog") :]
    assert "seven" in shell(example, tmp_path, SIMTRAX=str(simtrax.parents[1])).check().stdout


def test_writing_a_pass(tmp_path):
    follow("docs/passes.md", tmp_path)


def test_changing_the_machine(tmp_path):
    page = "docs/changing-the-machine.md"
    printed = follow(page, tmp_path, EXAMPLES=str(ROOT / "examples"))
    cycles = [int(each) for each in re.findall(r"(\d+) cycles", printed)]
    shown = [
        float(each) for each in re.findall(r"(?m)^\| \w+ \| [\d,]+ \| (.*) \|", (ROOT / page).read_text())
    ]
    assert [each / cycles[0] for each in cycles] == pytest.approx(shown, abs=0.05)
    folder = tmp_path / "machine"
    assert blocks(page, "toml") == (folder / "box.toml").read_text()

    require("cc")
    scene = re.search('ROOM="(.*)"', blocks(page, "sh"))[1]
    on_host = f"""
        trax-sim stock {scene} --write-mem-file --mem-file room.mem
        cc tracer.c units.c $(trax-cc --print-host-flags) -o host
        TRAX_MEMORY=room.mem TRAX_FRAMEBUFFER=host.f32 ./host
    """
    shell(on_host, folder).check()
    picture = (folder / "host.f32").read_bytes()
    assert picture == (folder / "stock.f32").read_bytes() and len(set(picture)) > 100


def test_timing_from_python(monkeypatch):
    monkeypatch.chdir(ROOT / "examples" / "machine")
    exec(blocks("docs/timing.md", "python"), {})


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
                anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
                assert anchor in anchors, f"{page.name} links to {path}#{anchor}"


def test_the_public_python_names():
    exec(blocks("docs/python.md", "python"), {})
    rows = re.findall(r"(?m)^\| `([\w.]+)` \| (.*?) \|", (ROOT / "docs" / "python.md").read_text())
    assert rows
    for module, names in rows:
        assert set(re.findall(r"\w+", names)) <= set(dir(importlib.import_module(module)))
