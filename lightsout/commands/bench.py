"""Measure area and speed, and put the figures on the dashboard."""

import argparse
import importlib
from dataclasses import asdict

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from lightsout import store, terminal
from lightsout.commands.options import BUILD
from lightsout.dashboard import site
from lightsout.dashboard.model import BENCHMARKS
from lightsout.toolchain.errors import Refused


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(BENCHMARKS)} (default: all)"
    )


def run(arguments: argparse.Namespace) -> int:
    for part in arguments.parts:
        if part not in BENCHMARKS:
            raise Refused(f"there is no benchmark {part!r}; there are: {', '.join(BENCHMARKS)}")
    store.fingerprint()  # of the sources as they are now, not when the run ends
    for part in arguments.parts or BENCHMARKS:
        with terminal.progress(f"Measuring: {part}"):
            result = importlib.import_module(f"lightsout.benchmarks.{part}").measure()
        store.save(BUILD, f"bench.{part}", asdict(result))
        table = Table(
            *(Column(name, overflow="fold") for name in result.columns), box=box.SIMPLE_HEAD
        )
        for row in result.rows:
            table.add_row(*(Text(str(value)) for value in row))
        terminal.say(f"{result.title}: {result.method}")
        Console().print(table)
    terminal.say(f"Dashboard: {site.write(BUILD)}")
    return 0
