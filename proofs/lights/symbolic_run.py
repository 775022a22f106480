"""Runs a netlist on symbols in place of bits, so that one run stands for all runs of its length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain.gates.netlist import Builder, Netlist, Wire, flat
from lightsout.toolchain.gates.stimulus import Stimulus


@dataclass(frozen=True)
class Ports:
    """A solver's outputs in one cycle. `key_row` has its leftmost button first."""

    ready: Wire
    done: Wire
    solvable: Wire
    key_valid: Wire
    key_row: list[Wire]


@dataclass(frozen=True)
class Answer:
    """What a solver showed from cycle 1 on."""

    cycles: list[Ports]
    solvable: Wire
    key: list[Wire]


class Unrolling:
    """Any netlist, from a power-up state that is free except for the registers given."""

    def __init__(self, netlist: Netlist, power_up: Mapping[str, int]) -> None:
        self.netlist, self.builder = netlist, Builder()
        self._power_up = {
            name: self.builder.constant(power_up[name], len(word))
            if name in power_up
            else self.any_bits(len(word))
            for name, word in netlist.registers.items()
        }
        self._state = self._power_up
        self._inputs: list[dict[str, list[Wire]]] = []

    @property
    def state(self) -> list[Wire]:
        """Every flip-flop, as it is now."""
        return flat(self._state)

    def any_bits(self, count: int) -> list[Wire]:
        """New symbols. A claim must hold for all their values."""
        return self.builder.input(f"any{len(self.builder.netlist.inputs)}", count)

    def step(self, inputs: dict[str, list[Wire]]) -> dict[str, list[Wire]]:
        """One clock cycle. Returns the outputs."""
        self._inputs.append(inputs)
        outputs, self._state, _ = self.netlist.step(self._state, inputs, self.builder.false)
        return outputs

    def stimulus(self, ones: set[int]) -> Stimulus:
        """The one run that results if exactly the symbols on the nets `ones` are 1."""
        netlist = self.builder.netlist
        symbols = {name: [-(net in ones) for net in word] for name, word in netlist.inputs.items()}
        nets = netlist.step({}, symbols, 0).nets

        def numbers(words: dict[str, list[Wire]]) -> dict[str, int]:
            return {
                name: sum((nets[wire.net] & 1) << bit for bit, wire in enumerate(word))
                for name, word in words.items()
            }

        return Stimulus(numbers(self._power_up), [numbers(inputs) for inputs in self._inputs])


class Run(Unrolling):
    """A solver that starts as the contract says: in any state at all, with one cycle of reset."""

    def __init__(self, core: Netlist, puzzle: Puzzle) -> None:
        super().__init__(core, power_up={})
        self.puzzle = puzzle
        self.cycle(resetn=0)

    def any_grid(self) -> list[Wire]:
        """Any board or key."""
        return self.any_bits(self.puzzle.cells)

    def cycle(self, **given: int | Sequence[Wire]) -> Ports:
        """One clock cycle. `resetn` is 1 unless given. Any other input not given is junk."""
        inputs = {}
        for name, word in self.netlist.inputs.items():
            value = {"resetn": 1, **given}.get(name)
            if isinstance(value, int):
                inputs[name] = self.builder.constant(value, len(word))
            else:
                inputs[name] = self.any_bits(len(word)) if value is None else list(value)[::-1]
        outputs = self.step(inputs)
        key_row = outputs.pop("key_row")[::-1]
        return Ports(**{name: word[0] for name, word in outputs.items()}, key_row=key_row)

    def send(self, lights: Sequence[Wire]) -> list[Ports]:
        """Offer rows, one in each cycle."""
        cols = self.puzzle.cols
        rows = [lights[start : start + cols] for start in range(0, len(lights), cols)]
        return [self.cycle(valid=1, board_row=row) for row in rows]

    def listen(self) -> Answer:
        """Read the flag in this cycle and a key row in each that follows, while offering junk."""
        cycles = [self.cycle() for _ in range(1 + self.puzzle.rows)]
        return Answer(cycles, cycles[0].solvable, [b for c in cycles[1:] for b in c.key_row])

    def play(self, board: Sequence[Wire]) -> Answer:
        """Send a board, and listen to the answer."""
        self.send(board)
        return self.listen()
