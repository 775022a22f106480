"""The Sudoku core's gates against an independent solver, and its Verilog in Icarus."""

import random
import subprocess

import pytest

import sudoku_oracle as oracle
from helpers import lightsout, needs
from lightsout.design import Sudoku
from lightsout.design.export import netlists
from lightsout.solvers.answer import Answer
from lightsout.solvers.sudoku import driver, grids
from lightsout.toolchain.gates.simulator import Simulator

SMALL_GRID = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1]

# Plays puzzles with gaps, and with X wherever an input does not matter.
BENCH = """
module bench;
  logic clk = 0, resetn = 0, valid = 0;
  logic [11:0] board_row, key_row;
  logic ready, done, solvable, key_valid;

  sudoku dut (.*);

  task automatic cycle(logic [2:0] expected);
    #1 if (resetn && {ready, done, key_valid} !== expected) $fatal(1, "handshake at %0t", $time);
    #4 clk = 1;
    #5 clk = 0;
  endtask

  task automatic play(logic [47:0] puzzle, int gap);
    for (int row = 3; row >= 0; row--) begin
      repeat (gap) cycle(3'b100);
      {valid, board_row} = {1'b1, puzzle[12*row+:12]};
      cycle(3'b100);
      {valid, board_row} = {1'b0, 12'bx};
    end
    while (done === 0) cycle(3'b000);
    $write("%b ", solvable);
    if (solvable) begin
      cycle(3'b010);
      repeat (4) begin
        $write("%o", key_row);
        cycle(3'b001);
      end
    end else cycle(3'b010);
    $display;
  endtask

  initial begin
    cycle(0);
    resetn = 1;
    PLAYS
  end
endmodule
"""


@pytest.fixture(scope="module")
def large():
    return driver.simulator()


@pytest.fixture(scope="module")
def small():
    return Simulator(netlists.elaborated(Sudoku(2)))


@pytest.fixture(scope="module")
def enumerating():
    return Simulator(netlists.elaborated(Sudoku(2, enumerate=True)))


def play(simulator, puzzles, max_cycles=100_000, count=1):
    found = dict(driver.answers(simulator, puzzles, max_cycles, count))
    return [found[number] for number in range(len(puzzles))]


def digits(text):
    return list(map(int, text))


def small_puzzles(count):
    rng = random.Random(1)
    shares = [rng.random() / 2 for _ in range(count)]
    return [[rng.randint(1, 4) * (rng.random() < share) for _ in range(16)] for share in shares]


def assert_right(puzzles, keys):
    for puzzle, key in zip(puzzles, keys, strict=True):
        assert oracle.is_solution(key, puzzle) if key else not oracle.solvable(puzzle), puzzle
    assert len(keys) / 10 < keys.count(None) < len(keys) * 9 / 10


def assert_agrees(simulator, puzzles):
    answers = play(simulator, puzzles)
    assert all(answer.cycles for answer in answers)
    assert_right(puzzles, [answer.key for answer in answers])


def test_the_small_core_agrees_with_the_oracle(small):
    assert_agrees(small, small_puzzles(1500))


def test_the_large_core_agrees_with_the_oracle(large):
    rng, puzzles = random.Random(2), []
    while len(puzzles) < 200:
        puzzle = digits(grids.shuffled(oracle.SOLVED, rng))
        for cell in rng.sample(range(81), rng.randint(45, 62)):
            puzzle[cell] = 0
        for cell in rng.sample(range(81), 2):
            puzzle[cell] = rng.randint(1, 9)
        if not grids.clashes("".join(map(str, puzzle))):
            puzzles.append(puzzle)
    assert_agrees(large, puzzles)


def test_clashing_clues_have_no_solution(large):
    pairs = [(0, 8), (4, 76), (60, 80), (39, 40)]  # a row, a column, a box, and two units at once
    puzzles = [[n * (cell in pair) for cell in range(81)] for pair in pairs for n in range(1, 10)]
    puzzles += [[5] * 81, digits(oracle.SOLVED[:-1] + "5")]
    assert all(answer.cycles and not answer.key for answer in play(large, puzzles))


def test_codes_above_the_digits_count_as_empty(large, small):
    for simulator, puzzle, codes in [
        (large, digits(oracle.INKALA), range(10, 16)),
        (small, SMALL_GRID[:6] + [0] * 10, range(5, 8)),
    ]:
        answers = play(simulator, [[clue or code for clue in puzzle] for code in [0, *codes]])
        assert answers[0].key and answers == [answers[0]] * len(answers)


def test_an_abandoned_search_leaves_no_trace(large):
    rng = random.Random(3)
    puzzles = [digits(grids.shuffled(oracle.INKALA, rng)) for _ in range(150)]
    whole = play(large, puzzles)
    limit = sorted(answer.cycles for answer in whole)[50]
    expected = [answer if answer.cycles <= limit else Answer(None, None) for answer in whole]
    assert play(large, puzzles[::-1], limit) == expected[::-1]


def test_the_empty_small_grid_has_288_solutions_all_different(enumerating):
    rng, rows = random.Random(4), []

    def cycle(**inputs):
        return enumerating.step({"resetn": 1, **inputs})

    cycle(resetn=0)
    for _ in range(4):
        cycle(valid=1, board_row=0)
    for _ in range(30_000):
        ports = cycle(more=int(rng.random() < 0.3))  # at any moment, and after any pause
        if ports["key_valid"]:
            rows.append(f"{ports['key_row']:04o}")
        if ports["done"] and not ports["solvable"]:
            break
    keys = ["".join(rows[n : n + 4]) for n in range(0, len(rows), 4)]
    assert ports["done"] and len(keys) == len(set(keys)) == 288
    assert all(oracle.is_solution(digits(key), [0] * 16) for key in keys)
    assert not any(cycle(more=1)["done"] for _ in range(20))


def test_the_small_core_counts_as_the_oracle_does(enumerating):
    puzzles = small_puzzles(600)
    counts = [answer.solutions for answer in play(enumerating, puzzles, count=300)]
    assert counts == [oracle.solutions(puzzle, 300) for puzzle in puzzles]
    assert len(set(counts)) > 10


def test_the_first_answer_is_the_plain_core_s(small, enumerating):
    assert play(enumerating, small_puzzles(600)) == play(small, small_puzzles(600))


def test_the_simulator_has_no_inputs_but_the_ports(large):
    assert set(large.netlist.inputs) == {"resetn", "valid", "board_row", "more"}


def test_the_exported_verilog_shows_no_x_in_icarus(tmp_path):
    iverilog, puzzles = needs("iverilog"), [[0] * 16, SMALL_GRID, *small_puzzles(60)]
    assert lightsout("sudoku", "export", "--box", 2, "-o", "core.v", cwd=tmp_path).returncode == 0
    plays = [f"play(48'o{''.join(map(str, p))}, {n % 3});" for n, p in enumerate(puzzles)]
    (tmp_path / "bench.sv").write_text(BENCH.replace("PLAYS", "\n".join(plays)))
    subprocess.run([iverilog, "-g2012", "bench.sv", "core.v"], cwd=tmp_path, check=True, timeout=60)
    printed = subprocess.check_output(["vvp", "a.out"], cwd=tmp_path, text=True, timeout=60)
    assert "x" not in printed.lower()
    answers = [line.split() for line in printed.splitlines()]
    assert_right(puzzles, [digits(key[0]) if flag == "1" else None for flag, *key in answers])
