"""The pragmas that the preprocessor obeys. Others go on, each as one token of the kind "pragma"."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from toolchain.frontend.preprocess.expansion import Expander
from toolchain.frontend.preprocess.lexer import lex_text, spell, unquote
from toolchain.frontend.preprocess.macros import Builtin, Macro, MacroTable
from toolchain.support.reporter import CompileError, Reporter, note
from toolchain.support.tokens import Source, Token
from toolchain.support.warnings import WarningPolicy

_KNOWN = {
    "GCC", "STDC", "align", "clang", "endregion", "float_control", "ms_struct", "nounroll", "options", "pack",
    "redefine_extname", "region", "scalar_storage_order", "unroll", "weak",
}  # fmt: skip
_DIAGNOSTIC_FLAGS = {"ignored": ("-Wno-",), "warning": ("-W", "-Wno-error="), "error": ("-Werror=",)}
_EXPANDED = ("pack", "redefine_extname", "message", "unroll", "GCC unroll")


class Pragmas:
    def __init__(self, macros: MacroTable, expander: Expander, reporter: Reporter) -> None:
        self._macros = macros
        self._expander = expander
        self._reporter = reporter
        self._poisoned: set[str] = set()
        self._once: set[str] = set()
        self._pushed_macros: dict[str, list[Macro | Builtin | str | None]] = {}
        self._pushed_policies: list[WarningPolicy] = []
        self._policy = reporter.policy
        self._policy_changes: dict[Token, WarningPolicy] = {}  # by the pragmas in the text being expanded

    def forbids_including(self, path: str) -> bool:
        return bool(self._once) and os.path.realpath(path) in self._once

    def refuse_poisoned(self, tokens: list[Token]) -> None:
        for token in tokens if self._poisoned else ():
            if token.text in self._poisoned:
                self._reporter.error(token, f"'{token.text}' is forbidden by '#pragma GCC poison'")

    def obey(self, place: Token, tokens: list[Token]) -> list[Token]:
        """Returns what is left of the pragma for the output."""
        for length in (1, 2):
            if " ".join(token.text for token in tokens[:length]) in _EXPANDED and tokens[length:]:
                tokens = [*tokens[:length], *self._expander.expand_argument(tokens[length:])]
        strings = [unquote(token.text) for token in tokens if token.kind == "string"]
        passed_on = place.with_text("pragma", f"#pragma {spell(tokens)}")
        match [token.text for token in tokens]:
            case ["once", *_]:
                self._once.add(os.path.realpath(place.outermost.source.name))
                return []
            case ["push_macro" | "pop_macro" as action, *operands]:
                if len(operands) != 3 or not strings or (operands[0], operands[2]) != ("(", ")"):
                    raise CompileError(place, f"'#pragma {action}' expects a macro's name as (\"NAME\")")
                self._move_macro(strings[0], is_push=action == "push_macro")
                return []
            case ["GCC" | "clang", "system_header"]:
                place.outermost.source.is_system |= place.outermost.source.included_at is not None
                return []
            case ["GCC" | "clang", "poison", *names]:
                self._poisoned.update(names)
                return []
            case ["GCC", "error", *_]:
                raise CompileError(place, "".join(strings))
            case ["GCC", "warning", *_]:
                self._reporter.warning(place, "", "".join(strings))
                return []
            case ["GCC", "diagnostic", action, *_]:
                self._change_warnings(action, "".join(strings).removeprefix("-W"))
                self._reporter.change_policy(place, self._policy)
                self._policy_changes[passed_on] = self._policy
            case ["message", *_]:
                self._reporter.add(note(place, f"#pragma message: {''.join(strings)}"))
            case ["omp", "simd", *_]:
                pass
            case [name, *_] if name not in _KNOWN:
                self._reporter.warning(place, "unknown-pragmas", f"ignoring '#pragma {name}'")
        return [passed_on]

    @contextmanager
    def pinning_policies(self, output: list[Token]) -> Iterator[None]:
        """Macros reorder text, so a place cannot tell which side of a `_Pragma` a new token ends up on."""
        start, policy = len(output), self._policy
        self._policy_changes.clear()
        yield
        for index in range(start, len(output)) if self._policy_changes else ():
            token = output[index]
            policy = self._policy_changes.get(token, policy)
            output[index] = token.with_text(token.kind, token.text)  # an argument may be used on both sides
            self._reporter.pin_policy(output[index], policy)

    def _move_macro(self, name: str, is_push: bool) -> None:
        stack = self._pushed_macros.setdefault(name, [])
        if is_push:
            stack.append(self._macros.get(name))
        elif stack:
            self._macros.pop(name, None)
            if (saved := stack.pop()) is not None:
                self._macros[name] = saved

    def _change_warnings(self, action: str, name: str) -> None:
        if action == "push":
            self._pushed_policies.append(self._policy)
        elif action == "pop":
            self._policy = self._pushed_policies.pop() if self._pushed_policies else self._reporter.policy
        elif action in _DIAGNOSTIC_FLAGS and name:
            self._policy = self._policy.with_flags(flag + name for flag in _DIAGNOSTIC_FLAGS[action])


def words_of(pragma: Token) -> list[Token]:
    """What follows `#pragma` in a token that `obey` has passed on. Each word stands at the pragma's place."""
    words = lex_text(pragma.text, Source("<pragma>", pragma.text))[2:]
    return [pragma.with_text(word.kind, word.text) for word in words]
