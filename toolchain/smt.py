"""Asks the z3 program whether a wire of a combinational circuit can be 1."""

import re
from pathlib import Path

from lightsout.toolchain import process
from lightsout.toolchain.errors import OutOfTime, ToolError
from lightsout.toolchain.netlist import Op, Wire

_OPERATORS = {Op.NOT: "not", Op.AND: "and", Op.OR: "or", Op.XOR: "xor", Op.MUX: "ite"}


def satisfy(goal: Wire, query: Path, seconds: float) -> set[int] | None:
    """The input nets to set to 1 to make `goal` 1, or None if z3 proves that there are none.

    The question is left in the file `query`, for `z3 FILE` to answer again.
    """
    netlist = goal.builder.netlist
    lines = [
        "(set-logic QF_FD)",
        "(define-const n0 Bool false)",
        "(define-const n1 Bool true)",
    ]
    for net in sorted(netlist.cone([goal.net]) - {0, 1}):
        op, operands = netlist.gates[net]
        if op:
            term = " ".join([_OPERATORS[op], *(f"n{operand}" for operand in operands)])
            lines.append(f"(define-const n{net} Bool ({term}))")
        else:
            lines.append(f"(declare-const n{net} Bool)")
    query.write_text("\n".join([*lines, f"(assert n{goal.net})", "(check-sat)", ""]))

    code, output = process.run([process.find("z3"), "-model", query.name], query.parent, seconds)
    answer = output.partition("\n")[0].strip()
    if code == 0 and output.strip() == "unsat":
        return None
    if code == 0 and answer == "sat":
        return {int(net) for net in re.findall(r"n(\d+) \(\) Bool\s+true", output)} - {1}
    if answer == "unknown":
        raise OutOfTime("z3 gave up")
    raise ToolError(f"z3 gave no answer (exit code {code}): {answer or 'no output'}", output)


def check_z3(folder: Path) -> None:
    """Make sure that z3 runs, and can tell a truth from a falsehood."""
    query = folder / "sanity.smt2"
    query.write_text("(declare-const a Bool)(assert a)(check-sat)(assert (not a))(check-sat)\n")
    program = process.find("z3")
    code, output = process.run([program, query.name], folder, 60)
    if code != 0 or output.split() != ["sat", "unsat"]:
        raise ToolError(f"z3 is broken: {program} fails a trivial query (exit code {code})", output)
