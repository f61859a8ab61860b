"""Loads scenes from text, and reads them back from main memory as a program would."""

from typing import NamedTuple

from toolchain.scene.layout import lay_out
from toolchain.scene.load import load_scene
from toolchain.sim.settings import Settings

VIEW = "1 2 9  0 0 -2  0 1 0  0.5  -2 2 -1 1  4\n"
LIGHT = "1 5 -2.5\n"


class Loaded(NamedTuple):
    words: memoryview
    floats: memoryview
    contents: bytes
    messages: list[str]

    def triangles(self):
        """Each as its points, its material, its texture coordinates and its normals."""
        words, floats, found = self.words, self.floats, []
        for index in range(words[29]):
            start = words[28] + 11 * index
            assert words[start + 9] == index
            extras = (tuple(floats[words[header] + 9 * index :][:9]) for header in (30, 36))
            found.append((tuple(floats[start : start + 9]), words[start + 10], *extras))
        return found

    def texture(self, material=0, word=15):
        """Its height, width, channels and samples."""
        start = self.words[self.words[9] + 25 * material + word]
        height, width, channels = self.words[start : start + 3]
        return height, width, channels, list(self.words[start + 3 :][: height * width * channels])


def load(folder, files):
    """`files` has scene.obj, and may replace scene.view and scene.light or leave them out with None."""
    files = {"scene.view": VIEW, "scene.light": LIGHT, **files}
    for name, data in files.items():
        if data is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    paths = [
        str(folder / name) if files[name] is not None else None
        for name in ("scene.obj", "scene.view", "scene.light")
    ]
    diagnostics = []
    memory = lay_out(Settings(width=2, height=2).parameters, load_scene(*paths, diagnostics.append))
    messages = [each.render("").replace(f"{folder}/", "") for each in diagnostics]
    return Loaded(memory.words, memory.floats, memory.initial, messages)
