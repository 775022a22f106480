"""What each of GHDL's combinational gates computes, as a Verilog expression.

Where VHDL has no value (an index out of range, a division by zero, a `case` with no arm), the
expression is `x`.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence

from lightsout.checker.rtl.vhdl.dump import COPIES, Cell, Net
from lightsout.toolchain.errors import Refused

_SA, _SB = "$signed({0})", "$signed({1})"
_RELATIONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_REMAINDER = f"$unsigned({_SA} % {_SB})"
_FORMS = {
    **dict.fromkeys([*COPIES, "$uextend"], "{0}"),
    **{f"$u{name}": f"{{0}} {sign} {{1}}" for name, sign in _RELATIONS.items()},
    **{f"$s{name}": f"{_SA} {sign} {_SB}" for name, sign in _RELATIONS.items()},
    "$eq": "{0} == {1}",
    "$ne": "{0} != {1}",
    "$not": "~{0}",
    "$and": "{0} & {1}",
    "$or": "{0} | {1}",
    "$xor": "{0} ^ {1}",
    "$nand": "~({0} & {1})",
    "$nor": "~({0} | {1})",
    "$xnor": "~({0} ^ {1})",
    "$red_and": "&{0}",
    "$red_or": "|{0}",
    "$red_xor": "^{0}",
    "$neg": "-{0}",
    "$abs": "{0}[{top}] ? -{0} : {0}",
    "$add": "{0} + {1}",
    "$sub": "{0} - {1}",
    "$umul": "{0} * {1}",
    "$smul": f"{_SA} * {_SB}",
    "$umin": "{0} < {1} ? {0} : {1}",
    "$umax": "{0} > {1} ? {0} : {1}",
    "$smin": f"{_SA} < {_SB} ? {{0}} : {{1}}",
    "$smax": f"{_SA} > {_SB} ? {{0}} : {{1}}",
    "$udiv": "|{1} ? {0} / {1} : {x}",
    "$umod": "|{1} ? {0} % {1} : {x}",
    "$sdiv": f"|{{1}} ? $unsigned({_SA} / {_SB}) : {{x}}",
    "$srem": f"|{{1}} ? {_REMAINDER} : {{x}}",
    # `mod` takes the sign of the divisor, and Verilog's `%` that of the dividend.
    "$smod": f"|{{1}} ? {_REMAINDER} + "
    f"(|{_REMAINDER} && {{0}}[{{top}}] != {{1}}[{{top}}] ? {{1}} : 1'b0) : {{x}}",
    "$lsl": "{0} << {1}",
    "$lsr": "{0} >> {1}",
    "$asr": f"{_SA} >>> {{1}}",
    "$rol": "{0} << {1} % {width} | {0} >> {width} - {1} % {width}",
    "$ror": "{0} >> {1} % {width} | {0} << {width} - {1} % {width}",
    "$utrunc": "{0}[{top}:0]",
    "$strunc": "{0}[{top}:0]",
    "$sextend": _SA,
    "$mux2": "{0} ? {2} : {1}",
    "$mux4": "{0}[1] ? ({0}[0] ? {4} : {3}) : ({0}[0] ? {2} : {1})",
    "$tri": "{0} ? {1} : {x}",
}


def wire(net: Net) -> str:
    """A net in Verilog. The `$` keeps it out of waveforms and messages."""
    return f"\\n.${net.key} " if net.width else "1'b0"


def part(text: str, offset: int, width: int) -> str:
    return f"{text}[{offset + width - 1}:{offset}]"


class Gates:
    """Writes gates. `drivers` has the cell behind each net."""

    def __init__(self, drivers: Mapping[Net, Cell]) -> None:
        self.drivers = drivers

    def expression(self, cell: Cell) -> str:
        """The value of a gate's output."""
        width, operands = cell.outputs[0].width, [wire(net) for net in cell.inputs]
        if cell.kind.startswith("$const"):
            return f"{width}'b{_digits(cell)}"
        if cell.kind == "$red_and" and not cell.inputs[0].width:
            return "1'b1"
        if cell.kind in _FORMS:
            return _FORMS[cell.kind].format(*operands, width=width, top=width - 1, x=f"{width}'bx")
        if cell.kind.startswith("$concat"):
            return "{" + ", ".join(wire(net) for net in cell.inputs if net.width) + "}"
        match cell.kind:
            case "$extract":
                return part(operands[0], cell.parameters[0], width)
            case "$pmux":
                return f"|{operands[0]} ? {_one_hot(operands[0], operands[2:])} : {operands[1]}"
            case "$dyn_extract":
                return self._read(cell)
            case "$dyn_insert":
                return self._write(cell)
        raise unsupported(cell)

    def constant(self, net: Net) -> str | None:
        """A net's binary digits, if it is only constants, cut and joined."""
        cell = self.drivers.get(net)
        if cell is None or not net.width:
            return None if net.width else ""
        if cell.kind.startswith("$const"):
            return _digits(cell)
        if cell.kind == "$extract" and (whole := self.constant(cell.inputs[0])):
            return whole[: len(whole) - cell.parameters[0]][-net.width :]
        if cell.kind.startswith("$concat"):
            parts = [self.constant(operand) for operand in cell.inputs]
            return None if None in parts else "".join(filter(None, parts))
        return None

    def _indices(self, net: Net) -> list[tuple[Net, int, int]]:
        """For each dimension of an offset: the index, the size of a step, and the last index."""
        cell = self.drivers[net]
        if cell.kind == "$addidx":
            return [index for operand in cell.inputs for index in self._indices(operand)]
        if cell.kind != "$memidx":
            raise unsupported(cell)
        index, (step, last) = cell.inputs[0], cell.parameters
        return [(index, step, min(last, 2 ** min(index.width, 31) - 1))]

    def _read(self, cell: Cell) -> str:
        (array, index), width = cell.inputs, cell.outputs[0].width
        unknown = f"{width}'bx"

        def element(indices: list[tuple[Net, int, int]], offset: int) -> str:
            if offset + width > array.width:
                return unknown
            if not indices:
                return part(wire(array), offset, width)
            (net, step, last), *others = indices
            count = min(last, array.width // step) + 1
            return _tree(net, count, lambda n: element(others, offset + n * step), unknown)

        return element(self._indices(index), cell.parameters[0])

    def _write(self, cell: Cell) -> str:
        """The array in pieces, each with the writes that can reach it."""
        array, data, index = cell.inputs
        targets: list[tuple[int, list[str]]] = [(cell.parameters[0], [])]
        for net, step, last in self._indices(index):
            targets = [
                (offset + n * step, [*tests, f"{wire(net)} == {n}"])
                for offset, tests in targets
                for n in range(min(last, (array.width - data.width - offset) // step) + 1)
            ]
        ends = [end for offset, _ in targets for end in (offset, offset + data.width)]
        cuts = sorted({0, array.width, *ends})
        rank = {cut: number for number, cut in enumerate(cuts)}
        spans = [(low, high - low) for low, high in itertools.pairwise(cuts)]
        pieces = [part(wire(array), *span) for span in spans]
        for offset, tests in targets:
            for number in range(rank[offset], rank[offset + data.width]):
                low, width = spans[number]
                new = part(wire(data), low - offset, width)
                pieces[number] = f"{' && '.join(tests)} ? {new} : {pieces[number]}"
        return "{" + ", ".join(reversed(pieces)) + "}"


def unsupported(cell: Cell) -> Refused:
    """The refusal for a cell that is not synchronous logic."""
    cause = "GHDL makes a gate of this that is not synchronous logic; write it more plainly"
    if cell.kind in ("$resolver", "$mem_multiport"):
        cause = "this has several drivers; assign it in one process"
    return Refused(f"{cell.place}: {cause}" if cell.place else cause)


def _digits(cell: Cell) -> str:
    """A constant, most significant bit first. A `Z` counts as `x`."""
    width, words = cell.outputs[0].width, cell.parameters

    def join(words: Sequence[int]) -> int:
        return sum(word << 32 * place for place, word in enumerate(words))

    match cell.kind:
        case "$const_X" | "$const_Z":
            value, unknown = 0, -1
        case "$const_UB32" | "$const_bit" | "$const_0":
            value, unknown = join(words), 0
        case "$const_SB32":
            value, unknown = words[0] - (words[0] >> 31 << 32), 0
        case "$const_UL32" | "$const_log":
            value, unknown = join(words[::2]), join(words[1::2])
        case _:
            raise unsupported(cell)
    digits, marks = (f"{number % 2**width:0{width}b}" for number in (value, unknown))
    return "".join("x" if mark == "1" else bit for bit, mark in zip(digits, marks, strict=True))


def _one_hot(select: str, choices: Sequence[str], first: int = 0) -> str:
    """The choice whose bit of `select` is 1."""
    if len(choices) == 1:
        return choices[0]
    half = len(choices) // 2
    low, high = _one_hot(select, choices[:half], first), choices[half:]
    return f"(|{part(select, first, half)} ? {low} : {_one_hot(select, high, first + half)})"


def _tree(index: Net, count: int, choice: Callable[[int], str], beyond: str) -> str:
    """`choice(index)` for an index below `count`, and else `beyond`."""

    def branch(first: int, bits: int) -> str:
        if first >= count:
            return beyond
        if bits == 0:
            return choice(first)
        high, low = branch(first + 2 ** (bits - 1), bits - 1), branch(first, bits - 1)
        return f"({wire(index)}[{bits - 1}] ? {high} : {low})"

    bits = min(index.width, (count - 1).bit_length())
    if bits == index.width:
        return branch(0, bits)
    return f"(|{part(wire(index), bits, index.width - bits)} ? {beyond} : {branch(0, bits)})"
