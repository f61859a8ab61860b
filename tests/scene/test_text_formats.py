"""Scenes as people export them: the same memory as from a clean file, or a message with the line."""

import math
import random
import re
import subprocess
from array import array

import pytest

from tests.harness.scenes import LIGHT, VIEW, Loaded, load
from tests.harness.simtrax import GENERATIONS, find_simtrax, simtrax_command
from toolchain.scene import obj
from toolchain.scene.load import load_scene
from toolchain.scene.polygons import triangulate
from toolchain.support.diagnostics import ToolError

OBJ = """mtllib paints.mtl
v 0 0 0
v 1.5 0 0
v 1.5 1 0
v 0 1 -0.25
vt 0.5 0.25 0
vt 1 1 0
vn 0 0 1
usemtl red
f 1/1/1 2/2/1 3/1/1
f 1/1/1 3/1/1 4/2/1
usemtl glass
f 4 2 1
# the end
"""
MTL = """newmtl glass
Kd 0 0 0
Ks 0.5 0.5 0.5
Ni 1.5
illum 4
newmtl red
Ka 0.25 0 0
Kd 1 0.125 0
"""
CLEAN = {"scene.obj": OBJ, "paints.mtl": MTL, "scene.view": VIEW, "scene.light": LIGHT}
NO_TEXTURE = 0xFFFFFFFF


def edited(name, *replacements):
    text = CLEAN[name]
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return {name: text}


def test_the_records(tmp_path):
    scene = load(tmp_path, CLEAN)
    words, floats = scene.words, scene.floats
    assert not scene.messages and words[8] % 8 == 0
    assert sorted(scene.triangles()) == [
        ((0, 0, 0, 1.5, 0, 0, 1.5, 1, 0), 1, (0.5, 0.25, 0, 1, 1, 0, 0.5, 0.25, 0), (0, 0, 1) * 3),
        ((0, 0, 0, 1.5, 1, 0, 0, 1, -0.25), 1, (0.5, 0.25, 0, 0.5, 0.25, 0, 1, 1, 0), (0, 0, 1) * 3),
        ((0, 1, -0.25, 1.5, 0, 0, 0, 0, 0), 0, (0,) * 9, (0,) * 9),
    ]
    assert words[39] == 3
    glass, red, grey = (words[9] + 25 * index for index in range(3))
    assert (words[glass], list(floats[glass + 7 : glass + 10]), floats[glass + 16]) == (4, [0.5] * 3, 1.5)
    assert list(floats[red + 1 : red + 10]) == [0.25, 0, 0, 1, 0.125, 0, 0, 0, 0]
    assert list(words[red + 10 : red + 25 : 5]) == [NO_TEXTURE] * 3
    assert list(floats[grey + 1 : grey + 10]) == pytest.approx([0.78] * 9)
    assert list(floats[words[10] :][:34]) == [
        *(1, 2, 9, -1, 1, 5, 4, 0, 0, 0, 2, 0, 0, 0, -1, 0.25, 0, 0, 0, 0.125, 0, 1, 0, 0, 0, 1, 0),
        *(0.5, -2, 2, -1, 1, 4, 1000),
    ]
    assert (list(floats[words[11] :][:3]), list(floats[words[12] :][:3])) == ([1, 1, 1], [1, 5, -2.5])


@pytest.mark.parametrize("generation", GENERATIONS)
def test_the_records_are_simtrax_s(generation, tmp_path):
    binary = find_simtrax(generation) or pytest.skip(f"SIMTRAX_{generation} does not name a simtrax")
    ours = load(tmp_path, CLEAN)
    files = ("--model", "./scene.obj", "--view-file", "scene.view", "--light-file", "scene.light")
    command = simtrax_command(binary, (*files, "--write-mem-file", "--mem-file", "dump"), width=2, height=2)
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, timeout=60)
    dump = memoryview((tmp_path / "dump").read_bytes())
    real = Loaded(dump.cast("I"), dump.cast("f"), b"", [])

    def block(scene, header, length):
        return list(scene.words[scene.words[header] :][:length])

    # simtrax leaves garbage for the last triangle, which has no texture coordinates or normals.
    (*mapped, plain), (*real_mapped, real_plain) = sorted(ours.triangles()), sorted(real.triangles())
    assert (mapped, plain[:2]) == (real_mapped, real_plain[:2])
    for word in (*range(7), 16, 17, 18, 23, 24, 25, 29, 33, 34, 35, 38):
        assert ours.words[word] == real.words[word], word
    for scene in (ours, real):
        count = scene.words[21]
        sizes = [scene.words[scene.words[8] + 8 * node + 6] for node in range(count)]
        assert list(scene.floats[scene.words[22] :][:count]) == [size % 0xFFFFFFFF for size in sizes]
        assert (block(scene, 26, 1), block(scene, 27, count)) == ([count], [0] * count)
        assert scene.words[32] == scene.words[8] + 8 * count
    for header, length in ((8, 6), (9, 11), (12, 3), (13, 512), (19, 512), (31, 4)):
        assert block(ours, header, length) == block(real, header, length), header
    assert list(ours.floats[ours.words[10] :][:34]) == list(real.floats[real.words[10] :][:34])


SAME = {
    "quad": edited("scene.obj", "3/1/1\nf 1/1/1 3/1/1", "3/1/1"),
    "negative": edited("scene.obj", "f 4 2 1", "f -1 -3 -4", "2/2/1", "-3/-1/-1"),
    "empty indices": edited("scene.obj", "f 4 2 1", "f 4/ 2// 1"),
    "groups": edited("scene.obj", "usemtl", "o thing\ng a b\ns off\nusemtl"),
    "continued": edited("scene.obj", "f 4 2 1", "# from C:\\models\\\nf 4 \\\n  2\\\n 1"),
    "exponents": edited("scene.obj", "1.5", "+15E-1", "-0.25", "-.025e+01"),
    "weights": edited("scene.obj", "v 0 0 0", "v 0 0 0 1"),
    "two coordinates": edited("scene.obj", "vt 1 1 0", "vt 1 1"),
    "blanks": edited("scene.obj", " ", " \t", "\n", " \n\n  "),
    "comments": edited("scene.obj", "\n", " # note\n"),
    "library's case": edited("scene.obj", "paints.mtl", ".\\PAINTS.Mtl"),
    "library's old folder": edited("scene.obj", "paints.mtl", "C:\\My Models\\paints.mtl"),
    "library last": edited(
        "scene.obj", "mtllib paints.mtl\n", "", "# the end", "mtllib paints.mtl paints.mtl"
    ),
    "library's blanks": edited("scene.obj", "paints.mtl", "my paints.mtl") | {"my paints.mtl": MTL},
    "material's case": edited("scene.obj", "red", "RED"),
    "material's name": edited("scene.obj", "red", "Paint #2", "glass", "Paint #1")
    | edited("paints.mtl", "red", "Paint #2", "glass", "Paint #1"),
    "grey": edited("paints.mtl", "Ks 0.5 0.5 0.5", "\tKs 0.5\nNs 0\nd 1\nKe 0 0 0\nTf 1 1 1"),
    "vertices last": edited("scene.obj", "v 0 1 -0.25\n", "", "# the end", "v 0 1 -0.25"),
    "comments after names": edited("scene.obj", "red", "red #floor", "glass", "glass#2", ".mtl", ".mtl #all")
    | edited("paints.mtl", "red", "red #brick"),
    "comments like numbers": edited("scene.obj", "v 0 0 0", "v 0 0 0 #INDEX 1", "vn 0 0 1", "vn 0 0 1.#INFO"),
    "Shift JIS": {"scene.obj": OBJ.encode().replace(b"v 0 0 0", b"g \x95\\\nv 0 0 0")},
    "stray backslashes": edited("scene.obj", "v 0 0 0", "o C:\\a\\\nv 0 0 0 \\", "f 4 2 1", "f 4 2 1\\"),
    "continued name": edited("scene.obj", "mtllib ", "mtllib \\\n"),
    "escaped blanks": edited("scene.obj", "paints.mtl", "my\\ paints.mtl") | {"my paints.mtl": MTL},
    "library's old path": edited("scene.obj", "paints.mtl", "/home/me/mtl/a.mtl") | {"mtl/a.mtl": MTL},
    "Latin-1 names": {
        "scene.obj": OBJ.replace("paints", "b\xe9ton").replace("red", "ros\xe9").encode("latin-1"),
        "be\u0301ton.mtl": MTL.replace("red", "ros\xe9"),
    },
    "view in lines": edited("scene.view", "  ", "  # and then\n"),
    "CRLF": {name: text.replace("\n", "\r\n") for name, text in CLEAN.items()},
    "BOM": {name: text.rstrip().encode("utf-8-sig") for name, text in CLEAN.items()},
    "joined with a BOM": {"scene.obj": CLEAN["scene.obj"].replace("v 1.5", "\ufeffv 1.5").encode()},
    "UTF-16": {name: text.encode("utf-16") for name, text in CLEAN.items()},
    "Latin-1": {name: f"# caf\xe9\n{text}".encode("latin-1") for name, text in CLEAN.items()},
}


@pytest.mark.parametrize("variant", SAME)
def test_another_spelling_gives_the_same_memory(variant, tmp_path):
    scene = load(tmp_path / "variant", CLEAN | SAME[variant])
    assert (scene.messages, scene.contents) == ([], load(tmp_path, CLEAN).contents)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (edited("scene.obj", "f 4 2 1", "f 5 2 1"), "scene.obj:13: there is no vertex '5': the file has 4"),
        (edited("scene.obj", "f 4 2 1", "f 0 2 1"), "scene.obj:13: .*count from 1"),
        (edited("scene.obj", "f 4 2 1", "f -5 2 1"), "scene.obj:13: .*4 come before"),
        (edited("scene.obj", "f 4 2 1", "f 4/1/1/1 2 1"), "scene.obj:13: expected a corner"),
        (edited("scene.obj", "1.5", "1,5"), "scene.obj:3: .*decimal point"),
        (edited("scene.obj", "1.5", "nan"), "scene.obj:3: 'nan' is not a number"),
        (edited("scene.obj", "1.5", "-1.#IND"), "scene.obj:3: '-1.#IND' is not a number"),
        (edited("scene.obj", "1.5", "1e39"), "scene.obj:3: .*single precision"),
        (edited("scene.obj", "v 0 0 0", "v 0 0"), "scene.obj:2: a vertex needs 3"),
        ({"scene.obj": ""}, "scene.obj: the model has no faces"),
        (edited("paints.mtl", "Kd 1 0.125 0", "Kd 1 0.125"), "paints.mtl:8: a colour needs"),
        (edited("scene.view", "  4", ""), "scene.view:1: expected 15 numbers"),
        (edited("scene.view", "0 1 0", "0 0 1"), "scene.view:1: .*parallel"),
        (edited("scene.view", "-2 2", "2 2"), "scene.view:1: .*width"),
        ({"scene.light": "1 2 up"}, "scene.light:1: expected a number, not 'up'"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(files, message, tmp_path):
    with pytest.raises(ToolError, match=message):
        load(tmp_path, CLEAN | files)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (edited("scene.obj", "f 4 2 1", "f 4//0 2/9/9 1/0"), "scene.obj:13: .*normal .* absent"),
        (edited("scene.obj", "vn 0 0 1", "vn 0 0 1\nvn nan -nan(ind) 1.#QNAN0"), "scene.obj:9: .*finite"),
        (edited("scene.obj", "# the end", "f 1 2"), "scene.obj:14: .*fewer than 3"),
        (edited("scene.obj", "# the end", "l 1 2"), "scene.obj:14: .*'l'"),
        (edited("scene.obj", "v 0 0 0", "v 0 0 0 1 0.5 0"), "scene.obj:2: .*colours"),
        (edited("paints.mtl", "Kd 0 0 0\n", ""), "paints.mtl:1: .*no Kd.*black"),
        (edited("paints.mtl", "illum 4", "illum 4\nPm 0.5"), "paints.mtl:6: .*no place for 'Pm'"),
        (edited("paints.mtl", "illum 4", "illum 4\nKe on"), "paints.mtl:6: .*malformed 'Ke'"),
        (edited("paints.mtl", "Ks", "bump C:\\maps\\\nKs"), "paints.mtl:3: .*no place for 'bump'"),
        (edited("paints.mtl", "Ks", "Ka spectral sun.rfl\nKs"), "paints.mtl:3: .*spectra"),
        (edited("paints.mtl", "newmtl glass", "Kd 1\nnewmtl glass"), "paints.mtl:1: .*before the first"),
    ],
)
def test_what_has_no_place_is_a_warning_and_changes_nothing(files, message, tmp_path):
    scene = load(tmp_path / "variant", CLEAN | files)
    assert re.match(message, scene.messages[0]) and scene.contents == load(tmp_path, CLEAN).contents


@pytest.mark.parametrize(
    ("statement", "colour"), [("Kd xyz 0.4124 0.2126 0.0193", [1, 0, 0]), ("", [0.78] * 3)]
)
def test_other_diffuse_colours(statement, colour, tmp_path):
    scene = load(tmp_path, CLEAN | edited("paints.mtl", "Kd 1 0.125 0", statement))
    assert list(scene.floats[scene.words[9] + 25 + 4 :][:3]) == pytest.approx(colour, abs=1e-3)


def test_a_numbered_name_is_not_taken_for_its_neighbour(tmp_path):
    files = edited("scene.obj", "red", "Paint #2") | edited("paints.mtl", "red", "Paint #1")
    assert "'Paint #2' is not defined" in load(tmp_path, CLEAN | files).messages[0]


def test_names_reach_the_terminal_as_text(tmp_path):
    files = edited("scene.obj", "paints", "\x1b[2J", "red", "\x1b[2J") | {"\x1b[2J.mtl": "Kd 1"}
    messages = load(tmp_path, CLEAN | files).messages
    assert len(messages) == 3 and all(message.isprintable() for message in messages)


def test_too_many_triangles_are_refused_before_any_is_built(tmp_path, monkeypatch):
    monkeypatch.setattr(obj, "MAX_TRIANGLES", 3)
    with pytest.raises(ToolError, match=r"scene\.obj:2: .*limit of 3 triangles"):
        load(tmp_path, {"scene.obj": "f 1 2 3 4\nf 1 2 3 4"})


def test_a_missing_library_leaves_everything_grey(tmp_path):
    scene = load(tmp_path, {"scene.obj": OBJ})
    assert scene.messages[0] == "scene.obj:1: warning: cannot find the material file 'paints.mtl'"
    assert scene.messages[1] == "scene.obj:9: warning: material 'red' is not defined, so it is grey"
    assert {material for _, material, _, _ in scene.triangles()} == {0}
    assert scene.floats[scene.words[9] + 4] == pytest.approx(0.78)


def test_a_library_renamed_with_its_model_is_found(tmp_path):
    scene = load(tmp_path / "renamed", {"scene.obj": OBJ, "scene.mtl": MTL})
    assert "'scene.mtl'" in scene.messages[1] and scene.contents == load(tmp_path, CLEAN).contents


@pytest.mark.parametrize("suffix", [".objl", ".iw"])
def test_simtrax_s_other_models_are_refused_by_name(suffix):
    with pytest.raises(ToolError, match=f"{suffix} models are not supported"):
        load_scene(f"model{suffix}", None, None, print)


@pytest.mark.parametrize("first", range(8))
@pytest.mark.parametrize("step", [1, -1])
def test_a_concave_polygon_keeps_its_shape(first, step, tmp_path):
    outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)][::step]
    corners = " ".join(str((first + n) % 8 + 1) for n in range(8))
    scene = load(tmp_path, {"scene.obj": "".join(f"v 5 {y} {z}\n" for y, z in outline) + f"f {corners}"})
    areas = [(p[4] - p[1]) * (p[8] - p[2]) - (p[5] - p[2]) * (p[7] - p[1]) for p, *_ in scene.triangles()]
    assert len(areas) == 6 and sum(map(abs, areas)) == step * sum(areas) == 2 * 7


def area(points):
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(points, [*points[1:], points[0]], strict=True)) / 2


def spiral(steps):
    turns = [(1, step) for step in range(steps)] + [(1.5, step) for step in reversed(range(steps))]
    return [((inner + n / 20) * math.cos(n / 5), (inner + n / 20) * math.sin(n / 5), 0) for inner, n in turns]


DOUBLED_CORNER = [(2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0)]
KEYHOLE = [
    (x, y, 0) for x, y in ((0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1))
]


@pytest.mark.parametrize("points", [spiral(1000), DOUBLED_CORNER, KEYHOLE], ids=len)
def test_triangles_cover_an_awkward_polygon_once(points):
    areas = [area([points[corner] for corner in triangle]) for triangle in triangulate(points)]
    assert sum(map(abs, areas)) == pytest.approx(abs(area(points)))


def test_without_a_view_or_a_light_the_whole_model_shows(tmp_path):
    scene = load(tmp_path, CLEAN | {"scene.view": None, "scene.light": None})
    assert "no --view-file" in scene.messages[0] and "no --light-file" in scene.messages[1]
    eye, gaze, right, up = (scene.floats[scene.words[10] + offset :][:3] for offset in (0, 12, 21, 24))
    points = [each[0][n : n + 3] for each in scene.triangles() for n in (0, 3, 6)]

    def along(axis, point):
        return math.fsum(a * (p - e) for a, p, e in zip(axis, point, eye, strict=True))

    distance = scene.floats[scene.words[10] + 32]
    places = [distance * along(axis, point) / along(gaze, point) for point in points for axis in (right, up)]
    assert min(along(gaze, point) for point in points) > 0 and 0.5 < max(map(abs, places)) < 1
    assert array("f", eye) == array("f", scene.floats[scene.words[12] :][:3])


def test_corruption_gives_a_scene_or_a_refusal(tmp_path):
    chance, refusals = random.Random(7), 0
    for _ in range(400):
        name = chance.choice(["scene.obj", *CLEAN])
        data = bytearray(CLEAN[name].encode())
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(data) + 1)
            junk = chance.choice(
                [chance.randbytes(1), b"", b"\n", b"/", b"\\\n", b"-", b"#", b"e38 ", b"9" * 5000]
            )
            data[place : place + chance.choice([0, 1, 4, 1000])] = junk
        try:
            assert load(tmp_path, CLEAN | {name: bytes(data)}).triangles()
        except ToolError:
            refusals += 1
    assert 100 < refusals < 350
