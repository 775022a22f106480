"""Colour and progress. Text from users is never read as markup, and no line is ever wrapped."""

import contextlib
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.text import Text

_STYLES = {
    r"(?m)^(proven|covered|Proven)\b": "bold green",
    r"(?m)^(failed|error|Failed|Not proven)\b": "bold red",
    r"(?m)^(bounded|undecided|Undecided)\b": "bold yellow",
    r"(?<!\S)O(?!\S)": "bold yellow",  # a light
    r"(?<!\S)X(?!\S)": "bold cyan",  # a press
    r"(?<!\S)\.(?!\S)": "dim",
}
_bars: list[Progress] = []


def say(text: str = "") -> None:
    """Print to standard output, clear of any progress bar."""
    styled = Text(text)
    for pattern, style in _STYLES.items():
        styled.highlight_regex(pattern, style)
    for bar in _bars:
        bar.stop()
    Console(soft_wrap=True).print(styled)
    for bar in _bars:
        bar.start()


@contextlib.contextmanager
def status() -> Iterator[Callable[[str], None]]:
    """A line on standard error, if that is a terminal. Yields the function that sets its text."""
    with _bar("", None) as bar:
        yield lambda text: bar.update(bar.task_ids[0], description=text) if bar else None


@contextlib.contextmanager
def progress(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal. Yields the function that advances it."""
    with _bar(title, total) as bar:
        yield lambda steps: bar.advance(bar.task_ids[0], steps) if bar else None


@contextlib.contextmanager
def _bar(title: str, total: int | None) -> Iterator[Progress | None]:
    console = Console(stderr=True)
    if not console.file.isatty():
        yield None
        return
    columns = [TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()]
    with Progress(
        *columns, TimeElapsedColumn(), console=console, transient=True, redirect_stdout=False
    ) as bar:
        bar.add_task(title, total=total)
        _bars.append(bar)
        try:
            yield bar
        finally:
            _bars.remove(bar)
