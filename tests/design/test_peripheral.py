# amaranth: UnusedElaboratable=no
"""The exported Wishbone peripheral, its C header, and the manual's page on both."""

import random
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

import oracle
from helpers import ROOT, lightsout, needs
from lightsout import solve_sudokus
from lightsout.design import Peripheral
from lightsout.design.bus import register_map
from lightsout.design.export import bus
from lightsout.design.export.c_header import c_header
from lightsout.solvers.sudoku import grids
from sudoku_oracle import INKALA

BENCH = Path(__file__).with_name("peripheral_tb.cpp")
MANUAL = (ROOT / "docs/registers.md").read_text()


def run_in_verilator(folder, command, puzzles, bits):
    """The peripheral's identity, and each puzzle's status, cycles and key."""
    flags = ["--bus", "wishbone", "-o", "dut.v", "--header", "lightsout.h"]
    assert lightsout(*command.split(), *flags, cwd=folder).returncode == 0
    shutil.copy(BENCH, folder)  # Verilator's makefile takes no path with a space in it
    build = [
        needs("verilator"),
        "--cc",
        "--exe",
        "--build",
        "--prefix",
        "Vdut",
        "dut.v",
        BENCH.name,
    ]
    build += ["-CFLAGS", "-I..", "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    subprocess.run(build, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    rows = [int("".join(f"{n:0{bits}b}" for n in row), 2) for grid in puzzles for row in grid]
    printed = subprocess.check_output(
        [folder / "obj_dir/Vdut", "+verilator+rand+reset+2", "+verilator+seed+1"],
        input=" ".join(map(str, rows)),
        text=True,
    )
    identity, *answers = [list(map(int, line.split())) for line in printed.splitlines()]
    shifts = range(0, bits * len(puzzles[0][0]), bits)[::-1]
    return identity, [
        (status, cycles, [[row >> shift & 2**bits - 1 for shift in shifts] for row in key])
        for status, cycles, *key in answers
    ]


def test_lights_out(tmp_path):
    rng = random.Random(0)
    boards = [[rng.choices((0, 1), k=5) for _ in range(5)] for _ in range(100)]
    identity, answers = run_in_verilator(tmp_path, "export", boards, bits=1)
    assert identity == [1, 5, 5, 1, 0]
    assert {status for status, _, _ in answers} == {1, 2}
    for board, (status, cycles, key) in zip(boards, answers, strict=True):
        assert (status == 1, cycles) == (any(oracle.keys(board)), 1)
        assert oracle.clears(key, board) if status == 1 else not any(map(any, key))
    ports = "clk, resetn, wb_cyc, wb_stb, wb_we, wb_adr, wb_sel, wb_dat_w, wb_dat_r, wb_ack, irq"
    modules = re.findall(r"(?m)^module (\w+)\((.*)\);", (tmp_path / "dut.v").read_text())
    assert [(name, set(found.split(", "))) for name, found in modules] == [
        ("lights_out_wishbone", set(ports.split(", ")))
    ]


def test_sudoku(tmp_path):
    puzzles = [grids.shuffled(INKALA, random.Random(seed)) for seed in range(8)]
    puzzles += ["0" * 81, "82" + INKALA[2:]]
    rows = [oracle.grid(textwrap.wrap(puzzle, 9)) for puzzle in puzzles]
    identity, answers = run_in_verilator(tmp_path, "sudoku export", rows, bits=4)
    assert identity == [2, 9, 9, 4, 0]
    assert {status for status, _, _ in answers} == {1, 2}
    for expected, (_, cycles, key) in zip(solve_sudokus(puzzles), answers, strict=True):
        grid = "".join(str(cell) for row in key for cell in row)
        assert (grid, cycles) == (expected.grid or "0" * 81, expected.cycles)


@pytest.mark.parametrize("language", ["-x c -std=c99", "-x c++ -std=c++11"])
def test_the_header_compiles_and_its_struct_has_the_offsets(tmp_path, language):
    (tmp_path / "lightsout.h").write_text(c_header())
    [example] = re.findall(r"(?s)```c\n(.*?)```", MANUAL)
    checks = [
        f"typedef char at_{r.name}[offsetof(lightsout_registers, {r.name}) == {r.offset} ? 1 : -1];"
        for r in register_map.REGISTERS
    ]
    source = "\n".join(['#include <stddef.h>\n#include "lightsout.h"', example, *checks, ""])
    flags = f"{language} -pedantic -Wall -Wextra -Werror -fsyntax-only -I. -".split()
    subprocess.run([needs("g++"), *flags], input=source, text=True, cwd=tmp_path, check=True)


def test_the_manual_has_the_current_table():
    assert bus.markdown() in MANUAL, f"docs/registers.md should hold:\n{bus.markdown()}"


def test_only_a_core_can_be_wrapped():
    with pytest.raises(ValueError, match="not 'sudoku'"):
        Peripheral("sudoku")
