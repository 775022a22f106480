"""The console's sync timing is right for all time, and nothing in play changes a fixed clue.

The rules are in `formal/console/`, and `sby/video.sby` and `sby/clues.sby` say how SymbiYosys
checks them. Each part is proven with all its inputs free, so the rest cannot upset it. A third
proof, on the whole console, covers the wiring in between.
"""

from collections.abc import Iterator
from pathlib import Path

from lightsout.design.console.inputs.keyboard import KEYSTROKE
from lightsout.design.console.layout import Button
from lightsout.formal.console import clues, harness, invariants, video, wiring
from lightsout.proofs.engines.induction import Induction
from lightsout.proofs.engines.results import Job, Result, properties
from lightsout.proofs.standalone import run_as_script

VIDEO_RULES = properties("console.video", video.RULES, video.VideoMonitor)
VIDEO_INVARIANTS = properties(
    "console.video.invariant", invariants.INVARIANTS, invariants.invariants
)
VIDEO_COVERS = properties("console.cover", video.COVERS, video.VideoMonitor, "simulation")
CLUE_RULES = properties("console.clues", clues.RULES, clues.ClueMonitor)
CLUE_COVERS = properties("console.cover", clues.COVERS, clues.ClueMonitor, "simulation")
WIRING_RULES = properties("console.wiring", wiring.RULES, wiring.WiringMonitor)


def _typed(digit: int) -> dict[str, int]:
    return {"key": KEYSTROKE.const({"typed": 1, "digit": digit}).as_bits()}


def _pressed(button: Button) -> dict[str, int]:
    return {"button": button.value}


A_FRAME = [(800, {"colour": 0xFFF})] * 528
A_GAME = [
    (1, _typed(5)),
    (1, _pressed(Button.FIX)),
    (1, _typed(6)),
    (1, {"erase": 1}),
    (1, _pressed(Button.FINISH)),
    (9, {"core_ready": 1}),
    (1, {"core_done": 1, "core_solvable": 1}),
    (9, {"core_key_valid": 1, "core_key_row": 0x123456789}),
    (1, _pressed(Button.CLEAR)),
    (1, {}),
    (1, _pressed(Button.FIX)),
    (2, _typed(7)),
]


def _video(folder: Path, seconds: float) -> Induction:
    return Induction("video.sby", harness.video(), folder, seconds, script=A_FRAME)


def _clues(folder: Path, seconds: float) -> Induction:
    return Induction("clues.sby", harness.clues(), folder, seconds, script=A_GAME)


def prove_video(folder: Path, seconds: float) -> Iterator[Result]:
    return _video(folder, seconds).prove(VIDEO_RULES + VIDEO_INVARIANTS)


def prove_clues(folder: Path, seconds: float) -> Iterator[Result]:
    return _clues(folder, seconds).prove(CLUE_RULES)


def prove_wiring(folder: Path, seconds: float) -> Iterator[Result]:
    a_line = [(800, dict[str, int]())]
    return Induction("wiring.sby", harness.wiring(), folder, seconds, script=a_line).prove(
        WIRING_RULES
    )


def cover(folder: Path, seconds: float) -> Iterator[Result]:
    yield from _clues(folder, seconds).cover(CLUE_COVERS)
    yield from _video(folder, seconds).cover(VIDEO_COVERS)


JOBS = [
    Job("console.clues", "The console: fixed clues", CLUE_RULES, prove_clues),
    Job("console.video", "The console: video timing", VIDEO_RULES + VIDEO_INVARIANTS, prove_video),
    Job("console.wiring", "The console: wiring", WIRING_RULES, prove_wiring, 600, slow=True),
    Job("console.cover", "The console: covers", CLUE_COVERS + VIDEO_COVERS, cover, slow=True),
]

if __name__ == "__main__":
    run_as_script(__file__)
