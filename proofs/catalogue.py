"""Every job that `lightsout prove` knows, in the order in which the dashboard shows them."""

from lightsout.proofs.bus import peripheral
from lightsout.proofs.console import parts
from lightsout.proofs.lights import answer, family, handshake, ports_only, shipped
from lightsout.proofs.sudoku import handshake as sudoku_handshake
from lightsout.proofs.sudoku import premises, search

JOBS = [
    handshake.JOBS[0],
    *answer.JOBS,
    *ports_only.JOBS,
    handshake.JOBS[1],
    *shipped.JOBS,
    *family.JOBS,
    *sudoku_handshake.JOBS,
    *premises.JOBS,
    *search.JOBS,
    *peripheral.JOBS,
    *parts.JOBS,
]
