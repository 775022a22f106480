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
    declarations, bindings = ["(set-logic QF_FD)"], ["(assert (let ((n0 false) (n1 true))"]
    for net in sorted(netlist.cone([goal.net]) - {0, 1}):
        op, operands = netlist.gates[net]
        if op:
            # Not `define-fun`, which z3 would expand and print as part of the model.
            term = " ".join([_OPERATORS[op], *(f"n{operand}" for operand in operands)])
            bindings.append(f"(let ((n{net} ({term})))")
        else:
            declarations.append(f"(declare-const n{net} Bool)")
    end = f"n{goal.net}{')' * (len(bindings) + 1)}\n(check-sat)\n"
    query.write_text("\n".join([*declarations, *bindings, end]))

    code, output = process.run([process.find("z3"), "-model", query.name], query.parent, seconds)
    answer = output.partition("\n")[0].strip()
    if code == 0 and output.strip() == "unsat":
        return None
    if code == 0 and answer == "sat":
        return {int(net) for net in re.findall(r"n(\d+) \(\) Bool\s+true", output)}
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
