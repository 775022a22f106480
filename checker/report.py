"""What a check found, in words and as data."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from lightsout.checker import pictures
from lightsout.checker.rtl.frontend import Design, Sources
from lightsout.checker.search.verdict import SearchOutcome
from lightsout.checker.trace import INPUTS
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain import process
from lightsout.toolchain.gates.reader import X
from lightsout.toolchain.ice40 import Area

_MOST_NAMED = 6


@dataclass
class Findings:
    """The terminal and the page both take their sentences from here."""

    puzzle: Puzzle
    outcome: SearchOutcome
    design: Design | None = None  # None if the time ran out before it was read
    sources: Sources | None = None  # None for an Amaranth component
    cross_check: str | None = None  # the simulator that agreed with our reading of the source
    not_cross_checked: str = "the time ran out"  # or else the reason that none did
    areas: dict[str, Area] = field(default_factory=dict)
    seconds: float = 0
    files: dict[str, Path] = field(default_factory=dict)
    rerun: str = ""  # the commands that run the testbench

    @property
    def name(self) -> str:
        return self.design.top if self.design else "The design"

    def headline(self) -> str:
        if failure := self.outcome.counterexample:
            return f"{self.name} breaks the rule `{failure.trace.rule}`."
        if self.outcome.verdict == "proven":
            rules = len(self.outcome.rules)
            return f"{self.name} keeps all {rules} rules, for every {self.puzzle} board and timing."
        limits = f"{self.seconds:.0f} s, with {process.MEMORY_GIB} GiB for each search"
        return f"{self.name} was neither proven nor refuted in {limits}."

    def checked(self) -> list[str]:
        """The files that were given, and those that they include."""
        given = self.sources.files if self.sources else []
        names = ["standard input" if str(file) == "-" else str(file) for file in given]
        if copies := self.design and self.design.copies:
            names += [copies.origins[name] for name in copies.texts if name not in copies.units]
        return list(dict.fromkeys(names))

    def renamed(self) -> dict[str, str]:
        """The ports that have other names than the contract's."""
        if self.design is None:
            return {}
        sense = dict.fromkeys(self.design.inverted, "~")
        names = {ours: sense.get(ours, "") + theirs for ours, theirs in self.design.names.items()}
        return {ours: theirs for ours, theirs in names.items() if ours != theirs}

    def notes(self) -> list[str]:
        matched = ", ".join(f"{theirs} as {ours}" for ours, theirs in self.renamed().items())
        notes = [f"Ports matched: {matched}."] if matched else []
        if self.design:
            notes += self.design.notes + self.design.doubts
        if self.cross_check:
            return [
                *notes,
                f"Cross-checked: {self.cross_check} agrees with our reading of the source.",
            ]
        return [
            *notes,
            f"The reading of the design was not cross-checked: {self.not_cross_checked}.",
        ]

    def details(self) -> list[str]:
        """What a failure depends on, what a proof measured, or how far the search got."""
        outcome = self.outcome
        if failure := outcome.counterexample:
            values = _some([f"{name} = {value:#x}" for name, value in failure.power_up.items()])
            cycles = _some(list(map(str, failure.x_cycles)))
            return [
                f"It depends on the power-up state: {values}. An initial value is not a reset."
                if values
                else "It happens from any power-up state.",
                f"It depends on an x, z or out-of-range read in the design, in cycle {cycles}."
                if cycles
                else "It depends on no x.",
                *(self.design.dont_cares if cycles and self.design else []),
            ]
        if outcome.verdict == "proven" and outcome.proof:
            least, most = outcome.proof.latency
            when = f"cycle {least}" if least == most else f"cycles {least} to {most}"
            bounds = "" if outcome.proof.reached else " These are bounds, and may not be reached."
            return [f"Latency: done comes in {when}.{bounds}"] + [
                f"{whose.capitalize()} after synth_ice40: {area.luts} LUT4, "
                f"{area.flip_flops} flip-flops"
                + (f", {area.block_rams} block RAMs." if area.block_rams else ".")
                for whose, area in self.areas.items()
            ]
        tested, rules = outcome.tested, outcome.proof.rules if outcome.proof else ["no rule"]
        return [
            f"Proven for all time: {', '.join(rules)}.",
            f"Bounded: no rule is broken in any run of up to {outcome.depth} cycles from power-up.",
            f"Tested: {tested.boards:,} random boards, in runs of up to {tested.longest:,} cycles.",
            *outcome.log[-1:],
        ]


def _some(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


class Report:
    """The result of `check`. It is true only for a proof, and prints as the command does.

    Its attributes are the fields of `lightsout check --json`.
    """

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        outcome, failure = findings.outcome, findings.outcome.counterexample
        self.verdict: str = outcome.verdict
        self.rule: str | None = failure.trace.rule if failure else None
        self.power_up: dict[str, int] | None = failure.power_up if failure else None
        self.trace: list[dict[str, int]] | None = None
        if failure:
            self.trace = [{name: ports[name] for name in INPUTS} for ports in failure.trace.cycles]
            for cycle in failure.x_cycles:
                self.trace[cycle]["x"] = failure.trace.cycles[cycle][X]
        proven = self.verdict == "proven"
        self.latency = list(outcome.proof.latency) if outcome.proof and proven else None
        self.cross_check = findings.cross_check

    def __bool__(self) -> bool:
        return self.verdict == "proven"

    def __repr__(self) -> str:
        return f"<Report {self.verdict}: {self._findings.headline()}>"

    def __str__(self) -> str:
        findings = self._findings
        parts = [f"{self.verdict.capitalize()}: {findings.headline()}"]
        if failure := findings.outcome.counterexample:
            parts.append(pictures.counterexample(failure.trace))
        parts.append("\n".join(findings.details() + findings.notes()))
        parts.append("\n".join(f"{k.capitalize()}: {path}" for k, path in findings.files.items()))
        parts.append(findings.rerun and f"To see it in a simulator:\n{findings.rerun}")
        return "\n\n".join(filter(None, parts))

    def as_json(self) -> dict[str, Any]:
        """The object that `lightsout check --json` prints."""
        findings, outcome = self._findings, self._findings.outcome
        return {
            "verdict": self.verdict,
            "rule": self.rule,
            "trace": self.trace,
            "power_up": self.power_up,
            "latency": self.latency,
            "cross_check": self.cross_check,
            "top": findings.design and findings.design.top,
            "ports": findings.renamed(),
            "notes": findings.details() + findings.notes(),
            "established": {
                "rules": list(outcome.proof.rules) if outcome.proof else [],
                "depth": outcome.depth,
                "boards": outcome.tested.boards,
            },
            "area": {whose: asdict(area) for whose, area in findings.areas.items()},
            "files": {kind: str(path) for kind, path in findings.files.items()},
            "seconds": round(findings.seconds, 2),
        }
