"""Reads Wavefront MTL, as far as main memory has room for it."""

import os
import re

from attrs import Factory, define

from toolchain.scene.model import GREY, ORIGIN, Map, Material, Optics, Texture, Vector, Warn
from toolchain.scene.names import find_file, folded, readings, without_comment
from toolchain.scene.text import TextFile, keyword_of, name_in, quoted, words_of
from toolchain.support.diagnostics import ToolError

_COLOURS = ("ka", "kd", "ks")
_MAPS = ("map_ka", "map_kd", "map_ks")
_OPTICAL_COLOURS = ("ke", "tf", "kt")
_OPTICAL_NUMBERS = ("ns", "d", "tr")
_DIFFUSE = 1
_WHITE = (1.0, 1.0, 1.0)
_XYZ_TO_RGB = ((3.2406, -1.5372, -0.4986), (-0.9689, 1.8758, 0.0415), (0.0557, -0.2040, 1.0570))  # sRGB's

# Exporters write these for every material. They are worth a warning only with another value than 0.
_USUALLY_ZERO = ("km", "kr", "pm", "ps", "pc", "aniso", "anisor")
_HIGHLIGHT_SHAPES = ("pr", "pcr", "sharpness")  # which a program chooses for itself
_OTHER_MAPS = ("bump", "disp", "decal", "refl", "norm", "map_bump", "map_d", "map_ns", "map_ke")
_KEYWORDS = {
    *("newmtl", "illum", "ni", *_COLOURS, *_MAPS, *_OPTICAL_COLOURS, *_OPTICAL_NUMBERS),
    *(*_USUALLY_ZERO, *_HIGHLIGHT_SHAPES, *_OTHER_MAPS),
}

_NUMBER = r"\s+[-+]?[\d.][\d.eE+-]*(?!\S)"
_MAP_OPTION = re.compile(
    rf"(?<!\S)-(s|o|t|mm|bm|boost|texres)((?:{_NUMBER}){{1,3}})"
    r"|(?<!\S)-(blend[uv]|cc|clamp|imfchan|type|colorspace)\s+(\S+)"
)


@define
class _Definition:
    """What the statements from one `newmtl` to the next have said."""

    name: str
    line_number: int
    illumination: int = 0
    refraction: float | None = None
    colours: dict[str, Vector] = Factory(dict)
    numbers: dict[str, float] = Factory(dict)
    maps: dict[str, Map] = Factory(dict)


class Library:
    """The materials of all a model's files, in order."""

    def __init__(self, warn: Warn, model_folder: str) -> None:
        self.materials: list[Material] = []
        self.files: list[str] = []
        self._warn = warn
        self._model_folder = model_folder
        self._by_name: dict[str, int] = {}
        self._by_folded_name: dict[str, int] = {}
        self._by_any_reading: dict[str, int] = {}
        self._textures: dict[str, Texture | None] = {}  # by real path
        self._libraries: set[str] = set()  # likewise

    def number(self, text: str) -> int | None:
        for name in readings(text):
            number = self._by_name.get(name, self._by_folded_name.get(folded(name)))
            if number is not None:
                return number
        return self._by_any_reading.get(folded(without_comment(text)))

    def read(self, path: str) -> None:
        if os.path.realpath(path) in self._libraries:
            return
        self._libraries.add(os.path.realpath(path))
        self.files.append(path)
        file = TextFile(path, self._warn, _KEYWORDS)
        definitions: list[_Definition] = []
        for line in file.lines():
            if keyword_of(line) == "newmtl":
                definitions.append(_Definition(name_in(line), file.line_number))
            elif definitions:
                self._statement(definitions[-1], line, file)
            else:
                file.warn("ignoring what comes before the first 'newmtl'")
        for definition in definitions:
            self._add(definition, file)

    def _add(self, definition: _Definition, file: TextFile) -> None:
        material, number = _material(definition, file), len(self.materials)
        self.materials.append(material)
        first = self._by_name.setdefault(material.name, number)
        if self.materials[first] != material:
            message = f"material {quoted(material.name)} is defined again, and the first definition is used"
            file.warn(message, definition.line_number)
        self._by_folded_name.setdefault(folded(material.name), number)
        for name in readings(material.name):
            self._by_any_reading.setdefault(folded(name), number)

    def _statement(self, definition: _Definition, line: str, file: TextFile) -> None:
        spelling, *words = words_of(line)
        keyword = spelling.lower()
        if keyword in _MAPS:
            if found := self._map(name_in(line), file):
                definition.maps[keyword] = found
        elif keyword in _COLOURS:
            if colour := _colour(words, file):
                definition.colours[keyword] = colour
        elif keyword in _OPTICAL_COLOURS or keyword in _OPTICAL_NUMBERS:
            _read_optics(definition, spelling, words, file)
        elif keyword == "ni":
            definition.refraction = _one_number(spelling, words, file)
        elif keyword == "illum":
            model = _one_number(spelling, words, file) or 0.0
            if not model.is_integer() or abs(model) >= 2**31:
                raise file.error("'illum' needs one whole number")
            definition.illumination = int(model)
        elif keyword not in _HIGHLIGHT_SHAPES and not _is_neutral(keyword, words):
            file.warn(f"main memory has no place for {quoted(spelling)}, so it is left out")

    def _map(self, text: str, file: TextFile) -> Map | None:
        scale: tuple[float, ...] = (1.0, 1.0)
        offset: tuple[float, ...] = (0.0, 0.0)
        for match in _MAP_OPTION.finditer(without_comment(text)):
            option, words = match[1] or match[3], (match[2] or match[4]).split()
            if option == "s":
                scale = (*file.numbers(words), 1.0)[:2]
            elif option == "o":
                offset = (*file.numbers(words), 0.0)[:2]
            elif _changes_texels(option, words):
                file.warn(f"main memory has no place for {quoted('-' + option)}, so it is left out")
        texture = self._texture(_MAP_OPTION.sub("", text).strip(), file)
        return texture and Map(texture, scale + offset)

    def _texture(self, name: str, file: TextFile) -> Texture | None:
        from toolchain.scene.texture import read_texture  # and with it Pillow

        path = find_file(name, file.folder) or find_file(name, self._model_folder)
        if path is None:
            file.warn(f"cannot find the texture {quoted(name)}")
            return None
        real_path = os.path.realpath(path)
        if real_path not in self._textures:
            self.files.append(path)
            try:
                self._textures[real_path] = read_texture(path)
            except ToolError as error:
                raise file.error(str(error)) from None
        if self._textures[real_path] is None:
            file.warn(f"the texture {quoted(name)} is left out, for its format; convert it to PNG")
        return self._textures[real_path]


def _material(definition: _Definition, file: TextFile) -> Material:
    name, line_number = quoted(definition.name), definition.line_number
    colours = [definition.colours.get(keyword, ORIGIN) for keyword in _COLOURS]
    maps = [definition.maps.get(keyword, Map()) for keyword in _MAPS]
    if "kd" not in definition.colours:
        colours[_DIFFUSE], shade = _default_diffuse(definition)
        file.warn(f"material {name} has no Kd, so its diffuse colour is {shade}", line_number)
    # simtrax keeps the index of refraction in the place of the diffuse texture's scale in u.
    if definition.refraction is not None and "map_kd" not in definition.maps:
        maps[_DIFFUSE] = Map(None, (definition.refraction, 0.0, 0.0, 0.0))
    return Material(
        definition.name, definition.illumination, tuple(colours), tuple(maps), _optics(definition)
    )


def _read_optics(definition: _Definition, spelling: str, words: list[str], file: TextFile) -> None:
    """simtrax skips these lines, so a model with a malformed one must still load."""
    keyword = spelling.lower()
    try:
        if keyword in _OPTICAL_COLOURS:
            if colour := _colour(words, file):
                definition.colours[keyword] = colour
        elif (number := _one_number(spelling, [each for each in words if each != "-halo"], file)) is not None:
            definition.numbers[keyword] = number
    except ToolError:
        file.warn(f"ignoring a malformed {quoted(spelling)}")


def _optics(definition: _Definition) -> Optics:
    colours, numbers, usual = definition.colours, definition.numbers, Optics()
    return Optics(
        emission=colours.get("ke", usual.emission),
        shininess=numbers.get("ns", usual.shininess),
        opacity=numbers.get("d", usual.opacity - numbers.get("tr", 0.0)),
        transmission=colours.get("tf", colours.get("kt", usual.transmission)),
        refraction=usual.refraction if definition.refraction is None else definition.refraction,
    )


def _default_diffuse(definition: _Definition) -> tuple[Vector, str]:
    if "map_kd" in definition.maps:
        return _WHITE, "white under its texture (simtrax makes it black)"
    if any(definition.colours.get("ks", ())):
        return ORIGIN, "black"  # a mirror, or glass
    return GREY.colours[_DIFFUSE], "grey (simtrax makes it black)"


def _colour(words: list[str], file: TextFile) -> Vector | None:
    form = words[0].lower() if words else ""
    if form == "spectral":
        file.warn("ignoring colours that are given as spectra")
        return None
    numbers = file.finite_numbers(words[1:] if form == "xyz" else words)
    if not numbers:
        file.warn("ignoring a colour without finite numbers")
        return None
    if len(numbers) not in (1, 3, 4):
        raise file.error(f"a colour needs 3 numbers, or 1 for a grey, but has {len(numbers)}")
    x, y, z = (numbers * 3)[:3]
    if form == "xyz":
        return tuple(max(a * x + b * y + c * z, 0.0) for a, b, c in _XYZ_TO_RGB)
    return x, y, z


def _one_number(keyword: str, words: list[str], file: TextFile) -> float | None:
    numbers = file.finite_numbers(words)
    if not numbers:
        file.warn(f"ignoring {quoted(keyword)} without a finite number")
        return None
    if len(set(numbers)) > 1:
        raise file.error(f"{quoted(keyword)} needs one number")
    return numbers[0]


def _is_neutral(keyword: str, words: list[str]) -> bool:
    return keyword in _USUALLY_ZERO and _are(words, [0.0] * len(words))


def _changes_texels(option: str, words: list[str]) -> bool:
    match option:
        case "clamp":
            return words != ["off"]
        case "mm":
            return not _are(words, [0.0, 1.0])
        case "t":
            return not _are(words, [0.0, 0.0, 0.0])
    return False


def _are(words: list[str], values: list[float]) -> bool:
    try:
        return [float(word) for word in words] == values[: len(words)]
    except ValueError:
        return False
