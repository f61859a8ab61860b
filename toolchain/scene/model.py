"""A scene as its files describe it. Every coordinate is exact in single precision."""

from collections.abc import Callable
from typing import NamedTuple

from toolchain.support.diagnostics import Diagnostic

Vector = tuple[float, ...]  # of three
Warn = Callable[[Diagnostic], object]

ORIGIN: Vector = (0.0, 0.0, 0.0)


class Corner(NamedTuple):
    point: Vector
    texture_coordinates: Vector
    normal: Vector


class Triangle(NamedTuple):
    a: Corner
    b: Corner
    c: Corner
    material: int


class Texture(NamedTuple):
    width: int
    height: int
    channels: int  # grey; red, green and blue; or alpha and those three
    samples: bytes  # bottom row first


class Map(NamedTuple):
    """A material's use of a texture."""

    texture: Texture | None = None
    transform: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)  # the scale and the offset, each in u and v


class Optics(NamedTuple):
    """What a path tracer needs of a material, and simtrax's record has no place for."""

    emission: Vector = ORIGIN  # Ke
    shininess: float = 0.0  # Ns
    opacity: float = 1.0  # d
    transmission: Vector = (1.0, 1.0, 1.0)  # Tf
    refraction: float = 1.0  # Ni

    @property
    def words(self) -> tuple[float, ...]:
        return (*self.emission, self.shininess, self.opacity, *self.transmission, self.refraction)


class Material(NamedTuple):
    name: str
    illumination: int = 0
    colours: tuple[Vector, ...] = (ORIGIN,) * 3  # ambient, diffuse and specular
    maps: tuple[Map, ...] = (Map(),) * 3
    optics: Optics = Optics()


GREY = Material("", colours=((0.78,) * 3,) * 3)  # simtrax adds it after a model's own


class View(NamedTuple):
    eye: Vector
    gaze: Vector
    up: Vector
    aperture: float
    left: float
    right: float
    bottom: float
    top: float
    distance: float


class Scene(NamedTuple):
    triangles: list[Triangle]
    materials: list[Material]
    view: View
    light: Vector
    files: list[str]  # all that were read
