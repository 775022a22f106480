"""A quick sample of what `make fuzz` runs at length."""

from collections import Counter

import pytest

import campaign
from helpers import needs
from lightsout.checker.rtl.operators import Operators

SIMULATORS = {"vhdl": "ghdl", "verilog": "iverilog", "systemverilog": "verilator"}


@pytest.mark.parametrize("dialect", campaign.DIALECTS)
def test_random_modules_are_read_as_a_simulator_reads_them(dialect):
    needs(SIMULATORS[dialect])
    results = list(campaign.campaign(dialect, range(50)))
    assert not [result for result in results if result[1] == "mismatch"]
    assert Counter(outcome for _, outcome, _ in results)["agreed"] >= 40


def test_a_planted_misreading_is_found(monkeypatch):
    needs("iverilog")
    add = Operators._add_up
    monkeypatch.setattr(Operators, "_add_up", lambda self, a, b, carry: add(self, a, b, ~carry))
    assert any(outcome == "mismatch" for _, outcome, _ in campaign.campaign("verilog", range(25)))
