"""What the model of contention counts."""

from attrs import define, frozen


@define
class CoreCounts:
    """Each cycle's attempt by each thread ends in one of the first six ways."""

    issues: int = 0
    idle_issues: int = 0  # of NOP and PROF, which simtrax leaves out of its issue rate
    fetch_conflicts: int = 0
    data_stalls: int = 0
    resource_conflicts: int = 0
    halted: int = 0
    end: int = 0  # the cycle after that in which the core halted, or 0 while it runs


@define
class CacheCounts:
    """A store is a miss. Conflicts and stalls count attempts, and the others what issued."""

    accesses: int = 0
    hits: int = 0
    misses: int = 0
    stores: int = 0
    bank_conflicts: int = 0
    hits_under_miss: int = 0  # in an L1
    bandwidth_stalls: int = 0  # in an L2


@frozen
class Counts:
    """Those of each address are in the chip's `timing`."""

    cores: list[CoreCounts]
    l1s: list[CacheCounts]
    l2s: list[CacheCounts]
