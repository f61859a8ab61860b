"""clang's metadata for types, as debugging entries."""

from toolchain.llvm.metadata import Metadata, Node
from toolchain.support import debug_entries as dwarf
from toolchain.support.debug_entries import Entry, entry

_ENCODINGS = {
    "boolean": dwarf.BOOLEAN, "complex_float": dwarf.COMPLEX, "float": dwarf.FLOAT, "signed": dwarf.SIGNED,
    "signed_char": dwarf.SIGNED_CHAR, "unsigned_char": dwarf.UNSIGNED_CHAR,
}  # fmt: skip
_RECORDS = ("structure_type", "class_type", "union_type")
_POINTERS = ("pointer_type", "reference_type", "rvalue_reference_type")
_POINTER_SIZE = 4


class TypeEntries:
    """Types lead to each other without end, so each starts empty and `finish` fills them in a loop."""

    def __init__(self, metadata: Metadata, unit: Entry) -> None:
        self._metadata = metadata
        self._unit = unit
        self._made: dict[str, Entry] = {}
        self._unfilled: list[tuple[Entry, Node]] = []
        self.counted: list[tuple[Entry, str]] = []  # each range of an array, with the word for its count

    def of(self, reference: str) -> Entry | None:
        """None is `void`."""
        if reference not in self._made and (node := self._metadata.node(reference)).kind:
            self._made[reference] = self._add(Entry("typedef"))
            self._unfilled.append((self._made[reference], node))
        return self._made.get(reference)

    def size_of(self, reference: str) -> int:
        passed = set()
        while reference not in passed and not (node := self._metadata.node(reference)).number("size"):
            passed.add(reference)
            reference = node.word("baseType")
        return node.number("size") // 8

    def reference_to(self, target: Entry | None) -> Entry:
        return self._add(entry("reference_type", byte_size=_POINTER_SIZE, type=target))

    def finish(self) -> None:
        for made, node in self._unfilled:
            filled = self._described(node)
            made.tag, made.attributes, made.children = filled.tag, filled.attributes, filled.children

    def _add(self, made: Entry) -> Entry:
        self._unit.children.append(made)
        return made

    def _described(self, node: Node) -> Entry:
        tag, name, size = node.tag, node.text("name"), node.number("size") // 8
        if node.kind == "DISubroutineType":
            result, *parameters = self._metadata.items(node.word("types")) or ["null"]
            made = entry("subroutine_type", type=self.of(result), prototyped=True)
            made.children = [
                entry("formal_parameter", type=self.of(each)) for each in parameters if each != "null"
            ]
            return made
        if tag == "unspecified_type":
            return entry("pointer_type", byte_size=_POINTER_SIZE)
        if node.kind == "DIBasicType" or tag == "ptr_to_member_type":
            encoding = _ENCODINGS.get(node.word("encoding").removeprefix("DW_ATE_"), dwarf.UNSIGNED)
            return entry("base_type", name=name or "pointer to member", byte_size=size, encoding=encoding)
        base = self.of(node.word("baseType"))
        if tag in _POINTERS:
            return entry(tag, byte_size=_POINTER_SIZE, type=base)
        if node.kind != "DICompositeType":
            return entry(tag if tag in ("const_type", "volatile_type") else "typedef", name=name, type=base)
        parts = [self._metadata.node(each) for each in self._metadata.items(node.word("elements"))]
        if tag == "array_type":
            made = entry(tag, type=base, GNU_vector=node.has("DIFlagVector"))
            made.children = [entry("subrange_type", count=each.number("count") or None) for each in parts]
            self.counted += [
                (each, part.word("count")) for each, part in zip(made.children, parts, strict=True)
            ]
        elif tag == "enumeration_type":
            made = entry(tag, name=name, byte_size=size, type=base)
            made.children = [
                entry("enumerator", name=each.text("name"), const_value=each.integer("value"))
                for each in parts
            ]
        else:
            is_open = node.has("DIFlagFwdDecl")
            made = entry(
                tag if tag in _RECORDS else _RECORDS[0],
                name=name,
                declaration=is_open,
                byte_size=None if is_open else size,
            )
            made.children = [self._member(each) for each in parts if _is_stored(each)]
        return made

    def _member(self, node: Node) -> Entry:
        made = entry(node.tag, name=node.text("name"), type=self.of(node.word("baseType")))
        if node.has("DIFlagBitField"):
            made.attributes |= {"bit_size": node.number("size"), "data_bit_offset": node.number("offset")}
        else:
            made.attributes["data_member_location"] = node.number("offset") // 8
        return made


def _is_stored(part: Node) -> bool:
    """At a fixed offset, as a virtual base is not."""
    return (
        part.tag in ("member", "inheritance")
        and not part.has("DIFlagStaticMember")
        and not part.has("DIFlagVirtual")
    )
