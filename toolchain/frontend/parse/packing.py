"""`#pragma pack`, in every form that gcc or clang obeys."""

from toolchain.frontend.preprocess.literals import integer_literal
from toolchain.frontend.preprocess.pragmas import words_of
from toolchain.support.reporter import CompileError, Reporter
from toolchain.support.tokens import Token

_ALIGNMENTS = (0, 1, 2, 4, 8, 16)


class Packing:
    def __init__(self, reporter: Reporter) -> None:
        self._reporter = reporter
        self.alignment = 0  # the most that a member may have, or 0 for no bound
        self._pushed: list[tuple[str | None, int]] = []  # each push's label, and the alignment before it

    def obey(self, pragma: Token) -> None:
        """Any other pragma is passed over."""
        words = words_of(pragma)
        if words and words[0].text == "pack":
            try:
                self._obey(pragma, self._arguments(pragma, words[1:]))
            except CompileError as error:
                self._reporter.recover(error)

    def _arguments(self, pragma: Token, words: list[Token]) -> list[str | int]:
        kinds = [word.kind for word in words]
        if kinds[:1] != ["("] or ")" not in kinds:
            raise _malformed(pragma)
        close = kinds.index(")")
        if any(kind != "," for kind in kinds[2:close:2]) or kinds[close - 1] == ",":
            raise _malformed(pragma)
        if words[close + 1 :]:
            self._reporter.warning(pragma, "pragmas", "extra tokens at the end of '#pragma pack'")
        return [self._argument(word) for word in words[1:close:2]]

    def _argument(self, word: Token) -> str | int:
        if word.kind == "identifier":
            return word.text
        literal = integer_literal(word, self._reporter, is_c23=False) if word.kind == "number" else None
        if literal is None or literal.value not in _ALIGNMENTS:
            raise CompileError(word, f"'#pragma pack' takes 1, 2, 4, 8 or 16, not '{word.text}'")
        return literal.value

    def _obey(self, pragma: Token, arguments: list[str | int]) -> None:
        action, *labels = [each for each in arguments if isinstance(each, str)] or [""]
        alignments = [each for each in arguments if isinstance(each, int)]
        if len(labels) > 1 or len(alignments) > 1 or (action and arguments[0] != action):
            raise _malformed(pragma)
        label = labels[0] if labels else None
        if action == "push":
            self._pushed.append((label, self.alignment))
        elif action == "pop":
            self._pop(pragma, label)
        elif not action:
            self.alignment = 0
        elif arguments != ["show"]:
            raise _malformed(pragma)
        if alignments:
            self.alignment = alignments[0]

    def _pop(self, pragma: Token, label: str | None) -> None:
        if label is None and not self._pushed:
            return self._reporter.warning(pragma, "pragmas", "'#pragma pack(pop)' has no matching push")
        while self._pushed:
            pushed_label, self.alignment = self._pushed.pop()
            if label in (None, pushed_label):
                return
        raise CompileError(pragma, f"'#pragma pack(pop, {label})' has no matching push")


def _malformed(pragma: Token) -> CompileError:
    return CompileError(pragma, "'#pragma pack' takes (), (N), (push[, NAME][, N]) or (pop[, NAME][, N])")
