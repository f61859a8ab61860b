"""A chip's area and a run's energy, as simtrax 2016 reckons them. A part whose price is unknown is None."""

from collections.abc import Mapping

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.op import meaning_on
from toolchain.sim.timing.counts import CacheCounts, Counts
from toolchain.sim.timing.demands import is_idle
from toolchain.support.floats import from_float, to_float
from toolchain.target.cache_prices import CachePrices
from toolchain.target.config import USUAL_PRICES, CacheConfig, Price
from toolchain.target.instruction import Instruction
from toolchain.target.units import SQUARE_ROOT, Unit

_FREE = Price(0, 0)
_LOCAL_STORE = Price(0.01396329, 0.00692867)
_REGISTER_FILE = Price(0.0147665, 0.00789613)
_REGISTER_ACCESSES = 3  # by each instruction
_ICACHE_BYTES, _ICACHE_LINE_BYTES = 4096, 4
_SURCHARGE = 1e-6  # simtrax counts the area on a unit's line a second time, as if it were in µm²

Parts = dict[str, float | None]


class Prices:
    def __init__(
        self, chip: Chip, dcaches: CachePrices | None, icaches: CachePrices | None, ignores_dcache_area: bool
    ) -> None:
        self._chip = chip
        self._dcaches = dcaches
        self._ignores_dcache_area = ignores_dcache_area
        self._config = config = chip.timing.config
        self._l1 = self._data_cache("L1", config.l1)
        self._l2 = self._data_cache("L2", config.l2)
        icache = (_ICACHE_BYTES, chip.shape.icache_banks, _ICACHE_LINE_BYTES)
        self._icache = _looked_up(icaches, icache)

    def area(self) -> Parts:
        """In mm². Products are rounded to single precision wherever simtrax's are, so the digits agree."""
        shape = self._chip.shape
        cores = shape.cores * shape.l2s
        l1, l2 = (_FREE, _FREE) if self._ignores_dcache_area else (self._l1, self._l2)
        return {
            "units": sum(map(self._unit_area, self._chip.machine.units.values())) * cores,
            "l1": _product(l1.area, shape.cores, shape.l2s) if l1 else None,
            "l2": _product(l2.area) * shape.l2s if l2 else None,
            "icaches": _product(self._icache.area, shape.icaches, shape.cores, shape.l2s)
            if self._icache
            else None,
            "local_stores": _product(_LOCAL_STORE.area * shape.processors, shape.cores, shape.l2s),
            "registers": _product(_REGISTER_FILE.area, shape.processors, shape.cores, shape.l2s),
        }

    def energy(self, issued: Mapping[Instruction, int], counts: Counts) -> Parts:
        """In nJ."""
        machine = self._chip.machine
        total = sum(issued.values())
        local = _LOCAL_STORE.energy * sum(count for row, count in issued.items() if row.access_bytes)
        working = [row for row in issued if row.units and not is_idle(meaning_on(machine, row))]
        units = sum(issued[row] * self._unit(machine.units[row.units[0]]).energy for row in working)
        return {
            "units": units + local,  # simtrax charges the local stores here too
            "l1": self._l1.energy * _loads(counts.l1s) if self._l1 else None,
            "l2": self._l2.energy * _loads(counts.l2s) if self._l2 else None,
            "icaches": self._icache.energy * total if self._icache else None,
            "local_stores": local,
            "registers": _REGISTER_FILE.energy
            * _REGISTER_ACCESSES
            * (total - issued.get(machine.roles.nop, 0)),
        }

    def _unit(self, unit: Unit) -> Price:
        """A machine file's figures come before the configuration's, and those before simtrax's own."""
        if unit.name == "L1":
            return _FREE
        usual = self._config.prices.get(unit.name) or USUAL_PRICES.get(unit.name, _FREE)
        return Price(
            usual.area if unit.area is None else unit.area,
            usual.energy if unit.energy is None else unit.energy,
        )

    def _unit_area(self, unit: Unit) -> float:
        if unit.name == SQUARE_ROOT and unit.area is None:  # the divider's area covers it
            return 0
        area = _product(self._unit(unit).area, unit.count)
        return area * (1 + _SURCHARGE) if unit.name in self._config.prices else area

    def _data_cache(self, name: str, cache: CacheConfig) -> Price | None:
        if cache.is_off:
            return _FREE
        key = (4 * cache.words, cache.banks, 4 << cache.line_shift)
        return self._config.prices.get(name) or _looked_up(self._dcaches, key)


def _looked_up(prices: CachePrices | None, key: tuple[int, int, int]) -> Price | None:
    return prices.get(key) if prices else None


def _loads(caches: list[CacheCounts]) -> int:
    return sum(each.accesses - each.stores for each in caches)


def _product(*factors: float) -> float:
    product = 1.0
    for factor in factors:
        product = to_float(from_float(product * factor, 32), 32)
    return product
