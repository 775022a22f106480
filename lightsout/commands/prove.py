"""Run the proofs, and write the dashboard to build/dashboard."""

import argparse
import json
from collections.abc import Sequence

from lightsout import store, terminal
from lightsout.checker import pictures
from lightsout.commands import options
from lightsout.commands.options import BUILD
from lightsout.dashboard import site
from lightsout.proofs import catalogue
from lightsout.proofs.engines import runner
from lightsout.proofs.engines.results import Job, Result, Status
from lightsout.toolchain import smt
from lightsout.toolchain.errors import Refused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="a proof, or a group like answer")
    parser.add_argument("--all", action="store_true", help="add the slower proofs")
    parser.add_argument("--list", action="store_true", help="list the proofs, and run none")
    options.add_timeout(parser, None, "the time limit for each group of proofs")
    options.add_json(parser, "each proof")


def run(arguments: argparse.Namespace) -> int:
    jobs = _chosen(arguments.names, arguments.all or arguments.list)
    if arguments.list:
        _list(jobs, arguments.json)
        return 0

    # Until a result arrives, the store says that it is missing. So no crash leaves an old pass.
    missing = "asked for, but the run ended without it"
    results = {
        job.name: {p.name: Result(p.name, Status.ERROR, detail=missing) for p in job.properties}
        for job in jobs
    }

    def save(job: Job) -> None:
        store.save(BUILD, job.name, [store.encode(r) for r in results[job.name].values()])

    for job in jobs:
        save(job)
    shown: set[str] = set()
    try:
        smt.check_z3()
        with terminal.progress("Proving", sum(len(job.properties) for job in jobs)) as advance:
            for job, result in runner.run(jobs, BUILD, arguments.timeout):
                results[job.name][result.name] = result
                save(job)
                advance(1)
                if _matches(result.name, arguments.names) or not result.status.passed:
                    _show(job, result, arguments.json, shown)
    finally:
        page = site.write(BUILD)

    everything = [result for group in results.values() for result in group.values()]
    code = runner.exit_code(everything)
    if not arguments.json:
        counts = {status: sum(r.status is status for r in everything) for status in Status}
        tally = ", ".join(f"{count} {status}" for status, count in counts.items() if count)
        verdict = {0: "Proven", 1: "Failed", 3: "Not proven"}[code]
        terminal.say(f"\n{verdict}: {tally}.\nDashboard: {page}")
    return code


def _matches(name: str, wanted: Sequence[str]) -> bool:
    return not wanted or any(f"{name}.".startswith(f"{prefix}.") for prefix in wanted)


def _chosen(names: Sequence[str], slow_too: bool) -> list[Job]:
    def has(job: Job, wanted: Sequence[str]) -> bool:
        return any(_matches(prop.name, wanted) for prop in job.properties)

    for name in names:
        if not any(has(job, [name]) for job in catalogue.JOBS):
            raise Refused(f"there is no proof named {name!r}; `lightsout prove --list` names them")
    return [
        job for job in catalogue.JOBS if has(job, names) and (names or slow_too or not job.slow)
    ]


def _list(jobs: Sequence[Job], as_json: bool) -> None:
    for job in jobs:
        for prop in job.properties:
            if as_json:
                print(json.dumps({"name": prop.name, "claim": prop.claim, "slow": job.slow}))
            else:
                print(f"{prop.name:42}{'--all' if job.slow else '':7}{prop.claim}")


def _show(job: Job, result: Result, as_json: bool, shown: set[str]) -> None:
    """Print a result. A counterexample is drawn only the first time that it turns up."""
    prop = next(prop for prop in job.properties if prop.name == result.name)
    folder = runner.folder_of(job, BUILD)
    if as_json:
        line = {"name": result.name, "status": result.status, "seconds": result.seconds}
        line |= {"claim": prop.claim, "engine": prop.engine, "detail": result.detail}
        waveform = {"waveform": str(folder / result.waveform)} if result.waveform else {}
        print(json.dumps(line | waveform), flush=True)
        return
    line_text = f"{result.status:10}{result.name:42}{result.seconds:5.1f} s  {result.detail}"
    terminal.say(line_text.rstrip())
    if result.status is Status.FAILED and result.trace:
        picture = pictures.counterexample(result.trace)
        if picture not in shown:
            shown.add(picture)
            terminal.say(f"\n{picture}\n\nWaveform: {folder / result.waveform}\n")
    elif result.status in (Status.FAILED, Status.ERROR):
        for kind, name in (("Log", result.log), ("Waveform", result.waveform)):
            if name:
                terminal.say(f"{'':10}{kind}: {folder / name}")
