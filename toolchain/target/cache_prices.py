"""simtrax's tables of the area and energy of caches: dcacheparams.txt and icacheparams.txt."""

from collections.abc import Mapping

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.target.config import MAX_PRICE, Price

CachePrices = Mapping[tuple[int, int, int], Price]  # by the cache's bytes, its banks and a line's bytes


def read_cache_prices(path: str) -> CachePrices:
    """As on simtrax, any other line is a heading, and the first row for a cache counts."""
    prices: dict[tuple[int, int, int], Price] = {}
    for line in read_text(path).splitlines():
        try:
            size, banks, line_size, area, energy = line.split()[:5]
            key, price = (int(size), int(banks), int(line_size)), Price(float(area), float(energy))
        except ValueError:
            continue
        if 0 <= price.area <= MAX_PRICE and 0 <= price.energy <= MAX_PRICE:
            prices.setdefault(key, price)
    if not prices:
        raise ToolError(f"{path}: expected rows of a cache's bytes, banks, line bytes, area and energy")
    return prices
