"""Gives the `case` statements in RTLIL the meaning that holds in every tool.

`unique`, `priority`, `full_case` and `parallel_case` promise that some arm matches, or that no two
do. A simulator ignores a broken promise, and synthesis builds whatever is smallest. So in a cycle
that breaks one, all that the arms assign is an `x`.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

CASEZ, IF = "lightsout_casez", "lightsout_if"
"""Attributes that tell which statement a switch was."""

_PROCESS = re.compile(r"(?m)^  process .*\n((?:    .*\n)*)")
_PROMISE = re.compile(r"(?m)^ *attribute \\(?:full|parallel)_case .*\n")
_PIECE = re.compile(r"([$\\]\S+)(?: \[(\d+)(?::(\d+))?\])?")
_CONSTANT = re.compile(r"(?<![\w@$\\])(\d+)'([01xz-]+)")


@dataclass(frozen=True)
class Promise:
    wire: str  # high in a cycle that breaks it
    place: str
    overlap: bool  # whether it is about two arms that match, or none

    def describe(self) -> str:
        if self.overlap:
            fault, remedy = "two arms might match at once", "`unique` or `parallel_case`"
        else:
            fault, remedy = "it might be that no arm matches", "`unique`, `priority` or `full_case`"
        return (
            f"{self.place}: {fault}, which {remedy} rules out. Synthesis may then differ from a "
            "simulator, so in such a cycle what the arms assign was taken as x."
        )


@dataclass(frozen=True)
class _Wires:
    widths: dict[str, int]
    enables: set[str]


@dataclass
class _Case:
    labels: str  # empty for the default
    attributes: str = ""
    body: list["str | _Switch"] = field(default_factory=list)

    def each_label(self) -> list[str]:
        return [label.strip() for label in self.labels.split(",") if label]


@dataclass
class _Switch:
    signal: str
    attributes: str = ""
    cases: list[_Case] = field(default_factory=list)


def with_wildcards(rtlil: str) -> str:
    """slang writes `x` for the `?` of a `casez` label that it had to join from pieces."""

    def mend(process: re.Match[str]) -> str:
        if CASEZ not in process[1]:
            return process[0]
        body = _parse(iter(process[1].splitlines()))
        for switch in _switches(body):
            for case in switch.cases if CASEZ in switch.attributes else ():
                case.labels = _CONSTANT.sub(_wildcards, case.labels)
        return process[0].removesuffix(process[1]) + _text(body)

    return _PROCESS.sub(mend, rtlil)


def _wildcards(constant: re.Match[str]) -> str:
    """RTLIL shortens a constant that is all `x` to one digit."""
    return f"{constant[1]}'{constant[2].rjust(int(constant[1]), 'x').replace('x', '-')}"


def with_priority(rtlil: str) -> str:
    """RTLIL in which the first arm that matches wins, even after `proc -ifx`.

    That pass takes constant labels to exclude each other, so an arm that changes nothing lets a
    later one through. It also aborts on a label that has only wildcards. Where labels may overlap,
    each gets one more bit, from a wire, and is then no constant.
    """

    def mend(process: re.Match[str]) -> str:
        wire, body = f"$lightsout_high_{process.start()}", _parse(iter(process[1].splitlines()))
        for switch in _switches(body):
            labels = [label for case in switch.cases for label in case.each_label()]
            if len(set(labels)) < len(labels) or re.search(r"'[01xz]*-", " ".join(labels)):
                switch.signal = f"{{ {wire} {switch.signal} }}"
                for case in switch.cases:
                    case.labels = " , ".join(f"{{ {wire} {label} }}" for label in case.each_label())
        head = process[0].removesuffix(process[1])
        return f"  wire {wire}\n  connect {wire} 1'1\n{head}{_text(body)}"

    return _PROCESS.sub(mend, rtlil)


def with_promises(rtlil: str) -> tuple[str, list[Promise]]:
    """RTLIL without those attributes, in which each broken promise gives an `x`."""
    promises: list[Promise] = []
    if not _PROMISE.search(rtlil):
        return rtlil, promises
    declared = re.findall(r"(?m)^  wire (?:width (\d+) )?(?:[a-z]\S* |-?\d+ )*(\S+)", rtlil)
    enables = set(re.findall(r"(?m)^    connect \\EN (\$\S+)", rtlil))
    wires = _Wires({name: int(width or 1) for width, name in declared}, enables)

    def mend(process: re.Match[str]) -> str:
        if not _PROMISE.search(process[1]):
            return process[0]
        first, body = len(promises), _parse(iter(process[1].splitlines()))
        _add_checks(body, wires, promises)
        flags = [promise.wire for promise in promises[first:]]
        return (
            "".join(f"  wire \\{wire}\n" for wire in flags)
            + process[0].removesuffix(process[1])
            + _text([*(f"assign \\{wire} 1'0" for wire in flags), *body])
        )

    return _PROMISE.sub("", _PROCESS.sub(mend, rtlil)), promises


def _add_checks(body: list[str | _Switch], wires: _Wires, promises: list[Promise]) -> None:
    """After each switch with a promise, add one that assigns `x` if the promise is broken."""
    for position, switch in reversed(list(enumerate(body))):
        if isinstance(switch, str):
            continue
        # After a `break`, a statement stands in a switch that has a copy of its attributes.
        if switch.cases and _source(switch.cases[0].attributes) != _source(switch.attributes):
            for overlap, name in enumerate(("full_case", "parallel_case")):
                if re.search(rf"\\{name} (?!(\d+')?0+$)", switch.attributes, re.M):
                    place = _source(switch.attributes).rpartition("-")[0].rpartition(".")[0]
                    promise = Promise(f"lightsout_promise_{len(promises)}", place, bool(overlap))
                    spoil: list[str | _Switch] = [f"assign \\{promise.wire} 1'1"]
                    spoil += _unknowns(switch, wires)
                    arms = _chain(switch, IF in switch.attributes)
                    checks = list((_overlaps if overlap else _misses)(arms, spoil))
                    body[position + 1 : position + 1] = checks
                    promises += [promise] * bool(checks)
        for case in switch.cases:
            _add_checks(case.body, wires, promises)


def _chain(switch: _Switch, is_if: bool) -> list[tuple[str, str]]:
    """The signal and the labels of each arm, through any `else if`."""
    arms = [(switch.signal, case.labels) for case in switch.cases if case.labels]
    for case in switch.cases:
        if not case.labels:
            same = _source(case.attributes)
            inner = [s for s in _switches(case.body) if same and _source(s.attributes) == same]
            arms += _chain(inner[0], is_if) if inner and is_if else [(switch.signal, "")]
    return arms


def _misses(arms: list[tuple[str, str]], spoil: list[str | _Switch]) -> Iterator[str | _Switch]:
    if all(labels for _, labels in arms):
        for signal, group in itertools.groupby(reversed(arms), key=lambda arm: arm[0]):
            matched = _Case(" , ".join(labels for _, labels in group))
            spoil = [_Switch(signal, cases=[matched, _Case("", body=spoil)])]
        yield from spoil


def _overlaps(arms: list[tuple[str, str]], spoil: list[str | _Switch]) -> Iterator[str | _Switch]:
    arms = [arm for arm in arms if arm[1]]
    for number, (signal, labels) in enumerate(arms):
        rivals = [
            arm for arm in arms[number + 1 :] if arm[0] != signal or _may_meet(labels, arm[1])
        ]
        inner: list[str | _Switch] = [
            _Switch(other, cases=[_Case(" , ".join(text for _, text in group), body=spoil)])
            for other, group in itertools.groupby(rivals, key=lambda arm: arm[0])
        ]
        if inner:
            yield _Switch(signal, cases=[_Case(labels, body=inner)])


def _may_meet(one: str, other: str) -> bool:
    """Whether one value might match two lists of labels. Only constants are told apart."""

    def digits(label: str) -> str:
        if re.fullmatch(r"-?\d+", label):
            return f"{int(label) % 2**32:032b}"
        return found[2] if (found := _CONSTANT.fullmatch(label)) else ""

    return any(
        not any({a, b} == {"0", "1"} for a, b in zip(digits(p), digits(q), strict=False))
        for p, q in itertools.product(one.split(" , "), other.split(" , "))
    )


def _unknowns(switch: _Switch, wires: _Wires) -> Iterator[str]:
    """An `x` for all that the arms assign, except wires that pass a value on within an arm."""
    lines = [
        item
        for inner in _switches([switch])
        for case in inner.cases
        for item in case.body
        if isinstance(item, str)
    ]
    sides = re.findall(r"(?m)^assign (\{[^}]*\}|\S+(?: \[[\d:]+\])?) (.*)", "\n".join(lines))
    passed_on = {word for _, value in sides for word in value.split()}
    pieces = {piece[0]: piece for target, _ in sides for piece in _PIECE.finditer(target)}
    for target, piece in pieces.items():
        wire, high, low = piece.groups()
        if wire not in passed_on:
            width = int(high) - int(low or high) + 1 if high else wires.widths[wire]
            # A latch's enable goes high, so that it takes the `x` and holds nothing.
            yield f"assign {target} {width}'{('1' if wire in wires.enables else 'z') * width}"


def _source(attributes: str) -> str:
    found = re.search(r'\\src "(.*)"', attributes)
    return found[1] if found else ""


def _switches(body: list[str | _Switch]) -> Iterator[_Switch]:
    for item in body:
        if isinstance(item, _Switch):
            yield item
            for case in item.cases:
                yield from _switches(case.body)


def _parse(lines: Iterator[str]) -> list[str | _Switch]:
    """The body of a process."""
    bodies: list[list[str | _Switch]] = [[]]
    switches: list[_Switch] = []
    attributes = ""
    for line in lines:
        word, _, rest = line.strip().partition("  # ")[0].partition(" ")
        if word == "attribute":
            attributes += line + "\n"
            continue
        if word == "switch":
            switches.append(_Switch(rest, attributes))
            bodies[-1].append(switches[-1])
            bodies.append([])
        elif word == "case":
            switches[-1].cases.append(_Case(rest, attributes))
            bodies[-1] = switches[-1].cases[-1].body
        elif word == "end":
            del switches[-1], bodies[-1]
        else:
            bodies[-1].append(f"{word} {rest}")
        attributes = ""
    return bodies[0]


def _text(body: list[str | _Switch]) -> str:
    lines = []
    for item in body:
        if isinstance(item, str):
            lines.append(f"    {item}\n")
        else:
            cases = (f"{c.attributes}    case {c.labels}\n{_text(c.body)}" for c in item.cases)
            lines.append(f"{item.attributes}    switch {item.signal}\n{''.join(cases)}    end\n")
    return "".join(lines)
