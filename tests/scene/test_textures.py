import io
import random
import struct
import zlib

import pytest
from PIL import Image

from tests.harness.scenes import load
from toolchain.support.diagnostics import ToolError

WIDTH, HEIGHT = 5, 9
_CHANCE = random.Random(3)
COLOURS = [_CHANCE.randbytes(3) for _ in range(4)]
INDICES = [[_CHANCE.randrange(4) for _ in range(WIDTH)] for _ in range(HEIGHT)]  # top row first
ROWS = [[COLOURS[index] for index in row] for row in INDICES]
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


def joined(rows, encode=bytes):
    return b"".join(encode(texel) for row in rows for texel in row)


def png(kind, depth, rows, passes=((0, 0, 1, 1),), **chunks):
    """Each row has the next filter."""
    stream = b""
    for left, top, across, down in passes:
        above = None
        for y, texels in enumerate(rows[top::down]):
            row = packed(texels[left::across], depth)
            stream += filtered(y % 5, row, above or bytes(len(row)), len(texels[0]) if depth >= 8 else 1)
            above = row
    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, depth, kind, 0, 0, len(passes) > 1)
    parts = [
        name.encode() + body
        for name, body in {"IHDR": header, **chunks, "IDAT": zlib.compress(stream)}.items()
    ]
    framed = (
        struct.pack(">I", len(part) - 4) + part + struct.pack(">I", zlib.crc32(part))
        for part in [*parts, b"IEND"]
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def packed(texels, depth):
    if depth >= 8:
        return b"".join(texels)
    bits = "".join(f"{texel:0{depth}b}" for texel in texels)
    return bytes(int(bits[start : start + 8].ljust(8, "0"), 2) for start in range(0, len(bits), 8))


def filtered(method, row, above, step):
    result = [method]
    for byte, left, up, diagonal in zip(row, bytes(step) + row, above, bytes(step) + above, strict=False):
        nearest = min(
            (abs(left + up - diagonal - each), n, each) for n, each in enumerate((left, up, diagonal))
        )
        result.append(byte - (0, left, up, (left + up) // 2, nearest[2])[method] & 255)
    return bytes(result)


def tga(kind, depth, flags, body, palette=b""):
    header = struct.pack(
        "<BBBHHB4xHHBB", 2, bool(palette), kind, 0, len(palette) // 3, 24, WIDTH, HEIGHT, depth, flags
    )
    return header + b"id" + palette + body


def blue_first(texel):
    return texel[::-1]


def grey(texel):
    return texel[:1]


def each(encode):
    return [[encode(texel) for texel in row] for row in ROWS]


def saved(kind, **options):
    file = io.BytesIO()
    Image.frombytes("RGB", (WIDTH, HEIGHT), joined(ROWS)).save(file, kind, **options)
    return file.getvalue()


COLOUR_FILES = {
    "windows.bmp": saved("BMP"),
    "across rows.tga": tga(10, 24, 0x20, bytes([WIDTH * HEIGHT - 1]) + joined(ROWS, blue_first)),
    "raw.ppm": b"P6 # comment\n5 9\n255\n" + joined(ROWS),
    "plain.ppm": b"P3\r\n5 9\r\n255\r\n" + " ".join(map(str, joined(ROWS))).encode(),
    "deep.ppm": b"P6 5 9 65535\n" + bytes(byte for byte in joined(ROWS) for _ in "12"),
    "up.tga": tga(2, 24, 0, joined(ROWS[::-1], blue_first)),
    "down.TGA": tga(2, 24, 0x20, joined(ROWS, blue_first)),
    "mirrored.tga": tga(2, 24, 0x30, joined([row[::-1] for row in ROWS], blue_first)),
    "runs.tga": tga(
        10, 24, 0x20, b"".join(b"\x80" + r[0][::-1] + b"\3" + joined([r[1:]], blue_first) for r in ROWS)
    ),
    "mapped.tga": tga(1, 8, 0x20, b"".join(map(bytes, INDICES)), joined([COLOURS], blue_first)),
    "rgb.png": png(2, 8, ROWS),
    "deep.png": png(2, 16, each(lambda texel: bytes(byte for byte in texel for _ in "12"))),
    "interlaced.png": png(2, 8, ROWS, ADAM7),
    "palette.png": png(3, 2, INDICES, ADAM7, PLTE=b"".join(COLOURS)),
    "misnamed.tga": png(2, 8, ROWS),
}
GREY_FILES = {
    "grey.pgm": b"P5 5 9 255\n" + joined(ROWS, grey),
    "grey.tga": tga(3, 8, 0x20, joined(ROWS, grey)),
    "deep.pgm": b"P5 5 9 65535\n" + joined(ROWS, lambda texel: texel[:1] * 2),
    "ten bits.pgm": b"P5 5 9 1020\n" + joined(ROWS, lambda texel: struct.pack(">H", 4 * texel[0])),
    "deep grey.png": png(0, 16, each(lambda texel: texel[:1] * 2)),
    "grey.png": png(0, 8, each(grey)),
}
ALPHA_FILES = {
    "alpha.tga": tga(2, 32, 0x28, joined(ROWS, lambda texel: texel[::-1] + b"\x40")),
    "alpha.png": png(6, 8, each(lambda texel: texel + b"\x40")),
    "clear.png": png(3, 4, INDICES, PLTE=b"".join(COLOURS), tRNS=b"\x40" * 4),
}
FILES = COLOUR_FILES | GREY_FILES | ALPHA_FILES


def textured(folder, statements, files):
    model = "mtllib scene.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    return load(folder, {"scene.obj": model, "scene.mtl": f"newmtl paint\n{statements}\nKd 1\n", **files})


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_texels_bottom_row_first(name, tmp_path):
    encode = grey if name in GREY_FILES else (lambda texel: b"\x40" + texel) if name in ALPHA_FILES else bytes
    expected = (HEIGHT, WIDTH, len(encode(COLOURS[0])), list(joined(ROWS[::-1], encode)))
    assert textured(tmp_path, f"map_Kd {name}", {name: FILES[name]}).texture() == expected


def filled(texel):
    return [[texel] * WIDTH] * HEIGHT


PLAIN_FILES = {
    "key.png": (png(2, 8, filled(b"\1\2\3"), tRNS=b"\0\1\0\2\0\3"), [0, 1, 2, 3]),
    "other key.png": (png(2, 8, filled(b"\1\2\3"), tRNS=b"\0\1\0\2\0\4"), [255, 1, 2, 3]),
    "deep key.png": (png(2, 16, filled(b"\1\0\2\0\3\0"), tRNS=b"\1\0\2\0\3\0"), [0, 1, 2, 3]),
    "grey key.png": (png(0, 8, filled(b"\7"), tRNS=b"\0\7"), [0, 7, 7, 7]),
    "deep grey key.png": (png(0, 16, filled(b"\7\7"), tRNS=b"\7\7"), [0, 7, 7, 7]),
    "two-bit key.png": (png(0, 2, filled(1), tRNS=b"\0\1"), [0, 85, 85, 85]),
    "one bit.png": (png(0, 1, filled(1)), [255]),
    "grey and alpha.png": (png(4, 8, filled(b"\7\x40")), [64, 7, 7, 7]),
    "deep grey and alpha.png": (png(4, 16, filled(b"\7\7\x40\x40")), [64, 7, 7, 7]),
    "grey and alpha.tga": (tga(3, 16, 8, b"\7\x40" * 45), [64, 7, 7, 7]),
    "five bits.tga": (tga(2, 16, 0, b"\x1f\x80" * 45), [0, 0, 255]),
    "one run.tga": (tga(10, 24, 0, bytes([0x80 + 44, 3, 2, 1])), [1, 2, 3]),
    "seven levels.ppm": (b"P6 5 9 6\n" + b"\0\2\6" * 45, [0, 85, 255]),
    "float.pfm": (b"Pf\n5 9\n-1.0\n" + struct.pack("<f", 0.2) * 45, [51]),
}


@pytest.mark.parametrize("name", PLAIN_FILES)
def test_depths_and_transparency(name, tmp_path):
    data, texel = PLAIN_FILES[name]
    assert textured(tmp_path, f"map_Kd {name}", {name: data}).texture()[2:] == (len(texel), texel * 45)


def test_jpeg(tmp_path):
    files = {"photo.jpg": saved("JPEG", quality=100, subsampling=0)}
    samples = textured(tmp_path, "map_Kd photo.jpg", files).texture()[3]
    assert samples == pytest.approx(list(joined(ROWS[::-1])), abs=4)


@pytest.mark.parametrize("statements", ["Ni 1.5\nmap_Kd a.png -s 4 2 #tile", "map_Kd -s 4 2 1 a.png\nNi 1.5"])
def test_a_scale_keeps_its_word_from_ni(statements, tmp_path):
    scene = textured(tmp_path, statements, {"a.png": FILES["rgb.png"]})
    assert list(scene.floats[scene.words[9] + 16 :][:2]) == [4, 2] and not scene.messages
    assert scene.floats[scene.words[scene.words[20]] + 8] == 1.5


@pytest.mark.parametrize("data", [b"v/1\1", b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n"])
def test_another_format_is_a_warning(data, tmp_path):
    scene = textured(tmp_path, "map_Kd sky.exr", {"sky.exr": data})
    assert "'sky.exr' is left out" in scene.messages[0] and scene.words[scene.words[9] + 15] == 0xFFFFFFFF


def test_options_and_paths_as_exporters_write_them(tmp_path):
    statements = "map_Ka -clamp off -o 0.5 0.25 0 -s 2 3 1 Maps\\2 Walls.PNG\nmap_Ks maps/2 walls.png"
    scene = textured(tmp_path, statements, {"maps/2 walls.png": FILES["rgb.png"]})
    material = scene.words[9]
    assert scene.words[material + 10] == scene.words[material + 20] and scene.texture(word=10)[:2] == (9, 5)
    assert list(scene.floats[material + 11 : material + 15]) == [2, 3, 0.5, 0.25]
    assert list(scene.floats[material + 21 : material + 25]) == [1, 1, 0, 0]


def test_a_missing_texture_is_a_warning(tmp_path):
    scene = textured(tmp_path, "map_Kd gone.png", {})
    assert scene.messages == ["scene.mtl:2: warning: cannot find the texture 'gone.png'"]
    assert scene.words[scene.words[9] + 15] == 0xFFFFFFFF


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("photo.png", b"\xff\xd8\xff\xe0", "does not start as a PNG file"),
        ("large.ppm", b"P6 4097 4096 255\n", "limit"),
        ("huge.ppm", b"P6 99999 99999 255\n", "limit"),
        ("short.png", FILES["rgb.png"][:-20], "[Tt]runcated"),
        ("short.tga", FILES["runs.tga"][:-1], "not enough"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, data, message, tmp_path):
    with pytest.raises(ToolError, match=f"scene.mtl:2: .*{name}': .*{message}"):
        textured(tmp_path, f"map_Kd {name}", {name: data})


def test_corruption_gives_a_texture_or_a_refusal(tmp_path):
    chance, refusals = random.Random(5), 0
    for name in chance.choices(list(FILES), k=300):
        data = bytearray(FILES[name])
        place = chance.randrange(chance.choice([30, len(data)]))
        data[place : place + chance.choice([1, 1, 1, 2, 1000])] = chance.choice(
            [chance.randbytes(1), b"\0", b"\1"]
        )
        try:
            height, width, channels, samples = textured(
                tmp_path, f"map_Kd {name}", {name: bytes(data)}
            ).texture()
            assert channels in (1, 3, 4) and len(samples) == height * width * channels and max(samples) < 256
        except ToolError:
            refusals += 1
    assert 60 < refusals < 270
