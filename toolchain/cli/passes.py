"""What the commands that run passes share: loading them, choosing them and watching them."""

import re
import sys
from collections.abc import Collection, Mapping, Sequence
from time import process_time

from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner
from toolchain.ir.passes import ModulePass, Pass
from toolchain.ir.remarks import final_remarks
from toolchain.support.diagnostics import ToolError, printable
from toolchain.support.files import write_text
from toolchain.support.spelling import did_you_mean

# Each takes a comma-separated list of passes, and may be repeated.
CONTROLS = {
    "--print-before": "show the code before a pass (see trax-opt --list-passes), or before 'all'",
    "--print-after": "show the code after a pass, or after 'all'",
    "--disable-pass": "leave a pass out",
    "--stop-after": "write the IR or machine code as a pass leaves it, in place of the usual output",
}
LOAD_HELP = "run the passes that this Python file defines"
_QUOTED_NAME = r"(?<=')_Z[\w.]+(?=')"
_REMARK_KINDS = {"optimized": True, "missed": False}
_REMARK_TOPICS = ("inline", "loop", "ipa", "omp", "vec")  # gcc's
_WIDER_REMARKS = ("all", "optall", "note", "internals")  # gcc's too; they add nothing here

Rows = Mapping[str, Pass | ModulePass]


def load_passes(paths: Sequence[str]) -> dict[str, Pass | ModulePass]:
    if not paths:
        return {}
    from toolchain.driver import loaded_passes

    return loaded_passes.load_passes(paths)


def make_runner(
    verify_each: bool,
    controls: Mapping[str, Sequence[str]],
    loaded: Rows,
    by_name: bool = False,
    is_timed: bool = False,
) -> Runner:
    """`controls` has the values of each of CONTROLS. With `by_name`, loaded passes run only when named."""
    runner = Runner()
    if loaded:
        from toolchain.driver.loaded_passes import ExtendedRunner

        runner = ExtendedRunner(loaded=dict(loaded), is_automatic=not by_name)
    runner.verify_each, runner.show = verify_each, sys.stderr.write
    if is_timed:
        runner.clock = process_time
    runner.print_before = _names(controls.get("--print-before", ()), [*loaded, "all"])
    runner.print_after = _names(controls.get("--print-after", ()), [*loaded, "all"])
    runner.disabled = _names(controls.get("--disable-pass", ()), loaded)
    runner.stop_after = [None, *_names(controls.get("--stop-after", ()), loaded)][-1]
    for name in runner.disabled:
        row = loaded.get(name) or pipelines.all_passes().get(name) or pipelines.backend_passes()[name]
        if row.is_required:
            raise ToolError(f"cannot disable the pass '{name}': code would be wrong without it")
    return runner


def passes_named(lists: Sequence[str], loaded: Rows) -> list[str]:
    """The passes for `--passes`."""
    names = _names(lists, loaded)
    refuse_backend_passes(names)
    return names


def refuse_backend_passes(names: Collection[str | None]) -> None:
    for name in filter(None, names):
        if name not in pipelines.all_passes() and name in pipelines.backend_passes():
            raise ToolError(f"'{name}' is a pass of the backend; use 'trax-llc --stop-after={name}'")


def _names(lists: Sequence[str], others: Collection[str]) -> list[str]:
    names = [name for each in lists for name in each.split(",") if name]
    known = [*pipelines.all_passes(), *pipelines.backend_passes(), *others] if names else []
    for name in names:
        if name not in known:
            raise ToolError(
                f"unknown pass '{name}' (see 'trax-opt --list-passes'){did_you_mean(name, known)}"
            )
    return names


def check_remarks(request: str) -> None:
    """Refuse a word that gcc does not know either."""
    known = [*_REMARK_KINDS, *_REMARK_TOPICS, *_WIDER_REMARKS]
    for word in filter(None, request.partition("=")[0].split("-")):
        if word not in known:
            raise ToolError(f"unknown kind '{word}' in '-fopt-info{request}'{did_you_mean(word, known)}")


def report_remarks(runner: Runner, request: str) -> None:
    """`request` is what follows -fopt-info: words after hyphens that narrow it, and perhaps `=FILE`."""
    from toolchain.support.demangle import demangle

    choices, _, path = request.partition("=")
    words = choices.split("-")
    kinds = [is_done for word, is_done in _REMARK_KINDS.items() if word in words] or [True, False]
    topics = [word for word in _REMARK_TOPICS if word in words] or _REMARK_TOPICS
    text = "".join(
        printable(f"{position or 'trax-cc'}: {'optimized' if is_done else 'missed'}: {message}") + "\n"
        for topic, position, is_done, message in final_remarks(runner.remarks)
        if topic in topics and is_done in kinds
    )
    readable = demangle(re.findall(_QUOTED_NAME, text))
    text = re.sub(_QUOTED_NAME, lambda name: readable[name[0]], text)
    if path in ("", "stderr"):
        sys.stderr.write(text)
    else:
        write_text("-" if path == "stdout" else path, text)


def print_time_report(runner: Runner) -> None:
    total = process_time()
    rows = {**runner.seconds, "(start-up and the rest)": total - sum(runner.seconds.values()), "total": total}
    print(f"{'step':28} {'seconds':>8} {'share':>6}", file=sys.stderr)
    for name, seconds in rows.items():
        print(f"{name:28} {seconds:8.3f} {seconds / total:6.1%}", file=sys.stderr)
