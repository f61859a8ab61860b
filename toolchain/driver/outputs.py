"""The files that a build makes. None is written until every input has been read, so none can destroy one."""

from collections.abc import Iterable

from attrs import frozen

from toolchain.support import files

DEFAULT_IMAGE = "a.out"


@frozen(eq=False, repr=False)
class Output:
    path: str
    content: bytes
    report: str = ""  # the kind of a report, such as make rules, that several sources may add to one file
    is_executable: bool = False


def write_outputs(outputs: Iterable[Output]) -> None:
    """In order, since make must not find a main output without the files that go with it."""
    by_file: dict[object, list[Output]] = {}
    for output in dict.fromkeys(outputs):
        key = (output.path, output.report) if output.report else output
        by_file.setdefault(key, []).append(output)
    paths = [parts[0].path for parts in by_file.values()]
    files.refuse_collisions(paths)
    for path in paths:
        files.refuse_overwrite(path)
    for path, parts in zip(paths, by_file.values(), strict=True):
        files.write_bytes(path, b"".join(part.content for part in parts), parts[0].is_executable)
