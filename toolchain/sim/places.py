"""Names code addresses for people: by function and by source line."""

from functools import cached_property

from toolchain.objects.image import Image, ImageSymbol, symbol_in
from toolchain.support.source import Position


class Places:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._functions = image.functions()

    def position(self, pc: int) -> Position | None:
        return self._image.position_at(pc)

    def function(self, pc: int) -> ImageSymbol | None:
        return symbol_in(self._functions, pc)

    def name(self, pc: int) -> str:
        function = self.function(pc)
        return self._readable_names[function.name] if function else "??"

    @cached_property
    def _readable_names(self) -> dict[str, str]:
        from toolchain.support.demangle import demangle

        return demangle(function.name for function in self._functions)
