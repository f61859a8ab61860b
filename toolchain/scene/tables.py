"""The two tables that simtrax puts into main memory for every program."""

from array import array
from functools import cache

# From Ken Perlin's reference implementation of improved noise (2002).
PERLIN_PERMUTATION = bytes.fromhex(
    "97a0895b5a0f830dc95f6035c2e907e18c24671e458e086325f0150a17be0694"
    "f778ea4b001ac53e5efcdbcb75230b2039b12158ed953857ae147d88aba844af"
    "4aa547868b301ba64d929ee7536fe57a3cd385e6dc695c29372ef528f4668f36"
    "41193fa101d85049d14c84bbd05912a9c8c4878274bc9f56a4646dc6adba0340"
    "34d9e2fa7c7b05ca2693767eff5255d4cfce3be32f103a11b6bd1c2adfb7aad5"
    "77f898022c9aa346dd99659ba72bac09811627fd13626c6e4f71e0e8b2b97068"
    "daf661e4fb22f2c1eed2900cbfb3a2f1513391ebf90eef6b31c0d61fb5c76a9d"
    "b854ccb07379322d7f0496fe8aeccd5dde72431d1848f38d80c34e42d73d9cb4"
)

_HAMMERSLEY_POINTS = 64
_HAMMERSLEY_BASES = (2, 3, 5, 7, 11, 13, 17)


@cache
def hammersley_points() -> tuple[float, ...]:
    """Eight coordinates for each point, with Faure's scrambling, to the six digits that simtrax has."""
    scramblings = [_faure_permutation(base) for base in _HAMMERSLEY_BASES]
    coordinates = []
    for index in range(_HAMMERSLEY_POINTS):
        coordinates += [index / _HAMMERSLEY_POINTS, *(_radical_inverse(index, each) for each in scramblings)]
    return tuple(float(f"{coordinate:.6g}") for coordinate in coordinates)


def _radical_inverse(index: int, scrambling: list[int]) -> float:
    """In single precision, on which the sixth digit can depend."""
    value, weight = array("f", [0.0]), array("f", [1.0])
    while index:
        index, digit = divmod(index, len(scrambling))
        weight[0] /= len(scrambling)
        value[0] += scrambling[digit] * weight[0]
    return value[0]


def _faure_permutation(base: int) -> list[int]:
    if base == 1:
        return [0]
    middle = base // 2
    if base % 2 == 0:
        return [2 * digit + odd for odd in (0, 1) for digit in _faure_permutation(middle)]
    others = [digit + (digit >= middle) for digit in _faure_permutation(base - 1)]
    return [*others[:middle], middle, *others[middle:]]
