"""The specification of Sudoku means what people mean by it, and the solver's cuts are honest."""

import pytest

from lightsout.formal.logic import every
from lightsout.formal.sudoku.rules import Rules
from lightsout.proofs.sudoku import bdds
from lightsout.toolchain import smt
from lightsout.toolchain.gates.netlist import Builder
from lightsout.toolchain.gates.ternary import Logic

SMALL = Rules(box=2)


def read(builder, *rows):
    """A 4×4 grid from rows in octal, as they would stand on a port."""
    return SMALL.read([bit for row in rows for bit in builder.constant(row, 12)])


def test_there_are_288_small_grids():
    bits = Logic().variables(64)
    grid = [bits[start : start + 4] for start in range(0, 64, 4)]
    assert every(SMALL.valid(grid)).sat_count(64) == 288


def test_a_cell_of_the_large_grid_has_twenty_peers():
    units = Rules(box=3).units
    peers = [{c for unit in units if cell in unit for c in unit} - {cell} for cell in range(81)]
    assert {len(cells) for cells in peers} == {20}
    assert {1, 8, 10, 20, 72} <= peers[0]


def test_the_leftmost_cell_is_on_top_and_high_codes_are_empty():
    grid = read(Builder(), 0o1457)
    assert [[bit.net for bit in cell] for cell in grid] == [[1, 0, 0, 0], [0, 0, 0, 1]] + [
        [0] * 4
    ] * 2


@pytest.mark.parametrize("clues, kept", [(0o1030, True), (0o0000, True), (0o2000, False)])
def test_keeping_clues(clues, kept):
    builder = Builder()
    assert every(SMALL.keeps(read(builder, 0o1234), read(builder, clues))).net == kept


def test_a_free_wire_can_only_turn_a_no_into_a_yes(tmp_path):
    a, b = Builder().input("x", 2)
    nand, query = ~(a & b), tmp_path / "query.smt2"
    goals = [~nand & ~a, nand & ~nand, nand, ~b]
    assert smt.satisfiable(b, goals, query, 60) == [False, False, True, False]
    assert smt.satisfiable(b, goals, query, 60, free=[nand]) == [True, False, True, False]


def test_bdds_tell_a_truth_from_a_falsehood():
    a, b = Builder().input("x", 2)
    assert bdds.unproven([a | ~a, a | b], selects=[b]) == [False, True]
    assert bdds.holds_of_all_sets(lambda x, y: ~x[0] | x[0] | y[1], cells=2)
    assert not bdds.holds_of_all_sets(lambda x, y: ~x[0] | y[0], cells=2)
