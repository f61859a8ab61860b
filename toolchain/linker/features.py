"""The target features of a link: the strictest that any object asks for."""

from collections.abc import Iterable

from toolchain.linker.inputs import Input, ObjectInput
from toolchain.target.features import Features

_ANY = Features()


def strictest_features(inputs: Iterable[Input], chosen: Features = _ANY) -> Features:
    """A library that keeps to few registers does so to fit any program, so it sets no limit.

    Tuning restricts nothing: the first that the options or the program's own objects have is kept.
    """
    objects = [each for each in inputs if isinstance(each, ObjectInput)]
    every = [chosen, *(each.object.features for each in objects)]
    own = [chosen, *(each.object.features for each in objects if not each.is_member)]
    tunings = [features.tuning for features in own if features.tuning != _ANY.tuning]
    return Features(
        barrel_shift=all(features.barrel_shift for features in every),
        hard_float=all(features.hard_float for features in every),
        registers=min(features.registers for features in own),
        tuning=tunings[0] if tunings else _ANY.tuning,
    )
