"""Link-time optimisation: joining the modules that `-flto` objects carry."""

from collections.abc import Collection, Sequence

from toolchain.ir.module import Module


def merge(modules: Sequence[Module], needed: Collection[str]) -> Module:
    """One module from several. A definition whose name is not in `needed` becomes internal."""
    raise NotImplementedError
