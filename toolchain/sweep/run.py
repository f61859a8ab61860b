"""Runs the jobs whose results the journal lacks, and keeps each result as it comes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait

from toolchain.support.diagnostics import ToolError
from toolchain.sweep.job import Job, Result, run_job
from toolchain.sweep.journal import Journal
from toolchain.sweep.workers import Workers

_Task = tuple[str, Job]  # with its digest


class Sweep:
    def __init__(self, journal: Journal, workers: Workers, show_progress: Callable[[int], None]) -> None:
        """`show_progress` is told how many jobs have their results."""
        self.reused = 0
        self._journal = journal
        self._workers = workers
        self._show_progress = show_progress
        self._digests: list[str] = []
        self._results: dict[str, Result] = {}
        # Those that were running when a worker died. Each is tried alone, to tell whether it is the cause.
        self._suspects: deque[_Task] = deque()

    def run(self, jobs: Iterable[Job]) -> list[Result]:
        """Jobs are taken only as there is room for them, since each has its own main memory."""
        tasks = self._unfinished(jobs)
        while True:
            with self._workers.start() as executor:
                if self._try_suspects(executor) and self._run_all(executor, tasks):
                    return [self._results[digest] for digest in self._digests]

    def _unfinished(self, jobs: Iterable[Job]) -> Iterator[_Task]:
        for job in jobs:
            digest = job.digest()
            is_new = digest not in self._digests
            self._digests.append(digest)
            if result := self._journal.find(digest):
                self._results[digest] = result
                self.reused += is_new
            elif is_new:
                yield digest, job

    def _try_suspects(self, executor: Executor) -> bool:
        """Return whether the executor is still whole."""
        while self._suspects:
            digest, job = self._suspects.popleft()
            try:
                self._finish(digest, _result_of(executor.submit(run_job, job)))
            except BrokenExecutor:
                self._finish(digest, Result(error="its worker was killed twice", is_repeatable=False))
                return False
        return True

    def _run_all(self, executor: Executor, tasks: Iterator[_Task]) -> bool:
        """Likewise."""
        running: dict[Future[Result], _Task] = {}
        while True:
            while len(running) < self._workers.room and not self._suspects and (task := next(tasks, None)):
                try:
                    running[executor.submit(run_job, task[1])] = task
                except BrokenExecutor:
                    self._suspects.append(task)
            if not running:
                return not self._suspects
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task = running.pop(future)
                try:
                    self._finish(task[0], _result_of(future))
                except BrokenExecutor:
                    self._suspects.append(task)

    def _finish(self, digest: str, result: Result) -> None:
        self._journal.keep(digest, result)
        self._results[digest] = result
        self._show_progress(sum(each in self._results for each in self._digests))


def _result_of(future: Future[Result]) -> Result:
    try:
        return future.result()
    except BrokenExecutor:
        raise
    except CancelledError:
        raise ToolError("the cluster has dropped its runs; the same command goes on from here") from None
    except Exception as error:  # Dask has given up on it, or a worker lacks the toolchain
        return Result(error=f"{type(error).__name__}: {error}", is_repeatable=False)
