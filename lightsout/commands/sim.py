"""Run boards through the core's netlist, show its answers, and write a waveform.

Without FILE, three examples are shown, and then every board is run and checked.
"""

import argparse
import json
from collections.abc import Sequence

from lightsout import boards, terminal
from lightsout.commands import options
from lightsout.commands.options import BUILD
from lightsout.design.core import LightsOut
from lightsout.formal.puzzle import Puzzle
from lightsout.proofs import every_board
from lightsout.proofs.engines import netlists, pictures
from lightsout.proofs.engines.trace import Exchange, Grid, Trace, to_port
from lightsout.toolchain import process, yosys
from lightsout.toolchain.netlist import Netlist
from lightsout.toolchain.simulator import Simulator, Stimulus
from lightsout.toolchain.waveform import write_vcd

_WAVEFORM = BUILD / "sim" / "boards.vcd"
_BOARDS_IN_WAVEFORM = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="boards; - for standard input")
    options.add_json(parser, "each board")


def run(arguments: argparse.Namespace) -> int:
    puzzle, core = Puzzle(), LightsOut()
    if arguments.file is None:
        titled = _examples(puzzle)
    else:
        found = boards.read(arguments.file, puzzle.rows, puzzle.cols)
        titled = {f"Board {number}": board for number, board in enumerate(found, 1)}

    process.warm(yosys.PROGRAM)
    netlist = netlists.elaborated(core)
    grids = list(titled.values())
    write_vcd(_WAVEFORM, netlist, _stimulus(grids[:_BOARDS_IN_WAVEFORM], puzzle, core.latency))
    trace = Trace(puzzle, {}, Simulator(netlist).replay(_stimulus(grids, puzzle, core.latency)))
    exchanges = trace.exchanges()
    if len(exchanges) != len(grids) or any(exchange.latency is None for exchange in exchanges):
        terminal.say("Failed: the core did not answer. `lightsout prove` will show why.")
        return 1

    for title, exchange in zip(titled, exchanges, strict=True):
        if arguments.json:
            key = ["".join(map(str, row)) for row in exchange.key] or None
            answer = {"solvable": exchange.solvable, "key": key, "latency": exchange.latency}
            print(json.dumps(answer))
        else:
            _draw(title, trace, exchange)
    if not arguments.json:
        only = f" (the first {_BOARDS_IN_WAVEFORM} boards)" * (len(grids) > _BOARDS_IN_WAVEFORM)
        terminal.say(f"Waveform{only}: {_WAVEFORM}")

    if arguments.file is not None:
        return 0 if all(exchange.solvable for exchange in exchanges) else 1
    return 0 if arguments.json else _sweep(netlist, puzzle, core.latency)


def _examples(puzzle: Puzzle) -> dict[str, Grid]:
    def board(lit: Sequence[int]) -> Grid:
        starts = range(0, puzzle.cells, puzzle.cols)
        return [[int(start + col in lit) for col in range(puzzle.cols)] for start in starts]

    centre = puzzle.rows // 2 * puzzle.cols + puzzle.cols // 2
    return {
        "A plus": board(puzzle.buttons_for(centre)),
        "A lone corner light": board([0]),
        "All on": board(range(puzzle.cells)),
    }


def _stimulus(grids: Sequence[Grid], puzzle: Puzzle, latency: int) -> Stimulus:
    """A reset, and then each board, with time for its answer."""
    cycles = [{"resetn": 0}]
    for grid in grids:
        cycles += [{"resetn": 1, "valid": 1, "board_row": to_port(row, puzzle)} for row in grid]
        cycles += [{"resetn": 1}] * (latency + puzzle.rows)
    return Stimulus({}, cycles)


def _draw(title: str, trace: Trace, exchange: Exchange) -> None:
    presses = sum(map(sum, exchange.key))
    verdict = f"{presses} press{'es' * (presses != 1)}" if exchange.solvable else "no solution"
    terminal.say(
        f"{title}: {verdict}, done in cycle {exchange.latency}\n\n"
        f"{pictures.side_by_side(pictures.grids(trace, exchange))}\n\n"
        f"{pictures.timeline(trace, exchange.start, exchange.end, exchange.last_row or 0)}\n"
    )


def _sweep(netlist: Netlist, puzzle: Puzzle, latency: int) -> int:
    with terminal.progress("Running every board", 2**puzzle.cells) as advance:
        counts = every_board.sweep(netlist, puzzle, latency, advance)
    terminal.say(
        f"\nAll {counts.boards:,} boards: {counts.solvable:,} solvable, "
        f"{counts.boards - counts.solvable:,} unsolvable, {counts.wrong:,} wrong answers."
    )
    return 1 if counts.wrong else 0
