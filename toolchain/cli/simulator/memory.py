"""Main memory, as trax-sim's flags describe it."""

import argparse
from typing import TYPE_CHECKING

from toolchain.cli.common import note, report
from toolchain.scene import layout
from toolchain.scene.memory import MainMemory
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import protect, read_bytes

if TYPE_CHECKING:
    from toolchain.scene.model import Scene


class MemoryLoader:
    """It reads each scene once, and so warns of it once."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._scenes: dict[tuple[object, ...], Scene | None] = {}

    def load(self, options: argparse.Namespace, settings: Settings) -> MainMemory:
        data = [read_bytes(path) for path in options.data]
        if options.load_mem_file:
            return _load_dump(options, settings, data)
        key = (options.model, options.view_file, options.light_file, settings.width / settings.height)
        if key not in self._scenes:
            self._scenes[key] = self._load_scene(*key)
        return layout.lay_out(settings.parameters, self._scenes[key], data)

    def _load_scene(
        self, model: str | None, view: str | None, light: str | None, aspect: float
    ) -> "Scene | None":
        if not model:
            if view or light:
                note(self._command, f"ignoring {view or light}: there is no --model")
            return None
        from toolchain.scene.load import load_scene

        scene = load_scene(model, view, light, lambda diagnostic: report(self._command, [diagnostic]), aspect)
        protect(scene.files)
        return scene


def _load_dump(options: argparse.Namespace, settings: Settings, data: list[bytes]) -> MainMemory:
    memory = layout.load_dump(options.mem_file, settings.parameters, data)
    if (options.width or memory.width, options.height or memory.height) != (memory.width, memory.height):
        size = f"{memory.width} by {memory.height}"
        raise ToolError(
            f"--width and --height cannot change the picture in {options.mem_file}, which is {size}"
        )
    layout.change_header(memory, options.num_samples, options.ray_depth, options.epsilon)
    return memory
