"""Each rule of the console fails, with a trace from reset, on a fault planted in the source."""

import pytest

from helpers import edited
from lightsout.formal.console import clues, harness, video
from lightsout.proofs.console import parts

VGA, GAME = "design/console/vga.py", "design/console/games/sudoku.py"
GUARD = "~(self.playing & (cell.author == Author.CLUE))"
FAULTS = [
    ("start", VGA, "early.eq(count >= pulse)", "early.eq((count >= pulse) | (pulse == 2))"),
    ("hsync", VGA, "(96, 48, WIDTH, 16)", "(96, 48, WIDTH, 17)"),
    ("hsync", VGA, "(96, 48, WIDTH, 16)", "(95, 49, WIDTH, 16)"),
    ("vsync", VGA, "(2, 33, HEIGHT, 10)", "(2, 33, HEIGHT, 9)"),
    ("blanking", VGA, "place < size", "place <= size"),
    ("picture", VGA, "Mux(visible, self.colour, 0)", "Mux(visible & across, self.colour, 0)"),
    ("fixed", GAME, GUARD, f"{GUARD} | self.erase"),
    ("fixed", GAME, GUARD, f"{GUARD} | clear"),
    ("play_lasts", GAME, "with m.If(fix):", "with m.If(fix | clear):"),
]


def test_every_rule_has_a_fault():
    assert {rule for rule, *_ in FAULTS} == {*video.RULES, *clues.RULES}


def results(monkeypatch, folder, file, old, new):
    name, prove = ("Vga", parts.prove_video) if file == VGA else ("SudokuGame", parts.prove_clues)
    monkeypatch.setattr(harness, name, edited(file, old, new)[name])
    return {result.name.split(".", 2)[2]: result.status for result in prove(folder, 120)}


@pytest.mark.parametrize("rule, file, old, new", FAULTS)
def test_a_fault_is_found(monkeypatch, tmp_path, rule, file, old, new):
    found = results(monkeypatch, tmp_path, file, old, new)
    assert found[rule] == "failed" and "proven" not in found.values()


def test_a_fault_that_the_script_misses_is_no_pass(monkeypatch, tmp_path):
    found = results(monkeypatch, tmp_path, GAME, GUARD, f"{GUARD} | (number == 80) & self.erase")
    assert set(found.values()) == {"undecided"}
