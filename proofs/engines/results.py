"""What is to be proven, and what became of it."""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any


class Status(StrEnum):
    PROVEN = "proven"  # for all time and all inputs
    COVERED = "covered"  # a trace shows that it can happen
    BOUNDED = "bounded"  # no counterexample up to some depth, and nothing known beyond
    FAILED = "failed"
    UNDECIDED = "undecided"
    ERROR = "error"

    @property
    def passed(self) -> bool:
        return self in (Status.PROVEN, Status.COVERED)


@dataclass(frozen=True)
class Property:
    """A claim that a job must settle."""

    name: str
    claim: str  # in plain words
    engine: str
    source: str  # as "formal/handshake.py:42"
    place: tuple[int, int] | None = None  # its row and column, if its group is shown as a grid


@dataclass(frozen=True)
class Result:
    """What became of a property. The files that it names are in its job's folder."""

    name: str
    status: Status
    seconds: float = 0
    detail: str = ""
    log: str = ""
    trace: Any = None  # the run that shows it, in a form that its puzzle can draw
    waveform: str = ""
    questions: Sequence[str] = ()  # the SMT-LIB files that the log names


@dataclass(frozen=True)
class Job:
    """Properties that are settled together, in one process."""

    name: str
    title: str
    properties: Sequence[Property]
    run: Callable[[Path, float], Iterable[Result]]  # given its folder and its time limit
    seconds: float = 120
    slow: bool = False  # only under `make prove-all`
    missing: Callable[[], str] = str  # what must be installed before it can run, if anything


def properties(
    prefix: str, claims: Mapping[str, str], stated_in: Any, engine: str = "SymbiYosys, induction"
) -> list[Property]:
    """A property for each claim, whose name stands in quotes in a function or class."""
    return [
        Property(f"{prefix}.{name}", claim, engine, source_of(stated_in, f'"{name}"'))
        for name, claim in claims.items()
    ]


def stated_by(prefix: str, function: Callable[..., object], engine: str) -> Property:
    """The property with a function's name, whose claim is the first line of its docstring."""
    claim = str(inspect.getdoc(function)).partition("\n")[0]
    return Property(f"{prefix}.{function.__name__}", claim, engine, source_of(function))


_source_lines = functools.cache(inspect.getsourcelines)  # a class's takes a parse of its file


def source_of(thing: Any, text: str = "") -> str:
    """Where a function, class or module is defined, or where `text` first stands in it."""
    lines, first = _source_lines(thing)
    offset = next(number for number, line in enumerate(lines) if text in line)
    module = getattr(thing, "__module__", None) or thing.__name__
    return f"{module.removeprefix('lightsout.').replace('.', '/')}.py:{max(first, 1) + offset}"
