"""Runs jobs in parallel, and gives every property a result, whatever happens to its job."""

import functools
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lightsout.proofs.engines.results import Job, Result, Status
from lightsout.toolchain import process, workers, yosys


def folder_of(job: Job, build: Path) -> Path:
    """Where a job keeps its logs and waveforms."""
    return build / "proofs" / job.name


def run(
    jobs: Sequence[Job], build: Path, timeout: float | None = None
) -> Iterator[tuple[Job, Result]]:
    """Yield results as they come. `timeout` replaces each job's own time limit."""
    process.warm(yosys.PROGRAM)
    tasks = []
    for job in jobs:
        folder, seconds = folder_of(job, build).resolve(), timeout or job.seconds
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        tasks.append(workers.Task(functools.partial(_timed, job, folder, seconds), seconds))

    awaited = [{prop.name: None for prop in job.properties} for job in jobs]
    for number, event in workers.run(tasks):
        job = jobs[number]
        if isinstance(event, Result):
            del awaited[number][event.name]
            yield job, event
        elif awaited[number]:
            status = Status.UNDECIDED if event.out_of_budget else Status.ERROR
            problem = event.problem or "the job ended without a result for this property"
            (folder_of(job, build) / "problem.log").write_text(f"{problem}\n{event.log}", "utf-8")
            for name in awaited[number]:
                yield job, Result(name, status, detail=problem, log="problem.log")


def _timed(job: Job, folder: Path, seconds: float) -> Iterator[Result]:
    """A result that gives no time of its own took the time since the one before."""
    start = time.monotonic()
    for result in job.run(folder, seconds):
        yield replace(result, seconds=round(result.seconds or time.monotonic() - start, 2))
        start = time.monotonic()


def exit_code(results: Sequence[Result]) -> int:
    """0 if all is proven or covered, 1 if something fails, and otherwise 3."""
    if any(result.status is Status.FAILED for result in results):
        return 1
    return 0 if results and all(result.status.passed for result in results) else 3
