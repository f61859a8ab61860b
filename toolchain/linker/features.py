"""The target features of a link: the strictest that any object asks for."""

from collections.abc import Iterable

from toolchain.linker.inputs import Input, ObjectInput
from toolchain.target.features import ARCHITECTURES, Features

_ANY = Features()


def strictest_features(inputs: Iterable[Input], chosen: Features = _ANY) -> Features:
    """A library that keeps to few registers does so to fit any program, so it sets no limit.

    Tuning restricts nothing: the first that the options or the program's own objects have is kept. Code for a
    machine runs on any that extends it, so the link's has every instruction that some object's has.
    """
    objects = [each for each in inputs if isinstance(each, ObjectInput)]
    every = [chosen, *(each.object.features for each in objects)]
    own = [chosen, *(each.object.features for each in objects if not each.is_member)]
    tunings = [features.tuning for features in own if features.tuning != _ANY.tuning]
    strictest = Features(
        barrel_shift=all(features.barrel_shift for features in every),
        hard_float=all(features.hard_float for features in every),
        registers=min(features.registers for features in own),
        tuning=tunings[0] if tunings else _ANY.tuning,
        architecture=max((features.architecture for features in every), key=ARCHITECTURES.index),
    )
    if any(features.extension for features in every):
        from toolchain.linker.extensions import merged_extension

        owners = ["the link's -march", *(each.name for each in objects)]
        strictest = strictest._replace(extension=merged_extension(zip(owners, every, strict=True)))
    return strictest.with_operand_lists(each for features in every for each in features.operand_lists)
