"""The resolved objects as one graph of sections, and which of them a program needs."""

from collections.abc import Iterator

from attrs import Factory

from toolchain.linker.options import LinkOptions
from toolchain.linker.resolve import Definition, Resolution
from toolchain.objects.object_file import COMMON, Section, SectionKind, Symbol
from toolchain.support.diagnostics import ToolError
from toolchain.support.records import record


@record
class Piece:
    """One input section."""

    file: int
    section: Section
    symbols: list[Symbol] = Factory(list)  # the named ones in it, but for those that another object replaced
    is_live: bool = False
    address: int = 0

    @property
    def is_named_data(self) -> bool:
        return self.section.kind in ("rodata", "data", "bss") and self.section.name.isidentifier()

    def align(self, alignment: int) -> None:
        self.section = self.section._replace(alignment=max(self.section.alignment, alignment))


class Program:
    def __init__(self, resolution: Resolution) -> None:
        self.objects = resolution.objects
        self.definitions = dict(resolution.definitions)
        self.entry = resolution.entry
        self.kept: list[Piece] = []  # though nothing refers to them
        self._pieces = [
            [Piece(file, section) for section in each.object.sections]
            for file, each in enumerate(self.objects)
        ]
        self._allocate_commons()
        self._replaced: set[Piece] = set()
        for file, each in enumerate(self.objects):
            for symbol in each.object.symbols:
                if symbol.name and (piece := self.piece_of(Definition(file, symbol))):
                    if symbol.binding == "local":
                        piece.symbols.append(symbol)
                    elif self.definitions.get(symbol.name) != (file, symbol):
                        self._replaced.add(piece)
        for definition in self.definitions.values():
            if piece := self.piece_of(definition):
                piece.symbols.append(definition.symbol)

    def _allocate_commons(self) -> None:
        for file, symbol in self.definitions.values():
            if symbol.section == COMMON:
                self._allocate(file, symbol)

    def _allocate(self, file: int, common: Symbol) -> Piece:
        pieces = self._pieces[file]
        self.definitions[common.name] = Definition(file, common._replace(section=len(pieces), value=0))
        pieces.append(Piece(file, Section(f".bss.{common.name}", "bss", b"", common.size, common.value)))
        return pieces[-1]

    def add_variable(self, name: str, file: int, size: int) -> None:
        """A live one of whole words, which starts as zero."""
        piece = self._allocate(file, Symbol(name, COMMON, 4, size, "global", "object"))
        piece.symbols.append(self.definitions[name].symbol)
        piece.is_live = True

    def pieces(self) -> Iterator[Piece]:
        return (piece for of_file in self._pieces for piece in of_file)

    def live(self, kind: SectionKind) -> list[Piece]:
        return [piece for piece in self.pieces() if piece.is_live and piece.section.kind == kind]

    def live_uses(self) -> dict[str, list[Piece]]:
        """For each name, the piece of each relocation that refers to it."""
        uses: dict[str, list[Piece]] = {}
        for piece in self.pieces():
            symbols = self.objects[piece.file].object.symbols
            for _, index, _ in piece.section.relocations if piece.is_live else ():
                uses.setdefault(symbols[index].name, []).append(piece)
        return uses

    def live_address(self, name: str, *kinds: SectionKind) -> int | None:
        """That of a global symbol, if it is kept and in such a section."""
        piece = self.piece_of(self.definitions.get(name))
        is_there = piece and piece.is_live and piece.section.kind in kinds
        return self.address_of(self.definitions[name]) if is_there else None

    def piece_of(self, definition: Definition | None) -> Piece | None:
        if definition is None or definition.symbol.section < 0:
            return None
        return self._pieces[definition.file][definition.symbol.section]

    def index_of(self, piece: Piece) -> int:
        """Among its object's sections."""
        return self._pieces[piece.file].index(piece)

    def target(self, piece: Piece, index: int) -> Definition:
        """What a relocation's symbol means. It is the symbol itself if that is local, or defined nowhere."""
        symbol = self.objects[piece.file].object.symbols[index]
        if symbol.binding != "local" and symbol.name in self.definitions:
            return self.definitions[symbol.name]
        return Definition(piece.file, symbol)

    def address_of(self, definition: Definition) -> int:
        piece = self.piece_of(definition)
        return ((piece.address if piece else 0) + definition.symbol.value) & 0xFFFFFFFF

    def is_whole_program(self, piece: Piece) -> bool:
        return self.objects[piece.file].object.whole_program

    def exit_function(self) -> Definition | None:
        """`exit`, if it is linked. A program's own variable may have that name."""
        definition = self.definitions.get("exit")
        piece = self.piece_of(definition)
        return definition if self.entry and piece and piece.section.kind == "code" else None

    def mark_live(self, options: LinkOptions) -> None:
        named = [self.definitions.get(name) for name in (self.entry, *options.kept_names())]
        work = [self.piece_of(definition) for definition in (*named, self.exit_function())]
        work += self.kept
        work += [piece for piece in self.pieces() if self._is_root(piece, options)]
        while work:
            piece = work.pop()
            if piece and not piece.is_live and piece.section.kind != "note":
                piece.is_live = True
                for relocation in piece.section.relocations:
                    work.append(self._loaded_target(piece, relocation.symbol))

    def _loaded_target(self, piece: Piece, index: int) -> Piece | None:
        target = self.piece_of(self.target(piece, index))
        if target and target.section.kind == "note":
            raise ToolError(
                f"{self.objects[piece.file].name}: section '{piece.section.name}' refers to section "
                f"'{target.section.name}', which is not loaded"
            )
        return target

    def _is_root(self, piece: Piece, options: LinkOptions) -> bool:
        if piece.section.kind in ("init", "fini") or self.is_whole_program(piece):
            return True
        # Even when all else is kept, a second copy of an inline function or a vtable is not.
        is_copy = piece in self._replaced and all(each.binding == "local" for each in piece.symbols)
        return not options.gc_sections and not is_copy

    def relocated(self, piece: Piece) -> bytes:
        """A section's bytes, once every piece has its address."""
        data = bytearray(piece.section.data)
        for offset, index, subtract in piece.section.relocations:
            address = self.address_of(self.target(piece, index))
            word = int.from_bytes(data[offset : offset + 4], "little") + (-address if subtract else address)
            data[offset : offset + 4] = (word & 0xFFFFFFFF).to_bytes(4, "little")
        return bytes(data)
