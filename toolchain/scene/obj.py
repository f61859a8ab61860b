"""Reads Wavefront OBJ: the triangles, and through its MTL files their materials.

The first pass reads the vertices, so that a face may come before them, and counts the triangles, so that too
many are refused before they take memory. The second reads the rest.
"""

import os

from attrs import frozen

from toolchain.scene.model import GREY, ORIGIN, Corner, Material, Triangle, Vector, Warn
from toolchain.scene.mtl import Library
from toolchain.scene.names import find_file, several_names
from toolchain.scene.polygons import triangulate
from toolchain.scene.text import TextFile, name_in, quoted, words_of
from toolchain.support.diagnostics import ToolError

MAX_TRIANGLES = 1 << 23

_VECTORS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}
_FACES = ("f", "fo")
_WITHOUT_EFFECT = ("g", "o", "s", "vp", "mg", "lod", "bevel", "shadow_obj", "trace_obj")
_KEYWORDS = {*_VECTORS, *_FACES, *_WITHOUT_EFFECT, "usemtl", "mtllib", "l", "p"}
_NUMBERS_WITH_COLOUR = 6


@frozen
class Model:
    triangles: list[Triangle]
    materials: list[Material]
    files: list[str]


def read_obj(path: str, warn: Warn) -> Model:
    file = TextFile(path, warn, _KEYWORDS)
    return _Reader(file, _read_vectors(file), Library(warn, file.folder)).read()


def _read_vectors(file: TextFile) -> dict[str, list[Vector]]:
    vectors: dict[str, list[Vector]] = {keyword: [] for keyword in _VECTORS}
    triangles = 0
    for line in file.lines():
        keyword, *words = words_of(line)
        keyword = keyword.lower()
        if keyword == "v":
            vectors[keyword].append(_vertex(words, file))
        elif keyword in _VECTORS:
            vectors[keyword].append(_attribute(keyword, words, file))
        elif keyword in _FACES and len(words) > 2:
            triangles += len(words) - 2
            if triangles > MAX_TRIANGLES:
                raise file.error(f"the model is past the limit of {MAX_TRIANGLES} triangles")
    return vectors


def _vertex(words: list[str], file: TextFile) -> Vector:
    if len(words) < 3:
        raise file.error(f"a vertex needs 3 or more numbers, but has {len(words)}")
    if len(words) >= _NUMBERS_WITH_COLOUR:
        file.warn("main memory has no place for the vertices' colours, so they are left out")
    return file.numbers(words[:3])


def _attribute(keyword: str, words: list[str], file: TextFile) -> Vector:
    fewest = 3 if keyword == "vn" else 1
    if len(words) < fewest:
        raise file.error(f"a {_VECTORS[keyword]} needs {fewest} or more numbers, but has {len(words)}")
    numbers = file.finite_numbers(words[:3])
    if numbers is None:
        file.warn(f"a {_VECTORS[keyword]} that is not finite counts as absent")
        return ORIGIN
    return (numbers + ORIGIN)[:3]


class _Reader:
    def __init__(self, file: TextFile, vectors: dict[str, list[Vector]], library: Library) -> None:
        self._file = file
        self._vectors = vectors
        self._library = library
        self._passed = dict.fromkeys(_VECTORS, 0)  # a negative index counts back from these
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
        return Model(triangles, [*self._library.materials, GREY], [self._file.path, *self._library.files])

    def _statement(self, line: str) -> None:
        keyword, *words = words_of(line)
        keyword = keyword.lower()
        if keyword in _VECTORS:
            self._passed[keyword] += 1
        elif keyword in _FACES:
            self._face(words)
        elif keyword == "usemtl":
            self._use_material(name_in(line))
        elif keyword == "mtllib":
            self._read_libraries(name_in(line))
        elif keyword not in _WITHOUT_EFFECT:
            self._file.warn(f"ignoring {quoted(keyword)} statements: only polygons are read")

    def _face(self, words: list[str]) -> None:
        if len(words) < 3:
            self._file.warn("ignoring faces with fewer than 3 corners")
            return
        corners = [self._corner(word) for word in words]
        try:
            pieces = [(0, 1, 2)] if len(corners) == 3 else triangulate([corner.point for corner in corners])
        except ValueError as error:
            raise self._file.error(str(error)) from None
        self._faces += [(corners[a], corners[b], corners[c], self._material) for a, b, c in pieces]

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
        vectors, what = self._vectors[keyword], _VECTORS[keyword]
        try:
            index = int(text)
        except ValueError:
            raise self._file.error(f"expected the number of a {what}, not {quoted(text)}") from None
        place = self._passed[keyword] + index if index < 0 else index - 1
        if 0 <= place < len(vectors):
            return vectors[place]
        if keyword != "v":
            self._file.warn(f"a {what} that the file does not have counts as absent")
            return ORIGIN
        if index < 0:
            reason = f"{self._passed[keyword]} come before this line"
        else:
            reason = f"the file has {len(vectors)}" if index else "they count from 1"
        raise self._file.error(f"there is no vertex {quoted(text)}: {reason}")

    def _use_material(self, name: str) -> None:
        if self._faces and self._material is None:
            self._file.warn("the faces above have no 'usemtl', so they get the first material, as on simtrax")
        self._material = name
        self._first_uses.setdefault(name, self._file.line_number)

    def _read_libraries(self, text: str) -> None:
        """The text is one name with blanks in it, or several."""
        folder = self._file.folder
        several = several_names(text)
        found = [name for name in several if find_file(name, folder)]
        is_one = not found or (len(found) == 1 and find_file(text, folder))
        for name in [text] if is_one else several:
            if path := find_file(name, folder):
                self._library.read(path)
            else:
                self._file.warn(f"cannot find the material file {quoted(name)}")

    def _read_namesake(self, line_number: int) -> None:
        """Files are often renamed in pairs."""
        stem = os.path.splitext(os.path.basename(self._file.path))[0]
        if path := find_file(f"{stem}.mtl", self._file.folder):
            message = f"taking the materials from {quoted(path)}, which has the model's name"
            self._file.warn(message, line_number)
            self._library.read(path)

    def _material_number(self, name: str) -> int:
        number = self._library.number(name)
        if number is None:
            self._file.warn(f"material {quoted(name)} is not defined, so it is grey", self._first_uses[name])
        return len(self._library.materials) if number is None else number
