"""Reads Wavefront MTL, as far as simtrax's materials have room for it."""

import re

from toolchain.scene.model import Map, Material, Texture, Warn
from toolchain.scene.text import TextFile, name_in, quoted, words_of
from toolchain.scene.textures.read import read_texture
from toolchain.support.diagnostics import ToolError

_COLOURS = ("ka", "kd", "ks")
_MAPS = ("map_ka", "map_kd", "map_ks")
_DIFFUSE = 1
_WITHOUT_ROOM = re.compile(
    r"d|t[rf]|ns|k[emrt]|p[rmsc]|pcr|anisor?|sharpness|bump|disp|decal|refl|norm|map_\w+"
)
_NUMBER = r"\s+[-+]?[\d.][\d.eE+-]*(?=\s)"
_MAP_OPTION = re.compile(
    rf"-(s|o|t|mm|bm|boost|texres)((?:{_NUMBER}){{1,3}})\s+|-(?:blend[uv]|cc|clamp|imfchan|type)\s+\S+\s+"
)


class Library:
    """The materials of all a model's files, in order."""

    def __init__(self, warn: Warn) -> None:
        self.materials: list[Material] = []
        self.files: list[str] = []
        self._warn = warn
        self._numbers: dict[str, int] = {}
        self._numbers_ignoring_case: dict[str, int] = {}
        self._textures: dict[str, Texture] = {}

    def number(self, name: str) -> int | None:
        return self._numbers.get(name, self._numbers_ignoring_case.get(name.casefold()))

    def read(self, path: str) -> None:
        if path in self.files:
            return
        self.files.append(path)
        file, first = TextFile(path, self._warn), len(self.materials)
        for line in file.lines():
            keyword = words_of(line)[0].lower()
            if keyword == "newmtl":
                self._begin(name_in(line))
            elif keyword not in (*_COLOURS, *_MAPS, "illum", "ni"):
                if not _WITHOUT_ROOM.fullmatch(keyword):
                    file.warn(f"ignoring {quoted(keyword)} statements")
            elif len(self.materials) == first:
                raise file.error(f"{quoted(words_of(line)[0])} comes before any 'newmtl'")
            else:
                self.materials[-1] = self._with_statement(self.materials[-1], keyword, line, file)

    def _begin(self, name: str) -> None:
        self._numbers.setdefault(name, len(self.materials))
        self._numbers_ignoring_case.setdefault(name.casefold(), len(self.materials))
        self.materials.append(Material(name))

    def _with_statement(self, material: Material, keyword: str, line: str, file: TextFile) -> Material:
        colours, maps = list(material.colours), list(material.maps)
        if keyword in _MAPS:
            maps[_MAPS.index(keyword)] = self._map(name_in(line), maps[_MAPS.index(keyword)], file)
            return material._replace(maps=tuple(maps))
        numbers = file.numbers(words_of(line)[1:])
        if keyword in _COLOURS:
            if len(numbers) not in (1, 3, 4):
                raise file.error(f"a colour needs 3 numbers, or 1 for a grey, but has {len(numbers)}")
            colours[_COLOURS.index(keyword)] = (numbers * 3)[:3]
            return material._replace(colours=tuple(colours))
        if len(numbers) != 1 or (
            keyword == "illum" and not (numbers[0].is_integer() and abs(numbers[0]) < 2**31)
        ):
            raise file.error(
                "'illum' needs one whole number" if keyword == "illum" else "'Ni' needs one number"
            )
        if keyword == "illum":
            return material._replace(illumination=int(numbers[0]))
        # simtrax keeps the index of refraction in the place of the diffuse texture's scale in u.
        maps[_DIFFUSE] = maps[_DIFFUSE]._replace(transform=(*numbers, *maps[_DIFFUSE].transform[1:]))
        return material._replace(maps=tuple(maps))

    def _map(self, text: str, old: Map, file: TextFile) -> Map:
        scale: tuple[float, ...] = (old.transform[0] or 1.0, 1.0)
        offset: tuple[float, ...] = (0.0, 0.0)
        end = 0
        while option := _MAP_OPTION.match(text, end):
            end = option.end()
            if option[1] == "s":
                scale = (*file.numbers(option[2].split()), 1.0)[:2]
            elif option[1] == "o":
                offset = (*file.numbers(option[2].split()), 0.0)[:2]
        path = file.find(text[end:])
        if path is None:
            file.warn(f"cannot find the texture {quoted(text[end:])}")
            return old
        return Map(self._texture(path, file), scale + offset)

    def _texture(self, path: str, file: TextFile) -> Texture:
        if path not in self._textures:
            try:
                self._textures[path] = read_texture(path)
            except ToolError as error:
                raise file.error(str(error)) from None
            self.files.append(path)
        return self._textures[path]
