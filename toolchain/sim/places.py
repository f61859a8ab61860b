"""Names code addresses for people: by function and by source line."""

from bisect import bisect_right
from functools import cached_property

from toolchain.objects.image import Image, ImageSymbol
from toolchain.support.source import Position


class Places:
    def __init__(self, image: Image) -> None:
        self._image = image

    def position(self, pc: int) -> Position | None:
        return self._image.position_at(pc)

    def function(self, pc: int) -> ImageSymbol | None:
        index = bisect_right(self._functions, pc, key=lambda function: function.address) - 1
        if index < 0:
            return None
        function = self._functions[index]
        return function if pc < function.address + (function.size or len(self._image.code)) else None

    def name(self, pc: int) -> str:
        function = self.function(pc)
        return self._readable_names[function.name] if function else "??"

    @cached_property
    def _functions(self) -> list[ImageSymbol]:
        """Old assembly gives no sizes, and then each label stands for a function."""
        return self._image.functions() or [each for each in self._image.symbols if each.section == ".text"]

    @cached_property
    def _readable_names(self) -> dict[str, str]:
        from toolchain.support.demangle import demangle

        return demangle(function.name for function in self._functions)
