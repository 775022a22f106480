"""Asks the z3 program whether a wire of a combinational circuit can be 1."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lightsout.toolchain import process
from lightsout.toolchain.errors import OutOfTime, ToolError
from lightsout.toolchain.gates.netlist import Gate, Op, Wire

_OPERATORS = {Op.NOT: "not", Op.AND: "and", Op.OR: "or", Op.XOR: "xor", Op.MUX: "ite"}


def satisfy(goal: Wire, seconds: float, query: Path | None = None) -> set[int] | None:
    """The input nets to set to 1 to make `goal` 1, or None if z3 proves that there are none.

    The question is left in the file `query`, if one is named, for `z3 FILE` to answer again.
    """
    if query is None:
        if goal.net < 2:  # a constant
            return set() if goal.net else None
        with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
            return satisfy(goal, seconds, Path(folder, "question.smt2"))
    query.write_text(f"{_assertion([goal], f'n{goal.net}')}(check-sat)\n")
    code, output = process.run([process.find("z3"), "-model", query.name], query.parent, seconds)
    answer = output.partition("\n")[0].strip()
    if code == 0 and output.strip() == "unsat":
        return None
    if code == 0 and answer == "sat":
        return {int(net) for net in re.findall(r"n(\d+) \(\) Bool\s+true", output)}
    if answer == "unknown":
        raise OutOfTime("z3 gave up")
    raise ToolError(f"z3 gave no answer (exit code {code}): {answer or 'no output'}", output)


def satisfiable(
    given: Wire, goals: Sequence[Wire], query: Path, seconds: float, free: Sequence[Wire] = ()
) -> list[bool]:
    """For each goal, whether it can be 1 together with `given`. One z3 answers, and learns, all.

    The wires in `free` are cut from their gates. That can turn a no into a yes, never the reverse.
    """
    flags = [f"goal{number}" for number in range(len(goals))]
    links = " ".join(f"(=> {flag} n{goal.net})" for flag, goal in zip(flags, goals, strict=True))
    assertion = _assertion([given, *goals], f"(and n{given.net} {links})", free, flags)
    query.write_text(assertion + "".join(f"(check-sat-assuming ({flag}))\n" for flag in flags))

    code, output = process.run([process.find("z3"), query.name], query.parent, seconds)
    answers = output.split()
    if "unknown" in answers:
        raise OutOfTime("z3 gave up")
    if code != 0 or len(answers) != len(goals) or not set(answers) <= {"sat", "unsat"}:
        raise ToolError(f"z3 did not answer every question (exit code {code})", output)
    return [answer == "sat" for answer in answers]


def _assertion(
    roots: Sequence[Wire], formula: str, free: Sequence[Wire] = (), flags: Sequence[str] = ()
) -> str:
    """SMT-LIB that asserts a formula over some flags and the nets of `roots`."""
    netlist = roots[0].builder.netlist
    gates = list(netlist.gates)
    for wire in free:
        op, operands = netlist.gates[wire.net]
        # Cut before an inverter: the builder takes a wire's inverse from there.
        gates[operands[0] if op is Op.NOT else wire.net] = Gate(Op.LEAF)
    symbols, bindings = list(flags), ["(assert (let ((n0 false) (n1 true))"]
    for net in sorted(replace(netlist, gates=gates).cone(root.net for root in roots) - {0, 1}):
        op, operands = gates[net]
        if op:
            # Not `define-fun`, which z3 would expand and print as part of the model.
            term = " ".join([_OPERATORS[op], *(f"n{operand}" for operand in operands)])
            bindings.append(f"(let ((n{net} ({term})))")
        else:
            symbols.append(f"n{net}")
    declarations = [f"(declare-const {symbol} Bool)" for symbol in symbols]
    end = f"{formula}{')' * (len(bindings) + 1)}\n"
    return "\n".join(["(set-logic QF_FD)", *declarations, *bindings, end])


def check_z3(folder: Path) -> None:
    """Make sure that z3 runs, and can tell a truth from a falsehood."""
    query = folder / "sanity.smt2"
    query.write_text("(declare-const a Bool)(assert a)(check-sat)(assert (not a))(check-sat)\n")
    program = process.find("z3")
    code, output = process.run([program, query.name], folder, 60)
    if code != 0 or output.split() != ["sat", "unsat"]:
        raise ToolError(f"z3 is broken: {program} fails a trivial query (exit code {code})", output)
