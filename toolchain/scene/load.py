"""Loads a scene from a model, a view file and a light file."""

import os

from toolchain.scene.model import Scene, Vector, Warn
from toolchain.scene.obj import read_obj
from toolchain.scene.view import read_light, read_view, view_of
from toolchain.support.diagnostics import Diagnostic, ToolError

_OTHER_FORMATS = (".objl", ".iw", ".ply", ".stl", ".fbx", ".gltf", ".glb", ".3ds", ".dae", ".blend", ".off")


def load_scene(
    model_path: str,
    view_path: str | None = None,
    light_path: str | None = None,
    warn: Warn = lambda diagnostic: None,
    aspect: float = 1.0,
) -> Scene:
    """`aspect` is the picture's width over its height, for a view that we choose."""
    if (suffix := os.path.splitext(model_path)[1].lower()) in _OTHER_FORMATS:
        raise ToolError(f"{model_path}: {suffix} models are not supported; convert it to Wavefront OBJ")
    view = read_view(view_path, warn) if view_path else None
    light = read_light(light_path, warn) if light_path else None
    model = read_obj(model_path, warn)
    if view is None:
        view = view_of(model.triangles, aspect)
        numbers = "  ".join(map(_spelt, (view.eye, view.gaze, view.up, view[3:])))
        warn(Diagnostic("note", f"no --view-file, so using a view that shows the whole model: {numbers}"))
    if light is None:
        light = view.eye
        warn(Diagnostic("note", f"no --light-file, so the light is at the camera: {_spelt(light)}"))
    files = model.files + [path for path in (view_path, light_path) if path]
    return Scene(model.triangles, model.materials, view, light, files)


def _spelt(numbers: Vector) -> str:
    return " ".join(f"{number:.6g}" for number in numbers)
