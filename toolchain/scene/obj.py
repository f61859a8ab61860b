"""Reads Wavefront OBJ: the triangles, and through its MTL files their materials."""

import os
from typing import NamedTuple

from toolchain.scene.model import ORIGIN, Corner, Material, Triangle, Vector, Warn
from toolchain.scene.mtl import Library
from toolchain.scene.polygons import triangulate
from toolchain.scene.text import TextFile, name_in, quoted, words_of
from toolchain.support.diagnostics import ToolError

MAX_TRIANGLES = 1 << 23

_GREY = Material("", colours=((0.78,) * 3,) * 3)
_NO_SURFACE = (
    "g",
    "o",
    "s",
    "l",
    "p",
    "vp",
    "mg",
    "lod",
    "bevel",
    "usemap",
    "maplib",
    "shadow_obj",
    "trace_obj",
)
_LISTS = {"v": ("vertex", 3), "vt": ("texture coordinate", 1), "vn": ("normal", 3)}  # with the fewest numbers


class Model(NamedTuple):
    triangles: list[Triangle]
    materials: list[Material]
    files: list[str]


def read_obj(path: str, warn: Warn) -> Model:
    return _Reader(TextFile(path, warn), Library(warn)).read()


class _Reader:
    def __init__(self, file: TextFile, library: Library) -> None:
        self._file = file
        self._library = library
        self._lists: dict[str, list[Vector]] = {keyword: [] for keyword in _LISTS}
        self._faces: list[tuple[Corner, Corner, Corner, str | None]] = []
        self._material: str | None = None
        self._first_uses: dict[str, int] = {}  # each material's line

    def read(self) -> Model:
        for line in self._file.lines():
            self._statement(line)
        if not self._faces:
            raise ToolError(f"{self._file.path}: the model has no faces; is it an OBJ file?")
        if self._first_uses and not self._library.files:
            self._read_namesake(min(self._first_uses.values()))
        numbers: dict[str | None, int] = {name: self._material_number(name) for name in self._first_uses}
        triangles = [Triangle(a, b, c, numbers.get(name, 0)) for a, b, c, name in self._faces]
        return Model(triangles, [*self._library.materials, _GREY], [self._file.path, *self._library.files])

    def _statement(self, line: str) -> None:
        keyword, *words = words_of(line)
        keyword = keyword.lower()
        if keyword in _LISTS:
            what, fewest = _LISTS[keyword]
            if len(words) < fewest:
                raise self._file.error(f"a {what} needs {fewest} or more numbers, but has {len(words)}")
            self._lists[keyword].append((self._file.numbers(words) + ORIGIN)[:3])
        elif keyword in ("f", "fo"):
            self._face([self._corner(word) for word in words])
        elif keyword == "usemtl":
            self._material = name_in(line)
            self._first_uses.setdefault(self._material, self._file.line_number)
        elif keyword == "mtllib":
            self._read_libraries(name_in(line))
        elif keyword not in _NO_SURFACE:
            self._file.warn(f"ignoring {quoted(keyword)} statements: only polygons are read")

    def _corner(self, word: str) -> Corner:
        point, texture, normal, *extra = *word.split("/"), "", ""
        if not point or len(extra) > 2:
            raise self._file.error(f"expected a corner as v, v/vt, v//vn or v/vt/vn, not {quoted(word)}")
        return Corner(
            self._look_up("v", point),
            self._look_up("vt", texture) if texture else ORIGIN,
            self._look_up("vn", normal) if normal else ORIGIN,
        )

    def _look_up(self, keyword: str, text: str) -> Vector:
        vectors, what = self._lists[keyword], _LISTS[keyword][0]
        try:
            index = int(text)
        except ValueError:
            raise self._file.error(f"expected the number of a {what}, not {quoted(text)}") from None
        if not 0 < abs(index) <= len(vectors):
            known = f"{len(vectors)} come before this line" if index else "they count from 1"
            raise self._file.error(f"there is no {what} {quoted(text)}: {known}")
        return vectors[index - (index > 0)]

    def _face(self, corners: list[Corner]) -> None:
        if len(corners) < 3:
            raise self._file.error(f"a face needs 3 or more corners, but has {len(corners)}")
        try:
            pieces = [(0, 1, 2)] if len(corners) == 3 else triangulate([corner.point for corner in corners])
        except ValueError as error:
            raise self._file.error(str(error)) from None
        self._faces += [(corners[a], corners[b], corners[c], self._material) for a, b, c in pieces]
        if len(self._faces) > MAX_TRIANGLES:
            raise self._file.error(f"the model is past the limit of {MAX_TRIANGLES} triangles")

    def _read_libraries(self, names: str) -> None:
        """The text is one name with blanks in it, or several."""
        several = names.split()
        is_one = self._file.find(names) or not any(map(self._file.find, several))
        for name in [names] if is_one else several:
            if path := self._file.find(name):
                self._library.read(path)
            else:
                self._file.warn(f"cannot find the material file {quoted(name)}")

    def _read_namesake(self, line_number: int) -> None:
        """Files are often renamed in pairs."""
        if path := self._file.find(os.path.splitext(os.path.basename(self._file.path))[0] + ".mtl"):
            self._file.warn(
                f"taking the materials from {quoted(path)}, which has the model's name", line_number
            )
            self._library.read(path)

    def _material_number(self, name: str) -> int:
        number = self._library.number(name)
        if number is None:
            self._file.warn(f"material {quoted(name)} is not defined, so it is grey", self._first_uses[name])
        return len(self._library.materials) if number is None else number
