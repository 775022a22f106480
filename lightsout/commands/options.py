"""The options that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path

BUILD = Path("build")
"""Where all that is generated goes."""

_LONGEST_TIMEOUT = 1_000_000


def whole_number(least: int, most: int) -> Callable[[str], int]:
    """An argument type."""

    def parse(text: str) -> int:
        try:
            if least <= int(text) <= most:
                return int(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} to {most}")

    return parse


def add_json(parser: argparse.ArgumentParser, each: str) -> None:
    parser.add_argument("--json", action="store_true", help=f"print one JSON object for {each}")


def add_shape(parser: argparse.ArgumentParser, largest: int, default: str = "5") -> None:
    """`--rows` and `--cols`, which are None if not given, and `--states`."""
    size = whole_number(1, largest)
    for flag, words in (("--rows", "rows"), ("--cols", "columns")):
        parser.add_argument(flag, type=size, metavar="N", help=f"{words} (default: {default})")
    parser.add_argument(
        "--states", type=int, choices=(2, 3), default=2, help="colours of a light (default: 2)"
    )


def add_timeout(parser: argparse.ArgumentParser, default: float | None, help: str) -> None:
    parser.add_argument("--timeout", type=_seconds, default=default, metavar="SECONDS", help=help)


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= _LONGEST_TIMEOUT:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"{text!r} is not a number of seconds above 0 and up to {_LONGEST_TIMEOUT:,}"
    )
