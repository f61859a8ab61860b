"""The calls that a thread is in, kept beside it for backtraces: they need no help from the code."""

from toolchain.sim.core.places import Places

MAX_DEPTH = 1 << 16
RETURN_DISTANCE = 2  # from a call to the instruction after its delay slot


class CallStack:
    def __init__(self, places: Places) -> None:
        self.sites: list[int] = []  # the call instructions, outermost first
        self._places = places

    def enter(self, site: int, target: int) -> None:
        self.sites.append(site)

    def jump(self, site: int, target: int) -> None:
        """A call that has become a jump leaves no frame."""

    def leave(self, target: int) -> None:
        sites = self.sites
        if sites and sites[-1] + RETURN_DISTANCE == target:
            del sites[-1]
            return
        # As after longjmp: leave the latest call that the target's function made.
        function = self._places.function(target)
        for depth in range(len(sites) - 1, -1, -1):
            if self._places.function(sites[depth]) is function:
                del sites[depth:]
                return

    def limit_depth(self) -> None:
        """Hand-written code may use a call as a jump, and never return."""
        del self.sites[:-MAX_DEPTH]
