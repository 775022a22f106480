"""The proof about the bitstream reads the bitstream."""

import re

import pytest

from helpers import needs
from lightsout.proofs.lights import bitstream
from lightsout.toolchain import ice40, icestorm, nextpnr, process

# Where a logic cell's 16 LUT bits are in its two lines of a tile, as IceStorm documents them.
FIRST_COLUMN, ALL_INPUTS_LOW = 36, 4


def test_it_says_what_is_missing(monkeypatch, tmp_path):
    [job] = bitstream.JOBS
    monkeypatch.setattr(process, "search_path", lambda: str(tmp_path))
    assert "[fpga]" in job.missing()
    (tmp_path / ice40.NEXTPNR).touch(0o755)
    assert "fpga-icestorm" in job.missing()
    (tmp_path / icestorm.DECODER).touch(0o755)
    assert job.missing() == ""


@pytest.mark.slow
def test_one_flipped_lut_bit_breaks_a_rule(tmp_path):
    needs(ice40.NEXTPNR), needs(icestorm.DECODER)
    good = bitstream.packed(tmp_path, 600)

    # The entry for all inputs low is one that a LUT uses, however few of its inputs are wired.
    routed = (tmp_path / "routed.asc").read_text()
    tiles = re.finditer(r"(?m)^\.logic_tile .*\n((?:[01]{54}\n){16})", routed)
    lines = (at for tile in tiles for at in range(tile.start(1), tile.end(1), 2 * 55))
    entries = (at + FIRST_COLUMN + ALL_INPUTS_LOW for at in lines)
    at = next(at for at in entries if routed[at] == "1")
    (tmp_path / "flipped.asc").write_text(f"{routed[:at]}0{routed[at + 1 :]}")
    nextpnr.run_tool(["yowasp-icepack", "flipped.asc", "flipped.bin"], tmp_path, 60)
    flipped = tmp_path / "flipped.bin"
    changed = [
        a ^ b for a, b in zip(good.read_bytes(), flipped.read_bytes(), strict=True) if a != b
    ]
    assert changed[0].bit_count() == 1 and len(changed) <= 3  # the others are the checksum

    results = list(bitstream.keeps_the_rules(flipped, tmp_path, 600))
    assert sorted(result.status for result in results) == ["failed"] + ["undecided"] * 6
    [failed] = [result for result in results if result.trace]
    assert failed.name == f"bitstream.{failed.trace.rule}"
    assert (tmp_path / failed.waveform).exists()
