"""The results that a sweep has so far: a file for each, named after its job's digest."""

import json
import os
from pathlib import Path

from toolchain.support.files import write_text
from toolchain.sweep.job import Result


class Journal:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        os.makedirs(folder, exist_ok=True)

    def find(self, digest: str) -> Result | None:
        """One that cannot be read is as good as missing."""
        try:
            statistics, error = json.loads(Path(self._path(digest)).read_bytes())
        except (OSError, ValueError, TypeError):
            return None
        return Result(statistics, error) if isinstance(statistics, dict) or error else None

    def keep(self, digest: str, result: Result) -> None:
        if result.is_repeatable:
            write_text(self._path(digest), json.dumps([result.statistics, result.error]))

    def _path(self, digest: str) -> str:
        return os.path.join(self._folder, f"{digest}.json")
