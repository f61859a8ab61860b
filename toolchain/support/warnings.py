"""The named warnings, and what gcc's `-W` flags make of each."""

from collections.abc import Iterable

from toolchain.support.diagnostics import Severity

# The group that each warning follows, or None if it is simply off. Any other name is on by default.
GROUP_OF = {
    "absolute-value": "all",
    "double-promotion": "all",
    "empty-body": "all",
    "format": "all",
    "format-extra-args": "format",
    "main": "all",
    "pointer-sign": "all",
    "parentheses": "all",
    "return-type": "all",
    "uninitialized": "all",
    "maybe-uninitialized": "uninitialized",
    "unknown-pragmas": "all",
    "unused": "all",
    "unused-but-set-variable": "unused",
    "unused-function": "unused",
    "unused-label": "unused",
    "unused-value": "unused",
    "unused-variable": "unused",
    "word-address": "all",
    "sign-compare": "extra",
    "unused-parameter": "extra",
    "long-long": "pedantic",
    "variadic-macros": "pedantic",
    "implicit-function-declaration": "implicit",
    "implicit-int": "implicit",
    "all": None,
    "extra": None,
    "pedantic": None,
    "shadow": None,
    "undef": None,
    "vla": None,
}


class WarningPolicy:
    """Built from the flags as typed: `-w -Wall -Werror -Wno-NAME -Werror=NAME -pedantic-errors`..."""

    def __init__(self, flags: Iterable[str] = ()) -> None:
        self.silent = False
        self.pedantic_errors = False
        self._all_are_errors = False
        self._enabled: dict[str, bool] = {}
        self._is_error: dict[str, bool] = {}
        self._flags = tuple(flags)
        for flag in self._flags:
            self._apply(flag)

    def with_flags(self, flags: Iterable[str]) -> "WarningPolicy":
        # Only the last of a repeated flag matters, and dropping the others keeps the list short.
        return WarningPolicy(reversed(dict.fromkeys(reversed((*self._flags, *flags)))))

    def _apply(self, flag: str) -> None:
        if flag == "-w":
            self.silent = True
        elif flag in ("-pedantic", "-pedantic-errors"):
            self._enabled["pedantic"] = True
            self.pedantic_errors |= flag == "-pedantic-errors"
        else:
            wanted = not flag.startswith("-Wno-")
            name, _, value = flag.removeprefix("-W").removeprefix("no-").partition("=")
            if name != "error":
                self._enabled[name or "extra"] = wanted and value != "0"
            elif not value:
                self._all_are_errors = wanted
            else:
                self._is_error[value] = wanted
                if wanted:
                    self._enabled[value] = True

    def is_enabled(self, name: str) -> bool:
        if name in self._enabled:
            return self._enabled[name]
        if name not in GROUP_OF:
            return True
        group = GROUP_OF[name]
        return group is not None and self.is_enabled(group)

    def severity(self, name: str, breaks_standard: bool) -> Severity | None:
        """What the warning becomes, or None if it is not wanted."""
        if self.silent or not self.is_enabled(name):
            return None
        by_default = self._all_are_errors or (breaks_standard and self.pedantic_errors)
        return "error" if self._is_error.get(name, by_default) else "warning"
