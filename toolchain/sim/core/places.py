"""Names code addresses for people: by function and by source line."""

from functools import cached_property
from typing import NamedTuple

from toolchain.objects.image import VENEER_SUFFIX, Image, ImageSymbol, symbol_in
from toolchain.support.source import Position


class Frame(NamedTuple):
    function: str  # empty if it is not known
    position: Position | None


class Places:
    def __init__(self, image: Image) -> None:
        self.image = image
        self._functions = image.functions()
        self._by_veneer = {function.name + VENEER_SUFFIX: function for function in self._functions}

    def position(self, pc: int) -> Position | None:
        return self.image.position_at(pc)

    def function(self, pc: int) -> ImageSymbol | None:
        """A veneer counts as part of the function that it guards."""
        symbol = symbol_in(self._functions, pc)
        return symbol and self._by_veneer.get(symbol.name, symbol)

    def name(self, pc: int) -> str:
        function = self.function(pc)
        return self._readable_names[function.name] if function else "??"

    def has_lines(self, pc: int) -> bool:
        """Whether its function was compiled with -g, as the libraries are not."""
        return self.function(pc) in self._functions_with_lines

    def frames(self, pc: int) -> list[Frame]:
        """The calls that were inlined at an address, innermost first, and then the function that holds it."""
        position, function = self.position(pc), self.function(pc)
        calls = position.inlined if position else ()
        names = [self._readable_names[call.function] for call in calls]
        names.append(self.name(pc) if function else "")
        positions = [position, *(call.site for call in calls)]
        return list(map(Frame, names, positions))

    @cached_property
    def _functions_with_lines(self) -> set[ImageSymbol | None]:
        return {self.function(address) for address, position in self.image.lines if position}

    @cached_property
    def _readable_names(self) -> dict[str, str]:
        from toolchain.support.demangle import demangle

        inlined = (call.function for _, at in self.image.lines if at for call in at.inlined)
        return demangle([*(function.name for function in self._functions), *inlined])
