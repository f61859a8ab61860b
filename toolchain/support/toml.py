"""Reads TOML files, and refuses what is wrong in them by its key."""

import os
import tomllib
from collections.abc import Collection
from typing import Any, NoReturn

from attrs import frozen

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.support.source import Position
from toolchain.support.spelling import did_you_mean

_KINDS = {str: "a string", dict: "a table", list: "a list", int: "a whole number", float: "a number"}


@frozen
class Table:
    path: str
    name: str  # dotted, and empty for the whole file
    values: dict[str, Any]

    def fail(self, message: str) -> NoReturn:
        raise ToolError(f"in [{self.name}]: {message}" if self.name else message, Position(self.path))

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                hint = did_you_mean(key, keys) or f"; the keys are {', '.join(keys)}"
                self.fail(f"unknown key '{key[:64]}'{hint}")

    def get(self, key: str, kind: type) -> Any:
        value = self.values.get(key)
        if value is not None and type(value) is not kind and (type(value), kind) != (int, float):
            self.fail(f"'{key}' must be {_KINDS[kind]}")
        return value

    def text(self, key: str) -> str:
        return str(self.get(key, str) or self.fail(f"'{key}' is missing"))

    def file(self, key: str) -> str | None:
        if (name := self.get(key, str)) is None:
            return None
        path = os.path.join(os.path.dirname(self.path), name)
        return path if os.path.isfile(path) else self.fail(f"'{key}' names '{path}', which is no file")


def read_toml(path: str) -> Table:
    try:
        return Table(path, "", tomllib.loads(read_text(path)))
    except (ValueError, RecursionError) as error:
        raise ToolError(f"this is not TOML: {error}", Position(path)) from None
