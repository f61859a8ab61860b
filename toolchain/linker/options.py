"""What a user may ask of a link."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.objects.image import DEFAULT_LOCAL_SIZE
from toolchain.target.features import Features


class Defsym(NamedTuple):
    """`--defsym name=base+offset`. Without a base the symbol is a plain number."""

    name: str
    offset: int
    base: str = ""


class LinkOptions(NamedTuple):
    entry: str = ""
    undefined: Sequence[str] = ()  # to be extracted and kept, though nothing refers to them
    defsyms: Sequence[Defsym] = ()
    local_size: int = DEFAULT_LOCAL_SIZE
    gc_sections: bool = True
    features: Features = Features()  # the objects may be stricter
    wrapped: Sequence[str] = ()  # --wrap

    def redirections(self) -> dict[str, str]:
        """What an undefined symbol of each name refers to instead."""
        to_wrappers = {name: f"__wrap_{name}" for name in self.wrapped}
        return to_wrappers | {f"__real_{name}": name for name in self.wrapped}

    def kept_names(self) -> list[str]:
        """The symbols that these options refer to."""
        names = [self.entry, *self.undefined, *(defsym.base for defsym in self.defsyms)]
        return [name for name in names if name]
