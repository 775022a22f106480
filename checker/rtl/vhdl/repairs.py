"""Finds the places where GHDL 2.0's netlist departs from the language.

Each check looks for the fault itself, not for a version, so it leaves a right netlist alone.
"""

import re
from collections.abc import Callable, Iterator, Mapping

from lightsout.checker.rtl.vhdl.dump import Cell, Circuit, Net
from lightsout.toolchain.errors import Refused

_COMPARISON = re.compile(r"\$(eq|ne|[us][lg][te])")
_SYNOPSYS = re.compile(r"(?im)^\s*use\s+ieee\.std_logic_(arith|unsigned|signed)\b")


def repair(circuit: Circuit, texts: Mapping[str, str]) -> None:
    """Correct a circuit in place. `texts` has each source file, by the name that GHDL knows."""
    drivers = circuit.drivers()
    lines = {name: text.lower().expandtabs().split("\n") for name, text in texts.items()}
    for cell in list(circuit.cells):
        place = cell.place if cell.place and cell.place.file in texts else None
        if _COMPARISON.fullmatch(cell.kind) and place:
            circuit.cells += _widen_comparison(cell, drivers, texts[place.file])
        elif cell.kind == "$strunc" and place:
            if lines[place.file][place.line - 1].startswith("resize", place.column - 1):
                circuit.cells += _keep_the_sign(cell)
        elif cell.kind in ("$umul", "$smul") and place:
            circuit.cells += _narrow_factor(cell, drivers)
        elif cell.kind in ("$dyn_extract", "$dyn_insert"):
            element = cell.outputs[0] if cell.kind == "$dyn_extract" else cell.inputs[1]
            room = cell.inputs[0].width - element.width - cell.parameters[0]
            circuit.cells += _widen_slices(drivers[cell.inputs[-1]], room, drivers)


def refuse_latches(circuit: Circuit, uninferred: Callable[[], Circuit]) -> None:
    """Refuse the latches that GHDL does not report.

    It leaves some as loops, and replaces others by `X`. Before inference, those are still logic.
    """
    drivers = circuit.drivers()
    for cell in circuit.cells:
        if cell.kind in ("$signal", "$isignal") and _holds(cell, drivers):
            raise _latch(cell)
    if unknown := _unknown_bits(circuit):
        before = _unknown_bits(uninferred())
        for name, (cell, bits) in unknown.items():
            if name not in before or bits > before[name][1]:
                raise _latch(cell)


def _latch(cell: Cell) -> Refused:
    return Refused(
        f'{cell.place}: a latch holds "{cell.name}", which is not assigned on every path'
    )


def _holds(signal: Cell, drivers: Mapping[Net, Cell]) -> bool:
    """Whether some bit of a signal can be chosen as its own value."""
    # Each entry is a range of a net's bits, and how far those lie above their place in the signal.
    pending, seen = [(signal.inputs[0], 0, signal.inputs[0].width, 0)], set()
    while pending:
        net, low, high, shift = entry = pending.pop()
        if low >= high or entry in seen or (cell := drivers.get(net)) is None:
            continue
        seen.add(entry)
        if cell is signal and shift == 0:
            return True
        if cell.kind in ("$mux2", "$mux4", "$pmux"):
            pending += [(choice, low, high, shift) for choice in cell.inputs[1:]]
        elif cell.kind == "$extract":
            [offset] = cell.parameters
            pending.append((cell.inputs[0], low + offset, high + offset, shift + offset))
        elif cell.kind.startswith("$concat"):
            for piece in reversed(cell.inputs):
                pending.append((piece, max(low, 0), min(high, piece.width), shift))
                low, high, shift = low - piece.width, high - piece.width, shift - piece.width
    return False


def _keep_the_sign(cell: Cell) -> Iterator[Cell]:
    """`resize` keeps a signed number's top bit, where GHDL only cuts."""
    [source], [result] = cell.inputs, cell.outputs
    sign, rest = Net(f"{result.key}_sign", 1), Net(f"{result.key}_rest", result.width - 1)
    cell.kind, cell.inputs = "$concat2", [sign, rest]
    yield Cell("$extract", "", cell.place, [source.width - 1], [source], [sign])
    yield Cell("$extract", "", cell.place, [0], [source], [rest])


def _widen_comparison(cell: Cell, drivers: Mapping[Net, Cell], text: str) -> Iterator[Cell]:
    """GHDL cuts an integer to the width of the vector that it is compared with.

    For a three-bit `count`, that makes `count = 8` true at 0. The cut has the comparison's place.
    """
    for side, net in enumerate(cell.inputs):
        cut = drivers.get(net)
        if cut is None or cut.place != cell.place or not 0 < net.width < 32:
            continue
        signed = cut.kind in ("$strunc", "$const_SB32")
        extend = "$sextend" if signed else "$uextend"
        operands = [Net(f"{cell.outputs[0].key}_{letter}", 32) for letter in "ab"]
        if cut.kind in ("$utrunc", "$strunc"):
            yield Cell(extend, "", cell.place, [], cut.inputs, [operands[side]])
        elif cut.kind in ("$const_UB32", "$const_SB32"):
            if (cut.parameters[0] + signed * 2 ** (net.width - 1)) % 2**32 < 2**net.width:
                continue
            if _SYNOPSYS.search(text):  # these packages cut too, each in its own way
                cause = f"a vector of {net.width} bits is compared with a number that does not fit"
                raise Refused(f"{cell.place}: {cause}; tools disagree on what that means")
            yield Cell(cut.kind, "", cell.place, cut.parameters, [], [operands[side]])
        else:
            continue
        yield Cell(extend, "", cell.place, [], [cell.inputs[1 - side]], [operands[1 - side]])
        cell.inputs = operands
        return


def _narrow_factor(cell: Cell, drivers: Mapping[Net, Cell]) -> Iterator[Cell]:
    """In `vector * integer`, the integer is first cut to the vector's width. GHDL omits that."""
    [product] = cell.outputs
    for side, factor in enumerate(cell.inputs):
        vector = drivers.get(cell.inputs[1 - side])
        if vector is None or vector.kind not in ("$uextend", "$sextend"):
            continue
        # A product of two vectors is as wide as both, so there the cut changes nothing.
        if vector.place == cell.place and 2 * vector.inputs[0].width == product.width < 32:
            integer = drivers.get(factor)
            extended = integer.inputs if integer and integer.kind.endswith("extend") else [factor]
            if extended[0].width <= product.width // 2:
                continue
            cut = Net(f"{product.key}_cut", product.width // 2)
            cell.inputs[side] = Net(f"{product.key}_factor", product.width)
            yield Cell("$utrunc", "", cell.place, [], [factor], [cut])
            yield Cell(vector.kind, "", cell.place, [], [cut], [cell.inputs[side]])
            return


def _widen_slices(index: Cell, room: int, drivers: Mapping[Net, Cell]) -> Iterator[Cell]:
    """In `v(i + 9 downto i + 5)`, GHDL adds the 5 in the width of `i`, where it can overflow."""
    if index.kind == "$addidx":
        for net in index.inputs:
            yield from _widen_slices(drivers[net], room, drivers)
    if index.kind != "$memidx":
        return
    [narrow], (step, last) = index.inputs, index.parameters
    total = drivers.get(narrow)
    if total is None or total.kind not in ("$add", "$sub") or total.place != index.place:
        return
    biases = [drivers[n] for n in total.inputs if n in drivers and drivers[n].kind == "$const_SB32"]
    if not biases or not 2**narrow.width - 1 <= last < room // step:
        return
    key = index.outputs[0].key
    operands = [Net(f"{key}_{side}", 32) for side in "ab"]
    for net, wide in zip(total.inputs, operands, strict=True):
        if net in biases[0].outputs:
            yield Cell("$const_SB32", "", index.place, biases[0].parameters, [], [wide])
        else:
            yield Cell("$uextend", "", index.place, [], [net], [wide])
    index.inputs, index.parameters = [Net(f"{key}_sum", 32)], [step, room // step]
    yield Cell(total.kind, "", index.place, [], operands, index.inputs)


def _unknown_bits(circuit: Circuit) -> dict[str, tuple[Cell, int]]:
    """The signals that are read, and how many bits of each are wired to `X`, if any are."""
    drivers = circuit.drivers()
    read = {net for cell in circuit.cells for net in cell.inputs} | {*circuit.outputs.values()}

    def count(net: Net) -> int:
        if (cell := drivers.get(net)) and cell.kind.startswith("$concat"):
            return sum(map(count, cell.inputs))
        return net.width if cell and cell.kind == "$const_X" else 0

    return {
        cell.name: (cell, bits)
        for cell in circuit.cells
        if cell.kind in ("$signal", "$isignal", "$port") and cell.outputs[0] in read
        if (bits := count(cell.inputs[0]))
    }
