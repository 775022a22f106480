"""Open a page on which to play both puzzles, and have the proven gates solve them."""

import argparse
import webbrowser
from pathlib import Path

from lightsout import terminal
from lightsout.commands.options import BUILD
from lightsout.dashboard import site as dashboard
from lightsout.play import site


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="only write the page, into this folder"
    )


def run(arguments: argparse.Namespace) -> int:
    home = BUILD / "dashboard" / "play"
    folder = arguments.output or home
    folder.mkdir(parents=True, exist_ok=True)
    with terminal.progress("Compiling the cores", 1 + len(site.PUZZLES)) as advance:
        cores = site.cores(advance)
    if folder.resolve() == home.resolve():
        dashboard.write(BUILD)  # the two link to each other
    page = site.write(folder, cores)
    terminal.say(f"Page: {page}")
    if arguments.output is None:
        webbrowser.open(page.resolve().as_uri())
    return 0
